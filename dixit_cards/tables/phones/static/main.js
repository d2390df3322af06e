// Shows the screen that the newest snapshot calls for.

import { pointToHiddenCards } from "./parts/cards.js";
import { catchBack, closeDialog } from "./shared/dialogs.js";
import { announce, byId, clearNotice, fill, renew, setText } from "./shared/dom.js";
import { isTelevision, listen, reconnect } from "./parts/link.js";
import { recall, remember } from "./parts/memory.js";
import { scoreStrip } from "./parts/people.js";
import { watchTaps } from "./shared/taps.js";
import { say } from "./shared/words.js";
import { afterwards, endingScreen, stoppedScreen } from "./screens/ending.js";
import { openHostControls, updateHost } from "./screens/host.js";
import { claimScreen, joinScreen, lobbyScreen, updateLobby } from "./screens/lobby.js";
import { revealScreen } from "./screens/reveal.js";
import { startTelevision, updateTelevision } from "./screens/television.js";
import { toolbar } from "./screens/toolbar.js";
import { hasJustReported, reportFailedMove, turnScreen } from "./screens/turn.js";

const TELEVISION_FINAL_REVEAL_MS = 15000;
const FEW_LINES = 30; // of text, along the screen's longer side
const seenKey = isTelevision ? "television-seen" : "seen";

let state = null;
let shownScreen = "";
let finalRevealTimer = null;

const currentState = () => state;

function revealName(game) {
  return `reveal ${game.id} ${game.last.round}`;
}

// A phone keeps a reveal until its player goes on. The television keeps it until the next clue is given.
function isRevealing(game) {
  if (!game.last) return false;
  if (isTelevision && !game.result) return game.phase === "tell";
  return recall(seenKey) !== revealName(game);
}

function closeReveal() {
  if (state.game && state.game.last) remember(seenKey, revealName(state.game));
  show(state);
}

function reopenReveal() {
  remember(seenKey, "");
  show(state);
}

// A screen has a name, the inputs whose change builds it again, and `build`, which returns its stage and its bar.
function chooseScreen() {
  const { game, you, latecomer, host, full } = state;
  const hasPlace = you || latecomer || isTelevision;
  if (state.stopped && !(game && game.result)) return { name: "stopped", build: stoppedScreen };
  if (state.claim) return { name: "claim", inputs: state.claim, build: claimScreen };
  if (!game && hasPlace) return { name: "lobby", inputs: [host, state.rules, state.lastGame], build: lobbyScreen };
  const mayPlayAgain = host && game && game.result;
  if (!hasPlace && !mayPlayAgain) {
    return { name: "join", inputs: [host, state.rules, full, game && [game.result]], build: joinScreen };
  }
  const names = state.seats.map((seat) => [seat.name, seat.colour]);
  if (isRevealing(game)) {
    return { name: revealName(game), inputs: [names, you], build: () => revealScreen(state, closeReveal) };
  }
  if (game.result) return { name: `ending ${game.id}`, inputs: [names, you], build: endingScreen };
  return {
    name: `${game.phase} ${game.id} ${game.round}`,
    inputs: [game.move, game.hand, game.table, names, you, latecomer, state.seats.map((seat) => seat.name === you && seat.bot)],
    build: turnScreen,
  };
}

function showScreen({ name, inputs, build }) {
  const isRebuilt = renew(byId("stage"), [name, inputs], () => {
    const { stage, bar } = build(state, currentState);
    fill(byId("bar"), bar);
    return stage;
  });
  if (isRebuilt) closeDialog("viewer");
  if (name === shownScreen) return;
  shownScreen = name;
  if (!hasJustReported()) clearNotice();
  byId("stage").scrollTo(0, 0);
  if (!document.querySelector(".dialog[open]")) byId("stage").querySelector("h1").focus({ preventScroll: true });
  clearTimeout(finalRevealTimer);
  if (isTelevision && state.game && state.game.result && isRevealing(state.game)) {
    finalRevealTimer = setTimeout(closeReveal, TELEVISION_FINAL_REVEAL_MS);
  }
}

function updateGame(game, revealing) {
  renew(byId("players"), [game.scores, game.mayMove, state.seats], () => scoreStrip(state));
  renew(byId("afterwards"), [state.stopped, state.host, state.hostIsAway], () => afterwards(state));
  setText(byId("waiting"), game.status);
  if (revealing) announce(game.last.verdict);
  else announce(game.result || (game.move ? game.move.task : game.status));
}

function show(newest) {
  state = newest;
  const game = state.game || {};
  const screen = chooseScreen();
  const revealing = screen.name.startsWith("reveal");
  const progress = revealing ? game.revealProgress : game.progress;
  const lastRound = !revealing && game.lastRound;
  const toolbarInputs = [state.host, Boolean(game.last), progress, lastRound, game.result];
  renew(byId("toolbar"), toolbarInputs, () =>
    toolbar(state, { progress, lastRound, reopenReveal, openHostControls: () => openHostControls(state) }),
  );
  showScreen(screen);
  reportFailedMove(state);
  if (state.game) updateGame(game, revealing);
  updateLobby(state);
  updateHost(state);
  updateTelevision(state, revealing);
  pointToHiddenCards();
  document.title = game.move ? say("yourMoveTitle") : "Dixit";
}

// The host's address carries a token after its #, which a browser never sends. For a game alone, the seat's too.
function takeHostToken() {
  const tokens = new URLSearchParams(location.hash.slice(1));
  if (!tokens.has("host")) return;
  for (const key of ["host", "seat"]) if (tokens.has(key)) remember(key, tokens.get(key));
  history.replaceState(null, "", location.pathname);
  reconnect();
}

// With large text on a small screen, the bars keep to what is needed, or they would leave no room for the cards.
function noteLargeText() {
  const lines = Math.max(innerWidth, innerHeight) / parseFloat(getComputedStyle(document.documentElement).fontSize);
  document.body.classList.toggle("cramped", lines < FEW_LINES && !isTelevision);
  pointToHiddenCards();
}

addEventListener("hashchange", takeHostToken);
takeHostToken();
watchTaps();
catchBack();
byId("stage").addEventListener("scroll", pointToHiddenCards);
new ResizeObserver(() => requestAnimationFrame(noteLargeText)).observe(byId("stage"));
if (isTelevision) startTelevision();
listen(show);

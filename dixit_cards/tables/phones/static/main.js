// Shows the part of the game that the newest snapshot calls for.

import { closeViewer } from "./parts/cards.js";
import { announce, renew } from "./parts/dom.js";
import { isTelevision, listen, recall, reconnect, remember } from "./parts/link.js";
import { freeSeats, hostControls, joinForm, markTakenColours, waitingRoom } from "./screens/lobby.js";
import { strip, track } from "./parts/people.js";
import { ending, reveal } from "./screens/reveal.js";
import { turn, waitingWords } from "./screens/turn.js";

const TELEVISION_REVEAL_MS = 15000;

const part = (id) => document.getElementById(id);
let state;
let seenOnTelevision = 0;
let timedRound = 0;
let stageName = "";

function isRevealing({ last, phase }) {
  if (!last) return false;
  if (!isTelevision) return last.round > Number(recall("seen") ?? 0);
  if (timedRound !== last.round) {
    timedRound = last.round;
    setTimeout(() => show(state, (seenOnTelevision = last.round)), TELEVISION_REVEAL_MS);
  }
  return phase === "tell" || (phase !== "vote" && last.round > seenOnTelevision);
}

function goOn() {
  remember("seen", state.game.last.round);
  show(state);
}

// The stage's name, what else it depends on, and how to build it.
function stage() {
  const { game, you, seats } = state;
  if (!game && (you || isTelevision)) return ["lobby", seats.map((seat) => seat.name), waitingRoom];
  if (!game) return ["join", null, joinForm];
  if (!you && !isTelevision && !game.result) return ["seats", seats.map((seat) => seat.open), freeSeats];
  if (isRevealing(game)) return [`reveal ${game.last.round}`, null, () => reveal(state, !isTelevision && goOn)];
  if (game.result) return ["ending", null, ending];
  return [`${game.phase} ${game.round}`, [game.move, game.hand, game.table], turn];
}

function show(newest) {
  state = newest;
  const { game } = state;
  const [name, key, build] = stage();
  const revealing = name.startsWith("reveal");
  const playing = game && !revealing && !game.result;
  if (renew(part("stage"), [name, key], () => build(state))) closeViewer();
  if (name !== stageName) {
    stageName = name;
    scrollTo(0, 0);
    part("stage").querySelector("h1").focus({ preventScroll: true });
  }
  markTakenColours(state);
  renew(part("players"), playing && [game.scores, game.awaited, state.seats], () => playing && strip(state));
  renew(part("host"), [state.host, state.seats, state.advice, !game], () => state.host && hostControls(state));
  if (isTelevision) {
    const rows = revealing ? game.last.points : playing && game.scores;
    renew(part("side"), rows, () => rows && track(state, rows));
  }
  if (part("waiting")) part("waiting").textContent = waitingWords(state);
  if (game) announce(revealing ? game.last.verdict : (game.result ?? game.move?.task ?? waitingWords(state)));
  document.title = game?.move ? "Your move · Dixit" : "Dixit";
}

// The host's address carries a token after its #, which a browser never sends.
function takeHostToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("host");
  if (!token) return;
  remember("host", token);
  history.replaceState(null, "", location.pathname);
  reconnect();
}

document.body.classList.toggle("television", isTelevision);
addEventListener("hashchange", takeHostToken);
takeHostToken();
listen(show);

// A round as one seat sees it. The server says what may be chosen; this only gathers the choice.

import { grid, markCard } from "../parts/cards.js";
import { make, notify } from "../shared/dom.js";
import { isTelevision, reconnect, request, send } from "../parts/link.js";
import { recall, remember } from "../parts/memory.js";
import { story } from "../parts/people.js";
import { say } from "../shared/words.js";
import { editSeatButton, ownSeatButtons } from "./lobby.js";

const REPORT_MS = 5000;
const FEW_PLAYERS = 5; // the scores of more would push the cards off the screen, and stand under them

// The sentence on the button that makes the move, by the number of chosen cards.
const CONFIRMATIONS = {
  tell: { 0: "tell", 1: "tellCard" },
  give: { 1: "giveCard", 2: "giveTwoCards" },
  vote: { 1: "voteCard", 2: "voteTwoCards" },
};

// Names the move that a seat is asked for, or is null if there is none.
function askedMove({ game, seats, you }) {
  const place = seats.findIndex((seat) => seat.name === you);
  return game && game.move ? JSON.stringify([game.id, game.round, game.phase, place]) : null;
}

// A draft is the move as far as it is chosen and typed. It is stored, so that a reload keeps it.
function loadDraft(state) {
  const stored = JSON.parse(recall("draft") || "{}");
  if (stored.move === askedMove(state)) return stored;
  return { move: askedMove(state), cards: [], red: null, clue: "", isSpoken: false };
}

function shownCards(game) {
  return game.table.length > 0 ? game.table : game.hand;
}

function cardGrid(game, actionsFor) {
  const label = say(game.table.length > 0 ? "theTable" : "yourHand");
  return grid(shownCards(game), { label, actionsFor, clue: game.clue, ownMark: game.ownMark });
}

let failedMove = null; // one that was refused or got no reply, until the next snapshot tells what became of it
let reportedAt = 0;

// Returns the server's reply.
async function sendMove(state, draft) {
  const { game } = state;
  const clue = draft.isSpoken ? "" : draft.clue.trim();
  const move = { move: game.phase, game: game.id, round: game.round, cards: draft.cards, red: draft.red, clue };
  const reply = await request("move", move);
  const reason = reply.content && reply.content.error;
  failedMove = reply.ok ? null : { asked: draft.move, gameId: game.id, movesMade: game.movesMade, reason };
  if (failedMove) reconnect();
  return reply;
}

// That the game has gone on proves nothing: a partner or a bot may have moved. Only the seat's own count does.
export function reportFailedMove(state) {
  if (!failedMove) return;
  const { asked, gameId, movesMade, reason } = failedMove;
  failedMove = null;
  if (state.game && state.game.id === gameId && state.game.movesMade > movesMade) return;
  const maySendAgain = !reason && askedMove(state) === asked;
  notify(maySendAgain ? say("moveLost") : `${say("notCounted")} ${reason || ""}`);
  reportedAt = Date.now();
}

// The report outlasts the next screen, which may follow at once.
export function hasJustReported() {
  return Date.now() - reportedAt < REPORT_MS;
}

class Choice {
  constructor(state) {
    this.state = state;
    this.move = state.game.move;
    this.draft = loadDraft(state);
    this.isSending = false;
    this.needsClue = state.game.phase === "tell";

    this.grid = cardGrid(state.game, (card) => this.actionsFor(card));
    this.task = make("p", { class: "task", "aria-live": "polite" });
    this.purpose = make("p", { class: "purpose" });
    this.warning = make("p", { class: "warning" });
    this.confirm = make("button", { class: "main", "data-deliberate": "move" });
    this.clueInput = make("input", {
      value: this.draft.isSpoken ? "" : this.draft.clue,
      "aria-label": say("yourClue"),
      placeholder: say("typeClue"),
      maxlength: state.limits.clue,
      autocomplete: "off",
      dir: "auto",
      oninput: () => this.change({ clue: this.clueInput.value, isSpoken: false }),
    });
    const toggleSpoken = () => {
      this.change({ isSpoken: !this.draft.isSpoken });
      this.clueInput.value = this.draft.isSpoken ? "" : this.draft.clue;
    };
    const spokenProperties = { type: "button", role: "checkbox", "data-deliberate": "spoken", onclick: toggleSpoken };
    this.spoken = make("button", spokenProperties, say("sayAloud"));
    this.change({});
  }

  get hasCards() {
    return this.draft.cards.length >= this.move.least;
  }

  get needsRed() {
    return Boolean(this.move.redTask) && this.hasCards && !this.draft.red;
  }

  get isComplete() {
    const hasClue = this.draft.isSpoken || this.draft.clue.trim() !== "";
    return this.hasCards && !this.needsRed && (hasClue || !this.needsClue);
  }

  actionsFor(card) {
    if (!card.choosable) return [{ text: say("notForYou") }];
    const { cards, red } = this.draft;
    const action = (key, changes) => ({ text: say(key), run: () => this.change(changes) });
    if (this.needsRed) {
      const markRed = action("markRed", { red: card.handle });
      const takeBack = { ...action("takeVoteBack", { cards: [] }), isMinor: true };
      return cards.includes(card.handle) ? [takeBack, markRed] : [markRed];
    }
    const isChosen = cards.includes(card.handle);
    // One card too many takes the place of the one that was chosen first.
    const choose = action("choose", { cards: [...cards, card.handle].slice(-this.move.most) });
    const putBack = action("putBack", { cards: cards.filter((handle) => handle !== card.handle) });
    const actions = [isChosen ? putBack : choose];
    if (card.handle === red) actions.unshift({ ...action("unmark", { red: null }), isMinor: true });
    return actions;
  }

  confirmText() {
    const { game } = this.state;
    if (this.isSending) return say("sending");
    if (!this.hasCards) return say(this.draft.cards.length > 0 ? "tapAnother" : "tapACard");
    if (this.needsRed) return say("tapRed");
    const handles = shownCards(game).map((card) => card.handle);
    const [first, second] = this.draft.cards.map((handle) => handles.indexOf(handle) + 1);
    return say(CONFIRMATIONS[game.phase][this.draft.cards.length], { first, second });
  }

  change(changes) {
    const draft = Object.assign(this.draft, changes);
    const { game } = this.state;
    remember("draft", JSON.stringify(draft));
    shownCards(game).forEach((card, index) => {
      const marks = {
        ownMark: game.ownMark,
        isChosen: draft.cards.includes(card.handle),
        isRed: card.handle === draft.red,
      };
      markCard(this.grid.children[index], card, marks);
    });
    this.task.textContent = this.needsRed ? this.move.redTask : this.move.task;
    this.purpose.textContent = this.needsRed ? this.move.redPurpose : this.move.purpose;
    this.spoken.setAttribute("aria-checked", String(draft.isSpoken));
    this.confirm.textContent = this.confirmText();
    this.confirm.disabled = this.isSending || !this.isComplete;
  }

  async submit(event) {
    event.preventDefault();
    if (this.confirm.disabled) return;
    this.isSending = true;
    this.change({});
    const reply = await sendMove(this.state, this.draft);
    if (reply.ok) return;
    this.isSending = false;
    this.warning.textContent = reply.content ? "" : say("moveUnconfirmed");
    if (this.confirm.isConnected) this.change({});
  }

  bar() {
    const { clue } = this.state.game;
    return make(
      "form",
      { onsubmit: (event) => this.submit(event) },
      clue && make("bdi", { class: "clue reminder", "aria-hidden": "true" }, clue),
      make("div", { class: "prompt" }, this.task, this.warning, this.purpose),
      this.needsClue && this.clueInput,
      make("div", { class: "row" }, this.needsClue && this.spoken, this.confirm),
    );
  }
}

function waitingBar(state) {
  const standsIn = state.seats.some((seat) => seat.name === state.you && seat.bot);
  const onclick = () => send("seat", { action: "play" });
  const takeBack = make("button", { class: "main", "data-deliberate": "take back", onclick }, say("takeSeatBack"));
  return make("div", {}, standsIn && takeBack, make("p", { id: "waiting" }));
}

function latecomerNote(state, currentState) {
  return make(
    "div",
    { class: "column note" },
    make("p", {}, say("nextGame")),
    state.seats.some((seat) => seat.bot) && make("p", { class: "faint" }, say("botSeatPossible")),
    make("div", { id: "host-away" }),
    ownSeatButtons(currentState),
  );
}

export function turnScreen(state, currentState) {
  const { game } = state;
  const choice = game.move && new Choice(state);
  const cards = choice ? choice.grid : cardGrid(game);
  const showsWhoIsAwaited = isTelevision && game.table.length === 0;
  const stage = [
    state.latecomer && latecomerNote(state, currentState),
    make("div", { id: "players", class: game.scores.length > FEW_PLAYERS && "many" }),
    story(state, game),
    make("div", { class: "table" }, showsWhoIsAwaited ? make("ul", { id: "awaited" }) : cards),
    game.pairs.map((text) => make("p", { class: "pairs faint" }, text)),
    state.you && editSeatButton(currentState, "link"),
  ];
  return { stage, bar: choice ? choice.bar() : waitingBar(state) };
}

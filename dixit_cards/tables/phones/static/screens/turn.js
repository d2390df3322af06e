// A round as one seat sees it. The server says what may be chosen; this only gathers the choice.

import { grid, markCard } from "../parts/cards.js";
import { askFirst } from "../shared/dialogs.js";
import { make, notify } from "../shared/dom.js";
import { isTelevision, request, send } from "../parts/link.js";
import { recall, remember } from "../parts/memory.js";
import { story } from "../parts/people.js";
import { say } from "../shared/words.js";
import { ownSeatButtons } from "./lobby.js";

const FEW_PLAYERS = 5; // the scores of more would push the cards off the screen, and stand under them

// The sentence on the button that makes the move, by the number of chosen cards.
const CONFIRMATIONS = {
  tell: { 0: "tell", 1: "tellCard" },
  give: { 1: "giveCard", 2: "giveTwoCards" },
  vote: { 1: "voteCard", 2: "voteTwoCards" },
};

// Names the move that a seat is asked for, or is null if there is none.
function askedMove({ game, you }) {
  return game && game.move ? JSON.stringify([game.id, game.round, game.phase, you]) : null;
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

// Sends the move, and returns whether it counted. Without a reply, the game itself is asked whether it did.
async function sendMove(state, draft) {
  const { game } = state;
  const clue = game.phase === "tell" ? draft.clue.trim() : undefined;
  const move = { move: game.phase, game: game.id, round: game.round, cards: draft.cards, red: draft.red, clue };
  const reply = await request("move", move);
  if (reply.ok) return true;
  const now = await request("state");
  if (now.ok && askedMove(now.content) !== draft.move) return true;
  if (reply.content) notify(reply.content.error);
  else notify(say(now.ok ? "moveLost" : "moveUnconfirmed"));
  return false;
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
    this.confirm = make("button", { class: "main", "data-deliberate": "move" });
    this.clueInput = make("input", {
      value: this.draft.clue,
      "aria-label": say("yourClue"),
      placeholder: say("typeClue"),
      maxlength: state.limits.clue,
      autocomplete: "off",
      dir: "auto",
      oninput: () => this.change({ clue: this.clueInput.value, isSpoken: false }),
    });
    const toggleSpoken = () => this.change({ isSpoken: !this.draft.isSpoken });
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
    if (await sendMove(this.state, this.draft)) return;
    this.isSending = false;
    if (this.confirm.isConnected) this.change({});
  }

  bar() {
    const { clue } = this.state.game;
    return make(
      "form",
      { onsubmit: (event) => this.submit(event) },
      clue && make("bdi", { class: "clue reminder", "aria-hidden": "true" }, clue),
      make("div", { class: "prompt" }, this.task, this.purpose),
      this.needsClue && this.clueInput,
      make("div", { class: "row" }, this.needsClue && this.spoken, this.confirm),
    );
  }
}

function giveBackLink(state) {
  const leave = () => send("seat", { action: "leave" });
  const onclick = () => askFirst([say("notMySeatQuestion", { name: state.you })], say("giveBack"), leave);
  return make("button", { class: "link", onclick }, say("notMySeat"));
}

function latecomerNote(state, currentState) {
  return make(
    "div",
    { class: "column note" },
    make("p", {}, say("nextGame")),
    state.seats.some((seat) => seat.bot) && make("p", { class: "faint" }, say("botSeatPossible")),
    make("div", { id: "free-seats", class: "stack" }),
    ownSeatButtons(currentState),
  );
}

export function hasTakenSeat(state) {
  return state.seats.some((seat) => seat.name === state.you && seat.formerName);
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
    hasTakenSeat(state) && giveBackLink(state),
  ];
  return { stage, bar: choice ? choice.bar() : make("p", { id: "waiting" }) };
}

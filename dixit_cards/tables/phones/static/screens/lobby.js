// Joining, and waiting for the start.

import { closeDialog, openSheet } from "../shared/dialogs.js";
import { byId, make, notify, renew, setText } from "../shared/dom.js";
import { contentOf, isTelevision, reconnect, request, send } from "../parts/link.js";
import { randomOnce, remember } from "../parts/memory.js";
import { chip, fullChip, seatNamed, seatNote } from "../parts/people.js";
import { say, sentence, words } from "../shared/words.js";
import { openHostControls, startBar } from "./host.js";

const newcomer = { name: "", colour: null }; // what is typed in the form, kept when it is built again
let awaitsAnswer = false; // to a claim

async function join(name, colour) {
  const body = { name, colour, nonce: randomOnce("nonce") };
  // A join that is sent twice makes one seat, so it is safe to repeat one whose reply was lost.
  const reply = await request("join", body);
  const answer = contentOf(reply.content ? reply : await request("join", body));
  if (!answer) return;
  remember("seat", answer.token);
  reconnect();
}

export function title(state, text) {
  const deck = make("bdi", {}, state.deck);
  return [
    make("p", { class: "moon", "aria-hidden": "true" }),
    make("h1", { tabindex: -1 }, text),
    make("p", { class: "faint" }, sentence("deckAndRules", { deck, rules: state.rules })),
  ];
}

// `person` holds the name and the colour, and is kept up to date as they are changed.
function personForm(state, person, submitText, submit) {
  const name = make("input", {
    id: "name",
    "data-key": "name",
    value: person.name,
    required: true,
    maxlength: state.limits.name,
    autocomplete: "nickname",
    dir: "auto",
    oninput: () => (person.name = name.value),
  });
  const swatches = Object.entries(state.colours).map(([colour, value]) => {
    const onchange = () => {
      person.colour = colour;
      setText(byId("colour-name"), words.colours[colour]);
    };
    const properties = { type: "radio", name: "colour", value: colour, checked: colour === person.colour, onchange };
    return make("input", { ...properties, "aria-label": words.colours[colour], "--colour": value });
  });
  const legend = make("legend", {}, say("yourColour"), make("b", { id: "colour-name" }));
  const onsubmit = (event) => {
    event.preventDefault();
    submit(name.value, new FormData(event.target).get("colour"));
  };
  return make(
    "form",
    { class: "person", onsubmit },
    make("label", { for: "name" }, say("yourName")),
    name,
    make("fieldset", {}, legend, make("div", { class: "swatches" }, swatches)),
    make("button", { class: "main" }, submitText),
  );
}

// Colours go as others join, while the form keeps what is typed in it.
function markTakenColours(state) {
  const ownName = state.you || state.latecomer;
  const everybody = [...state.seats, ...state.latecomers];
  const botsGiveWay = everybody.length >= Object.keys(state.colours).length; // as in Seating.colours_on_offer
  const taken = everybody
    .filter((seat) => seat.name !== ownName && !(botsGiveWay && !seat.person))
    .map((seat) => seat.colour);
  const radios = [...document.querySelectorAll("input[name=colour]")];
  for (const radio of radios) radio.disabled = taken.includes(radio.value);
  const free = radios.filter((radio) => !radio.disabled);
  const picked = free.find((radio) => radio.checked) || free[0];
  if (!picked) return;
  picked.checked = true;
  setText(byId("colour-name"), words.colours[picked.value]);
}

function watchLink() {
  return make("a", { href: "tv" }, say("watch"));
}

function formOrFullTable(state) {
  if (!state.full) return personForm(state, newcomer, say("join"), join);
  return [make("p", {}, state.full), !state.game && make("p", { class: "faint" }, say("fullAdvice")), watchLink()];
}

function joinTitle({ game, full }) {
  if (full) return say("fullTitle");
  return say(game && !game.result ? "begunTitle" : "joinTitle");
}

// For a phone without a seat.
export function joinScreen(state) {
  const { game, full } = state;
  const stage = make(
    "div",
    { class: "column" },
    title(state, joinTitle(state)),
    make("div", { id: "own-seats", class: "stack" }),
    game && !game.result && !full && make("p", {}, say("begunAdvice")),
    formOrFullTable(state),
    game && !full && watchLink(),
  );
  return { stage, bar: state.host && !game && startBar() };
}

// For a phone that gave the name of a player.
export function claimScreen(state) {
  const withdraw = () => {
    awaitsAnswer = false;
    send("seat", { action: "leave" });
  };
  awaitsAnswer = true;
  const stage = make(
    "div",
    { class: "column" },
    title(state, say("claimTitle")),
    make("p", {}, sentence("claimAdvice", { name: fullChip(state, state.claim) })),
    make("div", { id: "host-away" }),
    make("button", { "data-deliberate": "withdraw", onclick: withdraw }, say("somebodyElse")),
  );
  return { stage };
}

// The seats that this phone's owner may have lost. A full table has no form to type a name in, so it lists them all.
function likelySeats({ seats, full }) {
  return seats.filter((seat) => seat.person && (full || !seat.online)).map((seat) => seat.name);
}

function ownSeatOffer(names) {
  const offer = (name) =>
    make("button", { "data-deliberate": `seat ${name}`, onclick: () => join(name) }, say("playAs", { name }));
  return names.length > 0 && [make("p", {}, say("whichSeat")), names.map(offer)];
}

export function editSeatButton(currentState, buttonClass) {
  const onclick = () => {
    const state = currentState();
    const save = async (name, colour) => {
      if (await send("seat", { action: "edit", name, colour })) closeDialog("sheet");
    };
    const own = seatNamed(state, state.you || state.latecomer);
    openSheet(say("editSeat"), personForm(state, { ...own }, say("save"), save));
    markTakenColours(state);
  };
  return make("button", { class: buttonClass, onclick }, say("editSeat"));
}

export function ownSeatButtons(currentState) {
  const leave = () => send("seat", { action: "leave" });
  return make(
    "div",
    { class: "row" },
    editSeatButton(currentState),
    make("button", { "data-deliberate": "leave", onclick: leave }, say("leave")),
  );
}

export function invitation() {
  return make(
    "div",
    { class: "invitation" },
    make("img", { class: "qr", src: "qr.svg", alt: say("qrCode") }),
    make("p", { class: "address" }, new URL(".", location).href),
  );
}

function lastGameNote(state) {
  const { result, scores } = state.lastGame;
  const entries = scores.map(({ name, score }) => make("li", {}, chip(state, name), " ", make("b", {}, score)));
  return make(
    "div",
    { class: "note last-game" },
    make("h2", {}, say("lastGame")),
    make("p", {}, result),
    make("ol", { class: "seats", "aria-label": say("scores") }, entries),
  );
}

export function lobbyScreen(state, currentState) {
  const stage = make(
    "div",
    { class: "column lobby" },
    state.lastGame && lastGameNote(state),
    title(state, say(isTelevision ? "scanToJoin" : "youAreIn")),
    make("ol", { id: "seats", class: "seats", "aria-label": say("players") }),
    make("div", { id: "advice", class: "stack" }),
    !state.host && make("div", {}, make("p", {}, say("hostStarts")), make("div", { id: "host-away" })),
    state.host && make("button", { onclick: () => openHostControls(currentState()) }, say("changeRules")),
    !isTelevision && ownSeatButtons(currentState),
    invitation(),
  );
  return { stage, bar: state.host && startBar() };
}

function seatList(state) {
  return state.seats.map((seat) => {
    const note = seat.name === state.you ? say("you") : seatNote(seat);
    return make("li", {}, fullChip(state, seat.name), note && make("small", {}, note));
  });
}

// Keeps up to date whichever of these parts are on the page.
export function updateLobby(state) {
  markTakenColours(state);
  renew(byId("seats"), [state.seats, state.you], () => seatList(state));
  renew(byId("advice"), state.advice, () => state.advice.map((text) => make("p", { class: "advice" }, text)));
  renew(byId("own-seats"), likelySeats(state), () => ownSeatOffer(likelySeats(state)));
  const wayBack = () => state.hostIsAway && make("p", { class: "faint" }, say("hostIsAway"));
  renew(byId("host-away"), state.hostIsAway, wayBack);
  if (awaitsAnswer && !state.claim) {
    awaitsAnswer = false;
    if (!state.you && !state.latecomer) notify(say("claimRefused"));
  }
}

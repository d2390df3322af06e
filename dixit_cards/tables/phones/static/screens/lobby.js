// Joining, waiting for the start, and the host's controls.

import { make, SETTLING_MS } from "../parts/dom.js";
import { nonce, reconnect, remember, send } from "../parts/link.js";
import { chip, seatNote } from "../parts/people.js";

async function join(name, colour) {
  const answer = await send("join", { name, colour, nonce: nonce() });
  if (!answer) return;
  remember("seat", answer.token);
  reconnect();
}

function title(state, words) {
  return [
    make("p", { class: "moon", "aria-hidden": "true" }),
    make("h1", { tabindex: -1 }, words),
    make("p", {}, make("bdi", {}, state.deck), ` · ${state.rules} rules`),
  ];
}

export function joinForm(state) {
  const name = make("input", { id: "name", required: true, maxlength: state.limits.name, autocomplete: "nickname" });
  const swatches = Object.entries(state.colours).map(([colour, value]) =>
    make("label", { "--colour": value }, make("input", { type: "radio", name: "colour", value: colour }), colour),
  );
  const submit = (event) => {
    event.preventDefault();
    join(name.value, new FormData(event.target).get("colour"));
  };
  return make(
    "form",
    { class: "lobby", onsubmit: submit },
    title(state, "Join the game"),
    make("label", { for: "name" }, "Your name"),
    name,
    make("fieldset", {}, make("legend", {}, "Your colour"), swatches),
    make("button", { class: "main" }, "Join"),
  );
}

// Colours go as others join, while the form keeps what is typed in it.
export function markTakenColours(state) {
  const radios = [...document.querySelectorAll("input[name=colour]")];
  for (const radio of radios) radio.disabled = state.seats.some((seat) => seat.colour === radio.value);
  const free = radios.filter((radio) => !radio.disabled);
  if (free.length && !free.some((radio) => radio.checked)) free[0].checked = true;
}

export function freeSeats(state) {
  const open = state.seats.filter((seat) => seat.open);
  return make(
    "div",
    { class: "lobby" },
    title(state, "The game has begun"),
    make("p", {}, open.length ? "Which seat is yours?" : "The host can free a seat for you."),
    open.map(({ name }) => make("button", { class: "main", onclick: () => join(name) }, "Play as ", name)),
    make("a", { href: "tv" }, "Watch instead"),
  );
}

export function waitingRoom(state) {
  const seats = state.seats.map((seat) => make("li", {}, chip(state, seat.name), seat.name === state.you && " (you)"));
  return make(
    "div",
    { class: "lobby" },
    title(state, state.you ? "You are in" : "Scan to join"),
    make("img", { class: "qr", src: "qr.svg", alt: "A QR code of this game's address" }),
    make("p", { class: "address" }, new URL(".", location).href),
    make("ol", { class: "seats", "aria-label": "Players" }, seats),
    make("p", {}, "The host starts the game."),
  );
}

let unfolded = false;

// The controls change under the finger, so the second tap of a double tap would hit another.
async function order(action, name) {
  const controls = document.getElementById("host");
  if (controls.hasAttribute("aria-disabled")) return;
  controls.setAttribute("aria-disabled", "true");
  await send("host", { action, name });
  setTimeout(() => controls.removeAttribute("aria-disabled"), SETTLING_MS);
}

export function hostControls(state) {
  const control = (words, action, name, properties = {}) => {
    const label = name && `${words}: ${name}`;
    const onclick = () => order(action, name);
    return make("button", { onclick, "aria-label": label, "data-key": `${words}/${name}`, ...properties }, words);
  };
  const controlsOf = ({ name, bot, claimed, open }, index) =>
    state.game
      ? [
          !bot && control("Hand to a bot", "bot", name),
          bot && claimed && control("Hand back", "person", name),
          !open && control("Free the seat", "free", name),
        ]
      : [index > 0 && control("Move up", "up", name), control("Remove", "remove", name)];
  const rows = state.seats.map((seat, index) =>
    make("li", {}, make("span", {}, chip(state, seat.name), make("small", {}, seatNote(seat))), controlsOf(seat, index)),
  );
  return make(
    "details",
    { open: unfolded || !state.game, ontoggle: ({ target }) => (unfolded = Boolean(state.game) && target.open) },
    make("summary", { "data-key": "summary" }, "Host's controls"),
    make("ol", {}, rows),
    state.advice.map((sentence) => make("p", {}, sentence)),
    !state.game &&
      make("div", { class: "row" }, control("Add a bot", "add"), control("Start", "start", undefined, { class: "main" })),
  );
}

// The host's controls: starting, the seats, the rules, and people who arrive late.

import { askFirst, closeDialog, openSheet } from "../shared/dialogs.js";
import { byId, make, renew } from "../shared/dom.js";
import { send } from "../parts/link.js";
import { chip, fullChip, seatNamed, seatNote } from "../parts/people.js";
import { say, sentence } from "../shared/words.js";

const keptForNextGame = new Set(); // latecomers about whom the host has decided
let newestState = null;

function order(action, details = {}) {
  return send("host", { action, ...details });
}

function control(text, onclick, { name = "", main = false } = {}) {
  const key = `${text} ${name}`;
  const label = name ? say("controlFor", { control: text, name }) : null;
  const properties = { onclick, "aria-label": label, "data-key": key, "data-deliberate": key };
  return make("button", { ...properties, class: main && "main" }, text);
}

function start() {
  const reasons = newestState.reasonsToWait;
  if (reasons.length > 0) askFirst(reasons, say("startAnyway"), () => order("start"));
  else order("start");
}

export function startBar() {
  const addBot = control(say("addBot"), () => order("add"));
  return make("div", { class: "row" }, addBot, control(say("start"), start, { main: true }));
}

export function playAgainBar() {
  return make(
    "div",
    { class: "row" },
    control(say("playAgain"), () => order("again"), { main: true }),
  );
}

function seatControls(state, seat, place) {
  const { name } = seat;
  const simple = (key, action) => control(say(key), () => order(action, { name }), { name });
  if (!state.game) return [place > 0 && simple("moveUp", "up"), simple("remove", "remove")];
  return seat.bot ? seat.person && simple("handBack", "person") : simple("handToBot", "bot");
}

// The seats that a latecomer can be given: those of bots, and then those of people who have stepped out.
function seatsOnOffer({ game, seats }) {
  if (game.result) return [];
  return [...seats.filter((seat) => !seat.person), ...seats.filter((seat) => seat.person && (seat.bot || !seat.online))];
}

function replaceButton(latecomer, seat, options) {
  const seatThem = () => {
    keptForNextGame.add(seat.name); // a person who loses the seat is a latecomer, but no news to the host
    order("seat", { name: latecomer.name, seat: seat.name, sure: seat.person });
  };
  const text = say("replaceBot", { name: seat.short });
  const ask = () => askFirst([say("replaceQuestion", { latecomer: latecomer.name, name: seat.name })], text, seatThem);
  return control(text, seat.person ? ask : seatThem, { name: latecomer.name, ...options });
}

function endGameButton() {
  const end = () => {
    closeDialog("sheet");
    order("end");
  };
  const button = control(say("endGame"), () => askFirst([say("endQuestion")], say("endGame"), end));
  return make("div", { class: "row end-game" }, button);
}

function seatRow(state, seat, controls) {
  const who = make("span", { class: "who" }, fullChip(state, seat.name), make("small", {}, seatNote(seat)));
  return make("li", {}, who, make("div", { class: "controls" }, controls));
}

function latecomerRow(state, latecomer) {
  const { name } = latecomer;
  const remove = control(say("remove"), () => order("remove", { name }), { name });
  return seatRow(state, latecomer, [seatsOnOffer(state).map((seat) => replaceButton(latecomer, seat)), remove]);
}

function seatRows(state) {
  return [
    make("h3", {}, say("players")),
    make(
      "ol",
      {},
      state.seats.map((seat, place) => seatRow(state, seat, seatControls(state, seat, place))),
    ),
    state.latecomers.length > 0 && make("h3", {}, say("nextGamePlayers")),
    make(
      "ol",
      {},
      state.latecomers.map((latecomer) => latecomerRow(state, latecomer)),
    ),
    state.game && !state.game.result && endGameButton(),
  ];
}

function numberField(key, setting) {
  if (!setting) return null;
  const limits = { min: setting.least, max: setting.most, placeholder: say("usual") };
  const input = make("input", { type: "number", name: key, value: setting.value, "data-key": key, ...limits });
  return make("label", {}, say(key), input);
}

function rulesForm(state) {
  const { settings } = state;
  const options = settings.ruleSets.map(({ name }) => make("option", { selected: name === state.rules }, name));
  const ruleSet = make("select", { "data-key": "rule set" }, options);
  const reshuffle = make("input", { type: "checkbox", checked: settings.reshuffle, "data-key": "reshuffle" });
  const number = (key) => (form.elements[key] && form.elements[key].value ? Number(form.elements[key].value) : null);

  async function save(event) {
    event.preventDefault();
    if (!form.reportValidity()) return;
    // Another rule set starts from its own values.
    const house = {
      target: number("target"),
      tells: number("tells"),
      hand: number("hand"),
      reshuffle: reshuffle.checked,
    };
    const isSaved = await order("rules", { rules: ruleSet.value, ...(event.target === ruleSet ? {} : house) });
    if (!isSaved) form.reset();
  }

  const form = make(
    "form",
    { class: "settings", onchange: save, onsubmit: save },
    make("h3", {}, say("rules")),
    make("label", {}, say("ruleSet"), ruleSet),
    make("p", { class: "faint" }, settings.ruleSets.find(({ name }) => name === state.rules).summary),
    ["target", "tells", "hand"].map((key) => numberField(key, settings[key])),
    make("label", {}, say("reshuffle"), reshuffle),
  );
  return form;
}

export function openHostControls(state) {
  openSheet(say("hostControls"), make("div", { id: "host-rules" }), make("div", { id: "host-seats" }));
  updateHost(state);
}

// One latecomer at a time is put before the host, who need not look for them.
function arrival(state, latecomer) {
  const [seat] = seatsOnOffer(state);
  const keep = () => {
    keptForNextGame.add(latecomer.name);
    updateHost(newestState);
  };
  return [
    make("p", {}, sentence("hasArrived", { name: chip(state, latecomer.name) })),
    make(
      "div",
      { class: "row" },
      seat && replaceButton(latecomer, seat, { main: !seat.person }),
      control(say("keepForNextGame"), keep),
    ),
  ];
}

function claim(state, name) {
  const answer = (key, action, main) => control(say(key), () => order(action, { name }), { name, main });
  const { online } = seatNamed(state, name);
  return [
    make("p", {}, sentence("claimsSeat", { name: chip(state, name) }), online && ` ${say("stillConnected")}`),
    make("div", { class: "row" }, answer("giveBack", "grant", !online), answer("refuse", "refuse")),
  ];
}

export function updateHost(state) {
  newestState = state;
  const latecomer = state.host && state.latecomers.find(({ name }) => !keptForNextGame.has(name));
  const seating = [state.seats, state.latecomers, state.game && [state.game.result]];
  const [claimed] = state.claims;
  const question = () => (claimed ? claim(state, claimed) : latecomer && arrival(state, latecomer));
  renew(byId("arrivals"), [claimed, latecomer, seating], question);
  if (!state.game) keptForNextGame.clear();
  renew(byId("host-seats"), seating, () => seatRows(state));
  renew(byId("host-rules"), [state.rules, state.settings], () => state.settings && rulesForm(state));
}

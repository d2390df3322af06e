// Players on the page: a name always stands with its colour. Also the scores, and who tells what.

import { openSheet } from "../shared/dialogs.js";
import { classes, make } from "../shared/dom.js";
import { say, sentence } from "../shared/words.js";

const LONG_CLUE = 50; // characters, from which a phone uses smaller type
const VERY_LONG_CLUE = 140; // from which it may not fit, and can be opened
const WIDE_LETTERS = /[\u2e80-\ud7a3\uff01-\uff60]/g; // Chinese, Japanese and Korean ones count twice

// Somebody who has left since is known by name alone.
export function seatNamed(state, name) {
  return [...state.seats, ...state.latecomers].find((seat) => seat.name === name) || { name, short: name };
}

function colourOf(state, name) {
  return state.colours[seatNamed(state, name).colour];
}

export function chip(state, name) {
  const text = seatNamed(state, name).short;
  return make("bdi", { class: "chip", title: name, "--colour": colourOf(state, name) }, text);
}

export function fullChip(state, name) {
  return make("bdi", { class: "chip full", "--colour": colourOf(state, name) }, name);
}

export function seatNote(seat) {
  if (seat.open) return say("seatIsFree");
  if (seat.bot) return seat.person ? say("botPlays") : "";
  return seat.online ? "" : say("away");
}

// Whether the game waits for a player, and whether they are there.
function presence(state, name) {
  const note = seatNote(seatNamed(state, name));
  const dots = make("span", { class: "thinking", role: "img", "aria-label": say("stillToMove") }, "•••");
  return [note && make("small", {}, note), state.game.mayMove.includes(name) && dots];
}

// The totals after a round, for the top of a phone's reveal.
export function totalsStrip(state, rows) {
  const entries = rows.map(({ name, score }) =>
    make("li", { class: classes({ you: name === state.you }) }, chip(state, name), make("b", {}, score)),
  );
  return make("ul", { "aria-hidden": "true" }, entries); // the track under the cards reads them out
}

export function scoreStrip(state) {
  const entries = state.game.scores.map(({ name, score }) =>
    make(
      "li",
      { class: classes({ you: name === state.you }) },
      chip(state, name),
      make("b", {}, score),
      presence(state, name),
    ),
  );
  return make("ul", { "aria-label": say("scores") }, entries);
}

// Each row has a name and a score. After a round it also has a gain, and why.
export function scoreTrack(state, rows, { withPresence = false } = {}) {
  const share = (score) => `${(100 * score) / state.game.goal}%`;
  const ranked = [...rows].sort((one, other) => other.score - one.score);
  const entries = ranked.map(({ name, score, gain = 0, why }) => {
    const runner = make("i", {
      "--colour": colourOf(state, name),
      "--from": share(score - gain),
      "--to": share(score),
    });
    return make(
      "li",
      {},
      make("span", { class: "who" }, chip(state, name), withPresence && presence(state, name)),
      make("span", { class: "gain" }, gain > 0 && `+${gain}`),
      make("b", {}, score),
      make("span", { class: "lane", "aria-hidden": "true" }, runner),
      why && make("small", { class: "why" }, why),
    );
  });
  return make("ol", { class: "track", "aria-label": say("scores") }, entries);
}

export function roundLine(state, { round, storyteller }) {
  return make("p", { class: "round" }, sentence("roundAndStoryteller", { round, name: chip(state, storyteller) }));
}

// The heading of a round or of its reveal.
export function story(state, told) {
  const { clue } = told;
  if (clue === null) {
    const placeholder = make("h1", { class: "no-clue", tabindex: -1 }, say("noClueYet"));
    return make("div", { class: "story" }, roundLine(state, told), placeholder);
  }
  const width = clue.length + (clue.match(WIDE_LETTERS) || []).length;
  const isVeryLong = width > VERY_LONG_CLUE;
  const size = classes({ clue: true, long: width > LONG_CLUE, shortened: isVeryLong });
  const openWhole = () => openSheet(say("clue"), make("p", { class: "clue", dir: "auto" }, clue));
  return make(
    "div",
    { class: "story" },
    roundLine(state, told),
    make("h1", { class: size, tabindex: -1, dir: "auto" }, clue),
    isVeryLong && make("button", { class: "link", onclick: openWhole }, say("wholeClue")),
  );
}

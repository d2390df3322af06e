// Players on the page: a name always stands with its colour, and the score track.

import { make } from "./dom.js";

function colourOf(state, name) {
  return state.colours[state.seats.find((seat) => seat.name === name).colour];
}

export function chip(state, name, properties = {}) {
  return make("bdi", { class: "chip", "--colour": colourOf(state, name), ...properties }, name);
}

export function seatNote(seat) {
  if (seat.open) return "seat is free";
  if (seat.bot) return seat.claimed ? "a bot plays" : "";
  return seat.online ? "" : "away";
}

export function strip(state) {
  const { game } = state;
  const entries = game.scores.map(({ name, score }) => {
    const awaited = game.awaited.includes(name);
    const note = seatNote(state.seats.find((seat) => seat.name === name));
    return make(
      "li",
      { class: name === state.you ? "you" : null },
      chip(state, name),
      make("b", {}, score),
      note && make("small", {}, note),
      awaited && make("span", { class: "thinking", role: "img", "aria-label": "still to move" }, "•••"),
    );
  });
  return [make("ul", { "aria-label": "Scores" }, entries), game.pairs.map((sentence) => make("small", {}, sentence))];
}

// Rows have a name and a score; after a round also a gain, and why.
export function track(state, rows) {
  const share = (score) => `${(100 * score) / state.game.goal}%`;
  const entries = [...rows]
    .sort((one, other) => other.score - one.score)
    .map(({ name, score, gain = 0, why }) =>
      make(
        "li",
        {},
        chip(state, name),
        make("span", { class: "gain" }, gain > 0 && `+${gain}`),
        make("b", {}, score),
        make(
          "span",
          { class: "lane", "aria-hidden": "true" },
          make("i", { "--colour": colourOf(state, name), "--from": share(score - gain), "--to": share(score) }),
        ),
        why && make("small", {}, why),
      ),
    );
  return make("ol", { class: "track", "aria-label": "Score track", "--count": rows.length }, entries);
}

export function story(state, { round, storyteller, clue }) {
  return make(
    "div",
    { class: "story" },
    make("p", {}, `Round ${round} · `, chip(state, storyteller), " tells"),
    make("h1", { tabindex: -1, class: clue?.length > 80 ? "long" : null }, make("bdi", {}, clue ?? "Once upon a time…")),
  );
}

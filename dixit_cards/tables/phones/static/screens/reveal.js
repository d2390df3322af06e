// The end of a round: votes land on the cards, their owners show, the storyteller's last, and the track moves.

import { grid } from "../parts/cards.js";
import { make, settle } from "../parts/dom.js";
import { chip, story, track } from "../parts/people.js";

function caption(state, card) {
  const voters = card.voters.map((name, index) => chip(state, name, { "--turn": index }));
  const role = card.told ? "★ Told by " : card.red ? "Red · from " : "From ";
  return make(
    "div",
    { class: "caption" },
    make("p", { class: "owner" }, role, chip(state, card.owner)),
    make("p", { class: "voters", "--crowd": voters.length }, voters.length ? ["Votes: ", voters] : "No votes"),
  );
}

export function reveal(state, goOn) {
  const { last } = state.game;
  const own = last.points.find((row) => row.name === state.you);
  return make(
    "div",
    { class: "reveal", "--count": last.cards.length },
    story(state, last),
    grid(last.cards, { label: "Whose card was whose", caption: (card) => caption(state, card) }),
    goOn && track(state, last.points),
    make(
      "div",
      { class: "bar" },
      make("p", { class: "verdict" }, last.verdict, own && make("b", {}, ` You score ${own.gain}.`)),
      make("p", { id: "waiting" }),
      goOn && settle(make("button", { class: "main", onclick: goOn }, "Continue")),
    ),
  );
}

export function ending(state) {
  const { game } = state;
  return make(
    "div",
    { class: "ending" },
    make("p", { class: "moon", "aria-hidden": "true" }),
    make("h1", { tabindex: -1 }, game.winners.includes(state.you) ? "You win!" : "The end"),
    make("p", {}, game.result),
    track(state, game.scores),
  );
}

// The end of a round: votes land on the cards, their owners show, the storyteller's last, and the track moves.

import { grid } from "../parts/cards.js";
import { classes, make } from "../shared/dom.js";
import { isTelevision } from "../parts/link.js";
import { chip, scoreTrack, story, totalsStrip } from "../parts/people.js";
import { settling } from "../shared/taps.js";
import { say, sentence } from "../shared/words.js";

function caption(state, card) {
  const voters = card.voters.map((name, turn) => make("li", { "--turn": turn }, chip(state, name)));
  return make(
    "div",
    { class: "caption" },
    make("p", { class: "owner" }, sentence(card.told ? "toldBy" : "playedBy", { name: chip(state, card.owner) })),
    make("p", { class: classes({ votes: true, none: voters.length === 0 }) }, card.votes),
    make("ul", { class: "voters" }, voters),
  );
}

export function revealedCards(state, reveal) {
  return grid(reveal.cards, { label: say("whoseCards"), clue: reveal.clue, caption: (card) => caption(state, card) });
}

function ownPoints({ gain, reasons }) {
  return make(
    "div",
    { class: "yours" },
    make("b", {}, gain),
    reasons.map((text) => make("p", {}, text)),
  );
}

export function revealScreen(state, goOn) {
  const reveal = state.game.last;
  const stage = [
    make("div", { class: "totals" }, totalsStrip(state, reveal.points)),
    story(state, reveal),
    make("p", { class: "verdict" }, reveal.verdict),
    reveal.guesses.map((text) => make("p", { class: "guess faint" }, text)),
    make("div", { class: "table reveal" }, revealedCards(state, reveal)),
    scoreTrack(state, reveal.points),
  ];
  const waiting = make("p", { id: "waiting" });
  if (isTelevision) return { stage, bar: waiting };
  // The waiting line keeps Continue out of the bottom row, where the vote was confirmed a moment ago.
  const continueButton = make(
    "button",
    { class: "main", "data-deliberate": "continue", onclick: goOn },
    say("continue"),
  );
  const bar = make(
    "div",
    { class: "after-round" },
    reveal.yours && ownPoints(reveal.yours),
    settling(continueButton),
    waiting,
  );
  return { stage, bar };
}

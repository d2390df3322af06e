// The end of a game, with a look back at its rounds; and a game that the host has stopped.

import { thumbnail } from "../parts/cards.js";
import { fill, make } from "../shared/dom.js";
import { request } from "../parts/link.js";
import { roundLine, scoreTrack } from "../parts/people.js";
import { say } from "../shared/words.js";
import { playAgainBar } from "./host.js";
import { title } from "./lobby.js";
import { revealedCards } from "./reveal.js";
import { fitTelevision } from "./television.js";

const RETRY_MS = 2000;

// The storyteller's card stands for a round. Where there is none, the card with the most votes does.
function cardOfRound({ cards }) {
  return cards.find((card) => card.told) || [...cards].sort((one, other) => other.voters.length - one.voters.length)[0];
}

// Opening a round shows all its cards.
function pastRound(state, reveal) {
  const clue = make("p", { class: "clue", dir: "auto" }, reveal.clue);
  const summary = make(
    "summary",
    {},
    thumbnail(cardOfRound(reveal)),
    make("div", {}, roundLine(state, reveal), clue),
  );
  const ontoggle = () => {
    if (details.children.length === 1) details.append(revealedCards(state, reveal));
  };
  const details = make("details", { ontoggle }, summary);
  return make("li", {}, details);
}

async function lookBack(state, list) {
  const reply = await request("rounds");
  if (reply.ok) {
    fill(
      list,
      reply.content.map((reveal) => pastRound(state, reveal)),
    );
    fitTelevision();
  } else if (list.isConnected) {
    setTimeout(() => lookBack(state, list), RETRY_MS);
  }
}

export function endingScreen(state) {
  const { game } = state;
  const rounds = make("ol", { id: "past-rounds" });
  lookBack(state, rounds);
  const stage = make(
    "div",
    { class: "column ending" },
    make("p", { class: "moon", "aria-hidden": "true" }),
    make("h1", { tabindex: -1 }, say(game.winners.includes(state.you) ? "youWin" : "theEnd")),
    make("p", { class: "result" }, game.result),
    scoreTrack(state, game.scores),
    make("h2", {}, say("lookBack")),
    rounds,
  );
  return { stage, bar: make("div", { id: "afterwards" }) };
}

export function afterwards(state) {
  if (state.stopped) return make("p", {}, say("stoppedForGood"));
  return state.host ? playAgainBar() : make("p", {}, say(state.hostIsAway ? "hostIsAway" : "hostMayRestart"));
}

export function stoppedScreen(state) {
  const advice = state.game && make("p", {}, say("stoppedAdvice"));
  return { stage: make("div", { class: "column" }, title(state, say("stopped")), advice) };
}

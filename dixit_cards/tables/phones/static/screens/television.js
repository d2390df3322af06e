// The public page on a wide screen. Nobody scrolls a television, so everything is measured and made to fit.

import { byId, make, renew } from "../shared/dom.js";
import { fitCards, largestThatFits } from "../parts/sizes.js";
import { isTelevision } from "../parts/link.js";
import { chip, scoreTrack } from "../parts/people.js";
import { say } from "../shared/words.js";
import { invitation } from "./lobby.js";

const WIDE_SCREEN = matchMedia("(min-width: 50rem) and (min-height: 30rem) and (orientation: landscape)");
const PAST_ROUNDS_AT_ONCE = 4;
const PAST_ROUNDS_MS = 8000;

// Sizes are in hundredths of the screen's height.
const CLUE = { smallest: 2.6, largest: 7, height: 17, heightAtReveal: 11.5 };
const BRIEF_CLUE = { smallest: 2.6, largest: 4.6 }; // at a reveal of many cards, which need the room more
const TEXT = { smallest: 1.4, largest: 2.8 };
const SIDE = { smallest: 1.6, largest: 2.9 };

const TEXT_STEPS = 4; // each costs a layout of the page, and four come within a sixteenth of the range

// Leaves applied the largest size of text with which `fits`.
function fitSize(element, property, limits, fits) {
  const apply = (size) => element.style.setProperty(property, `${size}vh`);
  const fitsAt = (size) => {
    apply(size);
    return fits();
  };
  apply(largestThatFits(limits, TEXT_STEPS, fitsAt));
}

function fitClue(heading) {
  const height = document.querySelector(".reveal") ? CLUE.heightAtReveal : CLUE.height;
  const isBrief = heading.parentElement.classList.toggle("brief", Boolean(document.querySelector(".reveal .crowded")));
  const limits = isBrief ? BRIEF_CLUE : CLUE;
  fitSize(heading, "--clue-size", limits, () => heading.offsetHeight <= (height * innerHeight) / 100);
}

function fitText(element) {
  fitSize(element, "font-size", TEXT, () => element.offsetHeight <= element.parentElement.clientHeight);
}

// The reasons for the points are shown only where there is room for them in large type.
function fitSide(side) {
  const fits = () => side.scrollHeight <= side.clientHeight;
  side.style.setProperty("--side-size", `${SIDE.largest}vh`);
  side.classList.remove("crowded");
  side.classList.toggle("crowded", !fits());
  fitSize(side, "--side-size", SIDE, fits);
}

const fittedFor = new WeakMap();

// A television's processor is slow, so a part is fitted again only if its text or its room has changed.
function refit(selector, fit, roomOf) {
  const element = document.querySelector(selector);
  if (!element) return;
  const room = roomOf(element);
  const key = `${room.clientWidth} ${room.clientHeight} ${element.textContent}`;
  if (fittedFor.get(element) !== key) fit(element);
  fittedFor.set(element, key);
}

export function fitTelevision() {
  const isWide = isTelevision && WIDE_SCREEN.matches;
  document.body.classList.toggle("television", isWide);
  if (!isWide) return;
  const screen = () => document.body;
  const parent = (element) => element.parentElement;
  refit("#side", fitSide, screen);
  refit(".story .clue", fitClue, screen);
  refit(".table .cards", fitCards, parent);
  refit("#awaited, #stage > .column", fitText, parent);
}

function side(state, isRevealing) {
  const { game, latecomers } = state;
  const rows = isRevealing ? game.last.points : game.scores;
  const waiting = latecomers.map(({ name }) => chip(state, name));
  return [
    scoreTrack(state, rows, { withPresence: !isRevealing }),
    waiting.length > 0 && make("div", { class: "latecomers" }, make("small", {}, say("nextGamePlayers")), waiting),
    make("div", { class: "join" }, make("p", {}, say("scanToJoin")), invitation()),
  ];
}

function awaitedPlayers(state) {
  return state.game.mayMove.map((name) => make("li", {}, make("span", { class: "slot" }), chip(state, name)));
}

export function updateTelevision(state, isRevealing) {
  const { seats, latecomers } = state;
  const game = state.game || {};
  const showsSide = isTelevision && state.game;
  // While a round is revealed, the track must not start its run again whenever somebody comes or goes.
  const inputs = isRevealing ? [game.last.points, latecomers.length] : [game.scores, game.mayMove, seats, latecomers];
  renew(byId("side"), showsSide && inputs, () => showsSide && side(state, isRevealing));
  renew(byId("awaited"), game.mayMove, () => awaitedPlayers(state));
  fitTelevision();
}

// The look back shows a few rounds at a time, in turn.
function turnPastRounds() {
  const list = byId("past-rounds");
  if (!list || !document.body.classList.contains("television") || list.children.length <= PAST_ROUNDS_AT_ONCE) return;
  list.append(...[...list.children].slice(0, PAST_ROUNDS_AT_ONCE));
  fitTelevision();
}

export function startTelevision() {
  addEventListener("resize", fitTelevision);
  setInterval(turnPastRounds, PAST_ROUNDS_MS);
}

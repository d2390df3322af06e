// The public page on a wide screen. Nobody scrolls a television, so everything is measured and made to fit.

import { byId, make, renew } from "../shared/dom.js";
import { isTelevision } from "../parts/link.js";
import { chip, scoreTrack } from "../parts/people.js";
import { say } from "../shared/words.js";
import { invitation } from "./lobby.js";

const WIDE_SCREEN = matchMedia("(min-width: 50rem) and (min-height: 30rem) and (orientation: landscape)");
const SEARCH_STEPS = 8;
const PAST_ROUNDS_AT_ONCE = 4;
const PAST_ROUNDS_MS = 8000;

// Sizes are in hundredths of the screen's height.
const CLUE = { smallest: 2.6, largest: 7, height: 17, heightAtReveal: 11.5 };
const TEXT = { smallest: 1.4, largest: 2.8 };
const CARD = { smallest: 6, largest: 52, goodEnough: 17 };
const CAPTION_SIZES = [2.7, 2.3]; // the smaller is used only if the cards would not be good enough
const SMALLEST_CAPTION = 1.6; // where nothing else fits
const SIDE = { smallest: 1.6, largest: 2.9 };

// Where a card's caption goes, and how many voters stand under each other before another column starts.
const ARRANGEMENTS = [
  ...[11, 4, 3, 2, 1].map((stack) => ({ beside: false, stack })),
  ...[7, 5, 4, 3].map((stack) => ({ beside: true, stack })),
];

// Finds by halving the largest value between two limits that `fits`, and leaves it applied.
function largestThatFits({ smallest, largest }, apply, fits) {
  let [good, bad] = [smallest, largest];
  apply(largest);
  if (fits()) return largest;
  for (let step = 0; step < SEARCH_STEPS; step++) {
    const middle = (good + bad) / 2;
    apply(middle);
    if (fits()) good = middle;
    else bad = middle;
  }
  apply(good);
  return good;
}

function sizeSetter(element, property) {
  return (size) => element.style.setProperty(property, `${size}vh`);
}

function fitClue(heading) {
  const height = document.querySelector(".reveal") ? CLUE.heightAtReveal : CLUE.height;
  const fits = () => heading.offsetHeight <= (height * innerHeight) / 100;
  largestThatFits(CLUE, sizeSetter(heading, "--clue-size"), fits);
}

function fitCards(list) {
  const area = list.parentElement;
  const entries = [...list.children];
  const fits = () =>
    list.offsetHeight <= area.clientHeight && entries.every((entry) => entry.offsetWidth <= area.clientWidth);
  const cardHeightWith = ({ beside, stack }) => {
    list.classList.toggle("beside", beside);
    list.style.setProperty("--stack", stack);
    return largestThatFits(CARD, sizeSetter(list, "--card-height"), fits);
  };
  list.style.setProperty("--margin", "0vh");
  for (const captionSize of CAPTION_SIZES) {
    sizeSetter(list, "--caption-size")(captionSize);
    const heights = ARRANGEMENTS.map(cardHeightWith);
    const best = ARRANGEMENTS[heights.indexOf(Math.max(...heights))];
    if (cardHeightWith(best) >= CARD.goodEnough) break;
  }
  if (!fits()) {
    const sizes = { smallest: SMALLEST_CAPTION, largest: Math.min(...CAPTION_SIZES) };
    largestThatFits(sizes, sizeSetter(list, "--caption-size"), fits);
  }
  // The widest margins that add no row make the rows equally long.
  const height = list.offsetHeight;
  const keepsItsRows = () => list.offsetHeight <= height && fits();
  largestThatFits({ smallest: 0, largest: 50 }, sizeSetter(list, "--margin"), keepsItsRows);
}

function fitText(element) {
  const fits = () => element.offsetHeight <= element.parentElement.clientHeight;
  largestThatFits(TEXT, sizeSetter(element, "font-size"), fits);
}

// The reasons for the points are shown only where there is room for them in large type.
function fitSide(side) {
  const fits = () => side.scrollHeight <= side.clientHeight;
  sizeSetter(side, "--side-size")(SIDE.largest);
  side.classList.remove("crowded");
  side.classList.toggle("crowded", !fits());
  largestThatFits(SIDE, sizeSetter(side, "--side-size"), fits);
}

export function fitTelevision() {
  const isWide = isTelevision && WIDE_SCREEN.matches;
  document.body.classList.toggle("television", isWide);
  if (!isWide) return;
  const heading = document.querySelector(".story .clue");
  const cards = document.querySelector(".table .cards");
  if (heading) fitClue(heading);
  if (cards) fitCards(cards);
  document.querySelectorAll("#awaited, #stage > .column").forEach(fitText);
  fitSide(byId("side"));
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
  const { game, seats, latecomers } = state;
  const showsSide = isTelevision && game;
  // While a round is revealed, the track must not start its run again whenever somebody comes or goes.
  const inputs = isRevealing ? [game.last.points, latecomers.length] : [game?.scores, game?.mayMove, seats, latecomers];
  renew(byId("side"), showsSide && inputs, () => showsSide && side(state, isRevealing));
  renew(byId("awaited"), game?.mayMove, () => awaitedPlayers(state));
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

// Cards in a grid, and one enlarged.

import { closeButton, closeDialog, showDialog } from "../shared/dialogs.js";
import { byId, classes, fill, make } from "../shared/dom.js";
import { say } from "../shared/words.js";

const PICTURE_RETRY_MS = 2000;
const FEW_CARDS = 6; // more than this stand closer together on a phone
const ZERO_WIDTH_SPACE = "\u200b";

function face(card, size) {
  if (!card.pictured) return make("span", { class: "face blank" }, card.label.replace("/", `/${ZERO_WIDTH_SPACE}`));
  const address = `pictures/${card.handle}/${size}`;
  const image = make("img", { class: "face", src: address, alt: card.label });
  // A picture that failed while the phone was offline is tried again.
  image.addEventListener("error", () => setTimeout(() => image.isConnected && (image.src = address), PICTURE_RETRY_MS));
  if (size === "large") image.style.backgroundImage = `url("pictures/${card.handle}/small")`;
  return image;
}

// The frame has a card's shape before its picture has come.
export function thumbnail(card) {
  return make("span", { class: "frame" }, face(card, "small"));
}

// An action has a `text` and a function `run`. Without `run` its button is disabled. With `isMinor` it is plain.
function actionButton({ text, run, isMinor }) {
  const onclick = () => {
    closeDialog("viewer");
    run();
  };
  return make("button", { class: !isMinor && "main", disabled: !run, autofocus: !isMinor, onclick }, text);
}

function enlarge(cards, index, options) {
  const viewer = byId("viewer");
  const card = cards[index];
  const step = (by, buttonClass) => {
    enlarge(cards, (index + by + cards.length) % cards.length, options);
    viewer.querySelector(`.${buttonClass}`).focus();
  };
  const toPrevious = () => step(-1, "previous");
  const toNext = () => step(1, "next");
  const actions = options.actionsFor ? options.actionsFor(card) : [];
  viewer.setAttribute("aria-label", say("enlargedCard"));
  viewer.onkeydown = (event) => {
    if (event.key === "ArrowLeft") toPrevious();
    if (event.key === "ArrowRight") toNext();
  };
  showDialog(
    viewer,
    make("header", {}, make("bdi", { class: "clue" }, options.clue), closeButton(viewer)),
    make("div", { class: "picture" }, face(card, "large")),
    make("div", { class: "row actions" }, card.title && make("bdi", {}, card.title), actions.map(actionButton)),
    make(
      "div",
      { class: "stepper" },
      make("button", { class: "previous", "aria-label": say("previousCard"), onclick: toPrevious }, "‹"),
      make("p", {}, say("cardOf", { number: index + 1, count: cards.length })),
      make("button", { class: "next", "aria-label": say("nextCard"), onclick: toNext }, "›"),
    ),
  );
}

// Shows on a card of a grid what it is to this player: their own, their vote, chosen, or the red card.
export function markCard(entry, card, { ownMark, isChosen = false, isRed = card.red }) {
  const marks = [
    card.own && ownMark,
    card.voted && say("yourVote"),
    isChosen && say("chosen"),
    isRed && say("redCard"),
  ];
  const labels = marks.filter(Boolean).map((text) => make("span", {}, text));
  fill(entry.querySelector(".marks"), labels);
  entry.classList.toggle("red", Boolean(isRed));
  entry.querySelector(".card").className = classes({
    card: true,
    own: card.own && !card.choosable && !card.voted,
    chosen: isChosen,
  });
}

// Options: the grid's `label`; the `clue` and `actionsFor(card)`, for an enlarged card; `ownMark`; `caption(card)`.
export function grid(cards, options) {
  const entries = cards.map((card, index) => {
    const turnToShow = card.told ? cards.length : index; // the storyteller's card is revealed last
    const entry = make(
      "li",
      { class: classes({ told: card.told }), "--place": turnToShow },
      make(
        "button",
        { class: "card", onclick: () => enlarge(cards, index, options) },
        make("span", { class: "number" }, index + 1),
        thumbnail(card),
        make("span", { class: "marks" }),
      ),
      options.caption && options.caption(card),
    );
    markCard(entry, card, options);
    return entry;
  });
  const listClass = classes({ cards: true, crowded: cards.length > FEW_CARDS });
  return make("ul", { class: listClass, "aria-label": options.label, "--count": cards.length }, entries);
}

// The bar may start just where a row ends, and the rows under it would then go unnoticed.
export function pointToHiddenCards() {
  const edge = byId("stage").getBoundingClientRect().bottom;
  const isHidden = [...document.querySelectorAll(".table .card")].some((card) => {
    const { top, height } = card.getBoundingClientRect();
    return top + height / 2 > edge;
  });
  if (isHidden) document.body.dataset.more = say("moreCards");
  else delete document.body.dataset.more;
}

// Cards in a grid, and one enlarged.

import { fill, make } from "./dom.js";

const viewer = document.getElementById("viewer");

function face(card, size) {
  if (!card.pictured) return make("span", { class: "face blank" }, card.label.replace("/", "/\u200b"));
  const image = make("img", { class: "face", src: `pictures/${card.handle}/${size}`, alt: card.label });
  // One that failed while the phone was offline is tried again.
  image.addEventListener("error", () => setTimeout(() => image.isConnected && (image.src += ""), 2000));
  if (size === "large") image.style.backgroundImage = `url("pictures/${card.handle}/small")`;
  return image;
}

export function closeViewer() {
  if (viewer.open) viewer.close();
}

// `offer(card)` gives the buttons under a card: the `words` of each, and its `act`, without which it is disabled.
function enlarge(cards, index, offer) {
  const card = cards[index];
  const step = (by) => {
    enlarge(cards, (index + by + cards.length) % cards.length, offer);
    viewer.querySelector(by < 0 ? ".earlier" : ".later").focus();
  };
  const buttons = (offer?.(card) ?? []).map(({ words, act }) => {
    const onclick = () => {
      closeViewer();
      act();
    };
    return make("button", { class: "main", disabled: !act, autofocus: true, onclick }, words);
  });
  fill(
    viewer,
    make("p", {}, `Card ${index + 1} of ${cards.length}`, make("button", { onclick: closeViewer }, "Close")),
    face(card, "large"),
    make(
      "div",
      { class: "row" },
      make("button", { class: "earlier", "aria-label": "Previous card", onclick: () => step(-1) }, "‹"),
      buttons,
      make("button", { class: "later", "aria-label": "Next card", onclick: () => step(1) }, "›"),
    ),
  );
  viewer.onkeydown = ({ key }) => void ({ ArrowLeft: () => step(-1), ArrowRight: () => step(1) })[key]?.();
  if (!viewer.open) viewer.showModal();
}

export function grid(cards, { offer, caption, label, ownMark }) {
  const entries = cards.map((card, index) => {
    const mark = card.own ? ownMark : card.voted ? "Your vote" : "";
    return make(
      "li",
      { class: card.told ? "told" : card.red ? "red" : null, "--place": card.told ? cards.length : index },
      make(
        "button",
        { class: card.own && !card.choosable ? "card own" : "card", onclick: () => enlarge(cards, index, offer) },
        make("span", { class: "number" }, index + 1),
        face(card, "small"),
        make("span", { class: "mark", "data-own": mark }, mark),
      ),
      caption?.(card),
    );
  });
  const columns = cards.length > 6 ? Math.ceil(cards.length / 2) : cards.length;
  const shape = { "--columns": columns, "--rows": Math.ceil(cards.length / columns), "--count": cards.length };
  return make("ul", { class: "cards", "aria-label": label, ...shape }, entries);
}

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

// `offer(card)` gives the words of the button under a card, and what it does; without `act` it is disabled.
function enlarge(cards, index, offer) {
  const card = cards[index];
  const { words, act } = offer?.(card) ?? {};
  const step = (by) => {
    enlarge(cards, (index + by + cards.length) % cards.length, offer);
    viewer.querySelector(by < 0 ? ".earlier" : ".later").focus();
  };
  const choose = () => {
    closeViewer();
    act();
  };
  fill(
    viewer,
    make("p", {}, `Card ${index + 1} of ${cards.length}`, make("button", { onclick: closeViewer }, "Close")),
    face(card, "large"),
    make(
      "div",
      { class: "row" },
      make("button", { class: "earlier", "aria-label": "Previous card", onclick: () => step(-1) }, "‹"),
      words && make("button", { class: "main", disabled: !act, autofocus: true, onclick: choose }, words),
      make("button", { class: "later", "aria-label": "Next card", onclick: () => step(1) }, "›"),
    ),
  );
  viewer.onkeydown = ({ key }) => void ({ ArrowLeft: () => step(-1), ArrowRight: () => step(1) })[key]?.();
  if (!viewer.open) viewer.showModal();
}

export function grid(cards, { offer, caption, label }) {
  const entries = cards.map((card, index) => {
    const mark = card.own ? "Yours" : card.voted ? "Your vote" : "";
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

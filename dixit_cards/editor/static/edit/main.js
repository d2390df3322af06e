// @ts-check
// The page of `dixit edit`: which of its two views shows, Undo, and the keyboard.

import { clearNotice, make, renew, setText } from "../../../web/static/shared/dom.js";
import { isTyping, part } from "../page.js";
import { closeupKey, saveAll, showCloseup } from "./closeup.js";
import { cardsById, change, deck, follow, listeners, tally } from "./deck.js";
import { goTo, listed, overviewKey, showOverview } from "./overview.js";

let openId = "";
let scrolledTo = 0; // a view that is hidden forgets this

function show() {
  const card = deck.cards.find(({ id }) => location.hash === `#${encodeURIComponent(id)}`) || null;
  const wasOpen = openId;
  openId = card ? card.id : "";
  if (card && !wasOpen) scrolledTo = part("overview").scrollTop;
  for (const id of ["overview", "filters", "overview-keys"]) part(id).hidden = Boolean(card);
  for (const id of ["closeup", "back", "steps", "closeup-keys"]) part(id).hidden = !card;

  document.title = `${deck.name} · Dixit`;
  document.body.style.setProperty("--shape", String(deck.shape));
  document.body.style.setProperty("--corner", `${100 * deck.corner}% / ${(100 * deck.corner) / deck.shape}%`);
  setText(part("name"), deck.name);
  const tags = tally(deck.cards.flatMap((one) => one.tags));
  renew(part("known-tags"), tags, () => tags.map(([value]) => make("option", { value })));
  for (const action of /** @type {const} */ (["undo", "redo"])) {
    const step = deck[action];
    part(action).toggleAttribute("disabled", !(step && step.isOwn));
    part(action).title = step ? `${step.description}${step.isOwn ? "" : ": not made here, so use dixit undo"}` : "";
  }
  showOverview();
  showCloseup(card, listed);
  if (card && !wasOpen) part("closeup").focus();
  if (!card && wasOpen) {
    part("overview").scrollTop = scrolledTo;
    if (cardsById.has(wasOpen)) goTo(wasOpen);
  }
}

/** @param {"undo" | "redo"} action */
function takeBack(action) {
  saveAll();
  // The step is looked up once the changes before it are saved.
  change(action, () => (deck[action] || { step: "" }).step, []);
}

document.addEventListener("keydown", (event) => {
  if (!deck || event.altKey) return;
  if (isTyping(event)) {
    if (event.key !== "Escape") return;
    if (openId) part("closeup").focus();
    else goTo("");
  } else if ((event.ctrlKey || event.metaKey) && /^[zy]$/i.test(event.key)) {
    event.preventDefault();
    takeBack(event.shiftKey || event.key === "y" ? "redo" : "undo");
  } else if ((openId ? closeupKey : overviewKey)(event)) event.preventDefault();
});
part("undo").onclick = () => takeBack("undo");
part("redo").onclick = () => takeBack("redo");
part("notice").onclick = clearNotice;
window.addEventListener("hashchange", () => deck && show());
window.addEventListener("beforeunload", saveAll, { capture: true }); // first, so that the page asks to wait for it
listeners.push(show);
follow();

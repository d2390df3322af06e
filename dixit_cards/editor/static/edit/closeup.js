// @ts-check
// One card large: its tools and words, and going to the next. The address names it, so Back and a reload work.

import { fill, setText } from "../../../web/static/shared/dom.js";
import { part } from "../page.js";
import { cardsById, change, deck, problemBadges, showTags, toolKey, wireTools } from "./deck.js";
import { nudge, preload, saveFrame, showFrame } from "./frame.js";

/** @typedef {import("./deck.js").Card} Card */

const WORDS = /** @type {const} */ (["title", "artist", "note"]);
const ZOOM_STEP = 1.1;

/** @type {Card | null} */
let card = null;
/** The ids that the arrows go through. A card stays here once it is mended and no longer fits the filter. @type {string[]} */
let round = [];
/** What was typed and is not saved, by card and word, with the card as it was then. @type {Map<string, { text: string, seen: Card, isSent: boolean }>} */
const drafts = new Map();

/** @param {string} word */
function field(word) {
  return /** @type {HTMLInputElement} */ (part(word));
}

/** @param {string} id */
function open(id) {
  history.replaceState(null, "", `#${encodeURIComponent(id)}`);
  window.dispatchEvent(new Event("hashchange"));
}

/** @param {typeof WORDS[number]} word */
async function saveWord(word) {
  const key = card ? `${card.id} ${word}` : "";
  const draft = drafts.get(key);
  if (!draft || draft.isSent) return;
  draft.isSent = true;
  const isSaved = await change(word, draft.text, [draft.seen]);
  if (drafts.get(key) !== draft) return; // the user has typed on
  const now = cardsById.get(draft.seen.id);
  if (isSaved || !now) {
    drafts.delete(key);
    showWords();
    return;
  }
  // The text stays beside the reason. Only Enter or more typing sends it again.
  draft.seen = now;
  open(now.id);
  field(word).focus();
}

export function saveAll() {
  saveFrame();
  for (const word of WORDS) saveWord(word);
}

function showWords() {
  if (!card) return;
  for (const word of WORDS) {
    const draft = drafts.get(`${card.id} ${word}`);
    const text = draft ? draft.text : card[word];
    if (field(word).value !== text) field(word).value = text;
  }
}

/** @param {number} step */
function neighbour(step) {
  return card && cardsById.get(round[round.indexOf(card.id) + step]);
}

/** @param {number} step */
function go(step) {
  saveAll();
  const next = neighbour(step);
  if (!next) return;
  open(next.id);
  for (const word of WORDS) if (field(word) === document.activeElement) field(word).select();
}

/** With null, it closes. @param {Card | null} next @param {Card[]} listed */
export function showCloseup(next, listed) {
  if (card && card.id !== (next && next.id)) saveAll();
  if (next && !(card && round.includes(next.id))) round = (listed.includes(next) ? listed : deck.cards).map((one) => one.id);
  round = round.filter((id) => cardsById.has(id));
  card = next;
  const framed = showFrame(card);
  if (!card) return;
  setText(part("count"), `${round.indexOf(card.id) + 1} of ${round.length}`);
  setText(part("label"), `Card ${card.label}`);
  setText(part("facts"), card.source);
  fill(part("problems"), problemBadges(card));
  showTags(part("card-tags"), [card]);
  showWords();
  for (const button of part("closeup").querySelectorAll("[data-crop]")) {
    button.setAttribute("aria-pressed", String(button.getAttribute("data-crop") === card.crop));
  }
  part("picture-tools").toggleAttribute("disabled", !card.picture);
  part("previous").toggleAttribute("disabled", !neighbour(-1));
  part("next").toggleAttribute("disabled", !neighbour(1));
  const following = neighbour(1);
  framed.then(() => {
    if (following && card === next) preload(following);
  });
}

function chosen() {
  saveFrame();
  return card ? [card] : [];
}

function close() {
  location.hash = "";
}

/** Tells whether the key did something. @param {KeyboardEvent} event */
export function closeupKey(event) {
  /** @type {Record<string, number[]>} */
  const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const arrow = arrows[event.key];
  if (event.ctrlKey || event.metaKey) return false;
  if (arrow && event.shiftKey) nudge(arrow[0], arrow[1], 1);
  else if (arrow) go(arrow[0] + arrow[1]);
  else if (event.key === "+" || event.key === "=") nudge(0, 0, ZOOM_STEP);
  else if (event.key === "-") nudge(0, 0, 1 / ZOOM_STEP);
  else if (event.key === "Escape") close();
  else if (event.key === "t") {
    field("title").focus();
    field("title").select();
  } else return toolKey(event, chosen);
  return true;
}

for (const word of WORDS) {
  field(word).addEventListener("input", () => {
    if (!card) return;
    const earlier = drafts.get(`${card.id} ${word}`);
    drafts.set(`${card.id} ${word}`, { text: field(word).value, seen: earlier ? earlier.seen : card, isSent: false });
  });
  field(word).addEventListener("blur", () => saveWord(word));
  field(word).addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || (word === "note" && !event.ctrlKey && !event.metaKey)) return;
    const draft = card && drafts.get(`${card.id} ${word}`);
    if (draft) draft.isSent = false;
    event.preventDefault();
    go(event.shiftKey ? -1 : 1);
  });
}
wireTools(part("closeup"), chosen);
part("previous").onclick = () => go(-1);
part("next").onclick = () => go(1);
part("back").onclick = close;

// @ts-check
// The deck as the server last told it, and the changes that are sent to it, one after the other.

import { clearNotice, fill, make, notify, renew } from "../../../web/static/shared/dom.js";
import { ask, part, Refusal } from "../page.js";

/** @typedef {[number, number, number, number]} Box left, top, right and bottom, as shares of what it lies on */
/** @typedef {"art" | "title" | "artist" | "note"} Field what a change can overwrite */
/**
 * @typedef {Record<Field, string> & { id: string, set: string, label: string, source: string, tags: string[],
 *   crop: string, problems: Record<string, string>, picture: string | null, look: string, saves: number }} Card
 *   `saves` is how many of this page's changes had been saved when the card was received.
 */
/** @typedef {{ description: string, step: string, isOwn: boolean } | null} Step */
/**
 * @typedef {{ name: string, version: string, cards: Card[], boxes: string[][], canLeaveOut: boolean, size: string,
 *   shape: number, corner: number, inside: Box, safe: Box, mostZoom: number, isComparing: boolean,
 *   overwrites: Record<string, Field[]>, undo: Step, redo: Step }} Deck
 */

const POLL_MS = 1000;

/** @type {Deck} */
export let deck;
/** @type {Map<string, Card>} */
export let cardsById = new Map();
/** @type {(() => void)[]} */
export const listeners = [];

/** For each change that was saved: what it overwrote, and with what. @type {Map<string, string>[]} */
const saves = [];
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let unanswered = 0;

/** @param {Deck} news */
function receive(news) {
  deck = news;
  for (const card of deck.cards) card.saves = saves.length;
  cardsById = new Map(deck.cards.map((card) => [card.id, card]));
  for (const listener of listeners) listener();
}

/** @template T @param {() => Promise<T>} work */
function inTurn(work) {
  const result = queue.then(work);
  queue = result.catch(() => {});
  return result;
}

/** Asks for news for as long as the page is open. */
export async function follow() {
  let trouble = "";
  for (;;) {
    await inTurn(async () => {
      try {
        const news = await ask(`deck?after=${deck && !trouble ? deck.version : ""}`);
        if (trouble) clearNotice();
        trouble = "";
        if (news.version) receive(news);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (error.message !== trouble) notify(error.message, { lasting: true });
        trouble = error.message;
      }
    });
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/** What the user saw, brought up to date with their own later changes, but nobody else's. @param {Card} card @param {Field} field */
function seen(card, field) {
  return saves.slice(card.saves).reduce((value, save) => {
    const next = save.get(`${card.id} ${field} ${value}`);
    return next === undefined ? value : next;
  }, card[field]);
}

/** @param {string} action @param {string} value @param {Card[]} cards */
async function send(action, value, cards) {
  const fields = deck.overwrites[action] || [];
  /** @param {Card} card */
  const seenOf = (card) => Object.fromEntries(fields.map((field) => [field, seen(card, field)]));
  const sent = Object.fromEntries(cards.map((card) => [card.id, seenOf(card)]));
  const answer = await ask("change", { action, value, cards: sent });
  const save = new Map();
  for (const card of answer.deck.cards) {
    for (const field of card.id in sent ? fields : []) save.set(`${card.id} ${field} ${sent[card.id][field]}`, card[field]);
  }
  saves.push(save);
  fill(part("status"), answer.done, " ", make("strong", {}, answer.remarks.join("\n")));
  receive(answer.deck);
}

/**
 * `cards` are as they were when the user began the change. Resolves to whether it was saved.
 * @param {string} action @param {string | (() => string)} value @param {Card[]} cards
 */
export function change(action, value, cards) {
  unanswered += 1;
  clearNotice();
  fill(part("status"), "Saving…");
  return inTurn(async () => {
    try {
      await send(action, typeof value === "string" ? value : value(), cards);
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fill(part("status"), "Not saved.");
      notify(error.message, { lasting: true });
      await ask("deck").then(receive, () => {});
      return false;
    } finally {
      unanswered -= 1;
    }
  });
}

window.addEventListener("beforeunload", (event) => {
  if (unanswered === 0) return;
  event.preventDefault();
  event.returnValue = "";
});

/** @param {Card} card @param {"small" | "large" | "whole"} size */
export function pictureAddress(card, size) {
  return `picture?size=${size}&card=${encodeURIComponent(card.id)}&v=${size === "whole" ? card.picture : card.look}`;
}

/** @param {Card} card */
export function problemBadges(card) {
  return Object.values(card.problems).map((text) => make("span", { class: "badge problem" }, text));
}

/** How often each value occurs, by value in alphabetical order. @param {string[]} values */
export function tally(values) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) || 0) + 1);
  return [...counts].sort(([one], [other]) => one.localeCompare(other));
}

/** A button for each tag of these cards, which takes it off. @param {HTMLElement} element @param {Card[]} cards */
export function showTags(element, cards) {
  const tags = tally(cards.flatMap((card) => card.tags));
  renew(element, [tags, cards.map((card) => card.id)], () =>
    tags.map(([tag, count]) => {
      const properties = { "aria-label": `Untag ${tag}`, onclick: () => change("untag", tag, cards) };
      return make("button", properties, tag, count < cards.length && ` (${count})`, " ×");
    }),
  );
}

/** Sets up the form that tags, and the buttons that crop and turn. @param {HTMLElement} area @param {() => Card[]} chosen */
export function wireTools(area, chosen) {
  const form = /** @type {HTMLFormElement} */ (area.querySelector("form"));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const typed = form.tag.value;
    if (typed.trim() && (await change("tag", typed, chosen())) && form.tag.value === typed) form.reset();
  });
  for (const action of ["crop", "turn"]) {
    for (const button of area.querySelectorAll(`[data-${action}]`)) {
      button.addEventListener("click", () => change(action, String(button.getAttribute(`data-${action}`)), chosen()));
    }
  }
}

/** Carries out a key that crops or turns, and tells whether it was one. @param {KeyboardEvent} event @param {() => Card[]} chosen */
export function toolKey(event, chosen) {
  /** @type {Record<string, string[]>} */
  const keys = { a: ["crop", "auto"], w: ["crop", "whole"], n: ["crop", "none"], r: ["turn", event.shiftKey ? "left" : "right"] };
  const tool = keys[event.key.toLowerCase()];
  if (tool && !event.repeat && chosen().length > 0) change(tool[0], tool[1], chosen());
  return Boolean(tool);
}

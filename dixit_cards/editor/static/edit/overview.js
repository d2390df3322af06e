// @ts-check
// All cards: the filters, the grid, and what can be done with several at once.

import { fill, make, renew, setText } from "../../../web/static/shared/dom.js";
import { part } from "../page.js";
import { change, deck, pictureAddress, problemBadges, showTags, tally, toolKey, wireTools } from "./deck.js";

/** @typedef {import("./deck.js").Card} Card */
/** @typedef {{ item: HTMLElement, face: HTMLElement, image: HTMLImageElement, tick: HTMLElement, caption: HTMLElement }} Tile */

const MOST_LOADING = 3; // of a browser's six connections, so that a change never waits behind pictures

/** @type {Record<string, { all: string, of: (card: Card) => string[] }>} */
const FILTERS = {
  Tag: { all: "All tags", of: (card) => card.tags },
  Box: { all: "All boxes", of: (card) => [card.set] },
  Problem: {
    all: "Problems",
    of: ({ problems }) => (Object.keys(problems).length > 0 ? ["any problem", ...Object.keys(problems)] : []),
  },
};

const grid = part("grid");
/** @type {Map<string, string>} */
const wanted = new Map();
/** @type {Map<string, Tile>} */
const tiles = new Map();
/** @type {Set<string>} */
let selected = new Set();
let anchor = ""; // the card from which Shift selects
/** The cards that pass the filters. @type {Card[]} */
export let listed = [];

// Pictures load only near the screen, so a long scroll leaves no queue behind.

/** @type {Set<Element>} */
const near = new Set();
let loading = 0;
const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) near[isIntersecting ? "add" : "delete"](target);
    loadPictures();
  },
  { root: part("overview"), rootMargin: "50% 0px" },
);

function loadPictures() {
  for (const card of listed) {
    const { item, image } = tileOf(card);
    const address = pictureAddress(card, "small");
    if (loading >= MOST_LOADING) return;
    if (!card.picture || !near.has(item) || image.dataset.asked === address) continue;
    image.dataset.asked = address;
    loading += 1;
    const loader = new Image();
    loader.onload = loader.onerror = (event) => {
      if (image.dataset.asked === address) {
        const hasFailed = /** @type {Event} */ (event).type === "error";
        item.classList.toggle("failed", hasFailed);
        if (!hasFailed) image.src = address;
      }
      loading -= 1;
      loadPictures();
    };
    loader.src = address;
  }
}

/** @param {Card} card @returns {Tile} */
function tileOf(card) {
  const known = tiles.get(card.id);
  if (known) return known;
  /** @param {MouseEvent} event */
  const openOrSelect = (event) => {
    const isByKey = event.detail === 0;
    if (event.shiftKey || event.ctrlKey || event.metaKey || (selected.size > 0 && !isByKey)) select(card.id, event.shiftKey);
    else location.hash = encodeURIComponent(card.id);
  };
  /** @param {MouseEvent} event */
  const onTick = (event) => select(card.id, event.shiftKey);
  const image = make("img", { alt: "", draggable: "false" });
  const face = make("button", { class: "face", tabindex: "-1", "aria-label": `Card ${card.label}`, onclick: openOrSelect }, image);
  const tick = make("button", { class: "tick", tabindex: "-1", "aria-label": `Select ${card.label}`, onclick: onTick }, "✓");
  const caption = make("div");
  const tile = { image, face, tick, caption, item: make("li", { "data-id": card.id }, face, tick, caption) };
  tiles.set(card.id, tile);
  watcher.observe(tile.item);
  return tile;
}

/** Tab stops at one card only, and the arrow keys go on from there. @param {string} id @param {boolean} takesFocus */
export function goTo(id, takesFocus = true) {
  const card = listed.find((one) => one.id === id) || listed[0];
  if (!card) return;
  for (const stop of grid.querySelectorAll('[tabindex="0"]')) stop.setAttribute("tabindex", "-1");
  tileOf(card).face.tabIndex = 0;
  if (takesFocus) tileOf(card).face.focus();
}

/** @param {string} id @param {boolean} isRange */
function select(id, isRange) {
  const places = [anchor, id].map((one) => listed.findIndex((card) => card.id === one));
  if (isRange && places[0] >= 0) {
    for (const card of listed.slice(Math.min(...places), Math.max(...places) + 1)) selected.add(card.id);
  } else if (!selected.delete(id)) selected.add(id);
  anchor = id;
  goTo(id);
  showSelection();
}

/** @param {Card[]} cards */
function selectOnly(cards) {
  selected = new Set(cards.map((card) => card.id));
  showSelection();
}

function selectedCards() {
  return listed.filter((card) => selected.has(card.id));
}

function showSelection() {
  for (const [id, { item, tick }] of tiles) {
    item.classList.toggle("selected", selected.has(id));
    tick.setAttribute("aria-pressed", String(selected.has(id)));
  }
  grid.classList.toggle("selecting", selected.size > 0);
  part("selection").hidden = selected.size === 0 || part("overview").hidden;
  part("leave-out").hidden = !deck.canLeaveOut;
  setText(part("selected"), `${selected.size} selected`);
  showTags(part("selection-tags"), selectedCards());
}

function showFilters() {
  const titles = new Map(deck.boxes.map(([name, title]) => [name, title]));
  const filters = Object.entries(FILTERS).map(([name, { all, of }]) => {
    const [counts, value] = [tally(deck.cards.flatMap(of)), wanted.get(name) || ""];
    if (value && !counts.some(([one]) => one === value)) counts.push([value, 0]);
    return { name, all, counts, value };
  });
  renew(part("filters"), filters, () =>
    filters.map(({ name, all, counts, value }) => {
      const onchange = () => {
        wanted.set(name, menu.value);
        part("overview").scrollTop = 0;
        showOverview();
      };
      const options = counts.map(([one, count]) =>
        make("option", { value: one, selected: one === value }, `${(name === "Box" && titles.get(one)) || one} (${count})`),
      );
      const hasChoice = value || counts.length > (name === "Box" ? 1 : 0);
      const properties = { "aria-label": name, "data-key": name, class: value && "on", hidden: !hasChoice, onchange };
      const menu = make("select", properties, make("option", { value: "" }, all), options);
      return menu;
    }),
  );
}

export function showOverview() {
  listed = deck.cards.filter((card) => [...wanted].every(([name, value]) => !value || FILTERS[name].of(card).includes(value)));
  const items = listed.map((card) => {
    const { item, image, caption } = tileOf(card);
    image.hidden = !card.picture;
    renew(caption, [card.title, card.tags, card.problems], () => [
      make("p", { title: card.title || card.source }, make("b", {}, card.label), " ", card.title),
      problemBadges(card),
      card.tags.map((tag) => make("span", { class: "badge" }, tag)),
    ]);
    return item;
  });
  if (items.length !== grid.children.length || items.some((item, place) => grid.children[place] !== item)) {
    const [hadFocus, stop] = [grid.contains(document.activeElement), focusedId()];
    fill(grid, items);
    goTo(stop, hadFocus);
  }
  const count = `${listed.length < deck.cards.length ? `${listed.length} of ` : ""}${deck.cards.length}`;
  const remarks = [`${count} ${deck.cards.length === 1 ? "card" : "cards"}`, deck.size];
  setText(part("count"), [...remarks, ...(deck.isComparing ? ["looking for look-alikes…"] : [])].join(" · "));
  part("empty").hidden = listed.length > 0;
  selectOnly(selectedCards()); // no change may reach a card that is out of sight
  showFilters();
  loadPictures();
}

function focusedId() {
  const item = document.activeElement && document.activeElement.closest("li");
  return (item && item.dataset.id) || "";
}

/** Tells whether the key did something. @param {KeyboardEvent} event */
export function overviewKey(event) {
  const id = focusedId();
  const place = listed.findIndex((card) => card.id === id);
  const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
  /** @type {Record<string, number>} */
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  if (event.ctrlKey || event.metaKey) {
    if (event.key === "a") selectOnly(listed);
    return event.key === "a";
  }
  if (event.key in steps) {
    const next = listed[place < 0 ? 0 : place + steps[event.key]];
    if (next && event.shiftKey) {
      anchor = id;
      select(next.id, true);
    } else if (next) goTo(next.id);
  } else if (event.key === " " && id) select(id, event.shiftKey);
  else if (event.key === "Escape") selectOnly([]);
  else if (event.key === "t") {
    if (selected.size === 0 && id) select(id, false);
    /** @type {HTMLFormElement} */ (part("selection-tag")).tag.focus();
  } else return toolKey(event, () => (selected.size > 0 ? selectedCards() : listed.filter((card) => card.id === id)));
  return true;
}

// Firefox clicks a button when Space is let go, even if pressing it was prevented.
grid.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
wireTools(part("selection"), selectedCards);
part("select-all").onclick = () => selectOnly(listed);
part("select-none").onclick = () => selectOnly([]);
for (const action of ["leave-out", "remove"]) part(action).onclick = () => change(action, "", selectedCards());

// @ts-check
// The review of an import. It tells the command what the person does, and draws what the command answers.

import { fill, make, notify, renew } from "../../web/static/shared/dom.js";
import { ask, draggable, isTyping, part, Refusal } from "./page.js";
import * as stage from "./review-stage.js";

/** @typedef {import("./review-stage.js").Point} Point */
/** @typedef {{ corners: Point[], back: boolean, label: string, role: string, picture: string }} Cut */
/** @typedef {{ corners: Point[], first_card: Point, columns: number, rows: number, gaps: Point }} Grid */
/**
 * @typedef {{ name: string, number: number | null, doubts: string[], warnings: string[], taken: boolean, cuts: Cut[],
 *   grid: Grid | null, spare: { corners: Point[], label: string }[] }} Page
 * @typedef {{ serial: number, revision: number, pages: Page[], order: number[], summary: string, waiting: boolean,
 *   can_undo: boolean, is_scan: boolean }} State
 */

const STEP = 0.05; // per cent of the page, for an arrow key
const LONG_STEP = 1;
const BUSY_AFTER_MS = 300;
const SLOWLY = 0.25; // of the pointer's speed, with Shift
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const GRID_FIELDS = ["columns", "rows", "across", "down"];

/** @type {State} */
let state;
/** @type {number[]} the cuts that the tools act on */
let chosen = [];
let shown = 0; // the page
let [isGridOn, isFree, isZoomed] = [false, false, false];
let [isDragging, isCutting, isStoring, isOver] = [false, false, false, false];
let queue = Promise.resolve();

const page = () => state.pages[shown];
const grid = () => (isGridOn ? page().grid : null);
/** @param {string} id */
const control = (id) => /** @type {HTMLInputElement} */ (part(id));

// Talking to the command

/** Answers may overtake each other. @param {State} next */
function take(next) {
  if (next.serial > state.serial) state = next;
  draw();
  if (!state.waiting || isCutting || isOver) return;
  isCutting = true;
  ask("cut", { page: shown }).then(
    (answer) => {
      isCutting = false;
      take(answer);
    },
    (error) => {
      isCutting = false;
      if (!isOver) notify(error.message);
    },
  );
}

/** Runs each piece of work after those before it, so that it sees their result. @param {() => unknown} work */
function inTurn(work) {
  queue = queue.then(async () => {
    const timer = setTimeout(() => document.body.classList.add("busy"), BUSY_AFTER_MS);
    try {
      if (!isOver) await work();
    } catch (error) {
      if (!(error instanceof Refusal)) return void setTimeout(() => Promise.reject(error));
      notify(error.message, { lasting: isStoring || !error.status });
      isStoring = false;
      take(await ask("state").catch(() => state));
    } finally {
      clearTimeout(timer);
      document.body.classList.remove("busy");
    }
  });
}

/** @param {object} what */
async function change(what) {
  const before = new Set(page().cuts.map((cut) => String(cut.corners)));
  const next = await ask("change", { ...what, page: shown, revision: state.revision });
  /** @type {Cut[]} */
  const cuts = next.pages[shown].cuts;
  if (cuts.length !== page().cuts.length) {
    const added = [...cuts.keys()].filter((at) => !before.has(String(cuts[at].corners)));
    chosen = added.length === 1 ? added : [];
  }
  if (part("notice").textContent) notify("");
  take(next);
}

/** @param {string[]} agreed the questions that the person has answered with yes */
async function store(agreed) {
  isStoring = true;
  draw();
  const answer = await ask("import", { revision: state.revision, agreed });
  isStoring = false;
  if (!answer.question) end(answer.message, "The report is in the terminal. You can close this page.");
  else if (window.confirm(`${answer.question} Import all the same?`)) await store([...agreed, answer.question]);
  else draw();
}

/** @param {string} heading @param {string} text */
function end(heading, text) {
  isOver = true;
  fill(document.body, make("main", { class: "ended", role: "status" }, make("h1", {}, heading), make("p", {}, text)));
}

// Drawing

/** @returns {Point[]} */
function handles() {
  const laid = grid();
  if (laid) return laid.columns * laid.rows > 1 ? [...laid.corners, laid.first_card] : laid.corners;
  return chosen.length === 1 ? page().cuts[chosen[0]].corners : [];
}

function hint() {
  if (!page().taken) return "This page is left out. One of its cuts can still be marked as the back.";
  if (grid()) return "Drag the grid's outer corners, and the inner handle to the end of the first card.";
  if (chosen.length) return "Drag a corner or the whole cut; Shift slows it. Or use the arrow keys, after 1 to 4 for a corner.";
  return "Choose a cut to correct it, or drag on the page to add one. Shift chooses several.";
}

/** @type {HTMLElement[]} */
const thumbnails = [];
// The command draws a page only once it is scrolled into view.
const onceSeen = new IntersectionObserver((entries) => {
  for (const { isIntersecting, target } of entries) {
    if (!isIntersecting) continue;
    target.setAttribute("src", `page/${target.getAttribute("data-page")}/small`);
    onceSeen.unobserve(target);
  }
});

/** @param {number} at */
function thumbnail(at) {
  if (!thumbnails[at]) {
    thumbnails[at] = make("img", { "data-page": at, alt: "" });
    onceSeen.observe(thumbnails[at]);
  }
  return thumbnails[at];
}

/** @param {number} at */
function pageButton(at) {
  const { name, number, doubts, taken, cuts } = state.pages[at];
  const isOneFile = state.pages.every((other) => other.name.startsWith(name.slice(0, -String(number).length)));
  return make(
    "button",
    { "data-key": at, class: !taken && "out", "aria-current": at === shown && "page", onclick: () => show(at) },
    thumbnail(at),
    number && isOneFile ? `Page ${number}` : name,
    make("small", {}, taken ? `${cuts.length} ${cuts.length === 1 ? "cut" : "cuts"}` : "left out"),
    doubts.length > 0 && make("span", { class: "badge problem" }, "in doubt"),
  );
}

/** @param {Cut} cut @param {number} at */
function cardButton(cut, at) {
  /** @param {MouseEvent} event */
  const onclick = (event) => choose(at, event);
  return make(
    "button",
    { "data-key": at, class: cut.role, "aria-pressed": String(chosen.includes(at)), onclick },
    cut.picture ? make("img", { src: cut.picture, alt: "" }) : make("span", { class: "waiting" }),
    make("span", { class: "label" }, cut.label),
  );
}

function drawTools() {
  const [laid, { cuts, taken }] = [grid(), page()];
  const isBack = chosen.length === 1 && cuts[chosen[0]].back;
  const pressed = { grid: Boolean(laid), free: isFree, zoom: isZoomed, back: isBack };
  for (const [id, is] of Object.entries(pressed)) part(id).setAttribute("aria-pressed", String(is));
  const usable = { undo: state.can_undo, import: !isStoring, back: chosen.length === 1, delete: chosen.length, turn: cuts.length };
  for (const [id, is] of Object.entries(usable)) control(id).disabled = !is;
  part("import").textContent = isStoring ? "Importing…" : "Import";
  part("turn").textContent = chosen.length ? "Turn" : "Turn all";
  part("take").textContent = taken ? "Leave out this page" : "Take this page in";
  part("take-all").textContent = taken ? "Leave them out" : "Take them in";
  part("fellows").hidden = part("pages").hidden = state.pages.length === 1;
  part("grid-fields").hidden = !laid;
  if (!laid) return;
  [laid.columns, laid.rows, ...laid.gaps].forEach((value, at) => {
    if (control(GRID_FIELDS[at]) !== document.activeElement) control(GRID_FIELDS[at]).value = String(value);
  });
}

function draw() {
  if (isOver || isDragging) return;
  const { name, doubts, warnings, taken, cuts, spare } = page();
  chosen = chosen.filter((at) => at < cuts.length);
  drawTools();
  const summary = state.waiting ? `${state.summary}. Cutting…` : state.summary;
  const texts = { name, summary, doubts: doubts.join("\n"), warnings: warnings.join("\n"), hint: hint() };
  for (const [id, text] of Object.entries(texts)) renew(part(id), text, () => text);
  const counts = state.pages.map((one) => [one.taken, one.cuts.length]);
  renew(part("pages"), [shown, counts], () => state.order.map(pageButton));
  renew(part("cards"), [cuts, chosen], () => cuts.map(cardButton));
  renew(part("spare"), [shown, spare], () => [
    spare.length > 0 && make("h3", {}, "Left out. Choose one to take it in"),
    spare.map((one, at) => make("button", { onclick: () => takeSpare(at) }, `${letter(at)}: ${one.label}`)),
  ]);
  stage.sheet.classList.remove("dragged");
  stage.sheet.classList.toggle("out", !taken);
  stage.showPicture(`page/${shown}/large`, isZoomed);
  stage.drawOutlines([
    ...spare.map((one, at) => ({ ...one, look: "unused spare", label: `${letter(at)}: ${one.label}` })),
    ...cuts.map((cut, at) => ({ ...cut, look: chosen.includes(at) ? `${cut.role} chosen` : cut.role, cut: at })),
  ]);
  stage.drawHandles(handles());
}

/** A name for something that was left out, which is no card's number. @param {number} at */
function letter(at) {
  return String.fromCharCode(65 + (at % 26)).repeat(1 + Math.floor(at / 26));
}

// What the person does

/** @param {number} at */
function show(at) {
  inTurn(() => {
    [shown, chosen, isGridOn] = [at, [], false];
    window.history.replaceState(null, "", `#${at}`);
    draw();
    part("pages").children[state.order.indexOf(at)].scrollIntoView({ block: "nearest" });
  });
}

/** @param {number} at @param {MouseEvent} event */
function choose(at, event) {
  if (event.shiftKey && chosen.length) {
    const [first, last] = [Math.min(...chosen, at), Math.max(...chosen, at)];
    chosen = [...page().cuts.keys()].slice(first, last + 1);
  } else if (event.ctrlKey || event.metaKey) {
    chosen = chosen.includes(at) ? chosen.filter((one) => one !== at) : [...chosen, at];
  } else chosen = [at];
  isGridOn = false;
  draw();
  if (event.type === "click") stage.scrollTo(page().cuts[at].corners);
}

/** @param {number} at */
function takeSpare(at) {
  inTurn(() => change({ do: "spare", spare: at }));
}

/** The change that puts a handle somewhere. @param {number} handle @param {Point} to */
function handleTo(handle, to) {
  if (!grid()) return { do: "corner", cut: chosen[0], corner: handle, to, level: !isFree };
  return handle === 4 ? { do: "gap", to } : { do: "frame", corner: handle, to, level: !isFree };
}

/**
 * While the pointer moves, the command is asked for the outlines that would result.
 * @param {Point} start @param {(to: Point) => object} changeAt @param {HTMLElement | null} handle @param {boolean} magnifies
 */
function drag(start, changeAt, handle, magnifies) {
  let [point, last, isAsking] = [start, [0, 0], false];
  async function follow() {
    const asked = point;
    isAsking = true;
    const answer = await ask("try", { ...changeAt(asked), page: shown }).catch(() => null);
    isAsking = false;
    if (!isDragging) return;
    /** @type {Point[][]} */
    const outlines = answer ? answer.outlines : [];
    if (answer) stage.drawOutlines(outlines.map((corners) => ({ corners, look: "card" })));
    if (asked !== point) follow();
  }
  return {
    /** @param {number} right @param {number} down @param {PointerEvent} event */
    move(right, down, event) {
      const speed = event.shiftKey ? SLOWLY : 1;
      const [x, y] = stage.inPerCent((right - last[0]) * speed, (down - last[1]) * speed);
      [point, last, isDragging] = [[point[0] + x, point[1] + y], [right, down], true];
      stage.sheet.classList.add("dragged");
      if (handle) stage.put(handle, point);
      if (magnifies) stage.magnify(point);
      if (!isAsking) follow();
    },
    end() {
      const what = changeAt(point);
      isDragging = false;
      stage.magnify(null);
      inTurn(() => change(what));
    },
  };
}

draggable(stage.sheet, (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const { handle, cut } = target.dataset;
  stage.sheet.setPointerCapture(event.pointerId); // what lies under a finger is drawn anew
  if (handle) {
    target.focus(); // Safari gives a button none
    return drag(handles()[Number(handle)], (to) => handleTo(Number(handle), to), target, true);
  }
  if (cut) {
    const isAmongSeveral = chosen.includes(Number(cut)) && !event.ctrlKey && !event.metaKey;
    if (!isAmongSeveral) choose(Number(cut), event);
    return drag([0, 0], (by) => ({ do: "move", cuts: chosen, by }), null, false);
  }
  const from = stage.placeOf(event);
  [chosen, isGridOn] = [[], false];
  draw();
  return drag(from, (to) => ({ do: "add", from, to }), null, true);
});

/** @type {Record<string, () => unknown>} */
const TOOLS = {
  undo: () => change({ do: "undo" }),
  add: () => {
    isGridOn = false;
    return change({ do: "add" });
  },
  turn: () => change({ do: "turn", cuts: chosen.length ? chosen : [...page().cuts.keys()] }),
  back: () => chosen.length === 1 && change({ do: "back", cut: chosen[0] }),
  delete: () => change({ do: "delete", cuts: chosen }),
  find: () => {
    [isGridOn, isFree] = [false, true];
    return change({ do: "find" });
  },
  grid: () => {
    [isGridOn, chosen] = [!grid(), []];
    return isGridOn ? change({ do: "grid" }) : draw();
  },
  free: () => {
    isFree = !isFree;
    draw();
  },
  zoom: () => {
    isZoomed = !isZoomed;
    stage.magnify(null);
    draw();
    if (handles().length) stage.scrollTo(handles());
  },
  take: () => change({ do: "take", taken: !page().taken }),
  "take-all": () => change({ do: "take", taken: !page().taken, which: control("which").value }),
  copy: () => change({ do: "copy", which: control("which").value }),
  import: () => store([]),
  cancel: async () => {
    if (state.can_undo && !window.confirm("Cancel the import, and lose your corrections?")) return;
    end((await ask("cancel", {})).message, "You can close this page.");
  },
};

/** @param {Point} arrow @param {KeyboardEvent} event */
function nudge(arrow, event) {
  const { handle } = /** @type {HTMLElement} */ (event.target).dataset;
  const [right, down] = arrow.map((sign) => sign * (event.shiftKey ? LONG_STEP : STEP));
  inTurn(async () => {
    if (!handle) return change({ do: "move", cuts: chosen, by: [right, down] });
    const [x, y] = handles()[Number(handle)];
    await change(handleTo(Number(handle), [x + right, y + down]));
    if (document.activeElement === event.target) stage.magnify(handles()[Number(handle)]);
  });
}

/** Returns whether the key is one of ours. @param {KeyboardEvent} event */
function press(event) {
  const key = event.key === "Backspace" ? "delete" : event.key.toLowerCase();
  const tool = document.querySelector(`[data-shortcut="${CSS.escape(key)}"]`);
  const handle = /^[1-5]$/.test(key) && part("handles").children[Number(key) - 1];
  if (event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z")) return false;
  if (tool) inTurn(TOOLS[tool.id]);
  else if (handle instanceof HTMLElement) handle.focus();
  else if (ARROWS[event.key] && (chosen.length || part("handles").contains(document.activeElement))) {
    nudge(ARROWS[event.key], event);
  } else if (key === "pagedown" || key === "pageup") {
    const next = state.order[state.order.indexOf(shown) + (key === "pagedown" ? 1 : -1)];
    if (next !== undefined) show(next);
  } else if (key === "escape") {
    [chosen, isGridOn] = [[], false];
    draw();
  } else return false;
  return true;
}

/** @param {State} first */
function start(first) {
  [state, isFree] = [first, first.is_scan];
  const remembered = Number.parseInt(window.location.hash.slice(1), 10);
  shown = state.pages[remembered] ? remembered : state.order[0];
  for (const [id, work] of Object.entries(TOOLS)) part(id).addEventListener("click", () => inTurn(work));
  part("grid-fields").addEventListener("input", () => {
    const [columns, rows, ...gaps] = GRID_FIELDS.map((id) => control(id).valueAsNumber);
    if (![columns, rows, ...gaps].some(Number.isNaN)) inTurn(() => change({ do: "grid", columns, rows, gaps }));
  });
  part("handles").addEventListener("focusout", () => stage.magnify(null));
  document.addEventListener("keydown", (event) => {
    if (!isOver && !isTyping(event) && press(event)) event.preventDefault();
  });
  take(first);
}

ask("state").then(start, (error) => notify(error.message, { lasting: true }));

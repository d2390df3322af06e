// Building the page. Everybody's text goes in as text nodes, never as markup.

const NOTICE_MS = 6000;

export function byId(id) {
  return document.getElementById(id);
}

// Properties are attributes, except listeners ("onclick") and CSS variables ("--colour").
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [key, value] of Object.entries(properties)) {
    if (value === false || value == null) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else element.setAttribute(key, value === true ? "" : value);
  }
  fill(element, ...children);
  return element;
}

// Children may be nested in arrays. False, null and "" are left out.
export function fill(element, ...children) {
  element.textContent = "";
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
}

// classes({ card: true, chosen: false }) is "card".
export function classes(wanted) {
  return Object.keys(wanted)
    .filter((name) => wanted[name])
    .join(" ");
}

const shownInputs = new WeakMap();

// Builds a part of the page again only if its inputs have changed, so that typing and focus outlast others' moves.
// Returns whether it did. The part need not be on the page.
export function renew(element, inputs, build) {
  const text = JSON.stringify([document.documentElement.lang, inputs]);
  if (!element || shownInputs.get(element) === text) return false;
  shownInputs.set(element, text);
  const focusedKey = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, build());
  const successor = focusedKey && element.querySelector(`[data-key="${CSS.escape(focusedKey)}"]`);
  if (successor) successor.focus();
  if (successor && successor.type === "text") successor.setSelectionRange(successor.value.length, successor.value.length);
  return true;
}

export function setText(element, text) {
  if (element && element.textContent !== text) element.textContent = text;
}

// For screen readers.
export function announce(text) {
  setText(byId("announcement"), text);
}

const notice = byId("notice");
let noticeTimer;

// A dialog covers the page, so the notice goes with whatever is on top.
export function keepNoticeOnTop() {
  const top = document.querySelector("#sheet[open], #viewer[open]") || document.body;
  if (notice.parentElement !== top) top.prepend(notice);
}

export function notify(text, { lasting = false } = {}) {
  clearTimeout(noticeTimer);
  keepNoticeOnTop();
  notice.classList.toggle("passing", !lasting);
  setText(notice, text);
  if (!lasting) noticeTimer = setTimeout(() => setText(notice, ""), NOTICE_MS);
}

export function clearNotice() {
  clearTimeout(noticeTimer);
  setText(notice, "");
}

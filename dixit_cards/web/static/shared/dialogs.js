// What opens over the page: a sheet to read or fill in, and a question before something that is hard to undo.
//
// Safari has <dialog> only from 15.4. A dialog here is a child of <body> with the class "dialog", and shows while it
// has the attribute "open".

import { byId, fill, keepNoticeOnTop, make } from "./dom.js";
import { lastTapWasLow } from "./taps.js";
import { say } from "./words.js";

const opened = []; // each with the element that had the focus before it; the last is on top
let catchesBack = false;

function topDialog() {
  return opened.length > 0 ? opened[opened.length - 1].dialog : null;
}

// What lies under the top dialog is out of reach for screen readers and, through base.css, for taps.
function coverTheRest() {
  keepNoticeOnTop();
  const top = topDialog();
  for (const part of document.querySelectorAll("body > :not(#notice):not(#announcement)")) {
    if (top && part !== top) part.setAttribute("aria-hidden", "true");
    else part.removeAttribute("aria-hidden");
  }
}

function controlsOf(dialog) {
  return [...dialog.querySelectorAll("button, input, select, a[href]")].filter((control) => !control.disabled);
}

// Escape closes the top dialog, and Tab goes round inside it.
document.addEventListener("keydown", (event) => {
  const dialog = topDialog();
  if (dialog && event.key === "Escape") closeDialog(dialog.id);
  if (!dialog || event.key !== "Tab") return;
  const controls = event.shiftKey ? controlsOf(dialog).reverse() : controlsOf(dialog);
  if (dialog.contains(document.activeElement) && document.activeElement !== controls[controls.length - 1]) return;
  event.preventDefault();
  controls[0].focus();
});

// One step in the browser's history stands for all open dialogs. It stays when they are closed in another way, since
// taking it back is slow, and could close the dialog that opens next.
function keepStepForBack() {
  if (catchesBack && topDialog() && history.state !== "dialog") history.pushState("dialog", "");
}

// From now on, Back closes the top dialog and does not leave the page.
export function catchBack() {
  catchesBack = true;
  addEventListener("popstate", () => {
    if (topDialog()) closeDialog(topDialog().id);
    keepStepForBack();
  });
}

export function closeButton(dialog) {
  return make("button", { class: "close", onclick: () => closeDialog(dialog.id) }, say("close"));
}

export function showDialog(dialog, ...children) {
  const isNew = !dialog.hasAttribute("open");
  if (isNew) opened.push({ dialog, opener: document.activeElement });
  fill(dialog, children);
  dialog.setAttribute("open", "");
  keepStepForBack();
  coverTheRest();
  const controls = controlsOf(dialog);
  if (isNew) (controls.find((control) => control.hasAttribute("autofocus")) || controls[0]).focus();
}

export function closeDialog(id) {
  const place = opened.findIndex(({ dialog }) => dialog.id === id);
  if (place < 0) return;
  const [{ dialog, opener }] = opened.splice(place, 1);
  const hadFocus = dialog.contains(document.activeElement);
  dialog.removeAttribute("open");
  coverTheRest();
  fill(dialog);
  if (hadFocus && opener) opener.focus({ preventScroll: true });
}

export function openSheet(title, ...children) {
  const sheet = byId("sheet");
  const heading = make("header", {}, make("h2", { id: "sheet-title" }, title), closeButton(sheet));
  showDialog(sheet, heading, make("div", { class: "contents" }, children));
}

// Calls `proceed` on yes. The question opens in the half of the screen where the finger is not.
export function askFirst(sentences, yesText, proceed) {
  const question = byId("question");
  question.classList.toggle("high", lastTapWasLow());
  const agree = () => {
    closeDialog("question");
    proceed();
  };
  showDialog(
    question,
    make(
      "div",
      { id: "question-text" },
      sentences.map((text) => make("p", {}, text)),
    ),
    make(
      "div",
      { class: "row" },
      make("button", { onclick: () => closeDialog("question") }, say("cancel")),
      make("button", { class: "main", "data-deliberate": "yes", onclick: agree }, yesText),
    ),
  );
}

// What opens over the page: a sheet to read or fill in, and a question before something that is hard to undo.

import { byId, fill, keepNoticeOnTop, make } from "./dom.js";
import { lastTapWasLow } from "./taps.js";
import { say } from "./words.js";

export function closeButton(dialog) {
  return make("button", { class: "close", onclick: () => dialog.close() }, say("close"));
}

export function showDialog(dialog, ...children) {
  fill(dialog, children);
  dialog.onclose = () => {
    keepNoticeOnTop();
    if (!dialog.open) fill(dialog);
  };
  if (!dialog.open) dialog.showModal();
  keepNoticeOnTop();
}

export function closeDialog(id) {
  byId(id).close();
}

export function openSheet(title, ...children) {
  const sheet = byId("sheet");
  const heading = make("header", {}, make("h2", { id: "sheet-title" }, title), closeButton(sheet));
  showDialog(sheet, heading, make("div", { class: "contents" }, children));
}

// Calls `proceed` on yes. The question opens in the half of the screen where the finger is not.
export function askFirst(sentences, yesText, proceed) {
  const question = byId("question");
  question.className = lastTapWasLow() ? "high" : "low";
  const agree = () => {
    question.close();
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
      make("button", { onclick: () => question.close() }, say("cancel")),
      make("button", { class: "main", "data-deliberate": "yes", onclick: agree }, yesText),
    ),
  );
}

// The second tap of a double tap must never make a move or skip a reveal, however late it comes.
//
// The layout sees to that first: a move is confirmed in the bottom row, and "Choose this card" and Continue stand in
// the row above. Where a button still appears under the finger, this module catches it by its place.

import { notify } from "./dom.js";
import { say } from "./words.js";

const SAME_SPOT_PX = 32;
const UNRELATED_MS = 10000; // two taps this far apart are no double tap, for anybody
const SETTLING_MS = 400;

let lastTap = null;

function repeats(tap, earlier) {
  if (!earlier || tap.time - earlier.time > UNRELATED_MS) return false;
  return Math.hypot(tap.x - earlier.x, tap.y - earlier.y) < SAME_SPOT_PX;
}

// A button with data-deliberate="NAME" ignores a tap on the spot where the previous tap hit something else.
function checkTap(event) {
  const isFromKeyboard = event.detail === 0;
  if (isFromKeyboard) return;
  const button = event.target.closest("[data-deliberate]");
  const name = button && button.dataset.deliberate;
  const tap = { name, x: event.clientX, y: event.clientY, time: Date.now() };
  if (name && repeats(tap, lastTap) && name !== lastTap.name) {
    event.preventDefault();
    event.stopPropagation();
    notify(say("tapAgain", { action: button.getAttribute("aria-label") || button.textContent }));
  }
  lastTap = tap;
}

export function watchTaps() {
  document.addEventListener("click", checkTap, { capture: true });
  document.addEventListener("input", () => (lastTap = null)); // taps with typing between them are unrelated too
}

export function lastTapWasLow() {
  return lastTap !== null && lastTap.y > innerHeight / 2;
}

// For a button that appears by another player's move, perhaps under a finger that was aiming at something else.
export function settling(button) {
  button.disabled = true;
  setTimeout(() => (button.disabled = false), SETTLING_MS);
  return button;
}

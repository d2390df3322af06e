// @ts-check
// The large card beside its whole picture, and the crop's frame on that.
//
// The server says where the frame lies, how large it may be and where it may go. While it is moved, the page shows
// that part of the picture on the card. Once it is saved, the card is the server's again.

import { notify, setText } from "../../../web/static/shared/dom.js";
import { ask, draggable, part } from "../page.js";
import { change, deck, pictureAddress } from "./deck.js";

/** @typedef {import("./deck.js").Box} Box */
/** @typedef {import("./deck.js").Card} Card */
/** @typedef {{ shape: number, view: Box, widest: number[], room: Box, zoom: number, dpi: number }} Frame */
/** @typedef {{ x: number, y: number, zoom: number }} Aim the frame's middle, in shares of the picture */

const REST_MS = 500; // keys and the wheel are saved as one change, once they rest this long
const MARGIN_PX = 30; // round the picture and round the card, as in edit.css
const NUDGE = 0.02; // of the picture, at a zoom of 1
const ZOOM_PER_WHEEL_PX = 1.0015;

const [whole, cardBox] = [part("whole"), part("card")];
const slider = /** @type {HTMLInputElement} */ (part("zoom"));

/** What is on the stage. @type {{ card: Card, frame: Frame } | null} */
let shown = null;
/** Where the user has put the frame, until the server's card shows it. @type {Aim | null} */
let aim = null;
/** The card as it was when the user began to move the frame, until that is sent. @type {Card | null} */
let unsent = null;
/** @type {Card | null} */
let wanted = null;
let [saving, loads, restTimer] = [0, 0, 0];

/** @param {Element} element @param {Box} box */
function place(element, [left, top, right, bottom]) {
  const shares = { left, top, width: right - left, height: bottom - top };
  const { style } = /** @type {HTMLElement} */ (element);
  for (const [key, share] of Object.entries(shares)) style.setProperty(key, `${100 * share}%`);
}

/** @param {number} value @param {number} least @param {number} most */
function between(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/** @param {Frame} frame @returns {Aim} */
function aimOf({ view: [left, top, right, bottom], zoom }) {
  return aim || { x: (left + right) / 2, y: (top + bottom) / 2, zoom };
}

/** @param {Frame} frame @returns {Box} */
function boxOf(frame) {
  if (!aim) return frame.view;
  const { x, y, zoom } = aim;
  const [across, down] = frame.widest.map((length) => length / zoom / 2);
  return [x - across, y - down, x + across, y + down];
}

function draw() {
  part("stage").style.visibility = shown ? "" : "hidden";
  if (!shown) return;
  const { frame } = shown;
  // The card takes up to two fifths of the width, and the picture the rest.
  const [width, height] = [part("stage").clientWidth - 2.5 * MARGIN_PX, part("stage").clientHeight - 2.5 * MARGIN_PX];
  const cardWidth = Math.min(0.4 * width, height / deck.shape);
  const pictureWidth = Math.min(width - cardWidth, height / frame.shape);
  Object.assign(cardBox.style, { width: `${cardWidth}px`, height: `${cardWidth * deck.shape}px` });
  Object.assign(whole.style, { width: `${pictureWidth}px`, height: `${pictureWidth * frame.shape}px` });

  const box = boxOf(frame);
  for (const element of [part("frame"), part("shade").children[0]]) {
    place(element, /** @type {Box} */ (box.map((side) => between(side, 0, 1))));
  }
  const [left, top, right, bottom] = box;
  const [across, down] = [right - left, bottom - top];
  place(part("live-picture"), [-left / across, -top / down, (1 - left) / across, (1 - top) / down]);
  place(part("live"), deck.inside);
  place(part("safe"), deck.safe);
  part("live").hidden = !aim;
  const { zoom } = aimOf(frame);
  slider.value = String(Math.log(zoom) / Math.log(deck.mostZoom));
  setText(part("times"), aim ? `${zoom.toFixed(2)}×` : `${zoom.toFixed(2)}× · ${frame.dpi} dpi`);
}

/** @param {Partial<Aim>} target */
function move(target) {
  if (!shown) return;
  const { widest, room } = shown.frame;
  const next = { ...aimOf(shown.frame), ...target };
  const zoom = between(next.zoom, 1, deck.mostZoom);
  const [across, down] = widest.map((length) => length / zoom / 2);
  aim = { x: between(next.x, room[0] + across, room[2] - across), y: between(next.y, room[1] + down, room[3] - down), zoom };
  unsent = unsent || shown.card;
  clearTimeout(restTimer);
  draw();
}

/** Sends the frame, if it was moved. */
export async function saveFrame() {
  clearTimeout(restTimer);
  if (!unsent || !aim) return;
  const [card, typed] = [unsent, `${(100 * aim.x).toFixed(2)}%,${(100 * aim.y).toFixed(2)}% ${aim.zoom.toFixed(2)}`];
  unsent = null;
  saving += 1;
  await change("crop", typed, [card]);
  saving -= 1;
  if (wanted) showFrame(wanted);
}

/** Moves the frame by steps, and zooms by a factor. @param {number} right @param {number} down @param {number} closer */
export function nudge(right, down, closer) {
  if (!shown) return;
  const { x, y, zoom } = aimOf(shown.frame);
  move({ x: x + (right * NUDGE) / zoom, y: y + (down * NUDGE) / zoom, zoom: zoom * closer });
  restTimer = setTimeout(saveFrame, REST_MS);
}

/** Resolves once the browser holds both of the card's pictures. @param {Card} card */
export function preload(card) {
  const addresses = card.picture ? [pictureAddress(card, "whole"), pictureAddress(card, "large")] : [];
  return Promise.all(addresses.map((src) => Object.assign(new Image(), { src }).decode().catch(() => {})));
}

/** With null, the stage is cleared. @param {Card | null} card */
export async function showFrame(card) {
  wanted = card;
  if (shown && !(card && card.picture && card.id === shown.card.id)) {
    saveFrame();
    [shown, aim] = [null, null];
  }
  const load = ++loads;
  const isBusy = () => shown && (unsent || saving > 0);
  if (card && card.picture && !isBusy() && !(shown && !aim && shown.card.look === card.look)) {
    try {
      const [frame] = await Promise.all([ask(`frame?card=${encodeURIComponent(card.id)}`), preload(card)]);
      if (load !== loads || isBusy()) return;
      [shown, aim] = [{ card, frame }, null];
      part("printed").setAttribute("src", pictureAddress(card, "large"));
      for (const id of ["whole-picture", "live-picture"]) part(id).setAttribute("src", pictureAddress(card, "whole"));
    } catch (error) {
      if (load === loads) notify(/** @type {Error} */ (error).message);
    }
  }
  draw();
}

draggable(whole, (event) => {
  if (!shown) return null;
  const { frame } = shown;
  const [start, box, area] = [aimOf(frame), boxOf(frame), whole.getBoundingClientRect()];
  const corner = [...part("frame").children].indexOf(/** @type {Element} */ (event.target));
  /** @param {number} right @param {number} down */
  const shift = (right, down) => move({ x: start.x + right / area.width, y: start.y + down / area.height });
  /** The opposite corner stays. @param {number} right @param {number} down */
  const resize = (right, down) => {
    const [towardsRight, towardsBottom] = [corner % 2 === 1 ? 1 : -1, corner >= 2 ? 1 : -1];
    const [left, top, farRight, bottom] = box.map((side) => between(side, 0, 1));
    const width = (farRight - left + (towardsRight * right) / area.width) / frame.widest[0];
    const height = (bottom - top + (towardsBottom * down) / area.height) / frame.widest[1];
    const share = between((Math.min(width, 1) + Math.min(height, 1)) / 2, 1 / deck.mostZoom, 1);
    move({
      x: (towardsRight > 0 ? left : farRight) + (towardsRight * share * frame.widest[0]) / 2,
      y: (towardsBottom > 0 ? top : bottom) + (towardsBottom * share * frame.widest[1]) / 2,
      zoom: 1 / share,
    });
  };
  return { move: corner < 0 ? shift : resize, end: saveFrame };
});

// On the card, it is the picture that follows the finger.
draggable(cardBox, () => {
  if (!shown) return null;
  const start = aimOf(shown.frame);
  const [across, down] = shown.frame.widest.map((length) => length / start.zoom);
  const { width, height } = cardBox.getBoundingClientRect();
  return { move: (x, y) => move({ x: start.x - (across * x) / width, y: start.y - (down * y) / height }), end: saveFrame };
});

for (const element of [whole, cardBox]) {
  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    nudge(0, 0, ZOOM_PER_WHEEL_PX ** -event.deltaY);
  });
}
slider.addEventListener("input", () => move({ zoom: deck.mostZoom ** Number(slider.value) }));
slider.addEventListener("change", () => nudge(0, 0, 1));
slider.addEventListener("pointerup", () => slider.blur()); // the arrow keys go to the next card again
window.addEventListener("resize", draw);

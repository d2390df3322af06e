// @ts-check
// The page under review with its outlines, handles and magnifier. Places are in per cent of the page.

import { fill, make, renew } from "../../web/static/shared/dom.js";
import { part } from "./page.js";

/** @typedef {[number, number]} Point */
/** @typedef {{ corners: Point[], look: string, label?: string, cut?: number }} Outline */

const MARGIN_PX = 24; // room for a handle on the page's edge, as in review.css
const ZOOM = 3;
const MAGNIFICATION = 4;
const MAGNIFIER_PX = 160;

export const sheet = part("sheet-of-cuts");
const picture = /** @type {HTMLImageElement} */ (part("picture"));
const stage = part("stage");
let isZoomed = false;

function fit() {
  const [width, height] = [picture.naturalWidth || 1, picture.naturalHeight || 1];
  const fitting = Math.min((stage.offsetWidth - 2 * MARGIN_PX) / width, (stage.offsetHeight - 2 * MARGIN_PX) / height);
  const scale = isZoomed ? ZOOM * fitting : fitting;
  sheet.style.width = `${width * scale}px`;
  sheet.style.height = `${height * scale}px`;
  sheet.classList.toggle("zoomed", isZoomed);
  sheet.style.visibility = picture.complete && picture.naturalWidth ? "" : "hidden";
}
picture.addEventListener("load", fit);
new ResizeObserver(fit).observe(stage);

/** @param {string} address @param {boolean} zoomed */
export function showPicture(address, zoomed) {
  if (picture.getAttribute("src") !== address) picture.src = address;
  isZoomed = zoomed;
  fit();
}

/** @param {Point[]} corners @returns {Point} */
function middle(corners) {
  return [(corners[0][0] + corners[2][0]) / 2, (corners[0][1] + corners[2][1]) / 2];
}

/** @param {Point[]} corners */
export function scrollTo(corners) {
  const [x, y] = middle(corners);
  stage.scrollLeft = MARGIN_PX + (sheet.offsetWidth * x) / 100 - stage.clientWidth / 2;
  stage.scrollTop = MARGIN_PX + (sheet.offsetHeight * y) / 100 - stage.clientHeight / 2;
}

/** A distance on the screen. @param {number} right @param {number} down @returns {Point} */
export function inPerCent(right, down) {
  return [(100 * right) / sheet.offsetWidth, (100 * down) / sheet.offsetHeight];
}

/** @param {PointerEvent} event */
export function placeOf(event) {
  const box = sheet.getBoundingClientRect();
  return inPerCent(event.clientX - box.left, event.clientY - box.top);
}

/** @param {HTMLElement} element @param {Point} point */
export function put(element, [x, y]) {
  element.style.setProperty("--x", `${x}%`);
  element.style.setProperty("--y", `${y}%`);
  return element;
}

/** @param {Outline} outline */
function polygon({ corners, look, cut }) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", "polygon");
  element.setAttribute("points", corners.join(" "));
  element.setAttribute("class", look);
  if (cut !== undefined) element.dataset.cut = String(cut);
  return element;
}

/** Words are cut short at the outline's width, so that they cover no neighbour's. @param {Outline} outline */
function labelOn({ corners, look, label }) {
  const across = corners.map(([x]) => x);
  const element = make("span", { class: `label ${look}` }, label);
  element.style.setProperty("--width", `${Math.max(...across) - Math.min(...across)}%`);
  return put(element, middle(corners));
}

/** @param {Outline[]} outlines */
export function drawOutlines(outlines) {
  const halos = outlines.map(({ corners }) => polygon({ corners, look: "halo" }));
  fill(part("outlines"), halos, outlines.map(polygon));
  fill(part("labels"), outlines.filter((one) => one.label).map(labelOn));
}

/** The handles outlast a change, so that one keeps the focus. @param {Point[]} points */
export function drawHandles(points) {
  const names = ["Top left corner", "Top right corner", "Bottom right corner", "Bottom left corner", "End of the first card"];
  renew(part("handles"), points.length, () =>
    points.map((_, at) => make("button", { "data-handle": at, "aria-label": names[at], title: names[at] })),
  );
  points.forEach((point, at) => {
    put(/** @type {HTMLElement} */ (part("handles").children[at]), point);
  });
}

/** Shows the page round a point, above it and so clear of a finger. @param {Point | null} point */
export function magnify(point) {
  const [magnifier, box] = [part("magnifier"), sheet.getBoundingClientRect()];
  magnifier.hidden = !point;
  if (!point) return;
  const [x, y, half] = [(box.width * point[0]) / 100, (box.height * point[1]) / 100, MAGNIFIER_PX / 2];
  const above = box.top + y - 2.5 * half;
  Object.assign(magnifier.style, {
    left: `${Math.min(Math.max(box.left + x - half, 0), window.innerWidth - MAGNIFIER_PX)}px`,
    top: `${above < 0 ? box.top + y + half / 2 : above}px`,
    backgroundImage: `url("${picture.src}")`,
    backgroundSize: `${box.width * MAGNIFICATION}px ${box.height * MAGNIFICATION}px`,
    backgroundPosition: `${half - x * MAGNIFICATION}px ${half - y * MAGNIFICATION}px`,
  });
}

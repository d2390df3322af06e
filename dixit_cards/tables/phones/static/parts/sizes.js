// @ts-check
// How large the television's cards can be. The captions are measured, and the rest is arithmetic, which costs no layout.

/** @typedef {{ width: number, height: number }} Box */
/** @typedef {{ smallest: number, largest: number }} Limits */
/** @typedef {{ beside: boolean, stack: number, captions: Box[] }} Arrangement */

// Sizes are in hundredths of the screen's height, as in television.css.
const CARD = { smallest: 6, largest: 52 };
const CARD_SHAPE = 2 / 3;
const GOOD_ENOUGH_CARD = 24;
const CAPTION = { smallest: 1.6, readable: 2.3, largest: 2.7 };
const MARGIN = 0.8; // around each card with its caption
const SLACK = 0.2; // text does not scale exactly
const STEPS = 12;

// How many voters stand under each other before another column starts, with the caption under a card or beside it.
const STACKS_UNDER = [4, 3, 2, 1];
const STACKS_BESIDE = [7, 4];

/**
 * Finds by halving the largest value that `fits`, or else the smallest allowed.
 * @param {Limits} limits
 * @param {number} steps
 * @param {(value: number) => boolean} fits
 */
export function largestThatFits({ smallest, largest }, steps, fits) {
  if (fits(largest)) return largest;
  let [good, bad] = [smallest, largest];
  for (let step = 0; step < steps; step++) {
    const middle = (good + bad) / 2;
    if (fits(middle)) good = middle;
    else bad = middle;
  }
  return good;
}

/**
 * The height of boxes that wrap into rows, as a flexbox wraps them.
 * @param {Box[]} boxes
 * @param {number} width
 */
function wrappedHeight(boxes, width) {
  let [above, rowWidth, rowHeight] = [0, 0, 0];
  for (const box of boxes) {
    if (box.width > width) return Infinity;
    if (rowWidth + box.width > width) [above, rowWidth, rowHeight] = [above + rowHeight, 0, 0];
    rowWidth += box.width;
    rowHeight = Math.max(rowHeight, box.height);
  }
  return above + rowHeight;
}

/**
 * The room that each card takes with its caption.
 * @param {Arrangement} arrangement
 * @param {number} cardHeight
 * @param {number} captionSize
 */
function entryBoxes({ beside, captions }, cardHeight, captionSize) {
  const [cardWidth, scale, around] = [cardHeight * CARD_SHAPE, captionSize / CAPTION.readable, 2 * MARGIN + SLACK];
  return captions.map((caption) => {
    const [width, height] = [caption.width * scale, caption.height * scale];
    if (beside) return { width: cardWidth + width + around, height: Math.max(cardHeight, height) + around };
    return { width: Math.max(cardWidth, width) + around, height: cardHeight + height + around };
  });
}

/** @param {Element | null} element */
function boxOf(element) {
  const { width, height } = element ? element.getBoundingClientRect() : { width: 0, height: 0 };
  return { width: (100 * width) / innerHeight, height: (100 * height) / innerHeight };
}

/**
 * @param {HTMLElement} list
 * @param {boolean} beside
 * @param {number} stack
 */
function arrange(list, beside, stack) {
  list.classList.toggle("beside", beside);
  list.style.setProperty("--stack", String(stack));
}

/**
 * Each arrangement that gives these captions another shape. Measuring one costs a layout.
 * @param {HTMLElement} list
 * @returns {Arrangement[]}
 */
function measureArrangements(list) {
  const entries = [...list.children];
  const mostVoters = Math.max(1, ...entries.map((entry) => entry.querySelectorAll(".voters li").length));
  list.style.setProperty("--caption-size", `${CAPTION.readable}vh`);
  /** @type {(beside: boolean, stacks: number[]) => Arrangement[]} */
  const measure = (beside, stacks) =>
    [...new Set(stacks.map((stack) => Math.min(stack, mostVoters)))].map((stack) => {
      arrange(list, beside, stack);
      return { beside, stack, captions: entries.map((entry) => boxOf(entry.querySelector(".caption"))) };
    });
  return [...measure(false, STACKS_UNDER), ...(list.querySelector(".caption") ? measure(true, STACKS_BESIDE) : [])];
}

/**
 * Makes the cards of `list` as large as its parent allows.
 * @param {HTMLElement} list
 */
export function fitCards(list) {
  const arrangements = measureArrangements(list);
  const area = boxOf(list.parentElement);
  /** @type {(arrangement: Arrangement, cardHeight: number, captionSize: number) => boolean} */
  const fits = (arrangement, cardHeight, captionSize) =>
    wrappedHeight(entryBoxes(arrangement, cardHeight, captionSize), area.width) <= area.height;

  // Captions shrink to a readable size for the sake of good cards, and further only where nothing else fits.
  /** @type {(limits: Limits, cardHeight: number) => number} */
  const captionFor = (limits, cardHeight) =>
    largestThatFits(limits, STEPS, (size) => arrangements.some((one) => fits(one, cardHeight, size)));
  const wanted = captionFor({ smallest: CAPTION.readable, largest: CAPTION.largest }, GOOD_ENOUGH_CARD);
  const captionSize = captionFor({ smallest: CAPTION.smallest, largest: wanted }, CARD.smallest);

  const heights = arrangements.map((one) =>
    largestThatFits({ smallest: 0, largest: CARD.largest }, STEPS, (height) => fits(one, height, captionSize)),
  );
  const cardHeight = Math.max(...heights);
  const best = arrangements[heights.indexOf(cardHeight)];

  // The narrowest list that is no higher has rows of equal length.
  const boxes = entryBoxes(best, cardHeight, captionSize);
  const height = wrappedHeight(boxes, area.width);
  /** @param {number} spare */
  const keepsItsRows = (spare) => wrappedHeight(boxes, area.width - spare) <= height;
  const spareWidth = largestThatFits({ smallest: 0, largest: area.width }, STEPS, keepsItsRows);

  arrange(list, best.beside, best.stack);
  list.style.setProperty("--caption-size", `${captionSize}vh`);
  list.style.setProperty("--card-height", `${Math.max(cardHeight, CARD.smallest)}vh`);
  list.style.width = `${area.width - spareWidth}vh`;
}

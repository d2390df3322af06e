// @ts-check
// What the editor's pages share: finding their parts, asking the server, and dragging.

/** The server's reason for refusing. Its status is 0 if the server did not answer. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1)));
    this.status = status;
  }
}

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Gets a route's JSON, or posts `body` to it. @param {string} route @param {object} [body] @returns {Promise<any>} */
export async function ask(route, body) {
  // Under the page's own referrer policy, some browsers would send "Origin: null".
  /** @type {RequestInit} */
  const options = body ? { method: "POST", body: JSON.stringify(body), referrerPolicy: "same-origin" } : {};
  const response = await fetch(route, options).catch(() => {
    throw new Refusal("The command has ended, so nothing more is saved. You can close this page.", 0);
  });
  const answer = await response.json().catch(() => ({ error: `That failed (${response.status}).` }));
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}

/** Whether a key goes to a field, and so is no shortcut. @param {KeyboardEvent} event */
export function isTyping(event) {
  return event.target instanceof Element && event.target.matches("textarea, select, input:not([type=checkbox])");
}

/** @typedef {{ move: (right: number, down: number, event: PointerEvent) => void, end: () => void }} Drag */

/**
 * Lets a mouse, pen or finger drag `element`, which needs the class "draggable". `begin` may return null to refuse.
 * `move` is given the pixels from where the drag began. `end` is called only if it moved.
 * @param {Element} element @param {(event: PointerEvent) => Drag | null} begin
 */
export function draggable(element, begin) {
  element.addEventListener("pointerdown", (event) => {
    const first = /** @type {PointerEvent} */ (event);
    const drag = first.isPrimary && first.button === 0 ? begin(first) : null;
    if (!drag) return;
    let hasMoved = false;
    /** @param {PointerEvent} next */
    const follow = (next) => {
      if (next.pointerId !== first.pointerId) return;
      if (next.type === "pointermove") {
        const [right, down] = [next.clientX - first.clientX, next.clientY - first.clientY];
        hasMoved = hasMoved || Math.hypot(right, down) > 2; // a click shakes a little
        if (hasMoved) drag.move(right, down, next);
        return;
      }
      for (const type of types) window.removeEventListener(type, follow);
      if (hasMoved) drag.end();
    };
    const types = /** @type {const} */ (["pointermove", "pointerup", "pointercancel"]);
    for (const type of types) window.addEventListener(type, follow);
  });
}

// Building the page. Everybody's text goes in as text nodes, never as markup.

export const SETTLING_MS = 350;

export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  fill(element, ...children);
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

// Builds a part of the page again only if `key` has changed, so typing and focus outlast others' moves.
export function renew(element, key, build) {
  const text = JSON.stringify(key);
  if (element.shownKey === text) return false;
  element.shownKey = text;
  const focused = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, build());
  if (focused) [...element.querySelectorAll("[data-key]")].find((one) => one.dataset.key === focused)?.focus();
  return true;
}

// A button that has just appeared under a finger must not take the second tap of a double tap.
export function settle(button, wanted = () => true) {
  button.disabled = true;
  setTimeout(() => (button.disabled = !wanted()), SETTLING_MS);
  return button;
}

export function announce(text) {
  const region = document.getElementById("spoken");
  if (region.textContent !== text) region.textContent = text;
}

let noticeTimer;
export function notify(text, lasting = false) {
  const notice = document.getElementById("notice");
  clearTimeout(noticeTimer);
  if (notice.textContent !== text) notice.textContent = text;
  if (!lasting) noticeTimer = setTimeout(() => (notice.textContent = ""), 6000);
}

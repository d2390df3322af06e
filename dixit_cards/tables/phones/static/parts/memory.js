// What this browser remembers of the evening, through reloads.

const gameCode = location.pathname.split("/")[1];
const unstored = new Map(); // for a browser that refuses storage

export function recall(key) {
  try {
    return localStorage.getItem(`dixit/${gameCode}/${key}`) || unstored.get(key);
  } catch {
    return unstored.get(key);
  }
}

export function remember(key, text) {
  unstored.set(key, text);
  try {
    localStorage.setItem(`dixit/${gameCode}/${key}`, text);
  } catch {
    // It is then kept only until the page is reloaded.
  }
}

// A random text that stays the same for `key`.
export function randomOnce(key) {
  if (!recall(key)) {
    const bytes = crypto.getRandomValues(new Uint8Array(20));
    remember(key, Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""));
  }
  return recall(key);
}

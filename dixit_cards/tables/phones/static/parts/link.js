// The line to the server, and what this browser remembers of the game.

import { notify } from "./dom.js";

const SILENCE_MS = 10000; // the server sends a heartbeat more often than this
const RETRY_MS = 700;

const code = location.pathname.split("/")[1];
export const isTelevision = location.pathname.endsWith("/tv");
const unstored = {}; // for a browser that refuses storage

export function recall(key) {
  try {
    return localStorage.getItem(`dixit/${code}/${key}`) ?? unstored[key];
  } catch {
    return unstored[key];
  }
}

export function remember(key, value) {
  unstored[key] = value;
  try {
    localStorage.setItem(`dixit/${code}/${key}`, value);
  } catch {
    // It is kept until the page is reloaded.
  }
}

export function nonce() {
  if (!recall("nonce")) remember("nonce", crypto.getRandomValues(new Uint32Array(5)).join("-").padEnd(20, "-"));
  return recall("nonce");
}

function tokens() {
  return isTelevision ? {} : { "X-Seat-Token": recall("seat") ?? "", "X-Host-Token": recall("host") ?? "" };
}

// The server's answer, or null once the reason for a refusal has been shown.
export async function send(route, body) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), SILENCE_MS);
  try {
    const headers = { ...tokens(), "Content-Type": "application/json" };
    const response = await fetch(route, { method: "POST", headers, body: JSON.stringify(body), signal: giveUp.signal });
    const answer = await response.json();
    if (response.ok) return answer;
    notify(answer.error);
  } catch {
    notify("No connection to the game. Try again in a moment.");
  } finally {
    clearTimeout(timer);
  }
  return null;
}

let current;
export function reconnect() {
  current?.abort("on purpose");
}

async function listenOnce(show) {
  const own = (current = new AbortController());
  let timer = setTimeout(() => own.abort(), SILENCE_MS);
  try {
    const response = await fetch("events", { headers: tokens(), signal: own.signal });
    if (!response.ok) return response.status;
    notify("");
    const reader = response.body.getReader();
    const decoder = new TextDecoder();
    let unread = "";
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      clearTimeout(timer);
      timer = setTimeout(() => own.abort(), SILENCE_MS);
      const events = (unread + decoder.decode(part.value, { stream: true })).split("\n\n");
      unread = events.pop();
      const newest = events.filter((event) => event.startsWith("data: ")).pop();
      if (newest) show(JSON.parse(newest.slice(6)));
    }
  } catch (error) {
    if (!own.signal.aborted && !(error instanceof TypeError)) console.error(error);
  } finally {
    clearTimeout(timer);
    own.abort();
  }
  return own.signal.reason;
}

export async function listen(show) {
  // A phone that wakes may hold a line that died long ago.
  document.addEventListener("visibilitychange", () => document.hidden || reconnect());
  addEventListener("online", reconnect);
  addEventListener("offline", reconnect);
  for (;;) {
    const ended = await listenOnce(show);
    if (ended === "on purpose") continue;
    notify(ended === 404 ? "This game is no longer here. Scan the new code." : "Connection lost. Trying again…", true);
    await new Promise((done) => setTimeout(done, ended === 404 ? 15 * RETRY_MS : RETRY_MS));
  }
}

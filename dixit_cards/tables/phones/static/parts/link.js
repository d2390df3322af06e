// The connection to the server.

import { clearNotice, notify } from "../shared/dom.js";
import { randomOnce, recall, remember } from "./memory.js";
import { say, useWords, words } from "../shared/words.js";

const GIVE_UP_MS = 10000; // longer than WAIT_SECONDS in routes.py
const RETRY_MS = 700;
const SLOW_RETRY_MS = 5000; // at an address that has no game, since the server limits wrong codes
const LONG_SILENCE_MS = 15000;
const NOTHING_NEW = 204;
const NOT_FOUND = 404;
const NO_REPLY = { ok: false, status: 0, content: null };

export const isTelevision = location.pathname.endsWith("/tv");
const languageKey = isTelevision ? "television-language" : "language";

function headers() {
  const common = { "X-Browser-Id": randomOnce("browser"), "X-Language": recall(languageKey) || "" };
  if (isTelevision) return { ...common, "X-Television": "yes" };
  return { ...common, "X-Seat-Token": recall("seat") || "", "X-Host-Token": recall("host") || "" };
}

// The server's whole reply, or NO_REPLY if none came. With a body, it is a POST.
export async function request(route, body, controller = new AbortController()) {
  const timer = setTimeout(() => controller.abort(), GIVE_UP_MS);
  const options = { headers: headers(), signal: controller.signal };
  if (body) {
    options.method = "POST";
    options.headers["Content-Type"] = "application/json";
    options.body = JSON.stringify(body);
  }
  try {
    const response = await fetch(route, options);
    const content = response.status === NOTHING_NEW ? null : await response.json();
    return { ok: response.ok, status: response.status, version: response.headers.get("X-Version"), content };
  } catch {
    return NO_REPLY;
  } finally {
    clearTimeout(timer);
  }
}

// The content of a good reply. Otherwise the reason is shown, and the result is null.
export function contentOf(reply) {
  if (reply.ok) return reply.content;
  notify(reply.content ? reply.content.error : say("noConnection"));
  return null;
}

export async function send(route, body) {
  return contentOf(await request(route, body));
}

let waiting = new AbortController();
let wasInterrupted = false;

// Asks at once for the game as it stands, as after a change of seat or language.
export function reconnect() {
  wasInterrupted = true;
  waiting.abort();
}

export function chooseLanguage(code) {
  remember(languageKey, code);
  reconnect();
}

// A new snapshot is of use only with the words of its language.
async function nextReply(knownVersion) {
  waiting = new AbortController();
  const reply = await request(`state?after=${knownVersion}`, null, waiting);
  if (!reply.ok || !reply.content || (words && reply.content.language === words.language)) return reply;
  const wordsReply = await request("words");
  if (!wordsReply.ok) return NO_REPLY;
  useWords(wordsReply.content);
  return reply;
}

function troubleText(reply, silentMs) {
  if (reply.status === NOT_FOUND) return say("gone");
  return say(silentMs > LONG_SILENCE_MS ? "noAnswer" : "connectionLost");
}

// Calls `show` with each new snapshot, for as long as the page is open.
export async function listen(show) {
  // A phone that wakes may be waiting on a connection that died long ago.
  document.addEventListener("visibilitychange", () => document.hidden || reconnect());
  addEventListener("online", reconnect);
  addEventListener("offline", reconnect);

  let knownVersion = "";
  let isStopped = false;
  let silentSince = null;
  for (;;) {
    wasInterrupted = false;
    const reply = await nextReply(knownVersion);
    if (wasInterrupted) {
      knownVersion = "";
    } else if (reply.ok) {
      if (silentSince) clearNotice();
      silentSince = null;
      if (reply.content) {
        knownVersion = reply.version;
        isStopped = reply.content.stopped;
        queueMicrotask(() => show(reply.content)); // so that a fault in drawing cannot end this loop
      }
    } else {
      knownVersion = "";
      silentSince = silentSince || Date.now();
      const isGone = reply.status === NOT_FOUND;
      if (words && (isGone || !isStopped)) notify(troubleText(reply, Date.now() - silentSince), { lasting: true });
      await new Promise((resolve) => setTimeout(resolve, isGone ? SLOW_RETRY_MS : RETRY_MS));
    }
  }
}

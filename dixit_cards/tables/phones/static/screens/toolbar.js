// What is always in sight: how far the game is, and the way to the rules, the last reveal and the host's controls.

import { openSheet } from "../shared/dialogs.js";
import { make } from "../shared/dom.js";
import { chooseLanguage, send } from "../parts/link.js";
import { say, words } from "../shared/words.js";

async function openRules() {
  const sections = await send("rules");
  if (!sections) return;
  const section = ({ heading, sentences }) => [make("h3", {}, heading), sentences.map((text) => make("p", {}, text))];
  openSheet(say("rules"), make("div", { class: "rulebook" }, sections.map(section)));
}

// The phone's own list of choices opens from a small button that shows the language's code.
function languagePicker() {
  const options = Object.entries(words.languages).map(([code, name]) =>
    make("option", { value: code, lang: code, selected: code === words.language }, name),
  );
  const onchange = (event) => chooseLanguage(event.target.value);
  return make(
    "span",
    { class: "language" },
    make("span", { "aria-hidden": "true" }, words.language.toUpperCase()),
    make("select", { "aria-label": say("language"), "data-key": "language", onchange }, options),
  );
}

export function toolbar(state, { progress, lastRound, reopenReveal, openHostControls }) {
  const { game } = state;
  const button = (key, onclick) => make("button", { onclick, "data-key": key }, say(key));
  const isPlaying = game && !game.result;
  return [
    make(
      "nav",
      {},
      button("rules", openRules),
      game && game.last && button("lastReveal", reopenReveal),
      state.host && button("host", openHostControls),
      languagePicker(),
    ),
    isPlaying &&
      make(
        "ul",
        { class: "progress" },
        progress.map((text) => make("li", {}, text)),
      ),
    isPlaying && lastRound && make("p", { class: "last-round" }, lastRound),
  ];
}

// A round as one seat sees it. The server says what may be chosen; this only gathers the choice.

import { grid } from "../parts/cards.js";
import { make, settle } from "../parts/dom.js";
import { send } from "../parts/link.js";
import { story } from "../parts/people.js";

const CONFIRM = { tell: "Tell", give: "Give", vote: "Vote" };

function shown(game) {
  return game.table.length ? [game.table, "The table"] : [game.hand, "Your hand"];
}

function choosing(state) {
  const { game } = state;
  const { move } = game;
  const [cards, label] = shown(game);
  let chosen = [];
  let red = null;
  let sending = false;

  const wantsRed = () => move.redTask && chosen.length >= move.least && !red;
  const ready = () => !sending && chosen.length >= move.least && !wantsRed();
  const task = make("p", { class: "task", "aria-live": "polite" });
  const confirm = make("button", { class: "main" });
  const clue =
    game.phase === "tell" &&
    make("input", {
      "aria-label": "Your clue",
      placeholder: "Your clue, or say it aloud",
      maxlength: state.limits.clue,
      autocomplete: "off",
      dir: "auto",
    });
  const list = grid(cards, { label, offer, ownMark: game.ownMark });

  function offer(card) {
    const button = (words, how) => ({ words, act: () => change(how) });
    if (!card.choosable) return [{ words: `${game.ownMark}: no vote` }];
    const vote = chosen.includes(card)
      ? button("Put it back", () => (chosen = chosen.filter((one) => one !== card)))
      : button("Choose this card", () => (chosen = [...chosen, card].slice(-move.most)));
    if (card === red) return [button("Unmark it", () => (red = null)), vote];
    if (!wantsRed()) return [vote];
    return [button("Mark it red", () => (red = card)), ...(chosen.includes(card) ? [vote] : [])];
  }

  function change(how) {
    how();
    cards.forEach((card, index) => {
      const button = list.children[index].firstChild;
      const marks = [button.lastChild.dataset.own, chosen.includes(card) && "✓ Chosen", card === red && "Red"];
      button.lastChild.textContent = marks.filter(Boolean).join(" · ");
      button.classList.toggle("chosen", chosen.includes(card));
      button.classList.toggle("marked", card === red);
    });
    const numbers = chosen.map((card) => cards.indexOf(card) + 1).join(" and ");
    task.textContent = wantsRed() ? move.redTask : move.task;
    confirm.textContent = CONFIRM[game.phase] + (numbers && `: card ${numbers}`);
    settle(confirm, ready);
  }

  async function submit(event) {
    event.preventDefault();
    if (!ready()) return;
    sending = confirm.disabled = true;
    const handles = chosen.map((card) => card.handle);
    const words = clue ? clue.value.trim() : undefined;
    if (await send("move", { move: game.phase, round: game.round, cards: handles, clue: words, red: red?.handle })) return;
    sending = confirm.disabled = false;
  }

  change(() => {});
  const reminder = game.clue && make("bdi", { class: "reminder", "aria-hidden": "true" }, game.clue);
  const controls = make("div", { class: "row" }, clue, confirm);
  return [list, make("form", { class: "bar", onsubmit: submit }, reminder, task, controls)];
}

export function turn(state) {
  const { game } = state;
  if (game.move) return [story(state, game), choosing(state)];
  const [cards, label] = shown(game);
  return [story(state, game), grid(cards, { label, ownMark: game.ownMark }), make("div", { class: "bar" }, make("p", { id: "waiting" }))];
}

export function waitingWords(state) {
  const { awaited, phase, move, result } = state.game;
  if (move || result) return result ? "That was the last round." : "It is your move.";
  if (state.seats.every((seat) => seat.bot)) return "Paused, until the host hands a seat back.";
  const verb = { tell: "tell", give: "give a card", vote: "vote" }[phase];
  const names = awaited.length > 4 ? `${awaited.length} players` : awaited.join(", ");
  const away = state.seats.find((seat) => seat.name === state.you)?.bot ? "A bot has your seat for now. " : "";
  return `${away}Waiting for ${names} to ${verb}.`;
}

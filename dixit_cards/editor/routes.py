"""What the page of `dixit edit` may ask, and how it is answered."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from dixit_cards import limits
from dixit_cards.cards import WORDS, Card, CardSet, id_ranges
from dixit_cards.decks.changes import rewrite_recipe, text_without, transaction
from dixit_cards.decks.resolver import resolve
from dixit_cards.editor.deck import LONGER_SIDE_PX, LookAlikes, ShownDeck, changeable, digest
from dixit_cards.editor.server import Site, picture_response
from dixit_cards.errors import DixitError
from dixit_cards.library import setfile
from dixit_cards.library.history import DeckChange, Step, read_step, steps_in
from dixit_cards.library.store import Library
from dixit_cards.library.transaction import Transaction
from dixit_cards.maintenance import edits
from dixit_cards.maintenance.crops import CropRequest, Way, cropped, parse_focus, parse_zoom
from dixit_cards.maintenance.undo import undo
from dixit_cards.text import quoted
from dixit_cards.web.server import json_body, text_field

# The changes that the page asks for. Each is one transaction, made of the functions that the commands use.

_WAYS = {"auto": Way.AUTO, "whole": Way.WHOLE, "none": Way.RESET}
_QUARTER_TURNS = {"right": 1, "left": 3}

# For each action, what it overwrites, and how `dixit undo` names it. Tags are added and taken off one by one.
ACTIONS: dict[str, tuple[Sequence[str], str]] = {
    "crop": (["art"], "crop {cards}"),
    "turn": (["art"], "rotate {cards}"),
    "tag": ([], "tag {cards} --add {value}"),
    "untag": ([], "tag {cards} --remove {value}"),
    **{word: ([word], f"tag {{cards}} --{word}") for word in WORDS},
    "remove": (["art"], "remove {cards}"),
    "leave-out": ([], "leave {cards} out of {deck}"),
}


@dataclass(frozen=True)
class Edit:
    action: str  # one of ACTIONS
    value: str  # as it would be typed. A crop is a word of `_WAYS`, or a focus and a zoom, as in "30%,40% 1.5"
    seen: Mapping[str, Mapping[str, Any]]  # by the cards' ids: what `changeable` gave when the user looked


def _unchanged_cards(shown: ShownDeck, edit: Edit) -> list[Card]:
    """The edit's cards, provided that nobody else has changed what it would overwrite."""
    cards = [card for card in shown.deck.cards if card.id in edit.seen]
    if gone := edit.seen.keys() - {card.id for card in cards}:
        raise DixitError(f"nothing was changed, since {quoted(min(gone))} is no longer in {shown.deck.name}.")
    overwritten, _ = ACTIONS[edit.action]
    for card in cards:
        for key, now in changeable(card).items():
            if key in overwritten and edit.seen[card.id].get(key) != now:
                what = "picture or crop" if key == "art" else key
                value = "" if key == "art" else f" to {quoted(now)}"
                raise DixitError(
                    f"nothing was changed, since the {what} of {card.id} was changed elsewhere{value}. "
                    "If you still want your change, make it again."
                )
    return cards


def _set_change(change: Transaction, edit: Edit, warnings: list[str]) -> Callable[[CardSet, list[Card]], CardSet]:
    def crop(card_set: CardSet, cards: list[Card]) -> CardSet:
        if edit.value in _WAYS:
            request = CropRequest(_WAYS[edit.value])
        else:
            focus, _, zoom = edit.value.partition(" ")
            request = CropRequest(Way.BY_HAND, parse_focus(focus), parse_zoom(zoom))
        result = cropped(card_set, cards, request)
        if request.way is Way.AUTO:  # the others warn only of few pixels, which the page shows at the deck's own size
            warnings.extend(result.warnings)
        return result.card_set

    match edit.action:
        case "crop":
            return crop
        case "turn" if edit.value in _QUARTER_TURNS:
            return lambda card_set, cards: edits.rotated(card_set, cards, _QUARTER_TURNS[edit.value], change.staging)
        case "tag":
            return lambda card_set, cards: edits.tagged(card_set, cards, edits.valid_tags([edit.value]))
        case "untag":
            return lambda card_set, cards: edits.tagged(card_set, cards, add=[], drop=[edit.value])
        case "remove":
            return edits.without
        case word if word in WORDS:
            return lambda card_set, cards: edits.with_words(card_set, cards, {word: edit.value})
    raise DixitError(f"a card turns left or right, not {quoted(edit.value)}.")


def apply(library: Library, name: str, edit: Edit) -> tuple[str | None, list[str]]:
    """Returns the description of the step, or None if all was so already, and any warnings."""
    warnings: list[str] = []
    with transaction(library) as change:
        shown = ShownDeck.read(library, name)
        deck, cards = shown.deck, _unchanged_cards(shown, edit)
        _, description = ACTIONS[edit.action]
        change.description = description.format(cards=id_ranges(edit.seen), value=edit.value, deck=deck.name)
        if edit.action == "untag":
            edits.require_tags(cards, [edit.value])
        if edit.action != "leave-out":
            changed = _set_change(change, edit, warnings)
            for card_set in deck.sets:
                if own := [card for card in cards if card.set_name == card_set.name]:
                    change.save_set(changed(card_set, own))
        elif shown.can_leave_out and deck.recipe_path:
            rewrite_recipe(change, deck.recipe_path, text_without(deck.recipe_path, cards))
            resolve(library, name)  # refuses a deck that would have too few cards
        else:
            raise DixitError(f"{deck.name} has no recipe in the library, so no card can be left out of it.")
    return change.description if change.changes else None, list(dict.fromkeys(warnings))


# The routes

_TAKEN_BACK = {"undo": "Undid", "redo": "Redid"}


class DeckEditor:
    """`tell` gives the shell a line for each change."""

    def __init__(self, root: Path, name: str, tell: Callable[[str], None]) -> None:
        self._name, self._tell = name, tell
        self._deck_changes: list[DeckChange] = []
        self._library = Library(root, self._deck_changes.extend)
        self._turn = threading.Lock()  # so that no request reads a change that another has half made
        self._look_alikes = LookAlikes(self._turn)
        self._own_steps: list[Step] = []  # the page takes back no others
        self._read_at = self._stamp()  # of the files, just before they were read
        self._shown = ShownDeck.read(self._library, name)

    def site(self) -> Site:
        routes = [
            Route("/deck", self._deck),
            Route("/picture", self._picture),
            Route("/frame", self._frame),
            Route("/change", self._change, methods=["POST"]),
        ]
        return Site("edit.html", routes, at_end=self._look_alikes.close)

    def _stamp(self) -> str:
        """Changes whenever a file does that the deck may depend on. It is quick, since the page asks every second."""
        library = self._library
        paths = [Path(self._name), *(entry.path for entry in library.decks())]  # the name may be a recipe's path
        paths += [*library.sets_folder.glob(f"*/{setfile.FILE_NAME}"), *library.styles_folder.glob("*/*")]
        stamps = []
        for path in filter(None, [*paths, library.done_folder, library.undone_folder]):
            with suppress(OSError):
                status = path.stat()
                stamps.append((path, status.st_mtime_ns, status.st_size, status.st_ino))
        return digest(stamps)

    def _latest_step(self, redo: bool) -> Step | None:
        with suppress(DixitError, OSError):  # `dixit undo` tells what is wrong with it
            for folder in steps_in(self._library.undone_folder if redo else self._library.done_folder):
                return read_step(folder, self._library.root)
        return None

    def _offer(self, redo: bool) -> dict[str, Any] | None:
        step = self._latest_step(redo)
        if step is None:
            return None
        return {"description": step.description, "step": digest(step), "isOwn": step in self._own_steps}

    def _news(self, known_version: str = "") -> dict[str, Any]:
        """The deck as it is now, or nothing if the page has that already."""
        stamp = self._stamp()
        if stamp != self._read_at:
            self._library.wait_for_change()
            self._shown, self._read_at = ShownDeck.read(self._library, self._name), stamp
        elif known_version == digest(stamp, self._look_alikes.is_busy):
            return {}
        look_alikes = self._look_alikes.among(self._shown.deck)
        is_comparing = self._look_alikes.is_busy
        return {
            **self._shown.document(look_alikes),
            "version": digest(stamp, is_comparing),
            "isComparing": is_comparing,
            "overwrites": {action: fields for action, (fields, _) in ACTIONS.items()},
            "undo": self._offer(redo=False),
            "redo": self._offer(redo=True),
        }

    def _deck(self, request: Request) -> Response:
        with self._turn:
            return JSONResponse(self._news(request.query_params.get("after", "")))

    def _picture(self, request: Request) -> Response:
        shown, size = self._shown, request.query_params.get("size", "")
        if size not in LONGER_SIDE_PX:
            raise HTTPException(404)
        card = shown.pictured_card(request.query_params.get("card", ""))
        # A page that is a moment behind must not keep the new picture under the old one's address.
        is_current = request.query_params.get("v") == shown.picture_version(card, size)
        return picture_response(shown.picture(card, size), is_current)

    def _frame(self, request: Request) -> Response:
        shown = self._shown
        return JSONResponse(shown.frame(shown.pictured_card(request.query_params.get("card", ""))))

    def _take_back(self, redo: bool, wanted: str) -> str:
        def confirm(step: Step) -> None:
            if step not in self._own_steps or digest(step) != wanted:
                raise DixitError(
                    f"nothing was changed, since the latest change, {quoted(step.description)}, was made elsewhere."
                )

        return undo(self._library, redo, confirm=confirm).step.description

    def _carry_out(self, action: str, value: str, seen: dict[str, Any]) -> dict[str, Any]:
        with self._turn:
            self._deck_changes.clear()
            self._read_at = ""  # some disks keep the time only to two seconds
            warnings: list[str] = []
            if action in ACTIONS:
                description, warnings = apply(self._library, self._name, Edit(action, value, seen))
            else:
                description = self._take_back(action == "redo", value)
            done = "Nothing changed."
            if description:
                if (step := self._latest_step(redo=action == "undo")) and step.description == description:
                    self._own_steps.append(step)
                done = f'{_TAKEN_BACK.get(action, "Saved")} "{description}".'
                self._tell("\n".join([done, *map(str, self._deck_changes)]))
            return {"done": done, "remarks": [*map(str, self._deck_changes), *warnings], "deck": self._news()}

    async def _change(self, request: Request) -> Response:
        body = await json_body(request, limits.EDIT_REQUEST_BYTES)
        action, value, seen = text_field(body, "action"), text_field(body, "value"), body.get("cards", {})
        names_cards = isinstance(seen, dict) and seen and all(isinstance(one, dict) for one in seen.values())
        if action not in _TAKEN_BACK and not (action in ACTIONS and names_cards):
            raise HTTPException(400, 'A change needs a known "action", and "cards" with what was seen of each.')
        return JSONResponse(await run_in_threadpool(self._carry_out, action, value, seen))

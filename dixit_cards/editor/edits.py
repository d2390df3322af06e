"""The changes that the page asks for. Each is one transaction, made of the functions that the commands use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dixit_cards.cards import WORDS, Card, CardSet, id_ranges
from dixit_cards.decks.changes import rewrite_recipe, transaction
from dixit_cards.decks.references import text_without
from dixit_cards.decks.resolver import resolve
from dixit_cards.editor.deck import ShownDeck, changeable
from dixit_cards.errors import DixitError
from dixit_cards.library.store import Library
from dixit_cards.library.transaction import Transaction
from dixit_cards.maintenance import edits
from dixit_cards.maintenance.crops import CropRequest, Way, cropped, parse_focus, parse_zoom
from dixit_cards.text import quoted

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
                    new = changed(card_set, own)
                    if new != card_set:
                        change.save_set(new)
        elif shown.can_leave_out and deck.recipe_path:
            rewrite_recipe(change, deck.recipe_path, text_without(deck.recipe_path, cards))
            resolve(library, name)  # refuses a deck that would have too few cards
        else:
            raise DixitError(f"{deck.name} has no recipe in the library, so no card can be left out of it.")
    return change.description if change.changes else None, list(dict.fromkeys(warnings))

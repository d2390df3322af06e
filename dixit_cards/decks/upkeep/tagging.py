"""Tagging the cards of a set or a deck, and finding which decks that changes."""

from collections.abc import Sequence
from dataclasses import dataclass

from dixit_cards.cards import Card
from dixit_cards.decks.resolving import Resolver
from dixit_cards.decks.upkeep.changing import Outcomes, changed_decks, deck_outcomes, new_errors
from dixit_cards.errors import DixitError
from dixit_cards.library.editing import require_tags, tagged
from dixit_cards.library.selection import choose
from dixit_cards.library.store import Library
from dixit_cards.library.transaction import transaction
from dixit_cards.text import indented, shell_word


@dataclass(frozen=True)
class Tagging:
    name: str  # of the set or deck
    is_deck: bool
    cards: list[Card]
    changed_decks: list[str]  # those that hold other cards now, since their recipes go by these tags


def freeze_command(deck_name: str) -> str:
    return f"dixit merge {shell_word(deck_name)} --name {shell_word(deck_name)} --freeze --force"


def _refuse_breaking(before: Outcomes, after: Outcomes) -> None:
    if errors := new_errors(before, after):
        broken = next(name for name in before if new_errors({name: before[name]}, after))
        raise DixitError(
            f"nothing was changed, since a recipe would break.{indented(errors)}\n"
            f"Edit it first, or keep its cards as they are now: `{freeze_command(broken)}`."
        )


def tag(library: Library, name: str, typed: Sequence[str], add: Sequence[str], drop: Sequence[str] = ()) -> Tagging:
    """Tags belong to cards, so tagging a deck changes each set that it takes cards from."""
    with transaction(library) as change:
        entry = library.find(name)
        deck = Resolver(library).entry(entry)
        cards = choose(typed, deck.sets, among=deck.cards)
        require_tags(cards, drop)
        results = ((card_set, tagged(card_set, cards, add, drop)) for card_set in deck.sets)
        changed_sets = [new for old, new in results if new != old]
        before, after = deck_outcomes(library), deck_outcomes(library, changed_sets)
        _refuse_breaking(before, after)
        flags = [f"{flag} {','.join(tags)}" for flag, tags in (("--add", add), ("--remove", drop)) if tags]
        change.description = " ".join(["tag", entry.name, *flags])
        for card_set in changed_sets:
            change.save_set(card_set)
    return Tagging(entry.name, entry.is_deck, cards, changed_decks(before, after))

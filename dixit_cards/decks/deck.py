"""A deck as the list of cards that its recipe resolves to."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from dixit_cards.cards import Card, CardSet
from dixit_cards.library.catalogue import CATALOGUE
from dixit_cards.text import listed


@dataclass(frozen=True)
class Deck:
    name: str
    cards: tuple[Card, ...]
    sets: tuple[CardSet, ...] = ()  # each whole, even if the deck takes few of its cards; a manifest has none
    base: str | None = None  # the set that supplies the pieces
    recipe_path: Path | None = None  # None for a set that stands as a deck
    notes: tuple[str, ...] = ()  # lines of the recipe that may not do what their writer meant
    is_sized: bool = False  # its recipe fixes the number of cards
    base_is_official: bool = False  # the base is the catalogue's box, not a user's own set with the same name

    def cards_of(self, card_set: CardSet) -> list[Card]:
        return [card for card in self.cards if card.set_name == card_set.name]

    @property
    def warnings(self) -> list[str]:
        return [*self.notes, *twin_warnings(self.cards)]


def twin_warnings(cards: Iterable[Card]) -> list[str]:
    """The warning about cards that share a picture, if any do."""
    by_digest: dict[str, list[str]] = {}
    for card in cards:
        if card.picture and card.picture.sha256:
            by_digest.setdefault(card.picture.sha256, []).append(card.id)
    twins = [" = ".join(ids) for ids in by_digest.values() if len(ids) > 1]
    if not twins:
        return []
    return [f"The same picture is in the deck twice: {listed(twins, most=5)}. Exclude one of each."]


def deck_of_set(card_set: CardSet) -> Deck:
    box = CATALOGUE.get(card_set.name)
    return Deck(card_set.name, card_set.cards, (card_set,), box.name if box and box.pieces else None)

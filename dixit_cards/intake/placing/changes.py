"""What an import does to a set, as a value that can be shown before it is stored."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from dixit_cards.cards import Card, CardSet, card_id
from dixit_cards.intake.found import Skipped
from dixit_cards.intake.preparing import Arrival
from dixit_cards.library.editing import former_pictures
from dixit_cards.text import tidy


@dataclass(frozen=True)
class Placement:
    """A picture that goes onto a card."""

    arrival: Arrival
    replaces: bool = False  # the card had a picture before
    quarter_turns: int = 0  # that make the new picture lie as the old one did


@dataclass
class SetChange:
    placements: dict[int, Placement] = field(default_factory=dict)  # by card number
    relabelled: list[Card] = field(default_factory=list)  # same picture, but more is known about its source file
    removed: list[Card] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def with_source(card: Card, name: str) -> Card:
    """`name` is the file's path within its source."""
    path = PurePosixPath(tidy(name))
    return replace(card, source=tidy(path.name), source_folder="/".join(path.parts[:-1]))


def source_path(card: Card) -> str:
    """The reverse of `with_source`."""
    return "/".join(part for part in (card.source_folder, card.source) if part)


def with_original(card: Card, checksum: str) -> Card:
    """The checksum is kept only where it says more than the stored picture's does."""
    assert card.picture
    return replace(card, original="" if checksum == card.picture.sha256 else checksum)


class Numbers:
    """Gives out the numbers for new pictures: first those of cards without a picture, then unused ones."""

    def __init__(self, card_set: CardSet) -> None:
        self._vacant = [card.number for card in card_set.cards if card.picture is None]
        self._last = card_set.last_number

    def take(self) -> int:
        if self._vacant:
            return self._vacant.pop(0)
        self._last += 1
        return self._last


def _placed(card: Card, placement: Placement) -> Card:
    arrival = placement.arrival
    card = replace(card, picture=arrival.picture, looks=arrival.looks, quarter_turns=placement.quarter_turns)
    return with_original(with_source(card, arrival.name), arrival.original)


def applied(card_set: CardSet, change: SetChange) -> CardSet:
    cards = {card.number: card for card in (*card_set.cards, *change.relabelled)}
    last_number = max([card_set.last_number, *change.placements])
    # Where a picture is placed past the end of an official set, the cards before it are added without pictures.
    for number in (*change.placements, *range(card_set.last_number + 1, last_number)):
        cards.setdefault(number, Card(card_id(card_set.name, number)))
    former = former_pictures(card_set, [*(cards[number] for number in change.placements), *change.removed])
    for number, placement in change.placements.items():
        cards[number] = _placed(cards[number], placement)
    for card in change.removed:
        del cards[card.number]
    held = {checksum for card in cards.values() for checksum in card.checksums}
    return replace(
        card_set,
        cards=tuple(cards[number] for number in sorted(cards)),
        last_number=last_number,
        former=tuple((number, checksum) for number, checksum in former if checksum not in held),
    )


def restored(card: Card, arrival: Arrival) -> Placement:
    """The card's own picture again, since the stored file was lost or changed."""
    is_turned_already = card.picture is not None and arrival.picture.sha256 == card.picture.sha256
    return Placement(arrival, replaces=True, quarter_turns=0 if is_turned_already else card.quarter_turns)


def overwritten_edits(change: SetChange, faulty: Iterable[Card]) -> list[Card]:
    """The cards whose picture somebody edited inside the library, and that the change replaces or removes."""
    losing = {*change.placements, *(card.number for card in change.removed)}
    return [card for card in faulty if card.number in losing and card.picture and card.picture.path.is_file()]

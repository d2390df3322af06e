"""What an import does to a set, as a value that can be shown before it is stored.

In a first import and with --update, each picture is a new card, a better scan of a known one, or nothing new. An id
never moves to other art there. `sync` works out the change for --sync.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from PIL import Image

from dixit_cards.cards import Card, CardSet, Picture, card_id
from dixit_cards.cutting.found import Skipped, Why
from dixit_cards.errors import DixitError
from dixit_cards.library.catalogue import CARDS_PER_BOX, box_of
from dixit_cards.library.selection import source_path
from dixit_cards.maintenance.edits import former_pictures
from dixit_cards.pictures.fingerprints import TINY_SIDE, Fingerprint
from dixit_cards.pictures.orientation import turned
from dixit_cards.pictures.preparation import Arrival
from dixit_cards.text import listed, tidy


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


# Which known card an incoming picture shows


class Recogniser:
    """Loads the matching code, which is slow to load, only if there is a card to compare with."""

    def __init__(self, known: Mapping[Card, Fingerprint]) -> None:
        self._known = None
        if known:
            from dixit_cards.pictures.matching import KnownCards

            self._known = KnownCards({card: [fingerprint] for card, fingerprint in known.items()})

    def match(self, arrival: Arrival) -> tuple[Card, int] | None:
        """The card, and the quarter turns that make the picture lie as that card does."""
        matches = self._known.best_matches(arrival.fingerprint) if self._known else []
        return (matches[0].card, matches[0].quarter_turns) if matches else None


def colour_distance(old: Fingerprint, new: Fingerprint, quarter_turns: int) -> float:
    """The root mean square difference in levels of 255, once the new picture is turned."""
    turned_new = turned(Image.frombytes("RGB", (TINY_SIDE, TINY_SIDE), new.tiny), quarter_turns)
    return math.dist(old.tiny, turned_new.tobytes()) / math.sqrt(len(old.tiny))


# A first import and --update

# A file that is scanned or saved again counts as no worse if it keeps this share of its pixels and of its bytes.
_SAME_PIXELS = 0.95
_SAME_BYTES = 0.8
_OTHER_COLOURS = 15  # levels of 255: more than two scans differ by, and plain to see


def place_one(card_set: CardSet, arrivals: Sequence[Arrival], number: int) -> SetChange:
    """The user says which card the picture is: any that the set has or had, or that its box has."""
    last = card_set.last_number
    if box_of(card_set):
        last = max(last, CARDS_PER_BOX)
    if number > last:
        raise DixitError(f"{card_set.name} has no card {number}; its last is {last}. Leave --as out to add a card.")
    if len(arrivals) != 1:
        raise DixitError(f"--as gives one card a picture, but {len(arrivals)} were found. Name one file.")
    replaces = any(card.number == number and card.picture for card in card_set.cards)
    return SetChange({number: Placement(arrivals[0], replaces)})


def _pixels(picture: Picture) -> int:
    return picture.width * picture.height


class _Update:
    def __init__(self, card_set: CardSet, intact: Mapping[Card, Fingerprint]) -> None:
        self.change = SetChange()
        self.recoloured: list[str] = []  # ids of cards whose new picture has visibly other colours
        self._intact = intact
        self._recogniser = Recogniser(intact)
        self._numbers = Numbers(card_set)
        self._held = {checksum: card for card in card_set.cards for checksum in card.checksums}
        self._former = {checksum: number for number, checksum in card_set.former}
        self._seen: dict[str, str] = {}

    def place(self, arrival: Arrival) -> None:
        checksums = (arrival.original, arrival.picture.sha256)
        held = next((self._held[one] for one in checksums if one in self._held), None)
        former = next((self._former[one] for one in checksums if one in self._former), None)
        if twin := self._seen.get(arrival.picture.sha256):
            self._skip(arrival, f"an exact duplicate of {twin}")
        elif held and held in self._intact:
            self._skip(arrival, f"already in the set as {held.id}", Why.KNOWN)
        elif held:
            self.change.placements[held.number] = restored(held, arrival)
        elif former:
            self._skip(arrival, f"removed or replaced; --as {former} brings it back")
        elif match := self._recogniser.match(arrival):
            self._place_rescan(arrival, *match)
        else:
            self.change.placements[self._numbers.take()] = Placement(arrival)
        self._seen.setdefault(arrival.picture.sha256, arrival.name)

    def _skip(self, arrival: Arrival, reason: str, why: Why = Why.LEFT_OUT) -> None:
        self.change.skipped.append(Skipped(arrival.name, reason, why))

    def _place_rescan(self, arrival: Arrival, card: Card, quarter_turns: int) -> None:
        if self._is_better(arrival, card, quarter_turns):
            self.change.placements[card.number] = Placement(arrival, replaces=True, quarter_turns=quarter_turns)
            if colour_distance(self._intact[card], arrival.fingerprint, quarter_turns) > _OTHER_COLOURS:
                self.recoloured.append(card.id)
        else:
            self._skip(arrival, f"no better than the picture of {card.id}; --as {card.number} takes it anyway")

    def _is_better(self, arrival: Arrival, card: Card, quarter_turns: int) -> bool:
        """It has more pixels; or it is the card's own file, saved again at the same size and quality."""
        assert card.picture
        if rival := self.change.placements.get(card.number):
            return _pixels(arrival.picture) > _pixels(rival.arrival.picture)
        if _pixels(arrival.picture) > _pixels(card.picture):
            return True
        return (
            card.source == arrival.source
            and quarter_turns == card.quarter_turns
            and _pixels(arrival.picture) >= _SAME_PIXELS * _pixels(card.picture)
            and arrival.file_bytes >= _SAME_BYTES * card.picture.path.stat().st_size
        )


def _redrawn_files(card_set: CardSet, change: SetChange) -> list[str]:
    """The files that became new cards, though a card came from a file of that name."""
    known = {source_path(card) for card in card_set.cards}
    new = (placement.arrival.name for placement in change.placements.values() if not placement.replaces)
    return [name for name in new if tidy(name) in known]


def place_all(card_set: CardSet, arrivals: Sequence[Arrival], intact: Mapping[Card, Fingerprint]) -> SetChange:
    """`intact` holds the cards whose stored pictures are neither lost nor changed."""
    update = _Update(card_set, intact)
    for arrival in arrivals:
        update.place(arrival)
    if redrawn := _redrawn_files(card_set, update.change):
        update.change.warnings.append(
            f"Known file names with new art, added as new cards: {listed(redrawn, most=5)}. "
            "To replace the old cards, use --sync in place of --update. `dixit undo` takes an import back."
        )
    if update.recoloured:
        update.change.warnings.append(
            f"Replaced by pictures in other light or colours: {listed(update.recoloured, most=5)}. "
            "Look at them; `dixit undo` takes an import back."
        )
    return update.change

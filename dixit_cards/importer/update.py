"""What an import does to a set, as a value that can be shown before it is stored.

In a first import and with --update, each picture is a new card, a better scan of a known one, or nothing new. An id
never moves to other art there. `sync` works out the change for --sync.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from dixit_cards.cards import Card, CardSet, Picture, card_id
from dixit_cards.cutting.found import Skipped, Why
from dixit_cards.errors import DixitError
from dixit_cards.library.catalogue import CARDS_PER_BOX, box_of
from dixit_cards.library.identity import CardIndex, KnownArt, colour_distance, is_saved_again, sketch_of
from dixit_cards.library.selection import source_path
from dixit_cards.pictures.formats import picture_fault
from dixit_cards.pictures.preparation import Arrival
from dixit_cards.text import listed, tidy


@dataclass(frozen=True)
class Placement:
    """A picture that goes onto a card."""

    arrival: Arrival
    replaces: bool = False  # the card had a picture before
    quarter_turns: int = 0  # that make the new picture lie as the old one did
    has_returned: bool = False  # the card was removed, and is as it was again


@dataclass
class SetChange:
    placements: dict[int, Placement] = field(default_factory=dict)  # by card number
    relabelled: list[Card] = field(default_factory=list)  # same picture, but more is known about its source file
    removed: list[Card] = field(default_factory=list)
    redrawn: list[Card] = field(default_factory=list)  # they get other art, since a file has their file's name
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
        self._vacant = [card.number for card in card_set.cards if card.picture is None and not card.is_withheld]
        self._last = card_set.last_number

    def take(self) -> int:
        if self._vacant:
            return self._vacant.pop(0)
        self._last += 1
        return self._last


def _placed(card: Card, placement: Placement) -> Card:
    arrival = placement.arrival
    if placement.has_returned and _keeps_its_edit(card, arrival):
        return with_source(card, arrival.name)
    card = replace(
        card,
        picture=replace(arrival.picture, bleed_mm=card.picture.bleed_mm if card.picture else 0),
        looks=arrival.looks,
        sketch=sketch_of(arrival.fingerprint),
        quarter_turns=placement.quarter_turns,
        is_edited=False,
    )
    return with_original(with_source(card, arrival.name), arrival.original)


def _keeps_its_edit(card: Card, arrival: Arrival) -> bool:
    return card.is_edited and is_saved_again(card, arrival.fingerprint) and not picture_fault(card.picture)


def applied(card_set: CardSet, change: SetChange) -> CardSet:
    old = {card.number: card for card in (*card_set.removed, *card_set.cards)}
    changed = {card.number: card for card in change.relabelled}
    for number, placement in change.placements.items():
        changed[number] = _placed(old.get(number, Card(card_id(card_set.name, number))), placement)
    last_number = max([card_set.last_number, *change.placements])
    # Where a picture is placed past the end of an official set, the cards before it are added without pictures.
    cards = {number: Card(card_id(card_set.name, number)) for number in range(card_set.last_number + 1, last_number)}
    cards |= {card.number: card for card in card_set.cards} | changed
    held = {checksum for card in cards.values() for checksum in card.checksums}
    lost = [(number, checksum) for number in changed if number in old for checksum in old[number].checksums]
    return replace(
        card_set,
        cards=tuple(cards[number] for number in sorted(cards)),
        last_number=last_number,
        former=tuple(row for row in dict.fromkeys([*card_set.former, *lost]) if row[1] not in held),
        removed=tuple(card for card in card_set.removed if card.number not in cards),
    ).without(change.removed)


def restored(card: Card, arrival: Arrival, has_returned: bool = False) -> Placement:
    """The card's own picture again, since the card was removed, or its stored file was lost or changed."""
    is_turned_already = card.picture is not None and arrival.picture.sha256 == card.picture.sha256
    return Placement(arrival, not has_returned, 0 if is_turned_already else card.quarter_turns, has_returned)


def overwritten_edits(card_set: CardSet, change: SetChange, faulty: Collection[Card]) -> list[Card]:
    """The cards whose picture somebody edited inside the library, and whose edit the change puts out of use."""
    replaced = [card for card in card_set.cards if card.number in change.placements]
    unaccepted = (card for card in (*replaced, *change.removed) if card in faulty)
    edited = dict.fromkeys([*unaccepted, *(card for card in replaced if card.is_edited)])
    return [card for card in edited if card.picture and card.picture.path.is_file()]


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
    for card in card_set.removed:
        if card.number == number and set(card.checksums) & set(arrivals[0].checksums):
            return SetChange({number: restored(card, arrivals[0], has_returned=True)})
    replaces = any(card.number == number and card.picture for card in card_set.cards)
    return SetChange({number: Placement(arrivals[0], replaces)})


def _pixels(picture: Picture) -> int:
    return picture.width * picture.height


class _Update:
    def __init__(self, card_set: CardSet, faulty: Collection[Card], photos: Collection[str], art: KnownArt) -> None:
        self.change = SetChange()
        self._faulty, self._photos, self._art = faulty, photos, art
        self._index = CardIndex(card_set.cards, [card_set])
        self._numbers = Numbers(card_set)
        self._edited = {card.source: card for card in card_set.cards if card.is_edited and card.sketch}
        self._seen: dict[str, str] = {}

    def place(self, arrival: Arrival) -> None:
        held = next(iter(self._index.showing(arrival.checksums)), None)
        if twin := self._seen.get(arrival.picture.sha256):
            self._skip(arrival, f"an exact duplicate of {twin}")
        elif held and held in self._faulty:
            self.change.placements[held.number] = restored(held, arrival)
        elif held:
            self._skip(arrival, f"already in the set as {held.id}", Why.KNOWN)
        elif (edited := self._edited.get(arrival.source)) and is_saved_again(edited, arrival.fingerprint):
            self._skip(arrival, f"already in the set as {edited.id}", Why.KNOWN)
        elif former := self._index.once_showing(arrival.checksums):
            self._skip(arrival, f"removed or replaced; --as {former[0].number} brings it back")
        elif match := next(iter(self._art.rescanned(arrival.fingerprint).items()), None):
            self._place_rescan(arrival, *match)
        else:
            self.change.placements[self._numbers.take()] = Placement(arrival)
        self._seen.setdefault(arrival.picture.sha256, arrival.name)

    def _skip(self, arrival: Arrival, reason: str, why: Why = Why.LEFT_OUT) -> None:
        self.change.skipped.append(Skipped(arrival.name, reason, why))

    def _place_rescan(self, arrival: Arrival, card: Card, quarter_turns: int) -> None:
        if self._is_better(arrival, card, quarter_turns):
            self.change.placements[card.number] = Placement(arrival, replaces=True, quarter_turns=quarter_turns)
        else:
            self._skip(arrival, f"no better than the picture of {card.id}; --as {card.number} takes it anyway")

    def _is_better(self, arrival: Arrival, card: Card, quarter_turns: int) -> bool:
        """It is a larger scan in the same colours; or the card's own file, saved again at the same size and quality.

        A photo has more pixels than most scans, and still prints worse.
        """
        assert card.picture
        rival = self.change.placements.get(card.number)
        old_pixels, pixels = _pixels(rival.arrival.picture if rival else card.picture), _pixels(arrival.picture)
        if card.is_edited:
            return False
        if pixels > old_pixels:
            is_photo = arrival.name in self._photos or arrival.name.rpartition("#")[0] in self._photos
            distance = colour_distance(self._art.prints([card])[card], arrival.fingerprint, quarter_turns)
            return not is_photo and distance <= _OTHER_COLOURS
        return (
            rival is None
            and card.source == arrival.source
            and quarter_turns == card.quarter_turns
            and pixels >= _SAME_PIXELS * old_pixels
            and arrival.file_bytes >= _SAME_BYTES * card.picture.path.stat().st_size
        )


def _redrawn_files(card_set: CardSet, change: SetChange) -> list[str]:
    """The files that became new cards, though a card came from a file of that name."""
    known = {source_path(card) for card in card_set.cards}
    new = (placement.arrival.name for placement in change.placements.values() if not placement.replaces)
    return [name for name in new if tidy(name) in known]


def place_all(
    card_set: CardSet, arrivals: Sequence[Arrival], faulty: Collection[Card], photos: Collection[str], art: KnownArt
) -> SetChange:
    """`faulty` cards have lost or changed pictures, and `art` knows the others. `photos` are files from a camera."""
    update = _Update(card_set, faulty, photos, art)
    for arrival in arrivals:
        update.place(arrival)
    if redrawn := _redrawn_files(card_set, update.change):
        update.change.warnings.append(
            f"Known file names with new art, added as new cards: {listed(redrawn, most=5)}. "
            "To replace the old cards, use --sync in place of --update. `dixit undo` takes an import back."
        )
    return update.change

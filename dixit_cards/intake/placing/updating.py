"""A first import and --update: each picture is a new card, a better scan of a known one, or nothing new.

An id never moves to other art here.
"""

from collections.abc import Mapping, Sequence

from dixit_cards.cards import Card, CardSet, Picture
from dixit_cards.errors import DixitError
from dixit_cards.intake.found import Skipped, Why
from dixit_cards.intake.placing.changes import Numbers, Placement, SetChange, restored, source_path
from dixit_cards.intake.placing.recognising import Recogniser, colour_distance
from dixit_cards.intake.preparing import Arrival
from dixit_cards.library.catalogue import CARDS_PER_BOX, box_of
from dixit_cards.pictures.matching.likeness import Fingerprint
from dixit_cards.text import listed, tidy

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

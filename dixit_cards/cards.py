"""Cards and sets as values."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from dixit_cards.geometry import Rect, Size
from dixit_cards.text import listed, ranges

CARD_SIZE_MM = Size(80.0, 120.0)  # of a Dixit card
MOST_BLEED_MM = 20  # that a picture may carry
MOST_ZOOM = 10
PUBLIC_WORDS = ("title", "artist")  # these travel with a card; its note never leaves the library
WORDS = (*PUBLIC_WORDS, "note")


@dataclass(frozen=True, slots=True)
class Picture:
    """A stored picture file. A set knows all of this; a manifest or a record knows only the path and checksum."""

    path: Path  # opens from the current folder
    sha256: str = ""  # empty if a hand-written manifest gives none
    width: int = 0  # of the upright picture
    height: int = 0
    has_rim: bool = False  # it may have a scanner's stripe or round corners; `StoredPicture.rim` measures them
    bleed_mm: float = 0  # that it carries on every side, at the size at which it is printed


class CropKind(StrEnum):
    AUTO = "auto"  # chosen by the program, so chosen anew for a new picture
    FOCUS = "focus"  # set by the user
    WHOLE = "whole"


@dataclass(frozen=True, slots=True)
class Crop:
    """Which part of its picture a card shows. It names no shape, so it suits a card of any size.

    Positions are in per cent of the upright picture, from its top left.
    """

    kind: CropKind
    focus_x: float = 50  # as near to the card's middle as the picture's edges allow
    focus_y: float = 50
    zoom: float = 1  # 1 shows as much as fills the card, and 2 shows half of that width
    keep: Rect | None = None  # stays in view, even if the picture then does not fill the card


WHOLE_PICTURE = Crop(CropKind.WHOLE, keep=Rect(0, 0, 100, 100))


@dataclass(frozen=True, slots=True)
class Card:
    """The one type of card, in a set, a deck, a manifest and a game."""

    id: str  # such as harmonies/017; a hand-written manifest may use any text
    picture: Picture | None = None
    source: str | None = None  # the original file's name
    tags: tuple[str, ...] = ()
    looks: tuple[str, ...] = ()  # words computed from the picture
    source_folder: str = ""  # where the original lay within its source, if not at the top
    original: str = ""  # the original file's checksum, if the stored picture is no longer that file
    quarter_turns: int = 0  # clockwise, from the original to the stored picture
    crop: Crop | None = None
    sketch: str = ""  # how the original file looked; see `identity.sketch_of`
    is_edited: bool = False  # its picture was retouched in the library, so no file can give it back
    title: str = ""
    artist: str = ""
    note: str = ""  # may have several lines
    sent: "Sent | None" = None

    @property
    def is_withheld(self) -> bool:
        """Its picture stayed with whoever shared its set, and may come in a later file."""
        return self.picture is None and self.sent is not None and not self.sent.decks

    @property
    def words(self) -> dict[str, str]:
        return {key: getattr(self, key) for key in WORDS}

    @property
    def checksums(self) -> tuple[str, ...]:
        """Every checksum by which its picture is known: the original file's, then the stored file's."""
        stored = self.picture.sha256 if self.picture else ""
        return tuple(checksum for checksum in (self.original, stored) if checksum)

    @property
    def set_name(self) -> str:
        return self.id.rpartition("/")[0]

    @property
    def number(self) -> int:
        """Its number in its set, or 0 if its id has none."""
        digits = self.id.rpartition("/")[2]
        return int(digits) if digits.isdecimal() else 0


@dataclass(frozen=True, slots=True)
class Sent:
    """A card as the last share file had it. Whatever differs from this is the receiver's own."""

    card: Card  # the sender's id, tags, crop, title and artist
    checksum: str = ""  # of its picture
    decks: tuple[str, ...] = ()  # the sender's names of the decks that brought it


def card_id(set_name: str, number: int) -> str:
    return f"{set_name}/{number:03d}"


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a set was imported from, and what lay there."""

    places: tuple[str, ...]  # the sources, as `importer.origin` writes them
    files: tuple[tuple[str, str], ...]  # the name of each file, and the start of its checksum
    table: tuple[Card, ...] = ()  # the words and tags in its cards.csv, when that was last read


@dataclass(frozen=True, slots=True)
class CardSet:
    name: str
    cards: tuple[Card, ...]
    last_number: int  # the highest ever given: the id of a removed card is never used again
    title: str | None = None
    back: Picture | None = None
    former: tuple[tuple[int, str], ...] = ()  # the number and checksum of each picture that was replaced
    box: str | None = None  # the catalogue's name, if this set is that official box
    removed: tuple[Card, ...] = ()  # as they were, in case they return. Only an edited one still has its file
    origin: Origin | None = None

    @property
    def pictured(self) -> int:
        """How many of its cards have a picture."""
        return sum(card.picture is not None for card in self.cards)

    def without(self, cards: Collection[Card]) -> "CardSet":
        gone = {card.number for card in cards}
        kept = tuple(card for card in self.cards if card.number not in gone)
        return replace(self, cards=kept, removed=(*self.removed, *cards))


def pictureless_set(name: str, count: int, title: str | None = None) -> CardSet:
    return CardSet(name, tuple(Card(card_id(name, number)) for number in range(1, count + 1)), count, title)


def numbers_by_set(cards: Iterable[Card]) -> dict[str, list[int]]:
    numbers: dict[str, list[int]] = {}
    for card in cards:
        numbers.setdefault(card.set_name, []).append(card.number)
    return numbers


def id_ranges(ids: Iterable[str]) -> str:
    """
    >>> id_ranges(["quest/001", "quest/002", "mine/007"])
    'quest/1-2 and mine/7'
    """
    return listed(f"{set_name}/{ranges(own)}" for set_name, own in numbers_by_set(map(Card, ids)).items())

"""Cards and sets as values."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Picture:
    """A stored picture file. A set knows all of this; a manifest or a record knows only the path and checksum."""

    path: Path  # opens from the current folder
    sha256: str = ""  # empty if a hand-written manifest gives none
    width: int = 0  # of the upright picture
    height: int = 0
    has_rim: bool = False  # a scan's edge or round corners, which bleed must not repeat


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


def card_id(set_name: str, number: int) -> str:
    return f"{set_name}/{number:03d}"


@dataclass(frozen=True, slots=True)
class CardSet:
    name: str
    cards: tuple[Card, ...]
    last_number: int  # the highest ever given: the id of a removed card is never used again
    title: str | None = None
    back: Picture | None = None
    former: tuple[tuple[int, str], ...] = ()  # the number and digest of each picture that was removed or replaced

    @property
    def pictured(self) -> int:
        return sum(card.picture is not None for card in self.cards)


def pictureless_set(name: str, count: int, title: str | None = None) -> CardSet:
    return CardSet(name, tuple(Card(card_id(name, number)) for number in range(1, count + 1)), count, title)

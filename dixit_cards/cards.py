"""Cards and sets as values."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Picture:
    """A stored picture file. Its size is that of the upright picture."""

    path: Path
    sha256: str
    width: int
    height: int
    has_rim: bool = False  # a scan's edge or round corners, which bleed must not repeat


@dataclass(frozen=True, slots=True)
class Card:
    set_name: str
    number: int
    picture: Picture | None = None
    source: str | None = None  # the original file's name
    tags: tuple[str, ...] = ()
    looks: tuple[str, ...] = ()  # words computed from the picture

    @property
    def id(self) -> str:
        return f"{self.set_name}/{self.number:03d}"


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
    return CardSet(name, tuple(Card(name, number) for number in range(1, count + 1)), count, title)

"""What a kit is made from: the game, the words that it is given in the players' language, and the deck's look."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dixit_cards.geometry import Rect, Size
from dixit_cards.pictures.fit import Colour
from dixit_cards.pictures.pdf_writer import PdfImage
from dixit_cards.printing.kit.pen import Pen
from dixit_cards.rules.rulesets import RuleSet

PANEL = Size(80, 120)  # the track and the leaflet are four of these, and fold to one
BOARD = Rect.at(0, 0, PANEL.scaled(2))


class Player(NamedTuple):
    name: str  # that of their colour
    colour: Colour
    sign: str


class ExampleRow(NamedTuple):
    player: Player
    points: int
    reasons: str


@dataclass(frozen=True)
class Words:
    """They come from `tables/sentences/kit.py`, since printing knows no language."""

    players: Sequence[Player]
    subtitle: str
    rules: Mapping[str, Sequence[str]]  # sentences under their headings
    steps_heading: str  # the one whose sentences are numbered
    example_heading: str
    example_opening: str
    example: Sequence[ExampleRow]
    advice: Mapping[str, Sequence[str]]  # which follows the example
    reminder: Mapping[str, Sequence[str]]
    red: str
    glue: str
    played: str
    pieces: str
    how_to_make: str
    cards: Callable[[int], str]
    sheet: Callable[[int, int], str]


class SetArt(NamedTuple):
    title: str
    cards: int
    picture: PdfImage | None


@dataclass(frozen=True)
class Kit:
    rules: RuleSet
    words: Words
    title: str
    plate: PdfImage  # the title, as a picture
    colour: Colour  # a dark one
    card: Size
    corner_mm: float
    sets: Sequence[SetArt]
    fan: Sequence[PdfImage]  # up to three cards, for the lid
    is_duplex: bool

    @property
    def players(self) -> Sequence[Player]:
        return self.words.players

    @property
    def numbers(self) -> range:
        """Of the cards that lie on the table."""
        return range(1, self.rules.cards_per_round(len(self.players)) + 1)


@dataclass(frozen=True)
class Cutout:
    """One piece of the kit."""

    name: str  # which marks it in the PDF
    size: Size
    front: Pen
    back: Pen | None = None


Group = Sequence[Cutout]
"""Pieces that must be printed on one sheet."""


def rectangle(name: str, size: Size, front: Pen, back: Pen | None = None) -> Cutout:
    front.cut(Rect.at(0, 0, size).corners)
    return Cutout(name, size, front, back)

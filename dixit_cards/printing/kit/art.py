"""What all parts of a kit are made from: the game, its words in the players' language, and the deck's art."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import sin
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw

from dixit_cards.cards import CARD_SIZE_MM, Card
from dixit_cards.geometry import Rect, Size
from dixit_cards.library.catalogue import title_of
from dixit_cards.pictures.decoding import encode
from dixit_cards.pictures.fit import CardSpec, Colour
from dixit_cards.pictures.pdf_writer import PdfImage, jpeg_image
from dixit_cards.printing.back_art import GOLD, IVORY, NIGHT, mixed
from dixit_cards.printing.backs import make_backs
from dixit_cards.printing.faces import render_finished, unstaged_face
from dixit_cards.printing.kit.pen import SKY, Pen
from dixit_cards.printing.layout import Flip
from dixit_cards.printing.targets import Job
from dixit_cards.proofs import fonts
from dixit_cards.rules.rulesets import RuleSet

PANEL = CARD_SIZE_MM  # the track and the leaflet are four of these, and fold to one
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


# Pictures of the deck's own cards and name, and what is drawn where a deck has no pictures.

_CARD_PX = 900  # on the longer side: 300 dpi at the size that it has on a divider
_PLATE_PX = Size(1200, 360)
_LIGHTEST = 70  # of 255: ivory letters must stand out on the kit's colour, also in grey
_SKIES = ((SKY, "sun"), ((96, 84, 160), "moon"), ((238, 160, 140), "star"))


def _dark(colour: Colour) -> Colour:
    red, green, blue = colour
    lightness = 0.3 * red + 0.59 * green + 0.11 * blue
    if max(colour) - min(colour) < 30 and lightness > _LIGHTEST:  # a white or grey border has no hue to follow
        return NIGHT
    return mixed((0, 0, 0), colour, _LIGHTEST / max(lightness, _LIGHTEST))


def _picture(card: Card, spec: CardSpec) -> PdfImage:
    width, height = map(round, spec.size.scaled(_CARD_PX / max(spec.size)))
    return jpeg_image(encode(render_finished(unstaged_face(card, spec), (width, height)), lossy=True))


def _plate(title: str, colour: Colour) -> PdfImage:
    """In the letters of the cards' backs, which know scripts that the PDF's font lacks."""
    image = Image.new("RGB", (round(_PLATE_PX.width), round(_PLATE_PX.height)), colour)
    room = _PLATE_PX.scaled(0.84)
    size_px, lines = 220, [title]
    while max(fonts.text_width(line, size_px) for line in lines) > room.width or len(lines) * size_px > room.height:
        size_px = int(0.92 * size_px)
        lines = fonts.wrapped(title, size_px, room.width)
    for index, line in enumerate(lines):
        baseline = image.height / 2 + (index - (len(lines) - 1) / 2 + 0.28) * size_px
        fonts.draw_centred(ImageDraw.Draw(image), line, image.width / 2, baseline, size_px, IVORY)
    return jpeg_image(encode(image, lossy=True))


def kit_of(job: Job, rules: RuleSet, words: Words, scratch: Path) -> Kit:
    deck, spec = job.deck, job.spec
    title = next((title_of(one) for one in deck.sets if one.name == deck.name), deck.name)
    colour = _dark(job.options.border_colour or NIGHT)
    sets = []
    for card_set in deck.sets:
        if cards := deck.cards_of(card_set):
            first = next((_picture(card, spec) for card in cards if card.picture), None)
            sets.append(SetArt(title_of(card_set), len(cards), first))
    pictured = [card for card in deck.cards if card.picture]
    spread = dict.fromkeys(len(pictured) * third // 3 for third in (2, 1, 0)) if pictured else {}
    shown = [(pictured[index], spec) for index in spread]
    backs = make_backs(deck, job.options, spec, scratch).values()
    if back := next((back for back in backs if not back.is_plain), None):
        shown = shown[-2:]
        shown.insert(len(shown) if job.options.back_text else 0, (back.card, back.spec))  # words must lie on top
    fan, is_duplex = [_picture(*one) for one in shown], job.options.flip is not Flip.NONE
    return Kit(rules, words, title, _plate(title, colour), colour, spec.size, spec.corner_mm, sets, fan, is_duplex)


def draw_plate(pen: Pen, kit: Kit, x: float, y: float, width: float) -> None:
    """The deck's name in a gold frame, with its middle at x,y."""
    rect = Rect(x, y, x, y).centred(_PLATE_PX.scaled(width / _PLATE_PX.width))
    pen.picture(kit.plate, rect, width / 24)
    pen.panel(rect, GOLD, width / 24, line_mm=0.5)


def draw_card(pen: Pen, kit: Kit, picture: PdfImage | None, x: float, y: float, within: Size, scene: int) -> None:
    """With its middle at x,y. Without a picture, it shows one of three landscapes."""
    scale = min(within.width / kit.card.width, within.height / kit.card.height)
    rect, corner_mm = Rect(x, y, x, y).centred(kit.card.scaled(scale)), kit.corner_mm * scale
    pen.panel(rect.grown(1), IVORY, corner_mm + 1)
    pen.panel(rect.grown(1), GOLD, corner_mm + 1, line_mm=0.3)
    if picture:
        pen.picture(picture, rect, corner_mm)
        return
    sky, sign = _SKIES[scene % len(_SKIES)]
    draw_landscape(pen, rect, sky, kit.colour)
    pen.sign(sign, x, rect.top + 0.33 * rect.height, min(rect.size) / 4, IVORY)


def draw_landscape(pen: Pen, rect: Rect, sky: Colour, ground: Colour) -> None:
    """A sky that pales towards three rows of hills."""
    for step in range(24):
        band = rect._replace(top=rect.top + rect.height * step / 28)
        pen.panel(band, mixed(sky, IVORY, step / 28))
    pen.sparkles(rect._replace(bottom=rect.top + 0.6 * rect.height), IVORY)
    for row, (level, share) in enumerate(((0.74, 0.3), (0.82, 0.6), (0.91, 0.9))):
        shares = [step / 40 for step in range(41)]
        heights = (level + 0.04 * sin(7 * across + 2.4 * row) for across in shares)
        ridge = [(rect.left + a * rect.width, rect.top + h * rect.height) for a, h in zip(shares, heights, strict=True)]
        pen.shape([*ridge, (rect.right, rect.bottom), (rect.left, rect.bottom)], mixed(IVORY, ground, share))


def draw_heading(pen: Pen, kit: Kit) -> float:
    """Across the top of the track or the leaflet, with the marks at which those fold. Returns its height."""
    band, middle = BOARD._replace(bottom=36), BOARD.width / 2
    pen.panel(band, kit.colour)
    pen.sparkles(band._replace(bottom=28), GOLD, step_mm=10)
    draw_plate(pen, kit, middle, 16, 70)
    pen.centred(kit.words.subtitle, middle, 31.3, 3.2, IVORY, BOARD.width - 10)
    pen.fold((middle, 0), (middle, 4.4), GOLD)
    pen.fold((middle, BOARD.bottom), (middle, BOARD.bottom - 4.4))
    for edge, inner in ((0, 4.4), (BOARD.right, BOARD.right - 4.4)):
        pen.fold((edge, BOARD.height / 2), (inner, BOARD.height / 2))
    return band.height

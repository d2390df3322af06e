"""The options of an export, and how their sizes, lengths and colours are typed.

Each target says which options it takes, and fills in its own defaults.
"""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from pathlib import Path

from PIL import ImageColor

from dixit_cards.cards import CARD_SIZE_MM
from dixit_cards.errors import UsageError
from dixit_cards.geometry import MM_PER_INCH, Size
from dixit_cards.pictures.fit import Colour, Fit
from dixit_cards.printing.layout.sheet import Flip, Offset
from dixit_cards.text import did_you_mean, fold, listed, quoted


class Arrangement(StrEnum):
    TIGHT = "tight"
    GRID = "grid"


@dataclass(frozen=True)
class Options:
    """Each field is named after its flag, and is None or False if the flag was not given."""

    only: tuple[str, ...] | None = None
    changed: bool = False
    preview: Path | None = None

    card_size: Size | None = None
    fit: Fit | None = None
    border_mm: float | None = None
    border_colour: Colour | None = None
    corners_mm: float | None = None
    ids: bool = False

    backs: Flip | None = None
    back: str | None = None  # a file, a set's name, "own" or "plain"
    back_text: str | None = None
    split: bool = False
    offset: Offset | None = None

    bleed_mm: float | None = None
    has_bleed_mm: float | None = None
    rim_mm: float | None = None

    paper: Size | None = None
    margin_mm: float | None = None
    gap_mm: float | None = None
    layout: Arrangement | None = None

    dpi: int | None = None
    lossless: bool = False
    draft: bool = False

    shop: str | None = None
    url: str | None = None

    def given(self) -> list[str]:
        """The names of the fields that the user set."""
        return [field.name for field in fields(self) if getattr(self, field.name) is not field.default]

    def without(self, names: Collection[str]) -> "Options":
        return replace(self, **{name: getattr(Options, name) for name in names})


def flag_of(field_name: str) -> str:
    """
    >>> flag_of("has_bleed_mm")
    '--has-bleed'
    """
    return "--" + field_name.removesuffix("_mm").replace("_", "-")


PAPERS = {
    "a4": Size(210, 297),
    "letter": Size(215.9, 279.4),
    "legal": Size(215.9, 355.6),
    "a3": Size(297, 420),
    "a5": Size(148, 210),
    "tabloid": Size(279.4, 431.8),
}
CARDS = {
    "dixit": CARD_SIZE_MM,
    "poker": Size(63.5, 88.9),
    "bridge": Size(57.15, 88.9),
    "tarot": Size(70, 120),
    "mini": Size(44.45, 63.5),
}
SHORTEST_SIDE_MM, LONGEST_SIDE_MM = 20, 1200
MOST_GAP_MM = 50
MOST_MARGIN_MM = 200

_UNITS = {"mm": 1.0, "cm": 10.0, "in": MM_PER_INCH, "inch": MM_PER_INCH, "inches": MM_PER_INCH, '"': MM_PER_INCH}
_LENGTH = rf" *([+-]?(?:\d{{1,6}}(?:[.,]\d{{1,6}})?|\.\d{{1,6}})) *({'|'.join(_UNITS)})? *"


def _millimetres(number: str, unit: str | None) -> float:
    return round(float(number.replace(",", ".")) * _UNITS[unit or "mm"], 4)


def parse_size(typed: str, named: Mapping[str, Size], flag: str) -> Size:
    """
    >>> parse_size("2.5x3.5in", CARDS, "--card-size")
    Size(width=63.5, height=88.9)
    """
    if fold(typed) in named:
        return named[fold(typed)]
    found = re.fullmatch(f"{_LENGTH}[x×*]{_LENGTH}", typed.lower())
    if not found:
        raise UsageError(
            f"{flag} takes {listed(named, 'or')}, or a size such as 80x120 or 2.5x3.5in, "
            f"not {quoted(typed)}.{did_you_mean(typed, named)}"
        )
    width, width_unit, height, height_unit = found.groups()
    size = Size(_millimetres(width, width_unit or height_unit), _millimetres(height, height_unit or width_unit))
    if min(size) < SHORTEST_SIDE_MM or max(size) > LONGEST_SIDE_MM:
        mend = "" if width_unit or height_unit else " Sizes are in mm, unless they end in cm or in."
        raise UsageError(
            f"{flag} is {size}, but each side must be from {SHORTEST_SIDE_MM} to {LONGEST_SIDE_MM} mm.{mend}"
        )
    return size


def parse_length(typed: str, flag: str, most_mm: float) -> float:
    found = re.fullmatch(_LENGTH, typed.lower())
    if not found or not 0 <= (length := _millimetres(*found.groups())) <= most_mm:
        raise UsageError(f"{flag} takes a length from 0 to {most_mm:g} mm, such as 3 or 0.125in, not {quoted(typed)}.")
    return length


def parse_colour(typed: str, flag: str) -> Colour:
    """A name from CSS, a hexadecimal code with or without its #, or three levels.

    >>> parse_colour("Dark Red", "--colour"), parse_colour("1a2b3c", "--colour"), parse_colour("1, 2, 3", "--colour")
    ((139, 0, 0), (26, 43, 60), (1, 2, 3))
    """
    word = fold(typed).replace("-", "") if typed.strip()[:1].isalpha() and "(" not in typed else typed.replace(" ", "")
    if re.fullmatch("[0-9a-fA-F]{3}|[0-9a-fA-F]{6}", word):
        word = f"#{word}"
    elif re.fullmatch(r"\d+,\d+,\d+", word):
        word = f"rgb({word})"
    with suppress(ValueError):
        red, green, blue = ImageColor.getrgb(word)[:3]
        if max(red, green, blue) <= 255:
            return red, green, blue
    raise UsageError(
        f'{flag} takes a name such as navy, or a code such as "#1a2b3c", not {quoted(typed)}.'
        f"{did_you_mean(typed, ImageColor.colormap)}"
    )

"""Lengths in millimetres, from the top left, with y running down."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from dixit_cards.errors import UsageError
from dixit_cards.text import did_you_mean, fold, listed, quoted

MM_PER_INCH = 25.4
POINTS_PER_INCH = 72
POINTS_PER_MM = POINTS_PER_INCH / MM_PER_INCH
HAIR_MM = 1e-4  # lengths closer than this are the same

Point = tuple[float, float]


class Size(NamedTuple):
    width: float
    height: float

    def __str__(self) -> str:
        return f"{round(self.width, 1):g} x {round(self.height, 1):g} mm"

    @property
    def swapped(self) -> "Size":
        return Size(self.height, self.width)

    def scaled(self, factor: float) -> "Size":
        return Size(self.width * factor, self.height * factor)


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def at(cls, left: float, top: float, size: Size) -> "Rect":
        return cls(left, top, left + size.width, top + size.height)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def size(self) -> Size:
        return Size(self.width, self.height)

    @property
    def corners(self) -> list[Point]:
        """Clockwise from the top left."""
        return [(self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)]

    @property
    def is_empty(self) -> bool:
        return self.width < HAIR_MM or self.height < HAIR_MM

    @property
    def transposed(self) -> "Rect":
        """With x and y exchanged, so that code for columns also serves rows."""
        return Rect(self.top, self.left, self.bottom, self.right)

    def grown(self, by: float) -> "Rect":
        return Rect(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def moved(self, x: float, y: float) -> "Rect":
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def scaled(self, factor: float) -> "Rect":
        return Rect(*(side * factor for side in self))

    def overlap(self, other: "Rect") -> "Rect":
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Rect(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def centred(self, size: Size) -> "Rect":
        """A rectangle of another size round the same middle."""
        return Rect.at(self.left + (self.width - size.width) / 2, self.top + (self.height - size.height) / 2, size)

    def mapped(self, source: "Rect", target: "Rect") -> "Rect":
        """Where this lands when `source` is moved and scaled onto `target`.

        >>> Rect(1, 1, 2, 2).mapped(Rect(0, 0, 4, 4), Rect(100, 0, 140, 40))
        Rect(left=110.0, top=10.0, right=120.0, bottom=20.0)
        """
        across, down = target.width / source.width, target.height / source.height
        left, right = (target.left + (x - source.left) * across for x in (self.left, self.right))
        top, bottom = (target.top + (y - source.top) * down for y in (self.top, self.bottom))
        return Rect(left, top, right, bottom)


def bounds(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


# Sizes and lengths as people type them

SHORTEST_SIDE_MM, LONGEST_SIDE_MM = 20, 1200  # of paper and cards

_UNITS = {"mm": 1.0, "cm": 10.0, "in": MM_PER_INCH, "inch": MM_PER_INCH, "inches": MM_PER_INCH, '"': MM_PER_INCH}
_LENGTH = rf" *([+-]?(?:\d{{1,6}}(?:[.,]\d{{1,6}})?|\.\d{{1,6}})) *({'|'.join(_UNITS)})? *"


def _millimetres(number: str, unit: str | None) -> float:
    return round(float(number.replace(",", ".")) * _UNITS[unit or "mm"], 4)


def parse_size(typed: str, named: Mapping[str, Size], flag: str) -> Size:
    """
    >>> parse_size("2.5x3.5in", {}, "--card-size")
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

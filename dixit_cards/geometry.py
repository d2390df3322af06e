"""Lengths in millimetres, from the top left, with y running down."""

from collections.abc import Iterable
from typing import NamedTuple

MM_PER_INCH = 25.4
HAIR_MM = 1e-4  # lengths closer than this are the same


class Size(NamedTuple):
    width: float
    height: float

    def __str__(self) -> str:
        return f"{round(self.width, 1):g} x {round(self.height, 1):g} mm"

    @property
    def swapped(self) -> "Size":
        return Size(self.height, self.width)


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
    def is_empty(self) -> bool:
        return self.width < HAIR_MM or self.height < HAIR_MM

    @property
    def transposed(self) -> "Rect":
        return Rect(self.top, self.left, self.bottom, self.right)

    def grown(self, by: float) -> "Rect":
        return Rect(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def moved(self, x: float, y: float) -> "Rect":
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def overlap(self, other: "Rect") -> "Rect":
        return Rect(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))


def bounds(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))

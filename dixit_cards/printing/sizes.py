"""Sizes and lengths as people type them."""

import re
from collections.abc import Mapping

from dixit_cards.errors import UsageError
from dixit_cards.geometry import MM_PER_INCH, Size
from dixit_cards.library.catalogue import CARD_SIZE_MM
from dixit_cards.text import did_you_mean, fold, listed, quoted

PAPERS = {
    "a4": Size(210, 297),
    "letter": Size(215.9, 279.4),
    "legal": Size(215.9, 355.6),
    "a3": Size(297, 420),
    "a5": Size(148, 210),
    "tabloid": Size(279.4, 431.8),
}
CARDS = {
    "dixit": Size(*CARD_SIZE_MM),
    "poker": Size(63.5, 88.9),
    "bridge": Size(57.15, 88.9),
    "tarot": Size(70, 120),
    "mini": Size(44.45, 63.5),
}
SIDES_MM = (20, 1200)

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
    size = Size(_millimetres(found[1], found[2] or found[4]), _millimetres(found[3], found[4] or found[2]))
    if min(size) < SIDES_MM[0] or max(size) > SIDES_MM[1]:
        mend = "" if found[2] or found[4] else " Sizes are in mm, unless they end in cm or in."
        raise UsageError(f"{flag} is {size}, but each side must be from {SIDES_MM[0]} to {SIDES_MM[1]} mm.{mend}")
    return size


def parse_length(typed: str, flag: str, most_mm: float) -> float:
    found = re.fullmatch(_LENGTH, typed.lower())
    if not found or not 0 <= (length := _millimetres(found[1], found[2])) <= most_mm:
        raise UsageError(f"{flag} takes a length from 0 to {most_mm:g} mm, such as 3 or 0.125in, not {quoted(typed)}.")
    return length

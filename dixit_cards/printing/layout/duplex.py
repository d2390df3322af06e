"""Where a back must be printed to lie behind its front."""

import re
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from dixit_cards.errors import UsageError
from dixit_cards.geometry import Rect, Size
from dixit_cards.printing.layout.sheet import Layout, Slot
from dixit_cards.text import quoted

MOST_OFFSET_MM = 10


class Flip(StrEnum):
    """The paper's edge over which the printer turns it."""

    NONE = "none"
    LONG_EDGE = "long-edge"
    SHORT_EDGE = "short-edge"


class Offset(NamedTuple):
    """How far backs are moved, as seen on the back page."""

    right_mm: float = 0
    down_mm: float = 0

    def __str__(self) -> str:
        return f"{self.right_mm:g},{self.down_mm:g}"


def parse_offset(typed: str, flag: str) -> Offset:
    number = r" *([+-]?(?:\d{1,3}(?:\.\d{1,3})?|\.\d{1,3})) *(?:mm)? *"
    found = re.fullmatch(f"{number}[,;]{number}", typed.replace("−", "-"))
    if not found or max(abs(float(part)) for part in found.groups()) > MOST_OFFSET_MM:
        raise UsageError(f"{flag} takes X,Y in mm, each {MOST_OFFSET_MM} at most, as in 1.5,-0.5, not {quoted(typed)}.")
    return Offset(*map(float, found.groups()))


def _turns_sideways(paper: Size, flip: Flip) -> bool:
    """Like the page of a book, and not over its top like that of a calendar."""
    return (flip is Flip.LONG_EDGE) == (paper.height >= paper.width)


def behind(rect: Rect, paper: Size, flip: Flip) -> Rect:
    if _turns_sideways(paper, flip):
        return Rect(paper.width - rect.right, rect.top, paper.width - rect.left, rect.bottom)
    return Rect(rect.left, paper.height - rect.bottom, rect.right, paper.height - rect.top)


def back_layout(front: Layout, paper: Size, flip: Flip, offset: Offset) -> Layout:
    # The flip mirrors the page, so a card turned right needs its back turned left.
    # A flip over the top also turns everything upside down.
    extra_turns = 0 if _turns_sideways(paper, flip) else 2
    slots = tuple(Slot(behind(slot.cut, paper, flip), (extra_turns - slot.quarter_turns) % 4) for slot in front.slots)
    label = behind(front.label, paper, flip) if front.label else None
    return replace(front, slots=slots, label=label).moved(*offset)

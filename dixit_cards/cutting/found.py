"""What goes into cutting and what comes out: files and their pages, named pictures, and notes on what is left out."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from PIL import Image

from dixit_cards.errors import UsageError
from dixit_cards.geometry import Rect, Size
from dixit_cards.text import counted, parse_range, quoted, range_words

Outline = tuple[tuple[float, float], ...]
"""The corners of a cut as (x, y), in order round it, measured from the top left of its page.

The unit is a pixel of the picture as its owner sees it, or whatever else `Page.size` is measured in.
"""


def outline_of(rect: Rect) -> Outline:
    return (rect.left, rect.top), (rect.right, rect.top), (rect.right, rect.bottom), (rect.left, rect.bottom)


class Kind(Enum):
    PICTURE = auto()
    PDF = auto()
    ARCHIVE = auto()


@dataclass(frozen=True)
class SourceFile:
    name: str
    path: Path
    kind: Kind


@dataclass(frozen=True)
class Page:
    """A photo, a sheet or a PDF page that cards are cut from. It holds no pixels; a preview reads them again."""

    name: str
    path: Path
    index: int  # among the pages of its file, from 0
    size: Size  # in the unit of the outlines on it


@dataclass(frozen=True)
class Found:
    name: str  # its path within the source; a part of a file ends in #1, #2, ...
    content: Path | Image.Image  # a file, or pixels as their owner sees them
    lossy: bool = False  # the pixels come from a lossy file, so a JPEG stores them well
    is_back: bool = False
    outline: Outline | None = None  # where it was cut; None for a whole picture
    page: Page | None = None  # what it was cut from; a cutter leaves this to its caller
    copies: tuple[tuple[Page, Outline], ...] = ()  # where else the same picture lay


def back_label(number: int) -> str:
    """What a preview and `--back-is` call the first back, the second, and so on."""
    return "back" if number == 1 else f"back{number}"


class Why(Enum):
    """Why something was skipped, which decides how loudly that is reported."""

    CLUTTER = auto()  # only counted: a system file or an empty cell
    KNOWN = auto()  # the set has it already
    LEFT_OUT = auto()  # reported, since the user may have wanted it
    NO_CARD = auto()  # the file was read without trouble, but no card was found on it
    BAD = auto()  # cannot be read; stops the import unless --skip-bad is given


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str
    why: Why = Why.LEFT_OUT
    outline: Outline | None = None  # as in Found
    page: Page | None = None
    copies: tuple[tuple[Page, Outline], ...] = ()


@dataclass(frozen=True)
class Remark:
    """A warning about a result that is kept, but may be wrong."""

    text: str
    is_about_back: bool = False  # so it is dropped once the user says which picture is the back


Yielded = Found | Skipped | Remark


# --pages

_NO_END = sys.maxsize
_WORDS = {"odd": range(1, _NO_END, 2), "even": range(2, _NO_END, 2)}


def _pages_of(word: str) -> range | None:
    if word in _WORDS:
        return _WORDS[word]
    first, last = parse_range(word) or (None, None)
    if not first:  # pages count from 1
        return None
    return range(first, _NO_END if last is None else last + 1)


def parse_pages(typed: str) -> tuple[range, ...]:
    """Page numbers as a print dialog takes them.

    >>> parse_pages("2-5, 8")
    (range(2, 6), range(8, 9))
    """
    words = [word for part in re.split("[,;]", typed.lower()) for word in range_words(part)]
    parsed = [pages for pages in map(_pages_of, words) if pages]
    if not words or len(parsed) < len(words):
        raise UsageError(f"--pages takes page numbers from 1, as in 2-5,8 or 3- or odd, not {quoted(typed)}.")
    return tuple(parsed)


def page_indexes(name: str, page_count: int, pages: Sequence[range] | None) -> list[int]:
    """The chosen pages of the file `name`, counted from 0, in the file's order."""
    if pages is None:
        return list(range(page_count))
    indexes = [index for index in range(page_count) if any(index + 1 in chosen for chosen in pages)]
    names_a_missing_page = any(chosen.start > page_count for chosen in pages)
    if names_a_missing_page:
        raise UsageError(f"{name} has only {counted(page_count, 'page')}. Correct --pages.")
    return indexes

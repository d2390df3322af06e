"""What goes into cutting and what comes out: files, named pictures, and notes on what is left out."""

import re
import sys
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from dixit_cards import limits
from dixit_cards.errors import UsageError
from dixit_cards.text import counted, parse_range, quoted, range_words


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
class Found:
    name: str  # its path within the source; a part of a file ends in #1, #2, ...
    content: Path
    is_back: bool = False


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


# --grid and --pages


def parse_grid(typed: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,5}) *[x×*,] *([0-9]{1,5})", typed.strip().lower())
    if not found or not 1 <= int(found[1]) * int(found[2]) <= limits.CARDS_PER_SET:
        raise UsageError(f"--grid takes columns and rows, as in 10x7, not {quoted(typed)}.")
    return int(found[1]), int(found[2])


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


def page_numbers(name: str, page_count: int, typed: str | None) -> list[int]:
    """The chosen pages of the file `name`, in the file's order."""
    if typed is None:
        return list(range(1, page_count + 1))
    pages = parse_pages(typed)
    if any(chosen.start > page_count for chosen in pages):
        raise UsageError(f"{name} has only {counted(page_count, 'page')}. Correct --pages.")
    return [number for number in range(1, page_count + 1) if any(number in chosen for chosen in pages)]

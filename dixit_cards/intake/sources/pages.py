"""The pages that `--pages` picks from a PDF or a TIFF."""

import re
import sys
from collections.abc import Sequence

from dixit_cards.errors import UsageError
from dixit_cards.text import counted, quoted, tidy

_DASH = r"\s*(?:[-\u2010-\u2015\u2212]|\.\.)\s*"
_RANGE = re.compile(r"(?P<first>[0-9]{1,9})(?P<dash>-(?P<last>[0-9]{1,9})?)?")
_NO_END = sys.maxsize
_WORDS = {"odd": range(1, _NO_END, 2), "even": range(2, _NO_END, 2)}


def _parse_range(word: str) -> range | None:
    if word in _WORDS:
        return _WORDS[word]
    found = _RANGE.fullmatch(word)
    if not found or int(found["first"]) == 0:
        return None
    first = int(found["first"])
    if found["last"]:
        return range(first, int(found["last"]) + 1)
    return range(first, _NO_END if found["dash"] else first + 1)


def parse_pages(typed: str) -> tuple[range, ...]:
    """Page numbers as a print dialog takes them.

    >>> parse_pages("2-5, 8")
    (range(2, 6), range(8, 9))
    """
    words = re.findall(r"[^,;\s]+", re.sub(_DASH, "-", tidy(typed).lower()))
    parsed = [pages for pages in map(_parse_range, words) if pages]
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

"""The ways to name cards, as text: `17`, `1-40`, `quest/017`, `spider`, `fox.jpg`, `tag:spider`, `file:17`."""

import re
import unicodedata
from dataclasses import dataclass

from dixit_cards.errors import DixitError
from dixit_cards.text import quoted, tidy

SEPARATOR = re.compile("[,;]")
FORMS = "Write a number (17), a range (1-40), an id (quest/017), a tag (spider) or a file's name (fox.jpg)."

_RANGE_DASH = re.compile(r"(?<=\d) ?(?:[-\u2010-\u2015\u2212]|\.\.| to ) ?(?=\d)")
_NUMBER_OR_RANGE = re.compile(r"(?P<first>\d{1,9})(?:-(?P<last>\d{1,9}))?")
_TAG_PREFIX = re.compile(r"tag ?: ?(?P<word>.+)", re.IGNORECASE)
_FILE_PREFIX = re.compile(r"file ?: ?(?P<name>.+)", re.IGNORECASE)


@dataclass(frozen=True)
class NumberRange:
    set_name: str | None
    first: int
    last: int

    def __str__(self) -> str:
        numbers = f"{self.first}-{self.last}" if self.last > self.first else str(self.first)
        return f"{self.set_name}/{numbers}" if self.set_name else numbers


@dataclass(frozen=True)
class Word:
    """A tag if any card has that tag, and otherwise the name of a source file."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Tag:
    word: str

    def __str__(self) -> str:
        return f"tag:{self.word}"


@dataclass(frozen=True)
class FileName:
    name: str

    def __str__(self) -> str:
        return f"file:{self.name}"


Selector = NumberRange | Word | Tag | FileName


def _number_ranges(typed: str) -> list[NumberRange]:
    """The ranges in text such as `quest/1-40 77`. Empty if it is not made of numbers."""
    set_name, _, numbers = typed.rpartition("/")
    ranges = []
    for part in _RANGE_DASH.sub("-", unicodedata.normalize("NFKC", numbers)).split():
        found = _NUMBER_OR_RANGE.fullmatch(part)
        if found is None:
            return []
        ranges.append(NumberRange(set_name.strip() or None, int(found["first"]), int(found["last"] or found["first"])))
    for one in ranges:
        if one.first > one.last:
            raise DixitError(f"the range {quoted(typed)} runs backwards. Write {one.last}-{one.first}.")
    return ranges


def _parse_one(typed: str) -> list[Selector]:
    if tag := _TAG_PREFIX.fullmatch(typed):
        return [Tag(tag["word"])]
    if file := _FILE_PREFIX.fullmatch(typed):
        return [FileName(file["name"])]
    return [*_number_ranges(typed)] or [Word(typed)]


def split_selectors(typed: str) -> list[str]:
    """Text that starts with `file:` is one name, commas and all."""
    if _FILE_PREFIX.fullmatch(tidy(typed)):
        return [tidy(typed)]
    return SEPARATOR.split(typed)


def last_set_name(selectors: list[Selector]) -> str | None:
    """The set in which a bare number stays if it follows these selectors."""
    return next((one.set_name for one in reversed(selectors) if isinstance(one, NumberRange)), None)


def parse_selectors(typed: str, set_name: str | None = None) -> list[Selector]:
    """Selectors separated by commas. A bare number after an id stays in that id's set, or else in `set_name`.

    >>> [str(selector) for selector in parse_selectors("017, quest/1 – 40, 77, spider")]
    ['17', 'quest/1-40', 'quest/77', 'spider']
    """
    found: list[Selector] = []
    for part in filter(None, map(tidy, split_selectors(typed))):
        for selector in _parse_one(part):
            if isinstance(selector, NumberRange):
                set_name = selector.set_name or set_name
                selector = NumberRange(set_name, selector.first, selector.last)
            found.append(selector)
    if not found:
        raise DixitError(f"{quoted(typed)} names no card. {FORMS}")
    return found

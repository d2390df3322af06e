"""Naming cards: by number (`17`), range (`1-40`), id (`quest/017`, `quest/1-40`) or tag (`spider`)."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from dixit_cards.cards import Card, CardSet
from dixit_cards.errors import DixitError
from dixit_cards.library.catalogue import find_box
from dixit_cards.text import did_you_mean, fold, listed, quoted, ranges, tidy

_DASH = re.compile(r"(?<=\d) ?(?:[-\u2010-\u2015\u2212]|\.\.| to ) ?(?=\d)")
_SPAN = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")
_TAG_PREFIX = re.compile(r"tag ?: ?", re.IGNORECASE)
_FORMS = "Write a number (17), a range (1-40), an id (quest/017) or a tag (spider)."


@dataclass(frozen=True)
class NumberRange:
    set_name: str | None
    first: int
    last: int

    def __str__(self) -> str:
        numbers = f"{self.first}-{self.last}" if self.last > self.first else str(self.first)
        return f"{self.set_name}/{numbers}" if self.set_name else numbers


@dataclass(frozen=True)
class Tag:
    word: str

    def __str__(self) -> str:
        return self.word if self.word[0].isalpha() and "/" not in self.word else f"tag:{self.word}"


Selector = NumberRange | Tag


def _parse_one(typed: str) -> list[Selector]:
    if (prefix := _TAG_PREFIX.match(typed)) and typed[prefix.end() :]:
        return [Tag(typed[prefix.end() :])]
    set_name, slash, numbers = typed.rpartition("/")
    spans = [_SPAN.fullmatch(part) for part in _DASH.sub("-", unicodedata.normalize("NFKC", numbers)).split()]
    if not spans or not all(spans):
        if slash or not any(sign.isalpha() for sign in typed):
            raise DixitError(f"{quoted(typed)} names no card. {_FORMS}")
        return [Tag(typed)]
    found = [NumberRange(set_name.strip() or None, int(span[1]), int(span[2] or span[1])) for span in spans if span]
    for span in found:
        if span.first > span.last:
            raise DixitError(f"the range {quoted(typed)} runs backwards. Write {span.last}-{span.first}.")
    return list(found)


def parse_selectors(typed: str, set_name: str | None = None) -> list[Selector]:
    """Selectors separated by commas. A bare number after an id stays in that id's set, or else in `set_name`.

    >>> [str(selector) for selector in parse_selectors("017, quest/1 – 40, 77, spider")]
    ['17', 'quest/1-40', 'quest/77', 'spider']
    """
    found: list[Selector] = []
    for part in filter(None, map(tidy, re.split("[,;]", typed))):
        for selector in _parse_one(part):
            if isinstance(selector, NumberRange):
                set_name = selector.set_name or set_name
                selector = NumberRange(set_name, selector.first, selector.last)
            found.append(selector)
    if not found:
        raise DixitError(f"{quoted(typed)} names no card. {_FORMS}")
    return found


def set_of(span: NumberRange, sets: Sequence[CardSet]) -> CardSet:
    """The one of `sets` that a number or id points into."""
    names = [card_set.name for card_set in sets]
    if span.set_name is None:
        if len(sets) != 1:
            raise DixitError(f"{span} could be in {listed(names, 'or')}. Name the set, as in {names[-1]}/{span}.")
        return sets[0]
    box = find_box(span.set_name)
    keys = {fold(span.set_name), box.name if box else None}
    for card_set in sets:
        if keys & {fold(card_set.name), fold(card_set.title or card_set.name)}:
            return card_set
    mend = did_you_mean(span.set_name, names) or f" The cards here come from {listed(names)}."
    raise DixitError(f"{quoted(str(span))} is in none of these sets.{mend}")


def _test(selector: Selector, sets: Sequence[CardSet]) -> Callable[[Card], bool]:
    if isinstance(selector, Tag):
        tags = {tag for card_set in sets for card in card_set.cards for tag in card.tags}
        spellings = {tag for tag in tags if fold(tag) == fold(selector.word)}
        if not spellings:
            mend = did_you_mean(selector.word, tags) or " `dixit tag` puts tags on cards."
            names = listed((card_set.name for card_set in sets), "or")
            raise DixitError(f"no card of {names} has the tag {quoted(selector.word)}.{mend}")
        return lambda card: not spellings.isdisjoint(card.tags)
    card_set = set_of(selector, sets)
    numbers = [card.number for card in card_set.cards]
    wanted = range(selector.first, selector.last + 1)
    # A range may step over removed cards, but not past the ends of the set.
    if selector.first < 1 or selector.last > card_set.last_number or not any(n in wanted for n in numbers):
        missing = selector.first if selector.first < 1 else selector.last
        raise DixitError(f"{card_set.name} has no card {missing}. Its numbers are {ranges(numbers)}.")
    return lambda card: card.set_name == card_set.name and card.number in wanted


def select(selectors: Iterable[Selector], sets: Sequence[CardSet]) -> list[Card]:
    """The cards of `sets` that any selector names, in the sets' order. One that names nothing is an error."""
    tests = [_test(selector, sets) for selector in selectors]
    return [card for card_set in sets for card in card_set.cards if any(test(card) for test in tests)]

"""From the words that name cards to the cards themselves.

Cards are named as in `17`, `1-40`, `quest/017`, `spider`, `fox.jpg`, `tag:spider` or `file:17`. The text is first
parsed into selectors, which are then matched with the numbers, tags and source files of some sets.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from dixit_cards.cards import Card, CardSet, id_ranges, numbers_by_set
from dixit_cards.errors import DixitError
from dixit_cards.library.catalogue import box_of, find_box
from dixit_cards.text import (
    caseless,
    counted,
    did_you_mean,
    fold,
    listed,
    parse_range,
    quoted,
    range_words,
    ranges,
    shell_word,
    tidy,
)

SEPARATOR = re.compile("[,;]")
FORMS = "Write a number (17), a range (1-40), an id (quest/017), a tag (spider) or a file's name (fox.jpg)."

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
    found = []
    for word in range_words(numbers):
        first, last = parse_range(word) or (None, None)
        if first is None or last is None:
            return []
        found.append(NumberRange(set_name.strip() or None, first, last))
    for one in found:
        if one.first > one.last:
            raise DixitError(f"the range {quoted(typed)} runs backwards. Write {one.last}-{one.first}.")
    return found


def ranges_of(cards: Iterable[Card], names_sets: bool = True) -> list[NumberRange]:
    """The fewest selectors that name just these cards.

    >>> [str(one) for one in ranges_of(map(Card, ["quest/001", "mine/007", "quest/002", "quest/009"]))]
    ['quest/1-2', 'quest/9', 'mine/7']
    """
    return [
        NumberRange(set_name if names_sets else None, run.first, run.last)
        for set_name, own in numbers_by_set(cards).items()
        for run in _number_ranges(ranges(own).replace(",", ""))
    ]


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


_PART_NUMBER = re.compile(r"#\d+$")  # the cards cut from one file are named sheet.pdf#1, sheet.pdf#2, ...
_ENDING = re.compile(r"(?<=[^/])\.\w+$")

Spelling = Callable[[str], str]


def source_path(card: Card) -> str:
    """The card's source file with its folders, such as `animals/fox.jpg`. Empty if it has no source."""
    if not card.source:
        return ""
    return f"{card.source_folder}/{card.source}" if card.source_folder else card.source


def id_and_source(card: Card) -> str:
    """For a message, since people may know a card by either."""
    return f"{card.id} ({source_path(card)})" if card.source else card.id


def which_cards(cards: Sequence[Card], noun: str = "card") -> str:
    """
    >>> which_cards([Card("quest/001"), Card("quest/002")])
    '2 cards (quest/1-2)'
    """
    return f"{counted(len(cards), noun)} ({id_ranges(card.id for card in cards)})"


def typed_numbers(cards: Iterable[Card]) -> str:
    """As one word of a suggested command, such as 1-3,7."""
    return ranges(card.number for card in cards).replace(" ", "")


def source_file(card: Card) -> str:
    """As `source_path`, and the same for all cards that were cut from one file."""
    return _PART_NUMBER.sub("", source_path(card))


def _source_file_without_ending(card: Card) -> str:
    return _ENDING.sub("", source_file(card))


def _path_parts(path: str, spelling: Spelling) -> list[str]:
    return [spelling(part) for part in re.split(r"[/\\]", path) if part not in ("", ".")]


def _best_matches(typed: list[str], paths: dict[Card, list[str]]) -> list[Card]:
    """People may leave out leading folders, or type more of them than the import saw."""
    if exact := [card for card, path in paths.items() if path == typed]:
        return exact
    shared_lengths = {}
    for card, path in paths.items():
        length = min(len(path), len(typed))
        if length > 0 and path[-length:] == typed[-length:]:
            shared_lengths[card] = length
    longest = max(shared_lengths.values(), default=0)
    return [card for card, length in shared_lengths.items() if length == longest]


def _attempts() -> Iterator[tuple[Callable[[Card], str], Spelling]]:
    """The ways to compare names, from the strictest to the loosest."""
    for name_of in (source_path, source_file, _source_file_without_ending):
        for spelling in (tidy, caseless):
            yield name_of, spelling


def cards_from_file(typed: str, cards: Sequence[Card]) -> list[Card]:
    """The cards whose source `typed` may mean, whatever its case or Unicode form, with or without its ending."""
    imported = [card for card in cards if card.source]
    for name_of, spelling in _attempts():
        paths = {card: _path_parts(name_of(card), spelling) for card in imported}
        if found := _best_matches(_path_parts(typed, spelling), paths):
            return found
    return []


def are_from_one_file(cards: Sequence[Card]) -> bool:
    """True for one card, and for the several cards of one PDF, grid or scan."""
    files = {(card.set_name, source_file(card)) for card in cards}
    return len(files) == 1 and len({card.source for card in cards}) == len(cards)


def _all_cards(sets: Iterable[CardSet]) -> list[Card]:
    return [card for card_set in sets for card in card_set.cards]


def _has_no_cards(card_set: CardSet) -> DixitError:
    name = shell_word(card_set.name)
    return DixitError(f"{card_set.name} has no cards. Add some with `dixit import SOURCE --name {name}`.")


def set_named(name: str, sets: Sequence[CardSet]) -> CardSet | None:
    """By its own name, or failing that by its title or its box's."""
    box = find_box(name)
    by_name = (one for one in sets if fold(one.name) == fold(name))
    by_title = (one for one in sets if one.title and fold(one.title) == fold(name))
    by_box = (one for one in sets if box and box_of(one) == box)
    return next(by_name, None) or next(by_title, None) or next(by_box, None)


def _set_of(numbers: NumberRange, sets: Sequence[CardSet]) -> CardSet:
    names = [card_set.name for card_set in sets]
    if numbers.set_name is None:
        if len(sets) != 1:
            raise DixitError(f"{numbers} could be in {listed(names, 'or')}. Name the set, as in {names[-1]}/{numbers}.")
        return sets[0]
    if card_set := set_named(numbers.set_name, sets):
        return card_set
    mend = did_you_mean(numbers.set_name, names) or f" The cards here come from {listed(names)}."
    raise DixitError(f"{quoted(str(numbers))} is in none of these sets.{mend}")


def _by_number(numbers: NumberRange, sets: Sequence[CardSet]) -> list[Card]:
    """A range may step over removed cards, but not past the ends of the set."""
    card_set = _set_of(numbers, sets)
    found = [card for card in card_set.cards if numbers.first <= card.number <= numbers.last]
    if found and numbers.first >= 1 and numbers.last <= card_set.last_number:
        return found
    if not card_set.cards:
        raise _has_no_cards(card_set)
    missing = numbers.first if numbers.first < 1 else numbers.last
    message = f"{card_set.name} has no card {missing}. Its numbers are {ranges(one.number for one in card_set.cards)}."
    # A number is never taken for a file's name: once card 5 is removed, 5.jpg may well be another card.
    for card in card_set.cards:
        stem = (card.source or "").partition(".")[0]
        if stem.isdecimal() and int(stem) == missing:
            file_name = shell_word(f"file:{source_path(card)}")
            raise DixitError(f"{message} For the card from the file of that name, write {file_name}.")
    raise DixitError(message)


def _tagged(word: str, cards: Sequence[Card]) -> list[Card]:
    tags = {tag for card in cards for tag in card.tags}
    spellings = {tag for tag in tags if fold(tag) == fold(word)}
    return [card for card in cards if not spellings.isdisjoint(card.tags)]


def is_tag(word: str, sets: Sequence[CardSet]) -> bool:
    return bool(_tagged(word, _all_cards(sets)))


def _from_file(name: str, sets: Sequence[CardSet], among: Sequence[Card]) -> list[Card]:
    """`quest/fox.jpg` looks in the set quest alone, unless the cards came from a folder of that name."""
    found = cards_from_file(name, among)
    set_name, slash, rest = name.partition("/")
    card_set = set_named(set_name, sets) if slash else None
    if card_set and not any(fold(source_path(card)) == fold(name) for card in found):
        return cards_from_file(rest, [card for card in among if card.set_name == card_set.name])
    return found


def _from_one_file(name: str, sets: Sequence[CardSet], among: Sequence[Card]) -> list[Card]:
    found = _from_file(name, sets, among)
    if found and not are_from_one_file(found):
        candidates = listed(map(id_and_source, found), "or", most=4)
        raise DixitError(f"{quoted(name)} could be {candidates}. Name the card by its id, or by the file's full name.")
    return found


def _nothing_named(selector: Word | Tag | FileName, sets: Sequence[CardSet]) -> DixitError:
    cards = _all_cards(sets)
    tags = {tag for card in cards for tag in card.tags}
    files = {source_path(card) for card in cards if card.source}
    no_card = f"no card of {listed((card_set.name for card_set in sets), 'or')}"
    how_to_tag = " `dixit tag SET CARDS --add WORD` puts tags on cards."
    match selector:
        case FileName(name):
            mend = did_you_mean(name, files) or " `dixit show NAME --cards` lists the files."
            return DixitError(f"{no_card} comes from a file named {quoted(name)}.{mend}")
        case Word(text) if "/" in text or not any(sign.isalpha() for sign in text):
            return DixitError(f"{quoted(text)} names no card.{did_you_mean(text, files)} {FORMS}")
        case Word(text) if files:
            mend = did_you_mean(text, tags | files) or " `dixit show NAME --cards` lists both."
            return DixitError(f"{no_card} has the tag {quoted(text)} or comes from a file of that name.{mend}")
        case Word(word) | Tag(word):
            return DixitError(f"{no_card} has the tag {quoted(word)}.{did_you_mean(word, tags) or how_to_tag}")


def _named_by(selector: Selector, sets: Sequence[CardSet], among: Sequence[Card]) -> list[Card]:
    """The cards of `sets` that one selector names. A file's name is looked for in `among` first.

    It is an error to name none, but for a tag whose cards were all removed: they may return.
    """
    cards, removed = _all_cards(sets), [card for card_set in sets for card in card_set.removed]
    match selector:
        case NumberRange():
            return _by_number(selector, sets)
        case Tag(word):
            found, gone = _tagged(word, cards), _tagged(word, removed)
        case FileName(name):
            found, gone = _from_one_file(name, sets, among) or _from_one_file(name, sets, cards), []
        case Word(text):
            found = _tagged(text, cards) or _from_one_file(text, sets, among) or _from_one_file(text, sets, cards)
            gone = _tagged(text, removed)
    if not found and not gone:
        raise _nothing_named(selector, sets)
    return found


def select(selectors: Iterable[Selector], sets: Sequence[CardSet]) -> list[Card]:
    """The cards of `sets` that any selector names, in the sets' order."""
    cards = _all_cards(sets)
    ids = {card.id for selector in selectors for card in _named_by(selector, sets, cards)}
    return [card for card in cards if card.id in ids]


def _is_numbers_or_tags(text: str, sets: Sequence[CardSet]) -> bool:
    with suppress(DixitError):
        selectors = parse_selectors(text)
        words = [selector.text for selector in selectors if isinstance(selector, Word)]
        return all(is_tag(word, sets) for word in words)
    return False


def _as_name_with_commas(text: str, sets: Sequence[CardSet]) -> list[Selector]:
    """The selectors for text whose commas belong to the name of a file or of a set. Empty if they do not."""
    set_name, slash, numbers = text.rpartition("/")
    if slash and SEPARATOR.search(set_name) and (card_set := set_named(set_name, sets)):
        selectors = parse_selectors(numbers, card_set.name)
        if all(isinstance(selector, NumberRange) for selector in selectors):
            return selectors
    if _is_numbers_or_tags(text, sets):
        return []
    # Extra leading folders are allowed in a file's name, so "3,art/fox.jpg" must not pass for fox.jpg.
    commas = len(SEPARATOR.findall(text))
    found = _from_file(text, sets, _all_cards(sets))
    if any(len(SEPARATOR.findall(source_path(card))) >= commas for card in found):
        return [FileName(tidy(text))]
    return []


def _read_first(text: str, sets: Sequence[CardSet], set_name: str | None) -> tuple[list[Selector], str]:
    """The selectors for the first name in `text`, and the text after that name."""
    first = split_selectors(text)[0]
    if first != text:
        ends = [*(separator.start() for separator in SEPARATOR.finditer(text)), len(text)]
        for end in reversed(ends[1 : _most_commas_in_a_name(sets) + 1]):
            if selectors := _as_name_with_commas(text[:end], sets):
                return selectors, text[end + 1 :]
    selectors = parse_selectors(first, set_name) if tidy(first) else []
    return selectors, text[len(first) + 1 :]


def _most_commas_in_a_name(sets: Sequence[CardSet]) -> int:
    names = [*(card_set.name for card_set in sets), *map(source_path, _all_cards(sets))]
    return max(len(SEPARATOR.findall(name)) for name in names)


def read_selectors(typed: Sequence[str], sets: Sequence[CardSet]) -> list[Selector]:
    """As `parse_selectors`, for words of a command line. A comma that is part of a name in `sets` stays in it."""
    selectors: list[Selector] = []
    for text in map(tidy, typed):
        while text:
            found, rest = _read_first(text, sets, last_set_name(selectors))
            selectors += found
            text = rest.strip()
    if typed and not selectors:
        raise DixitError(f"{quoted(' '.join(typed))} names no card. {FORMS}")
    return selectors


def choose(typed: Sequence[str], sets: Sequence[CardSet], among: Sequence[Card] | None = None) -> list[Card]:
    """The cards that the words of a command line name. For a deck, `among` holds its cards and sets the order."""
    cards = _all_cards(sets) if among is None else list(among)
    if not cards:
        raise _has_no_cards(sets[0])
    if [text.strip().lower() for text in typed] == ["all"]:
        return cards
    available = {card.id for card in cards}
    chosen: set[str] = set()
    for selector in read_selectors(typed, sets):
        ids = {card.id for card in _named_by(selector, sets, cards)}
        if available.isdisjoint(ids):
            raise DixitError(f"{selector} is not in this deck. `dixit show DECK --cards` lists what is.")
        chosen |= ids
    return [card for card in cards if card.id in chosen]


def choose_one(typed: str, card_set: CardSet) -> Card:
    cards = choose([typed], [card_set])
    if len(cards) > 1:
        numbers = ranges(card.number for card in cards)
        raise DixitError(f"{quoted(typed)} names {counted(len(cards), 'card')} ({numbers}). Name one by its number.")
    return cards[0]

"""Finding a card by the name of the file that it was imported from."""

import re
from collections.abc import Callable, Iterator, Sequence

from dixit_cards.cards import Card
from dixit_cards.text import caseless, tidy

_PART_NUMBER = re.compile(r"#\d+$")  # the cards cut from one file are named sheet.pdf#1, sheet.pdf#2, ...
_ENDING = re.compile(r"(?<=[^/])\.\w+$")

Spelling = Callable[[str], str]


def source_path(card: Card) -> str:
    """The card's source file with its folders, such as `animals/fox.jpg`. Empty if it has no source."""
    if not card.source:
        return ""
    return f"{card.source_folder}/{card.source}" if card.source_folder else card.source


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

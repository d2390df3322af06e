"""Sorting pieces into cards, backs, copies and blanks, and saying what was guessed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path, PurePosixPath

import numpy as np

from dixit_cards.intake.cutting.backs import PageLayout, find_backs
from dixit_cards.intake.cutting.pieces import Piece
from dixit_cards.intake.cutting.repeats import first_copies
from dixit_cards.intake.found import Found, Outline, Page, Remark, Skipped, Why, Yielded, back_label, outline_of
from dixit_cards.text import counted, listed

_GREY_LEVELS = 28  # of 255, by which the red, green and blue of a grey may differ
_SAME_COLOUR_LEVELS = 2


@dataclass
class Sorting:
    """What is known of the pieces so far. Those that are neither left out nor backs are cards."""

    pieces: Sequence[Piece]
    first_copy: Mapping[Piece, Piece]
    left_out: dict[Piece, Skipped | None] = field(default_factory=dict)  # None if the user asked for it
    backs: set[Piece] = field(default_factory=set)  # every copy of each
    back_reason: str | None = None  # if the backs are a guess

    @classmethod
    def of(cls, pieces: Sequence[Piece]) -> "Sorting":
        return cls(pieces, first_copies(pieces))

    @property
    def kept(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece not in self.left_out]

    @property
    def cards(self) -> list[Piece]:
        """With their copies."""
        return [piece for piece in self.kept if piece not in self.backs]

    def leave_out(self, piece: Piece, name: str, reason: str, why: Why = Why.LEFT_OUT) -> None:
        self.left_out[piece] = Skipped(name, reason, why)


def is_same_colour(one: np.ndarray, other: np.ndarray) -> bool:
    return bool(np.abs(one - other).max() <= _SAME_COLOUR_LEVELS)


def blank_pieces(pieces: Sequence[Piece]) -> list[Piece]:
    """Those with nothing printed on them, in white, grey or black, or in a colour that fills several."""
    flat = {piece: piece.flat_colour for piece in pieces if piece.flat_colour is not None}
    colours = np.array(list(flat.values()))

    def is_filler(colour: np.ndarray) -> bool:
        return bool((np.abs(colours - colour).max(axis=1) <= _SAME_COLOUR_LEVELS).sum() > 1)

    return [piece for piece, colour in flat.items() if np.ptp(colour) <= _GREY_LEVELS or is_filler(colour)]


def guess_backs(sorting: Sorting, file_names: Mapping[Path, str]) -> None:
    layouts = []
    for page, group in groupby(sorting.kept, lambda piece: piece.page):
        pieces = list(group)
        pictures = [sorting.first_copy[piece] for piece in pieces]
        file_name = PurePosixPath(file_names[page.path]).stem
        layouts.append(PageLayout(file_name, page.size, pictures, [piece.rect for piece in pieces]))
    if backs := find_backs(layouts):
        sorting.backs = {piece for piece in sorting.kept if sorting.first_copy[piece] in backs.pictures}
        sorting.back_reason = backs.reason


def _with_copies(sorting: Sorting, pieces: Sequence[Piece]) -> list[list[Piece]]:
    groups: dict[Piece, list[Piece]] = {}
    for piece in pieces:
        groups.setdefault(sorting.first_copy[piece], []).append(piece)
    return list(groups.values())


def _places(pieces: Sequence[Piece]) -> tuple[tuple[Page, Outline], ...]:
    return tuple((piece.page, outline_of(piece.rect)) for piece in pieces)


def _found(name: str, group: Sequence[Piece], is_back: bool) -> Found:
    first, *others = group
    return Found(
        name, first.path, is_back=is_back, outline=outline_of(first.rect), page=first.page, copies=_places(others)
    )


def _left_out(sorting: Sorting) -> Iterator[Skipped]:
    """Pieces with the same name and reason are reported once."""
    groups: dict[Skipped, list[Piece]] = {}
    for piece, skipped in sorting.left_out.items():
        if skipped:
            groups.setdefault(skipped, []).append(piece)
    for skipped, (first, *others) in groups.items():
        yield replace(skipped, outline=outline_of(first.rect), page=first.page, copies=_places(others))


def _note_on_copies(source: str, cards: Sequence[Found]) -> Iterator[Skipped]:
    repeated = [card.name for card in cards if card.copies]
    count = sum(len(card.copies) for card in cards)
    if count:
        copies = "a second copy" if count == 1 else f"{counted(count, 'further copy', 'further copies')}"
        yield Skipped(source, f"{copies} of {listed(repeated, most=3)}; each card is kept once")


def results(
    source: str, sorting: Sorting, card_name: Callable[[Piece, int], str], file_names: Mapping[Path, str]
) -> Iterator[Yielded]:
    """`card_name` is given a card's first piece and its number among the cards."""
    groups = _with_copies(sorting, sorting.cards)
    cards = [_found(card_name(group[0], number), group, is_back=False) for number, group in enumerate(groups, 1)]
    yield from cards
    groups = _with_copies(sorting, [piece for piece in sorting.kept if piece in sorting.backs])
    backs = [
        _found(f"{file_names[group[0].page.path]}#{back_label(number)}", group, is_back=True)
        for number, group in enumerate(groups, 1)
    ]
    yield from backs
    yield from _left_out(sorting)
    yield from _note_on_copies(source, cards)
    if backs and sorting.back_reason:
        guess = f"{backs[0].name} was taken for the back, since it {sorting.back_reason}."
        if len(backs) > 1:
            guess += f" There are {len(backs)} different backs, and --back-is back2 picks the second."
        yield Remark(f"{guess} --no-back keeps every picture as a card.", is_about_back=True)

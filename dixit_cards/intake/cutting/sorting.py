"""Sorting pieces into cards, backs, copies and blanks, and saying what was guessed."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path, PurePosixPath

import numpy as np

from dixit_cards.intake.cutting.backs import PrintedPage, find_backs
from dixit_cards.intake.cutting.missed_backs import doubt_about_backs
from dixit_cards.intake.cutting.pieces import Piece
from dixit_cards.intake.cutting.repeats import first_copies, look_alike
from dixit_cards.intake.found import Found, Outline, Page, Remark, Skipped, Why, Yielded, back_label, outline_of
from dixit_cards.text import counted, listed

_GREY_LEVELS = 28  # of 255, by which the red, green and blue of a grey may differ
_SAME_COLOUR_LEVELS = 2
_MOSTLY = 0.5  # of the pieces on a page
_OFTEN = 3  # further copies of a card, from which on it may be a back that was missed


@dataclass
class Sorting:
    """What is known of the pieces so far. Those that are neither left out nor backs are cards."""

    pieces: Sequence[Piece]
    first_copy: dict[Piece, Piece]
    left_out: dict[Piece, Skipped | None] = field(default_factory=dict)  # None if the user asked for it
    backs: set[Piece] = field(default_factory=set)  # every copy of each
    back_reason: str | None = None  # if the backs are a guess
    back_doubt: str | None = None  # if none was found, but some cards may be backs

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


def _pictures_on_page(sorting: Sorting, pieces: Sequence[Piece]) -> dict[Piece, Piece]:
    """Browsers place each copy of a back a little differently, so that one may fail the close look.

    On a page that is mostly one picture, all that looks like it is therefore taken for it.
    """
    pictures = {piece: sorting.first_copy[piece] for piece in pieces}
    ((commonest, count),) = Counter(pictures.values()).most_common(1)
    if count > _MOSTLY * len(pieces) and all(look_alike(piece, commonest) for piece in pieces):
        return dict.fromkeys(pieces, commonest)
    return pictures


def guess_backs(sorting: Sorting, file_names: Mapping[Path, str]) -> None:
    layouts = []
    pictures: dict[Piece, Piece] = {}
    for page, group in groupby(sorting.kept, lambda piece: piece.page):
        on_page = _pictures_on_page(sorting, list(group))
        pictures |= on_page
        file_name = PurePosixPath(file_names[page.path]).stem
        layouts.append(PrintedPage(file_name, page.size, list(on_page.values()), [piece.rect for piece in on_page]))
    if backs := find_backs(layouts):
        back_pictures = {piece: picture for piece, picture in pictures.items() if picture in backs.pictures}
        sorting.first_copy |= back_pictures
        sorting.backs = set(back_pictures)
        sorting.back_reason = backs.reason
    else:
        sorting.back_doubt = doubt_about_backs(sorting.cards, sorting.first_copy)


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


def _note_on_copies(source: str, cards: Sequence[Found], has_back: bool) -> Iterator[Skipped]:
    repeated = [card.name for card in cards if card.copies]
    count = sum(len(card.copies) for card in cards)
    if count:
        copies = "a second copy" if count == 1 else f"{counted(count, 'further copy', 'further copies')}"
        reason = f"{copies} of {listed(repeated, most=3)}; each card is kept once"
        if any(len(card.copies) >= _OFTEN for card in cards):
            if has_back:
                reason += ". If one is another back, `dixit remove SET NUMBER` drops it"
            else:
                reason += ". If one is the back, name it with --back-is NUMBER"
        yield Skipped(source, reason)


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
    yield from _note_on_copies(source, cards, has_back=bool(backs))
    if backs and sorting.back_reason:
        guess = f"{backs[0].name} was taken for the back, since it {sorting.back_reason}."
        if len(backs) > 1:
            guess += f" There are {len(backs)} different backs, and --back-is back2 picks the second."
        yield Remark(f"{guess} --no-back keeps every picture as a card.", is_about_back=True)
    if sorting.back_doubt:
        yield Remark(f"{source}: {sorting.back_doubt}", is_about_back=True)

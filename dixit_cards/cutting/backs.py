"""Sorting pieces into cards, backs, copies and blanks, and saying what was guessed.

Backs are told from fronts by where they lie. That a picture is repeated is never enough, since cards are too.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise, takewhile
from pathlib import Path, PurePosixPath

import numpy as np

from dixit_cards.cutting.found import Found, Outline, Page, Remark, Skipped, Why, Yielded, back_label, outline_of
from dixit_cards.cutting.pieces import Piece, first_copies, look_alike
from dixit_cards.cutting.rects import share_inside
from dixit_cards.geometry import Rect, Size, bounds
from dixit_cards.text import counted, fold, listed

_MOST_OF_THE_FILE = 2 / 3  # a pattern holds for at least this share. The rest may be a cover or spare cards
_SAME_PLACE = 0.85  # of a card lies in the place of another
_IN_LINE = 0.25  # of a card's side, by which the cards of one row or column may be out of line
_FEW_BACKS = 3  # pages of mixed backs have at most one design for this many fronts
_LEAST_RUN = 3  # two equal pictures in a row are more often two copies of a card than its backs
_NAMED_BACKS = re.compile(r"(?<![a-z])(card)?back(s|sides?)?(?![a-z])")


@dataclass(frozen=True)
class PrintedPage:
    """The pictures on one page, in reading order and without blanks. Copies of one picture are equal."""

    file_name: str
    size: Size
    pictures: Sequence[Hashable]
    rects: Sequence[Rect]

    @property
    def only_picture(self) -> Hashable | None:
        return self.pictures[0] if len(set(self.pictures)) == 1 else None


@dataclass(frozen=True)
class Backs:
    pictures: set[Hashable]
    reason: str  # completes "taken for the back, since it ..."


_Pages = Sequence[PrintedPage]


def _all_pictures(pages: _Pages) -> list[Hashable]:
    return [picture for page in pages for picture in page.pictures]


def _by_file_name(pages: _Pages) -> set[Hashable]:
    """A file such as "card backs.pdf" that repeats one picture."""
    named = _all_pictures([page for page in pages if _NAMED_BACKS.search(fold(page.file_name))])
    return set(named) if len(named) > 1 and len(set(named)) == 1 else set()


def _same_places(rects: Sequence[Rect], others: Sequence[Rect]) -> bool:
    return len(rects) == len(others) and all(
        any(share_inside(rect, other) > _SAME_PLACE for other in others) for rect in rects
    )


def _flips(rects: Sequence[Rect], frame: Rect) -> tuple[list[Rect], list[Rect]]:
    """The places on the other side of the paper, if it is turned left to right, and if top to bottom."""
    across, down = frame.left + frame.right, frame.top + frame.bottom
    return (
        [Rect(across - rect.right, rect.top, across - rect.left, rect.bottom) for rect in rects],
        [Rect(rect.left, down - rect.bottom, rect.right, down - rect.top) for rect in rects],
    )


def _mirrored_pages(pages: _Pages) -> set[Hashable]:
    """Every second page mirrors the one before, and some page is lopsided enough to show it."""
    if len(pages) % 2:
        return set()
    fronts, backs = pages[::2], pages[1::2]
    printed = bounds(rect for page in pages for rect in page.rects)
    shows_mirroring = False
    for front, back in zip(fronts, backs, strict=True):
        frames = (Rect.at(0, 0, front.size), printed)  # some programs mirror the cells, and forget the margins
        if not any(_same_places(turned, back.rects) for frame in frames for turned in _flips(front.rects, frame)):
            return set()
        if not _same_places(front.rects, back.rects):
            shows_mirroring = True
    pictures = set(_all_pictures(backs))
    return pictures if shows_mirroring and pictures.isdisjoint(_all_pictures(fronts)) else set()


def _one_picture_on_every_second_page(pages: _Pages) -> set[Hashable]:
    """The two commonest are tried, since one front may fill as many pages as the back."""
    for picture, _ in Counter(page.only_picture for page in pages if page.only_picture is not None).most_common(2):
        places = [index for index, page in enumerate(pages) if picture in page.pictures]
        fronts = set(_all_pictures(pages)) - {picture}
        if (
            len(places) > 1
            and len(fronts) > 1
            and all(pages[index].only_picture == picture for index in places)
            and all(later - earlier == 2 for earlier, later in pairwise(places))
            and 2 * len(places) >= _MOST_OF_THE_FILE * len(pages)
        ):
            return {picture}
    return set()


def _few_pictures_on_even_pages(pages: _Pages) -> set[Hashable]:
    """A game with several kinds of card has several backs."""
    if len(pages) % 2 or len(pages) < 4:
        return set()
    fronts, backs = set(_all_pictures(pages[::2])), Counter(_all_pictures(pages[1::2]))
    few = _FEW_BACKS * len(backs) <= len(fronts) and min(backs.values()) > 1
    has_room = all(len(back.rects) >= len(front.rects) for front, back in zip(pages[::2], pages[1::2], strict=True))
    return set(backs) if few and has_room and fronts.isdisjoint(backs) else set()


def _lies_apart(picture: Hashable, page: PrintedPage) -> bool:
    """Whether the picture is half of the page's pieces, and has columns or rows to itself."""
    own = [rect for one, rect in zip(page.pictures, page.rects, strict=True) if one == picture]
    others = [rect for one, rect in zip(page.pictures, page.rects, strict=True) if one != picture]
    if len(own) != len(others):
        return False
    shares_column = any(abs(one.left - other.left) < _IN_LINE * one.width for one in own for other in others)
    shares_row = any(abs(one.top - other.top) < _IN_LINE * one.height for one in own for other in others)
    return not (shares_column and shares_row)


def _beside_the_fronts(pages: _Pages) -> set[Hashable]:
    """Sheets that are folded, so that each card meets its back."""
    pictures = Counter(_all_pictures(pages))
    ((picture, count),) = pictures.most_common(1)
    own_pages = [page for page in pages if picture in page.pictures]
    if len(pictures) < 3 or count < 2 or 2 * count < _MOST_OF_THE_FILE * pictures.total():
        return set()
    if count < _LEAST_RUN and len(own_pages) == 1:
        places = [index for index, one in enumerate(own_pages[0].pictures) if one == picture]
        if places[1] == places[0] + 1:
            return set()
    return {picture} if all(_lies_apart(picture, page) for page in own_pages) else set()


def _halves(page: PrintedPage, across: bool) -> tuple[list[Hashable], list[Hashable]] | None:
    """The pictures of the left and the right column, or else the upper and the lower row, if there are just two."""
    starts = [rect.left / page.rects[0].width if across else rect.top / page.rects[0].height for rect in page.rects]
    first = [one for one, start in zip(page.pictures, starts, strict=True) if start < min(starts) + _IN_LINE]
    second = [one for one, start in zip(page.pictures, starts, strict=True) if start > max(starts) - _IN_LINE]
    return (first, second) if len(first) == len(second) == len(starts) / 2 else None


def _few_pictures_beside_the_fronts(pages: _Pages) -> set[Hashable]:
    """Folded sheets of a game with several backs."""
    for across in (True, False):
        halves = [pair for page in pages if (pair := _halves(page, across))]
        if len(halves) < max(2, _MOST_OF_THE_FILE * len(pages)):
            continue
        first, second = ({picture for pair in halves for picture in pair[side]} for side in (0, 1))
        backs, fronts = sorted((first, second), key=len)
        if _FEW_BACKS * len(backs) <= len(fronts) and backs.isdisjoint(fronts):
            return backs
    return set()


def _fills_end_pages(picture: Hashable, pages: _Pages) -> bool:
    """Whether the picture has the last pages to itself, fills one of them, and appears nowhere else."""
    own_pages = list(takewhile(lambda page: page.only_picture == picture, reversed(pages)))
    fronts = pages[: len(pages) - len(own_pages)]
    if not own_pages or not fronts or picture in _all_pictures(fronts):
        return False
    fullest = max(len(page.pictures) for page in own_pages)
    if fullest < 2 or fullest < max(len(page.pictures) for page in fronts):
        return False
    # Where each card has pages of its own, the last card is no different, unless it has more of them.
    pages_of_fronts = Counter(page.only_picture for page in fronts)
    return None in pages_of_fronts or len(own_pages) > max(pages_of_fronts.values())


def _after_the_fronts(pages: _Pages) -> set[Hashable]:
    pictures = _all_pictures(pages)
    last = pictures[-1]
    run = len(list(takewhile(lambda picture: picture == last, reversed(pictures))))
    fronts = pictures[:-run]
    one_for_each_front = run == len(fronts) >= _LEAST_RUN and last not in fronts and len(set(fronts)) > 1
    return {last} if one_for_each_front or _fills_end_pages(last, pages) else set()


def _before_the_fronts(pages: _Pages) -> set[Hashable]:
    """Only where no card is repeated, since a first page may well hold the copies of a first card."""
    first = pages[0].pictures[0]
    fronts = [picture for picture in _all_pictures(pages) if picture != first]
    return {first} if len(set(fronts)) == len(fronts) and _fills_end_pages(first, pages[::-1]) else set()


_PATTERNS: list[tuple[Callable[[_Pages], set[Hashable]], str]] = [  # the surest first
    (_by_file_name, "fills a file with that name"),
    (_mirrored_pages, "lies on pages that mirror the fronts"),
    (_one_picture_on_every_second_page, "fills every second page"),
    (_few_pictures_on_even_pages, "is repeated on the even pages"),
    (_beside_the_fronts, "lies beside each card"),
    (_few_pictures_beside_the_fronts, "is one of a few pictures that lie beside the cards"),
    (_after_the_fronts, "is repeated after the last card"),
    (_before_the_fronts, "fills the pages before the first card"),
]


def find_backs(pages: _Pages) -> Backs | None:
    """`pages` leaves out those that are empty."""
    if pages:
        for pattern, reason in _PATTERNS:
            if pictures := pattern(pages):
                return Backs(pictures, reason)
    return None


# Cards that may be backs, though their pattern is not sure enough

_LEAST_BACKS = 4
_ALIKE = 0.4  # backs differ from their usual look at most this much, where fronts differ from it by 1


def _distances(pieces: Sequence[Piece], look: np.ndarray) -> np.ndarray:
    return np.asarray(np.abs(np.array([piece.thumbnail for piece in pieces]) - look).mean(axis=1))


def _look_like_backs(with_copies: Sequence[Piece], fronts: Sequence[Piece], first_copy: Mapping[Piece, Piece]) -> bool:
    pieces = [piece for piece in with_copies if first_copy[piece] is piece]
    if len(with_copies) != len(fronts) or len(pieces) < _LEAST_BACKS:
        return False
    usual_look = np.median([piece.thumbnail for piece in pieces], axis=0)
    return bool(np.median(_distances(pieces, usual_look)) < _ALIKE * np.median(_distances(fronts, usual_look)))


def _on_every_second_page(cards: Sequence[Piece], first_copy: Mapping[Piece, Piece]) -> str | None:
    """Backs that all differ, by a number or a title, still share their design."""
    odd, even = ([card for card in cards if card.page.index % 2 == rest] for rest in (0, 1))
    for backs, fronts, back_pages, front_pages in ((even, odd, "even", "odd"), (odd, even, "odd", "even")):
        if _look_like_backs(backs, fronts, first_copy):
            return (
                f"the pictures on the {back_pages} pages were taken for cards, but look alike and may be backs. "
                f"--pages {front_pages} leaves them out"
            )
    return None


def _alone_on_last_page(cards: Sequence[Piece], distinct_count: int) -> str | None:
    """One more card would have been put on the page before, if that has room."""
    counts = list(Counter(card.page for card in cards).values())
    if len(counts) > 2 and counts[-1] == 1 and 1 < counts[-2] < max(counts):
        return (
            "the picture that has the last page to itself was taken for a card, but may be the back. "
            f"--back-is {distinct_count} makes it that"
        )
    return None


def doubt_about_backs(cards: Sequence[Piece], first_copy: Mapping[Piece, Piece]) -> str | None:
    """For the cards of one file with several pages, in which no back was found. `cards` includes the copies."""
    if len({card.page.path for card in cards}) != 1:
        return None
    doubt = _on_every_second_page(cards, first_copy)
    if not doubt and first_copy[cards[-1]] is cards[-1]:
        doubt = _alone_on_last_page(cards, len({first_copy[card] for card in cards}))
    return f"{doubt}, and --no-back confirms that there is no back." if doubt else None


# Sorting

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

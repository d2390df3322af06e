"""Pieces: which of them are blank, which show the same picture, and which are backs.

A piece is what was cut from a page, before it is known to be a card, a back, a copy or a blank.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, takewhile
from pathlib import Path, PurePosixPath

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dixit_cards.cutting.cuts import Cut, Doubt, Page
from dixit_cards.cutting.rects import area, same_size, share_inside
from dixit_cards.geometry import Rect, Size, bounds
from dixit_cards.pictures.colour import as_seen
from dixit_cards.pictures.decoding import decoded, opened, reduced
from dixit_cards.text import fold

_THUMBNAIL_SIDE = 24
_FLAT_SIDE = 128  # a piece is looked at in this size to tell whether it is flat; one small letter still shows
_FRAME_SHARE = 1 / 14  # of the short side: 4.5 mm of a poker card. A frame or cut line so near the edge is no print
_FLAT_LEVELS = 14  # of 255, by which JPEG noise makes a flat colour vary
_GREY_LEVELS = 28  # by which the red, green and blue of a grey or of cream paper differ
_SAME_COLOUR_LEVELS = 2  # by which JPEG's rounding moves a flat colour


@dataclass(frozen=True, eq=False)
class Piece:
    page: Page
    page_size: Size
    cut: Cut
    path: Path  # its picture. Pieces with the same bytes have the same path
    lossy: bool
    thumbnail: NDArray[np.uint8]
    flat_colour: NDArray[np.float64] | None  # if nothing is printed on it

    @property
    def rect(self) -> Rect:
        return self.cut.bounds_on(self.page_size)


@lru_cache(maxsize=16)  # a page of backs is one file many times
def looks_of(path: Path) -> tuple[NDArray[np.uint8], NDArray[np.float64] | None]:
    """The thumbnail and the flat colour of a piece."""
    with opened(path) as image:
        small = reduced(as_seen(image) if image.mode == "RGBA" else image, 2 * _FLAT_SIDE, aligned=True)
    inset = int(min(small.size) * _FRAME_SHARE)
    middle = (inset, inset, small.width - inset, small.height - inset)
    pixels = np.asarray(small.resize((_FLAT_SIDE, _FLAT_SIDE), Image.Resampling.BOX, middle)).reshape(-1, 3)
    thumbnail = np.asarray(small.resize((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE), Image.Resampling.BILINEAR)).ravel()
    return thumbnail, pixels.mean(axis=0) if np.ptp(pixels, axis=0).max() <= _FLAT_LEVELS else None


def blank_pieces(pieces: Sequence[Piece], papers: Sequence[NDArray[np.int16]]) -> list[Piece]:
    """Those with nothing printed on them, in white, grey or black, or in the colour of a paper or of another."""
    flat = {piece: piece.flat_colour for piece in pieces if piece.flat_colour is not None}
    colours = np.array([*flat.values(), *papers])

    def is_filler(colour: np.ndarray) -> bool:
        return bool((np.abs(colours - colour).max(axis=1) <= _SAME_COLOUR_LEVELS).sum() > 1)

    return [piece for piece, colour in flat.items() if np.ptp(colour) <= _GREY_LEVELS or is_filler(colour)]


# Comparing pieces
#
# Two copies of a card differ by JPEG noise and by part of a pixel in where they were cut. Two cards of one game may
# differ in a single digit. So thumbnails only pick the candidates, and a close look decides.
# The levels lie between those two differences, as the tests of small digits and of JPEG sheets measure them.

_CANDIDATES = 3  # the nearest thumbnails that get a close look
_THUMBNAIL_PEAK, _THUMBNAIL_MEAN = 40, 3  # levels of 255 by which the thumbnails of two copies may differ
_COLOUR_SIDE = 96  # colour is compared coarsely, as a JPEG keeps it
_ENLARGED = 2  # brightness is compared at this many times the picture's size, to allow for half a pixel
_LARGEST_SIDE = 1400  # but no larger than this
_EDGE_SHARE = 0.015  # of each side is not compared, since a neighbour or a cut line may show there
_LARGEST_SHIFT = 4  # enlarged pixels by which two copies may be out of line
_LOSSLESS_LEVELS, _LOSSY_LEVELS = 32, 44  # by which one pixel of two copies may differ

_Pixels = NDArray[np.uint8]


def _largest_excess(one: _Pixels, other: _Pixels) -> int:
    """How far any pixel of `one` is from the range of the nine pixels round its place in `other`."""

    def of_nine(pick: np.ufunc) -> _Pixels:
        rows = pick(pick(other[:-2], other[1:-1]), other[2:])
        picked: _Pixels = pick(pick(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])
        return picked

    middle = one[1:-1, 1:-1].astype(np.int16)
    return int(max((of_nine(np.minimum) - middle).max(), (middle - of_nine(np.maximum)).max()))


def _rows_in_line(one: _Pixels, other: _Pixels) -> tuple[_Pixels, _Pixels]:
    """Both without their first and last rows, and `other` moved up or down to where it matches best."""
    edge = max(_LARGEST_SHIFT, round(len(one) * _EDGE_SHARE))
    start, end = edge, len(one) - edge
    own, others = one.mean(axis=1), other.mean(axis=1)
    shifts = sorted(range(-_LARGEST_SHIFT, _LARGEST_SHIFT + 1), key=abs)
    best = min(shifts, key=lambda shift: np.std(own[start:end] - others[start + shift : end + shift]))
    return one[start:end], other[start + best : end + best]


def _match_closely(one: Image.Image, other: Image.Image, allowed_levels: int) -> bool:
    def pixels(mode: str, size: tuple[int, int]) -> list[_Pixels]:
        return [np.asarray(image.convert(mode).resize(size, Image.Resampling.BILINEAR)) for image in (one, other)]

    def match(first: _Pixels, second: _Pixels) -> bool:
        return max(_largest_excess(first, second), _largest_excess(second, first)) <= allowed_levels

    first, second = pixels("RGB", (_COLOUR_SIDE, _COLOUR_SIDE))
    if not match(first[1:-1, 1:-1], second[1:-1, 1:-1]):
        return False
    scale = min(_ENLARGED, _LARGEST_SIDE / max(one.size))
    width, height = (max(round(side * scale), _COLOUR_SIDE) for side in one.size)
    first, second = _rows_in_line(*pixels("L", (width, height)))
    return match(*_rows_in_line(first.T, second.T))


def _image_at(path: Path) -> Image.Image:
    image, _ = decoded(path)
    return image


def look_alike(one: Piece, other: Piece) -> bool:
    """From afar. Two cards that differ only in their text may pass."""
    gaps = np.abs(one.thumbnail.astype(np.int16) - other.thumbnail)
    return bool(gaps.max() <= _THUMBNAIL_PEAK and gaps.mean() <= _THUMBNAIL_MEAN and same_size(one.rect, other.rect))


def first_copies(pieces: Sequence[Piece]) -> dict[Piece, Piece]:
    """For each piece, the first one that shows the same picture. That may be the piece itself."""
    image_at = lru_cache(maxsize=_CANDIDATES + 2)(_image_at)

    def are_copies(one: Piece, other: Piece) -> bool:
        if not look_alike(one, other):
            return False
        allowed = _LOSSY_LEVELS if one.lossy or other.lossy else _LOSSLESS_LEVELS
        return _match_closely(image_at(one.path), image_at(other.path), allowed)

    if not pieces:
        return {}
    distinct: list[Piece] = []
    thumbnails = np.zeros((len(pieces), len(pieces[0].thumbnail)), np.float32)
    squares = np.zeros(len(pieces), np.float32)
    first_by_path: dict[Path, Piece] = {}
    for piece in pieces:
        if piece.path in first_by_path:
            continue
        count, own = len(distinct), piece.thumbnail - np.float32(piece.thumbnail.mean())
        # The squared distance, less a term that is the same for all. A product is far quicker than differences.
        distances = squares[:count] - 2 * thumbnails[:count] @ own
        nearest = (distinct[index] for index in np.argsort(distances)[:_CANDIDATES])
        first_by_path[piece.path] = next((other for other in nearest if are_copies(piece, other)), piece)
        if first_by_path[piece.path] is piece:
            thumbnails[count], squares[count] = own, own @ own
            distinct.append(piece)
    return {piece: first_by_path[piece.path] for piece in pieces}


# Backs
#
# They are told by where they lie: that a picture is repeated is never enough, since cards are too. A document may have
# two sides: its odd and even pages, or the halves of sheets that are folded. Each pair of pages or halves votes on
# that, so one odd page decides nothing. Otherwise one picture may fill the first or last pages.

_MAJORITY = 2 / 3  # of the pairs. The rest may be a cover or spare cards
_SAME_PLACE = 0.85  # of a card lies in the place of another: bleed of 2 mm, or a printer's shift, is allowed for
_FEW_BACKS = 3  # fronts for each design of back, at least. Two may be a deck that has each card twice
_LEAST_RUN = 3  # two equal pictures in a row are more often two copies of a card than its backs
_FAMILY = 0.6  # how far pictures of one family lie apart, where unrelated ones lie 1 apart
_FOLD_GAP = 0.15  # of a card's width lies between it and its back, at most: 10 mm for a poker card
_NAMED_BACKS = re.compile(r"(?<![a-z])(card)?back(s|sides?)?(?![a-z])")

_Group = Sequence[Piece]  # the pieces of a page, or of half a page, in reading order and without blanks
_Pair = tuple[_Group, _Group]
_Pictures = Mapping[Piece, Piece]  # for each piece, the first that shows the same picture


def _joined(groups: Sequence[_Group]) -> list[Piece]:
    return [piece for group in groups for piece in group]


def _pictures_on(page: _Group, first_copy: _Pictures) -> dict[Piece, Piece]:
    """Browsers place each copy of a back a little differently, so that one may fail the close look."""
    ((commonest, count),) = Counter(first_copy[piece] for piece in page).most_common(1)
    if count > len(page) / 2 and all(look_alike(piece, commonest) for piece in page):
        return dict.fromkeys(page, commonest)
    return {piece: first_copy[piece] for piece in page}


# Two sides


def _page_pairs(pages: Sequence[_Group], start: int = 0) -> list[_Pair]:
    return list(zip(pages[start::2], pages[start + 1 :: 2], strict=False))


def _folded_pairs(pages: Sequence[_Group]) -> Iterator[list[_Pair]]:
    """Each way to fold the sheets: by columns or by rows, once in the middle or between all neighbours."""
    for across in (True, False):
        in_the_middle: list[_Pair] = []
        in_turns: list[_Pair] = []
        for page in pages:
            rects = {piece: piece.rect if across else piece.rect.transposed for piece in page}
            lines: list[list[Piece]] = []
            for piece in sorted(page, key=lambda piece: rects[piece].left):
                if not lines or rects[piece].left - rects[lines[-1][0]].left > rects[piece].width / 2:
                    lines.append([])
                lines[-1].append(piece)
            first, second = _joined(lines[: len(lines) // 2]), _joined(lines[len(lines) // 2 :])
            if len(first) == len(second):
                in_the_middle.append((first, second))
                in_turns.append((_joined(lines[::2]), _joined(lines[1::2])))
        yield in_the_middle
        yield in_turns


def _repeated_side(pairs: Sequence[_Pair], every: _Group, pictures: _Pictures) -> set[Piece]:
    """The second of each pair, if those repeat a few pictures that no front shows."""
    second = {piece for _, backs in pairs for piece in backs}
    on_fronts = {pictures[piece] for piece in every if piece not in second}
    counts = Counter(pictures[piece] for piece in second)

    def are_backs(side: _Group) -> bool:
        shown = [pictures[piece] for piece in side]
        return on_fronts.isdisjoint(shown) and sum(counts[picture] > 1 for picture in shown) > len(shown) / 2

    voters = [(fronts, backs) for fronts, backs in pairs if len(backs) >= len(fronts) and are_backs(backs)]
    designs = {pictures[piece] for _, backs in voters for piece in backs}
    are_few = len(designs) == 1 < len(on_fronts) or _FEW_BACKS * len(designs) <= len(on_fronts)
    voting = sum(len(fronts) + len(backs) for fronts, backs in voters)
    needed = _MAJORITY * len(every) if len(voters) > 1 else len(every)
    return {piece for piece in every if pictures[piece] in designs} if are_few and voting >= needed else set()


def _matches(rects: Sequence[Rect], others: _Group) -> int:
    return sum(any(share_inside(rect, other.rect) > _SAME_PLACE for other in others) for rect in rects)


def _mirror_vote(pair: _Pair, printed: Rect) -> int:
    """1 if the second page lies behind the first only once the sheet is turned, -1 if it cannot, and otherwise 0."""
    fronts, backs = [piece.rect for piece in pair[0]], pair[1]
    turned = 0
    for frame in (Rect.at(0, 0, backs[0].page_size), printed):  # some programs mirror the cells, but not the margins
        x, y = frame.left + frame.right, frame.top + frame.bottom
        sideways = [Rect(x - rect.right, rect.top, x - rect.left, rect.bottom) for rect in fronts]
        upwards = [Rect(rect.left, y - rect.bottom, rect.right, y - rect.top) for rect in fronts]
        turned = max(turned, _matches(sideways, backs), _matches(upwards, backs))
    if turned < _MAJORITY * max(len(fronts), len(backs)):
        return -1
    return 1 if turned == len(fronts) == len(backs) > _matches(fronts, backs) else 0


def _spread(pieces: _Group) -> float:
    looks = np.array([piece.thumbnail for piece in pieces])
    return float(np.median(np.abs(looks - np.median(looks, axis=0)).mean(axis=1)))


def _are_two_families(pages: Sequence[_Group], pictures: _Pictures) -> bool:
    """Whether pages resemble the next but one far more than the next. Of two pages, one must be far more uniform."""
    if len(pages) < 4:
        is_a_pair = len(pages) == 2 and len(pages[0]) == len(pages[1])
        is_a_pair &= all(len({pictures[piece] for piece in page}) >= 4 for page in pages)
        return is_a_pair and min(map(_spread, pages)) < _FAMILY**2 * max(map(_spread, pages))
    looks = np.array([np.mean([piece.thumbnail for piece in page], axis=0) for page in pages])
    return bool(np.abs(looks[2:] - looks[:-2]).mean() < _FAMILY * np.abs(looks[1:] - looks[:-1]).mean())


# One picture at an end


def _fills_last_pages(pages: Sequence[_Group], pictures: _Pictures) -> bool:
    """Whether the last picture is on no front, and has a full page to itself or a copy for each front."""
    every = [pictures[piece] for piece in _joined(pages)]
    run = len(list(takewhile(lambda picture: picture is every[-1], reversed(every))))
    fronts = every[:-run]
    if not fronts or every[-1] in fronts:
        return False
    if run == len(fronts) >= _LEAST_RUN and len(set(fronts)) > 1:
        return True
    shown = [frozenset(pictures[piece] for piece in page) for page in pages]
    own = [page for page, its in zip(pages, shown, strict=True) if its == {every[-1]}]
    others = Counter(shown[: len(pages) - len(own)])
    if max(map(len, own), default=0) < max(2, *map(len, pages)) or run > len(_joined(own)):
        return False
    # Where each card has pages of its own, the last card is no different, unless it has more of them.
    return any(len(its) > 1 for its in others) or len(own) > max(others.values())


def _at_an_end(pages: Sequence[_Group], pictures: _Pictures) -> set[Piece]:
    """At the start only where no card is repeated, since a first page may well hold the copies of a first card."""
    every = _joined(pages)
    last, first = ({piece for piece in every if pictures[piece] is pictures[end]} for end in (every[-1], every[0]))
    if _fills_last_pages(pages, pictures):
        return last
    has_no_copies = len({pictures[piece] for piece in every}) == len(every) - len(first) + 1
    return first if has_no_copies and _fills_last_pages([page[::-1] for page in pages[::-1]], pictures) else set()


# The verdict


def _doubt_of_one_back(pages: Sequence[_Group], pictures: _Pictures) -> tuple[str, str] | None:
    one, *others = every = _joined(pages)
    is_a_pair = len(pages) == 1 and len(every) == 2 and one.page.number is not None
    if is_a_pair and area(one.rect.grown(_FOLD_GAP * one.rect.width).overlap(others[0].rect)) > 0:
        return "two pictures lie edge to edge, and may be two cards, or a card and its back", "2"
    last = pages[-1][0]
    had_room_before = len(pages) > 2 and len(pages[-1]) == 1 < len(pages[-2]) == min(map(len, pages[:-1]))
    if had_room_before and len(pages[-2]) < len(pages[0]) and pictures[last] is last:
        return "the picture that has the last page to itself may be the back", str(len(set(pictures.values())))
    return None


def find_backs(
    name: str, pieces: Sequence[Piece], first_copy: _Pictures, has_back: bool
) -> tuple[dict[Piece, Piece], Doubt | None]:
    """Each piece that is a back, with the first that shows the same. `pieces` leaves out the blanks."""
    pages = [list(page) for _, page in groupby(pieces, lambda piece: piece.page.name)]
    pictures = {piece: picture for page in pages for piece, picture in _pictures_on(page, first_copy).items()}
    backs, doubt = _verdict(name, pages, pictures, has_back) if pages else (set(), None)
    return {piece: pictures[piece] for piece in pieces if piece in backs}, doubt


def _verdict(
    name: str, pages: Sequence[_Group], pictures: _Pictures, has_back: bool
) -> tuple[set[Piece], Doubt | None]:
    every, pairs = _joined(pages), _page_pairs(pages)
    named = [piece for piece in every if _NAMED_BACKS.search(fold(PurePosixPath(piece.page.source).stem))]
    if len(named) > 1 and len({pictures[piece] for piece in named}) == 1:
        return set(named), None
    folded = [one for one in _folded_pairs(pages) if len(one) > 1 or (one and len(one[0][0]) >= _LEAST_RUN)]
    after_a_cover = [_page_pairs(pages, 1)] if len(pages) > 4 else []
    for sides in (pairs, *after_a_cover, *folded):
        for way_round in (sides, [(second, first) for first, second in sides]):
            if backs := _repeated_side(way_round, every, pictures):
                return backs, None

    odd, even = _joined(pages[::2]), _joined(pages[1::2])
    votes = Counter(_mirror_vote(pair, bounds(piece.rect for piece in every)) for pair in pairs)
    shared = {pictures[piece] for piece in odd} & {pictures[piece] for piece in even}
    may_be_sides = (
        pairs and votes[0] + votes[1] >= _MAJORITY * len(pairs) and len(shared) <= len(even) * (1 - _MAJORITY)
    )
    is_mirrored = may_be_sides and votes[1] > votes[-1] and len(pages) % 2 == 0 and not shared
    if is_mirrored and _spread(odd) >= _FAMILY**2 * _spread(even):  # or else the backs may come first
        return set(even), None
    if backs := _at_an_end(pages, pictures):
        return backs, None
    no_back = "--no-back takes every picture for a card"
    if is_mirrored or (may_be_sides and _are_two_families(pages, pictures)):
        cause = f"{name}: the odd and the even pages form two families, so one may be the backs"
        has_pages = every[0].page.number is not None
        ways = ("--pages odd takes the odd pages", "--pages even takes the even pages") if has_pages else ()
        return set(), Doubt(cause, (*ways, no_back))
    if not has_back and (doubt := _doubt_of_one_back(pages, pictures)):
        return set(), Doubt(f"{name}: {doubt[0]}", (f"--back-is {doubt[1]} makes it the back", no_back))
    return set(), None

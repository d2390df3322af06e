"""Finding the cards on a page that is one picture, by its pixels alone. Lengths are in points unless they say px."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dixit_cards.cutting.gutters import Mask, Span, border_colour, ink_mask, runs_of
from dixit_cards.cutting.marks import Line, cells_between_marks
from dixit_cards.cutting.rects import (
    POINTS_PER_MM,
    area,
    is_card_shaped,
    long_side,
    of_the_main_size,
    share_covered,
    short_side,
)
from dixit_cards.geometry import Rect, Size

PIXELS_PER_POINT = 2  # of the picture that is searched

_PX_PER_MM = POINTS_PER_MM * PIXELS_PER_POINT
_LONG_RUN_PX = round(20 * _PX_PER_MM)  # ink this long in a straight line is a card or a rule, not a letter
_MARK_PX = round(1.5 * _PX_PER_MM)  # the shortest crop mark
_BESIDE_MARK_PX = 3  # this far to each side, a crop mark has blank paper
_EDGE_PX = 4  # the depth of a block's edge
_STRAIGHT_EDGE = 0.6  # the share of an edge that is ink. Round corners and white in the art take the rest
_SEAM_STEP = 24  # levels of 255 by which the colour jumps where two cards meet
_BORDER_SHARE = 0.85  # of a seam has one colour, where the borders of two cards meet
_SEAM_SHARE = 0.55  # of a seam's inked length shows that jump
_LEAST_SEAM_INK = 0.25  # of its length; a last page may be partly empty
_SINGLE_CARD_PX = 135 * _PX_PER_MM  # a longer block may be several cards that touch
_NARROWEST_CARD_PX = 38 * _PX_PER_MM
_LONGEST_CARD = 1.85  # in short sides; a tarot card is 1.7
_LONE_CARD_SHARE = 0.5  # of the page. A larger block alone may be a picture with a border
_MARKED_SHARE = 0.6  # of a block lies within its crop marks; the rest is bleed
_STRAY_INK_PX = 12 * _PX_PER_MM**2  # about one small word
_BLEED_PX = round(_PX_PER_MM)
_PALE_CARD_INK = 0.05  # of a pale card is ink, at least
_PALE_CARD_REACH = 0.7  # of its width and of its height lies between the outermost ink
_GRAZED = 0.05  # of a cell may lie in its neighbours


@dataclass(frozen=True)
class FlatCards:
    cells: list[Rect]
    ink_left_out: bool  # there is print outside the cells, besides crop marks and bleed


def _in_long_runs(ink: Mask, length: int) -> Mask:
    """The ink that is part of a run of at least `length` pixels from top to bottom."""

    def sums_of_windows(mask: Mask) -> NDArray[np.int32]:
        totals = np.cumsum(np.pad(mask, ((1, 0), (0, 0))), axis=0, dtype=np.int32)
        return totals[length:] - totals[:-length]

    if len(ink) < length:
        return np.zeros_like(ink)
    run_starts = sums_of_windows(ink) == length
    return sums_of_windows(np.pad(run_starts, ((length - 1, length - 1), (0, 0)))) > 0


def _extent(inked: Mask | np.bool_) -> Span | None:
    runs = runs_of(inked)
    return Span(runs[0].start, runs[-1].end) if runs else None


def _slices(rect: Rect) -> tuple[slice, slice]:
    return slice(max(0, int(rect.top)), int(rect.bottom)), slice(max(0, int(rect.left)), int(rect.right))


def _has_straight_edges(ink: Mask) -> bool:
    edges = (ink[:_EDGE_PX], ink[-_EDGE_PX:], ink.T[:_EDGE_PX], ink.T[-_EDGE_PX:])
    return all(edge.any(axis=0).mean() >= _STRAIGHT_EDGE for edge in edges)


def _blocks(ink: Mask) -> Iterator[Rect]:
    """Each card, or group of cards that touch, in pixels. Text and the ends of cut lines are no part of one."""
    upright, level = _in_long_runs(ink, _LONG_RUN_PX), _in_long_runs(ink.T, _LONG_RUN_PX).T
    for band in runs_of(upright.any(axis=1)):
        for part in runs_of(level[band.start : band.end].any(axis=0)):
            window = _slices(Rect(part.start, band.start, part.end, band.end))
            across, down = _extent(upright[window].any(axis=0)), _extent(level[window].any(axis=1))
            if across and down and min(across.length, down.length) >= _LONG_RUN_PX:
                yield Rect(across.start, down.start, across.end, down.end).moved(part.start, band.start)


def _is_seam(pixels: NDArray[np.int16], ink: Mask, x: int) -> bool:
    """Whether two cards meet near this column: the colour jumps along it, or it runs in a border of one colour."""
    near = slice(x - _EDGE_PX, x + _EDGE_PX + 1)
    inked = ink[:, near].any(axis=1)
    if inked.mean() < _LEAST_SEAM_INK:
        return False
    strip = pixels[inked, near]
    jumps = np.abs(strip[:, 2:] - strip[:, :-2]).max(axis=2) > _SEAM_STEP
    in_border = np.abs(strip - np.median(strip[:, _EDGE_PX], axis=0)).max(axis=(1, 2)) <= _SEAM_STEP
    return bool(jumps.mean(axis=0).max() >= _SEAM_SHARE or in_border.mean() >= _BORDER_SHARE)


def _column_counts(pixels: NDArray[np.int16], ink: Mask) -> list[int]:
    """Each number of equal columns that has a seam between all neighbours."""
    width = ink.shape[1]
    return [
        count
        for count in range(1, int(width / _NARROWEST_CARD_PX) + 1)
        if all(_is_seam(pixels, ink, round(width * seam / count)) for seam in range(1, count))
    ]


def _split(block: Rect, pixels: NDArray[np.int16], ink: Mask) -> list[Rect]:
    """The cards of a block. Empty if it is neither one card nor cards that touch."""
    pixels, ink = pixels[_slices(block)], ink[_slices(block)]
    if long_side(block) <= _SINGLE_CARD_PX and long_side(block) <= _LONGEST_CARD * short_side(block):
        return [block] if _has_straight_edges(ink) else []
    grids = []
    for rows in _column_counts(pixels.transpose(1, 0, 2), ink.T):
        for columns in _column_counts(pixels, ink):
            size = Size(block.width / columns, block.height / rows)
            is_whole = columns == rows == 1
            if max(size) <= _LONGEST_CARD * min(size) and (not is_whole or _has_straight_edges(ink)):
                corners = ((column * size.width, row * size.height) for row in range(rows) for column in range(columns))
                grids.append([Rect.at(block.left + x, block.top + y, size) for x, y in corners])

    def merit(cells: list[Rect]) -> tuple[bool, bool, int]:
        """A line across the middle of each card would also pass for a seam, but makes halves that lie flat."""
        return len(cells) > 1, cells[0].height >= cells[0].width, len(cells)

    return max(grids, key=merit, default=[])


def _upright_marks(ink: Mask) -> Mask:
    beside = np.roll(ink, _BESIDE_MARK_PX, axis=1) | np.roll(ink, -_BESIDE_MARK_PX, axis=1)
    return _in_long_runs(ink & ~beside, _MARK_PX)


def _as_lines(marks: Mask, upright: bool) -> Iterator[Line]:
    for stroke in runs_of(marks.any(axis=0)):
        if extent := _extent(marks[:, stroke.start : stroke.end].any(axis=1)):
            middle = (stroke.start + stroke.end) / 2 / PIXELS_PER_POINT
            yield Line(upright, middle, extent.start / PIXELS_PER_POINT, extent.end / PIXELS_PER_POINT)


def _in_points(rect: Rect) -> Rect:
    return Rect(*(side / PIXELS_PER_POINT for side in rect))


def _in_pixels(rect: Rect) -> Rect:
    return rect.scaled(PIXELS_PER_POINT)


def _made_equal(cells: Sequence[Rect]) -> list[Rect]:
    """All at one size, and a pixel smaller than they were found, since the outermost pixel is partly paper."""
    short, long = (median(map(side, cells)) - 2 / PIXELS_PER_POINT for side in (short_side, long_side))
    equal = []
    for cell in cells:
        size = Size(short, long) if cell.width <= cell.height else Size(long, short)
        equal.append(
            Rect.at(cell.left + (cell.width - size.width) / 2, cell.top + (cell.height - size.height) / 2, size)
        )
    return equal


def _grid_starts(starts: Sequence[float], side: float) -> list[float]:
    """Where the columns or rows begin, with those that are missing between two that were found."""
    found: list[float] = []
    for start in sorted(starts):
        if not found or start - found[-1] > side / 2:
            found.append(start)
    missing = []
    for before, after in pairwise(found):
        steps = int((after - before) / side + _GRAZED)
        missing += [before + (after - before) * step / steps for step in range(1, steps)]
    return found + missing


def _holds_a_card(ink: Mask) -> bool:
    across, down = _extent(ink.any(axis=0)), _extent(ink.any(axis=1))
    if not across or not down or ink.mean() < _PALE_CARD_INK:
        return False
    height, width = ink.shape
    return bool(min(across.length / width, down.length / height) >= _PALE_CARD_REACH)


def _pale_cards(cells: Sequence[Rect], ink: Mask) -> list[Rect]:
    """The gaps in the grid of `cells` that hold ink. A card with much white at its edge has no outline to find."""
    size = Size(median(cell.width for cell in cells), median(cell.height for cell in cells))
    pale: list[Rect] = []
    for top in _grid_starts([cell.top for cell in cells], size.height):
        for left in _grid_starts([cell.left for cell in cells], size.width):
            gap = Rect.at(left, top, size)
            if share_covered(gap, [*cells, *pale]) < _GRAZED and _holds_a_card(ink[_slices(_in_pixels(gap))]):
                pale.append(gap)
    return pale


def find_flat_cards(page: Image.Image) -> FlatCards | None:
    """Cards of one size on plain paper. `page` is in RGB at PIXELS_PER_POINT. None if it does not look like that."""
    paper = border_colour(page)
    if paper is None:
        return None
    pixels, ink = np.asarray(page, np.int16), ink_mask(page, paper)
    blocks = list(_blocks(ink))
    if not blocks:
        return None
    outside = ink.copy()
    for block in blocks:
        outside[_slices(block.grown(1))] = False
    upright_marks, level_marks = _upright_marks(outside), _upright_marks(outside.T)
    marks = [*_as_lines(upright_marks, upright=True), *_as_lines(level_marks, upright=False)]
    cells = cells_between_marks(marks)
    if any(share_covered(_in_points(block), cells) < _MARKED_SHARE for block in blocks):
        found = [_in_points(cell) for block in blocks for cell in _split(block, pixels, ink)]
        cells = of_the_main_size([cell for cell in found if is_card_shaped(cell)])
    if not cells:
        return None
    page_area = page.width * page.height / PIXELS_PER_POINT**2
    if len(cells) == 1 and (len(blocks) > 1 or area(cells[0]) > _LONE_CARD_SHARE * page_area):
        return None

    pale = _pale_cards(cells, ink)
    cells = cells + pale
    stray = ink & ~upright_marks & ~level_marks.T
    for card in pale:
        stray[_slices(_in_pixels(card).grown(_BLEED_PX))] = False
    for block in blocks:
        if share_covered(_in_points(block), cells) > 0:
            stray[_slices(block.grown(_BLEED_PX))] = False
    return FlatCards(_made_equal(cells), bool(stray.sum() > _STRAY_INK_PX))

"""Where the cells of a grid are on a sheet that may have margins, gutters and a title. Lengths are in pixels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dixit_cards.cards import CARD_SIZE_MM
from dixit_cards.geometry import Rect

Mask = NDArray[np.bool_]
Colour = NDArray[np.int16]
_Shares = NDArray[np.float64]

_INK_LEVELS = 28  # a pixel that differs from the paper by more levels of 255 is ink, and not JPEG noise
_PLAIN_EDGE = 0.9  # the share of a line of pixels that has the paper's colour, if the line is paper
_DUST = 0.08  # a line with no more ink than this share of the fullest line holds only dust or crop marks
_STRAIGHT_EDGE = 0.5  # within a few lines of a card's edge, the ink reaches this share
_THIN_BORDER = 0.06  # of a cell's side
_SHORTEST_CARD = 0.25  # of an even cell's side. A shorter run of ink is text
_ALIKE_RUNS = 0.97  # the shortest run over the longest, where each is one card
_LOST_INK_WEIGHT = 3  # cutting art away is this much worse than keeping paper
_THIN_LINE = 0.012  # of a cell's side
_RULE = 0.25  # the least share of ink in a rule; on a last sheet it may run round a single row
_WHITE, _BLACK = 230, 25  # levels of 255
_EXACT_SHAPE = 0.01
_BAND_ROWS = 256  # a large sheet is measured in bands, to bound the memory


class Span(NamedTuple):
    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start


@dataclass(frozen=True)
class Cells:
    rects: list[Rect]  # in reading order, all of one size. Rows and columns after the last card may be missing
    paper: Colour | None  # the colour of the margins and gutters, if there are any
    fits: bool = True  # False if the sheet has margins, but this grid does not fit between them
    title_left_out: bool = False
    is_swapped: bool = False  # the sheet seems to have as many columns as rows were named, and the reverse


@dataclass(frozen=True)
class _Division:
    """The columns of a sheet, or its rows."""

    spans: list[Span]
    fits: bool = True
    border: float | None = None  # its share of an even cell, if paper lies equally on both sides of each card
    title_left_out: bool = False


def runs_of(inked: Mask | np.bool_) -> list[Span]:
    changes = np.flatnonzero(np.diff(inked, prepend=False, append=False))
    return [Span(int(start), int(end)) for start, end in changes.reshape(-1, 2)]


def ink_mask(image: Image.Image, paper: Colour) -> Mask:
    inked: Mask = np.abs(np.asarray(image.convert("RGB")) - paper).max(axis=2) > _INK_LEVELS
    return inked


def _plain_colour(image: Image.Image, strips: Sequence[tuple[int, int, int, int]]) -> Colour | None:
    pixels = np.concatenate([np.asarray(image.crop(strip).convert("RGB")).reshape(-1, 3) for strip in strips])
    colour: Colour = np.median(pixels, axis=0).astype(np.int16)
    has_colour = np.abs(pixels - colour).max(axis=1) <= _INK_LEVELS
    return colour if has_colour.mean() > _PLAIN_EDGE else None


def border_colour(image: Image.Image) -> Colour | None:
    """The one colour all round the picture's edge, if there is one."""
    width, height = image.size
    edges = [(0, 0, width, 1), (0, height - 1, width, height), (0, 0, 1, height), (width - 1, 0, width, height)]
    return _plain_colour(image, edges)


def _first_gutter_colour(image: Image.Image, columns: int, rows: int) -> Colour | None:
    x, y = image.width // columns, image.height // rows
    return _plain_colour(image, [(x - 1, 0, x, image.height) if columns > 1 else (0, y - 1, image.width, y)])


def _ink_shares(image: Image.Image, paper: Colour, within: Span) -> tuple[_Shares, _Shares]:
    """The ink in each column of pixels and in each row, as a share of the fullest. Only rows `within` count."""
    by_column, by_row = np.zeros(image.width), np.zeros(image.height)
    for top in range(within.start, within.end, _BAND_ROWS):
        band = ink_mask(image.crop((0, top, image.width, min(top + _BAND_ROWS, within.end))), paper)
        by_column += band.sum(axis=0)
        by_row[top : top + len(band)] = band.sum(axis=1)
    return by_column / max(by_column.max(), 1), by_row / max(by_row.max(), 1)


def _equal_spans(start: int, end: int, count: int, gutter: int = 0) -> list[Span]:
    pitch = (end - start + gutter) / count
    starts = (round(start + index * pitch) for index in range(count))
    return [Span(first, first + int(pitch - gutter)) for first in starts]


def _card_runs(runs: Sequence[Span], shortest: float) -> list[Span]:
    """Leaves out a title or footer: short runs before and after all the long ones.

    If there are short runs between the long ones too, all are captions, and the nearest are kept.
    """
    long = [index for index, run in enumerate(runs) if run.length >= shortest]
    if not long:
        return []
    first, last = long[0], long[-1]
    if last - first + 1 > len(long):
        widest_gap = max(after.start - before.end for before, after in pairwise(runs[first : last + 1]))
        while first > 0 and runs[first].start - runs[first - 1].end <= widest_gap:
            first -= 1
        while last + 1 < len(runs) and runs[last + 1].start - runs[last].end <= widest_gap:
            last += 1
    return list(runs[first : last + 1])


def _misfit(inked: Mask, spans: Sequence[Span], ink_end: int) -> int | None:
    """How badly these cells match the ink, in lines of pixels. None if they cannot be the cells at all."""
    slack = 2 + spans[0].length // 100  # for rounding, and for the blur of a JPEG
    miss_at_end = min(abs(span.end - ink_end) for span in spans)
    gutters = (inked[before.end + slack : max(after.start - slack, 0)] for before, after in pairwise(spans))
    if miss_at_end > slack or any(gutter.any() for gutter in gutters):
        return None
    covered = np.zeros(len(inked), bool)
    for span in spans:
        covered[span.start : span.end] = True
    lost_ink, kept_paper = (inked & ~covered).sum(), (covered & ~inked)[:ink_end].sum()
    return int(_LOST_INK_WEIGHT * lost_ink + kept_paper) + miss_at_end


def _candidates(runs: Sequence[Span], count: int, size: int) -> Iterator[list[Span]]:
    """The divisions worth trying. Of two that fit equally, the earlier wins."""
    start, ink_end, pitch = runs[0].start, runs[-1].end, size // count
    longest = max(run.length for run in runs)
    each_run_is_a_card = _are_alike(runs) and pitch / 2 < longest <= pitch
    as_they_lie = [Span(min(run.start, size - longest), min(run.start + longest, size)) for run in runs]
    if each_run_is_a_card and len(runs) < count:
        yield as_they_lie
    # The last cells may be empty, so the far margin may be as wide as the near one, whatever the ink says.
    for end in (max(ink_end, size - start), ink_end):
        for gutter in range(pitch // 2 if count > 1 else 1):
            spans = _equal_spans(start, end, count, gutter)
            if spans[0].length > 0:
                yield spans
    if each_run_is_a_card and len(runs) == count:
        yield as_they_lie


def _are_alike(runs: Sequence[Span]) -> bool:
    return min(run.length for run in runs) > _ALIKE_RUNS * max(run.length for run in runs)


def _border_share(spans: Sequence[Span], even: Sequence[Span]) -> float | None:
    """Whether each card lies at the same place within its even cell, with paper on both sides, and how much."""
    slack = 3 + even[0].length / 50
    before = [span.start - cell.start for span, cell in zip(spans, even, strict=False)]
    after = [cell.end - span.end for span, cell in zip(spans, even, strict=False)]
    if min(before) <= 0 or min(after) < 0 or max(before) - min(before) > slack:
        return None
    return max(before[0], after[0]) / even[0].length


def _between_rules(ink: _Shares, count: int) -> list[Span] | None:
    """The cells of cards that have the paper's colour, and only an outline or rules round them."""
    size = len(ink)
    thin = 2 + _THIN_LINE * size / count
    rules = [run for run in runs_of(ink > _RULE) if run.length <= thin]
    inked = runs_of(ink > _DUST)
    if len(rules) <= count or rules[0].start > inked[0].start + thin:
        return None
    near_rule = np.zeros(size + 1, bool)
    for rule in rules:
        near_rule[max(0, rule.start - round(thin)) : rule.end + round(thin)] = True
    start, end = rules[0].end, rules[-1].start
    fitting = []
    for gutter in range((end - start) // count // 2):
        spans = _equal_spans(start, end, count, gutter)
        if all(near_rule[span.start] and near_rule[span.end] for span in spans):
            ink_outside = sum(ink[span.start - 1] + ink[span.end] for span in spans)
            ink_inside = sum(ink[span.start] + ink[span.end - 1] for span in spans)
            fitting.append((ink_outside - ink_inside, spans))
    _, best = max(fitting, key=lambda scored: scored[0], default=(0, None))
    return best


def _without_seams(inked: Mask, even: Sequence[Span]) -> Mask:
    """A thin line where two even cells meet is a cut line, or the gap between round corners. It is no art."""
    thin = 2 + _THIN_LINE * even[0].length
    seams = [0, *(span.end for span in even)]
    cleaned = inked.copy()
    for run in runs_of(inked):
        if run.length <= thin and any(abs(run.start - seam) <= thin for seam in seams):
            cleaned[run.start : run.end] = False
    return cleaned


def _divide(ink: _Shares, count: int) -> _Division:
    size = len(ink)
    even, pitch = _equal_spans(0, size, count), size // count
    inked = _without_seams(ink > _DUST, even)
    if ruled := _between_rules(ink, count):
        return _Division(ruled, border=_border_share(ruled, even))
    all_runs = runs_of(inked)
    runs = _card_runs(all_runs, _SHORTEST_CARD * pitch)
    if not runs:
        return _Division(even, border=0)
    start, ink_end = runs[0].start, runs[-1].end
    edge_depth = 4 + pitch // 50  # reaches past a round corner
    if ink[start : start + edge_depth].max() < _STRAIGHT_EDGE:
        return _Division(even, border=0)  # art on a plain ground, and no card's edge
    if len(runs) > count > 1 and _are_alike(runs):
        return _Division(even, fits=False)

    inked[:start] = inked[ink_end:] = False
    scored = ((_misfit(inked, spans, ink_end), spans) for spans in _candidates(runs, count, size))
    fitting = [(misfit, spans) for misfit, spans in scored if misfit is not None]
    if not fitting:
        return _Division(even, fits=start <= _THIN_BORDER * pitch, border=0)
    _, best = min(fitting, key=lambda scored: scored[0])
    spans = [span for span in best if span.start < ink_end]
    return _Division(spans, border=_border_share(spans, even), title_left_out=len(runs) < len(all_runs))


def _is_cards_own_border(paper: Colour, columns: _Division, rows: _Division) -> bool:
    """A band that runs equally round every card may be their border, and not the sheet's gutter."""
    if columns.border is None or rows.border is None:
        return False
    if max(columns.border, rows.border) <= _THIN_BORDER:
        return True
    if paper.min() > _WHITE or paper.max() < _BLACK:
        return False
    # A wide, coloured band is a border too, unless it lies round cards that are complete without it.
    shape = columns.spans[0].length / rows.spans[0].length
    return abs(shape / (CARD_SIZE_MM.width / CARD_SIZE_MM.height) - 1) > _EXACT_SHAPE


def _rects(columns: Sequence[Span], rows: Sequence[Span]) -> list[Rect]:
    return [Rect(column.start, row.start, column.end, row.end) for row in rows for column in columns]


def find_cells(image: Image.Image, columns: int, rows: int) -> Cells:
    even = _rects(_equal_spans(0, image.width, columns), _equal_spans(0, image.height, rows))
    paper = border_colour(image)
    if paper is None:
        paper = _first_gutter_colour(image, columns, rows)
    if paper is None:
        return Cells(even, None)
    _, by_row = _ink_shares(image, paper, Span(0, image.height))
    down = _divide(by_row, rows)
    by_column, _ = _ink_shares(image, paper, Span(down.spans[0].start, down.spans[-1].end))  # without the title
    across = _divide(by_column, columns)
    fits = across.fits and down.fits
    if _is_cards_own_border(paper, across, down):
        return Cells(even, None, fits)
    return Cells(_rects(across.spans, down.spans), paper, fits, across.title_left_out or down.title_left_out)

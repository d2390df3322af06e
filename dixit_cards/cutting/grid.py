"""The one finder of grids from pixels. Columns and rows may be given. Lengths are in pixels.

A sheet is boiled down to two profiles, one across and one down, and each is divided into equal spans by itself.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dixit_cards.cards import CARD_SIZE_MM
from dixit_cards.cutting.marks import Line, cells_between_marks
from dixit_cards.cutting.rects import share_covered
from dixit_cards.geometry import POINTS_PER_MM, Rect, Size

Mask = NDArray[np.bool_]
Colour = NDArray[np.int16]
_Shares = NDArray[np.float64]

_INK_LEVELS = 28  # of 255, chosen by eye above JPEG's noise beside an edge. More is ink, or a jump in colour
_SAMPLES = 400  # along each line of pixels: on A4, two or three for each letter
_PLAIN = 0.9  # of a line has one colour, if it is paper or a border. Chosen by eye
_DUST = 0.08  # of the fullest line's ink: a crop mark of 10 mm at each end of 260 mm
_HALF = 0.5  # of a line shows a card's edge or a seam: a majority, since cells may be empty
_THIN_BORDER = 0.06  # of a cell's side: the 3.5 mm round a poker card
_THIN_LINE = 0.012  # of a cell's side: a rule of two points on a poker card
_SHORTEST_CARD = 0.25  # of an even cell's side. A shorter run of ink is a title or a footer. Chosen by eye
_ALIKE = 0.03  # by which the lengths of equal cards differ, as they are measured here. Chosen by eye
_LOST_INK_WEIGHT = 3  # cutting art away is this much worse than keeping paper. Chosen by eye; 1 fails on JPEG sheets
_RULE = 0.25  # the least share of ink in a rule; on a last sheet it may run round one row of four
_WHITE, _BLACK = 230, 25  # within _INK_LEVELS of the pure colour
_NEAR_PX = 3  # rounding and JPEG's blur move an edge this far


class Span(NamedTuple):
    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start


def _runs_of(inked: Mask | np.bool_) -> list[Span]:
    changes = np.flatnonzero(np.diff(inked, prepend=False, append=False))
    return [Span(int(start), int(end)) for start, end in changes.reshape(-1, 2)]


def _differ(one: NDArray[np.int16], other: NDArray[np.int16]) -> Mask:
    gaps = np.abs(one - other)
    differs: Mask = np.maximum(np.maximum(gaps[..., 0], gaps[..., 1]), gaps[..., 2]) > _INK_LEVELS
    return differs


# Profiles


@dataclass(frozen=True)
class _Profile:
    """A value for each column of pixels, or for each row."""

    ink: _Shares  # as a share of the fullest line
    jumps: Mask  # the colour jumps across the line
    is_plain: Mask  # the line is printed in one colour and crosses nothing, as where two borders meet
    is_across: bool

    @classmethod
    def of(cls, image: Image.Image, paper: Colour | None, within: Span, across: bool) -> "_Profile":
        """Only the part of each line that lies `within` counts."""
        count = min(_SAMPLES, within.length)
        if across:
            size, box = (image.width, count), (0, within.start, image.width, within.end)
        else:
            size, box = (count, image.height), (within.start, 0, within.end, image.height)
        pixels = np.asarray(image.resize(size, Image.Resampling.NEAREST, box).convert("RGB"), np.int16)
        lines = pixels.transpose(1, 0, 2) if across else pixels
        inked = np.ones(lines.shape[:2], bool) if paper is None else _differ(lines, paper)
        ink = inked.sum(axis=1) / max(inked.sum(axis=1).max(), 1)
        jumps = np.pad(_differ(lines[2:], lines[:-2]).sum(axis=1), 1) >= _HALF * max(inked.sum(axis=1).max(), 1)
        has_one_colour = 1 - _differ(lines, np.median(lines, axis=1, keepdims=True).astype(np.int16)).mean(axis=1)
        crossed = _differ(lines[:, 1:], lines[:, :-1]).sum(axis=1)
        is_printed = ink > _RULE
        fewest = crossed[is_printed].min(initial=count)
        return cls(ink, jumps, is_printed & (has_one_colour > 1 - _RULE) & (crossed <= fewest + 2), across)

    @property
    def printed(self) -> Span:
        """Without a title above or a footer below."""
        size = len(self.ink)
        runs, rules = _runs_of(self.ink > _DUST), _runs_of(self.ink > _PLAIN)
        if not self.is_across:
            runs = _card_runs(runs, size / 10)
        if len(rules) > 1 and all(rules[0].start <= run.start and run.end <= rules[-1].end for run in runs):
            runs = rules  # round cards of the paper's colour
        return Span(runs[0].start, runs[-1].end) if runs else Span(0, size)

    def seams(self, spans: Sequence[Span]) -> int:
        """How well neighbours are parted, at worst: 2 by a gutter or a jump, 1 by a plain line, 0 not at all."""

        def seam(before: Span, after: Span) -> int:
            near = slice(max(0, before.end - _NEAR_PX), after.start + _NEAR_PX)
            is_gutter = after.start > before.end + 1 and (self.ink[near] <= _DUST).any()
            return 2 if is_gutter or self.jumps[near].any() else int(self.is_plain[near].any())

        return min((seam(*pair) for pair in pairwise(spans)), default=2)


def _paper_colour(image: Image.Image, grid: tuple[int, int] | None) -> Colour | None:
    """That of the margins, or else that of the first gutter."""
    width, height = image.size
    sides, ends = [(0, 0, 1, height), (width - 1, 0, width, height)], [(0, 0, width, 1), (0, height - 1, width, height)]
    places = [sides + ends, sides, ends]
    if grid:
        x, y = width // grid[0], height // grid[1]
        places.append([(x - 1, 0, x, height) if grid[0] > 1 else (0, y - 1, width, y)])
    for strips in places:
        pixels = np.concatenate([np.asarray(image.crop(box).convert("RGB"), np.int16).reshape(-1, 3) for box in strips])
        colour: Colour = np.median(pixels, axis=0).astype(np.int16)
        if 1 - _differ(pixels, colour).mean() > _PLAIN:
            return colour
    return None


# Dividing one profile into a known number of spans


@dataclass(frozen=True)
class _Division:
    spans: list[Span]  # those after the last card may be missing
    fits: bool = True
    border: float | None = None  # its share of an even cell, if paper lies equally on both sides of each card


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
    return min(run.length for run in runs) > (1 - _ALIKE) * max(run.length for run in runs)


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
    rules = [run for run in _runs_of(ink > _RULE) if run.length <= thin]
    inked = _runs_of(ink > _DUST)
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
    for run in _runs_of(inked):
        if run.length <= thin and any(abs(run.start - seam) <= thin for seam in seams):
            cleaned[run.start : run.end] = False
    return cleaned


def _divide(ink: _Shares, count: int) -> _Division:
    size = len(ink)
    even, pitch = _equal_spans(0, size, count), size // count
    inked = _without_seams(ink > _DUST, even)
    if ruled := _between_rules(ink, count):
        return _Division(ruled, border=_border_share(ruled, even))
    runs = _card_runs(_runs_of(inked), _SHORTEST_CARD * pitch)
    if not runs:
        return _Division(even, border=0)
    start, ink_end = runs[0].start, runs[-1].end
    edge_depth = 4 + pitch // 50  # reaches past a round corner
    if ink[start : start + edge_depth].max() < _HALF:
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
    return _Division(spans, border=_border_share(spans, even))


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
    return abs(shape / (CARD_SIZE_MM.width / CARD_SIZE_MM.height) - 1) > _THIN_LINE


# The grid

# Cards whose number is not given have a short side from that of a mini card, and the long side and shape of a tarot.
_CARD_SIDES = (38 * POINTS_PER_MM, 135 * POINTS_PER_MM)
_LONGEST_CARD = 1.85
_BLEED = 0.125  # of a card's side, at most: 6 mm on a mini card


def _rects(columns: Sequence[Span], rows: Sequence[Span]) -> list[Rect]:
    return [Rect(column.start, row.start, column.end, row.end) for row in rows for column in columns]


def _readings(profile: _Profile, most: int) -> Iterator[list[Span]]:
    """Each division into at most so many cards whose neighbours are all parted."""
    size, printed = len(profile.ink), profile.printed
    margin = min(printed.start, size - printed.end)  # a pale edge may not show, but then the sheet is centred
    ink = profile.ink[printed.start : printed.end]
    has_pale_edge = min(ink[: 2 * _NEAR_PX].max(), ink[-2 * _NEAR_PX :].max()) < _PLAIN
    for count in range(1, most + 1):
        division = _divide(profile.ink, count)
        readings = [division.spans] if division.fits else []
        centred = _equal_spans(margin, size - margin, count)
        if has_pale_edge and size - 2 * margin > printed.length + 2 * _NEAR_PX and profile.seams(centred) == 2:
            readings.insert(0 if count > 1 else 1, centred)
        for spans in (*readings, _equal_spans(*printed, count)):
            slack = _BLEED * spans[0].length
            hugs_the_print = abs(spans[0].start - printed.start) < slack and abs(spans[-1].end - printed.end) < slack
            if hugs_the_print and spans[0].length and profile.seams(spans):
                yield spans


@dataclass(frozen=True)
class Cells:
    rects: list[Rect]  # in reading order, all of one size
    fault: str | None = None  # why they are doubtful
    other_grid: str | None = None  # as --grid takes it, if the sheet shows one that was not named


@dataclass(frozen=True)
class Sheet:
    """What the pixels of a sheet tell. It is small, so all sheets of a document can be compared."""

    paper: Colour | None
    across: _Profile
    down: _Profile

    @classmethod
    def of(cls, image: Image.Image, grid: tuple[int, int] | None) -> "Sheet":
        paper = _paper_colour(image, grid)
        down = _Profile.of(image, paper, Span(0, image.width), across=False)
        across = _Profile.of(image, paper, down.printed, across=True)
        if paper is not None:  # again, without the margins
            down = _Profile.of(image, paper, across.printed, across=False)
        return cls(paper, across, down)

    def _given(self, profile: _Profile, count: int) -> _Division:
        """The cards may fill only the first columns or rows."""
        size = len(profile.ink)
        if self.paper is None:
            return _Division(_equal_spans(0, size, count))
        division = _divide(profile.ink, count)
        has_margin = division.spans[0].start > 0
        if not has_margin or any(profile.seams(pair) == 2 for pair in pairwise(division.spans)):
            return division
        fitting = (one for one in _readings(profile, count) if one[0].start + count * one[0].length <= size)
        best = max(fitting, key=lambda spans: (len(spans) > 1, profile.seams(spans), len(spans)), default=None)
        is_better = best and profile.seams(best) > profile.seams(division.spans)
        return _Division(best) if best and is_better else division

    def named_cells(self, columns: int, rows: int) -> Cells:
        across, down = self._given(self.across, columns), self._given(self.down, rows)
        even = _equal_spans(0, len(self.across.ink), columns), _equal_spans(0, len(self.down.ink), rows)
        if self.paper is not None and _is_cards_own_border(self.paper, across, down):
            across, down = replace(across, spans=even[0]), replace(down, spans=even[1])
        cells = Cells(_rects(across.spans, down.spans))
        if not (self.across.seams(across.spans) and self.down.seams(down.spans)) and columns != rows:
            swapped = self._given(self.across, rows).spans, self._given(self.down, columns).spans
            if self.across.seams(swapped[0]) and self.down.seams(swapped[1]):
                return replace(cells, fault="the cuts run through the cards", other_grid=f"{rows}x{columns}")
        if not (across.fits and down.fits):
            return replace(cells, fault=f"no {columns}x{rows} grid fits within the margins")
        if _borders_drift(self.across, across.spans) or _borders_drift(self.down, down.spans):
            return replace(cells, fault="the cards' borders differ from side to side")
        return cells

    def found_cells(self, pixels_per_point: float, card: Size | None = None) -> list[Rect]:
        """The grid with the clearest seams, of cards of this size if it is known. Empty if there is none."""
        shortest, longest = (side * pixels_per_point for side in _CARD_SIDES)
        shortest = min(shortest, *card) if card else shortest

        def is_card(width: float, height: float) -> bool:
            if card:
                return max(abs(width / card.width - 1), abs(height / card.height - 1)) <= _ALIKE
            short, long = sorted((width, height))
            return short >= shortest and long <= min(longest, _LONGEST_CARD * short)

        def merit(grid: tuple[list[Span], list[Span]]) -> tuple[bool, int, bool, int]:
            """A line across the middle of each card also passes for a seam, but makes halves that lie flat."""
            columns, rows = grid
            count, seams = len(columns) * len(rows), self.across.seams(columns) + self.down.seams(rows)
            return count > 1, seams, rows[0].length >= columns[0].length, count

        readings = (_readings(profile, int(len(profile.ink) / shortest)) for profile in (self.across, self.down))
        grids = [(columns, rows) for columns, rows in product(*readings) if is_card(columns[0].length, rows[0].length)]
        return _rects(*max(grids, key=merit)) if grids else []

    def misses(self, cells: Sequence[Rect], may_have_title: bool) -> bool:
        """Whether print lies beside these cells, and more of it than a title would if there may be one."""
        for profile, rects in ((self.across, cells), (self.down, [cell.transposed for cell in cells])):
            outside = profile.ink.copy()
            for rect in rects:
                outside[max(0, int(rect.left - _BLEED * rect.width)) : int(rect.right + _BLEED * rect.width)] = 0
            if outside.sum() > _BLEED * profile.ink.sum() or (outside.max() > _DUST and not may_have_title):
                return True
        return False

    def lies_in(self, cells: Sequence[Rect]) -> bool:
        """Whether the print begins at an edge of these cells, and stays within them but for bleed."""
        if self.paper is None:
            return False
        for profile, rects in ((self.across, cells), (self.down, [cell.transposed for cell in cells])):
            printed, slack = profile.printed, _BLEED * rects[0].width
            begins = any(abs(printed.start - rect.left) <= slack for rect in rects)
            if not begins or printed.end > max(rect.right for rect in rects) + slack:
                return False
        return True


def _borders_drift(profile: _Profile, spans: Sequence[Span]) -> bool:
    """Whether one card has paper on its left and another on its right, as when the cuts miss the pitch."""
    shifts = []
    for span in spans:
        ink = profile.ink[span.start : span.end]
        inked = np.flatnonzero(ink > _DUST)
        if len(inked) and (ink[inked[0] : inked[-1]] > _HALF).mean() > _PLAIN:  # a solid card, and no loose art
            shifts.append((inked[0] - (span.length - 1 - inked[-1])) / span.length)
    return bool(shifts) and min(shifts) < -_THIN_BORDER / 2 and max(shifts) > _THIN_BORDER / 2


# Crop marks

_SHORTEST_MARK = 1.5 * POINTS_PER_MM  # the marks of layout programs are 3 mm or longer


def _marks(ink: Mask, upright: bool, pixels_per_point: float) -> Iterator[Line]:
    """Thin strokes from top to bottom, with paper to both sides."""
    thin = ink & ~np.roll(ink, _NEAR_PX, axis=1) & ~np.roll(ink, -_NEAR_PX, axis=1)
    long = np.logical_and.reduce([np.roll(thin, step, 0) for step in range(round(_SHORTEST_MARK * pixels_per_point))])
    for stroke in _runs_of(long.any(axis=0)):
        first, *_, last = np.flatnonzero(long[:, stroke.start : stroke.end].any(axis=1)).repeat(2)
        middle = (stroke.start + stroke.end) / 2
        yield Line(
            upright, middle / pixels_per_point, first / pixels_per_point - _SHORTEST_MARK, last / pixels_per_point
        )


def within_marks(
    image: Image.Image, paper: Colour | None, cells: Sequence[Rect], pixels_per_point: float
) -> list[Rect]:
    """The cells between the crop marks that lie round these cards and their bleed. Empty if there are none."""
    if paper is None or not cells:
        return []
    ink = _differ(np.asarray(image, np.int16), paper)
    cards = []
    for cell in cells:
        left, top, right, bottom = (max(0, int(side)) for side in cell.grown(1))
        if ink[top:bottom, left:right].mean() > _THIN_LINE:
            cards.append(cell)
            ink[top:bottom, left:right] = False
    lines = [*_marks(ink, True, pixels_per_point), *_marks(ink.T, False, pixels_per_point)]
    marked = [cell.scaled(pixels_per_point) for cell in cells_between_marks(lines)]
    return marked if all(share_covered(card, marked) > (1 - 2 * _BLEED) ** 2 for card in cards) else []

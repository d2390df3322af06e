"""The cells that crop marks or rules mark out on a page. Lengths are in points."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from dixit_cards.cutting.rects import SMALLEST_CARD, is_card_shaped, is_larger_than_a_card, of_the_main_size, outermost
from dixit_cards.geometry import Rect

_IN_LINE = 0.8  # strokes this close side by side belong to one line: 0.3 mm, chosen by eye
_DASH_GAP = 6  # the widest gap within a dashed rule: 2 mm, chosen by eye
_CORNER_GAP = 3  # rules that end this close to each other form a corner: 1 mm, chosen by eye
_LEAST_OVERHANG = 2  # a crop mark reaches at least this far beyond the cards. Chosen by eye: more than a rule is wide
_WIDEST_BLEED = 0.2  # of a card's side. Chosen by eye, well over the 3 mm that printers ask for
_MOST_LINES = 300  # in each direction. More than that is a drawing, and comparing them all would be slow


@dataclass(frozen=True)
class Line:
    """A level or upright stroke. For an upright one, `position` is its x, and it runs from y `start` to y `end`."""

    upright: bool
    position: float
    start: float
    end: float
    width: float = 0
    in_frame: bool = False  # a side of a closed outline, which a crop mark never is

    @property
    def length(self) -> float:
        return self.end - self.start

    @property
    def rect(self) -> Rect:
        level = Rect(self.start, self.position - self.width / 2, self.end, self.position + self.width / 2)
        return level.transposed if self.upright else level

    def spans(self, start: float, end: float) -> bool:
        return self.start <= start + _CORNER_GAP and self.end >= end - _CORNER_GAP


def _joined(lines: Iterable[Line], widest_gap: float) -> list[Line]:
    """Strokes of one direction, joined where they continue each other. Sorted by position."""
    groups: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.position):
        if groups and line.position - groups[-1][0].position <= _IN_LINE:
            groups[-1].append(line)
        else:
            groups.append([line])
    joined: list[Line] = []
    for group in groups:
        current, *rest = sorted(group, key=lambda line: line.start)
        for line in rest:
            if line.start - current.end <= widest_gap:
                current = replace(current, end=max(current.end, line.end))
            else:
                joined.append(current)
                current = line
        joined.append(current)
    return joined


def _long_lines(lines: Sequence[Line], upright: bool, widest_gap: float) -> list[Line]:
    joined = _joined((line for line in lines if line.upright == upright), widest_gap)
    long = [line for line in joined if line.length >= SMALLEST_CARD]
    return long if len(long) <= _MOST_LINES else []


def _passed_by_two(lines: Sequence[Line], crossing: Sequence[Line]) -> list[Line]:
    """Leaves out what lies beyond the crop marks, such as the rule under a page's title."""

    def passes(other: Line, line: Line) -> bool:
        return other.start + _LEAST_OVERHANG <= line.position <= other.end - _LEAST_OVERHANG

    return [line for line in lines if sum(1 for other in crossing if passes(other, line)) >= 2]


def _reaching_the_margin(lines: Sequence[Line], crossing: Sequence[Line]) -> list[Line]:
    """Leaves out the lines in the cards' own art."""
    first, last = crossing[0].position - _LEAST_OVERHANG, crossing[-1].position + _LEAST_OVERHANG
    return [line for line in lines if line.start <= first or line.end >= last]


def _runs_through(line: Line, card: Rect) -> bool:
    seen = card.transposed if line.upright else card
    bleed = _WIDEST_BLEED * seen.height
    return seen.top + bleed < line.position < seen.bottom - bleed and line.spans(seen.left, seen.right)


def cells_between_marks(lines: Sequence[Line], shapes: Sequence[Rect] = ()) -> list[Rect]:
    """The cells between crop marks, or between cut lines that run on into the margin.

    A mark that points through the middle of one of the `shapes` is for folding or registration, and is ignored.
    """
    strokes = [line for line in lines if not line.in_frame]
    uprights = _long_lines(strokes, upright=True, widest_gap=float("inf"))
    levels = _long_lines(strokes, upright=False, widest_gap=float("inf"))
    uprights, levels = _passed_by_two(uprights, levels), _passed_by_two(levels, uprights)
    if not uprights or not levels:
        return []
    uprights, levels = _reaching_the_margin(uprights, levels), _reaching_the_margin(levels, uprights)
    cards = [shape for shape in shapes if not is_larger_than_a_card(shape)]
    uprights = [line for line in uprights if not any(_runs_through(line, card) for card in cards)]
    levels = [line for line in levels if not any(_runs_through(line, card) for card in cards)]

    cells = []
    for top, bottom in pairwise(levels):
        for left, right in pairwise(uprights):
            cell = Rect(left.position, top.position, right.position, bottom.position)
            has_sides = all(side.spans(cell.top, cell.bottom) for side in (left, right))
            has_ends = all(end.spans(cell.left, cell.right) for end in (top, bottom))
            if has_sides and has_ends and is_card_shaped(cell):
                cells.append(cell)
    return of_the_main_size(cells)


def _cells_under(top: Line, uprights: Sequence[Line], levels: Sequence[Line]) -> Iterator[Rect]:
    least_bottom = top.position + SMALLEST_CARD
    hanging = [
        line for line in uprights if line.spans(top.position, least_bottom) and top.spans(line.position, line.position)
    ]
    for left, right in pairwise(hanging):
        crossing = [line.position for line in levels if line.spans(left.position, right.position)]
        ys = [y for y in crossing if y >= top.position]
        bottom = next((lower for upper, lower in pairwise(ys) if lower - upper >= SMALLEST_CARD), None)
        if bottom is not None and left.spans(top.position, bottom) and right.spans(top.position, bottom):
            yield Rect(left.position, top.position, right.position, bottom)


def cells_between_rules(lines: Sequence[Line]) -> list[Rect]:
    """The cells of a table: rectangles that have a rule on all four sides.

    A band that is too low for a card, such as a title over a rule, belongs to the cell below it.
    """
    uprights = _long_lines(lines, upright=True, widest_gap=_DASH_GAP)
    levels = _long_lines(lines, upright=False, widest_gap=_DASH_GAP)
    cells = (cell for top in levels for cell in _cells_under(top, uprights, levels))
    return of_the_main_size(outermost(cell for cell in cells if is_card_shaped(cell)))


def reach_into(cell: Rect, lines: Iterable[Line]) -> float:
    """How far the lines that run along a cell's edges reach into it."""
    reach = 0.0
    for line in lines:
        seen = cell.transposed if line.upright else cell
        runs_beside = line.start < seen.right - _IN_LINE and line.end > seen.left + _IN_LINE
        for depth in (line.position - seen.top, seen.bottom - line.position):
            if runs_beside and abs(depth) <= _IN_LINE:
                reach = max(reach, depth + line.width / 2)
    return reach

"""The layout of a sheet: where its cut marks, cards and label lie, on the front and on the back. All in millimetres."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, partial
from itertools import product
from math import inf
from typing import NamedTuple

from dixit_cards.errors import DixitError, UsageError
from dixit_cards.geometry import HAIR_MM, Rect, Size, bounds
from dixit_cards.text import quoted

# Cut marks. Each is a line, given as a rectangle of no width or no height.
#
# A cut's line is continued beyond its cards, wherever the paper is waste. Where a printer would reach none of that, the
# cut gets a short tick at each end, on the cards' very edge. Code for upright cuts serves level ones, transposed.

# A mark is a black line on a wider white one, so that it shows on any colour.
LINE_MM, CASING_MM = 0.2, 0.5

_SHORTEST_MM = 0.8
_TICK_MM = 2  # a mark that prints for less than this is easily missed
# A mark stops short of a card by the width of its bleed, but within these bounds.
_LEAST_CLEARANCE_MM, _MOST_CLEARANCE_MM = CASING_MM / 2, 1.5
_BACK_CLEARANCE_MM = 2  # printers miss the back by up to this much


class Marks(StrEnum):
    TICKS = "ticks"
    LINES = "lines"  # along the whole of every cut
    NONE = "none"


class _Stretch(NamedTuple):
    """A part of an upright line."""

    top: float
    bottom: float


class _Cut(NamedTuple):
    """An upright cut. It ends at the paper's edge or at a card that lies across it, past which a mark would mislead."""

    x: float
    stretch: _Stretch
    cards: Sequence[Rect]  # that have a side on it


def _without(stretches: list[_Stretch], taken: Rect) -> list[_Stretch]:
    parts = []
    for top, bottom in stretches:
        parts += [_Stretch(top, min(bottom, taken.top)), _Stretch(max(top, taken.bottom), bottom)]
    return [part for part in parts if part.bottom > part.top]


def _upright_cuts(cards: Sequence[Rect], page: Rect) -> Iterator[_Cut]:
    for x in sorted({round(x, 5) for card in cards for x in (card.left, card.right)}):
        stretches = [_Stretch(page.top, page.bottom)]
        for card in cards:
            if card.left + HAIR_MM < x < card.right - HAIR_MM:
                stretches = _without(stretches, card)
        beside = [card for card in cards if min(abs(x - card.left), abs(x - card.right)) < HAIR_MM]
        for stretch in stretches:
            if own := [card for card in beside if stretch.top < (card.top + card.bottom) / 2 < stretch.bottom]:
                yield _Cut(x, stretch, own)


def _on_waste(cut: _Cut, avoided: Sequence[Rect]) -> list[_Stretch]:
    stretches = [cut.stretch]
    for rect in avoided:
        if rect.left < cut.x < rect.right:
            stretches = _without(stretches, rect)
    return [stretch for stretch in stretches if stretch.bottom - stretch.top >= _SHORTEST_MM]


def _prints(stretch: _Stretch, reach: Rect) -> bool:
    return min(stretch.bottom, reach.bottom) - max(stretch.top, reach.top) >= _TICK_MM - HAIR_MM


def _end_ticks(cut: _Cut, reach: Rect, bleed_mm: float) -> list[_Stretch]:
    """As far out as the bleed and the printer's reach allow, and clear of a card that lies across the cut."""
    top = max(min(card.top for card in cut.cards) - bleed_mm, reach.top, cut.stretch.top + _LEAST_CLEARANCE_MM)
    bottom = min(
        max(card.bottom for card in cut.cards) + bleed_mm, reach.bottom, cut.stretch.bottom - _LEAST_CLEARANCE_MM
    )
    return [_Stretch(top, top + _TICK_MM), _Stretch(bottom - _TICK_MM, bottom)]


def _avoided(cards: Sequence[Rect], clearance_mm: float, label: Rect | None) -> list[Rect]:
    return [*(card.grown(clearance_mm) for card in cards), *([label] if label else [])]


def _clearance_mm(bleed_mm: float) -> float:
    return min(max(bleed_mm, _LEAST_CLEARANCE_MM), _MOST_CLEARANCE_MM)


def _transposed(rects: Sequence[Rect]) -> list[Rect]:
    return [rect.transposed for rect in rects]


def front_marks(
    kind: Marks, cards: Sequence[Rect], page: Rect, reach: Rect, bleed_mm: float, label: Rect | None
) -> list[Rect]:
    """`reach` is the part of the page that a printer can print on."""

    def upright(cards: Sequence[Rect], avoided: Sequence[Rect], page: Rect, reach: Rect) -> Iterator[Rect]:
        for cut in _upright_cuts(cards, page):
            stretches = _on_waste(cut, avoided)
            is_in_reach = reach.left - HAIR_MM <= cut.x <= reach.right + HAIR_MM
            if kind is Marks.LINES:
                clearance_mm = _clearance_mm(bleed_mm)
                stretches += [_Stretch(card.top - clearance_mm, card.bottom + clearance_mm) for card in cut.cards]
            elif is_in_reach and not any(_prints(stretch, reach) for stretch in stretches):
                stretches += _end_ticks(cut, reach, bleed_mm)
            yield from (Rect(cut.x, top, cut.x, bottom) for top, bottom in dict.fromkeys(stretches))

    if kind is Marks.NONE:
        return []
    avoided = _avoided(cards, _clearance_mm(bleed_mm), label)
    level = upright(_transposed(cards), _transposed(avoided), page.transposed, reach.transposed)
    return [*upright(cards, avoided, page, reach), *_transposed(list(level))]


def back_marks(kind: Marks, cards: Sequence[Rect], page: Rect, label: Rect | None) -> list[Rect]:
    """They keep well clear of the cards, since a mark on a card's back would give the card away."""

    def upright(cards: Sequence[Rect], avoided: Sequence[Rect], page: Rect) -> list[Rect]:
        cuts = _upright_cuts(cards, page)
        return [Rect(cut.x, top, cut.x, bottom) for cut in cuts for top, bottom in _on_waste(cut, avoided)]

    if kind is Marks.NONE:
        return []
    avoided = _avoided(cards, _BACK_CLEARANCE_MM, label)
    level = upright(_transposed(cards), _transposed(avoided), page.transposed)
    return [*upright(cards, avoided, page), *_transposed(level)]


def has_waste_for_every_mark(cards: Sequence[Rect], page: Rect, bleed_mm: float) -> bool:
    """Whether each cut's line leaves the cards somewhere."""
    avoided = _avoided(cards, _clearance_mm(bleed_mm), None)
    upright = (_on_waste(cut, avoided) for cut in _upright_cuts(cards, page))
    level = (_on_waste(cut, _transposed(avoided)) for cut in _upright_cuts(_transposed(cards), page.transposed))
    return all(upright) and all(level)


# Packing: the most cards that straight, edge-to-edge cuts can part, as a few blocks of rows and columns.
#
# Each block is cut off the left or the top of what the blocks before it leave. Lengths are whole micrometres, so
# that no rounding spoils an exact fit.


class Block(NamedTuple):
    left: int
    top: int
    columns: int
    rows: int
    turned: bool


class _Packing(NamedTuple):
    cards: int
    blocks: tuple[Block, ...]


class _Split(NamedTuple):
    """A first block, and where the rest of the area starts."""

    columns: int
    rows: int
    rest_left: int
    rest_top: int


def _is_better(cards: int, blocks: int, other: _Packing) -> bool:
    return cards > other.cards or (cards == other.cards and blocks < len(other.blocks))


def _splits(columns: int, rows: int, across: int, down: int, aisle: int) -> Iterator[_Split]:
    for some in range(columns, 0, -1):
        yield _Split(some, rows, rest_left=some * across + aisle, rest_top=0)
    for some in range(rows, 0, -1):
        yield _Split(columns, some, rest_left=0, rest_top=some * down + aisle)


def pack(area: tuple[int, int], cell: tuple[int, int], most_blocks: int, aisle: int = 0) -> tuple[Block, ...]:
    """`aisle` is left free between blocks. Of equal packings, the one with the fewest blocks; then upright first."""
    cell_width, cell_height = cell

    @cache
    def best(width: int, height: int, blocks_left: int) -> _Packing:
        found = _Packing(0, ())
        for turned in (False, True):
            across, down = (cell_height, cell_width) if turned else (cell_width, cell_height)
            columns, rows = width // across, height // down
            if columns < 1 or rows < 1:
                continue
            if _is_better(columns * rows, 1, found):
                found = _Packing(columns * rows, (Block(0, 0, columns, rows, turned),))
            if blocks_left == 1:
                continue
            for split in _splits(columns, rows, across, down, aisle):
                left, top = split.rest_left, split.rest_top
                rest = best(width - left, height - top, blocks_left - 1)
                cards = split.columns * split.rows + rest.cards
                if _is_better(cards, 1 + len(rest.blocks), found):
                    moved = (block._replace(left=block.left + left, top=block.top + top) for block in rest.blocks)
                    found = _Packing(cards, (Block(0, 0, split.columns, split.rows, turned), *moved))
        return found

    return best(*area, most_blocks).blocks


# The front

REACH_MM = 5.0  # home printers print up to this far from the paper's edge
LABEL_MM = 3.5  # high

_LABEL_SPACING_MM, _LEAST_LABEL_SPACING_MM = 3.0, 0.5  # from the cards above it
_LABEL_INDENT_MM = 1  # from the cards on its left
_USUAL_LABEL_MM, _SHORTEST_LABEL_MM = 90, 45
_PAPER_EDGE_MM = 0.5  # as a last resort, the label may lie this near the edge

# For sheets of up to so many cards, the blocks that are tried. The search grows fast, and gains less and less.
_MOST_BLOCKS = ((40, 6), (150, 3), (inf, 2))
_BLOCKS_THAT_ENCLOSE = 4  # with so many, one block may lie between others, and needs an aisle for its marks
_AISLE_MM = 2
_MICRONS = 1000  # in a millimetre


@dataclass(frozen=True)
class SheetSpec:
    paper: Size
    card: Size
    margin_mm: float = REACH_MM
    bleed_mm: float = 0
    gap_mm: float = 0  # between the bleeds of neighbours
    grid_only: bool = False
    marks: Marks = Marks.TICKS

    @property
    def page(self) -> Rect:
        return Rect.at(0, 0, self.paper)

    @property
    def reach_mm(self) -> float:
        """From the paper's edge to where print is sure. A wide margin may mean a printer that reaches less far."""
        return max(REACH_MM, min(self.margin_mm, 2 * REACH_MM))


@dataclass(frozen=True)
class Slot:
    cut: Rect
    quarter_turns: int  # clockwise


@dataclass(frozen=True)
class Layout:
    slots: tuple[Slot, ...]
    label: Rect | None  # None if the cards leave no room
    label_in_reach: bool = True

    def moved(self, x: float, y: float) -> "Layout":
        slots = tuple(replace(slot, cut=slot.cut.moved(x, y)) for slot in self.slots)
        return replace(self, slots=slots, label=self.label.moved(x, y) if self.label else None)


def _cell(spec: SheetSpec) -> Size:
    return Size(*(side + 2 * spec.bleed_mm + spec.gap_mm for side in spec.card))


def _slots(blocks: Sequence[Block], spec: SheetSpec) -> Iterator[Slot]:
    for block in blocks:
        cell, card = (_cell(spec).swapped, spec.card.swapped) if block.turned else (_cell(spec), spec.card)
        for row, column in product(range(block.rows), range(block.columns)):
            left, top = block.left / _MICRONS + column * cell.width, block.top / _MICRONS + row * cell.height
            yield Slot(Rect.at(left, top, card), 1 if block.turned else 0)


class _LabelPlace(NamedTuple):
    shift_mm: float  # how far the cards must move away to make room
    band: Rect  # once they have


def _label_below(inked: Sequence[Rect], page: Rect, margin_mm: float, reach_mm: float) -> _LabelPlace | None:
    """Under all of the cards if there is room, or else under those on the right."""
    whole = bounds(inked)
    starts = sorted({max(whole.left, reach_mm), *(rect.right + _LABEL_INDENT_MM for rect in inked)})
    for spacing, left in product((_LABEL_SPACING_MM, _LEAST_LABEL_SPACING_MM), starts):
        right = min(max(whole.right, left + _USUAL_LABEL_MM), page.right - reach_mm)
        top = max((rect.bottom for rect in inked if rect.right > left), default=whole.top) + spacing
        rise = max(0, top + LABEL_MM - (page.bottom - reach_mm))
        if right - left >= _SHORTEST_LABEL_MM and whole.top - rise >= margin_mm - HAIR_MM:
            return _LabelPlace(rise, Rect(left, top - rise, right, top + LABEL_MM - rise))
    return None


def _placed(blocks: Sequence[Block], spec: SheetSpec) -> Layout:
    """In the middle of the sheet, or as near it as the label allows."""
    layout = Layout(tuple(_slots(blocks, spec)), label=None, label_in_reach=False)
    whole = bounds(slot.cut for slot in layout.slots)
    layout = layout.moved((spec.paper.width - whole.width) / 2, (spec.paper.height - whole.height) / 2)
    inked = [slot.cut.grown(spec.bleed_mm) for slot in layout.slots]
    for reach in (spec.reach_mm, REACH_MM, _PAPER_EDGE_MM):
        if below := _label_below(inked, spec.page, spec.margin_mm, reach):
            return Layout(layout.moved(0, -below.shift_mm).slots, below.band, reach >= REACH_MM)
        if beside := _label_below([rect.transposed for rect in inked], spec.page.transposed, spec.margin_mm, reach):
            return Layout(layout.moved(-beside.shift_mm, 0).slots, beside.band.transposed, reach >= REACH_MM)
    return layout


class _Merit(NamedTuple):
    """What makes one layout better than another, the most important first."""

    marks_every_cut: bool
    cards: int
    label_in_reach: bool


def _merit(layout: Layout, spec: SheetSpec) -> _Merit:
    cuts = [slot.cut for slot in layout.slots]
    # Marks are judged as if the paper had a margin: without one, its edge is the cut.
    marks_every_cut = has_waste_for_every_mark(cuts, spec.page.grown(REACH_MM), spec.bleed_mm)
    return _Merit(marks_every_cut, len(cuts), layout.label_in_reach)


def _does_not_fit(spec: SheetSpec) -> DixitError:
    inked = Size(*(side + 2 * spec.bleed_mm for side in spec.card))
    room = Size(*(max(0, side - 2 * spec.margin_mm) for side in spec.paper))
    with_bleed = f" ({inked} with bleed)" if spec.bleed_mm else ""
    return DixitError(
        f"a card of {spec.card}{with_bleed} does not fit on {spec.paper} paper, "
        f"whose {spec.margin_mm:g} mm margins leave {room}. Use a larger --paper or a smaller --margin."
    )


def lay_out(spec: SheetSpec) -> Layout:
    width, height = (round((side - 2 * spec.margin_mm + spec.gap_mm) * _MICRONS) for side in spec.paper)
    across, down = (round(side * _MICRONS) for side in _cell(spec))
    packed = partial(pack, (width, height), (across, down))
    if not (grid := packed(most_blocks=1)):
        raise _does_not_fit(spec)
    packings = [grid]
    if not spec.grid_only:
        cards = sum(block.columns * block.rows for block in grid)
        most_blocks = next(blocks for most_cards, blocks in _MOST_BLOCKS if cards <= most_cards)
        packings += [packed(blocks) for blocks in range(2, most_blocks + 1)]
        if most_blocks >= _BLOCKS_THAT_ENCLOSE:
            packings.append(packed(most_blocks, aisle=_AISLE_MM * _MICRONS))
    layouts = (_placed(blocks, spec) for blocks in dict.fromkeys(packings))
    return max(layouts, key=lambda layout: _merit(layout, spec))


# The back, where each picture must lie behind its front

MOST_OFFSET_MM = 10


class Flip(StrEnum):
    """The paper's edge over which the printer turns it."""

    NONE = "none"
    LONG_EDGE = "long-edge"
    SHORT_EDGE = "short-edge"


class Offset(NamedTuple):
    """How far backs are moved, as seen on the back page."""

    right_mm: float = 0
    down_mm: float = 0

    def __str__(self) -> str:
        return f"{self.right_mm:g},{self.down_mm:g}"


def parse_offset(typed: str, flag: str) -> Offset:
    number = r" *([+-]?(?:\d{1,3}(?:\.\d{1,3})?|\.\d{1,3})) *(?:mm)? *"
    found = re.fullmatch(f"{number}[,;]{number}", typed.replace("−", "-"))
    if not found or max(abs(float(part)) for part in found.groups()) > MOST_OFFSET_MM:
        raise UsageError(f"{flag} takes X,Y in mm, each {MOST_OFFSET_MM} at most, as in 1.5,-0.5, not {quoted(typed)}.")
    return Offset(*map(float, found.groups()))


def _turns_sideways(paper: Size, flip: Flip) -> bool:
    """Like the page of a book, and not over its top like that of a calendar."""
    return (flip is Flip.LONG_EDGE) == (paper.height >= paper.width)


def behind(rect: Rect, paper: Size, flip: Flip) -> Rect:
    if _turns_sideways(paper, flip):
        return Rect(paper.width - rect.right, rect.top, paper.width - rect.left, rect.bottom)
    return Rect(rect.left, paper.height - rect.bottom, rect.right, paper.height - rect.top)


def back_layout(front: Layout, paper: Size, flip: Flip, offset: Offset) -> Layout:
    # The flip mirrors the page, so a card turned right needs its back turned left.
    # A flip over the top also turns everything upside down.
    extra_turns = 0 if _turns_sideways(paper, flip) else 2
    slots = tuple(Slot(behind(slot.cut, paper, flip), (extra_turns - slot.quarter_turns) % 4) for slot in front.slots)
    label = behind(front.label, paper, flip) if front.label else None
    return replace(front, slots=slots, label=label).moved(*offset)

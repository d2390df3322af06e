"""Where the cards and the label lie on a sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from math import inf
from typing import NamedTuple

from dixit_cards.errors import DixitError
from dixit_cards.geometry import HAIR_MM, Rect, Size, bounds
from dixit_cards.printing.layout.marks import cut_marks, shows_every_cut
from dixit_cards.printing.layout.packing import Block, pack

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

    @property
    def page(self) -> Rect:
        return Rect.at(0, 0, self.paper)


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
    # A wide margin may mean a printer that reaches less far, so the label first tries to keep it too.
    careful_reach = max(REACH_MM, min(spec.margin_mm, 2 * REACH_MM))
    for reach in (careful_reach, REACH_MM, _PAPER_EDGE_MM):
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
    marks = cut_marks(cuts, spec.page.grown(REACH_MM), spec.bleed_mm)
    return _Merit(shows_every_cut(cuts, marks), len(cuts), layout.label_in_reach)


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

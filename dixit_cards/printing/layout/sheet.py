"""Where the cards and the label lie on a sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from dixit_cards.errors import DixitError
from dixit_cards.geometry import HAIR_MM, Rect, Size, bounds
from dixit_cards.printing.layout.marks import cut_marks, shows_every_cut
from dixit_cards.printing.layout.packing import Block, pack

REACH_MM = 5.0  # home printers print up to this far from the paper's edge
LABEL_MM = 3.5

_LABEL_SPACING_MM = (3.0, 0.5)  # the wished and the least
_SHORTEST_LABEL_MM = 45
_AISLE_MM = 2
_MICRONS = 1000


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
        return replace(self, slots=slots, label=self.label and self.label.moved(x, y))


def _cell(spec: SheetSpec) -> Size:
    return Size(*(side + 2 * spec.bleed_mm + spec.gap_mm for side in spec.card))


def _slots(blocks: Sequence[Block], spec: SheetSpec) -> Iterator[Slot]:
    for block in blocks:
        cell, card = (_cell(spec).swapped, spec.card.swapped) if block.turned else (_cell(spec), spec.card)
        for row, column in product(range(block.rows), range(block.columns)):
            left, top = block.left / _MICRONS + column * cell.width, block.top / _MICRONS + row * cell.height
            yield Slot(Rect.at(left, top, card), int(block.turned))


def _label_below(inked: Sequence[Rect], page: Rect, margin_mm: float, reach_mm: float) -> tuple[float, Rect] | None:
    """How far the cards must move up to leave a band for the label, and that band once they have."""
    whole = bounds(inked)
    starts = sorted({max(whole.left, reach_mm), *(rect.right + 1 for rect in inked)})
    for spacing, left in product(_LABEL_SPACING_MM, starts):
        right = min(max(whole.right, left + 2 * _SHORTEST_LABEL_MM), page.right - reach_mm)
        top = max((rect.bottom for rect in inked if rect.right > left), default=whole.top) + spacing
        rise = max(0, top + LABEL_MM - (page.bottom - reach_mm))
        if right - left >= _SHORTEST_LABEL_MM and whole.top - rise >= margin_mm - HAIR_MM:
            return rise, Rect(left, top - rise, right, top + LABEL_MM - rise)
    return None


def _placed(blocks: Sequence[Block], spec: SheetSpec) -> Layout:
    """In the middle of the sheet, or as near it as the label allows."""
    layout = Layout(tuple(_slots(blocks, spec)), None, False)
    whole = bounds(slot.cut for slot in layout.slots)
    layout = layout.moved((spec.paper.width - whole.width) / 2, (spec.paper.height - whole.height) / 2)
    inked = [slot.cut.grown(spec.bleed_mm) for slot in layout.slots]
    for reach in (max(REACH_MM, min(spec.margin_mm, 2 * REACH_MM)), REACH_MM, 0.5):
        if found := _label_below(inked, spec.page, spec.margin_mm, reach):
            return Layout(layout.moved(0, -found[0]).slots, found[1], reach >= REACH_MM)
        if found := _label_below([rect.transposed for rect in inked], spec.page.transposed, spec.margin_mm, reach):
            return Layout(layout.moved(-found[0], 0).slots, found[1].transposed, reach >= REACH_MM)
    return layout


def _merit(layout: Layout, spec: SheetSpec) -> tuple[bool, int, bool]:
    cuts = [slot.cut for slot in layout.slots]
    # Marks are judged as if the paper had a margin: without one, its edge is the cut.
    marked = shows_every_cut(cuts, cut_marks(cuts, spec.page.grown(REACH_MM), spec.bleed_mm))
    return marked, len(cuts), layout.label_in_reach


@lru_cache(maxsize=1)  # an export asks twice: to refuse early, and to draw
def lay_out(spec: SheetSpec) -> Layout:
    width, height = (round((side - 2 * spec.margin_mm + spec.gap_mm) * _MICRONS) for side in spec.paper)
    across, down = (round(side * _MICRONS) for side in _cell(spec))
    if not (grid := pack((width, height), (across, down), 1)):
        inked = Size(*(side + 2 * spec.bleed_mm for side in spec.card))
        room = Size(*(max(0, side - 2 * spec.margin_mm) for side in spec.paper))
        with_bleed = f" ({inked} with bleed)" if spec.bleed_mm else ""
        raise DixitError(
            f"a card of {spec.card}{with_bleed} does not fit on {spec.paper} paper, "
            f"whose {spec.margin_mm:g} mm margins leave {room}. Use a larger --paper or a smaller --margin."
        )
    count = grid[0].columns * grid[0].rows
    # The search grows fast with the cards on a sheet, and gains less and less.
    most_blocks = 1 if spec.grid_only else 6 if count <= 40 else 3 if count <= 150 else 2
    tries = [(blocks, 0) for blocks in range(1, most_blocks + 1)]
    if most_blocks > 3:
        tries.append((most_blocks, _AISLE_MM * _MICRONS))  # room for the marks of a block that others enclose
    packings = dict.fromkeys(pack((width, height), (across, down), *attempt) for attempt in tries)
    return max((_placed(blocks, spec) for blocks in packings), key=lambda layout: _merit(layout, spec))

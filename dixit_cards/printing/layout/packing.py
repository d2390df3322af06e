"""The most cards that straight, edge-to-edge cuts can part, as a few blocks of rows and columns.

Each block is cut off the left or the top of what the blocks before it leave. Lengths are whole micrometres, so
that no rounding spoils an exact fit.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple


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

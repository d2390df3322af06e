"""The most cards that straight, edge-to-edge cuts can part, as a few blocks of rows and columns.

Each block is cut off the left or the top of what the blocks before it leave. Lengths are whole micrometres, so
that a fit to the hair is still a fit.
"""

from functools import cache
from typing import NamedTuple


class Block(NamedTuple):
    left: int
    top: int
    columns: int
    rows: int
    turned: bool


def pack(area: tuple[int, int], cell: tuple[int, int], most_blocks: int, aisle: int = 0) -> tuple[Block, ...]:
    """`aisle` is left free between blocks. Of equal packings, the one with the fewest blocks; then upright first."""

    @cache
    def best(width: int, height: int, blocks_left: int) -> tuple[int, tuple[Block, ...]]:
        found: tuple[int, tuple[Block, ...]] = (0, ())
        for turned in (False, True):
            across, down = cell[::-1] if turned else cell
            columns, rows = width // across, height // down
            if columns < 1 or rows < 1:
                continue
            if (columns * rows, -1) > (found[0], -len(found[1])):
                found = columns * rows, (Block(0, 0, columns, rows, turned),)
            if blocks_left == 1:
                continue
            cuts = [(count, rows, count * across + aisle, 0) for count in range(columns, 0, -1)]
            cuts += [(columns, count, 0, count * down + aisle) for count in range(rows, 0, -1)]
            for own_columns, own_rows, left, top in cuts:
                count, rest = best(width - left, height - top, blocks_left - 1)
                count += own_columns * own_rows
                if (count, -len(rest) - 1) > (found[0], -len(found[1])):
                    moved = (block._replace(left=block.left + left, top=block.top + top) for block in rest)
                    found = count, (Block(0, 0, own_columns, own_rows, turned), *moved)
        return found

    return best(*area, most_blocks)[1]

"""Rows from the top, and each row from the left."""

from collections.abc import Callable, Iterable
from typing import TypeVar

_Item = TypeVar("_Item")
Box = tuple[float, float, float, float]  # left, top, right, bottom


def in_reading_order(items: Iterable[_Item], box_of: Callable[[_Item], Box]) -> list[_Item]:
    """An item joins a row if its middle lies above the foot of the row's highest item."""
    rows: list[list[_Item]] = []
    for item in sorted(items, key=lambda item: box_of(item)[1] + box_of(item)[3]):
        _, top, _, bottom = box_of(item)
        if rows and (top + bottom) / 2 < box_of(rows[-1][0])[3]:
            rows[-1].append(item)
        else:
            rows.append([item])
    return [item for row in rows for item in sorted(row, key=lambda item: box_of(item)[0] + box_of(item)[2])]

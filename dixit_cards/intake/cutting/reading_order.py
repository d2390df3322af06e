"""Rows from the top, and each row from the left."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from dixit_cards.geometry import Rect

_Item = TypeVar("_Item")


def in_reading_order(
    items: Iterable[_Item], bounds_of: Callable[[_Item], tuple[float, float, float, float]]
) -> list[_Item]:
    """`bounds_of` gives left, top, right and bottom. An item joins a row if its middle is above the row's bottom."""

    def middle_x(item: _Item) -> float:
        rect = Rect(*bounds_of(item))
        return (rect.left + rect.right) / 2

    def middle_y(item: _Item) -> float:
        rect = Rect(*bounds_of(item))
        return (rect.top + rect.bottom) / 2

    rows: list[list[_Item]] = []
    for item in sorted(items, key=middle_y):
        if rows and middle_y(item) < Rect(*bounds_of(rows[-1][0])).bottom:
            rows[-1].append(item)
        else:
            rows.append([item])
    return [item for row in rows for item in sorted(row, key=middle_x)]

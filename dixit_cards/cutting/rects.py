"""Rectangles on a page: how they compare, which have the size of a card, and their order. Lengths are in points."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from dixit_cards.geometry import POINTS_PER_MM, Point, Rect

SMALLEST_CARD = 24.5 * POINTS_PER_MM  # the short side; a one-inch token passes
LARGEST_CARD = 170 * POINTS_PER_MM  # the long side; A6 with bleed and marks passes, and A5 does not
LONGEST_SHAPE = 2.6  # the long side of a card, in short sides; a bookmark of 2 x 5 inches passes

_SAME_SIZE = 0.04  # the share by which the sides of two cards of one size may differ: 2.5 mm on a poker card
_MOST_OVERLAP = 0.3  # of the smaller of two neighbours; shadows and bleed overlap less than this


def area(rect: Rect) -> float:
    return max(0, rect.width) * max(0, rect.height)


def short_side(rect: Rect) -> float:
    return min(rect.width, rect.height)


def long_side(rect: Rect) -> float:
    return max(rect.width, rect.height)


def middle(rect: Rect) -> Point:
    return (rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2


def distance(point: Point, rect: Rect) -> float:
    x, y = point
    return math.hypot(max(rect.left - x, 0, x - rect.right), max(rect.top - y, 0, y - rect.bottom))


def touches(one: Rect, other: Rect) -> bool:
    """True also for a line, which has no area."""
    common = one.overlap(other)
    return common.width >= 0 and common.height >= 0


def share_inside(inner: Rect, outer: Rect) -> float:
    if area(inner) == 0:
        return 1 if touches(inner, outer) else 0
    return area(inner.overlap(outer)) / area(inner)


def share_covered(rect: Rect, cells: Iterable[Rect]) -> float:
    """How much of `rect` lies in cells that do not overlap each other."""
    return sum(share_inside(rect, cell) for cell in cells)


def is_card_shaped(rect: Rect, smallest: float = SMALLEST_CARD) -> bool:
    return short_side(rect) >= smallest > 0 and long_side(rect) <= LONGEST_SHAPE * short_side(rect)


def is_larger_than_a_card(rect: Rect) -> bool:
    return long_side(rect) > LARGEST_CARD


def same_size(one: Rect, other: Rect) -> bool:
    """Whichever way each is turned."""
    return all(abs(side(one) - side(other)) <= _SAME_SIZE * side(one) for side in (short_side, long_side))


def of_the_main_size(rects: Sequence[Rect]) -> list[Rect]:
    """Those of the one size that covers the most area."""
    families: list[list[Rect]] = []
    for rect in rects:
        family = next((family for family in families if same_size(family[0], rect)), None)
        if family:
            family.append(rect)
        else:
            families.append([rect])
    return max(families, key=lambda family: sum(map(area, family)), default=[])


def outermost(rects: Iterable[Rect]) -> list[Rect]:
    """Those that do not lie in a larger one, the largest first."""
    kept: list[Rect] = []
    for rect in sorted(rects, key=area, reverse=True):
        if all(share_inside(rect, larger) < _MOST_OVERLAP for larger in kept):
            kept.append(rect)
    return kept


# Reading order: rows from the top, and each row from the left

_Item = TypeVar("_Item")


def in_reading_order(items: Iterable[_Item], bounds_of: Callable[[_Item], Rect]) -> list[_Item]:
    """An item joins a row if its middle is above the row's bottom."""
    rows: list[list[_Item]] = []
    for item in sorted(items, key=lambda item: middle(bounds_of(item))[1]):
        _, y = middle(bounds_of(item))
        if rows and y < bounds_of(rows[-1][0]).bottom:
            rows[-1].append(item)
        else:
            rows.append([item])
    return [item for row in rows for item in sorted(row, key=lambda item: middle(bounds_of(item)))]

"""The pictures, fills and frames on a PDF page that look like cards. Lengths are in points."""

from collections.abc import Sequence

from dixit_cards.geometry import Rect
from dixit_cards.intake.cutting.rects import (
    SMALLEST_CARD,
    area,
    is_card_shaped,
    is_larger_than_a_card,
    outermost,
    share_inside,
    short_side,
    touches,
)
from dixit_cards.intake.sources.pdf.objects import Drawn, Paint

_SMALLEST_SHARE = 0.2  # of a page's short side is a card too, where a PDF claims to be tiny
_WHITE_PAGE = 0.8  # a white fill over this share of the page is the paper
_MOST_SHAPES = 400  # the largest are compared with each other
_EDGE = 0.04  # of a card's short side. Drawing that stays so near the edge is a cut line or a frame
_WITHIN = 0.95  # a shape with this share inside another lies within it
_FILLS_CARD = 0.94  # of a card is covered by its picture
_CLEARLY_SMALLER = 0.9  # in area
_ALIKE = 0.8  # the area of one card over that of the largest on its page
_COVERED_BY_CARDS = 0.25  # of a backdrop, at least
_OVERLAPS = 0.01  # of a card's area


def lone_picture(card: Rect, drawn: Sequence[Drawn]) -> Drawn | None:
    """The picture that a card shows, if it is one picture with nothing on top but cut lines."""
    if any(item.paint is Paint.TEXT and area(item.rect.overlap(card)) > 0 for item in drawn):
        return None
    middle = card.grown(-_EDGE * short_side(card))
    for item in reversed(drawn):
        if not touches(item.rect, middle):
            continue
        if item.paint is Paint.LINES and not any(touches(line.rect, middle) for line in item.lines):
            continue
        if item.paint is Paint.OUTLINE and share_inside(middle, item.rect) > 1 - _OVERLAPS:
            continue
        return item if item.paint is Paint.PICTURE and share_inside(card, item.rect) > _FILLS_CARD else None
    return None


def _is_backdrop(shape: Rect, shapes: Sequence[Rect], pictures: Sequence[Rect]) -> bool:
    """Whether a shape is larger than any card, and only lies behind or round some."""
    if not is_larger_than_a_card(shape):
        return False
    smaller = (other for other in shapes if area(other) < _CLEARLY_SMALLER * area(shape))
    inner = outermost(other for other in smaller if share_inside(other, shape) > _WITHIN)
    alike = [other for other in inner if area(other) > _ALIKE * area(inner[0])]
    if alike and shape not in pictures and all(other in pictures for other in alike):
        return len(alike) > 1 or not is_larger_than_a_card(alike[0])
    return len(alike) > 1 and sum(map(area, alike)) > _COVERED_BY_CARDS * area(shape)


def _without_shadow(shape: Rect, shapes: Sequence[Rect], pictures: Sequence[Rect], drawn: Sequence[Drawn]) -> Rect:
    """Cards do not overlap. A shape that does, round a picture with nothing on top, is that picture's shadow."""
    if all(other == shape or share_inside(shape, other) < _OVERLAPS for other in shapes):
        return shape
    inner = (one for one in pictures if one != shape and share_inside(one, shape) > _WITHIN)
    return next((one for one in inner if area(one) > area(shape) / 2 and lone_picture(one, drawn)), shape)


def card_shapes(drawn: Sequence[Drawn], page: Rect) -> list[Rect]:
    """The largest first. None lies in another."""
    smallest = min(SMALLEST_CARD, _SMALLEST_SHARE * short_side(page))
    pictures, others = [], []
    for item in drawn:
        rect = item.rect.overlap(page)
        is_paper = item.paint is Paint.WHITE_FILL and area(rect) > _WHITE_PAGE * area(page)
        if item.paint in (Paint.TEXT, Paint.LINES) or is_paper or not is_card_shaped(rect, smallest):
            continue
        if item.paint is Paint.PICTURE:
            pictures.append(rect)
        else:
            others.append(rect)
    shapes = sorted({*pictures, *others}, key=lambda shape: (-area(shape), shape))[:_MOST_SHAPES]
    shapes = outermost(shape for shape in shapes if not _is_backdrop(shape, shapes, pictures))
    return [_without_shadow(shape, shapes, pictures, drawn) for shape in shapes]

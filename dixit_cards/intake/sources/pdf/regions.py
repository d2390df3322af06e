"""Where the cards are on a PDF page, judged by the boxes of what it draws. Lengths are in points."""

from collections.abc import Sequence
from dataclasses import dataclass

from dixit_cards.intake.cutting.reading_order import Box, in_reading_order
from dixit_cards.intake.sources.pdf.objects import Drawn, Paint, overlap

_LEAST_SIDE = 70  # 25 mm
_LARGEST_CARD = 480  # 170 mm
_MOST_LENGTH = 2.6  # in widths
_EDGE = 0.04  # of a card's width: what stays so near the edge is a cut line or a frame
_MOST_SHAPES = 400


@dataclass(frozen=True)
class Region:
    box: Box
    picture: Drawn | None  # if the card is this one picture with nothing on top


def sides(box: Box) -> tuple[float, float]:
    return max(0, box[2] - box[0]), max(0, box[3] - box[1])


def area(box: Box) -> float:
    width, height = sides(box)
    return width * height


def _share_inside(inner: Box, outer: Box) -> float:
    return area(overlap(inner, outer)) / area(inner)


def _card_like(box: Box, page: Box) -> bool:
    short, long = sorted(sides(box))
    return short >= min(_LEAST_SIDE, 0.2 * min(sides(page))) > 0 and long <= _MOST_LENGTH * short


def _outermost(boxes: Sequence[Box]) -> list[Box]:
    kept: list[Box] = []
    for box in sorted(boxes, key=area, reverse=True):
        if all(_share_inside(box, other) < 0.3 for other in kept):
            kept.append(box)
    return kept


def _is_backdrop(box: Box, boxes: Sequence[Box], pictures: Sequence[Box]) -> bool:
    """Whether a box is larger than any card and only lies behind or round some."""
    if max(sides(box)) <= _LARGEST_CARD:
        return False
    inner = _outermost([one for one in boxes if area(one) < 0.9 * area(box) and _share_inside(one, box) > 0.95])
    alike = [one for one in inner if area(one) > 0.8 * area(inner[0])]
    if box not in pictures and alike and all(one in pictures for one in alike):
        return len(alike) > 1 or max(sides(alike[0])) <= _LARGEST_CARD
    return len(alike) > 1 and sum(map(area, alike)) > 0.25 * area(box)


def _lone_picture(box: Box, drawn: Sequence[Drawn]) -> Drawn | None:
    inset = _EDGE * min(sides(box))
    heart = (box[0] + inset, box[1] + inset, box[2] - inset, box[3] - inset)
    for item in reversed(drawn):
        left, top, right, bottom = overlap(item.box, heart)
        if left > right or top > bottom or (item.paint is Paint.LINE and _share_inside(heart, item.box) > 0.99):
            continue
        return item if item.paint is Paint.PICTURE and _share_inside(box, item.box) > 0.94 else None
    return None


def _without_shadow(box: Box, boxes: Sequence[Box], pictures: Sequence[Box], drawn: Sequence[Drawn]) -> Box:
    """Cards do not overlap. A box that does, round a picture with nothing on top, is that picture's shadow."""
    if all(other == box or area(overlap(box, other)) < 0.01 * area(box) for other in boxes):
        return box
    inner = (one for one in pictures if one != box and _share_inside(one, box) > 0.95 and area(one) > area(box) / 2)
    return next((one for one in inner if _lone_picture(one, drawn)), box)


def find_regions(drawn: Sequence[Drawn], page: Box) -> list[Region]:
    """In reading order."""
    shapes = [
        item
        for item in drawn
        if item.paint is not Paint.TEXT
        and _card_like(item.box, page)
        and not (item.paint is Paint.WHITE_FILL and area(item.box) > 0.8 * area(page))
    ]
    pictures = [item.box for item in shapes if item.paint is Paint.PICTURE]
    boxes = sorted({item.box for item in shapes}, key=lambda box: (-area(box), box))[:_MOST_SHAPES]
    boxes = _outermost([box for box in boxes if not _is_backdrop(box, boxes, pictures)])
    boxes = [box for box in boxes if area(box) > 0.25 * area(boxes[0])]
    boxes = [_without_shadow(box, boxes, pictures, drawn) for box in boxes]
    regions = [Region(box, _lone_picture(box, drawn)) for box in boxes]
    is_one_card = max(sides(page)) <= _LARGEST_CARD and not (
        all(region.picture for region in regions)
        and regions
        and (len(regions) > 1 or area(regions[0].box) > 0.6 * area(page))
    )
    if drawn and is_one_card:
        return [Region(page, _lone_picture(page, drawn))]
    return in_reading_order(regions, lambda region: region.box)

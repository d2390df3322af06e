"""Where the cards are on one PDF page, and how that is known. Lengths are in points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from dixit_cards.cutting import flattened
from dixit_cards.cutting.marks import Line, cells_between_marks, cells_between_rules, reach_into
from dixit_cards.cutting.pdf.document import Drawn, Paint, page_rect, render, trimmed_rect
from dixit_cards.cutting.rects import (
    POINTS_PER_MM,
    SMALLEST_CARD,
    area,
    in_reading_order,
    is_card_shaped,
    is_larger_than_a_card,
    long_side,
    of_the_main_size,
    outermost,
    same_size,
    share_covered,
    share_inside,
    short_side,
    touches,
)
from dixit_cards.geometry import Rect, Size, bounds

# The pictures, fills and frames that look like cards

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


# The layout

_FILLS_SMALL_PAGE = 0.6  # a picture over this share of a card-sized page is the card, and the rest is margin
_LEAST_TILES, _TILED = 4, 0.85  # so many equal shapes over this share of a card-sized page are cards themselves
_ORNAMENT = 0.25  # a shape with less than this share of the largest one's area
_WITHIN_MARKS = 0.5  # of a card's art lies within its crop marks, at least. The rest is bleed
_GRAZED = 0.05  # a logo beside the cards may reach this far between the marks
_SAME_PLACE = 0.9  # of each of two rectangles lies in the other
_INSIDE = 0.5  # of a thing lies in the cell that it belongs to
_TEXT_KEPT = 0.9  # of a piece of text lies in a card, or else it counts as left out
_LEAST_BLEED = 1  # a TrimBox that is closer to the page's size says nothing
_BLUR = 0.3  # a rendered line is this much wider on each side
_PAGE_PICTURE = 0.5  # of the page
_A3_LONG, _A4_LONG = 425 * POINTS_PER_MM, 297 * POINTS_PER_MM


class Clue(Enum):
    SHAPES = auto()  # pictures, fills and frames
    PAGE = auto()  # the page has a card's size
    MARKS = auto()
    RULES = auto()
    PIXELS = auto()  # the page is one picture


@dataclass(frozen=True)
class PageLayout:
    clue: Clue
    cards: list[Rect]
    inset: float = 0  # by which a rendering stays inside each card, to leave out the cut lines
    print_left_out: bool = False  # text, or any print on a flattened page, lies outside the cards


def _small_page(page: Rect, shapes: Sequence[Rect], drawn: Sequence[Drawn]) -> PageLayout:
    """A page of a card's size is one card, unless it is plainly made of cards or has only a margin round one."""
    main = [shape for shape in shapes if area(shape) > _ORNAMENT * area(shapes[0])]
    tiles = of_the_main_size(main)
    if len(tiles) >= _LEAST_TILES and share_covered(page, tiles) > _TILED:
        return PageLayout(Clue.SHAPES, tiles)
    only_pictures = all(lone_picture(shape, drawn) for shape in main) and not _has_text_outside(main, drawn)
    several_alike = len(tiles) == len(main) > 1
    one_with_margin = len(main) == 1 and area(main[0]) > _FILLS_SMALL_PAGE * area(page)
    if only_pictures and (several_alike or one_with_margin):
        return PageLayout(Clue.SHAPES, main)
    return PageLayout(Clue.PAGE, [page])


def _has_text_outside(cards: Sequence[Rect], drawn: Sequence[Drawn]) -> bool:
    texts = (item.rect for item in drawn if item.paint is Paint.TEXT)
    return any(all(share_inside(text, card) < _TEXT_KEPT for card in cards) for text in texts)


def _marked_cells(lines: Sequence[Line], shapes: Sequence[Rect]) -> list[Rect]:
    """Empty if the marks would cut a card's art away, or would miss a card."""
    cells = cells_between_marks(lines, shapes)
    for shape in shapes:
        if cells and not is_larger_than_a_card(shape):
            marked = share_covered(shape, cells)
            if marked < _WITHIN_MARKS and (marked > _GRAZED or area(shape) > _WITHIN_MARKS * area(cells[0])):
                return []
    return cells


def _page_edges(page: Rect) -> list[Line]:
    """They close the outer cells of a page whose rules run right across it."""
    uprights = [Line(upright=True, position=x, start=page.top, end=page.bottom) for x in (page.left, page.right)]
    return uprights + [
        Line(upright=False, position=y, start=page.left, end=page.right) for y in (page.top, page.bottom)
    ]


def _ruled_cells(lines: Sequence[Line], shapes: Sequence[Rect], drawn: Sequence[Drawn], page: Rect) -> list[Rect]:
    """Empty if the rules are part of the cards' art, or if the shapes give the same cards."""
    cells = cells_between_rules(lines)
    to_the_edges = cells_between_rules([*lines, *_page_edges(page)])
    if len(to_the_edges) >= _LEAST_TILES and share_covered(page, to_the_edges) > _TILED:
        cells = to_the_edges
    holders = []
    for cell in cells:
        around = [shape for shape in shapes if share_inside(cell, shape) > _INSIDE]
        if any(not is_larger_than_a_card(shape) and share_inside(shape, cell) < _SAME_PLACE for shape in around):
            return []
        contents = [item for item in drawn if item.paint in (Paint.TEXT, Paint.PICTURE, Paint.FILL, Paint.OUTLINE)]
        contents = [item for item in contents if share_inside(item.rect, cell) > _INSIDE]
        is_a_shape = any(min(share_inside(shape, cell), share_inside(cell, shape)) > _SAME_PLACE for shape in around)
        is_one_picture = len(contents) == 1 and contents[0].paint is Paint.PICTURE and contents[0].rect in shapes
        if contents and not is_a_shape and not is_one_picture:
            holders.append(cell)
    return cells if holders else []


def _between_lines(clue: Clue, cells: list[Rect], lines: Sequence[Line], shapes: Sequence[Rect]) -> PageLayout:
    reach = max(reach_into(cell, lines) for cell in cells)
    outside = [shape for shape in shapes if area(shape.overlap(bounds(cells))) == 0]
    return PageLayout(clue, cells + outside, reach + _BLUR if reach else 0)


def _flattened(page: Any, rect: Rect) -> PageLayout | None:
    # A picture that was saved as a PDF without its resolution gives a huge page. It was most likely A4.
    enlarged = long_side(rect) / _A4_LONG if long_side(rect) > _A3_LONG else 1
    found = flattened.find_flat_cards(render(page, rect, flattened.PIXELS_PER_POINT / enlarged))
    if found is None:
        return None
    cards = [cell.scaled(enlarged).moved(rect.left, rect.top) for cell in found.cells]
    return PageLayout(Clue.PIXELS, cards, print_left_out=found.ink_left_out)


def _is_flattened(shapes: Sequence[Rect], drawn: Sequence[Drawn], page: Rect) -> bool:
    """The page is one large picture, which some printer drivers store in strips."""
    pictures = [item.rect for item in drawn if item.paint is Paint.PICTURE]
    if len(shapes) == 1 and is_larger_than_a_card(shapes[0]):
        return any(share_inside(shapes[0], picture) > _SAME_PLACE for picture in pictures)
    strips = [picture for picture in pictures if picture.width > _TILED * page.width]
    return len(strips) == len(pictures) > 1 and share_covered(page, strips) > _PAGE_PICTURE


def _find(page: Any, drawn: Sequence[Drawn]) -> PageLayout:
    whole, trimmed = page_rect(page), trimmed_rect(page)
    shapes = card_shapes(drawn, trimmed)
    lines = [line for item in drawn for line in item.lines]
    is_small = not is_larger_than_a_card(trimmed)
    if is_small and long_side(whole) - long_side(trimmed) > _LEAST_BLEED:
        return PageLayout(Clue.PAGE, [trimmed])
    marked = _marked_cells(lines, shapes)
    ruled = [] if is_small else _ruled_cells(lines, shapes, drawn, trimmed)
    # The inner rules of a table also pass for crop marks, but only round its inner cells.
    if ruled and (not marked or (len(ruled) > len(marked) and same_size(ruled[0], marked[0]))):
        return _between_lines(Clue.RULES, ruled, lines, shapes)
    if marked:
        return _between_lines(Clue.MARKS, marked, lines, shapes)
    if is_small:
        return _small_page(trimmed, shapes, drawn)
    if _is_flattened(shapes, drawn, trimmed) and (layout := _flattened(page, trimmed)):
        return layout
    return PageLayout(Clue.SHAPES, shapes)


def _divided(block: Rect, card: Rect) -> list[Rect]:
    """The block as several cards of this size, if it is a whole number of them."""
    columns, rows = max(1, round(block.width / card.width)), max(1, round(block.height / card.height))
    size = Size(block.width / columns, block.height / rows)
    parts = [
        Rect.at(block.left + x * size.width, block.top + y * size.height, size)
        for y in range(rows)
        for x in range(columns)
    ]
    return parts if same_size(card, parts[0]) else [block]


def find_layout(page: Any, drawn: Sequence[Drawn], previous: PageLayout | None) -> PageLayout:
    """With the cards in reading order. `previous` is that of the page before."""
    if not drawn:
        return PageLayout(Clue.SHAPES, [])
    layout = _find(page, drawn)
    if previous and layout.clue is previous.clue is Clue.PIXELS:
        # Two cards that touch on a last page look like one, but the page before has shown a card's size.
        layout = replace(layout, cards=[card for block in layout.cards for card in _divided(block, previous.cards[0])])
    trimmed = trimmed_rect(page)
    on_paper = [item for item in drawn if share_inside(item.rect, trimmed) > 0]  # not the printer's notes
    left_out = layout.print_left_out or _has_text_outside(layout.cards, on_paper)
    return replace(layout, cards=in_reading_order(layout.cards, lambda card: card), print_left_out=left_out)

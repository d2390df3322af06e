"""Where the cards are on one PDF page, by what it draws. Lengths are in points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from dixit_cards.cutting.marks import Line, cells_between_marks, cells_between_rules, reach_into
from dixit_cards.cutting.pdf.document import Drawn, Paint, page_rect, trimmed_rect
from dixit_cards.cutting.rects import (
    SMALLEST_CARD,
    area,
    distance,
    in_reading_order,
    is_card_shaped,
    is_larger_than_a_card,
    long_side,
    middle,
    of_the_main_size,
    outermost,
    same_size,
    share_covered,
    share_inside,
    short_side,
    touches,
)
from dixit_cards.geometry import POINTS_PER_MM, Rect, bounds

# The pictures, fills and frames that look like cards. These figures were chosen by eye; each says what it allows.

_SMALLEST_SHARE = 0.2  # of a page's short side is a card too, where a PDF claims to be tiny: five in a row
_WHITE_PAGE = 0.8  # a white fill over this share of the page is the paper: margins of 10 mm leave 0.84 of A4
_MOST_SHAPES = 400  # the largest are compared with each other. This only bounds the time
_EDGE = 0.04  # of a card's short side, within which drawing is a cut line or a frame: 2.5 mm of a poker card
_WITHIN = 0.9  # a shape with this share inside another lies within it: a poker card that juts out by 6 mm
_FILLS_CARD = 0.94  # of a card is covered by its picture: all but a rim of 1 mm on a poker card
_COVERED_BY_CARDS = 0.25  # of a backdrop, at least: three poker cards cover 0.27 of A4
_OVERLAPS = 0.01  # of a card's area. Less is rounding, or the width of a line


def lone_picture(card: Rect, drawn: Sequence[Drawn]) -> Drawn | None:
    """The picture that a card shows, if it is one picture with nothing on top but cut lines."""
    if any(item.paint is Paint.TEXT and area(item.rect.overlap(card)) > 0 for item in drawn):
        return None
    inner = card.grown(-_EDGE * short_side(card))
    for item in reversed(drawn):
        if not touches(item.rect, inner):
            continue
        if item.paint is Paint.LINES and not any(touches(line.rect, inner) for line in item.lines):
            continue
        if item.paint is Paint.OUTLINE and share_inside(inner, item.rect) > 1 - _OVERLAPS:
            continue
        return item if item.paint is Paint.PICTURE and share_inside(card, item.rect) > _FILLS_CARD else None
    return None


def _is_backdrop(shape: Rect, shapes: Sequence[Rect], pictures: Sequence[Rect]) -> bool:
    """Whether a shape is larger than any card, and only lies behind or round some."""
    if not is_larger_than_a_card(shape):
        return False
    smaller = (other for other in shapes if area(other) < _WITHIN * area(shape))
    alike = of_the_main_size(outermost(other for other in smaller if share_inside(other, shape) > _WITHIN))
    if alike and shape not in pictures and all(other in pictures for other in alike):
        return len(alike) > 1 or not is_larger_than_a_card(alike[0])
    return len(alike) > 1 and sum(map(area, alike)) > _COVERED_BY_CARDS * area(shape)


def _without_shadow(shape: Rect, shapes: Sequence[Rect], pictures: Sequence[Rect], drawn: Sequence[Drawn]) -> Rect:
    """Cards do not overlap. A shape that does, round a picture with nothing on top, is that picture's shadow."""
    if all(other == shape or share_inside(shape, other) < _OVERLAPS for other in shapes):
        return shape
    inner = (one for one in pictures if one != shape and share_inside(one, shape) > _WITHIN)
    return next((one for one in inner if area(one) > area(shape) / 2 and lone_picture(one, drawn)), shape)


def _shares_an_edge(one: Rect, other: Rect) -> bool:
    """Whether the two together are a rectangle."""
    both = bounds([one, other])
    slack = _OVERLAPS * short_side(both)
    is_row = abs(one.top - other.top) + abs(one.bottom - other.bottom) <= slack
    is_column = abs(one.left - other.left) + abs(one.right - other.right) <= slack
    return (is_row or is_column) and touches(one.grown(slack), other)


def _with_panels(cards: Sequence[Rect], drawn: Sequence[Drawn]) -> list[Rect]:
    """A strip that is too narrow for a card belongs to the card beside it, if there is just one."""
    cards = list(cards)
    strips = (item.rect for item in drawn if item.paint in (Paint.FILL, Paint.PICTURE, Paint.OUTLINE))
    for strip in strips:
        if long_side(strip) >= SMALLEST_CARD and not is_card_shaped(strip):
            beside = [index for index, card in enumerate(cards) if _shares_an_edge(card, strip)]
            if len(beside) == 1 and area(strip) < area(cards[beside[0]]):
                cards[beside[0]] = bounds([cards[beside[0]], strip])
    return cards


def _card_shapes(drawn: Sequence[Drawn], page: Rect) -> tuple[list[Rect], list[Rect]]:
    """Those that lie in no other, and all of them. The largest come first."""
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
    every = sorted({*pictures, *others}, key=lambda shape: (-area(shape), shape))[:_MOST_SHAPES]
    shapes = outermost(shape for shape in every if not _is_backdrop(shape, every, pictures))
    return _with_panels([_without_shadow(shape, shapes, pictures, drawn) for shape in shapes], drawn), every


# The layout. Its figures were chosen by eye too.

_FILLS_SMALL_PAGE = 0.6  # a picture over so much of a card-sized page is the card. A Dixit card has 0.62 of A6
# So many equal shapes over this share of a page are cards, as in cardfoldr's test-pdf.pdf.
_LEAST_TILES, _TILED = 4, 0.85
_ORNAMENT = 0.25  # a shape with less than this share of the largest one's area: half its width and height
_HALF = 0.5  # a thing belongs to the cell that holds most of it
_LEAST_BLEED = 1  # a TrimBox that is closer to the page's size is that size, rounded to whole points
_BLUR = 0.3  # a rendered line is this much wider on each side: a pixel at 300 dpi is 0.24
_AS_NEAR = 1.5  # times the distance to the nearest card, since a caption may lie halfway between two rows
_HEADER = 20 * POINTS_PER_MM  # from the top or the foot of a page. Two real browser prints had theirs within 10 mm


@dataclass(frozen=True)
class Layout:
    cards: list[Rect]  # in reading order
    others: Sequence[Rect] = ()  # what else may be a card, if it has the size of those on the other pages
    inset: float = 0  # by which a rendering stays inside each card, to leave out the cut lines
    is_flattened: bool = False  # the page is one picture, so only its pixels can tell
    is_marked: bool = False  # by crop marks, rules or the page's own edge, so what lies outside is meant to
    has_loose_text: bool = False  # outside the cards
    has_captions: bool = False  # most cards have some of that to themselves


def _small_page(page: Rect, shapes: Sequence[Rect], drawn: Sequence[Drawn]) -> Layout:
    """A page of a card's size is one card, unless it is plainly made of cards or has only a margin round one."""
    main = [shape for shape in shapes if area(shape) > _ORNAMENT * area(shapes[0])]
    tiles = of_the_main_size(main)
    if len(tiles) >= _LEAST_TILES and share_covered(page, tiles) > _TILED:
        return Layout(tiles)
    only_pictures = all(lone_picture(shape, drawn) for shape in main) and not _texts_outside(main, drawn)
    several_alike = len(tiles) == len(main) > 1
    one_with_margin = len(main) == 1 and area(main[0]) > _FILLS_SMALL_PAGE * area(page)
    if only_pictures and (several_alike or one_with_margin):
        return Layout(main)
    return Layout([page], is_marked=True)


def _texts_outside(cards: Sequence[Rect], drawn: Sequence[Drawn]) -> list[Rect]:
    texts = (item.rect for item in drawn if item.paint is Paint.TEXT)
    return [text for text in texts if all(share_inside(text, card) < _WITHIN for card in cards)]


def _has_captions(cards: Sequence[Rect], drawn: Sequence[Drawn], page: Rect) -> bool:
    """Loose text belongs to the nearest cards. A title then goes to one or two, but captions go to most."""
    captioned: set[Rect] = set()
    for text in _texts_outside(cards, drawn):
        if text.bottom > page.top + _HEADER and text.top < page.bottom - _HEADER:
            gaps = {card: distance(middle(text), card) for card in cards}
            reach = _AS_NEAR * min(gaps.values(), default=0)
            captioned.update(card for card in cards if gaps[card] <= reach)
    return len(captioned) > len(cards) / 2


def _marked_cells(lines: Sequence[Line], shapes: Sequence[Rect]) -> list[Rect]:
    """Empty if the marks would cut a card's art away, or would miss a card."""
    cells = cells_between_marks(lines, shapes)
    for shape in shapes:
        is_a_card = cells and not is_larger_than_a_card(shape) and area(shape) > _HALF * area(cells[0])
        if is_a_card and share_covered(shape, cells) < _HALF:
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
        around = [shape for shape in shapes if share_inside(cell, shape) > _HALF]
        if any(not is_larger_than_a_card(shape) and share_inside(shape, cell) < _WITHIN for shape in around):
            return []
        contents = [item for item in drawn if item.paint in (Paint.TEXT, Paint.PICTURE, Paint.FILL, Paint.OUTLINE)]
        contents = [item for item in contents if share_inside(item.rect, cell) > _HALF]
        is_a_shape = any(min(share_inside(shape, cell), share_inside(cell, shape)) > _WITHIN for shape in around)
        is_one_picture = len(contents) == 1 and contents[0].paint is Paint.PICTURE and contents[0].rect in shapes
        if contents and not is_a_shape and not is_one_picture:
            holders.append(cell)
    return cells if holders else []


def _between_lines(cells: list[Rect], lines: Sequence[Line], shapes: Sequence[Rect]) -> Layout:
    reach = max(reach_into(cell, lines) for cell in cells)
    outside = [shape for shape in shapes if area(shape.overlap(bounds(cells))) == 0]
    return Layout(cells + outside, inset=reach + _BLUR if reach else 0, is_marked=True)


def _is_flattened(shapes: Sequence[Rect], drawn: Sequence[Drawn], page: Rect) -> bool:
    """The page is one large picture, which some printer drivers store in strips."""
    pictures = [item.rect for item in drawn if item.paint is Paint.PICTURE]
    if len(shapes) == 1 and is_larger_than_a_card(shapes[0]):
        return any(share_inside(shapes[0], picture) > _WITHIN for picture in pictures)
    if not shapes and len(pictures) == 1:
        return is_larger_than_a_card(pictures[0])
    strips = [picture for picture in pictures if picture.width > _TILED * page.width]
    return len(strips) == len(pictures) > 1 and share_covered(page, strips) > _HALF


def _likeliest(whole: Rect, trimmed: Rect, shapes: list[Rect], lines: Sequence[Line], drawn: Sequence[Drawn]) -> Layout:
    is_small = not is_larger_than_a_card(trimmed)
    if is_small and long_side(whole) - long_side(trimmed) > _LEAST_BLEED:
        return Layout([trimmed], is_marked=True)
    marked = _marked_cells(lines, shapes)
    ruled = [] if is_small else _ruled_cells(lines, shapes, drawn, trimmed)
    # The inner rules of a table also pass for crop marks, but only round its inner cells.
    if ruled and (not marked or (len(ruled) > len(marked) and same_size(ruled[0], marked[0]))):
        return _between_lines(ruled, lines, shapes)
    if marked:
        return _between_lines(marked, lines, shapes)
    if is_small:
        return _small_page(trimmed, shapes, drawn)
    return Layout(shapes, is_flattened=_is_flattened(shapes, drawn, trimmed))


def find_layout(page: Any, drawn: Sequence[Drawn]) -> Layout:
    if not drawn:
        return Layout([])
    trimmed = trimmed_rect(page)
    shapes, every_shape = _card_shapes(drawn, trimmed)
    lines = [line for item in drawn for line in item.lines]
    layout = _likeliest(page_rect(page), trimmed, shapes, lines, drawn)
    joined = [bounds(pair) for pair in combinations(shapes, 2) if _shares_an_edge(*pair)]
    return replace(
        layout,
        cards=in_reading_order(layout.cards, lambda card: card),
        others=[*cells_between_marks(lines), *cells_between_rules(lines), *every_shape, *joined],
        has_loose_text=bool(_texts_outside(layout.cards, drawn)),
        has_captions=not layout.is_marked and _has_captions(layout.cards, drawn, trimmed),
    )

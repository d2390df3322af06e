"""Cut marks. Each is a line, given as a rectangle of no width or no height.

A cut's line is continued beyond its cards, wherever the paper is waste. Where a printer would reach none of that, the
cut gets a short tick at each end, on the cards' very edge. Code for upright cuts serves level ones, transposed.
"""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from dixit_cards.geometry import HAIR_MM, Rect

# A mark is a black line on a wider white one, so that it shows on any colour.
LINE_MM, CASING_MM = 0.2, 0.5

_SHORTEST_MM = 0.8
_TICK_MM = 2  # a mark that prints for less than this is easily missed
# A mark stops short of a card by the width of its bleed, but within these bounds.
_LEAST_CLEARANCE_MM, _MOST_CLEARANCE_MM = CASING_MM / 2, 1.5
_BACK_CLEARANCE_MM = 2  # printers miss the back by up to this much


class Marks(StrEnum):
    TICKS = "ticks"
    LINES = "lines"  # along the whole of every cut
    NONE = "none"


class _Stretch(NamedTuple):
    """A part of an upright line."""

    top: float
    bottom: float


class _Cut(NamedTuple):
    """An upright cut. It ends at the paper's edge or at a card that lies across it, past which a mark would mislead."""

    x: float
    stretch: _Stretch
    cards: Sequence[Rect]  # that have a side on it


def _without(stretches: list[_Stretch], taken: Rect) -> list[_Stretch]:
    parts = []
    for top, bottom in stretches:
        parts += [_Stretch(top, min(bottom, taken.top)), _Stretch(max(top, taken.bottom), bottom)]
    return [part for part in parts if part.bottom > part.top]


def _upright_cuts(cards: Sequence[Rect], page: Rect) -> Iterator[_Cut]:
    for x in sorted({round(x, 5) for card in cards for x in (card.left, card.right)}):
        stretches = [_Stretch(page.top, page.bottom)]
        for card in cards:
            if card.left + HAIR_MM < x < card.right - HAIR_MM:
                stretches = _without(stretches, card)
        beside = [card for card in cards if min(abs(x - card.left), abs(x - card.right)) < HAIR_MM]
        for stretch in stretches:
            if own := [card for card in beside if stretch.top < (card.top + card.bottom) / 2 < stretch.bottom]:
                yield _Cut(x, stretch, own)


def _on_waste(cut: _Cut, avoided: Sequence[Rect]) -> list[_Stretch]:
    stretches = [cut.stretch]
    for rect in avoided:
        if rect.left < cut.x < rect.right:
            stretches = _without(stretches, rect)
    return [stretch for stretch in stretches if stretch.bottom - stretch.top >= _SHORTEST_MM]


def _prints(stretch: _Stretch, reach: Rect) -> bool:
    return min(stretch.bottom, reach.bottom) - max(stretch.top, reach.top) >= _TICK_MM - HAIR_MM


def _end_ticks(cut: _Cut, reach: Rect, bleed_mm: float) -> list[_Stretch]:
    """As far out as the bleed and the printer's reach allow, and clear of a card that lies across the cut."""
    top = max(min(card.top for card in cut.cards) - bleed_mm, reach.top, cut.stretch.top + _LEAST_CLEARANCE_MM)
    bottom = min(
        max(card.bottom for card in cut.cards) + bleed_mm, reach.bottom, cut.stretch.bottom - _LEAST_CLEARANCE_MM
    )
    return [_Stretch(top, top + _TICK_MM), _Stretch(bottom - _TICK_MM, bottom)]


def _avoided(cards: Sequence[Rect], clearance_mm: float, label: Rect | None) -> list[Rect]:
    return [*(card.grown(clearance_mm) for card in cards), *([label] if label else [])]


def _clearance_mm(bleed_mm: float) -> float:
    return min(max(bleed_mm, _LEAST_CLEARANCE_MM), _MOST_CLEARANCE_MM)


def _transposed(rects: Sequence[Rect]) -> list[Rect]:
    return [rect.transposed for rect in rects]


def front_marks(
    kind: Marks, cards: Sequence[Rect], page: Rect, reach: Rect, bleed_mm: float, label: Rect | None
) -> list[Rect]:
    """`reach` is the part of the page that a printer can print on."""

    def upright(cards: Sequence[Rect], avoided: Sequence[Rect], page: Rect, reach: Rect) -> Iterator[Rect]:
        for cut in _upright_cuts(cards, page):
            stretches = _on_waste(cut, avoided)
            is_in_reach = reach.left - HAIR_MM <= cut.x <= reach.right + HAIR_MM
            if kind is Marks.LINES:
                clearance_mm = _clearance_mm(bleed_mm)
                stretches += [_Stretch(card.top - clearance_mm, card.bottom + clearance_mm) for card in cut.cards]
            elif is_in_reach and not any(_prints(stretch, reach) for stretch in stretches):
                stretches += _end_ticks(cut, reach, bleed_mm)
            yield from (Rect(cut.x, top, cut.x, bottom) for top, bottom in dict.fromkeys(stretches))

    if kind is Marks.NONE:
        return []
    avoided = _avoided(cards, _clearance_mm(bleed_mm), label)
    level = upright(_transposed(cards), _transposed(avoided), page.transposed, reach.transposed)
    return [*upright(cards, avoided, page, reach), *_transposed(list(level))]


def back_marks(kind: Marks, cards: Sequence[Rect], page: Rect, label: Rect | None) -> list[Rect]:
    """They keep well clear of the cards, since a mark on a card's back would give the card away."""

    def upright(cards: Sequence[Rect], avoided: Sequence[Rect], page: Rect) -> list[Rect]:
        cuts = _upright_cuts(cards, page)
        return [Rect(cut.x, top, cut.x, bottom) for cut in cuts for top, bottom in _on_waste(cut, avoided)]

    if kind is Marks.NONE:
        return []
    avoided = _avoided(cards, _BACK_CLEARANCE_MM, label)
    level = upright(_transposed(cards), _transposed(avoided), page.transposed)
    return [*upright(cards, avoided, page), *_transposed(level)]


def has_waste_for_every_mark(cards: Sequence[Rect], page: Rect, bleed_mm: float) -> bool:
    """Whether each cut's line leaves the cards somewhere."""
    avoided = _avoided(cards, _clearance_mm(bleed_mm), None)
    upright = (_on_waste(cut, avoided) for cut in _upright_cuts(cards, page))
    level = (_on_waste(cut, _transposed(avoided)) for cut in _upright_cuts(_transposed(cards), page.transposed))
    return all(upright) and all(level)

"""Cut marks: each cut's line is continued beyond its cards, wherever the paper is waste."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dixit_cards.geometry import HAIR_MM, Rect

_SHORTEST_MM = 0.8
# A mark stops short of a card by the width of its bleed, but within these bounds.
_LEAST_CLEARANCE_MM, _MOST_CLEARANCE_MM = 0.25, 1.5


class _Stretch(NamedTuple):
    """A part of an upright line."""

    top: float
    bottom: float


def _without(stretches: list[_Stretch], taken: Rect) -> list[_Stretch]:
    parts = []
    for top, bottom in stretches:
        parts += [_Stretch(top, min(bottom, taken.top)), _Stretch(max(top, taken.bottom), bottom)]
    return [part for part in parts if part.bottom > part.top]


def _upright_marks(cards: Sequence[Rect], avoided: Sequence[Rect], page: Rect) -> Iterator[Rect]:
    for x in sorted({round(x, 5) for card in cards for x in (card.left, card.right)}):
        stretches = [_Stretch(page.top, page.bottom)]
        for card in cards:
            if card.left + HAIR_MM < x < card.right - HAIR_MM:
                stretches = _without(stretches, card)
        # A cut ends at a card that lies across it. Beyond that card, a mark would mislead.
        cut_cards = [card for card in cards if min(abs(x - card.left), abs(x - card.right)) < HAIR_MM]
        middles = [(card.top + card.bottom) / 2 for card in cut_cards]
        stretches = [one for one in stretches if any(one.top < middle < one.bottom for middle in middles)]
        for rect in avoided:
            if rect.left < x < rect.right:
                stretches = _without(stretches, rect)
        yield from (Rect(x, top, x, bottom) for top, bottom in stretches if bottom - top >= _SHORTEST_MM)


def cut_marks(cards: Sequence[Rect], page: Rect, bleed_mm: float, label: Rect | None = None) -> list[Rect]:
    """Lines, as rectangles of no width or no height. They keep clear of the cards, so a cut may stray a little."""
    clearance_mm = min(max(bleed_mm, _LEAST_CLEARANCE_MM), _MOST_CLEARANCE_MM)
    avoided = [card.grown(clearance_mm) for card in cards]
    if label:
        avoided.append(label)
    level = _upright_marks([card.transposed for card in cards], [rect.transposed for rect in avoided], page.transposed)
    return [*_upright_marks(cards, avoided, page), *(mark.transposed for mark in level)]


def shows_every_cut(cards: Sequence[Rect], marks: Sequence[Rect]) -> bool:
    upright = {round(mark.left, 3) for mark in marks if mark.width == 0}
    level = {round(mark.top, 3) for mark in marks if mark.height == 0}
    return all(
        {round(card.left, 3), round(card.right, 3)} <= upright and {round(card.top, 3), round(card.bottom, 3)} <= level
        for card in cards
    )

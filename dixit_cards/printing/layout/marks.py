"""Cut marks: every cut drawn on, beyond its cards, wherever the paper is waste."""

from collections.abc import Iterator, Sequence

from dixit_cards.geometry import HAIR_MM, Rect

Interval = tuple[float, float]

_SHORTEST_MM = 0.8


def _without(spans: list[Interval], taken: Interval) -> list[Interval]:
    parts = (part for low, high in spans for part in ((low, min(high, taken[0])), (max(low, taken[1]), high)))
    return [(low, high) for low, high in parts if high > low]


def _upright_marks(cards: Sequence[Rect], avoided: Sequence[Rect], page: Rect) -> Iterator[Rect]:
    for x in sorted({round(x, 5) for card in cards for x in (card.left, card.right)}):
        spans = [(page.top, page.bottom)]
        for card in cards:
            if card.left + HAIR_MM < x < card.right - HAIR_MM:
                spans = _without(spans, (card.top, card.bottom))
        # A cut ends at a card that lies across it. Beyond that card, a mark would mislead.
        edges = [
            (card.top + card.bottom) / 2 for card in cards if min(abs(x - card.left), abs(x - card.right)) < HAIR_MM
        ]
        spans = [(low, high) for low, high in spans if any(low < edge < high for edge in edges)]
        for rect in avoided:
            if rect.left < x < rect.right:
                spans = _without(spans, (rect.top, rect.bottom))
        yield from (Rect(x, low, x, high) for low, high in spans if high - low >= _SHORTEST_MM)


def cut_marks(cards: Sequence[Rect], page: Rect, bleed_mm: float, label: Rect | None = None) -> list[Rect]:
    """Lines, as rectangles of no width or no height. They keep clear of the cards, so a cut may stray a little."""
    avoided = [card.grown(min(max(bleed_mm, 0.25), 1.5)) for card in cards] + ([label] if label else [])
    level = _upright_marks([card.transposed for card in cards], [rect.transposed for rect in avoided], page.transposed)
    return [*_upright_marks(cards, avoided, page), *(mark.transposed for mark in level)]


def shows_every_cut(cards: Sequence[Rect], marks: Sequence[Rect]) -> bool:
    upright = {round(mark.left, 3) for mark in marks if not mark.width}
    level = {round(mark.top, 3) for mark in marks if not mark.height}
    return all(
        {round(card.left, 3), round(card.right, 3)} <= upright and {round(card.top, 3), round(card.bottom, 3)} <= level
        for card in cards
    )

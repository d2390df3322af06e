"""Cards that may be backs, though they lie in no pattern that is sure enough to take them for that."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from dixit_cards.intake.cutting.pieces import Piece

_LEAST_BACKS = 4
_ALIKE = 0.4  # backs differ from their usual look at most this much, where fronts differ from it by 1


def _distances(pieces: Sequence[Piece], look: np.ndarray) -> np.ndarray:
    return np.asarray(np.abs(np.array([piece.thumbnail for piece in pieces]) - look).mean(axis=1))


def _look_like_backs(with_copies: Sequence[Piece], fronts: Sequence[Piece], first_copy: Mapping[Piece, Piece]) -> bool:
    pieces = [piece for piece in with_copies if first_copy[piece] is piece]
    if len(with_copies) != len(fronts) or len(pieces) < _LEAST_BACKS:
        return False
    usual_look = np.median([piece.thumbnail for piece in pieces], axis=0)
    return bool(np.median(_distances(pieces, usual_look)) < _ALIKE * np.median(_distances(fronts, usual_look)))


def _on_every_second_page(cards: Sequence[Piece], first_copy: Mapping[Piece, Piece]) -> str | None:
    """Backs that all differ, by a number or a title, still share their design."""
    odd, even = ([card for card in cards if card.page.index % 2 == rest] for rest in (0, 1))
    for backs, fronts, back_pages, front_pages in ((even, odd, "even", "odd"), (odd, even, "odd", "even")):
        if _look_like_backs(backs, fronts, first_copy):
            return (
                f"the pictures on the {back_pages} pages were taken for cards, but look alike and may be backs. "
                f"--pages {front_pages} leaves them out"
            )
    return None


def _alone_on_last_page(cards: Sequence[Piece], distinct_count: int) -> str | None:
    """One more card would have been put on the page before, if that has room."""
    counts = list(Counter(card.page for card in cards).values())
    if len(counts) > 2 and counts[-1] == 1 and 1 < counts[-2] < max(counts):
        return (
            "the picture that has the last page to itself was taken for a card, but may be the back. "
            f"--back-is {distinct_count} makes it that"
        )
    return None


def doubt_about_backs(cards: Sequence[Piece], first_copy: Mapping[Piece, Piece]) -> str | None:
    """For the cards of one file with several pages, in which no back was found. `cards` includes the copies."""
    if len({card.page.path for card in cards}) != 1:
        return None
    doubt = _on_every_second_page(cards, first_copy)
    if not doubt and first_copy[cards[-1]] is cards[-1]:
        doubt = _alone_on_last_page(cards, len({first_copy[card] for card in cards}))
    return f"{doubt}, and --no-back confirms that there is no back." if doubt else None

"""Ranking a deck's cards by how well they fit a search."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dixit_cards.cards import Card
from dixit_cards.sight.mentions import mentions

if TYPE_CHECKING:
    from dixit_cards.sight.meaning import Meanings

_PICTURE_SCALE = 10  # a picture that plainly fits then scores 0.5 to 1, and a tag that fits scores 1
_BETWEEN_SUBJECTS = re.compile(r"[,;]|\s(?:and|or|et|ou|en)\s", re.IGNORECASE)
_MOST_SUBJECTS = 12


@dataclass(frozen=True)
class RankedCard:
    card: Card
    score: float


def _subjects(search: str) -> list[str]:
    """Somebody who asks for two things wants the cards that show either.

    >>> _subjects("spiders and skeletons")
    ['spiders and skeletons', 'spiders', 'skeletons']
    """
    parts = [part.strip() for part in _BETWEEN_SUBJECTS.split(search) if part.strip()]
    return list(dict.fromkeys([search, *parts[:_MOST_SUBJECTS]]))


def _fitting_tags(card: Card, subjects: Sequence[str]) -> int:
    """A tag fits if the search names it, or names a part of it."""
    return sum(any(mentions(subject, tag) or mentions(tag, subject) for subject in subjects) for tag in card.tags)


def _best_first(found: Sequence[RankedCard]) -> list[RankedCard]:
    return sorted(found, key=lambda one: one.score, reverse=True)


def find_by_tags(cards: Sequence[Card], search: str) -> list[RankedCard]:
    """Only the cards with a tag that fits."""
    subjects = _subjects(search)
    found = (RankedCard(card, float(_fitting_tags(card, subjects))) for card in cards)
    return _best_first([one for one in found if one.score > 0])


def find_by_meaning(meanings: "Meanings", search: str) -> list[RankedCard]:
    """Every card that the model has seen, and any other with a tag that fits."""
    subjects = _subjects(search)
    scores_by_subject = [meanings.by_picture(subject) for subject in subjects]
    found = []
    for place, card in enumerate(meanings.cards):
        tags = _fitting_tags(card, subjects)
        if tags or card.id in meanings.seen_ids:
            picture = max(float(scores[place]) for scores in scores_by_subject)
            found.append(RankedCard(card, tags + _PICTURE_SCALE * picture))
    return _best_first(found)

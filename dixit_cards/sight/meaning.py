"""How well a text fits each card of a deck, by the model and by the cards' tags."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import log

import numpy as np

from dixit_cards.cards import Card
from dixit_cards.sight import repertoire
from dixit_cards.sight.mentions import mentions
from dixit_cards.sight.vectors import Vector, unit

_TEXTS_REMEMBERED = 1024


class Meanings:
    """The cards of one deck, once the model has looked at them. It may be asked from any thread.

    Every result has one number for each of `cards`, in their order.
    """

    def __init__(self, cards: Sequence[Card], vectors: Mapping[str, Vector], encode: Callable[[str], Vector]) -> None:
        """`vectors` is by card id, and holds at least one. A card that it lacks counts as an average card."""
        self.cards = tuple(cards)
        self.seen_ids = frozenset(vectors)
        self._encode = lru_cache(maxsize=_TEXTS_REMEMBERED)(encode)

        phrase_vectors = unit(np.load(repertoire.VECTORS_PATH).astype(np.float32))
        self._phrase_vectors = dict(zip(repertoire.phrases(), phrase_vectors, strict=True))
        # Some pictures fit every text a little, and some texts every picture. Taking the averages off cancels both.
        self._average_text = phrase_vectors.mean(axis=0)
        average_picture = np.mean(list(vectors.values()), axis=0)
        self._pictures = np.array([vectors.get(card.id, average_picture) - average_picture for card in cards])

        self._places_by_tag: dict[str, list[int]] = {}
        for place, card in enumerate(cards):
            for tag in card.tags:
                self._places_by_tag.setdefault(tag, []).append(place)

    def by_picture(self, text: str, emphasis: Vector | None = None) -> Vector:
        """0 for an average card of the deck, and about 0.05 for one that plainly shows what the text says.

        `emphasis` has a weight for each number of a vector.
        """
        vector = self._phrase_vectors[text] if text in self._phrase_vectors else self._encode(text)
        distinctive = vector - self._average_text
        if emphasis is not None:
            distinctive = distinctive * emphasis
        return np.asarray(self._pictures @ distinctive, dtype=np.float32)

    def by_tags(self, text: str) -> Vector:
        """For each tag that the text names: 1 if no other card has it, down to 0 if all have."""
        scores = np.zeros(len(self.cards), dtype=np.float32)
        for tag, places in self._places_by_tag.items():
            if mentions(text, tag):
                scores[places] += 1 - log(len(places)) / log(len(self.cards) + 1)
        return scores

"""How well a text fits each card of a deck, by the model and by the cards' tags."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import log
from pathlib import Path

import numpy as np

from dixit_cards.cards import Card
from dixit_cards.errors import DixitError
from dixit_cards.sight.network import TextEncoder, Vector, unit
from dixit_cards.sight.vectors import look_at
from dixit_cards.sight.words import RankedCard, best_first, fitting_tags, mentions, phrases, subjects_of
from dixit_cards.workers import Progress, no_progress

# The vectors of `phrases` are shipped, since working them out takes longer than looking at a whole box of cards.
VECTORS_PATH = Path(__file__).with_name("repertoire.npy")

_TEXTS_REMEMBERED = 1024
_PICTURE_SCALE = 10  # in a search, a picture that plainly fits then scores 0.5 to 1, and a tag that fits scores 1


class Meanings:
    """The cards of one deck, once the model has looked at them. It may be asked from any thread.

    `by_picture` and `by_tags` give one number for each of `cards`, in their order.
    """

    def __init__(self, cards: Sequence[Card], vectors: Mapping[str, Vector], encode: Callable[[str], Vector]) -> None:
        """`vectors` is by card id, and holds at least one. A card that it lacks counts as an average card."""
        self.cards = tuple(cards)
        self.seen_ids = frozenset(vectors)
        self._encode = lru_cache(maxsize=_TEXTS_REMEMBERED)(encode)

        phrase_vectors = unit(np.load(VECTORS_PATH).astype(np.float32))
        self._phrase_vectors = dict(zip(phrases(), phrase_vectors, strict=True))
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

    def find(self, search: str) -> list[RankedCard]:
        """Every card that the model has seen, and any other with a tag that fits. The best fit comes first."""
        subjects = subjects_of(search)
        scores_by_subject = [self.by_picture(subject) for subject in subjects]
        found = []
        for place, card in enumerate(self.cards):
            tags = fitting_tags(card, subjects)
            if tags or card.id in self.seen_ids:
                picture = max(float(scores[place]) for scores in scores_by_subject)
                found.append(RankedCard(card, tags + _PICTURE_SCALE * picture))
        return best_first(found)


def open_meanings(cards: Sequence[Card], model_folder: Path, progress: Progress = no_progress) -> Meanings:
    """Let the model look at the cards."""
    vectors = look_at(cards, model_folder, progress)
    if not vectors:
        raise DixitError("None of the pictures can be read. `dixit verify` lists such pictures.")
    return Meanings(cards, vectors, TextEncoder(model_folder).encode)

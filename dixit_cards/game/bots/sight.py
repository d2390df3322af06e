"""Perception by sight: a bot knows what the model makes of each picture, and the cards' tags."""

import math
from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np

from dixit_cards.cards import Card
from dixit_cards.game.bots.perception import Luck, Story
from dixit_cards.sight.meaning import Meanings
from dixit_cards.sight.network import WIDTH, Vector
from dixit_cards.sight.words import phrases
from dixit_cards.text import fold

# A card's standing is how much better it fits a clue than the deck's average card, in standard deviations.
# These four were tuned on free clues for the demo's set nocturne, and on abstract keywords for a tarot deck.
_HALF_FIT_STANDING = 1.1  # where the fit is one half
_STANDING_SCALE = 0.6  # this much above that, it is nearly 0.9
_NOISE = 0.02  # joins the standard deviation, so that a clue which hardly tells the cards apart leaves bots unsure
_TASTE = 0.9  # how far a bot's emphasis on each of the model's numbers strays from 1

_TAG_WEIGHT = 1.2  # a rare tag that the clue names outweighs anything that the model sees
_TINY = 1e-6  # keeps a deck of equal pictures from dividing by zero

# A storyteller considers only the phrases that fit a card best, since people must be able to see the link.
_PHRASES_PER_CARD = 4
_PLAIN_APTNESS = 0.4  # from here on, a person sees the link at once
_RIVAL_SHARE = 0.6  # another card is a rival if the phrase is at least this share as apt for it
_IDEAL_RIVALS = 0.05  # as a share of the deck. Four other hands then hold about one
_PENALTY_FOR_NO_RIVAL = 0.4  # and the same for twice the ideal share
_WHIM = 0.4  # the most that chance adds


@lru_cache(maxsize=64)
def _taste(bot: int) -> Vector:
    """Each bot attends to other sides of a picture, in the same way throughout a game."""
    return (1 + _TASTE * np.random.default_rng(bot).standard_normal(WIDTH)).astype(np.float32)


class SightPerception:
    advises_sight = False
    doubt_about_bots = 0.55  # about half of the votes then find the card

    def __init__(self, meanings: Meanings) -> None:
        self._meanings = meanings
        self._places = {card.id: place for place, card in enumerate(meanings.cards)}
        # A row for each phrase, and a column for each card.
        self._phrase_scores = np.array([meanings.by_picture(phrase) for phrase in phrases()])
        # The scores of titles and names vary far more than those of moods, and would win too often as they are.
        self._aptness = self._phrase_scores / np.sqrt(self._phrase_scores.std(axis=1, keepdims=True) + _TINY)

    def fits(self, clue: str, cards: Sequence[Card], luck: Luck) -> list[float]:
        if not self.understands(clue, cards):
            return [0.0] * len(cards)
        scores = self._meanings.by_picture(clue, _taste(luck.bot))
        standing = scores / math.hypot(scores.std(), _NOISE)
        # The curve flattens towards 1, so that even a very plain clue leaves room for a good decoy.
        by_picture = (1 + np.tanh((standing - _HALF_FIT_STANDING) / _STANDING_SCALE)) / 2
        fits = by_picture + _TAG_WEIGHT * self._meanings.by_tags(clue)
        return [float(fits[self._places[card.id]]) for card in cards]

    def understands(self, clue: str, cards: Sequence[Card]) -> bool:
        """The model makes something of any text. A spoken or mimed clue has none."""
        return bool(clue.strip())

    def story(self, hand: Sequence[Card], deck: Collection[Card], luck: Luck, used_clues: Collection[str]) -> Story:
        fresh = _fresh_phrases(used_clues)
        merits = {}
        for card in hand:
            place = self._places[card.id]
            best = sorted(fresh, key=lambda row: self._aptness[row, place], reverse=True)[:_PHRASES_PER_CARD]
            for row in best:
                story = Story(card, phrases()[row])
                merits[story] = _merit(self._aptness[row], place) + _WHIM * luck.toss(card.id, story.clue)
        return max(merits, key=lambda story: merits[story])

    def clue_without_card(self, luck: Luck, used_clues: Collection[str]) -> str:
        """A phrase that tells this deck's cards well apart, so that most hands have something for it."""
        by_spread = sorted(_fresh_phrases(used_clues), key=lambda row: self._phrase_scores[row].std(), reverse=True)
        better_half = by_spread[: len(by_spread) // 2 + 1]
        return max((phrases()[row] for row in better_half), key=luck.toss)


def _fresh_phrases(used_clues: Collection[str]) -> list[int]:
    """The places in the repertoire of the phrases that nobody has told. All of them, if a game has used them up."""
    used = {fold(clue) for clue in used_clues}
    fresh = [row for row, phrase in enumerate(phrases()) if fold(phrase) not in used]
    return fresh or list(range(len(phrases())))


def _merit(aptness: Vector, place: int) -> float:
    """A good clue fits its card plainly, and a few other cards of the deck nearly as well."""
    own = float(aptness[place])
    rivals = float(np.mean(np.delete(aptness, place) > _RIVAL_SHARE * own))
    plainness = min(own / _PLAIN_APTNESS, 1)
    return plainness - _PENALTY_FOR_NO_RIVAL * min(abs(rivals / _IDEAL_RIVALS - 1), 1)

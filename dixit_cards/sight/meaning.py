"""How well a text fits each card of a deck, by the model and by the cards' tags."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from math import log
from pathlib import Path

import numpy as np

from dixit_cards.cards import Card
from dixit_cards.sight.network import Vector, unit
from dixit_cards.text import fold

# Some hundreds of unrelated phrases. Bots that see tell with them, and their average is a text about nothing.

PHRASES_PATH = Path(__file__).with_name("repertoire.txt")
# Their vectors are shipped, since working them out takes longer than looking at a whole box of cards.
VECTORS_PATH = Path(__file__).with_name("repertoire.npy")


@cache
def phrases() -> tuple[str, ...]:
    lines = PHRASES_PATH.read_text("utf-8").splitlines()
    return tuple(line for line in lines if line and not line.startswith("#"))


# Whether a clue or a search names a tag, also in the plural or by an English synonym. This needs no model.

_USUAL_WORD = {
    synonym: word
    for word, synonyms in {
        "animal": "beast creature pet",
        "bird": "dove gull",
        "boat": "sail sailing sailboat rowing",
        "bright": "sunny shining",
        "cat": "kitten kitty",
        "cheerful": "happy joy joyful",
        "childhood": "child children kid young",
        "cold": "chilly freezing ice icy",
        "dancer": "dance dancing ballet ballerina",
        "dark": "darkness shadow",
        "dream": "dreaming sleep sleeping asleep",
        "fish": "goldfish",
        "flight": "fly flying wing",
        "flower": "rose blossom bloom",
        "fog": "mist misty foggy",
        "forest": "wood",
        "gloomy": "sad lonely melancholy",
        "grey": "gray silver",
        "moon": "moonlight lunar",
        "music": "song melody tune",
        "night": "midnight",
        "purple": "violet lilac",
        "rabbit": "bunny hare",
        "rain": "rainy raining",
        "red": "crimson scarlet",
        "sea": "ocean wave",
        "snow": "snowy",
        "staircase": "stair step",
        "sun": "sunshine sunlight",
        "teacup": "tea cup",
        "tent": "circus",
        "town": "village",
        "traveller": "traveler wanderer",
        "turquoise": "teal cyan",
        "turtle": "tortoise",
        "upwards": "up climb climbing",
        "voyage": "journey travel trip adventure",
        "yellow": "gold golden",
    }.items()
    for synonym in synonyms.split()
}
_IRREGULAR_PLURALS = {
    "cacti": "cactus",
    "feet": "foot",
    "fishermen": "fisherman",
    "geese": "goose",
    "men": "man",
    "mice": "mouse",
    "octopi": "octopus",
    "people": "person",
    "teeth": "tooth",
    "women": "woman",
}
# The ending of a plural, and what the singular has in its place.
_PLURAL_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"))
_SHORTEST_SINGULAR = 3  # letters, so that "is" and "yes" are not taken for plurals
# Thai, Lao, Japanese and Chinese, which put no spaces between words.
_UNSPACED_SCRIPTS = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")
_WORDINGS_REMEMBERED = 8192


def split_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


@lru_cache(maxsize=_WORDINGS_REMEMBERED)
def forms_of(word: str) -> frozenset[str]:
    """The word itself, each singular that it may be the plural of, and the usual word for each of those.

    >>> "fox" in forms_of("foxes"), "sea" in forms_of("oceans")
    (True, True)
    """
    forms = {word, _IRREGULAR_PLURALS.get(word, word)}
    for plural_ending, singular_ending in _PLURAL_ENDINGS:
        singular = word.removesuffix(plural_ending) + singular_ending
        if word.endswith(plural_ending) and len(singular) >= _SHORTEST_SINGULAR:
            forms.add(singular)
    return frozenset(forms | {_USUAL_WORD[form] for form in forms if form in _USUAL_WORD})


@lru_cache(maxsize=_WORDINGS_REMEMBERED)
def _forms_of_each_word(text: str) -> tuple[frozenset[str], ...]:
    return tuple(forms_of(word) for word in split_words(text))


def mentions(text: str, tag: str) -> bool:
    """Whether the words of a tag stand together in a text, in any of their forms."""
    if _UNSPACED_SCRIPTS.search(tag):
        return tag in text
    text_words, tag_words = _forms_of_each_word(text), _forms_of_each_word(tag)
    if not tag_words:
        return False
    for start in range(len(text_words) - len(tag_words) + 1):
        pairs = zip(text_words[start:], tag_words, strict=False)
        if all(text_forms & tag_forms for text_forms, tag_forms in pairs):
            return True
    return False


# How well a text fits each card of a deck, by the model and by the cards' tags.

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


# Ranking a deck's cards by how well they fit a search.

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

"""What can be told from words alone: whether a clue or a search names a tag, also in the plural or by a synonym.

It needs neither the model nor its libraries, so every game and every search can use it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from dixit_cards.cards import Card
from dixit_cards.text import fold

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


@lru_cache(maxsize=_WORDINGS_REMEMBERED)
def has_inflected(text: str, word: str) -> bool:
    """Whether a French or Dutch word stands in a text, also with a regular ending.

    >>> has_inflected("les oiseaux", "oiseau"), has_inflected("gele katten", "geel"), has_inflected("gel", "geel")
    (True, True, False)
    """
    spaced = _spaced(text)
    return any(f" {form} " in spaced for form in _inflections(word))


@lru_cache(maxsize=_WORDINGS_REMEMBERED)
def _spaced(text: str) -> str:
    return f" {' '.join(split_words(text))} ".replace("œ", "oe")


@lru_cache(maxsize=_WORDINGS_REMEMBERED)
def _inflections(word: str) -> frozenset[str]:
    bare = _spaced(word).strip()
    # Before an ending, Dutch writes a long vowel once (boom, bomen) and doubles a consonant after a short one (katten).
    stem = re.sub(r"([aeou])\1(?=.$)", r"\1", bare)
    plain = {bare + ending for ending in ("", "s", "x", "e", "es", "en")}
    return frozenset(plain | {start + ending for start in (stem, bare + bare[-1:]) for ending in ("e", "en")})


_BETWEEN_SUBJECTS = re.compile(r"[,;]|\s(?:and|or|et|ou|en)\s", re.IGNORECASE)
_MOST_SUBJECTS = 12


@dataclass(frozen=True)
class RankedCard:
    card: Card
    score: float


def subjects_of(search: str) -> list[str]:
    """Somebody who asks for two things wants the cards that show either.

    >>> subjects_of("spiders and skeletons")
    ['spiders and skeletons', 'spiders', 'skeletons']
    """
    parts = [part.strip() for part in _BETWEEN_SUBJECTS.split(search) if part.strip()]
    return list(dict.fromkeys([search, *parts[:_MOST_SUBJECTS]]))


def fitting_tags(card: Card, subjects: Sequence[str]) -> int:
    """A tag fits if the search names it, or names a part of it. The title counts as a tag."""
    tags = (*card.tags, card.title) if card.title else card.tags
    return sum(any(mentions(subject, tag) or mentions(tag, subject) for subject in subjects) for tag in tags)


def best_first(found: Sequence[RankedCard]) -> list[RankedCard]:
    return sorted(found, key=lambda one: one.score, reverse=True)


def find_by_tags(cards: Sequence[Card], search: str) -> list[RankedCard]:
    """Only the cards with a tag or a title that fits."""
    subjects = subjects_of(search)
    found = (RankedCard(card, float(fitting_tags(card, subjects))) for card in cards)
    return best_first([one for one in found if one.score > 0])


@cache
def phrases() -> tuple[str, ...]:
    """Some hundreds of unrelated phrases. Bots that see tell with them, and their average is a text about nothing."""
    lines = Path(__file__).with_name("repertoire.txt").read_text("utf-8").splitlines()
    return tuple(line for line in lines if line and not line.startswith("#"))

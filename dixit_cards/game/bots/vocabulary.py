"""The little English that bots know: what belongs to which theme, and other words for the same thing."""

import re
from collections.abc import Iterator
from functools import lru_cache

from dixit_cards.text import fold

THEMES = {
    theme: tuple(members.split())
    for theme, members in {
        "animal": "whale fish fox cat owl bird butterfly deer rabbit elephant turtle snail swan octopus bear horse dog",
        "water": "sea lake rain underwater boat ship whale fish swan jellyfish octopus anchor river bubble",
        "voyage": "boat ship train balloon rocket traveller road bridge anchor lighthouse astronaut",
        "flight": "bird butterfly balloon kite rocket feather dragon owl cloud",
        "home": "house town room bed chair window door teapot teacup cat",
        "fairy tale": "castle king crown dragon mirror apple mushroom book horse queen",
        "light": "sun star lantern candle lamp lighthouse firefly moon aurora",
        "space": "planet rocket astronaut star moon",
        "time": "clock hourglass candle snail turtle autumn",
        "secret": "key keyhole door letter bottle cage mirror eye",
        "childhood": "girl boy kite balloon snowman rabbit tent",
        "nature": "tree forest flower mushroom dandelion meadow cactus mountain hill",
        "performance": "violin music dancer theatre tent hat",
        "upwards": "ladder staircase mountain balloon rocket kite island",
        "weather": "rain storm cloud umbrella rainbow snow fog windmill",
        "winter": "snow snowman snowglobe aurora",
        "love": "heart letter flower swan",
        "dream": "bed moon night cloud woman",
    }.items()
}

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
_TEXTS_REMEMBERED = 8192


def _split_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


@lru_cache(maxsize=_TEXTS_REMEMBERED)
def _forms(word: str) -> frozenset[str]:
    """The word itself, each singular that it may be the plural of, and the usual word for each of those.

    >>> "fox" in _forms("foxes"), "sea" in _forms("oceans")
    (True, True)
    """
    forms = {word, _IRREGULAR_PLURALS.get(word, word)}
    for plural_ending, singular_ending in _PLURAL_ENDINGS:
        singular = word.removesuffix(plural_ending) + singular_ending
        if word.endswith(plural_ending) and len(singular) >= _SHORTEST_SINGULAR:
            forms.add(singular)
    return frozenset(forms | {_USUAL_WORD[form] for form in forms if form in _USUAL_WORD})


@lru_cache(maxsize=_TEXTS_REMEMBERED)
def _forms_of_each_word(text: str) -> tuple[frozenset[str], ...]:
    return tuple(_forms(word) for word in _split_words(text))


def mentions(clue: str, tag: str) -> bool:
    """Whether the words of a tag stand together in a clue, in any form that bots know."""
    if _UNSPACED_SCRIPTS.search(tag):
        return tag in clue
    clue_words, tag_words = _forms_of_each_word(clue), _forms_of_each_word(tag)
    if not tag_words:
        return False
    for start in range(len(clue_words) - len(tag_words) + 1):
        pairs = zip(clue_words[start:], tag_words, strict=False)
        if all(clue_forms & tag_forms for clue_forms, tag_forms in pairs):
            return True
    return False


@lru_cache(maxsize=_TEXTS_REMEMBERED)
def themes_of(word: str) -> tuple[str, ...]:
    forms = _forms(fold(word))
    return tuple(theme for theme, members in THEMES.items() if not forms.isdisjoint(members))


def themes_near(clue: str) -> Iterator[str]:
    """The themes of the things that a clue names."""
    return (theme for word in dict.fromkeys(_split_words(clue)) for theme in themes_of(word))

"""Whether a clue or a search names a tag, also in the plural or by an English synonym. This needs no model."""

import re
from functools import lru_cache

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
_TEXTS_REMEMBERED = 8192


def split_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


@lru_cache(maxsize=_TEXTS_REMEMBERED)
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


@lru_cache(maxsize=_TEXTS_REMEMBERED)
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

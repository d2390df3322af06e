"""The little English that bots know: what belongs to which theme, and other words for the same thing."""

import re
from collections.abc import Iterator
from functools import cache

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

_OTHER_WORDS = {
    other: word
    for word, others in {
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
    for other in others.split()
}
_IRREGULAR = {"mice": "mouse", "geese": "goose", "men": "man", "women": "woman", "fishermen": "fisherman"}
_IRREGULAR |= {"cacti": "cactus", "octopi": "octopus", "feet": "foot", "teeth": "tooth", "people": "person"}
_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"))
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")


def tokens(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


@cache
def readings(token: str) -> frozenset[str]:
    """
    >>> "fox" in readings("foxes"), "sea" in readings("oceans")
    (True, True)
    """
    stems = (token.removesuffix(end) + stem for end, stem in _ENDINGS if token.endswith(end))
    forms = {token, _IRREGULAR.get(token, token), *(stem for stem in stems if len(stem) > 2)}
    return frozenset({*forms, *(_OTHER_WORDS[form] for form in forms if form in _OTHER_WORDS)})


@cache
def _readings_of(text: str) -> tuple[frozenset[str], ...]:
    return tuple(map(readings, tokens(text)))


def mentions(clue: str, word: str) -> bool:
    """Whether a clue names a word, or a tag of several, in any form that bots know."""
    if _UNSPACED.search(word):
        return word in clue
    said, wanted = _readings_of(clue), _readings_of(word)
    starts = range(len(said) - len(wanted) + 1) if wanted else ()
    return any(all(one & other for one, other in zip(said[start:], wanted, strict=False)) for start in starts)


@cache
def themes_of(word: str) -> tuple[str, ...]:
    forms = readings(fold(word))
    return tuple(theme for theme, members in THEMES.items() if not forms.isdisjoint(members))


def themes_near(clue: str) -> Iterator[str]:
    """The themes of the things that a clue names."""
    return (theme for token in dict.fromkeys(tokens(clue)) for theme in themes_of(token))

"""Which things belong to which theme, for bots that play by words."""

from collections.abc import Iterator
from functools import lru_cache

from dixit_cards.sight.mentions import forms_of, split_words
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


@lru_cache(maxsize=4096)
def themes_of(word: str) -> tuple[str, ...]:
    forms = forms_of(fold(word))
    return tuple(theme for theme, members in THEMES.items() if not forms.isdisjoint(members))


def themes_near(clue: str) -> Iterator[str]:
    """The themes of the things that a clue names."""
    return (theme for word in dict.fromkeys(split_words(clue)) for theme in themes_of(word))

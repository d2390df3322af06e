"""Perception by words: a bot knows a card's tags, and the colour and mood words that import computed.

A bare colour makes a dull clue, so a bot tells a saying that suits the card's looks, as "lemonade" suits yellow.
Bots always tell in English, and each table shows the clue in its reader's language.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from dixit_cards.cards import Card
from dixit_cards.game.bots.perception import Luck, Story
from dixit_cards.sight.words import forms_of, has_inflected, mentions, split_words
from dixit_cards.text import fold

# A card's first tag has the weight 1. Tags and looks come with the plainest first, so later ones weigh less.
_FIRST_LOOK_WEIGHT = 0.8
_LOOK_FADE = 0.2
_TAG_FADE = 0.15
_THEME_SHARE = 0.75  # of the weight of the tag that suggests the theme
_NEAR_SHARE = 0.25  # for a card that only shares a theme with something that the clue names
_LOOSE_SAYING_FIT = 0.2  # at most, for a card that has another main colour, or only some of the saying's looks

# What a storyteller looks for in a clue, on the scale of those weights.
_SAYING_WEIGHT = 0.65  # below most tags, since people see a thing sooner than a mood
_IDEAL_RIVALS = 0.1  # the share of the deck that the clue fits too. Four other hands then hold about two
_PENALTY_FOR_NO_RIVAL = 0.6  # and the same for each further share of that size
_WHIM = 0.5  # the most that chance adds

# Which things belong to which theme.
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


@lru_cache(maxsize=4096)
def _weighted_words(card: Card) -> Mapping[str, float]:
    """The words for what a card shows, each with how plainly it shows that."""
    words = {word: _FIRST_LOOK_WEIGHT / (1 + _LOOK_FADE * place) for place, word in enumerate(card.looks)}
    words |= {tag: 1 / (1 + _TAG_FADE * place) for place, tag in enumerate(card.tags)}
    for tag in card.tags:
        for theme in themes_of(tag):
            words[theme] = max(words.get(theme, 0), _THEME_SHARE * words[tag])
    return words


@cache
def sayings() -> Mapping[str, tuple[str, ...]]:
    """Each saying, with the looks that it suits. The first of those is the card's main colour."""
    lines = Path(__file__).with_name("sayings.txt").read_text("utf-8").splitlines()
    rows = (line.split(": ") for line in lines if line and not line.startswith("#"))
    return {saying: tuple(looks.split()) for looks, own in rows for saying in own.split(" | ")}


def _suits(saying: str, card: Card) -> bool:
    main_colour, *others = sayings()[saying]
    return card.looks[:1] == (main_colour,) and all(look in card.looks for look in others)


def _saying_fit(saying: str, card: Card) -> float:
    if _suits(saying, card):
        return 1
    looks = sayings()[saying]
    return _LOOSE_SAYING_FIT * sum(look in card.looks for look in looks) / len(looks)


@lru_cache(maxsize=4096)
def _clues_for(card: Card) -> Mapping[str, float]:
    """What a bot may tell of a card, each with how plainly the card shows that."""
    clues = {saying: _SAYING_WEIGHT for saying in sayings() if _suits(saying, card)}
    return clues | {word: weight for word, weight in _weighted_words(card).items() if word not in card.looks}


def vocabulary(cards: Iterable[Card]) -> set[str]:
    """The words and sayings that bots know when they play with these cards."""
    return set(THEMES).union(sayings(), *THEMES.values(), *map(_weighted_words, cards))


@lru_cache(maxsize=256)
def _sayings_in(clue: str) -> list[str]:
    return [saying for saying in sayings() if mentions(clue, saying)]


def _fit(clue: str, card: Card) -> float:
    words = _weighted_words(card)
    named = sum(weight for word, weight in words.items() if mentions(clue, word))
    near = _NEAR_SHARE * max((words.get(theme, 0) for theme in themes_near(clue)), default=0)
    return max([named or near, *(_saying_fit(saying, card) for saying in _sayings_in(clue))])


def _merit(story: Story, rivals: float) -> float:
    """Everybody would find a clue that fits no other card, and nobody one that fits them all."""
    return _clues_for(story.card)[story.clue] - _PENALTY_FOR_NO_RIVAL * abs(rivals / _IDEAL_RIVALS - 1)


@dataclass(frozen=True)
class WordPerception:
    advises_sight: bool = True
    translations: Callable[[str], Iterable[str]] = lambda word: ()  # how the tables show a word in other languages
    doubt_about_bots = 0.4  # about half of the votes then find the card

    def fits(self, clue: str, cards: Sequence[Card], luck: Luck) -> list[float]:
        read = self._with_english(clue, cards)
        return [_fit(read, card) for card in cards]

    def understands(self, clue: str, cards: Sequence[Card]) -> bool:
        read = self._with_english(clue, cards)
        return any(_fit(read, card) > 0 for card in cards)

    def _with_english(self, clue: str, cards: Sequence[Card]) -> str:
        """The clue, followed by the English for each word of it that bots know in another language."""
        meant = (
            word for word in vocabulary(cards) if any(has_inflected(clue, said) for said in self.translations(word))
        )
        return " ".join([clue, *sorted(meant)])

    def story(self, hand: Sequence[Card], deck: Collection[Card], luck: Luck, used_clues: Collection[str]) -> Story:
        stories = [Story(card, clue) for card in hand for clue in _clues_for(card)]
        if not stories:
            any_card = max(hand, key=lambda card: luck.toss(card.id))
            return Story(any_card, self.clue_without_card(luck, used_clues))
        used = set(map(fold, used_clues))
        fresh = [story for story in stories if fold(story.clue) not in used]
        fitting_cards = Counter(clue for card in deck for clue in _clues_for(card))

        def appeal(story: Story) -> float:
            rivals = (fitting_cards[story.clue] - 1) / len(deck)
            return _merit(story, rivals) + _WHIM * luck.toss(story.card.id, story.clue)

        return max(fresh or stories, key=appeal)

    def clue_without_card(self, luck: Luck, used_clues: Collection[str]) -> str:
        return max([*THEMES, *sayings()], key=lambda clue: (clue not in used_clues, luck.toss(clue)))


BY_WORDS = WordPerception()

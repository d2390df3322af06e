"""Bots. One gets a seat's view and what each card shows, and returns a move."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import log

from dixit_cards.cards import Card
from dixit_cards.chance import fraction
from dixit_cards.game.bots.vocabulary import THEMES, mentions, themes_near, themes_of
from dixit_cards.game.moves import Give, Move, Tell, Vote
from dixit_cards.game.state import Phase
from dixit_cards.game.view import View

_THEME_SHARE = 0.75  # of the weight of the thing that suggests it
_NEAR_SHARE = 0.25  # for a card that shows only something of the same theme
_DOUBT = 0.2  # how far a vote strays from the best match
_SECOND_VOTE = 0.8


@lru_cache(maxsize=4096)
def _words(card: Card) -> Mapping[str, float]:
    """What a card shows, each with how plainly it does. Tags and looks come with the plainest first."""
    words = {word: 0.8 / (1 + 0.2 * place) for place, word in enumerate(card.looks)}
    words |= {tag: 1 / (1 + 0.15 * place) for place, tag in enumerate(card.tags)}
    for tag in card.tags:
        for theme in themes_of(tag):
            words[theme] = max(words.get(theme, 0), _THEME_SHARE * words[tag])
    return words


def _fit(clue: str, card: Card) -> float:
    words = _words(card)
    named = sum(weight for word, weight in words.items() if mentions(clue, word))
    return named or _NEAR_SHARE * max((words.get(theme, 0) for theme in themes_near(clue)), default=0)


class _Bot:
    def __init__(self, view: View, cards: Mapping[str, Card], luck: int) -> None:
        self.view, self.cards = view, cards
        self.luck = (luck, view.round_number, view.phase.value)

    def chance(self, *key: str) -> float:
        return fraction(*self.luck, *key)

    def ranked(self, doubt: float, purpose: str) -> list[tuple[float, str]]:
        """The choices with how well each fits the clue, best first as this bot sees them."""
        fits = [(_fit(self.view.clue or "", self.cards[card]), card) for card in self.view.choices]
        doubt *= max(1, *(fit for fit, _ in fits))  # a clue of many words is no surer than one of a single word
        # Gumbel noise: each card comes first with odds that grow smoothly with its fit.
        return sorted(fits, key=lambda pair: doubt * log(-log(max(self.chance(purpose, pair[1]), 1e-12))) - pair[0])

    def story(self, hand: Sequence[str]) -> tuple[str, str]:
        """A card and a word for it. The rest of the hand is a sample of what the others may hold.

        A word that fits nothing else would be found by all, and one that fits everything by none.
        """

        def merit(card: str, word: str, weight: float) -> float:
            rivals = sum(word in _words(self.cards[other]) for other in hand if other != card)
            return weight - 0.25 * abs(rivals - 1) - 0.4 * (not rivals) + 0.5 * self.chance(card, word)

        options = [(merit(card, *shown), card, shown[0]) for card in hand for shown in _words(self.cards[card]).items()]
        _, card, word = max(options) if options else (0, max(hand, key=self.chance), self.any_theme())
        return card, word

    def any_theme(self) -> str:
        return max(THEMES, key=self.chance)


def bot_move(view: View, cards: Mapping[str, Card], luck: int) -> Move:
    """`luck` decides every toss, so the same view and luck give the same move."""
    assert view.player is not None and view.may_move
    bot = _Bot(view, cards, luck)
    if view.phase is Phase.TELL:
        if not view.cards_to_play:
            return Tell(view.player, (), bot.any_theme())
        card, word = bot.story(view.choices)
        return Tell(view.player, (card,), word)
    if view.phase is Phase.GIVE:
        return Give(view.player, tuple(card for _, card in bot.ranked(0.02, "give")[: view.cards_to_play]))
    (best, first), *others = bot.ranked(_DOUBT, "vote")
    seconds = [card for fit, card in others[: view.cards_to_play - 1] if fit >= _SECOND_VOTE * best]
    return Vote(view.player, (first, *seconds), others[0][1] if view.marks_red else None)

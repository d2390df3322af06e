"""Games of bots alone, to tell how well they play."""

from collections.abc import Mapping

from dixit_cards.cards import Card
from dixit_cards.chance import draw
from dixit_cards.game.bots.strategy import bot_move
from dixit_cards.game.engine import apply, start
from dixit_cards.game.turns import awaited
from dixit_cards.game.view import view
from dixit_cards.rules.rulesets import HARMONIES


def bot_shares(cards: Mapping[str, Card], games: int) -> tuple[float, float]:
    """In games of five: the share of votes that find the card, and of rounds in which the storyteller scores."""
    reveals = []
    for seed in range(games):
        state = start(HARMONIES, "ABCDE", list(cards), seed)
        while waiting := awaited(state):
            state = apply(state, bot_move(view(state, waiting[0]), cards, draw(seed, waiting[0])))
        reveals += [past.reveal for past in state.history]
    finds = sum(len(one.voters(one.played[one.storyteller][0])) for one in reveals) / (4 * len(reveals))
    return finds, sum(one.tally.points[one.storyteller] > 0 for one in reveals) / len(reveals)

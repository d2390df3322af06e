"""Games and rounds with bots, to tell how well they play."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from dixit_cards.cards import Card
from dixit_cards.chance import draw, shuffled
from dixit_cards.game.bots.strategy import bot_move
from dixit_cards.game.bots.words import BY_WORDS
from dixit_cards.game.engine import apply, start
from dixit_cards.game.match import PendingGame, next_game
from dixit_cards.game.state import Tell
from dixit_cards.game.turns import awaited
from dixit_cards.game.view import view
from dixit_cards.rules.rulesets import HARMONIES, HouseRules

PLAYERS = "ABCDE"


def _shares(reveals) -> tuple[float, float]:
    finders = sum(len(reveal.voters(reveal.played[reveal.storyteller][0])) for reveal in reveals)
    scoring = sum(reveal.tally.points[reveal.storyteller] > 0 for reveal in reveals)
    return finders / (len(PLAYERS) - 1) / len(reveals), scoring / len(reveals)


def _after_bot_move(state, cards, perception):
    player = awaited(state)[0]
    used_clues = [past.reveal.clue for past in state.history]
    move = bot_move(view(state, player), cards, draw(state.seed, player), perception, used_clues)
    return apply(state, replace(move, by_bot=True))


def bot_game(cards: Mapping[str, Card], seed: int, perception=BY_WORDS, rules=HARMONIES, players=PLAYERS):
    """The reveals of a whole game of bots."""
    state = start(rules, players, list(cards), seed)
    while awaited(state):
        state = _after_bot_move(state, cards, perception)
    return [past.reveal for past in state.history]


def bot_shares(cards: Mapping[str, Card], games: int, perception=BY_WORDS) -> tuple[float, float]:
    """In games of five: the share of votes that find the card, and of rounds in which the storyteller scores."""
    return _shares([reveal for seed in range(games) for reveal in bot_game(cards, seed, perception)])


def heard_in_fifth_game(library, deck, perception=BY_WORDS) -> float:
    """The share of its clues that were told in the four games before."""
    game = PendingGame(library, deck, HARMONIES, HouseRules(), seed=1, perception=perception)
    clues = []
    for _ in range(5):
        with closing(game.begin_with([], len(PLAYERS))) as match:
            match.let_bots_finish()
        clues.append([past.reveal.clue for past in match.state.history])
        game = next_game(match, library)
    *earlier, fifth = clues
    return sum(any(clue in told for told in earlier) for clue in fifth) / len(fifth)


@dataclass(frozen=True)
class Clue:
    card_id: str
    text: str


def demo_clues(language: str) -> list[Clue]:
    """A model-labelled free clue for each card of the demo's set reverie, in en, fr or nl."""
    lines = Path(__file__).with_name("clues.tsv").read_text("utf-8").splitlines()
    rows = csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t")
    return [Clue(f"reverie/{int(row['card']):03d}", row[language]) for row in rows]


def misplaced(clues: Sequence[Clue]) -> list[Clue]:
    """The control: each clue is told for a card that it was not written for. No understanding can find that card."""
    ids = {clue.card_id for clue in clues}
    return [Clue(shuffled(ids - {clue.card_id}, clue.card_id, clue.text)[0], clue.text) for clue in clues]


def _deal_with(card_id: str, cards: Mapping[str, Card], attempt: int):
    """A game whose first storyteller holds this card."""
    hand_size = HARMONIES.hand_size(len(PLAYERS))
    others = shuffled(set(cards) - {card_id}, card_id, attempt)[: hand_size * len(PLAYERS) - 1]
    seed = draw(card_id, attempt)
    while True:
        state = start(HARMONIES, PLAYERS, [card_id, *others], seed)
        if card_id in state.hand(state.storyteller):
            return state
        seed += 1


def clue_shares(cards: Mapping[str, Card], clues: Iterable[Clue], deals: int, perception=BY_WORDS):
    """The same two shares when a person tells each clue in several deals, and four bots give and vote."""
    reveals = []
    for clue in clues:
        for attempt in range(deals):
            state = _deal_with(clue.card_id, cards, attempt)
            state = apply(state, Tell(state.storyteller, (clue.card_id,), clue.text))
            while not state.history:
                state = _after_bot_move(state, cards, perception)
            reveals.append(state.history[0].reveal)
    return _shares(reveals)

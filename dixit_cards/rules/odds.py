"""How many rounds a game needs before somebody reaches the target, by seeded simulation.

The model: each voter finds the storyteller's card with the chance FIND_CHANCE, and otherwise picks a legal
decoy at random. A pool of such rounds is scored by the real scoring function, and games draw their rounds from
it. That is far quicker than scoring each round of each game.
"""

from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from math import ceil, comb
from random import Random

from dixit_cards.rules.capacity import pile_rounds
from dixit_cards.rules.rulesets import RuleSet
from dixit_cards.rules.scoring import score_round

FIND_CHANCE = 0.48
GOOD_CHANCE = 0.95
GAMES = 6_000

_POOL_ROUNDS = 800
_USUAL_TARGET = 30  # games are played at least this far, so that one simulation answers for every lower target

_RoundPoints = list[tuple[int, int]]
"""For each player who scores in a round: how many seats after the storyteller they sit, and their points."""


@dataclass(frozen=True)
class Odds:
    lengths: tuple[int, ...]  # the rounds that each simulated game took, in rising order

    def chance_within(self, rounds: int) -> float:
        return bisect_left(self.lengths, rounds + 1) / len(self.lengths)

    @property
    def safe_rounds(self) -> int:
        """The fewest rounds that give GOOD_CHANCE."""
        return self.lengths[ceil(GOOD_CHANCE * len(self.lengths)) - 1]


def _finder_counts(voters: int) -> list[int]:
    """How many find the card in each round of the pool. Each count gets exactly its share, which removes most noise."""
    chances = [
        comb(voters, finders) * FIND_CHANCE**finders * (1 - FIND_CHANCE) ** (voters - finders)
        for finders in range(voters + 1)
    ]
    bounds = list(accumulate(chances))
    return [bisect_left(bounds, (index + 0.5) / _POOL_ROUNDS) for index in range(_POOL_ROUNDS)]


def _round_pool(rules: RuleSet, player_count: int, chance: Random) -> list[_RoundPoints]:
    players = [str(seat) for seat in range(player_count)]
    storyteller, *voters = players
    pool = []
    for finders in _finder_counts(len(voters)):
        voters.sort(key=lambda _: chance.random())
        votes = {voter: [storyteller] for voter in voters[:finders]}
        for place in range(finders, len(voters)):
            # The decoy of any other voter: one who comes 1, 2 or more places later, but not a full circle.
            places_later = 1 + int(chance.random() * (len(voters) - 1))
            votes[voters[place]] = [voters[(place + places_later) % len(voters)]]
        points = score_round(rules, players, storyteller, votes).points
        pool.append([(seat, points[player]) for seat, player in enumerate(players) if points[player]])
    return pool


def _leading_scores(pool: list[_RoundPoints], players: int, target: int, chance: Random) -> list[int]:
    """The highest score after each round of one game."""
    scores = [0] * players  # from the storyteller's seat on
    leads, lead = [], 0
    while lead < target:
        for seat, points in pool[int(chance.random() * _POOL_ROUNDS)]:
            scores[seat] += points
            if scores[seat] > lead:
                lead = scores[seat]
        leads.append(lead)
        scores.append(scores.pop(0))  # the next seat tells
    return leads


@lru_cache(maxsize=1)
def _games(rules: RuleSet, players: int, target: int) -> list[list[int]]:
    chance = Random(players)  # only random() is used, whose sequence Python promises to keep
    pool = _round_pool(rules, players, chance)
    return [_leading_scores(pool, players, target, chance) for _ in range(GAMES)]


def simulate(rules: RuleSet, players: int, target: int) -> Odds:
    games = _games(rules, players, max(target, _USUAL_TARGET))
    return Odds(tuple(sorted(bisect_left(leads, target) + 1 for leads in games)))


def target_for_95(rules: RuleSet, players: int, cards: int) -> int | None:
    """The highest target, up to the rules' own, that games reach with GOOD_CHANCE before the pile runs out.

    None if the cards cannot be dealt, or if the game is not played to a target.
    """
    rounds = pile_rounds(rules, players, cards)
    if rules.target is None or rules.tells or rounds == 0:
        return None
    if rounds is None:
        return rules.target
    games = _games(rules, players, max(rules.target, _USUAL_TARGET))
    reached = sorted((leads[:rounds][-1] for leads in games), reverse=True)
    return min(rules.target, reached[ceil(GOOD_CHANCE * GAMES) - 1])

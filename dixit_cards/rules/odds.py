"""How many rounds a game needs before somebody reaches the target, by seeded simulation.

The model: each voter finds the storyteller's card with the chance FIND_CHANCE, and otherwise picks a legal
decoy at random. A pool of such rounds is scored by the real scoring function, and games draw their rounds from
it. That is far quicker than scoring each round of each game.
"""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, cycle
from math import ceil, comb
from random import Random

from dixit_cards.rules.rulesets import RuleSet
from dixit_cards.rules.scoring import score_round

FIND_CHANCE = 0.48
GOOD_CHANCE = 0.95
GAMES = 6_000

_POOL = 800
_BITS = 16  # for each player, in the one integer that holds a game's scores


@dataclass(frozen=True)
class Odds:
    lengths: tuple[int, ...]  # the rounds that each simulated game took, in rising order

    def chance_within(self, rounds: int) -> float:
        return bisect_left(self.lengths, rounds + 1) / len(self.lengths)

    @property
    def safe_rounds(self) -> int:
        """The fewest rounds that give GOOD_CHANCE."""
        return self.lengths[ceil(GOOD_CHANCE * len(self.lengths)) - 1]


def _round_pool(rules: RuleSet, count: int, chance: Random) -> list[int]:
    """The points of rounds that the first seat tells."""
    players = [str(seat) for seat in range(count)]
    storyteller, *voters = players
    shares = (comb(count - 1, k) * FIND_CHANCE**k * (1 - FIND_CHANCE) ** (count - 1 - k) for k in range(count))
    bounds = list(accumulate(shares))
    pool = []
    for index in range(_POOL):
        # Each number of finders gets exactly its share of the pool, which removes most of the noise.
        finders = bisect_left(bounds, (index + 0.5) / _POOL)
        voters.sort(key=lambda _: chance.random())
        votes = {voter: [storyteller] for voter in voters[:finders]}
        for place in range(finders, len(voters)):
            votes[voters[place]] = [voters[(place + 1 + int(chance.random() * (count - 2))) % len(voters)]]
        points = score_round(rules, players, storyteller, votes).points
        pool.append(sum(points[player] << _BITS * seat for seat, player in enumerate(players)))
    return pool


@cache
def simulate(rules: RuleSet, players: int, target: int) -> Odds:
    chance = Random(players)  # only random() is used, whose sequence Python promises to keep
    first, width = _round_pool(rules, players, chance), _BITS * players
    # The same rounds as each later seat tells them: every player's points move round the table.
    pools = [
        [(points << shift | points >> width - shift) & (1 << width) - 1 for points in first]
        for shift in range(0, width, _BITS)
    ]
    ones = sum(1 << shift for shift in range(0, width, _BITS))
    # Each score starts `target` short of its top bit, so one mask finds a winner.
    won = ones << _BITS - 1
    lengths = []
    for _ in range(GAMES):
        scores = won - ones * target
        for rounds, pool in enumerate(cycle(pools), 1):
            scores += pool[int(chance.random() * _POOL)]
            if scores & won:
                lengths.append(rounds)
                break
    return Odds(tuple(sorted(lengths)))

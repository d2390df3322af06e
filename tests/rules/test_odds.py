import pytest

from dixit_cards.rules.odds import simulate
from dixit_cards.rules.rulesets import CLASSIC, HARMONIES


@pytest.mark.parametrize(
    ("rules", "players", "target", "all_rounds", "safe_rounds"),
    [
        (HARMONIES, 3, 30, 76321, 15),
        (HARMONIES, 6, 30, 67039, 13),
        (HARMONIES, 12, 30, 64866, 12),
        (CLASSIC, 5, 1, 6000, 1),
        (CLASSIC, 8, 55, 128862, 24),
    ],
)
def test_the_simulation_gives_the_figures_of_the_first_release(rules, players, target, all_rounds, safe_rounds):
    odds = simulate(rules, players, target)
    assert (sum(odds.lengths), odds.safe_rounds) == (all_rounds, safe_rounds)

import pytest

from dixit_cards.rules.odds import simulate, target_for_95
from dixit_cards.rules.rulesets import CLASSIC, HARMONIES, ODYSSEY, PARTY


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


def test_a_small_deck_gets_the_highest_target_that_95_percent_of_games_reach():
    target = target_for_95(HARMONIES, players=4, cards=52)  # which last 8 rounds
    assert simulate(HARMONIES, 4, target).chance_within(8) >= 0.95 > simulate(HARMONIES, 4, target + 1).chance_within(8)


@pytest.mark.parametrize(
    ("rules", "cards", "target"), [(HARMONIES, 108, 30), (ODYSSEY, 36, 30), (HARMONIES, 35, None), (PARTY, 84, None)]
)
def test_the_target_is_never_raised_and_needs_a_game_to_points(rules, cards, target):
    assert target_for_95(rules, 6, cards) == target

"""When a game is over, and who has won."""

from collections.abc import Mapping
from enum import StrEnum

from dixit_cards.rules.rulesets import RuleSet


class Ending(StrEnum):
    POINTS = "points"
    PILE = "pile"
    STORYTELLERS = "storytellers"
    HOST = "host"  # who ended it early


def ending(rules: RuleSet, scores: Mapping[str, int], rounds: int, pile_is_spent: bool) -> Ending | None:
    """Why the game ends once `rounds` rounds are scored, if it does."""
    if rules.target and max(scores.values()) >= rules.target:
        return Ending.POINTS
    if rules.tells and rounds >= rules.tells * len(scores):
        return Ending.STORYTELLERS
    return Ending.PILE if pile_is_spent else None


def leaders(scores: Mapping[str, int]) -> list[str]:
    best = max(scores.values())
    return [player for player, score in scores.items() if score == best]


def winners(scores: Mapping[str, int], ended_by: Ending | None) -> list[str]:
    """Only a game that was played to its end has any."""
    return [] if ended_by in (None, Ending.HOST) else leaders(scores)

"""When a game is over, and who has won."""

from collections.abc import Mapping
from enum import StrEnum

from dixit_cards.rules.rulesets import RuleSet, Style


class Ending(StrEnum):
    POINTS = "points"
    PILE = "pile"
    STORYTELLERS = "storytellers"


def tells_once(rules: RuleSet) -> bool:
    return rules.style is not Style.BASIC


def ending(rules: RuleSet, scores: Mapping[str, int], rounds: int, pile_is_spent: bool) -> Ending | None:
    """Why the game ends once `rounds` rounds are scored, if it does."""
    if rules.target and max(scores.values()) >= rules.target:
        return Ending.POINTS
    if tells_once(rules) and rounds >= len(scores):
        return Ending.STORYTELLERS
    return Ending.PILE if pile_is_spent else None


def why_ended(rules: RuleSet, ended_by: Ending) -> str:
    return {
        Ending.POINTS: f"the target of {rules.target} was reached",
        Ending.PILE: "the cards ran out",
        Ending.STORYTELLERS: "everybody has told once",
    }[ended_by]


def leaders(scores: Mapping[str, int]) -> list[str]:
    return [player for player, score in scores.items() if score == max(scores.values())]

"""A game, played or refereed, as the document that `--json` prints."""

from collections.abc import Mapping, Sequence
from typing import Any

from dixit_cards.game.state import State
from dixit_cards.rules.ending import Ending, leaders
from dixit_cards.rules.rulesets import RuleSet


def game_document(
    rules: RuleSet, rounds: Sequence[Mapping[str, Any]], scores: Mapping[str, int], ended_by: Ending | None
) -> dict[str, Any]:
    return {
        "rules": rules.name,
        "players": list(scores),
        "rounds": rounds,
        "scores": scores,
        "winners": leaders(scores) if ended_by else [],
        "ended_by": ended_by,
    }


def state_document(state: State) -> dict[str, Any]:
    rounds = [
        {
            "storyteller": past.reveal.storyteller,
            "clue": past.reveal.clue,
            "hands": past.hands,
            "played": past.reveal.played,
            "table": past.reveal.table,
            "votes": past.reveal.votes,
            **({"red": past.reveal.red} if past.reveal.red else {}),
            "points": past.reveal.tally.points,
        }
        for past in state.history
    ]
    return game_document(state.rules, rounds, state.scores, state.ended_by)

"""The points of a round. A card is known here by the player who played it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from dixit_cards.rules.rulesets import RuleSet, Scoring

FOUND_POINTS = 3
CONSOLATION_POINTS = 2
SINGLE_VOTE_POINTS = 1
CROWD_MOST_POINTS = 5

Votes = Mapping[str, Sequence[str]]
"""Each voter, with the players whose cards they chose."""


class Outcome(Enum):
    """Who found the storyteller's card."""

    EVERYBODY = auto()
    NOBODY = auto()
    SOME = auto()
    NO_CARD_TO_FIND = auto()


class Reason(Enum):
    """Why a player gets points, or gets none."""

    WELL_TOLD = auto()
    TOO_CLEAR = auto()
    TOO_ABSTRACT = auto()
    FOUND = auto()
    EVERYBODY_FOUND = auto()
    NOBODY_FOUND = auto()
    SINGLE_VOTE = auto()
    DECOY_VOTES = auto()
    WITH_THE_CROWD = auto()
    LONE_VOTE = auto()
    RED_CARD = auto()


class Award(NamedTuple):
    player: str
    points: int
    reason: Reason
    votes: int = 0  # on the card, where they make the points; more than the points if those are capped


@dataclass(frozen=True)
class CastVotes:
    """A round that is ready to be scored."""

    rules: RuleSet
    players: Sequence[str]
    storyteller: str
    votes: Votes
    red: str | None


@dataclass(frozen=True)
class Tally:
    cast: CastVotes
    outcome: Outcome
    awards: tuple[Award, ...]
    points: Mapping[str, int]  # for every player; partners both have their pair's


def score_crowd(cast: CastVotes) -> tuple[Outcome, list[Award]]:
    """Each voter scores the votes on the card that they chose."""
    votes_on = Counter(owner for (owner,) in cast.votes.values())
    awards = []
    for voter, (owner,) in cast.votes.items():
        if owner == cast.red:
            awards.append(Award(voter, 0, Reason.RED_CARD))
        elif votes_on[owner] == 1:
            awards.append(Award(voter, 0, Reason.LONE_VOTE))
        else:
            points = min(votes_on[owner], CROWD_MOST_POINTS)
            awards.append(Award(voter, points, Reason.WITH_THE_CROWD, votes_on[owner]))
    return Outcome.NO_CARD_TO_FIND, awards


def _decoy_awards(cast: CastVotes) -> list[Award]:
    votes_on = Counter(owner for owners in cast.votes.values() for owner in owners if owner != cast.storyteller)
    cap = cast.rules.bonus_cap
    return [
        Award(owner, votes if cap is None else min(votes, cap), Reason.DECOY_VOTES, votes)
        for owner, votes in votes_on.items()
    ]


def score_story(cast: CastVotes) -> tuple[Outcome, list[Award]]:
    """The storyteller scores if some find their card, but not all. Votes for a decoy score for its player."""
    finders = [voter for voter, owners in cast.votes.items() if cast.storyteller in owners]
    if len(finders) == len(cast.votes):
        outcome = Outcome.EVERYBODY
        awards = [Award(cast.storyteller, 0, Reason.TOO_CLEAR)]
        awards += [Award(voter, CONSOLATION_POINTS, Reason.EVERYBODY_FOUND) for voter in cast.votes]
    elif not finders:
        outcome = Outcome.NOBODY
        awards = [Award(cast.storyteller, 0, Reason.TOO_ABSTRACT)]
        awards += [Award(voter, CONSOLATION_POINTS, Reason.NOBODY_FOUND) for voter in cast.votes]
    else:
        outcome = Outcome.SOME
        awards = [Award(cast.storyteller, FOUND_POINTS, Reason.WELL_TOLD)]
        awards += [Award(finder, FOUND_POINTS, Reason.FOUND) for finder in finders]
    if cast.rules.most_votes(len(cast.players)) > 1:
        sure_finders = [finder for finder in finders if len(cast.votes[finder]) == 1]
        awards += [Award(finder, SINGLE_VOTE_POINTS, Reason.SINGLE_VOTE) for finder in sure_finders]
    return outcome, awards + _decoy_awards(cast)


_SCORERS = {Scoring.STORY: score_story, Scoring.CROWD: score_crowd}


def score_round(
    rules: RuleSet, players: Sequence[str], storyteller: str, votes: Votes, red: str | None = None
) -> Tally:
    """The votes must be legal and complete.

    >>> from dixit_cards.rules.rulesets import HARMONIES
    >>> score_round(HARMONIES, ["Ana", "Ben", "Cy"], "Ana", {"Ben": ["Ana"], "Cy": ["Ben"]}).points
    {'Ana': 3, 'Ben': 4, 'Cy': 0}
    """
    cast = CastVotes(rules, players, storyteller, votes, red)
    outcome, awards = _SCORERS[rules.scoring](cast)
    points = dict.fromkeys(players, 0)
    for award in awards:
        for player in rules.side(players, award.player):
            points[player] += award.points
    return Tally(cast, outcome, tuple(awards), points)


def highest_score(rules: RuleSet, players: int) -> int:
    """No game ends with more points than this.

    >>> from dixit_cards.rules.rulesets import HARMONIES
    >>> highest_score(HARMONIES, 6)  # from 29, the only finder wins the other four votes
    36
    """
    if rules.scoring is Scoring.CROWD:
        best_round = CROWD_MOST_POINTS
    else:
        decoy_points = players - 2 if rules.bonus_cap is None else min(players - 2, rules.bonus_cap)
        best_round = FOUND_POINTS + decoy_points + (SINGLE_VOTE_POINTS if rules.most_votes(players) > 1 else 0)
    by_target = [rules.target - 1 + best_round] if rules.target else []
    by_tells = [rules.tells * players * best_round] if rules.tells else []
    return min(by_target + by_tells)

"""Who may vote for what, and the points that follow. A card is known here by the player who played it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from dixit_cards.rules.rulesets import RuleSet, Style
from dixit_cards.text import counted

FOUND_POINTS = 3
CONSOLATION_POINTS = 2
SINGLE_VOTE_POINTS = 1
PARTY_MOST_POINTS = 5

PAIR_RULE = "One of each pair gives a card, and the other votes."


class Outcome(StrEnum):
    """Who found the storyteller's card. A party round has no card to find."""

    EVERYBODY = "everybody"
    NOBODY = "nobody"
    SOME = "some"
    PARTY = "party"


VERDICTS = {
    Outcome.EVERYBODY: "Everybody found it: too clear.",
    Outcome.NOBODY: "Nobody found it: too abstract.",
    Outcome.SOME: "Some found it, but not all: well told.",
    Outcome.PARTY: "A point for each vote on the card that you chose.",
}


class Award(NamedTuple):
    player: str
    points: int
    reason: str


@dataclass(frozen=True)
class Tally:
    outcome: Outcome
    awards: tuple[Award, ...]
    points: Mapping[str, int]  # for every player; partners both have their pair's


def side(rules: RuleSet, players: Sequence[str], player: str) -> tuple[str, ...]:
    """The player and, under team rules, the partner who sits opposite; in seating order."""
    if rules.style is not Style.TEAM:
        return (player,)
    half = len(players) // 2
    seat = players.index(player) % half
    return players[seat], players[seat + half]


def voter_fault(rules: RuleSet, players: Sequence[str], storyteller: str, voter: str) -> str | None:
    if rules.style is Style.PARTY or voter not in side(rules, players, storyteller):
        return None
    return "The storyteller does not vote." if voter == storyteller else "The storyteller's partner does not vote."


def vote_fault(rules: RuleSet, players: Sequence[str], voter: str, owners: Sequence[str]) -> str | None:
    """The rule that a vote for the cards of `owners` breaks, if any."""
    most = rules.most_votes(len(players))
    if not 1 <= len(owners) <= most:
        return "Vote for one card." if most == 1 else "Vote for one card, or for two."
    if rules.style is not Style.PARTY and not set(owners).isdisjoint(side(rules, players, voter)):
        whose = "their own pair's card" if rules.style is Style.TEAM else "their own card"
        return f"Nobody may vote for {whose}."
    return "Two votes must be for different cards." if len(set(owners)) < len(owners) else None


def _party_awards(votes: Mapping[str, Sequence[str]], red: str | None) -> Iterator[Award]:
    crowd = Counter(owners[0] for owners in votes.values())
    for voter, (owner,) in votes.items():
        if owner == red:
            yield Award(voter, 0, "chose the red card")
        elif crowd[owner] == 1:
            yield Award(voter, 0, "voted alone")
        else:
            capped = ", capped" * (crowd[owner] > PARTY_MOST_POINTS)
            yield Award(voter, min(crowd[owner], PARTY_MOST_POINTS), f"one of {crowd[owner]} on that card{capped}")


def _story_awards(outcome: Outcome, storyteller: str, voters: Iterable[str], finders: Iterable[str]) -> Iterator[Award]:
    if outcome is Outcome.SOME:
        yield Award(storyteller, FOUND_POINTS, "some found the card")
        yield from (Award(finder, FOUND_POINTS, "found it") for finder in finders)
    else:
        yield Award(storyteller, 0, "too clear" if outcome is Outcome.EVERYBODY else "too abstract")
        yield from (Award(voter, CONSOLATION_POINTS, f"{outcome} found it") for voter in voters)


def _bonus_awards(rules: RuleSet, storyteller: str, votes: Mapping[str, Sequence[str]]) -> Iterator[Award]:
    lured = Counter(owner for owners in votes.values() for owner in owners if owner != storyteller)
    for owner, count in lured.items():
        points = count if rules.bonus_cap is None else min(count, rules.bonus_cap)
        yield Award(owner, points, f"{counted(count, 'decoy vote')}{', capped' if points < count else ''}")


def score_round(
    rules: RuleSet, players: Sequence[str], storyteller: str, votes: Mapping[str, Sequence[str]], red: str | None = None
) -> Tally:
    """`votes` maps each voter to the players whose cards they chose. They must be legal and complete.

    >>> from dixit_cards.rules.rulesets import HARMONIES
    >>> score_round(HARMONIES, ["Ana", "Ben", "Cy"], "Ana", {"Ben": ["Ana"], "Cy": ["Ben"]}).points
    {'Ana': 3, 'Ben': 4, 'Cy': 0}
    """
    if rules.style is Style.PARTY:
        outcome, awards = Outcome.PARTY, [*_party_awards(votes, red)]
    else:
        finders = [voter for voter, owners in votes.items() if storyteller in owners]
        outcome = Outcome.EVERYBODY if len(finders) == len(votes) else Outcome.SOME if finders else Outcome.NOBODY
        awards = [*_story_awards(outcome, storyteller, votes, finders)]
        if rules.most_votes(len(players)) > 1:
            awards += [Award(one, SINGLE_VOTE_POINTS, "a single vote") for one in finders if len(votes[one]) == 1]
        awards += _bonus_awards(rules, storyteller, votes)
    points = dict.fromkeys(players, 0)
    for award in awards:
        for player in side(rules, players, award.player):
            points[player] += award.points
    return Tally(outcome, tuple(awards), points)

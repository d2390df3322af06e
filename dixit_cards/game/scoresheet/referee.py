"""Refereeing a game that is played with physical cards, where a vote names the player whose card was chosen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dixit_cards.errors import DixitError
from dixit_cards.game.engine import clue_fault
from dixit_cards.game.results import game_document
from dixit_cards.rules.capacity import deal_fault, pile_rounds
from dixit_cards.rules.ending import Ending, ending, why_ended
from dixit_cards.rules.rulesets import RULE_SETS, HouseRules, RuleSet, Style, count_fault
from dixit_cards.rules.scoring import PAIR_RULE, Tally, score_round, side, vote_fault, voter_fault
from dixit_cards.text import listed

Votes = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class ToldRound:
    storyteller: str
    clue: str
    votes: Votes
    red: str | None
    tally: Tally


@dataclass(frozen=True)
class ScoreSheet:
    rules_name: str
    house: HouseRules
    players: tuple[str, ...]
    cards: int | None = None  # in the deck; without it, the pile is not watched
    rounds: tuple[ToldRound, ...] = ()

    def __post_init__(self) -> None:
        fault = count_fault(self.rules, len(self.players))
        if fault := fault or (self.cards and deal_fault(self.rules, len(self.players), self.cards)) or None:
            raise DixitError(fault)

    @property
    def rules(self) -> RuleSet:
        return self.house.applied_to(RULE_SETS[self.rules_name])

    @property
    def storyteller(self) -> str:
        return self.players[len(self.rounds) % len(self.players)]

    def scores_after(self, rounds: int) -> dict[str, int]:
        return {player: sum(one.tally.points[player] for one in self.rounds[:rounds]) for player in self.players}

    @property
    def scores(self) -> dict[str, int]:
        return self.scores_after(len(self.rounds))

    @property
    def ended_by(self) -> Ending | None:
        lasts = pile_rounds(self.rules, len(self.players), self.cards) if self.cards else None
        return ending(self.rules, self.scores, len(self.rounds), lasts == len(self.rounds))

    @property
    def voting_sides(self) -> list[tuple[str, ...]]:
        """Each player who votes in the coming round, or each pair of whom one does."""
        voters = (one for one in self.players if not voter_fault(self.rules, self.players, self.storyteller, one))
        return list(dict.fromkeys(side(self.rules, self.players, voter) for voter in voters))

    def check_open(self) -> None:
        if ended_by := self.ended_by:
            why = why_ended(self.rules, ended_by)
            raise DixitError(f"The game ended with round {len(self.rounds)}: {why}. No round follows the end.")

    def check_vote(self, voter: str, owners: Sequence[str]) -> None:
        rules, players = self.rules, self.players
        if fault := voter_fault(rules, players, self.storyteller, voter) or vote_fault(rules, players, voter, owners):
            raise DixitError(f"{voter} votes for {listed(owners) or 'nobody'}. {fault}")

    def with_round(self, clue: str, votes: Votes, red: str | None) -> "ScoreSheet":
        """The sheet after the next round. A breach of the rules raises an error that names the rule."""
        self.check_open()
        if fault := clue_fault(clue):
            raise DixitError(fault)
        for voter, owners in votes.items():
            self.check_vote(voter, owners)
        for members in self.voting_sides:
            if not (voters := [member for member in members if member in votes]):
                raise DixitError(f"A vote is missing: {listed(members, 'or')} must vote.")
            if len(voters) > 1:
                raise DixitError(f"{listed(voters)} both vote. {PAIR_RULE}")
        if (red is not None) != (self.rules.style is Style.PARTY):
            party = 'The storyteller marks one card red. Add "red:" with the player whose card it was.'
            raise DixitError(party if red is None else "Only party rules have a red card.")
        votes = {player: votes[player] for player in self.players if player in votes}
        tally = score_round(self.rules, self.players, self.storyteller, self._as_given(votes), red)
        return replace(self, rounds=(*self.rounds, ToldRound(self.storyteller, clue, votes, red, tally)))

    def _as_given(self, votes: Votes) -> Votes:
        """A pair's card may be named by either partner. It was given by the one who did not vote."""

        def giver(name: str) -> str:
            others = (member for member in side(self.rules, self.players, name) if member not in votes)
            return next(others, name) if name in votes else name

        return {voter: tuple(map(giver, owners)) for voter, owners in votes.items()}

    def document(self) -> dict[str, Any]:
        rounds = [
            {
                "storyteller": one.storyteller,
                "clue": one.clue,
                "votes": one.votes,
                **({"red": one.red} if one.red else {}),
                "points": one.tally.points,
            }
            for one in self.rounds
        ]
        return game_document(self.rules, rounds, self.scores, self.ended_by)

"""Refereeing a game that is played with physical cards, where a vote names the player whose card was chosen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dixit_cards.game.results import game_document
from dixit_cards.rules.capacity import pile_rounds
from dixit_cards.rules.ending import Ending, ending
from dixit_cards.rules.legality import clue_refusal, count_refusal, deal_refusal, vote_refusal, voter_refusal
from dixit_cards.rules.refusals import Breach, Refusal, refuse
from dixit_cards.rules.rulesets import RULE_SETS, HouseRules, RuleSet
from dixit_cards.rules.scoring import Tally, score_round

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
        refuse(count_refusal(self.rules, len(self.players)))
        if self.cards:
            refuse(deal_refusal(self.rules, len(self.players), self.cards))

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

    def _ending_after(self, rounds: int) -> Ending | None:
        pile_lasts = pile_rounds(self.rules, len(self.players), self.cards) if self.cards else None
        return ending(self.rules, self.scores, rounds, pile_is_spent=pile_lasts == rounds)

    @property
    def ended_by(self) -> Ending | None:
        return self._ending_after(len(self.rounds))

    @property
    def next_round_is_last(self) -> bool:
        """Whatever is scored in it."""
        return self._ending_after(len(self.rounds) + 1) is not None

    @property
    def voting_sides(self) -> list[tuple[str, ...]]:
        """Each player who votes in the coming round, or each pair of whom one does."""
        rules = self.rules
        return [
            side
            for side in rules.sides(self.players)
            if not voter_refusal(rules, self.players, self.storyteller, side[0])
        ]

    def check_open(self) -> None:
        if ended_by := self.ended_by:
            raise Refusal(Breach.ROUND_AFTER_THE_END, rounds=len(self.rounds), rules=self.rules, ended_by=ended_by)

    def check_vote(self, voter: str, owners: Sequence[str]) -> None:
        rules, players = self.rules, self.players
        cause = voter_refusal(rules, players, self.storyteller, voter) or vote_refusal(rules, players, voter, owners)
        if cause:
            raise Refusal(Breach.ILLEGAL_VOTE, voter=voter, owners=owners, cause=cause)

    def _check_voters(self, votes: Votes) -> None:
        for side in self.voting_sides:
            voters = [member for member in side if member in votes]
            if not voters:
                raise Refusal(Breach.MISSING_VOTE, voters=side)
            if len(voters) > 1:
                raise Refusal(Breach.BOTH_VOTE, voters=voters)

    def with_round(self, clue: str, votes: Votes, red: str | None) -> "ScoreSheet":
        """The sheet after the next round. A breach of the rules raises a Refusal."""
        self.check_open()
        refuse(clue_refusal(clue))
        for voter, owners in votes.items():
            self.check_vote(voter, owners)
        self._check_voters(votes)
        if self.rules.has_red_mark and red is None:
            raise Refusal(Breach.MISSING_RED)
        if red is not None and not self.rules.has_red_mark:
            raise Refusal(Breach.NO_RED_IN_THESE_RULES)
        votes = {player: votes[player] for player in self.players if player in votes}
        tally = score_round(self.rules, self.players, self.storyteller, self._naming_givers(votes), red)
        return replace(self, rounds=(*self.rounds, ToldRound(self.storyteller, clue, votes, red, tally)))

    def without_last_round(self) -> "ScoreSheet":
        return replace(self, rounds=self.rounds[:-1])

    def _naming_givers(self, votes: Votes) -> Votes:
        """A pair's card may be named by either partner. It was given by the one who did not vote."""

        def giver(named: str) -> str:
            partner = self.rules.partner(self.players, named)
            return partner if partner and named in votes else named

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

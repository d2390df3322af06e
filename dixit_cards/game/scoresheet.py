"""The score sheet of a game with physical cards, and the file that people type or `dixit score` keeps.

A vote names the player whose card was chosen.
"""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from dixit_cards import limits
from dixit_cards.game.record import GameFiles, read_house
from dixit_cards.game.state import find_player, game_document, player_name
from dixit_cards.rules.capacity import pile_rounds
from dixit_cards.rules.ending import Ending, ending
from dixit_cards.rules.legality import clue_refusal, count_refusal, deal_refusal, vote_refusal, voter_refusal
from dixit_cards.rules.refusals import Breach, Refusal, refusals_at, refuse
from dixit_cards.rules.rulesets import DEFAULT, RULE_SETS, HouseRules, RuleSet
from dixit_cards.rules.scoring import Tally, score_round
from dixit_cards.storage import yamlfile
from dixit_cards.storage.files import read_limited, write_atomic
from dixit_cards.storage.locks import claim
from dixit_cards.storage.nodes import Node, unquoted
from dixit_cards.storage.yamlfile import Inline, Row

SCORE_SUFFIX = ".yaml"
SCORE_FILES = GameFiles("score", "--out", SCORE_SUFFIX)
FORMAT = "dixit-score/2"

_OPTIONAL_KEYS = ("format", "rules", "target", "hand", "reshuffle", "tells", "cards", "rounds")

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


def _player(node: Node, sheet: ScoreSheet, typed: str | None = None) -> str:
    typed = node.word() if typed is None else typed
    with refusals_at(node.where, len(sheet.rounds) + 1):
        return find_player(unquoted(typed), sheet.players)


def _votes(node: Node, sheet: ScoreSheet) -> dict[str, tuple[str, ...]]:
    votes: dict[str, tuple[str, ...]] = {}
    for group in node.items():  # one mapping, or a list with a vote on each line
        for choice in group.entries():
            voter = _player(choice, sheet, choice.key)
            owners = tuple(_player(owner, sheet) for owner in choice.words())
            with refusals_at(choice.where, len(sheet.rounds) + 1):
                if voter in votes:
                    raise Refusal(Breach.REPEATED_VOTER, voter=voter)
                sheet.check_vote(voter, owners)
            votes[voter] = owners
    return votes


def _with_round(sheet: ScoreSheet, node: Node) -> ScoreSheet:
    number = len(sheet.rounds) + 1
    fields = node.fields(optional=["storyteller", "clue", "votes", "red"])
    with refusals_at(node.where, number):
        sheet.check_open()
    if "storyteller" in fields:
        named = _player(fields["storyteller"], sheet)
        with refusals_at(fields["storyteller"].where, number):
            if named != sheet.storyteller:
                raise Refusal(Breach.WRONG_STORYTELLER, named=named, storyteller=sheet.storyteller)
    clue = fields["clue"].text() if "clue" in fields else ""
    votes = _votes(fields["votes"], sheet) if "votes" in fields else {}
    red = _player(fields["red"], sheet) if "red" in fields else None
    with refusals_at(fields.get("votes", node).where, number):
        return sheet.with_round(clue, votes, red)


def _read_players(node: Node) -> tuple[str, ...]:
    players: list[str] = []
    for one in node.words():
        with refusals_at(one.where):
            players.append(player_name(one.word(), players))
    return tuple(players)


def read_scores(path: Path) -> ScoreSheet:
    fields = yamlfile.load(path, FORMAT).fields(["players"], _OPTIONAL_KEYS)
    players = _read_players(fields["players"])
    rules = RULE_SETS[fields["rules"].choice(RULE_SETS)] if "rules" in fields else DEFAULT
    house = read_house(fields)
    if "tells" in fields:
        with fields["tells"].blamed():
            house.check(rules)
    cards = fields["cards"].integer(1) if "cards" in fields else None
    with refusals_at(fields["players"].where):
        sheet = ScoreSheet(rules.name, house, players, cards)
    for node in fields["rounds"].items() if "rounds" in fields else ():
        sheet = _with_round(sheet, node)
    return sheet


def _written(told: ToldRound) -> dict[str, Any]:
    votes = Row({voter: owners[0] if len(owners) == 1 else list(owners) for voter, owners in told.votes.items()})
    entries = {"storyteller": told.storyteller, "clue": told.clue, "votes": votes, "red": told.red}
    return {key: value for key, value in entries.items() if value}


def dump_scores(sheet: ScoreSheet) -> bytes:
    settings = {**asdict(sheet.house), "cards": sheet.cards}
    document = {
        "format": FORMAT,
        "rules": sheet.rules_name,
        **{key: value for key, value in settings.items() if value is not None},
        "players": Inline(sheet.players),
        "rounds": [_written(told) for told in sheet.rounds],
    }
    return yamlfile.dump(document, for_editing=True)


def _create(sheet: ScoreSheet, out: Path | None, games_folder: Path, held: ExitStack) -> Path:
    return SCORE_FILES.create(out, games_folder, "score", dump_scores(sheet), held)


class ScoreBook:
    """A score sheet that is being kept: its file is held for this process alone, and saved after every round."""

    def __init__(self, sheet: ScoreSheet, path: Path, games_folder: Path, held: ExitStack) -> None:
        self.sheet = sheet
        self.path = path
        self._games_folder = games_folder
        self._held = held

    def _is_edited(self) -> bool:
        return self.path.exists() and read_limited(self.path, limits.YAML_BYTES) != dump_scores(self.sheet)

    def save(self, sheet: ScoreSheet) -> None:
        """A file that somebody typed or edited stays as it is, with its comments. The game moves to the library."""
        if self._is_edited():
            self.path = _create(sheet, None, self._games_folder, self._held)
        else:
            write_atomic(self.path, dump_scores(sheet))
        self.sheet = sheet

    def close(self) -> None:
        self._held.close()


def begin_book(sheet: ScoreSheet, out: Path | None, games_folder: Path) -> ScoreBook:
    with ExitStack() as held:
        path = _create(sheet, out, games_folder, held)
        return ScoreBook(sheet, path, games_folder, held.pop_all())


def resume_book(path: Path, games_folder: Path) -> ScoreBook:
    with ExitStack() as held:
        # No lock can be made in a read-only folder, but nobody can overwrite the file there either.
        with suppress(OSError):
            if path.is_file():
                held.enter_context(claim(path))
        return ScoreBook(read_scores(path), path, games_folder, held.pop_all())

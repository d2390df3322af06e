"""The score file format: the rounds of a game with physical cards, as people type them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from dixit_cards.errors import DixitError
from dixit_cards.game.players import find_player, player_name
from dixit_cards.game.scoresheet.referee import ScoreSheet, ToldRound
from dixit_cards.rules.rulesets import DEFAULT, RULE_SETS, HouseRules
from dixit_cards.storage import yamlfile
from dixit_cards.storage.nodes import Node, unquoted
from dixit_cards.storage.yamlfile import Inline, Row

FORMAT = "dixit-score/1"


@contextmanager
def _at(node: Node, round_number: int | None = None) -> Iterator[None]:
    try:
        yield
    except DixitError as error:
        raise node.error(f"round {round_number}: {error}" if round_number else str(error)) from None


def _player(node: Node, sheet: ScoreSheet, typed: str | None = None) -> str:
    typed = node.word() if typed is None else typed
    with _at(node, len(sheet.rounds) + 1):
        return find_player(unquoted(typed), sheet.players)


def _votes(node: Node, sheet: ScoreSheet) -> dict[str, tuple[str, ...]]:
    number = len(sheet.rounds) + 1
    votes: dict[str, tuple[str, ...]] = {}
    for group in node.items():  # one mapping, or a list with a vote on each line
        for choice in group.entries():
            voter = _player(choice, sheet, choice.key)
            owners = tuple(_player(owner, sheet) for owner in choice.words())
            with _at(choice, number):
                if voter in votes:
                    raise DixitError(f"{voter} votes twice. A player votes only once a round.")
                sheet.check_vote(voter, owners)
            votes[voter] = owners
    return votes


def _with_round(sheet: ScoreSheet, node: Node) -> ScoreSheet:
    number = len(sheet.rounds) + 1
    fields = node.fields(optional=["storyteller", "clue", "votes", "red"])
    with _at(node, number):
        sheet.check_open()
    if "storyteller" in fields and (named := _player(fields["storyteller"], sheet)) != sheet.storyteller:
        raise fields["storyteller"].error(
            f"round {number}: {named} tells out of turn; it is {sheet.storyteller}'s. "
            '"players" is the seating, the first tells first, and the role passes to the next seat.'
        )
    clue = fields["clue"].text() if "clue" in fields else ""
    votes = _votes(fields["votes"], sheet) if "votes" in fields else {}
    red = _player(fields["red"], sheet) if "red" in fields else None
    with _at(fields.get("votes", node), number):
        return sheet.with_round(clue, votes, red)


def read_scores(path: Path) -> ScoreSheet:
    root = yamlfile.load(path, FORMAT)
    fields = root.fields(["players"], ["format", "rules", "target", "hand", "reshuffle", "cards", "rounds"])
    players: list[str] = []
    for node in fields["players"].words():
        typed = node.word()
        with _at(node):
            players.append(player_name(typed, players))
    rules = fields["rules"].choice(RULE_SETS) if "rules" in fields else DEFAULT.name
    numbers = {key: fields[key].integer(1) for key in ("target", "hand", "cards") if key in fields}
    house = HouseRules(reshuffle=fields["reshuffle"].boolean() if "reshuffle" in fields else None)
    with _at(fields.get("target", root)):
        house = replace(house, target=numbers.get("target"))
    with _at(fields.get("hand", root)):
        house = replace(house, hand=numbers.get("hand"))
    with _at(fields["players"]):
        sheet = ScoreSheet(rules, house, tuple(players), numbers.get("cards"))
    for node in fields["rounds"].items() if "rounds" in fields else ():
        sheet = _with_round(sheet, node)
    return sheet


def _written(told: ToldRound) -> dict[str, Any]:
    votes = Row({voter: owners[0] if len(owners) == 1 else list(owners) for voter, owners in told.votes.items()})
    entries = {"storyteller": told.storyteller, "clue": told.clue, "votes": votes, "red": told.red}
    return {key: value for key, value in entries.items() if value}


def dump_scores(sheet: ScoreSheet) -> bytes:
    settings = {key: value for key, value in {**asdict(sheet.house), "cards": sheet.cards}.items() if value is not None}
    head = {"format": FORMAT, "rules": sheet.rules_name, **settings, "players": Inline(sheet.players)}
    return yamlfile.dump({**head, "rounds": [_written(told) for told in sheet.rounds]}, for_editing=True)

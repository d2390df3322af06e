"""The score file format: the rounds of a game with physical cards, as people type them."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from dixit_cards.game.players import find_player, player_name
from dixit_cards.game.scoresheet.referee import ScoreSheet, ToldRound
from dixit_cards.rules.refusals import Breach, Refusal, refusals_at
from dixit_cards.rules.rulesets import DEFAULT, RULE_SETS, HouseRules, RuleSet
from dixit_cards.storage import yamlfile
from dixit_cards.storage.nodes import Node, unquoted
from dixit_cards.storage.yamlfile import Inline, Row

FORMAT = "dixit-score/2"
_FORMAT_WITHOUT_TELLS = "dixit-score/1"  # still written where it is enough, so that earlier releases read the file

_OPTIONAL_KEYS = ("format", "rules", "target", "hand", "reshuffle", "tells", "cards", "rounds")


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


def _read_house(fields: Mapping[str, Node], rules: RuleSet) -> HouseRules:
    """One rule at a time, so that a fault is blamed on its own line."""
    house = HouseRules(reshuffle=fields["reshuffle"].boolean() if "reshuffle" in fields else None)
    if node := fields.get("target"):
        with node.blamed():
            house = replace(house, target=node.integer(1))
    if node := fields.get("hand"):
        with node.blamed():
            house = replace(house, hand=node.integer(1))
    if node := fields.get("tells"):
        with node.blamed():
            house = replace(house, tells=node.integer(1))
            house.check(rules)
    return house


def read_scores(path: Path) -> ScoreSheet:
    fields = yamlfile.load(path, FORMAT).fields(["players"], _OPTIONAL_KEYS)
    players = _read_players(fields["players"])
    rules = RULE_SETS[fields["rules"].choice(RULE_SETS)] if "rules" in fields else DEFAULT
    house = _read_house(fields, rules)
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
        "format": FORMAT if sheet.house.tells else _FORMAT_WITHOUT_TELLS,
        "rules": sheet.rules_name,
        **{key: value for key, value in settings.items() if value is not None},
        "players": Inline(sheet.players),
        "rounds": [_written(told) for told in sheet.rounds],
    }
    return yamlfile.dump(document, for_editing=True)

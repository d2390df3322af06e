"""The record format: JSON Lines, a header and then each accepted move. All else is derived by replaying it."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from dixit_cards import limits
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.game.engine import apply, start
from dixit_cards.game.moves import Give, Move, Tell, Vote, move_document
from dixit_cards.game.state import State
from dixit_cards.library.cardfields import card_fields, read_card
from dixit_cards.rules.rulesets import RULE_SETS, HouseRules
from dixit_cards.storage import jsonfile
from dixit_cards.storage.files import read_limited
from dixit_cards.storage.nodes import Node, check_format

FORMAT = "dixit-game/1"

_CARD_KEYS = ("image", "sha256", "tags", "looks")


@dataclass(frozen=True)
class Header:
    rules: str
    house: HouseRules
    players: tuple[str, ...]
    bots: tuple[str, ...]
    seed: int
    deck: Deck

    def opening(self) -> State:
        rules = self.house.applied_to(RULE_SETS[self.rules])
        return start(rules, self.players, [card.id for card in self.deck.cards], self.seed)


@dataclass(frozen=True)
class Record:
    header: Header
    state: State
    whole_bytes: int  # up to the end of the last whole move
    torn_line: int | None


def _line(document: Mapping[str, Any]) -> bytes:
    # Escaped to ASCII, so that no clue acts on a terminal or splits a line for another reader.
    return json.dumps(document).encode() + b"\n"


def move_line(move: Move) -> bytes:
    return _line(move_document(move))


def _from_folder(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.resolve().as_posix()


def header_line(header: Header, folder: Path) -> bytes:
    """What each card shows is kept too, so that bots play on as they began whatever becomes of the library."""
    faces = {}
    for card in header.deck.cards:
        if fields := card_fields(card, _CARD_KEYS, partial(_from_folder, folder=folder)):
            faces[card.id] = {"image": None, "sha256": None, "tags": [], **fields, "looks": card.looks}
    return _line(
        {
            "format": FORMAT,
            "rules": header.rules,
            "house": {key: value for key, value in asdict(header.house).items() if value is not None},
            "players": header.players,
            "bots": header.bots,
            "seed": header.seed,
            "deck": header.deck.name,
            "cards": [card.id for card in header.deck.cards],
            "faces": faces,
        }
    )


def _locate(folder: Path, image: Node) -> Path:
    """A record's pictures may lie anywhere, and are named from its folder."""
    return Path(os.path.normpath(folder / image.text().replace("\0", "")))


def _read_house(fields: Mapping[str, Node]) -> HouseRules:
    target = fields["target"].integer() if "target" in fields else None
    hand = fields["hand"].integer() if "hand" in fields else None
    reshuffle = fields["reshuffle"].boolean() if "reshuffle" in fields else None
    return HouseRules(target, hand, reshuffle)


def _read_header(root: Node, folder: Path) -> Header:
    fields = root.pairs()
    faces = fields["faces"].pairs() if "faces" in fields else {}
    cards = tuple(
        read_card(card_id, faces[card_id].pairs() if card_id in faces else {}, partial(_locate, folder))
        for card_id in root.required("cards").texts()
    )
    return Header(
        rules=root.required("rules").choice(RULE_SETS),
        house=_read_house(fields["house"].pairs() if "house" in fields else {}),
        players=root.required("players").texts(),
        bots=fields["bots"].texts() if "bots" in fields else (),
        seed=root.required("seed").integer(),
        deck=Deck(fields["deck"].text() if "deck" in fields else "game", cards),
    )


def _read_move(node: Node) -> Move:
    kind = node.required("move").choice(("tell", "give", "vote"))
    player, cards, fields = node.required("player").text(), node.required("cards").texts(), node.pairs()
    if kind == "tell":
        return Tell(player, cards, fields["clue"].text() if "clue" in fields else "")
    if kind == "give":
        return Give(player, cards)
    return Vote(player, cards, fields["red"].text() if "red" in fields else None)


def _parsed(line: bytes, path: Path, number: int) -> Node | None:
    try:
        return jsonfile.parse(line.decode("utf-8-sig"), path, number)
    except UnicodeDecodeError:
        return None


def read_record(path: Path) -> Record:
    """Checks every move again. A last line that was cut off in the writing was never acknowledged, and is left out."""
    content = read_limited(path, limits.RECORD_BYTES)
    lines = content.split(b"\n")
    first = _parsed(lines[0], path, 1)
    if first is None or "format" not in first.pairs():
        raise DixitError(f"{path}:1: this is not a game record. `dixit play` names the record of each game.")
    check_format(first.required("format").text(), FORMAT, first.where)
    with first.blamed():
        header = _read_header(first, path.parent.resolve())
        state = header.opening()
    whole_bytes = len(lines[0])
    for number, line in enumerate(lines[1:], 2):
        if node := _parsed(line, path, number):
            with node.blamed():
                state = apply(state, _read_move(node))
        elif line.strip() and not content[whole_bytes + 1 + len(line) :].strip():
            return Record(header, state, whole_bytes, number)
        elif line.strip():
            raise DixitError(
                f"{path}:{number}: this line is damaged. Remove it and those after it to go on from before it."
            )
        whole_bytes += 1 + len(line)
    return Record(header, state, len(content.rstrip()), None)

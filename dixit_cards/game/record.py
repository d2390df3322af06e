"""The record format: JSON Lines, a header and then each accepted move. All else is derived by replaying it."""

import json
import os
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from dixit_cards import limits
from dixit_cards.cards import PUBLIC_WORDS
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.game.engine import apply, start
from dixit_cards.game.state import Event, Give, Handover, State, Stop, Tell, Vote, move_document
from dixit_cards.library.setfile import SHOWING_KEYS, card_fields, read_card
from dixit_cards.library.store import file_stem
from dixit_cards.rules.ending import Ending
from dixit_cards.rules.refusals import refusals_at
from dixit_cards.rules.rulesets import RULE_SETS, HouseRules
from dixit_cards.storage import jsonfile
from dixit_cards.storage.files import decode_typed, read_limited, write_atomic
from dixit_cards.storage.locks import claim, locked_folder
from dixit_cards.storage.nodes import Node, check_format
from dixit_cards.text import shell_word

RECORD_FORMAT = "dixit-game/3"
RECORD_SUFFIX = ".jsonl"
ENDING_KEY = "ends"

_CARD_KEYS = ("image", "sha256", "original", *PUBLIC_WORDS, "tags", "looks", *SHOWING_KEYS)


@dataclass(frozen=True)
class Header:
    rules: str
    house: HouseRules
    players: tuple[str, ...]
    bots: tuple[str, ...]
    seed: int
    deck: Deck
    heard: tuple[str, ...] = ()  # what bots told in the games before, and so avoid in this one; the latest is last

    def opening(self) -> State:
        rules = self.house.applied_to(RULE_SETS[self.rules])
        return start(rules, self.players, [card.id for card in self.deck.cards], self.seed)


@dataclass(frozen=True)
class Record:
    header: Header
    moves: tuple[Event, ...]
    state: State
    torn_line: int | None  # the number of a last line that was cut off in the writing
    can_be_appended_to: bool  # it is in today's format and encoding, and ends with a whole line


def _line(document: Mapping[str, Any]) -> bytes:
    # Escaped to ASCII, so that no clue acts on a terminal or splits a line for another reader.
    return json.dumps(document).encode() + b"\n"


def move_line(move: Event, ended_by: Ending | None = None) -> bytes:
    """The move that ends a game says so, which lets `list` pass over finished games without replaying them."""
    document = move_document(move)
    if ended_by:
        document[ENDING_KEY] = ended_by
    return _line(document)


def _from_folder(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.resolve().as_posix()


def _header_line(header: Header, folder: Path) -> bytes:
    """What each card shows is kept too, so that bots play on as they began whatever becomes of the library."""
    faces = {}
    for card in header.deck.cards:
        if fields := card_fields(card, _CARD_KEYS, partial(_from_folder, folder=folder)):
            faces[card.id] = {"image": None, "sha256": None, "tags": [], **fields, "looks": card.looks}
    return _line(
        {
            "format": RECORD_FORMAT,
            "rules": header.rules,
            "house": {key: value for key, value in asdict(header.house).items() if value is not None},
            "players": header.players,
            "bots": header.bots,
            "seed": header.seed,
            "deck": header.deck.name,
            "cards": [card.id for card in header.deck.cards],
            "faces": faces,
            **({"heard": header.heard} if header.heard else {}),
        }
    )


def dump_record(header: Header, moves: Sequence[Event], ended_by: Ending | None, folder: Path) -> bytes:
    """A whole record, for a file in `folder`."""
    lines = [_header_line(header, folder), *map(move_line, moves[:-1])]
    if moves:
        lines.append(move_line(moves[-1], ended_by))
    return b"".join(lines)


def _locate(folder: Path, image: Node) -> Path:
    """A record's pictures may lie anywhere, and are named from its folder."""
    return Path(os.path.normpath(folder / image.text().replace("\0", "")))


def read_house(fields: Mapping[str, Node]) -> HouseRules:
    """One rule at a time, so that a fault is blamed on its own line."""
    house = HouseRules(reshuffle=fields["reshuffle"].boolean() if "reshuffle" in fields else None)
    for key in ("target", "hand", "tells"):
        if node := fields.get(key):
            with node.blamed():
                changed: dict[str, Any] = {key: node.integer(1)}
                house = replace(house, **changed)
    return house


def _read_header(root: Node, folder: Path) -> Header:
    fields = root.pairs()
    faces = fields["faces"].pairs() if "faces" in fields else {}
    cards = tuple(
        read_card(card_id, faces[card_id].pairs() if card_id in faces else {}, partial(_locate, folder))
        for card_id in root.required("cards").texts()
    )
    return Header(
        rules=root.required("rules").choice(RULE_SETS),
        house=read_house(fields["house"].pairs() if "house" in fields else {}),
        players=root.required("players").texts(),
        bots=fields["bots"].texts() if "bots" in fields else (),
        seed=root.required("seed").integer(),
        deck=Deck(fields["deck"].text() if "deck" in fields else "game", cards),
        heard=fields["heard"].texts() if "heard" in fields else (),
    )


def _read_move(node: Node, assumed_bots: Sequence[str]) -> Event:
    fields = node.pairs()
    kind = node.required("move").choice(("tell", "give", "vote", "handover", "stop"))
    if kind == "stop":
        return Stop()
    if kind == "handover":
        return Handover(node.required("player").text(), node.required("to").text())
    player, cards = node.required("player").text(), node.required("cards").texts()
    by_bot = fields["bot"].boolean() if "bot" in fields else player in assumed_bots
    if kind == "tell":
        return Tell(player, cards, fields["clue"].text() if "clue" in fields else "", by_bot)
    if kind == "give":
        return Give(player, cards, by_bot)
    return Vote(player, cards, fields["red"].text() if "red" in fields else None, by_bot)


def _decode(content: bytes, path: Path) -> str:
    try:
        return decode_typed(content, path)
    except DixitError:
        # A power cut can leave zeros or noise at the end. The lines before those are still good.
        return content.decode("utf-8-sig", errors="replace")


def read_record(path: Path) -> Record:
    """Checks every move again. A last line that was cut off in the writing was never acknowledged, and is left out."""
    content = read_limited(path, limits.RECORD_BYTES)
    lines = _decode(content, path).rstrip().split("\n")
    first = jsonfile.parse(lines[0], path, 1)
    if first is None or "format" not in first.pairs():
        raise DixitError(f"{path}:1: this is not a game record. `dixit play` names the record of each game.")
    found_format = first.required("format").text()
    check_format(found_format, RECORD_FORMAT, first.where)
    with first.blamed():
        header = _read_header(first, path.parent.resolve())
    with refusals_at(first.where):
        state = header.opening()

    is_current = found_format == RECORD_FORMAT
    assumed_bots = header.bots if found_format == "dixit-game/1" else ()  # version 1 does not say who made a move
    moves: list[Event] = []
    torn_line = None
    for number, line in enumerate(lines[1:], 2):
        if node := jsonfile.parse(line, path, number):
            moves.append(_read_move(node, assumed_bots))
            with refusals_at(node.where):
                state = apply(state, moves[-1])
        elif number == len(lines):
            torn_line = number
        elif line.strip():
            raise DixitError(
                f"{path}:{number}: this line is damaged. Remove it and the lines after it, to go on from there."
            )
    is_clean = content.isascii() and content.endswith(b"}\n") and torn_line is None
    return Record(header, tuple(moves), state, torn_line, can_be_appended_to=is_current and is_clean)


def numbered_path(folder: Path, stem: str, suffix: str) -> Path:
    """The first of `stem`, `stem-2`, `stem-3` and so on that is free."""
    path, number = folder / f"{stem}{suffix}", 1
    while path.exists():
        number += 1
        path = folder / f"{stem}-{number}{suffix}"
    return path


@dataclass(frozen=True)
class GameFiles:
    """The files in which a command saves its games."""

    command: str
    flag: str  # that names one
    suffix: str

    def refuse_existing(self, named: Path | None) -> None:
        if named and named.is_dir():
            raise DixitError(f"{self.flag} {named} is a folder. Name a file, such as {named / 'game'}{self.suffix}.")
        if named and named.exists():
            resuming = f"dixit {self.command} --resume {shell_word(named)}"
            raise DixitError(f"{named} exists already. Name another file, or go on: {resuming}")

    def create(self, named: Path | None, games_folder: Path, title: str, content: bytes, held: ExitStack) -> Path:
        """Write a new file, and hold it. Unless it is named, it gets a name such as 2026-05-01-1930-family.jsonl."""
        with locked_folder(named.parent if named else games_folder):
            self.refuse_existing(named)
            dated = f"{time.strftime('%Y-%m-%d-%H%M')}-{file_stem(title)}"
            path = named or numbered_path(games_folder, dated, self.suffix)
            held.enter_context(claim(path))
            write_atomic(path, content)
        return path


RECORDS = GameFiles("play", "--log", RECORD_SUFFIX)

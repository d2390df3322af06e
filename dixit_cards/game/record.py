"""The record format: JSON Lines, a header and then each accepted move. All else is derived by replaying it."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from dixit_cards import limits
from dixit_cards.decks.manifest import Manifest, ManifestCard
from dixit_cards.errors import DixitError
from dixit_cards.game.engine import apply, start
from dixit_cards.game.moves import Move, is_texts, move_document, move_from
from dixit_cards.game.state import State
from dixit_cards.rules.rulesets import RULE_SETS, HouseRules, find_rules
from dixit_cards.storage.files import read_limited
from dixit_cards.storage.yamlfile import check_format

FORMAT = "dixit-game/1"


@dataclass(frozen=True)
class Header:
    rules: str
    house: HouseRules
    players: tuple[str, ...]
    bots: tuple[str, ...]
    seed: int
    deck: Manifest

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
    faces = {
        card.id: {
            "image": card.image and _from_folder(card.image, folder),
            "sha256": card.sha256,
            "tags": card.tags,
            "looks": card.looks,
        }
        for card in header.deck.cards
        if card.image or card.tags or card.looks
    }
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


def _field(document: Mapping[str, Any], key: str, kind: type, default: Any = ...) -> Any:
    """Every list in a header holds texts."""
    value = document.get(key)
    if value is None and default is not ...:
        return default
    if type(value) is not kind or (kind is list and not is_texts(value)):
        raise DixitError(f'the header\'s "{key}" is missing or damaged. Restore the file from a copy.')
    return tuple(value) if isinstance(value, list) else value


def _card(card_id: str, face: Mapping[str, Any], folder: Path) -> ManifestCard:
    image = _field(face, "image", str, None)
    path = Path(os.path.normpath(folder / image)) if image and "\0" not in image else None
    words = _field(face, "tags", list, ()), _field(face, "looks", list, ())
    return ManifestCard(card_id, path, _field(face, "sha256", str, None), *words)


def _header(document: Mapping[str, Any], folder: Path) -> Header:
    house, faces = _field(document, "house", dict, {}), _field(document, "faces", dict, {})
    cards = (_card(card_id, _field(faces, card_id, dict, {}), folder) for card_id in _field(document, "cards", list))
    return Header(
        find_rules(_field(document, "rules", str)).name,
        HouseRules(
            *(_field(house, key, kind, None) for key, kind in (("target", int), ("hand", int), ("reshuffle", bool)))
        ),
        _field(document, "players", list),
        _field(document, "bots", list, ()),
        _field(document, "seed", int),
        Manifest(_field(document, "deck", str, "game"), None, tuple(cards)),
    )


def _parsed(line: bytes) -> dict[str, Any] | None:
    try:
        document = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None
    return document if isinstance(document, dict) else None


def read_record(path: Path) -> Record:
    """Checks every move again. A last line that was cut off in the writing was never acknowledged, and is left out."""
    content = read_limited(path, limits.RECORD_BYTES)
    lines = content.split(b"\n")
    first = _parsed(lines[0])
    if first is None or "format" not in first:
        raise DixitError(f"{path}:1: this is not a game record. `dixit play` names the record of each game.")
    check_format(str(first["format"]), FORMAT, f"{path}:1")
    number, whole_bytes = 1, len(lines[0])
    try:
        header = _header(first, path.parent.resolve())
        state = header.opening()
        for number, line in enumerate(lines[1:], 2):
            if document := _parsed(line):
                state = apply(state, move_from(document))
            elif line.strip() and not content[whole_bytes + 1 + len(line) :].strip():
                return Record(header, state, whole_bytes, number)
            elif line.strip():
                raise DixitError("this line is damaged. Remove it and those after it to go on from before it.")
            whole_bytes += 1 + len(line)
    except DixitError as error:
        raise DixitError(f"{path}:{number}: {error}") from None
    return Record(header, state, len(content.rstrip()), None)

"""Saved games: which of those in the library's folder are unfinished, and which one --resume means.

`list` calls this, so it replays as few games as it can. A record in today's format is judged by its first and
last lines. Any other file is replayed once, and the answer is kept in the user's cache folder until the file changes.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypedDict, cast

from dixit_cards import __version__, limits
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.game.record import ENDING_KEY, RECORD_FORMAT, RECORD_SUFFIX, Record, read_record
from dixit_cards.game.scoresheet import SCORE_SUFFIX, read_scores
from dixit_cards.library.location import nearby_hint
from dixit_cards.storage import cache, yamlfile
from dixit_cards.storage.files import read_limited, sha256_of
from dixit_cards.text import shell_word

_COMMAND_BY_SUFFIX = {RECORD_SUFFIX: "play", SCORE_SUFFIX: "score"}
_RECORD_START = f'{{"format": "{RECORD_FORMAT}"'.encode()
_TAIL_BYTES = 64  # enough for the last key of the last line


@dataclass(frozen=True)
class SavedGame:
    path: Path
    command: str  # that goes on with it: play or score
    saved_at: datetime
    deck: str | None  # None for a game with physical cards
    rules: str
    players: tuple[str, ...]
    round_number: int  # of the latest round that was begun


class _Summary(TypedDict):
    deck: str | None
    rules: str
    players: list[str]
    round_number: int


class _NeedsReplay(Exception):
    """The file is not exactly as this release writes a record."""


def _summary_at_a_glance(path: Path) -> _Summary | None:
    with path.open("rb") as file:
        if file.read(len(_RECORD_START)) != _RECORD_START:
            raise _NeedsReplay
        file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
        tail = file.read()
    if not tail.endswith(b"}\n"):
        raise _NeedsReplay
    if f', "{ENDING_KEY}": "'.encode() in tail:
        return None
    header_line, _, moves = read_limited(path, limits.RECORD_BYTES).partition(b"\n")
    try:
        # The cards come last in a header, and are nearly all of it.
        header = json.loads(header_line.partition(b', "cards": [')[0] + b"}")
        return _Summary(
            deck=str(header["deck"]),
            rules=str(header["rules"]),
            players=[str(player) for player in header["players"]],
            round_number=max(1, moves.count(b'{"move": "tell"')),
        )
    except (ValueError, KeyError, TypeError, RecursionError):
        raise _NeedsReplay from None


def _summary_by_replay(path: Path) -> _Summary | None:
    """None for a game that is over, or for a file that is not a game."""
    with suppress(DixitError):
        if path.suffix == RECORD_SUFFIX:
            record = read_record(path)
            if not record.state.ended_by:
                header = record.header
                begun = max(1, len(record.state.history) + (0 if record.state.clue is None else 1))
                return _Summary(
                    deck=header.deck.name, rules=header.rules, players=list(header.players), round_number=begun
                )
        else:
            sheet = read_scores(path)
            if not sheet.ended_by:
                begun = max(1, len(sheet.rounds))
                return _Summary(deck=None, rules=sheet.rules_name, players=list(sheet.players), round_number=begun)
    return None


def _summary_through_cache(path: Path) -> _Summary | None:
    key = f"{__version__} {path.suffix} {sha256_of(path)}"
    if content := cache.read("games", key):
        return cast(_Summary | None, json.loads(content))
    summary = _summary_by_replay(path)
    cache.write("games", key, json.dumps(summary).encode())
    return summary


def _summaries(folder: Path) -> dict[Path, _Summary | None]:
    summaries = {}
    for path in folder.iterdir():
        if path.suffix in _COMMAND_BY_SUFFIX and not path.name.startswith(".") and path.is_file():
            with suppress(OSError, DixitError):
                try:
                    summaries[path] = _summary_at_a_glance(path)
                except _NeedsReplay:
                    summaries[path] = _summary_through_cache(path)
    return summaries


def unfinished_games(folder: Path) -> list[SavedGame]:
    """The one that was played last comes first. Files that cannot be read are passed over."""
    if not folder.is_dir():
        return []
    games = [
        SavedGame(
            path=path,
            command=_COMMAND_BY_SUFFIX[path.suffix],
            saved_at=datetime.fromtimestamp(path.stat().st_mtime),
            deck=summary["deck"],
            rules=summary["rules"],
            players=tuple(summary["players"]),
            round_number=summary["round_number"],
        )
        for path, summary in _summaries(folder).items()
        if summary
    ]
    return sorted(games, key=lambda game: (game.saved_at, game.path.stem), reverse=True)


def latest_game(folder: Path, command: str, deck: str | None = None) -> Path:
    """The latest unfinished game of `play` or of `score`. One that is played with `deck` goes before the others."""
    games = unfinished_games(folder)
    own = [game for game in games if game.command == command]
    if not own:
        mend = "Name its file after --resume, if it was saved elsewhere." + nearby_hint(folder.parent)
        if games:
            mend = f"There is one of another kind: dixit {games[0].command} --resume"
        raise DixitError(f"{folder} holds no unfinished game of `dixit {command}`. {mend}")
    with_deck = [game for game in own if game.deck == deck]
    return (with_deck or own)[0].path


def latest_record(folders: Iterable[Path]) -> Record | None:
    """Of the game that was played last, finished or not. Files that cannot be read are passed over."""
    saved_at: dict[Path, int] = {}
    for folder in folders:
        with suppress(OSError):
            saved_at |= {path: path.stat().st_mtime_ns for path in folder.glob(f"*{RECORD_SUFFIX}")}
    for path in sorted(saved_at, key=lambda path: (saved_at[path], path.stem), reverse=True):
        with suppress(OSError, DixitError):
            return read_record(path)
    return None


def is_record(path: Path) -> bool:
    """By its suffix or, since --log takes any name, by how it begins."""
    if path.suffix == RECORD_SUFFIX:
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b'{"format": "dixit-game/' in file.read(64)


def _is_score_file(path: Path) -> bool:
    if path.suffix != SCORE_SUFFIX or not path.is_file() or is_record(path):
        return False
    return "players" in map(str.lower, yamlfile.read(path).pairs())


def named_record(resume: str, name: str | None) -> tuple[Path | None, str | None]:
    """The record that stands after --resume or before it, if any, and the deck that has its pictures now, if any."""
    if resume:
        record, deck = Path(resume), name
    elif name and (is_record(Path(name)) or _is_score_file(Path(name))):
        record, deck = Path(name), None
    else:
        return None, name
    if _is_score_file(record):
        raise UsageError(f"{record} is a score file. Go on with it: dixit score --resume {shell_word(record)}")
    return record, deck


def named_score_file(resume: str, file: Path | None) -> Path | None:
    """The file that stands after --resume or before it, if any."""
    if resume and file:
        raise UsageError(f"name one game to go on with, not both {file} and {resume}.")
    path = Path(resume) if resume else file
    if path and is_record(path):
        raise UsageError(
            f"{path} is the record of a played game. Go on with it: dixit play --resume {shell_word(path)}"
        )
    return path

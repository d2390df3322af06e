"""Finding an evening again: the game that it has come to, or its first lobby, which has no record yet."""

import os
import time
from pathlib import Path

from dixit_cards.game.match import PendingGame
from dixit_cards.game.saved import unfinished_games
from dixit_cards.library.store import Library
from dixit_cards.rules.rulesets import RULE_SETS
from dixit_cards.sharing.sharefile import open_deck
from dixit_cards.storage import cache
from dixit_cards.tables.phones.seats import Seating, read_seating, seats_path

_LOBBY_SUFFIX = ".lobby"
_SAME_EVENING_SECONDS = 12 * 60 * 60


def first_lobby_path(library: Library, log: Path | None) -> Path:
    """It stands for the record to come. There is no such file, only its seats."""
    return log.with_name(log.name + _LOBBY_SUFFIX) if log else library.games_folder / f"next{_LOBBY_SUFFIX}"


def note_evening(library: Library, record: Path) -> None:
    cache.write("evenings", str(library.games_folder.resolve()), os.fsencode(record.resolve()))


def last_evening(library: Library) -> Path | None:
    """The record or lobby of tonight's table, wherever it is saved, unless another game has been played since."""
    noted = cache.read("evenings", str(library.games_folder.resolve()))
    if noted is None or not seats_path(record := Path(os.fsdecode(noted))).exists():
        return None
    if record.suffix != _LOBBY_SUFFIX and not record.exists():
        return None
    saved_at = max(path.stat().st_mtime for path in (record, seats_path(record)) if path.exists())
    others = [game.path.stat().st_mtime for game in unfinished_games(library.games_folder) if game.command == "play"]
    return record if saved_at >= max([time.time() - _SAME_EVENING_SECONDS, *others]) else None


def latest_of_evening(library: Library, record: Path) -> Path:
    """From any record of an evening, that of its latest game, or its first lobby if it has had no game."""
    lobby = first_lobby_path(library, record)
    if not record.exists() and seats_path(lobby).exists():
        return lobby
    passed = {record}
    while (seating := read_seating(record)) and seating.next_record:
        following = record.parent / seating.next_record
        later = read_seating(following) if following.exists() and following not in passed else None
        if later is None or later.code != seating.code:
            break
        record = following
        passed.add(record)
    return record


def first_lobby(library: Library, path: Path) -> tuple[PendingGame, Seating] | None:
    """None if `path` stands for a record."""
    seating = read_seating(path) if path.suffix == _LOBBY_SUFFIX else None
    if seating is None or seating.lobby is None or seating.deck is None:
        return None
    log = None if path.resolve() == first_lobby_path(library, None).resolve() else path.with_suffix("")
    deck, rule_set = open_deck(library, seating.deck), RULE_SETS[seating.lobby.rules]
    return PendingGame(library, deck, rule_set, seating.lobby.house, seating.seed, log), seating

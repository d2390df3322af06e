"""What `play --resume` goes on with: a game, the latest game of an evening, or a first lobby, which has no record."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from dixit_cards.errors import DixitError
from dixit_cards.game.match import Game, PendingGame, resume
from dixit_cards.game.saved import latest_game, named_record, unfinished_games
from dixit_cards.library.store import Library
from dixit_cards.rules.rulesets import RULE_SETS
from dixit_cards.sharing.sharefile import open_deck
from dixit_cards.storage import cache
from dixit_cards.tables.language import Language
from dixit_cards.tables.phones.seats import Seating, load_seating, read_seating, seats_path
from dixit_cards.tables.sentences.notices import going_on_with

_LOBBY_SUFFIX = ".lobby"
_SAME_EVENING_SECONDS = 12 * 60 * 60


def first_lobby_path(library: Library, log: Path | None) -> Path:
    """It stands for the record to come. There is no such file, only its seats."""
    return log.with_name(log.name + _LOBBY_SUFFIX) if log else library.games_folder / f"next{_LOBBY_SUFFIX}"


def note_evening(library: Library, record: Path) -> None:
    cache.write("evenings", str(library.games_folder.resolve()), os.fsencode(record.resolve()))


def _saved_at(record: Path) -> float:
    return max(path.stat().st_mtime for path in (record, seats_path(record)) if path.exists())


def _last_game_at(library: Library) -> float:
    games = unfinished_games(library.games_folder)
    return max((game.path.stat().st_mtime for game in games if game.command == "play"), default=0)


def _last_evening(library: Library) -> Path | None:
    """The record or lobby of tonight's table, wherever it is saved, unless another game has been played since."""
    noted = cache.read("evenings", str(library.games_folder.resolve()))
    if noted is None or not seats_path(record := Path(os.fsdecode(noted))).exists():
        return None
    if record.suffix != _LOBBY_SUFFIX and not record.exists():
        return None
    return record if _saved_at(record) >= max(time.time() - _SAME_EVENING_SECONDS, _last_game_at(library)) else None


def _last_played_at(library: Library) -> float:
    evening = _last_evening(library)
    return _saved_at(evening) if evening else _last_game_at(library)


def _latest_of_evening(library: Library, record: Path) -> Path:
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


@dataclass(frozen=True)
class SavedTable:
    library: Library
    record: Path
    deck_name: str | None  # where the pictures are now, if the user says so
    seating: Seating | None  # None if it was played only at the keyboard

    def reopen(self) -> tuple[Game, Seating]:
        library, seating = self.library, self.seating
        if self.record.suffix == _LOBBY_SUFFIX and seating and seating.lobby and seating.deck:
            is_in_library = self.record.resolve() == first_lobby_path(library, None).resolve()
            log = None if is_in_library else self.record.with_suffix("")
            deck, rule_set = open_deck(library, seating.deck), RULE_SETS[seating.lobby.rules]
            return PendingGame(library, deck, rule_set, seating.lobby.house, seating.seed, log), seating
        match = resume(self.record, library, open_deck(library, self.deck_name) if self.deck_name else None)
        try:
            seating = load_seating(match)
        except DixitError:
            match.close()
            raise
        match.bots = {seat.name for seat in seating.seats if seat.bot}
        return match, seating


def find_table(
    libraries: Sequence[Library],
    resume_word: str,
    deck_word: str | None,
    needs_keyboard: bool,
    remark: Callable[[str], None],
    language: Language,
) -> SavedTable:
    """The first library is the user's. If nothing is named, it gives way to one in which a game was played later."""
    library = libraries[0]
    record, deck_name = named_record(resume_word, deck_word)
    if record is None and deck_name is None:
        library = max(libraries, key=_last_played_at)
        if not needs_keyboard and (record := _last_evening(library)):
            remark(language.gettext("Going on with the table that was open last."))
    if record is None:
        record = latest_game(library.games_folder, "play", deck_name)
        remark(going_on_with(language, record))
    record = _latest_of_evening(library, record)
    return SavedTable(library, record, deck_name, read_seating(record))

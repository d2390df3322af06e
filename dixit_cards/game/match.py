"""A game that is being played: its state, and the record that each move reaches before it counts."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import BinaryIO

from dixit_cards.chance import draw
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.game.bots.strategy import bot_move
from dixit_cards.game.engine import apply
from dixit_cards.game.moves import Move
from dixit_cards.game.record import Header, header_line, move_line, read_record
from dixit_cards.game.state import State
from dixit_cards.game.view import View, view
from dixit_cards.library.names import file_stem
from dixit_cards.pictures.checking import faulty_cards
from dixit_cards.storage.files import locked_folder, write_atomic
from dixit_cards.text import counted, shell_word


class Match:
    def __init__(self, header: Header, state: State, path: Path, file: BinaryIO) -> None:
        self.header, self.state, self.path = header, state, path
        self.cards = {card.id: card for card in header.deck.cards}
        self.bots = set(header.bots)  # who plays which seat may change; the header tells how it began
        self.warnings: list[str] = []
        self._file = file

    def view(self, player: str | None) -> View:
        return view(self.state, player)

    def play(self, move: Move, durable: bool = True) -> None:
        """A move that is not `durable` outlasts a kill but perhaps not a power cut."""
        after, line, end = apply(self.state, move), move_line(move), self._file.tell()
        try:
            while line:
                line = line[self._file.write(line) :]
            if durable:
                os.fsync(self._file.fileno())
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(self._file.seek(end))
            error.filename = str(self.path)
            raise
        self.state = after

    def play_for(self, player: str) -> None:
        """Let a bot move. It would make the same move again, so that need not wait for the disk."""
        self.play(bot_move(self.view(player), self.cards, draw(self.header.seed, "bot", player)), durable=False)

    def close(self) -> None:
        self._file.close()


@contextmanager
def _claimed(path: Path) -> Iterator[BinaryIO]:
    """The record, open for this process alone. It is closed only if what follows fails."""
    file = path.open("r+b", buffering=0)
    try:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise DixitError(f"{path} is being played by another dixit. Stop that one first.") from None
        yield file
    except BaseException:
        file.close()
        raise


def free_path(folder: Path, name: str, suffix: str) -> Path:
    stem = f"{time.strftime('%Y-%m-%d-%H%M')}-{file_stem(name)}"
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists())


def refuse_existing_record(log: Path | None) -> None:
    if log and log.is_dir():
        raise DixitError(f"--log {log} is a folder. Name a file, such as {log / 'game.jsonl'}.")
    if log and log.exists():
        raise DixitError(f"{log} exists already. Name another file, or go on: dixit play --resume {shell_word(log)}")


def begin(header: Header, log: Path | None, games_folder: Path) -> Match:
    state, folder = header.opening(), log.parent if log else games_folder
    with locked_folder(folder):
        refuse_existing_record(log)
        path = log or free_path(folder, header.deck.name, ".jsonl")
        write_atomic(path, header_line(header, folder))
    with _claimed(path) as file:
        file.seek(0, os.SEEK_END)
        return Match(header, state, path, file)


def resume(path: Path, pictures_from: Deck | None = None) -> Match:
    read_record(path)  # so that a file of another kind is never opened for writing
    with _claimed(path) as file:
        record = read_record(path)
        file.truncate(record.whole_bytes)
        file.seek(record.whole_bytes)
        file.write(b"\n")
        match = Match(record.header, record.state, path, file)
    if record.torn_line:
        match.warnings.append(f"{path}:{record.torn_line} was cut off in the writing. That move is asked for again.")
    for card in pictures_from.cards if pictures_from else ():
        if card.id in match.cards:
            match.cards[card.id] = replace(match.cards[card.id], picture=card.picture)
    if lost := faulty_cards(list(match.cards.values())):
        match.cards |= {card.id: replace(card, picture=None) for card in lost}
        match.warnings.append(
            f"Pictures missing or changed: {counted(len(lost), 'card')}, shown by number. "
            f"If the deck has moved, name it: dixit play DECK --resume {shell_word(path)}"
        )
    return match

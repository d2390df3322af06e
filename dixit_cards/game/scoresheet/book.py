"""A score sheet that is being kept: its file is held for this process alone, and saved after every round."""

from contextlib import ExitStack, suppress
from pathlib import Path

from dixit_cards import limits
from dixit_cards.errors import DixitError
from dixit_cards.game.match import dated_path
from dixit_cards.game.saved import SCORE_SUFFIX
from dixit_cards.game.scoresheet.referee import ScoreSheet
from dixit_cards.game.scoresheet.scorefile import dump_scores, read_scores
from dixit_cards.storage.claims import claim
from dixit_cards.storage.files import locked_folder, read_limited, write_atomic
from dixit_cards.text import shell_word


def refuse_existing_scores(out: Path | None) -> None:
    if out and out.is_dir():
        raise DixitError(f"--out {out} is a folder. Name a file, such as {out / 'game.yaml'}.")
    if out and out.exists():
        raise DixitError(f"{out} exists already. Name another, or go on: dixit score {shell_word(out)} --resume")


def _create(sheet: ScoreSheet, out: Path | None, games_folder: Path, held: ExitStack) -> Path:
    with locked_folder(out.parent if out else games_folder):
        refuse_existing_scores(out)
        path = out or dated_path(games_folder, "score", SCORE_SUFFIX)
        held.enter_context(claim(path))
        write_atomic(path, dump_scores(sheet))
    return path


class ScoreBook:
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

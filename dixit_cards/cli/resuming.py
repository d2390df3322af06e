"""What --resume means, for `play` and `score` alike."""

from pathlib import Path

from dixit_cards.cli.output import remark
from dixit_cards.errors import UsageError
from dixit_cards.game.record import RECORD_SUFFIX
from dixit_cards.game.saved import latest_game
from dixit_cards.game.scoresheet import SCORE_SUFFIX
from dixit_cards.library.store import Library
from dixit_cards.tables.language import Language
from dixit_cards.text import shell_word


def _latest(language: Language, library: Library, command: str, deck: str | None = None) -> Path:
    path = latest_game(library.games_folder, command, deck)
    remark(language.gettext("Going on with the latest unfinished game, {path}.", path=path))
    return path


def is_record(name: str) -> bool:
    """By its suffix or, since --log takes any name, by how it begins."""
    path = Path(name)
    if path.suffix == RECORD_SUFFIX:
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b'{"format": "dixit-game/' in file.read(64)


def record_and_deck(language: Language, library: Library, resume: str, name: str | None) -> tuple[Path, str | None]:
    """The record may stand after --resume or before it. Any other name is where the pictures are now."""
    if resume:
        record, deck = Path(resume), name
    elif name and (is_record(name) or (name.endswith(SCORE_SUFFIX) and _is_score_file(Path(name)))):
        record, deck = Path(name), None
    else:
        record, deck = _latest(language, library, "play", name), name
    if record.suffix == SCORE_SUFFIX and _is_score_file(record):
        raise UsageError(f"{record} is a score file. Go on with it: dixit score --resume {shell_word(record)}")
    return record, deck


def _is_score_file(path: Path) -> bool:
    from dixit_cards.storage import yamlfile

    return path.is_file() and not is_record(str(path)) and "players" in map(str.lower, yamlfile.read(path).pairs())


def score_file(language: Language, library: Library, resume: str, file: Path | None) -> Path:
    """The file may stand after --resume or before it."""
    if resume and file:
        raise UsageError(f"name one game to go on with, not both {file} and {resume}.")
    path = Path(resume) if resume else file
    if path and is_record(str(path)):
        raise UsageError(
            f"{path} is the record of a played game. Go on with it: dixit play --resume {shell_word(path)}"
        )
    return path or _latest(language, library, "score")

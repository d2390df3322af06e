"""Finding the model, wherever the user keeps it, and letting it look at a deck."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from dixit_cards.cards import Card
from dixit_cards.errors import DixitError
from dixit_cards.progress import Progress, no_progress
from dixit_cards.sight.modelfiles import NotDownloaded, checked_folder, downloaded_folder, require_libraries
from dixit_cards.sight.settings import read_settings, settings_path, write_settings

if TYPE_CHECKING:
    from dixit_cards.sight.meaning import Meanings

MODEL_VARIABLE = "DIXIT_SIGHT_MODEL"


def model_folder(named: Path | None = None) -> Path:
    """The folder named now, the one in the variable, the one named before, or the usual cache. Nothing is fetched."""
    require_libraries()
    if named:
        return checked_folder(named)
    if in_variable := os.environ.get(MODEL_VARIABLE):
        return checked_folder(Path(in_variable))
    remembered = read_settings().model_folder
    if remembered is None:
        return downloaded_folder()
    try:
        return checked_folder(remembered)
    except DixitError as error:
        with suppress(NotDownloaded):
            return downloaded_folder()
        raise DixitError(f"{error} To forget that folder, remove {settings_path()}.") from None


def remember(named: Path | None, bots_see: bool) -> None:
    """Keep a folder that was named, and that bots were asked to see."""
    old = read_settings()
    new = replace(old, bots_see=old.bots_see or bots_see)
    if named and str(named.absolute()).isprintable():
        new = replace(new, model_folder=named.absolute())
    if new != old:
        write_settings(new)


def open_meanings(cards: Sequence[Card], folder: Path, progress: Progress = no_progress) -> "Meanings":
    try:
        from dixit_cards.sight.encoders import TextEncoder
        from dixit_cards.sight.looking import look_at
        from dixit_cards.sight.meaning import Meanings
    except ImportError as error:  # installed, but not in working order
        raise DixitError(f'Sight could not start: {error}. Install it again: pip install ".[sight]"') from None

    vectors = look_at(cards, folder, progress)
    if not vectors:
        raise DixitError("None of the pictures can be read. `dixit verify` lists such pictures.")
    return Meanings(cards, vectors, TextEncoder(folder).encode)

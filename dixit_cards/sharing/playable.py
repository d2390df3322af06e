"""What can be checked and played: a manifest, a share file, a deck or a set."""

from pathlib import Path

from dixit_cards.decks import manifest
from dixit_cards.decks.deck import Deck
from dixit_cards.decks.manifest import read_manifest
from dixit_cards.decks.resolver import resolve
from dixit_cards.errors import DixitError
from dixit_cards.library.location import RECIPE_SUFFIXES
from dixit_cards.library.store import Library
from dixit_cards.sharing.sharefile import borrow, is_share_file
from dixit_cards.storage import yamlfile
from dixit_cards.text import fold, shell_word


def _manifest_path(library: Library, name: str) -> Path | None:
    """The manifest that a name stands for, itself or as its folder; None if it stands for something else."""
    path = Path(name)
    if path.suffix.lower() not in RECIPE_SUFFIXES:
        exported = path / manifest.FILE_NAME
        return exported if exported.is_file() and not library.lookup(name) else None
    if path.name == manifest.FILE_NAME:
        return path
    return path if path.is_file() and "cards" in map(fold, yamlfile.read(path).pairs()) else None


def _is_share_file(library: Library, name: str) -> bool:
    """A set or deck of that name comes first."""
    path = Path(name)
    if not path.exists() or path.suffix.lower() in RECIPE_SUFFIXES or library.lookup(name):
        return False
    if is_share_file(path):
        return True
    if path.suffix.lower() == ".zip":
        raise DixitError(f"{path} is not a share file. Make a set of its pictures: dixit import {shell_word(path)}")
    return False


def open_deck(library: Library, name: str) -> Deck:
    if _is_share_file(library, name):
        return borrow(Path(name))
    path = _manifest_path(library, name)
    return read_manifest(path) if path else resolve(library, name)

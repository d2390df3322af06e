"""What can be checked and played: a manifest, a share file, a deck or a set."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from dixit_cards.decks import manifest
from dixit_cards.decks.deck import Deck
from dixit_cards.decks.manifest import read_manifest
from dixit_cards.decks.resolver import resolve
from dixit_cards.errors import DixitError
from dixit_cards.library.store import RECIPE_SUFFIXES, Library
from dixit_cards.storage import yamlfile
from dixit_cards.text import fold, shell_word


def manifest_path(library: Library, name: str) -> Path | None:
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
    from dixit_cards.sharing.sharefile import is_share_file

    if is_share_file(path):
        return True
    if path.suffix.lower() == ".zip":
        raise DixitError(f"{path} is not a share file. Make a set of its pictures: dixit import {shell_word(path)}")
    return False


def open_deck(library: Library, name: str) -> Deck:
    if _is_share_file(library, name):
        from dixit_cards.sharing.sharefile import borrow

        return borrow(Path(name))
    path = manifest_path(library, name)
    return read_manifest(path) if path else resolve(library, name)


def spare_cards(library: Library, deck: Deck, whole_sets_only: bool = False) -> Mapping[str, int]:
    """How many cards each stored set could add to the deck."""
    used = {card.id for card in deck.cards}
    spares = {}
    for entry in library.stored_sets():
        with suppress(DixitError):  # a broken set is no advice; `verify` reports it
            cards = library.load_set(entry).cards
            unused = [card for card in cards if card.id not in used]
            if unused and len(unused) == len(cards):
                spares[entry.name] = len(unused)
            elif unused and not whole_sets_only:
                spares[f"the rest of {entry.name}"] = len(unused)
    return spares

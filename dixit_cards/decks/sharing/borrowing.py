"""Checking and playing a share file without importing it. Its pictures are unpacked into the user's cache."""

import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dixit_cards.decks.deck import Deck
from dixit_cards.decks.sharing.sharefile import INDEX_NAME, read_unpacked, unpack
from dixit_cards.errors import DixitError
from dixit_cards.pictures.checking import faulty_cards
from dixit_cards.storage.files import locked_folder, sha256_of, staging_folder
from dixit_cards.storage.userfolders import user_cache

_KEPT = 3  # share files that stay unpacked, so that a game with one can be resumed


def _intact_deck(folder: Path) -> Deck | None:
    with suppress(DixitError):
        deck = read_unpacked(folder).deck
        return None if faulty_cards(deck.cards) else deck
    return None


def _drop_oldest(cache: Path) -> None:
    unpacked = [folder for folder in cache.iterdir() if folder.is_dir() and not folder.name.startswith(".")]
    for folder in sorted(unpacked, key=lambda folder: folder.stat().st_mtime_ns, reverse=True)[_KEPT:]:
        shutil.rmtree(folder, ignore_errors=True)


def borrow(source: Path) -> Deck:
    cache = user_cache() / "shared"
    folder = cache / sha256_of(source / INDEX_NAME if source.is_dir() else source)
    with locked_folder(cache):
        if (deck := _intact_deck(folder)) is None:
            with staging_folder(cache) as staging:
                unpack(source, staging / "unpacked")
                shutil.rmtree(folder, ignore_errors=True)
                (staging / "unpacked").rename(folder)
            deck = read_unpacked(folder).deck
        folder.touch()
        _drop_oldest(cache)
    # Its recipe is not the user's to edit, so no advice may point to it.
    return replace(deck, recipe_path=None, notes=(), is_sized=False)

"""Putting a set on disk so that a kill at any moment leaves the old one or the new one.

A new set appears by one rename of its folder. In a set that exists, new pictures get file names that are not in
use, replacing `set.yaml` is the one step that counts, and the pictures that it no longer names are swept up.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from dixit_cards.errors import DixitError
from dixit_cards.library.cards import CardSet, Picture
from dixit_cards.library.setfile import FILE_NAME, read_set, write_set
from dixit_cards.library.store import Library

_OUR_PICTURE = re.compile(r"(\d{3,}|back)(-[0-9a-f]{8})?\.(jpg|png|webp)|\.[0-9a-f]{12}\.tmp")


def _pictures(card_set: CardSet) -> Iterator[Picture]:
    return filter(None, [card_set.back, *(card.picture for card in card_set.cards)])


def _moved_into(folder: Path, card_set: CardSet, staging: Path, in_use: set[str]) -> CardSet:
    def moved(picture: Picture | None, stem: str) -> Picture | None:
        if picture is None or picture.path.parent != staging:
            return picture
        name = f"{stem}{picture.path.suffix}"
        if name in in_use:
            name = f"{stem}-{picture.sha256[:8]}{picture.path.suffix}"
        return replace(picture, path=picture.path.replace(folder / name))

    cards = tuple(replace(card, picture=moved(card.picture, f"{card.number:03d}")) for card in card_set.cards)
    return replace(card_set, cards=cards, back=moved(card_set.back, "back"))


def _sweep(folder: Path, name: str) -> None:
    named = {picture.path.name for picture in _pictures(read_set(folder, name))}
    for path in folder.iterdir():
        if path.name not in named and _OUR_PICTURE.fullmatch(path.name):
            path.unlink(missing_ok=True)


def save_set(library: Library, card_set: CardSet, staging: Path) -> None:
    """Store a set whose new pictures lie in `staging`. The caller holds the library's lock."""
    stored = next((entry.path for entry in library.stored_sets() if entry.name == card_set.name), None)
    if stored:
        in_use = {picture.path.name for picture in _pictures(read_set(stored, card_set.name))}
        try:
            write_set(stored, _moved_into(stored, card_set, staging, in_use))
        finally:
            _sweep(stored, card_set.name)
        return
    folder = library.sets_folder / card_set.name
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise DixitError(f"{folder} is in the way: it has no {FILE_NAME}. Move it away, or pick another name.")
    draft = staging / "set"
    draft.mkdir()
    write_set(draft, _moved_into(draft, card_set, staging, set()))
    library.sets_folder.mkdir(exist_ok=True)
    if folder.exists():
        folder.rmdir()
    draft.rename(folder)

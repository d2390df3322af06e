"""Putting a set on disk so that a kill at any moment leaves the old one or the new one.

A new set appears by one rename of its folder. In a set that exists, new pictures get file names that are not in
use, and replacing `set.yaml` is the one step that counts. A list written beforehand names the files that the change
may leave over, and only those are ever deleted.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from dixit_cards.cards import CardSet, Picture
from dixit_cards.errors import DixitError
from dixit_cards.library.setfile import FILE_NAME, read_set, write_set
from dixit_cards.library.store import Library
from dixit_cards.storage.files import write_atomic

_LEFTOVERS = ".leftovers"


def _file_names(card_set: CardSet) -> set[str]:
    pictures = (card_set.back, *(card.picture for card in card_set.cards))
    return {picture.path.name for picture in pictures if picture}


def _names_for(stem: str, suffix: str) -> Iterator[str]:
    return (f"{stem}{f'-{version}' if version > 1 else ''}{suffix}" for version in count(1))


def _housed(
    card_set: CardSet, staging: Path, folder: Path, in_use: Collection[str]
) -> tuple[CardSet, dict[Path, Path]]:
    """The set as it will be in `folder`, and where each staged picture goes."""
    moves: dict[Path, Path] = {}

    def housed(picture: Picture | None, stem: str) -> Picture | None:
        if picture is None or picture.path.parent != staging:
            return picture
        moves[picture.path] = folder / next(
            name for name in _names_for(stem, picture.path.suffix) if name not in in_use
        )
        return replace(picture, path=moves[picture.path])

    cards = tuple(replace(card, picture=housed(card.picture, f"{card.number:03d}")) for card in card_set.cards)
    return replace(card_set, cards=cards, back=housed(card_set.back, "back")), moves


def _write(folder: Path, card_set: CardSet, moves: dict[Path, Path]) -> None:
    for staged, path in moves.items():
        staged.rename(path)
    write_set(folder, card_set)


def _sweep(folder: Path, name: str) -> None:
    listing = folder / _LEFTOVERS
    doomed = (
        set(listing.read_text("utf-8").splitlines()) - _file_names(read_set(folder, name))
        if listing.exists()
        else set()
    )
    for path in folder.iterdir():
        if path.name in doomed or path.match(".????????????.tmp"):
            path.unlink()
    listing.unlink(missing_ok=True)


def _change(folder: Path, card_set: CardSet, staging: Path) -> None:
    _sweep(folder, card_set.name)  # after a change that was killed
    old = read_set(folder, card_set.name)
    new, moves = _housed(
        card_set, staging, folder, {*_file_names(old), *(path.name.lower() for path in folder.iterdir())}
    )
    if new != old:
        write_atomic(folder / _LEFTOVERS, "\n".join(sorted(_file_names(old) ^ _file_names(new))).encode())
        try:
            _write(folder, new, moves)
        finally:
            _sweep(folder, card_set.name)


def save_set(library: Library, card_set: CardSet, staging: Path) -> None:
    """Store a set whose new pictures lie in `staging`. The caller holds the library's lock."""
    if stored := next((entry.path for entry in library.stored_sets() if entry.name == card_set.name), None):
        _change(stored, card_set, staging)
        return
    folder = library.sets_folder / card_set.name
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise DixitError(f"{folder} is in the way: it has no {FILE_NAME}. Move it away, or pick another name.")
    (draft := staging / "set").mkdir()
    _write(draft, *_housed(card_set, staging, draft, ()))
    library.sets_folder.mkdir(exist_ok=True)
    if folder.exists():
        folder.rmdir()
    draft.rename(folder)

"""Where the pictures of a set go when it is saved. A new picture never takes the name of a file that is there."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from dixit_cards.cards import CardSet, Picture
from dixit_cards.storage.journal import exists


@dataclass(frozen=True)
class Saving:
    card_set: CardSet  # with every picture at its final path
    moves: dict[Path, Path]  # from each staged picture to its final path
    unused: list[Path]  # pictures that the set had, and has no longer


def pictures_of(card_set: CardSet) -> list[Picture]:
    return [picture for picture in (card_set.back, *(card.picture for card in card_set.cards)) if picture]


def _possible_names(stem: str, suffix: str) -> Iterator[str]:
    yield f"{stem}{suffix}"
    for version in count(2):
        yield f"{stem}-{version}{suffix}"


def plan_saving(card_set: CardSet, stored: CardSet | None, staging: Path, folder: Path) -> Saving:
    """`stored` is the set as it now is in `folder`, if it is there."""
    old_paths = {picture.path for picture in pictures_of(stored)} if stored else set()
    old_pictures = {card.number: card.picture for card in stored.cards} if stored else {}
    moves: dict[Path, Path] = {}

    def placed(picture: Picture | None, stem: str, old: Picture | None) -> Picture | None:
        if picture is None or not picture.path.is_relative_to(staging):
            return picture
        if picture.path not in moves:
            # A hand-made set may keep its pictures in a subfolder.
            home = old.path.parent if old and old.path.parent.is_dir() else folder
            paths = (home / name for name in _possible_names(stem, picture.path.suffix))
            moves[picture.path] = next(path for path in paths if path not in old_paths and not exists(path))
        return replace(picture, path=moves[picture.path])

    cards = tuple(
        replace(card, picture=placed(card.picture, f"{card.number:03d}", old_pictures.get(card.number)))
        for card in card_set.cards
    )
    saved = replace(card_set, cards=cards, back=placed(card_set.back, "back", stored.back if stored else None))
    unused = old_paths - {picture.path for picture in pictures_of(saved)}
    return Saving(saved, moves, sorted(filter(exists, unused)))

"""The share target: packing a deck and its sets into one file, which a friend imports or plays."""

import hashlib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dixit_cards.cards import Card, CardSet, Picture
from dixit_cards.decks.deck import Deck
from dixit_cards.decks.recipe import Recipe, dump_recipe, read_recipe
from dixit_cards.errors import DixitError
from dixit_cards.library import setfile
from dixit_cards.library.identity import bare_checksum
from dixit_cards.library.setfile import pictures_of
from dixit_cards.library.store import Library, valid_name
from dixit_cards.limits import MIB
from dixit_cards.pictures.decoding import stripped_file
from dixit_cards.pictures.formats import picture_fault, require_pictures
from dixit_cards.printing.style import STYLE_FIELDS, Options
from dixit_cards.printing.stylefile import style_files
from dixit_cards.printing.targets.target import Job, Result, Target
from dixit_cards.sharing.sharefile import write_share_file
from dixit_cards.storage.files import atomic_writer
from dixit_cards.text import counted, quoted, shell_word
from dixit_cards.workers import Progress, in_parallel

_MEND = "`dixit verify` tells how to bring them back."


def shared_content(picture: Picture) -> bytes:
    """The stored file with every pixel, but without its camera's metadata."""
    content, _ = stripped_file(picture.path.read_bytes())
    return content


def without_past(card_set: CardSet) -> CardSet:
    """What a set once held, and where it came from, is its owner's business and means nothing elsewhere."""
    return replace(card_set, former=(), removed=(), origin=None)


def sets_needed(library: Library, deck: Deck) -> list[CardSet]:
    """Those of its cards, and the one that supplies its pieces."""
    if deck.base is None or any(card_set.name == deck.base for card_set in deck.sets):
        return list(deck.sets)
    return [*deck.sets, library.load_set(library.find(deck.base))]


def _for_a_friend(card_set: CardSet, used: Collection[str]) -> CardSet:
    """Every card keeps its id and tags, so that the recipe draws the same ones. Only those in use keep more."""

    def kept(card: Card) -> Card:
        if card.id not in used:
            return Card(card.id, tags=card.tags)
        return replace(card, source_folder="", original="", quarter_turns=0, sketch="", is_edited=False)

    is_used = any(card.id in used for card in card_set.cards)
    return replace(
        without_past(card_set), cards=tuple(map(kept, card_set.cards)), back=card_set.back if is_used else None
    )


def _recipe(deck: Deck, sets: Collection[CardSet]) -> Recipe:
    """The deck's own, unless that names something that does not travel with it, such as another deck."""
    from dixit_cards.decks.mixer import frozen_recipe  # every export loads this module, and few need that one

    assert deck.recipe_path
    recipe = read_recipe(deck.recipe_path)
    return recipe if set(recipe.names) <= {card_set.name for card_set in sets} else frozen_recipe(deck)


class _Packing:
    """The files of a share file, by their path in it. Pictures are read again as they are written."""

    def __init__(self, checksums: dict[Picture, str]) -> None:
        self._picture_checksums = checksums
        self.files: dict[str, bytes | Picture] = {}
        self.checksums: dict[str, str] = {}

    def add_content(self, path: str, content: bytes) -> None:
        self.files[path], self.checksums[path] = content, hashlib.sha256(content).hexdigest()

    def _add_picture(self, picture: Picture | None, stem: str) -> Picture | None:
        if picture is None:
            return None
        path = stem + picture.path.suffix.lower()
        self.files[path], self.checksums[path] = picture, self._picture_checksums[picture]
        return replace(picture, path=Path(path), sha256=self.checksums[path])

    def add_set(self, card_set: CardSet) -> None:
        folder = f"sets/{card_set.name}"
        cards = [
            replace(card, picture=self._add_picture(card.picture, f"{folder}/{card.number:03d}"))
            for card in card_set.cards
        ]
        packed = replace(card_set, cards=tuple(cards), back=self._add_picture(card_set.back, f"{folder}/back"))
        self.add_content(f"{folder}/{setfile.FILE_NAME}", setfile.dump_set(Path(folder), packed))


def _check_name(name: str) -> None:
    with suppress(DixitError):
        if valid_name(name) == name:
            return
    raise DixitError(
        f"{quoted(name)} cannot be a file's name on every computer. First: dixit rename {shell_word(name)} NEW"
    )


def pack(library: Library, deck: Deck, style: Options, path: Path, progress: Progress) -> None:
    require_pictures(deck.name, deck.cards, _MEND)
    needed = sets_needed(library, deck)
    used = {card.id for card in deck.cards}
    # A catalogue set of which nothing is stored is in the friend's library too.
    sets = [_for_a_friend(card_set, used) for card_set in needed if library.find(card_set.name).path]
    for name in (deck.name, *(card_set.name for card_set in sets)):
        _check_name(name)
    for card_set in sets:
        if fault := picture_fault(card_set.back):
            raise DixitError(f"the back of {card_set.name} cannot be packed: {fault}. {_MEND}")

    pictures = [picture for card_set in sets for picture in pictures_of(card_set)]
    packing = _Packing(dict(zip(pictures, in_parallel(bare_checksum, pictures), strict=True)))
    if deck.recipe_path:
        packing.add_content(f"{deck.name}.yaml", dump_recipe(_recipe(deck, needed)))
    for card_set in sets:
        packing.add_set(card_set)
    for file_name, content in style_files(style).items():
        packing.add_content(f"styles/{deck.name}/{file_name}", content)

    def content_of(file: bytes | Picture) -> bytes:
        return file if isinstance(file, bytes) else shared_content(file)

    with atomic_writer(path) as file:
        contents = in_parallel(content_of, packing.files.values(), progress, len(packing.files))
        write_share_file(file, deck.name, packing.checksums, contents)


def _write(job: Job) -> Result:
    deck = job.deck
    staged, path = (folder / f"{deck.name}.zip" for folder in (job.staging, job.out))
    pack(job.library, deck, job.options, staged, job.progress)
    pictures = counted(sum(card.picture is not None for card in deck.cards), "picture")
    lines = [
        f"Wrote {path}: {counted(len(deck.cards), 'card')} with {pictures}, {staged.stat().st_size / MIB:.1f} MiB.",
        f"Your friend runs: dixit import {shell_word(path.name)}",
    ]
    return Result(lines, [path])


# The paper is the friend's to choose.
TARGET = Target("share", "a friend's library", STYLE_FIELDS - {"paper"}, _write, makes_cards=False)

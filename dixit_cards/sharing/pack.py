"""The share target: packing a deck and its sets into one file, which a friend imports or plays."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from dixit_cards.cards import Card, CardSet, Picture
from dixit_cards.decks.deck import Deck
from dixit_cards.decks.recipe import Choice, Part, Recipe, dump_recipe, read_recipe
from dixit_cards.decks.resolver import Resolver, named_ids
from dixit_cards.errors import DixitError
from dixit_cards.library import setfile
from dixit_cards.library.identity import bare_checksum
from dixit_cards.library.selection import ranges_of
from dixit_cards.library.setfile import pictures_of
from dixit_cards.library.store import Entry, Library, valid_name
from dixit_cards.limits import MIB
from dixit_cards.pictures.decoding import stripped_file
from dixit_cards.pictures.formats import require_pictures
from dixit_cards.printing.backs import shown_back, with_shown_back
from dixit_cards.printing.faces import VERIFY_HINT, shown_part
from dixit_cards.printing.style import OWN, STYLE_FIELDS, BackPicture, Options, copy_of, style_files
from dixit_cards.printing.targets import Job, Result, Target
from dixit_cards.sharing.sharefile import write_share_file
from dixit_cards.storage.files import atomic_writer
from dixit_cards.text import counted, quoted, shell_word
from dixit_cards.workers import in_parallel

_Lines = TypeVar("_Lines", Part, Recipe)


def _shared_content(picture: Picture) -> bytes:
    """The stored file with every pixel, but without its camera's metadata."""
    content, _ = stripped_file(picture.path.read_bytes())
    return content


def sets_needed(library: Library, deck: Deck) -> list[CardSet]:
    """Those of its cards, and the one that supplies its pieces."""
    if deck.base is None or any(card_set.name == deck.base for card_set in deck.sets):
        return list(deck.sets)
    return [*deck.sets, library.load_set(library.find(deck.base))]


def _as_sent(card: Card) -> Card:
    """All that a friend learns of one of the deck's cards. A field that is not named here stays at home."""
    sent = Card(card.id, card.picture, card.source, card.tags, card.looks, crop=card.crop)
    return replace(sent, title=card.title, artist=card.artist, original=card.original if card.sent else "")


def _cut(card: Card, job: Job, scratch: Path) -> Card:
    """By the whole picture's checksum, a library that has that picture knows the card."""
    if card.picture is None or job.options.originals:
        return card
    cut = shown_part(card, job.spec, scratch / card.id.replace("/", "-"))
    return card if cut is card else replace(cut, original=card.original or bare_checksum(card.picture))


def _back(card_set: CardSet, job: Job, scratch: Path) -> Picture | None:
    if card_set.back is None or card_set not in job.deck.sets:
        return None
    source = copy_of(card_set.back, card_set.name)  # refuses one that is lost
    if job.options.originals:
        return card_set.back
    back, _ = shown_back(source, job.deck, replace(job.options, back=OWN), job.spec, scratch / f"{card_set.name}-back")
    return back


def _style(job: Job, scratch: Path) -> Options:
    style = job.options if job.options.originals else with_shown_back(job.options, job.deck, job.spec, scratch)
    return replace(style, back=replace(style.back, cut_from="")) if isinstance(style.back, BackPicture) else style


def _for_a_friend(card_set: CardSet, sent: Mapping[str, Card], back: Picture | None) -> CardSet:
    """A card that is not sent keeps only its number, which a draw from the set needs to come out the same."""
    cards = tuple(sent.get(card.id) or Card(card.id) for card in card_set.cards)
    return CardSet(card_set.name, cards, card_set.last_number, card_set.title, back, box=card_set.box)


def _by_number(choices: Sequence[Choice], sets: Sequence[CardSet]) -> tuple[Choice, ...]:
    ids = named_ids(choices, sets)
    return tuple(map(Choice, ranges_of(card for one in sets for card in one.cards if card.id in ids)))


def _recipe_file(library: Library, deck: Deck, sets: Sequence[CardSet]) -> bytes:
    """The deck's recipe, with numbers for the tags and files that it names, since those tell of other cards.

    If it names anything else that does not travel, such as another deck, a recipe that lists the cards stands in.
    """
    from dixit_cards.decks.mixer import frozen_recipe  # every export loads this module, and few need that one

    def numbered(lines: _Lines, among: Sequence[CardSet]) -> _Lines:
        return replace(lines, include=_by_number(lines.include, among), exclude=_by_number(lines.exclude, among))

    assert deck.recipe_path
    recipe, by_name = read_recipe(deck.recipe_path), {card_set.name: card_set for card_set in sets}
    if set(recipe.names) <= set(by_name) and not recipe.drawn_as:
        with suppress(DixitError):
            parts = tuple(numbered(part, [by_name[part.name]]) for part in recipe.parts)
            content = dump_recipe(replace(numbered(recipe, sets), parts=parts))
            written = read_recipe(deck.recipe_path, text=content.decode())
            if Resolver(library).recipe(written, Entry(deck.name, deck.recipe_path, is_deck=True)).cards == deck.cards:
                return content
    return dump_recipe(frozen_recipe(deck))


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


def _pack(job: Job, path: Path, scratch: Path) -> int:
    """Returns how many of the cards' pictures were cut."""
    library, deck = job.library, job.deck
    require_pictures(deck.name, deck.cards, VERIFY_HINT)
    needed = sets_needed(library, deck)
    # A catalogue set of which nothing is stored is in the friend's library too.
    stored = [card_set for card_set in needed if library.find(card_set.name).path]
    for name in (deck.name, *(card_set.name for card_set in stored)):
        _check_name(name)
    cards = in_parallel(lambda card: _cut(_as_sent(card), job, scratch), deck.cards, job.progress, len(deck.cards))
    sent = {card.id: card for card in cards}
    sets = [_for_a_friend(card_set, sent, _back(card_set, job, scratch)) for card_set in stored]

    pictures = [picture for card_set in sets for picture in pictures_of(card_set)]
    packing = _Packing(dict(zip(pictures, in_parallel(bare_checksum, pictures), strict=True)))
    if deck.recipe_path:
        packing.add_content(f"{deck.name}.yaml", _recipe_file(library, deck, needed))
    for card_set in sets:
        packing.add_set(card_set)
    for file_name, content in style_files(_style(job, scratch)).items():
        packing.add_content(f"styles/{deck.name}/{file_name}", content)

    def content_of(file: bytes | Picture) -> bytes:
        return file if isinstance(file, bytes) else _shared_content(file)

    with atomic_writer(path) as file:
        contents = in_parallel(content_of, packing.files.values(), job.progress, len(packing.files))
        write_share_file(file, deck.name, packing.checksums, contents)
    return sum(card.picture != sent[card.id].picture for card in deck.cards)


def _write(job: Job) -> Result:
    deck = job.deck
    staged, path = (folder / f"{deck.name}.zip" for folder in (job.staging, job.out))
    (scratch := job.staging.with_name("scratch")).mkdir()
    cut = _pack(job, staged, scratch)
    holds = "It holds only what the cards show."
    if job.options.originals:
        holds = "It holds the whole pictures, with all that their crops hide."
    elif cut:
        holds += f" Cut down to that: {counted(cut, 'picture')}. --originals sends them whole, for a co-designer."
    pictures = counted(sum(card.picture is not None for card in deck.cards), "picture")
    lines = [
        f"Wrote {path}: {counted(len(deck.cards), 'card')} with {pictures}, {staged.stat().st_size / MIB:.1f} MiB.",
        holds,
        f"Your friend runs: dixit import {shell_word(path.name)}",
    ]
    return Result(lines, [path], details={"originals": bool(job.options.originals)})


# The paper is the friend's to choose.
TARGET = Target("share", "a friend's library", STYLE_FIELDS - {"paper"} | {"originals"}, _write, makes_cards=False)

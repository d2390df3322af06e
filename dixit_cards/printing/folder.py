"""An export's folder: its record of the last export, and moving a finished one in over it.

Only files that an export wrote are ever replaced, and the folder's manifest plays after every single step. Files are
not forced to disk first, which would take a third of the time: an export can always be made again.
"""

import json
import shutil
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dixit_cards.cards import Card, Picture
from dixit_cards.decks import manifest
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Rect
from dixit_cards.printing.reprints import PrintedCard
from dixit_cards.storage import jsonfile
from dixit_cards.storage.files import inside, sha256_of, write_new
from dixit_cards.storage.nodes import NewerFormatError, Node
from dixit_cards.text import listed

# The record: the files that the last export wrote, and the cards printed from here so far

FORMAT = "dixit-export/2"
RECORD_NAME = ".dixit-export.json"


@dataclass(frozen=True)
class FolderRecord:
    files: Collection[str] = ()
    printed: Sequence[PrintedCard] = ()


def _card_fields(card: PrintedCard) -> dict[str, Any]:
    fields = {
        "id": card.id,
        "source": card.source,
        "picture": card.picture,
        "view": card.view,
        "crop": card.has_crop,
        "bars": card.has_bars,
        "style": card.style,
        "back": card.back,
        "shows_id": card.shows_id,
        "draft": card.is_draft,
    }
    return {key: value for key, value in fields.items() if value}


def _read_view(node: Node) -> Rect:
    try:
        return Rect(*map(float, node.texts()))
    except (TypeError, ValueError):
        raise node.error('"view" must be four numbers.') from None


def _read_card(node: Node) -> PrintedCard:
    fields = node.pairs()

    def text(key: str) -> str:
        return fields[key].text() if key in fields else ""

    def is_set(key: str) -> bool:
        return key in fields and fields[key].boolean()

    return PrintedCard(
        id=node.required("id").text(),
        source=text("source"),
        picture=node.required("picture").text(),
        view=_read_view(fields["view"]) if "view" in fields else None,
        has_crop=is_set("crop"),
        has_bars=is_set("bars"),
        style=text("style"),
        back=text("back"),
        shows_id=is_set("shows_id"),
        is_draft=is_set("draft"),
    )


def _cards_of_manifest(out: Path) -> list[PrintedCard]:
    """Version 1 did not say what was printed, so all cards of its manifest count."""
    try:
        cards = manifest.read_manifest(out / manifest.FILE_NAME).cards
    except DixitError:
        return []
    return [PrintedCard(card.id, "", card.picture.sha256) for card in cards if card.picture]


def read_record(out: Path) -> FolderRecord:
    if not (out / RECORD_NAME).is_file():
        return FolderRecord()
    try:
        root = jsonfile.load(out / RECORD_NAME, FORMAT)
        files = {name for name in root.required("files").texts() if inside(out, name)}
        if "printed" not in root.pairs():
            return FolderRecord(files, _cards_of_manifest(out))
        return FolderRecord(files, [_read_card(node) for node in root.required("printed").items()])
    except NewerFormatError:
        raise
    except DixitError:
        return FolderRecord()  # it is damaged, so no file counts as ours, and none is replaced unasked


def dump_record(record: FolderRecord) -> bytes:
    printed = [_card_fields(card) for card in sorted(record.printed, key=lambda card: card.id)]
    document = {"format": FORMAT, "files": sorted(record.files), "printed": printed}
    return json.dumps(document).encode()


# Moving in

SPARE_FOLDER = ".dixit-spare"


def _refuse_foreign(out: Path, names: Sequence[str], ours: Collection[str], overwrite: bool) -> None:
    present = {path.name.casefold() for path in out.iterdir()}
    names = [name for name in names if name.split("/")[0].casefold() in present]  # nothing is in the others' way
    for name in names:
        parent = (out / name).parent
        if (out / name).is_dir() or not inside(out, name) or (parent.exists() and not parent.is_dir()):
            raise DixitError(
                f"{out / name} cannot be written: a folder, file or link is in the way. Use another --out."
            )
    foreign = [name for name in names if name not in ours and (out / name).exists()]
    if foreign and not overwrite:
        raise DixitError(
            f"{out} holds {listed(foreign, most=3)}, which no export wrote. Use another --out, or add --force."
        )


def _move(staged: Path, target: Path) -> None:
    try:
        if not target.parent.is_dir():
            target.parent.mkdir()
        staged.replace(target)
    except OSError as error:
        raise DixitError(
            f"{target} cannot be replaced ({error.strerror}). If another program has it open, close it there. "
            "Then export again: until you do, the folder still plays, but its sheets may be out of date."
        ) from None


def _remove(out: Path, names: Iterable[str], kept: Collection[str]) -> set[str]:
    """Returns the names that could not be removed."""
    by_folded_name = {name.casefold(): out / name for name in kept}
    left = set()
    for name in names:
        path, twin = out / name, by_folded_name.get(name.casefold())
        try:
            # Where file names ignore case, an old name may be a new file's.
            if not (twin and twin.exists() and path.exists() and path.samefile(twin)):
                path.unlink(missing_ok=True)
        except OSError:
            left.add(name)
        if path.parent != out:
            with suppress(OSError):
                path.parent.rmdir()
    return left


def _stage_spares(deck: Deck, staging: Path, out: Path) -> tuple[Deck, dict[str, str]]:
    """Copy each picture that would take the name of a different one, under a name that nothing else can have.

    Returns the deck with those copies for its pictures, and the name of each copy by that of its picture.
    """
    spares: dict[str, str] = {}

    def with_spare(card: Card) -> Card:
        if card.picture is None:
            return card
        name = card.picture.path.relative_to(staging).as_posix()
        if not (out / name).is_file() or sha256_of(out / name) == card.picture.sha256:
            return card
        spares[name] = f"{SPARE_FOLDER}/{card.picture.sha256}{card.picture.path.suffix}"
        (staging / SPARE_FOLDER).mkdir(exist_ok=True)
        shutil.copyfile(card.picture.path, staging / spares[name])
        return replace(card, picture=replace(card.picture, path=staging / spares[name]))

    return replace(deck, cards=tuple(map(with_spare, deck.cards))), spares


def move_in(
    staging: Path,
    out: Path,
    deck: Deck,
    back: Picture | None,
    before: FolderRecord,
    after: FolderRecord,
    overwrite: bool,
) -> list[str]:
    """Move every file of `staging` into `out`, with a manifest of `deck`, whose pictures lie in `staging`.

    `after` holds the cards that count as printed once this is done, and any old files that are to stay.
    Returns the old files that should have gone, but could not be removed.
    """
    staged = (path.relative_to(staging).as_posix() for path in staging.rglob("*") if path.is_file())
    # The target's files come first: a viewer may hold one open, and then nothing has changed yet.
    names = sorted(staged, key=lambda name: ("/" in name, name))
    _refuse_foreign(out, [*names, manifest.FILE_NAME], before.files, overwrite)
    deck_of_spares, spares = _stage_spares(deck, staging, out)

    def put_manifest(content: bytes) -> None:
        (staging / manifest.FILE_NAME).write_bytes(content)
        _move(staging / manifest.FILE_NAME, out / manifest.FILE_NAME)

    def put_record(record: FolderRecord) -> None:
        write_new(staging / RECORD_NAME, dump_record(record))
        _move(staging / RECORD_NAME, out / RECORD_NAME)

    # The record comes first, so that an export that is killed leaves no file unlisted.
    kept = {*names, manifest.FILE_NAME, *after.files}
    every_file = {*before.files, *kept, *spares.values()}
    put_record(FolderRecord(every_file, before.printed))
    for name in [*names, *set(spares.values())]:
        if name not in spares:
            _move(staging / name, out / name)
    if spares:
        # The old manifest needs the pictures that are about to be replaced, so one that names the copies stands in.
        put_manifest(manifest.dump_manifest(deck_of_spares, staging))
        for name in spares:
            _move(staging / name, out / name)
    put_manifest(manifest.dump_manifest(deck, staging, back))
    left = _remove(out, every_file - kept, kept)
    put_record(FolderRecord(kept | left, after.printed))
    return sorted(left)

"""The record in an export's folder: the files that the last export wrote, and the cards printed from there so far."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dixit_cards.decks import manifest
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Rect
from dixit_cards.printing.export.changes import PrintedCard
from dixit_cards.storage import jsonfile
from dixit_cards.storage.files import inside
from dixit_cards.storage.nodes import NewerFormatError, Node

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

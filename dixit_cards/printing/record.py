"""The record of an export's folder: which files are ours, and what each target has made there, with which options."""

import json
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from dixit_cards.decks import manifest
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Rect
from dixit_cards.printing.reprints import PrintedCard
from dixit_cards.storage import jsonfile
from dixit_cards.storage.files import inside, sha256_of
from dixit_cards.storage.nodes import NewerFormatError, Node

FORMAT = "dixit-export/3"
RECORD_NAME = ".dixit-export.json"

_NO_BACK_IN_VERSION_2 = "blank"


@dataclass(frozen=True)
class Batch:
    """The files of one run of a target, and the cards in them."""

    files: Sequence[str] = ()
    ids: Sequence[str] = ()
    is_reprint: bool = False


@dataclass(frozen=True)
class Made:
    """What one target has made in the folder."""

    deck: str = ""
    options: Mapping[str, str] | None = None  # as `Style.words`. None: an earlier release did not say
    deck_style: Mapping[str, str] = field(default_factory=dict)  # the deck's own, when all cards were last made
    printed: Sequence[PrintedCard] = ()
    latest: Batch = field(default_factory=Batch)
    earlier: Sequence[Batch] = ()  # since the last full export. Nobody knows whether they have been printed

    @property
    def files(self) -> set[str]:
        """With the picture of its back."""
        batches = {name for batch in (*self.earlier, self.latest) for name in batch.files}
        return batches | {(self.options or {}).get("back", "")}


@dataclass(frozen=True)
class FolderRecord:
    files: Collection[str] = ()  # all that exports of cards wrote, and may replace or remove
    targets: Mapping[str, Made] = field(default_factory=dict)  # by name, the latest last
    parcels: Mapping[str, str] = field(default_factory=dict)  # the checksum of each file that stands alone, by its name


def dump_record(record: FolderRecord) -> bytes:
    def fields_of(made: Made) -> dict[str, Any]:
        return {
            "deck": made.deck,
            "options": made.options,
            "deck_style": made.deck_style,
            "printed": [_card_fields(card) for card in sorted(made.printed, key=lambda card: card.id)],
            "latest": asdict(made.latest),
            "earlier": [asdict(batch) for batch in made.earlier],
        }

    targets = {name: fields_of(made) for name, made in record.targets.items()}
    document = {"format": FORMAT, "files": sorted(record.files), "targets": targets, "parcels": record.parcels}
    return json.dumps(document).encode()


def read_record(out: Path) -> FolderRecord:
    if not (out / RECORD_NAME).is_file():
        return FolderRecord()
    try:
        root = jsonfile.load(out / RECORD_NAME, FORMAT)
        files = {name for name in root.required("files").texts() if inside(out, name)}
        if "targets" not in root.pairs():
            return FolderRecord(files, _targets_of_old_record(root, files, out))
        targets = {name: _read_made(node, files) for name, node in root.required("targets").pairs().items()}
        return FolderRecord(files, targets, _read_words(root.required("parcels")))
    except NewerFormatError:
        raise
    except DixitError:
        return FolderRecord()  # it is damaged, so no file counts as ours, and none is replaced unasked


def _read_words(node: Node) -> dict[str, str]:
    return {key: value.text() for key, value in node.pairs().items()}


def _read_made(node: Node, ours: Collection[str]) -> Made:
    def batch(node: Node) -> Batch:
        files = [name for name in node.required("files").texts() if name in ours]
        return Batch(files, node.required("ids").texts(), node.required("is_reprint").boolean())

    return Made(
        deck=node.required("deck").text(),
        options=_read_words(node.required("options")) if "options" in node.pairs() else None,
        deck_style=_read_words(node.required("deck_style")),
        printed=[_read_card(card) for card in node.required("printed").items()],
        latest=batch(node.required("latest")),
        earlier=[batch(one) for one in node.required("earlier").items()],
    )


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
        "caption": card.caption,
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
        caption=text("caption"),
        back="" if text("back") == _NO_BACK_IN_VERSION_2 else text("back"),
        shows_id=is_set("shows_id"),
        is_draft=is_set("draft"),
    )


# Versions 1 and 2, whose folders held one export and did not store its options


def _cards_of_manifest(out: Path) -> list[PrintedCard]:
    """Version 1 did not say what was printed, so all cards of its manifest count."""
    try:
        cards = manifest.read_manifest(out / manifest.FILE_NAME).cards
    except DixitError:
        return []
    return [PrintedCard(card.id, "", card.picture.sha256) for card in cards if card.picture]


def _options_of_cards(printed: Sequence[PrintedCard], files: Collection[str], out: Path) -> dict[str, str] | None:
    """As far as the cards tell them. Where the cards differ, most of them decide."""
    looks = Counter((card.style, card.shows_id) for card in printed)
    if not looks:
        return None
    (style, shows_id), _ = looks.most_common(1)[0]
    found = re.fullmatch(r"(\S+) x (\S+) mm(?:, with a border of (\S+) mm in (#\w+))?", style)
    if not found:
        return None
    width, height, border, colour = found.groups()
    words = {"card_size": f"{width}x{height}", "border": border, "border_colour": colour}
    words["ids"] = "yes" if shows_id else None
    back, _ = Counter(card.back for card in printed).most_common(1)[0]
    if back:
        words["backs"] = "long-edge"
    if back.startswith("drawn: "):
        words |= {"back": "plain", "back_text": back.removeprefix("drawn: ")}
    elif len({card.back for card in printed} - {""}) > 1:
        words["back"] = "own"
    else:
        pictures = (name for name in files if name.startswith("backs/") and (out / name).is_file())
        words["back"] = next((name for name in pictures if sha256_of(out / name) == back), None)
    return {key: word for key, word in words.items() if word}


def _targets_of_old_record(root: Node, files: Collection[str], out: Path) -> dict[str, Made]:
    has_cards = "printed" in root.pairs()
    printed = [_read_card(node) for node in root.required("printed").items()] if has_cards else _cards_of_manifest(out)
    shop, tts = (sorted(name for name in files if name.startswith(folder)) for folder in ("shop/", "tts/"))
    sheets = sorted(name for name in files if name.endswith(".pdf"))
    on_paper = Made(options=_options_of_cards(printed, files, out), printed=printed, latest=Batch(shop or sheets))
    return {"tts": Made(latest=Batch(tts)), "shop" if shop else "print": on_paper}

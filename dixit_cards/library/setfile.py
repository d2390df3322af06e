"""A set as it is stored: the `set.yaml` format, and the names of its picture files.

Manifests and game records read and write their cards with the same keys, through the functions here.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from dixit_cards import limits
from dixit_cards.cards import (
    MOST_BLEED_MM,
    MOST_ZOOM,
    PUBLIC_WORDS,
    WHOLE_PICTURE,
    WORDS,
    Card,
    CardSet,
    Crop,
    CropKind,
    Origin,
    Picture,
    Sent,
    card_id,
)
from dixit_cards.geometry import Rect
from dixit_cards.storage import yamlfile
from dixit_cards.storage.files import inside
from dixit_cards.storage.journal import exists
from dixit_cards.storage.nodes import Node
from dixit_cards.storage.yamlfile import Row
from dixit_cards.text import quoted, tidy

SHOWING_KEYS = ("rim", "bleed", "crop")
"""What a file needs, beside `image`, to show a card as its set does."""

FORMAT = "dixit-set/3"
FILE_NAME = "set.yaml"

_PICTURE_KEYS = ("image", "sha256", "width", "height")
_CARD_KEYS = (
    *_PICTURE_KEYS,
    *SHOWING_KEYS,
    "source",
    "folder",
    "original",
    "turns",
    "edited",
    *WORDS,
    "tags",
    "looks",
    "sketch",
    "sent",
)
_SENT_KEYS = ("crop", *PUBLIC_WORDS, "tags")
_SKETCH = re.compile("[A-Za-z0-9_-]{64}")

Locate = Callable[[Node], Path]
"""Turns the value of an `image` key into a path. Each format has its own rule for where pictures may lie."""


def _short(number: float) -> float:
    """So that 50.0 is written as 50."""
    return int(number) if number == int(number) else number


def crop_fields(crop: Crop) -> dict[str, Any]:
    fields: dict[str, Any] = {"kind": crop.kind.value}
    if crop.kind is CropKind.WHOLE:
        return fields
    fields |= {"focus": [_short(crop.focus_x), _short(crop.focus_y)], "zoom": _short(crop.zoom)}
    if crop.keep:
        fields["keep"] = [_short(side) for side in crop.keep]
    return fields


def picture_fields(picture: Picture, name_file: Callable[[Path], str]) -> dict[str, Any]:
    """The keys that have a value. `name_file` is the reverse of `Locate`."""
    fields = {
        "image": name_file(picture.path),
        "sha256": picture.sha256,
        "width": picture.width,
        "height": picture.height,
        "rim": picture.has_rim,
        "bleed": _short(picture.bleed_mm),
    }
    return {key: value for key, value in fields.items() if value}


def card_fields(card: Card, keys: Collection[str], name_file: Callable[[Path], str]) -> dict[str, Any]:
    """Those of `keys` that have a value."""
    fields = picture_fields(card.picture, name_file) if card.picture else {}
    fields |= {
        "source": card.source,
        "folder": card.source_folder,
        "original": card.original,
        "turns": card.quarter_turns,
        "crop": crop_fields(card.crop) if card.crop else None,
        **card.words,
        "tags": list(card.tags),
        "looks": " ".join(card.looks),
        "edited": card.is_edited,
        "sketch": card.sketch,
        "sent": _sent_fields(card.sent) if card.sent else None,
    }
    return {key: value for key, value in fields.items() if value and key in keys}


def _sent_fields(sent: Sent) -> dict[str, Any]:
    fields = {"id": sent.card.id, "decks": list(sent.decks), "sha256": sent.checksum}
    return {key: value for key, value in fields.items() if value} | card_fields(sent.card, _SENT_KEYS, str)


def _given(fields: Mapping[str, Node]) -> dict[str, Node]:
    return {key: node for key, node in fields.items() if not node.is_null}


def _read_per_cents(node: Node, names: Sequence[str]) -> list[float]:
    if len(node.words()) != len(names):
        raise node.error(f"{quoted(node.key)} takes {len(names)} numbers in per cent: [{', '.join(names)}].")
    return [item.number(0, 100) for item in node.words()]


def _read_crop(node: Node) -> Crop:
    fields = node.fields(["kind"], ["focus", "zoom", "keep"])
    kind = CropKind(fields["kind"].choice([kind.value for kind in CropKind]))
    if kind is CropKind.WHOLE:
        return WHOLE_PICTURE
    crop = Crop(kind)
    if "focus" in fields:
        focus_x, focus_y = _read_per_cents(fields["focus"], ("x", "y"))
        crop = replace(crop, focus_x=focus_x, focus_y=focus_y)
    if "zoom" in fields:
        crop = replace(crop, zoom=fields["zoom"].number(1, MOST_ZOOM))
    if "keep" in fields:
        keep = Rect(*_read_per_cents(fields["keep"], Rect._fields))
        if keep.width < 0 or keep.height < 0:
            raise fields["keep"].error('"keep" is [left, top, right, bottom], so the last two must be the larger.')
        crop = replace(crop, keep=keep)
    return crop


def read_picture(fields: Mapping[str, Node], locate: Locate) -> Picture | None:
    given = _given(fields)
    if "image" not in given:
        return None
    return Picture(
        path=locate(given["image"]),
        sha256=given["sha256"].text().strip().lower() if "sha256" in given else "",
        width=given["width"].integer(1) if "width" in given else 0,
        height=given["height"].integer(1) if "height" in given else 0,
        has_rim="rim" in given and given["rim"].boolean(),
        bleed_mm=given["bleed"].number(0, MOST_BLEED_MM) if "bleed" in given else 0,
    )


def _read_sketch(node: Node) -> str:
    if not _SKETCH.fullmatch(node.text()):
        raise node.error('"sketch" is damaged. Take it out of this line.')
    return node.text()


def read_card(card_id: str, fields: Mapping[str, Node], locate: Locate) -> Card:
    given = _given(fields)
    looks = given["looks"].items() if "looks" in given else ()  # one line of words, or a list of them
    return Card(
        id=card_id,
        picture=read_picture(given, locate),
        source=given["source"].text() if "source" in given else None,
        tags=tuple(tag.word() for tag in given["tags"].words()) if "tags" in given else (),
        looks=tuple(word for item in looks for word in item.text().split()),
        source_folder=given["folder"].text() if "folder" in given else "",
        original=given["original"].text() if "original" in given else "",
        quarter_turns=given["turns"].integer() % 4 if "turns" in given else 0,
        crop=_read_crop(given["crop"]) if "crop" in given else None,
        sketch=_read_sketch(given["sketch"]) if "sketch" in given else "",
        is_edited="edited" in given and given["edited"].boolean(),
        title=tidy(given["title"].text()) if "title" in given else "",
        artist=tidy(given["artist"].text()) if "artist" in given else "",
        note=given["note"].text() if "note" in given else "",
        sent=_read_sent(given["sent"], locate) if "sent" in given else None,
    )


def _read_sent(node: Node, locate: Locate) -> Sent:
    fields = node.fields(["id"], ["decks", "sha256", *_SENT_KEYS])
    checksum = fields["sha256"].text() if "sha256" in fields else ""
    decks = fields["decks"].texts() if "decks" in fields else ()
    return Sent(read_card(fields["id"].text(), fields, locate), checksum, decks)


def _locate(folder: Path, image: Node) -> Path:
    if (path := inside(folder, image.text())) is None:
        raise image.error(f"{quoted(image.text())} is outside the set's folder. Name a file in it.")
    return path


def _require_all_picture_keys(node: Node, fields: dict[str, Node]) -> None:
    missing = [key for key in _PICTURE_KEYS if key not in fields or fields[key].is_null]
    if 0 < len(missing) < len(_PICTURE_KEYS):
        raise node.error(f"{quoted(missing[0])} is missing. Restore the file, or import the set again.")


def _read_card(node: Node, name: str, folder: Path) -> Card:
    fields = node.fields(["number"], _CARD_KEYS)
    _require_all_picture_keys(node, fields)
    return read_card(card_id(name, fields["number"].integer(1)), fields, partial(_locate, folder))


def _read_cards(listing: Node, name: str, folder: Path) -> tuple[Card, ...]:
    cards: dict[int, Card] = {}
    for node in listing.items():
        card = _read_card(node, name, folder)
        if card.number in cards:
            raise node.error(f"card {card.number} is listed twice. Keep one of them.")
        cards[card.number] = card
    return tuple(cards.values())


def _read_back(node: Node, folder: Path) -> Picture | None:
    return read_picture(node.fields(_PICTURE_KEYS, ["rim", "bleed"]), partial(_locate, folder))


def _read_former(listing: Node) -> tuple[tuple[int, str], ...]:
    rows = (node.fields(["number", "sha256"]) for node in listing.items())
    return tuple((row["number"].integer(1), row["sha256"].text()) for row in rows)


def _read_origin(node: Node, name: str, folder: Path) -> Origin:
    fields = node.fields(["places", "files"], ["table"])
    rows = (row.fields(["name", "checksum"]) for row in fields["files"].items())
    files = tuple((row["name"].text(), row["checksum"].text()) for row in rows)
    table = _read_cards(fields["table"], name, folder) if "table" in fields else ()
    return Origin(fields["places"].texts(), files, table)


def read_set(folder: Path, name: str, file: Path | None = None, text: str | None = None) -> CardSet:
    """`file` is read in place of the folder's own, such as a copy that `undo` keeps. `text` is what it holds."""
    root = yamlfile.load(file or folder / FILE_NAME, FORMAT, text)
    fields = root.fields(["format", "cards"], ["title", "box", "back", "last_number", "former", "removed", "origin"])
    if len(fields["cards"].items()) > limits.CARDS_PER_SET:
        raise fields["cards"].error(f"more than the limit of {limits.CARDS_PER_SET:,} cards. Split the set.")
    cards = _read_cards(fields["cards"], name, folder)
    removed = _read_cards(fields["removed"], name, folder) if "removed" in fields else ()
    numbers = {card.number for card in cards}
    former = _read_former(fields["former"]) if "former" in fields else ()
    # Up to version 2, all that was kept of a removed card was its row in `former`.
    forgotten = {number for number, _ in former} - {card.number for card in removed}
    removed += tuple(Card(card_id(name, number)) for number in sorted(forgotten))
    last_number = fields["last_number"].integer(0) if "last_number" in fields else 0
    return CardSet(
        name=name,
        cards=cards,
        last_number=max([last_number, *numbers, *(card.number for card in removed)]),
        title=fields["title"].word() if "title" in fields else None,
        back=_read_back(fields["back"], folder) if "back" in fields else None,
        former=former,
        box=fields["box"].word() if "box" in fields else None,
        removed=tuple(card for card in removed if card.number not in numbers),
        origin=_read_origin(fields["origin"], name, folder) if "origin" in fields else None,
    )


def dump_set(folder: Path, card_set: CardSet) -> bytes:
    """The `set.yaml` for `folder`, inside which every picture must lie."""

    def name_file(path: Path) -> str:
        return path.relative_to(folder).as_posix()

    def rows(cards: Sequence[Card]) -> list[Row]:
        return [Row(number=card.number, **card_fields(card, _CARD_KEYS, name_file)) for card in cards]

    document: dict[str, Any] = {"format": FORMAT}
    if card_set.title:
        document["title"] = card_set.title
    if card_set.box:
        document["box"] = card_set.box
    if card_set.back:
        document["back"] = Row(picture_fields(card_set.back, name_file))
    document |= {"last_number": card_set.last_number, "cards": rows(card_set.cards)}
    if card_set.removed:
        document["removed"] = rows(card_set.removed)
    if card_set.former:
        document["former"] = [Row(number=number, sha256=checksum) for number, checksum in card_set.former]
    if origin := card_set.origin:
        files = [Row(name=name, checksum=checksum) for name, checksum in origin.files]
        document["origin"] = {"places": list(origin.places), "files": files}
        if origin.table:
            document["origin"]["table"] = rows(origin.table)
    return yamlfile.dump(document)


@dataclass(frozen=True)
class Saving:
    card_set: CardSet  # with every picture at its final path
    moves: dict[Path, Path]  # from each staged picture to its final path
    unused: list[Path]  # pictures that the set had, and has no longer


def pictures_of(card_set: CardSet) -> list[Picture]:
    cards = [*card_set.cards, *(card for card in card_set.removed if card.is_edited)]
    return [picture for picture in (card_set.back, *(card.picture for card in cards)) if picture]


def _possible_names(stem: str, suffix: str) -> Iterator[str]:
    yield f"{stem}{suffix}"
    for version in count(2):
        yield f"{stem}-{version}{suffix}"


def plan_saving(card_set: CardSet, stored: CardSet | None, staging: Path, folder: Path) -> Saving:
    """A new picture never takes the name of a file that is there. `stored` is the set as it now is in `folder`."""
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

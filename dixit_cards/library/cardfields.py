"""A card as the keys of a stored file. Sets, manifests and game records all read and write cards through this."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from dixit_cards.cards import MOST_BLEED_MM, MOST_ZOOM, WHOLE_PICTURE, Card, Crop, CropKind, Picture
from dixit_cards.geometry import Rect
from dixit_cards.storage.nodes import Node
from dixit_cards.text import quoted

Locate = Callable[[Node], Path]
"""Turns the value of an `image` key into a path. Each format has its own rule for where pictures may lie."""

SHOWING_KEYS = ("rim", "bleed", "crop")
"""What a file needs, beside `image`, to show a card as its set does."""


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
        "tags": list(card.tags),
        "looks": " ".join(card.looks),
    }
    return {key: value for key, value in fields.items() if value and key in keys}


def _given(fields: Mapping[str, Node]) -> dict[str, Node]:
    return {key: node for key, node in fields.items() if not node.is_null}


def _read_number(node: Node, least: float, most: float) -> float:
    word = node.word()
    try:
        if least <= (number := float(word)) <= most:
            return number
    except ValueError:
        pass
    raise node.error(f"{quoted(node.key)} must be a number from {least} to {most}, not {quoted(word)}.")


def _read_per_cents(node: Node, names: Sequence[str]) -> list[float]:
    if len(node.words()) != len(names):
        raise node.error(f"{quoted(node.key)} takes {len(names)} numbers in per cent: [{', '.join(names)}].")
    return [_read_number(item, 0, 100) for item in node.words()]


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
        crop = replace(crop, zoom=_read_number(fields["zoom"], 1, MOST_ZOOM))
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
        bleed_mm=_read_number(given["bleed"], 0, MOST_BLEED_MM) if "bleed" in given else 0,
    )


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
    )

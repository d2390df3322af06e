"""A card as the keys of a stored file. Sets, manifests and game records all read and write cards through this."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from dixit_cards.cards import Card, Picture
from dixit_cards.storage.nodes import Node

Locate = Callable[[Node], Path]
"""Turns the value of an `image` key into a path. Each format has its own rule for where pictures may lie."""


def picture_fields(picture: Picture, name_file: Callable[[Path], str]) -> dict[str, Any]:
    """The keys that have a value. `name_file` is the reverse of `Locate`."""
    fields = {
        "image": name_file(picture.path),
        "sha256": picture.sha256,
        "width": picture.width,
        "height": picture.height,
        "rim": picture.has_rim,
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
        "tags": list(card.tags),
        "looks": " ".join(card.looks),
    }
    return {key: value for key, value in fields.items() if value and key in keys}


def _given(fields: Mapping[str, Node]) -> dict[str, Node]:
    return {key: node for key, node in fields.items() if not node.is_null}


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
    )

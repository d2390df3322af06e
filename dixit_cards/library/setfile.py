"""The `set.yaml` format."""

from functools import partial
from pathlib import Path
from typing import Any

from dixit_cards import limits
from dixit_cards.cards import Card, CardSet, card_id
from dixit_cards.library.cardfields import SHOWING_KEYS, card_fields, picture_fields, read_card, read_picture
from dixit_cards.storage import yamlfile
from dixit_cards.storage.files import inside
from dixit_cards.storage.nodes import Node
from dixit_cards.storage.yamlfile import Row
from dixit_cards.text import quoted

FORMAT = "dixit-set/2"
FILE_NAME = "set.yaml"

_PICTURE_KEYS = ("image", "sha256", "width", "height")
_CARD_KEYS = (*_PICTURE_KEYS, *SHOWING_KEYS, "source", "folder", "original", "turns", "tags", "looks")


def _locate(folder: Path, image: Node) -> Path:
    if (path := inside(folder, image.text())) is None:
        raise image.error(f"{quoted(image.text())} is outside the set's folder. Name a file in it.")
    return path


def _require_whole_picture(node: Node, fields: dict[str, Node]) -> None:
    missing = [key for key in _PICTURE_KEYS if key not in fields or fields[key].is_null]
    if 0 < len(missing) < len(_PICTURE_KEYS):
        raise node.error(f"{quoted(missing[0])} is missing. Restore the file, or import the set again.")


def _read_card(node: Node, name: str, folder: Path) -> Card:
    fields = node.fields(["number"], _CARD_KEYS)
    _require_whole_picture(node, fields)
    return read_card(card_id(name, fields["number"].integer(1)), fields, partial(_locate, folder))


def read_set(folder: Path, name: str) -> CardSet:
    root = yamlfile.load(folder / FILE_NAME, FORMAT)
    fields = root.fields(["format", "cards"], ["title", "box", "back", "last_number", "former"])
    nodes = fields["cards"].items()
    if len(nodes) > limits.CARDS_PER_SET:
        raise fields["cards"].error(f"more than the limit of {limits.CARDS_PER_SET:,} cards. Split the set.")
    cards: dict[int, Card] = {}
    for node in nodes:
        card = _read_card(node, name, folder)
        if cards.setdefault(card.number, card) is not card:
            raise node.error(f"card {card.number} is listed twice. Keep one of them.")
    back = fields.get("back")
    former = (node.fields(["number", "sha256"]) for node in (fields["former"].items() if "former" in fields else ()))
    return CardSet(
        name,
        tuple(cards.values()),
        max([*cards, fields["last_number"].integer(0) if "last_number" in fields else 0]),
        fields["title"].word() if "title" in fields else None,
        read_picture(back.fields(_PICTURE_KEYS, ["rim", "bleed"]), partial(_locate, folder)) if back else None,
        tuple((row["number"].integer(1), row["sha256"].text()) for row in former),
        fields["box"].word() if "box" in fields else None,
    )


def dump_set(folder: Path, card_set: CardSet) -> bytes:
    """The `set.yaml` for `folder`, inside which every picture must lie."""

    def name_file(path: Path) -> str:
        return path.relative_to(folder).as_posix()

    rows = [Row(number=card.number, **card_fields(card, _CARD_KEYS, name_file)) for card in card_set.cards]
    document: dict[str, Any] = {"format": FORMAT}
    if card_set.title:
        document["title"] = card_set.title
    if card_set.box:
        document["box"] = card_set.box
    if card_set.back:
        document["back"] = Row(picture_fields(card_set.back, name_file))
    document |= {"last_number": card_set.last_number, "cards": rows}
    if card_set.former:
        document["former"] = [Row(number=number, sha256=digest) for number, digest in card_set.former]
    return yamlfile.dump(document)

"""The `set.yaml` format."""

from functools import partial
from pathlib import Path
from typing import Any

from dixit_cards import limits
from dixit_cards.cards import Card, CardSet, Picture, card_id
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


def _require_all_picture_keys(node: Node, fields: dict[str, Node]) -> None:
    missing = [key for key in _PICTURE_KEYS if key not in fields or fields[key].is_null]
    if 0 < len(missing) < len(_PICTURE_KEYS):
        raise node.error(f"{quoted(missing[0])} is missing. Restore the file, or import the set again.")


def _read_card(node: Node, name: str, folder: Path) -> Card:
    fields = node.fields(["number"], _CARD_KEYS)
    _require_all_picture_keys(node, fields)
    return read_card(card_id(name, fields["number"].integer(1)), fields, partial(_locate, folder))


def _read_cards(listing: Node, name: str, folder: Path) -> tuple[Card, ...]:
    if len(listing.items()) > limits.CARDS_PER_SET:
        raise listing.error(f"more than the limit of {limits.CARDS_PER_SET:,} cards. Split the set.")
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


def read_set(folder: Path, name: str) -> CardSet:
    root = yamlfile.load(folder / FILE_NAME, FORMAT)
    fields = root.fields(["format", "cards"], ["title", "box", "back", "last_number", "former"])
    cards = _read_cards(fields["cards"], name, folder)
    last_number = fields["last_number"].integer(0) if "last_number" in fields else 0
    return CardSet(
        name=name,
        cards=cards,
        last_number=max([last_number, *(card.number for card in cards)]),
        title=fields["title"].word() if "title" in fields else None,
        back=_read_back(fields["back"], folder) if "back" in fields else None,
        former=_read_former(fields["former"]) if "former" in fields else (),
        box=fields["box"].word() if "box" in fields else None,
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
        document["former"] = [Row(number=number, sha256=checksum) for number, checksum in card_set.former]
    return yamlfile.dump(document)

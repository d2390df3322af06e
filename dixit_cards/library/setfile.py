"""The `set.yaml` format."""

from pathlib import Path
from typing import Any

from dixit_cards import limits
from dixit_cards.cards import Card, CardSet, Picture
from dixit_cards.storage import yamlfile
from dixit_cards.storage.files import inside, write_atomic
from dixit_cards.storage.yamlfile import Node, Row
from dixit_cards.text import quoted

FORMAT = "dixit-set/1"
FILE_NAME = "set.yaml"

_PICTURE_KEYS = ("image", "sha256", "width", "height")
_CARD_KEYS = (*_PICTURE_KEYS, "rim", "source", "tags", "looks")


def _read_picture(node: Node, fields: dict[str, Node], folder: Path) -> Picture | None:
    if not any(key in fields for key in _PICTURE_KEYS):
        return None
    if missing := [key for key in _PICTURE_KEYS if key not in fields]:
        raise node.error(f"{quoted(missing[0])} is missing. Restore the file, or import the set again.")
    path = inside(folder, fields["image"].text())
    if path is None:
        raise node.error(f"{quoted(fields['image'].text())} is outside the set's folder. Name a file in it.")
    size = fields["width"].integer(1), fields["height"].integer(1)
    return Picture(path, fields["sha256"].text(), *size, "rim" in fields and fields["rim"].boolean())


def _read_card(node: Node, name: str, folder: Path) -> Card:
    fields = node.fields(["number"], _CARD_KEYS)
    return Card(
        name,
        fields["number"].integer(1),
        _read_picture(node, fields, folder),
        fields["source"].text() if "source" in fields else None,
        tuple(tag.word() for tag in fields["tags"].words()) if "tags" in fields else (),
        tuple(fields["looks"].text().split()) if "looks" in fields else (),
    )


def read_set(folder: Path, name: str) -> CardSet:
    root = yamlfile.load(folder / FILE_NAME, FORMAT)
    fields = root.fields(["format", "cards"], ["title", "back", "last_number", "former"])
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
        _read_picture(back, back.fields(_PICTURE_KEYS, ["rim"]), folder) if back else None,
        tuple((row["number"].integer(1), row["sha256"].text()) for row in former),
    )


def _picture_row(picture: Picture) -> Row:
    rim = {"rim": True} if picture.has_rim else {}
    return Row(image=picture.path.name, sha256=picture.sha256, width=picture.width, height=picture.height, **rim)


def _card_row(card: Card) -> Row:
    picture = _picture_row(card.picture) if card.picture else {}
    extras = {"source": card.source, "tags": list(card.tags), "looks": " ".join(card.looks)}
    return Row(number=card.number, **picture, **{key: value for key, value in extras.items() if value})


def write_set(folder: Path, card_set: CardSet) -> None:
    """Replace the folder's `set.yaml` in one step. Pictures are named by their file name alone."""
    document: dict[str, Any] = {"format": FORMAT}
    if card_set.title:
        document["title"] = card_set.title
    if card_set.back:
        document["back"] = _picture_row(card_set.back)
    document |= {"last_number": card_set.last_number, "cards": [_card_row(card) for card in card_set.cards]}
    if card_set.former:
        document["former"] = [Row(number=number, sha256=digest) for number, digest in card_set.former]
    write_atomic(folder / FILE_NAME, yamlfile.dump(document))

"""The manifest format: a resolved deck, frozen with its pictures in a folder that works anywhere."""

from functools import partial
from pathlib import Path
from typing import Any

from dixit_cards.cards import PUBLIC_WORDS, Card, Picture
from dixit_cards.decks.deck import Deck
from dixit_cards.library.catalogue import official_box
from dixit_cards.library.setfile import card_fields, picture_fields, read_card
from dixit_cards.storage import yamlfile
from dixit_cards.storage.files import inside
from dixit_cards.storage.nodes import Node
from dixit_cards.storage.yamlfile import Row
from dixit_cards.text import quoted

FORMAT = "dixit-manifest/3"
FILE_NAME = "manifest.yaml"

_CARD_KEYS = ("image", "sha256", "original", *PUBLIC_WORDS, "tags", "looks")


def dump_manifest(deck: Deck, folder: Path, back: Picture | None = None) -> bytes:
    """The file for `folder`, inside which every picture must lie."""

    def name_file(path: Path) -> str:
        return path.relative_to(folder).as_posix()

    def row(card: Card) -> Row:
        return Row({"id": card.id, "image": None, "sha256": None, **card_fields(card, _CARD_KEYS, name_file)})

    document: dict[str, Any] = {"format": FORMAT, "name": deck.name, "base": deck.base}
    if deck.base_box:
        document["official_base"] = True
    if back:
        document["back"] = Row(picture_fields(Picture(back.path, back.sha256), name_file))
    document["cards"] = [row(card) for card in deck.cards]
    return yamlfile.dump(document)


def _locate(folder: Path, image: Node) -> Path:
    if (path := inside(folder, image.text())) is None:
        raise image.error(f"the image {quoted(image.text())} is outside the manifest's folder. Export the deck again.")
    return path


def read_manifest(path: Path) -> Deck:
    keys = yamlfile.load(path, FORMAT).fields(["format", "name", "cards"], ["base", "official_base", "back"])
    fields = {key: node for key, node in keys.items() if key in ("name", "cards") or not node.is_null}
    cards: dict[str, Card] = {}
    for node in fields["cards"].items():
        own = node.fields(["id"], _CARD_KEYS)
        card = read_card(own["id"].word(), own, partial(_locate, path.parent))
        if card.id in cards:
            raise node.error(f"the card {quoted(card.id)} is listed twice. Keep one of them.")
        cards[card.id] = card
    base = fields["base"].word() if "base" in fields else None
    is_marked = "official_base" in fields and fields["official_base"].boolean()
    base_box = official_box(base, is_marked) if base else None
    return Deck(fields["name"].word(), tuple(cards.values()), base=base, base_box=base_box)

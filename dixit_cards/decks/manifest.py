"""The manifest format: a resolved deck, frozen with its pictures in a folder that works anywhere."""

from functools import partial
from pathlib import Path

from dixit_cards.cards import Card
from dixit_cards.decks.deck import Deck
from dixit_cards.library.cardfields import card_fields, read_card
from dixit_cards.storage import yamlfile
from dixit_cards.storage.files import inside
from dixit_cards.storage.nodes import Node
from dixit_cards.storage.yamlfile import Row
from dixit_cards.text import quoted

FORMAT = "dixit-manifest/1"
FILE_NAME = "manifest.yaml"

_CARD_KEYS = ("image", "sha256", "tags", "looks")


def dump_manifest(deck: Deck, folder: Path) -> bytes:
    """The file for `folder`, inside which every picture must lie."""

    def row(card: Card) -> Row:
        fields = card_fields(card, _CARD_KEYS, lambda path: path.relative_to(folder).as_posix())
        return Row({"id": card.id, "image": None, "sha256": None, **fields})

    return yamlfile.dump({"format": FORMAT, "name": deck.name, "base": deck.base, "cards": list(map(row, deck.cards))})


def _locate(folder: Path, image: Node) -> Path:
    if (path := inside(folder, image.text())) is None:
        raise image.error(f"the image {quoted(image.text())} is outside the manifest's folder. Export the deck again.")
    return path


def read_manifest(path: Path) -> Deck:
    fields = yamlfile.load(path, FORMAT).fields(["format", "name", "cards"], ["base"])
    cards: dict[str, Card] = {}
    for node in fields["cards"].items():
        own = node.fields(["id"], _CARD_KEYS)
        card = read_card(own["id"].word(), own, partial(_locate, path.parent))
        if card.id in cards:
            raise node.error(f"the card {quoted(card.id)} is listed twice. Keep one of them.")
        cards[card.id] = card
    base = fields["base"].word() if "base" in fields and not fields["base"].is_null else None
    return Deck(fields["name"].word(), tuple(cards.values()), base=base)

"""The manifest format: a resolved deck, frozen with its pictures in a folder that works anywhere."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dixit_cards.cards import Card
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.storage import yamlfile
from dixit_cards.storage.files import inside, sha256_of
from dixit_cards.storage.yamlfile import Node, Row
from dixit_cards.text import indented, quoted
from dixit_cards.workers import in_parallel

FORMAT = "dixit-manifest/1"
FILE_NAME = "manifest.yaml"


@dataclass(frozen=True, slots=True)
class ManifestCard:
    id: str
    image: Path | None = None  # opens from the current directory
    sha256: str | None = None
    tags: tuple[str, ...] = ()
    looks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Manifest:
    name: str
    base: str | None
    cards: tuple[ManifestCard, ...]
    # Of the recipe that it was just made from, as in `Deck`. These are never stored.
    notes: tuple[str, ...] = ()
    is_sized: bool = False


def manifest_card(card: Card) -> ManifestCard:
    path, digest = (card.picture.path, card.picture.sha256) if card.picture else (None, None)
    return ManifestCard(card.id, path, digest, card.tags, card.looks)


def manifest_of(deck: Deck) -> Manifest:
    """The deck with its pictures where they are, in the library."""
    return Manifest(deck.name, deck.base, tuple(map(manifest_card, deck.cards)), deck.notes, deck.is_sized)


def dump_manifest(manifest: Manifest, folder: Path) -> bytes:
    """The file for `folder`, inside which every picture must lie."""
    rows = []
    for card in manifest.cards:
        image = card.image.relative_to(folder).as_posix() if card.image else None
        extras = {"tags": list(card.tags), "looks": " ".join(card.looks)}
        given = {key: value for key, value in extras.items() if value}
        rows.append(Row(id=card.id, image=image, sha256=card.sha256, **given))
    document: dict[str, Any] = {"format": FORMAT, "name": manifest.name, "base": manifest.base, "cards": rows}
    return yamlfile.dump(document)


def _read_card(node: Node, folder: Path) -> ManifestCard:
    fields = node.fields(["id"], ["image", "sha256", "tags", "looks"])
    given = {key: value for key, value in fields.items() if not value.is_null}
    image = None
    if "image" in given and (image := inside(folder, given["image"].text())) is None:
        raise given["image"].error(
            f"the image {quoted(given['image'].text())} is outside the manifest's folder. Export the deck again."
        )
    return ManifestCard(
        fields["id"].word(),
        image,
        given["sha256"].word().lower() if "sha256" in given else None,
        tuple(tag.word() for tag in given["tags"].words()) if "tags" in given else (),
        tuple(given["looks"].word().split()) if "looks" in given else (),
    )


def read_manifest(path: Path) -> Manifest:
    fields = yamlfile.load(path, FORMAT).fields(["format", "name", "cards"], ["base"])
    cards: dict[str, ManifestCard] = {}
    for node in fields["cards"].items():
        card = _read_card(node, path.parent)
        if cards.setdefault(card.id, card) is not card:
            raise node.error(f"the card {quoted(card.id)} is listed twice. Keep one of them.")
    base = fields.get("base")
    return Manifest(fields["name"].word(), base.word() if base and not base.is_null else None, (*cards.values(),))


def picture_fault(card: ManifestCard) -> str | None:
    if card.image is None:
        return None
    if not card.image.is_file():
        return f"{card.image} is missing"
    return f"{card.image} has changed" if card.sha256 and sha256_of(card.image) != card.sha256 else None


def picture_faults(manifest: Manifest) -> list[str]:
    """One line for each picture that is missing or is not the one on record."""
    faults = in_parallel(picture_fault, manifest.cards)
    return [f"{card.id}: {fault}" for card, fault in zip(manifest.cards, faults, strict=True) if fault]


def require_pictures(manifest: Manifest, mend: str) -> None:
    if faults := picture_faults(manifest):
        raise DixitError(f"pictures of {manifest.name} are missing or changed. {mend}{indented(faults, most=10)}")

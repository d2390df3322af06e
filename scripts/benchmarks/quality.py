"""How well scans are cut and look-alikes are found."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.material import demo_folder
from benchmarks.measuring import Figure
from dixit_cards.cards import Card, Picture
from dixit_cards.cutting.photos.finder import find_cards
from dixit_cards.pictures.fingerprints import fingerprints
from dixit_cards.pictures.formats import SUFFIXES
from dixit_cards.pictures.matching import duplicates
from dixit_cards.pictures.rendering import card_image
from dixit_cards.storage.files import sha256_of
from tests.support.flatbed import BACKGROUNDS, compose, corner_error


def _image(path: Path, within: tuple[int, int] | None = None) -> Image.Image:
    return card_image(Card(path.name, Picture(path)), within)


def _scans(images: list[Image.Image]) -> Iterator[Figure]:
    for name, background in BACKGROUNDS.items():
        errors = []
        for first in range(0, len(images), 4):
            scan, truth = compose(images[first : first + 4], background, first)
            found = [card.corners for card in find_cards(np.asarray(scan)).cards]
            errors += [min((corner_error(one, true) for one in found), default=1) for true in truth]
        near = [100 * error for error in errors if error < 0.1]
        detail = f"{len(near)} of {len(errors)} found, median {np.median(near):.2f}%, worst {max(near):.2f}%"
        yield Figure(f"scans on {name}: cards off by more than 1%", sum(e > 0.01 for e in errors), 0, detail=detail)


def _look_alikes(work: Path, paths: list[Path]) -> Iterator[Figure]:
    copies = [work / f"copy-{index}.jpg" for index in range(len(paths))]
    for path, copy in zip(paths, copies, strict=True):
        _image(path).reduce(2).save(copy, quality=60)
    cards = [
        Card(f"all/{index}", Picture(path, sha256_of(path), *_image(path).size))
        for index, path in enumerate(paths + copies)
    ]
    prints = {card: [fingerprint] for card, fingerprint in fingerprints(cards).items()}
    pairs = {(one.number, other.number) for one, other in duplicates(prints)}
    true = {(index, index + len(paths)) for index in range(len(paths))}
    yield Figure("half-size, quality-60 copies not paired", len(true - pairs), 0, detail=f"of {len(true)}")
    yield Figure("different cards paired", len(pairs - true), 0)


def run(work: Path, cards: Path | None) -> Iterator[Figure]:
    paths = sorted((cards or demo_folder(work) / "pictures" / "reverie").iterdir())
    paths = [path for path in paths if path.suffix.lower() in SUFFIXES]
    yield from _scans([_image(path, (480, 720)) for path in paths])
    yield from _look_alikes(work, paths)

"""How well scans are cut and look-alikes are found."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.material import demo_folder
from benchmarks.measuring import Figure
from dixit_cards.cards import Card, Picture
from dixit_cards.cutting.photos.finder import find_cards
from dixit_cards.pictures.decoding import opened
from dixit_cards.pictures.fingerprints import Fingerprint, thumbnail_of
from dixit_cards.pictures.formats import SUFFIXES
from dixit_cards.pictures.matching import duplicates
from dixit_cards.pictures.rendering import card_image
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


def _look_alikes(paths: list[Path]) -> Iterator[Figure]:
    def fingerprint(content: bytes) -> Fingerprint:
        with opened(content) as image:
            return Fingerprint.of(thumbnail_of(image), detailed=True)

    def copy(path: Path) -> bytes:
        _image(path).reduce(2).save(buffer := io.BytesIO(), "JPEG", quality=60)
        return buffer.getvalue()

    contents = [path.read_bytes() for path in paths] + [copy(path) for path in paths]
    prints = {Card(f"all/{index}"): [fingerprint(content)] for index, content in enumerate(contents)}
    pairs = {(one.number, other.number) for one, other in duplicates(prints)}
    true = {(index, index + len(paths)) for index in range(len(paths))}
    yield Figure("half-size, quality-60 copies not paired", len(true - pairs), 0, detail=f"of {len(true)}")
    yield Figure("different cards paired", len(pairs - true), 0)


def run(work: Path, cards: Path | None) -> Iterator[Figure]:
    paths = sorted((cards or demo_folder(work) / "pictures" / "reverie").iterdir())
    paths = [path for path in paths if path.suffix.lower() in SUFFIXES]
    yield from _scans([_image(path, (480, 720)) for path in paths])
    yield from _look_alikes(paths)

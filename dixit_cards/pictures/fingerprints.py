"""Fingerprints of pictures, and the quick test for copies. It loads no heavy library, so every import can afford it."""

import math
import statistics
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from PIL import Image, ImageChops, ImageStat

from dixit_cards import limits
from dixit_cards.cards import Card, Picture
from dixit_cards.errors import DixitError
from dixit_cards.pictures.decoding import opened, reduced
from dixit_cards.pictures.formats import PictureError
from dixit_cards.pictures.rendering import card_image
from dixit_cards.storage import cache
from dixit_cards.workers import Progress, in_parallel, no_progress

# Sides in pixels. The copies in a fingerprint are square, whatever the picture's shape.
THUMBNAIL_SIDE = 96  # at least
DETAIL_SIDE = 64
TINY_SIDE = 24
_COARSE_SIDE = 3

_CACHE_KIND = "fingerprints"
_TINY_BYTES = 3 * TINY_SIDE**2

# Differences in levels of 255. Resizing and saving again stay under these; another card is far above them.
_MOST_MEAN_DIFFERENCE = 6.0
_MOST_PIXEL_DIFFERENCE = 36
_MOST_COARSE_DIFFERENCE = 5.0


def thumbnail_of(image: Image.Image) -> Image.Image:
    return reduced(image, THUMBNAIL_SIDE, aligned=True)


def _square_copy(image: Image.Image, side: int) -> bytes:
    return image.resize((side, side), Image.Resampling.BILINEAR).convert("RGB").tobytes()


@dataclass(frozen=True)
class Fingerprint:
    tiny: bytes  # a copy in RGB, for the quick test
    detail: bytes = b""  # a larger one for `matching`, if it was asked for

    @classmethod
    def of(cls, image: Image.Image, detailed: bool = False) -> "Fingerprint":
        return cls(_square_copy(image, TINY_SIDE), _square_copy(image, DETAIL_SIDE) if detailed else b"")

    @property
    def _image(self) -> Image.Image:
        return Image.frombytes("RGB", (TINY_SIDE, TINY_SIDE), self.tiny)

    @cached_property
    def coarse(self) -> tuple[float, ...]:
        return tuple(map(float, self._image.reduce(TINY_SIDE // _COARSE_SIDE).tobytes()))

    def is_copy_of(self, other: "Fingerprint") -> bool:
        """The same picture, resized or saved again."""
        if math.dist(self.coarse, other.coarse) > _MOST_COARSE_DIFFERENCE * math.sqrt(len(self.coarse)):
            return False
        difference = ImageChops.difference(self._image, other._image)
        return (
            statistics.fmean(ImageStat.Stat(difference).mean) <= _MOST_MEAN_DIFFERENCE
            and max(difference.tobytes()) <= _MOST_PIXEL_DIFFERENCE
        )


def fingerprint_of(card: Card) -> Fingerprint | None:
    """Of its whole picture, whatever its crop. None if it has no picture, or the file is lost or damaged."""
    if card.picture is None:
        return None
    try:
        with opened(card.picture.path) as image:
            return Fingerprint.of(thumbnail_of(image), detailed=True)
    except (PictureError, FileNotFoundError):
        return None


def fingerprints(cards: Sequence[Card], progress: Progress = no_progress) -> dict[Card, Fingerprint]:
    """Of the cards whose pictures can be read."""
    found = in_parallel(fingerprint_of, cards, progress, len(cards))
    return {card: fingerprint for card, fingerprint in zip(cards, found, strict=True) if fingerprint}


def _copies(prints: Sequence[Fingerprint]) -> Iterator[tuple[int, int]]:
    """The places of every two that are copies. In the order of brightness, only near neighbours can be."""
    brightness = [statistics.fmean(fingerprint.coarse) for fingerprint in prints]
    order = sorted(range(len(prints)), key=lambda place: brightness[place])
    for rank, darker in enumerate(order):
        for later_rank in range(rank + 1, len(order)):
            lighter = order[later_rank]
            if brightness[lighter] - brightness[darker] > _MOST_COARSE_DIFFERENCE:
                break
            if prints[darker].is_copy_of(prints[lighter]):
                yield min(darker, lighter), max(darker, lighter)


# The close look, for the few pairs that pass the quick test. Cards with one layout and other words pass that too.
_CLOSE_SIDE = 256  # at most. Enough to tell two digits of 8-point type apart on a card of 300 dpi
_PIXELS_PER_CLOSE_PIXEL = 4  # at least, which averages out what JPEG at quality 60 loses
_CLOSE_COPIES_KEPT = 100  # in memory, at 200 kB each


def _close_copy(picture: Picture, side: int) -> Image.Image:
    with opened(picture.path) as image:
        large = reduced(image, _PIXELS_PER_CLOSE_PIXEL * side, aligned=True)
        return large.convert("RGB").resize((side, side), Image.Resampling.BILINEAR)


def copied_cards(prints: Mapping[Card, Fingerprint]) -> set[tuple[Card, Card]]:
    """Every two cards that are copies. The one that was given first comes first."""
    close_copy = lru_cache(_CLOSE_COPIES_KEPT)(_close_copy)

    def agree_closely(one: Picture | None, other: Picture | None) -> bool:
        assert one and other
        if one.sha256 == other.sha256:
            return True
        shortest = min(one.width, one.height, other.width, other.height)
        side = min(_CLOSE_SIDE, max(TINY_SIDE, shortest // _PIXELS_PER_CLOSE_PIXEL))
        try:
            difference = ImageChops.difference(close_copy(one, side), close_copy(other, side))
        except (PictureError, FileNotFoundError):
            return False
        return difference.point(lambda level: level > _MOST_PIXEL_DIFFERENCE).getbbox() is None

    cards = list(prints)
    # Cards that all look alike would give millions of pairs.
    places = islice(_copies(list(prints.values())), limits.LOOK_ALIKE_PAIRS)
    pairs = ((cards[first], cards[second]) for first, second in places)
    return {(one, other) for one, other in pairs if agree_closely(one.picture, other.picture)}


def in_order(pairs: Iterable[tuple[Card, Card]], cards: Iterable[Card]) -> list[tuple[Card, Card]]:
    places = {card: place for place, card in enumerate(cards)}
    return sorted(pairs, key=lambda pair: [places[card] for card in pair])


class _View(NamedTuple):
    """A card's cardboard may be the original, or a print of its crop."""

    card: Card
    is_cropped: bool
    key: str  # in the cache


def _views(card: Card) -> Iterator[_View]:
    if card.picture is None:
        return
    try:
        status = card.picture.path.stat()
    except OSError:
        return
    # The size and time show a picture that was retouched after its checksum was stored.
    file = f"{TINY_SIDE} {DETAIL_SIDE} {card.picture.sha256} {status.st_size} {status.st_mtime_ns}"
    yield _View(card, False, file)
    if card.crop or card.picture.bleed_mm:
        yield _View(card, True, f"{file} {card.crop} {card.picture.bleed_mm}")


def _compute(view: _View) -> Fingerprint | None:
    if not view.is_cropped:
        return fingerprint_of(view.card)
    try:
        return Fingerprint.of(card_image(view.card, (2 * THUMBNAIL_SIDE, 2 * THUMBNAIL_SIDE)), detailed=True)
    except DixitError:
        return None


def _cached(view: _View) -> Fingerprint | None:
    content = cache.read(_CACHE_KIND, view.key)
    return Fingerprint(content[:_TINY_BYTES], content[_TINY_BYTES:]) if content else None


def library_prints(cards: Sequence[Card], progress: Progress = no_progress) -> dict[Card, list[Fingerprint]]:
    """For each card whose picture can be read: the fingerprint of all of it, then that of its crop if it has one."""
    known = {view: _cached(view) for card in cards for view in _views(card)}
    missing = [view for view, fingerprint in known.items() if fingerprint is None]
    for view, fingerprint in zip(missing, in_parallel(_compute, missing, progress, len(missing)), strict=True):
        if fingerprint:
            known[view] = fingerprint
            cache.write(_CACHE_KIND, view.key, fingerprint.tiny + fingerprint.detail)
    prints: dict[Card, list[Fingerprint]] = {}
    for view, fingerprint in known.items():
        if fingerprint:
            prints.setdefault(view.card, []).append(fingerprint)
    return prints

"""Telling whether two pictures show the same art."""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from PIL import Image, ImageChops, ImageStat

from dixit_cards import limits
from dixit_cards.cards import Card
from dixit_cards.pictures.decoding import opened, reduced
from dixit_cards.pictures.formats import PictureError
from dixit_cards.pictures.orientation import turned
from dixit_cards.progress import Progress, no_progress
from dixit_cards.workers import in_parallel

LEAST_PIXELS = 96  # on each side of a thumbnail

DETAIL_SIDE = 48

_SIDE, _COARSE = 24, 3
# Differences in levels of 255. Resizing and saving again stay under these; another card is far above them.
_MOST_MEAN, _MOST_PEAK = 6.0, 36
_MOST_COARSE = 5.0


def thumbnail_of(image: Image.Image) -> Image.Image:
    return reduced(image, LEAST_PIXELS, aligned=True)


@dataclass(frozen=True)
class Fingerprint:
    pixels: bytes  # a tiny square copy, in RGB
    detail: bytes = b""  # a larger one, where it was asked for

    @classmethod
    def of(cls, image: Image.Image, detailed: bool = False) -> "Fingerprint":
        sides = (_SIDE, DETAIL_SIDE) if detailed else (_SIDE,)
        return cls(*(image.resize((side, side), Image.Resampling.BILINEAR).convert("RGB").tobytes() for side in sides))

    @property
    def detail_image(self) -> Image.Image:
        return Image.frombytes("RGB", (DETAIL_SIDE, DETAIL_SIDE), self.detail)

    @property
    def image(self) -> Image.Image:
        return Image.frombytes("RGB", (_SIDE, _SIDE), self.pixels)

    @cached_property
    def coarse(self) -> tuple[float, ...]:
        return tuple(map(float, self.image.reduce(_SIDE // _COARSE).tobytes()))

    def turned(self, quarter_turns: int) -> "Fingerprint":
        return Fingerprint(turned(self.image, quarter_turns).tobytes())

    def difference(self, other: "Fingerprint") -> tuple[float, int]:
        """The mean and the largest."""
        gap = ImageChops.difference(self.image, other.image)
        return statistics.fmean(ImageStat.Stat(gap).mean), max(gap.tobytes())

    def looks_like(self, other: "Fingerprint", most_peak: int = _MOST_PEAK) -> bool:
        """The same art, resized or saved again."""
        if math.dist(self.coarse, other.coarse) > _MOST_COARSE * math.sqrt(len(self.coarse)):
            return False
        mean, peak = self.difference(other)
        return mean <= _MOST_MEAN and peak <= most_peak


def fingerprint_of(card: Card) -> Fingerprint | None:
    """None if it has no picture, or the file is lost or damaged."""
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
    return {card: one for card, one in zip(cards, found, strict=True) if one}


def alike_pairs(prints: Sequence[Fingerprint]) -> list[tuple[int, int]]:
    """The places of every two that look alike, in order. Cards that all look alike would give millions."""
    brightness = [statistics.fmean(one.coarse) for one in prints]
    order = sorted(range(len(prints)), key=brightness.__getitem__)

    def pairs() -> Iterator[tuple[int, int]]:
        for place, first in enumerate(order):
            for later in range(place + 1, len(order)):
                if brightness[second := order[later]] - brightness[first] > _MOST_COARSE:
                    break
                if prints[first].looks_like(prints[second]):
                    yield min(first, second), max(first, second)

    return sorted(islice(pairs(), limits.LOOK_ALIKE_PAIRS))


def alike_cards(prints: dict[Card, Fingerprint]) -> list[tuple[Card, Card]]:
    cards = list(prints)
    return [(cards[first], cards[second]) for first, second in alike_pairs(list(prints.values()))]

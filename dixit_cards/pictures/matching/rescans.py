"""Recognising another scan of a known card, whose light and crop may differ a little.

A wrong match would move an id to other art, so the two are aligned and must then agree everywhere.
"""

from collections.abc import Mapping
from itertools import product
from math import inf

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dixit_cards.cards import Card
from dixit_cards.pictures.matching.likeness import DETAIL_SIDE, Fingerprint
from dixit_cards.pictures.orientation import turned

_LEAST_CORRELATION = 0.8  # to be worth aligning
_MOST_PEAK = 14  # levels of 255. A card with one other word on it is above this
_MOST_SHARE = 0.15  # of the picture's own contrast
_INSET = 2.5  # pixels of the detail, by which a crop may differ
_SIDE = 22
_TRIED = 4

Floats = NDArray[np.float64]


def _outline(fingerprint: Fingerprint) -> Floats:
    values = np.asarray(fingerprint.image.reduce(2), np.float64)
    centred: Floats = (values - values.mean(axis=(0, 1))).ravel()
    return centred / max(float(np.linalg.norm(centred)), 1e-9)


def _heart(image: Image.Image, box: list[float]) -> Floats:
    part = image.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR, (box[0], box[1], box[2], box[3]))
    return np.asarray(part, np.float64).reshape(-1, 3)


def _left_over(known: Floats, new: Floats) -> Floats:
    """What differs once brightness and contrast are matched. Neither may change enough to make it other art."""
    gain = (known.std(axis=0) + 1) / (new.std(axis=0) + 1)
    shift = (known.mean(axis=0) - new.mean(axis=0)).clip(-45, 45)
    matched: Floats = (new - new.mean(axis=0)) * gain.clip(0.7, 1.4) + new.mean(axis=0) + shift
    return np.abs(known - matched)


def _aligned_peak(known: Image.Image, new: Image.Image) -> float:
    box = [_INSET, _INSET, DETAIL_SIDE - _INSET, DETAIL_SIDE - _INSET]
    target = _heart(known, box)
    best = _left_over(target, _heart(new, box))
    for step in (1, 0.5, 0.5, 0.25, 0.25, 0.12, 0.12, 0.06):
        for side, sign in product(range(4), (-1, 1)):
            tried = [min(max(at + sign * step * (index == side), 0), DETAIL_SIDE) for index, at in enumerate(box)]
            if ((found := _left_over(target, _heart(new, tried))) ** 2).sum() < (best**2).sum():
                box, best = tried, found
    # On a nearly plain card, a faint difference may be all that there is to see.
    return float(best.max()) if best.std() <= _MOST_SHARE * target.std(axis=0).mean() else inf


class KnownCards:
    def __init__(self, prints: Mapping[Card, Fingerprint]) -> None:
        self._prints = list(prints.items())
        self._outlines = np.array([_outline(one) for one in prints.values()])

    def match(self, new: Fingerprint) -> tuple[Card, int] | None:
        """The card that shows this art, and the quarter turns that make the new picture lie as it does."""
        likeness = np.array([self._outlines @ _outline(new.turned(turns)) for turns in range(4)])
        found = []
        for turns, index in zip(
            *np.unravel_index(np.argsort(-likeness, None, "stable")[:_TRIED], likeness.shape), strict=True
        ):
            if likeness[turns, index] >= _LEAST_CORRELATION:
                detail = turned(new.detail_image, int(turns))
                found.append((_aligned_peak(self._prints[index][1].detail_image, detail), int(turns), int(index)))
        if not found or min(found)[0] > _MOST_PEAK:
            return None
        _, quarter_turns, place = min(found)
        return self._prints[place][0], quarter_turns

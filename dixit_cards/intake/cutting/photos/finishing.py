"""From a card's outline to its picture: straight, with no table on it, and as bright as its neighbours."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from PIL import Image

from dixit_cards.intake.cutting.photos import quads
from dixit_cards.intake.cutting.photos.choosing import DIXIT_SHAPE
from dixit_cards.intake.cutting.photos.finding import SeenCard, shrunk
from dixit_cards.intake.cutting.photos.quads import Array
from dixit_cards.intake.cutting.photos.shapes import colour_length
from dixit_cards.intake.cutting.photos.table import strip_round

# Lengths are in card widths.
_TRIM, _TRIM_PIXELS = 0.003, 1.0  # together cut off each side, since an edge is blurred and a card may be bent
_RADII = np.arange(0.015, 0.1, 0.0025)  # that a round corner may have
_ARC_ANGLES = np.radians(np.linspace(20, 70, 9))
_ARC_STEP = 0.006  # to either side of an arc, where the colours are compared
_LEAST_ARC_SHARE = 0.3  # of the contrast between table and card at a corner, that must show across its arc
_LEAST_CONTRAST = 12  # levels of 255; a corner with less tells nothing
_NEAR_PEAK = 0.8
_MIRROR_DEPTH = 0.25  # a full mirror image would reach the frame inside a border, and show it as a speck
_RADIUS_MARGIN = 0.015

_LIGHT_SIDE = 400  # pixels of the copy on which the light is measured
_LEAST_CARDS_TO_EVEN = 2
_DARKEST_TABLE = 35  # level of 255: a darker table shows reflections more than light
_MOST_UNEXPLAINED = 0.07  # of the table's brightness, that a smooth light may leave unexplained
_MOST_HUE_SPREAD = 0.12  # more means that the table itself has several colours
_LIGHT_PATCH = 0.35  # over which the table's pattern is averaged
_FULL_LIGHT_PERCENTILE = 75  # of the light on the cards, to which all of them are brought
_GAINS = (0.85, 1.5)
_LEAST_UNEVENNESS = 0.04


def _size(card: SeenCard) -> tuple[int, int]:
    """The width and height as it lies, with about as many pixels as the photo has of it."""
    short = float(np.sqrt(quads.area(card.corners) / card.shape))
    if card.shape == DIXIT_SHAPE:
        short = 2 * round(short / 2)  # an even width gives exactly 2:3
    size = (max(1, round(short)), max(1, round(short * card.shape)))
    return size[::-1] if card.lies_sideways else size


def _arc_shares(pixels: Array, card: SeenCard) -> Iterator[Array]:
    """For each corner that stands out from the table, how much of that contrast shows across an arc of each radius."""
    size = np.array(_size(card)) / min(_size(card))
    outwards = -np.stack([np.cos(_ARC_ANGLES), np.sin(_ARC_ANGLES)], axis=1)
    radii = _RADII[:, None, None]
    for corner in range(4):
        turned_size = size[::-1] if corner % 2 else size
        to_photo = quads.mapping_between(quads.rectangle(*turned_size), np.roll(card.corners, -corner, axis=0))

        def colours(points: Array, to_photo: Array = to_photo) -> Array:
            x, y = np.moveaxis(quads.mapped(points, to_photo).astype(int), -1, 0)
            return np.asarray(pixels[y.clip(0, len(pixels) - 1), x.clip(0, pixels.shape[1] - 1)], np.float32)

        outside, inside = (colours(radii + (radii + step) * outwards) for step in (_ARC_STEP, -_ARC_STEP))
        table = colours(_ARC_STEP * outwards).mean(axis=0)
        # Across the true arc, the colour goes from the table's to another.
        away_from_table = np.median(colour_length(inside - table) - colour_length(outside - table), axis=1)
        contrast = np.median(colour_length(inside - table), axis=1).max()
        if contrast > _LEAST_CONTRAST:
            yield away_from_table / contrast


def corner_radius(pixels: Array, cards: Sequence[SeenCard]) -> float:
    """That of the cards on one photo, in card widths; 0 if their corners are square."""
    shares = [share for card in cards for share in _arc_shares(pixels, card)]
    if not shares:
        return 0.0
    usual = np.mean(shares, axis=0)
    near_peak = _NEAR_PEAK * usual.max()
    if usual.max() < _LEAST_ARC_SHARE or usual[0] > near_peak:
        return 0.0
    return float(np.average(_RADII, weights=(usual - near_peak).clip(0)))


def _fill_corners(card: Array, radius_pixels: int) -> None:
    """Continue the art outwards over each round corner."""
    y, x = np.indices((radius_pixels, radius_pixels), dtype=np.float32) + 0.5 - radius_pixels
    distance = np.hypot(x, y)
    scale = np.minimum(1, (radius_pixels - _MIRROR_DEPTH * (distance - radius_pixels)) / distance)
    from_x, from_y = (radius_pixels - 0.5 + offsets * scale for offsets in (x, y))
    for flipped in (card, card[::-1], card[:, ::-1], card[::-1, ::-1]):
        corner = flipped[:radius_pixels, :radius_pixels]
        corner[:] = cv2.remap(corner.copy(), from_x, from_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


class Light:
    """How the light falls off across a photo, judged by the table round the cards. It is even if that is unsure."""

    def __init__(self, pixels: Array, cards: Sequence[SeenCard]) -> None:
        self._photo_size = np.array(pixels.shape[1::-1])
        self._weights: Array | None = None
        self._full = 0.0
        if len(cards) >= _LEAST_CARDS_TO_EVEN:
            self._measure(pixels, np.array([card.corners for card in cards]))

    def _terms(self, points: Array) -> Array:
        x, y = np.moveaxis((points - self._photo_size / 2) / self._photo_size.max(), -1, 0)
        return np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1)

    def _measure(self, pixels: Array, outlines: Array) -> None:
        stride = max(1, max(pixels.shape) // _LIGHT_SIDE // 2)
        small = shrunk(np.ascontiguousarray(pixels[::stride, ::stride]), _LIGHT_SIDE).astype(np.float32)
        scale = small.shape[1] / pixels.shape[1]
        is_table = strip_round(list(outlines * scale), small.shape, from_widths=0.04, to_widths=0.2)
        if not is_table.any():
            return
        patch = (max(3, round(_LIGHT_PATCH * scale * float(np.median(quads.short_and_long(outlines)[:, 0])))),) * 2
        sums, counts = cv2.blur(small * is_table[..., None], patch), cv2.blur(is_table.astype(np.float32), patch)
        colours = sums[is_table] / counts[is_table][:, None] + 1
        brightness = np.log(colours.mean(axis=1))
        terms = self._terms(np.argwhere(is_table)[:, ::-1] / scale)
        is_used = np.ones(len(terms), bool)
        for _ in range(3):  # each round leaves out what fits worst: glare, the floor, a hand's shadow
            weights = np.linalg.lstsq(terms[is_used], brightness[is_used], rcond=None)[0]
            unexplained = np.abs(terms @ weights - brightness)
            is_used = unexplained <= np.percentile(unexplained, 80)
        hues = np.log(colours[is_used]) - brightness[is_used, None]
        on_cards = self._terms(outlines.reshape(-1, 2)) @ weights
        if (
            np.exp(np.median(brightness)) > _DARKEST_TABLE
            and np.percentile(unexplained, 70) < _MOST_UNEXPLAINED
            and hues.std(axis=0).max() < _MOST_HUE_SPREAD
            and np.ptp(on_cards) > _LEAST_UNEVENNESS
        ):
            self._weights, self._full = weights, float(np.percentile(on_cards, _FULL_LIGHT_PERCENTILE))

    def evened(self, picture: Array, card: SeenCard) -> Array:
        if self._weights is None:
            return picture
        cells = 12
        middles = np.moveaxis(np.indices((cells, cells))[::-1] + 0.5, 0, -1)
        on_photo = quads.mapped(middles, quads.mapping_between(quads.rectangle(cells, cells), card.corners))
        gains = np.exp(self._full - self._terms(on_photo) @ self._weights).clip(*_GAINS).astype(np.float32)
        full_size = cv2.resize(cv2.merge([gains] * 3), picture.shape[1::-1])
        return cv2.multiply(picture, full_size, dtype=cv2.CV_8U)


def card_pictures(pixels: Array, cards: Sequence[SeenCard]) -> Iterator[Image.Image]:
    """Each card as it lies, which may be sideways."""
    radius, light = corner_radius(pixels, cards), Light(pixels, cards)
    for card in cards:
        size = _size(card)
        trimmed = quads.grown(card.corners, -_TRIM - _TRIM_PIXELS / min(size))
        picture = light.evened(quads.straightened(pixels, trimmed, size, cv2.INTER_CUBIC), card)
        if radius:
            _fill_corners(picture, round((radius + _RADIUS_MARGIN) * min(size)))
        yield Image.fromarray(picture)

"""Cards that lie loose on a plain background: finding each roughly, and cutting it out."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dixit_cards.errors import DixitError
from dixit_cards.intake.cutting.reading_order import in_reading_order
from dixit_cards.intake.found import Found, Remark, Yielded
from dixit_cards.pictures.formats import PictureError
from dixit_cards.pictures.orientation import turned
from dixit_cards.text import counted, listed

try:
    import cv2
except ImportError:
    raise DixitError('--scan needs OpenCV. Install it with: pip install "opencv-python-headless"') from None

from dixit_cards.intake.cutting.photos.edges import Corners, exact_corners, reaches_edge, straightened

_WORKING_SIDE = 1200
_LEAST_AREA = 0.008  # of the scan
_LEAST_FILL = 0.92  # of the rectangle round a shape
_LEAST_LENGTH, _MOST_LENGTH = 1.36, 2.1  # in widths
_THRESHOLDS = (1, 1.6, 2.6, 4, 6.5, 10)


def _distance_from_background(small: NDArray[Any]) -> tuple[NDArray[Any], float]:
    """How far each pixel is from the background, whose light may drift, and the distance that is only noise."""
    smooth = cv2.GaussianBlur(small, (0, 0), 1.2).astype(np.float32)
    height, width = smooth.shape[:2]
    y, x = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j].astype(np.float32)
    terms = np.stack([np.ones_like(x), x, y, x * y, x * x, y * y], axis=-1)
    rim = (np.abs(x) > 0.97) | (np.abs(y) > 0.97)
    distance = np.abs(smooth - np.median(smooth[rim], axis=0)).max(axis=2)
    plain = rim & (distance <= np.percentile(distance[rim], 80))
    for used in (4, 6):  # the rim alone cannot tell how the middle curves
        known = terms[plain][::7, :used]
        weights = np.linalg.lstsq(known, smooth[plain][::7], rcond=None)[0]
        distance = np.abs(smooth - terms[..., :used] @ weights).max(axis=2)
        noise = max(8.0, 4 * float(np.median(distance[rim])))
        plain = distance <= noise
    return distance, noise


def _rectangles(distance: NDArray[Any], noise: float, usual_area: float, level: int = 0) -> Iterator[Corners | None]:
    """None stands for a shape that is as large as a card but is no rectangle. One of the usual area is not split."""
    differs = (distance > noise * _THRESHOLDS[level]).astype(np.uint8)
    mask = cv2.morphologyEx(differs, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        rectangle = cv2.minAreaRect(contour)
        short, long = sorted(rectangle[1])
        if short * long < _LEAST_AREA * distance.size or long > 8 * short:
            continue
        corners = np.asarray(cv2.boxPoints(rectangle), np.float64)
        shaped = long <= _MOST_LENGTH * short
        parts: list[Corners | None] = []
        if level + 1 < len(_THRESHOLDS) and abs(short * long - usual_area) > 0.15 * usual_area:
            # Shadows can join neighbours, and a higher threshold parts them again.
            own = cv2.drawContours(np.zeros_like(mask), [contour], -1, (1,), cv2.FILLED)
            parts = list(_rectangles(distance * own, noise, usual_area, level + 1))
        areas = [cv2.contourArea(part.astype(np.float32)) for part in parts if part is not None]
        alike = len(areas) > 1 and min(areas) > 0.7 * max(areas)
        if alike and sum(areas) > 0.7 * cv2.contourArea(contour):
            yield from parts
        elif shaped and cv2.contourArea(contour) >= _LEAST_FILL * short * long:
            yield corners
        elif areas and sum(areas) > 0.6 * cv2.contourArea(contour):
            yield from parts
        elif shaped and cv2.contourArea(cv2.convexHull(contour)) >= _LEAST_FILL * short * long:
            yield corners  # a part of the art has the background's colour
        else:
            yield None


def _from_top_left(corners: Corners) -> Corners:
    """Clockwise."""
    offsets = corners - corners.mean(axis=0)
    ring = corners[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    sides = np.roll(ring, -1, axis=0) - ring
    return np.roll(ring, -int(np.argmax(sides[:, 0] / np.hypot(*sides.T))), axis=0)


def find_cards(pixels: NDArray[Any]) -> tuple[list[Corners], int]:
    """The corners of each card in reading order, and the number of shapes that could not be made out."""
    scale = min(1.0, _WORKING_SIDE / max(pixels.shape[:2]))
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    distance, noise = _distance_from_background(small)
    shapes = list(_rectangles(distance, noise, 0))
    areas = [cv2.contourArea(shape.astype(np.float32)) for shape in shapes if shape is not None]
    if areas and min(areas) < 0.7 * max(areas):
        shapes = list(_rectangles(distance, noise, float(np.percentile(areas, 60))))
    roughs = [_from_top_left((shape + 0.5) / scale) for shape in shapes if shape is not None]
    cards = [exact_corners(pixels, rough, [other for other in roughs if other is not rough]) for rough in roughs]
    return in_reading_order(cards, lambda card: (*card.min(axis=0), *card.max(axis=0))), len(shapes) - len(cards)


def cut_scan(name: str, image: Image.Image, lossy: bool) -> Iterator[Yielded]:
    pixels = np.asarray(image.convert("RGB"))
    cards, unclear = find_cards(pixels) if min(image.size) >= 64 else ([], 0)
    apart = "Lay the cards apart, on a plain background that differs from their edges"
    if not cards:
        raise PictureError(f"no card found on it. {apart}")
    if unclear:
        yield Remark(f"{name}: {counted(unclear, 'shape')} left out, perhaps cards that touch. {apart}.")
    if cut_off := [str(number) for number, card in enumerate(cards, 1) if reaches_edge(card, pixels.shape).any()]:
        yield Remark(f"{name}: cards that reach the scan's edge may be cut off: number {listed(cut_off)}.")
    sideways = 0
    for number, corners in enumerate(cards, 1):
        card = Image.fromarray(straightened(pixels, corners))
        sideways += card.width > card.height
        if max(card.size) < _LEAST_LENGTH * min(card.size):
            yield Remark(f"{name}#{number} is short for a card: two cards that touch? {apart}.")
        yield Found(f"{name}#{number}", turned(card, card.width > card.height), lossy)
    if sideways:
        yield Remark(
            f"{name}: {counted(sideways, 'card')} lay sideways and may be upside down. `dixit rotate` turns them."
        )

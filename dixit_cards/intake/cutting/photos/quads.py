"""The geometry of quadrilaterals, called quads here.

A quad is an array of four corners (x, y), clockwise from the top left. A pixel's middle is at +0.5.
Side 0 runs from corner 0 to corner 1, and so on. Most functions also take an array of many quads.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Quad = NDArray[np.float64]

_NUDGE_PIXELS = np.array([0.037, 0.023])
_FRAME_MARGIN = 0.003  # of the photo's longer side: a corner so near the frame is on it


def sides(quads: Array) -> Array:
    """The vector along each side."""
    return np.asarray(quads[..., [1, 2, 3, 0], :] - quads)


def lengths(vectors: Array) -> Array:
    return np.asarray(np.hypot(vectors[..., 0], vectors[..., 1]))


def cross(one: Array, other: Array) -> Array:
    return np.asarray(one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0])


def crossings(points: Array, directions: Array, other_points: Array, other_directions: Array) -> Array:
    """Where lines cross, each given by a point and a direction."""
    distances = cross(other_points - points, other_directions) / cross(directions, other_directions)
    return np.asarray(points + distances[..., None] * directions)


def between(ends: Sequence[Array]) -> Quad:
    """Where four sides cross, each given by two points."""
    points = np.array(ends)
    starts, vectors = points[:, 0], points[:, 1] - points[:, 0]
    return crossings(starts, vectors, np.roll(starts, 1, axis=0), np.roll(vectors, 1, axis=0))


def inwards(ends: Array) -> Array:
    """The unit vector from a side into its quad."""
    x, y = ends[1] - ends[0]
    return np.asarray(np.array([-y, x]) / np.hypot(x, y))


def area(quads: Array) -> Array:
    return np.asarray(cross(quads[..., 2, :] - quads[..., 0, :], quads[..., 3, :] - quads[..., 1, :]) / 2)


def width_and_height(quads: Array) -> Array:
    side_lengths = lengths(sides(quads))
    return np.asarray((side_lengths[..., :2] + side_lengths[..., 2:]) / 2)


def short_and_long(quads: Array) -> Array:
    return np.sort(width_and_height(quads), axis=-1)


def lies_sideways(quad: Quad) -> bool:
    width, height = width_and_height(quad)
    return bool(width > height)


def turned(points: Array, radians: float) -> Array:
    """Clockwise round the origin."""
    return np.asarray(points @ np.array([[np.cos(radians), np.sin(radians)], [-np.sin(radians), np.cos(radians)]]))


def corner_cosines(quads: Array) -> Array:
    """Zero at a right angle."""
    directions = sides(quads) / lengths(sides(quads))[..., None]
    return np.asarray((directions * directions[..., [3, 0, 1, 2], :]).sum(axis=-1))


def rectangle(width: float, height: float) -> Quad:
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float64)


def from_top_left(corners: Array) -> Quad:
    """Four corners in any order, as a quad."""
    offsets = corners - corners.mean(axis=0)
    ring = corners[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))].astype(np.float64)
    rightwards = sides(ring)[:, 0] / lengths(sides(ring))
    return np.roll(ring, -int(rightwards.argmax()), axis=0)


def contains(quad: Quad, point: Array) -> bool:
    return bool((cross(sides(quad), point - quad) > 0).all())


def shared_area(one: Quad, other: Quad) -> float:
    # OpenCV can miss the overlap of quads that share corners or sides exactly.
    nudged = other + _NUDGE_PIXELS
    return float(cv2.intersectConvexConvex(one.astype(np.float32), nudged.astype(np.float32))[0])


def mapping_between(source: Quad, target: Quad) -> Array:
    return cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))


def mapped(points: Array, mapping: Array) -> Array:
    moved = points @ mapping[:, :2].T + mapping[:, 2]
    return np.asarray(moved[..., :2] / moved[..., 2:])


def grown(quad: Quad, share: float) -> Quad:
    """With every side moved outwards by a share of the shorter side."""
    size = width_and_height(quad)
    margin = share * size.min()
    return mapped(rectangle(*(size + 2 * margin)) - margin, mapping_between(rectangle(*size), quad))


def on_frame(points: Array, photo_shape: tuple[int, ...]) -> Array:
    """Whether each point lies at the photo's frame, or beyond it."""
    margin = 1 + _FRAME_MARGIN * max(photo_shape)
    return np.asarray(((points < margin) | (points > np.array(photo_shape[1::-1]) - margin)).any(axis=-1))


def sides_on_frame(quads: Array, photo_shape: tuple[int, ...]) -> Array:
    return np.asarray(
        on_frame(quads + 0.25 * sides(quads), photo_shape) & on_frame(quads + 0.75 * sides(quads), photo_shape)
    )


def mask_of(quads: Iterable[Quad], photo_shape: tuple[int, ...]) -> Array:
    """True inside the quads."""
    mask = np.zeros(photo_shape[:2], np.uint8)
    for quad in quads:
        cv2.fillConvexPoly(mask, np.floor(quad).astype(np.int32), (1,))
    return mask.astype(bool)


def straightened(pixels: Array, quad: Quad, size: tuple[int, int], interpolation: int = cv2.INTER_LINEAR) -> Array:
    """What lies inside the quad, as an upright picture of this size."""
    # OpenCV counts from a pixel's middle.
    mapping = mapping_between(quad - 0.5, rectangle(*size) - 0.5)
    return cv2.warpPerspective(pixels, mapping, size, flags=interpolation, borderMode=cv2.BORDER_REPLICATE)

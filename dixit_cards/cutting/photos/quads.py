"""The geometry of quadrilaterals, called quads here, and of the table's plane in which they lie.

A quad is an array of four corners (x, y), clockwise from the top left. A pixel's middle is at +0.5.
Side 0 runs from corner 0 to corner 1, and so on. Most functions also take an array of many quads.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Quad = NDArray[np.float64]

_NUDGE_PIXELS = np.array([0.037, 0.023])  # any tiny step that is along no side
_FRAME_MARGIN = 0.003  # of the photo's longer side: the two pixels by which a rough corner may miss the frame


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


# The table's plane, worked out from the fact that the cards on it are rectangles of one size.

# A camera is six numbers. Each has a usual value of zero, and a spread, chosen by eye, for phones held by hand.
#   two for the tilt, in radians;
#   the logarithm of the focal length over the usual one;
#   two for the shift of the lens's axis from the photo's middle, in diagonals, which cropping causes;
#   a stretch in the direction of the tilt, which a phone's or an editor's correction of the perspective causes.
_CAMERA_SPREADS = np.array([0.6, 0.6, 0.35, 0.06, 0.06, 0.12])
_EDITED_SPREADS = np.array([0.6, 0.6, 0.35, 0.06, 0.06, 0.5])  # gives stretched cards their 2:3
_USUAL_FOCAL_LENGTH = 0.72  # in diagonals: 31 mm on film, a little over a phone's main lens
_TILTS = np.radians(np.arange(-48, 49, 6))  # well past the 30 degrees that the manual allows
_LEVEL = 0.05  # radians: a smaller tilt has no direction to speak of

# The search and the fit. These figures were chosen by eye.
_SEARCH_TOLERANCE = 0.07  # of a side's length, between cards that count as alike while the tilt is only roughly known
_LEAST_AGREEMENT = 0.08  # for a quad to take part in the exact fit
AREA_POWER = 0.75  # under 1, so that two cards outweigh one outline round both
_TILT_PENALTY = 0.1  # per squared radian: of two tilts that fit, the smaller wins
# The usual error of a side's length or a corner's cosine. Only many cards can show that it is as small as the least.
_LEAST_ERROR, _ERROR_OF_ONE_CARD = 0.0008, 0.006
_MEDIANS = 3.5  # the usual error in median errors: generous, since a shadow moves the edges of all cards alike
_OUTLIER_ERRORS = 1.5  # an error of so many usual ones counts half
_FITTING_STEPS = 8
_LONGEST_STEP = 0.5  # in spreads
_NUDGE = 1e-5


@dataclass(frozen=True)
class Plane:
    to_table: Array  # maps the photo to the table as seen from straight above
    card_size: Array  # the short and the long side there
    tilt_degrees: float

    def on_table(self, points: Array) -> Array:
        return mapped(points, self.to_table)

    def on_photo(self, points: Array) -> Array:
        return mapped(points, np.linalg.inv(self.to_table))

    def size_error(self, flat: Array) -> Array:
        """How far the sides of each quad on the table are from those of the cards, as a share."""
        return np.asarray(np.abs(np.log(short_and_long(flat) / self.card_size)).max(axis=-1))

    def misfit(self, many: Array) -> Array:
        """How far each quad on the photo is from a rectangle of the cards' size, as a share."""
        flat = self.on_table(many)
        return np.asarray(np.maximum(self.size_error(flat), np.abs(corner_cosines(flat)).max(axis=-1)))


def _to_table(camera: Array, photo_shape: tuple[int, ...]) -> Array:
    tilt_x, tilt_y, zoom, shift_x, shift_y, stretch = camera
    height, width = photo_shape[:2]
    diagonal = np.hypot(width, height)
    focal = _USUAL_FOCAL_LENGTH * diagonal * np.exp(zoom)
    to_rays = np.array(
        [[1, 0, -width / 2 - shift_x * diagonal], [0, 1, -height / 2 - shift_y * diagonal], [0, 0, focal]]
    )
    rotation = cv2.Rodrigues(np.array([tilt_x, tilt_y, 0.0]))[0]
    uphill = np.array([tilt_y, -tilt_x, 0])
    stretching = np.eye(3) + stretch * np.outer(uphill, uphill) / (np.hypot(tilt_x, tilt_y) + _LEVEL)
    return np.asarray(np.diag([focal, focal, 1]) @ stretching @ rotation @ to_rays)


def _search(many: Array, photo_shape: tuple[int, ...]) -> tuple[Array, Array]:
    """The tilt at which most of the quads, by area, are equal rectangles; and which quads those are."""
    cameras = np.array([(tilt_x, tilt_y, 0, 0, 0, 0) for tilt_x, tilt_y in product(_TILTS, _TILTS)])
    flat = np.array([mapped(many, _to_table(camera, photo_shape)) for camera in cameras])
    sizes = np.log(short_and_long(flat))
    squareness = np.exp(-(corner_cosines(flat) ** 2).mean(axis=2) / _SEARCH_TOLERANCE**2)
    gaps = ((sizes[:, :, None] - sizes[:, None]) ** 2).sum(axis=3)
    # For each camera, and each quad as the model, how well each other quad agrees.
    agreement = np.exp(-gaps / _SEARCH_TOLERANCE**2 / 2) * squareness[:, None]
    scores = (agreement @ area(many) ** AREA_POWER) * (1 - _TILT_PENALTY * (cameras**2).sum(axis=1))[:, None]
    camera, model = np.unravel_index(scores.argmax(), scores.shape)
    return cameras[camera], agreement[camera, model] >= _LEAST_AGREEMENT * agreement[camera, model].max()


def _errors(camera: Array, many: Array, photo_shape: tuple[int, ...]) -> tuple[Array, Array]:
    """What keeps the quads from being equal rectangles; and their usual size."""
    flat = mapped(many, _to_table(camera, photo_shape))
    sizes = np.log(short_and_long(flat))
    usual = np.median(sizes, axis=0)
    errors = np.concatenate([(sizes - usual).ravel(), corner_cosines(flat).ravel() / 2])
    return errors, usual


def fit_plane(many: Array, photo_shape: tuple[int, ...], may_be_edited: bool = False) -> Plane:
    """Quads that are unlike the others are passed over."""
    camera, is_alike = _search(many, photo_shape)
    alike = many[is_alike]
    spreads = _EDITED_SPREADS if may_be_edited else _CAMERA_SPREADS
    for _ in range(_FITTING_STEPS):  # Gauss-Newton, with less weight on outliers
        errors = _errors(camera, alike, photo_shape)[0]
        nudged = [_errors(camera + nudge, alike, photo_shape)[0] for nudge in _NUDGE * np.eye(len(camera))]
        slopes = (np.array(nudged) - errors) / _NUDGE
        usual_error = max(_LEAST_ERROR, _ERROR_OF_ONE_CARD / len(alike), _MEDIANS * float(np.median(np.abs(errors))))
        weighted = slopes / (usual_error**2 + (errors / _OUTLIER_ERRORS) ** 2)
        covariance = np.linalg.inv(weighted @ slopes.T + np.diag(spreads**-2))
        step = covariance @ (weighted @ errors + camera / spreads**2)
        camera = camera - step / max(1.0, float(np.abs(step / spreads).max()) / _LONGEST_STEP)
    card_size = np.exp(_errors(camera, alike, photo_shape)[1])
    return Plane(_to_table(camera, photo_shape), card_size, float(np.degrees(np.hypot(*camera[:2]))))

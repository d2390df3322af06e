"""The table's plane, worked out from the fact that the cards on it are rectangles of one size."""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from dixit_cards.intake.cutting.photos import quads
from dixit_cards.intake.cutting.photos.quads import Array

# A camera is six numbers. Each has a usual value of zero, and the spread below.
#   two for the tilt, in radians;
#   the logarithm of the focal length over the usual one;
#   two for the shift of the lens's axis from the photo's middle, in diagonals, which cropping causes;
#   a stretch in the direction of the tilt, which a phone's or an editor's correction of the perspective causes.
_CAMERA_SPREADS = np.array([0.6, 0.6, 0.35, 0.06, 0.06, 0.12])
_EDITED_SPREADS = np.array([0.6, 0.6, 0.35, 0.06, 0.06, 0.5])
_USUAL_FOCAL_LENGTH = 0.72  # in diagonals: 31 mm on film, a little over a phone's main lens
_TILTS = np.radians(np.arange(-48, 49, 6))
_LEVEL = 0.05  # radians: a smaller tilt has no direction to speak of
_SEARCH_TOLERANCE = 0.07  # of a side's length, between cards that count as alike while the tilt is only roughly known
_LEAST_AGREEMENT = 0.08  # for a quad to take part in the exact fit
_AREA_POWER = 0.75  # under 1, so that several cards outweigh one larger thing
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
    shape_error: float  # the standard error of the long side over the short one, as a share
    tilt_degrees: float

    def on_table(self, points: Array) -> Array:
        return quads.mapped(points, self.to_table)

    def on_photo(self, points: Array) -> Array:
        return quads.mapped(points, np.linalg.inv(self.to_table))

    def misfit(self, many: Array) -> Array:
        """How far each quad is from a rectangle of the cards' size, as a share."""
        flat = self.on_table(many)
        size_errors = np.abs(np.log(quads.short_and_long(flat) / self.card_size)).max(axis=-1)
        return np.asarray(np.maximum(size_errors, np.abs(quads.corner_cosines(flat)).max(axis=-1)))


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
    flat = np.array([quads.mapped(many, _to_table(camera, photo_shape)) for camera in cameras])
    sizes = np.log(quads.short_and_long(flat))
    squareness = np.exp(-(quads.corner_cosines(flat) ** 2).mean(axis=2) / _SEARCH_TOLERANCE**2)
    gaps = ((sizes[:, :, None] - sizes[:, None]) ** 2).sum(axis=3)
    # For each camera, and each quad as the model, how well each other quad agrees.
    agreement = np.exp(-gaps / _SEARCH_TOLERANCE**2 / 2) * squareness[:, None]
    scores = (agreement @ quads.area(many) ** _AREA_POWER) * (1 - _TILT_PENALTY * (cameras**2).sum(axis=1))[:, None]
    camera, model = np.unravel_index(scores.argmax(), scores.shape)
    return cameras[camera], agreement[camera, model] >= _LEAST_AGREEMENT * agreement[camera, model].max()


def _errors(camera: Array, many: Array, photo_shape: tuple[int, ...]) -> tuple[Array, Array]:
    """What keeps the quads from being equal rectangles; and their usual size."""
    flat = quads.mapped(many, _to_table(camera, photo_shape))
    sizes = np.log(quads.short_and_long(flat))
    usual = np.median(sizes, axis=0)
    errors = np.concatenate([(sizes - usual).ravel(), quads.corner_cosines(flat).ravel() / 2])
    return errors, usual


def fit_plane(many: Array, photo_shape: tuple[int, ...], may_be_edited: bool = False) -> Plane:
    """Quads that are unlike the others are passed over."""
    camera, is_alike = _search(many, photo_shape)
    alike = many[is_alike]
    spreads = _EDITED_SPREADS if may_be_edited else _CAMERA_SPREADS
    for _ in range(_FITTING_STEPS):  # Gauss-Newton, with less weight on outliers
        errors, size = _errors(camera, alike, photo_shape)
        nudged = [_errors(camera + nudge, alike, photo_shape) for nudge in _NUDGE * np.eye(len(camera))]
        slopes = np.array([(other_errors - errors) / _NUDGE for other_errors, _ in nudged])
        usual_error = max(_LEAST_ERROR, _ERROR_OF_ONE_CARD / len(alike), _MEDIANS * float(np.median(np.abs(errors))))
        weighted = slopes / (usual_error**2 + (errors / _OUTLIER_ERRORS) ** 2)
        covariance = np.linalg.inv(weighted @ slopes.T + np.diag(spreads**-2))
        step = covariance @ (weighted @ errors + camera / spreads**2)
        camera = camera - step / max(1.0, float(np.abs(step / spreads).max()) / _LONGEST_STEP)
    shape_slopes = np.array([np.diff(other_size - size)[0] / _NUDGE for _, other_size in nudged])
    shape_error = float(np.sqrt(shape_slopes @ covariance @ shape_slopes))
    card_size = np.exp(_errors(camera, alike, photo_shape)[1])
    return Plane(_to_table(camera, photo_shape), card_size, shape_error, float(np.degrees(np.hypot(*camera[:2]))))

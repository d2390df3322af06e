"""Finding the cards on a photo or scan.

1. `shapes` proposes outlines on a small copy.
2. `choosing` keeps those that are cards, and finds the rest from the `plane` and the size that they share.
3. `edges` makes each outline exact on the photo itself.
4. `edges.settling` corrects each side by the other three.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from dixit_cards.cutting.photos import quads
from dixit_cards.cutting.photos.edges import card_edges, settled, trusted_size
from dixit_cards.cutting.photos.outlines import DIXIT_SHAPE, rough_cards
from dixit_cards.cutting.photos.quads import Array, Plane, Quad, fit_plane
from dixit_cards.cutting.photos.shapes import SmallPhoto, TableColours, side_support, strip_round
from dixit_cards.cutting.rects import in_reading_order

_SMALL_SIDE = 800  # pixels; each of 40 cards is then about 60 wide
_LEAST_SIDE = 64
_LEAST_FOR_COMMON_SIZE = 3  # cards; of two that disagree, either may be right
_MOST_USUAL_MISFIT = 0.03  # if half the cards are further from the common size, it cannot be trusted
_TOLERATED_MISFITS = 3  # times the usual misfit
_MANY_CARDS = 12
_SIZE_TOLERANCES = (0.006, 0.03)  # in card widths, from a flatbed to a wide lens and bent cards

_CLEAR_SUPPORT = 0.6  # the share of a card's outline that must show, or else its cut is doubtful
_CLEAR_MISFIT = 0.04  # from the common size
_OTHER_SIZE = 0.1

# A shape that is near enough to Dixit's is taken for it.
_SQUATTEST_DIXIT = 1.44  # anything less is nearer to a poker card's 1.4
_LEAST_SHAPE_TOLERANCE, _MOST_SHAPE_TOLERANCE = 0.02, 0.07
_SHAPE_ERRORS = 2.5  # standard errors
_TOLERANCE_PER_DEGREE = 0.005  # of tilt, since no lens is quite like the model

_ALIGNED = 0.8  # how well the cards' directions must agree, from 0 to 1, for rows to follow them


@dataclass(frozen=True)
class SeenCard:
    corners: Quad
    shape: float  # its true long side in short sides
    lies_sideways: bool
    has_usual_size: bool
    is_clear: bool  # false if its edges were partly guessed


@dataclass(frozen=True)
class Findings:
    cards: list[SeenCard]  # in reading order
    left_over: list[Quad]  # things that may be cards, but have no clear outline
    tilt_degrees: float = 0.0


def shrunk(pixels: Array, longer_side: int) -> Array:
    """A copy whose longer side is at most so long."""
    scale = min(1.0, longer_side / max(pixels.shape[:2]))
    size = (max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale)))
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] % 2 == pixels.shape[1] % 2 == 0:
        pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)  # halving is much quicker
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def _true_shape(measured: float, plane: Plane) -> float:
    tolerance = max(_SHAPE_ERRORS * plane.shape_error, _TOLERANCE_PER_DEGREE * plane.tilt_degrees)
    tolerance = min(max(tolerance, _LEAST_SHAPE_TOLERANCE), _MOST_SHAPE_TOLERANCE)
    is_dixit = measured >= _SQUATTEST_DIXIT and abs(measured / DIXIT_SHAPE - 1) <= tolerance
    return DIXIT_SHAPE if is_dixit else measured


def _common_shape(usual: Array, plane: Plane, photo_shape: tuple[int, ...]) -> float:
    short, long = plane.card_size
    shape = _true_shape(float(long / short), plane)
    if shape != DIXIT_SHAPE and len(usual) >= _LEAST_FOR_COMMON_SIZE:
        short, long = fit_plane(usual, photo_shape, may_be_edited=True).card_size
        if abs(long / short / DIXIT_SHAPE - 1) <= _LEAST_SHAPE_TOLERANCE:
            return DIXIT_SHAPE
    return shape


def _seen_card(corners: Quad, plane: Plane, common_shape: float, support: float, was_usual: bool) -> SeenCard:
    flat = plane.on_table(corners)
    short, long = quads.short_and_long(flat)
    misfit = float(plane.misfit(corners))
    fits = misfit < _CLEAR_MISFIT
    shape = common_shape if fits else _true_shape(float(long / short), plane)
    has_usual_size = was_usual or misfit < _OTHER_SIZE
    is_clear = bool(support >= _CLEAR_SUPPORT) and (fits or not has_usual_size)
    return SeenCard(corners, shape, quads.lies_sideways(flat), has_usual_size, is_clear)


def _in_rows(cards: list[SeenCard], plane: Plane) -> list[SeenCard]:
    """Rows are those on the table, even if the camera was held askew."""
    tops = quads.sides(plane.on_table(np.array([card.corners for card in cards])))[:, 0]
    # Four times an angle is the same for a card that is turned by a quarter.
    mean_direction = np.exp(4j * np.arctan2(tops[:, 1], tops[:, 0])).mean()
    angle = np.angle(mean_direction) / 4 if abs(mean_direction) > _ALIGNED else 0.0

    def box(card: SeenCard) -> tuple[float, float, float, float]:
        flat = quads.turned(plane.on_table(card.corners), -angle)
        (left, top), (right, bottom) = flat.min(axis=0), flat.max(axis=0)
        return left, top, right, bottom

    return in_reading_order(cards, box)


def find_cards(pixels: Array) -> Findings:
    """`pixels` is the photo in RGB."""
    small = shrunk(pixels, _SMALL_SIDE)
    if min(small.shape[:2]) < _LEAST_SIDE:
        return Findings([], [])
    photo = SmallPhoto.of(small)
    rough = rough_cards(photo)
    if not rough.usual:
        return Findings([], [])
    scale = np.array(pixels.shape[1::-1]) / small.shape[1::-1]
    outlines = [quad * scale for quad in rough.usual + rough.odd]
    edges = card_edges(pixels, outlines, TableColours(photo, strip_round(rough.usual + rough.odd, photo.shape)))
    usual_edges, odd_edges = edges[: len(rough.usual)], edges[len(rough.usual) :]

    usual = [card.outline() for card in usual_edges]
    plane = fit_plane(np.array(usual), pixels.shape)
    usual_misfit = float(np.median(plane.misfit(np.array(usual))))
    if len(usual) >= _LEAST_FOR_COMMON_SIZE and usual_misfit < _MOST_USUAL_MISFIT:
        # The more cards there are, the surer their common size is.
        misfits = _TOLERATED_MISFITS * np.sqrt(_LEAST_FOR_COMMON_SIZE / min(len(usual), _MANY_CARDS))
        tolerance = float(np.clip(misfits * usual_misfit, *_SIZE_TOLERANCES))
        plane = replace(plane, card_size=trusted_size(usual_edges, plane))
        usual = [card.outline_of_size(plane, tolerance) for card in usual_edges]
        usual = settled(pixels, usual, fit_plane(np.array(usual), pixels.shape))
        plane = fit_plane(np.array(usual), pixels.shape)
    exact = np.array(usual + [card.outline() for card in odd_edges])
    shape = _common_shape(np.array(usual), plane, pixels.shape)
    supports = side_support(exact / scale, photo).mean(axis=1)
    cards = [
        _seen_card(corners, plane, shape, support, was_usual=index < len(usual))
        for index, (corners, support) in enumerate(zip(exact, supports, strict=True))
    ]
    return Findings(_in_rows(cards, plane), [quad * scale for quad in rough.left_over], plane.tilt_degrees)

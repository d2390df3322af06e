"""What the table looks like, learnt from the strip round the cards that were found."""

from collections.abc import Sequence

import cv2
import numpy as np

from dixit_cards.intake.cutting.photos import quads
from dixit_cards.intake.cutting.photos.quads import Array, Quad
from dixit_cards.intake.cutting.photos.shapes import SmallPhoto, sides_running_on

_STRIP_FROM, _STRIP_TO = 0.015, 0.09  # card widths from a card's edge
_LIGHTNESS_PER_BIN, _COLOUR_PER_BIN = 16, 4  # levels of 255
_COLOUR_BINS = 256 // _COLOUR_PER_BIN
# One more bin of lightness keeps black and white from being neighbours.
_BINS = (256 // _LIGHTNESS_PER_BIN + 1, _COLOUR_BINS, _COLOUR_BINS)
_RARE = 0.01  # of the table, in a colour's bin and those next to it

_BAND_CELLS = 50  # along each side of an outline
_BAND = slice(1, 4)  # of those cells, inwards from a side
_MOST_FOREIGN_IN_BAND = 0.25
_RUNNING_ON = 0.5
_LEAST_THING = 0.4  # of an outline: the part whose colours are foreign

_LEAST_LEFT_OVER, _MOST_LEFT_OVER = 0.3, 12  # in card areas
_MOST_LEFT_OVER_AT_FRAME = 1.2  # anything larger there is the floor or the lid
_SHARP_SLOPE = 5  # levels per pixel
_NEARBY_PIXELS = 7
_LEAST_THICKNESS = 0.3  # in card widths


def strip_round(
    cards: Sequence[Quad], photo_shape: tuple[int, ...], from_widths: float = _STRIP_FROM, to_widths: float = _STRIP_TO
) -> Array:
    near = quads.mask_of((quads.grown(card, to_widths) for card in cards), photo_shape)
    return np.asarray(near & ~quads.mask_of((quads.grown(card, from_widths) for card in cards), photo_shape))


def _bins_of(lab: Array) -> Array:
    lightness, red, yellow = cv2.split(lab.astype(np.uint8))
    bins: Array = (lightness // _LIGHTNESS_PER_BIN).astype(np.int32)
    for colour in (red, yellow):
        bins = bins * _COLOUR_BINS + colour // _COLOUR_PER_BIN
    return bins


class TableColours:
    """A colour is foreign if it is rare on the table."""

    def __init__(self, photo: SmallPhoto, bare_table: Array, rare_share: float = _RARE) -> None:
        """`bare_table` is true where the photo shows mostly table."""
        bins = _bins_of(photo.lab)
        samples = bins[bare_table]
        counts = np.bincount(samples, minlength=np.prod(_BINS)).reshape(_BINS)
        for axis in range(3):
            counts = counts + np.roll(counts, 1, axis) + np.roll(counts, -1, axis)
        self._is_foreign = counts.ravel() <= rare_share * len(samples)
        self.foreign_pixels: Array = self._is_foreign[bins]

    def are_foreign_rgb(self, colours: Array) -> Array:
        return np.asarray(self._is_foreign[_bins_of(cv2.cvtColor(colours.astype(np.uint8), cv2.COLOR_RGB2Lab))])


def share_inside(mask: Array, quad: Quad) -> float:
    """The share of the quad in which the mask is true."""
    return float(quads.straightened(mask.view(np.uint8), quads.grown(quad, -0.05), (24, 24), cv2.INTER_NEAREST).mean())


def take_in_table(many: Array, foreign: Array, photo: SmallPhoto) -> Array:
    """Whether each quad holds a thing, but reaches past it over bare table, to a line of the pattern or the frame."""
    on_frame = quads.sides_on_frame(many, photo.shape)
    are_not_own = (sides_running_on(many, photo) >= _RUNNING_ON) | on_frame
    span_photo = np.asarray((on_frame[:, :2] & on_frame[:, 2:]).any(axis=1))  # as a plank does, whatever lies on it
    answers = []
    for quad, is_not_own, spans_photo in zip(many, are_not_own, span_photo, strict=True):
        inside = quads.straightened(foreign.view(np.uint8), quad, (_BAND_CELLS, _BAND_CELLS), cv2.INTER_NEAREST)
        is_bare = [np.rot90(inside, side)[_BAND].mean() < _MOST_FOREIGN_IN_BAND for side in range(4)]
        answers.append((spans_photo or inside.mean() > _LEAST_THING) and (is_not_own & is_bare).any())
    return np.array(answers, bool)


def _has_sharp_outline(contour: Array, photo: SmallPhoto) -> bool:
    """Glare and shadows fade out, and things do not."""
    points = contour[:, 0]
    x, y = points[~quads.on_frame(points, photo.shape)].T
    steepest_nearby = cv2.dilate(photo.slope, np.ones((_NEARBY_PIXELS, _NEARBY_PIXELS), np.uint8))
    return bool(len(x) and np.median(steepest_nearby[y, x]) > _SHARP_SLOPE)


def left_over(photo: SmallPhoto, foreign: Array, cards: Sequence[Quad]) -> list[Quad]:
    """Things on the table that are about as large as a card, or as a few, but were not taken for one."""
    card_area = float(np.median(quads.area(np.array(cards))))
    thickness = max(3, round(_LEAST_THICKNESS * float(np.median(quads.short_and_long(np.array(cards))[:, 0]))))
    rest = foreign & ~quads.mask_of((quads.grown(card, _STRIP_TO) for card in cards), foreign.shape)
    solid = cv2.blur(rest.astype(np.float32), (thickness // 2, thickness // 2)) > 0.5
    thick = cv2.morphologyEx(solid.view(np.uint8), cv2.MORPH_OPEN, np.ones((thickness, thickness), np.uint8))
    found = []
    for contour in cv2.findContours(thick, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        at_frame = quads.on_frame(contour, foreign.shape).any()
        most = _MOST_LEFT_OVER_AT_FRAME if at_frame else _MOST_LEFT_OVER
        outline = quads.from_top_left(cv2.boxPoints(cv2.minAreaRect(contour)))
        is_band = quads.sides_on_frame(outline, foreign.shape).sum() > 2
        has_size = _LEAST_LEFT_OVER < cv2.contourArea(contour) / card_area < most
        if has_size and not is_band and _has_sharp_outline(contour, photo):
            found.append(outline)
    return found

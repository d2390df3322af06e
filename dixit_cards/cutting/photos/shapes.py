"""What a photo shows: shapes that may be cards, how much of each outline is visible, and the table's colours.

No one threshold parts every card from every table, so many are tried. All of this works on a small copy of the photo.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from dixit_cards.cutting.photos import quads
from dixit_cards.cutting.photos.quads import Array, Quad

_BLUR = 0.9  # pixels: enough to hide noise and the blocks of JPEG
_LEAST_AREA = 0.003  # of the photo: a third of what each of 40 cards covers
_LEAST_HULL_FILL = 0.93  # of the quad round a contour's convex hull; round corners cost under 1%, an oval 21%
_LEAST_CONTOUR_FILL = 0.5  # of its hull: art in the table's colour takes bites out of a card
_MOST_COSINE = 0.75  # corners of 41 to 139 degrees. A turned card at the side of a steep real photo had 0.67
_SAME_CORNER = 2.0  # pixels: the blur of the small copy

# Thresholds, in levels of 255. They only sample their ranges, and no result hangs on any one of them.
_LIGHTNESS_LEVELS = range(16, 250, 16)
_COLOUR_OFFSETS = (-24, -14, -8, -4, 4, 8, 14, 24)  # from the table's colour
_TABLE_DISTANCES = (5, 8, 12, 18, 27, 40)
_SLOPES = (1.2, 2, 3.2, 5, 8, 13)  # per pixel

# Whether an edge runs along a side. Chosen by eye, on wood and on cloth.
_SAMPLES_ALONG = np.linspace(0.1, 0.9, 16)  # the ends of a side are left out, since corners may be round
_SAMPLES_PAST_ENDS = np.array([-0.09, -0.06, -0.03, 1.03, 1.06, 1.09])
_SHIFTS = (-1.5, 0.0, 1.5)  # pixels by which a side may miss its edge
_LEAST_SLOPE = 1.0  # levels per pixel
_OVER_GRAIN = 1.6  # an edge is so much steeper than the table's grain in its direction
_GRAIN_PERCENTILE = 75  # steeper slopes in the outer part of a photo are edges of things
_LEAST_ACROSS_TO_ALONG = 2.0  # at an edge, the colour changes so much faster across it than along it
_FRAME_SUPPORT = 0.7  # for a side on the photo's frame, where no edge can show


@dataclass(frozen=True)
class SmallPhoto:
    lab: Array  # lightness, green to red, blue to yellow; each in levels of 255
    slope_x: Array
    slope_y: Array
    slope: Array  # how fast the colour changes, in any direction
    grain: Array  # a 2 x 2 matrix G: on the table, the usual slope in the direction d is the root of d G d

    @classmethod
    def of(cls, rgb: Array) -> "SmallPhoto":
        lab = cv2.GaussianBlur(cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab).astype(np.float32), (0, 0), _BLUR)
        slope_x = cv2.Sobel(lab, cv2.CV_32F, 1, 0, scale=1 / 8)
        slope_y = cv2.Sobel(lab, cv2.CV_32F, 0, 1, scale=1 / 8)
        slope = np.hypot(colour_length(slope_x), colour_length(slope_y))
        table = outer_part(slope.shape)
        table &= slope <= np.percentile(slope[table], _GRAIN_PERCENTILE)
        samples = np.stack([slope_x[table].ravel(), slope_y[table].ravel()])
        return cls(lab, slope_x, slope_y, slope, samples @ samples.T / int(table.sum()))

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.slope.shape)


def outer_part(photo_shape: tuple[int, ...]) -> Array:
    """Where the table is most likely to show, before any card is known."""
    rim = max(photo_shape) // 20
    mask = np.ones(photo_shape[:2], bool)
    mask[rim:-rim, rim:-rim] = False
    return mask


def colour_length(colours: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("...c,...c->...", colours, colours)))


def _masks(photo: SmallPhoto) -> Iterator[Array]:
    lightness, *colours = cv2.split(photo.lab)
    for level in _LIGHTNESS_LEVELS:
        yield lightness > level
        yield lightness <= level
    table = np.median(photo.lab[outer_part(photo.shape)][::7], axis=0)
    for channel, usual in zip(colours, table[1:], strict=True):
        for offset in _COLOUR_OFFSETS:
            yield channel > usual + offset if offset > 0 else channel < usual + offset
    # Lightness counts for less, since lamps and shadows change it.
    distance = colour_length((photo.lab - table) * np.array([0.3, 1, 1], np.float32))
    for level in _TABLE_DISTANCES:
        yield distance > level
    for slope in _SLOPES:
        yield photo.slope > slope


def _contours(photo: SmallPhoto) -> Iterator[Array]:
    """The outlines of regions, and of the holes in them, that are long enough to go round a card."""
    least_points = 3 * np.sqrt(_LEAST_AREA * photo.slope.size)
    for mask in _masks(photo):
        found = cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        yield from (contour for contour in found if len(contour) >= least_points)


def _quad_round(contour: Array, least_area: float) -> Array | None:
    contour_area = cv2.contourArea(contour)
    if contour_area < _LEAST_CONTOUR_FILL * least_area:
        return None
    hull = cv2.convexHull(contour)
    hull_area = cv2.contourArea(hull)
    if len(hull) < 4 or hull_area < least_area or contour_area < _LEAST_CONTOUR_FILL * hull_area:
        return None
    corners = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(-1, 2)
    if len(corners) != 4 or hull_area < _LEAST_HULL_FILL * cv2.contourArea(corners):
        return None
    return corners + 0.5


def without_repeats(many: Array) -> Array:
    _, firsts = np.unique(np.round(many.reshape(-1, 8) / _SAME_CORNER), axis=0, return_index=True)
    return np.asarray(many[np.sort(firsts)])


def possible_cards(photo: SmallPhoto) -> Array:
    """The contours that four corners fit, and that could be a card in perspective."""
    fitted = (_quad_round(contour, _LEAST_AREA * photo.slope.size) for contour in _contours(photo))
    many = np.array([quads.from_top_left(corners) for corners in fitted if corners is not None]).reshape(-1, 4, 2)
    many = without_repeats(many[quads.area(many) >= _LEAST_AREA * photo.slope.size])
    is_square_enough = np.abs(quads.corner_cosines(many)).max(axis=1) < _MOST_COSINE
    # A card may lie in a corner of the scanner, but what has three sides on the frame is a band of lid or floor.
    is_inside = quads.sides_on_frame(many, photo.shape).sum(axis=1) <= 2
    return np.asarray(many[is_square_enough & is_inside])


def _edge_shares(many: Array, photo: SmallPhoto, places: Array) -> Array:
    """For each side of each quad, the share of these places along it at which an edge runs in its direction."""
    vectors = quads.sides(many)[:, :, None]
    along = (vectors / quads.lengths(vectors)[..., None]).astype(np.float32)
    across = along[..., ::-1] * np.array([1, -1], np.float32)
    points = (many[:, :, None] + vectors * places[:, None] - 0.5).astype(np.float32)
    grain = np.sqrt(np.abs(((across @ photo.grain) * across).sum(axis=3)))
    least_slope = np.maximum(_LEAST_SLOPE, _OVER_GRAIN * grain)
    best = np.zeros((len(many), 4))
    for shift in _SHIFTS if len(many) else ():
        shifted = (points + shift * across).reshape(len(many), -1, 2)
        slope_x, slope_y = (
            cv2.remap(slope, shifted[..., 0], shifted[..., 1], cv2.INTER_LINEAR).reshape(len(many), 4, -1, 3)
            for slope in (photo.slope_x, photo.slope_y)
        )
        change_across = colour_length(slope_x * across[..., :1] + slope_y * across[..., 1:])
        change_along = colour_length(slope_x * along[..., :1] + slope_y * along[..., 1:])
        is_edge = change_across > np.maximum(least_slope, _LEAST_ACROSS_TO_ALONG * change_along)
        best = np.maximum(best, is_edge.mean(axis=2))
    return best


def side_support(many: Array, photo: SmallPhoto) -> Array:
    """For each side of each quad, the share of its length along which the photo has an edge in its direction."""
    return np.where(quads.sides_on_frame(many, photo.shape), _FRAME_SUPPORT, _edge_shares(many, photo, _SAMPLES_ALONG))


def running_on(many: Array, photo: SmallPhoto) -> Array:
    """For each quad, how much of its edges goes on past the corners, as a table's pattern does."""
    return np.asarray(_edge_shares(many, photo, _SAMPLES_PAST_ENDS).mean(axis=1))


# What the table looks like, learnt from the strip round the cards that were found.

_STRIP_FROM, _STRIP_TO = 0.015, 0.09  # card widths from an edge: past its blur, and within a gap of 7 mm
_LIGHTNESS_PER_BIN, _COLOUR_PER_BIN = 16, 4  # levels of 255. Shade moves the lightness most
_COLOUR_BINS = 256 // _COLOUR_PER_BIN
# One more bin of lightness keeps black and white from being neighbours.
_BINS = (256 // _LIGHTNESS_PER_BIN + 1, _COLOUR_BINS, _COLOUR_BINS)
_BORDER = 0.05  # card widths, as on a Magic card
_RARE = 0.01  # of the table, in a colour's bin and those next to it. Chosen by eye

# Bare table within an outline. Chosen by eye, with one or two cards on planks and on checked cloth.
_BAND_CELLS = 50  # along each side of an outline
_BAND = slice(1, 4)  # of those cells, inwards from a side
_MOST_FOREIGN_IN_BAND = 0.25
_RUNNING_ON = 0.5
_LEAST_THING = 0.4  # of an outline: the part whose colours are foreign

# From a card that is mostly covered to a heap of twelve; the others were chosen by eye.
_LEAST_LEFT_OVER, _MOST_LEFT_OVER = 0.3, 12  # in card areas
_MOST_LEFT_OVER_AT_FRAME = 1.2  # anything larger there is the floor or the lid
_SHARP_SLOPE = 5  # levels per pixel
_NEARBY_PIXELS = 7
_LEAST_THICKNESS = 0.3  # in card widths


def strip_round(cards: Sequence[Quad], photo_shape: tuple[int, ...]) -> Array:
    near = quads.mask_of((quads.grown(card, _STRIP_TO) for card in cards), photo_shape)
    on_cards = quads.mask_of((quads.grown(card, _STRIP_FROM) for card in cards), photo_shape)
    return np.asarray(near & ~on_cards)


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
    without_border = quads.grown(quad, -_BORDER)
    return float(quads.straightened(mask.view(np.uint8), without_border, (24, 24), cv2.INTER_NEAREST).mean())


def take_in_table(many: Array, foreign: Array, photo: SmallPhoto) -> Array:
    """Whether each quad holds a thing, but reaches past it over bare table, to a line of the pattern or the frame."""
    on_frame = quads.sides_on_frame(many, photo.shape)
    span_photo = np.asarray((on_frame[:, :2] & on_frame[:, 2:]).any(axis=1))  # as a plank does, whatever lies on it
    in_corner = (on_frame.sum(axis=1) == 2) & ~span_photo  # as a print does that was pushed there on a scanner
    runs_on = _edge_shares(many, photo, _SAMPLES_PAST_ENDS) >= _RUNNING_ON
    are_not_own = (runs_on | on_frame) & ~in_corner[:, None]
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


def stray_print(photo: SmallPhoto, foreign: Array, cards: Sequence[Quad], others: Sequence[Quad]) -> float:
    """How much print lies on the table, outside the cards and the other known things. One card's worth is 1."""
    ink = foreign & (photo.slope > _SHARP_SLOPE)
    on_cards = ink & quads.mask_of((quads.grown(card, -_BORDER) for card in cards), photo.shape)
    known = quads.mask_of((quads.grown(quad, _STRIP_TO) for quad in (*cards, *others)), photo.shape)
    outside = ink & ~known & ~outer_part(photo.shape)
    return float(len(cards) * outside.sum() / max(on_cards.sum(), 1))

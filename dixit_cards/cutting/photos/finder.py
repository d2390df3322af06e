"""Finding the cards on a photo or scan.

1. `shapes` lists what may be a card, on a small copy.
2. `outlines` keeps those that are, and finds the rest from the plane and the size that they share.
3. `lines` measures what runs along each outline on the photo itself, and `edges` picks the exact edges from that.

`propose` makes a cut of each card, and a doubt wherever the evidence disagrees with itself.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image

from dixit_cards.cutting.cuts import Cut, Doubt, LeftOut, Page, Proposal
from dixit_cards.cutting.found import Skipped, Why
from dixit_cards.cutting.photos import quads
from dixit_cards.cutting.photos.edges import LEAST_FOR_COMMON_SIZE, CardEdges, card_edges, trusted_size
from dixit_cards.cutting.photos.outlines import CLEAR_SIDE_SUPPORT, CLEAR_SUPPORT, DIXIT_SHAPE, rough_cards
from dixit_cards.cutting.photos.quads import Array, Plane, Quad, fit_plane
from dixit_cards.cutting.photos.shapes import SmallPhoto, TableColours, colour_length, side_support, strip_round
from dixit_cards.cutting.rects import in_reading_order
from dixit_cards.geometry import Rect, Size
from dixit_cards.text import ranges

_SMALL_SIDE = 800  # pixels; each of 40 cards is then about 60 wide
_LEAST_SIDE = 64  # so one such card fits

# How far a card may be from the common size before its edges are chosen anew. Chosen by eye.
_MOST_USUAL_MISFIT = 0.03  # if half the cards are further from the common size, it cannot be trusted
_TOLERATED_MISFITS = 3  # times the usual misfit
_MANY_CARDS = 12
_SIZE_TOLERANCES = (0.006, 0.03)  # in card widths, from a flatbed to a wide lens and bent cards

_GOAL = 0.02  # the share by which a cut may miss its card
_SAME_SHAPE = 2 * _GOAL  # the misfit up to which a card gets the common shape
_MOST_BENT = 0.12  # the cosine of a corner. Bent cards on real photos had up to 0.093

# A shape that is near enough to Dixit's, or to a square, is taken for it. The tolerances were chosen by eye.
_SQUATTEST_DIXIT = 1.44  # anything less is nearer to a poker card's 1.4
_LEAST_SHAPE_TOLERANCE, _MOST_SHAPE_TOLERANCE = 0.02, 0.07
_TOLERANCE_PER_DEGREE = 0.005  # of tilt, since no lens is quite like the model

_ALIGNED = 0.8  # how well the cards' directions must agree, from 0 to 1, for rows to follow them: within 10 degrees


@dataclass(frozen=True)
class SeenCard:
    corners: Quad
    shape: float  # its true long side in short sides
    lies_sideways: bool
    misfit: float  # how far it is from a rectangle of the common size, as a share
    support: Array  # the share of each side that shows
    is_lopsided: bool  # its exact edges take in a band on some sides of its rough outline, and not on others


@dataclass(frozen=True)
class Findings:
    cards: list[SeenCard]  # in reading order
    left_over: list[Quad]  # things that may be cards, but have no clear outline
    tilt_degrees: float = 0.0
    may_hide_cards: bool = False


def _shrunk(pixels: Array, longer_side: int) -> Array:
    """A copy whose longer side is at most so long."""
    scale = min(1.0, longer_side / max(pixels.shape[:2]))
    size = (max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale)))
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] % 2 == pixels.shape[1] % 2 == 0:
        pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)  # halving is much quicker
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def _true_shape(measured: float, plane: Plane) -> float:
    tolerance = min(max(_TOLERANCE_PER_DEGREE * plane.tilt_degrees, _LEAST_SHAPE_TOLERANCE), _MOST_SHAPE_TOLERANCE)
    if measured - 1 <= tolerance:
        return 1.0
    is_dixit = measured >= _SQUATTEST_DIXIT and abs(measured / DIXIT_SHAPE - 1) <= tolerance
    return DIXIT_SHAPE if is_dixit else measured


def _common_shape(usual: Array, plane: Plane, photo_shape: tuple[int, ...]) -> float:
    short, long = plane.card_size
    shape = _true_shape(float(long / short), plane)
    if shape != DIXIT_SHAPE and len(usual) >= LEAST_FOR_COMMON_SIZE:
        short, long = fit_plane(usual, photo_shape, may_be_edited=True).card_size
        if abs(long / short / DIXIT_SHAPE - 1) <= _LEAST_SHAPE_TOLERANCE:
            return DIXIT_SHAPE
    return shape


def _seen_card(corners: Quad, plane: Plane, common_shape: float, support: Array, edges: CardEdges) -> SeenCard:
    flat = plane.on_table(corners)
    short, long = quads.short_and_long(flat)
    misfit, size_error = float(plane.misfit(corners)), float(plane.size_error(flat))
    if size_error < _GOAL and support.min() >= CLEAR_SUPPORT and misfit < _MOST_BENT:
        misfit = size_error  # a bent card looks skewed, but keeps the lengths of its sides
    shape = common_shape if misfit < _SAME_SHAPE else _true_shape(float(long / short), plane)
    return SeenCard(corners, shape, shape != 1 and quads.lies_sideways(flat), misfit, support, edges.is_lopsided)


def _in_rows(cards: list[SeenCard], plane: Plane) -> list[SeenCard]:
    """Rows are those on the table, even if the camera was held askew."""
    tops = quads.sides(plane.on_table(np.array([card.corners for card in cards])))[:, 0]
    # Four times an angle is the same for a card that is turned by a quarter.
    mean_direction = np.exp(4j * np.arctan2(tops[:, 1], tops[:, 0])).mean()
    angle = np.angle(mean_direction) / 4 if abs(mean_direction) > _ALIGNED else 0.0

    def box(card: SeenCard) -> Rect:
        flat = quads.turned(plane.on_table(card.corners), -angle)
        return Rect(*flat.min(axis=0), *flat.max(axis=0))

    return in_reading_order(cards, box)


def find_cards(pixels: Array) -> Findings:
    """`pixels` is the photo in RGB."""
    small = _shrunk(pixels, _SMALL_SIDE)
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
    if len(usual) >= LEAST_FOR_COMMON_SIZE and usual_misfit < _MOST_USUAL_MISFIT:
        # The more cards there are, the surer their common size is.
        misfits = _TOLERATED_MISFITS * np.sqrt(LEAST_FOR_COMMON_SIZE / min(len(usual), _MANY_CARDS))
        tolerance = float(np.clip(misfits * usual_misfit, *_SIZE_TOLERANCES))
        plane = replace(plane, card_size=trusted_size(usual_edges, plane))
        usual = [card.outline_of_size(plane, tolerance) for card in usual_edges]
        plane = fit_plane(np.array(usual), pixels.shape)
    exact = np.array(usual + [card.outline() for card in odd_edges])
    shape = _common_shape(np.array(usual), plane, pixels.shape)
    supports = side_support(exact / scale, photo)
    cards = [
        _seen_card(corners, plane, shape, support, its_edges)
        for corners, support, its_edges in zip(exact, supports, edges, strict=True)
    ]
    left_over = [quad * scale for quad in rough.left_over]
    return Findings(_in_rows(cards, plane), left_over, plane.tilt_degrees, rough.may_hide_cards)


# Cuts. Lengths are in card widths.

_TRIM, _TRIM_PIXELS = 0.003, 1.0  # together cut off each side: the usual error of an edge, and its blur
_RADII = np.arange(0.015, 0.1, 0.0025)  # that a round corner may have: 1 to 8 mm on a Dixit card
_ARC_ANGLES = np.radians(np.linspace(20, 70, 9))
_ARC_STEP = 2 * _TRIM  # to either side of an arc, where the colours are compared
# These four were chosen by eye.
_LEAST_ARC_SHARE = 0.3  # of the contrast between table and card at a corner, that must show across its arc
_LEAST_CONTRAST = 12  # levels of 255; a corner with less tells nothing
_NEAR_PEAK = 0.8
_RADIUS_MARGIN = 0.015  # so that no table is left in a corner


def _arc_shares(pixels: Array, card: SeenCard) -> Iterator[Array]:
    """For each corner that stands out from the table, how much of that contrast shows across an arc of each radius."""
    size = (card.shape, 1) if card.lies_sideways else (1, card.shape)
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


def _corner_radius(pixels: Array, cards: Sequence[SeenCard]) -> float:
    """That of the cards on one photo, in card widths; 0 if their corners are square."""
    shares = [share for card in cards for share in _arc_shares(pixels, card)]
    if not shares:
        return 0.0
    usual = np.mean(shares, axis=0)
    near_peak = _NEAR_PEAK * usual.max()
    if usual.max() < _LEAST_ARC_SHARE or usual[0] > near_peak:
        return 0.0
    return float(np.average(_RADII, weights=(usual - near_peak).clip(0)))


def _cuts(pixels: Array, cards: Sequence[SeenCard], size: Size) -> Iterator[Cut]:
    """Each card as it lies, which may be sideways."""
    radius = _corner_radius(pixels, cards)
    radius_per_cent = 100 * (radius + _RADIUS_MARGIN) if radius else 0
    for card in cards:
        trim = _TRIM + _TRIM_PIXELS / quads.short_and_long(card.corners)[0]
        cut = Cut.at(quads.grown(card.corners, -trim), size, card.shape, radius_per_cent)
        yield replace(cut, shape=1 / card.shape) if card.lies_sideways else cut


# Doubts. The figures come from the real photos that docs/measurements.md names.

LAY_APART = "Lay the cards a few millimetres apart, on a plain background that differs from their edges"
_LEAVE_ROOM = "Leave room round the cards"
_IF_ONE_CARD = "If the picture is one card already, leave out --scan"

_WHOLE_PHOTO = 0.8  # of its area. Chosen by eye; a lone card on a table filled up to 0.62
_MOST_SCRAPS = 0.3  # of a picture's area: what the shapes in one card's art cover, if they are taken for cards
_USUAL_SHAPES = (1.35, 1.9)  # the long side in short sides. Two Dixit cards side by side make 1.33
_OTHER_SIZE = 0.06  # the misfit of a card that lacks a border. Flat cards that were cut rightly had up to 0.05
_TOUCHING = 0.005  # card widths between two outlines: the error of two edges
_STEEP_DEGREES = 38  # the manual asks for 30, and a lens that is unlike the model adds some

# A border is looked for on a copy of the card and its surroundings, whose rows are counted inwards from a side.
_CARD_ROWS, _BORDER_PIECES = 200, 20  # a card's width, and the pieces of a side
_OUTSIDE_ROWS, _WIDEST_BORDER_ROWS = 5, 20
_BESIDE_EDGE = slice(2, 5)  # past the blur of the edge, and within the thinnest border
# In levels of 255: of 36 settings, the one that best parts wrong cuts from right ones on real and composed photos.
_SAME_COLOUR, _PLAIN, _OTHER_COLOUR = 25, 40, 90
_MOSTLY = 0.8  # of a side's pieces. Chosen by eye


def _top_colours(picture: Array) -> tuple[Array, Array, bool]:
    """The colours just outside and inside the top side, and whether the second is that of a plain band."""
    rows = _OUTSIDE_ROWS + _WIDEST_BORDER_ROWS
    fine = picture[:rows, rows:-rows].astype(np.float32)
    strip = cv2.resize(fine, (_BORDER_PIECES, rows), interpolation=cv2.INTER_AREA)
    outwards, inwards = strip[:_OUTSIDE_ROWS][::-1], strip[_OUTSIDE_ROWS:]
    outside, inside = (np.median(part[_BESIDE_EDGE], axis=(0, 1)) for part in (outwards, inwards))
    gaps = colour_length(inwards - inside)
    is_plain = (gaps[_BESIDE_EDGE] < _PLAIN).mean() > _MOSTLY
    ends_in_a_line = (gaps[_BESIDE_EDGE.stop :] > _OTHER_COLOUR).mean(axis=1).max() > _MOSTLY
    return outside, inside, bool(is_plain and ends_in_a_line)


def _has_uneven_border(pixels: Array, card: SeenCard) -> bool:
    """Whether a plain band lies inside the cut on one side, and outside it on another. It is border or table."""
    size = (_CARD_ROWS + 2 * _OUTSIDE_ROWS, round(_CARD_ROWS * card.shape) + 2 * _OUTSIDE_ROWS)
    outline = quads.grown(card.corners, _OUTSIDE_ROWS / _CARD_ROWS)
    picture = quads.straightened(pixels, outline, size[::-1] if card.lies_sideways else size)
    sides = [_top_colours(np.rot90(picture, side)) for side in range(4)]
    bands = [inside for _, inside, is_band in sides if is_band]
    return any(
        colour_length(outside - band) < _SAME_COLOUR and colour_length(inside - band) > _OTHER_COLOUR
        for band in bands
        for outside, inside, _ in sides
    )


def _doubts(name: str, findings: Findings, pixels: Array) -> Iterator[Doubt]:
    cards = findings.cards
    frame = quads.rectangle(pixels.shape[1], pixels.shape[0])
    shares = [quads.area(card.corners) / quads.area(frame) for card in cards]
    other_size = _OTHER_SIZE / 2 if len(cards) == 2 else _OTHER_SIZE  # the common size of two lies halfway
    alike = [card for card in cards if card.misfit < other_size]

    def which(is_meant: Callable[[SeenCard], object]) -> str:
        return _names(name, [bool(is_meant(card)) for card in cards])

    def has_usual_shape(card: SeenCard) -> bool:
        return _USUAL_SHAPES[0] < card.shape < _USUAL_SHAPES[1]

    def is_unsure(card: SeenCard) -> bool:
        """Cards of one size vouch for each other. One or two must look like cards, and lie alone."""
        return len(alike) < LEAST_FOR_COMMON_SIZE and (not has_usual_shape(card) or bool(findings.left_over))

    def is_guessed(card: SeenCard) -> bool:
        """It takes two sides to place a card. A scanner's frame stands in for one."""
        return bool(((card.support >= CLEAR_SUPPORT) | quads.sides_on_frame(card.corners, pixels.shape)).sum() < 2)

    def is_whole(card: SeenCard) -> bool:
        return len(alike) >= LEAST_FOR_COMMON_SIZE and card.misfit < _GOAL and card.support.min() >= CLEAR_SUPPORT

    def overlaps(card: SeenCard) -> bool:
        """The cut of a partly covered card ends at the one on top, so touching counts unless both show whole."""
        near, well_inside = (quads.grown(card.corners, margin) for margin in (_TOUCHING, -_GOAL))
        others = (other for other in cards if other is not card)
        pairs = [(well_inside if is_whole(card) and is_whole(other) else near, other.corners) for other in others]
        pairs += [(near, thing) for thing in findings.left_over if not quads.on_frame(thing, pixels.shape).any()]
        return any(quads.shared_area(*pair) > 0 for pair in pairs)

    def is_uneven(card: SeenCard) -> bool:
        """Without a common size, a card's only second witness is its rough outline."""
        return (len(alike) < LEAST_FOR_COMMON_SIZE and card.is_lopsided) or _has_uneven_border(pixels, card)

    def is_cut_off(card: SeenCard) -> bool:
        return bool(quads.shared_area(card.corners, frame) < (1 - _GOAL) * quads.area(card.corners))

    if max(shares) > _WHOLE_PHOTO:
        ways = (_IF_ONE_CARD, "If it is a sheet, use --grid COLSxROWS")
        yield Doubt(f"{name}: its one card is nearly the whole picture", ways)
    if which(is_unsure) and sum(shares) < _MOST_SCRAPS:
        yield Doubt(f"{name}: what was found may be scraps of a picture, not cards", (_IF_ONE_CARD, LAY_APART))
    elif len(cards) == 1 and shares[0] <= _WHOLE_PHOTO and not has_usual_shape(cards[0]):
        yield Doubt(f"{name}: its one card has an odd shape, so it may be several that touch", (LAY_APART,))
    if names := which(lambda card: card.misfit >= other_size):
        yield Doubt(f"{names}: the cards are of unlike sizes, so this may be something else", (LAY_APART,))
    if names := which(is_guessed):
        yield Doubt(f"{names}: its outline hardly shows, so it may be no card", (LAY_APART,))
    fading = sum(card.support.min() < CLEAR_SIDE_SUPPORT for card in cards)
    if findings.may_hide_cards or fading > max(1, len(cards) / 2):
        yield Doubt(f"{name}: most cards fade into the background, so others may have been missed", (LAY_APART,))
    if names := which(overlaps):
        yield Doubt(f"{names}: cards that touch or overlap may be cut wrongly", (LAY_APART,))
    if names := which(is_cut_off):
        yield Doubt(f"{names}: cards that run off the picture are cut off", (_LEAVE_ROOM,))
    if names := which(is_uneven):
        yield Doubt(f"{names}: the border differs from side to side, so part of it may be cut off", (LAY_APART,))


def _names(photo_name: str, are_meant: Sequence[bool]) -> str:
    """Such as "table.jpg#1-3, 5". Empty if no card is meant."""
    numbers = ranges(number for number, is_meant in enumerate(are_meant, 1) if is_meant)
    return f"{photo_name}#{numbers} (counted row by row on that photo)" if numbers else ""


def _place(outline: Quad, size: Size) -> str:
    """Which ninth of the photo holds its middle, such as "top right"."""
    column, row = (3 * outline.mean(axis=0) / size).clip(0, 2).astype(int)
    return f"{('top', 'middle', 'bottom')[row]} {('left', 'centre', 'right')[column]}"


def _why_left_out(outline: Quad, size: Size) -> str:
    thing = f"something at the {_place(outline, size)}"
    if quads.on_frame(outline, (int(size.height), int(size.width))).any():
        return f"{thing} runs off the picture, perhaps a card that is cut off. {_LEAVE_ROOM}"
    return f"{thing} has no clear outline, perhaps cards that touch or overlap. {LAY_APART}"


# A whole photo

_BAND_ROWS = 256


def _pixels_of(image: Image.Image) -> Array:
    """In RGB. Copying a band at a time needs half the memory that `np.asarray` does."""
    pixels = np.empty((image.height, image.width, 3), np.uint8)
    for top in range(0, image.height, _BAND_ROWS):
        band = image.crop((0, top, image.width, min(top + _BAND_ROWS, image.height)))
        pixels[top : top + _BAND_ROWS] = np.asarray(band.convert("RGB"))
    return pixels


def propose(page: Page, image: Image.Image, keep_landscape: bool = False) -> Proposal:
    """A card that lies sideways is stood up, unless `keep_landscape` says that it is a picture to crop a card from."""
    pixels, size = _pixels_of(image), Size(*image.size)
    findings = find_cards(pixels)
    if not findings.cards:
        reason = f"no card found on it. {LAY_APART}. {_IF_ONE_CARD}"
        return Proposal([page], skipped=[Skipped(page.name, reason, Why.NO_CARD)])

    are_turned = [card.lies_sideways and not keep_landscape for card in findings.cards]
    as_they_lie = _cuts(pixels, findings.cards, size)
    cuts = tuple(cut.turned(1) if is_turned else cut for cut, is_turned in zip(as_they_lie, are_turned, strict=True))
    left_out = tuple(LeftOut(Cut.at(outline, size)) for outline in findings.left_over)
    warnings = []
    if names := _names(page.name, are_turned):
        warnings.append(
            f"{names}: lay sideways, so turned upright. `dixit rotate SET CARDS --by 180` mends any that is upside "
            "down. For landscape prints, use --crop."
        )
    if findings.tilt_degrees > _STEEP_DEGREES:
        warnings.append(
            f"{page.name}: taken at a steep angle, so the cards may be stretched. Hold the camera above them."
        )
    reasons = dict.fromkeys(_why_left_out(outline, size) for outline in findings.left_over)
    return Proposal(
        [replace(page, cuts=cuts, left_out=left_out)],
        list(_doubts(page.name, findings, pixels)),
        warnings,
        [Skipped(page.name, reason, Why.LEFT_OUT) for reason in reasons],
    )

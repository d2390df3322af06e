"""Cutting a photo or scan into its cards, with a warning wherever a cut is doubtful.

Each card comes out straight, with no table on it, and as bright as its neighbours.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from dixit_cards.cutting.found import Found, Remark, Skipped, Why, Yielded
from dixit_cards.cutting.photos import quads
from dixit_cards.cutting.photos.finder import Findings, SeenCard, find_cards, shrunk
from dixit_cards.cutting.photos.outlines import DIXIT_SHAPE
from dixit_cards.cutting.photos.quads import Array, Quad
from dixit_cards.cutting.photos.shapes import colour_length, strip_round
from dixit_cards.pictures.orientation import turned
from dixit_cards.text import counted, listed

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


# Warnings, in the words that both `import` and `identify` use

LAY_APART = "Lay the cards a few millimetres apart, on a plain background that differs from their edges"
_LEAVE_ROOM = "Leave room round the cards"

_WHOLE_PHOTO = 0.8  # of its area
_MOST_SCRAPS = 0.3  # of a picture's area: what the shapes in one card's art cover, if they are taken for cards
_USUAL_SHAPES = (1.35, 1.9)  # the long side in short sides. Two Dixit cards side by side make 1.33
_TOUCHING = 0.005  # card widths between two outlines
_STEEP_DEGREES = 38


@dataclass(frozen=True)
class Advice:
    """The sentences that depend on the command, each without its full stop."""

    see_cuts: str
    if_one_card: str  # for a picture that is a card, and no photo of one
    if_sheet: str  # for a picture that cards fill without a gap


def _has_odd_shape(card: SeenCard) -> bool:
    return not _USUAL_SHAPES[0] < card.shape < _USUAL_SHAPES[1]


def _touches_another(card: SeenCard, cards: Sequence[SeenCard]) -> bool:
    """The cut of a partly covered card ends at the card on top of it, so this finds overlaps too."""
    reach = quads.grown(card.corners, _TOUCHING)
    return any(quads.shared_area(reach, other.corners) > 0 for other in cards if other is not card)


def _are_scraps(cards: Sequence[SeenCard], photo_area: int) -> bool:
    doubtful = [card for card in cards if _has_odd_shape(card) or not card.is_clear or not card.has_usual_size]
    covered = sum(float(quads.area(card.corners)) for card in cards)
    return len(doubtful) > len(cards) / 2 and covered < _MOST_SCRAPS * photo_area


def doubts(name: str, findings: Findings, photo_shape: tuple[int, ...], advice: Advice) -> Iterator[str]:
    """Each warning begins with the photo's name, or with that of its cards, such as table.jpg#2."""
    cards, photo_area = findings.cards, photo_shape[0] * photo_shape[1]

    def which(is_meant: Callable[[SeenCard], object]) -> str:
        numbers = [f"#{number}" for number, card in enumerate(cards, 1) if is_meant(card)]
        return f"{name}{listed(numbers)} (counted row by row on that photo)" if numbers else ""

    if _are_scraps(cards, photo_area):
        yield f"{name}: what was found may be scraps of a picture, not cards. {advice.if_one_card}."
    if which(lambda card: quads.area(card.corners) > _WHOLE_PHOTO * photo_area):
        yield f"{name}: its one card is nearly the whole picture. {advice.if_one_card}. {advice.if_sheet}."
    elif names := which(lambda card: quads.on_frame(card.corners, photo_shape).any()):
        yield f"{names}: cards that reach the picture's edge may be cut off. {_LEAVE_ROOM}."
    if names := which(lambda card: not card.has_usual_size):
        yield f"{names}: the cards are of unlike sizes, so this may be something else. {advice.see_cuts}."
    if names := which(_has_odd_shape):
        yield f"{names}: an odd shape for a card. Part of a card, or cards that touch? {advice.see_cuts}. {LAY_APART}."
    if names := which(lambda card: _touches_another(card, cards)):
        yield f"{names}: cards that touch or overlap may be cut wrongly. {advice.see_cuts}. {LAY_APART}."
    if names := which(lambda card: not card.is_clear):
        yield f"{names}: edges that are hard to see may be cut wrongly. {advice.see_cuts}. {LAY_APART}."
    if findings.tilt_degrees > _STEEP_DEGREES:
        yield f"{name}: taken at a steep angle, so the cards may come out stretched. Hold the camera above them."


def _place(outline: Quad, photo_shape: tuple[int, ...]) -> str:
    """Which ninth of the photo holds its middle, such as "top right"."""
    column, row = (3 * outline.mean(axis=0) / photo_shape[1::-1]).clip(0, 2).astype(int)
    return f"{('top', 'middle', 'bottom')[row]} {('left', 'centre', 'right')[column]}"


def why_left_over(findings: Findings, photo_shape: tuple[int, ...], advice: Advice) -> Iterator[str]:
    """For each thing that was not taken for a card: where it lies, and what may help. There is no full stop."""
    places = [_place(outline, photo_shape) for outline in findings.left_over]
    for index, (outline, place) in enumerate(zip(findings.left_over, places, strict=True)):
        thing = f"something at the {place}"
        if places.count(place) > 1:
            thing += f" ({places[: index + 1].count(place)} of {places.count(place)} there)"
        if quads.on_frame(outline, photo_shape).any():
            yield f"{thing} runs off the picture, perhaps a card that is cut off. {advice.see_cuts}. {_LEAVE_ROOM}"
        else:
            yield f"{thing} has no clear outline, perhaps cards that touch or overlap. {advice.see_cuts}. {LAY_APART}"


# A whole photo

_ADVICE = Advice(
    see_cuts="--preview FILE shows the cuts",
    if_one_card="If the picture is one card already, leave out --scan",
    if_sheet="If it is a sheet, use --grid COLSxROWS",
)
_BAND_ROWS = 256


def pixels_of(image: Image.Image) -> Array:
    """In RGB. Copying a band at a time needs half the memory that `np.asarray` does."""
    pixels = np.empty((image.height, image.width, 3), np.uint8)
    for top in range(0, image.height, _BAND_ROWS):
        band = image.crop((0, top, image.width, min(top + _BAND_ROWS, image.height)))
        pixels[top : top + _BAND_ROWS] = np.asarray(band.convert("RGB"))
    return pixels


def _outline(quad: Quad) -> tuple[tuple[float, float], ...]:
    return tuple((float(x), float(y)) for x, y in quad)


def cut_scan(name: str, image: Image.Image, lossy: bool) -> Iterator[Yielded]:
    pixels = pixels_of(image)
    findings = find_cards(pixels)
    if not findings.cards:
        yield Skipped(name, f"no card found on it. {LAY_APART}. {_ADVICE.if_one_card}", Why.NO_CARD)
        return
    for doubt in doubts(name, findings, pixels.shape, _ADVICE):
        yield Remark(doubt)
    if sideways := sum(card.lies_sideways for card in findings.cards):
        mend = "`dixit rotate SET CARDS --by 180` turns them"
        yield Remark(f"{name}: {counted(sideways, 'card')} lay sideways and may be upside down. {mend}.")
    for shape, reason in zip(findings.left_over, why_left_over(findings, pixels.shape, _ADVICE), strict=True):
        yield Skipped(name, reason, Why.LEFT_OUT, outline=_outline(shape))
    pictures = card_pictures(pixels, findings.cards)
    for number, (card, picture) in enumerate(zip(findings.cards, pictures, strict=True), 1):
        upright = turned(picture, 1) if card.lies_sideways else picture
        yield Found(f"{name}#{number}", upright, lossy, outline=_outline(card.corners))

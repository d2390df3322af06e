"""What a scanner leaves round a card's art: a thin stripe of its lid, and the lid again at round corners.

A digital photo also changes from its edge inwards, but both ways, and no more there than a little further in.
A rim changes one way only, along much of a side, and only at the very edge.
"""

import math
from itertools import product
from operator import mul
from typing import NamedTuple

from PIL import Image

from dixit_cards.geometry import Rect, Size
from dixit_cards.pictures.orientation import turned

_LEAST_SIDE_PX = 30
MEASURED_PX = 800  # on the shorter side: a tenth of a millimetre to the pixel

# As shares of the shorter side, of which 0.0125 is a millimetre.
_WIDEST_STRIPE = 0.026
_NARROWEST_BORDER = 0.014  # white all round, and this wide on some side, is a border that belongs to the card
_ART_DEPTH = 0.035  # from here on there is art, even beside a stripe
_CORNER_LENGTH = 0.07  # round corners end before this

_SOFT_SIDE_PX = 2  # over which a stripe fades into the art
_PLACES, _THUMBNAIL_PLACES = 32, 14  # along each side

# Brightness, in levels of 255.
_LUMA = (0.299, 0.587, 0.114)  # the weights of red, green and blue, as Pillow has them
_WHITE = 200
_CLEAR_STEP = 30
_FAINT_STEP = 10  # a stripe of a fifth of a millimetre lightens a thumbnail's outermost pixel by more

_LIGHT_SHARE = 0.3  # of a side. The stripe beside a card that lay askew is a wedge, and light art hides some of it.
_MOST_OF_A_SIDE = 0.8
_CHANCE_SHARE = 0.25  # of the steps that speak for a stripe: no more may speak against it


class Rim(NamedTuple):
    art: Rect  # the picture without its white stripes, in pixels
    is_ragged: bool  # round corners or a dark edge are left within `art`, and bleed must not repeat them


class _Place(NamedTuple):
    """One place on a side."""

    levels: bytes  # the brightness from the edge inwards
    edge: int
    art: int
    further_in: int  # as far from `art` as that is from the edge


def _depth_px(shorter_side_px: int) -> int:
    return max(2, round(_ART_DEPTH * shorter_side_px))


def _places_on_left(strip: Image.Image, shorter_side_px: int, scale: float, count: int) -> list[_Place]:
    depth = _depth_px(shorter_side_px)
    width, margin = 2 * depth + 1, _CORNER_LENGTH * shorter_side_px / scale
    places = strip.resize((strip.width, count), Image.Resampling.BOX, (0, margin, strip.width, strip.height - margin))
    band = places.resize((width, count), Image.Resampling.HAMMING, (0, 0, width / scale, count)).tobytes()
    rows = (band[start : start + width] for start in range(0, len(band), width))
    return [_Place(row[: depth + 1], row[0], row[depth], row[-1]) for row in rows]


def _sides(image: Image.Image, shorter_side_px: int, places: int) -> list[list[_Place]]:
    """Left, top, right and bottom, as if the image were shrunk to `shorter_side_px`. Only its edges are touched."""
    (width, height), scale = image.size, shorter_side_px / min(image.size)
    deep = math.ceil((2 * _depth_px(shorter_side_px) + 1) / scale)
    boxes = (
        (0, 0, deep, height),
        (0, 0, width, deep),
        (width - deep, 0, width, height),
        (0, height - deep, width, height),
    )
    strips = (turned(image.crop(box).convert("L"), -quarter_turns) for quarter_turns, box in enumerate(boxes))
    return [_places_on_left(strip, shorter_side_px, scale, places) for strip in strips]


def _lighter_places(side: list[_Place], step: int) -> list[_Place]:
    """The places whose edge is lighter than the art, or none if that may be chance."""
    lighter = [place for place in side if place.edge - place.art > step]
    if len(lighter) < _LIGHT_SHARE * len(side):
        return []
    darker = sum(place.art - place.edge > step for place in side)
    gradual = sum(place.art - place.further_in > (place.edge - place.art) / 2 for place in lighter)
    return lighter if darker + gradual <= _CHANCE_SHARE * len(lighter) else []


def _has_dark_edge(side: list[_Place]) -> bool:
    darker = sum(place.art - place.edge > _CLEAR_STEP + abs(place.further_in - place.art) for place in side)
    return darker >= _MOST_OF_A_SIDE * len(side)


def _is_white(side: list[_Place], depth_px: int) -> bool:
    return sum(min(place.levels[:depth_px]) >= _WHITE for place in side) >= _MOST_OF_A_SIDE * len(side)


def _has_white_border(sides: list[list[_Place]], shorter_side_px: int) -> bool:
    border_px = math.ceil(_NARROWEST_BORDER * shorter_side_px)
    return all(_is_white(side, 1) for side in sides) and any(_is_white(side, border_px) for side in sides)


def _white_depth(place: _Place) -> int:
    """How many pixels are as light as the edge."""
    return next(depth for depth, level in enumerate(place.levels) if place.edge - level > _CLEAR_STEP)


def _stripe_px(side: list[_Place], shorter_side_px: int) -> int:
    """The width of a side's white stripe, or 0."""
    lighter = _lighter_places(side, _CLEAR_STEP)
    if not lighter:
        return 0
    depths = sorted(map(_white_depth, lighter))
    usual = depths[len(depths) // 2]
    is_blended = usual == 1  # narrower than a pixel, so not white there
    is_white = sum(place.edge >= _WHITE for place in lighter) > len(lighter) / 2
    widest = _WIDEST_STRIPE * shorter_side_px
    if usual > widest or not (is_white or is_blended):
        return 0
    wedge_end = min(2 * usual + 1, widest)  # white that goes deeper is the art's own
    return max(depth for depth in depths if depth <= wedge_end) + _SOFT_SIDE_PX


def _level_at(image: Image.Image, x: int, y: int) -> int:
    pixel = image.getpixel((x, y))
    return round(sum(map(mul, pixel, _LUMA))) if isinstance(pixel, tuple) else round(pixel or 0)


def _has_round_corners(image: Image.Image, columns: range, rows: range) -> bool:
    """Whether the corners of this part stand out alike from the art behind them and from both sides beside them."""
    shorter_side_px = min(len(columns), len(rows))
    length, depth = round(_CORNER_LENGTH * shorter_side_px), _depth_px(shorter_side_px)
    tips, lighter, darker = [], 0, 0
    for xs, ys in product((columns, columns[::-1]), (rows, rows[::-1])):  # counted from each corner in turn
        spots = ((0, 0), (depth, depth), (length, 0), (0, length))
        tip, *around = (_level_at(image, xs[x], ys[y]) for x, y in spots)
        tips.append(tip)
        lighter += tip - max(around) > _CLEAR_STEP
        darker += min(around) - tip > _CLEAR_STEP
    are_alike = max(tips) - min(tips) <= _CLEAR_STEP
    return max(lighter, darker) >= (2 if are_alike else 3)


def _is_measurable(image: Image.Image) -> bool:
    return min(image.size) >= _LEAST_SIDE_PX


def has_rim(thumbnail: Image.Image) -> bool:
    """A quick first look, at import. `measure_rim` has the last word."""
    if not _is_measurable(thumbnail):
        return False
    grey = thumbnail.convert("L")
    sides = _sides(grey, min(grey.size), _THUMBNAIL_PLACES)
    has_stripe = any(_lighter_places(side, _FAINT_STEP) or _has_dark_edge(side) for side in sides)
    return has_stripe or _has_round_corners(grey, range(grey.width), range(grey.height))


def measure_rim(image: Image.Image, pixels: Size) -> Rim | None:
    """The rim of a picture of `pixels`, or None. `image` may show it reduced, but to no less than `MEASURED_PX`."""
    if not _is_measurable(image):
        return None
    shorter_side_px = min(MEASURED_PX, *image.size)
    sides = _sides(image, shorter_side_px, _PLACES)
    if _has_white_border(sides, shorter_side_px):
        return None
    shares = [_stripe_px(side, shorter_side_px) / shorter_side_px for side in sides]
    left, top, right, bottom = (round(share * min(image.size)) for share in shares)
    columns, rows = range(left, image.width - right), range(top, image.height - bottom)
    is_ragged = any(map(_has_dark_edge, sides)) or _has_round_corners(image, columns, rows)
    if not any(shares) and not is_ragged:
        return None
    left_px, top_px, right_px, bottom_px = (round(share * min(pixels), 3) for share in shares)
    return Rim(Rect(left_px, top_px, pixels.width - right_px, pixels.height - bottom_px), is_ragged)

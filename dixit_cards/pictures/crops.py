"""From a crop and a card's shape to the window: the part of the picture that lies inside the cut.

Pure geometry. A `Rect` here is in pixels of the upright picture, unless its name says per cent.
"""

from dataclasses import replace

from dixit_cards.cards import Crop
from dixit_cards.geometry import Rect, Size
from dixit_cards.pictures.formats import fills_card, is_sideways

_PER_CENT_DECIMALS = 2  # as many as a set's file keeps


def without_bleed(pixels: Size, card_mm: Size, bleed_mm: float) -> Rect:
    """The part of a picture that is left once the bleed that it carries is cut off.

    >>> without_bleed(Size(860, 1260), Size(80, 120), 3)
    Rect(left=30.0, top=30.0, right=830.0, bottom=1230.0)
    """
    if is_sideways(pixels, card_mm):
        card_mm = card_mm.swapped
    frame_mm = Size(card_mm.width + 2 * bleed_mm, card_mm.height + 2 * bleed_mm)
    scales = (pixels.width / frame_mm.width, pixels.height / frame_mm.height)
    pixels_per_mm = min(scales) if fills_card(pixels, frame_mm) else max(scales)
    most_px = min(pixels) / 4  # a very narrow picture must not vanish
    return Rect.at(0, 0, pixels).grown(-min(bleed_mm * pixels_per_mm, most_px))


def in_pixels(per_cent: Rect, pixels: Size) -> Rect:
    across, down = pixels.width / 100, pixels.height / 100
    return Rect(per_cent.left * across, per_cent.top * down, per_cent.right * across, per_cent.bottom * down)


def per_cent_of(position: float, length: float) -> float:
    return round(100 * position / length, _PER_CENT_DECIMALS)


def _start(length: float, middle: float, keep: tuple[float, float] | None, art: tuple[float, float]) -> float:
    """Along one axis: where a window of this length starts. `keep` and `art` are a start and an end."""
    art_start, art_end = art
    if length >= art_end - art_start:
        return (art_start + art_end - length) / 2
    start = middle - length / 2
    if keep:
        keep_start, keep_end = keep
        start = min(max(start, keep_end - length), keep_start)
    return min(max(start, art_start), art_end - length)


def crop_window(crop: Crop, pixels: Size, card_mm: Size, art: Rect | None = None) -> Rect:
    """The window has the card's shape. It lies within `art`, which is all of the picture unless it is given.

    Only where `crop.keep` does not fit otherwise is it larger than the art, and then the art lies in its middle.

    >>> from dixit_cards.cards import CropKind
    >>> crop_window(Crop(CropKind.FOCUS, focus_x=100), Size(400, 300), Size(80, 120))
    Rect(left=200.0, top=0.0, right=400.0, bottom=300.0)
    """
    art = art or Rect.at(0, 0, pixels)
    pixels_per_mm = min(art.width / card_mm.width, art.height / card_mm.height) / crop.zoom
    keep_across = keep_down = None
    if crop.keep:
        keep = in_pixels(crop.keep, pixels).overlap(art)
        pixels_per_mm = max(pixels_per_mm, keep.width / card_mm.width, keep.height / card_mm.height)
        keep_across, keep_down = (keep.left, keep.right), (keep.top, keep.bottom)
    size = Size(card_mm.width * pixels_per_mm, card_mm.height * pixels_per_mm)
    left = _start(size.width, crop.focus_x / 100 * pixels.width, keep_across, (art.left, art.right))
    top = _start(size.height, crop.focus_y / 100 * pixels.height, keep_down, (art.top, art.bottom))
    return Rect.at(left, top, size)


def _from_other_side(per_cent: float) -> float:
    return round(100 - per_cent, _PER_CENT_DECIMALS)


def turned_crop(crop: Crop | None, quarter_turns: int) -> Crop | None:
    """The crop for a picture that was turned clockwise: on the same subject, and still upright.

    >>> from dixit_cards.cards import CropKind
    >>> turned = turned_crop(Crop(CropKind.FOCUS, focus_x=10, focus_y=30), 1)
    >>> turned.focus_x, turned.focus_y
    (70, 10)
    """
    if crop is None:
        return None
    for _ in range(quarter_turns % 4):
        keep = crop.keep
        if keep:
            keep = Rect(_from_other_side(keep.bottom), keep.left, _from_other_side(keep.top), keep.right)
        crop = replace(crop, focus_x=_from_other_side(crop.focus_y), focus_y=crop.focus_x, keep=keep)
    return crop

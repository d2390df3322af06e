"""Turning and mirroring pictures, and the EXIF orientations that stand for it."""

from PIL import Image

from dixit_cards.geometry import Rect, Size
from dixit_cards.pictures.formats import DECODER_ERRORS

# What each EXIF orientation asks for: a mirroring from left to right, then so many quarter turns clockwise.
ORIENTATIONS = {
    1: (False, 0),
    2: (True, 0),
    3: (False, 2),
    4: (True, 2),
    5: (True, 3),
    6: (False, 1),
    7: (True, 1),
    8: (False, 3),
}
_ORIENTATION_TAG = 0x0112
_TURNS = (Image.Transpose.ROTATE_270, Image.Transpose.ROTATE_180, Image.Transpose.ROTATE_90)


def orientation_of(image: Image.Image) -> int:
    try:
        value = image.getexif().get(_ORIENTATION_TAG, 1)
    except DECODER_ERRORS:
        return 1  # broken notes are no reason to refuse a picture
    return int(value) if value in ORIENTATIONS else 1


def orientation_for(mirrored: bool, quarter_turns: int) -> int:
    return next(value for value, steps in ORIENTATIONS.items() if steps == (mirrored, quarter_turns % 4))


def turned(image: Image.Image, quarter_turns: int) -> Image.Image:
    """Clockwise."""
    return image.transpose(_TURNS[quarter_turns % 4 - 1]) if quarter_turns % 4 else image


def oriented(image: Image.Image, orientation: int) -> Image.Image:
    mirrored, quarter_turns = ORIENTATIONS[orientation]
    return turned(image.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if mirrored else image, quarter_turns)


def region_before_orienting(region: Rect, stored: Size, orientation: int) -> Rect:
    """Where a region of the upright picture lies in the pixels as they are stored."""
    mirrored, quarter_turns = ORIENTATIONS[orientation]
    size = stored.swapped if quarter_turns % 2 else stored
    for _ in range(quarter_turns):
        region = Rect(region.top, size.width - region.right, region.bottom, size.width - region.left)
        size = size.swapped
    if mirrored:
        region = Rect(size.width - region.right, region.top, size.width - region.left, region.bottom)
    return region


def oriented_size(size: tuple[int, int], orientation: int) -> tuple[int, int]:
    return (size[1], size[0]) if ORIENTATIONS[orientation][1] % 2 else size

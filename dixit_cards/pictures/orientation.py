"""Turning and mirroring pictures, and the EXIF orientations that stand for it."""

from typing import NamedTuple

from PIL import Image

from dixit_cards.geometry import Rect, Size
from dixit_cards.pictures.formats import DECODER_ERRORS
from dixit_cards.pictures.metadata import EXIF_ORIENTATION_TAG


class Steps(NamedTuple):
    """What makes stored pixels upright: a mirroring from left to right, then quarter turns clockwise."""

    mirrored: bool
    quarter_turns: int


UPRIGHT = 1
ORIENTATIONS = {
    1: Steps(False, 0),
    2: Steps(True, 0),
    3: Steps(False, 2),
    4: Steps(True, 2),
    5: Steps(True, 3),
    6: Steps(False, 1),
    7: Steps(True, 1),
    8: Steps(False, 3),
}
# By quarter turns clockwise. Pillow's names count the other way.
_TRANSPOSES = {1: Image.Transpose.ROTATE_270, 2: Image.Transpose.ROTATE_180, 3: Image.Transpose.ROTATE_90}


def orientation_of(image: Image.Image) -> int:
    """The orientation in the EXIF data. Pillow's `getexif` also takes one from XMP, which no browser does."""
    if not image.info.get("exif"):
        return UPRIGHT
    try:
        exif = Image.Exif()
        exif.load(image.info["exif"])
        value = exif.get(EXIF_ORIENTATION_TAG, UPRIGHT)
    except DECODER_ERRORS:
        return UPRIGHT  # damaged metadata is no reason to refuse a picture
    return int(value) if value in ORIENTATIONS else UPRIGHT


def load_and_read_orientation(image: Image.Image) -> int:
    """The orientation that is still to be applied once the picture is decoded. A PNG may tell it only at its end."""
    tiff_tags = getattr(image, "tag_v2", None)
    if tiff_tags is not None and EXIF_ORIENTATION_TAG not in tiff_tags:
        image.getexif().pop(EXIF_ORIENTATION_TAG, None)  # Pillow turns a TIFF while decoding, by its XMP too
    image.load()
    return orientation_of(image)


def orientation_for(mirrored: bool, quarter_turns: int) -> int:
    return next(value for value, steps in ORIENTATIONS.items() if steps == (mirrored, quarter_turns % 4))


def turned(image: Image.Image, quarter_turns: int) -> Image.Image:
    """Clockwise."""
    return image.transpose(_TRANSPOSES[quarter_turns % 4]) if quarter_turns % 4 else image


def oriented(image: Image.Image, orientation: int) -> Image.Image:
    mirrored, quarter_turns = ORIENTATIONS[orientation]
    return turned(image.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if mirrored else image, quarter_turns)


def oriented_size(size: tuple[int, int], orientation: int) -> tuple[int, int]:
    width, height = size
    return (height, width) if ORIENTATIONS[orientation].quarter_turns % 2 else (width, height)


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

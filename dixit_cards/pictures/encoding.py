"""Writing pictures as the JPEG and PNG files that the library keeps."""

import io

from PIL import Image

from dixit_cards.pictures.colour import as_seen
from dixit_cards.pictures.decoding import opened
from dixit_cards.pictures.metadata import JPEG_START, clean_jpeg
from dixit_cards.pictures.orientation import ORIENTATIONS, orientation_for, orientation_of, turned

_JPEG_QUALITY = 95
_JPEG_LONGEST_SIDE_PX = 65_500  # libjpeg's limit
_PNG_COMPRESSION = 3  # of 9. More takes much longer and saves little.


def encode(image: Image.Image, lossy: bool, dpi: float | None = None, profile: bytes | None = None) -> bytes:
    """A JPEG whose loss does not show, or a PNG. Neither has any metadata but what is given here."""
    buffer = io.BytesIO()
    tags = {"icc_profile": profile, "dpi": (dpi, dpi)} if dpi else {"icc_profile": profile}
    if lossy and max(image.size) < _JPEG_LONGEST_SIDE_PX:
        image.save(buffer, "JPEG", quality=_JPEG_QUALITY, subsampling="4:4:4", comment=b"", **tags)
    else:
        image.save(buffer, "PNG", compress_level=_PNG_COMPRESSION, **tags)
    return buffer.getvalue()


def turned_file(content: bytes, quarter_turns: int) -> bytes:
    """A stored picture turned clockwise. A JPEG only gets another EXIF orientation, so it loses nothing."""
    with opened(content) as image:
        if not content.startswith(JPEG_START):
            return encode(turned(as_seen(image), quarter_turns), lossy=False)
        steps = ORIENTATIONS[orientation_of(image)]
    return clean_jpeg(content, orientation_for(steps.mirrored, steps.quarter_turns + quarter_turns))

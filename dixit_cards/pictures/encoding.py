"""Writing pictures as the JPEG and PNG files that the library keeps."""

import io

from PIL import Image

from dixit_cards.pictures.colour import as_seen
from dixit_cards.pictures.decoding import opened
from dixit_cards.pictures.metadata import JPEG_START, clean_jpeg
from dixit_cards.pictures.orientation import ORIENTATIONS, orientation_for, orientation_of, turned


def encode(image: Image.Image, lossy: bool, dpi: float | None = None) -> bytes:
    """A JPEG that loses nothing that shows, or a PNG."""
    buffer = io.BytesIO()
    density = {"dpi": (dpi, dpi)} if dpi else {}
    if lossy and max(image.size) < 65_500:
        image.save(buffer, "JPEG", quality=95, subsampling=0, **density)
    else:
        image.save(buffer, "PNG", compress_level=3, **density)
    return buffer.getvalue()


def turned_file(content: bytes, quarter_turns: int) -> bytes:
    """A stored picture turned clockwise, with no loss."""
    with opened(content) as image:
        if not content.startswith(JPEG_START):
            return encode(turned(as_seen(image), quarter_turns), lossy=False)
        mirrored, turns = ORIENTATIONS[orientation_of(image)]
    return clean_jpeg(content, orientation_for(mirrored, turns + quarter_turns))

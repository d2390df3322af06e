"""Pictures made small for phones. They are encoded anew, so no camera's notes go with them."""

import io
from functools import lru_cache
from pathlib import Path

from dixit_cards.pictures.decoding import open_upright

# The pixels and the bytes of each size, at most. Seven small ones, the largest usual hand, stay under 600 KB.
SIZES = {"small": ((480, 720), 80_000), "large": ((900, 1350), 300_000)}


@lru_cache(maxsize=512)
def thumbnail(path: Path, size: str) -> bytes:
    within, most_bytes = SIZES[size]
    image = open_upright(path, within)
    for quality in (82, 70, 55, 35, 15):
        image.save(buffer := io.BytesIO(), "JPEG", quality=quality, optimize=True)
        if buffer.tell() <= most_bytes:
            break
    return buffer.getvalue()

"""Pictures made small for phones. They are encoded anew, so no metadata goes with them."""

import io
from dataclasses import dataclass
from functools import lru_cache

from dixit_cards.cards import Card
from dixit_cards.pictures.showing import card_image


@dataclass(frozen=True)
class SizeLimit:
    pixels: tuple[int, int]
    file_bytes: int


# Seven small pictures, the largest usual hand, stay under 600 KB.
SIZES = {"small": SizeLimit((480, 720), 80_000), "large": SizeLimit((900, 1350), 300_000)}

_JPEG_QUALITIES = (82, 70, 55, 35, 15)  # tried in turn, until the file is small enough


@lru_cache(maxsize=512)
def thumbnail(card: Card, size: str) -> bytes:
    limit = SIZES[size]
    image = card_image(card, limit.pixels)
    for quality in _JPEG_QUALITIES:
        buffer = io.BytesIO()
        image.save(buffer, "JPEG", quality=quality, optimize=True)
        if buffer.tell() <= limit.file_bytes:
            break
    return buffer.getvalue()

"""Pictures made small for phones. They are encoded anew, so no camera's notes go with them."""

import io
from functools import lru_cache

from dixit_cards.cards import Card
from dixit_cards.pictures.showing import card_image

# The pixels and the bytes of each size, at most. Seven small ones, the largest usual hand, stay under 600 KB.
SIZES = {"small": ((480, 720), 80_000), "large": ((900, 1350), 300_000)}


@lru_cache(maxsize=512)
def thumbnail(card: Card, size: str) -> bytes:
    within, most_bytes = SIZES[size]
    image = card_image(card, within)
    for quality in (82, 70, 55, 35, 15):
        image.save(buffer := io.BytesIO(), "JPEG", quality=quality, optimize=True)
        if buffer.tell() <= most_bytes:
            break
    return buffer.getvalue()

"""Looking at cards. Each is looked at once: its vector is kept in the cache, by what it shows and by the model."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from dixit_cards.cards import Card
from dixit_cards.errors import DixitError
from dixit_cards.pictures.rendering import card_image
from dixit_cards.sight.model import REVISION
from dixit_cards.sight.network import PICTURE_PX, PictureEncoder, Vector
from dixit_cards.storage import cache
from dixit_cards.storage.files import sha256_of
from dixit_cards.workers import Progress, in_parallel, no_progress

_CACHE_KIND = "sight"
_NUMBERS = np.dtype("<f4")
# Well above the model's size, so that shrinking in two steps gives nearly the pixels that one step would.
_DECODED_PX = (4 * PICTURE_PX, 4 * PICTURE_PX)


def _cache_key(card: Card) -> str | None:
    """None if there is no picture. The file is read, since it may have been retouched after it was imported."""
    if card.picture is None:
        return None
    try:
        checksum = sha256_of(card.picture.path)
    except OSError:
        return None
    # The rim decides only what a crop may show.
    cropping = (card.crop, card.picture.has_rim) if card.crop else None
    return repr((REVISION, checksum, cropping, float(card.picture.bleed_mm)))


def _cached(key: str) -> Vector | None:
    content = cache.read(_CACHE_KIND, key)
    return np.frombuffer(content, _NUMBERS).astype(np.float32) if content else None


def _look_at_new(new: dict[str, Card], model_folder: Path, progress: Progress) -> dict[str, Vector | None]:
    progress(0, len(new))
    encoder = PictureEncoder(model_folder)

    def look(key: str) -> Vector | None:
        try:
            image = card_image(new[key], _DECODED_PX)
        except DixitError:
            return None
        vector = encoder.encode(image)
        cache.write(_CACHE_KIND, key, vector.astype(_NUMBERS).tobytes())  # at once, so that a kill loses little
        return vector

    return dict(zip(new, in_parallel(look, new, progress, len(new)), strict=True))


def look_at(cards: Iterable[Card], model_folder: Path, progress: Progress = no_progress) -> dict[str, Vector]:
    """The vectors by card id. A card is left out if it has no picture, or one that cannot be read."""
    keys = {card: key for card in cards if (key := _cache_key(card))}
    known = {key: _cached(key) for key in keys.values()}
    if new := {key: card for card, key in keys.items() if known[key] is None}:
        known |= _look_at_new(new, model_folder, progress)
    return {card.id: vector for card, key in keys.items() if (vector := known[key]) is not None}

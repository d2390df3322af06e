"""Looking at cards. Each is looked at once: its vector is kept in the cache, by what it shows and by the model."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from dixit_cards.cards import Card
from dixit_cards.errors import DixitError
from dixit_cards.pictures.rendering import card_image
from dixit_cards.sight.model import REVISION, cache_folder
from dixit_cards.sight.network import PICTURE_PX, WIDTH, PictureEncoder, Vector
from dixit_cards.storage.files import sha256_of, write_atomic
from dixit_cards.workers import Progress, in_parallel, no_progress

FORMAT = "dixit-vector/1"

_HEADER = f"{FORMAT}\n".encode()
_NUMBERS = np.dtype("<f4")
_LENGTH_TOLERANCE = 1e-3  # a stored vector whose length is further from 1 is damaged
# Well above the model's size, so that shrinking in two steps gives nearly the pixels that one step would.
_DECODED_PX = (4 * PICTURE_PX, 4 * PICTURE_PX)


def _cache_path(card: Card) -> Path | None:
    """None if there is no picture. The file is read, since it may have been retouched after it was imported."""
    if card.picture is None:
        return None
    try:
        checksum = sha256_of(card.picture.path)
    except OSError:
        return None
    # The rim decides only what a crop may show.
    cropping = (card.crop, card.picture.has_rim) if card.crop else None
    shown = repr((checksum, cropping, float(card.picture.bleed_mm)))
    return cache_folder() / REVISION / hashlib.sha256(shown.encode()).hexdigest()


def read_vector(path: Path) -> Vector | None:
    """None if the file is missing, damaged or of another format."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    if not content.startswith(_HEADER) or len(content) != len(_HEADER) + WIDTH * _NUMBERS.itemsize:
        return None
    vector = np.frombuffer(content, _NUMBERS, offset=len(_HEADER)).astype(np.float32)
    length = np.linalg.norm(vector.astype(np.float64))
    return vector if abs(length - 1) < _LENGTH_TOLERANCE else None


def _write_vector(path: Path, vector: Vector) -> None:
    with suppress(OSError):  # without a cache, the next look only takes longer
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(path, _HEADER + vector.astype(_NUMBERS).tobytes())


def _look_at_new(new: dict[Path, Card], model_folder: Path, progress: Progress) -> dict[Path, Vector | None]:
    progress(0, len(new))
    encoder = PictureEncoder(model_folder)

    def look(path: Path) -> Vector | None:
        try:
            image = card_image(new[path], _DECODED_PX)
        except DixitError:
            return None
        vector = encoder.encode(image)
        _write_vector(path, vector)  # at once, so that a kill loses little
        return vector

    return dict(zip(new, in_parallel(look, new, progress, len(new)), strict=True))


def look_at(cards: Iterable[Card], model_folder: Path, progress: Progress = no_progress) -> dict[str, Vector]:
    """The vectors by card id. A card is left out if it has no picture, or one that cannot be read."""
    paths = {card: _cache_path(card) for card in cards}
    known = {path: read_vector(path) for path in paths.values() if path}
    if new := {path: card for card, path in paths.items() if path and known[path] is None}:
        known |= _look_at_new(new, model_folder, progress)
    vectors = {card.id: known[path] for card, path in paths.items() if path}
    return {card_id: vector for card_id, vector in vectors.items() if vector is not None}

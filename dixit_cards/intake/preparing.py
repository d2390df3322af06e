"""Checking one found picture, and making the file that the library keeps of it."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from dixit_cards import limits
from dixit_cards.cards import Picture
from dixit_cards.intake.found import Found, Skipped, Why
from dixit_cards.pictures.colour import as_seen, is_plain
from dixit_cards.pictures.decoding import is_lossy, opened
from dixit_cards.pictures.encoding import encode
from dixit_cards.pictures.formats import PictureError, suffix_of
from dixit_cards.pictures.looks import describe
from dixit_cards.pictures.matching.likeness import Fingerprint, thumbnail_of
from dixit_cards.pictures.metadata import plain_frame
from dixit_cards.pictures.orientation import orientation_of, oriented_size
from dixit_cards.pictures.rims import has_rim
from dixit_cards.storage.files import write_new

_SMALL_FILE_BYTES = 8 * limits.MIB


@dataclass(frozen=True)
class Arrival:
    """A picture that is ready to become a card or a back."""

    name: str
    source: str
    picture: Picture
    fingerprint: Fingerprint
    looks: tuple[str, ...]
    is_back: bool
    file_bytes: int
    original: str  # the checksum of the file that it came from; for a part of a file, that of the stored picture


@dataclass(frozen=True)
class _Stored:
    content: bytes
    size: tuple[int, int]
    thumbnail: Image.Image


def _can_serve(image: Image.Image, content: bytes) -> bool:
    if image.format in ("JPEG", "MPO"):
        return plain_frame(content) is not None and is_plain(image)
    still = image.format in ("PNG", "WEBP") and not getattr(image, "is_animated", False)
    return still and is_plain(image) and orientation_of(image) == 1


def _encoded(image: Image.Image, lossy: bool) -> _Stored:
    return _Stored(encode(image, lossy), image.size, thumbnail_of(image))


def _read(path: Path) -> bytes:
    if (size := path.stat().st_size) > _SMALL_FILE_BYTES:
        with opened(path):  # refuses too many pixels before the file is read
            if size > limits.PICTURE_BYTES:
                raise PictureError(f"larger than the limit of {limits.PICTURE_BYTES // limits.MIB} MiB")
    return path.read_bytes()


def _from_file(content: bytes) -> _Stored:
    with opened(content) as image:
        if not _can_serve(image, content):
            lossy = is_lossy(image)
            return _encoded(as_seen(image), lossy)
        size = oriented_size(image.size, orientation_of(image))
        # A reduced decoding still reads all of the file, so it finds what a full one would.
        return _Stored(content, size, thumbnail_of(image))


def prepare(found: Found, staging: Path, write: bool, detailed: bool) -> Arrival | Skipped:
    try:
        if isinstance(found.content, Image.Image):
            stored = _encoded(found.content, found.lossy)
            original = stored.content
        else:
            original = _read(found.content)
            stored = _from_file(original)
    except PictureError as error:
        return Skipped(found.name, str(error), Why.BAD)
    path = staging / f"{os.urandom(8).hex()}{suffix_of(stored.content)}"
    if write:
        write_new(path, stored.content)
    picture = Picture(path, hashlib.sha256(stored.content).hexdigest(), *stored.size, has_rim(stored.thumbnail))
    fingerprint = Fingerprint.of(stored.thumbnail, detailed)
    looks = describe(stored.thumbnail)
    original_sha256 = picture.sha256 if original is stored.content else hashlib.sha256(original).hexdigest()
    return Arrival(
        found.name, found.file_name, picture, fingerprint, looks, found.is_back, len(stored.content), original_sha256
    )

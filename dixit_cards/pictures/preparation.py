"""Checking one incoming picture, and making the file that the library keeps of it."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from PIL import ExifTags, Image

from dixit_cards.cards import Picture
from dixit_cards.pictures.colour import as_seen, is_opaque_rgb_or_grey, is_srgb
from dixit_cards.pictures.decoding import JPEG_FORMATS, encode, is_lossy, opened, room_for, stripped_file, upright_size
from dixit_cards.pictures.fingerprints import Fingerprint, thumbnail_of
from dixit_cards.pictures.formats import PictureError, check_file_bytes, suffix_of
from dixit_cards.pictures.looks import describe
from dixit_cards.pictures.metadata import plain_frame
from dixit_cards.pictures.orientation import load_and_read_orientation, oriented
from dixit_cards.pictures.rims import has_rim
from dixit_cards.pictures.stored import has_small_copy, keep_small_copy, small_copy_of
from dixit_cards.storage import cache
from dixit_cards.storage.files import write_new
from dixit_cards.text import tidy

# A larger picture keeps its own colour space. It is converted whenever it is shown, once it has been shrunk.
_MOST_CONVERTED_PIXELS = 4_000_000
_CACHE_KIND = "bare-checksums"
_CAMERA_TAGS = {ExifTags.Base.ExposureTime, ExifTags.Base.FNumber, ExifTags.Base.FocalLength}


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
    original: str  # the checksum of its file if that was converted, and otherwise that of the stored picture
    file_checksum: str  # with the metadata, which earlier releases kept

    @property
    def checksums(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([self.file_checksum, self.original, self.picture.sha256]))


@dataclass(frozen=True)
class _Stored:
    content: bytes
    size: tuple[int, int]
    thumbnail: Image.Image
    is_converted: bool = True
    small_copy: bytes | None = None


def _keeps_its_colours(image: Image.Image) -> bool:
    is_large = image.width * image.height > _MOST_CONVERTED_PIXELS
    return is_opaque_rgb_or_grey(image) and (is_large or is_srgb(image))


def _keeps_its_bytes(image: Image.Image, content: bytes) -> bool:
    if image.format in JPEG_FORMATS:
        return plain_frame(content) is not None and _keeps_its_colours(image)
    if image.format not in ("PNG", "WEBP") or getattr(image, "is_animated", False):
        return False
    return _keeps_its_colours(image) and load_and_read_orientation(image) == 1


def _from_pixels(image: Image.Image, lossy: bool) -> _Stored:
    if image.has_transparency_data:
        image = as_seen(image)
    return _Stored(encode(image, lossy), image.size, thumbnail_of(image))


def _from_file(content: bytes) -> _Stored:
    with opened(content) as image:
        if _keeps_its_bytes(image, content):
            size = upright_size(image)
            small_copy = small_copy_of(image) if has_small_copy(image) else None
            # Decoding at a reduced size still reads all of the file, so it finds any damage.
            return _Stored(content, size, thumbnail_of(image), is_converted=False, small_copy=small_copy)
        lossy = is_lossy(image)
        if image.mode == "RGB" and _keeps_its_colours(image) and not is_srgb(image):
            upright = oriented(image, load_and_read_orientation(image))
            upright.info.pop("exif", None)  # its orientation has been applied
            encoded = encode(upright, lossy, profile=image.info["icc_profile"])
            return _Stored(encoded, upright.size, thumbnail_of(upright))
        return _from_pixels(as_seen(image), lossy)


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def known_checksum(file_checksum: str) -> str | None:
    """A source file's checksum without its metadata, if that was worked out before. It saves a sync the decoding."""
    found = cache.read(_CACHE_KIND, file_checksum)
    return found.decode() if found else None


def is_from_camera(path: Path) -> bool:
    """A scanner names its maker too, but tells of no lens or exposure."""
    with suppress(PictureError), opened(path) as image:
        exif = Image.Exif()
        exif.load(image.info.get("exif", b""))
        return not _CAMERA_TAGS.isdisjoint(exif.get_ifd(ExifTags.IFD.Exif))
    return False


def prepare(
    name: str,
    content: Path | Image.Image,
    staging: Path,
    *,
    lossy: bool = False,
    is_back: bool = False,
    detailed: bool = False,
) -> Arrival:
    """Raises a PictureError if the picture cannot be used.

    `lossy` says that pixels come from a lossy file. The picture's file is put into `staging`.
    `detailed` asks for a fingerprint that can match a rescan.
    """
    if isinstance(content, Path):
        with room_for(content):
            check_file_bytes(content.stat().st_size)
            original = content.read_bytes()
            stored = _from_file(original)
        if not stored.is_converted:  # a library may go into git, and a photo tells where it was taken
            stored = replace(stored, content=stripped_file(original)[0])
    else:
        stored = _from_pixels(content, lossy)
        original = stored.content
    path = staging / f"{os.urandom(8).hex()}{suffix_of(stored.content)}"
    picture = Picture(path, _sha256(stored.content), *stored.size, has_rim(stored.thumbnail))
    file_checksum = picture.sha256 if original == stored.content else _sha256(original)
    if not stored.is_converted and file_checksum != picture.sha256:
        cache.write(_CACHE_KIND, file_checksum, picture.sha256.encode())
    if stored.small_copy:
        keep_small_copy(picture, stored.small_copy)
    write_new(path, stored.content)
    return Arrival(
        name=name,
        source=tidy(PurePosixPath(name).name),
        picture=picture,
        fingerprint=Fingerprint.of(stored.thumbnail, detailed),
        looks=describe(stored.thumbnail),
        is_back=is_back,
        file_bytes=len(stored.content),
        original=file_checksum if stored.is_converted else picture.sha256,
        file_checksum=file_checksum,
    )

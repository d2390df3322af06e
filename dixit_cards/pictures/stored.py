"""A stored picture while it is worked on. It is read once, and decoded at most once at each size.

What is slow to get from it stays in the cache, under the checksum of its bytes: its rim, a small copy of a large
picture, and whatever a caller asks to have kept. No result depends on what the cache happens to hold.
"""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PIL import Image

from dixit_cards.cards import Picture
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Rect, Size
from dixit_cards.pictures.colour import in_srgb
from dixit_cards.pictures.decoding import JPEG_FORMATS, as_jpeg, decode_at_least, opened, stored_orientation
from dixit_cards.pictures.formats import PictureError
from dixit_cards.pictures.orientation import (
    ORIENTATIONS,
    orientation_for,
    oriented,
    oriented_size,
    region_before_orienting,
)
from dixit_cards.pictures.rims import MEASURED_PX, Rim, measure_rim
from dixit_cards.storage import cache

_JPEG_REDUCTIONS = (8, 4, 2, 1)  # a JPEG can be decoded at an eighth, a quarter or half of its size
_SMALL_COPY_PX = 480  # at least, on the shorter side: enough for previews, contact sheets and automatic crops
_SMALL_COPY_QUALITY = 90
_SLOW_JPEG_PIXELS, _SLOW_PIXELS = 4_000_000, 1_000_000  # with more, decoding takes over 20 ms
_PLAINLY_SHRUNK = 1.25  # times the wanted size
_REDUCING_GAP = 1.5  # times the wanted size. Down to there, averaging whole pixels is quicker and looks the same.


class UnusablePictureError(DixitError):
    """A picture file is missing or damaged, or is no longer the one on record."""


def _jpeg_reduction(scale: float) -> int:
    return next((reduction for reduction in _JPEG_REDUCTIONS if reduction * scale <= 1), 1)


def _decoded(content: bytes, reduction: int) -> Image.Image:
    with opened(content) as image:
        pixels, _ = decode_at_least(image, (max(1, image.width // reduction), max(1, image.height // reduction)))
        return pixels


def _resized(pixels: Image.Image, box: Rect, size_px: tuple[int, int]) -> Image.Image:
    box = Rect(*(round(side, 6) for side in box)).overlap(Rect.at(0, 0, Size(*pixels.size)))
    width, _ = size_px
    # Hamming's filter shrinks about as well as the bicubic one and is quicker, but enlarges badly.
    resampling = Image.Resampling.HAMMING if box.width > _PLAINLY_SHRUNK * width else Image.Resampling.BICUBIC
    return pixels.resize(size_px, resampling, box, reducing_gap=_REDUCING_GAP)


def _kept(checksum: str, kind: str, recipe: object, make: Callable[[], bytes]) -> bytes:
    return cache.kept(kind, f"{checksum} {recipe!r}", make)


def _copy_reduction(header: Image.Image) -> int:
    """How many times narrower a picture's small copy is. 0 for a picture that is quick enough without one."""
    is_jpeg = header.format in JPEG_FORMATS
    if header.width * header.height <= (_SLOW_JPEG_PIXELS if is_jpeg else _SLOW_PIXELS):
        return 0
    most = max(1, min(header.size) // _SMALL_COPY_PX)
    decoded = _jpeg_reduction(1 / most) if is_jpeg else 1
    return most // decoded * decoded


def has_small_copy(header: Image.Image) -> bool:
    return _copy_reduction(header) > 1


def small_copy_of(header: Image.Image) -> bytes:
    """This decodes the picture. Import has to do that anyway, so it makes the copy, for `keep_small_copy`."""
    reduction = _copy_reduction(header)
    pixels, scale = decode_at_least(header, (header.width // reduction, header.height // reduction))
    return as_jpeg(pixels.reduce(round(reduction * scale)), _SMALL_COPY_QUALITY, subsampling="4:4:4", comment=b"")


def keep_small_copy(picture: Picture, content: bytes) -> None:
    _kept(picture.sha256, "small", None, lambda: content)


class StoredPicture:
    """Get one from `held`. A reduction of 2 stands for half the width and half the height."""

    def __init__(self, picture: Picture, header: Image.Image, is_checked: bool) -> None:
        self.picture = picture
        self.orientation = stored_orientation(header)
        self.pixels = Size(*oriented_size(header.size, self.orientation))  # once it is upright
        self.profile: bytes | None = header.info.get("icc_profile")
        self._stored_size = Size(*header.size)
        self._is_jpeg = header.format in JPEG_FORMATS
        self._copy_reduction = _copy_reduction(header)
        # These are filled when first needed. With Python 3.11's `cached_property`, all threads would take turns.
        self._content = b""
        self._checksum = picture.sha256 if is_checked else ""
        self._small = b""
        self._decoded: dict[int, Image.Image] = {}  # by reduction

    @property
    def content(self) -> bytes:
        self._content = self._content or self.picture.path.read_bytes()
        return self._content

    @property
    def checksum(self) -> str:
        """Of the file as it is now."""
        self._checksum = self._checksum or hashlib.sha256(self.content).hexdigest()
        return self._checksum

    def kept(self, kind: str, recipe: object, make: Callable[[], bytes]) -> bytes:
        """What `make` gives, from the cache if it is there. `recipe` holds all else that the result depends on."""
        return _kept(self.checksum, kind, recipe, make)

    def _reduction_for(self, scale: float) -> int:
        return _jpeg_reduction(scale) if self._is_jpeg else 1

    def _decode(self, reduction: int) -> Image.Image:
        if reduction not in self._decoded:
            self._decoded[reduction] = _decoded(self.content, reduction)
        return self._decoded[reduction]

    def _small_copy(self) -> bytes:
        def make() -> bytes:
            with opened(self.content) as header:
                return small_copy_of(header)

        self._small = self._small or self.kept("small", None, make)
        return self._small

    def is_slow_at(self, scale: float) -> bool:
        """Whether it takes long to get pixels at this share of the full size, even a second time."""
        return self._copy_reduction * scale > 1

    def _pixels_for(self, scale: float) -> tuple[Image.Image, int]:
        """The quickest pixels that are fine enough, as they are stored, and their reduction."""
        if self._copy_reduction > 1 and not self.is_slow_at(scale):
            further = _jpeg_reduction(scale * self._copy_reduction)
            return _decoded(self._small_copy(), further), self._copy_reduction * further
        reduction = self._reduction_for(scale)
        return self._decode(reduction), reduction

    def region(self, region: Rect | None, size_px: tuple[int, int]) -> Image.Image:
        """A part of the upright picture, in pixels, at `size_px` and in sRGB. None stands for all of it.

        It is shrunk first, since turning it and converting its colours cost by the pixel.
        """
        box = region_before_orienting(region or Rect.at(0, 0, self.pixels), self._stored_size, self.orientation)
        width, height = oriented_size(size_px, self.orientation)
        pixels, reduction = self._pixels_for(max(width / box.width, height / box.height))
        small = _resized(pixels, box.scaled(1 / reduction), (width, height))
        return oriented(in_srgb(small, self.profile), self.orientation)

    def _measured_rim(self) -> bytes:
        pixels = self._decode(self._reduction_for(MEASURED_PX / min(self.pixels)))  # most photos are printed from these
        return json.dumps(measure_rim(pixels, self._stored_size)).encode()

    @property
    def rim(self) -> Rim | None:
        """What a scanner left round the upright art, if anything. Only a picture that import marked is looked at."""
        if not self.picture.has_rim or self.picture.bleed_mm:
            return None
        if measured := json.loads(self.kept("rims", None, self._measured_rim)):
            art, is_ragged = measured
            mirrored, quarter_turns = ORIENTATIONS[self.orientation]
            undoing = self.orientation if mirrored else orientation_for(False, -quarter_turns)
            return Rim(region_before_orienting(Rect(*art), self.pixels, undoing), is_ragged)
        return None


@contextmanager
def held(picture: Picture, is_checked: bool = False) -> Iterator[StoredPicture]:
    """Threads take turns with large pictures, to bound the memory.

    `is_checked` says that this process has found the file to match its checksum, so it need not be read for that.
    """
    try:
        with opened(picture.path) as header:
            yield StoredPicture(picture, header, is_checked)
    except (PictureError, FileNotFoundError) as error:
        fault = error if isinstance(error, PictureError) else "missing"
        raise UnusablePictureError(f"{picture.path} is {fault}. `dixit verify` checks every picture.") from None

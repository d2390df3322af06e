"""Opening a picture as its owner sees it.

Import does the hard part once. What it stores is an opaque sRGB or grey JPEG, PNG or WebP, and only a JPEG
may still need turning by its EXIF orientation.
"""

import io
import re
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image, ImageChops

from dixit_cards import limits
from dixit_cards.errors import DixitError
from dixit_cards.pictures.metadata import JPEG_START, PNG_START, clean_jpeg

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

Image.MAX_IMAGE_PIXELS = limits.PICTURE_PIXELS
warnings.filterwarnings("ignore", module=r"PIL\.")  # about odd metadata, or the limit that `opened` checks

# Only these decoders ever see a user's file. Some of Pillow's others start external programs.
_SIGNATURES = {
    "JPEG": re.escape(JPEG_START),
    "PNG": re.escape(PNG_START),
    "WEBP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "GIF": rb"GIF8[79]a",
    "AVIF": rb"....ftyp(avi[fs]|mif1.{4,20}avif)",
    "HEIF": rb"....ftyp(hei[cxms]|hev[cxms]|m[is]f1)",
}
FORMAT_NAMES = "JPEG, PNG, WebP, TIFF, BMP, GIF, AVIF or HEIC"
SUFFIXES = (
    ".jpg",
    ".jpeg",
    ".jpe",
    ".jfif",
    ".png",
    ".webp",
    ".tif",
    ".tiff",
    ".bmp",
    ".gif",
    ".avif",
    ".heic",
    ".heif",
)
HEAD_BYTES = 64

# What each EXIF orientation asks for: a mirroring from left to right, then so many quarter turns clockwise.
ORIENTATIONS = {
    1: (False, 0),
    2: (True, 0),
    3: (False, 2),
    4: (True, 2),
    5: (True, 3),
    6: (False, 1),
    7: (True, 1),
    8: (False, 3),
}
_ORIENTATION_TAG = 0x0112
_TURNS = (Image.Transpose.ROTATE_270, Image.Transpose.ROTATE_180, Image.Transpose.ROTATE_90)
_DECODER_ERRORS = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, LookupError, TypeError, struct.error)
_LARGE_PIXELS = 30_000_000
_one_large_at_a_time = threading.RLock()


class PictureError(DixitError):
    """Says what is wrong with a picture, but not which it is."""


def format_of(head: bytes) -> str | None:
    return next((name for name, pattern in _SIGNATURES.items() if re.match(pattern, head, re.DOTALL)), None)


def check_pixels(width: int, height: int) -> None:
    if width * height > limits.PICTURE_PIXELS:
        raise _too_large()


def _too_large() -> PictureError:
    return PictureError(f"larger than the limit of {limits.PICTURE_PIXELS // 10**6} megapixels")


@contextmanager
def opened(source: Path | bytes) -> Iterator[Image.Image]:
    """A picture that is not decoded yet. Whatever goes wrong in decoding it is a PictureError."""
    with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
        head = file.read(HEAD_BYTES)
        if (name := format_of(head)) is None:
            raise PictureError("not a picture" if head else "an empty file")
        if name == "HEIF":
            import pillow_heif

            pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
        try:
            with Image.open(file, formats=[name]) as image:
                check_pixels(*image.size)
                with _one_large_at_a_time if image.width * image.height > _LARGE_PIXELS else nullcontext():
                    yield image
        except Image.DecompressionBombError:
            raise _too_large() from None
        except MemoryError:
            raise PictureError("too large for the free memory") from None
        except _DECODER_ERRORS:
            raise PictureError("damaged or cut short") from None


def orientation_of(image: Image.Image) -> int:
    try:
        value = image.getexif().get(_ORIENTATION_TAG, 1)
    except _DECODER_ERRORS:
        return 1  # broken notes are no reason to refuse a picture
    return int(value) if value in ORIENTATIONS else 1


def orientation_for(mirrored: bool, quarter_turns: int) -> int:
    return next(value for value, steps in ORIENTATIONS.items() if steps == (mirrored, quarter_turns % 4))


def turned(image: Image.Image, quarter_turns: int) -> Image.Image:
    """Clockwise."""
    return image.transpose(_TURNS[quarter_turns % 4 - 1]) if quarter_turns % 4 else image


def oriented(image: Image.Image, orientation: int) -> Image.Image:
    mirrored, quarter_turns = ORIENTATIONS[orientation]
    return turned(image.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if mirrored else image, quarter_turns)


def oriented_size(size: tuple[int, int], orientation: int) -> tuple[int, int]:
    return (size[1], size[0]) if ORIENTATIONS[orientation][1] % 2 else size


@lru_cache(maxsize=16)
def _to_srgb(profile: bytes | None, mode: str) -> "ImageCmsTransform | None":
    """None where there is nothing to do: no profile, an unusable one, or one that is sRGB in effect."""
    if not profile and mode != "LAB":
        return None
    from PIL import ImageCms

    try:
        source = ImageCms.createProfile("LAB") if mode == "LAB" else io.BytesIO(profile or b"")
        intent, flags = ImageCms.Intent.RELATIVE_COLORIMETRIC, ImageCms.Flags.BLACKPOINTCOMPENSATION
        transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB", intent, flags)
    except (ImageCms.PyCMSError, OSError):
        return None
    if mode in ("RGB", "L"):
        levels = (10, 70, 140, 230)
        colours = bytes(part for red in levels for green in levels for blue in levels for part in (red, green, blue))
        probe = Image.frombytes("RGB", (len(levels) ** 3, 1), colours).convert(mode)
        if max(ImageChops.difference(transform.apply(probe), probe.convert("RGB")).tobytes()) <= 3:
            return None
    return transform


def _alpha(image: Image.Image) -> Image.Image | None:
    if not image.has_transparency_data:
        return None
    alpha = (image if image.mode in ("RGBA", "LA") else image.convert("RGBA")).getchannel("A")
    return None if alpha.getextrema()[0] == 255 else alpha


def _colour_mode(image: Image.Image) -> str:
    return image.mode if image.mode in ("CMYK", "LAB") else "L" if image.mode in ("1", "L", "LA") else "RGB"


def is_plain(image: Image.Image) -> bool:
    """Whether its colours are right for a program that knows nothing of profiles or transparency."""
    plain_mode = image.mode in ("RGB", "L", "P", "RGBA", "LA")
    return plain_mode and not _to_srgb(image.info.get("icc_profile"), _colour_mode(image)) and not _alpha(image)


def _eight_bits(image: Image.Image) -> Image.Image:
    wide = image if image.mode == "F" else image.convert("I")
    top = 1 if image.mode == "F" else 65535
    return wide.point(lambda value: value * (255 / top) + 0.5).convert("L")


def as_seen(image: Image.Image) -> Image.Image:
    """Upright, opaque on white, and in sRGB or grey."""
    image.load()  # TIFF turns itself here, and then drops its orientation
    orientation, profile = orientation_of(image), image.info.get("icc_profile")
    if image.mode.startswith(("I", "F")):
        image = _eight_bits(image)
    alpha, mode = _alpha(image), _colour_mode(image)
    image = image if image.mode == mode else image.convert(mode)
    if transform := _to_srgb(profile, mode):
        image = transform.apply(image)
    elif mode == "CMYK":
        image = image.convert("RGB")
    if alpha:
        image = Image.composite(image, Image.new(image.mode, image.size, "white"), alpha)
    image = oriented(image, orientation)
    image.info = {}
    return image


def is_lossy(image: Image.Image) -> bool:
    return image.format in ("JPEG", "MPO", "HEIF", "AVIF") or "jpeg" in str(image.info.get("compression"))


def decoded(source: Path | bytes) -> tuple[Image.Image, bool]:
    """The pixels as their owner sees them, and whether they come from a lossy file."""
    with opened(source) as image:
        lossy = is_lossy(image)
        return as_seen(image), lossy


def encode(image: Image.Image, lossy: bool, dpi: float | None = None) -> bytes:
    """A JPEG that loses nothing that shows, or a PNG."""
    buffer = io.BytesIO()
    density = {"dpi": (dpi, dpi)} if dpi else {}
    if lossy and max(image.size) < 65_500:
        image.save(buffer, "JPEG", quality=95, subsampling=0, **density)
    else:
        image.save(buffer, "PNG", compress_level=3, **density)
    return buffer.getvalue()


def suffix_of(content: bytes) -> str:
    return {"JPEG": ".jpg", "PNG": ".png", "WEBP": ".webp"}[format_of(content[:HEAD_BYTES]) or ""]


def reduced(image: Image.Image, least: int, aligned: bool = False) -> Image.Image:
    """A stored picture, upright and in RGB, decoded at the smallest size that leaves each side `least` pixels.

    Reducing rounds the size up, which shifts the art by part of a pixel. `aligned` undoes that, with a slight blur.
    """
    drafted = image.draft(None, (least, least))
    width, height = drafted[1][2:] if drafted else image.size
    image.load()
    orientation = orientation_of(image)
    small = image if image.mode in ("RGB", "L", "RGBA") else image.convert("RGB")
    if (factor := min(small.size) // least) > 1:
        small, width, height = small.reduce(factor), width / factor, height / factor
    if aligned:
        small = small.resize(small.size, Image.Resampling.BILINEAR, (0, 0, width, height))
    small = oriented(small.convert("RGB"), orientation)
    small.info = {}
    return small


def open_upright(path: Path, within: tuple[int, int] | None = None) -> Image.Image:
    """A picture of a library or manifest, upright and in RGB; shrunk to fit `within`, if that is given."""
    try:
        with opened(path) as image:
            upright = reduced(image, min(within or image.size))
    except (PictureError, FileNotFoundError):
        raise DixitError(f"{path} is missing or damaged. `dixit verify` lists such pictures.") from None
    if within:
        upright.thumbnail(within, Image.Resampling.LANCZOS)
    return upright


def turned_file(content: bytes, quarter_turns: int) -> bytes:
    """A stored picture turned clockwise, with no loss."""
    with opened(content) as image:
        if not content.startswith(JPEG_START):
            return encode(turned(as_seen(image), quarter_turns), lossy=False)
        mirrored, turns = ORIENTATIONS[orientation_of(image)]
    return clean_jpeg(content, orientation_for(mirrored, turns + quarter_turns))

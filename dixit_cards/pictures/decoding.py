"""Opening a picture as its owner sees it, and encoding the files that are stored and handed on.

Import does most of the work once: it stores an opaque RGB or grey JPEG, PNG or WebP. What may be left to do for a
stored picture is a JPEG's EXIF orientation, and a conversion to sRGB.
"""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from PIL import Image, PngImagePlugin

from dixit_cards import limits
from dixit_cards.geometry import Rect, Size
from dixit_cards.pictures.colour import as_seen, colour_mode, heif_profile, in_srgb, is_srgb, png_profile
from dixit_cards.pictures.formats import (
    DECODER_ERRORS,
    HEAD_BYTES,
    PictureError,
    check_file_bytes,
    check_pixels,
    format_of,
    too_large,
)
from dixit_cards.pictures.metadata import (
    JPEG_START,
    PNG_START,
    clean_jpeg,
    has_jpeg_profile,
    png_chunk_places,
    strip_metadata,
)
from dixit_cards.pictures.orientation import (
    ORIENTATIONS,
    UPRIGHT,
    orientation_for,
    orientation_of,
    oriented,
    oriented_size,
    turned,
)
from dixit_cards.workers import MemoryAllowance

Image.MAX_IMAGE_PIXELS = limits.PICTURE_PIXELS
warnings.filterwarnings("ignore", module=r"PIL\.")  # about odd metadata, or the limit that `opened` checks

JPEG_FORMATS = ("JPEG", "MPO")  # Pillow calls a JPEG that has a second picture after it MPO

_DECODER_BYTES_PER_PIXEL = 8  # WebP holds two copies in RGBA, and a progressive JPEG needs 6
_NO_MEMORY = "too large for the free memory"
_SMALL_FILE_BYTES = 4 * limits.MIB
_PNG_TEXT = (b"tEXt", b"zTXt", b"iTXt")
_PNG_PROFILE_BYTES = 16 * limits.MIB
_HEIF_HEADER_BYTES = 64 * 1024

# Two phone photos are decoded at a time, however many cores there are. A JPEG needs half the memory at most.
_open_pixels = MemoryAllowance(26_000_000)


def _open_png(file: BinaryIO) -> Image.Image:
    """Text chunks are left out, since Pillow takes a long one for damage."""
    PngImagePlugin.MAX_TEXT_CHUNK = _PNG_PROFILE_BYTES  # also its limit for a colour profile
    check_file_bytes(file.seek(0, io.SEEK_END))
    kept, has_text, cicp = [], False, None
    for place in png_chunk_places(file):
        if place.kind in _PNG_TEXT:
            has_text = True
            continue
        if place.kind == b"cICP":
            cicp = place.read_data(file)
        kept.append(place)
    if has_text:
        file = io.BytesIO(b"".join([PNG_START, *(place.read_whole(file) for place in kept)]))
    image = Image.open(file, formats=["PNG"])
    image.info["icc_profile"] = png_profile(image, cicp)
    return image


def _open_heif(file: BinaryIO, format_name: str) -> Image.Image:
    """HEIC, or AVIF, which has the same container."""
    if format_name == "HEIF":
        import pillow_heif

        pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    file.seek(0)
    file_start = file.read(_HEIF_HEADER_BYTES)
    image = Image.open(file, formats=[format_name])
    image.info["icc_profile"] = heif_profile(image, file_start)
    return image


def _open(file: BinaryIO, format_name: str) -> Image.Image:
    if format_name == "PNG":
        return _open_png(file)
    if format_name in ("HEIF", "AVIF"):
        return _open_heif(file, format_name)
    return Image.open(file, formats=[format_name])


def _has_memory_for(pixels: int) -> bool:
    """The decoders of JPEG and WebP report a lack of memory as damage. This tells the two apart."""
    try:
        bytes(_DECODER_BYTES_PER_PIXEL * pixels)
    except MemoryError:
        return False
    return True


@contextmanager
def opened(source: Path | bytes) -> Iterator[Image.Image]:
    """A picture that is not decoded yet. Whatever goes wrong in decoding it is a PictureError."""
    with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
        head = file.read(HEAD_BYTES)
        if (format_name := format_of(head)) is None:
            raise PictureError("not a picture" if head else "an empty file")
        pixels = limits.PICTURE_PIXELS if format_name == "WEBP" else 0  # WebP takes its memory before it tells its size
        try:
            with _open(file, format_name) as image:
                check_pixels(*image.size)
                pixels = image.width * image.height
                with _open_pixels.taken(pixels // 2 if format_name == "JPEG" else pixels):
                    yield image
        except Image.DecompressionBombError:
            raise too_large() from None
        except MemoryError:
            raise PictureError(_NO_MEMORY) from None
        except DECODER_ERRORS:
            raise PictureError("damaged or cut short" if _has_memory_for(pixels) else _NO_MEMORY) from None


def room_for(path: Path) -> AbstractContextManager[object]:
    """To hold while a picture file's bytes are in memory.

    A large file is opened before it is read, which refuses too many pixels and waits for a share of the memory.
    """
    is_large = path.is_file() and path.stat().st_size > _SMALL_FILE_BYTES
    return opened(path) if is_large else nullcontext()


def is_lossy(image: Image.Image) -> bool:
    return image.format in (*JPEG_FORMATS, "HEIF", "AVIF") or "jpeg" in str(image.info.get("compression"))


def decoded(source: Path | bytes, keep_transparency: bool = False) -> tuple[Image.Image, bool]:
    """The pixels as their owner sees them, and whether they come from a lossy file."""
    with opened(source) as image:
        lossy = is_lossy(image)
        return as_seen(image, keep_transparency), lossy


def stored_orientation(image: Image.Image) -> int:
    return orientation_of(image) if image.format in JPEG_FORMATS else UPRIGHT


def upright_size(image: Image.Image) -> tuple[int, int]:
    """Of a stored picture."""
    return oriented_size(image.size, stored_orientation(image))


def decode_at_least(image: Image.Image, size_px: tuple[int, int]) -> tuple[Image.Image, float]:
    """The pixels, and their scale: a JPEG can be decoded at a half, a quarter or an eighth of its size."""
    full_width, scale = image.width, 1.0
    if drafted := image.draft(None, size_px):
        _, (_, _, drafted_width, _) = drafted
        scale = drafted_width / full_width
    image.load()
    return (image if image.mode == colour_mode(image) else image.convert(colour_mode(image))), scale


def reduced(image: Image.Image, least: int, aligned: bool = False) -> Image.Image:
    """A stored picture, upright and in sRGB, decoded at the smallest size that leaves each side `least` pixels.

    Reducing rounds the size up, which shifts the art by part of a pixel. `aligned` undoes that, with a slight blur.
    """
    full = Size(*image.size)
    small, scale = decode_at_least(image, (least, least))
    if (factor := min(small.size) // least) > 1:
        small, scale = small.reduce(factor), scale / factor
    if aligned:
        box = Rect(0, 0, min(full.width * scale, small.width), min(full.height * scale, small.height))
        small = small.resize(small.size, Image.Resampling.BILINEAR, box)
    return oriented(in_srgb(small, image.info.get("icc_profile")), orientation_of(image))


# Encoding

_JPEG_QUALITY = 95
_JPEG_LONGEST_SIDE_PX = 65_500  # libjpeg's limit
_PNG_COMPRESSION = 3  # of 9. More takes much longer and saves little.


def as_jpeg(image: Image.Image, quality: int, **options: object) -> bytes:
    """`options` are Pillow's."""
    image.save(buffer := io.BytesIO(), "JPEG", quality=quality, **options)
    return buffer.getvalue()


def jpeg_within(image: Image.Image, most_bytes: float, qualities: Sequence[int], **options: object) -> bytes:
    """At the first quality that is light enough, or else at the last."""
    for quality in qualities:
        if len(content := as_jpeg(image, quality, **options)) <= most_bytes:
            break
    return content


def encode(image: Image.Image, lossy: bool, dpi: float | None = None, profile: bytes | None = None) -> bytes:
    """A JPEG whose loss does not show, or a PNG. Neither has any metadata but what is given here."""
    tags = {"icc_profile": profile, "dpi": (dpi, dpi)} if dpi else {"icc_profile": profile}
    if lossy and max(image.size) < _JPEG_LONGEST_SIDE_PX:
        return as_jpeg(image, _JPEG_QUALITY, subsampling="4:4:4", comment=b"", **tags)
    image.save(buffer := io.BytesIO(), "PNG", compress_level=_PNG_COMPRESSION, **tags)
    return buffer.getvalue()


def turned_file(content: bytes, quarter_turns: int) -> bytes:
    """A stored picture turned clockwise. A JPEG only gets another EXIF orientation, so it loses nothing."""
    with opened(content) as image:
        if not content.startswith(JPEG_START):
            return encode(turned(as_seen(image), quarter_turns), lossy=False)
        steps = ORIENTATIONS[orientation_of(image)]
    return clean_jpeg(content, orientation_for(steps.mirrored, steps.quarter_turns + quarter_turns))


def stripped_file(content: bytes) -> tuple[bytes, int]:
    """A stored picture with no metadata but the EXIF orientation that makes it upright, and that orientation."""
    clean = strip_metadata(content)
    if clean == content or not content.startswith(JPEG_START):
        return clean, UPRIGHT
    with opened(content) as image:
        orientation = orientation_of(image)
    return (clean if orientation == UPRIGHT else clean_jpeg(content, orientation)), orientation


def is_ready(content: bytes) -> bool:
    """Whether a stored file may go into a PDF or to a shop with no conversion, once its metadata is stripped."""
    if content.startswith(JPEG_START) and not has_jpeg_profile(content):
        return True
    with opened(content) as image:
        return is_srgb(image)

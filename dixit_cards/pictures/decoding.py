"""Opening a picture as its owner sees it.

Import does the hard part once. What it stores is an opaque sRGB or grey JPEG, PNG or WebP, and only a JPEG
may still need turning by its EXIF orientation.
"""

import io
import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from PIL import Image

from dixit_cards import limits
from dixit_cards.geometry import Rect, Size
from dixit_cards.pictures.colour import as_seen, in_srgb
from dixit_cards.pictures.formats import DECODER_ERRORS, HEAD_BYTES, PictureError, check_pixels, format_of, too_large
from dixit_cards.pictures.orientation import orientation_of, oriented, oriented_size, region_before_orienting

Image.MAX_IMAGE_PIXELS = limits.PICTURE_PIXELS
warnings.filterwarnings("ignore", module=r"PIL\.")  # about odd metadata, or the limit that `opened` checks


_LARGE_PIXELS = 30_000_000
_one_large_at_a_time = threading.RLock()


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
            raise too_large() from None
        except MemoryError:
            raise PictureError("too large for the free memory") from None
        except DECODER_ERRORS:
            raise PictureError("damaged or cut short") from None


def is_lossy(image: Image.Image) -> bool:
    return image.format in ("JPEG", "MPO", "HEIF", "AVIF") or "jpeg" in str(image.info.get("compression"))


def decoded(source: Path | bytes) -> tuple[Image.Image, bool]:
    """The pixels as their owner sees them, and whether they come from a lossy file."""
    with opened(source) as image:
        lossy = is_lossy(image)
        return as_seen(image), lossy


def upright_size(image: Image.Image) -> tuple[int, int]:
    """Of a stored picture. Only a JPEG may need turning, and asking a PNG would decode it."""
    return oriented_size(image.size, orientation_of(image)) if image.format in ("JPEG", "MPO") else image.size


def decode_region(image: Image.Image, region: Rect, size_px: tuple[int, int]) -> Image.Image:
    """A region of the upright picture at `size_px`, in sRGB. It is shrunk first, since all else costs by the pixel."""
    orientation = orientation_of(image) if image.format in ("JPEG", "MPO") else 1
    full = Size(*image.size)
    box = region_before_orienting(region, full, orientation)
    width, height = oriented_size(size_px, orientation)
    needed = (math.ceil(full.width * width / box.width), math.ceil(full.height * height / box.height))
    if drafted := image.draft(None, needed):
        _, (_, _, drafted_width, _) = drafted
        box = Rect(*(side * drafted_width / full.width for side in box))
    pixels = image if image.mode in ("RGB", "L") else image.convert("RGB")
    box = box.overlap(Rect.at(0, 0, Size(*pixels.size)))
    small = pixels.resize((width, height), Image.Resampling.LANCZOS, box, reducing_gap=2)
    return oriented(in_srgb(small, image), orientation)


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

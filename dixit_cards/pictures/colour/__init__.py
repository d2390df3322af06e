"""Converting any picture's colours to opaque sRGB or grey."""

import io
from functools import lru_cache
from typing import TYPE_CHECKING

from PIL import Image, ImageChops

from dixit_cards.pictures.metadata import JPEG_START
from dixit_cards.pictures.orientation import orientation_of, oriented

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform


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


def in_srgb(pixels: Image.Image, source: Image.Image) -> Image.Image:
    """Opaque pixels that were taken from `source`, converted from its colours to sRGB."""
    if transform := _to_srgb(source.info.get("icc_profile"), pixels.mode):
        pixels = transform.apply(pixels)
    pixels = pixels.convert("RGB")
    pixels.info = {}
    return pixels


def is_ready(content: bytes) -> bool:
    """Whether a stored file may go into a PDF or to a shop with no conversion, once its metadata is stripped."""
    if content.startswith(JPEG_START) and b"ICC_PROFILE" not in content:
        return True
    with Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "WEBP"]) as image:
        return is_plain(image)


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

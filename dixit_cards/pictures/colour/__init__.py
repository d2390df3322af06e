"""Converting any picture's colours to opaque sRGB or grey.

`decoding.opened` has turned every kind of colour tag into an ICC profile by the time that a picture comes here.
"""

import io
from functools import lru_cache
from itertools import chain, product
from typing import TYPE_CHECKING

from PIL import Image, ImageChops

from dixit_cards.pictures.orientation import load_and_read_orientation, oriented

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

_PROBE_LEVELS = (10, 70, 140, 230)
_UNSEEN_LEVELS = 3  # of 255. A profile that changes no colour by more is sRGB in effect.


def _changes_colours(transform: "ImageCmsTransform", mode: str) -> bool:
    colours = bytes(chain.from_iterable(product(_PROBE_LEVELS, repeat=3)))
    probe = Image.frombytes("RGB", (len(colours) // 3, 1), colours).convert(mode)
    return max(ImageChops.difference(transform.apply(probe), probe.convert("RGB")).tobytes()) > _UNSEEN_LEVELS


@lru_cache(maxsize=16)
def _transform_to_srgb(profile: bytes | None, mode: str) -> "ImageCmsTransform | None":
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
    if mode in ("RGB", "L") and not _changes_colours(transform, mode):
        return None
    return transform


def colour_mode(image: Image.Image) -> str:
    """The Pillow mode that holds the picture's colours, without its palette or transparency."""
    if image.mode in ("CMYK", "LAB"):
        return image.mode
    return "L" if image.mode in ("1", "L", "LA") else "RGB"


def transparency_of(image: Image.Image) -> Image.Image | None:
    """The picture's opacity as a grey picture, or None if all of it is opaque."""
    if not image.has_transparency_data:
        return None
    alpha = (image if image.mode in ("RGBA", "LA") else image.convert("RGBA")).getchannel("A")
    least, _ = alpha.getextrema()
    return None if least == 255 else alpha


def is_opaque_rgb_or_grey(image: Image.Image) -> bool:
    return image.mode in ("RGB", "L", "P", "RGBA", "LA") and transparency_of(image) is None


def is_srgb(image: Image.Image) -> bool:
    """Whether the colours of an RGB or grey picture are right for a program that knows nothing of profiles."""
    return _transform_to_srgb(image.info.get("icc_profile"), colour_mode(image)) is None


def in_srgb(pixels: Image.Image, profile: bytes | None) -> Image.Image:
    """Opaque pixels as RGB in sRGB, with none of their file's metadata."""
    if pixels.mode == "RGBA":
        pixels = pixels.convert("RGB")
    transform = _transform_to_srgb(profile, pixels.mode)
    converted = transform.apply(pixels) if transform else pixels.convert("RGB")
    converted.info = {}
    return converted


def _eight_bits(image: Image.Image) -> Image.Image:
    wide = image if image.mode == "F" else image.convert("I")
    white = 1 if image.mode == "F" else 65535
    return wide.point(lambda value: value * (255 / white) + 0.5).convert("L")


def as_seen(image: Image.Image, keep_transparency: bool = False) -> Image.Image:
    """Upright, opaque, and in sRGB or grey.

    `keep_transparency` is for a sheet of cards, whose cells each become opaque once they are cut out.
    """
    orientation, profile = load_and_read_orientation(image), image.info.get("icc_profile")
    if image.mode.startswith(("I", "F")):
        image = _eight_bits(image)
    alpha, mode = transparency_of(image), colour_mode(image)
    if image.mode != mode:
        image = image.convert(mode)
    if transform := _transform_to_srgb(profile, mode):
        image = transform.apply(image)
    elif mode == "CMYK":
        image = image.convert("RGB")
    if alpha and keep_transparency:
        image = Image.merge("RGBA", (*image.convert("RGB").split(), alpha))
    elif alpha:
        from dixit_cards.pictures.colour.transparency import opaque

        image = opaque(image, alpha)
    image = oriented(image, orientation)
    image.info = {}
    return image


def is_ready(content: bytes) -> bool:
    """Whether a stored file may go into a PDF or to a shop with no conversion, once its metadata is stripped."""
    from dixit_cards.pictures.decoding import opened
    from dixit_cards.pictures.metadata import JPEG_START, has_jpeg_profile

    if content.startswith(JPEG_START) and not has_jpeg_profile(content):
        return True
    with opened(content) as image:
        return is_srgb(image)

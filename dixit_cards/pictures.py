"""Opening a picture as its owner sees it."""

from pathlib import Path

from PIL import Image, ImageOps

from dixit_cards import limits
from dixit_cards.errors import DixitError

Image.MAX_IMAGE_PIXELS = limits.PICTURE_PIXELS


def open_upright(path: Path, within: tuple[int, int] | None = None) -> Image.Image:
    """A picture of a library or manifest, upright and in RGB; shrunk to fit `within`, if that is given."""
    try:
        with Image.open(path) as image:
            if within:
                image.draft("RGB", (min(within), min(within)))
            upright = ImageOps.exif_transpose(image).convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise DixitError(f"{path} is missing or damaged. `dixit verify` lists such pictures.") from None
    if within:
        upright.thumbnail(within, Image.Resampling.LANCZOS)
    return upright

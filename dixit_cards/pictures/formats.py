"""The picture formats that are read, known by their first bytes, and the error for a picture that cannot be used."""

import re
import struct

from dixit_cards import limits
from dixit_cards.errors import DixitError
from dixit_cards.pictures.metadata import JPEG_START, PNG_START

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
# What previews and contact sheets are written as, by the ending of the file's name.
SHEET_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".pdf": "PDF"}
HEAD_BYTES = 64
DECODER_ERRORS = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, LookupError, TypeError, struct.error)


class PictureError(DixitError):
    """Says what is wrong with a picture. The caller adds the file's name."""


def format_of(head: bytes) -> str | None:
    return next((name for name, pattern in _SIGNATURES.items() if re.match(pattern, head, re.DOTALL)), None)


def check_pixels(width: int, height: int) -> None:
    if width * height > limits.PICTURE_PIXELS:
        raise too_large()


def check_file_bytes(size: int) -> None:
    if size > limits.PICTURE_BYTES:
        raise PictureError(f"larger than the limit of {limits.PICTURE_BYTES // limits.MIB} MiB")


def too_large() -> PictureError:
    return PictureError(f"larger than the limit of {limits.PICTURE_PIXELS // 10**6} megapixels")


def suffix_of(content: bytes) -> str:
    return {"JPEG": ".jpg", "PNG": ".png", "WEBP": ".webp"}[format_of(content[:HEAD_BYTES]) or ""]

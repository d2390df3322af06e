"""What can be told of a picture without decoding it: its format, whether its file is intact, how it suits a card."""

import io
import re
import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from dixit_cards import limits
from dixit_cards.cards import Card, Picture
from dixit_cards.errors import DixitError
from dixit_cards.geometry import MM_PER_INCH
from dixit_cards.pictures.metadata import JPEG_START, PNG_START
from dixit_cards.storage.files import sha256_of
from dixit_cards.text import indented
from dixit_cards.workers import in_parallel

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


# Whether picture files are still the ones on record


def picture_fault(picture: Picture | None) -> str | None:
    if picture is None:
        return None
    if not picture.path.is_file():
        return f"{picture.path} is missing"
    if picture.sha256 and sha256_of(picture.path) != picture.sha256:
        return f"{picture.path} has changed"
    return None


def faulty_cards(cards: Sequence[Card]) -> dict[Card, str]:
    """Each card whose picture is missing or has changed, with what is wrong."""
    faults = in_parallel(picture_fault, (card.picture for card in cards))
    return {card: fault for card, fault in zip(cards, faults, strict=True) if fault}


def require_pictures(deck_name: str, cards: Sequence[Card], advice: str) -> None:
    """Refuse to go on if any picture is missing or has changed. `advice` tells what to do about it."""
    if faults := faulty_cards(cards):
        lines = (f"{card.id}: {fault}" for card, fault in faults.items())
        raise DixitError(f"pictures of {deck_name} are missing or changed. {advice}{indented(lines, most=10)}")


# How well a picture suits a card. Each size is a width and a height.

GOOD_DPI = 150
_UNNOTICED_SHARE = 0.05  # 3 mm from each end of a Dixit card
_STILL_SQUARE = 1.02  # a square that was cut out or scaled is often a few pixels off


def is_sideways(picture: tuple[float, float], card: tuple[float, float]) -> bool:
    """Whether one is wider than high and the other higher than wide. A square suits both.

    >>> is_sideways((600, 400), (80, 120)), is_sideways((412, 411), (80, 120))
    (True, False)
    """
    smaller, larger = sorted(width / height for width, height in (picture, card))
    return smaller < 1 / _STILL_SQUARE and larger > _STILL_SQUARE


def crop_share(picture: tuple[float, float], card: tuple[float, float]) -> float:
    """The share of a picture that is lost if it fills the card, turned if that suits it."""
    ratio = (min(picture) / max(picture)) / (min(card) / max(card))
    return 1 - min(ratio, 1 / ratio)


def fills_card(picture: tuple[float, float], card: tuple[float, float]) -> bool:
    """Whether the picture can fill the card and lose so little that nobody minds."""
    return crop_share(picture, card) <= _UNNOTICED_SHARE


def printed_dpi(picture: tuple[float, float], card_mm: tuple[float, float]) -> float:
    """The resolution at which a picture with no crop is printed, if nobody asks for another fit."""
    pixels_per_mm = (min(picture) / min(card_mm), max(picture) / max(card_mm))
    return (min(pixels_per_mm) if fills_card(picture, card_mm) else max(pixels_per_mm)) * MM_PER_INCH


# Every proof ends in this line. A picture viewer stops reading before it, and in a PDF it is a comment.
# An editor drops it or writes past it, so a proof that somebody has drawn on is theirs.
PROOF_MARK = b"%dixit-cards proof\n"


def is_proof(path: Path) -> bool:
    """Whether `proofs.save_proof` drew this file."""
    with suppress(OSError), path.open("rb") as file:
        file.seek(-len(PROOF_MARK), io.SEEK_END)
        return file.read() == PROOF_MARK
    return False

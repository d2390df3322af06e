"""A piece is what was cut from a page, before it is known to be a card, a back, a copy or a blank."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dixit_cards import limits
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Rect
from dixit_cards.intake.found import Page

_THUMBNAIL_SIDE = 24
_FLAT_SIDE = 128  # a piece is looked at in this size to tell whether it is flat; one small letter still shows
_FRAME_SHARE = 1 / 14  # of the short side. A frame or cut line this near the edge does not count as print
_FLAT_LEVELS = 14  # of 255, by which JPEG noise makes a flat colour vary
_MOST_PIECES = 4 * limits.CARDS_PER_SET  # room for backs, copies and blanks


@dataclass(frozen=True, eq=False)
class Piece:
    page: Page
    rect: Rect  # in the unit of the page's size
    path: Path  # its picture, in the scratch folder. Pieces with the same bytes have the same path
    lossy: bool
    thumbnail: NDArray[np.uint8]
    flat_colour: NDArray[np.float64] | None  # if nothing is printed on it


def _flat_colour(image: Image.Image) -> NDArray[np.float64] | None:
    inset = int(min(image.size) * _FRAME_SHARE)
    middle = (inset, inset, image.width - inset, image.height - inset)
    small = image.resize((_FLAT_SIDE, _FLAT_SIDE), Image.Resampling.BOX, middle).convert("RGB")
    pixels = np.asarray(small).reshape(-1, 3)
    return pixels.mean(axis=0) if np.ptp(pixels, axis=0).max() <= _FLAT_LEVELS else None


def make_piece(page: Page, rect: Rect, content: bytes, image: Image.Image, lossy: bool, scratch: Path) -> Piece:
    """`content` is the picture's file, and `image` shows it, at any size."""
    path = scratch / f"piece-{hashlib.sha256(content).hexdigest()}"
    path.write_bytes(content)
    thumbnail = image.resize((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE), Image.Resampling.BILINEAR).convert("RGB")
    return Piece(page, rect, path, lossy, np.asarray(thumbnail).ravel(), _flat_colour(image))


def check_piece_count(count: int) -> None:
    if count > _MOST_PIECES:
        raise DixitError(f"more than the limit of {limits.CARDS_PER_SET:,} cards in one set. Import them as several.")

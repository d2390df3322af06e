"""Pieces, and which of them show the same picture.

A piece is what was cut from a page, before it is known to be a card, a back, a copy or a blank.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dixit_cards import limits
from dixit_cards.cutting.found import Page
from dixit_cards.cutting.rects import same_size
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Rect
from dixit_cards.pictures.decoding import decoded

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


# Comparing pieces
#
# Two copies of a card differ by JPEG noise and by part of a pixel in where they were cut. Two cards of one game may
# differ in a single digit. So thumbnails only pick the candidates, and a close look decides.

_CANDIDATES = 3  # the nearest thumbnails that get a close look
_THUMBNAIL_PEAK, _THUMBNAIL_MEAN = 40, 3  # levels of 255 by which the thumbnails of two copies may differ
_COLOUR_SIDE = 96  # colour is compared coarsely, as a JPEG keeps it
_ENLARGED = 2  # brightness is compared at this many times the picture's size, to allow for half a pixel
_LARGEST_SIDE = 1400  # but no larger than this
_EDGE_SHARE = 0.015  # of each side is not compared, since a neighbour or a cut line may show there
_LARGEST_SHIFT = 4  # enlarged pixels by which two copies may be out of line
_LOSSLESS_LEVELS, _LOSSY_LEVELS = 32, 44  # by which one pixel of two copies may differ

_Pixels = NDArray[np.uint8]


def _largest_excess(one: _Pixels, other: _Pixels) -> int:
    """How far any pixel of `one` is from the range of the nine pixels round its place in `other`."""

    def of_nine(pick: np.ufunc) -> _Pixels:
        rows = pick(pick(other[:-2], other[1:-1]), other[2:])
        picked: _Pixels = pick(pick(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])
        return picked

    middle = one[1:-1, 1:-1].astype(np.int16)
    return int(max((of_nine(np.minimum) - middle).max(), (middle - of_nine(np.maximum)).max()))


def _rows_in_line(one: _Pixels, other: _Pixels) -> tuple[_Pixels, _Pixels]:
    """Both without their first and last rows, and `other` moved up or down to where it matches best."""
    edge = max(_LARGEST_SHIFT, round(len(one) * _EDGE_SHARE))
    start, end = edge, len(one) - edge
    own, others = one.mean(axis=1), other.mean(axis=1)
    shifts = sorted(range(-_LARGEST_SHIFT, _LARGEST_SHIFT + 1), key=abs)
    best = min(shifts, key=lambda shift: np.std(own[start:end] - others[start + shift : end + shift]))
    return one[start:end], other[start + best : end + best]


def _match_closely(one: Image.Image, other: Image.Image, allowed_levels: int) -> bool:
    def pixels(mode: str, size: tuple[int, int]) -> list[_Pixels]:
        return [np.asarray(image.convert(mode).resize(size, Image.Resampling.BILINEAR)) for image in (one, other)]

    def match(first: _Pixels, second: _Pixels) -> bool:
        return max(_largest_excess(first, second), _largest_excess(second, first)) <= allowed_levels

    first, second = pixels("RGB", (_COLOUR_SIDE, _COLOUR_SIDE))
    if not match(first[1:-1, 1:-1], second[1:-1, 1:-1]):
        return False
    scale = min(_ENLARGED, _LARGEST_SIDE / max(one.size))
    width, height = (max(round(side * scale), _COLOUR_SIDE) for side in one.size)
    first, second = _rows_in_line(*pixels("L", (width, height)))
    return match(*_rows_in_line(first.T, second.T))


def _image_at(path: Path) -> Image.Image:
    image, _ = decoded(path)
    return image


def look_alike(one: Piece, other: Piece) -> bool:
    """From afar. Two cards that differ only in their text may pass."""
    gaps = np.abs(one.thumbnail.astype(np.int16) - other.thumbnail)
    return bool(gaps.max() <= _THUMBNAIL_PEAK and gaps.mean() <= _THUMBNAIL_MEAN and same_size(one.rect, other.rect))


def first_copies(pieces: Sequence[Piece]) -> dict[Piece, Piece]:
    """For each piece, the first one that shows the same picture. That may be the piece itself."""
    image_at = lru_cache(maxsize=_CANDIDATES + 2)(_image_at)

    def are_copies(one: Piece, other: Piece) -> bool:
        if not look_alike(one, other):
            return False
        allowed = _LOSSY_LEVELS if one.lossy or other.lossy else _LOSSLESS_LEVELS
        return _match_closely(image_at(one.path), image_at(other.path), allowed)

    if not pieces:
        return {}
    distinct: list[Piece] = []
    thumbnails = np.zeros((len(pieces), len(pieces[0].thumbnail)), np.float32)
    squares = np.zeros(len(pieces), np.float32)
    first_by_path: dict[Path, Piece] = {}
    for piece in pieces:
        if piece.path in first_by_path:
            continue
        count, own = len(distinct), piece.thumbnail - np.float32(piece.thumbnail.mean())
        # The squared distance, less a term that is the same for all. A product is far quicker than differences.
        distances = squares[:count] - 2 * thumbnails[:count] @ own
        nearest = (distinct[index] for index in np.argsort(distances)[:_CANDIDATES])
        first_by_path[piece.path] = next((other for other in nearest if are_copies(piece, other)), piece)
        if first_by_path[piece.path] is piece:
            thumbnails[count], squares[count] = own, own @ own
            distinct.append(piece)
    return {piece: first_by_path[piece.path] for piece in pieces}

"""Pieces, which of them are blank, and which show the same picture.

A piece is what was cut from a page, before it is known to be a card, a back, a copy or a blank.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dixit_cards.cutting.cuts import Cut, Page
from dixit_cards.cutting.rects import same_size
from dixit_cards.geometry import Rect, Size
from dixit_cards.pictures.colour import as_seen
from dixit_cards.pictures.decoding import decoded, opened, reduced

_THUMBNAIL_SIDE = 24
_FLAT_SIDE = 128  # a piece is looked at in this size to tell whether it is flat; one small letter still shows
_FRAME_SHARE = 1 / 14  # of the short side: 4.5 mm of a poker card. A frame or cut line so near the edge is no print
_FLAT_LEVELS = 14  # of 255, by which JPEG noise makes a flat colour vary
_GREY_LEVELS = 28  # by which the red, green and blue of a grey or of cream paper differ
_SAME_COLOUR_LEVELS = 2  # by which JPEG's rounding moves a flat colour


@dataclass(frozen=True, eq=False)
class Piece:
    page: Page
    page_size: Size
    cut: Cut
    path: Path  # its picture. Pieces with the same bytes have the same path
    lossy: bool
    thumbnail: NDArray[np.uint8]
    flat_colour: NDArray[np.float64] | None  # if nothing is printed on it

    @property
    def rect(self) -> Rect:
        return self.cut.bounds_on(self.page_size)


@lru_cache(maxsize=16)  # a page of backs is one file many times
def looks_of(path: Path) -> tuple[NDArray[np.uint8], NDArray[np.float64] | None]:
    """The thumbnail and the flat colour of a piece."""
    with opened(path) as image:
        small = reduced(as_seen(image) if image.mode == "RGBA" else image, 2 * _FLAT_SIDE, aligned=True)
    inset = int(min(small.size) * _FRAME_SHARE)
    middle = (inset, inset, small.width - inset, small.height - inset)
    pixels = np.asarray(small.resize((_FLAT_SIDE, _FLAT_SIDE), Image.Resampling.BOX, middle)).reshape(-1, 3)
    thumbnail = np.asarray(small.resize((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE), Image.Resampling.BILINEAR)).ravel()
    return thumbnail, pixels.mean(axis=0) if np.ptp(pixels, axis=0).max() <= _FLAT_LEVELS else None


def blank_pieces(pieces: Sequence[Piece], papers: Sequence[NDArray[np.int16]]) -> list[Piece]:
    """Those with nothing printed on them, in white, grey or black, or in the colour of a paper or of another."""
    flat = {piece: piece.flat_colour for piece in pieces if piece.flat_colour is not None}
    colours = np.array([*flat.values(), *papers])

    def is_filler(colour: np.ndarray) -> bool:
        return bool((np.abs(colours - colour).max(axis=1) <= _SAME_COLOUR_LEVELS).sum() > 1)

    return [piece for piece, colour in flat.items() if np.ptp(colour) <= _GREY_LEVELS or is_filler(colour)]


# Comparing pieces
#
# Two copies of a card differ by JPEG noise and by part of a pixel in where they were cut. Two cards of one game may
# differ in a single digit. So thumbnails only pick the candidates, and a close look decides.
# The levels lie between those two differences, as the tests of small digits and of JPEG sheets measure them.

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

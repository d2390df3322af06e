"""Which pieces show the same picture.

Two copies of a card differ by JPEG noise and by part of a pixel in where they were cut. Two cards of one game may
differ in a single digit. So thumbnails only pick the candidates, and a close look decides.
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dixit_cards.intake.cutting.pieces import Piece
from dixit_cards.intake.cutting.rects import same_size
from dixit_cards.pictures.decoding import decoded

_CANDIDATES = 3  # the nearest thumbnails that get a close look
_THUMBNAIL_PEAK, _THUMBNAIL_MEAN = 40, 3  # levels of 255 by which the thumbnails of two copies may differ
_CLOSE_LOOKS = (("L", 480), ("RGB", 96))  # brightness in detail, and colour coarsely, as a JPEG keeps them
_EDGE_SHARE = 0.015  # of each side is not compared, since a neighbour or a cut line may show there
_LOSSLESS_LEVELS, _LOSSY_LEVELS = 28, 44  # by which one pixel of two copies may differ

_Pixels = NDArray[np.int16]


def _close_looks(path: Path) -> list[_Pixels]:
    image, _ = decoded(path)
    looks = []
    for mode, side in _CLOSE_LOOKS:
        looks.append(np.asarray(image.convert(mode).resize((side, side), Image.Resampling.BILINEAR), np.int16))
    return looks


def _largest_excess(one: _Pixels, other: _Pixels) -> int:
    """How far any pixel of `one` is from the range of the nine pixels round its place in `other`."""
    side = len(one)
    edge = max(1, round(side * _EDGE_SHARE))
    shifted = [other[edge + y : side - edge + y, edge + x : side - edge + x] for y in (-1, 0, 1) for x in (-1, 0, 1)]
    middle = one[edge : side - edge, edge : side - edge]
    return int(max((np.minimum.reduce(shifted) - middle).max(), (middle - np.maximum.reduce(shifted)).max()))


def first_copies(pieces: Sequence[Piece]) -> dict[Piece, Piece]:
    """For each piece, the first one that shows the same picture. That may be the piece itself."""
    close_looks = lru_cache(maxsize=16)(_close_looks)

    def are_copies(one: Piece, other: Piece) -> bool:
        gaps = np.abs(one.thumbnail.astype(np.int16) - other.thumbnail)
        if gaps.max() > _THUMBNAIL_PEAK or gaps.mean() > _THUMBNAIL_MEAN or not same_size(one.rect, other.rect):
            return False
        allowed = _LOSSY_LEVELS if one.lossy or other.lossy else _LOSSLESS_LEVELS
        pairs = zip(close_looks(one.path), close_looks(other.path), strict=True)
        return all(max(_largest_excess(a, b), _largest_excess(b, a)) <= allowed for a, b in pairs)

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

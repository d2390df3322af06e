"""Checking a grid of cards that touch against the seams, where the colour jumps from one card to the next."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dixit_cards.geometry import Rect, bounds
from dixit_cards.intake.cutting.gutters import Cells

_LINES = 96  # of pixels are sampled along each seam
_NEAR_PX = 3  # a seam may lie this far from where it is expected
_JUMP_LEVELS = 24  # of 255
_SEAM = 0.45  # the share of a seam along which the colour jumps, at least
_NO_SEAM = 0.35  # and at most, for a cut that surely runs through a picture
_TOUCHING_PX = 2

_Shares = NDArray[np.float64]


def _jump_shares(image: Image.Image, block: Rect, across: bool) -> _Shares:
    """For each column of pixels in the block, or else each row, the share of it along which the colour jumps."""
    size = (int(block.width), _LINES) if across else (_LINES, int(block.height))
    pixels = np.asarray(image.resize(size, Image.Resampling.NEAREST, block).convert("RGB"), np.int16)
    if not across:
        pixels = pixels.transpose(1, 0, 2)
    shares: _Shares = (np.abs(pixels[:, 2:] - pixels[:, :-2]).max(axis=2) > _JUMP_LEVELS).mean(axis=0)
    return shares


def _at_cuts(shares: _Shares, count: int) -> list[float]:
    cuts = (round(len(shares) * cut / count) for cut in range(1, count))
    return [float(shares[max(0, cut - _NEAR_PX) : cut + _NEAR_PX].max(initial=0)) for cut in cuts]


def _has_seams(shares: _Shares, count: int) -> bool:
    return all(share >= _SEAM for share in _at_cuts(shares, count))


def _cuts_pictures(shares: _Shares, count: int) -> bool:
    return any(share <= _NO_SEAM for share in _at_cuts(shares, count))


def _filled_count(shares: _Shares, count: int, room: float) -> int:
    """How many of the `count` columns or rows the block is. `room` runs from its start to the sheet's far edge."""
    if any(share >= _SEAM for share in _at_cuts(shares, count)):
        return count
    fitting = (fewer for fewer in range(1, count) if len(shares) / fewer * count <= room)
    return max((fewer for fewer in fitting if _has_seams(shares, fewer)), default=count)


def checked_by_seams(image: Image.Image, cells: Cells, columns: int, rows: int) -> Cells:
    """Cut anew if the cards fill only the first rows or columns, and note if the grid was named the wrong way round."""
    block, first = bounds(cells.rects), cells.rects[0]
    if len(cells.rects) < columns * rows:
        return cells
    across, down = _jump_shares(image, block, across=True), _jump_shares(image, block, across=False)
    is_wrong = _cuts_pictures(across, columns) or _cuts_pictures(down, rows)
    if is_wrong and _has_seams(across, rows) and _has_seams(down, columns):
        return replace(cells, is_swapped=True)
    gutter = max(block.width / columns - first.width, block.height / rows - first.height)
    if cells.paper is None or gutter > _TOUCHING_PX:
        return cells
    if not any(share >= _SEAM for share in _at_cuts(across, columns) + _at_cuts(down, rows)):
        return cells  # these cards show no seams, perhaps since their borders are alike
    filled_columns = _filled_count(across, columns, image.width - block.left)
    filled_rows = _filled_count(down, rows, image.height - block.top)
    if (filled_columns, filled_rows) == (columns, rows):
        return cells
    width, height = block.width / filled_columns, block.height / filled_rows
    lefts = [round(block.left + column * width) for column in range(filled_columns)]
    tops = [round(block.top + row * height) for row in range(filled_rows)]
    rects = [Rect(left, top, left + int(width), top + int(height)) for top in tops for left in lefts]
    return replace(cells, rects=rects)

"""Cutting a part-filled sheet like the fullest one, since a few cards do not show where the grid lies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from dixit_cards.geometry import Rect, bounds
from dixit_cards.intake.cutting.gutters import Cells, Mask, border_colour, ink_mask
from dixit_cards.intake.cutting.rects import area, same_size

_SEARCHED_SIDE_PX = 800
_BLUR_PX = 3
_MOST_INK_OUTSIDE = 0.25  # a title has less than this share of a sheet's ink
_STRAY_INK = 0.0001  # of the sheet; about one small word
_SAME_PLACE = 0.01  # of a cell's width, as are the next two
_SHIFTED = 0.05
_BLEED = 0.125


@dataclass(frozen=True)
class Fit:
    holds_the_cards: bool
    leaves_print_out: bool


def _coarse_ink(image: Image.Image) -> Mask | None:
    """None if the sheet has no margin."""
    paper = border_colour(image)
    return None if paper is None else ink_mask(image.reduce(max(1, max(image.size) // _SEARCHED_SIDE_PX)), paper)


def fullness(image: Image.Image) -> float:
    """The share of a sheet that is ink, or 0 if it has no margin."""
    ink = _coarse_ink(image)
    return 0 if ink is None else float(ink.mean())


def fit_of(image: Image.Image, rects: Sequence[Rect]) -> Fit:
    """How the print on a sheet lies in these cells, which are in pixels."""
    ink = _coarse_ink(image)
    if ink is None:
        return Fit(holds_the_cards=False, leaves_print_out=True)
    outside, scale = ink.copy(), ink.shape[1] / image.width
    for rect in rects:
        left, top, right, bottom = (max(0, round(side)) for side in rect.scaled(scale).grown(_BLUR_PX))
        outside[top:bottom, left:right] = False
    return Fit(bool(outside.sum() <= _MOST_INK_OUTSIDE * ink.sum()), bool(outside.mean() > _STRAY_INK))


def _distance(one: Rect, other: Rect) -> float:
    return float(np.abs(np.subtract(one, other)).max())


def _stands_alone(own: Sequence[Rect], fullest: Sequence[Rect]) -> bool:
    """Whether a sheet shows a grid of its own, as backs do that are shifted or have bleed."""
    cell = fullest[0]
    if all(min(_distance(rect, other) for other in fullest) <= _SAME_PLACE * cell.width for rect in own):
        return False
    block, full_block = bounds(own), bounds(fullest)
    is_full = len(own) == len(fullest) and _distance(block, full_block) < _BLEED * cell.width
    is_shifted = same_size(own[0], cell) and _distance(own[0], cell) > _SHIFTED * cell.width
    return is_full or is_shifted


def like_the_fullest(image: Image.Image, own: Cells, fullest: Cells) -> Cells:
    """The cells of the fullest sheet, unless this one is laid out differently. Both are in its pixels."""
    if own.paper is not None and _stands_alone(own.rects, fullest.rects):
        return own
    fit = fit_of(image, fullest.rects)
    is_whole_grid = own.paper is not None and own.fits and len(own.rects) == len(fullest.rects)
    is_fuller = is_whole_grid and fit.leaves_print_out and area(own.rects[0]) > area(fullest.rects[0])
    if is_fuller or not fit.holds_the_cards:
        return own
    return Cells(fullest.rects, border_colour(image), title_left_out=fit.leaves_print_out)

"""Smooth-edged masks. Pillow draws hard edges, so each mask is drawn larger and then reduced."""

from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw

from dixit_cards.demo.art.outlines import Floats

_FINE, _COARSE = 4, 2  # times larger. A large shape hides its steps, and would be slow at the fine scale
_LARGE_PIXELS = 90_000


def _enlarged(polygon: Floats, scale: int) -> list[float]:
    flat: list[float] = np.floor(polygon * scale).ravel().tolist()
    return flat


def filled(polygons: Iterable[Floats], size: tuple[int, int], level: int = 255) -> Image.Image:
    """`level` inside the polygons, and 0 outside."""
    width, height = size
    scale = _COARSE if width * height > _LARGE_PIXELS else _FINE
    mask = Image.new("L", (width * scale, height * scale))
    draw = ImageDraw.Draw(mask)
    for polygon in polygons:
        draw.polygon(_enlarged(polygon, scale), level)
    return mask.reduce(scale)


def outlined(polygons: Iterable[Floats], size: tuple[int, int], width_px: float, level: int) -> Image.Image:
    """`level` along the polygons' edges, and 0 elsewhere."""
    width, height = size
    mask = Image.new("L", (width * _COARSE, height * _COARSE))
    draw = ImageDraw.Draw(mask)
    for polygon in polygons:
        draw.line(_enlarged(np.vstack([polygon, polygon[:1]]), _COARSE), level, round(width_px * _COARSE))
    return mask.reduce(_COARSE)

"""The example art: two sets of dreamlike cards, painted from the text files in this package."""

import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from .back import paint_back
from .colours import MOODS
from .scene import paint_scene, scenes

SET_NAMES = ("reverie", "nocturne")
CARDS_PER_SET = 84
# 300 dots per inch on a card 80 mm wide.
WIDTH_PX = 945

_BACKS = {"reverie": ("ember", "sun"), "nocturne": ("night", "crescent")}
_MOST_WORKERS = 6


def set_tags(name: str) -> list[tuple[str, ...]]:
    """What each card shows, most prominent first, in the order of the cards."""
    return [scene.tags for scene in scenes(name)]


def draw_card(name: str, number: int, width_px: int = WIDTH_PX) -> Image.Image:
    """Cards are numbered from 1."""
    rng = np.random.default_rng([SET_NAMES.index(name), number])
    return paint_scene(scenes(name)[number - 1], rng, width_px)


def draw_back(name: str, width_px: int = WIDTH_PX) -> Image.Image:
    mood, emblem = _BACKS[name]
    return paint_back(MOODS[mood], emblem, width_px)


def _save(picture: Image.Image, path: Path) -> None:
    picture.save(path, quality=88, dpi=(300, 300))


def _write_card(name: str, folder: Path, width_px: int, number: int) -> str:
    path = folder / f"{number:03}.jpg"
    _save(draw_card(name, number, width_px), path)
    return path.name


def draw_set(
    name: str, folder: Path, advance: Callable[[], None] = lambda: None, *, width_px: int = WIDTH_PX
) -> dict[str, tuple[str, ...]]:
    """Write `001.jpg` onwards and `back.jpg` into a folder, and return each card's tags by file name."""
    tags, drawn = set_tags(name), {}
    # Forking is unsafe here: the caller's progress bar runs a thread.
    pool = ProcessPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS), multiprocessing.get_context("spawn"))
    try:
        file_names = pool.map(partial(_write_card, name, folder, width_px), range(1, len(tags) + 1))
        _save(draw_back(name, width_px), folder / "back.jpg")
        for file_name, card_tags in zip(file_names, tags, strict=True):
            drawn[file_name] = card_tags
            advance()
    finally:
        pool.shutdown(cancel_futures=True)
    return drawn

"""The example art: two sets of dreamlike cards, painted from the text files in this package."""

import multiprocessing
import signal
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from dixit_cards.demo.art.back import paint_back
from dixit_cards.demo.art.colours import MOODS
from dixit_cards.demo.art.scene import paint_scene, scenes
from dixit_cards.progress import Progress
from dixit_cards.workers import WORKERS

SET_NAMES = ("reverie", "nocturne")
# 300 dots per inch on a card 80 mm wide.
WIDTH_PX = 945

_BACK_NUMBER = 0
_JPEG_QUALITY = 88
_BACKS = {"reverie": ("ember", "sun"), "nocturne": ("night", "crescent")}  # mood and emblem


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


def _write(folder: Path, width_px: int, card: tuple[str, int]) -> None:
    name, number = card
    if number == _BACK_NUMBER:
        draw_back(name, width_px).save(folder / name / "back.jpg", quality=_JPEG_QUALITY)
    else:
        draw_card(name, number, width_px).save(folder / name / f"{number:03}.jpg", quality=_JPEG_QUALITY)


def draw_sets(folder: Path, progress: Progress, width_px: int = WIDTH_PX) -> None:
    """Write a folder for each set, with `001.jpg` onwards and `back.jpg`."""
    cards = [(name, number) for name in SET_NAMES for number in range(len(scenes(name)) + 1)]
    for name in SET_NAMES:
        (folder / name).mkdir(parents=True)
    # Forking is unsafe here: the caller's progress bar runs a thread. Ctrl-C is for the parent to handle.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(WORKERS, context, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        for done, _ in enumerate(pool.map(partial(_write, folder, width_px), cards), 1):
            progress(done, len(cards))
    finally:
        pool.shutdown(cancel_futures=True)

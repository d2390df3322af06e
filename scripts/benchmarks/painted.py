"""Painted art with and without a scanner's white rim: the first export, and what the cache saves the next ones."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from benchmarks.material import painted_art, painted_cards
from benchmarks.measuring import DIXIT, Command, Cost, Figure, empty_cache, run_once, side_by_side, time_ratio
from benchmarks.phone_photos import LIBVIPS, MOST_MIB

CARDS, PHOTOS = 84, 84


def _clear(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()


def _cards(work: Path, art: Sequence[Path], has_rim: bool) -> Iterator[Figure]:
    what = f"{CARDS} cards {'with' if has_rim else 'without'} a rim"
    cards = painted_cards(work / "cards", art, CARDS, has_rim)
    dixit = [*DIXIT, "--library", "library"]
    run_once([*dixit, "import", cards], work)
    commands: dict[str, Command] = {
        "first": [*dixit, "export", "cards", "--out", "first"],
        "next": [*dixit, "export", "cards", "--out", "next"],
        "img2pdf": [sys.executable, "-m", "img2pdf", "--output", "img2pdf/sheets.pdf", *sorted(cards.iterdir())],
    }

    def before(name: str) -> None:
        _clear(work / name)
        if name == "first":
            empty_cache(work)

    costs = side_by_side(commands, work, 7, before)
    yield time_ratio(f"{what}, export / img2pdf", costs["next"], costs["img2pdf"], 2)
    yield time_ratio(f"{what}, with an empty cache", costs["first"], costs["img2pdf"], None)


def _photos(work: Path, art: Sequence[Path], has_rim: bool, is_cropped: bool) -> Iterator[Figure]:
    what = f"12 MP {'with' if has_rim else 'without'} a rim{', --crop' if is_cropped else ''}"
    photos = work / "photos"
    if not photos.exists():
        painted_cards(photos, art, PHOTOS, has_rim, is_photo=True)
    dixit, zooms = [*DIXIT, "--library", "library"], count(101)
    commands: dict[str, Command] = {
        "import": [*dixit, "import", photos, *(["--crop"] if is_cropped else [])],
        "export": [*dixit, "export", "photos", "--out", "out"],
        "preview": [*dixit, "export", "photos", "--preview", "preview.png"],
        "again": [*dixit, "export", "photos", "--out", "out"],
        "libvips": [sys.executable, "-c", LIBVIPS, photos, "libvips", "attention" if is_cropped else "centre"],
    }

    def before(name: str) -> None:
        if name == "import":
            empty_cache(work)
            for folder in ("library", "out", "libvips"):
                _clear(work / folder)
        elif name == "again":
            run_once([*dixit, "crop", "photos", "1", "--zoom", f"{next(zooms)}%"], work)

    costs = side_by_side(commands, work, 3, before)
    peer, both = costs.pop("libvips"), Cost(costs["import"].seconds + costs["export"].seconds, 0)
    yield time_ratio(f"{what}, import + export / libvips", both, peer, 2 if is_cropped else 1.5)
    yield time_ratio(f"{what}, export after one crop changed", costs["again"], peer, 0.3)
    yield time_ratio(f"{what}, first preview", costs["preview"], peer, 0.3)
    yield Figure(f"{what}, peak MiB", max(cost.peak_mib for cost in costs.values()), MOST_MIB)


def run(work: Path, cards: Path | None) -> Iterator[Figure]:
    art = painted_art(work, cards)
    for has_rim in (True, False):
        yield from _cards(work / f"painted-cards-{has_rim}", art, has_rim)
    for has_rim, is_cropped in ((True, False), (True, True), (False, False)):
        yield from _photos(work / f"painted-photos-{has_rim}", art, has_rim, is_cropped)

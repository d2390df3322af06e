"""Commands that open no picture, against Python starting with Typer and PyYAML; and the demo."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.measuring import BARE_START, DIXIT, Figure, run_once, side_by_side, time_ratio

SETS = ("dixit", "quest", "odyssey", "journey", "origins", "daydreams", "memories", "harmonies", "mirrors", "own")


def run(work: Path) -> Iterator[Figure]:
    dixit, chance = [*DIXIT, "--library", work / "thousand"], np.random.default_rng(1)
    for name in SETS:
        (folder := work / "small" / name).mkdir(parents=True)
        for number in range(100):
            Image.fromarray(chance.integers(0, 256, (30, 20, 3), np.uint8)).save(folder / f"{number}.jpg")
        run_once([*dixit, "import", folder], work)
    run_once([*dixit, "merge", *SETS, "--name", "all"], work)
    shutil.rmtree(work / "small")
    commands = {
        "--help": ([*dixit, "--help"], 2.5),
        "list, 1,000 cards": ([*dixit, "list"], 5),
        "check --players 6, 1,000 cards": ([*dixit, "check", "all", "--players", "6"], 5),
        "check --players 12, with advice": ([*dixit, "check", "harmonies", "--players", "12"], 5),
    }
    costs = side_by_side({"bare": BARE_START, **{what: one[0] for what, one in commands.items()}}, work, runs=15)
    for what, (_, most) in commands.items():
        yield time_ratio(f"{what} / bare start", costs[what], costs["bare"], most)
    yield Figure("demo, seconds", run_once([*DIXIT, "demo"], work).seconds, 20)

"""A sync after a round of drawing, against the first import of the same folder."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.material import jpeg_cards
from benchmarks.measuring import DIXIT, Figure, run_once, side_by_side, time_ratio

CARDS, REDRAWN = 84, 7


def run(work: Path) -> Iterator[Figure]:
    art, stored, library = work / "sync-art", work / "sync-stored", work / "sync-library"
    pictures = sorted(jpeg_cards(work, CARDS + REDRAWN).iterdir())
    art.mkdir()
    for path in pictures[:CARDS]:
        shutil.copy(path, art)
    run_once([*DIXIT, "--library", stored, "import", art], work)
    for old, new in zip(pictures, pictures[CARDS:], strict=False):
        shutil.copy(new, art / old.name)

    def reset(name: str) -> None:
        shutil.rmtree(library, ignore_errors=True)
        if name == "sync":
            shutil.copytree(stored, library)

    importing = [*DIXIT, "--library", library, "import", art]
    costs = side_by_side({"sync": [*importing, "--sync"], "import": importing}, work, 9, reset)
    yield time_ratio(f"sync with {REDRAWN} of {CARDS} redrawn / first import", costs["sync"], costs["import"], 1)

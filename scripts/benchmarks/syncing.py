"""A sync after a round of drawing, against the first import of the same folder, and how a share file scales."""

import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from benchmarks.material import jpeg_cards
from benchmarks.measuring import DIXIT, Figure, run_once, side_by_side, time_ratio

CARDS, REDRAWN = 84, 7
SHARED_CARDS = (840, 8400)


def _held_under_another_name(work: Path) -> Figure:
    """The pictures are tiny, so that the time is that of finding them."""
    commands = {}
    for count in SHARED_CARDS:
        art, library, out = (work / f"share-{part}-{count}" for part in ("art", "library", "out"))
        art.mkdir()
        for number in range(count):
            Image.frombytes("RGB", (8, 12), random.Random(number).randbytes(288)).save(art / f"{number}.png")
        dixit = [*DIXIT, "--library", library]
        run_once([*dixit, "import", art, "--name", "theirs"], work)
        run_once([*dixit, "export", "theirs", "--for", "share", "--out", out], work)
        run_once([*dixit, "rename", "theirs", "ours"], work)
        commands[f"{count:,}"] = [*dixit, "import", out / "theirs.zip"]
    (few, small), (many, large) = side_by_side(commands, work, 3).items()
    return time_ratio(f"share file held under another name: {many} cards / {few}", large, small, 11)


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
    yield _held_under_another_name(work)

"""Cards to measure with."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.measuring import DIXIT, run_once

SIZE = (945, 1417)  # 80 x 120 mm at 300 dpi


def _draw(path: Path, seed: int) -> None:
    """Shapes at several scales under fine grain, which compresses about as a scan of a painting does."""
    chance = np.random.default_rng(seed)
    image = Image.new("RGB", SIZE)
    for columns, share in ((4, 1.0), (16, 0.35), (90, 0.15), (SIZE[0], 0.05)):
        noise = chance.integers(0, 256, (columns * 3 // 2, columns, 3), dtype=np.uint8)
        image = Image.blend(image, Image.fromarray(noise).resize(SIZE, Image.Resampling.BILINEAR), share)
    image.save(path, quality=90)


def jpeg_cards(work: Path, count: int) -> Path:
    """A folder of `count` different JPEG cards, made once in a run."""
    folder = work / f"cards-{count}"
    if not folder.exists():
        folder.mkdir(parents=True)
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda number: _draw(folder / f"{number:04d}.jpg", number), range(1, count + 1)))
    return folder


def library_with(work: Path, count: int) -> list[str | Path]:
    """The command for a library that holds those cards as the set `cards`."""
    library = work / f"library-{count}"
    dixit = [*DIXIT, "--library", library]
    if not library.exists():
        run_once([*dixit, "import", jpeg_cards(work, count), "--name", "cards"], work)
    return dixit


def demo_folder(work: Path) -> Path:
    if not (work / "dixit-demo").exists():
        run_once([*DIXIT, "demo"], work)
    return work / "dixit-demo"

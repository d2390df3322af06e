"""Cards to measure with."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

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

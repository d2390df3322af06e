"""Export, against img2pdf, which only wraps the files, and against composing 300 dpi pages with Pillow."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.material import jpeg_cards, library_with
from benchmarks.measuring import DIXIT, Figure, run_once, side_by_side, time_ratio

COMPOSE = """
import sys
from PIL import Image
pages = []
for index, path in enumerate(sys.argv[2:]):
    if index % 4 == 0:
        pages.append(Image.new("RGB", (2480, 3508), "white"))
    card = Image.open(path).convert("RGB").resize((945, 1417), Image.Resampling.LANCZOS)
    pages[-1].paste(card, (295 + index % 2 * 945, 337 + index // 2 % 2 * 1417))
pages[0].save(sys.argv[1], save_all=True, append_images=pages[1:], resolution=300, quality=95)
"""
EXTRAS = ["--bleed", "3", "--backs", "long-edge"]

HEAVY_KINDS = {"12-megapixel photos": ((4000, 3000), ".jpg"), "PNG files": ((1024, 1536), ".png")}
HEAVY_SAMPLE = 6  # each card weighs the same whatever the others do, so a few stand for a box
BOX, MIB = 84, 2**20


def _ordinary_cards(work: Path) -> Iterator[Figure]:
    cards = sorted(jpeg_cards(work, 84).iterdir())

    def export(count: int, out: str, *flags: str) -> list[str | Path]:
        return [*library_with(work, count), "export", "cards", "--out", out, *flags]

    def clear(name: str) -> None:
        shutil.rmtree(work / name, ignore_errors=True)
        (work / name).mkdir()

    commands = {
        "plain": export(84, "plain"),
        "bleed and backs": export(84, "bleed and backs", *EXTRAS),
        "img2pdf": [sys.executable, "-m", "img2pdf", "--output", "img2pdf/sheets.pdf", *cards],
        "Pillow": [sys.executable, "-c", COMPOSE, "Pillow/sheets.pdf", *cards],
    }
    costs = side_by_side(commands, work, 9, clear)
    sizes = {name: (work / name / "sheets.pdf").stat().st_size for name in commands}
    for name, cost in costs.items():
        yield Figure(
            f"{name}, seconds", cost.seconds, detail=f"{cost.peak_mib:.0f} MiB, PDF {sizes[name] / 1e6:.1f} MB"
        )
    for name in ("plain", "bleed and backs"):
        yield time_ratio(f"{name} / img2pdf", costs[name], costs["img2pdf"], 2)
        yield Figure(f"Pillow / {name}", costs["Pillow"].seconds / costs[name].seconds, least=5)
        yield Figure(f"{name}, PDF / pictures' bytes", sizes[name] / sum(card.stat().st_size for card in cards), 1.05)
    both = {"84": export(84, "84", *EXTRAS), "840": export(840, "840", *EXTRAS)}
    small, large = side_by_side(both, work, 3, clear).values()
    yield time_ratio("840 cards / 84 cards", large, small, 11)
    yield Figure("840 cards, peak MiB", large.peak_mib, 300)


def _draw_heavy(path: Path, size: tuple[int, int], seed: int) -> None:
    """Detail at several scales, down to a sensor's noise."""
    chance, (width, height) = np.random.default_rng(seed), size
    image = Image.new("RGB", size)
    for columns, share in ((4, 1.0), (30, 0.4), (250, 0.2), (width // 2, 0.1), (width, 0.04)):
        noise = chance.integers(0, 256, (columns * height // width, columns, 3), dtype=np.uint8)
        image = Image.blend(image, Image.fromarray(noise).resize(size, Image.Resampling.BILINEAR), share)
    image.save(path, quality=92, compress_level=1)


def _box_mib(files: Iterable[Path]) -> float:
    return sum(path.stat().st_size for path in files) / MIB * BOX / HEAVY_SAMPLE


def _heavy_cards(work: Path) -> Iterator[Figure]:
    for kind, (size, suffix) in HEAVY_KINDS.items():
        folder = work / f"heavy-{suffix[1:]}"
        (folder / "pictures").mkdir(parents=True)
        for number in range(1, HEAVY_SAMPLE + 1):
            _draw_heavy(folder / "pictures" / f"{number}{suffix}", size, number)
        dixit = [*DIXIT, "--library", folder / "library"]
        run_once([*dixit, "import", "pictures"], folder)
        width, height = size
        if width > height:
            run_once([*dixit, "crop", "pictures", "--focus", "50,50"], folder)
        run_once([*dixit, "export", "pictures", "--out", "out", "--bleed", "3"], folder)
        originals = f"the originals weigh {_box_mib((folder / 'pictures').iterdir()):.0f} MiB"
        yield Figure(f"84 {kind}, PDF MiB", _box_mib([folder / "out/sheets.pdf"]), 60, detail=originals)
        yield Figure(f"84 {kind}, cards/ MiB", _box_mib((folder / "out/cards").iterdir()), 60)


def run(work: Path) -> Iterator[Figure]:
    yield from _ordinary_cards(work)
    yield from _heavy_cards(work)

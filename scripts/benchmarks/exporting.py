"""Export, against img2pdf, which only wraps the files, and against composing 300 dpi pages with Pillow."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.material import jpeg_cards, library_with
from benchmarks.measuring import Figure, side_by_side, time_ratio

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


def run(work: Path) -> Iterator[Figure]:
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

"""Import, against a bare script that does the same work, and against a Pillow loop that only decodes each card."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.material import jpeg_cards
from benchmarks.measuring import DIXIT, Figure, side_by_side, time_ratio

DECODE = """
import pathlib, sys
from PIL import Image
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    Image.open(path).load()
"""
# What no import can do without: read, checksum, decode at a reduced size, and write a durable copy, on all cores.
SAME_WORK = """
import hashlib, io, os, pathlib, sys
from concurrent.futures import ThreadPoolExecutor
from PIL import Image
(out := pathlib.Path(sys.argv[2])).mkdir()

def take(path):
    content = path.read_bytes()
    image = Image.open(io.BytesIO(content))
    image.draft(None, (96, 96))
    image.resize((24, 24))
    with open(out / path.name, "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return hashlib.sha256(content).hexdigest()

with ThreadPoolExecutor(os.cpu_count() + 1) as pool:
    (out / "list").write_text("\\n".join(pool.map(take, sorted(pathlib.Path(sys.argv[1]).iterdir()))))
"""


def run(work: Path) -> Iterator[Figure]:
    library = work / "importing"

    def importing(count: int) -> list[str | Path]:
        return [*DIXIT, "--library", library, "import", jpeg_cards(work, count)]

    def clear(_: str) -> None:
        shutil.rmtree(library, ignore_errors=True)

    peer = [sys.executable, "-c", DECODE, jpeg_cards(work, 84)]
    same_work = [sys.executable, "-c", SAME_WORK, jpeg_cards(work, 84), library]
    costs = side_by_side({"84": importing(84), "peer": peer, "same work": same_work}, work, 11, clear)
    yield time_ratio("84 cards / a bare script with the same work", costs["84"], costs["same work"], 2.5)
    yield time_ratio("84 cards / Pillow decoding them", costs["84"], costs["peer"], 1.1)
    small, large = side_by_side({"84": importing(84), "840": importing(840)}, work, 3, clear).values()
    yield time_ratio("840 cards / 84 cards", large, small, 11)
    detail = f"{large.peak_mib:.0f} MiB / {small.peak_mib:.0f} MiB"
    yield Figure("840 cards / 84 cards, peak memory", large.peak_mib / small.peak_mib, 1.5, detail=detail)

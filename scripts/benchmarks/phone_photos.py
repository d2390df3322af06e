"""Import plus export of 12-megapixel Display P3 photos, against libvips making the same cards and nothing else."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.material import phone_photos
from benchmarks.measuring import DIXIT, Command, Cost, Figure, empty_cache, run_once, side_by_side, time_ratio

# The libvips wheel cannot decode HEIC, so there it gets the pixels from the decoder that dixit uses.
LIBVIPS = """
import os, pathlib, sys
os.environ["VIPS_CONCURRENCY"] = "1"
from concurrent.futures import ThreadPoolExecutor
import pyvips
pyvips.cache_set_max(0)

def make_card(path):
    options = {"height": 1417, "crop": sys.argv[3], "output_profile": "srgb"}
    if path.suffix == ".heic":
        import pillow_heif
        heif = pillow_heif.open_heif(path)
        photo = pyvips.Image.new_from_memory(heif.data, *heif.size, 3, "uchar").copy(interpretation="srgb")
        photo.set_type(pyvips.GValue.blob_type, "icc-profile-data", heif.info["icc_profile"])
        card = photo.thumbnail_image(945, **options)
    else:
        card = pyvips.Image.thumbnail(str(path), 945, **options)
    card.jpegsave(f"{sys.argv[2]}/{path.stem}.jpg", Q=92, subsample_mode="off")

with ThreadPoolExecutor(2) as pool:
    list(pool.map(make_card, sorted(pathlib.Path(sys.argv[1]).iterdir())))
"""
WITH_MANY_CORES = "import os; os.cpu_count = lambda: 64; from dixit_cards.cli import main; main()"
COUNTS = {"jpg": 42, "png": 8, "heic": 6}
# The goal is for what phones take. A PNG cannot be decoded at a reduced size, and is decoded whole twice.
MOST_TIMES = {"jpg": 2, "png": None, "heic": 2}
MOST_MIB = 400


def _steps(dixit: Command, photos: Path) -> dict[str, Command]:
    dixit = [*dixit, "--library", "import"]
    return {
        "import": [*dixit, "import", photos, "--name", "photos"],
        "export": [*dixit, "export", "photos", "--out", "export"],
    }


def _together(costs: dict[str, Cost]) -> Cost:
    first, second = costs["import"], costs["export"]
    return Cost(first.seconds + second.seconds, max(first.peak_mib, second.peak_mib))


def run(work: Path) -> Iterator[Figure]:
    def clear(name: str) -> None:
        """Each command writes to the folder of its own name."""
        shutil.rmtree(work / name, ignore_errors=True)
        (work / name).mkdir()
        if name == "import":
            empty_cache(work)

    def once(steps: dict[str, Command]) -> Cost:
        for name in steps:
            clear(name)
        return _together({name: run_once(command, work) for name, command in steps.items()})

    for suffix, count in COUNTS.items():
        photos, what = phone_photos(work, suffix, count), f"{count} P3 .{suffix} photos"
        peer = [sys.executable, "-c", LIBVIPS, photos, "libvips", "centre"]
        costs = side_by_side({**_steps(DIXIT, photos), "libvips": peer}, work, 3, clear)
        yield time_ratio(f"{what}, import + export / libvips", _together(costs), costs["libvips"], MOST_TIMES[suffix])
        yield Figure(f"{what}, peak MiB", _together(costs).peak_mib, MOST_MIB)
        many = once(_steps([sys.executable, "-c", WITH_MANY_CORES], photos))
        yield Figure(f"{what}, peak MiB with the threads of 64 cores", many.peak_mib, MOST_MIB)

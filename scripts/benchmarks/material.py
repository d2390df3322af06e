"""Cards to measure with."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageChops, ImageDraw, ImageOps

from benchmarks.measuring import DIXIT, run_once
from dixit_cards.pictures.colour import PRIMARIES_BY_CODE, icc_profile, srgb_curve
from dixit_cards.pictures.formats import SUFFIXES

SIZE = (945, 1417)  # 80 x 120 mm at 300 dpi
PHOTO_SIZE = (3024, 4032)
DISPLAY_P3 = 12

# As shares of the shorter side: what is cut off the art, to be rid of any rim of its own, and the rim that it is given.
_OWN_RIM, _RIM = 0.09, 0.008
_GRAIN = 0.03


def _noise(size: tuple[int, int], seed: int) -> Image.Image:
    """Shapes at several scales under fine grain, which compresses about as a scan of a painting does."""
    chance = np.random.default_rng(seed)
    image = Image.new("RGB", size)
    for columns, share in ((4, 1.0), (16, 0.35), (90, 0.15), (image.width, 0.05)):
        noise = chance.integers(0, 256, (columns * 3 // 2, columns, 3), dtype=np.uint8)
        image = Image.blend(image, Image.fromarray(noise).resize(size, Image.Resampling.BILINEAR), share)
    return image


def _draw(path: Path, seed: int) -> None:
    _noise(SIZE, seed).save(path, quality=90)


def jpeg_cards(work: Path, count: int) -> Path:
    """A folder of `count` different JPEG cards, made once in a run."""
    folder = work / f"cards-{count}"
    if not folder.exists():
        folder.mkdir(parents=True)
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda number: _draw(folder / f"{number:04d}.jpg", number), range(1, count + 1)))
    return folder


def phone_photos(work: Path, suffix: str, count: int) -> Path:
    """A folder of different upright photos in Display P3, as `jpg`, `png` or `heic`."""
    folder = work / f"photos-{suffix}"
    if folder.exists():
        return folder
    folder.mkdir(parents=True)
    pillow_heif.register_heif_opener()
    scene, profile = _noise(PHOTO_SIZE, 0), icc_profile(PRIMARIES_BY_CODE[DISPLAY_P3], srgb_curve)

    def save(number: int) -> None:
        photo = ImageChops.offset(scene, number * scene.width // count, number * scene.height // count)
        path = folder / f"{number:04d}.{suffix}"
        if suffix == "jpg":  # a phone stores it on its side, with an orientation
            exif = Image.Exif()
            exif[ExifTags.Base.Orientation] = 6
            photo.transpose(Image.Transpose.ROTATE_90).save(path, quality=94, icc_profile=profile, exif=exif)
        elif suffix == "png":
            photo.save(path, compress_level=1, icc_profile=profile)
        else:
            photo.save(path, quality=70, icc_profile=profile, enc_params={"preset": "ultrafast"})

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(save, range(count)))
    return folder


def painted_art(work: Path, cards: Path | None) -> list[Path]:
    """The pictures in the folder `cards`, or else the demo's."""
    folder = cards or demo_folder(work) / "pictures"
    return sorted(path for path in folder.rglob("*") if path.suffix in SUFFIXES and path.stem != "back")


def painted_cards(folder: Path, art: Sequence[Path], count: int, has_rim: bool, is_photo: bool = False) -> Path:
    """Different JPEG files of enlarged art under a sensor's grain: at 300 dpi, or of 12 megapixels in Display P3."""
    folder.mkdir(parents=True)
    pixels = math.prod(PHOTO_SIZE if is_photo else SIZE)
    profile = icc_profile(PRIMARIES_BY_CODE[DISPLAY_P3], srgb_curve) if is_photo else None

    def save(number: int) -> None:
        with Image.open(art[number % len(art)]) as original:
            image = ImageOps.crop(original.convert("RGB"), round(_OWN_RIM * min(original.size)))
        if number // len(art) % 2:
            image = ImageOps.mirror(image)
        image = ImageOps.scale(image, math.sqrt(pixels / math.prod(image.size)))
        if has_rim:
            ImageDraw.Draw(image).rectangle((0, 0, *image.size), outline="white", width=round(_RIM * min(image.size)))
        grain = np.random.default_rng(number).integers(0, 256, image.size[::-1], dtype=np.uint8)
        image = Image.blend(image, Image.fromarray(grain).convert("RGB"), _GRAIN)
        image.save(folder / f"{number:04d}.jpg", quality=92, icc_profile=profile)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(save, range(count)))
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

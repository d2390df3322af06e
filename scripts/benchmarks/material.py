"""Cards to measure with."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageChops

from benchmarks.measuring import DIXIT, run_once
from dixit_cards.pictures.colour import PRIMARIES_BY_CODE, icc_profile, srgb_curve

SIZE = (945, 1417)  # 80 x 120 mm at 300 dpi
PHOTO_SIZE = (3024, 4032)
DISPLAY_P3 = 12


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

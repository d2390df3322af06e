"""Heavy pictures are reduced once, and ordinary ones not at all."""

import io
from pathlib import Path

import numpy as np
import pikepdf
import pytest
from PIL import Image, ImageCms, JpegImagePlugin

from tests.support.samples import difference, encoded, picture, seen, write
from tests.support.sources import as_a_camera_stores

MIB = 2**20


def grainy(size, strength=10):
    grain = np.random.default_rng(1).integers(-strength, strength + 1, (size[1], size[0], 3), dtype=np.int16)
    return Image.fromarray(np.clip(np.asarray(picture(1, size)) + grain, 0, 255).astype(np.uint8))


def export_one(dixit, content, *flags):
    """The result, the picture's bytes in the PDF, and its file in cards/."""
    write("mine/1", content)
    dixit("import", "mine")
    result = dixit("export", "mine", "--out", "out", *flags)
    with pikepdf.open("out/sheets.pdf") as pdf:
        (embedded,) = (image.read_raw_bytes() for image in pdf.pages[0].Resources.XObject.values())
    (path,) = Path("out/cards").iterdir()
    return result, embedded, path


@pytest.mark.parametrize(
    ("size", "file_format", "flags", "reduced"),
    [
        ((2000, 3000), "JPEG", [], (945, 1417)),
        ((2000, 3000), "JPEG", ["--dpi", 150], (472, 709)),
        ((1024, 1536), "PNG", [], (945, 1417)),
        ((800, 1200), "PNG", [], (800, 1200)),
    ],
)
def test_a_heavy_picture_becomes_one_light_jpeg_for_the_pdf_and_the_manifest(dixit, size, file_format, flags, reduced):
    result, embedded, path = export_one(dixit, encoded(grainy(size), file_format, quality=95, compress_level=1), *flags)
    assert "Reduced 1 heavy picture" in result.out and embedded == path.read_bytes()
    assert 84 * Path("out/sheets.pdf").stat().st_size < 60 * MIB
    with Image.open(io.BytesIO(embedded)) as image:
        assert image.size == reduced and JpegImagePlugin.get_sampling(image) == 0
        assert difference(image, picture(1, size)) < 1.5


def test_a_heavy_photo_that_the_camera_turned_is_upright(dixit):
    _, _, path = export_one(dixit, as_a_camera_stores(picture(1, (2400, 3600)), 6))
    assert seen(path).size == (945, 1417) and difference(seen(path), picture(1, (2400, 3600))) < 1.5


@pytest.mark.parametrize(("size", "flags"), [((1200, 1800), []), ((2000, 3000), ["--lossless"])])
def test_an_ordinary_jpeg_and_any_under_lossless_is_untouched(dixit, size, flags):
    content = encoded(grainy(size), quality=97, subsampling=0)
    result, embedded, path = export_one(dixit, content, *flags)
    assert len(content) > MIB and embedded == content == path.read_bytes()
    assert "Reduced" not in result.out


def test_lossless_keeps_every_pixel_of_a_png(dixit):
    image = grainy((800, 1200))
    _, _, path = export_one(dixit, encoded(image, "PNG"), "--lossless")
    with pikepdf.open("out/sheets.pdf") as pdf:
        (embedded,) = pdf.pages[0].Resources.XObject.values()
        assert pikepdf.PdfImage(embedded).as_pil_image().tobytes() == image.tobytes() == seen(path).tobytes()


@pytest.mark.parametrize("flags", [[], ["--lossless"]])
def test_a_photo_in_other_colours_is_exported_in_srgb(dixit, flags):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_is_blue = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    photo = encoded(Image.new("RGB", (2400, 3600), (200, 30, 30)), icc_profile=red_is_blue)
    _, embedded, path = export_one(dixit, photo, *flags)
    for image in (seen(path), seen(io.BytesIO(embedded))):
        assert image.getpixel((9, 9)) == pytest.approx((30, 30, 200), abs=4)

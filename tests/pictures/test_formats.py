import struct
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms

from tests.support.samples import assert_shows, cards_of, encoded, picture, seen, write
from tests.support.sources import as_a_camera_stores

pillow_heif.register_heif_opener()


def assert_imports_as(dixit, content, *expected, within=6):
    dixit("import", write("card.whatever", content))
    assert_shows(dixit, "card", expected, within)


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF", "HEIF"])
def test_a_format_is_known_by_its_content(dixit, file_format):
    assert_imports_as(dixit, encoded(picture(1), file_format), picture(1))


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
def test_all_eight_orientations_come_out_upright(dixit, file_format):
    for orientation in range(1, 9):
        write(f"phone/{orientation}", as_a_camera_stores(picture(orientation), orientation, file_format))
    dixit("import", "phone")
    assert_shows(dixit, "phone", [picture(orientation) for orientation in range(1, 9)])


def test_a_turned_jpeg_keeps_its_bytes(dixit):
    dixit("import", write("card.jpg", content := as_a_camera_stores(picture(1), 6)))
    assert Path(cards_of(dixit, "card")[0]["image"]).read_bytes() == content


def test_each_page_of_a_tiff_is_a_card(dixit):
    pages = [picture(1), picture(2, (220, 330)), picture(3).convert("L")]
    assert_imports_as(dixit, encoded(pages[0], "TIFF", save_all=True, append_images=pages[1:]), *pages)


@pytest.mark.parametrize(
    ("mode", "file_format"),
    [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("L", "JPEG"), ("P", "PNG"), ("1", "TIFF"), ("LA", "PNG")],
)
def test_other_modes_look_the_same(dixit, mode, file_format):
    image = picture(1).convert(mode)
    assert_imports_as(dixit, encoded(image, file_format), image)


@pytest.mark.parametrize("file_format", ["PNG", "TIFF"])
def test_sixteen_bits_are_scaled_and_not_clipped(dixit, file_format):
    grey = picture(1).convert("L")
    assert_imports_as(dixit, encoded(Image.fromarray(np.asarray(grey).astype(np.uint16) * 257), file_format), grey)


@pytest.mark.parametrize("file_format", ["PNG", "WEBP", "GIF"])
def test_transparency_lies_on_white(dixit, file_format):
    clear, expected = picture(1).convert("RGBA"), picture(1)
    clear.paste((0, 0, 0, 0), (0, 0, 200, 150))
    expected.paste("white", (0, 0, 200, 150))
    assert_imports_as(dixit, encoded(clear, file_format), expected)


def test_an_embedded_profile_is_obeyed_and_an_srgb_one_costs_nothing(dixit):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    write("cards/1.jpg", encoded(Image.new("RGB", (20, 30), (200, 30, 30)), icc_profile=swapped))
    write("cards/2.jpg", plain := encoded(picture(1), icc_profile=srgb))
    dixit("import", "cards")
    first, second = cards_of(dixit, "cards")
    assert seen(first["image"]).getpixel((9, 9)) == pytest.approx((30, 30, 200), abs=4)
    assert Path(second["image"]).read_bytes() == plain


def test_too_many_pixels_are_refused_from_the_header_alone(dixit):
    content = bytearray(encoded(picture(1)))
    frame = content.index(b"\xff\xc0")
    content[frame + 5 : frame + 9] = struct.pack(">HH", 16_000, 16_000)
    assert "limit of 250 megapixels" in dixit("import", write("huge.jpg", bytes(content)), status=1).err

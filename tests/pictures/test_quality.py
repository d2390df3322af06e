"""What is kept of a picture, and how well it suits a card."""

from pathlib import Path

import pillow_heif
import pytest
from PIL import Image, JpegImagePlugin

from dixit_cards.pictures.formats import is_sideways, printed_dpi
from tests.support.samples import assert_shows, cards_of, encoded, picture, write
from tests.support.sources import as_a_camera_stores

pillow_heif.register_heif_opener()


def stored(dixit, content):
    dixit("import", write("card.whatever", content))
    return Path(cards_of(dixit, "card")[0]["image"])


def test_a_progressive_jpeg_keeps_its_bytes(dixit):
    content = encoded(picture(1), progressive=True)
    assert stored(dixit, content).read_bytes() == content


def test_a_heic_becomes_a_jpeg_with_all_of_its_colour_detail(dixit):
    with Image.open(stored(dixit, encoded(picture(1), "HEIF"))) as image:
        assert image.format == "JPEG"
        assert JpegImagePlugin.get_sampling(image) == 0  # 4:4:4


@pytest.mark.parametrize("file_format", ["PNG", "WEBP"])
def test_an_animation_is_stored_as_its_first_frame(dixit, file_format):
    content = encoded(picture(1), file_format, save_all=True, append_images=[picture(2)])
    with Image.open(stored(dixit, content)) as image:
        assert not getattr(image, "is_animated", False)
    assert_shows(dixit, "card", [picture(1)])


def test_turning_a_mirrored_selfie_keeps_it_the_right_way_round(dixit):
    stored(dixit, as_a_camera_stores(picture(1), 5))
    dixit("rotate", "card", 1)
    assert_shows(dixit, "card", [picture(1).rotate(-90, expand=True)])


@pytest.mark.parametrize("pixels", [(945, 1417), (1417, 945), (945, 945), (945, 1470)])
def test_an_odd_shape_prints_whole_and_a_near_one_fills_the_card(pixels):
    assert printed_dpi(pixels, (80, 120)) == pytest.approx(300, abs=0.5)


def test_a_square_is_never_sideways():
    assert [is_sideways(size, (80, 120)) for size in ((3, 2), (2, 2), (2, 3))] == [True, False, False]
    assert [is_sideways(size, (120, 80)) for size in ((3, 2), (2, 2), (2, 3))] == [False, False, True]

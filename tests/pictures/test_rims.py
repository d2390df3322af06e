import random
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from dixit_cards.cards import Picture
from dixit_cards.library.setfile import read_set
from dixit_cards.pictures.stored import held
from tests.support.samples import encoded, picture, write
from tests.support.sources import as_a_camera_stores

SIZE = (800, 1200)


def art():
    return picture(3, SIZE).point(lambda level: level * 0.6)


def rim_of(stored_picture):
    with held(stored_picture) as stored:
        return stored.rim


def imported_rim(dixit, image):
    dixit("import", write("card.jpg", encoded(image, quality=92)))
    return rim_of(read_set(Path("decks/sets/card"), "card").cards[0].picture)


def photo(seed):
    """Leaves of every brightness under a sky that grows white towards the top."""
    chance = random.Random(seed)
    image = ImageOps.colorize(Image.linear_gradient("L").resize(SIZE), "white", "steelblue")
    draw = ImageDraw.Draw(image)
    for _ in range(2500):
        colour = tuple(chance.randrange(256) for _ in range(3))
        draw.circle((chance.randrange(800), chance.randrange(250, 1200)), chance.randrange(4, 30), colour)
    return image


@pytest.mark.parametrize("seed", range(6))
def test_a_busy_photo_has_no_rim_even_if_an_earlier_release_marked_it(seed):
    assert rim_of(Picture(write(f"{seed}.jpg", encoded(photo(seed))), has_rim=True)) is None


@pytest.mark.parametrize("quarter_turns", range(4))
@pytest.mark.parametrize("width", [2, 8, 18])
def test_a_white_stripe_is_measured_on_its_own_side(dixit, quarter_turns, width):
    scan = art()
    scan.paste((250, 250, 247), (0, 0, width, 1200))
    scan = scan.rotate(-90 * quarter_turns, expand=True)
    rim = imported_rim(dixit, scan)
    stripes = [rim.art.left, rim.art.top, scan.width - rim.art.right, scan.height - rim.art.bottom]
    assert width <= stripes.pop(quarter_turns) <= width + 3
    assert stripes == [0, 0, 0] and not rim.is_ragged


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_stripe_is_on_the_side_where_its_owner_sees_it(orientation):
    scan = art()
    scan.paste("white", (0, 0, 12, 1200))
    scan.paste("white", (0, 0, 800, 4))
    rim = rim_of(Picture(write("scan.jpg", as_a_camera_stores(scan, orientation)), has_rim=True))
    assert rim.art == pytest.approx((14, 6, *SIZE), abs=1)


def test_the_wedge_beside_a_card_that_lay_askew_is_left_out_whole(dixit):
    ImageDraw.Draw(scan := art()).polygon([(0, 0), (12, 0), (0, 1200)], "white")
    rim = imported_rim(dixit, scan)
    assert np.asarray(scan.crop(rim.art)).max() < 200 and rim.art.left < 16


def test_round_corners_are_ragged_but_take_nothing_from_the_art(dixit):
    ImageDraw.Draw(mask := Image.new("L", SIZE)).rounded_rectangle((0, 0, 799, 1199), 35, 255)
    rim = imported_rim(dixit, Image.composite(art(), Image.new("RGB", SIZE, "white"), mask))
    assert rim.is_ragged and rim.art == (0, 0, *SIZE)


def test_a_thin_dark_edge_is_ragged(dixit):
    assert imported_rim(dixit, ImageOps.expand(Image.new("RGB", SIZE, "tan"), 6, "black")).is_ragged


@pytest.mark.parametrize("width", [16, 40])
def test_a_cards_own_white_border_stays(dixit, width):
    assert imported_rim(dixit, ImageOps.expand(art(), width, "white")) is None

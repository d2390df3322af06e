import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from dixit_cards.cutting.photos import quads
from dixit_cards.cutting.photos.finder import find_cards
from dixit_cards.cutting.photos.quads import fit_plane
from dixit_cards.cutting.photos.shapes import SmallPhoto, possible_cards
from tests.support.flatbed import corner_error
from tests.support.samples import assert_shows, cards_of, picture, seen, write
from tests.support.tabletop import TABLES, Scene, photograph, random_scene

GOAL = 0.02  # card widths, at the worst corner
SMALL = (1200, 900)


def cards(count, seed=""):
    return [picture(f"{seed}/{index}") for index in range(count)]


def save(name, art, scene, seed=0):
    photo, _ = photograph(art, scene, seed)
    return write(name, photo.fp.getvalue())


def worst_error(art, scene, seed=0):
    photo, truth = photograph(art, scene, seed)
    found = find_cards(np.asarray(photo)).cards
    assert len(found) == len(art)
    return max(corner_error(card.corners, true) for card, true in zip(found, truth, strict=True))


@pytest.mark.parametrize("table", TABLES)
def test_tilted_cards_are_found_on_any_table_in_reading_order(table):
    assert worst_error(cards(6), Scene(table, tilt_degrees=28, glare=0.4, table_edge=True)) < GOAL


def test_forty_cards_may_lie_three_millimetres_apart():
    assert worst_error(cards(40), Scene("felt", (2400, 1800), tilt_degrees=10, gap_mm=3, askew_degrees=0.5)) < GOAL


@pytest.mark.parametrize(("table", "seed"), [("wood", 2), ("checks", 1)])
def test_dark_cards_are_not_cut_along_their_shadows(table, seed):
    dark = [card.point(lambda level: 0.6 * level) for card in cards(12)]
    assert worst_error(dark, Scene(table), seed) < GOAL


def test_curled_cards_are_not_forced_into_rectangles():
    assert worst_error(cards(12), Scene("felt", bend_mm=0.6), seed=3) < GOAL


def test_one_card_is_enough():
    assert worst_error(cards(1), Scene("wood", SMALL, tilt_degrees=25, askew_degrees=30)) < GOAL


def test_a_turned_card_at_the_side_of_a_steep_photo_is_not_too_skewed_to_be_seen():
    corners = [(300, 200), (500, 200), (600, 300), (400, 300)]  # of 45 and 135 degrees
    photo = Image.new("RGB", (800, 600), "saddlebrown")
    ImageDraw.Draw(photo).polygon(corners, "white")
    outlines = possible_cards(SmallPhoto.of(np.asarray(photo)))
    assert any(np.allclose(outline, corners, atol=4) for outline in outlines)


def test_the_squares_of_a_checked_cloth_are_not_cards():
    assert worst_error([picture("7/0", (210, 360))], Scene("checks", tilt_degrees=28), seed=7) < GOAL


def test_a_large_outline_does_not_reach_out_to_a_line_of_the_cloth():
    art = [picture(f"15/{index}", (210, 360)) for index in range(2)]
    assert worst_error(art, Scene("checks", tilt_degrees=12), seed=15) < GOAL


def test_a_plank_across_the_photo_is_not_a_card():
    card = ImageOps.expand(picture(1, (330, 580)), 10, "white")
    assert worst_error([card], random_scene(2205, size=(2000, 1500)), seed=2205) < GOAL


def test_borders_in_the_colour_of_the_table_stay_on_the_cards():
    art = [ImageOps.expand(picture(index, (216, 336)), 12, (215, 213, 207)) for index in range(6)]
    assert worst_error(art, Scene("white"), seed=3) < GOAL


def test_a_card_whose_art_fades_into_the_table_is_placed_by_the_size_of_the_others():
    art = cards(6)
    fade = Image.linear_gradient("L").resize(art[4].size).point(lambda level: min(255, 2 * level))
    art[4].paste((228, 226, 220), mask=fade)
    assert worst_error(art, Scene("white", tilt_degrees=20)) < GOAL


def test_a_card_with_two_panels_is_one_card():
    card = Image.new("RGB", (400, 600), "#202030")
    card.paste(picture(1, (340, 250)), (30, 50))
    card.paste("#e0d8c0", (30, 360, 370, 560))
    assert worst_error([card], Scene("cloth", SMALL)) < GOAL


def test_dixit_cards_come_out_exactly_two_to_three(dixit):
    art = cards(6)
    dixit("import", save("photo.jpg", art, Scene("wood", tilt_degrees=30, falloff=0)), "--scan")
    assert all(3 * card["width"] == 2 * card["height"] for card in cards_of(dixit, "photo"))
    assert_shows(dixit, "photo", art)


@pytest.mark.parametrize("size", [(252, 352), (210, 360)], ids=["poker", "tarot"])
def test_cards_of_another_shape_keep_it(dixit, size):
    art = [picture(index, size) for index in range(6)]
    dixit("import", save("photo.jpg", art, Scene("felt", tilt_degrees=20, askew_degrees=8, falloff=0)), "--scan")
    assert_shows(dixit, "photo", art)


def test_no_table_is_left_on_the_edges_or_in_the_round_corners(dixit):
    art = [ImageOps.expand(picture(index, (140, 240)), 30, (40, 60, 200)) for index in range(4)]
    dixit("import", save("photo.jpg", art, Scene("wood", corner_radius_mm=6, falloff=0)), "--scan")
    for card in cards_of(dixit, "photo"):
        pixels = np.asarray(seen(card["image"])).astype(int)
        red, _, blue = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]).T
        assert (blue - red).min() > 60


@pytest.mark.parametrize("table", [(60, 130), (240, 140)], ids=["sheen", "dark corners"])
def test_a_card_keeps_the_light_of_its_photo(dixit, table):
    photo = Image.fromarray(np.tile(np.linspace(*table, 1300).astype(np.uint8), (500, 1))).convert("RGB")
    for index in range(4):
        photo.paste(ImageOps.expand(picture(index, (160, 270)), 30, (225, 200, 90)), (80 + 300 * index, 80))
    photo.save("photo.png")
    dixit("import", "photo.png", "--scan")
    assert [seen(card["image"]).getpixel((15, 150)) for card in cards_of(dixit, "photo")] == [(225, 200, 90)] * 4


def test_seven_photos_of_twelve_cards_give_a_set_to_play_and_print(dixit):
    art = cards(84)
    for index in range(7):
        scene = Scene("felt", SMALL, tilt_degrees=4 * index, falloff=0)
        save(f"box/IMG_{index + 7}.jpg", art[12 * index : 12 * index + 12], scene, index)
    dixit("import", "box", "--scan", "--name", "harmonies")
    assert_shows(dixit, "harmonies", art)
    dixit("check", "harmonies", "--players", 6)
    dixit("export", "harmonies", "--out", "print")


@settings(max_examples=15)
@given(st.floats(-0.5, 0.5), st.floats(-0.5, 0.5), st.floats(1.3, 1.8))
def test_the_plane_gives_back_the_shape_of_turned_cards(tilt_x, tilt_y, shape):
    def turning(angle):
        return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])

    places = [(-2, -2), (1, -2), (-2, 1), (1, 1)]
    flat = np.array([quads.rectangle(1, shape) @ turning(0.3 * turn) + place for turn, place in enumerate(places)])
    x, y = np.moveaxis(flat, -1, 0)
    y, z = np.moveaxis(np.stack([y, 0 * y], axis=-1) @ turning(tilt_x), -1, 0)
    x, z = np.moveaxis(np.stack([x, z], axis=-1) @ turning(tilt_y), -1, 0)
    on_photo = 1400 * np.stack([x, y], axis=-1) / (z[..., None] + 9) + (800, 600)
    short, long = fit_plane(on_photo, (1200, 1600)).card_size
    assert long / short == pytest.approx(shape, rel=0.005)

"""The geometry of crops."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dixit_cards.cards import WHOLE_PICTURE, Crop, CropKind
from dixit_cards.geometry import Rect, Size
from dixit_cards.pictures.autocrop import automatic_crop
from dixit_cards.pictures.crops import crop_window, in_pixels, turned_crop

per_cents = st.integers(0, 10_000).map(lambda hundredths: hundredths / 100)
spans = st.tuples(per_cents, per_cents).map(sorted)
keeps = st.builds(lambda across, down: Rect(across[0], down[0], across[1], down[1]), spans, spans)
pictures = st.builds(Size, st.integers(1, 9000), st.integers(1, 9000))
card_sizes = st.builds(Size, st.integers(20, 300), st.integers(20, 300))


def crops(keep):
    return st.builds(Crop, st.just(CropKind.AUTO), per_cents, per_cents, st.floats(1, 10), keep)


def holds(outer, inner):
    grown = outer.grown(1e-6)
    return grown.overlap(inner) == inner


@given(crops(st.none()), pictures, card_sizes)
def test_a_window_has_the_cards_shape_and_lies_in_the_picture(crop, pixels, card):
    window = crop_window(crop, pixels, card)
    assert window.width / window.height == pytest.approx(card.width / card.height)
    assert holds(Rect.at(0, 0, pixels), window)
    assert max(window.width / pixels.width, window.height / pixels.height) == pytest.approx(1 / crop.zoom)


@given(crops(keeps) | st.just(WHOLE_PICTURE), pictures, card_sizes)
def test_what_is_to_be_kept_is_in_the_window(crop, pixels, card):
    assert holds(crop_window(crop, pixels, card), in_pixels(crop.keep, pixels))


@given(crops(st.none() | keeps), pictures, card_sizes)
def test_a_turned_crop_on_a_turned_card_shows_the_same(crop, pixels, card):
    left, top, right, bottom = crop_window(crop, pixels, card)
    expected = (pixels.height - bottom, left, pixels.height - top, right)
    assert crop_window(turned_crop(crop, 1), pixels.swapped, card.swapped) == pytest.approx(expected, abs=1e-6)
    assert turned_crop(turned_crop(crop, 3), 1) == turned_crop(turned_crop(crop, -1), 1) == crop


def window_for(*faces, pixels=Size(900, 600)):  # noqa: B008 - it is a tuple
    return crop_window(automatic_crop(pixels, faces, np.zeros((4, 6))), pixels, Size(80, 120))


def test_a_passer_by_does_not_widen_the_crop():
    assert window_for(Rect(100, 100, 200, 220), Rect(850, 100, 880, 136)) == pytest.approx((0, 0, 400, 600))


def test_a_close_up_and_a_tight_pair_fill_the_card():
    assert window_for(Rect(200, 20, 700, 590)).height == pytest.approx(600)
    assert window_for(Rect(100, 100, 200, 220), Rect(370, 100, 470, 220)).height == pytest.approx(600)


def test_a_face_in_a_tall_picture_is_above_the_cards_middle():
    window = window_for(Rect(150, 700, 250, 820), pixels=Size(400, 2000))
    assert 0.3 < (760 - window.top) / window.height < 0.45


def test_a_picture_with_nothing_in_it_is_cropped_in_the_middle():
    assert window_for() == pytest.approx((250, 0, 650, 600))

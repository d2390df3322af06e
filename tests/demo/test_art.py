import numpy as np
import pytest

from dixit_cards.demo.canvas import DISC, filled, ring
from dixit_cards.demo.scenes import SET_NAMES, draw_back, paint_scene, read_scene


def test_a_ring_has_smooth_edges_a_hole_and_no_gap():
    mask = np.asarray(filled([ring(DISC * 30 + 50, 10)], (100, 100)))
    on_the_ring = (DISC * 30 + 50).astype(int)
    assert mask[50, 50] == 0 and all(mask[y, x] == 255 for x, y in on_the_ring)
    assert mask.sum() / 255 == pytest.approx(2 * np.pi * 30 * 10, rel=0.04)
    assert len(np.unique(mask)) > 8


def test_another_scene_shows_through_a_door():
    def brightness_in_the_door(inner_mood):
        scene = read_scene(f"day; door 50,130 90 [ {inner_mood}; wisps ]")
        card = paint_scene(scene, np.random.default_rng(1), 100)
        return np.asarray(card.convert("L"))[80:110, 45:55].mean()

    assert brightness_in_the_door("paper") > brightness_in_the_door("night") + 80


@pytest.mark.parametrize("name", SET_NAMES)
def test_a_back_is_the_same_upside_down(name):
    back = draw_back(name, 100)
    assert back.rotate(180).tobytes() == back.tobytes()

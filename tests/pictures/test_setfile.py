from dataclasses import replace
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from dixit_cards.cards import WHOLE_PICTURE, Card, CardSet, Crop, CropKind, Origin, Picture
from dixit_cards.geometry import Rect
from dixit_cards.library.setfile import dump_set, read_set
from tests.support.samples import write

per_cents = st.integers(0, 10_000).map(lambda hundredths: hundredths / 100)
keeps = st.none() | st.builds(Rect, st.just(0), st.just(0.01), per_cents, st.just(100))
crops = st.builds(Crop, st.sampled_from([CropKind.AUTO, CropKind.FOCUS]), per_cents, per_cents, st.floats(1, 10), keeps)


@given(st.none() | st.just(WHOLE_PICTURE) | crops, st.floats(0, 20), st.booleans(), st.integers(0, 3))
def test_a_set_is_read_as_it_was_written(crop, bleed_mm, has_rim, turns):
    folder = Path("mine")
    picture = Picture(folder / "001.jpg", "ab" * 32, 40, 60, has_rim, bleed_mm)
    card = Card("mine/001", picture, "a.jpg", ("moon",), ("red", "calm"), "summer", "cd" * 32, turns, crop)
    card_set = CardSet("mine", (card, Card("mine/003")), 5, "Mine", picture, ((2, "ef" * 32),), "quest")
    removed = Card("mine/002", picture, "gone.jpg", ("moon",), sketch="A-_9" * 16, is_edited=True)
    card_set = replace(card_set, removed=(removed,), origin=Origin(("../my art",), (("017", "1234e567"),)))
    write(folder / "set.yaml", dump_set(folder, card_set))
    assert read_set(folder, "mine") == card_set


def test_a_card_that_is_listed_twice_is_refused(dixit):
    write("decks/sets/mine/set.yaml", "format: dixit-set/1\ncards:\n- {number: 1}\n- {number: 1}\n")
    assert "set.yaml:4: card 1 is listed twice" in dixit("show", "mine", status=1).err

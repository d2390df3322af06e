"""--captions, and the credits of an export."""

from pathlib import Path

import pytest
from PIL import Image, ImageChops

from dixit_cards.pictures.fit import SAFE_MM
from tests.support.paper import box_of, marked_set, render
from tests.support.samples import snapshot

IVORY = (251, 246, 234)


@pytest.fixture(autouse=True)
def mine(dixit):
    marked_set(dixit, "mine", [1, 2])
    dixit("tag", "mine", 1, "--title", "Oma, 1974")


@pytest.mark.parametrize("size", [(200, 300), (300, 200)], ids=["upright", "sideways"])
@pytest.mark.parametrize("title", ["Oma", "a very long title " * 11, "W" * 200], ids=["short", "long", "one word"])
def test_a_caption_lies_inside_the_safe_zone_and_clear_of_the_id(dixit, size, title):
    marked_set(dixit, "one", [1], size=size)
    dixit("tag", "one", 1, "--title", title)
    fronts = []
    for flag in ("--captions", "--no-captions"):
        dixit("export", "one", "--for", "shop", "--bleed", 0, "--ids", "--dpi", 127, "--out", flag[2:], flag)
        with Image.open(next(Path(flag[2:], "shop").rglob("*001*"))) as front:
            fronts.append(front.convert("L"))
    changed = ImageChops.difference(*fronts).point(lambda level: 255 * (level > 20))
    left, top, right, bottom = (side / 5 for side in changed.getbbox())
    assert min(left, top) > SAFE_MM and right < 80 - SAFE_MM and bottom < 120 - SAFE_MM - 3.5
    assert top > 70 if size[0] < size[1] else right < 40


def test_the_sheets_have_captions_and_the_pictures_for_play_have_none(dixit):
    dixit("export", "mine", "--out", "plain")
    dixit("style", "mine", "--captions")
    dixit("export", "mine", "--out", "out")
    left, top, right, bottom = box_of(render("out/sheets.pdf", per_mm=4), IVORY)
    assert sorted([(right - left) / 4, (bottom - top) / 4]) == [pytest.approx(9, abs=1), pytest.approx(30, abs=3)]
    assert snapshot("out/cards") == snapshot("plain/cards")


def test_a_new_title_is_printed_again_only_where_it_shows(dixit):
    dixit("export", "mine", "--out", "plain")
    dixit("export", "mine", "--out", "out", "--captions")
    before = render("out/sheets.pdf", per_mm=2)
    dixit("tag", "mine", 1, "--title", "Opa, 1975")
    assert dixit("export", "mine", "--out", "plain", "--changed", "--json").json["printed_ids"] == []
    assert dixit("export", "mine", "--out", "out", "--changed", "--json").json["printed_ids"] == ["mine/001"]
    dixit("export", "mine", "--out", "out", "--captions")
    assert render("out/sheets.pdf", per_mm=2) != before
    assert "None of these cards has a title" in dixit("export", "mine", "--only", 2, "--captions").err


def test_credits_name_each_artist_of_the_deck_and_go_when_there_is_none(dixit):
    dixit("tag", "mine", 1, "--artist", "Zoë (CC BY 4.0)", "--note", "private")
    dixit("export", "mine", "--out", "out")
    dixit("tag", "mine", 2, "--artist", "Ana")
    dixit("export", "mine", "--out", "out", "--only", 2)
    assert Path("out/credits.txt").read_text("utf-8") == (
        "The pictures of mine are by:\n\nAna\n  mine/002\n\nZoë (CC BY 4.0)\n  mine/001  Oma, 1974\n"
    )
    dixit("tag", "mine", "all", "--artist", "")
    dixit("export", "mine", "--out", "out")
    assert not list(Path("out").glob("credits*"))

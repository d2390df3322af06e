"""export --changed and --ids."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dixit_cards.geometry import Rect
from dixit_cards.printing.reprints import PrintedCard, compare
from tests.support.docs import ROOT
from tests.support.paper import PER_MM, box_of, hue, marked_card, marked_set, render, text_of
from tests.support.samples import difference, picture, picture_folder, seen, snapshot, write


@pytest.fixture
def mine(dixit):
    dixit("import", picture_folder("mine", 5))


@pytest.fixture
def changed(dixit):
    """Run export --changed, and return the numbers of the cards to print and of those to take out."""

    def run(*flags, name="mine"):
        report = dixit("export", name, "--out", "out", "--changed", "--json", *flags).json
        assert report["printed"] == len(report["printed_ids"])
        return tuple([int(card[-3:]) for card in report[key]] for key in ("printed_ids", "take_out"))

    return run


def redraw(dixit, *numbers):
    for number in numbers:
        picture(f"redrawn {number}").save(f"mine/{number}.jpg")
    dixit("import", "mine", "--name", "mine", "--sync")


def test_new_and_redrawn_cards_are_printed_and_the_old_ones_named(dixit):
    marked_set(dixit, "mine", range(1, 6))
    dixit("export", "mine", "--out", "out")
    marked_card(hue(9)).save("mine/2.png")
    marked_card(hue(6)).save("mine/6.png")
    Path("mine/4.png").unlink()
    dixit("import", "mine", "--name", "mine", "--sync")
    said = dixit("export", "mine", "--out", "out", "--changed").out
    assert "2 cards of 80 x 120 mm on 1 sheet" in said and "5 cards, for `dixit play`" in said
    assert "out of the box:\n  mine/002 (2.png): replaced\n  mine/004 (4.png): no longer in the deck\n" in said
    page = render("out/sheets.pdf")
    assert box_of(page, hue(9)) < box_of(page, hue(6))
    assert hue(1) not in {colour for _, colour in page.getcolors(10**6)}


def test_the_first_export_prints_all_and_a_repeat_prints_nothing_and_keeps_the_sheets(dixit, mine, changed):
    assert changed() == ([1, 2, 3, 4, 5], [])
    redraw(dixit, 3)
    assert changed() == ([3], [3])
    before = snapshot("out")
    assert changed() == ([], [])
    said = dixit("export", "mine", "--out", "out", "--changed").out
    assert "Nothing to print" in said and "Left as the earlier export wrote it" in said
    assert snapshot("out") == before
    redraw(dixit, 1)
    assert changed() == ([1], [1])


def test_a_turn_is_a_change_and_a_tag_or_a_full_circle_is_not(dixit, mine, changed):
    changed()
    for number in (2, 2, 2, 2, 4):
        dixit("rotate", "mine", number)
    dixit("tag", "mine", 1, "--add", "fox")
    assert changed("--paper", "letter", "--bleed", 2, "--backs", "long-edge") == ([4], [4])


def test_a_crop_is_a_change_if_it_shows_something_else(dixit, mine, changed):
    changed()
    dixit("crop", "mine", 1, "--focus", "50,50")
    dixit("crop", "mine", 2, "--focus", "30,30", "--zoom", 2)
    assert changed() == ([2], [2])
    dixit("crop", "mine", 2, "--focus", "60,30", "--zoom", 2)
    assert changed() == ([2], [2])
    dixit("crop", "mine", "--reset")
    assert changed() == ([2], [2])


def test_cards_that_only_left_out_wait_for_the_next_time(dixit, mine, changed):
    dixit("export", "mine", "--out", "out", "--only", "1-4")
    redraw(dixit, 1, 2, 3)
    dixit("export", "mine", "--out", "out", "--only", "1.jpg")
    assert changed("--only", "2,4") == ([2], [2])
    assert changed() == ([3, 5], [3])


def test_a_renamed_set_needs_no_print_unless_its_ids_are_on_the_cards(dixit, mine, changed):
    changed()
    dixit("export", "mine", "--out", "tagged", "--ids")
    redraw(dixit, 2)
    dixit("rename", "mine", "ours")
    assert changed(name="ours") == ([2], [2])
    assert changed(name="ours") == ([], [])
    again = dixit("export", "ours", "--out", "tagged", "--ids", "--changed", "--json")
    assert again.json["printed"] == 5 and "no longer theirs: 4 cards" in again.err


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--card-size", "60x90"], "were 80 x 120 mm"),
        (["--border", 3], "were 80 x 120 mm"),
        (["--back-text", "Ours"], "had another back"),
    ],
)
def test_another_size_border_or_back_prints_all_and_says_why(dixit, mine, flags, reason):
    dixit("export", "mine", "--out", "out", "--backs", "long-edge")
    result = dixit("export", "mine", "--out", "out", "--changed", "--json", *flags)
    assert result.json["printed"] == 5 and f"{reason}: 5 cards" in result.err


def test_a_draft_or_a_virtual_deck_does_not_count_as_printed(dixit, mine, changed):
    changed()
    redraw(dixit, 2)
    dixit("export", "mine", "--out", "out", "--for", "tts")
    assert changed("--draft") == ([2], [2])
    assert changed("--draft") == ([], [])
    assert changed() == ([2], [2])


@pytest.mark.parametrize("stored", ["1/out", "2/printing/out"])
def test_a_stored_folder_tells_what_was_printed(dixit, stored):
    shutil.copytree(ROOT / "tests/stored/1/decks", "decks")
    shutil.copytree(ROOT / "tests/stored" / stored, "out")
    dixit("rotate", "mine", 2)
    result = dixit("export", "mine", "--out", "out", "--changed", "--json")
    assert result.json["printed_ids"] == ["mine/002"] and "mine/002" in result.json["take_out"]
    assert ("did not record" in result.err) == stored.startswith("1")
    assert "did not record" not in dixit("export", "mine", "--out", "out", "--changed").err


def test_a_damaged_record_replaces_nothing_unasked(dixit, mine, changed):
    changed()
    record = json.loads(Path("out/.dixit-export.json").read_text())
    record["printed"][0]["view"] = ["left"]
    write("out/.dixit-export.json", json.dumps(record))
    assert "--force" in dixit("export", "mine", "--out", "out", "--changed", status=1).err
    assert changed("--force") == ([1, 2, 3, 4, 5], [])


BOXES = st.dictionaries(st.sampled_from("abcdef"), st.sampled_from("uvwxyz")).map(
    lambda pictures: [PrintedCard(key, "", value, Rect(0, 0, 100, 100)) for key, value in pictures.items()]
)


@given(BOXES, BOXES)
def test_following_the_advice_makes_the_box_the_deck_and_prints_nothing_that_it_held(box, deck):
    changes = compare(box, deck, {card.id for card in deck})
    after = [card for card in box if card not in changes.take_out] + changes.to_print
    assert sorted(card.picture for card in after) == sorted(card.picture for card in deck)
    assert not {card.picture for card in changes.take_out} & {card.picture for card in changes.to_print}
    renamed = [replace(card, id=card.id.upper()) for card in deck]
    assert compare([*changes.kept, *changes.to_print], renamed, set("ABCDEF")).to_print == []


def test_ids_are_on_the_faces_inside_the_safe_zone_and_nowhere_else(dixit):
    marked_set(dixit, "mine", [1, 2, 3], back=9)
    dixit("export", "mine", "--out", "out", "--ids", "--backs", "long-edge")
    assert all(f"mine/00{number}" in text_of("out/sheets.pdf") for number in (1, 2, 3))
    assert "mine/" not in text_of("out/sheets.pdf", 1)
    assert seen("out/cards/mine-001.png") == marked_card(hue(1))
    page = render("out/sheets.pdf")
    turned = page.crop(box_of(page, hue(3))).rotate(90, expand=True)
    left, _, right, bottom = box_of(turned.crop((0, 0, 640, 960)), (255, 255, 255), least=3)
    assert left >= 3 * PER_MM and right < 25 * PER_MM and 110 * PER_MM < bottom <= 117 * PER_MM


def test_a_shop_gets_ids_too(dixit):
    marked_set(dixit, "mine", [1], back=9)
    for out, flags in (("with", ["--ids"]), ("without", [])):
        dixit("export", "mine", "--out", out, "--for", "shop", *flags)
    corner = (70, 1370, 270, 1420)
    assert difference(*(seen(f"{out}/shop/mine-001.jpg").crop(corner) for out in ("with", "without"))) > 30
    assert seen("with/shop/back.jpg") == seen("without/shop/back.jpg")


def test_a_reprint_that_lacks_the_boxs_back_is_warned_of_and_can_be_made_again(dixit, mine, changed):
    dixit("export", "mine", "--out", "out", "--back-text", "Hi", "--ids")
    redraw(dixit, 2)
    warned = dixit("export", "mine", "--out", "out", "--changed").err
    assert "get no back" in warned and "get no id" in warned
    assert changed("--back-text", "Hi") == ([2], [2])
    assert changed("--back-text", "Hi") == ([], [])

"""export --changed and --ids."""

import json
import re
import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dixit_cards.cli import main
from dixit_cards.geometry import Rect
from dixit_cards.printing.reprints import PrintedCard, compare
from tests.support.docs import ROOT
from tests.support.kills import fork_killed_at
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


def test_changes_go_on_in_the_default_folder_of_the_name_before_a_rename(dixit, mine):
    dixit("import", picture_folder("gone", 5))
    dixit("merge", "mine", "--name", "also")
    for name in ("also", "gone", "mine"):
        dixit("export", name)
    dixit("remove", "gone", "--yes")
    dixit("rename", "mine", "ours")
    dixit("export", "ours", "--for", "share")
    for number in (2, 4):
        dixit("rotate", "ours", number, "--by", 180)
        report = dixit("export", "ours", "--changed", "--json").json
        assert (report["printed_ids"], report["sheets"]) == ([f"ours/00{number}"], ["mine-export/sheets.pdf"])
    assert dixit("export", "ours", "--json").json["sheets"] == ["ours-export/sheets.pdf"]
    assert "into ours-export" in dixit("export", "ours", "--changed").out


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
    assert "Nothing to print" in said and "sheets.pdf: mine/3" in said
    assert snapshot("out") == before
    redraw(dixit, 1)
    assert changed() == ([1], [1])


def test_a_turn_is_a_change_and_a_tag_or_a_full_circle_is_not(dixit, mine, changed):
    changed()
    for number in (2, 2, 2, 2, 4):
        dixit("rotate", "mine", number)
    dixit("tag", "mine", 1, "--add", "fox")
    assert changed("--paper", "letter", "--bleed", 2) == ([4], [4])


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
    said = dixit("export", "ours", "--out", "out", "--changed").out
    assert "Changed since the last export: 1 card (ours/2)" in said and "mine/002 (2.jpg): replaced" in said
    assert changed(name="ours") == ([], [])
    again = dixit("export", "ours", "--out", "tagged", "--ids", "--changed", "--json")
    assert again.json["printed"] == 5 and "no longer theirs: 4 cards" in again.err


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--card-size", "60x90"], "were 80 x 120 mm"),
        (["--border", 3], "were 80 x 120 mm"),
        (["--back-text", "Ours"], "had another back"),
        (["--backs", "none"], "had a back"),
        (["--ids"], "had no id"),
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


@pytest.mark.parametrize("stored", ["1/out", "2/printing/out", "3/printing/out"])
def test_a_stored_folder_tells_what_was_printed(dixit, stored):
    shutil.copytree(ROOT / "tests/stored/1/decks", "decks")
    shutil.copytree(ROOT / "tests/stored" / stored, "out")
    dixit("rotate", "mine", 2)
    result = dixit("export", "mine", "--out", "out", "--changed", "--json")
    assert result.json["printed_ids"] == ["mine/002"] and "mine/002" in result.json["take_out"]
    assert ("did not record" in result.err) == (not stored.startswith("3"))
    assert "did not record" not in dixit("export", "mine", "--out", "out", "--changed").err


def test_a_damaged_record_replaces_nothing_unasked(dixit, mine, changed):
    changed()
    record = json.loads(Path("out/.dixit-export.json").read_text())
    record["targets"]["print"]["printed"][0]["view"] = ["left"]
    write("out/.dixit-export.json", json.dumps(record))
    assert "--force" in dixit("export", "mine", "--out", "out", "--changed", status=1).err
    assert changed("--force") == ([1, 2, 3, 4, 5], [])


BOXES = st.dictionaries(st.sampled_from("abcdef"), st.sampled_from("uvwxyz")).map(
    lambda pictures: [PrintedCard(key, "", value, Rect(0, 0, 100, 100)) for key, value in pictures.items()]
)


@given(BOXES, BOXES)
def test_following_the_advice_makes_the_box_the_deck_and_prints_nothing_that_it_held(box, deck):
    changes = compare(box, deck, {card.id for card in deck}, {})
    after = [card for card in box if card not in changes.take_out] + changes.to_print
    assert sorted(card.picture for card in after) == sorted(card.picture for card in deck)
    assert not {card.picture for card in changes.take_out} & {card.picture for card in changes.to_print}
    renamed = [replace(card, id=card.id.upper()) for card in deck]
    assert compare([*changes.kept, *changes.to_print], renamed, set("ABCDEF"), {}).to_print == []


def test_ids_are_on_the_faces_inside_the_safe_zone_and_nowhere_else(dixit):
    marked_set(dixit, "mine", [1, 2, 3], back=9)
    dixit("export", "mine", "--out", "out", "--ids", "--backs", "long-edge", "--marks", "none")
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


def cards_on(path):
    """The numbers of the cards whose ids stand on the first page."""
    return [int(number) for number in re.findall(r"mine/(\d{3})", text_of(path))]


def test_the_hint_of_a_sync_gives_reprints_with_the_boxs_back_and_ids(dixit, mine):
    dixit("export", "mine", "--out", "out", "--back-text", "Hi", "--ids", "--paper", "letter")
    back = seen("out/backs/back.jpg")
    picture("redrawn").save("mine/2.jpg")
    hint = re.search("`dixit (export .*?)`", dixit("import", "mine", "--name", "mine", "--sync").out)[1]
    result = dixit(*hint.replace("DIR", "out").split())
    assert "As in the earlier export into out: --ids --back-text Hi --paper letter" in result.out
    assert cards_on("out/sheets.pdf") == [2] and "back of sheet 1" in text_of("out/sheets.pdf", 1)
    assert seen("out/backs/back.jpg") == back and "215.9 x 279.4 mm" in result.out


def test_a_back_for_a_box_without_one_prints_every_card(dixit, mine, changed):
    dixit("export", "mine", "--out", "out")
    redraw(dixit, 2)
    assert changed("--back-text", "Hi")[0] == [1, 2, 3, 4, 5]
    assert changed() == ([], [])


def test_sheets_that_may_be_unprinted_are_kept_and_named_until_a_full_export(dixit, mine, changed):
    dixit("export", "mine", "--out", "out", "--ids")
    redraw(dixit, 3)
    changed()
    redraw(dixit, 4)
    said = dixit("export", "mine", "--out", "out", "--changed").out
    assert "sheets-1.pdf: mine/1-5" in said and "sheets-2.pdf: mine/3" in said
    Path("out/sheets-1.pdf").unlink()
    write("out/sheets-3.pdf", "my own")
    dixit("export", "mine", "--out", "out", "--only", 1)
    dixit("export", "mine", "--out", "out", "--for", "tts")
    assert [cards_on(f"out/sheets{number}.pdf") for number in ("-2", "-4", "")] == [[3], [4], [1]]
    dixit("export", "mine", "--out", "out")
    assert sorted(path.name for path in Path("out").glob("*.pdf")) == ["sheets-3.pdf", "sheets.pdf"]


def test_a_killed_reprint_loses_no_earlier_sheet(dixit, mine, changed):
    dixit("export", "mine", "--out", "old", "--ids", "--only", 3)
    arguments = ["export", "mine", "--out", "out", "--only", "4"]
    for step in count(1):
        shutil.rmtree("out", ignore_errors=True)
        shutil.copytree("old", "out")
        if not fork_killed_at(step, lambda: main(arguments)):
            break
        dixit(*arguments)
        assert cards_on("out/sheets-1.pdf") == [3] and cards_on("out/sheets.pdf") == [4], step
    assert step > 10


def test_the_latest_reprint_is_made_again_on_other_paper(dixit, mine, changed):
    dixit("export", "mine", "--out", "out")
    assert changed("--paper", "letter") == ([], [])
    redraw(dixit, 3)
    changed()
    assert changed("--paper", "letter") == ([3], [])
    assert render("out/sheets.pdf", per_mm=10).size == (2159, 2794)
    assert changed("--paper", "letter") == changed() == ([], [])


def test_each_target_keeps_its_own_record_and_its_own_earlier_files(dixit, mine, changed):
    shop = ["--for", "shop", "--card-size", "20x30"]
    dixit("export", "mine", "--out", "out")
    redraw(dixit, 3)
    dixit("export", "mine", "--out", "out", *shop)
    assert changed() == ([3], [3])
    redraw(dixit, 1)
    assert changed() == changed("--for", "shop") == ([1], [1])
    assert sorted(snapshot("out/shop")) == ["back.jpg", "mine-001.jpg"] and len(snapshot("out/shop-1")) == 6


def test_a_trial_of_one_card_is_warned_of_and_does_not_change_the_boxs_look(dixit, mine, changed):
    dixit("export", "mine", "--out", "out")
    assert "will stand out" in dixit("export", "mine", "--out", "out", "--only", 2, "--border", 5).err
    assert changed() == ([2], [2])


def test_a_folder_of_version_2_is_matched_without_its_flags(dixit):
    shutil.copytree(ROOT / "tests/stored/1/decks", "decks")
    shutil.copytree(ROOT / "tests/stored/2/printing/out", "out")
    old_sheets, back = Path("out/sheets.pdf"), seen("out/backs/back.png")
    write(old_sheets, "printed in the last release")
    dixit("rotate", "mine", 2)
    assert "did not record --paper" in dixit("export", "mine", "--out", "out", "--changed").err
    assert cards_on("out/sheets.pdf") == [2] and seen("out/backs/back.png") == back
    assert Path("out/sheets-1.pdf").read_text() == "printed in the last release"

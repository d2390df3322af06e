from pathlib import Path

import pytest
from PIL import Image

from tests.support.samples import cards_of, difference, picture, picture_folder, seen, snapshot, write


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
def test_rotating_turns_clockwise_and_loses_nothing(dixit, suffix):
    picture(1).save(f"card.{suffix}")
    dixit("import", f"card.{suffix}")
    dixit("rotate", "card", 1)
    (card,) = cards_of(dixit, "card")
    assert (card["width"], card["height"]) == (300, 200)
    assert difference(seen(card["image"]), picture(1).rotate(-90, expand=True)) < 4
    dixit("rotate", "card", "all", "--by", -90)
    assert seen(cards_of(dixit, "card")[0]["image"]).tobytes() == seen(f"card.{suffix}").tobytes()
    assert len(snapshot("decks")) == 2


def test_tags_go_on_and_off(dixit, mine):
    dixit("tag", "mine", "1-2", "--add", "moon, Night")
    dixit("tag", "mine", "moon", "--add", "night", "--remove", "MOON")
    assert [card["tags"] for card in cards_of(dixit, "mine")] == [["Night"], ["Night"], [], []]
    assert "cannot be a tag" in dixit("tag", "mine", 1, "--add", "17", status=1).err


def test_the_number_of_a_removed_card_is_never_given_again(dixit, mine):
    dixit("remove", "mine", 2, 4, "--yes")
    dixit("import", picture_folder("more", 1), "--name", "mine", "--update")
    assert [card["id"] for card in cards_of(dixit, "mine")] == ["mine/001", "mine/003", "mine/005"]


@pytest.mark.parametrize(
    "change",
    [
        ["remove", "mine", "--yes"],
        ["remove", "mine", 2, "--yes"],
        ["remove", "inner", "--yes"],
        ["rename", "mine", "other"],
        ["rename", "inner", "other"],
        ["tag", "mine", 3, "--remove", "scary"],
    ],
)
def test_a_change_that_would_break_a_recipe_is_refused(dixit, mine, change):
    dixit("tag", "mine", 3, "--add", "scary")
    write("decks/inner.yaml", "sets: mine\nexclude: [2, scary]")
    write("decks/outer.yaml", "sets: inner")
    before = snapshot("decks")
    assert "would break" in dixit(*change, status=1).err
    assert snapshot("decks") == before


def test_nothing_is_removed_unasked(dixit, mine):
    assert "--yes" in dixit("remove", "mine", status=1).err
    assert len(cards_of(dixit, "mine")) == 4
    dixit("remove", "mine", "--yes")
    assert dixit("list", "--json").json["sets"] == []


def test_a_set_can_be_renamed_to_an_official_one(dixit, mine):
    dixit("rename", "mine", "Dixit Quest")
    assert cards_of(dixit, "quest")[0]["id"] == "quest/001"
    assert {row["name"]: row["pictures"] for row in dixit("catalog", "--json").json["sets"]}["quest"] == 4


def test_verify_finds_each_kind_of_damage_and_an_update_mends_pictures(dixit, mine):
    dixit("verify")
    Path("decks/sets/mine/001.jpg").unlink()
    write("decks/sets/mine/002.jpg", b"changed")
    write("decks/broken.yaml", "sets: nowhere")
    report = dixit("verify", status=1).out
    assert "001.jpg is missing" in report and "002.jpg has changed" in report and "broken.yaml:1" in report
    assert [row["name"] for row in dixit("list", "--json").json["decks"] if row["error"]] == ["broken"]
    assert dixit("import", "mine", "--update", "--json").json["replaced_ids"] == ["mine/001", "mine/002"]
    dixit("remove", "broken", "--yes")
    dixit("verify")


def test_a_contact_sheet_shows_each_card_and_replaces_no_file_unasked(dixit, mine):
    dixit("show", "mine", "--sheet", "sheet.png")
    with Image.open("sheet.png") as sheet:
        assert difference(sheet.crop((224, 12, 424, 312)), picture("mine/2")) < 4
        assert sheet.crop((224, 312, 424, 342)).convert("L").getextrema()[0] < 60  # its number
    assert "--force" in dixit("show", "mine", "--sheet", "sheet.png", status=1).err
    dixit("show", "mine", "--sheet", "sheet.pdf")
    assert Path("sheet.pdf").read_bytes().startswith(b"%PDF")

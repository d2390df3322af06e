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
        ["merge", "quest", "--name", "inner", "--force"],
        ["tag", "mine", 3, "--remove", "scary"],
    ],
)
def test_a_change_that_would_break_a_recipe_is_refused(dixit, mine, change):
    dixit("tag", "mine", 3, "--add", "scary")
    write("decks/inner.yaml", "sets: mine\nexclude: [2, scary]")
    write("decks/outer.yaml", "sets: inner\ninclude: mine/1")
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
    dixit("show", "mine", "--sheet", "sheet.png")  # our own drawing is replaced
    dixit("show", "mine", "--sheet", "sheet.pdf")
    assert Path("sheet.pdf").read_bytes().startswith(b"%PDF")


def test_turns_add_up_so_that_a_lost_picture_returns_the_right_way_up(dixit, mine):
    for _ in range(2):
        dixit("rotate", "mine", 1)
    Path(cards_of(dixit, "mine")[0]["image"]).unlink()
    dixit("import", "mine", "--update")
    assert difference(seen(cards_of(dixit, "mine")[0]["image"]), picture("mine/1").rotate(180)) < 4


def test_the_last_card_of_a_set_is_not_removed(dixit, mine):
    assert "name no cards" in dixit("remove", "mine", "1-4", "--yes", status=1).err


@pytest.mark.parametrize("name", ["con", "LPT1.old", "a,b", "x.yaml", ".hidden", "x" * 61])
def test_a_name_that_some_system_cannot_store_or_read_is_refused(dixit, name):
    assert "cannot be a name" in dixit("declare", name, "--cards", 1, status=1).err


def test_a_name_that_a_set_and_a_deck_share_is_never_guessed(dixit, mine):
    write("decks/mine.yaml", "sets: quest")
    assert "Rename one of them" in dixit("remove", "mine", "--yes", status=1).err


def test_a_picture_that_is_a_link_out_of_its_set_is_refused(dixit, mine):
    Path("decks/sets/mine/001.jpg").unlink()
    Path("decks/sets/mine/001.jpg").symlink_to(Path("mine/1.jpg").absolute())
    assert "outside the set's folder" in dixit("show", "mine", status=1).err


def test_a_set_with_no_cards_is_shown_but_not_drawn(dixit):
    write("decks/sets/bare/set.yaml", "format: dixit-set/1\ncards: []\n")
    assert "0 cards" in dixit("show", "bare").out
    assert "no cards" in dixit("show", "bare", "--sheet", "sheet.png", status=1).err


def test_list_shows_the_games_that_are_not_finished(dixit):
    dixit("play", "quest", "--bots", 4, "--log", "decks/games/over.jsonl")
    moves = Path("decks/games/over.jsonl").read_text().splitlines(keepends=True)
    write("decks/games/stopped.jsonl", "".join(moves[:9]))
    (game,) = dixit("list", "--json").json["games"]
    assert (game["path"], game["deck"], game["round"]) == ("decks/games/stopped.jsonl", "quest", 2)
    dixit(*dixit("list").out.splitlines()[-1].partition("dixit ")[2].split())
    assert dixit("list", "--json").json["games"] == []


def test_an_empty_librarys_message_names_one_nearby(dixit, mine, monkeypatch):
    library = Path("decks").absolute()
    monkeypatch.chdir("mine")
    assert f"a library in {library}" in dixit("list").out
    assert f"a library in {library}" in dixit("show", "mine", status=1).err

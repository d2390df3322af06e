from pathlib import Path

import pytest
from PIL import Image

from tests.isolation import move_home
from tests.support.docs import run_page
from tests.support.samples import cards_of, picture_folder
from tests.support.terminal import Terminal


def found(dixit, *arguments):
    return [card["id"] for card in dixit("find", *arguments, "--json").json["cards"]]


@pytest.mark.parametrize("search", ["an elephant", "un éléphant", "een olifant", "ELEPHANTS"])
def test_cards_are_found_by_what_they_show_in_any_language(dixit, model, reverie, search):
    assert set(found(dixit, "reverie", search, "--top", 2)) == {"reverie/009", "reverie/029"}


def test_two_things_find_the_cards_that_show_either(dixit, model, reverie):
    cards = dixit("find", "reverie", "trains", "and", "snowmen", "--json").json["cards"]
    assert {card["id"] for card in cards[:2]} == {"reverie/015", "reverie/027"}
    scores = [card["score"] for card in cards]
    assert len(scores) == 10 and scores == sorted(scores, reverse=True)


def test_a_tag_counts_more_than_a_guess_and_a_lost_picture_is_named(dixit, model, reverie):
    dixit("tag", "reverie", 11, "--add", "Grandma")
    Path(cards_of(dixit, "reverie")[0]["image"]).unlink()
    result = dixit("find", "reverie", "grandma", "--top", 99, "--json")
    assert result.json["cards"][0]["id"] == "reverie/011"
    assert len(result.json["cards"]) == 29
    assert "reverie/001" in result.err


def test_two_commands_make_a_deck_without_some_cards(dixit, model, reverie):
    dixit("find", "reverie", "elephants", "--top", 2, "--tag", "big", "--sheet", "big.png")
    dixit("merge", "reverie", "--name", "small", "--exclude", "big")
    left = {card["id"] for card in cards_of(dixit, "small")}
    assert len(left) == 28 and not left & {"reverie/009", "reverie/029"}
    assert Image.open("big.png").height > 300


def test_without_the_model_it_searches_tags_and_says_so(dixit):
    dixit("tag", "quest", 3, 4, "--add", "spider")
    dixit("tag", "quest", 4, 9, "--add", "skeleton")
    dixit("tag", "quest", 20, "--add", "hot air balloon")
    result = dixit("find", "quest", "spiders and skeletons", "--tag", "scary", "--json")
    assert [card["id"] for card in result.json["cards"]] == ["quest/004", "quest/003", "quest/009"]
    assert "tags only" in result.err
    assert found(dixit, "quest", "scary") == ["quest/003", "quest/004", "quest/009"]
    assert found(dixit, "quest", "balloons") == ["quest/020"]
    assert "No card" in dixit("find", "quest", "whale", "--tag", "sea").out


@pytest.mark.parametrize(
    "arguments", [[" "], ["fox", "--top", 0], ["fox", "--tag", ","], ["fox", "--sheet", "found.doc"]]
)
def test_a_wrong_command_line_is_refused(dixit, arguments):
    dixit("find", "quest", *arguments, status=2)


def test_an_export_can_be_searched_but_not_tagged(dixit):
    dixit("tag", "quest", 3, "--add", "spider")
    dixit("export", "quest", "--out", "out")
    assert found(dixit, "out", "spiders") == ["quest/003"]
    assert "not a path" in dixit("find", "out", "spiders", "--tag", "scary", status=2).err


def test_the_page_on_bots_runs(dixit, model, drawn_box):
    dixit("import", drawn_box, "--name", "harmonies")
    run_page(dixit, "bots.md")


def test_the_bar_shows_only_while_cards_are_new(dixit, model, monkeypatch, tmp_path):
    move_home(monkeypatch, tmp_path / "unshared")
    dixit("import", picture_folder("few", 2, (40, 60)))
    find = ["find", "few", "circles", "--sight-model", model, "--json"]
    assert "Looking at new cards" in Terminal(*find).raw
    assert "Looking at new cards" not in Terminal(*find).raw

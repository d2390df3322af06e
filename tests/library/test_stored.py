"""A library as this release stores it, killed in the middle of `tag ours 1 --add killed`."""

import shutil
from pathlib import Path

import pytest

from tests.support.samples import cards_of

STORED = Path(__file__).parents[1] / "stored" / "2" / "library"


@pytest.fixture(autouse=True)
def stored_library(empty_folder):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)


def numbers(dixit, deck):
    return {one["name"]: one["numbers"] for one in dixit("show", deck, "--json").json["sets"]}


def test_recipes_with_cards_and_without(dixit):
    assert numbers(dixit, "last") == {"disney": [3, 24, 29, 35], "quest": [30, 64, 67, 80]}
    assert numbers(dixit, "next") == {"disney": [31, 75], "quest": [17, 78]}


def test_a_recipe_that_draws_a_renamed_set_gives_the_cards_that_it_gave_before(dixit):
    shutil.copytree(STORED.parents[1] / "3" / "renamed", "renamed")
    drawn = dixit("--library", "renamed", "show", "few", "--json").json["sets"][0]["numbers"]
    dixit("declare", "before", "--cards", 20)
    dixit("merge", "before", "--name", "few", "--size", 5, "--seed", 7)
    assert drawn == numbers(dixit, "few")["before"]


def test_a_stored_later_box_is_the_box(dixit):
    assert dixit("show", "disney", "--json").json["base"] == "disney"


def test_the_journal_of_a_killed_change_is_taken_back(dixit):
    assert cards_of(dixit, "ours")[0]["tags"] == []


def test_every_step_of_the_history_can_be_undone(dixit):
    dixit("undo")
    dixit("undo")
    assert [card["id"] for card in cards_of(dixit, "mine")] == ["mine/001", "mine/002"]
    dixit("verify")
    assert [dixit("undo", "--json").json["steps_left"] for _ in range(4)] == [3, 2, 1, 0]
    assert "is empty" in dixit("list").out

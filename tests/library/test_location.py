import shutil
from pathlib import Path

import pytest

from dixit_cards.library.location import config_path
from tests.support.samples import write


def in_use(dixit, *flags):
    found = dixit("library", "--json", *flags).json
    return Path(found["library"]).name, found["reason"]


def names(dixit, *arguments):
    return [one["name"] for one in dixit(*arguments, "--json").json["sets"]]


def enter(monkeypatch, folder):
    Path(folder).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(folder)


def test_each_way_to_name_a_library_comes_before_the_last(dixit, monkeypatch):
    assert in_use(dixit) == ("decks", "new")
    dixit("library", "kept")
    assert in_use(dixit) == ("kept", "remembered")
    write("decks/mine.yaml", "sets: quest")
    assert in_use(dixit) == ("decks", "here")
    assert "comes before the remembered" in dixit("library").out
    monkeypatch.setenv("DIXIT_LIBRARY", "named")
    assert in_use(dixit) == ("named", "variable")
    assert in_use(dixit, "--library", "typed") == ("typed", "flag")


def test_a_remembered_library_is_found_from_any_folder_until_it_is_forgotten(dixit, monkeypatch):
    dixit("declare", "promos", "--cards", 3)
    dixit("library", ".")  # the folder that holds decks/ is understood too
    enter(monkeypatch, "far/away")
    assert names(dixit, "list") == ["promos"]
    dixit("library", "--forget")
    assert names(dixit, "list") == []
    assert not Path("decks").exists()


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        (".DS_Store", "", "remembered"),
        ("pitch.pptx", "slides", "remembered"),
        ("magic.yaml", "name: Goblins\nsideboard: []", "remembered"),
        ("sets/list.txt", "lego", "remembered"),
        ("games/chess.pgn", "1. e4", "remembered"),
        ("kids.yml", "# no format line\r\nSets: quest".encode("utf-16"), "here"),
        ("games/one.jsonl", '{"format": "dixit-game/2"}', "here"),
        (".dixit-undo/.gitignore", "*", "here"),
    ],
)
def test_only_a_library_comes_before_the_remembered_one(dixit, name, content, reason):
    dixit("library", "kept")
    Path("decks").mkdir()
    assert in_use(dixit) == ("kept", "remembered")
    write(f"decks/{name}", content)
    assert in_use(dixit)[1] == reason


def test_the_flag_works_before_and_after_the_command(dixit):
    dixit("declare", "promos", "--library", "other", "--cards", 3)
    assert names(dixit, "--library", "other", "list") == names(dixit, "list", "--library=other") == ["promos"]
    assert not Path("decks").exists()


@pytest.mark.parametrize(
    ("library", "standing_in"),
    [("a/decks", "a/decks"), ("a/decks", "a/photos/2026"), ("a/dixit-demo/decks", "a"), ("a/b/decks", "a/c")],
)
def test_an_empty_library_names_one_nearby(dixit, monkeypatch, library, standing_in):
    dixit("declare", "promos", "--cards", 3, "--library", library)
    nearby = Path(library).absolute()
    enter(monkeypatch, standing_in)
    assert f"dixit library {nearby}" in dixit("library").out


def test_a_remembered_library_that_is_gone_is_not_made_anew(dixit):
    dixit("library", "stick/cards")
    shutil.rmtree("stick")
    assert "is gone" in dixit("declare", "promos", "--cards", 3, status=1).err
    assert list(Path().iterdir()) == []
    dixit("library", "--forget")
    assert in_use(dixit) == ("decks", "new")


def test_a_damaged_setting_is_named_and_can_be_replaced(dixit):
    write(config_path(), "library: [oops")
    assert "config.yaml:1" in dixit("list", status=1).err
    dixit("library", "kept")
    assert in_use(dixit) == ("kept", "remembered")


@pytest.mark.parametrize("standing_in", ["decks", "decks/sets/promos"])
def test_a_command_inside_a_library_that_is_not_in_use_says_so(dixit, monkeypatch, standing_in):
    dixit("declare", "promos", "--cards", 3)
    enter(monkeypatch, standing_in)
    assert "You are inside the library" in dixit("verify").err


def test_a_mistyped_library_is_said_to_be_empty_with_the_way_back(dixit):
    dixit("declare", "promos", "--cards", 3)
    assert dixit("library", "decks").err == ""
    assert f"To go back: dixit library {Path('decks').absolute()}" in dixit("library", "dekcs").err


def test_sets_on_a_disk_that_is_not_connected_are_not_taken_for_none(dixit):
    Path("decks").mkdir()
    Path("decks/sets").symlink_to(Path("stick/sets").absolute())
    assert "Connect its disk" in dixit("list", status=1).err

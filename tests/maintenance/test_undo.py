import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dixit_cards import limits
from dixit_cards.cards import pictureless_set
from dixit_cards.decks.changes import transaction
from dixit_cards.errors import DixitError
from dixit_cards.library.store import Library
from tests.support.samples import cards_of, picture, picture_folder, snapshot, tool, write

CHANGES = {
    "import more": "Removed the set more.",
    "import more --name mine --update": "Took out 1 card: mine/5.",
    "import more/1.jpg --name mine --update --as 2": "Restored the picture of 1 card: mine/2.",
    "remove mine 2-3 --yes": "Brought back 2 cards: mine/2-3.",
    "remove mine --yes": "Brought back the set mine, with 4 cards.",
    "remove deck --yes": "Brought back the recipe decks/deck.yaml.",
    "rename mine ours": "Renamed ours to mine.",
    "rename deck Deck": "Renamed Deck to deck.",
    "rotate mine 1": "Restored the picture of 1 card: mine/1.",
    "tag mine all --add x": "Restored the tags of 4 cards: mine/1-4.",
    "crop mine 3 --whole": "Restored the crop of 1 card: mine/3.",
    "tag quest 7 --add x": "Restored the tags of 1 card: quest/7.",
    "declare promos --cards 3": "Removed the set promos.",
    "merge dixit quest --name deck --force": "Restored the recipe decks/deck.yaml.",
    "merge dixit quest --name other": "Removed the recipe decks/other.yaml.",
    "calibrate --backs long-edge --save 1,2": "Removed decks/settings/printer.yaml.",
}


@pytest.fixture
def library(mine):
    picture_folder("more", 1)
    write("decks/deck.yaml", "# typed by hand\r\nsets: quest")
    write("decks/sets/mine/sketches/notes.txt", "my own file")


def steps(dixit):
    return [step["description"] for step in dixit("undo", "--list", "--json").json["steps"]]


@pytest.mark.parametrize("command", CHANGES)
def test_undo_restores_every_byte_and_says_what_and_redo_reverses_it(dixit, library, command):
    before = snapshot("decks")
    dixit(*command.split())
    after = snapshot("decks")
    assert dixit("undo", "--json").json["restored"] == [CHANGES[command]]
    assert snapshot("decks") == before != after
    dixit("undo", "--redo")
    assert snapshot("decks") == after
    dixit("undo")
    assert snapshot("decks") == before
    dixit("declare", "later", "--cards", 1)


@pytest.mark.slow
@settings(max_examples=12)
@given(st.lists(st.sampled_from(sorted(CHANGES)), min_size=2, max_size=6))
def test_any_run_of_commands_is_undone_in_reverse(dixit, library, commands):
    earlier = []
    for command in commands:
        before = snapshot("decks")
        dixit(*command.split(), status=None)
        if snapshot("decks") != before:
            earlier.append(before)
    for before in reversed(earlier):
        dixit("undo")
        assert snapshot("decks") == before


def test_a_change_that_changes_nothing_or_is_refused_is_no_step(dixit, mine):
    for _ in range(2):
        dixit("tag", "mine", 1, "--add", "moon")
        dixit("merge", "dixit", "mine", "--name", "deck", "--force")
    dixit("import", "mine", "--update")
    dixit("rename", "deck", "deck")
    dixit("remove", "mine", "--yes", status=1)
    assert len(steps(dixit)) == 3


def test_with_nothing_to_undo_nothing_is_made(dixit):
    assert "nothing to undo" in dixit("undo", status=1).err
    assert "nothing to redo" in dixit("undo", "--redo", status=1).err
    assert steps(dixit) == []
    assert not any(Path().iterdir())


@pytest.mark.parametrize(
    ("command", "path"),
    [
        ("merge dixit quest --name deck --force", "deck.yaml"),
        ("merge dixit quest --name other", "other.yaml"),
        ("remove deck --yes", "deck.yaml"),
        ("rename deck other", "deck.yaml"),
        ("import more", "sets/more/notes.txt"),
        ("import more", "sets/more/001.jpg"),
        ("rotate mine 1", "sets/mine/001-2.jpg"),
        ("remove mine 1 --yes", "sets/mine/001.jpg"),
        ("tag mine 1 --add x", "sets/mine/set.yaml"),
    ],
)
def test_later_work_by_hand_stops_an_undo_and_force_keeps_a_copy(dixit, library, command, path):
    before = snapshot("decks")
    dixit(*command.split())
    write(f"decks/{path}", "sets: mirrors")
    edited = snapshot("decks")
    assert f"decks/{path} has been" in dixit("undo", status=1).err
    assert snapshot("decks") == edited
    (copy,) = dixit("undo", "--force", "--json").json["rescued"]
    assert Path(copy).read_text() == "sets: mirrors"
    shutil.rmtree("decks/rescued")
    assert snapshot("decks") == before


def test_work_on_other_files_does_not_stop_an_undo_and_stays(dixit, library):
    dixit("import", "more")
    write("decks/sets/more/.DS_Store", "made by looking at the folder")
    dixit("tag", "mine", 1, "--add", "x")
    picture("retouched").save("decks/sets/mine/002.jpg")
    retouched = Path("decks/sets/mine/002.jpg").read_bytes()
    write("decks/deck.yaml", "sets: mirrors")
    dixit("undo")
    dixit("undo")
    assert Path("decks/sets/mine/002.jpg").read_bytes() == retouched
    assert Path("decks/deck.yaml").read_text() == "sets: mirrors"


def test_an_undo_breaks_no_recipe_that_was_written_since(dixit, mine):
    write("decks/deck.yaml", "sets: mine")
    assert "deck.yaml:1" in dixit("undo", status=1).err
    assert len(cards_of(dixit, "deck")) == 4


def test_an_undo_brings_back_no_set_whose_name_a_deck_has_taken(dixit, mine):
    dixit("remove", "mine", "--yes")
    write("decks/Mine.yaml", "sets: quest")
    assert "named mine has been made since" in dixit("undo", status=1).err


def test_a_step_whose_set_was_deleted_by_hand_can_be_skipped(dixit, mine):
    dixit("rotate", "mine", 1)
    shutil.rmtree("decks/sets/mine")
    assert "moved or deleted since" in dixit("undo", status=1).err
    dixit("undo", "--force")
    assert snapshot("decks") == {}


def test_a_new_change_ends_redo(dixit, mine):
    dixit("undo")
    dixit("declare", "promos", "--cards", 1)
    dixit("undo", "--redo", status=1)


def test_the_only_copy_of_a_set_outlives_an_undo_and_later_changes(dixit, mine):
    before = snapshot("decks/sets/mine")
    shutil.rmtree("mine")
    dixit("undo")
    dixit("declare", "promos", "--cards", 1)
    dixit("tag", "promos", 1, "--add", "x")
    assert "undo --list" in dixit("undo", "--redo", status=1).err
    assert "import mine" in dixit("undo", "--list").out
    dixit("undo", "--recover")
    assert snapshot("decks/sets/mine") == before
    dixit("verify")


@pytest.mark.parametrize("undone", ["import more --name mine --update", "import more"])
def test_recovered_pictures_replace_nothing_and_can_be_imported(dixit, library, undone):
    only_copy = Path("more/1.jpg").read_bytes()
    dixit(*undone.split())
    shutil.rmtree("more")
    dixit("undo")
    dixit("declare", "more", "--cards", 1)
    (kept,) = dixit("undo", "--list", "--json").json["recoverable"]
    dixit("undo", "--recover", kept["number"] + 1, status=1)
    before = snapshot("decks/sets")
    (copy,) = dixit("undo", "--recover", kept["number"], "--json").json["rescued"]
    assert snapshot("decks/sets") == before
    dixit("import", copy, "--name", "mine", "--update")
    assert Path(cards_of(dixit, "mine")[-1]["image"]).read_bytes() == only_copy


@pytest.mark.parametrize("wrong", ["sets/mine/009.jpg", "002.jpg", "sets/mine/sketches/002.jpg"])
def test_a_wrong_path_in_a_step_loses_no_picture(dixit, library, wrong):
    dixit("remove", "mine", 2, "--yes")
    path = Path("decks/.dixit-undo/done/000002/step.json")
    path.write_text(path.read_text().replace("sets/mine/002.jpg", wrong))
    before = snapshot("decks")
    assert "step.json is damaged" in dixit("undo", status=1).err
    assert snapshot("decks") == before and list(path.parent.glob("*002.jpg"))


@pytest.mark.skipif(os.name == "nt", reason="Windows allows such a name")
def test_a_lone_surrogate_in_a_journal_is_named(dixit, mine):
    lines = '{"format": "dixit-journal/1"}\n{"do": "discard", "path": "\\ud800"}\n'
    write("decks/.dixit-undo/open/journal.jsonl", lines)
    assert "journal.jsonl:2" in dixit("list", status=1).err


@pytest.mark.parametrize(
    "command",
    ["undo --list", "list", "show mine", "verify", "check mine", "dupes", "stats mine", "import mine --sync --dry-run"],
)
def test_a_command_that_only_reads_writes_nothing_so_the_library_may_be_read_only(dixit, mine, command):
    paths = [Path("decks"), *Path("decks").rglob("*")]
    for path in paths:
        os.utime(path, (1e9, 1e9))
    assert "Error" not in dixit(*command.split(), status=None).err
    assert {path.stat().st_mtime for path in paths} == {1e9}


def test_a_first_change_that_is_refused_halfway_leaves_no_library():
    with pytest.raises(DixitError), transaction(Library(Path("decks"))) as change:
        change.save_set(pictureless_set("promos", 1))
        raise DixitError("refused")
    assert not any(Path().iterdir())


@pytest.mark.parametrize("flag", ["--sync", "--update"])
@pytest.mark.parametrize(
    "between", ["", "declare promos --cards 1", "declare promos --cards 1, undo", "rename mine ours, rename ours mine"]
)
def test_a_number_that_an_undo_freed_is_not_given_to_other_art(dixit, mine, flag, between):
    picture("first").save("mine/first.jpg")
    assert dixit("import", "mine", flag, "--json").json["added_ids"] == ["mine/005"]
    dixit("undo")
    for command in filter(None, between.split(",")):
        dixit(*command.split())
    Path("mine/first.jpg").unlink()
    picture("second").save("mine/second.jpg")
    assert dixit("import", "mine", flag, "--dry-run", "--json").json["added_ids"] == ["mine/006"]
    assert dixit("import", "mine", flag, "--json").json["added_ids"] == ["mine/006"]
    assert len(cards_of(dixit, "mine")) == 5


def test_a_sync_that_is_undone_and_repeated_gives_the_same_numbers(dixit, mine):
    picture("first").save("mine/first.jpg")
    dixit("import", "mine", "--sync")
    dixit("undo")
    assert dixit("import", "mine", "--sync", "--json").json["added_ids"] == ["mine/005"]


def test_only_so_many_steps_are_kept(dixit, monkeypatch):
    monkeypatch.setattr(limits, "UNDO_STEPS", 3)
    for name in "abcde":
        dixit("declare", name, "--cards", 1)
    assert steps(dixit) == ["declare e", "declare d", "declare c"]


def test_only_so_many_bytes_are_kept_but_always_the_latest_step(dixit, mine, monkeypatch):
    monkeypatch.setattr(limits, "UNDO_BYTES", 5000)
    dixit("remove", "mine", "--yes")
    assert steps(dixit) == ["remove mine"]
    dixit("declare", "promos", "--cards", 1)
    assert not list(Path("decks").rglob("*.jpg"))


def test_pictures_are_kept_by_renaming_and_out_of_git(dixit, mine):
    inode = Path("decks/sets/mine/001.jpg").stat().st_ino
    dixit("remove", "mine", "--yes")
    assert [path.stat().st_ino for path in Path("decks").rglob("001.jpg")] == [inode]
    subprocess.run([tool("git"), "init", "-q"], cwd="decks", check=True)
    assert subprocess.check_output([tool("git"), "status", "--porcelain"], cwd="decks") == b""


def test_a_recipe_that_is_a_link_stays_one(dixit):
    write("elsewhere.yaml", "sets: quest")
    Path("decks").mkdir()
    Path("decks/deck.yaml").symlink_to("../elsewhere.yaml")
    dixit("merge", "dixit", "quest", "--name", "deck", "--force")
    dixit("undo")
    assert Path("decks/deck.yaml").is_symlink() and Path("elsewhere.yaml").read_text() == "sets: quest"


def test_the_history_moves_with_its_library(dixit, mine):
    dixit("remove", "mine", "--yes")
    Path("decks").rename("moved")
    dixit("--library", "moved", "undo")
    dixit("--library", "moved", "verify")
    assert Path("moved/sets/mine/004.jpg").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("undo/1", "undo/2", "newer format"),
        ("{", "", "is damaged"),
        ('"sets/mine"', '"../mine"', "is outside"),
        ('"sets/mine"', '"sets/other"', "step.json is damaged"),
        ('"sets/mine"', '"sets/\\ud800"', "cannot be a file's name"),
    ],
)
def test_a_damaged_step_is_named_and_changes_nothing(dixit, mine, old, new, message):
    (path,) = Path("decks").rglob("step.json")
    path.write_text(path.read_text().replace(old, new))
    before = snapshot(".")
    assert message in dixit("undo", status=1).err
    assert snapshot(".") == before


@pytest.mark.parametrize("linked", ["decks/sets", "decks/sets/mine"])
@pytest.mark.parametrize("command", [command for command in CHANGES if "mine" in command or "more" in command])
def test_sets_may_lie_on_another_disk(dixit, library, other_disk, linked, command):
    shutil.move(linked, other_disk / "far")
    Path(linked).symlink_to(other_disk / "far")
    before = snapshot(other_disk)
    dixit(*command.split())
    dixit("verify")
    dixit("undo")
    assert snapshot(other_disk) == before
    assert len(cards_of(dixit, "mine")) == 4


def test_pictures_in_a_subfolder_of_a_set_stay_there(dixit, mine):
    folder = Path("decks/sets/mine")
    (folder / "art").mkdir()
    for path in list(folder.glob("*.jpg")):
        path.rename(folder / "art" / path.name)
    write(folder / "set.yaml", (folder / "set.yaml").read_text().replace("image: ", "image: art/"))
    write(folder / "002.jpg", "not the set's, despite its name")
    dixit("tag", "mine", 1, "--add", "moon")
    dixit("rotate", "mine", 1)
    dixit("remove", "mine", 2, "--yes")
    dixit("verify")
    assert sorted(snapshot(folder)) == ["002.jpg", "art/001-2.jpg", "art/003.jpg", "art/004.jpg", "set.yaml"]

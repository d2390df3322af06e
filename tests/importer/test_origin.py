"""A set remembers where it came from."""

import os
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.importer.test_sync import draw
from tests.support.samples import picture_folder, snapshot


@pytest.fixture(autouse=True)
def mine(dixit):
    dixit("import", picture_folder("project/art", 3, (40, 60)), "--name", "mine")


def sync(dixit, *library):
    report = dixit(*library, "import", "--name", "mine", "--sync", "--json").json
    return report["added"], report["replaced"], report["removed"]


def test_a_sync_needs_no_folder_even_after_both_have_moved(dixit):
    Path("moved").mkdir()
    for folder in ("decks", "project"):
        shutil.move(folder, "moved")
    draw("moved/project/art/2.jpg", "redrawn")
    assert sync(dixit, "--library", "moved/decks") == (0, 1, 0)


def test_a_folder_that_is_gone_is_named_and_its_new_place_is_remembered(dixit):
    Path("project/art").rename("elsewhere")
    assert "All is well" in dixit("verify").out
    assert "no longer there" in dixit("import", "--name", "mine", "--sync", status=1).err
    dixit("import", "elsewhere", "--name", "mine", "--sync")
    draw("elsewhere/4.jpg", "new")
    assert sync(dixit) == (1, 0, 0)


def test_a_set_with_no_origin_asks_for_its_folder(dixit):
    dixit("declare", "promos", "--cards", 2)
    assert "dixit import FOLDER --name promos --sync" in dixit("import", "--name", "promos", "--sync", status=2).err


def test_verify_sees_that_the_folder_has_moved_on(dixit):
    draw("project/art/2.jpg", "redrawn")
    draw("project/art/4.jpg", "new")
    Path("project/art/1.jpg").unlink()
    told = dixit("verify").out
    assert "changed: 2.jpg; new: 4.jpg; gone: 1.jpg" in told and "All is well" not in told
    assert dixit("verify", "--json").json["unsynced"][0]["changed"] == ["2.jpg"]
    sync(dixit)
    assert "All is well" in dixit("verify").out


def test_changes_in_the_library_and_updates_leave_the_folder_in_step(dixit):
    dixit("remove", "mine", 1, "--yes")
    draw("extra.jpg", "extra")
    dixit("import", "extra.jpg", "--name", "mine", "--update")
    draw("project/art/4.jpg", "new")
    dixit("import", "project/art", "--name", "mine", "--update")
    assert "All is well" in dixit("verify").out


def test_no_file_of_the_library_tells_where_the_home_folder_is(dixit, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(Path("people/ana").resolve()))
    dixit("import", picture_folder("people/ana/drawings", 2, (40, 60)).resolve(), "--name", "far")
    stored = b"".join(snapshot("decks").values())
    assert b"people" not in stored and os.fsencode(Path.cwd()) not in stored
    draw("people/ana/drawings/3.jpg", "new")
    assert dixit("import", "--name", "far", "--sync", "--json").json["added"] == 1


def test_a_share_file_tells_nothing_of_the_folder_or_of_removed_cards(dixit):
    dixit("remove", "mine", 2, "--yes")
    dixit("export", "mine", "--for", "share", "--out", "out")
    with zipfile.ZipFile("out/mine.zip") as archive:
        shared = archive.read("sets/mine/set.yaml")
    assert b"project" not in shared and b"2.jpg" not in shared


def test_a_reprint_sees_that_the_folder_has_moved_on(dixit):
    dixit("export", "mine", "--out", "out")
    assert "Nothing to print" in dixit("export", "mine", "--out", "out", "--changed").out
    draw("project/art/2.jpg", "redrawn")
    told = dixit("export", "mine", "--out", "out", "--changed").out
    assert "changed: 2.jpg" in told and "dixit import --name mine --sync" in told and "Nothing to print" not in told
    sync(dixit)
    assert dixit("export", "mine", "--out", "out", "--changed", "--json").json["printed"] == 1

"""A transaction, an undo and the clearing up after them are each killed at every step that touches the disk."""

import os
import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from dixit_cards.cards import pictureless_set
from dixit_cards.cli import main
from dixit_cards.decks.changes import transaction
from dixit_cards.library.store import Library
from dixit_cards.maintenance.edits import rotated, without
from dixit_cards.maintenance.undo import history_of, undo
from tests.support.kills import fork_killed_at
from tests.support.samples import picture_folder, snapshot, write

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
ROOT = Path("decks")


@pytest.fixture(params=["one disk", "sets on another disk"])
def folders(request, dixit):
    """The folders that hold a small library."""
    ROOT.mkdir()
    folders = [ROOT]
    if request.param != "one disk":
        folders.append(request.getfixturevalue("other_disk") / "sets")
        folders[1].mkdir()
        (ROOT / "sets").symlink_to(folders[1])
    dixit("import", picture_folder("mine", 2, (20, 30)))
    dixit("declare", "old", "--cards", 1)
    write("decks/sets/old/notes.txt", "my own")
    write("decks/deck.yaml", "sets: quest")
    return folders


def several_steps():
    library = Library(ROOT)
    with transaction(library, "several") as change:
        mine = library.load_set(library.find("mine"))
        change.save_set(rotated(without(mine, mine.cards[1:]), mine.cards[:1], 1, change.staging))
        change.remove(ROOT / "sets/old")
        change.save_set(pictureless_set("new", 3))
        change.save_set(replace(pictureless_set("new", 3), title="Saved twice"))
        change.rename(ROOT / "sets/new", ROOT / "sets/old")
        change.write_file(ROOT / "deck.yaml", b"sets: old")
        change.write_file(ROOT / "second.yaml", b"sets: mine")


def state(folders):
    """What the next command finds."""
    steps = [step.description for step in history_of(Library(ROOT))] if Library(ROOT).done_folder.exists() else []
    with Library(ROOT).locked():  # takes over the lock's file that a kill left, and removes it
        pass
    files = {name: content for folder in folders for name, content in snapshot(folder).items()}
    return steps, {name: content for name, content in files.items() if ".dixit-staging" not in name}


def after_each_kill(folders, function):
    """Yields after each kill, and once more after `function` has run to its end."""
    saved = Path(f"saved-{os.urandom(4).hex()}")
    for index, folder in enumerate(folders):
        shutil.copytree(folder, saved / str(index), symlinks=True)
    for step in count(1):
        for index, folder in enumerate(folders):
            shutil.rmtree(folder)
            shutil.copytree(saved / str(index), folder, symlinks=True)
        was_killed = fork_killed_at(step, function)
        yield
        if not was_killed:
            return


def test_a_transaction_of_several_steps_happens_whole_or_not_at_all(folders):
    old = state(folders)
    outcomes = [state(folders) for _ in after_each_kill(folders, several_steps)]
    new = outcomes[-1]
    assert new[0] == ["several", *old[0]]
    assert outcomes == [old] * outcomes.count(old) + [new] * outcomes.count(new)
    assert outcomes.count(old) > 20 and outcomes.count(new) > 1


def test_an_undo_happens_whole_or_not_at_all_and_can_be_tried_again(folders):
    old = state(folders)
    several_steps()
    new = state(folders)
    for _ in after_each_kill(folders, lambda: undo(Library(ROOT))):
        if state(folders) == new:
            undo(Library(ROOT))
        assert state(folders) == old


def test_clearing_up_after_a_kill_may_be_killed_too(folders):
    old = state(folders)
    for _ in after_each_kill(folders, several_steps):
        if (ROOT / "second.yaml").exists():
            break
    for _ in after_each_kill(folders, lambda: Library(ROOT)):
        assert state(folders) == old


def test_a_recipe_that_was_edited_after_a_kill_is_left_alone(dixit):
    write("decks/deck.yaml", "sets: quest")
    for _ in after_each_kill([ROOT], lambda: main(["merge", "dixit", "quest", "--name", "deck", "--force"])):
        if "dixit" in Path("decks/deck.yaml").read_text():
            break
    write("decks/deck.yaml", "sets: mirrors")
    assert dixit("list", "--json").json["decks"][0]["sets"] == ["mirrors"]


def test_an_error_takes_back_the_steps_before_it(folders):
    old, library = state(folders), Library(ROOT)
    with pytest.raises(KeyboardInterrupt), transaction(library) as change:
        change.remove(ROOT / "sets/mine")
        change.write_file(ROOT / "deck.yaml", b"sets: old")
        assert Library(ROOT).lookup("mine") is None
        raise KeyboardInterrupt
    assert state(folders) == old

"""A library that lies in a git repository, or in a folder that a service keeps in step between computers."""

import subprocess
from pathlib import Path

import pytest

from dixit_cards.tables.phones.seats import Seating, save_seating
from tests.support.samples import tool, write


def added_by_git():
    subprocess.run([tool("git"), "init", "-q"], check=True)
    subprocess.run([tool("git"), "add", "decks"], check=True)
    return subprocess.check_output([tool("git"), "ls-files"], text=True).split()


def test_git_ignores_the_tokens_of_a_phone_game_and_what_it_ignored_before():
    write("decks/games/.gitignore", "notes.txt")
    write("decks/games/notes.txt", "private")
    for _ in range(2):
        save_seating(write("decks/games/one.jsonl", ""), Seating())
    assert added_by_git() == ["decks/games/.gitignore", "decks/games/one.jsonl"]
    assert Path("decks/games/.gitignore").read_text() == "notes.txt\n*.seats\n"


def test_tokens_that_an_earlier_release_saved_are_ignored_from_the_next_change(dixit):
    write("decks/games/old.jsonl.seats", "tokens")
    dixit("merge", "quest", "--name", "deck")
    assert added_by_git() == ["decks/deck.yaml", "decks/games/.gitignore"]


@pytest.mark.parametrize(
    "name",
    [
        "set (Ana's conflicted copy 2026-03-01).yaml",
        "set 2.yaml",
        "set-LAPTOP.yaml",
        "set.sync-conflict-20260301-101500-ABCDEFG.yaml",
    ],
)
def test_a_sync_services_copy_of_a_sets_file_is_named(dixit, name):
    dixit("declare", "promos", "--cards", 2)
    own = Path("decks/sets/promos/set.yaml")
    write(own.with_name(name), own.read_bytes())
    assert f"{name} looks like a sync service's copy" in dixit("verify", status=1).out
    own.unlink()
    assert "Give the copy that name" in dixit("show", "promos", status=1).err


def test_a_conflict_in_a_sets_file_is_named(dixit):
    dixit("declare", "promos", "--cards", 2)
    own = Path("decks/sets/promos/set.yaml")
    write(own, f"{own.read_text()}<<<<<<< HEAD\n- {{number: 3}}\n=======\n>>>>>>> theirs\n")
    assert "git has marked a conflict" in dixit("verify", status=1).out

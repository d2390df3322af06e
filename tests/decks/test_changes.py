"""What any command does to the decks is checked in one place, and recipes keep their meaning."""

from dataclasses import replace
from pathlib import Path

import pytest

from dixit_cards.decks.changes import transaction
from dixit_cards.library.history import DeckChange
from dixit_cards.library.store import Library
from tests.support.samples import cards_of, picture, snapshot, write


def ids(dixit, name):
    return {card["id"] for card in cards_of(dixit, name)}


def numbers(dixit, name):
    return sorted(int(card["id"][-3:]) for card in cards_of(dixit, name))


def swap(one, other):
    Path(one).rename("swapped")
    Path(other).rename(one)
    Path("swapped").rename(other)


@pytest.mark.parametrize("command", ["remove mine {} --yes", "tag mine {} --add scary"])
def test_the_card_that_takes_anothers_place_in_a_drawn_deck_is_named_and_by_undo_too(dixit, mine, command):
    dixit("tag", "quest", 1, "--add", "scary")
    write("decks/class.yaml", "sets: [{set: mine, sample: 2}, quest]\nexclude: scary")
    before = ids(dixit, "class")
    gone = min(before)
    done = dixit(*command.format(gone).split(), "--json")
    (new,) = ids(dixit, "class") - before
    assert done.json["deck_changes"] == [{"deck": "class", "joined": [new], "left": [gone], "recipe_updated": False}]
    assert f"The deck class gains mine/{new[-1]}, and loses mine/{gone[-1]}." in done.err
    assert dixit("undo").err == f"The deck class gains mine/{gone[-1]}, and loses mine/{new[-1]}.\n"


def test_a_dry_run_tells_what_the_import_will_do_to_the_decks(dixit, mine):
    dixit("merge", "mine", "--name", "kids", "--exclude", "3.jpg")
    picture("new").save("mine/5.jpg")
    Path("mine/3.jpg").rename("mine/wolf.jpg")
    before = snapshot("decks")
    foreseen = dixit("import", "mine", "--sync", "--dry-run", "--json").json["deck_changes"]
    assert snapshot("decks") == before
    assert foreseen == dixit("import", "mine", "--sync", "--json").json["deck_changes"]
    assert foreseen == [{"deck": "kids", "joined": ["mine/005"], "left": [], "recipe_updated": True}]


def test_other_code_gets_the_result_as_a_value(dixit, mine):
    dixit("merge", "mine", "--name", "deck")
    heard = []
    library = Library(Path("decks"), heard.extend)
    with transaction(library) as change:
        card_set = library.load_set(library.find("mine"))
        change.save_set(replace(card_set, cards=card_set.cards[1:]))
    assert heard == change.deck_changes == [DeckChange("deck", (), ("mine/001",), recipe_updated=False)]


def test_a_deck_that_was_broken_already_stops_nothing(dixit, mine):
    write("decks/broken.yaml", "sets: [mine, nowhere]")
    dixit("rename", "mine", "ours")
    assert Path("decks/broken.yaml").read_text() == "sets: [ours, nowhere]"


@pytest.mark.parametrize(
    "recipe",
    [
        "sets: mine\nexclude: 3.jpg  # the wolf",
        "sets: mine\nexclude: [file:3]  # the wolf",
        "sets: mine\nexclude:\n  - file: 3.jpg  # the wolf\n",
        "sets:\n  - set: mine\n    include: 1, 2.jpg, 4  # the wolf is out",
        "sets: whole\nexclude: mine/3.jpg  # the wolf",
    ],
)
@pytest.mark.parametrize("new_name", ["wolf.jpg", "big, bad #1.jpg", "2.jpg"])
def test_a_recipe_goes_on_meaning_the_card_whose_file_is_renamed_or_swapped(dixit, mine, recipe, new_name):
    write("decks/whole.yaml", "sets: mine")
    write("decks/kids.yaml", recipe)
    before = snapshot("decks")
    if new_name == "2.jpg":
        swap("mine/3.jpg", "mine/2.jpg")
    else:
        Path("mine/3.jpg").rename(f"mine/{new_name}")
    dixit("import", "mine", "--sync")
    assert numbers(dixit, "kids") == [1, 2, 4]
    assert "  # the wolf" in Path("decks/kids.yaml").read_text()
    dixit("undo")
    assert snapshot("decks") == before


def test_another_card_never_stands_in_for_the_one_that_a_recipe_names(dixit, mine):
    dixit("merge", "mine", "--name", "best", "--include", "3.jpg")
    Path("mine/4.jpg").replace("mine/3.jpg")
    assert "would break without mine/003 (3.jpg)" in dixit("import", "mine", "--sync", status=1).err


def test_a_new_tag_does_not_take_over_the_name_of_a_file(dixit, mine):
    Path("mine/3.jpg").rename("mine/wolf.jpg")
    dixit("import", "mine", "--sync")
    dixit("merge", "mine", "--name", "kids", "--exclude", "wolf")
    dixit("tag", "mine", 1, "--add", "wolf")
    assert numbers(dixit, "kids") == [1, 2, 4]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_rename_changes_only_the_names_in_the_recipes(dixit, mine, encoding):
    inner = "# Zoë's 🎲, all mine\r\nbase: {0}\r\nsets:\r\n  - quest   # not mine\r\nexclude: [{0}/1, {0}/2.jpg]\r\n"
    outer = "sets:\n  - deck: {1}  # inner\n    exclude: {0}/3\n  - mirrors\nwithout: []\n"
    write("decks/inner.yaml", inner.format("mine").encode(encoding))
    write("decks/outer.yaml", outer.format("mine", "inner"))
    write("decks/rest.yaml", "sets: mine\nwithout: inner")
    assert "gains" not in dixit("rename", "mine", "ours").err + dixit("rename", "inner", "core").err
    assert Path("decks/core.yaml").read_bytes().decode() == inner.format("ours")
    assert Path("decks/outer.yaml").read_text() == outer.format("ours", "core")
    assert numbers(dixit, "rest") == [1, 2]


@pytest.mark.parametrize(
    "outer",
    [
        "format: dixit-deck/1\nsets: inner\nsize: 10\n",
        '{"sets": ["inner"], "size": 10}',
        "---\n# indented\n  sets: inner\n  size: 10\n...\n",
        "drawn_as:\n  mine: first\nsets: inner\nsize: 10",
    ],
)
def test_a_drawn_deck_keeps_its_cards_when_its_set_is_renamed(dixit, outer):
    dixit("declare", "mine", "--cards", 50)
    dixit("merge", "mine", "--name", "inner", "--sample", "mine=30")
    write("decks/outer.yaml", outer)
    drawn, before = numbers(dixit, "outer"), snapshot("decks")
    for old, new in [("mine", "ours"), ("ours", "Zoë's #1"), ("Zoë's #1", "mine")]:
        dixit("rename", old, new)
        assert numbers(dixit, "outer") == drawn
    assert Path("decks/inner.yaml").read_bytes() == before["inner.yaml"]
    for _ in range(3):
        dixit("undo")
    assert snapshot("decks") == before


def test_gits_conflict_markers_are_named(dixit):
    write("decks/deck.yaml", "sets: quest\n<<<<<<< HEAD\nsize: 5\n=======\nsize: 6\n>>>>>>> theirs\n")
    assert "deck.yaml:2: git has marked a conflict" in dixit("show", "deck", status=1).err

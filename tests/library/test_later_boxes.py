"""`disney` joined the catalogue after people could give that name to something of their own."""

import pytest

from tests.support.samples import cards_of, picture_folder, write


def own_set(name, title=None):
    """As the first release stored it."""
    cards = "".join(f"- {{number: {number}}}\n" for number in range(1, 101))
    write(f"decks/sets/{name}/set.yaml", f"format: dixit-set/1\n{f'title: {title}' if title else ''}\ncards:\n{cards}")


def has_pieces_for_seven(dixit, name):
    findings = dixit("check", name, "--players", 7, "--json", status=None).json["findings"]
    return "pieces" not in [finding["code"] for finding in findings]


def test_the_box_has_84_cards_and_pieces_for_six_also_once_stored_or_exported(dixit):
    dixit("merge", "Dixit Disney Edition", "quest", "--name", "deck")
    assert len(cards_of(dixit, "deck")) == 168 and not has_pieces_for_seven(dixit, "deck")
    dixit("tag", "disney", 3, "--add", "scary")
    assert not has_pieces_for_seven(dixit, "deck")
    dixit("import", picture_folder("scans", 2), "--name", "disney")
    assert not has_pieces_for_seven(dixit, "deck")
    assert dixit("catalog", "--json").json["sets"][-1]["pictures"] == 2
    dixit("export", "deck", "--out", "out", "--only", "disney/1-2")
    assert not has_pieces_for_seven(dixit, "out")
    dixit("remove", "disney", "--yes")
    assert len(cards_of(dixit, "deck")) == 168


@pytest.mark.parametrize("title", [None, "Dixit Disney Edition"])
def test_an_own_set_keeps_its_cards_title_and_lack_of_a_limit(dixit, title):
    own_set("disney", title)
    write("decks/deck.yaml", "base: disney\nsets: quest")
    dixit("tag", "disney", 100, "--add", "x")
    assert "Disney" not in dixit("import", picture_folder("scans", 2), "--name", "disney").err
    shown = dixit("show", "disney", "--json").json
    assert (len(shown["cards"]), shown["sets"][0]["title"], shown["base"]) == (100, title or "disney", None)
    findings = dixit("check", "deck", "--players", 8, "--strict", "--json").json["findings"]
    assert [(one["level"], one["code"]) for one in findings] == [("note", "no_base")]
    dixit("export", "deck", "--out", "out", "--only", "disney/1-2")
    assert has_pieces_for_seven(dixit, "out")
    assert dixit("catalog", "--json").json["sets"][-1]["pictures"] == 0
    assert "would break" in dixit("remove", "disney", "--yes", status=1).err


def test_an_own_deck_keeps_the_name(dixit):
    write("decks/Disney.yaml", "sets: quest\nsize: 50")
    dixit("merge", "disney", "mirrors", "--name", "outer")
    assert len(cards_of(dixit, "outer")) == 134 and has_pieces_for_seven(dixit, "outer")
    assert "disney means a set or deck of your own" in dixit("catalog").out
    assert "dixit rename disney NEW" in dixit("show", "Dixit Disney Edition", status=1).err
    dixit("verify")


@pytest.mark.parametrize("title", ["Disney", "Dixit Disney Edition"])
def test_an_own_title_keeps_its_meaning(dixit, title):
    own_set("mouse", title)
    assert cards_of(dixit, title)[0]["id"] == "mouse/001"


@pytest.mark.parametrize("command", ["declare disney --cards 100", "merge quest mirrors --name disney"])
def test_nothing_new_takes_the_name_of_the_box(dixit, command):
    assert "is taken" in dixit(*command.split(), status=1).err
    assert len(cards_of(dixit, "disney")) == 84


@pytest.mark.parametrize("name", ["disney", "mouse"])
def test_renaming_a_set_to_the_title_makes_it_the_box(dixit, name):
    own_set(name)
    dixit("rename", name, "Dixit Disney Edition")
    assert not has_pieces_for_seven(dixit, "disney")
    dixit("undo")
    assert has_pieces_for_seven(dixit, name)

from pathlib import Path

import pytest

from tests.support.samples import cards_of, snapshot


def test_merge_keeps_the_bases_cards_and_replace_only_its_pieces(dixit):
    assert dixit("merge", "dixit", "harmonies", "--name", "m", "--json").json["sets"] == {"dixit": 84, "harmonies": 84}
    assert dixit("replace", "dixit", "harmonies", "--name", "r", "--json").json["sets"] == {"harmonies": 84}
    assert dixit("show", "r", "--json").json["base"] == "dixit"


def test_flags_become_a_tidy_recipe(dixit):
    flags = ["--exclude", "quest/17,23", "--sample", "mirrors=20", "--size", 50, "--seed", 7]
    dixit("merge", "Dixit Odyssey", "QUEST", "mirrors", "--name", "tonight", *flags)
    assert Path("decks/tonight.yaml").read_text() == (
        "format: dixit-deck/3\nbase: odyssey\nsetup: merge\nsets:\n  - quest\n  - set: mirrors\n    sample: 20\n"
        "exclude: [quest/17, quest/23]\nsize: 50\nseed: 7\n"
    )


def test_a_draw_without_a_seed_is_fresh_and_then_stays(dixit):
    for name in "ab":
        dixit("merge", "dixit", "quest", "--name", name, "--size", 100)
    assert cards_of(dixit, "a") == cards_of(dixit, "a") != cards_of(dixit, "b")


def test_a_recipe_is_replaced_only_when_asked(dixit):
    dixit("merge", "dixit", "quest", "--name", "Deck")
    assert "--force" in dixit("replace", "dixit", "quest", "--name", "deck", status=1).err
    assert len(cards_of(dixit, "deck")) == 168
    dixit("replace", "dixit", "quest", "--name", "deck", "--force")
    assert len(cards_of(dixit, "deck")) == 84
    assert list(snapshot("decks")) == ["Deck.yaml"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["quest", "--name", "../up"], "holds a path"),
        (["quest", "--name", "harmonies"], "is taken"),
        (["qest", "--name", "x"], 'Did you mean "quest"?'),
        (["quest", "--name", "x", "--exclude", "quest/99"], "no card 99"),
        (["quest", "--name", "x", "--size", 999], "Lower it"),
    ],
)
def test_a_refusal_leaves_nothing_behind(dixit, arguments, message):
    assert message in dixit("merge", "dixit", *arguments, status=1).err
    assert not any(Path().iterdir())


def test_a_mistyped_name_tells_where_the_library_is(dixit, monkeypatch):
    monkeypatch.setenv("DIXIT_LIBRARY", "elsewhere")
    assert str(Path("elsewhere").absolute()) in dixit("show", "nothing", status=1).err


def test_a_declared_set_is_found_by_its_title_whatever_the_accents(dixit):
    dixit("declare", "promos", "--cards", 12, "--title", "Cartes Spéciales")
    assert len(cards_of(dixit, "cartes speciales")) == 12

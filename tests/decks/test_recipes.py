from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.samples import cards_of, write

CLEAN = "base: dixit\nsetup: replace\nsets:\n  - set: quest\n    include: [1-3, 17]\n"
CLEAN_IDS = ["quest/001", "quest/002", "quest/003", "quest/017"]


def ids(dixit, recipe, name="deck.yaml"):
    write(f"decks/{name}", recipe)
    return [card["id"] for card in cards_of(dixit, "deck")]


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN,
        CLEAN.replace("17", "017"),
        CLEAN.replace("1-3", "1 - 3"),
        CLEAN.replace("1-3", "1–3"),
        CLEAN.replace("[1-3, 17]", "1-3, 17"),
        CLEAN.replace("17", "quest/017"),
        CLEAN.replace("quest", "Dixit QUEST"),
        CLEAN.replace("base", "Base").replace("sets", "SETS").replace("replace", "Replace"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("  - ", "\u00a0\u00a0- "),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        f"# café\n{CLEAN}".encode("cp1252"),
        f"---\nformat: dixit-deck/1\n{CLEAN}...\n",
    ],
)
def test_a_recipe_as_people_type_it_gives_the_clean_result(dixit, typed):
    assert ids(dixit, typed) == CLEAN_IDS


def test_a_recipe_may_end_in_yml_and_name_one_set_without_a_list(dixit):
    assert len(ids(dixit, "sets: harmonies", "deck.yml")) == 84


@pytest.mark.parametrize("name", ["no", "2024", "017", "null", "Rêves d'été"])
def test_a_name_that_yaml_would_convert_stays_a_name(dixit, name):
    dixit("declare", name, "--cards", 1)
    assert ids(dixit, f"sets:\n  - {name}\n") == [f"{name}/001"]
    dixit("replace", "dixit", name, "--name", "written")
    assert [card["id"] for card in cards_of(dixit, "written")] == [f"{name}/001"]


@pytest.mark.parametrize(
    ("typed", "line", "mend"),
    [
        ("sets:\n  - harmonie\n", 2, 'Did you mean "harmonies"?'),
        ("sets: quest\nexclud: [1]\n", 2, 'Did you mean "exclude"?'),
        ("sets: quest\nseed: 1\nSeed: 2\n", 3, "also on line 2"),
        ("sets:\n  - set: quest\n    sample: 1\n    sample: 2\n", 4, "also on line 3"),
        ("sets:\n\t- quest\n", 2, "a tab"),
        ("sets:\n  - set: quest\n    exclude: [85]\n", 3, "Its numbers are 1-84"),
        ("sets: quest\ninclude: 40-1\n", 2, "Write 1-40"),
        ("sets: [quest, mirrors]\nexclude: 3\n", 2, "Name the set"),
        ("sets: quest\nexclude: spider\n", 2, "has the tag"),
        ("sets: quest\nsize: 85\n", 2, "Lower it"),
        ("sets: quest\nsize: many\n", 2, "whole number"),
        ("sets: quest\nsetup: merg\n", 2, 'Did you mean "merge"?'),
        ("format: dixit-deck/2\nsets: quest\n", 1, "newer format"),
        ("base: dixit\n", 1, '"sets" is missing'),
        ("sets: [quest\n", 1, "Close the bracket"),
        ("```yaml\nsets: quest\n```\n", 1, "Remove those lines"),
        ("sets: quest\nexclude: #17\n", 2, "without a #"),
        ("sets:\n- quest\n-mirrors\n", 3, "space after the dash"),
        ("sets: deck\n", 1, "deck -> deck"),
        ("sets: " + "[" * 100, 1, "nested deeper"),
    ],
)
def test_a_mistake_gets_the_file_the_line_and_the_mend(dixit, typed, line, mend):
    write("decks/deck.yaml", typed)
    error = dixit("show", "deck", status=1).err
    assert f"deck.yaml:{line}: " in error
    assert mend in error


def test_aliases_cannot_blow_a_recipe_up(dixit):
    lines = ["a0: &a0 [x, x]", *(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 60))]
    write("decks/deck.yaml", "\n".join(lines))
    assert "aliases counted" in dixit("show", "deck", status=1).err


def test_a_cycle_through_other_decks_is_named(dixit):
    write("decks/a.yaml", "sets: b")
    write("decks/b.yaml", "sets: [quest, a]")
    assert "a -> b -> a" in dixit("show", "a", status=1).err


def test_a_card_appears_once_however_it_was_named(dixit):
    dixit("merge", "dixit", "quest", "--name", "inner")
    found = ids(dixit, "base: dixit\nsets: [inner, quest, Dixit Quest, dixit]")
    assert len(found) == len(set(found)) == 168


def test_cards_without_pictures_can_be_left_out_by_tag(dixit):
    dixit("tag", "quest", 3, "40-42", "--add", "scary")
    assert len(ids(dixit, "sets: [quest, mirrors]\nexclude: Scary")) == 164
    assert "all but 3, 40-42" in dixit("show", "deck").out


def test_a_seed_gives_this_deck_in_every_release(dixit):
    assert ids(dixit, "sets:\n  - {set: quest, sample: 4}\nseed: 7") == [
        "quest/016",
        "quest/037",
        "quest/072",
        "quest/078",
    ]
    assert ids(dixit, "sets: [quest, mirrors]\nsize: 4\nseed: 7") == [
        "quest/030",
        "quest/083",
        "mirrors/005",
        "mirrors/082",
    ]


@given(size=st.integers(1, 178), seed=st.integers(0, 99))
def test_a_size_is_drawn_evenly_as_far_as_small_sets_last(dixit, size, seed):
    dixit("declare", "promos", "--cards", 10, status=None)
    found = ids(dixit, f"sets: [quest, promos, mirrors]\nsize: {size}\nseed: {seed}")
    shares = Counter(card_id.partition("/")[0] for card_id in found)
    assert len(set(found)) == size
    assert abs(shares["quest"] - shares["mirrors"]) <= 1
    assert min(10, shares["quest"] - 1) <= shares["promos"] <= shares["quest"]


@given(st.text("sets:[]{}-,#&*!|>'\" \n\tquest017", max_size=40))
def test_no_text_gets_a_traceback(dixit, typed):
    write("decks/deck.yaml", typed)
    result = dixit("show", "deck", status=None)
    assert result.status == 0 or result.err.startswith("Error: decks/deck.yaml")

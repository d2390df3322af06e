from collections import Counter
from pathlib import Path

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


@pytest.mark.parametrize("name", ["château", "it’s"])
def test_a_short_recipe_from_windows_keeps_its_one_accent(dixit, name):
    dixit("declare", name, "--cards", 1)
    assert ids(dixit, f"sets: {name}".encode("cp1252")) == [f"{name}/001"]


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
        ("format: dixit-deck/4\nsets: quest\n", 1, "newer format"),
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
    assert result.status == 0 or result.err.startswith(("Error: decks/deck.yaml", "Error: decks\\deck.yaml"))


def test_replace_leaves_out_the_bases_cards_even_if_another_deck_brings_them(dixit):
    dixit("merge", "dixit", "quest", "--name", "inner")
    assert {card_id.partition("/")[0] for card_id in ids(dixit, "base: dixit\nsetup: replace\nsets: inner")} == {
        "quest"
    }


def test_without_a_base_the_box_with_the_most_pieces_supplies_them(dixit):
    write("decks/deck.yaml", "sets: [dixit, odyssey, disney]")
    assert dixit("show", "deck", "--json").json["base"] == "odyssey"


def test_an_exclusion_that_another_entry_overrides_is_reported(dixit):
    write("decks/deck.yaml", "sets:\n  - set: quest\n    exclude: 3\n  - quest\n")
    assert "deck.yaml:3: quest/003 is excluded here" in dixit("show", "deck").err


@pytest.mark.parametrize(
    "typed",
    [
        "without: [last, no]",
        "without: last, no",
        "Without:\n  - LAST\n  - no",
        "without:\n- deck: last\n- deck: “no”",
        "without : 'last,no'\r\n",
    ],
)
def test_without_is_typed_as_freely_as_sets(dixit, typed):
    write("decks/last.yaml", "sets: quest\ninclude: 1-80")
    write("decks/no.yaml", "sets: [quest, mirrors]\ninclude: quest/81-83")
    assert ids(dixit, f"sets: quest\n{typed}") == ["quest/084"]


def test_without_under_an_entry_holds_for_that_entry(dixit):
    write("decks/last.yaml", "sets: [quest, mirrors]\nsize: 100")
    assert len(ids(dixit, "sets:\n  - set: quest\n    without: last\n  - mirrors")) == 34 + 84


@pytest.mark.parametrize("typed", ["[1-3, 17]", "1 – 3, 017", "[quest/1-3, 17]", "\n      - 1..3\n      - 17"])
def test_cards_is_typed_as_freely_as_include(dixit, typed):
    assert ids(dixit, f"sets:\n  - set: quest\n    Cards: {typed}") == CLEAN_IDS


@pytest.mark.parametrize(
    ("typed", "line", "mend"),
    [
        ("sets: quest\nwithout: mirror\n", 2, 'Did you mean "mirrors"?'),
        ("sets: quest\nwithout:\n", 2, "Name a deck"),
        ("sets: quest\nwithout: deck\n", 2, "deck -> deck"),
        ("sets: quest\nwithut: mirrors\n", 2, 'Did you mean "without"?'),
        ("sets:\n  - set: quest\n    cards: 80-999999999\n", 3, "no card 85"),
        ("sets:\n  - set: quest\n    cards: mirrors/3\n", 3, "numbers of quest"),
        ("sets:\n  - set: quest\n    cards: []\n", 3, "names no card"),
    ],
)
def test_a_mistake_in_without_or_cards_gets_its_line(dixit, typed, line, mend):
    write("decks/deck.yaml", typed)
    error = dixit("show", "deck", status=1).err
    assert f"deck.yaml:{line}: " in error and mend in error


@pytest.mark.parametrize("name", ["a, b", "a: b", "[a]", "#a", "a; b"])
def test_a_set_that_was_copied_in_under_an_odd_name_can_be_mixed(dixit, name):
    dixit("declare", "plain", "--cards", 3)
    Path("decks/sets/plain").rename(f"decks/sets/{name}")
    assert dixit("merge", "dixit", name, "--name", "both", "--json").json["sets"] == {"dixit": 84, name: 3}
    dixit("merge", "both", "--name", "frozen", "--freeze")
    dixit("merge", "both", "--name", "rest", "--without", name)
    assert [len(cards_of(dixit, deck)) for deck in ("both", "frozen", "rest")] == [87, 87, 84]
    assert dixit("tag", "both", f"{name}/2", "--add", "x", "--json").json["cards"] == [f"{name}/002"]


def test_a_comma_is_part_of_a_name_only_where_it_can_be_nothing_else(dixit):
    write("decks/sets/a, b/set.yaml", "format: dixit-set/1\ncards: [{number: 1}]")
    assert ids(dixit, "sets:\n  - a, b") == ["a, b/001"]
    for name in "ab":
        dixit("declare", name, "--cards", 1)
    assert ids(dixit, "sets:\n  - a, b") == ["a/001", "b/001"]


def test_a_recipe_that_would_not_read_back_is_not_saved(dixit):
    write("decks/sets/a, b/set.yaml", "format: dixit-set/1\ncards: [{number: 1}, {number: 2}]")
    assert "nothing was saved" in dixit("merge", "dixit", "a, b", "--name", "x", "--exclude", "a, b/1", status=1).err
    assert not Path("decks/x.yaml").exists()

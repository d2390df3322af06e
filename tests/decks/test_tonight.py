"""A deck for one evening: sized by the players, without last week's cards, frozen, and pulled from its boxes."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.samples import cards_of, picture_folder, seen, snapshot, write

BOXES = ["odyssey", "quest", "mirrors"]


def ids(dixit, name):
    return {card["id"] for card in cards_of(dixit, name)}


def pulls(dixit, name):
    return [one["pull"] for one in dixit("show", name, "--json").json["sets"]]


@pytest.mark.parametrize(
    ("rules", "players"), [("harmonies", 3), ("harmonies", 6), ("harmonies", 12), ("classic", 5), ("odyssey", 7)]
)
def test_players_draws_what_the_check_asks_for_evenly(dixit, rules, players):
    table = ["--players", players, "--rules", rules]
    shares = dixit("merge", *BOXES, "--name", "deck", *table, "--json").json["sets"].values()
    verdict = dixit("check", "deck", *table, "--json").json
    assert verdict["cards"] == verdict["cards_for_95"] and verdict["chance"] >= 0.95
    assert len(shares) == 3 and max(shares) - min(shares) <= 1


@pytest.mark.parametrize("rules", ["party", "team"])
def test_a_game_of_fixed_length_gets_enough_cards_to_need_no_reshuffle(dixit, rules):
    dixit("replace", *BOXES, "--name", "deck", "--players", 8, "--rules", rules)
    assert dixit("check", "deck", "--players", 8, "--rules", rules, "--no-reshuffle", "--json").json["rounds"] == 8


def test_boxes_that_are_too_small_are_taken_whole_with_advice(dixit):
    dixit("declare", "promos", "--cards", 30)
    result = dixit("replace", "dixit", "quest", "--name", "deck", "--players", 6)
    assert "need 108 cards" in result.err and "Add 24 cards: promos in your library" in result.err
    assert len(ids(dixit, "deck")) == 84


def test_too_few_pieces_for_the_players_is_said_at_once(dixit):
    assert "pieces for 8, not 9" in dixit("merge", "dixit", "quest", "--name", "deck", "--players", 9).err


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("merge dixit quest --players 6 --size 50", 2, "Give one of them"),
        ("merge dixit quest --rules classic", 2, "Add --players"),
        ("merge dixit quest --players 13", 1, "take 3 to 12 players"),
        ("merge dixit quest --without nothing", 1, "no set or deck named"),
        ("merge quest --without quest", 1, "no card is left"),
        ("replace dixit", 2, "To filter one box"),
    ],
)
def test_a_request_that_cannot_be_met_saves_nothing(dixit, arguments, status, message):
    assert message in dixit(*arguments.split(), "--name", "deck", status=status).err
    assert not any(Path().iterdir())


def test_without_leaves_out_another_decks_cards_before_the_draw(dixit):
    dixit("merge", *BOXES, "--name", "last", "--players", 6)
    dixit("merge", *BOXES, "--name", "next", "--players", 6, "--without", "last")
    assert len(ids(dixit, "next") - ids(dixit, "last")) == 108
    assert "format: dixit-deck/3" in Path("decks/next.yaml").read_text()
    assert "decks/next.yaml:" in dixit("remove", "last", "--yes", status=1).err
    changes = dixit("merge", *BOXES, "--name", "last", "--size", 9, "--force", "--json").json["deck_changes"]
    assert [change["deck"] for change in changes if change["joined"]] == ["last", "next"]


def test_a_deck_can_replace_last_weeks_of_the_same_name_and_avoid_its_cards(dixit):
    dixit("merge", *BOXES, "--name", "tonight", "--players", 6)
    last_week = ids(dixit, "tonight")
    dixit("merge", *BOXES, "--name", "tonight", "--players", 6, "--without", "tonight", "--force")
    assert len(ids(dixit, "tonight") - last_week) == 108


def test_a_frozen_deck_stays_the_same_cards_whatever_is_tagged_added_or_removed(dixit):
    dixit("import", picture_folder("mine", 4))
    dixit("tag", "quest", 1, "--add", "seen")
    dixit("merge", "dixit", "quest", "mine", "--name", "deck", "--exclude", "seen", "--size", 100, "--freeze")
    frozen = ids(dixit, "deck")
    assert dixit("tag", "deck", "all", "--add", "seen", "--json").json["changed_decks"] == []
    dixit("import", picture_folder("more", 2), "--name", "mine", "--update")
    assert "would break" in dixit("remove", "mine", 2, "--yes", status=1).err
    assert ids(dixit, "deck") == frozen and len(frozen) == 100


@settings(max_examples=25)
@given(
    setup=st.sampled_from(["merge", "replace"]),
    names=st.lists(st.sampled_from(["dixit", "disney", "quest", "mine", "inner"]), min_size=2, max_size=4, unique=True),
    size=st.integers(1, 10),
)
def test_freezing_keeps_the_cards_and_the_pieces(dixit, setup, names, size):
    write("decks/inner.yaml", "sets: [odyssey, mirrors]")
    dixit("declare", "mine", "--cards", 10, status=None)
    shown = []
    for flags in ([], ["--freeze"]):
        dixit(setup, *names, "--name", "deck", "--size", size, "--seed", 1, "--force", *flags)
        document = dixit("show", "deck", "--json").json
        shown.append((document["base"], document["cards"]))
    assert shown[0] == shown[1]


def test_tagging_a_deck_tags_its_sets_in_one_step_and_names_the_decks_that_change(dixit):
    for box in BOXES:  # so that the cards of each have numbers that their owner gave
        dixit("tag", box, 1, "--add", "seen")
    dixit("merge", *BOXES, "--name", "tonight", "--exclude", "seen", "--size", 100)
    dixit("merge", *BOXES, "--name", "all")
    tonight = ids(dixit, "tonight")
    result = dixit("tag", "tonight", "--add", "seen")
    assert {card["id"] for card in cards_of(dixit, "all") if card["tags"]} == tonight | {f"{box}/001" for box in BOXES}
    assert "The deck tonight gains" in result.err

    for advised in result.err.split("`")[1::2]:
        dixit(*advised.split()[1:])
    assert dixit("tag", "tonight", "--add", "seen").err == ""
    assert ids(dixit, "tonight") == tonight


def test_a_tag_that_would_leave_a_recipe_too_few_cards_is_refused_with_a_way_out(dixit):
    dixit("tag", "quest", 1, "--add", "seen")
    dixit("merge", "dixit", "quest", "--name", "tonight", "--exclude", "seen", "--size", 100)
    before = snapshot("decks")
    assert "--name tonight --freeze" in dixit("tag", "tonight", "all", "--add", "seen", status=1).err
    assert snapshot("decks") == before


def test_tagging_in_a_deck_reaches_only_its_own_cards(dixit):
    write("decks/deck.yaml", "sets: [quest, mirrors]\ninclude: [quest/1-3, mirrors/1]")
    assert len(dixit("tag", "deck", "quest/2-9", "--add", "x", "--json").json["cards"]) == 2
    assert "not in this deck" in dixit("tag", "deck", "quest/9", "--add", "x", status=1).err
    dixit("tag", "deck", "--remove", "x")
    dixit("tag", "quest", "--add", "x", status=2)


@pytest.mark.parametrize(("box", "base"), [("dixit", "dixit"), ("quest", None)])
def test_one_box_alone_can_be_filtered(dixit, box, base):
    dixit("tag", box, "1-4", "--add", "scary")
    assert dixit("merge", box, "--name", "kids", "--exclude", "scary,9").err == ""
    document = dixit("show", "kids", "--json").json
    assert (len(document["cards"]), document["base"]) == (79, base)


def test_any_cards_will_do_for_a_random_draw_from_boxes_without_pictures(dixit):
    dixit("merge", "dixit", "quest", "--name", "deck", "--size", 68)
    assert "any 34 cards from Quest" in dixit("show", "deck").out
    dixit("merge", "deck", "mirrors", "--name", "outer", "--sample", "mirrors=1")
    assert pulls(dixit, "outer") == ["any 34 cards from Dixit", "any 34 cards from Quest", "any 1 card from Mirrors"]
    dixit("merge", "quest", "--name", "next", "--size", 20, "--without", "deck")
    assert pulls(dixit, "next") == ["20 cards from Quest, none that deck used"]


@pytest.mark.parametrize(
    "recipe",
    [
        "sets: quest\nexclude: 3\nsize: 9",
        "sets: [{set: quest, include: 1-40, sample: 9}]",
        "sets: [{set: quest, cards: 1-9}]",
        "sets: picked\nsize: 9",
        "sets: quest\nwithout: picked\nsize: 9",
        "sets: mine\nsize: 2",
    ],
)
def test_numbers_are_given_where_it_matters_which_cards(dixit, recipe):
    dixit("import", picture_folder("mine", 4))
    write("decks/picked.yaml", "sets: quest\ninclude: 1-20")
    write("decks/deck.yaml", recipe)
    assert pulls(dixit, "deck")[0][0].isdecimal() and "from" not in pulls(dixit, "deck")[0]


def words_of(result):
    return " ".join(f"{result.out} {result.err}".split())


@pytest.mark.parametrize(
    "flags", [["--name", "next"], ["--name", "next", "--freeze"], ["--name", "tonight", "--force"]]
)
def test_two_evenings_with_only_boxes_have_steps_and_no_card_numbers(dixit, flags):
    dixit("merge", *BOXES, "--name", "tonight", "--players", 6)
    first = words_of(dixit("show", "tonight"))
    assert "any 36 cards from Quest" in first and 'as one pile after the game, marked "tonight"' in first
    mixed = words_of(dixit("merge", *BOXES, "--players", 6, "--without", "tonight", *flags))
    second = words_of(dixit("show", flags[1]))
    assert '1. Leave the pile marked "tonight" aside' in second and "36 cards from Quest, none that tonight" in second
    assert ("Put the old pile" in second) == (flags[1] == "tonight")
    assert not re.search(r"/\d|\d-\d|\d, \d", first + mixed + second)


def test_a_change_says_only_how_many_cards_without_pictures_join_or_leave(dixit):
    dixit("import", picture_folder("mine", 2))
    dixit("merge", "dixit", "quest", "--name", "deck", "--size", 60)
    assert dixit("merge", "dixit", "quest", "--name", "deck", "--size", 60, "--force").err == ""
    told = dixit("merge", "dixit", "mirrors", "mine", "--name", "deck", "--sample", "dixit=40", "--force").err
    assert told == (
        "The deck deck gains mine/1-2, 10 cards of dixit and 84 cards of mirrors, and loses 30 cards of quest.\n"
    )
    dixit("merge", "quest", "--name", "kids")
    assert "loses quest/17." in dixit("merge", "quest", "--name", "kids", "--exclude", 17, "--force").err


def test_a_frozen_draw_keeps_its_cards_and_shows_their_numbers_once_they_have_pictures(dixit):
    write("decks/deck.yaml", (Path(__file__).parents[1] / "stored/3/cardboard/tonight.yaml").read_bytes().decode())
    assert pulls(dixit, "deck") == ["2 cards from Quest, none that tonight used"]
    dixit("import", picture_folder("quest", 5))
    assert pulls(dixit, "deck") == ["2, 4"]


def test_a_sheet_without_pictures_has_words_and_no_grey_cards(dixit):
    dixit("merge", *BOXES, "--name", "tonight", "--players", 6)
    dixit("show", "tonight", "--sheet", "steps.png")
    sheet = seen("steps.png").convert("L")
    assert sheet.getextrema()[0] == 0 and sheet.histogram()[255] > 0.8 * sheet.width * sheet.height
    assert "has no pictures" in dixit("show", "quest", "--sheet", "quest.png", status=1).err


def test_tagging_a_draw_without_pictures_names_the_way_that_hands_can_follow(dixit):
    dixit("merge", *BOXES, "--name", "tonight", "--players", 6)
    assert "--without tonight" in dixit("tag", "tonight", "--add", "seen").err

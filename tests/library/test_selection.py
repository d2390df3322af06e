import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dixit_cards.cards import Card, CardSet, card_id
from dixit_cards.errors import DixitError
from dixit_cards.library.selection import choose, choose_one
from tests.support.samples import cards_of, picture, write


def set_from(name, *paths, tags=None):
    cards = []
    for number, path in enumerate(paths, 1):
        folder, _, source = path.rpartition("/")
        cards.append(Card(card_id(name, number), None, source, (tags or {}).get(number, ()), source_folder=folder))
    return CardSet(name, tuple(cards), len(cards))


ART = set_from(
    "art",
    "fox.jpg",  # 1
    "cat, dog.png",  # 2
    "red hen.jpg",  # 3
    "1.jpg",  # 4
    "2024",  # 5
    "sea/wave.jpg",  # 6
    "sky/wave.jpg",  # 7
    "rêve.jpg",  # 8
    "spider.jpg",  # 9
    "sheet.pdf#1",  # 10
    "sheet.pdf#2",  # 11
    "Fox.png",  # 12
    "1,2.jpg",  # 13
    "README",  # 14
    "sea/fox.jpg",  # 15
    tags={1: ("spider",)},
)


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        ("fox.jpg", [1]),
        ("FOX.JPG", [1]),
        ("Fox", [12]),
        ("cat, dog.png", [2]),
        ("cat, dog", [2]),
        ("3,cat, dog.png,fox.jpg", [1, 2, 3]),
        ("red hen.jpg", [3]),
        ("1", [1]),
        ("1.jpg", [4]),
        ("file:1", [4]),
        ("file:2024", [5]),
        ("sea/wave.jpg", [6]),
        ("sky\\wave", [7]),
        ("./drawings/sky/wave.jpg", [7]),
        ("art/sky/wave.jpg", [7]),
        ("3,drawings/fox.jpg", [1, 3]),
        ("drawings/sea/fox.jpg", [15]),
        (unicodedata.normalize("NFD", "rêve.jpg"), [8]),
        ("spider", [1]),
        ("spider.jpg", [9]),
        ("file:spider", [9]),
        ("sheet.pdf", [10, 11]),
        ("sheet.pdf#2", [11]),
        ("1,2", [1, 2]),
        ("1,2.jpg", [13]),
        ("file:1,2", [13]),
        ("readme", [14]),
    ],
)
def test_a_card_is_found_by_its_files_name_but_numbers_and_tags_come_first(typed, numbers):
    assert [card.number for card in choose([typed], [ART])] == numbers


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("wave.jpg", r"could be art/006 \(sea/wave.jpg\) or art/007"),
        ("land/wave.jpg", "names no card"),
        ("fax.jpg", 'Did you mean "fox.jpg"'),
        ("2024", "write file:2024"),
        ("10-16", "has no card 16"),
        ("tag:fox", 'has the tag "fox"'),
        (",", "names no card"),
    ],
)
def test_a_name_that_fits_no_file_or_several_is_refused(typed, message):
    with pytest.raises(DixitError, match=message):
        choose([typed], [ART])


def test_in_a_deck_a_name_that_two_sets_have_needs_its_set():
    sets = [set_from("one", "fox.jpg"), set_from("two", "fox.jpg", "owl.jpg")]
    with pytest.raises(DixitError, match="could be"):
        choose(["fox.jpg"], sets)
    with pytest.raises(DixitError, match="names no card"):
        choose(["one/owl.jpg"], sets)
    assert [card.id for card in choose(["two/fox.jpg"], sets)] == ["two/001"]
    assert [card.id for card in choose(["fox.jpg"], sets, among=sets[1].cards)] == ["two/001"]
    assert [card.id for card in choose(["two/1", "2"], sets)] == ["two/001", "two/002"]


def test_one_card_is_asked_for_and_several_are_named():
    with pytest.raises(DixitError, match=r"names 2 cards \(10-11\)"):
        choose_one("sheet.pdf", ART)


@given(st.lists(st.text("ab1 ,;.-é#", min_size=1, max_size=6), min_size=1, max_size=5))
def test_a_files_whole_name_finds_its_card_whatever_the_other_files_are_called(stems):
    names = list(dict.fromkeys(" ".join(f"{stem}.jpg".split()) for stem in stems))
    card_set = set_from("art", *names)
    for card in card_set.cards:
        assert choose([card.source], [card_set]) == [card]


def test_remove_tag_rotate_and_recipes_take_file_names(dixit):
    Path("art").mkdir()
    for name in ("a, b.jpg", "fox.jpg", "hen.jpg", "owl.jpg"):
        picture(name).save(f"art/{name}")
    dixit("import", "art")
    assert dixit("tag", "art", "a, b.jpg", "--add", "two", "--json").json["cards"] == ["art/001"]
    assert dixit("rotate", "art", "fox", "--json").json["cards"] == ["art/002"]
    assert dixit("remove", "art", "art/hen.jpg", "--yes", "--json").json["cards"] == ["art/003"]
    write("decks/few.yaml", "sets: art\nexclude: owl.jpg")
    assert [card["id"] for card in cards_of(dixit, "few")] == ["art/001", "art/002"]


@pytest.mark.parametrize("command", [["tag", "--add", "x"], ["rotate"], ["remove", "--yes"]])
def test_a_set_with_no_cards_gets_a_message(dixit, command):
    write("decks/sets/bare/set.yaml", "format: dixit-set/1\ncards: []\n")
    assert "bare has no cards" in dixit(command[0], "bare", "all", *command[1:], status=1).err

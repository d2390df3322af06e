"""A page is written as a string: a letter for each card, a capital for a back, "_" for a white filler."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from dixit_cards.cutting.cuts import Cut, Page
from dixit_cards.cutting.pieces import Piece, find_backs
from dixit_cards.geometry import Rect, Size
from tests.support.pdfs import CARD, PLACES, make_pdf, page_of, put, text
from tests.support.samples import assert_shows, encoded, picture

ART = {key: picture(key, (100, 150)) for key in "abcdefghXY"} | {"_": Image.new("RGB", (100, 150), "white")}


def pdf_of(pages):
    return make_pdf([page_of(page) for page in pages.split("|")], ART)


@pytest.mark.parametrize("flags", [[], ["--grid", "2x2"]])
@pytest.mark.parametrize(
    ("pages", "has_back"),
    [
        ("aaab|cdef|gggh|XXXX|XXXX|XXXX", True),
        ("abcd|XXXX|eeef|XXXX", True),
        ("abcd|e___|XXXX", True),
        ("abcd|XXXX|e| X", True),
        ("aaaa|bcde|XXXX", True),
        ("XXXX|abcd|efgh", True),
        ("aXbX|cXdX", True),
        ("abcd|eXXX|XX", True),
        ("aabc", False),
        ("aaab|cdef", False),
        ("abcd|eeee|fgh", False),
        ("aaaa|bbbb|cccc", False),
        ("abcd|ee", False),
        ("abcd|____", False),
    ],
)
def test_a_back_is_told_by_where_it_lies_and_repeated_cards_are_kept_once(dixit, pages, has_back, flags):
    report = dixit("import", pdf_of(pages), *flags, "--json").json
    assert_shows(dixit, "cards", [ART[key] for key in dict.fromkeys(pages) if key.islower()])
    assert report["back"] == ("cards.pdf#back" if has_back else None)
    assert not any("back" in warning for warning in report["warnings"])


def test_a_page_that_also_shows_a_front_is_no_page_of_backs(dixit):
    report = dixit("import", pdf_of("abcd|eeea|fghb|eeec"), "--yes", "--json").json
    assert (report["added"], report["back"]) == (8, None)


def test_a_mirrored_page_is_backs_even_if_they_differ(dixit):
    name = make_pdf([page_of("abc"), page_of("XY X")], ART)
    assert "--back-is back2" in dixit("import", name).err
    assert_shows(dixit, "cards", [ART[key] for key in "abc"])
    dixit("import", name, "--back-is", "back2", "--name", "other")
    assert Path("decks/sets/other/back.jpg").read_bytes() == encoded(ART["Y"], quality=90)


@pytest.mark.parametrize("flags", [[], ["--grid", "2x2"]])
@pytest.mark.parametrize(("pages", "advice"), [("abcd|1234|efgh|5678", "odd"), ("1234|abcd|5678|efgh", "even")])
def test_two_families_of_pages_stop_the_import_with_ways_that_work(dixit, pages, advice, flags):
    backs = {key: ART["X"].copy() for key in "12345678"}
    for key, back in backs.items():
        ImageDraw.Draw(back).text((35, 50), key, "white", font_size=48, stroke_width=2, stroke_fill="black")
    name = make_pdf([page_of(page) for page in pages.split("|")], ART | backs)
    told = dixit("import", name, *flags, status=1).err
    assert "two families" in told and "--pages odd" in told and "--pages even" in told
    assert dixit("import", name, *flags, "--no-back", "--dry-run", "--json").json["added"] == 16
    dixit("import", name, *flags, "--pages", advice)
    assert_shows(dixit, "cards", [ART[key] for key in "abcdefgh"])


def test_a_picture_alone_after_a_page_with_room_may_be_the_back(dixit):
    assert "--back-is" not in dixit("import", pdf_of("abcd|efgh|X"), "--dry-run").err
    assert "--back-is 7" in dixit("import", pdf_of("abcd|eff|X"), status=1).err
    result = dixit("import", pdf_of("abcd|eff|X"), "--back-is", 7, "--json")
    assert (result.json["added"], result.json["back"]) == (6, "cards.pdf#back") and "may be the back" not in result.err


def test_several_backs_may_lie_beside_the_cards(dixit):
    assert "2 different backs" in dixit("import", pdf_of("aXbX|cXdY|eYfY")).err
    assert_shows(dixit, "cards", [ART[key] for key in "abcdef"])


def test_one_empty_cell_does_not_outvote_the_other_pairs(dixit):
    backs = {key: picture(f"back {key}", (100, 150)) for key in "0123456789"}
    name = make_pdf([page_of(page) for page in ("ab_c", "0123", "defg", "4567", "h", " 8")], ART | backs)
    assert dixit("import", name, "--json").json["back"] == "cards.pdf#back"
    assert_shows(dixit, "cards", [ART[key] for key in "abcdefgh"])


def test_no_back_keeps_the_supposed_back_as_a_card(dixit):
    assert dixit("import", pdf_of("abcd|XXXX"), "--no-back", "--json").json["back"] is None
    assert_shows(dixit, "cards", [ART[key] for key in "abcdX"])


def test_two_pictures_side_by_side_are_in_doubt_until_the_user_says_which(dixit):
    name = make_pdf([put("a", (90, 450)) + put("X", (290, 450))], ART)
    assert "--back-is 2" in dixit("import", name, "--name", "two", status=1).err
    dixit("import", name, "--name", "two", "--no-back")
    assert_shows(dixit, "two", [ART["a"], ART["X"]])
    result = dixit("import", name, "--back-is", 2, "--json")
    assert result.json["back"] == "cards.pdf#back" and "--back-is" not in result.err
    assert_shows(dixit, "cards", [ART["a"]])
    assert "2 cards and 0 backs" in dixit("import", name, "--back-is", 3, "--name", "none", status=2).err


def test_cards_that_differ_in_one_small_digit_are_not_copies(dixit):
    numbers = [3, 8, 6, 5, 8, 3, 9, 0]
    places = [(x + 0.13 * index, y + 0.21 * index) for index, (x, y) in enumerate(PLACES * 2)]
    cards = [put("a", (x, y)) + text(n, x + 20, y + 20, size=7) for n, (x, y) in zip(numbers, places, strict=True)]
    light = {"a": ART["a"].point(lambda level: 150 + level // 3)}
    assert dixit("import", make_pdf(["".join(cards[:4]), "".join(cards[4:])], light), "--json").json["added"] == 6


def test_a_pdf_called_backs_holds_the_back(dixit, tmp_path):
    (tmp_path / pdf_of("XXXX")).rename("card backs.pdf")
    report = dixit("import", pdf_of("abcd"), "card backs.pdf", "--json").json
    assert (report["added"], report["back"]) == (4, "card backs.pdf#back")


def pieces_of(pages):
    size, look = Size(595, 842), np.zeros(3, np.uint8)
    cuts = [Cut.upright(Rect.at(x, 842 - y - CARD[1], Size(*CARD)), size) for x, y in PLACES]
    return [
        Piece(Page("cards.pdf", number), size, cut, name, False, look + (255 if name == "back" else 20 * name), None)
        for number, page in enumerate(pages, 1)
        for cut, name in zip(cuts, page, strict=False)
    ]


@settings(max_examples=300)
@given(st.lists(st.integers(1, 3), min_size=3, max_size=12), st.booleans())
def test_pages_of_backs_are_found_whatever_the_copies_of_each_card(copies, duplex):
    cards = [card for card, count in enumerate(copies) for _ in range(count)]
    fronts = [cards[start : start + 4] for start in range(0, len(cards), 4)]
    backs = [["back"] * 4 for _ in fronts]
    pages = [page for pair in zip(fronts, backs, strict=True) for page in pair] if duplex else fronts + backs
    pieces = pieces_of(pages)
    first = {piece.path: piece for piece in reversed(pieces)}
    found, doubt = find_backs("cards.pdf", pieces, {piece: first[piece.path] for piece in pieces}, has_back=False)
    assert ({piece.path for piece in found}, doubt) == ({"back"}, None)


def test_a_back_that_is_placed_unevenly_is_still_one_back(dixit):
    places = [(40 + 130 * column, 440 - 200 * row) for row in range(2) for column in range(4)]
    fronts = "".join(put(key, place, (120, 180)) for key, place in zip("abcdefgh", places, strict=True))
    backs = "".join(
        put("X", (x, y), (120, 180)) + text("x", x + 9 + (3 if y > 400 > x > 200 else 0), y + 9, 6) for x, y in places
    )
    report = dixit("import", make_pdf([fronts, backs], ART), "--json").json
    assert (report["added"], report["back"]) == (8, "cards.pdf#back")

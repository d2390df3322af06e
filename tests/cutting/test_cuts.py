"""Cuts that are saved, typed and remembered."""

import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from dixit_cards.cutting.cuts import Cut, Page, dump_pages, read_pages
from dixit_cards.geometry import Rect, Size
from dixit_cards.storage import yamlfile
from tests.support.pdfs import PLACES, make_pdf, page_of, put, text
from tests.support.samples import assert_shows, cards_of, encoded, picture, seen
from tests.support.sources import sheet

ART = {key: picture(key, (100, 150)) for key in "abcdeX"}
LEFT, RIGHT = "[[0, 0], [50, 0], [50, 100], [0, 100]]", "[[50, 0], [100, 0], [100, 100], [50, 100]]"


def type_cuts(source, *corners, page=None):
    lines = ["format: dixit-cuts/1", "pages:", f"  - source: {source}", *([f"    page: {page}"] if page else [])]
    Path("cuts.yaml").write_text("\n".join([*lines, "    cuts:", *(f"      - {{corners: {one}}}" for one in corners)]))
    return "cuts.yaml"


def stored(dixit, name):
    return [(card["source"], Path(card["image"]).read_bytes()) for card in cards_of(dixit, name)]


def test_saved_cuts_give_the_very_same_cards(dixit):
    name = make_pdf([page_of("abca") + text("Title", 60, 470), page_of("XXXX")], ART)
    dixit("import", name, "--save-cuts", "cuts.yaml")
    assert not Path("decks").exists()
    dixit("import", name, "--name", "found")
    assert dixit("import", name, "--cuts", "cuts.yaml", "--name", "typed", "--json").json["back"] == "cards.pdf#back"
    assert stored(dixit, "typed") == stored(dixit, "found")
    assert stored(dixit, "typed")[1][1] == encoded(ART["b"], quality=90)
    assert "--force" in dixit("import", name, "--save-cuts", "cuts.yaml", status=1).err


def test_cuts_are_saved_though_they_are_doubtful_or_none(dixit):
    name = make_pdf([page_of("ab") + put("c", PLACES[2], (150, 225))], ART)
    assert "--save-cuts" in dixit("import", name, status=1).err and not Path("decks/sets/cards").exists()
    assert "differ in size" in dixit("import", name, "--save-cuts", "cuts.yaml").err
    assert dixit("import", name, "--cuts", "cuts.yaml", "--json").json["added"] == 3
    dixit("import", make_pdf([text("Rules", 50, 700)], {}), "--save-cuts", "none.yaml")
    assert read_pages(yamlfile.read(Path("none.yaml"))) == [Page("cards.pdf", 1)]


def test_the_first_corner_gives_the_turn(dixit):
    name = sheet([ART["a"], ART["b"]], 2, 1)
    turned = "[[100, 100], [50, 100], [50, 0], [100, 0]]", "[[0, 100], [0, 0], [50, 0], [50, 100]]"
    dixit("import", name, "--cuts", type_cuts(name, *turned))
    assert_shows(dixit, "sheet", [ART["b"].rotate(180), ART["a"].rotate(-90, expand=True)], within=1)


def test_a_card_in_perspective_gets_its_true_shape_without_opencv(dixit, monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", None)

    def seen_at(x, y):
        """By a camera that is tilted by 37 degrees."""
        return 400 + 600 * x / (7 - 0.6 * y), 300 + 600 * 0.8 * y / (7 - 0.6 * y)

    photo = Image.new("RGB", (800, 600), "white")
    ImageDraw.Draw(photo).polygon([seen_at(*at) for at in ((-1, -1.5), (1, -1.5), (1, 0), (-1, 0))], "red")
    ImageDraw.Draw(photo).polygon([seen_at(*at) for at in ((-1, 0), (1, 0), (1, 1.5), (-1, 1.5))], "blue")
    photo.save("table.png")
    corners = [[x / 8, y / 6] for x, y in (seen_at(*at) for at in ((-1, -1.5), (1, -1.5), (1, 1.5), (-1, 1.5)))]
    dixit("import", "table.png", "--cuts", type_cuts("Photos\\TABLE.png", corners))
    card = seen(cards_of(dixit, "table")[0]["image"])
    assert card.height / card.width == pytest.approx(1.5, abs=0.01)
    assert [card.getpixel((20, int(card.height * y))) for y in (0.48, 0.52)] == [(255, 0, 0), (0, 0, 255)]


@pytest.mark.parametrize(
    ("source", "page", "corners", "told"),
    [
        ("cards.pdf", 1, "[[0, 0], [0, 50], [50, 50], [50, 0]]", "cuts.yaml:6: the corners run anticlockwise"),
        ("cards.pdf", 1, "[[0, 0], [50, 0], [0, 50], [50, 50]]", "do not go round"),
        ("cards.pdf", 1, "[[0, 0], [500, 0], [500, 700], [0, 700]]", "not in pixels"),
        ("cards.pdf", 1, "[[0, 0], [0.9, 0], [0.9, 0.9], [0, 0.9]]", "not from 0 to 1"),
        ("cards.pdf", 1, "[[0, 0], [50,5, 0], [50, 50], [0, 50]]", "four pairs"),
        ("cards.pdf", 1, "[[0, 0], [nan, 0], [50, 50], [0, 50]]", "must be a number such as 12.5"),
        ("cards.pdf", 3, LEFT, "has no page 3"),
        ("cards.pdf", None, LEFT, '"page: 1"'),
        ("crads.pdf", 1, LEFT, 'Did you mean "cards.pdf"'),
    ],
)
def test_a_faulty_cut_is_named(dixit, source, page, corners, told):
    name = make_pdf([page_of("ab"), page_of("c")], ART)
    assert told in dixit("import", name, "--cuts", type_cuts(source, corners, page=page), status=1).err


def test_a_sync_keeps_a_correction_whatever_its_flags(dixit):
    name = sheet([ART["a"], ART["b"]], 2, 1)
    dixit("import", name, "--grid", "2x1")
    dixit("import", name, "--sync", "--cuts", type_cuts(name, LEFT))
    for flags in ([], ["--grid", "2x1"]):
        dixit("import", name, "--sync", *flags)
        assert_shows(dixit, "sheet", [ART["a"]], within=1)
    dixit("undo")
    dixit("import", name, "--sync")
    assert_shows(dixit, "sheet", [ART["a"], ART["b"]], within=1)


def test_given_cuts_are_in_doubt_once_their_file_has_changed(dixit):
    dixit("import", sheet([ART["a"], ART["b"]], 2, 1), "--cuts", type_cuts("sheet.png", RIGHT))
    name = sheet([ART["a"], ART["c"]], 2, 1)
    assert "has changed since" in dixit("import", name, "--sync", status=1).err
    dixit("import", name, "--sync", "--yes")
    assert_shows(dixit, "sheet", [ART["c"]], within=1)


def test_a_sync_neither_opens_an_unchanged_pdf_nor_brings_back_a_removed_card(dixit, monkeypatch):
    name = make_pdf([page_of("abcd"), page_of("XXXX")], ART)
    dixit("import", name)
    dixit("remove", "cards", 2, "--yes")
    monkeypatch.setattr("pypdfium2.PdfDocument", None)
    report = dixit("import", name, "--sync", "--json").json
    assert (report["cards"], report["added"], report["replaced"]) == (3, 0, 0)


def test_a_changed_pdf_is_read_with_the_flags_of_its_import(dixit):
    dixit("import", make_pdf([page_of("abc"), page_of("d")], ART), "--pages", 1)
    dixit("import", make_pdf([page_of("abe"), page_of("d")], ART), "--sync")
    assert_shows(dixit, "cards", [ART[key] for key in "abe"])


def test_a_picture_keeps_the_stretch_that_its_page_gives_it(dixit):
    square = picture("a", (150, 150))
    dixit("import", make_pdf([put("a", PLACES[0])], {"a": square}))
    assert seen(cards_of(dixit, "cards")[0]["image"]).size == (150, 225)


def test_the_cuts_of_version_1_are_read(dixit):
    shutil.copytree(Path(__file__).parents[1] / "stored/3/cuts", ".", dirs_exist_ok=True)
    report = dixit("import", "sheet.png", "--sync", "--grid", "1x1", "--json").json
    assert (report["cards"], report["added"], report["replaced"]) == (1, 0, 0)
    assert dixit("import", "sheet.png", "--cuts", "cuts.yaml", "--name", "again", "--json").json["back"]


@given(st.text(min_size=1).map(lambda name: f"a{name}.png"), st.floats(0, 40), st.integers(0, 3), st.booleans())
def test_a_file_holds_any_name_and_cut(name, left, turns, is_askew):
    cut = Cut.upright(Rect(left, 3, left + 31.7, 60), Size(77, 99)).turned(turns)
    cut = Cut(cut.corners, back=True, shape=1.5, radius=4.5) if is_askew else cut
    (page,) = read_pages(yamlfile.parse(dump_pages([Page(name, 2, (cut,))]).decode(), Path("cuts.yaml")))
    assert (page.number, page.cuts) == (2, (cut,))

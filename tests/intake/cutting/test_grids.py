import pytest
from PIL import Image, ImageDraw, ImageOps

from tests.support.samples import assert_shows, cards_of, picture
from tests.support.sources import sheet

SIZE = (100, 150)


@pytest.mark.parametrize("count", [12, 10, 7, 3])
@pytest.mark.parametrize(
    ("margin", "gutter", "ground"),
    [(0, 0, "black"), (0, 0, "white"), (30, 0, "white"), (25, 9, "white"), (0, 12, "black"), (10, 20, "magenta")],
)
def test_cells_are_found_to_the_pixel_and_empty_ones_are_no_cards(dixit, count, margin, gutter, ground):
    cards = [picture(number, SIZE).point(lambda level: 40 + level * 2 // 3) for number in range(count)]
    dixit("import", sheet(cards, 4, 3, margin, gutter, ground), "--grid", "4x3")
    assert {(card["width"], card["height"]) for card in cards_of(dixit, "sheet")} == {SIZE}
    assert_shows(dixit, "sheet", cards, within=1)


def test_a_jpeg_sheet_with_gutters(dixit):
    cards = [picture(number) for number in range(6)]
    dixit("import", sheet(cards, 3, 2, 37, 13, name="sheet.jpg"), "--grid", "3X2")
    assert_shows(dixit, "sheet", cards)


def test_the_cards_own_thin_border_is_not_taken_for_a_gutter(dixit):
    cards = [ImageOps.expand(picture(number, (188, 288)), 6, "white") for number in range(6)]
    dixit("import", sheet(cards, 3, 2), "--grid", "3x2")
    assert_shows(dixit, "sheet", cards, within=1)


def test_count_runs_over_all_sheets(dixit):
    cards = [picture(number, SIZE) for number in range(8)]
    names = [sheet(cards[:4], 2, 2, name="1.png"), sheet(cards[4:], 2, 2, name="2.png")]
    dixit("import", *names, "--grid", "2x2", "--count", 7, "--name", "both")
    assert_shows(dixit, "both", cards[:7])


@pytest.mark.parametrize("flags", [["--grid", "ten"], ["--grid", "0x7"], ["--count", 3], ["--grid", "2x2", "--scan"]])
def test_flags_that_make_no_sense_are_wrong_usage(dixit, flags):
    assert "--grid" in dixit("import", "sheet.png", *flags, status=2).err


def test_a_card_of_one_colour_is_no_empty_cell(dixit):
    cards = [Image.new("RGB", SIZE, colour) for colour in ("red", "teal", "gold", "navy")]
    dixit("import", sheet(cards, 3, 2), "--grid", "3x2")
    assert_shows(dixit, "sheet", cards)


@pytest.mark.parametrize("count", [9, 5, 3])
def test_a_title_and_a_footer_are_no_part_of_the_grid(dixit, count):
    cards = [picture(number) for number in range(count)]
    page = Image.new("RGB", (760, 1200), "white")
    page.paste(Image.open(sheet(cards, 3, 3, gutter=14)), (60, 110))
    for top in (30, 1150):
        ImageDraw.Draw(page).text((70, top), "My cards, to print and to play with", "black", font_size=36)
    page.save("sheet.png")
    dixit("import", "sheet.png", "--grid", "3x3")
    assert_shows(dixit, "sheet", cards, within=1)


def test_a_grid_that_does_not_fit_the_sheet_is_reported(dixit):
    name = sheet([picture(number) for number in range(6)], 3, 2, margin=60, gutter=10)
    assert "no 2x2 grid fits" in dixit("import", name, "--grid", "2x2").err

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from dixit_cards.cutting.grid import Sheet
from tests.support.samples import assert_shows, cards_of, picture, seen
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


def test_a_sheet_with_several_empty_cells_is_named_once(dixit):
    result = dixit("import", sheet([picture(number) for number in range(4)], 3, 2), "--grid", "3x2")
    assert "Passed over 2 items with no picture: sheet.png.\n" in result.err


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
    assert "no 2x2 grid fits" in dixit("import", name, "--grid", "2x2", status=1).err


@pytest.mark.parametrize(("colour", "border"), [("gold", 5), ("navy", 22)])
def test_a_coloured_border_is_no_gutter(dixit, colour, border):
    cards = [
        ImageOps.expand(picture(number, (200 - 2 * border, 300 - 2 * border)), border, colour) for number in range(6)
    ]
    dixit("import", sheet(cards, 3, 2), "--grid", "3x2")
    assert_shows(dixit, "sheet", cards, within=1)


def test_bordered_cards_with_transparent_corners_give_equal_cells(dixit):
    mask = Image.new("L", (200, 300))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, 199, 299), 14, 255)
    page = Image.new("RGBA", (600, 601))
    for number in range(6):
        page.paste(ImageOps.expand(picture(number, (188, 288)), 6, "gold"), (number % 3 * 200, number // 3 * 300), mask)
    page.save("sheet.png")
    dixit("import", "sheet.png", "--grid", "3x2")
    assert [(card["width"], card["height"]) for card in cards_of(dixit, "sheet")] == [(200, 300)] * 6
    _, _, blue = seen(cards_of(dixit, "sheet")[4]["image"]).getpixel((0, 0))
    assert blue < 100  # gold, not white


@pytest.mark.parametrize("gutter", [0, 16])
def test_white_cards_are_found_by_their_outlines(dixit, gutter):
    cards = [Image.new("RGB", (198, 298), "white") for _ in range(6)]
    for number, card in enumerate(cards):
        ImageDraw.Draw(card).text((70, 120), str(number), "black", font_size=60)
    dixit("import", sheet([ImageOps.expand(card, 1) for card in cards], 3, 2, 70, gutter), "--grid", "3x2")
    assert_shows(dixit, "sheet", cards, within=1.5)


@pytest.mark.parametrize("last_cell", [picture("hidden", SIZE), Image.new("RGB", SIZE)], ids=["a face", "empty"])
def test_the_hidden_face_does_not_use_up_the_count(dixit, last_cell):
    cards, empty = [picture(number, SIZE) for number in range(8)], Image.new("RGB", SIZE)
    sheet([*cards[:5], last_cell], 3, 2, name="1.jpg")
    sheet([*cards[5:], empty, empty, last_cell], 3, 2, name="2.jpg")
    report = dixit("import", "1.jpg", "2.jpg", "--grid", "3x2", "--count", 8, "--name", "deck", "--json").json
    assert_shows(dixit, "deck", cards)
    assert not any("--count" in warning for warning in report["warnings"])


def test_a_count_of_all_cells_takes_the_last_one_too(dixit):
    cards = [picture(1, SIZE), picture(2, SIZE), Image.new("RGB", SIZE), picture(3, SIZE)]
    assert "--count 4 takes every cell" in dixit("import", sheet(cards, 2, 2), "--grid", "2x2", "--dry-run").err
    assert dixit("import", "sheet.png", "--grid", "2x2", "--count", 4, "--json").json["added"] == 3


def test_a_count_beyond_the_sheets_is_reported(dixit):
    name = sheet([picture(number, SIZE) for number in range(4)], 2, 2)
    assert "only 4 cells" in dixit("import", name, "--grid", "2x2", "--count", 5).err


def test_copies_on_a_jpeg_sheet_are_kept_once_and_a_sheet_of_one_picture_is_the_back(dixit):
    cards = [picture(number, (203, 301)) for number in (1, 1, 2, 3, 1, 4)]
    names = sheet(cards, 3, 2, 31, 9, name="1.jpg"), sheet([picture("back", (203, 301))] * 6, 3, 2, 31, 9, name="2.jpg")
    assert dixit("import", *names, "--grid", "3x2", "--name", "deck", "--json").json["back"] == "2.jpg#back"
    assert_shows(dixit, "deck", [cards[index] for index in (0, 2, 3, 5)])


def test_a_file_called_back_is_not_cut(dixit):
    picture("back").save("back.png")
    name = sheet([picture(number, SIZE) for number in range(4)], 2, 2)
    report = dixit("import", name, "back.png", "--grid", "2x2", "--json").json
    assert (report["added"], report["back"]) == (4, "back.png")


@given(
    columns=st.integers(1, 5),
    rows=st.integers(1, 4),
    margin=st.integers(20, 70),
    gutter=st.integers(0, 25),
    ground=st.sampled_from(["white", "black"]),
)
def test_cells_are_found_for_any_margin_and_gutter(columns, rows, margin, gutter, ground):
    cards = [picture(number, SIZE).point(lambda level: 40 + level * 2 // 3) for number in range(columns * rows)]
    with Image.open(sheet(cards, columns, rows, margin, gutter, ground, "sheet.bmp")) as image:
        cells = Sheet.of(image, (columns, rows)).named_cells(columns, rows).rects
        assert [image.crop(cell).tobytes() for cell in cells] == [card.tobytes() for card in cards]


def test_a_picture_too_small_for_the_grid_is_named(dixit):
    picture(1, (40, 60)).save("icon.png")
    assert "icon.png: 40 x 60 pixels are too few" in dixit("import", "icon.png", "--grid", "10x7", status=1).err


@pytest.mark.parametrize("name", ["sheet.png", "sheet.pdf"])
def test_cuts_that_leave_paper_left_of_one_card_and_right_of_another_are_in_doubt(dixit, name):
    page = Image.new("RGB", (600, 300), "white")
    for number, left in enumerate((0, 230, 400)):
        page.paste(picture(number, (170, 300)).point(lambda level: level * 2 // 3), (left, 0))
    page.save(name)
    assert "borders differ from side to side" in dixit("import", name, "--grid", "3x1", status=1).err
    assert dixit("import", name, "--grid", "3x1", "--yes", "--json").json["added"] == 3

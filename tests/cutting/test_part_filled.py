"""Sheets whose own ink does not show the whole grid."""

import pytest
from PIL import Image, ImageDraw, ImageOps

from tests.support.pdfs import make_pdf, page_of, put, text
from tests.support.samples import assert_shows, cards_of, picture
from tests.support.sources import sheet

CARDS = [picture(number).point(lambda level: 30 + level * 2 // 3) for number in range(13)]


def page(cards, gutter=0, corner=(50, 45)):
    paper = Image.new("RGB", (700, 990), "white")
    for index, card in enumerate(cards):
        paper.paste(card, (corner[0] + index % 3 * (200 + gutter), corner[1] + index // 3 * (300 + gutter)))
    return paper


def flat_pdf(first, *others):
    first.save("flat.pdf", save_all=True, append_images=others, resolution=85, quality=95)
    return "flat.pdf"


@pytest.mark.parametrize("count", [1, 2, 4])
@pytest.mark.parametrize("comes_first", [False, True])
def test_a_part_filled_page_gets_the_cells_of_the_fullest(dixit, count, comes_first):
    groups = [CARDS[9 : 9 + count], CARDS[:9]] if comes_first else [CARDS[:9], CARDS[9 : 9 + count]]
    dixit("import", flat_pdf(*map(page, groups)), "--grid", "3x3")
    assert_shows(dixit, "flat", groups[0] + groups[1], within=8)


def test_a_last_picture_file_gets_the_cells_of_the_one_before(dixit):
    page(CARDS[:9]).save("1.png")
    page(CARDS[9:11]).save("2.png")
    dixit("import", "1.png", "2.png", "--grid", "3x3", "--name", "both")
    assert_shows(dixit, "both", CARDS[:11], within=1)


def test_a_full_sheet_does_not_get_the_cells_of_an_emptier_one(dixit):
    cards = [ImageOps.expand(picture(number, (90, 140)), 5, "black") for number in range(22)]
    for name, group in (("1.png", cards[:10]), ("2.png", cards[10:])):
        paper = Image.new("RGB", (240, 1100), "white")
        paper.paste(Image.open(sheet(group, 2, 6)), (20, 20))
        paper.save(name)
    dixit("import", "1.png", "2.png", "--grid", "2x6", "--name", "both")
    assert [(card["width"], card["height"]) for card in cards_of(dixit, "both")[-12:]] == [(100, 150)] * 12


@pytest.mark.parametrize("count", [3, 6])
def test_rows_in_the_corner_of_a_lone_sheet_are_not_cut_into_three(dixit, count):
    page(CARDS[:count], corner=(20, 20)).save("sheet.png")
    dixit("import", "sheet.png", "--grid", "3x3")
    assert_shows(dixit, "sheet", CARDS[:count], within=1)


def test_cells_of_unlike_sizes_are_doubted(dixit):
    small = [card.resize((100, 150)) for card in CARDS[4:8]]
    names = sheet(CARDS[:4], 2, 2, name="1.png"), sheet(small, 2, 2, name="2.png")
    told = dixit("import", *names, "--grid", "2x2", "--name", "both", status=1).err
    assert "2.png: the cards differ in size" in told and "--preview" in told


def test_a_grid_named_the_wrong_way_round_is_doubted(dixit):
    name = sheet(CARDS[:12], 4, 3)
    assert "--grid 4x3 fits" in dixit("import", name, "--grid", "3x4", status=1).err
    assert "--grid" not in dixit("import", name, "--grid", "4x3").err


def test_a_page_of_tokens_does_not_spoil_the_grid(dixit):
    art = dict(zip("abcd", CARDS, strict=False))
    tokens = put("a", (50, 600), (72, 72)) + put("b", (150, 600), (72, 72))
    told = dixit("import", make_pdf([page_of("abcd"), tokens], art), "--grid", "2x2").err
    assert "page 2: 2 pictures far too small" in told
    assert_shows(dixit, "cards", CARDS[:4])


def test_a_table_that_runs_over_the_page_reports_its_lost_text(dixit):
    rules = "".join(f"{x} 60 m {x} 780 l S " for x in (90, 290, 490))
    rules += "".join(f"90 {y} m 490 {y} l S " for y in (780, 480, 180))
    words = "".join(text(f"Word {x} {y}", x, y) for y in (630, 330, 80) for x in (150, 350))
    rest = "".join(f"{x} 600 m {x} 780 l S " for x in (90, 290, 490)) + "90 600 m 490 600 l S "
    told = dixit("import", make_pdf([rules + words, rest], {}), "--grid", "2x2").err
    assert "text outside the grid" in told
    assert len(cards_of(dixit, "cards")) == 4


@pytest.mark.parametrize(("count", "place"), [(9, 0), (4, 1)])
def test_a_pale_card_fills_its_gap_on_a_flattened_page(dixit, count, place):
    cards = CARDS[:count]
    cards[place] = Image.new("RGB", (200, 300), "white")
    ImageDraw.Draw(cards[place]).ellipse((5, 5, 195, 295), "teal")
    told = dixit("import", flat_pdf(page(cards, gutter=12, corner=(38, 33)))).err
    assert "left out" not in told
    assert_shows(dixit, "flat", cards, within=8)

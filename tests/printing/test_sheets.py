import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import pikepdf
import pytest
from PIL import Image, ImageDraw, ImageOps

from dixit_cards.geometry import Size
from dixit_cards.printing.layout import SheetSpec, lay_out
from tests.support.paper import PER_MM, box_of, hue, marked_card, marked_set, render, sides_mm, text_of
from tests.support.samples import difference, encoded, picture, picture_folder, tool, write
from tests.support.sources import as_a_camera_stores

SHEETS = "out/sheets.pdf"


def one_card(dixit, image, *flags, bleed=0):
    """The card and its bleed as they are printed, on paper of just their size."""
    write("card/1", image if isinstance(image, bytes) else encoded(image, "PNG"))
    dixit("import", "card", *["--update", "--as", 1] * Path("decks").exists())
    paper = f"{80 + 2 * bleed}x{120 + 2 * bleed}"
    dixit("export", "card", "--out", "out", "--paper", paper, "--margin", 0, "--bleed", bleed, *flags)
    return render(SHEETS)


def is_about(page, box_mm, colour, within=14):
    part = np.asarray(page.crop([round(side * PER_MM) for side in box_mm])).astype(int)
    return np.abs(part - colour).max() <= within


@pytest.mark.parametrize(
    ("flags", "pixels", "sides"),
    [
        ([], (200, 300), [80, 120]),
        (["--gap", 2, "--corners", 4, "--paper", "letter"], (203, 300), [80, 120]),
        (["--bleed", "0.125in"], (2000, 3000), [86.35, 126.35]),
        (["--card-size", "poker", "--fit", "fill"], (200, 300), [63.5, 88.9]),
        (["--card-size", "2.75x4.75in", "--paper", "15x20cm"], (175, 300), [69.85, 120.65]),
    ],
)
def test_a_card_measures_what_was_asked(dixit, flags, pixels, sides):
    marked_set(dixit, "mine", [1], size=pixels)
    dixit("export", "mine", "--out", "out", *flags)
    # At this resolution, a pixel's rounding on each side stays within the promised 0.05 mm.
    coarse = box_of(render(SHEETS, per_mm=2), hue(1))
    fine = render(SHEETS, per_mm=40).crop(
        [20 * side + more for side, more in zip(coarse, (-60, -60, 60, 60), strict=True)]
    )
    assert sides_mm(box_of(fine, hue(1)), 40) == pytest.approx(sides, abs=0.051)


def test_five_whole_cards_share_a_sheet_and_are_not_marked_across(dixit):
    marked_set(dixit, "mine", range(1, 7))
    assert dixit("export", "mine", "--out", "out", "--json").json["pages"] == 2
    page = render(SHEETS)
    for number in range(1, 6):
        box = box_of(page, hue(number))
        assert sides_mm(box) == pytest.approx([80, 120], abs=0.26)
        card = page.crop(box)
        upright = card.rotate(90, expand=True) if card.width > card.height else card
        assert difference(upright, marked_card(hue(number))) < 1.5
        for x in box[::2]:  # its upright edges are marked somewhere in the paper's margins
            column = np.asarray(page.convert("L"))[:, x - 2 : x + 2].min(axis=1)
            assert min(column[8], column[-8]) < 160


@pytest.mark.parametrize(("flags", "pages"), [([], 17), (["--layout", "grid"], 21), (["--paper", "A3"], 8)])
def test_sheets_for_84_cards(dixit, flags, pages):
    dixit("import", picture_folder("mine", 84, (20, 30)))
    assert dixit("export", "mine", "--out", "out", "--json", *flags).json["pages"] == pages


def test_what_cannot_fit_is_refused_with_the_sizes(dixit):
    error = dixit("export", "dixit", "--out", "out", "--card-size", "200x280", "--bleed", 3, status=1).err
    assert "206 x 286 mm with bleed" in error and "200 x 287 mm" in error
    assert not Path("out").exists()


@pytest.mark.parametrize(
    "flags", [["--paper", "a44"], ["--card-size", "2.5x3.5"], ["--margin", "nan"], ["--bleed", "-1"]]
)
def test_a_size_that_makes_no_sense_is_wrong_usage(dixit, flags):
    assert flags[0] in dixit("export", "dixit", "--out", "out", *flags, status=2).err


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_turned_jpeg_is_printed_upright(dixit, orientation):
    assert difference(one_card(dixit, as_a_camera_stores(picture(1), orientation)), picture(1)) < 4


@pytest.mark.parametrize(
    ("mode", "file_format"), [("L", "JPEG"), ("L", "PNG"), ("P", "PNG"), ("RGBA", "PNG"), ("RGB", "WEBP")]
)
def test_each_stored_kind_is_printed(dixit, mode, file_format):
    image = picture(1).convert(mode)
    assert difference(one_card(dixit, encoded(image, file_format)), image) < 4


def test_a_landscape_picture_is_turned(dixit):
    assert difference(one_card(dixit, picture(1, (300, 200))), picture(1, (300, 200)).rotate(-90, expand=True)) < 3


def test_a_narrow_picture_is_shown_whole_and_padded_with_its_edge_colour(dixit):
    narrow = ImageOps.expand(picture(1, (163, 288)), 6, hue(3))
    page = one_card(dixit, narrow)
    assert difference(page.crop((5 * PER_MM, 0, 75 * PER_MM, 120 * PER_MM)), narrow) < 3
    assert is_about(page, (0, 0, 5, 120), hue(3)) and is_about(page, (75, 0, 80, 120), hue(3))
    assert difference(one_card(dixit, narrow, "--fit", "fill"), ImageOps.fit(narrow, (200, 300))) < 3


@pytest.mark.parametrize(("rim", "radius"), [(6, 38), (2, 0), (0, 30)])
def test_bleed_takes_no_art_from_the_card_and_shows_no_rim_or_corner(dixit, rim, radius):
    scan = Image.new("RGB", (800, 1200), "white")
    ImageDraw.Draw(scan).rounded_rectangle((rim, rim, 799 - rim, 1199 - rim), radius, hue(5))
    scan.paste(picture(1, (600, 900)), (100, 150))
    page = one_card(dixit, scan, bleed=3)
    assert difference(page.crop([side * PER_MM for side in (3, 3, 83, 123)]), ImageOps.crop(scan, rim)) < 2.5
    for x, y in product((3, 83), (0, 124.5)):  # the cut marks
        page.paste(hue(5), [round(side * PER_MM) for side in (x - 0.3, y, x + 0.3, y + 1.5)])
    for x, y in product((0, 84.5), (3, 123)):
        page.paste(hue(5), [round(side * PER_MM) for side in (x, y - 0.3, x + 1.5, y + 0.3)])
    for band in ((0, 0, 86, 2.8), (0, 0, 2.8, 126), (83.2, 0, 86, 126), (0, 123.2, 86, 126)):
        assert page.crop([round(side * PER_MM) for side in band]).getchannel("R").getextrema()[1] < 60, band


def test_bleed_mirrors_art_that_has_no_rim_on_each_side(dixit):
    page = one_card(dixit, picture(1, (800, 1200)), bleed=3)
    for _ in range(4):
        page = page.rotate(90, expand=True)
        outside, inside = (page.crop((x * PER_MM, 40, (x + 3) * PER_MM, page.height - 40)) for x in (0, 3))
        assert difference(ImageOps.mirror(outside), inside) < 2


def test_bleed_that_the_pictures_carry_is_cut_off_or_used(dixit):
    bled = ImageOps.expand(Image.new("RGB", (800, 1200), hue(1)), 30, hue(6))
    assert is_about(one_card(dixit, bled, "--has-bleed", 3), (0.3, 0.3, 79.7, 119.7), hue(1))
    page = one_card(dixit, bled, "--has-bleed", 3, bleed=2)
    assert is_about(page, (0, 5, 1.7, 120), hue(6)) and is_about(page, (2.3, 2.3, 81.7, 121.7), hue(1))


def test_export_takes_as_much_carried_bleed_as_import_does(dixit):
    bled = ImageOps.expand(Image.new("RGB", (400, 600), hue(1)), 75, hue(6))
    assert is_about(one_card(dixit, bled, "--has-bleed", 15), (0.5, 0.5, 79.5, 119.5), hue(1))
    assert "0 to 20 mm" in dixit("export", "dixit", "--out", "out", "--has-bleed", 21, status=2).err


def test_each_jpeg_is_embedded_once_as_it_is_and_viewers_are_asked_not_to_scale(dixit):
    picture_folder("mine", 7)
    picture("back").save("mine/back.jpg")
    dixit("import", "mine")
    dixit("export", "mine", "--out", "out", "--bleed", 2, "--backs", "long-edge")
    assert [Path(SHEETS).read_bytes().count(path.read_bytes()) for path in Path("mine").iterdir()] == [1] * 8
    with pikepdf.open(SHEETS) as pdf:
        assert pdf.Root.ViewerPreferences.PrintScaling == "/None"
    assert subprocess.run([tool("qpdf"), "--check", SHEETS], capture_output=True).returncode == 0


def test_poppler_draws_what_pdfium_does(dixit):
    dixit("import", picture_folder("mine", 4))
    dixit("export", "mine", "--out", "out", "--bleed", 3, "--corners", 3)
    subprocess.run([tool("pdftoppm"), "-r", "60", "-png", "-singlefile", SHEETS, "page"], check=True)
    assert difference(Image.open("page.png"), render(SHEETS)) < 4


@pytest.mark.parametrize(("name", "shown"), [("Rêves (1)", "Rêves (1)"), ("Сказки", "Skazki"), ("W" * 60, "WWW…")])
def test_each_sheet_carries_the_name_its_number_and_a_scale(dixit, name, shown):
    dixit("import", picture_folder("mine", 6), "--name", name)
    dixit("export", name, "--out", "out")
    assert f"{shown}, sheet 2 of 2" in text_of(SHEETS, 1) and "50 mm" in text_of(SHEETS, 1)


def test_the_scale_bar_is_fifty_millimetres_and_within_the_printers_reach(dixit):
    marked_set(dixit, "mine", [1])
    dixit("export", "mine", "--out", "out")
    dark = np.asarray(render(SHEETS).convert("L"))[270 * PER_MM : 292 * PER_MM, 140 * PER_MM : 205 * PER_MM] < 170
    row = dark[dark.sum(axis=1).argmax()]
    assert max(map(len, "".join("#" if on else " " for on in row).split())) / PER_MM == pytest.approx(50, abs=0.4)


def test_only_prints_some_cards_again_and_a_draft_is_small(dixit):
    dixit("import", picture_folder("mine", 6, (945, 1417)))
    report = dixit("export", "mine", "--out", "out", "--only", "2,5", "--json").json
    assert (report["cards"], report["printed"], report["pages"]) == (6, 2, 1)
    full, page = Path(SHEETS).stat().st_size, render(SHEETS)
    dixit("export", "mine", "--out", "out", "--only", "2,5", "--draft")
    assert Path(SHEETS).stat().st_size < full / 3
    assert difference(page, render(SHEETS)) < 2


def test_cards_under_150_dpi_are_named(dixit):
    picture_folder("mine", 2, (473, 710))
    picture(3, (400, 600)).save("mine/3.jpg")
    dixit("import", "mine")
    assert "down to 127, so they may print blurred: mine/3." in dixit("export", "mine", "--out", "out").err


@pytest.mark.parametrize(("colour", "bleed"), [("white", 0), ("black", 0), ("black", 1), ("black", 3)])
def test_every_cut_shows_within_the_printers_reach_on_any_colour(dixit, colour, bleed):
    layout = lay_out(SheetSpec(Size(210, 297), Size(80, 120), bleed_mm=bleed))
    for number in range(len(layout.slots)):
        card = Image.new("RGB", (600, 900), colour)
        card.paste(picture(number, (300, 300)), (150, 300))
        write(f"mine/{number}.png", encoded(card, "PNG"))
    dixit("import", "mine")
    assert dixit("export", "mine", "--out", "out", "--bleed", bleed).err == ""
    page = np.asarray(render(SHEETS, per_mm=16).convert("L")).astype(int)
    for slot in layout.slots:
        for levels, cut in ((page, slot.cut), (page.T, slot.cut.transposed)):
            for x in (round(16 * cut.left), round(16 * cut.right)):
                across = levels[5 * 16 : -5 * 16, x - 4 : x + 4]
                dark, left, right = across[:, 3:5].min(axis=1), across[:, :3].max(axis=1), across[:, 5:].max(axis=1)
                assert (np.minimum(left, right) - dark > 150).sum() >= 1.8 * 16


@pytest.mark.parametrize(
    ("kind", "in_margin", "along_card"), [("ticks", True, False), ("lines", True, True), ("none", False, False)]
)
def test_marks_are_ticks_lines_or_none_and_never_lie_on_a_back(dixit, kind, in_margin, along_card):
    marked_set(dixit, "mine", [1], back=3)
    dixit("export", "mine", "--out", "out", "--layout", "grid", "--backs", "long-edge", "--marks", kind)
    for index, colour in enumerate((hue(1), hue(3))):
        page = render(SHEETS, index)
        left, top, _, bottom = box_of(page, colour)
        is_dark = np.asarray(page)[:, left - 4 : left + 2].max(axis=2).min(axis=1) < 150
        assert is_dark[8 * PER_MM] == in_margin
        assert is_dark[(top + bottom) // 2] == (along_card and index == 0)


def test_when_the_page_is_the_card_the_advice_names_no_scale_bar(dixit):
    marked_set(dixit, "mine", [1], size=(600, 900))
    result = dixit("export", "mine", "--out", "out", "--paper", "80x120", "--margin", 0)
    assert "scale bar" not in result.out + result.err and "the first card measures 80 x 120 mm" in result.out
    assert "measure the scale bar" in dixit("export", "mine", "--out", "out").out

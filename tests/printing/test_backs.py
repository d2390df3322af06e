from pathlib import Path

import numpy as np
import pikepdf
import pytest
import yaml
from PIL import Image, ImageOps

from dixit_cards.decks.manifest import read_manifest
from tests.support.docs import ROOT
from tests.support.paper import PER_MM, box_of, hue, marked_card, marked_set, render, text_of
from tests.support.samples import difference, seen, write

SHEETS = "out/sheets.pdf"


def back_in(folder):
    back = yaml.safe_load(Path(folder, "manifest.yaml").read_bytes()).get("back")
    return Path(folder, back["image"]) if back else None


@pytest.fixture(autouse=True)
def mixed(dixit):
    marked_set(dixit, "one", [1, 2, 3], back=10)
    marked_set(dixit, "two", [4, 5, 6], back=11)
    dixit("merge", "one", "two", "--name", "mixed")


def cut_and_turned_over(front, back, flip, number):
    """Cut a card out of both sides of the paper, hold its front upright, and turn it like a page."""
    about_the_upright_axis = (flip == "long-edge") == (front.height > front.width)
    seen_through = ImageOps.mirror(back) if about_the_upright_axis else ImageOps.flip(back)
    box = box_of(front, hue(number))
    angle = min(
        (0, 90, 180, 270), key=lambda a: difference(front.crop(box).rotate(a, expand=True), marked_card(hue(number)))
    )
    return ImageOps.mirror(seen_through.crop(box).rotate(angle, expand=True))


@pytest.mark.parametrize("paper", ["a4", "297x210", "a3"])
@pytest.mark.parametrize("flip", ["long-edge", "short-edge"])
def test_each_back_lies_behind_its_own_card_the_right_way_up(dixit, flip, paper):
    dixit("export", "mixed", "--out", "out", "--backs", flip, "--back", "own", "--paper", paper)
    pages = [render(SHEETS, index, 4) for index in range(2 if paper == "a3" else 4)]
    for number in range(1, 7):
        front, back = pages[-2:] if number == 6 else pages[:2]
        expected = marked_card(hue(10 if number <= 3 else 11))
        assert difference(cut_and_turned_over(front, back, flip, number), expected) < 2, number


@pytest.mark.parametrize(("flags", "colour"), [([], 10), (["--back", "two"], 11), (["--back", "new.png"], 12)])
def test_a_mixed_deck_has_one_back(dixit, flags, colour):
    marked_card(hue(12)).save("new.png")
    dixit("export", "mixed", "--out", "out", "--backs", "long-edge", *flags)
    for number in (1, 5):
        back = cut_and_turned_over(render(SHEETS, 0, 4), render(SHEETS, 1, 4), "long-edge", number)
        assert difference(back, marked_card(hue(colour))) < 2


def test_a_set_without_a_back_gets_the_plain_one(dixit):
    marked_set(dixit, "bare", [7])
    dixit("export", "bare", "--out", "out", "--backs", "long-edge")
    back = cut_and_turned_over(render(SHEETS), render(SHEETS, 1), "long-edge", 7)
    assert 10 < difference(back, Image.new("RGB", back.size, "white")) < 40


def back_box(dixit, *flags):
    dixit("export", "one", "--out", "out", "--backs", "long-edge", "--only", 1, *flags)
    return np.array(box_of(render(SHEETS, 1), hue(10))) / PER_MM


def test_an_offset_moves_the_backs_and_can_be_saved(dixit):
    home = back_box(dixit)
    assert back_box(dixit, "--offset", "1.5,-0.5") - home == pytest.approx([1.5, -0.5] * 2, abs=0.13)
    dixit("calibrate", "--save", "-2,1")
    dixit("calibrate", "--save", "3,3", "--backs", "short-edge")
    assert back_box(dixit) - home == pytest.approx([-2, 1] * 2, abs=0.13)
    assert back_box(dixit, "--offset", "0,0") == pytest.approx(home)
    write("decks/settings/printer.yaml", "format: dixit-printer/1\nlong_edge: left")
    assert "printer.yaml:2" in dixit("export", "one", "--out", "out", "--backs", "long-edge", status=1).err


def test_what_the_calibration_sheet_reads_undoes_the_printers_miss(dixit):
    dixit("calibrate")
    front = np.asarray(ImageOps.mirror(render("calibration.pdf")).convert("L"))
    # A printer that puts the back 4 mm too far right. Its scale runs from -10 to 10, with the labels in that order.
    back = np.roll(np.asarray(render("calibration.pdf", 1).convert("L")), 4 * PER_MM, axis=1)
    row = round((297 / 2 - 22.5) * PER_MM)
    ticks, line = np.flatnonzero(back[row] < 200), np.flatnonzero(front[row] < 200).mean()
    assert -10 + 20 * (line - ticks[0]) / (ticks[-1] - ticks[0]) == pytest.approx(-4, abs=0.2)
    assert "--save X,Y" in text_of("calibration.pdf", 1)


def test_split_gives_a_file_for_each_side(dixit):
    report = dixit("export", "mixed", "--out", "out", "--backs", "long-edge", "--split", "--json").json
    assert [Path(path).name for path in report["sheets"]] == ["fronts.pdf", "backs.pdf"]
    assert [len(pikepdf.open(path).pages) for path in report["sheets"]] == [2, 2]
    back = cut_and_turned_over(render("out/fronts.pdf", 1), render("out/backs.pdf", 1), "long-edge", 6)
    assert difference(back, marked_card(hue(10))) < 2


@pytest.mark.parametrize(
    ("flags", "duplex"),
    [
        ([], "/Simplex"),
        (["--backs", "short-edge"], "/DuplexFlipShortEdge"),
        (["--back", "two"], "/DuplexFlipLongEdge"),
        (["--back-text", "Ours"], "/DuplexFlipLongEdge"),
        (["--offset", "0,0"], "/DuplexFlipLongEdge"),
    ],
)
def test_a_back_option_asks_for_backs_and_the_pdf_tells_the_printer_how_to_flip(dixit, flags, duplex):
    dixit("export", "one", "--out", "out", *flags)
    with pikepdf.open(SHEETS) as pdf:
        assert pdf.Root.ViewerPreferences.Duplex == duplex
        assert len(pdf.pages) == (2 if flags else 1)


def test_a_back_page_has_cut_marks_behind_those_of_the_front(dixit):
    dixit("export", "one", "--out", "out", "--backs", "long-edge")
    front, back = (render(SHEETS, index).crop((0, 0, 210 * PER_MM, 10 * PER_MM)) for index in (0, 1))
    assert len(front.getcolors()) > 1 and difference(front, ImageOps.mirror(back)) < 0.1


def lettered(dixit, words):
    dixit("export", "one", "--out", "out", "--back-text", words)
    return seen("out/backs/back.jpg")


def test_a_lettered_back_is_printed_and_shows_accents_however_they_are_typed(dixit):
    bare, accented = lettered(dixit, "Zoe, Lodz"), lettered(dixit, "Zoë, Łódź")
    assert bare != accented == lettered(dixit, "Zoe\u0308, Ło\u0301dz\u0301")
    assert difference(cut_and_turned_over(render(SHEETS), render(SHEETS, 1), "long-edge", 1), accented) < 3


def test_long_words_stay_on_the_medallion(dixit):
    short, long = lettered(dixit, "A"), lettered(dixit, "Wonderful memories of our many summers together " * 2)
    ys, xs = np.nonzero(np.abs(np.asarray(short).astype(int) - np.asarray(long)).max(axis=2) > 60)
    assert np.hypot((xs / short.width * 80 - 40) / 27, (ys / short.height * 120 - 60) / 37).max() < 0.96


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--back-text", "Ours \U000f0123"], "no font on this computer can draw \U000f0123 (U+F0123)"),
        (["--back-text", " "], "1 to 100 characters"),
        (["--back-text", "word " * 30], "1 to 100 characters"),
        (["--back-text", "W" * 60], "too long for a card"),
        (["--back", "two", "--backs", "none"], "--backs none prints none"),
    ],
)
def test_a_back_that_cannot_be_made_gets_a_message_and_nothing_is_written(dixit, flags, message):
    assert message in dixit("export", "one", "--out", "out", *flags, status=2).err
    assert not Path("out").exists()


@pytest.mark.parametrize("flags", [["--backs", "long-edge", "--bleed", 3], ["--for", "shop"], ["--for", "tts"]])
def test_the_back_lies_in_the_folder_as_it_is_cut_until_an_export_has_none(dixit, flags):
    dixit("export", "one", "--out", "out", *flags)
    assert seen(back_in("out")) == marked_card(hue(10))
    dixit("export", "one", "--out", "out")
    assert back_in("out") is None and not Path("out/backs").exists()


def test_a_stored_manifest_names_its_back():
    folder = ROOT / "tests/stored/2/printing/out"
    assert read_manifest(folder / "manifest.yaml").cards and back_in(folder).is_file()


def wide_photo():
    """Sky above and grass below."""
    photo = Image.new("RGB", (600, 400), hue(7))
    photo.paste(hue(4), (0, 200, 600, 400))
    photo.save("wide.png")


def test_a_landscape_back_is_cropped_upright_and_words_lie_over_it(dixit):
    wide_photo()
    dixit("export", "one", "--out", "bare", "--back", "wide.png")
    dixit("export", "one", "--out", "out", "--back", "wide.png", "--back-text", "Smiths")
    bare, lettered = (seen(back_in(folder)).resize((80, 120)) for folder in ("bare", "out"))
    for back in (bare, lettered):
        assert box_of(back, hue(7)) == pytest.approx((0, 0, 80, 60), abs=2)
    assert box_of(bare, hue(4)) == pytest.approx((0, 60, 80, 120), abs=2)
    assert difference(*(back.crop((30, 98, 50, 110)) for back in (bare, lettered))) > 40
    printed = cut_and_turned_over(render(SHEETS), render(SHEETS, 1), "long-edge", 1)
    assert difference(printed.resize((80, 120)), lettered) < 3

from pathlib import Path

import numpy as np
import pikepdf
import pytest
from PIL import Image, ImageOps

from tests.support.paper import PER_MM, box_of, hue, marked_card, marked_set, render, text_of
from tests.support.samples import difference, write

SHEETS = "out/sheets.pdf"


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

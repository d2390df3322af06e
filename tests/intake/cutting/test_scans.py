import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from dixit_cards.intake.cutting.photos.scans import find_cards
from tests.support.flatbed import BACKGROUNDS, compose, corner_error
from tests.support.samples import assert_shows, cards_of, picture


def framed(seed):
    """The hard kind: a thin white rim round a black frame."""
    return ImageOps.expand(ImageOps.expand(picture(seed, (328, 503)), 3, "black"), 8, "white")


@pytest.mark.parametrize("background", BACKGROUNDS)
@pytest.mark.parametrize("seed", range(3))
def test_corners_are_found_within_one_percent_in_reading_order(background, seed):
    scan, truth = compose([framed(f"{seed}/{index}") for index in range(4)], BACKGROUNDS[background], seed)
    found, unclear = find_cards(np.asarray(scan))
    assert not unclear
    assert max(corner_error(one, true) for one, true in zip(found, truth, strict=True)) < 0.01


def test_scanned_cards_are_straightened_and_cropped(dixit):
    cards = [picture(index, (350, 525)) for index in range(4)]
    compose(cards, BACKGROUNDS["light"], 1, sideways=0)[0].save("scan.jpg", quality=95)
    dixit("import", "scan.jpg", "--scan")
    assert_shows(dixit, "scan", cards, within=8)


def test_round_cards_that_lie_close_and_square_are_told_apart(dixit):
    cards, scan, mask = [framed(index) for index in range(4)], Image.new("RGB", (800, 1150)), Image.new("L", (350, 525))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, 349, 524), 14, 255)
    for index, card in enumerate(cards):
        scan.paste(card, (40 + index % 2 * 362, 40 + index // 2 * 537), mask)
    scan.save("scan.png")
    dixit("import", "scan.png", "--scan")
    assert [(card["width"], card["height"]) for card in cards_of(dixit, "scan")] == [(350, 525)] * 4


def test_a_card_on_its_side_is_stood_up_with_a_word(dixit):
    compose([framed(1)], BACKGROUNDS["dark"], 1, sideways=1)[0].save("scan.jpg")
    assert "1 card lay sideways" in dixit("import", "scan.jpg", "--scan").err
    assert cards_of(dixit, "scan")[0]["height"] == pytest.approx(525, abs=3)


def test_an_empty_scan_says_how_to_lay_cards(dixit):
    Image.new("RGB", (600, 800), "white").save("scan.png")
    assert "plain background" in dixit("import", "scan.png", "--scan", status=1).err


def test_cards_that_touch_or_run_off_the_scan_are_reported(dixit):
    scan = Image.new("RGB", (1300, 900))
    for index, place in enumerate([(60, 60), (410, 60), (1000, 200)]):
        scan.paste(framed(index), place)
    scan.save("scan.png")
    told = dixit("import", "scan.png", "--scan").err
    assert "two cards that touch?" in told and "may be cut off: number 2" in told

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from dixit_cards.cutting.photos.finder import find_cards
from tests.support.flatbed import BACKGROUNDS, compose, corner_error
from tests.support.samples import assert_shows, cards_of, picture

PLACES = [(80, 80), (480, 80), (80, 660), (480, 660)]
COUNTED = "(counted row by row on that photo)"


def framed(seed):
    """The hard kind: a thin white rim round a black frame."""
    return ImageOps.expand(ImageOps.expand(picture(seed, (328, 503)), 3, "black"), 8, "white")


def scan_of(cards, places=PLACES, size=(920, 1300), background="black"):
    scan = Image.new("RGB", size, background)
    for card, place in zip(cards, places, strict=False):
        scan.paste(card, place)
    return scan


def imported(dixit, scan, **options):
    scan.save("scan.png")
    return dixit("import", "scan.png", "--scan", **options)


@pytest.mark.parametrize("background", BACKGROUNDS)
@pytest.mark.parametrize("seed", range(3))
def test_corners_are_found_within_one_percent_in_reading_order(background, seed):
    scan, truth = compose([framed(f"{seed}/{index}") for index in range(4)], BACKGROUNDS[background], seed)
    findings = find_cards(np.asarray(scan))
    assert not findings.left_over
    assert max(corner_error(card.corners, true) for card, true in zip(findings.cards, truth, strict=True)) < 0.01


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
    imported(dixit, scan)
    assert [(card["width"], card["height"]) for card in cards_of(dixit, "scan")] == [(346, 519)] * 4  # trimmed


def test_cards_from_a_lossless_scan_are_stored_without_loss(dixit):
    imported(dixit, scan_of([framed(1)]))
    assert cards_of(dixit, "scan")[0]["image"].endswith(".png")


@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.parametrize("surround", ["a dark band", "a dark frame", "a lid round a dark sheet"])
def test_what_a_scanner_shows_round_the_cards_does_not_matter(dixit, surround, count):
    cards = [picture(index, (350, 525)) for index in range(count)]
    if surround == "a dark band":
        scan = scan_of(cards, background="#f0f0ec")
        scan.paste("#101010", (0, 1230, 920, 1300))
    elif surround == "a dark frame":
        scan = ImageOps.expand(scan_of(cards, background="#f0f0ec"), 25, "#101010")
    else:
        scan = ImageOps.expand(scan_of(cards, background="#101010"), 25, "#f0f0ec")
    assert "scan.png" not in imported(dixit, scan).err
    assert_shows(dixit, "scan", cards)


def test_a_card_may_be_pushed_into_the_scanners_corner(dixit):
    cards = [picture(index, (350, 525)) for index in (1, 2)]
    told = imported(dixit, scan_of(cards, [(0, 0), (420, 40)])).err
    assert "scan.png" not in told
    assert_shows(dixit, "scan", cards, within=9)


def test_a_card_on_its_side_is_stood_up_with_a_word(dixit):
    compose([framed(1)], BACKGROUNDS["dark"], 1, sideways=1)[0].save("scan.jpg")
    assert f"scan.jpg#1 {COUNTED}: lay sideways" in dixit("import", "scan.jpg", "--scan").err
    assert cards_of(dixit, "scan")[0]["height"] == pytest.approx(519, abs=3)  # trimmed


@pytest.mark.parametrize("size", [(600, 800), (1, 1), (3000, 40)])
def test_an_empty_scan_says_how_to_lay_cards(dixit, size):
    told = imported(dixit, Image.new("RGB", size, "white"), status=1).err
    assert "no card found" in told and "plain background" in told and "cannot be read" not in told


def test_cards_that_touch_or_run_off_the_scan_are_reported(dixit):
    plain = [Image.new("RGB", (350, 525), "white")] * 3
    told = imported(dixit, scan_of(plain, [(60, 60), (410, 60), (1000, 200)], (1300, 900)), status=1).err
    assert f"scan.png#2 {COUNTED}: the cards are of unlike sizes" in told


def test_a_thing_with_no_cards_outline_is_reported_as_left_out(dixit):
    cards = [framed(index) for index in range(3)]
    scan = scan_of(cards, [(60, 60), (480, 60), (60, 660)], (1500, 1300))
    ImageDraw.Draw(scan).regular_polygon((1100, 900, 300), 3, fill="#e0c040")
    told = imported(dixit, scan).err
    assert "Left out" in told and "perhaps cards that touch or overlap" in told


def test_a_card_of_another_size_is_in_doubt(dixit):
    cards = [framed(1), framed(2), framed(3), framed(4).resize((260, 390))]
    assert f"scan.png#4 {COUNTED}: the cards are of unlike sizes" in imported(dixit, scan_of(cards), status=1).err
    dixit("import", "scan.png", "--scan", "--yes")
    assert len(cards_of(dixit, "scan")) == 4


def test_a_picture_that_is_one_card_already_needs_no_scan(dixit):
    assert "leave out --scan" in imported(dixit, ImageOps.expand(framed(1), 8, "black"), status=1).err


def test_shapes_in_the_art_of_one_borderless_card_are_not_called_cards_in_silence(dixit):
    art = Image.new("RGB", (400, 600), "skyblue")
    ImageDraw.Draw(art).rectangle((60, 80, 140, 180), "gold")
    ImageDraw.Draw(art).rectangle((220, 380, 300, 480), "maroon")
    told = imported(dixit, art, status=1).err
    assert "scraps of a picture" in told and "leave out --scan" in told


def test_a_card_that_lies_partly_under_another_is_named(dixit):
    cards = [picture(index, (350, 525)) for index in range(5, 10)]
    places = [(150, 80), (400, 100), (80, 700), (480, 700), (880, 700)]
    told = imported(dixit, scan_of(cards, places, (1320, 1320)), status=1).err
    assert f"scan.png#1-2 {COUNTED}: cards that touch or overlap" in told


def test_each_card_that_runs_off_the_picture_is_placed_and_room_is_advised(dixit):
    cards = [picture(index, (350, 525)) for index in range(6)]
    told = imported(dixit, scan_of(cards, [*PLACES, (880, 80), (880, 660)], (1030, 1300))).err
    assert "top right runs off the picture" in told and "bottom right runs off the picture" in told
    assert "Leave room" in told and "touch" not in told


def test_a_covered_card_that_is_not_found_is_reported_as_left_out(dixit):
    cards = [picture(index, (350, 525)) for index in range(5)]
    places = [(150, 80), (440, 100), (80, 700), (480, 700), (880, 700)]
    told = imported(dixit, scan_of(cards, places, (1320, 1320))).err
    assert "top left has no clear outline, perhaps cards that touch or overlap" in told


def test_square_prints_are_whole_pictures(dixit):
    prints = [picture(index, (300, 300)) for index in range(4)]
    imported(dixit, scan_of(prints, [(60, 60), (420, 60), (60, 420), (420, 420)], (780, 780), "white"))
    assert_shows(dixit, "scan", prints, within=9)


def test_a_landscape_print_is_not_turned_when_a_card_is_cropped_from_it(dixit):
    prints = [picture(index, (450, 300)) for index in range(2)]
    scan_of(prints, [(60, 60), (60, 420)], (570, 780), "white").save("scan.png")
    assert "sideways" not in dixit("import", "scan.png", "--scan", "--crop").err
    assert all(card["width"] > card["height"] for card in cards_of(dixit, "scan"))


def test_a_border_that_is_cut_off_on_one_side_stops_the_import(dixit):
    scan = Image.new("RGB", (620, 800), "#b0b0b0")
    scan.paste("#202020", (0, 0, 140, 800))
    scan.paste(ImageOps.expand(Image.new("RGB", (310, 485), "#f0c040"), 20, "#202020"), (130, 130))
    assert "the border differs from side to side" in imported(dixit, scan, status=1).err


def test_a_border_that_is_printed_off_centre_is_no_doubt(dixit):
    card = Image.new("RGB", (350, 525), "white")
    card.paste("#c03030", (0, 20, 330, 505))
    imported(dixit, scan_of([card], size=(520, 700)))
    assert_shows(dixit, "scan", [card], within=9)


def test_a_halo_on_two_sides_is_not_the_edge_of_a_card(dixit):
    card = ImageOps.expand(picture(1, (310, 485)), 20, "#d0b050")
    scan = scan_of([card], size=(520, 700), background="#d4d4d4")
    ImageDraw.Draw(scan).line([(68, 80), (68, 616), (430, 616)], "#dcdcdc")
    (found,) = find_cards(np.asarray(scan)).cards
    assert corner_error(found.corners, np.array([(80, 80), (430, 80), (430, 605), (80, 605)])) < 0.01


def test_a_bent_card_is_not_of_another_size(dixit):
    scan = scan_of([framed(seed) for seed in range(5)], [*PLACES, (880, 660)], (1360, 1300))
    ImageDraw.Draw(scan).polygon([(920, 80), (1270, 80), (1230, 604), (880, 604)], "#e0c080")
    imported(dixit, scan)
    assert [(card["width"], card["height"]) for card in cards_of(dixit, "scan")] == [
        pytest.approx((346, 519), abs=4)
    ] * 6


def test_cards_of_the_common_size_may_touch(dixit):
    cards = [framed(seed) for seed in range(4)]
    imported(dixit, scan_of(cards, [(80, 80), (431, 200), (60, 800), (480, 800)], (920, 1400)))
    assert_shows(dixit, "scan", cards, within=12)


def test_two_cards_are_compared_with_each_other_and_not_with_their_mean(dixit):
    cards = [picture(1, (350, 525)), picture(2, (320, 480))]
    assert "unlike sizes" in imported(dixit, scan_of(cards, size=(920, 700)), status=1).err


def test_cards_that_fade_into_the_background_may_hide_others(dixit):
    cards = [Image.new("RGB", (350, 525), "#e8e8e8") for _ in range(4)]
    for index, card in enumerate(cards):
        if index:
            card.paste("white", (0, 425), Image.linear_gradient("L").resize((350, 100)))
        ImageDraw.Draw(card).ellipse((60, 100, 290, 420), (60 * index, 0, 200))
    assert "others may have been missed" in imported(dixit, scan_of(cards, background="white"), status=1).err


@pytest.mark.parametrize(("outlined", "status"), [(4, 0), (3, 1)])
def test_a_white_card_of_which_only_the_print_shows_is_not_missed_in_silence(dixit, outlined, status):
    cards = [Image.new("RGB", (350, 525), "white") for _ in range(4)]
    for index, card in enumerate(cards):
        ImageDraw.Draw(card).ellipse((110, 170, 240, 350), outline=(60 * index, 0, 200), width=8)
        if index < outlined:
            ImageDraw.Draw(card).rectangle((0, 0, 349, 524), outline="#c0c0c0", width=2)
    told = imported(dixit, scan_of(cards, background="white"), status=status).err
    assert ("others may have been missed" in told) == (outlined < 4)


def test_a_thing_that_only_roughly_has_the_outline_of_a_card_is_in_doubt(dixit):
    scan = scan_of([Image.new("RGB", (350, 525), "white")] * 4)
    for bite in ((460, 860, 520, 990), (790, 860, 850, 990), (610, 1150, 700, 1210)):
        ImageDraw.Draw(scan).ellipse(bite, "black")
    assert f"scan.png#4 {COUNTED}: its outline hardly shows" in imported(dixit, scan, status=1).err

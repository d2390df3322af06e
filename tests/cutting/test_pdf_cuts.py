from pathlib import Path

import pikepdf
import pypdfium2
import pytest
from PIL import Image, ImageOps

from tests.support.pdfs import A4, CARD, PLACES, make_pdf, page_of, put, text
from tests.support.samples import assert_shows, cards_of, picture, seen

ART = {key: picture(key, (400, 600)).point(lambda level: 30 + level * 2 // 3) for key in "abcd"}
BLED = {key: ImageOps.expand(image, 20, "magenta") for key, image in ART.items()}
TOUCHING = [(90, 420), (290, 420), (90, 120), (290, 120)]


def with_bleed(key, place):
    x, y = place
    return put(key, (x - 10, y - 10), (220, 320))


def line(x, y, to_x, to_y):
    return f"{x} {y} m {to_x} {to_y} l S "


def corner_marks(place):
    left, bottom = place
    right, top = left + 200, bottom + 300
    upright = (line(x, y, x, y + 10) for x in (left, right) for y in (bottom - 22, top + 12))
    level = (line(x, y, x + 10, y) for y in (bottom, top) for x in (left - 22, right + 12))
    return "0 G 0.4 w " + "".join([*upright, *level])


def cut_lines(places):
    xs = {x + side for x, _ in places for side in (0, 200)}
    ys = {y + side for _, y in places for side in (0, 300)}
    return "0 G 1 w [3 2] 0 d " + "".join([*(line(x, 20, x, 820) for x in xs), *(line(20, y, 580, y) for y in ys)])


def flatten(name, dpi=150, **options):
    """The same pages, each as one JPEG."""
    first, *others = (page.render(scale=dpi / 72).to_pil() for page in pypdfium2.PdfDocument(name))
    first.save("flat.pdf", save_all=True, append_images=others, quality=90, **({"resolution": dpi} | options))
    return "flat.pdf"


def assert_no_magenta(dixit, name):
    for card in cards_of(dixit, name):
        image = seen(card["image"])
        width, height = image.size
        for point in ((1, height // 2), (width - 2, height // 2), (width // 2, 1), (width // 2, height - 2)):
            red, green, blue = image.getpixel(point)
            assert min(red, blue) - green < 170, (card["id"], point)


@pytest.mark.parametrize("rotate", [0, 90])
def test_a_page_is_cut_at_its_trim_box(dixit, rotate):
    pages = [with_bleed(key, (30, 40)) + text("proof", 30, 5, 6) for key in "abc"]
    with pikepdf.open(make_pdf(pages, BLED, (270, 380), rotate)) as pdf:
        for page in pdf.pages:
            page.TrimBox = [30, 40, 230, 340]
        pdf.save("trimmed.pdf")
    dixit("import", "trimmed.pdf")
    assert_shows(dixit, "trimmed", [ART[key].rotate(-rotate, expand=True) for key in "abc"], within=2)
    assert_no_magenta(dixit, "trimmed")


def test_a_narrow_bleed_is_cut_at_the_trim_box_too(dixit):
    with pikepdf.open(make_pdf([put("a", (0, 0), (206, 306))], {"a": ImageOps.expand(ART["a"], 6)}, (206, 306))) as pdf:
        pdf.pages[0].TrimBox = [3, 3, 203, 303]
        pdf.save("trimmed.pdf")
    dixit("import", "trimmed.pdf")
    assert seen(cards_of(dixit, "trimmed")[0]["image"]).size == (400, 600)


@pytest.mark.parametrize("flags", [[], ["--grid", "2x2"]])
@pytest.mark.parametrize("flat", [False, True])
def test_cards_are_cut_at_their_crop_marks(dixit, flat, flags):
    pages = [
        "".join(map(with_bleed, keys, PLACES)) + "".join(map(corner_marks, PLACES[: len(keys)]))
        for keys in ("abc", "dabc")
    ]
    name = make_pdf(pages, BLED)
    dixit("import", flatten(name) if flat else name, "--name", "cut", *flags)
    assert_shows(dixit, "cut", list(ART.values()), within=3)
    assert_no_magenta(dixit, "cut")


def test_a_registration_mark_is_no_crop_mark(dixit):
    middle = line(130, 2, 130, 14) + line(130, 346, 130, 358) + line(2, 180, 14, 180) + line(246, 180, 258, 180)
    dixit("import", make_pdf([with_bleed("a", (30, 30)) + corner_marks((30, 30)) + middle], BLED, (260, 360)))
    assert_shows(dixit, "cards", [ART["a"]], within=2)


def test_cut_lines_do_not_show_on_the_cards(dixit):
    fills = "".join(f"0.9 0.8 0.2 rg {x} {y} 200 300 re f {text(y + x, x + 80, y + 150)}" for x, y in TOUCHING)
    dixit("import", make_pdf([fills + cut_lines(TOUCHING)], {}))
    cards = cards_of(dixit, "cards")
    assert len(cards) == 4
    for card in cards:
        darkest, _ = seen(card["image"]).crop((0, 0, card["width"], 300)).convert("L").getextrema()
        assert darkest > 180


@pytest.mark.parametrize("as_fills", [False, True])
def test_ruled_cells_keep_their_titles(dixit, as_fills):
    xs, ys = (50, 210, 370, 530), (60, 300, 540, 780)
    if as_fills:
        rules = "0 g " + "".join([*(f"{x} 60 0.7 720 re f " for x in xs), *(f"50 {y} 480 0.7 re f " for y in ys)])
    else:
        rules = "".join([*(line(x, 60, x, 780) for x in xs), *(line(50, y, 530, y) for y in ys)])
    places = [(x, y) for y in ys[2::-1] for x in xs[:3]][:8]
    cells = (put("a", (x + 20, y + 20), (120, 180)) + text(f"Card {x + y}", x + 20, y + 215) for x, y in places)
    dixit("import", make_pdf([rules + "".join(cells)], ART))
    cards = cards_of(dixit, "cards")
    assert len(cards) == 8
    for card in cards:
        image = seen(card["image"]).convert("L")
        assert image.width / image.height == pytest.approx(2 / 3, abs=0.01)
        assert image.crop((0, 0, image.width, image.height // 8)).getextrema()[0] < 60


def test_a_rule_within_a_card_does_not_cut_it(dixit):
    frames = "".join(
        f"{x} {y} 200 300 re S {line(x, y + 150, x + 200, y + 150)}{text(x + y, x + 50, y + 50)}" for x, y in PLACES
    )
    assert dixit("import", make_pdf([frames], {}), "--json").json["added"] == 4


def test_captions_that_are_left_out_stop_the_import_and_a_grid_keeps_them(dixit):
    places = [(50, 490), (330, 490), (50, 90), (330, 90)]
    name = make_pdf(
        [
            "".join(
                put(key, (x, y)) + text(f"The story of {key}", x + 20, y - 20)
                for key, (x, y) in zip("abcd", places, strict=True)
            )
        ],
        ART,
    )
    assert "page 1: text lies outside the cards" in dixit("import", name, status=1).err
    dixit("import", name, "--grid", "2x2", "--name", "cells")
    for card in cards_of(dixit, "cells"):
        assert card["height"] / 300 * 72 > 320


@pytest.mark.parametrize("is_flat", [False, True])
def test_a_picture_is_not_taken_without_the_text_far_below_it(dixit, is_flat):
    pages = [put(key, (100, 600), (120, 120)) + text(f"The song {key}", 100, 450) for key in "abc"]
    name = flatten(make_pdf(pages, ART)) if is_flat else make_pdf(pages, ART)
    assert "lies outside the cards" in dixit("import", name, status=1).err
    assert dixit("import", name, "--grid", "1x1", "--json").json["added"] == 3


def test_a_browsers_header_and_footer_are_no_captions(dixit):
    furniture = text("cards.html", 60, 820, 8) + text("1/2", 520, 20, 8)
    dixit("import", make_pdf([put(key, (40, 505)) + furniture for key in "ab"], ART))
    assert_shows(dixit, "cards", [ART["a"], ART["b"]])


def test_tokens_that_outnumber_the_cards_are_left_out(dixit):
    tokens = {f"t{number}": picture(number, (80, 80)) for number in range(6)}
    page = "".join(put(key, (30 + 90 * number, 400), (80, 80)) for number, key in enumerate(tokens))
    assert "6 pictures far too small" in dixit("import", make_pdf([page_of("abcd"), page], ART | tokens)).err
    assert_shows(dixit, "cards", list(ART.values()))


def test_text_at_the_very_edge_of_a_picture_is_kept(dixit):
    dixit(
        "import", make_pdf([put("a", (0, 0)) + text("ARTIST", 80, 1, 7)], {"a": Image.new("RGB", CARD, "yellow")}, CARD)
    )
    darkest, _ = seen(cards_of(dixit, "cards")[0]["image"]).convert("L").getextrema()
    assert darkest < 60


@pytest.mark.parametrize("options", [{}, {"resolution": 72}])
@pytest.mark.parametrize("places", [PLACES, TOUCHING])
def test_a_flattened_page_is_cut_into_its_cards(dixit, places, options):
    pages = ["".join(map(put, keys, places)) for keys in ("abca", "d")]
    dixit("import", flatten(make_pdf(pages, ART), **options))
    assert_shows(dixit, "flat", list(ART.values()), within=3)


def test_a_flattened_page_with_rules_round_white_cards(dixit):
    cells = "".join(f"{x} {y} 200 300 re S {text(f'Card {x + y}', x + 60, y + 150, 18)}" for x, y in TOUCHING)
    assert dixit("import", flatten(make_pdf([cells], {})), "--json").json["added"] == 4


def test_a_title_on_a_flattened_page_is_left_out(dixit):
    name = flatten(make_pdf([page_of("abcd") + text("My own cards, first sheet", 60, 790, 16)], ART))
    dixit("import", name)
    assert_shows(dixit, "flat", list(ART.values()), within=3)


def test_one_card_that_is_a_whole_page_is_doubted(dixit):
    name = make_pdf([put("a", (0, 0), A4)], ART)
    assert "--grid COLSxROWS" in dixit("import", name, status=1).err
    assert "--grid" not in dixit("import", name, "--grid", "1x1", "--name", "whole").err


def test_cards_of_unlike_sizes_are_doubted_and_a_cover_is_left_out(dixit):
    pages = [put("d", (0, 0), A4), page_of("ab") + put("c", PLACES[2], (150, 225))]
    assert "page 2: the cards differ in size" in dixit("import", make_pdf(pages, ART), status=1).err
    assert "page 1: 1 picture far too large" in dixit("import", "cards.pdf", "--yes").err
    assert_shows(dixit, "cards", [ART[key] for key in "abc"])


def test_a_small_page_that_is_tiled_with_cards(dixit):
    tiles = "".join(
        f"{x / 400} 0.5 {y / 400} rg {x} {y} 110 110 re f {text(f'{x}-{y}', x + 30, y + 50)}"
        for x in (0, 110, 220)
        for y in (0, 110, 220)
    )
    assert dixit("import", make_pdf([tiles], {}, (330, 330)), "--json").json["added"] == 9


def test_a_pdf_without_cards_is_not_called_unreadable(dixit):
    told = dixit("import", make_pdf([text("The rules", 50, 700)], {}), status=1).err
    assert "no card" in told and "--grid" in told and "cannot be read" not in told
    assert not Path("decks/sets/cards").exists()


def test_dashes_round_each_card_are_no_crop_marks_of_the_middle_one(dixit):
    places = [(30 + 180 * column, 560 - 260 * row) for row in range(3) for column in range(3)]
    art = {f"p{number}": picture(number, (100, 150)) for number in range(9)}
    content = "".join(put(key, place, (150, 225)) for key, place in zip(art, places, strict=True))
    for x, y in places:
        content += "".join(
            line(side, y + step, side, y + step + 8) for side in (x - 6, x + 156) for step in range(-6, 231, 19)
        )
        content += "".join(
            line(x + step, end, x + step + 8, end) for end in (y - 6, y + 231) for step in range(-6, 156, 19)
        )
    assert "differ in size" not in dixit("import", make_pdf([content], art)).err
    assert_shows(dixit, "cards", list(art.values()), within=2)


def test_two_cards_that_touch_on_a_last_flattened_page_are_two(dixit):
    places = [(60 + 150 * column, 520 - 225 * row) for row in range(3) for column in range(3)]
    art = {f"p{number}": ImageOps.expand(picture(number, (176, 276)), 12) for number in range(11)}
    cards = [put(key, place, (150, 225)) for key, place in zip(art, places * 2, strict=False)]
    dixit("import", flatten(make_pdf(["".join(cards[:9]), "".join(cards[9:])], art)))
    assert_shows(dixit, "flat", list(art.values()), within=5)


def test_a_page_whose_art_crosses_the_rules_is_cut_by_the_size_of_the_others(dixit):
    rules = "".join(line(x, 120, x, 720) for x in (90, 290, 490)) + "".join(
        line(90, y, 490, y) for y in (120, 420, 720)
    )
    rules += "".join(text(x + y, x + 5, y + 280) for x, y in TOUCHING)
    usual = "".join(put(key, (x + 40, y + 40), (120, 180)) for key, (x, y) in zip("abcd", TOUCHING, strict=True))
    odd = put("d", (130, 380), (120, 300)) + "".join(put("a", (x + 40, y + 40), (120, 180)) for x, y in TOUCHING[1::2])
    dixit("import", make_pdf([rules + usual, rules + odd], ART))
    assert {(card["width"] // 10, card["height"] // 10) for card in cards_of(dixit, "cards")} == {(82, 124)}


def test_a_strip_along_a_card_belongs_to_it(dixit):
    strips = "".join(f"1 0 0 rg {x} {y} 40 300 re f " for x, y in PLACES)
    panels = "".join(put(key, (x + 40, y), (160, 300)) for key, (x, y) in zip("abcd", PLACES, strict=True))
    dixit("import", make_pdf([strips + panels], ART))
    assert [seen(card["image"]).getpixel((20, 600)) for card in cards_of(dixit, "cards")] == [(255, 0, 0)] * 4


def test_cards_that_fade_into_the_paper_are_found_on_a_part_filled_page_too(dixit):
    pages = [Image.new("RGB", (600, 840), "white") for _ in range(2)]
    places = [(0, x, y) for y in range(0, 840, 168) for x in (64, 300)] + [(1, 182, 504), (1, 182, 672)]
    for number, (page, x, y) in enumerate(places):
        pages[page].paste(
            Image.linear_gradient("L").rotate(-90).point(lambda v: 195 + v // 4).resize((236, 168)), (x, y)
        )
        pages[page].paste(picture(number, (140, 130)).point(lambda level: level // 2), (x + 16, y + 19))
    pages[0].save("pale.pdf", save_all=True, append_images=pages[1:], quality=95)
    dixit("import", "pale.pdf")
    shapes = [card["width"] / card["height"] for card in cards_of(dixit, "pale")]
    assert shapes == pytest.approx([236 / 168] * 12, abs=0.02)


def test_a_flattened_page_among_the_cards_is_not_left_out_in_silence(dixit):
    pages = [page_of("ab"), put("a", (0, 0), A4), page_of("cd")]
    assert "page 2: no cards were told apart" in dixit("import", make_pdf(pages, ART), status=1).err


def test_a_gutter_is_not_taken_for_a_pale_edge(dixit):
    """Cards and gutters together are centred here, as a program does that adds a gutter to each card."""
    places = [(x, y) for y in (450, 100) for x in (82.5, 297.5)]
    dixit("import", flatten(make_pdf(["".join(map(put, "abcd", places))], ART)))
    assert_shows(dixit, "flat", list(ART.values()), within=3)
    assert [card["width"] / card["height"] for card in cards_of(dixit, "flat")] == pytest.approx([2 / 3] * 4, abs=0.01)

from pathlib import Path

import pikepdf
import pypdfium2
import pytest
from PIL import Image, ImageDraw

from tests.support.pdfs import CARD, PLACES, make_pdf, put, text
from tests.support.samples import assert_shows, cards_of, difference, encoded, picture, picture_folder, seen, write
from tests.support.sources import as_a_camera_stores


def shape(place, seed):
    """A card of vector art."""
    x, y = place
    return f"{seed / 5} 0.3 0.6 rg {x} {y} 200 300 re f 1 1 0 rg {x + 20} {y + 30 + 40 * seed} 90 90 re f "


FOUR = {key: picture(key) for key in "abcd"}


@pytest.mark.parametrize("in_form", [False, True])
def test_placed_pictures_come_out_as_they_are_in_reading_order(dixit, in_form):
    content = "".join(put(key, place) for key, place in reversed(list(zip("abcd", PLACES, strict=True))))
    frames = "".join(f"{x} {y} 200 300 re S " for x, y in PLACES)
    dixit("import", make_pdf([f"0.9 g 0 0 595 842 re f {content}{frames}"], FOUR, in_form=in_form))
    stored = [Path(card["image"]).read_bytes() for card in cards_of(dixit, "cards")]
    assert stored == [encoded(image, quality=90) for image in FOUR.values()]


def test_one_card_a_page_with_its_repeated_back(dixit):
    pages = [put(key, (0, 0)) for key in "adbdcd"]
    assert dixit("import", make_pdf(pages, FOUR, CARD), "--json").json["back"] == "cards.pdf#back"
    assert_shows(dixit, "cards", [FOUR[key] for key in "abc"])


def test_a_logo_and_a_page_of_rules_are_no_cards(dixit):
    logo = put("d", (480, 20), (80, 80))
    pages = ["BT /F 12 Tf 50 700 Td (The rules) Tj ET", put("a", PLACES[0]) + logo, put("b", PLACES[0]) + logo]
    assert "page 1" in dixit("import", make_pdf(pages, FOUR)).err
    assert_shows(dixit, "cards", [FOUR["a"], FOUR["b"]])


def test_a_deck_that_is_in_the_pdf_twice_is_kept_once(dixit):
    dixit("import", make_pdf([put("a", PLACES[0]) + put("b", PLACES[1])] * 2, FOUR))
    assert_shows(dixit, "cards", [FOUR["a"], FOUR["b"]])


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize(
    "matrix", ["200 0 0 300 150 200", "0 200 -300 0 450 200", "-200 0 0 300 350 200", "0 -200 -300 0 450 400"]
)
def test_a_picture_is_turned_as_the_page_shows_it(dixit, matrix, rotate):
    dixit("import", make_pdf([f"{matrix} cm /a Do"], FOUR, rotate=rotate))
    page = pypdfium2.PdfDocument("cards.pdf")[0].render().to_pil()
    assert_shows(dixit, "cards", [page.crop(page.point(lambda level: 255 * (level < 250)).getbbox())])
    assert cards_of(dixit, "cards")[0]["image"].endswith(".jpg")  # not rendered


def test_one_picture_clipped_twice_is_two_cards(dixit):
    sheet = Image.new("RGB", (400, 300))
    sheet.paste(FOUR["a"])
    sheet.paste(FOUR["b"], (200, 0))
    left = f"q 50 450 200 300 re W n {put('s', (50, 450), (400, 300))} Q "
    right = f"q 300 450 200 300 re W n {put('s', (100, 450), (400, 300))} Q"
    dixit("import", make_pdf([left + right], {"s": sheet}))
    assert_shows(dixit, "cards", [FOUR["a"], FOUR["b"]])


def test_layers_are_rendered_together(dixit):
    over = "0 g 70 470 160 60 re f "
    dixit(
        "import", make_pdf([put("a", PLACES[0]) + over + put("b", PLACES[1]) + put("c", (350, 600), (100, 100))], FOUR)
    )
    first, second = FOUR["a"].copy(), FOUR["b"].copy()
    first.paste("black", (20, 220, 180, 280))
    second.paste(FOUR["c"].resize((100, 100)), (50, 50))
    assert_shows(dixit, "cards", [first, second])


def test_a_decode_array_is_obeyed(dixit):
    dixit("import", make_pdf([put("a", PLACES[0])], FOUR, Decode=[1, 0] * 3))
    assert_shows(dixit, "cards", [FOUR["a"].point(lambda level: 255 - level)])


@pytest.mark.parametrize("one_a_page", [True, False])
def test_vector_cards_are_rendered_and_their_repeated_back_is_no_card(dixit, one_a_page):
    if one_a_page:
        make_pdf([shape((0, 0), seed) for seed in (0, 4, 1, 4, 2, 4)], {}, CARD)
    else:
        backs = "".join(shape((x + 0.37, y), 4) if x > 99 else shape((x, y), 4) for x, y in PLACES)
        make_pdf(["".join(map(shape, PLACES, range(3))), backs], {})
    dixit("import", "cards.pdf")
    expected = [Image.new("RGB", CARD, (51 * seed, 76, 153)) for seed in range(3)]
    for seed, image in enumerate(expected):
        image.paste("yellow", (20, 180 - 40 * seed, 110, 270 - 40 * seed))
    assert_shows(dixit, "cards", expected)
    assert cards_of(dixit, "cards")[0]["height"] == 1250  # 300 dpi


@pytest.mark.parametrize("flags", [[], ["--bleed", 3, "--backs", "short-edge", "--corners", 3], ["--paper", "a3"]])
def test_our_own_sheets_give_the_same_cards_back(dixit, flags):
    picture_folder("mine", 5)
    write("mine/6.jpg", as_a_camera_stores(picture(6), 7))
    picture(7, (300, 200)).save("mine/7.png")
    picture(8, (175, 300)).save("mine/8.jpg")
    dixit("import", "mine")
    dixit("export", "mine", "--out", "out", *flags)
    dixit("import", "out/sheets.pdf")
    for old, new in zip(cards_of(dixit, "mine"), cards_of(dixit, "sheets"), strict=True):
        assert seen(old["image"]).size == seen(new["image"]).size
        assert difference(seen(old["image"]), seen(new["image"])) == 0


def test_a_damaged_or_locked_pdf_is_named(dixit):
    assert "a damaged PDF" in dixit("import", write("cut.pdf", b"%PDF-1.7\nnothing"), status=1).err
    pikepdf.open(make_pdf([put("a", PLACES[0])], FOUR)).save(
        "locked.pdf", encryption=pikepdf.Encryption(user="x", owner="x")
    )
    assert "password" in dixit("import", "locked.pdf", status=1).err


def test_one_card_that_stands_twice_among_many_is_kept_once(dixit):
    images = {key: picture(key) for key in "abcdef"}
    assert "1 copy of" in dixit("import", make_pdf([put(key, (0, 0)) for key in "abccdef"], images, CARD)).err
    assert_shows(dixit, "cards", list(images.values()))


def test_shadows_are_no_part_of_the_cards(dixit):
    places = [(50, 450), (256, 450)]
    shadows = "".join(f"0.8 g {x - 12} {y - 16} 228 328 re f " for x, y in places)
    dixit("import", make_pdf([shadows + "".join(map(put, "ab", places))], FOUR), "--no-back")
    assert_shows(dixit, "cards", [FOUR["a"], FOUR["b"]], within=2)


def test_a_picture_that_cannot_be_decoded_is_damage_and_no_blank(dixit):
    whole = Path(make_pdf([put("a", PLACES[0])], FOUR)).read_bytes()
    for damaged in (b"/DCT\xdcecode", b"/DCTDecodo"):
        told = dixit("import", write("bad.pdf", whole.replace(b"/DCTDecode", damaged)), status=1).err
        assert "bad.pdf: a damaged PDF" in told


def test_transparent_round_corners_do_not_show_what_the_mask_hid(dixit):
    mask = Image.new("L", CARD)
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, 199, 299), 12, 255)
    art = Image.composite(Image.new("RGB", CARD, "teal"), Image.new("RGB", CARD, "red"), mask)
    art.paste("gold", (60, 60, 140, 140))
    with pikepdf.open(make_pdf([put("a", PLACES[0])], {"a": art})) as pdf:
        entries = {"Width": 200, "Height": 300, "BitsPerComponent": 8, "ColorSpace": pikepdf.Name.DeviceGray}
        soft_mask = pdf.make_stream(mask.tobytes(), Subtype=pikepdf.Name.Image, **entries)
        pdf.pages[0].Resources.XObject["/a"].SMask = soft_mask
        pdf.save("masked.pdf")
    dixit("import", "masked.pdf")
    card = seen(cards_of(dixit, "masked")[0]["image"])
    red, green, _ = card.getpixel((0, 0))
    assert card.size == CARD and red < 70 < green
    assert_shows(dixit, "masked", [art])


@pytest.mark.parametrize(
    ("pages", "keys"), [("2", "b"), ("3-", "cd"), ("4, 1", "ad"), ("1 – 2", "ab"), ("odd", "ac"), ("2-99", "bcd")]
)
def test_pages_picks_pages(dixit, pages, keys):
    dixit("import", make_pdf([put(key, (0, 0)) for key in "abcd"], FOUR, CARD), "--pages", pages)
    assert_shows(dixit, "cards", [FOUR[key] for key in keys])


@pytest.mark.parametrize("pages", ["0", "3-1", "two", "", "1-2-3", "5"])
def test_pages_that_make_no_sense_are_wrong_usage(dixit, pages):
    name = make_pdf([put(key, (0, 0)) for key in "abcd"], FOUR, CARD)
    assert "--pages" in dixit("import", name, "--pages", pages, status=2).err


def test_a_picture_with_too_many_pixels_is_refused_before_it_is_drawn(dixit):
    with pikepdf.open(make_pdf([put("a", PLACES[0])], FOUR)) as pdf:
        image = pdf.pages[0].Resources.XObject["/a"]
        image.Width = image.Height = 20_000
        pdf.save("huge.pdf")
    assert "megapixels" in dixit("import", "huge.pdf", status=1).err


def test_a_rendering_is_as_fine_as_the_picture_under_it(dixit):
    dixit("import", make_pdf([put("a", (0, 0)) + text("Title", 50, 50)], {"a": picture(1, (1200, 1800))}, CARD))
    assert cards_of(dixit, "cards")[0]["height"] == 1800


def test_a_row_that_is_a_little_uneven_is_read_from_the_left(dixit):
    dixit("import", make_pdf([put("a", (50, 450)) + put("b", (300, 465))], FOUR))
    assert_shows(dixit, "cards", [FOUR["a"], FOUR["b"]])

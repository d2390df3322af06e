from pathlib import Path

import pypdfium2
import pytest
from PIL import Image, ImageColor, ImageDraw

from dixit_cards.importer.preview import Role
from dixit_cards.proofs import marked_page
from tests.support.pdfs import make_pdf, page_of, text
from tests.support.samples import picture, seen
from tests.support.sources import as_a_camera_stores, sheet

GREY = {key: picture(key).convert("L").convert("RGB") for key in "abcX"}


def bounds_of(role, image):
    """Where the role's colour is, as shares of the picture."""
    colour = ImageColor.getrgb(role.value)
    mask = Image.new("1", image.size)
    mask.putdata([pixel == colour for pixel in image.get_flattened_data()])
    found = mask.getbbox()
    return found and [side / length for side, length in zip(found, image.size * 2, strict=True)]


def test_cards_backs_and_a_page_without_cards_are_marked_and_nothing_is_stored(dixit):
    name = make_pdf([page_of("abca"), page_of("XXXX"), text("Rules", 50, 700)], GREY)
    dixit("import", name, "--preview", "cuts.png")
    image = seen("cuts.png")
    cards, backs, left_out = (bounds_of(role, image) for role in Role)
    assert cards[2] < backs[0] < backs[2] < left_out[0]
    assert not Path("decks").exists()


def test_the_outlines_lie_on_the_cells_of_a_sheet_that_a_camera_turned(dixit):
    upright = Image.open(sheet([GREY["a"], GREY["b"]], 2, 1, margin=100, gutter=30))
    Path("photo.jpg").write_bytes(as_a_camera_stores(upright, 6))
    dixit("import", "photo.jpg", "--grid", "2x1", "--preview", "cuts.png")
    assert bounds_of(Role.CARD, seen("cuts.png")) == pytest.approx([0.17, 0.23, 0.83, 0.79], abs=0.02)


def test_the_numbers_are_those_of_the_set_though_a_picture_comes_twice(dixit, monkeypatch):
    labels = []
    monkeypatch.setattr(ImageDraw.ImageDraw, "text", lambda _, place, label, *style, **more: labels.append(label))
    for folder, key in zip(("one", "two", "three"), "aab", strict=True):
        Path(folder).mkdir()
        GREY[key].save(f"{folder}/{'copy' if folder == 'two' else 'card'}.png")
    dixit("import", "one/card.png", "two/copy.png", "three/card.png", "--name", "cards", "--preview", "cuts.png")
    assert [label for label in labels if not label.endswith(".png")] == ["1", "not added", "2 (#3)"]


def test_the_preview_is_drawn_and_named_if_no_card_is_found(dixit):
    result = dixit("import", make_pdf([text("Rules", 50, 700)], GREY), "--preview", "cuts.png", status=1)
    assert "cuts.png shows what was read" in result.err
    assert bounds_of(Role.LEFT_OUT, seen("cuts.png"))


def test_a_pdf_preview_has_a_page_for_each(dixit):
    dixit("import", make_pdf([page_of("ab"), page_of("c"), page_of("X")], GREY), "--preview", "cuts.pdf")
    pages = pypdfium2.PdfDocument("cuts.pdf")
    assert len(pages) == 3 and pages[2].render().to_pil().convert("L").getextrema()[0] < 100


def test_many_pages_are_drawn_smaller(dixit, monkeypatch):
    monkeypatch.setattr(marked_page, "_MOST_PIXELS", 500_000)
    dixit("import", make_pdf([page_of("ab")] * 9, GREY), "--preview", "cuts.jpg")
    width, height = seen("cuts.jpg").size
    assert width * height < 700_000

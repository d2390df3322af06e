"""dixit style, and how exports start from it."""

import shutil
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from dixit_cards.printing.style import parse_options
from tests.support.docs import ROOT
from tests.support.paper import hue, marked_card, marked_set
from tests.support.samples import seen, snapshot, write

FLAGS = ["--border", 3, "--border-colour", "navy", "--ids", "--card-size", "mini", "--back", "photo.png"]


@pytest.fixture(autouse=True)
def mine(dixit):
    marked_set(dixit, "mine", [1, 2])
    exif = Image.Exif()
    exif[0x8825] = {0x12: "MY-HOME"}
    marked_card(hue(9)).save("photo.png", exif=exif)


def style(dixit, name="mine", *more):
    return dixit("style", name, "--json", *more).json["style"]


@pytest.mark.parametrize(
    ("flags", "made"), [([], "sheets.pdf"), (["--for", "shop"], "shop"), (["--preview", "OUT/look.png"], "look.png")]
)
def test_a_style_gives_what_its_flags_give_even_once_the_backs_file_is_gone(dixit, flags, made):
    def export(out, *more):
        dixit("export", "mine", "--out", out, *(flag.replace("OUT", out) for flag in flags), *more)
        return {name: content for name, content in snapshot(out).items() if name.startswith(made)}

    typed = export("typed", *FLAGS)
    dixit("style", "mine", *FLAGS)
    Path("photo.png").unlink()
    assert export("styled") == typed != {}


def test_a_flag_overrides_the_style_for_one_run(dixit):
    dixit("style", "mine", "--border", 3, "--ids", "--back-text", "Ours")
    assert dixit("export", "mine", "--border", 0, "--no-ids", "--backs", "none", "--json").json["pages"] == 1
    assert seen("mine-export/cards/mine-001.png") == marked_card(hue(1))
    assert dixit("export", "mine", "--json").json["pages"] == 2
    dixit("export", "mine", "--back", "plain")
    assert not Path("mine-export/backs").exists()


def test_a_shops_product_overrides_the_styles_size_and_corners(dixit):
    dixit("style", "mine", "--card-size", "poker", "--corners", 3, "--bleed", 1, "--paper", "letter")
    result = dixit("export", "mine", "--shop", "tgc-tarot", "--only", 1)
    assert "900 x 1500 pixels" in result.out and "no effect" not in result.err


def test_flags_add_up_and_each_change_can_be_undone(dixit):
    assert "has no style" in dixit("style", "mine").out
    dixit("style", "mine", "--border", "0.3cm")
    dixit("style", "mine", "--paper", "letter")
    dixit("style", "mine", "--paper", "letter")
    assert "--border 3\n  --paper letter" in dixit("style", "mine").out
    assert style(dixit, "mine", "--reset") == {}
    for before in ({"border": "3", "paper": "letter"}, {"border": "3"}, {}):
        dixit("undo")
        assert style(dixit) == before


@pytest.mark.parametrize("name", ["mine", "deck"])
def test_a_style_follows_a_rename_and_goes_with_its_deck(dixit, name):
    if name == "deck":
        dixit("merge", "dixit", "mine", "--name", "deck")
    keys = style(dixit, name, *FLAGS).keys()
    dixit("rename", name, "ours")
    assert style(dixit, "ours").keys() == keys
    dixit("remove", "ours", "--yes")
    assert snapshot("decks/styles") == {}
    dixit("undo")
    dixit("undo")
    assert style(dixit, name).keys() == keys


def test_a_style_travels_without_the_paper_or_anything_private(dixit):
    dixit("style", "mine", *FLAGS, "--paper", "letter")
    dixit("export", "mine", "--for", "share")
    with zipfile.ZipFile("mine-export/mine.zip") as file:
        stored = [*map(file.read, file.namelist()), *snapshot("decks/styles").values()]
    assert not [content for content in stored if b"MY-HOME" in content or str(Path.cwd()).encode() in content]
    dixit("import", "mine-export/mine.zip", "--library", "friend", "--name", "theirs")
    theirs = style(dixit, "theirs", "--library", "friend")
    assert theirs.keys() == style(dixit).keys() - {"paper"} and seen(theirs["back"]) == marked_card(hue(9))
    dixit("style", "theirs", "--library", "friend", "--border", 1)
    dixit("import", "mine-export/mine.zip", "--library", "friend", "--name", "theirs")
    assert style(dixit, "theirs", "--library", "friend")["border"] == "1"


def test_a_reprint_keeps_the_boxs_look_and_a_full_export_takes_the_new_style(dixit):
    dixit("export", "mine", "--back", "photo.png")
    dixit("export", "mine", "--for", "tts")
    Path("photo.png").unlink()
    dixit("style", "mine", "--border", 3, "--paper", "letter")
    result = dixit("export", "mine", "--only", 1)
    assert "style has changed" in result.err and "215.9 x 279.4" in result.out
    assert seen("mine-export/cards/mine-001.png") == marked_card(hue(1))
    assert seen("mine-export/backs/back.png") == marked_card(hue(9))
    assert "--border 3" in dixit("export", "mine").out
    assert dixit("import", "mine-export", "--name", "again", "--json").json["cards"] == 2


def test_a_recipe_outside_the_library_does_not_take_the_style_of_its_namesake(dixit):
    dixit("merge", "dixit", "mine", "--name", "deck")
    dixit("style", "deck", "--border", 3)
    shutil.copy("decks/deck.yaml", "deck.yaml")
    assert "--border" in dixit("export", "decks/deck.yaml").out
    assert "--border" not in dixit("export", "./deck.yaml").out


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--border", 30], "from 0 to 20 mm"), (["--back-text", "W" * 60], "too long"), (["--back", "gone"], "no such")],
)
def test_a_style_that_no_export_could_make_is_not_stored(dixit, flags, message):
    assert message in dixit("style", "mine", *flags, status=None).err
    assert style(dixit) == {}


@pytest.mark.parametrize(
    ("line", "mend"),
    [("border: wide", "--border=2"), ("back: ../../../photo.png", "--back=plain"), ("x: 1", "--reset")],
)
def test_a_damaged_style_names_its_line_and_can_be_mended(dixit, line, mend):
    write("decks/styles/mine/style.yaml", f"format: dixit-style/1\n{line}\n")
    assert "style.yaml:2" in dixit("export", "mine", status=1).err
    dixit("style", "mine", mend)
    dixit("export", "mine")


def test_a_stored_style_opens_whole(dixit):
    shutil.copytree(ROOT / "tests/stored/3/printing/styles", "decks/styles")
    stored = style(dixit)
    assert Path(stored.pop("back")).is_file()
    assert stored == {"border": "3", "border_colour": "#000080", "ids": "yes", "back_text": "Zoë", "paper": "letter"}


@given(st.floats(1, 40), st.floats(1, 40), st.floats(0, 0.7), st.booleans(), st.text())
def test_options_are_read_back_as_they_were_typed(width, height, border, ids, words):
    size, length = f"{width:.4f}x{height:.4f}in", f"{border:.5f}in"
    typed = parse_options({"card_size": size, "border": length, "ids": ids, "back_text": words})
    assert parse_options(typed.words()) == typed


def test_a_stored_share_file_brings_its_style(dixit):
    dixit("import", ROOT / "tests/stored/3/shared/styled.zip", "--library", "friend")
    assert style(dixit, "mine", "--library", "friend")["back_text"] == "Zoë"

"""Crops, borders, carried bleed and previews: the same on every target."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from dixit_cards.geometry import Size
from dixit_cards.pictures.fit import Artwork, CardSpec, Fit, fit_picture
from tests.support.paper import hue, marked_set, render
from tests.support.samples import difference, encoded, picture, seen, snapshot, write

NAVY = (0, 0, 128)


def sheet(dixit, name, *flags, size=(80, 120), bleed=0, page=0):
    """One card with its bleed, on paper of just that size."""
    paper, card = (f"{size[0] + more}x{size[1] + more}" for more in (2 * bleed, 0))
    dixit(
        "export", name, "--out", "out", "--paper", paper, "--card-size", card, "--margin", 0, "--bleed", bleed, *flags
    )
    return render("out/sheets.pdf", page, 5)


def shop(dixit, name, *flags, size=(80, 120), bleed=0, page=0):
    card = f"{size[0]}x{size[1]}"
    dixit("export", name, "--out", "out", "--for", "shop", "--dpi", 127, "--card-size", card, "--bleed", bleed, *flags)
    return seen([path for path in sorted(Path("out/shop").iterdir()) if path.stem != "back"][page])


ON_PAPER = pytest.mark.parametrize("made", [sheet, shop])


def in_manifest(number=0):
    return seen(sorted(Path("out/cards").iterdir())[number])


def is_all(image, colour):
    return np.abs(np.asarray(image).astype(int) - colour).max() <= 12


@pytest.fixture
def photo(dixit):
    """A wide picture, cropped to its middle at 5 pixels to the millimetre."""
    write("photo/1.png", encoded(wide := picture(1, (1600, 1200)), "PNG"))
    dixit("import", "photo")
    dixit("crop", "photo", "--focus", "50,50", "--zoom", 2)
    return wide


@ON_PAPER
def test_a_crop_is_upright_and_its_bleed_is_the_picture_beyond_it(dixit, photo, made):
    assert difference(made(dixit, "photo", bleed=10), photo.crop((550, 250, 1050, 950))) < 2
    assert difference(in_manifest(), photo.crop((600, 300, 1000, 900))) < 2


@ON_PAPER
def test_a_crop_adapts_to_the_card_size(dixit, photo, made):
    assert difference(made(dixit, "photo", size=(120, 120)), photo.crop((500, 300, 1100, 900))) < 2


def test_tabletop_simulator_shows_the_crop(dixit, photo):
    (path,) = dixit("export", "photo", "--out", "out", "--for", "tts", "--json").json["sheets"]
    image = seen(path)
    assert difference(image.crop((0, 0, image.width // 2, image.height // 2)), photo.crop((600, 300, 1000, 900))) < 2


@ON_PAPER
@pytest.mark.parametrize("crop", [["--reset"], ["--focus", "50,50"]])
def test_a_border_frames_the_whole_picture_and_runs_into_the_bleed(dixit, made, crop):
    write("mine/1.png", encoded(picture(1, (800, 1200)), "PNG"))
    dixit("import", "mine")
    dixit("crop", "mine", *crop)
    card = made(dixit, "mine", "--border", 6, "--border-colour", "Navy", bleed=2)
    assert difference(card.crop((40, 40, 380, 580)), ImageOps.fit(picture(1, (800, 1200)), (340, 540))) < 2
    assert all(is_all(card.rotate(angle, expand=True).crop((0, 0, 31, 400)), NAVY) for angle in (0, 90, 180, 270))
    assert difference(in_manifest(), ImageOps.crop(card, 10)) < 3


@given(st.integers(1, 3000), st.integers(1, 3000), st.sampled_from(Fit), st.integers(1, 20), st.integers(0, 5))
def test_a_picture_stays_inside_its_border_and_is_never_stretched(width, height, fit, border, has_bleed):
    spec = CardSpec(Size(80, 120), fit, bleed_mm=3, border_mm=border)
    fitting = fit_picture(Artwork(Size(width, height), has_bleed), spec)
    assert fitting.art.window.overlap(spec.inside_border) == fitting.art.window
    assert fitting.art.picture.width / fitting.art.picture.height == pytest.approx(width / height)
    assert fitting.has_bars or fitting.art.window == pytest.approx(spec.inside_border)


@pytest.mark.parametrize("flags", [["--border", 21], ["--border-colour", "nvy"], ["--border-colour", "300,0,0"]])
def test_a_border_that_makes_no_sense_is_wrong_usage(dixit, flags):
    assert flags[0] in dixit("export", "dixit", "--out", "out", *flags, status=2).err


@ON_PAPER
def test_each_set_of_a_deck_keeps_its_own_bleed(dixit, made):
    write("bled/1.png", encoded(ImageOps.expand(picture(1, (400, 600)), 15, "magenta"), "PNG"))
    write("plain/1.png", encoded(picture(2, (400, 600)), "PNG"))
    dixit("import", "bled", "--has-bleed", 3)
    dixit("import", "plain")
    dixit("merge", "bled", "plain", "--name", "both")
    for page in (0, 1):
        assert difference(made(dixit, "both", page=page), picture(page + 1, (400, 600))) < 2
        assert difference(in_manifest(page), picture(page + 1, (400, 600))) < 2
    assert "those of plain too" in dixit("export", "both", "--out", "out", "--has-bleed", 3).err


@ON_PAPER
@pytest.mark.parametrize("is_wide", [False, True])
def test_a_scanners_white_stripe_is_neither_on_the_card_nor_in_its_bleed(dixit, made, is_wide):
    scan = Image.new("RGB", (800, 1200), "white")
    scan.paste(hue(8), (7, 0, 800, 1195))
    write("scan/1.png", encoded(scan.rotate(90, expand=True) if is_wide else scan, "PNG"))
    dixit("import", "scan")
    assert is_all(made(dixit, "scan", bleed=1), hue(8))  # a wider bleed has cut marks in it
    assert is_all(made(dixit, "scan", "--rim", 0).crop((0, 0, 2, 500)), (255, 255, 255))


@pytest.mark.parametrize("flags", [[], ["--fit", "whole"], ["--for", "tts"], ["--shop", "tgc-jumbo"]])
def test_bars_are_always_warned_of(dixit, flags):
    marked_set(dixit, "mine", [1], size=(300, 400))
    assert "bars fill the rest of 1 card" in dixit("export", "mine", "--out", "out", *flags).err
    dixit("crop", "mine", "--whole")
    assert "bars" not in dixit("export", "mine", "--out", "out", *flags).err


def test_a_shops_card_has_round_corners_when_asked(dixit):
    marked_set(dixit, "mine", [1])
    card = shop(dixit, "mine", "--corners", 8)
    assert is_all(card.crop((0, 0, 7, 7)), (255, 255, 255)) and is_all(card.crop((48, 0, 350, 8)), hue(1))


def test_a_preview_shows_the_cut_card_and_the_safe_zone_and_exports_nothing(dixit, photo):
    before = snapshot(".")
    report = dixit("export", "photo", "--preview", "look.png", "--bleed", 10, "--json").json
    assert (report["preview"], report["manifest"], report["printed"]) == ("look.png", None, 0)
    assert snapshot(".").keys() - before.keys() == {"look.png"}
    preview = seen("look.png")
    ys, xs = np.nonzero((np.asarray(preview)[100:] != 255).any(axis=2))
    top = 100 + ys[xs == xs.min()].min()
    top = next(y for y in range(top, 0, -1) if preview.getpixel((xs.min(), y - 1)) == (255, 255, 255))
    card = preview.crop((xs.min(), top, xs.min() + 280, top + 420))
    assert difference(card, photo.crop((600, 300, 1000, 900))) < 4
    assert {colour for _, colour in card.crop((11, 20, 12, 400)).getcolors()} == {(0, 0, 0), (255, 255, 255)}
    dixit("export", "photo", "--preview", "look.png")  # our own drawing is replaced


def test_a_preview_can_come_with_the_export(dixit, photo):
    dixit("export", "photo", "--out", "out", "--preview", "out/look.jpg", "--shop", "tgc-tarot")
    assert seen("out/look.jpg").width > 400 and Path("out/shop/photo-001.jpg").exists()
    assert "look.jpg" not in json.loads(Path("out/.dixit-export.json").read_text())["files"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--preview", "look.txt"], "--preview takes"),
        (["--preview", "look.png", "--changed"], "--out DIR"),
        (["--preview", "out/sheets.pdf", "--out", "out"], "the export itself"),
    ],
)
def test_a_preview_or_an_export_needs_its_own_place(dixit, photo, flags, message):
    assert message in dixit("export", "photo", *flags, status=2).err
    assert not Path("out").exists()

"""What is slow to get from a picture is made once, and the cache never changes a result."""

import shutil
from pathlib import Path

import pytest
from PIL import Image, ImageFile, ImageOps

from dixit_cards.cards import Card, Picture
from dixit_cards.pictures.rendering import card_image
from dixit_cards.storage.cache import cache_folder
from tests.support.samples import difference, encoded, picture, snapshot, write
from tests.support.sources import as_a_camera_stores

LARGE = (1700, 2400)  # just over 4 megapixels


@pytest.fixture
def decoded_sizes(monkeypatch):
    """The size of every picture file that gets decoded."""
    sizes, load = [], ImageFile.ImageFile.load

    def noting(image):
        if image.tile:
            sizes.append(image.size)
        return load(image)

    monkeypatch.setattr(ImageFile.ImageFile, "load", noting)
    return sizes


def scans(dixit, size):
    for number in (1, 2):
        art = picture(number, (size[0] // 10, size[1] // 10)).point(lambda level: level * 0.6).resize(size)
        write(f"scans/{number}.jpg", encoded(ImageOps.expand(art, size[0] // 120, "white")))
    dixit("import", "scans")


def test_a_rim_and_the_colour_of_bars_are_measured_once_wherever_the_picture_lies(dixit, decoded_sizes):
    scans(dixit, (350, 600))
    decoded_sizes.clear()
    assert "bars" in dixit("export", "scans", "--out", "first").err and decoded_sizes
    shutil.copytree("decks", "elsewhere", copy_function=shutil.copyfile)
    decoded_sizes.clear()
    dixit("--library", "elsewhere", "export", "scans", "--out", "second")
    assert decoded_sizes == []
    assert Path("first/sheets.pdf").read_bytes() == Path("second/sheets.pdf").read_bytes()


def test_an_export_decodes_only_the_photo_whose_crop_changed_and_a_preview_only_small_copies(dixit, decoded_sizes):
    scans(dixit, LARGE)
    dixit("export", "scans", "--out", "out")
    decoded_sizes.clear()
    dixit("export", "scans", "--preview", "look.jpg")
    assert max(map(min, decoded_sizes)) < 500
    dixit("crop", "scans", 1, "--zoom", 1.2)
    decoded_sizes.clear()
    dixit("export", "scans", "--out", "out")
    assert len(decoded_sizes) == 1


def test_a_contact_sheet_needs_only_the_small_copies_that_import_made(dixit, decoded_sizes):
    scans(dixit, LARGE)
    decoded_sizes.clear()
    dixit("show", "scans", "--sheet", "all.jpg")
    assert len(list(cache_folder().glob("small/*"))) == len(decoded_sizes) == 2


def test_results_are_the_same_whatever_the_cache_holds(dixit):
    scans(dixit, LARGE)
    dixit("crop", "scans", 1, "--zoom", 3)

    def made(*steps):
        shutil.rmtree("out", ignore_errors=True)
        for flags in steps:
            dixit("export", "scans", "--bleed", 2, *flags)
        shutil.rmtree(cache_folder())
        return snapshot("out")

    export, preview = ["--out", "out"], ["--preview", "out/look.png"]
    with_what_import_left = made(export, preview)
    assert with_what_import_left == made(export, preview) == made(preview, preview, export, export)


@pytest.mark.parametrize("within", [(100, 150), (400, 600), (1000, 1500)])
def test_a_screen_shows_a_large_photo_upright_and_as_it_is_now(within):
    card = Card("a", Picture(Path("a.jpg"), sha256="as it was once"))
    for seed in (1, 2):
        art = picture(seed, (170, 240)).resize(LARGE, Image.Resampling.BILINEAR)
        write("a.jpg", as_a_camera_stores(art, 6))
        assert difference(card_image(card, within), art) < 1.5

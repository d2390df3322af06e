from pathlib import Path

import pytest
from PIL import Image

from dixit_cards.library.setfile import read_set
from dixit_cards.pictures.looks import describe
from tests.support.samples import encoded, write


def bands(*colours):
    """Six bands of the same height."""
    image = Image.new("RGB", (120, 180))
    for index, colour in enumerate(colours):
        image.paste(colour, (0, index * 30, 120, 180))
    return image


@pytest.mark.parametrize(
    ("image", "words"),
    [
        (bands((10, 20, 90)), "blue dark cold calm"),
        (bands((250, 220, 30)), "yellow bright vivid warm cheerful calm"),
        (bands((110, 65, 25)), "brown dark warm calm"),
        (bands((250, 190, 190)), "pink bright pale warm calm"),
        (bands((90, 90, 90)), "grey gloomy calm"),
        (bands("white", "white", "black"), "black white gloomy dramatic"),
        (bands("grey", (200, 30, 30), (30, 160, 30)), "green red vivid calm"),
    ],
)
def test_colours_come_largest_first_and_then_the_moods(image, words):
    assert " ".join(describe(image)) == words


def test_an_imported_card_has_its_looks(dixit):
    dixit("import", write("night.png", encoded(bands((10, 20, 90)), "PNG")))
    assert read_set(Path("decks/sets/night"), "night").cards[0].looks == ("blue", "dark", "cold", "calm")

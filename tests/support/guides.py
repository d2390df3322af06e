"""The files that the guides start from. The demo's paintings stand in for cards, photos and drawings."""

from pathlib import Path

from PIL import Image

from dixit_cards.demo.scenes import draw_card
from tests.support.tabletop import Scene, photograph

WIDTH_PX = 480


def _save(image, name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    image.save(name, quality=92)


def family_photos():
    """Two in three are wider than high, and none has a card's shape."""
    for number in range(1, 25):
        painting = draw_card("reverie", number, WIDTH_PX)
        band, size = ((0, 170, 480, 530), (1600, 1200)) if number % 3 else ((0, 40, 480, 680), (1200, 1600))
        _save(painting.resize(size, Image.Resampling.BICUBIC, band), f"holiday/IMG_{4100 + number}.jpg")


def first_drawings():
    for number in range(1, 41):
        _save(draw_card("nocturne", number, WIDTH_PX), f"art/draft-{number}.jpg")


def second_drawings():
    """Two are redrawn, one is dropped and one is new."""
    for number, painting in ((7, 41), (12, 42), (41, 43)):
        _save(draw_card("nocturne", painting, WIDTH_PX), f"art/draft-{number}.jpg")
    Path("art/draft-30.jpg").unlink()


def photos_of_a_box():
    """Seven photos of twelve cards on a wooden table."""
    for photo in range(7):
        cards = [draw_card("reverie", 12 * photo + place, WIDTH_PX) for place in range(1, 13)]
        _save(photograph(cards, Scene(), photo)[0], f"photos/IMG_{5101 + photo}.jpg")


def photo_after_the_game():
    """Five cards of the photographed box, among three of a box that has no pictures in the library."""
    sets = ["reverie", "nocturne", "reverie", "reverie", "nocturne", "reverie", "nocturne", "reverie"]
    cards = [draw_card(name, 3 + 9 * place, WIDTH_PX) for place, name in enumerate(sets)]
    _save(photograph(cards, Scene(table="felt", size=(2000, 1500)), 9)[0], "table.jpg")

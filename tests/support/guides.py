"""The files that the guides start from. The demo's paintings stand in for cards, photos and drawings."""

from pathlib import Path

from PIL import Image

from dixit_cards.demo.art import draw_card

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

"""From a card to the pixels that it shows. Every sheet, screen and bot gets them here, so they all agree."""

from PIL import Image

from dixit_cards.cards import Card
from dixit_cards.errors import DixitError
from dixit_cards.pictures.decoding import opened, reduced
from dixit_cards.pictures.formats import PictureError


def card_image(card: Card, within: tuple[int, int] | None = None) -> Image.Image:
    """The card as it looks, upright and in RGB. It is shrunk to fit `within`, if that is given."""
    if card.picture is None:
        raise DixitError(f"{card.id} has no picture.")
    try:
        with opened(card.picture.path) as image:
            upright = reduced(image, min(within or image.size))
    except (PictureError, FileNotFoundError):
        raise DixitError(f"{card.picture.path} is missing or damaged. `dixit verify` lists such pictures.") from None
    if within:
        upright.thumbnail(within, Image.Resampling.LANCZOS)
    return upright

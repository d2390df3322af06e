"""How well a picture suits a card."""

from dixit_cards.geometry import MM_PER_INCH

GOOD_DPI = 150


def is_sideways(picture: tuple[float, float], card: tuple[float, float]) -> bool:
    return (picture[0] - picture[1]) * (card[0] - card[1]) < 0


def crop_share(picture: tuple[float, float], card: tuple[float, float]) -> float:
    """The share of a picture that is lost if it fills the card, turned if that suits it."""
    ratio = (min(picture) / max(picture)) / (min(card) / max(card))
    return 1 - min(ratio, 1 / ratio)


def fills_card(picture: tuple[float, float], card: tuple[float, float]) -> bool:
    """Whether filling the card crops only a little: 3 mm from each end of a Dixit card at most."""
    return crop_share(picture, card) <= 0.05


def printed_dpi(picture: tuple[float, float], card_mm: tuple[float, float]) -> float:
    """The resolution at which a picture is printed, if nobody asks for another fit."""
    both = min(picture) / min(card_mm), max(picture) / max(card_mm)
    return (min(both) if fills_card(picture, card_mm) else max(both)) * MM_PER_INCH

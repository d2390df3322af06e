"""How well a picture suits a card. Each size is a width and a height."""

from dixit_cards.geometry import MM_PER_INCH, Size

GOOD_DPI = 150
_UNNOTICED_SHARE = 0.05  # 3 mm from each end of a Dixit card


def is_sideways(picture: tuple[float, float], card: tuple[float, float]) -> bool:
    """Whether one is wider than high and the other higher than wide. A square suits both."""
    one, other = Size(*picture), Size(*card)
    if one.width > one.height:
        return other.width < other.height
    return one.width < one.height and other.width > other.height


def crop_share(picture: tuple[float, float], card: tuple[float, float]) -> float:
    """The share of a picture that is lost if it fills the card, turned if that suits it."""
    ratio = (min(picture) / max(picture)) / (min(card) / max(card))
    return 1 - min(ratio, 1 / ratio)


def fills_card(picture: tuple[float, float], card: tuple[float, float]) -> bool:
    """Whether the picture can fill the card and lose so little that nobody minds."""
    return crop_share(picture, card) <= _UNNOTICED_SHARE


def printed_dpi(picture: tuple[float, float], card_mm: tuple[float, float]) -> float:
    """The resolution at which a picture with no crop is printed, if nobody asks for another fit."""
    pixels_per_mm = (min(picture) / min(card_mm), max(picture) / max(card_mm))
    return (min(pixels_per_mm) if fills_card(picture, card_mm) else max(pixels_per_mm)) * MM_PER_INCH

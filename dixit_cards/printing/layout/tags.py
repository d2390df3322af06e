"""Where a card's id is printed: on a white tag in the bottom left corner of the safe zone."""

from dixit_cards.geometry import Rect
from dixit_cards.printing.layout.fitting import CardSpec

TAG_TEXT_MM = 2.5
TAG_INSET_MM = 0.9  # from the tag's edge to the words

_TAG_HEIGHT_MM = 3.5


def longest_tag_mm(spec: CardSpec) -> float:
    """The room for the words."""
    return spec.size.width - 2 * (spec.safe_mm + TAG_INSET_MM)


def id_tag(spec: CardSpec, words_mm: float) -> Rect:
    width = words_mm + 2 * TAG_INSET_MM
    left, bottom = spec.safe_mm, spec.size.height - spec.safe_mm
    return Rect(left, bottom - _TAG_HEIGHT_MM, left + width, bottom)

"""Cutting a photo or scan into its cards, with a word on whatever is doubtful."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from dixit_cards.intake.cutting.photos.doubts import LAY_APART, Advice, doubts, why_left_over
from dixit_cards.intake.cutting.photos.finding import find_cards
from dixit_cards.intake.cutting.photos.finishing import card_pictures
from dixit_cards.intake.cutting.photos.quads import Array, Quad
from dixit_cards.intake.found import Found, Remark, Skipped, Why, Yielded
from dixit_cards.pictures.orientation import turned
from dixit_cards.text import counted

_ADVICE = Advice(
    see_cuts="--preview FILE shows the cuts",
    if_one_card="If the picture is one card already, leave out --scan",
    if_sheet="If it is a sheet, use --grid COLSxROWS",
)
_BAND_ROWS = 256


def pixels_of(image: Image.Image) -> Array:
    """In RGB. Copying a band at a time needs half the memory that `np.asarray` does."""
    pixels = np.empty((image.height, image.width, 3), np.uint8)
    for top in range(0, image.height, _BAND_ROWS):
        band = image.crop((0, top, image.width, min(top + _BAND_ROWS, image.height)))
        pixels[top : top + _BAND_ROWS] = np.asarray(band.convert("RGB"))
    return pixels


def _outline(quad: Quad) -> tuple[tuple[float, float], ...]:
    return tuple((float(x), float(y)) for x, y in quad)


def cut_scan(name: str, image: Image.Image, lossy: bool) -> Iterator[Yielded]:
    pixels = pixels_of(image)
    findings = find_cards(pixels)
    if not findings.cards:
        yield Skipped(name, f"no card found on it. {LAY_APART}. {_ADVICE.if_one_card}", Why.NO_CARD)
        return
    for doubt in doubts(name, findings, pixels.shape, _ADVICE):
        yield Remark(doubt)
    if sideways := sum(card.lies_sideways for card in findings.cards):
        mend = "`dixit rotate SET CARDS --by 180` turns them"
        yield Remark(f"{name}: {counted(sideways, 'card')} lay sideways and may be upside down. {mend}.")
    for shape, reason in zip(findings.left_over, why_left_over(findings, pixels.shape, _ADVICE), strict=True):
        yield Skipped(name, reason, Why.LEFT_OUT, outline=_outline(shape))
    pictures = card_pictures(pixels, findings.cards)
    for number, (card, picture) in enumerate(zip(findings.cards, pictures, strict=True), 1):
        upright = turned(picture, 1) if card.lies_sideways else picture
        yield Found(f"{name}#{number}", upright, lossy, outline=_outline(card.corners))

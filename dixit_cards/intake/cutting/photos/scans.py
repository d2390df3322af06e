"""Cutting a photo or scan into its cards, with a word on whatever is doubtful."""

from collections.abc import Callable, Iterator

import numpy as np
from PIL import Image

from dixit_cards.intake.cutting.photos import quads
from dixit_cards.intake.cutting.photos.finding import Findings, SeenCard, find_cards
from dixit_cards.intake.cutting.photos.finishing import card_pictures
from dixit_cards.intake.cutting.photos.quads import Array, Quad
from dixit_cards.intake.found import Found, Remark, Skipped, Why, Yielded
from dixit_cards.pictures.orientation import turned
from dixit_cards.text import counted, listed

LAY_APART = "Lay the cards a few millimetres apart, on a plain background that differs from their edges"
_SEE_CUTS = "--preview FILE shows the cuts"
_WITHOUT_SCAN = "If the picture is one card already, leave out --scan"

_WHOLE_PHOTO = 0.8  # of its area
_USUAL_SHAPES = (1.35, 1.9)  # the long side in short sides. Two Dixit cards side by side make 1.33
_STEEP_DEGREES = 38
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


def _doubts(findings: Findings, photo_shape: tuple[int, ...]) -> Iterator[str]:
    def which(is_meant: Callable[[SeenCard], object]) -> str:
        numbers = [str(number) for number, card in enumerate(findings.cards, 1) if is_meant(card)]
        return f"number {listed(numbers)} on it" if numbers else ""

    if which(lambda card: quads.area(card.corners) > _WHOLE_PHOTO * photo_shape[0] * photo_shape[1]):
        yield f"its one card is nearly the whole picture. {_WITHOUT_SCAN}; if it is a sheet, use --grid COLSxROWS."
    elif numbers := which(lambda card: quads.on_frame(card.corners, photo_shape).any()):
        yield f"cards that reach the picture's edge may be cut off: {numbers}. Leave room round the cards."
    if numbers := which(lambda card: not card.has_usual_size):
        yield f"the cards are of unlike sizes: {numbers} may be something else. {_SEE_CUTS}."
    if numbers := which(lambda card: not _USUAL_SHAPES[0] < card.shape < _USUAL_SHAPES[1]):
        yield f"an odd shape for a card: {numbers}. Part of a card, or two cards that touch? {_SEE_CUTS}."
    if numbers := which(lambda card: not card.is_clear):
        yield f"edges that are hard to see may be cut wrongly: {numbers}. {_SEE_CUTS}. {LAY_APART}."
    if findings.tilt_degrees > _STEEP_DEGREES:
        yield "it was taken at a steep angle, so the cards may come out stretched. Hold the camera above them."
    if sideways := sum(card.lies_sideways for card in findings.cards):
        mend = "`dixit rotate SET CARDS --by 180` turns them"
        yield f"{counted(sideways, 'card')} lay sideways and may be upside down. {mend}."


def cut_scan(name: str, image: Image.Image, lossy: bool) -> Iterator[Yielded]:
    pixels = pixels_of(image)
    findings = find_cards(pixels)
    if not findings.cards:
        yield Skipped(name, f"no card found on it. {LAY_APART}. {_WITHOUT_SCAN}", Why.NO_CARD)
        return
    for doubt in _doubts(findings, pixels.shape):
        yield Remark(f"{name}: {doubt}")
    for shape in findings.left_over:
        reason = f"something with no clear outline, perhaps cards that touch or overlap. {_SEE_CUTS}. {LAY_APART}"
        yield Skipped(name, reason, Why.LEFT_OUT, outline=_outline(shape))
    pictures = card_pictures(pixels, findings.cards)
    for number, (card, picture) in enumerate(zip(findings.cards, pictures, strict=True), 1):
        upright = turned(picture, 1) if card.lies_sideways else picture
        yield Found(f"{name}#{number}", upright, lossy, outline=_outline(card.corners))

"""How a picture is laid on a card and its bleed. The card's cut runs from 0,0 to its width and height."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import product

from dixit_cards.geometry import HAIR_MM, MM_PER_INCH, Rect, Size
from dixit_cards.pictures.quality import fills_card

RIM_MM = 2.0  # clears a white rim of 0.8 mm round corners of 4 mm radius


class Fit(StrEnum):
    AUTO = "auto"
    FILL = "fill"
    WHOLE = "whole"


@dataclass(frozen=True)
class CardSpec:
    size: Size
    fit: Fit = Fit.AUTO
    bleed_mm: float = 0
    has_bleed_mm: float = 0  # that the pictures carry already
    rim_mm: float | None = None  # of each picture, kept out of the bleed. None: RIM_MM of those that have a rim
    corner_mm: float = 0

    @property
    def cut(self) -> Rect:
        return Rect.at(0, 0, self.size)

    @property
    def inked(self) -> Rect:
        return self.cut.grown(self.bleed_mm)

    @property
    def inked_corner_mm(self) -> float:
        return self.corner_mm and self.corner_mm + self.bleed_mm


@dataclass(frozen=True)
class Patch:
    """The picture drawn over `picture`, mirrored where that runs backwards, and seen through `window`."""

    window: Rect
    picture: Rect


@dataclass(frozen=True)
class Fitting:
    art: Patch
    reflections: tuple[Patch, ...]  # which fill the bleed
    padded_sides: bool  # the picture leaves room on its left and right
    padded_ends: bool  # or above and below
    dpi: float

    @property
    def is_padded(self) -> bool:
        return self.padded_sides or self.padded_ends


def _centred(size: Size, frame: Rect) -> Rect:
    return Rect.at(frame.left + (frame.width - size.width) / 2, frame.top + (frame.height - size.height) / 2, size)


def _reflections(art: Patch, outer: Rect, rim_mm: float, sideways: bool, endways: bool) -> Iterator[Patch]:
    window = art.window
    # The copies are enlarged until the rim lies beyond the line at which they are mirrored.
    short = min(window.width, window.height)
    zoom = short / (short - 2 * min(rim_mm, short / 8))
    source = _centred(Size(art.picture.width * zoom, art.picture.height * zoom), window)

    def bands(low: int, mirrors: bool) -> Iterator[tuple[float, float, float, float]]:
        """Along one axis: where a window starts and ends, and where the picture does."""
        near, far, start, end = window[low], window[low + 2], source[low], source[low + 2]
        if mirrors:
            yield outer[low], near, 2 * near - start, 2 * near - end
            yield far, outer[low + 2], 2 * far - start, 2 * far - end
        yield near, far, start, end

    for (x0, x1, left, right), (y0, y1, top, bottom) in product(bands(0, sideways), bands(1, endways)):
        band = Rect(x0, y0, x1, y1)
        if band != window and not band.is_empty:
            yield Patch(band, Rect(left, top, right, bottom))


@lru_cache(maxsize=256)
def fit_picture(pixels: Size, spec: CardSpec, has_rim: bool = False) -> Fitting:
    """`pixels` is the picture's size once it is turned the card's way. It is never stretched."""
    frame = spec.cut.grown(spec.has_bleed_mm)
    fills = spec.fit is Fit.FILL or (spec.fit is Fit.AUTO and fills_card(pixels, (frame.width, frame.height)))
    scale = (max if fills else min)(frame.width / pixels.width, frame.height / pixels.height)
    picture = _centred(Size(pixels.width * scale, pixels.height * scale), frame)
    art = Patch(picture.overlap(frame).overlap(spec.inked), picture)
    narrow, low = picture.width < frame.width - HAIR_MM, picture.height < frame.height - HAIR_MM
    rim_mm = RIM_MM * (has_rim and not spec.has_bleed_mm) if spec.rim_mm is None else spec.rim_mm
    return Fitting(
        art, tuple(_reflections(art, spec.inked, rim_mm, not narrow, not low)), narrow, low, MM_PER_INCH / scale
    )

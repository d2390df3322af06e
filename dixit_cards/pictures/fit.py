"""Where the picture, the bleed and the id lie on a card.

The card's cut runs from 0,0 to its width and height, in mm.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from dixit_cards.cards import Crop
from dixit_cards.geometry import HAIR_MM, MM_PER_INCH, Rect, Size
from dixit_cards.pictures.crops import crop_window, without_bleed
from dixit_cards.pictures.formats import GOOD_DPI, fills_card

Colour = tuple[int, int, int]

RIM_MM = 2.0  # clears a white rim of 0.8 mm round corners of 4 mm radius
SEAM_MM = 0.15  # in a PDF, reflections overlap by this much, so that no viewer shows a hairline between them
SAFE_MM = MM_PER_INCH / 8  # a cut may stray this far into the card

_WIDEST_RIM = 1 / 8  # of the picture's shorter side


class Fit(StrEnum):
    AUTO = "auto"
    FILL = "fill"
    WHOLE = "whole"


@dataclass(frozen=True)
class CardSpec:
    """The look of a card."""

    size: Size
    fit: Fit = Fit.AUTO
    bleed_mm: float = 0
    rim_mm: float | None = None  # the pictures' edge that is kept out of the bleed. None: RIM_MM where it is ragged
    corner_mm: float = 0
    border_mm: float = 0
    border_colour: Colour = (255, 255, 255)
    safe_mm: float = SAFE_MM
    has_captions: bool = False
    has_ids: bool = False  # that the captions must keep clear of

    @property
    def cut(self) -> Rect:
        return Rect.at(0, 0, self.size)

    @property
    def inked(self) -> Rect:
        return self.cut.grown(self.bleed_mm)

    @property
    def inside_border(self) -> Rect:
        return self.cut.grown(-self.border_mm)

    @property
    def pictured(self) -> Rect:
        """All that the border leaves of the card and its bleed."""
        return self.inside_border if self.border_mm else self.inked

    @property
    def inked_corner_mm(self) -> float:
        return self.corner_mm + self.bleed_mm if self.corner_mm else 0


@dataclass(frozen=True)
class Artwork:
    """What is known of a picture, once it is turned the card's way."""

    pixels: Size
    bleed_mm: float = 0  # that it carries already
    without_stripes: Rect | None = None  # in pixels, if a scanner left white stripes at its edges
    is_ragged: bool = False  # it has round corners or a dark edge, which the bleed must not repeat
    crop: Crop | None = None


@dataclass(frozen=True)
class Patch:
    """The picture drawn over `picture`, mirrored where that runs backwards, and seen through `window`."""

    window: Rect
    picture: Rect


@dataclass(frozen=True)
class Fitting:
    art: Patch
    dpi: float
    reflections: tuple[Patch, ...] = ()  # which fill the bleed
    bands: tuple[Rect, ...] = ()  # which a crop leaves beside a picture that it shows whole
    bars_at_sides: bool = False  # the picture leaves room on its left and right
    bars_at_ends: bool = False  # or above and below

    @property
    def has_bars(self) -> bool:
        return self.bars_at_sides or self.bars_at_ends

    @property
    def faults(self) -> dict[str, str]:
        """Each kind of fault that the print will have, with a caption."""
        faults = {"bars": "has bars"} if self.has_bars else {}
        if round(self.dpi) < GOOD_DPI:
            faults["few pixels"] = f"only {self.dpi:.0f} dpi"
        return faults


class _Span(NamedTuple):
    """A patch along one axis."""

    window_start: float
    window_end: float
    picture_start: float
    picture_end: float


def _spans_across(art: Patch, inked: Rect, has_bars: bool) -> Iterator[_Span]:
    """From left to right: the art itself, and its mirror image on each side unless there are bars."""
    window, picture = art.window, art.picture
    if not has_bars:
        yield _Span(inked.left, window.left, 2 * window.left - picture.left, 2 * window.left - picture.right)
        yield _Span(window.right, inked.right, 2 * window.right - picture.left, 2 * window.right - picture.right)
    yield _Span(window.left, window.right, picture.left, picture.right)


def _reflections(art: Patch, inked: Rect, rim_mm: float, bars_at_sides: bool, bars_at_ends: bool) -> Iterator[Patch]:
    window = art.window
    # The copies are enlarged until the rim lies beyond the line at which they are mirrored.
    shorter_side = min(window.size)
    zoom = shorter_side / (shorter_side - 2 * min(rim_mm, _WIDEST_RIM * shorter_side))
    enlarged = art.picture.mapped(window, window.centred(window.size.scaled(zoom)))
    columns = _spans_across(Patch(window, enlarged), inked, bars_at_sides)
    rows = _spans_across(Patch(window.transposed, enlarged.transposed), inked.transposed, bars_at_ends)
    for column, row in product(columns, rows):
        seen = Rect(column.window_start, row.window_start, column.window_end, row.window_end)
        if seen != window and not seen.is_empty:
            yield Patch(seen, Rect(column.picture_start, row.picture_start, column.picture_end, row.picture_end))


def _laid_in(size: Size, frame: Rect, fills: bool) -> Rect:
    """Scaled to cover the frame, or else to fit inside it, and centred on it."""
    scales = frame.width / size.width, frame.height / size.height
    return frame.centred(size.scaled(max(scales) if fills else min(scales)))


def _rim_mm(artwork: Artwork, spec: CardSpec) -> float:
    if spec.rim_mm is not None:
        return spec.rim_mm
    if artwork.is_ragged:
        return RIM_MM
    return 2 * SEAM_MM if artwork.without_stripes else 0  # or the stripe would show where the reflections overlap


def _laid_by_fit(artwork: Artwork, spec: CardSpec) -> tuple[Patch, bool, bool]:
    """The art, and whether it leaves room at the card's sides and at its ends."""
    whole = Rect.at(0, 0, artwork.pixels)
    art_px = artwork.without_stripes or whole
    frame = spec.cut.grown(artwork.bleed_mm)
    fills = spec.fit is Fit.FILL or (spec.fit is Fit.AUTO and fills_card(artwork.pixels, frame.size))
    art_mm = _laid_in(art_px.size, frame, fills)
    picture = whole.mapped(art_px, art_mm)
    art = Patch(art_mm.overlap(frame).overlap(spec.inked), picture)
    if spec.border_mm:
        # What a card without a border would show is shrunk into the border, so the border hides next to nothing.
        shown = art_mm.overlap(spec.cut)
        shrunk = _laid_in(shown.size, spec.inside_border, fills)
        art = Patch(shrunk.overlap(spec.inside_border), picture.mapped(shown, shrunk))
    return art, art_mm.width < frame.width - HAIR_MM, art_mm.height < frame.height - HAIR_MM


def _laid_by_crop(artwork: Artwork, crop: Crop, spec: CardSpec) -> tuple[Patch, bool, bool]:
    """As `_laid_by_fit`. The picture beyond the crop is the card's bleed, as far as it goes."""
    frame = spec.inside_border
    art_px = artwork.without_stripes or without_bleed(artwork.pixels, frame.size, artwork.bleed_mm)
    window_px = crop_window(crop, artwork.pixels, frame.size, art_px)
    picture, art_mm = (part.mapped(window_px, frame) for part in (Rect.at(0, 0, artwork.pixels), art_px))
    at_sides, at_ends = art_mm.width < frame.width - HAIR_MM, art_mm.height < frame.height - HAIR_MM
    window = picture if artwork.bleed_mm else art_mm
    if at_sides:
        window = window._replace(left=art_mm.left, right=art_mm.right)
    if at_ends:
        window = window._replace(top=art_mm.top, bottom=art_mm.bottom)
    return Patch(window.overlap(spec.pictured), picture), at_sides, at_ends


def _bands(window: Rect, frame: Rect, at_sides: bool, at_ends: bool) -> Iterator[Rect]:
    if at_sides:
        yield from (frame._replace(right=window.left), frame._replace(left=window.right))
    if at_ends:
        yield from (frame._replace(bottom=window.top), frame._replace(top=window.bottom))


@lru_cache(maxsize=256)
def fit_picture(artwork: Artwork, spec: CardSpec) -> Fitting:
    """A picture is never stretched."""
    crop = artwork.crop
    art, at_sides, at_ends = _laid_by_crop(artwork, crop, spec) if crop else _laid_by_fit(artwork, spec)
    dpi = MM_PER_INCH * artwork.pixels.width / art.picture.width
    reflections: tuple[Patch, ...] = ()
    if spec.bleed_mm and not spec.border_mm:
        reflections = tuple(_reflections(art, spec.inked, _rim_mm(artwork, spec), at_sides, at_ends))
    if crop:
        return Fitting(art, dpi, reflections, bands=tuple(_bands(art.window, spec.pictured, at_sides, at_ends)))
    return Fitting(art, dpi, reflections, bars_at_sides=at_sides, bars_at_ends=at_ends)


# The id: on a white tag in the bottom left corner of the safe zone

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

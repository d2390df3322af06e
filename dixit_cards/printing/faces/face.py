"""One side of a card: which part of its picture lies where, and what colour lies round it."""

import statistics
from collections import Counter
from dataclasses import dataclass, replace

from PIL import Image

from dixit_cards.cards import Card, Picture
from dixit_cards.geometry import MM_PER_INCH, Rect, Size
from dixit_cards.pictures.orientation import turned
from dixit_cards.pictures.quality import is_sideways
from dixit_cards.pictures.showing import card_window, region_image, rim_of
from dixit_cards.printing.layout.fitting import Artwork, CardSpec, Colour, Fit, Fitting, Patch, fit_picture

_SAMPLE_PX = 300  # on the longer side: the bars' colour is taken from a picture this small
_EDGE_SHARE = 0.015  # of the shorter side: the band that counts as the picture's edge
# A picture has a frame of its own if this share of its other edges is within so many levels of the bars' colour.
_FRAME_SHARE = 0.4
_FRAME_LEVELS = 32


@dataclass(frozen=True, eq=False)
class Face:
    """A front or a back. For a card with a crop, `fitting` lays the cropped picture, not the stored one."""

    card: Card
    picture: Picture
    spec: CardSpec
    pixels: Size  # of the upright picture
    is_turned: bool  # a quarter turn clockwise, because the picture is wide and the card is not
    fitting: Fitting
    view: Rect  # what lies inside the cut or the border, in pixels of the upright picture
    ground: Colour | None = None  # under the picture: its bars or its border

    @property
    def quarter_turns(self) -> int:
        return 1 if self.is_turned else 0


def _turned_right(region: Rect, pixels: Size) -> Rect:
    return Rect(pixels.height - region.bottom, region.left, pixels.height - region.top, region.right)


def _turned_left(region: Rect, pixels: Size) -> Rect:
    return Rect(region.top, pixels.width - region.right, region.bottom, pixels.width - region.left)


def picture_region(on_card: Rect, art: Patch, pixels: Size, is_turned: bool) -> Rect:
    """The pixels of the upright picture that lie under a part of the card."""
    laid = pixels.swapped if is_turned else pixels
    whole = Rect.at(0, 0, laid)
    region = on_card.mapped(art.picture, whole).overlap(whole)
    return _turned_left(region, laid) if is_turned else region


def _artwork(picture: Picture, pixels: Size, spec: CardSpec, is_turned: bool) -> Artwork:
    artwork = Artwork(pixels.swapped if is_turned else pixels, picture.bleed_mm)
    if spec.rim_mm == 0 or (rim := rim_of(picture)) is None:
        return artwork
    if spec.fit is Fit.WHOLE:
        return replace(artwork, is_ragged=True)  # its stripes stay on the card, but out of the bleed
    art = _turned_right(rim.art, pixels) if is_turned else rim.art
    return replace(artwork, without_stripes=art, is_ragged=rim.is_ragged)


def lay_face(card: Card, pixels: Size, spec: CardSpec) -> Face:
    """`pixels` is the upright picture's size. Bars have no colour until `with_coloured_bars` gives them one."""
    assert card.picture
    ground = spec.border_colour if spec.border_mm else None
    if card.crop:
        view = card_window(card, spec.inside_border.size)
        window = spec.inside_border if spec.border_mm else spec.inked
        fitting = Fitting(Patch(window, window), MM_PER_INCH * view.width / spec.inside_border.width)
        return Face(card, card.picture, spec, pixels, False, fitting, view, ground)
    is_turned = is_sideways(pixels, spec.size)
    fitting = fit_picture(_artwork(card.picture, pixels, spec, is_turned), spec)
    view = picture_region(fitting.art.window.overlap(spec.cut), fitting.art, pixels, is_turned)
    return Face(card, card.picture, spec, pixels, is_turned, fitting, view, ground)


def _edge_levels(image: Image.Image, at_sides: bool) -> list[bytes]:
    """The red, green and blue of a thin band down both sides, or else along both ends."""
    image = image if at_sides else turned(image, 1)
    depth = max(1, round(_EDGE_SHARE * min(image.size)))
    band = b"".join(image.crop((x, 0, x + depth, image.height)).tobytes() for x in (0, image.width - depth))
    return [band[channel::3] for channel in range(3)]


def _sample(face: Face, decoded: Image.Image | None) -> Image.Image:
    region = picture_region(face.fitting.art.window, face.fitting.art, face.pixels, face.is_turned)
    scale = min(1, _SAMPLE_PX / max(region.size))
    size_px = max(1, round(region.width * scale)), max(1, round(region.height * scale))
    if decoded is None:
        sample = region_image(face.picture, region, size_px)
    else:
        whole = Rect.at(0, 0, Size(*decoded.size))
        box = region.mapped(Rect.at(0, 0, face.pixels), whole).overlap(whole)
        sample = decoded.resize(size_px, Image.Resampling.NEAREST, box)
    return turned(sample, face.quarter_turns)


def _share_near(levels: bytes, usual: int) -> float:
    near = sum(count for level, count in Counter(levels).items() if abs(level - usual) <= _FRAME_LEVELS)
    return near / len(levels)


def with_coloured_bars(face: Face, decoded: Image.Image | None = None) -> Face:
    """Bars get the colour of the picture's edge. `decoded` is the upright picture at any size, if it is at hand."""
    if not face.fitting.has_bars or face.ground:
        return face
    sample = _sample(face, decoded)
    beside_bars = _edge_levels(sample, at_sides=face.fitting.bars_at_sides)
    other_edges = _edge_levels(sample, at_sides=face.fitting.bars_at_ends)
    red, green, blue = colour = [statistics.median_low(levels) for levels in beside_bars]
    # A picture with a frame all round is continued by that frame, not by a mirror image of what it frames.
    has_frame = all(
        _share_near(levels, usual) > _FRAME_SHARE for levels, usual in zip(other_edges, colour, strict=True)
    )
    fitting = replace(face.fitting, reflections=()) if has_frame else face.fitting
    return replace(face, fitting=fitting, ground=(red, green, blue))

"""From a card and its look to pixels. Sheets, shop files, proofs, screens and bots get them here, so they all agree.

`lay_face` works out where the picture lies on the card, with its crop if it has one, and `render` draws that. All that
is returned is in sRGB, whatever the stored file's colours are.
"""

import json
from dataclasses import dataclass, replace

from PIL import Image, ImageStat

from dixit_cards.cards import CARD_SIZE_MM, Card, Picture
from dixit_cards.errors import DixitError
from dixit_cards.geometry import MM_PER_INCH, Rect, Size
from dixit_cards.pictures.crops import without_bleed
from dixit_cards.pictures.decoding import decoded, encode
from dixit_cards.pictures.fit import Artwork, CardSpec, Colour, Fit, Fitting, Patch, fit_picture
from dixit_cards.pictures.formats import fills_card, is_sideways
from dixit_cards.pictures.orientation import turned
from dixit_cards.pictures.stored import StoredPicture, held


@dataclass(frozen=True, eq=False)
class Face:
    """A front or a back, with its picture laid on it."""

    card: Card
    picture: Picture
    spec: CardSpec
    pixels: Size  # of the upright picture
    is_turned: bool  # a quarter turn clockwise, because the picture is wide and the card is not
    fitting: Fitting
    ground: Colour | None = None  # under the picture: its bars or its border

    @property
    def quarter_turns(self) -> int:
        return 1 if self.is_turned else 0

    @property
    def caption(self) -> str:
        """It is added in print only: `render` leaves it off, so that no screen shows a title before the reveal."""
        return self.card.title if self.spec.has_captions else ""

    @property
    def recipe(self) -> tuple[object, ...]:
        """All but the picture that its pixels depend on, as a key for the cache."""
        return self.spec, self.is_turned, self.fitting, self.ground, self.caption

    @property
    def view(self) -> Rect:
        """What lies inside the cut or the border, in pixels of the upright picture. A crop's bands count too."""
        inside = self.spec.inside_border
        return self.under(inside if self.card.crop else self.fitting.art.window.overlap(inside))

    @property
    def hides_some(self) -> bool:
        """Whether a crop or --fit fill keeps a part of the picture off the card. Its own bleed does not count."""
        bleed_mm = self.picture.bleed_mm
        if self.card.crop is None:
            return not self.fitting.has_bars and not fills_card(self.pixels, self.spec.cut.grown(bleed_mm).size)
        art = without_bleed(self.pixels, self.spec.inside_border.size, bleed_mm)
        seen = self.view.overlap(art)
        return max(art.width - seen.width, art.height - seen.height) > 1

    def under(self, part: Rect) -> Rect:
        """The pixels of the upright picture that lie under a part of the card."""
        laid = self.pixels.swapped if self.is_turned else self.pixels
        region = part.mapped(self.fitting.art.picture, Rect.at(0, 0, laid))
        if self.is_turned:
            return Rect(region.top, laid.width - region.right, region.bottom, laid.width - region.left)
        return region


def whole_pixels(size: Size) -> tuple[int, int]:
    return max(1, round(size.width)), max(1, round(size.height))


def _artwork(stored: StoredPicture, card: Card, spec: CardSpec, is_turned: bool) -> Artwork:
    pixels = stored.pixels
    artwork = Artwork(pixels.swapped if is_turned else pixels, stored.picture.bleed_mm, crop=card.crop)
    if spec.rim_mm == 0 or (rim := stored.rim) is None:
        return artwork
    if spec.fit is Fit.WHOLE and card.crop is None:
        return replace(artwork, is_ragged=True)  # its stripes stay on the card, but out of the bleed
    art = rim.art
    if is_turned:
        art = Rect(pixels.height - art.bottom, art.left, pixels.height - art.top, art.right)
    return replace(artwork, without_stripes=art, is_ragged=rim.is_ragged)


def _art_image(stored: StoredPicture, face: Face, part: Rect, size_px: tuple[int, int]) -> Image.Image:
    """The picture under a part of the card, laid the card's way."""
    width, height = size_px
    return turned(stored.region(face.under(part), (height, width) if face.is_turned else size_px), face.quarter_turns)


# The colour of bars and bands

_SAMPLE_PX = 300  # on the longer side: the bars' colour is taken from a picture this small
_EDGE_SHARE = 0.015  # of the shorter side: the strip that counts as the picture's edge
# A picture has a frame of its own if this share of its other edges is within so many levels of the bars' colour.
_FRAME_SHARE = 0.4
_FRAME_LEVELS = 32
_BAND_SHARE = 0.12  # of the picture: the part beside a band that gives it its colour


def _edges(image: Image.Image, at_sides: bool) -> Image.Image:
    """A thin strip down both sides, or else along both ends, joined."""
    image = image if at_sides else turned(image, 1)
    depth = max(1, round(_EDGE_SHARE * min(image.size)))
    both = Image.new("RGB", (2 * depth, image.height))
    both.paste(image, (0, 0))
    both.paste(image.crop((image.width - depth, 0, image.width, image.height)), (depth, 0))
    return both


def _share_near(levels: Image.Image, usual: int) -> float:
    near = levels.histogram()[max(0, usual - _FRAME_LEVELS) : usual + _FRAME_LEVELS + 1]
    return sum(near) / (levels.width * levels.height)


def _with_coloured_bars(stored: StoredPicture, face: Face) -> Face:
    """Bars get the colour of the picture's edge."""
    window, at_sides = face.fitting.art.window, face.fitting.bars_at_sides

    def measure() -> bytes:
        region = face.under(window)
        longer_px = min(_SAMPLE_PX, max(region.size))
        sample = _art_image(stored, face, window, whole_pixels(window.size.scaled(longer_px / max(window.size))))
        colour = ImageStat.Stat(_edges(sample, at_sides)).median
        other_edges = _edges(sample, not at_sides).split()
        has_frame = all(_share_near(*pair) > _FRAME_SHARE for pair in zip(other_edges, colour, strict=True))
        return json.dumps([*colour, has_frame]).encode()

    red, green, blue, has_frame = json.loads(stored.kept("bars", face.recipe, measure))
    # A picture with a frame all round is continued by that frame, not by a mirror image of what it frames.
    fitting = replace(face.fitting, reflections=()) if has_frame else face.fitting
    return replace(face, fitting=fitting, ground=(red, green, blue))


def _band_colour(art_pixels: Image.Image, window: Rect, band: Rect) -> Colour:
    """One plain colour, since anything that is drawn out of the picture looks smeared."""
    beside = band.grown(_BAND_SHARE * min(window.size)).overlap(window)
    box = beside.mapped(window, Rect.at(0, 0, Size(*art_pixels.size))).overlap(Rect.at(0, 0, Size(*art_pixels.size)))
    red, green, blue = art_pixels.resize((1, 1), Image.Resampling.BOX, box).tobytes()
    return red, green, blue


# Laying and drawing a face


def lies_turned(card: Card, pixels: Size, spec: CardSpec) -> bool:
    """A crop keeps any picture upright."""
    return card.crop is None and is_sideways(pixels, spec.size)


def lay_face(stored: StoredPicture, card: Card, spec: CardSpec) -> Face:
    is_turned = lies_turned(card, stored.pixels, spec)
    fitting = fit_picture(_artwork(stored, card, spec, is_turned), spec)
    face = Face(card, stored.picture, spec, stored.pixels, is_turned, fitting)
    if spec.border_mm:
        return replace(face, ground=spec.border_colour)
    return _with_coloured_bars(stored, face) if fitting.has_bars else face


def box_on(canvas: Image.Image, drawn: Rect, part: Rect) -> tuple[int, int, int, int]:
    """The pixels of a part of the card, on a canvas that shows `drawn`."""
    left, top, right, bottom = map(round, part.overlap(drawn).mapped(drawn, Rect.at(0, 0, Size(*canvas.size))))
    return left, top, right, bottom


def _reflected(art_pixels: Image.Image, art: Patch, reflection: Patch, size_px: tuple[int, int]) -> Image.Image:
    whole = Rect.at(0, 0, Size(*art_pixels.size))
    source = reflection.window.mapped(reflection.picture, art.picture).mapped(art.window, whole)
    left, right = sorted(min(max(x, 0), whole.right) for x in (source.left, source.right))
    top, bottom = sorted(min(max(y, 0), whole.bottom) for y in (source.top, source.bottom))
    part = art_pixels.resize(size_px, Image.Resampling.LANCZOS, (left, top, right, bottom))
    if reflection.picture.width < 0:
        part = part.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    if reflection.picture.height < 0:
        part = part.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    return part


def render(stored: StoredPicture, face: Face, drawn: Rect, size_px: tuple[int, int]) -> Image.Image:
    """A face with square corners. `drawn` is its spec's `inked`, `cut` or `pictured`."""
    art = replace(face.fitting.art, window=face.fitting.art.window.overlap(drawn))
    canvas = Image.new("RGB", size_px, face.ground or "white")
    left, top, right, bottom = box_on(canvas, drawn, art.window)
    art_pixels = _art_image(stored, face, art.window, whole_pixels(Size(right - left, bottom - top)))
    for band in face.fitting.bands:
        canvas.paste(_band_colour(art_pixels, art.window, band), box_on(canvas, drawn, band))
    canvas.paste(art_pixels, (min(left, canvas.width - 1), min(top, canvas.height - 1)))
    for reflection in face.fitting.reflections:
        left, top, right, bottom = box_on(canvas, drawn, reflection.window)
        if right > left and bottom > top:
            canvas.paste(_reflected(art_pixels, art, reflection, (right - left, bottom - top)), (left, top))
    return canvas


# For screens and proofs


def cut_image(stored: StoredPicture, face: Face, size_px: tuple[int, int]) -> Image.Image:
    """The face once it is cut. If that is slow to draw, it is kept as a JPEG whose loss does not show."""
    cut, (width, _) = face.spec.cut, size_px
    scale = MM_PER_INCH * width / cut.width / face.fitting.dpi
    if not stored.is_slow_at(scale):
        return render(stored, face, cut, size_px)
    content = stored.kept("cut", (face.recipe, size_px), lambda: encode(render(stored, face, cut, size_px), lossy=True))
    image, _ = decoded(content)
    return image


def _screen_spec(stored: StoredPicture, card: Card) -> CardSpec:
    """A card with a crop has a Dixit card's shape. Any other has its picture's, less the bleed that this carries."""
    if card.crop:
        return CardSpec(CARD_SIZE_MM)
    bleed_mm = stored.picture.bleed_mm
    art = without_bleed(stored.pixels, CARD_SIZE_MM, bleed_mm)
    mm_per_pixel = bleed_mm / art.left if bleed_mm else 1
    return CardSpec(art.size.scaled(mm_per_pixel), Fit.FILL, rim_mm=0)


def card_image(card: Card, within: tuple[int, int] | None = None) -> Image.Image:
    """The card as a screen shows it: upright and cut. It is shrunk to fit `within`, and never enlarged."""
    if card.picture is None:
        raise DixitError(f"{card.id} has no picture.")
    with held(card.picture) as stored:
        face = lay_face(stored, card, _screen_spec(stored, card))
        size = face.view.size
        if within is None:
            return render(stored, face, face.spec.cut, whole_pixels(size))
        most_width, most_height = within
        scale = min(1, most_width / size.width, most_height / size.height)
        return cut_image(stored, face, whole_pixels(size.scaled(scale)))

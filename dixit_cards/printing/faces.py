"""A face is one side of a card: how its picture is laid, what it looks like as pixels, and its files in an export.

A face has a file for the PDF, and one that shows the card as it looks, for the manifest. An ordinary picture is both,
untouched but for its metadata. A heavy one is decoded once, and reduced.
"""

import hashlib
import io
import statistics
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw

from dixit_cards.cards import Card, Picture
from dixit_cards.errors import DixitError
from dixit_cards.geometry import MM_PER_INCH, Rect, Size
from dixit_cards.pictures.decoding import encode, is_ready, opened, room_for, stripped_file
from dixit_cards.pictures.fit import (
    TAG_INSET_MM,
    TAG_TEXT_MM,
    Artwork,
    CardSpec,
    Colour,
    Fit,
    Fitting,
    Patch,
    fit_picture,
    id_tag,
    longest_tag_mm,
)
from dixit_cards.pictures.formats import GOOD_DPI, PictureError, fills_card, is_sideways, suffix_of
from dixit_cards.pictures.metadata import JPEG_START, plain_frame
from dixit_cards.pictures.orientation import UPRIGHT, oriented_size, turned
from dixit_cards.pictures.pdf_writer import can_embed
from dixit_cards.pictures.rendering import card_window, cropped_image, region_image, rim_of
from dixit_cards.proofs.fonts import draw_centred, shortened_id, text_width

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


# A face as pixels, for shops, Tabletop Simulator and previews

_SMOOTHING = 2  # round corners are drawn this many times larger, and shrunk
_DASH_PX = 6
_CUT_LINE = (150, 150, 150)
_GARAMOND_GROWTH = 1.15  # its letters are smaller than those of the PDF's Helvetica at the same size


def _in_pixels(part: Rect, drawn: Rect, canvas: Image.Image) -> tuple[int, int, int, int]:
    """The box of a part of the card, on a canvas that shows `drawn`."""
    left, top, right, bottom = map(round, part.mapped(drawn, Rect.at(0, 0, Size(*canvas.size))))
    return left, top, right, bottom


def art_image(face: Face, size_px: tuple[int, int]) -> Image.Image:
    """What is seen through the window of the face's art, laid the card's way."""
    spec, art = face.spec, face.fitting.art
    if face.card.crop:
        return cropped_image(face.card, spec.inside_border.size, size_px, 0 if spec.border_mm else spec.bleed_mm)
    region = picture_region(art.window, art, face.pixels, face.is_turned)
    width, height = size_px
    upright_px = (height, width) if face.is_turned else size_px
    return turned(region_image(face.picture, region, upright_px), face.quarter_turns)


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


def render(face: Face, size_px: tuple[int, int]) -> Image.Image:
    """The face with its bleed and its border, and with square corners."""
    canvas = Image.new("RGB", size_px, face.ground or "white")
    left, top, right, bottom = _in_pixels(face.fitting.art.window, face.spec.inked, canvas)
    art_pixels = art_image(face, (max(1, right - left), max(1, bottom - top)))
    canvas.paste(art_pixels, (left, top))
    for reflection in face.fitting.reflections:
        left, top, right, bottom = _in_pixels(reflection.window, face.spec.inked, canvas)
        if right > left and bottom > top:
            part = _reflected(art_pixels, face.fitting.art, reflection, (right - left, bottom - top))
            canvas.paste(part, (left, top))
    return canvas


def cut_out(image: Image.Image, spec: CardSpec) -> Image.Image:
    """The cut card, from a picture of the card with its bleed."""
    return image.crop(spec.cut.mapped(spec.inked, Rect.at(0, 0, Size(*image.size))))


def round_corners(image: Image.Image, radius_px: float) -> None:
    """Paint white what round corners leave off."""
    outside = Image.new("L", (_SMOOTHING * image.width, _SMOOTHING * image.height), 255)
    box = (0, 0, outside.width - 1, outside.height - 1)
    ImageDraw.Draw(outside).rounded_rectangle(box, _SMOOTHING * radius_px, fill=0)
    image.paste("white", mask=outside.reduce(_SMOOTHING))


def draw_id(image: Image.Image, card_id: str, spec: CardSpec) -> None:
    per_mm = image.width / spec.inked.width
    size_px = max(1, round(_GARAMOND_GROWTH * TAG_TEXT_MM * per_mm))
    words = shortened_id(card_id, size_px, longest_tag_mm(spec) * per_mm)
    left, top, right, bottom = _in_pixels(id_tag(spec, text_width(words, size_px) / per_mm), spec.inked, image)
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((left, top, right, bottom), TAG_INSET_MM * per_mm, "white")
    draw_centred(draw, words, (left + right) / 2, bottom - TAG_INSET_MM * per_mm, size_px, "black")


def render_finished(face: Face, size_px: tuple[int, int], with_id: bool = False) -> Image.Image:
    """The face as it is printed."""
    image = render(face, size_px)
    if with_id:
        draw_id(image, face.card.id, face.spec)
    if face.spec.corner_mm:
        round_corners(image, face.spec.inked_corner_mm * image.width / face.spec.inked.width)
    return image


def _dashes(zone: Rect) -> Iterator[Rect]:
    for x in range(round(zone.left), round(zone.right), 2 * _DASH_PX):
        yield from (Rect(x, y, min(x + _DASH_PX, zone.right), y) for y in (zone.top, zone.bottom))
    for y in range(round(zone.top), round(zone.bottom), 2 * _DASH_PX):
        yield from (Rect(x, y, x, min(y + _DASH_PX, zone.bottom)) for x in (zone.left, zone.right))


def preview_image(face: Face, size_px: tuple[int, int], with_id: bool) -> Image.Image:
    """The card as it will be once it is cut, with the safe zone drawn on it."""
    spec, (width, height) = face.spec, size_px
    per_mm = width / spec.size.width
    bleed_px = round(2 * spec.bleed_mm * per_mm)
    image = render(face, (width + bleed_px, height + bleed_px))
    if with_id:
        draw_id(image, face.card.id, spec)
    image = cut_out(image, spec).resize(size_px)
    if spec.corner_mm:
        round_corners(image, spec.corner_mm * per_mm)
    draw, card = ImageDraw.Draw(image), Rect.at(0, 0, Size(width - 1, height - 1))
    draw.rounded_rectangle(card, spec.corner_mm * per_mm, outline=_CUT_LINE)
    # Black dashes on a white line show on any picture.
    safe_zone = card.grown(-round(spec.safe_mm * per_mm))
    draw.rectangle(safe_zone, outline="white")
    for dash in _dashes(safe_zone):
        draw.line(dash, "black")
    return image


# A face as files

DEFAULT_DPI = 300
VERIFY_HINT = "`dixit verify` tells how to bring them back."

_LIGHT_BYTES_PER_PIXEL = 0.5  # of the card at --dpi: 84 Dixit cards at 300 dpi then weigh 54 MiB at most
# In times --dpi: up to the first a JPEG is ordinary whatever it weighs, and past the second every picture is heavy.
_ORDINARY_RESOLUTION, _HEAVY_RESOLUTION = 1.5, 2.5
_CONVERSION_GROWTH = 3  # a WebP or a PNG with a palette takes about so many times its bytes in a PDF
_JPEG_QUALITIES = (92, 88, 84, 80)  # the first that is light enough is taken


class UnusablePictureError(DixitError):
    """A picture file is missing, or is no longer the one on record."""


@dataclass(frozen=True)
class Quality:
    dpi: int = DEFAULT_DPI
    lossless: bool = False  # nothing is reduced


@dataclass(frozen=True)
class Source:
    """A stored picture without its metadata."""

    content: bytes
    checksum: str
    orientation: int  # that makes it upright
    pixels: Size  # once it is upright


@dataclass(frozen=True, eq=False)
class StagedFace:
    face: Face
    checksum: str  # of its source
    printed: Path  # lies where `face.fitting` says
    orientation: int  # that makes `printed` upright
    shown: Picture  # for the manifest
    is_reduced: bool


class _Prepared(NamedTuple):
    face: Face
    content: bytes  # to be printed
    decoded: Image.Image | None = None  # its pixels, unless it is the source itself
    is_reduced: bool = False


def _stored_size(content: bytes) -> tuple[int, int]:
    if content.startswith(JPEG_START) and (frame := plain_frame(content)):  # quicker than opening it
        return frame.width, frame.height
    with opened(content) as image:
        return image.size


def _read_source(picture: Picture) -> Source:
    content = picture.path.read_bytes() if picture.path.is_file() else b""
    if hashlib.sha256(content).hexdigest() != picture.sha256:
        raise UnusablePictureError(f"{picture.path} is missing or has changed. {VERIFY_HINT}")
    clean, orientation = stripped_file(content)
    checksum = picture.sha256 if clean == content else hashlib.sha256(clean).hexdigest()
    return Source(clean, checksum, orientation, Size(*oriented_size(_stored_size(content), orientation)))


@contextmanager
def _held(card: Card) -> Iterator[Source]:
    """A card's source. Threads take turns with large ones, to bound the memory."""
    assert card.picture
    try:
        with room_for(card.picture.path):
            yield _read_source(card.picture)
    except PictureError as error:
        raise UnusablePictureError(f"{card.picture.path} is {error}. `dixit verify` checks every picture.") from None


def _light_bytes(spec: CardSpec, quality: Quality) -> float:
    width, height = spec.size.scaled(quality.dpi / MM_PER_INCH)
    return _LIGHT_BYTES_PER_PIXEL * width * height


def _is_heavy(source: Source, face: Face, quality: Quality) -> bool:
    resolution = face.fitting.dpi / quality.dpi
    if quality.lossless or (source.content.startswith(JPEG_START) and resolution <= _ORDINARY_RESOLUTION):
        return False
    weight = len(source.content) if can_embed(source.content) else _CONVERSION_GROWTH * len(source.content)
    return resolution > _HEAVY_RESOLUTION or weight > _light_bytes(face.spec, quality)


def _encoded(image: Image.Image, spec: CardSpec, quality: Quality) -> bytes:
    if quality.lossless:
        return encode(image, lossy=False)
    for jpeg_quality in _JPEG_QUALITIES:
        image.save(buffer := io.BytesIO(), "JPEG", quality=jpeg_quality, subsampling=0)
        if buffer.tell() <= _light_bytes(spec, quality):
            break
    return buffer.getvalue()


def _whole_pixels(size: Size) -> tuple[int, int]:
    return max(1, round(size.width)), max(1, round(size.height))


def _scale(face: Face, quality: Quality) -> float:
    """From the stored picture to the reduced one."""
    return 1 if quality.lossless else min(1, quality.dpi / face.fitting.dpi)


def _drawn_size(part: Rect, face: Face, quality: Quality) -> tuple[int, int]:
    """The pixels for a part of the card. A coarse picture is enlarged a little, so that its edges land true."""
    dpi = max(face.fitting.dpi * _scale(face, quality), min(GOOD_DPI, quality.dpi))
    return _whole_pixels(part.size.scaled(dpi / MM_PER_INCH))


def _as_it_looks(face: Face, quality: Quality, decoded: Image.Image | None) -> Image.Image | None:
    """The card once it is cut, or None if the printed file shows it well enough."""
    spec = face.spec
    if spec.border_mm:
        return cut_out(render(face, _drawn_size(spec.inked, face, quality)), spec)
    if face.card.crop:
        return cut_out(decoded, spec) if decoded and spec.bleed_mm else None
    if face.picture.bleed_mm or not (face.fitting.has_bars or fills_card(face.pixels, spec.size)):
        return region_image(face.picture, face.view, _whole_pixels(face.view.size.scaled(_scale(face, quality))))
    return None


def _write(stem: Path, content: bytes) -> Path:
    path = stem.with_name(stem.name + suffix_of(content))
    path.write_bytes(content)
    return path


def _prepare(card: Card, source: Source, spec: CardSpec, quality: Quality) -> _Prepared:
    face = lay_face(card, source.pixels, spec)
    if card.crop:
        decoded = art_image(face, _drawn_size(face.fitting.art.window, face, quality))
        return _Prepared(face, _encoded(decoded, spec, quality), decoded, is_reduced=_scale(face, quality) < 1)
    if _is_heavy(source, face, quality):
        decoded = region_image(face.picture, None, _whole_pixels(source.pixels.scaled(_scale(face, quality))))
        return _Prepared(face, _encoded(decoded, spec, quality), decoded, is_reduced=True)
    if not is_ready(source.content):  # its colours are not sRGB
        decoded = region_image(face.picture, None, _whole_pixels(source.pixels))
        return _Prepared(face, encode(decoded, lossy=source.content.startswith(JPEG_START)), decoded)
    return _Prepared(face, source.content)


def stage_face(card: Card, spec: CardSpec, quality: Quality, shown_stem: Path | None, printed_stem: Path) -> StagedFace:
    """Write the face's files, each with its format's suffix. Where one serves for both, it is the shown one.

    With no `shown_stem`, nobody will look at the face, and only the printed file is written.
    """
    with _held(card) as source:
        prepared = _prepare(card, source, spec, quality)
        face = with_coloured_bars(prepared.face, prepared.decoded)
        look = _as_it_looks(face, quality, prepared.decoded) if shown_stem else None
    shown = _encoded(look, spec, quality) if look else prepared.content
    shown_path = _write(shown_stem or printed_stem, shown)
    shown_checksum = source.checksum if shown is source.content else hashlib.sha256(shown).hexdigest()
    return StagedFace(
        face=face,
        checksum=source.checksum,
        printed=_write(printed_stem, prepared.content) if look else shown_path,
        orientation=UPRIGHT if prepared.decoded else source.orientation,
        shown=Picture(shown_path, shown_checksum),
        is_reduced=prepared.is_reduced,
    )


def unstaged_face(card: Card, spec: CardSpec) -> Face:
    """A face that is only to be drawn, with no files."""
    with _held(card) as source:
        return with_coloured_bars(lay_face(card, source.pixels, spec))

"""A face is one side of a card. Here it gets its id and its corners, and becomes the files of an export.

A face has a file for the PDF, and one that shows the card as it looks, for the manifest. An ordinary picture is both,
untouched but for its metadata. A heavy or cropped one is drawn once, and then comes from the cache.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw

from dixit_cards.cards import WHOLE_PICTURE, Card, Crop, CropKind, Picture
from dixit_cards.geometry import MM_PER_INCH, Rect, Size
from dixit_cards.library.identity import bare_file
from dixit_cards.pictures.decoding import encode, is_ready, jpeg_within
from dixit_cards.pictures.fingerprints import thumbnail_of
from dixit_cards.pictures.fit import TAG_INSET_MM, TAG_TEXT_MM, CardSpec, Fitting, Patch, id_tag, longest_tag_mm
from dixit_cards.pictures.formats import GOOD_DPI, fills_card, suffix_of
from dixit_cards.pictures.looks import describe
from dixit_cards.pictures.metadata import JPEG_START
from dixit_cards.pictures.orientation import UPRIGHT
from dixit_cards.pictures.pdf_writer import can_embed
from dixit_cards.pictures.rendering import Face, box_on, cut_image, lay_face, render, whole_pixels
from dixit_cards.pictures.stored import StoredPicture, UnusablePictureError, held
from dixit_cards.proofs.fonts import draw_centred, shortened_id, text_width

# A face with its id and corners, for shops, Tabletop Simulator and previews

_SMOOTHING = 2  # round corners are drawn this many times larger, and shrunk
_DASH_PX = 6
_CUT_LINE = (150, 150, 150)
_GARAMOND_GROWTH = 1.15  # its letters are smaller than those of the PDF's Helvetica at the same size


def _round_corners(image: Image.Image, radius_px: float) -> None:
    """Paint white what round corners leave off."""
    outside = Image.new("L", (_SMOOTHING * image.width, _SMOOTHING * image.height), 255)
    box = (0, 0, outside.width - 1, outside.height - 1)
    ImageDraw.Draw(outside).rounded_rectangle(box, _SMOOTHING * radius_px, fill=0)
    image.paste("white", mask=outside.reduce(_SMOOTHING))


def _draw_id(image: Image.Image, drawn: Rect, face: Face) -> None:
    spec, per_mm = face.spec, image.width / drawn.width
    size_px = max(1, round(_GARAMOND_GROWTH * TAG_TEXT_MM * per_mm))
    words = shortened_id(face.card.id, size_px, longest_tag_mm(spec) * per_mm)
    left, top, right, bottom = box_on(image, drawn, id_tag(spec, text_width(words, size_px) / per_mm))
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((left, top, right, bottom), TAG_INSET_MM * per_mm, "white")
    draw_centred(draw, words, (left + right) / 2, bottom - TAG_INSET_MM * per_mm, size_px, "black")


def _with_caption(image: Image.Image, drawn: Rect, face: Face) -> Image.Image:
    if face.caption:
        from dixit_cards.printing.captions import draw_caption  # which most exports do not need

        draw_caption(image, drawn, face)
    return image


def _finished(stored: StoredPicture, face: Face, size_px: tuple[int, int], with_id: bool) -> Image.Image:
    spec = face.spec
    image = render(stored, face, spec.inked, size_px) if spec.bleed_mm else cut_image(stored, face, size_px)
    image = _with_caption(image, spec.inked, face)
    if with_id:
        _draw_id(image, spec.inked, face)
    if spec.corner_mm:
        _round_corners(image, spec.inked_corner_mm * image.width / spec.inked.width)
    return image


def render_finished(face: Face, size_px: tuple[int, int], with_id: bool = False) -> Image.Image:
    """The face as it is printed."""
    with held(face.picture, is_checked=True) as stored:
        return _finished(stored, face, size_px, with_id)


def finished_file(face: Face, size_px: tuple[int, int], with_id: bool, dpi: int) -> bytes:
    """The face as it is printed, as a file for a shop."""
    recipe = (face.recipe, size_px, face.card.id if with_id else None, dpi)
    with held(face.picture, is_checked=True) as stored:
        return stored.kept("finished", recipe, lambda: encode(_finished(stored, face, size_px, with_id), True, dpi))


def _dashes(zone: Rect) -> Iterator[tuple[float, float, float, float]]:
    left, top, right, bottom = map(round, zone)
    for x in range(left, right, 2 * _DASH_PX):
        yield from ((x, y, min(x + _DASH_PX, right), y) for y in (top, bottom))
    for y in range(top, bottom, 2 * _DASH_PX):
        yield from ((x, y, x, min(y + _DASH_PX, bottom)) for x in (left, right))


def preview_image(face: Face, size_px: tuple[int, int], with_id: bool) -> Image.Image:
    """The card as it will be once it is cut, with the safe zone drawn on it."""
    spec, (width, height) = face.spec, size_px
    per_mm = width / spec.size.width
    with held(face.picture, is_checked=True) as stored:
        image = _with_caption(cut_image(stored, face, size_px), spec.cut, face)
    if with_id:
        _draw_id(image, spec.cut, face)
    if spec.corner_mm:
        _round_corners(image, spec.corner_mm * per_mm)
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
_MOST_LOSSLESS_PIXELS = 1_000_000  # of a part of a JPEG. With fewer, a card enlarges them, and any loss with them
_JPEG_QUALITIES = (92, 88, 84, 80)  # the first that is light enough is taken


@dataclass(frozen=True)
class Quality:
    dpi: int = DEFAULT_DPI
    lossless: bool = False  # nothing is reduced


@dataclass(frozen=True, eq=False)
class StagedFace:
    face: Face
    checksum: str  # of its picture without metadata
    printed: Path
    laid: Face  # how `printed` lies on the card
    orientation: int  # that makes `printed` upright
    shown: Picture  # for the manifest
    is_reduced: bool


class _Files(NamedTuple):
    printed: bytes
    laid: Face
    shown: bytes | None  # None if the printed file shows the card well enough
    is_reduced: bool


@contextmanager
def _checked(card: Card) -> Iterator[StoredPicture]:
    assert card.picture
    with held(card.picture) as stored:
        if stored.checksum != card.picture.sha256:
            raise UnusablePictureError(f"{card.picture.path} has changed. {VERIFY_HINT}")
        yield stored


def _light_bytes(spec: CardSpec, quality: Quality) -> float:
    width, height = spec.size.scaled(quality.dpi / MM_PER_INCH)
    return _LIGHT_BYTES_PER_PIXEL * width * height


def _is_heavy(content: bytes, face: Face, quality: Quality) -> bool:
    resolution = face.fitting.dpi / quality.dpi
    if quality.lossless or (content.startswith(JPEG_START) and resolution <= _ORDINARY_RESOLUTION):
        return False
    weight = len(content) if can_embed(content) else _CONVERSION_GROWTH * len(content)
    return resolution > _HEAVY_RESOLUTION or weight > _light_bytes(face.spec, quality)


def _encoded(image: Image.Image, spec: CardSpec, quality: Quality) -> bytes:
    if quality.lossless:
        return encode(image, lossy=False)
    return jpeg_within(image, _light_bytes(spec, quality), _JPEG_QUALITIES, subsampling=0)


def _as_drawn(face: Face) -> Face:
    """How a file lies on the card, if it was drawn to show all that the border leaves."""
    pictured = face.spec.pictured
    return replace(face, is_turned=False, fitting=Fitting(Patch(pictured, pictured), face.fitting.dpi))


def _captioned(stored: StoredPicture, face: Face, quality: Quality, plain: _Files) -> _Files:
    """Only the printed file gets the caption. Its letters are sharp even on a coarse picture."""
    pictured, dpi = face.spec.pictured, max(quality.dpi, face.fitting.dpi if quality.lossless else 0)

    def draw() -> bytes:
        image = render(stored, face, pictured, whole_pixels(pictured.size.scaled(dpi / MM_PER_INCH)))
        return _encoded(_with_caption(image, pictured, face), face.spec, quality)

    printed = stored.kept("captioned", (face.recipe, quality), draw)
    return _Files(printed, _as_drawn(face), plain.shown or plain.printed, is_reduced=face.fitting.dpi > dpi)


def _files(stored: StoredPicture, bare: bytes, face: Face, quality: Quality, is_shown: bool) -> _Files:
    """`bare` is the picture without its metadata."""
    spec = face.spec
    scale = 1 if quality.lossless else min(1, quality.dpi / face.fitting.dpi)
    # A coarse picture is enlarged a little, so that its edges land true.
    pixels_per_mm = max(face.fitting.dpi * scale, min(GOOD_DPI, quality.dpi)) / MM_PER_INCH

    def kept(recipe: object, draw: Callable[[], Image.Image]) -> bytes:
        return stored.kept("printed", (recipe, spec.size, quality), lambda: _encoded(draw(), spec, quality))

    def of_picture(region: Rect) -> bytes:
        size_px = whole_pixels(region.size.scaled(scale))
        return kept((region, size_px), partial(stored.region, region, size_px))

    @cache
    def drawn(part: Rect) -> Image.Image:
        return render(stored, face, part, whole_pixels(part.size.scaled(pixels_per_mm)))

    def cut_out() -> Image.Image:
        inked = drawn(spec.inked)
        return inked.crop(box_on(inked, spec.inked, spec.cut))

    shown = None
    if is_shown and (spec.border_mm or (face.card.crop and spec.bleed_mm)):
        shown = kept(("cut", face.recipe), cut_out)
    shows_all = not face.picture.bleed_mm and (face.fitting.has_bars or fills_card(face.pixels, spec.size))
    if is_shown and not (spec.border_mm or face.card.crop or shows_all):
        shown = of_picture(face.view)
    if face.card.crop or face.hides_some:  # a PDF would only clip the rest, and anybody could take it out again
        return _Files(kept(face.recipe, partial(drawn, spec.pictured)), _as_drawn(face), shown, is_reduced=scale < 1)
    if _is_heavy(bare, face, quality):
        return _Files(of_picture(Rect.at(0, 0, face.pixels)), face, shown, is_reduced=True)
    if not is_ready(bare):  # its colours are not sRGB
        lossy, size_px = bare.startswith(JPEG_START), whole_pixels(face.pixels)
        bare = stored.kept("srgb", None, lambda: encode(stored.region(None, size_px), lossy))
    return _Files(bare, face, shown, is_reduced=False)


def _write(stem: Path, content: bytes) -> Path:
    path = stem.with_name(stem.name + suffix_of(content))
    path.write_bytes(content)
    return path


def stage_face(card: Card, spec: CardSpec, quality: Quality, shown_stem: Path | None, printed_stem: Path) -> StagedFace:
    """Write the face's files, each with its format's suffix. Where one serves for both, it is the shown one.

    With no `shown_stem`, nobody will look at the face, and only the printed file is written.
    """
    with _checked(card) as stored:
        bare, checksum = bare_file(stored.content, stored.checksum)
        face = lay_face(stored, card, spec)
        files = _files(stored, bare, face, quality, is_shown=shown_stem is not None)
        if face.caption:
            files = _captioned(stored, face, quality, files)
    shown = files.shown or files.printed
    shown_path = _write(shown_stem or printed_stem, shown)
    return StagedFace(
        face=face,
        checksum=checksum,
        printed=_write(printed_stem, files.printed) if files.shown else shown_path,
        laid=files.laid,
        orientation=stored.orientation if files.printed is bare else UPRIGHT,
        shown=Picture(shown_path, checksum if shown is bare else hashlib.sha256(shown).hexdigest()),
        is_reduced=files.is_reduced,
    )


def unstaged_face(card: Card, spec: CardSpec) -> Face:
    """A face that is only to be drawn, with no files."""
    with _checked(card) as stored:
        return lay_face(stored, card, spec)


def shown_part(card: Card, spec: CardSpec, stem: Path) -> Card:
    """The card with a new picture, of just the pixels that it shows. One that hides nothing comes back as it is."""
    with _checked(card) as stored:
        face = lay_face(stored, card, spec)
        if not face.hides_some:
            return card
        seen = face.view.overlap(Rect.at(0, 0, face.pixels))
        width, height = size_px = whole_pixels(seen.size)
        left, top = min(round(seen.left), face.pixels.width - width), min(round(seen.top), face.pixels.height - height)
        image = stored.region(Rect.at(left, top, Size(width, height)), size_px)
        content = encode(image, lossy=stored.content.startswith(JPEG_START) and width * height > _MOST_LOSSLESS_PIXELS)
    picture = Picture(_write(stem, content), hashlib.sha256(content).hexdigest(), *size_px)
    crop = card.crop and (WHOLE_PICTURE if face.fitting.bands else Crop(CropKind.FOCUS))
    return replace(card, picture=picture, crop=crop, looks=describe(thumbnail_of(image)))

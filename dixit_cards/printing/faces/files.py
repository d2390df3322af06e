"""A face as files: one for the PDF, and one that shows the card as it looks, for the manifest.

An ordinary picture is both, untouched but for its metadata. A heavy one is decoded once, and reduced.
"""

import hashlib
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from dixit_cards.cards import Card, Picture
from dixit_cards.errors import DixitError
from dixit_cards.geometry import MM_PER_INCH, Rect, Size
from dixit_cards.pictures.colour import is_ready
from dixit_cards.pictures.decoding import opened, room_for
from dixit_cards.pictures.encoding import encode
from dixit_cards.pictures.formats import PictureError, suffix_of
from dixit_cards.pictures.metadata import JPEG_START, clean_jpeg, plain_frame, strip_metadata
from dixit_cards.pictures.orientation import orientation_of, oriented_size
from dixit_cards.pictures.quality import GOOD_DPI, fills_card
from dixit_cards.pictures.showing import region_image
from dixit_cards.printing.faces.face import Face, lay_face, with_coloured_bars
from dixit_cards.printing.faces.rendering import art_image, cut_out, render
from dixit_cards.printing.layout.fitting import CardSpec
from dixit_cards.printing.pdf.images import can_embed

DEFAULT_DPI = 300
UPRIGHT = 1  # as an EXIF orientation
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


def _unusable(picture: Picture) -> UnusablePictureError:
    return UnusablePictureError(f"{picture.path} is missing or has changed. {VERIFY_HINT}")


def _read_source(picture: Picture) -> Source:
    content = picture.path.read_bytes() if picture.path.is_file() else b""
    if hashlib.sha256(content).hexdigest() != picture.sha256:
        raise _unusable(picture)
    clean, is_jpeg = strip_metadata(content), content.startswith(JPEG_START)
    if is_jpeg and clean == content and (frame := plain_frame(content)):
        # With no metadata there is no orientation to look for, and Pillow need not open the file.
        return Source(content, picture.sha256, UPRIGHT, Size(frame.width, frame.height))
    with opened(content) as image:
        orientation = orientation_of(image) if is_jpeg else UPRIGHT
        pixels = Size(*oriented_size(image.size, orientation))
    if orientation != UPRIGHT:
        clean = clean_jpeg(content, orientation)
    checksum = picture.sha256 if clean == content else hashlib.sha256(clean).hexdigest()
    return Source(clean, checksum, orientation, pixels)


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

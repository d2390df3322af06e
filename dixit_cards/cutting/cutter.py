"""The one cutter: from a page and a cut to the card's picture. It needs nothing but Pillow, and PDFium for a PDF."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from PIL import Image, ImageDraw, ImageOps

from dixit_cards.cutting.cuts import WHOLE_PAGE, Cut
from dixit_cards.cutting.found import Kind, SourceFile
from dixit_cards.geometry import Point, Rect, Size
from dixit_cards.pictures.colour import as_seen, opaque
from dixit_cards.pictures.decoding import encode, is_lossy, opened
from dixit_cards.pictures.formats import HEAD_BYTES, PictureError, check_pixels, format_of
from dixit_cards.pictures.orientation import turned
from dixit_cards.workers import in_parallel

# Straightening

_FOCAL_LENGTH = 0.75  # in long sides of the photo: a phone's main camera, which is 27 mm to a frame of 36


def to_page(corners: Sequence[Point]) -> tuple[float, ...]:
    """The perspective (a to h) that takes (u, v) in the unit square to (au + bv + c, du + ev + f) / (gu + hv + 1)."""
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = corners
    skew_x, skew_y = x0 - x1 + x2 - x3, y0 - y1 + y2 - y3  # both are 0 for a parallelogram
    determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2)
    g = (skew_x * (y3 - y2) - skew_y * (x3 - x2)) / determinant
    h = (skew_y * (x1 - x2) - skew_x * (y1 - y2)) / determinant
    return x1 - x0 + g * x1, x3 - x0 + h * x3, x0, y1 - y0 + g * y1, y3 - y0 + h * y3, y0, g, h


def true_shape(corners: Sequence[Point], page: Size) -> float:
    """The height in widths of the rectangle that a usual camera would see like this."""
    a, b, _, d, e, _, g, h = to_page([(x - page.width / 2, y - page.height / 2) for x, y in corners])
    focal_length = _FOCAL_LENGTH * max(page)
    return math.hypot(b, e, focal_length * h) / math.hypot(a, d, focal_length * g)


def _warped(image: Image.Image, cut: Cut) -> Image.Image:
    """With about as many pixels as the page has of the card."""
    page = Size(*image.size)
    corners, shape = cut.on(page), cut.shape or true_shape(cut.on(page), page)
    half_width = max(1, round(math.sqrt(cut.area_on(page) / shape) / 2))  # an even width gives exactly 2:3
    width, height = 2 * half_width, max(1, round(2 * half_width * shape))
    a, b, c, d, e, f, g, h = to_page(corners)
    per_pixel = (a / width, b / height, c, d / width, e / height, f, g / width, h / height)
    return image.transform(
        (width, height), Image.Transform.PERSPECTIVE, per_pixel, Image.Resampling.BICUBIC, fillcolor="white"
    )


def _pixel_box(rect: Rect) -> Rect:
    """Equal rectangles get equal sizes, wherever they lie."""
    return Rect.at(round(rect.left), round(rect.top), Size(max(1, round(rect.width)), max(1, round(rect.height))))


def straightened(image: Image.Image, cut: Cut) -> Image.Image:
    """The card on a picture of its whole page. A cut along the rows and columns keeps the very pixels."""
    if cut.quarter_turns is None:
        card = _warped(image, cut)
    else:
        card = turned(image.crop(_pixel_box(cut.bounds_on(Size(*image.size)))), cut.quarter_turns)
    if not cut.radius:
        return card
    mask = Image.new("L", card.size)
    box = (0, 0, card.width - 1, card.height - 1)
    ImageDraw.Draw(mask).rounded_rectangle(box, round(cut.radius / 100 * min(card.size)), fill=255)
    return opaque(card.convert("RGB"), mask)


# Pages


class OpenPage(Protocol):
    @property
    def size(self) -> Size:
        """In pixels, or in points for a PDF."""

    @property
    def is_lossy(self) -> bool: ...

    def image(self) -> Image.Image:
        """All of it, as its owner sees it, and as fine as it is."""

    def glance(self, side_px: int) -> Image.Image:
        """In RGB, with a long side of this length."""

    def files(self, cuts: Sequence[Cut]) -> Iterator[bytes]:
        """The picture file of each cut."""


@dataclass
class PicturePage:
    frame: Image.Image  # not yet decoded

    @cached_property
    def _pixels(self) -> Image.Image:
        check_pixels(*self.frame.size)
        return as_seen(self.frame, keep_transparency=True)

    @property
    def size(self) -> Size:
        return Size(*self._pixels.size)

    @property
    def is_lossy(self) -> bool:
        return is_lossy(self.frame)

    def image(self) -> Image.Image:
        return on_white(self._pixels)

    def glance(self, side_px: int) -> Image.Image:
        self.frame.draft(None, (side_px, side_px))
        return ImageOps.contain(self.image(), (side_px, side_px)).convert("RGB")

    def files(self, cuts: Sequence[Cut]) -> Iterator[bytes]:
        lossy, pixels = self.is_lossy, self._pixels  # decoded before several threads read it

        def file_of(cut: Cut) -> bytes:
            card = straightened(pixels, cut)
            return encode(card, lossy and card.mode != "RGBA")  # import fills transparent corners later

        return in_parallel(file_of, cuts)


def on_white(image: Image.Image) -> Image.Image:
    if image.mode != "RGBA":
        return image
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return paper


class PdfSheet:
    """A level cut is taken from the PDF itself, and any other from a rendering."""

    def __init__(self, page: Any) -> None:
        self.pdf = page
        self.size, self.image, self.glance = page.size, page.image, page.glance

    @property
    def is_lossy(self) -> bool:
        return bool(self.pdf.is_lossy)

    def files(self, cuts: Sequence[Cut]) -> Iterator[bytes]:
        whole = None
        for cut in cuts:
            if cut.quarter_turns is None or cut.radius:
                whole = whole or self.image()
                yield encode(straightened(whole, cut), self.is_lossy)
            else:
                yield self.pdf.file_of(cut.bounds_on(self.size), cut.quarter_turns)


_TIFF_SUBFILE_TYPE = 254  # a tag
_TIFF_THUMBNAIL = 1  # a flag in that tag


def may_have_pages(file: SourceFile) -> bool:
    if file.kind is Kind.PDF:
        return True
    with file.path.open("rb") as handle:
        return format_of(handle.read(HEAD_BYTES)) == "TIFF"


@dataclass
class OpenFile:
    """A picture or a PDF. Its pages are looked at one at a time."""

    file: SourceFile
    document: Any
    page_count: int | None  # None for one picture

    def is_thumbnail(self, number: int) -> bool:
        if self.file.kind is Kind.PDF:
            return False
        self.document.seek(number - 1)
        return bool(self.document.getexif().get(_TIFF_SUBFILE_TYPE, 0) & _TIFF_THUMBNAIL)

    @contextmanager
    def page(self, number: int | None) -> Iterator[OpenPage]:
        index = (number or 1) - 1
        if index >= (self.page_count or 1):
            raise PictureError(f"has no page {number}; correct the cuts")
        if self.file.kind is Kind.PDF:
            from dixit_cards.cutting.pdf.page import PdfPage  # loads PDFium

            with closing(self.document[index]) as pdf_page:
                yield PdfSheet(PdfPage(pdf_page))
        else:
            if self.page_count:
                self.document.seek(index)
            yield PicturePage(self.document)


@contextmanager
def open_file(file: SourceFile) -> Iterator[OpenFile]:
    """Whatever goes wrong in reading it is a PictureError."""
    if file.kind is Kind.PDF:
        from dixit_cards.cutting.pdf.document import open_pdf  # loads PDFium

        with open_pdf(file.path) as document:
            yield OpenFile(file, document, len(document))
    else:
        with opened(file.path) as image:
            count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
            yield OpenFile(file, image, count if count > 1 else None)


class _Place(NamedTuple):
    path: Path
    number: int | None
    cut: Cut


class Cutter:
    """Writes the pictures of cuts into a scratch folder. A cut that a finder has looked at is not made again."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._made: dict[_Place, Path] = {}

    def from_page(self, file: SourceFile, number: int | None, page: OpenPage, cuts: Sequence[Cut]) -> list[Path]:
        """Pictures with the same bytes have the same path."""
        places = [_Place(file.path, number, cut.as_card) for cut in cuts]
        new = [place for place in places if place not in self._made]
        for place, content in zip(new, page.files([place.cut for place in new]) if new else (), strict=True):
            self._made[place] = self._scratch / f"cut-{hashlib.sha256(content).hexdigest()}"
            self._made[place].write_bytes(content)
        return [self._made[place] for place in places]

    def pictures(self, file: SourceFile, wanted: Sequence[tuple[int | None, Cut]]) -> list[Path]:
        """For each page number and cut, its picture. The file is opened once at most."""
        if file.kind is Kind.PICTURE:
            self._made[_Place(file.path, None, WHOLE_PAGE)] = file.path
        places = [_Place(file.path, number, cut.as_card) for number, cut in wanted]
        missing: dict[int | None, list[Cut]] = {}
        for place in places:
            if place not in self._made:
                missing.setdefault(place.number, []).append(place.cut)
        if missing:
            with open_file(file) as source:
                for number, cuts in missing.items():
                    if number is None and (source.page_count or 1) > 1:
                        raise PictureError('has several pages, so its cuts need a line such as "page: 1"')
                    with source.page(number) as page:
                        self.from_page(file, number, page, cuts)
        return [self._made[place] for place in places]

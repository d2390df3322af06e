"""Getting a card's picture out of a PDF page: the embedded picture itself where it can serve, or else a rendering."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium
from PIL import Image, ImageChops, ImageStat

from dixit_cards.cutting.found import Page
from dixit_cards.cutting.pdf.document import DAMAGED, Drawn, Paint, render
from dixit_cards.cutting.pdf.layout import lone_picture
from dixit_cards.cutting.pieces import Piece, make_piece
from dixit_cards.cutting.rects import POINTS_PER_INCH, area, short_side, touches
from dixit_cards.geometry import Rect, Size
from dixit_cards.pictures.colour import as_seen
from dixit_cards.pictures.decoding import encode, opened, reduced
from dixit_cards.pictures.formats import PictureError
from dixit_cards.pictures.metadata import clean_jpeg
from dixit_cards.pictures.orientation import orientation_for, oriented, oriented_size

_LEAST_DPI, _MOST_DPI = 300, 600  # a rendering follows the largest picture on its page, within these bounds
_ASKEW = 1e-3  # the slope at which a picture no longer counts as straight
_CHECKED_PX = 192  # the short side of the rendering that an embedded picture is checked against
_COMPARED_PX = 24
_HALF_OPAQUE = 128
_KNOWN_FILTERS = {
    "DCTDecode",
    "DCT",
    "JPXDecode",
    "JBIG2Decode",
    "CCITTFaxDecode",
    "CCF",
    "Fl",
    "LZW",
    "RL",
    "A85",
    "AHx",
}
_SAME_LEVELS = 8  # of 255, by which the two may differ on average


def _jpeg(item: Drawn) -> bytes | None:
    if item.image.get_filters(skip_simple=True) != ["DCTDecode"]:
        return None
    return bytes(item.image.get_data(decode_simple=True))


def _is_jpeg(item: Drawn) -> bool:
    return item.paint is Paint.PICTURE and "DCTDecode" in item.image.get_filters()


def _orientation(matrix: Any) -> int | None:
    """How the page turns a picture, as an EXIF orientation. None if the picture is askew."""
    right_x, right_y = matrix.a, matrix.b  # where the picture's rows run on the page
    down_x, down_y = -matrix.c, -matrix.d  # and its columns, which begin at the top of its unit square
    mirrored = right_x * down_y - right_y * down_x < 0
    negligible = _ASKEW * max(map(abs, (right_x, right_y, down_x, down_y)))
    if max(abs(right_y), abs(down_x)) < negligible:
        return orientation_for(mirrored, 0 if down_y > 0 else 2)
    if max(abs(right_x), abs(down_y)) < negligible:
        return orientation_for(mirrored, 1 if down_x < 0 else 3)
    return None


def _with_mask(item: Drawn, size_px: tuple[int, int]) -> Image.Image:
    """The picture in RGBA. PDFium applies a mask only when it renders, and renders at the size of the matrix."""
    placed = item.image.get_matrix()
    item.image.set_matrix(pdfium.PdfMatrix().scale(*size_px))
    try:
        masked: Image.Image = item.image.get_bitmap(render=True, scale_to_original=False).to_pil().convert("RGBA")
        return masked
    finally:
        item.image.set_matrix(placed)


def _has_transparent_corner(item: Drawn) -> bool:
    alpha = _with_mask(item, (_CHECKED_PX, _CHECKED_PX)).getchannel("A")
    return alpha.crop((0, 0, 1, 1)).tobytes()[0] < _HALF_OPAQUE


def _small(content: bytes) -> Image.Image:
    with opened(content) as image:
        return reduced(as_seen(image) if image.mode == "RGBA" else image, _CHECKED_PX, aligned=True)


class PageCutter:
    """Cuts pieces from one open page."""

    def __init__(self, pdf_page: Any, page: Page, drawn: Sequence[Drawn], scratch: Path) -> None:
        self.pdf_page, self.page, self.drawn, self.scratch = pdf_page, page, drawn, scratch
        self._last_decoded: tuple[Drawn, Image.Image] | None = None  # a flattened page is cut many times

    @property
    def is_lossy(self) -> bool:
        return any(map(_is_jpeg, self.drawn))

    def render(self, rect: Rect) -> Image.Image:
        pictures = [item for item in self.drawn if item.paint is Paint.PICTURE]
        dpi = 0.0
        if pictures:
            largest = max(pictures, key=lambda item: area(item.rect))
            width_px, _ = largest.image.get_px_size()
            dpi = POINTS_PER_INCH * width_px / max(math.hypot(largest.matrix.a, largest.matrix.b), 1)
        return render(self.pdf_page, rect, min(max(dpi, _LEAST_DPI), _MOST_DPI) / POINTS_PER_INCH)

    def _pixels(self, item: Drawn, orientation: int) -> Image.Image:
        if self._last_decoded is None or self._last_decoded[0] is not item:
            if _has_transparent_corner(item):
                pixels = _with_mask(item, item.image.get_px_size())  # import fills the corners from the art
            else:
                pixels = item.image.get_bitmap().to_pil().convert("RGB")
            self._last_decoded = item, oriented(pixels, orientation)
        _, pixels = self._last_decoded
        return pixels

    def _whole_file(self, item: Drawn, orientation: int) -> bytes:
        jpeg = _jpeg(item)
        if jpeg and (item.tag or not _has_transparent_corner(item)):
            return clean_jpeg(jpeg, orientation)
        return encode(self._pixels(item, orientation), lossy=False)

    def _embedded(self, item: Drawn, shown: Rect) -> bytes | None:
        """The part of a picture that lies in `shown`, turned as the page turns it."""
        orientation = _orientation(item.matrix)
        if orientation is None:
            return None
        placed = Rect(*item.matrix.on_rect(0, 0, 1, 1))
        width, height = oriented_size(item.image.get_px_size(), orientation)
        across, down = width / placed.width, height / placed.height
        size = Size(round(shown.width * across), round(shown.height * down))
        left = min(round((shown.left - placed.left) * across), width - size.width)
        top = min(round((shown.top - placed.top) * down), height - size.height)
        if max(left, width - size.width - left, top, height - size.height - top) <= 1:
            return self._whole_file(item, orientation)
        if min(size) < 1:
            return None
        part = self._pixels(item, orientation).crop(Rect.at(left, top, size))
        return encode(part, lossy=_is_jpeg(item) and part.mode != "RGBA")

    def _as_the_page_shows_it(self, content: bytes, shown: Rect) -> Image.Image | None:
        """The picture in small, if it matches the page. Masks and colour spaces change one in ways that only show."""
        try:
            own = _small(content)
        except PictureError:
            return None
        rendered = render(self.pdf_page, shown, _CHECKED_PX / short_side(shown))
        pair = (image.resize((_COMPARED_PX, _COMPARED_PX), Image.Resampling.BILINEAR) for image in (own, rendered))
        gaps = ImageStat.Stat(ImageChops.difference(*pair)).mean
        return own if sum(gaps) / len(gaps) <= _SAME_LEVELS else None

    def _piece(self, card: Rect, inset: float) -> Piece:
        if picture := lone_picture(card, self.drawn):
            shown = picture.rect.overlap(card)
            content = self._embedded(picture, shown)
            if content and (small := self._as_the_page_shows_it(content, shown)):
                return make_piece(self.page, card, content, small, _is_jpeg(picture), self.scratch)
        image = self.render(card.grown(-inset))
        return make_piece(self.page, card, encode(image, lossy=False), image, self.is_lossy, self.scratch)

    def cut(self, card: Rect, inset: float = 0) -> Piece:
        """A rendering stays `inset` inside the card, to leave out cut lines. An embedded picture has none."""
        piece = self._piece(card, inset)
        if piece.flat_colour is not None:
            self._require_readable_pictures(card)
        return piece

    def _require_readable_pictures(self, card: Rect) -> None:
        """A damaged picture renders as nothing, and would pass for a blank. Decoding it by itself shows that."""
        for item in self.drawn:
            if item.paint is Paint.PICTURE and touches(item.rect, card):
                if not _KNOWN_FILTERS.issuperset(item.image.get_filters(skip_simple=True)):
                    raise PictureError(DAMAGED)
                item.image.get_bitmap()

    def exported(self, item: Drawn, orientation: int) -> Piece:
        """A picture on a sheet of `dixit export`, as it was before it was turned and fitted."""
        content = self._whole_file(item, orientation)
        return make_piece(self.page, item.rect, content, _small(content), _is_jpeg(item), self.scratch)

"""One page of a PDF, and a card's picture from it: the embedded picture itself where it can serve, or a rendering."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

import pypdfium2 as pdfium
from PIL import Image, ImageChops, ImageStat

from dixit_cards.cutting.cuts import Cut
from dixit_cards.cutting.pdf.document import DAMAGED, Drawn, Paint, drawn_on, page_rect, render, trimmed_rect
from dixit_cards.cutting.pdf.layout import Layout, find_layout, lone_picture
from dixit_cards.cutting.rects import area, share_inside, short_side, touches
from dixit_cards.geometry import POINTS_PER_INCH, Rect, Size
from dixit_cards.pictures.colour import as_seen
from dixit_cards.pictures.decoding import encode, opened, reduced
from dixit_cards.pictures.formats import PictureError
from dixit_cards.pictures.metadata import clean_jpeg
from dixit_cards.pictures.orientation import (
    ORIENTATIONS,
    orientation_for,
    oriented,
    oriented_size,
    region_before_orienting,
    turned,
)

_LEAST_DPI, _MOST_DPI = 300, 600  # what print shops ask for, and the most that shows on paper
_ASKEW = 1e-3  # a slope of one pixel along a card of 1,000
_CHECKED_PX, _COMPARED_PX = 192, 24  # a picture is compared with its page this coarsely, so resampling does not count
_SAME_LEVELS = 8  # of 255, on average: above JPEG's noise, and below any change that a mask or a colour space makes
_SAME_PLACE = 0.99  # corners that are typed to a tenth of a per cent come this near to a picture
_UNSEEN_STRETCH = 0.02  # a poker card of 2.5 x 3.5 inches that is placed at 63 x 88 or 64 x 88 mm keeps its bytes
_HALF_OPAQUE = 128
_KNOWN_FILTERS = {"DCTDecode", "DCT", "JPXDecode", "JBIG2Decode", "CCITTFaxDecode", "CCF"}
_KNOWN_FILTERS |= {"Fl", "LZW", "RL", "A85", "AHx"}  # short names, which pypdfium2 does not know for simple filters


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


def _turned_further(orientation: int, quarter_turns: int) -> int:
    steps = ORIENTATIONS[orientation]
    return orientation_for(steps.mirrored, steps.quarter_turns + quarter_turns)


def _exported_turns(item: Drawn) -> int:
    """The quarter turns that undo those of `dixit export`."""
    assert item.tag
    on_page = ORIENTATIONS[_orientation(item.matrix) or item.tag.orientation]
    return (ORIENTATIONS[item.tag.orientation].quarter_turns - on_page.quarter_turns) % 4


class PdfPage:
    def __init__(self, pdf_page: Any) -> None:
        self.pdf_page, self.size = pdf_page, Size(*pdf_page.get_size())
        self._last_decoded: tuple[Drawn, Image.Image] | None = None  # a flattened page is cut many times

    @cached_property
    def drawn(self) -> list[Drawn]:
        return drawn_on(self.pdf_page)

    @property
    def is_lossy(self) -> bool:
        return any(map(_is_jpeg, self.drawn))

    @property
    def trimmed(self) -> Rect:
        return trimmed_rect(self.pdf_page)

    def layout(self) -> Layout:
        return find_layout(self.pdf_page, self.drawn)

    def exported_cuts(self) -> list[Cut]:
        """Those of a sheet of `dixit export`, which marks its cards and backs."""
        return [
            replace(Cut.upright(item.rect, self.size).turned(_exported_turns(item)), back=item.tag.is_back)
            for item in self.drawn
            if item.tag and not item.rect.is_empty
        ]

    def exact_card(self, card: Rect, inset: float) -> Rect:
        """An embedded picture has no cut lines on it, so it is taken to its edge."""
        picture = lone_picture(card, self.drawn)
        return picture.rect.overlap(card) if picture else card.grown(-inset)

    def glance(self, side_px: int) -> Image.Image:
        return render(self.pdf_page, page_rect(self.pdf_page), side_px / max(self.size))

    def image(self) -> Image.Image:
        return self._rendering(page_rect(self.pdf_page))

    def _rendering(self, rect: Rect) -> Image.Image:
        """As fine as the largest picture on the page."""
        pictures = [item for item in self.drawn if item.paint is Paint.PICTURE]
        dpi = 0.0
        if pictures:
            largest = max(pictures, key=lambda item: area(item.rect))
            width_px, _ = largest.image.get_px_size()
            dpi = POINTS_PER_INCH * width_px / max(math.hypot(largest.matrix.a, largest.matrix.b), 1)
        return render(self.pdf_page, rect, min(max(dpi, _LEAST_DPI), _MOST_DPI) / POINTS_PER_INCH)

    def _pixels(self, item: Drawn) -> Image.Image:
        if self._last_decoded is None or self._last_decoded[0] is not item:
            if _has_transparent_corner(item):
                pixels = _with_mask(item, item.image.get_px_size())  # import fills the corners from the art
            else:
                pixels = item.image.get_bitmap().to_pil().convert("RGB")
            self._last_decoded = item, pixels
        _, pixels = self._last_decoded
        return pixels

    def _whole_file(self, item: Drawn, orientation: int) -> bytes:
        jpeg = _jpeg(item)
        if jpeg and (item.tag or not _has_transparent_corner(item)):
            return clean_jpeg(jpeg, orientation)
        return encode(oriented(self._pixels(item), orientation), lossy=False)

    def _embedded(self, item: Drawn, shown: Rect, quarter_turns: int) -> bytes | None:
        """The part of a picture that lies in `shown`, turned and stretched as the page shows it."""
        orientation = _orientation(item.matrix)
        if orientation is None:
            return None
        placed = Rect(*item.matrix.on_rect(0, 0, 1, 1))
        width, height = oriented_size(item.image.get_px_size(), orientation)
        across, down = width / placed.width, height / placed.height
        size = Size(round(shown.width * across), round(shown.height * down))
        left = min(round((shown.left - placed.left) * across), width - size.width)
        top = min(round((shown.top - placed.top) * down), height - size.height)
        is_stretched = abs(across / down - 1) > _UNSEEN_STRETCH
        if not is_stretched and (size.width + 2) * (size.height + 2) >= width * height:
            return self._whole_file(item, _turned_further(orientation, quarter_turns))
        if min(size) < 1:
            return None
        box = region_before_orienting(Rect.at(left, top, size), Size(*item.image.get_px_size()), orientation)
        part = oriented(self._pixels(item).crop(box), orientation)
        if is_stretched:
            scale = min(max(across, down), math.sqrt(2 * part.width * part.height / area(shown)))  # bounds the memory
            stretched = (max(1, round(shown.width * scale)), max(1, round(shown.height * scale)))
            part = part.resize(stretched, Image.Resampling.LANCZOS)
        return encode(turned(part, quarter_turns), lossy=_is_jpeg(item) and part.mode != "RGBA")

    def _is_as_shown(self, content: bytes, shown: Rect, quarter_turns: int) -> bool:
        """Masks and colour spaces change a picture in ways that only a rendering shows."""
        try:
            own = _small(content)
        except PictureError:
            return False
        rendered = turned(render(self.pdf_page, shown, _CHECKED_PX / short_side(shown)), quarter_turns)
        pair = (image.resize((_COMPARED_PX, _COMPARED_PX), Image.Resampling.BILINEAR) for image in (own, rendered))
        gaps = ImageStat.Stat(ImageChops.difference(*pair)).mean
        return sum(gaps) / len(gaps) <= _SAME_LEVELS

    def file_of(self, card: Rect, quarter_turns: int) -> bytes:
        """A picture on a sheet of `dixit export` comes back as it was before it was fitted."""
        pictures = [item for item in self.drawn if item.paint is Paint.PICTURE and touches(item.rect, card)]
        for item in pictures:
            if not _KNOWN_FILTERS.issuperset(item.image.get_filters(skip_simple=True)):
                raise PictureError(DAMAGED)
            if item.tag and min(share_inside(card, item.rect), share_inside(item.rect, card)) > _SAME_PLACE:
                further = quarter_turns - _exported_turns(item)
                return self._whole_file(item, _turned_further(item.tag.orientation, further))
        picture = lone_picture(card, self.drawn)
        if picture and share_inside(card, picture.rect) > _SAME_PLACE:
            is_all_of_it = share_inside(picture.rect, card) > _SAME_PLACE
            shown = picture.rect if is_all_of_it else picture.rect.overlap(card)
            content = self._embedded(picture, shown, quarter_turns)
            if content and self._is_as_shown(content, shown, quarter_turns):
                return content
        image = self._rendering(card)
        if image.crop(Rect.at(0, 0, Size(*image.size)).grown(-min(image.size) // 10)).getcolors(1):  # within any frame
            for item in pictures:
                item.image.get_bitmap()  # a damaged picture renders as a blank, but raises an error here
        return encode(turned(image, quarter_turns), lossy=False)

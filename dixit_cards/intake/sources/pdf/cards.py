"""Cards out of a PDF: placed pictures as they are, and everything else rendered."""

import hashlib
import math
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from dixit_cards import limits
from dixit_cards.decks import sheet_marks
from dixit_cards.intake.cutting.reading_order import Box
from dixit_cards.intake.found import Found, Remark, Skipped, Why, Yielded
from dixit_cards.intake.sources.listing import SourceFile
from dixit_cards.intake.sources.pdf.objects import Drawn, Paint, drawn_on, page_box
from dixit_cards.intake.sources.pdf.regions import Region, area, find_regions, sides
from dixit_cards.pictures.decoding import opened
from dixit_cards.pictures.encoding import encode
from dixit_cards.pictures.formats import PictureError, check_pixels
from dixit_cards.pictures.matching.likeness import LEAST_PIXELS, Fingerprint, thumbnail_of
from dixit_cards.pictures.metadata import clean_jpeg
from dixit_cards.pictures.orientation import orientation_for, oriented, oriented_size

_POINTS_PER_INCH = 72
_DPI = (300, 600)  # rendering follows the pictures on the page, within these bounds
_MOST_RENDERED = 40_000_000
_SAME_RENDERING = 3  # levels by which two renderings of one drawing differ


@dataclass(frozen=True)
class _Taken:
    path: Path
    identity: str | Fingerprint  # a digest, or the looks of a rendering
    area: float
    mark: str | None = None


@contextmanager
def _document(file: SourceFile) -> Iterator[Any]:
    try:
        with closing(pdfium.PdfDocument(file.path)) as document:
            if len(document) > 2 * limits.CARDS_PER_SET:
                raise PictureError(f"has more pages than a set has room for ({limits.CARDS_PER_SET:,} cards)")
            yield document
    except pdfium.PdfiumError as error:
        locked = getattr(error, "err_code", None) == raw.FPDF_ERR_PASSWORD
        raise PictureError("a PDF with a password; save a copy without" if locked else "a damaged PDF") from None


def _pages(document: Any) -> Iterator[tuple[int, Any, list[Drawn]]]:
    for index in range(len(document)):
        with closing(document[index]) as page:
            drawn = drawn_on(page)
            for item in drawn:
                if item.paint is Paint.PICTURE:
                    check_pixels(*item.source.get_px_size())
            yield index + 1, page, drawn


def _rendered(page: Any, box: Box, scale: float) -> Image.Image:
    """The box fills the pixels exactly, so one drawing gives the same pixels wherever it stands."""
    scale = min(scale, math.sqrt(_MOST_RENDERED / area(box)))
    width, height = (max(1, round(side * scale)) for side in sides(box))
    across, down = width / sides(box)[0], height / sides(box)[1]
    with closing(pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRx)) as bitmap:
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
        matrix = raw.FS_MATRIX(across, 0, 0, down, -box[0] * across, -box[1] * down)
        flags = raw.FPDF_RENDER_LIMITEDIMAGECACHE
        raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, raw.FS_RECTF(0, 0, width, height), flags)
        image: Image.Image = bitmap.to_pil().convert("RGB")
        return image


def _scale(drawn: Sequence[Drawn]) -> float:
    placed = [item for item in drawn if item.paint is Paint.PICTURE]
    own = 0.0
    if placed:
        largest = max(placed, key=lambda item: area(item.box))
        own = largest.source.get_px_size()[0] / max(math.hypot(largest.matrix.a, largest.matrix.b), 1)
    return min(max(own, _DPI[0] / _POINTS_PER_INCH), _DPI[1] / _POINTS_PER_INCH)


def _orientation(matrix: Any) -> int | None:
    """How the page turns a picture; None if it stands askew."""
    a, b, c, d = matrix.a, matrix.b, -matrix.c, -matrix.d  # a picture's rows run down its unit square
    small = 1e-3 * max(map(abs, (a, b, c, d)))
    if not (max(abs(b), abs(c)) < small or max(abs(a), abs(d)) < small):
        return None
    quarter_turns = (0 if d > 0 else 2) if abs(d) > abs(c) else (1 if c < 0 else 3)
    return orientation_for(a * d - b * c < 0, quarter_turns)


def _jpeg(item: Drawn) -> bytes | None:
    if item.source.get_filters(skip_simple=True) != ["DCTDecode"]:
        return None
    return bytes(item.source.get_data(decode_simple=True))


def _pixels(item: Drawn, orientation: int) -> Image.Image:
    return oriented(item.source.get_bitmap().to_pil().convert("RGB"), orientation)


def _whole(item: Drawn, orientation: int) -> bytes:
    jpeg = _jpeg(item)
    return clean_jpeg(jpeg, orientation) if jpeg else encode(_pixels(item, orientation), lossy=False)


def _as_placed(item: Drawn) -> bytes | None:
    """The picture as the page turns and clips it."""
    if (orientation := _orientation(item.matrix)) is None:
        return None
    left, top, right, bottom = item.matrix.on_rect(0, 0, 1, 1)
    width, height = oriented_size(item.source.get_px_size(), orientation)
    across, down = width / (right - left), height / (bottom - top)
    x0, y0, x1, y1 = item.box
    part = round((x0 - left) * across), round((y0 - top) * down), round((x1 - left) * across), round((y1 - top) * down)
    if max(part[0], width - part[2]) <= 1 and max(part[1], height - part[3]) <= 1:
        return _whole(item, orientation)
    if part[0] == part[2] or part[1] == part[3]:
        return None
    return encode(_pixels(item, orientation).crop(part), lossy=_jpeg(item) is not None)


def _shows_as(content: bytes, page: Any, box: Box) -> bool:
    """Masks, decode arrays and colour spaces change a picture in ways that only a rendering tells."""
    try:
        with opened(content) as image:
            own = Fingerprint.of(thumbnail_of(image))
    except PictureError:
        return False
    return own.difference(Fingerprint.of(_rendered(page, box, 2 * LEAST_PIXELS / min(sides(box)))))[0] <= 8


def _kept(content: bytes, scratch: Path) -> Path:
    path = scratch / os.urandom(8).hex()
    path.write_bytes(content)
    return path


def _take(page: Any, region: Region, scale: float, scratch: Path) -> _Taken | None:
    content = _as_placed(region.picture) if region.picture else None
    if content and region.picture and _shows_as(content, page, region.picture.box):
        return _Taken(_kept(content, scratch), hashlib.sha256(content).hexdigest(), area(region.box))
    image = _rendered(page, region.box, scale)
    inset = min(image.size) // 20
    if min(image.crop((inset, inset, image.width - inset, image.height - inset)).convert("L").tobytes()) > 245:
        return None  # an empty frame
    return _Taken(_kept(encode(image, lossy=False), scratch), Fingerprint.of(image), area(region.box))


def _on_page(page: Any, drawn: Sequence[Drawn], scratch: Path) -> Iterator[_Taken]:
    marked = [(item, item.mark) for item in drawn if item.mark]
    for item, (role, orientation) in marked:
        content = _whole(item, orientation)
        yield _Taken(_kept(content, scratch), hashlib.sha256(content).hexdigest(), area(item.box), role)
    if not marked:
        regions, scale = find_regions(drawn, page_box(page)), _scale(drawn)
        yield from filter(None, (_take(page, region, scale, scratch) for region in regions))


def _same(one: _Taken, other: _Taken) -> bool:
    if isinstance(one.identity, Fingerprint) and isinstance(other.identity, Fingerprint):
        return one.identity.looks_like(other.identity, _SAME_RENDERING)
    return one.identity == other.identity


def _sorted_out(name: str, taken: Sequence[_Taken]) -> Iterator[Yielded]:
    distinct: list[_Taken] = []
    copies: Counter[Path] = Counter()
    for one in taken:
        first = next((other for other in distinct if _same(one, other)), one)
        copies[first.path] += 1
        if first is one:
            distinct.append(one)
    once = [one for one in distinct if copies[one.path] == 1]
    # Where most pictures repeat, the PDF holds several copies of its deck.
    usual = 1 if 2 * len(once) >= len(distinct) else Counter(copies.values()).most_common(1)[0][0]
    areas = sorted(one.area for one in distinct if copies[one.path] <= usual)
    card_area, number, has_back = areas[len(areas) // 2], 0, False
    for one in distinct:
        repeated = copies[one.path] > usual and one.mark is None
        card_sized = 0.7 < one.area / card_area < 1.4
        if repeated and card_sized and copies[one.path] == 2 and len(once) > 4:  # too seldom for a back
            yield Found(f"{name}#{(number := number + 1)}", one.path)
            yield Skipped(name, f"a second copy of its card {number}")
        elif one.mark == sheet_marks.BACK or (repeated and card_sized and not has_back):
            has_back = True
            yield Found(f"{name}#back", one.path, is_back=True)
        elif repeated:
            yield Skipped(name, f"a picture that stands {copies[one.path]} times, such as a logo")
        elif one.area < 0.2 * card_area and one.mark is None:
            yield Skipped(name, "a picture far smaller than the cards")
        else:
            yield Found(f"{name}#{(number := number + 1)}", one.path)
    if usual > 1 and not any(one.mark for one in distinct):
        yield Remark(f"{name} shows most cards {usual} times. Each is kept once.")


def cards(file: SourceFile, scratch: Path) -> Iterator[Yielded]:
    taken: list[_Taken] = []
    with _document(file) as document:
        for number, page, drawn in _pages(document):
            found = list(_on_page(page, drawn, scratch))
            if not found:
                why = Why.LEFT_OUT if drawn else Why.CLUTTER
                yield Skipped(f"{file.name}, page {number}", "no card found on it; --grid 1x1 takes whole pages", why)
            taken += found
    if taken:
        yield from _sorted_out(file.name, taken)


def whole_pages(file: SourceFile) -> Iterator[Yielded]:
    """For pages that are grids or scans."""
    with _document(file) as document:
        for number, page, drawn in _pages(document):
            lossy = any(item.paint is Paint.PICTURE and _jpeg(item) for item in drawn)
            yield Found(f"{file.name}#{number}", _rendered(page, page_box(page), _scale(drawn)), lossy)

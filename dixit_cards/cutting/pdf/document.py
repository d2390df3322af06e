"""A PDF as PDFium shows it: opening it, rendering parts of its pages, and listing what each page draws.

Lengths are in points from the top left of the page as it is shown.
"""

import ctypes
import math
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from PIL import Image
from pypdfium2 import raw

from dixit_cards import limits
from dixit_cards.cutting.marks import Line
from dixit_cards.cutting.rects import area, long_side, short_side, touches
from dixit_cards.geometry import Rect, Size
from dixit_cards.pictures.formats import PictureError, check_pixels
from dixit_cards.pictures.orientation import ORIENTATIONS, UPRIGHT
from dixit_cards.pictures.pdf_writer import BACK_MARK, CARD_MARK, ORIENTATION_PROPERTY

DAMAGED = "a damaged PDF"

_MOST_RENDERED_PIXELS = 40_000_000
_MOST_PAGES = 2 * limits.CARDS_PER_SET  # a front and a back for each card
# PDFium stretches a picture out to whole pixels. One that ends exactly at the edge would gain a pixel or not, as the
# rounding falls, so everything is drawn a trace inside the edge.
_NUDGE_PX = 0.004
_WHITE = (255, 255, 255, 255)


@contextmanager
def open_pdf(path: Path) -> Iterator[Any]:
    """Whatever goes wrong in reading the document is a PictureError."""
    try:
        with closing(pdfium.PdfDocument(path)) as document:
            if len(document) > _MOST_PAGES:
                raise PictureError(f"has more pages than a set has room for ({limits.CARDS_PER_SET:,} cards)")
            yield document
    except (pdfium.PdfiumError, UnicodeDecodeError) as error:  # the second comes from a name that is not text
        if getattr(error, "err_code", None) == raw.FPDF_ERR_PASSWORD:
            raise PictureError("a PDF with a password; save a copy without one") from None
        raise PictureError(DAMAGED) from None


def page_rect(page: Any) -> Rect:
    return Rect.at(0, 0, Size(*page.get_size()))


def to_shown(page: Any) -> Any:
    """The matrix from a page's own coordinates, where y runs up, to the page as it is shown."""
    left, bottom, right, top = page.get_bbox()
    by_rotation = {
        0: (1, 0, 0, -1, -left, top),
        90: (0, 1, 1, 0, -bottom, -left),
        180: (-1, 0, 0, 1, right, -bottom),
        270: (0, -1, -1, 0, top, right),
    }
    return pdfium.PdfMatrix(*by_rotation[page.get_rotation()])


def trimmed_rect(page: Any) -> Rect:
    """What is left of the page once it is cut at its TrimBox. Without one, that is all of it."""
    trim_box = page.get_trimbox(fallback_ok=False)
    if trim_box is None:
        return page_rect(page)
    trimmed = Rect(*to_shown(page).on_rect(*trim_box)).overlap(page_rect(page))
    return page_rect(page) if trimmed.is_empty else trimmed


def render(page: Any, rect: Rect, pixels_per_point: float) -> Image.Image:
    """The rectangle fills the pixels exactly, so one drawing gives the same pixels wherever it is on the page."""
    scale = min(pixels_per_point, math.sqrt(_MOST_RENDERED_PIXELS / area(rect)))
    width, height = max(1, round(rect.width * scale)), max(1, round(rect.height * scale))
    across, down = (width - 2 * _NUDGE_PX) / rect.width, (height - 2 * _NUDGE_PX) / rect.height
    with closing(pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRx)) as bitmap:
        bitmap.fill_rect(_WHITE, 0, 0, width, height)
        matrix = raw.FS_MATRIX(across, 0, 0, down, _NUDGE_PX - rect.left * across, _NUDGE_PX - rect.top * down)
        flags = raw.FPDF_RENDER_LIMITEDIMAGECACHE | raw.FPDF_ANNOT
        raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, raw.FS_RECTF(0, 0, width, height), flags)
        image: Image.Image = bitmap.to_pil().convert("RGB")
        return image


# Vector paths: their extent, and the straight lines that may be crop marks or rules

_ASKEW = 0.3  # points by which the two ends of a level or upright line may differ
_THICKEST_LINE = 3.1  # points. A thicker one is a border, and part of the art
_SHORTEST_LINE = 1.5  # points
_HAIRLINE = 0.25  # points that a line of width 0 covers once rendered
_MOST_SEGMENTS = 4000  # a longer path is a drawing


class _Point(NamedTuple):
    x: float
    y: float


@dataclass(frozen=True)
class DrawnLines:
    lines: tuple[Line, ...] = ()
    is_all: bool = False  # the path is nothing but these lines, and none of them closes a frame


def _point(segment: Any) -> _Point:
    x, y = ctypes.c_float(), ctypes.c_float()
    raw.FPDFPathSegment_GetPoint(segment, x, y)
    return _Point(x.value, y.value)


def _extent(points: Sequence[_Point]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs), max(ys))


def clip_extents(item: Any) -> Iterator[Rect]:
    """Of each path that clips the object, in the coordinates of its page or form."""
    clip = raw.FPDFPageObj_GetClipPath(item)
    if not clip:
        return
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        count = raw.FPDFClipPath_CountPathSegments(clip, path)
        if count > 0:
            yield _extent([_point(raw.FPDFClipPath_GetPathSegment(clip, path, index)) for index in range(count)])


def _subpaths(item: Any, matrix: Any) -> list[list[_Point]]:
    """The corners of each part of a path. A closed part ends where it began. Empty if the path has a curve."""
    count = raw.FPDFPath_CountSegments(item)
    if count > _MOST_SEGMENTS:
        return []
    subpaths: list[list[_Point]] = []
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(item, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return []
        if kind == raw.FPDF_SEGMENT_MOVETO or not subpaths:
            subpaths.append([])
        subpaths[-1].append(_Point(*matrix.on_point(*_point(segment))))
        if raw.FPDFPathSegment_GetClose(segment):
            subpaths[-1].append(subpaths[-1][0])
    return subpaths


def _line_along(rect: Rect, width: float) -> Line:
    upright = rect.height > rect.width
    level = rect.transposed if upright else rect
    return Line(upright, (level.top + level.bottom) / 2, level.left, level.right, max(width, _HAIRLINE))


def stroked_lines(item: Any, matrix: Any) -> DrawnLines:
    """`matrix` leads from the path's coordinates to the page as it is shown."""
    own_width = ctypes.c_float()
    raw.FPDFPageObj_GetStrokeWidth(item, own_width)
    width = own_width.value * abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5
    if width > _THICKEST_LINE:
        return DrawnLines()
    lines, is_all = [], True
    for points in _subpaths(item, matrix):
        in_frame = len(set(points)) > 2 and points[0] == points[-1]
        for side in map(_extent, pairwise(points)):
            if short_side(side) > _ASKEW or in_frame:
                is_all = False
            if short_side(side) <= _ASKEW and long_side(side) >= _SHORTEST_LINE:
                lines.append(replace(_line_along(side, width), in_frame=in_frame))
    return DrawnLines(tuple(lines), is_all and bool(lines))


def filled_lines(item: Any, matrix: Any) -> DrawnLines:
    """Browsers and word processors draw a rule as a thin, filled rectangle."""
    parts = [_extent(points) for points in _subpaths(item, matrix) if len(points) > 1]
    if not parts or any(short_side(part) > _THICKEST_LINE for part in parts):
        return DrawnLines()
    lines = (_line_along(part, short_side(part)) for part in parts if long_side(part) >= _SHORTEST_LINE)
    return DrawnLines(tuple(lines), is_all=True)


# What a page draws

_DEEPEST_FORM = 16
_WHITE_LEVEL = 250  # of 255
_TAG_CHARACTERS = 32
_TYPED_ON = (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WIDGET)


class Paint(Enum):
    PICTURE = auto()
    FILL = auto()
    WHITE_FILL = auto()
    OUTLINE = auto()  # stroked and not filled, such as a frame
    LINES = auto()  # only thin, straight lines, such as crop marks or rules
    TEXT = auto()


@dataclass(frozen=True)
class ExportTag:
    """What `dixit export` notes on each picture of its sheets."""

    is_back: bool
    orientation: int


@dataclass(frozen=True, eq=False)
class Drawn:
    paint: Paint
    rect: Rect  # the part that shows
    lines: tuple[Line, ...] = ()
    image: Any = None  # the PdfImage of a picture
    matrix: Any = None  # from a picture's unit square to the page
    tag: ExportTag | None = None


def _export_tag(item: Any) -> ExportTag | None:
    for index in range(raw.FPDFPageObj_CountMarks(item)):
        mark = raw.FPDFPageObj_GetMark(item, index)
        buffer = (ctypes.c_ushort * _TAG_CHARACTERS)()
        raw.FPDFPageObjMark_GetName(mark, buffer, ctypes.sizeof(buffer), ctypes.c_ulong())
        name = bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
        if name in (CARD_MARK, BACK_MARK):
            orientation = ctypes.c_int()
            raw.FPDFPageObjMark_GetParamIntValue(mark, ORIENTATION_PROPERTY.encode(), orientation)
            is_valid = orientation.value in ORIENTATIONS
            return ExportTag(name == BACK_MARK, orientation.value if is_valid else UPRIGHT)
    return None


def _has_white_fill(item: Any) -> bool:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    is_known = raw.FPDFPageObj_GetFillColor(item, red, green, blue, alpha)
    return bool(is_known) and (min(red.value, green.value, blue.value) > _WHITE_LEVEL or alpha.value == 0)


def _path(item: Any, shown: Rect, matrix: Any) -> Drawn:
    fills, strokes = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(item, fills, strokes)
    if not strokes.value and _has_white_fill(item):
        return Drawn(Paint.WHITE_FILL, shown)
    found = stroked_lines(item, matrix) if strokes.value else filled_lines(item, matrix)
    lines = tuple(line for line in found.lines if touches(line.rect, shown))
    if found.is_all:
        return Drawn(Paint.LINES, shown, lines)
    return Drawn(Paint.FILL if fills.value else Paint.OUTLINE, shown, lines)


def _walk(page: Any, form: Any, matrix: Any, clip: Rect, depth: int) -> Iterator[Drawn]:
    for item in page.get_objects(max_depth=1, form=form):
        shown = clip
        for extent in (item.get_bounds(), *clip_extents(item)):
            shown = shown.overlap(Rect(*matrix.on_rect(*extent)))
        if shown.width < 0 or shown.height < 0:
            continue
        if item.type == raw.FPDF_PAGEOBJ_FORM:
            if depth < _DEEPEST_FORM:
                yield from _walk(page, item, item.get_matrix().multiply(matrix), shown, depth + 1)
        elif item.type == raw.FPDF_PAGEOBJ_IMAGE:
            check_pixels(*item.get_px_size())
            own_matrix = item.get_matrix().multiply(matrix)
            yield Drawn(Paint.PICTURE, shown, image=item, matrix=own_matrix, tag=_export_tag(item))
        elif item.type == raw.FPDF_PAGEOBJ_PATH:
            yield _path(item, shown, item.get_matrix().multiply(matrix))
        elif item.type != raw.FPDF_PAGEOBJ_TEXT:
            yield Drawn(Paint.FILL, shown)  # a gradient
        elif not shown.is_empty and raw.FPDFTextObj_GetTextRenderMode(item) != raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            yield Drawn(Paint.TEXT, shown)


def _typed_on(page: Any) -> Iterator[Drawn]:
    """Text that was added in a PDF viewer, or typed into a form."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        shows = raw.FPDFAnnot_GetSubtype(annotation) in _TYPED_ON and raw.FPDFAnnot_GetRect(annotation, box)
        raw.FPDFPage_CloseAnnot(annotation)
        if shows:
            yield Drawn(Paint.TEXT, Rect(*to_shown(page).on_rect(box.left, box.bottom, box.right, box.top)))


def drawn_on(page: Any) -> list[Drawn]:
    """From the bottom layer to the top."""
    return [*_walk(page, None, to_shown(page), page_rect(page), 0), *_typed_on(page)]

"""What a PDF page draws and where, in points from the top left of the page as it is shown."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import pypdfium2.raw as raw

from dixit_cards.decks import sheet_marks
from dixit_cards.geometry import Rect
from dixit_cards.intake.cutting.lines import Line
from dixit_cards.intake.cutting.rects import touches
from dixit_cards.intake.sources.pdf.document import page_rect, to_shown
from dixit_cards.intake.sources.pdf.paths import clip_extents, filled_lines, stroked_lines
from dixit_cards.pictures.formats import check_pixels
from dixit_cards.pictures.orientation import ORIENTATIONS

_DEEPEST_FORM = 16
_WHITE_LEVEL = 250  # of 255
_TAG_CHARACTERS = 32
_UPRIGHT = 1  # as an EXIF orientation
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
        if name in (sheet_marks.CARD, sheet_marks.BACK):
            orientation = ctypes.c_int()
            raw.FPDFPageObjMark_GetParamIntValue(mark, sheet_marks.ORIENTATION.encode(), orientation)
            is_valid = orientation.value in ORIENTATIONS
            return ExportTag(name == sheet_marks.BACK, orientation.value if is_valid else _UPRIGHT)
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

"""What a PDF page draws and where, in points from the top left of the page as it is shown."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from dixit_cards.decks import sheet_marks
from dixit_cards.intake.cutting.reading_order import Box

_MOST_FORM_DEPTH = 16


class Paint(Enum):
    PICTURE = auto()
    FILL = auto()
    WHITE_FILL = auto()
    LINE = auto()
    TEXT = auto()


@dataclass(frozen=True)
class Drawn:
    paint: Paint
    box: Box  # the part that shows
    source: Any = None  # the PdfImage of a picture
    matrix: Any = None  # from the picture's unit square to the page
    mark: tuple[str, int] | None = None  # on a sheet of our own: what it is, and its orientation


def overlap(one: Box, other: Box) -> Box:
    return max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])


def _clip_boxes(item: Any) -> Iterator[Box]:
    clip = raw.FPDFPageObj_GetClipPath(item)
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip) if clip else 0):
        points = []
        for index in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
            points.append((x.value, y.value))
        if points:
            across, down = zip(*points, strict=True)
            yield min(across), min(down), max(across), max(down)


def _mark(item: Any) -> tuple[str, int] | None:
    for index in range(raw.FPDFPageObj_CountMarks(item)):
        mark, size, value = raw.FPDFPageObj_GetMark(item, index), ctypes.c_ulong(), ctypes.c_int()
        buffer = (ctypes.c_ushort * 32)()
        raw.FPDFPageObjMark_GetName(mark, buffer, ctypes.sizeof(buffer), size)
        name = bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
        if name in (sheet_marks.CARD, sheet_marks.BACK):
            raw.FPDFPageObjMark_GetParamIntValue(mark, sheet_marks.ORIENTATION.encode(), value)
            return name, value.value if 1 <= value.value <= 8 else 1
    return None


def _paint(item: Any) -> Paint:
    if item.type != raw.FPDF_PAGEOBJ_PATH:
        return {raw.FPDF_PAGEOBJ_IMAGE: Paint.PICTURE, raw.FPDF_PAGEOBJ_TEXT: Paint.TEXT}.get(item.type, Paint.FILL)
    fills, strokes = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(item, fills, strokes)
    if not fills.value:
        return Paint.LINE
    colour = [ctypes.c_uint() for _ in range(4)]
    known = raw.FPDFPageObj_GetFillColor(item, *colour)
    is_white = known and all(part.value > 250 for part in colour[:3])
    return Paint.WHITE_FILL if is_white and not strokes.value else Paint.FILL


def _walk(page: Any, form: Any, matrix: Any, clip: Box, depth: int) -> Iterator[Drawn]:
    for item in page.get_objects(max_depth=1, form=form):
        shown = clip
        for box in (item.get_bounds(), *_clip_boxes(item)):
            shown = overlap(shown, matrix.on_rect(*box))
        if shown[0] > shown[2] or shown[1] > shown[3]:
            continue
        if item.type == raw.FPDF_PAGEOBJ_FORM:
            if depth < _MOST_FORM_DEPTH:
                yield from _walk(page, item, item.get_matrix().multiply(matrix), shown, depth + 1)
        elif (paint := _paint(item)) is Paint.PICTURE:
            yield Drawn(paint, shown, item, item.get_matrix().multiply(matrix), _mark(item))
        else:
            yield Drawn(paint, shown)


def page_box(page: Any) -> Box:
    width, height = page.get_size()
    return 0, 0, width, height


def drawn_on(page: Any) -> list[Drawn]:
    """From the bottom layer to the top."""
    left, bottom, right, top = page.get_bbox()
    to_screen = {
        0: (1, 0, 0, -1, -left, top),
        90: (0, 1, 1, 0, -bottom, -left),
        180: (-1, 0, 0, 1, right, -bottom),
        270: (0, -1, -1, 0, top, right),
    }[page.get_rotation()]
    return list(_walk(page, None, pdfium.PdfMatrix(*to_screen), page_box(page), 0))

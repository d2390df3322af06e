"""Reading a PDF's vector paths: their extent, and the straight lines that may be crop marks or rules."""

import ctypes
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from dixit_cards.geometry import Rect
from dixit_cards.intake.cutting.lines import Line
from dixit_cards.intake.cutting.rects import long_side, short_side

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

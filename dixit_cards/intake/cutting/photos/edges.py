"""The exact edges of a card on a scan. Seen from outside, a card begins with the first thing that is no shadow."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Corners = NDArray[np.float64]  # four points, clockwise from the top left; a pixel's middle is at +0.5
Floats = NDArray[np.floating[Any]]

_WIDTH = 400  # edges are sought on a copy of the card that is at most so wide
_REACH = 0.09  # how far from the rough edge, in card widths
_PIECES = 10  # of each side, each with a verdict of its own
_DEEPEST_SHADOW = 0.45  # of the background's light
# In levels of 255.
_LEAST_LIGHTER, _LEAST_TINT, _LEAST_STEP = 4, 8, 10
_LUMA = np.array([0.299, 0.587, 0.114])


def _sides(corners: Corners) -> tuple[float, float]:
    lengths = np.hypot(*(np.roll(corners, -1, axis=0) - corners).T)
    return float(lengths[::2].mean()), float(lengths[1::2].mean())


def _mapping(corners: Corners, width: int, height: int, border: int = 0) -> NDArray[Any]:
    frame = np.array([(0, 0), (width, 0), (width, height), (0, height)]) + border
    return cv2.getPerspectiveTransform((corners - 0.5).astype(np.float32), (frame - 0.5).astype(np.float32))


def straightened(pixels: NDArray[Any], corners: Corners) -> NDArray[Any]:
    width, height = map(round, _sides(corners))
    mapping = _mapping(corners, width, height)
    return cv2.warpPerspective(pixels, mapping, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


class _Edge(NamedTuple):
    """Depths at which one piece of a side may have its edge."""

    along: float
    no_shadow: float | None  # the first thing that no shadow explains
    step: float | None  # a sharp darkening before that: a grey border, or a hard shadow


def _peak(slope: Floats, start: int, end: int) -> float:
    at = start + int(slope[start:end].argmax())
    near = slope[at - 1 : at + 2].clip(0) + 1e-6
    return at + 0.5 + float((near[2] - near[0]) / near.sum())


def _edge(along: float, profile: Floats, start: int) -> _Edge:
    """`profile` holds colours from the outside in, and is background at `start`."""
    ground = profile[start : start + 3].mean(axis=0) + 0.5
    light = profile @ _LUMA
    change = np.pad(profile[2:] - profile[:-2], ((1, 1), (0, 0)))
    rise = change @ _LUMA
    # Towards a card, a shadow only deepens, and keeps the background's hue.
    shade = np.minimum.accumulate(light[start:]).clip(_DEEPEST_SHADOW * (ground @ _LUMA))
    lighter = light[start:] - shade > _LEAST_LIGHTER
    expected = ground * (np.maximum(light[start:], shade) / (ground @ _LUMA))[:, None]
    odd = lighter | (np.abs(profile[start:] - expected).max(axis=1) > _LEAST_TINT)
    found = start + 1 + np.flatnonzero(odd[1:-6] & odd[2:-5])[:1]
    no_shadow, end = None, len(profile) - 2
    if len(found):
        # JPEG smears a colour some pixels beyond its edge, so the edge is the steepest place soon after.
        end = at = int(found[0])
        slope = rise if lighter[at - start + 1] else np.abs(change).max(axis=1)
        no_shadow = _peak(slope, max(at - 1, 1), at + 5)
    steps = (at for at in range(start + 3, end - 2) if -rise[at] > max(_LEAST_STEP, -3 * rise[at - 3]))
    step = next((at for at in steps if rise[at] <= min(rise[at - 1], rise[at + 1])), None)
    return _Edge(along, no_shadow, step and _peak(-rise, step, step + 1))


def _line(points: list[tuple[float, float]], otherwise: float) -> tuple[float, float]:
    """Slope and offset of the line that most points agree on; of two such lines, the outer."""
    if len(points) < 3:
        return 0.0, otherwise
    along, depth = np.array(points).T
    best, most = np.ones(len(points), bool), (0, 0.0)
    for one, other in combinations(range(len(points)), 2):
        slope = (depth[other] - depth[one]) / (along[other] - along[one])
        agree = np.abs(depth - depth[one] - slope * (along - along[one])) <= 1
        if abs(slope) < 0.06 and (rank := (int(agree.sum()), -float(depth[agree].mean()))) > most:
            best, most = agree, rank
    slope, offset = np.polyfit(along[best], depth[best], 1)
    return float(slope), float(offset)


def _edges(strip: Floats, taken: Floats, border: int) -> list[_Edge]:
    """For a side that lies on top. Its ends are left out, since corners may be round."""
    edges = []
    for left, right in pairwise(np.linspace(1.7 * border, strip.shape[1] - 1.7 * border, _PIECES + 1).astype(int)):
        profile, start = strip[:, left:right].mean(axis=1), 0
        if len(neighbour := np.flatnonzero(taken[: border - 4, left:right].any(axis=1))):
            start = neighbour[-1] + int((profile[neighbour[-1] : border - 2] @ _LUMA).argmax())
        edges.append(_edge((left + right) / 2, profile, start))
    return edges


def reaches_edge(points: Corners, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    near = 1 + max(shape) / 500
    return np.asarray(((points < near) | (points > np.array(shape[1::-1]) - near)).any(axis=1))


def _on_top(image: Floats, border: int) -> list[Floats]:
    """The band along the top, the right, the bottom and the left, each as if it lay on top."""
    return [side[: 2 * border] for side in (image, image.swapaxes(0, 1)[::-1], image[::-1], image.swapaxes(0, 1))]


def exact_corners(pixels: NDArray[Any], rough: Corners, others: Sequence[Corners]) -> Corners:
    full_width, full_height = map(round, _sides(rough))
    shrink = max(1, round(min(full_width, full_height) / _WIDTH))
    width, height = full_width // shrink, full_height // shrink
    border = max(10, round(_REACH * min(width, height)))
    mapping = _mapping(rough, width * shrink, height * shrink, border * shrink)
    size = (width + 2 * border, height + 2 * border)
    copy = cv2.warpPerspective(pixels, mapping, (size[0] * shrink, size[1] * shrink), borderMode=cv2.BORDER_REPLICATE)
    copy = cv2.resize(copy, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    taken = np.zeros(copy.shape[:2], np.float32)
    for other in others:
        cv2.fillConvexPoly(taken, (cv2.perspectiveTransform(other[None], mapping)[0] / shrink).astype(np.int32), (1,))

    sides = [_edges(*bands, border) for bands in zip(_on_top(copy, border), _on_top(taken, border), strict=True)]
    stepped = [sum(edge.step is not None for edge in side) > 0.6 * _PIECES for side in sides]
    lines = []
    for index, side in enumerate(sides):
        # A hard shadow falls one way. A grey band on opposite sides is the card's own.
        is_border = stepped[index] and stepped[index - 2]
        depths = ((edge.along, edge.step if is_border else edge.no_shadow or edge.step) for edge in side)
        slope, offset = _line([(along, depth) for along, depth in depths if depth], border)
        if np.all(reaches_edge(rough[[index, index - 3]], pixels.shape)):
            slope, offset = 0, border  # there is no background on this side to tell the card from
        if index in (1, 2):
            slope, offset = -slope, size[index - 1] - offset
        lines.append((slope, -1, offset) if index % 2 == 0 else (-1, slope, offset))
    crossings = np.array([np.cross(lines[index - 1], lines[index]) for index in range(4)])
    found = crossings[:, :2] / crossings[:, 2:] * shrink - 0.5
    return np.asarray(cv2.perspectiveTransform(found[None], np.linalg.inv(mapping))[0] + 0.5, np.float64)

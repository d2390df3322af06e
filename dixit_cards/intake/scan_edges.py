"""The exact edges of a card on a scan. A card's edge is a sharp step, and a shadow's is soft or one-sided."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Corners = NDArray[np.float64]  # four points, clockwise from the top left; a pixel's middle is at +0.5
Floats = NDArray[np.floating[Any]]

_WIDTH = 400  # edges are sought on a copy of the card that is at most so wide
_REACH = 0.09  # how far from the rough edge, in card widths
_PIECES = 14  # of each side, each with a verdict of its own
_LEAST_STEP = 3.5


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


def _steps(profile: Floats, least: float) -> Iterator[tuple[float, bool]]:
    """The sharp steps from the outside in: how deep each lies, and whether a shadow may begin there."""
    slope = np.pad(np.abs(profile[2:] - profile[:-2]).max(axis=1), 1)
    ground = profile[:3].mean(axis=0) + 1
    for at in range(4, len(slope) - 5):
        is_peak = slope[at] >= max(least, slope[at - 1], slope[at + 1], 0.25 * slope[at : at + 4].max())
        if is_peak and slope[at - 3] < 0.5 * slope[at]:
            dimming = profile[at + 2] / ground
            shadowy = np.ptp(dimming) < 0.06 and dimming.mean() > 0.3 and (profile[at + 2] < profile[at - 2]).all()
            near = slope[at - 1 : at + 2]
            yield at + 0.5 + float((near[2] - near[0]) / near.sum()), bool(shadowy)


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


def _verdicts(strip: Floats, border: int) -> list[tuple[float, list[tuple[float, bool]]]]:
    """For each piece of a side that lies on top, its middle and its steps. Corners may be round, and are left out."""
    bounds = np.linspace(1.8 * border, strip.shape[1] - 1.8 * border, _PIECES + 1).astype(int)
    profiles = [strip[:, left:right].mean(axis=1) for left, right in pairwise(bounds)]
    noise = np.median([np.abs(one[2 : border // 2] - one[: border // 2 - 2]).max(axis=1) for one in profiles])
    least = max(_LEAST_STEP, 4 * float(noise))
    middles = (bounds[1:] + bounds[:-1]) / 2
    return [(middle, steps) for middle, one in zip(middles, profiles, strict=True) if (steps := [*_steps(one, least)])]


def exact_corners(pixels: NDArray[Any], rough: Corners) -> Corners:
    full_width, full_height = map(round, _sides(rough))
    shrink = max(1, round(min(full_width, full_height) / _WIDTH))
    width, height = full_width // shrink, full_height // shrink
    border = max(10, round(_REACH * min(width, height)))
    mapping = _mapping(rough, width * shrink, height * shrink, border * shrink)
    size = (width + 2 * border, height + 2 * border)
    copy = cv2.warpPerspective(pixels, mapping, (size[0] * shrink, size[1] * shrink), borderMode=cv2.BORDER_REPLICATE)
    copy = cv2.resize(copy, size, interpolation=cv2.INTER_AREA).astype(np.float32)

    # Top, right, bottom and left, each as if it lay on top.
    strips = (copy, copy.swapaxes(0, 1)[::-1], copy[::-1], copy.swapaxes(0, 1))
    sides = [_verdicts(strip[: 2 * border], border) for strip in strips]
    shaded = [sum(steps[0][1] for _, steps in side) > 0.6 * _PIECES for side in sides]
    lines = []
    for index, side in enumerate(sides):
        # A grey band on one side and not on the opposite one is a hard shadow, not a border.
        skip = shaded[index] and not shaded[index - 2]
        points = [(middle, steps[skip and steps[0][1] and len(steps) > 1][0]) for middle, steps in side]
        slope, offset = _line(points, border)
        if index in (1, 2):
            slope, offset = -slope, size[index - 1] - offset
        lines.append((slope, -1, offset) if index % 2 == 0 else (-1, slope, offset))
    crossings = np.array([np.cross(lines[index - 1], lines[index]) for index in range(4)])
    found = crossings[:, :2] / crossings[:, 2:] * shrink - 0.5
    return np.asarray(cv2.perspectiveTransform(found[None], np.linalg.inv(mapping))[0] + 0.5, np.float64)

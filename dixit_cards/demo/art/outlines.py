"""Plane geometry: every shape on a card ends as a closed polygon."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


class Point(NamedTuple):
    x: float
    y: float


# Ten steps along a span of a cubic Hermite curve, and at each the weights of its two ends and their tangents.
_T = np.linspace(0, 1, 10, endpoint=False)[:, None]
_HERMITE = np.hstack([2 * _T**3 - 3 * _T**2 + 1, _T**3 - 2 * _T**2 + _T, 3 * _T**2 - 2 * _T**3, _T**3 - _T**2])


def points(rows: ArrayLike) -> Floats:
    return np.asarray(rows, dtype=np.float64)


def spline(knots: Floats, corners: Sequence[bool] = (), *, closed: bool = False) -> Floats:
    """A smooth curve through the knots, which bends sharply at those marked as corners."""
    ahead = np.roll(knots, -1, axis=0) - knots
    behind = np.roll(ahead, 1, axis=0)
    sharp = np.array(corners or [False] * len(knots))
    if not closed:
        sharp[[0, -1]] = True
    length = np.hypot(*ahead.T)[:, None] + 1e-9
    # Tangents scale with their own span, so a short span beside a long one makes no loop.
    heading = (ahead + behind) / (length + np.roll(length, 1, axis=0)) * 1.12
    leaving = np.where(sharp[:, None], ahead, heading * length)
    arriving = np.where(np.roll(sharp, -1)[:, None], ahead, np.roll(heading, -1, axis=0) * length)
    spans = _HERMITE @ np.stack([knots, leaving, knots + ahead, arriving], axis=1)
    return points(spans.reshape(-1, 2) if closed else np.vstack([*spans[:-1], knots[-1:]]))


def stroke(path: Floats, widths: Sequence[float]) -> Floats:
    """The outline of a round-ended brush stroke whose width passes through `widths`."""
    half = np.interp(np.linspace(0, 1, len(path)), np.linspace(0, 1, len(widths)), widths)[:, None] / 2
    along = np.vstack([path[1] - path[0], path[2:] - path[:-2], path[-1] - path[-2]])
    along *= half / (np.hypot(*along.T)[:, None] + 1e-9)
    across = along[:, ::-1] * (1, -1)
    turn = np.linspace(0.5, np.pi - 0.5, 5)[:, None]
    end = path[-1] + across[-1] * np.cos(turn) + along[-1] * np.sin(turn)
    start = path[0] - across[0] * np.cos(turn) - along[0] * np.sin(turn)
    return points(np.vstack([path + across, end, (path - across)[::-1], start]))


def ring(path: Floats, width: float) -> Floats:
    """The outline of a stroke along a closed path: once round the outside, and back round the inside."""
    along = np.roll(path, -1, axis=0) - np.roll(path, 1, axis=0)
    across = along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None] * width / 2
    outside, inside = path + across, path - across
    return points(np.vstack([outside, outside[:1], inside[:1], inside[::-1]]))


def circle(sides: int) -> Floats:
    angle = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    return np.column_stack([np.cos(angle), np.sin(angle)])


def rectangle(left: float, top: float, right: float, bottom: float) -> Floats:
    return points([(left, top), (right, top), (right, bottom), (left, bottom)])


def rotation(degrees: float) -> Floats:
    """Multiply points by this to turn them from the x axis towards the y axis."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points([(cos, sin), (-sin, cos)])


def stamps(shape: Floats, places: Floats, sizes: ArrayLike, radians: ArrayLike = 0) -> Floats:
    """One copy of a shape at each place, with its own size and turn."""
    turns = np.broadcast_to(points(sizes) * np.exp(1j * points(radians)), len(places))
    turned = turns[:, None] * (shape[:, 0] + 1j * shape[:, 1])
    return points(np.stack([turned.real, turned.imag], axis=-1) + places[:, None])


DOT = circle(10)
DISC = circle(56)
LEAF = points([(0, 0), (0.2, 0.15), (0.45, 0.2), (0.75, 0.12), (1, 0), (0.7, -0.15), (0.4, -0.2), (0.15, -0.13)])
BLADE = points([(0, 0.05), (0.5, 0.07), (1, 0.2), (0.55, -0.01), (0, -0.05)])
DASH = points([(-1, 0), (-0.4, -0.06), (0.4, -0.06), (1, 0), (0.3, 0.04), (-0.3, 0.04)])
SPARKLE = circle(8) * np.tile([1, 0.2], 4)[:, None]

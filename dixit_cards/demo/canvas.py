"""A surface that paints like gouache, and the shapes to paint on it. Every shape ends as a closed polygon.

A painted area is a small grid of tones (0 is shade, 1 is light), enlarged, roughened by a brush
texture and looked up in a colour ramp. That keeps the work per pixel to one byte, which is what
makes a card quick. Positions are in hundredths of the width, with y running down.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageChops, ImageDraw

from dixit_cards.demo.colours import Colour, Mood

Floats = NDArray[np.float64]
Dab = tuple[Floats, Colour, float]  # an array of polygons, their colour and their opacity

WIDTH, HEIGHT = 100, 150

# Tone and brush texture are added as bytes, so together they must stay under 256.
_TONES, _TEXTURE_LEVELS = 175, 80
_TILE = 512  # pixels after which the brush texture repeats
_GRID = 32  # the side of a grid of tones
_EDGE_TONE, _EDGE_OPACITY = 30, 120  # of 255: the darker line round a shaded shape
_SMOOTH = Image.Resampling.BILINEAR

# Pillow draws hard edges, so a mask with smooth ones is drawn larger and then reduced.
_FINE, _COARSE = 4, 2  # times larger. A large shape hides its steps, and would be slow at the fine scale
_LARGE_PIXELS = 90_000


class Point(NamedTuple):
    x: float
    y: float


# Ten steps along a span of a cubic Hermite curve, and at each the weights of its two ends and their tangents.
_T = np.linspace(0, 1, 10, endpoint=False)[:, None]
_HERMITE = np.hstack([2 * _T**3 - 3 * _T**2 + 1, _T**3 - 2 * _T**2 + _T, 3 * _T**2 - 2 * _T**3, _T**3 - _T**2])
_FULLNESS = 1.12  # chosen by eye: longer tangents make a curve rounder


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
    both_lengths = length + np.roll(length, 1, axis=0)
    heading = (ahead + behind) / both_lengths * _FULLNESS
    leaving = np.where(sharp[:, None], ahead, heading * length)
    arriving = np.where(np.roll(sharp, -1)[:, None], ahead, np.roll(heading, -1, axis=0) * length)
    spans = _HERMITE @ np.stack([knots, leaving, knots + ahead, arriving], axis=1)
    return points(spans.reshape(-1, 2) if closed else np.vstack([*spans[:-1], knots[-1:]]))


def _at_right_angles(directions: Floats) -> Floats:
    x, y = directions.T
    return np.column_stack([y, -x])


def stroke(path: Floats, widths: Sequence[float]) -> Floats:
    """The outline of a round-ended brush stroke whose width passes through `widths`."""
    half = np.interp(np.linspace(0, 1, len(path)), np.linspace(0, 1, len(widths)), widths)[:, None] / 2
    along = np.vstack([path[1] - path[0], path[2:] - path[:-2], path[-1] - path[-2]])
    along *= half / (np.hypot(*along.T)[:, None] + 1e-9)
    across = _at_right_angles(along)
    turn = np.linspace(0.5, np.pi - 0.5, 5)[:, None]
    end = path[-1] + across[-1] * np.cos(turn) + along[-1] * np.sin(turn)
    start = path[0] - across[0] * np.cos(turn) - along[0] * np.sin(turn)
    return points(np.vstack([path + across, end, (path - across)[::-1], start]))


def ring(path: Floats, width: float) -> Floats:
    """The outline of a stroke along a closed path: once round the outside, and back round the inside."""
    along = np.roll(path, -1, axis=0) - np.roll(path, 1, axis=0)
    across = _at_right_angles(along) / np.hypot(*along.T)[:, None] * width / 2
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
    # With points as complex numbers, one multiplication both scales and turns them.
    turns = np.broadcast_to(points(sizes) * np.exp(1j * points(radians)), len(places))
    turned = turns[:, None] * (shape[:, 0] + 1j * shape[:, 1])
    return points(np.stack([turned.real, turned.imag], axis=-1) + places[:, None])


DOT = circle(10)
DISC = circle(56)
LEAF = points([(0, 0), (0.2, 0.15), (0.45, 0.2), (0.75, 0.12), (1, 0), (0.7, -0.15), (0.4, -0.2), (0.15, -0.13)])
BLADE = points([(0, 0.05), (0.5, 0.07), (1, 0.2), (0.55, -0.01), (0, -0.05)])
DASH = points([(-1, 0), (-0.4, -0.06), (0.4, -0.06), (1, 0), (0.3, 0.04), (-0.3, 0.04)])
SPARKLE = circle(8) * np.tile([1, 0.2], 4)[:, None]


def _enlarged(polygon: Floats, scale: int) -> list[float]:
    flat: list[float] = np.floor(polygon * scale).ravel().tolist()
    return flat


def filled(polygons: Iterable[Floats], size: tuple[int, int], level: int = 255) -> Image.Image:
    """`level` inside the polygons, and 0 outside."""
    width, height = size
    scale = _COARSE if width * height > _LARGE_PIXELS else _FINE
    mask = Image.new("L", (width * scale, height * scale))
    draw = ImageDraw.Draw(mask)
    for polygon in polygons:
        draw.polygon(_enlarged(polygon, scale), level)
    return mask.reduce(scale)


def outlined(polygons: Iterable[Floats], size: tuple[int, int], width_px: float, level: int) -> Image.Image:
    """`level` along the polygons' edges, and 0 elsewhere."""
    width, height = size
    mask = Image.new("L", (width * _COARSE, height * _COARSE))
    draw = ImageDraw.Draw(mask)
    for polygon in polygons:
        draw.line(_enlarged(np.vstack([polygon, polygon[:1]]), _COARSE), level, round(width_px * _COARSE))
    return mask.reduce(_COARSE)


def grey(values: Floats, top: int = 255) -> Image.Image:
    return Image.fromarray((np.clip(values, 0, 1) * top).astype(np.uint8))


def mottle(rng: np.random.Generator, shape: tuple[int, int], rows: float, columns: float) -> Floats:
    """Cloudy noise that tiles, of deviation 1, with about so many patches down and across."""
    down = np.fft.fftfreq(shape[0], 1 / shape[0])[:, None] / rows
    across = np.fft.rfftfreq(shape[1], 1 / shape[1]) / columns
    spectrum = np.fft.rfft2(rng.standard_normal(shape)) / (1 + down**2 + across**2)
    spectrum[0, 0] = 0
    noise = np.fft.irfft2(spectrum, shape)
    return points(noise / noise.std())


@cache
def _brush_texture() -> Image.Image:
    """Fine grain, slanting bristle marks and broad patches. It covers a card from any offset within one tile."""
    rng = np.random.default_rng(1)
    shape = (_TILE, _TILE)
    hatching = points([np.roll(row, -y) for y, row in enumerate(mottle(rng, shape, 7, 110))])
    texture = 0.55 * mottle(rng, shape, 190, 190) + 0.42 * hatching + 0.42 * mottle(rng, shape, 9, 9)
    return grey(np.tile(0.5 + texture / 10, (4, 3)), _TEXTURE_LEVELS)


@lru_cache(maxsize=512)
def _palette(ramp: tuple[Colour, ...]) -> bytes:
    stops = np.linspace(_TEXTURE_LEVELS / 2, _TEXTURE_LEVELS / 2 + _TONES, len(ramp))
    channels = [np.interp(np.arange(256), stops, channel) for channel in zip(*ramp, strict=True)]
    return np.column_stack(channels).astype(np.uint8).tobytes()


@cache
def _blur(shift: float, spread: float) -> Floats:
    """A matrix that blurs a grid of tones along one axis, and shifts it."""
    steps = np.arange(_GRID)
    return points(np.exp(-(((steps - steps[:, None] - shift) / spread) ** 2)) / (spread * np.sqrt(np.pi)))


@cache
def _halo() -> Image.Image:
    axis = np.linspace(-1, 1, 128)
    return grey(np.clip(1 - np.hypot(axis, axis[:, None]), 0, 1) ** 2)


def _corners(rows: Floats) -> tuple[float, float, float, float]:
    left, top, right, bottom = rows.ravel().tolist()
    return left, top, right, bottom


def _bytes(colour: Colour) -> tuple[int, int, int]:
    red, green, blue = colour
    return int(red), int(green), int(blue)


class Window(NamedTuple):
    """A rectangle of whole pixels."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top


@dataclass
class Area:
    """The pixels that some polygons cover."""

    polygons: list[Floats]
    low: Floats  # the top left of their bounds, which may lie off the canvas
    high: Floats
    box: Window
    mask: Image.Image
    tones: Image.Image | None = None


class Canvas:
    def __init__(self, width_px: int, mood: Mood, rng: np.random.Generator) -> None:
        self.image = Image.new("RGB", (width_px, width_px * HEIGHT // WIDTH))
        self.unit_px = width_px / WIDTH
        self.mood = mood
        self.rng = rng
        self.sun = Point(float(rng.choice([25, 75])), 30.0)
        # Where the land begins. Whatever stands lower than this casts a shadow.
        self.ground = float("inf")

    def _clip(self, low: Iterable[float], high: Iterable[float], within: Window | None = None) -> Window | None:
        """The pixels between two corners, with one to spare for a smooth edge. None if there are none."""
        (left, top), (right, bottom) = low, high
        limit = within or Window(0, 0, *self.image.size)
        box = Window(
            max(limit.left, int(left) - 1),
            max(limit.top, int(top) - 1),
            min(limit.right, int(right) + 2),
            min(limit.bottom, int(bottom) + 2),
        )
        return box if min(box.size) > 0 else None

    def area(self, polygons: Iterable[Floats], within: Area | None = None) -> Area | None:
        """None if the polygons lie off the canvas, or outside the area that they are to stay `within`."""
        scaled = [polygon * self.unit_px for polygon in polygons]
        every = np.concatenate(scaled)
        low, high = every.min(axis=0), every.max(axis=0)
        box = self._clip(low, high, within.box if within else None)
        if box is None:
            return None
        mask = filled((polygon - (box.left, box.top) for polygon in scaled), box.size)
        if within is None:
            return Area(scaled, low, high, box, mask)
        x, y = within.box.left, within.box.top
        part = (box.left - x, box.top - y, box.right - x, box.bottom - y)
        mask = ImageChops.darker(mask, within.mask.crop(part))
        return Area(scaled, low, high, box, mask, within.tones.crop(part) if within.tones else None)

    def flat(self, area: Area | None, colour: Colour, opacity: float = 1) -> None:
        if area:
            mask = area.mask if opacity == 1 else area.mask.point(_faded(opacity))
            self.image.paste(_bytes(colour), area.box, mask)

    def _rough(self, tones: Floats, size: tuple[int, int], part: Floats | None = None) -> Image.Image:
        window = None if part is None else _corners(part * tones.shape[::-1])
        smooth = grey(tones, _TONES).resize(size, _SMOOTH, window)
        x, y = self.rng.integers(_TILE, size=2).tolist()
        return ImageChops.add_modulo(smooth, _brush_texture().crop((x, y, x + size[0], y + size[1])))

    def shade(self, area: Area, tones: Floats, edge_px: float = 0) -> None:
        """Stretch a grid of tones over the area's bounds, ready for `paint`."""
        part = (points(area.box).reshape(2, 2) - area.low + 1) / (area.high - area.low + 3)
        area.tones = self._rough(tones, area.mask.size, np.clip(part, 0, 1))
        if edge_px:
            outlines = (polygon - (area.box.left, area.box.top) for polygon in area.polygons)
            area.tones.paste(_EDGE_TONE, mask=outlined(outlines, area.mask.size, edge_px, _EDGE_OPACITY))

    def roundness(self, area: Area) -> Floats:
        """Tones that make the area look like a solid body, lit from the side of the sun."""
        scale = (_GRID - 2) / (area.high - area.low + 1e-6)
        body = np.asarray(filled(((one - area.low) * scale + 1 for one in area.polygons), (_GRID, _GRID))) / 255
        middle_x_px, _ = (area.low + area.high) / 2
        side = 1 if self.sun.x * self.unit_px > middle_x_px else -1
        towards = _blur(-2, 3) @ body @ _blur(2 * side, 3).T
        away = _blur(3.5, 5) @ body @ _blur(-3.5 * side, 5).T
        return points(0.5 + 0.5 * (away - towards) + np.linspace(0.16, -0.04, _GRID)[:, None])

    def paint(self, area: Area, ramp: Sequence[Colour]) -> None:
        if area.tones is None:
            self.flat(area, ramp[len(ramp) // 2])
        else:
            self.image.paste(_coloured(area.tones.copy(), ramp), area.box, area.mask)

    def fill(self, polygons: Iterable[Floats], ramp: Sequence[Colour], tones: Floats | None = None) -> None:
        if area := self.area(polygons):
            self.shade(area, self.roundness(area) if tones is None else tones)
            self.paint(area, ramp)

    def wash(self, tones: Floats, ramp: Sequence[Colour]) -> None:
        """Cover the whole surface."""
        self.image = _coloured(self._rough(tones, self.image.size), ramp)

    def _tint(self, cover: Image.Image, low: Floats, high: Floats, colour: Colour) -> None:
        low, high = low * self.unit_px, high * self.unit_px
        if box := self._clip(low, high):
            part = np.clip((points(box).reshape(2, 2) - low) / (high - low), 0, 1) * cover.size
            if (part[1] > part[0]).all():
                mask = cover.resize(box.size, _SMOOTH, _corners(part))
                self.image.paste(_bytes(colour), box, mask)

    def glow(self, centre: Floats, radii: Floats | float, colour: Colour, opacity: float) -> None:
        self._tint(_halo().point(_faded(opacity)), centre - radii, centre + radii, colour)

    def veil(self, opacities: Floats, top: float, bottom: float, colour: Colour) -> None:
        """Lay a colour over a band of the picture, as thickly as a grid of opacities says."""
        self._tint(grey(opacities), points((0, top)), points((WIDTH, bottom)), colour)

    def dabs(self, batches: Sequence[Dab]) -> None:
        """Many small flat marks at once."""
        for marks, colour, opacity in batches:
            scaled, paint = marks * self.unit_px, _bytes(colour)
            # Each mark gets a mask of its own size. One mask for the batch would be mostly empty, and slower.
            for mark, low, high in zip(scaled, scaled.min(axis=1).tolist(), scaled.max(axis=1).tolist(), strict=True):
                if box := self._clip(low, high):
                    mask = filled([mark - (box.left, box.top)], box.size, int(opacity * 255))
                    self.image.paste(paint, box, mask)


@cache
def _faded(opacity: float) -> list[int]:
    return [int(level * opacity) for level in range(256)]


def _coloured(tones: Image.Image, ramp: Sequence[Colour]) -> Image.Image:
    tones.putpalette(_palette(tuple(ramp)))
    return tones.convert("RGB")

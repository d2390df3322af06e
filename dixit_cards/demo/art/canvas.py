"""A surface that paints like gouache.

A painted area is a small grid of tones (0 is shade, 1 is light), enlarged, roughened by a brush
texture and looked up in a colour ramp. That keeps the work per pixel to one byte, which is what
makes a card quick. Positions are in hundredths of the width, with y running down.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import aggdraw
import numpy as np
from PIL import Image, ImageChops

from dixit_cards.demo.art.colours import Colour, Mood
from dixit_cards.demo.art.outlines import Floats, points

WIDTH, HEIGHT = 100, 150
Box = tuple[int, int, int, int]
Dab = tuple[Floats, Colour, float]

# Tone and brush texture are added as bytes, so together they must stay under 256.
_TONES, _TOOTH = 175, 80
_TILE = 512
_GRID = 32
_SMOOTH = Image.Resampling.BILINEAR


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
def _tooth() -> Image.Image:
    rng = np.random.default_rng(1)
    shape = (_TILE, _TILE)
    hatching = points([np.roll(row, -y) for y, row in enumerate(mottle(rng, shape, 7, 110))])
    texture = 0.55 * mottle(rng, shape, 190, 190) + 0.42 * hatching + 0.42 * mottle(rng, shape, 9, 9)
    return grey(np.tile(0.5 + texture / 10, (4, 3)), _TOOTH)


@lru_cache(maxsize=512)
def _palette(ramp: tuple[Colour, ...]) -> bytes:
    stops = np.linspace(_TOOTH / 2, _TOOTH / 2 + _TONES, len(ramp))
    channels = [np.interp(np.arange(256), stops, channel) for channel in zip(*ramp, strict=True)]
    return np.column_stack(channels).astype(np.uint8).tobytes()


@cache
def _blur(shift: float, spread: float) -> Floats:
    steps = np.arange(_GRID)
    return points(np.exp(-(((steps - steps[:, None] - shift) / spread) ** 2)) / (spread * np.sqrt(np.pi)))


@cache
def _halo() -> Image.Image:
    axis = np.linspace(-1, 1, 128)
    return grey(np.clip(1 - np.hypot(axis, axis[:, None]), 0, 1) ** 2)


def _cover(polygons: Iterable[Floats], size: tuple[int, int]) -> Image.Image:
    mask = Image.new("L", size)
    # No brush is kept in the module: inspecting one, as doctest does, crashes the interpreter.
    draw, ink = aggdraw.Draw(mask), aggdraw.Brush(255)
    for polygon in polygons:
        draw.polygon(polygon.ravel().tolist(), ink)
    draw.flush()
    return mask


def _corners(rows: Floats) -> tuple[float, float, float, float]:
    left, top, right, bottom = rows.ravel().tolist()
    return left, top, right, bottom


def _bytes(colour: Colour) -> tuple[int, int, int]:
    return int(colour[0]), int(colour[1]), int(colour[2])


@dataclass
class Area:
    """The pixels that some polygons cover."""

    polygons: list[Floats]
    low: Floats
    high: Floats
    box: Box
    mask: Image.Image
    tones: Image.Image | None = None


class Canvas:
    def __init__(self, width_px: int, mood: Mood, rng: np.random.Generator) -> None:
        self.image = Image.new("RGB", (width_px, width_px * HEIGHT // WIDTH))
        self.unit_px = width_px / WIDTH
        self.mood = mood
        self.rng = rng
        self.sun = (float(rng.choice([25, 75])), 30.0)
        # Where the land begins. Whatever stands lower than this casts a shadow.
        self.ground = float("inf")

    def _clip(self, low: Floats, high: Floats, within: Box | None = None) -> Box | None:
        left, top, right, bottom = within or (0, 0, *self.image.size)
        box = (
            max(left, int(low[0]) - 1),
            max(top, int(low[1]) - 1),
            min(right, int(high[0]) + 2),
            min(bottom, int(high[1]) + 2),
        )
        return box if box[0] < box[2] and box[1] < box[3] else None

    def area(self, polygons: Iterable[Floats], within: Area | None = None) -> Area | None:
        scaled = [polygon * self.unit_px for polygon in polygons]
        every = np.concatenate(scaled)
        low, high = every.min(axis=0), every.max(axis=0)
        box = self._clip(low, high, within.box if within else None)
        if box is None:
            return None
        mask = _cover((polygon - box[:2] for polygon in scaled), (box[2] - box[0], box[3] - box[1]))
        if within is None:
            return Area(scaled, low, high, box, mask)
        x, y = within.box[:2]
        part = (box[0] - x, box[1] - y, box[2] - x, box[3] - y)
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
        return ImageChops.add_modulo(smooth, _tooth().crop((x, y, x + size[0], y + size[1])))

    def shade(self, area: Area, tones: Floats, edge_px: float = 0) -> None:
        """Stretch a grid of tones over the area's bounds, ready for `paint`."""
        part = (points(area.box).reshape(2, 2) - area.low + 1) / (area.high - area.low + 3)
        area.tones = self._rough(tones, area.mask.size, np.clip(part, 0, 1))
        if edge_px:
            draw, pen = aggdraw.Draw(area.tones), aggdraw.Pen(30, edge_px, 120)
            for polygon in area.polygons:
                draw.line((np.vstack([polygon, polygon[:1]]) - area.box[:2]).ravel().tolist(), pen)
            draw.flush()

    def roundness(self, area: Area) -> Floats:
        """Tones that make the area look like a solid body, lit from the side of the sun."""
        scale = (_GRID - 2) / (area.high - area.low + 1e-6)
        body = np.asarray(_cover(((p - area.low) * scale + 1 for p in area.polygons), (_GRID, _GRID))) / 255
        side = 1 if self.sun[0] * self.unit_px * 2 > area.low[0] + area.high[0] else -1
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
                mask = cover.resize((box[2] - box[0], box[3] - box[1]), _SMOOTH, _corners(part))
                self.image.paste(_bytes(colour), box, mask)

    def glow(self, centre: Floats, radii: Floats | float, colour: Colour, opacity: float) -> None:
        self._tint(_halo().point(_faded(opacity)), centre - radii, centre + radii, colour)

    def veil(self, opacities: Floats, top: float, bottom: float, colour: Colour) -> None:
        """Lay a colour over a band of the picture, as thickly as a grid of opacities says."""
        self._tint(grey(opacities), points((0, top)), points((WIDTH, bottom)), colour)

    def dabs(self, batches: Sequence[Dab]) -> None:
        """Many small flat marks at once. A batch is an array of polygons, a colour and an opacity."""
        every = np.concatenate([marks.reshape(-1, 2) for marks, _, _ in batches]) * self.unit_px
        box = self._clip(every.min(axis=0), every.max(axis=0)) if len(every) else None
        if box is None:
            return
        patch = self.image.crop(box)
        draw = aggdraw.Draw(patch)
        for marks, colour, opacity in batches:
            brush = aggdraw.Brush(_bytes(colour), int(opacity * 255))
            for mark in (marks * self.unit_px - box[:2]).reshape(-1, marks.shape[-2] * 2).tolist():
                draw.polygon(mark, brush)
        draw.flush()
        self.image.paste(patch, box)


@cache
def _faded(opacity: float) -> list[int]:
    return [int(level * opacity) for level in range(256)]


def _coloured(tones: Image.Image, ramp: Sequence[Colour]) -> Image.Image:
    tones.putpalette(_palette(tuple(ramp)))
    return tones.convert("RGB")

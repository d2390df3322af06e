"""Paints a motif on the canvas, in the scene's light."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image

from dixit_cards.demo.art.canvas import HEIGHT, WIDTH, Area, Canvas
from dixit_cards.demo.art.colours import LUMINOUS, PAINTS, WHITE, Ramp, mix
from dixit_cards.demo.art.motif import Motif, Shape
from dixit_cards.demo.art.outlines import LEAF, Floats, points, rotation, stamps

# Shading cannot be seen on anything smaller, and it is the costly part of a shape.
_SHADED_PX = 26
_STANDING_TILT = 30  # degrees. What leans further is falling or flying, and casts no shadow


@dataclass(frozen=True)
class Pose:
    x: float
    y: float
    size: float
    flipped: bool = False
    tilt: float = 0
    coat: str = ""
    haze: float = 0

    @property
    def matrix(self) -> Floats:
        return points(np.diag([-1 if self.flipped else 1, -1]) * self.size / 100 @ rotation(self.tilt))

    def spot(self, motif: Motif) -> Floats:
        return points(points(motif.spot) @ self.matrix + (self.x, self.y))


def _ramp(canvas: Canvas, paint: str, haze: float) -> Ramp:
    mood, colour = canvas.mood, PAINTS[paint]
    if paint in LUMINOUS:
        warm = mix(colour, PAINTS["orange"], 0.55)
        return Ramp(warm, mix(warm, colour, 0.6), colour, mix(colour, WHITE, 0.4), mix(colour, WHITE, 0.8))
    air = mix(mood.sky, mood.horizon, 0.4)
    return mood.ramp(mood.lit(colour)).hazed(air, haze)


def _cast_shadow(canvas: Canvas, motif: Motif, pose: Pose) -> None:
    lean = float(np.clip((canvas.sun.x - pose.x) / 60, -0.6, 0.6))
    laid = pose.matrix @ points([(1, 0), (lean, -0.16)])
    solid = [shape for shape in motif.shapes if shape.opacity == 1 and not shape.marking and shape.kind != "glow"]
    outline = [polygon @ laid + (pose.x, pose.y - 0.2) for shape in solid for polygon in shape.polygons]
    canvas.flat(canvas.area(outline), canvas.mood.shadow, 0.28)
    feet = np.concatenate([polygon for shape in solid for polygon in shape.polygons])
    reach = (np.abs(feet[feet[:, 1] < feet[:, 1].min() + 8, 0]).max() * 1.5 + 8) * pose.size / 100
    canvas.glow(points((pose.x, pose.y)), points((reach, reach * 0.16)), canvas.mood.shadow, 0.8)


def _foliage(canvas: Canvas, shape: Shape, outlines: list[Floats], ramp: Ramp) -> None:
    """Fill each oval with leaves in layers, the lightest on top and highest."""
    rng, batches = canvas.rng, []
    for outline in outlines:
        middle, radii = outline.mean(axis=0), np.ptp(outline, axis=0) / 2
        count = int(shape.leaves * min(1, 0.25 + radii[0] / 14) / len(ramp)) + 1
        batches.append(((outline[None] - middle) * 0.86 + middle, ramp.shade, 1.0))
        for layer, colour in enumerate(ramp):
            angle, reach = rng.uniform(0, 2 * np.pi, count), np.sqrt(rng.random(count)) * (0.98 - layer * 0.06)
            offsets = np.column_stack([np.cos(angle), np.sin(angle)]) * reach[:, None] - (0, layer * 0.08 - 0.08)
            length = np.sqrt(radii.prod() / count) * (1.35 - layer * 0.12)
            turns = angle + rng.normal(0, 0.7, count)
            batches.append((stamps(LEAF, middle + offsets * radii, length, turns), colour, 0.92))
    canvas.dabs(batches)


def _show_through(canvas: Canvas, area: Area, view: Callable[[int], Image.Image]) -> None:
    across, down = area.high - area.low + 4
    inner = view(int(max(across, down * WIDTH / HEIGHT)) + 1)
    x, y = (points((area.box.left, area.box.top)) - (area.low + area.high - inner.size) / 2).astype(int).tolist()
    canvas.image.paste(inner.crop((x, y, x + area.mask.width, y + area.mask.height)), area.box, area.mask)


def draw_motif(canvas: Canvas, motif: Motif, pose: Pose, view: Callable[[int], Image.Image] | None = None) -> None:
    """`view` paints, at a given width, the scene that shows through the motif's opening."""
    matrix, place = pose.matrix, points((pose.x, pose.y))
    if not motif.floats and pose.y > canvas.ground and abs(pose.tilt) < _STANDING_TILT:
        _cast_shadow(canvas, motif, pose)
    body: Area | None = None
    for shape in motif.shapes:
        paint = (pose.coat or motif.coat) if shape.paint == "coat" else shape.paint
        ramp = _ramp(canvas, paint, pose.haze)
        outlines = [polygon @ matrix + place for polygon in shape.polygons]
        if shape.kind == "glow":
            strength = round(shape.opacity * (0.65 + 0.5 * canvas.mood.darkness), 2)
            for outline in outlines:
                canvas.glow(outline.mean(axis=0), np.ptp(outline, axis=0) / 2, PAINTS[paint], strength)
        elif shape.kind == "leaves":
            _foliage(canvas, shape, outlines, ramp)
        elif shape.marking:
            if body and (area := canvas.area(outlines, body)):
                _lay(canvas, area, ramp, shape.opacity)
        elif body := canvas.area(outlines):
            if view and shape.view:
                _show_through(canvas, body, view)
                body = None
                continue
            extent_px = max(body.mask.size)
            if shape.opacity == 1 and extent_px > _SHADED_PX:
                edge_px = 0 if paint in LUMINOUS else min(3, 0.8 + pose.size * canvas.unit_px / 300)
                canvas.shade(body, canvas.roundness(body), edge_px)
            _lay(canvas, body, ramp, shape.opacity)


def _lay(canvas: Canvas, area: Area, ramp: Ramp, opacity: float) -> None:
    if opacity < 1:
        canvas.flat(area, ramp.base, opacity)
    else:
        canvas.paint(area, ramp)

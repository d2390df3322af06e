"""The things that cards show: reading the drawings in `art/motifs/*.txt`, and painting them in a scene's light.

A drawing is about 100 units tall or wide, faces right, and has y running up. One that stands has
its feet at 0,0; one that floats has its middle there.

    motif NAME COAT [floats] [tag=WORD]   COAT is the paint that "coat" means, unless a scene says another
    spot X,Y                              where something can stand on it
    glow PAINT X,Y RADIUS
    [MODIFIERS] blob PAINT POINTS         a smooth outline; "!" after a point makes a corner
    [MODIFIERS] poly PAINT POINTS         straight edges
    [MODIFIERS] box PAINT X,Y X,Y
    [MODIFIERS] oval PAINT X,Y RX[,RY[,TURN]]
    [MODIFIERS] ring PAINT WIDTH X,Y RX[,RY[,TURN]]
    [MODIFIERS] line PAINT WIDTH[>WIDTH...] POINTS
    [MODIFIERS] leaves PAINT COUNT X,Y RX[,RY]

"|" separates several figures on one line, and PAINT/0.5 is half transparent. The modifiers are
`in` (a marking on the last shape that was not one), `sym` (the points are half of the outline),
`both` (add the mirror image), `rep=N,DX,DY`, `spin=N,X,Y` and `view` (a scene can show through it).
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
from PIL import Image

from dixit_cards.demo.canvas import (
    DISC,
    HEIGHT,
    LEAF,
    WIDTH,
    Area,
    Canvas,
    Floats,
    circle,
    points,
    rectangle,
    ring,
    rotation,
    spline,
    stamps,
    stroke,
)
from dixit_cards.demo.colours import LUMINOUS, PAINTS, WHITE, Ramp, mix

_KINDS = ("blob", "poly", "box", "oval", "ring", "line", "leaves", "glow")
_MIRROR = (-1, 1)
_SMALL_RADIUS = 4  # a smaller oval needs fewer corners
# Shading cannot be seen on anything smaller, and it is the costly part of a shape.
_SHADED_PX = 26
_STANDING_TILT = 30  # degrees. What leans further is falling or flying, and casts no shadow


@dataclass(frozen=True)
class Shape:
    kind: str
    paint: str
    opacity: float
    polygons: list[Floats]
    marking: bool
    view: bool
    leaves: int


@dataclass
class Motif:
    tag: str
    coat: str
    floats: bool
    spot: tuple[float, ...] = (0, 100)
    lines: list[str] = field(default_factory=list)

    @cached_property
    def shapes(self) -> list[Shape]:
        return [_shape(line) for line in self.lines]


def numbers(text: str) -> tuple[float, ...]:
    return tuple(map(float, text.rstrip("!").split(",")))


def options_in(words: list[str]) -> dict[str, str]:
    """
    >>> options_in(["flip", "tilt=8"])
    {'flip': '', 'tilt': '8'}
    """
    return {name: value for name, _, value in (word.partition("=") for word in words)}


def _oval(centre: str, radii: str, unit: Floats) -> Floats:
    across, *rest = numbers(radii)
    down = rest.pop(0) if rest else across
    turn = rest.pop(0) if rest else 0
    return points(unit * (across, down) @ rotation(turn) + numbers(centre))


def _figure(kind: str, words: list[str], widths: list[float], symmetric: bool) -> Floats:
    if kind in ("oval", "glow", "leaves"):
        centre, radii = words
        is_small = max(numbers(radii)[:2]) <= _SMALL_RADIUS
        return _oval(centre, radii, circle(20) if is_small else DISC)
    if kind == "ring":
        centre, radii = words
        return ring(_oval(centre, radii, DISC), max(widths))
    knots, corners = points([numbers(word) for word in words]), [word.endswith("!") for word in words]
    if kind == "box":
        return rectangle(*knots.ravel())
    if kind == "line":
        return stroke(spline(knots, corners), widths)
    if symmetric:
        off_axis = np.flatnonzero(knots[:, 0])[::-1]
        knots = np.vstack([knots, knots[off_axis] * _MIRROR])
        corners += [corners[index] for index in off_axis]
    return spline(knots, corners, closed=True) if kind == "blob" else knots


def _shape(line: str) -> Shape:
    words = line.split()
    start = next(index for index, word in enumerate(words) if word in _KINDS)
    modifiers = options_in(words[:start])
    kind, colour, *rest = words[start:]
    paint, _, opacity = colour.partition("/")
    amounts = [float(n) for n in rest.pop(0).split(">")] if kind in ("line", "ring", "leaves") else []
    polygons = [_figure(kind, part.split(), amounts, "sym" in modifiers) for part in " ".join(rest).split("|")]
    if "rep" in modifiers:
        count, *step = numbers(modifiers["rep"])
        polygons = [p + points(step) * n for n in range(int(count)) for p in polygons]
    if "spin" in modifiers:
        count, *hub = numbers(modifiers["spin"])
        polygons = [(p - hub) @ rotation(360 * n / count) + hub for n in range(int(count)) for p in polygons]
    if "both" in modifiers:
        polygons += [p * _MIRROR for p in polygons]
    leaves = int(amounts[0]) if kind == "leaves" else 0
    return Shape(kind, paint, float(opacity or 1), polygons, "in" in modifiers, "view" in modifiers, leaves)


@cache
def motifs() -> dict[str, Motif]:
    found: dict[str, Motif] = {}
    for file in sorted((files(__package__) / "art" / "motifs").iterdir(), key=lambda file: file.name):
        for drawing in file.read_text(encoding="utf-8").strip().split("\n\n"):
            heading, *lines = drawing.splitlines()
            _, name, coat, *options = heading.split()
            tag = next((option.removeprefix("tag=") for option in options if option.startswith("tag=")), name)
            motif = found[name] = Motif(tag, coat, "floats" in options)
            for line in lines:
                if line.startswith("spot "):
                    motif.spot = numbers(line.split()[1])
                else:
                    motif.lines.append(line)
    return found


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
    x, y = np.concatenate([polygon for shape in solid for polygon in shape.polygons]).T
    feet_x = x[y < y.min() + 8]
    reach = (np.abs(feet_x).max() * 1.5 + 8) * pose.size / 100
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
    inner_corner = (area.low + area.high - inner.size) / 2  # with the scene centred on the opening
    x, y = (points((area.box.left, area.box.top)) - inner_corner).astype(int).tolist()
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

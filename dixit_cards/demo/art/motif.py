"""Reads the drawings in `motifs/*.txt`.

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

from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files

import numpy as np

from dixit_cards.demo.art.outlines import DISC, Floats, circle, points, rectangle, ring, rotation, spline, stroke

_KINDS = ("blob", "poly", "box", "oval", "ring", "line", "leaves", "glow")
_MIRROR = (-1, 1)
_SMALL_RADIUS = 4  # a smaller oval needs fewer corners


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
    for file in sorted((files(__package__) / "motifs").iterdir(), key=lambda file: file.name):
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

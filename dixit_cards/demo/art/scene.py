"""Reads and paints the scenes in `scenes/*.txt`.

A scene is one line: a mood, then what to paint, back to front, separated by ";". The card is
100 wide and 150 high, with y running down.

    SCENERY [NUMBERS]                 see SCENERY below; most take the level at which they begin
    MOTIF X,Y SIZE [OPTIONS]
    MOTIF on[=DX,DY] SIZE [OPTIONS]   standing on the last motif that was placed by X,Y
    MOTIF X,Y SIZE [ SCENE ]          with another scene showing through its opening

The options are `flip`, `tilt=DEGREES` (clockwise), `haze=SHARE`, a paint for the motif's coat, and
`flock=COUNT,DX,DY`, which strews that many along a winding trail that ends DX,DY away.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.resources import files

import numpy as np
from PIL import Image

from dixit_cards.demo.art import interiors, lands, skies
from dixit_cards.demo.art.canvas import HEIGHT, Canvas
from dixit_cards.demo.art.colours import MOODS, PAINTS, Mood
from dixit_cards.demo.art.figures import Pose, draw_motif
from dixit_cards.demo.art.motif import Motif, motifs, numbers, options_in
from dixit_cards.demo.art.outlines import Point

# For each name, the function that paints it, and its tag if it has one.
SCENERY: dict[str, tuple[Callable[..., None], str]] = {
    "aurora": (skies.aurora, "aurora"),
    "autumn": (skies.autumn, "autumn"),
    "beams": (skies.beams, ""),
    "boughs": (lands.boughs, ""),
    "bubbles": (skies.bubbles, "bubble"),
    "clouds": (skies.clouds, "sky"),
    "curtains": (interiors.curtains, "theatre"),
    "desert": (lands.desert, "desert"),
    "drifts": (lands.drifts, "snow"),
    "ferns": (lands.ferns, ""),
    "fireflies": (skies.fireflies, "firefly"),
    "forest": (lands.forest, "forest"),
    "hill": (lands.hill, "hill"),
    "lake": (lands.lake, "lake"),
    "meadow": (lands.meadow, "meadow"),
    "mist": (skies.mist, "fog"),
    "mountains": (lands.mountains, "mountain"),
    "petals": (skies.petals, "spring"),
    "pines": (lands.pines, "forest"),
    "rain": (skies.rain, "rain"),
    "rainbow": (skies.rainbow, "rainbow"),
    "rays": (skies.rays, ""),
    "road": (lands.road, "road"),
    "room": (interiors.room, "room"),
    "sea": (lands.sea, "sea"),
    "seabed": (lands.seabed, "sea"),
    "skyline": (lands.skyline, "city"),
    "snow": (skies.snow, "snow"),
    "stars": (skies.stars, ""),
    "swirls": (skies.swirls, ""),
    "tiles": (interiors.tiles, "floor"),
    "waves": (lands.waves, "sea"),
    "wisps": (skies.wisps, ""),
}
_HORIZONS = ("clouds", "desert", "drifts", "lake", "meadow", "sea", "tiles", "waves")
_LIGHTS = ("moon", "sun")


@dataclass(frozen=True)
class Scenery:
    name: str
    numbers: tuple[float, ...]


@dataclass(frozen=True)
class Figure:
    motif: Motif
    pose: Pose
    flock: tuple[float, ...]
    view: "Scene | None"


@dataclass(frozen=True)
class Scene:
    mood: Mood
    steps: tuple[Scenery | Figure, ...]

    def _motifs(self, scale: float) -> Iterator[tuple[float, str]]:
        """How prominent each is, and its tag. A flock counts as twice its leader's size."""
        for step in self.steps:
            if isinstance(step, Figure):
                size = step.pose.size * scale
                yield size * (2 if step.flock else 1), step.motif.tag
                if step.view:
                    yield from step.view._motifs(size / HEIGHT)

    @property
    def motif_tags(self) -> tuple[str, ...]:
        """The things shown, largest first."""
        return tuple(dict.fromkeys(tag for _, tag in sorted(self._motifs(1), reverse=True)))

    @property
    def tags(self) -> tuple[str, ...]:
        setting = [tag for _, tag in (SCENERY[step.name] for step in self.steps if isinstance(step, Scenery))]
        seen = [tag for step in self.steps if isinstance(step, Figure) and step.view for tag in step.view.tags]
        return tuple(dict.fromkeys(filter(None, [*self.motif_tags, *setting, *self.mood.words, *seen])))


def _figure(text: str, carrier: Figure | None) -> Figure:
    text, _, inner = text.partition("[")
    name, place, size, *words = text.split()
    options = options_in(words)
    coat = next((word for word in options if word in PAINTS), "")
    if unknown := options.keys() - {coat, "flip", "tilt", "haze", "flock"}:
        raise ValueError(f"unknown option {min(unknown)!r} in {text.strip()!r}")
    if carrier and place.startswith("on"):
        x, y = carrier.pose.spot(carrier.motif) + numbers(place.removeprefix("on").removeprefix("=") or "0,0")
    else:
        x, y = numbers(place)
    tilt, haze = float(options.get("tilt", 0)), float(options.get("haze", 0))
    return Figure(
        motifs()[name],
        Pose(x, y, float(size), "flip" in options, tilt, coat, haze),
        numbers(options["flock"]) if "flock" in options else (),
        read_scene(inner.rstrip("] ")) if inner else None,
    )


def read_scene(line: str) -> Scene:
    mood, *parts = re.findall(r"(?:\[[^]]*]|[^;])+", line)
    steps: list[Scenery | Figure] = []
    carrier = None
    for part in parts:
        name, *rest = part.split()
        if name in SCENERY:
            steps.append(Scenery(name, numbers(",".join(rest)) if rest else ()))
        else:
            figure = _figure(part, carrier)
            steps.append(figure)
            place, *_ = rest
            if not place.startswith("on"):
                carrier = figure
    return Scene(MOODS[mood.strip()], tuple(steps))


@cache
def scenes(set_name: str) -> tuple[Scene, ...]:
    text = (files(__package__) / "scenes" / f"{set_name}.txt").read_text(encoding="utf-8")
    return tuple(read_scene(line) for line in text.splitlines() if line and not line.startswith("#"))


def _poses(figure: Figure, rng: np.random.Generator) -> Iterator[Pose]:
    """The figure's pose or, for a flock, one for each member, the farthest first."""
    pose = figure.pose
    if figure.flock:
        count, dx, dy = figure.flock
        for n in range(int(count) - 1, 0, -1):
            far = n / (count - 1)
            aside = ((-1) ** n * rng.uniform(0.3, 0.9) * pose.size + 7 * np.sin(far * 6)) / np.hypot(dx, dy)
            yield replace(
                pose,
                x=pose.x + dx * far**0.85 - dy * aside,
                y=pose.y + dy * far**0.85 + dx * aside,
                size=pose.size * (1 - 0.6 * far) * rng.uniform(0.8, 1.05),
                tilt=pose.tilt + rng.normal(0, 12),
                haze=pose.haze + 0.3 * far,
            )
    yield pose


def paint_scene(scene: Scene, rng: np.random.Generator, width_px: int) -> Image.Image:
    canvas = Canvas(width_px, scene.mood, rng)
    levels = []
    for step in scene.steps:
        if isinstance(step, Figure):
            if step.motif.tag in _LIGHTS:
                canvas.sun = Point(step.pose.x, step.pose.y)
        elif step.name == "hill":
            _, top = step.numbers
            levels.append(top)
        elif step.name in _HORIZONS:
            level, *_ = step.numbers
            levels.append(level)
    skies.sky(canvas, min(levels, default=HEIGHT))
    for step in scene.steps:
        if isinstance(step, Scenery):
            paint, _ = SCENERY[step.name]
            paint(canvas, *step.numbers)
        else:
            view = partial(paint_scene, step.view, rng) if step.view else None
            for pose in _poses(step, rng):
                draw_motif(canvas, step.motif, pose, view)
    return canvas.image

"""The example art: two sets of dreamlike cards, painted from the scenes in `art/scenes/*.txt`, and their backs.

A scene is one line: a mood, then what to paint, back to front, separated by ";". The card is
100 wide and 150 high, with y running down.

    SCENERY [NUMBERS]                 see SCENERY below; most take the level at which they begin
    MOTIF X,Y SIZE [OPTIONS]
    MOTIF on[=DX,DY] SIZE [OPTIONS]   standing on the last motif that was placed by X,Y
    MOTIF X,Y SIZE [ SCENE ]          with another scene showing through its opening

The options are `flip`, `tilt=DEGREES` (clockwise), `haze=SHARE`, a paint for the motif's coat, and
`flock=COUNT,DX,DY`, which strews that many along a winding trail that ends DX,DY away.
"""

import multiprocessing
import re
import signal
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image

from dixit_cards.demo import backgrounds
from dixit_cards.demo.canvas import DISC, DOT, HEIGHT, LEAF, SPARKLE, WIDTH, Canvas, Point, circle, points, ring, stamps
from dixit_cards.demo.colours import MOODS, PAINTS, Mood, mix
from dixit_cards.demo.motifs import Motif, Pose, draw_motif, motifs, numbers, options_in
from dixit_cards.workers import WORKERS, Progress

SET_NAMES = ("reverie", "nocturne")
# 300 dots per inch on a card 80 mm wide.
WIDTH_PX = 945

_BACK_NUMBER = 0
_JPEG_QUALITY = 88
_BACKS = {"reverie": ("ember", "sun"), "nocturne": ("night", "crescent")}  # mood and emblem
_CENTRE = points((WIDTH / 2, HEIGHT / 2))

# For each name, the function that paints it, and its tag if it has one.
SCENERY: dict[str, tuple[Callable[..., None], str]] = {
    "aurora": (backgrounds.aurora, "aurora"),
    "autumn": (backgrounds.autumn, "autumn"),
    "beams": (backgrounds.beams, ""),
    "boughs": (backgrounds.boughs, ""),
    "bubbles": (backgrounds.bubbles, "bubble"),
    "clouds": (backgrounds.clouds, "sky"),
    "curtains": (backgrounds.curtains, "theatre"),
    "desert": (backgrounds.desert, "desert"),
    "drifts": (backgrounds.drifts, "snow"),
    "ferns": (backgrounds.ferns, ""),
    "fireflies": (backgrounds.fireflies, "firefly"),
    "forest": (backgrounds.forest, "forest"),
    "hill": (backgrounds.hill, "hill"),
    "lake": (backgrounds.lake, "lake"),
    "meadow": (backgrounds.meadow, "meadow"),
    "mist": (backgrounds.mist, "fog"),
    "mountains": (backgrounds.mountains, "mountain"),
    "petals": (backgrounds.petals, "spring"),
    "pines": (backgrounds.pines, "forest"),
    "rain": (backgrounds.rain, "rain"),
    "rainbow": (backgrounds.rainbow, "rainbow"),
    "rays": (backgrounds.rays, ""),
    "road": (backgrounds.road, "road"),
    "room": (backgrounds.room, "room"),
    "sea": (backgrounds.sea, "sea"),
    "seabed": (backgrounds.seabed, "sea"),
    "skyline": (backgrounds.skyline, "city"),
    "snow": (backgrounds.snow, "snow"),
    "stars": (backgrounds.stars, ""),
    "swirls": (backgrounds.swirls, ""),
    "tiles": (backgrounds.tiles, "floor"),
    "waves": (backgrounds.waves, "sea"),
    "wisps": (backgrounds.wisps, ""),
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
        scenery = [SCENERY[step.name] for step in self.steps if isinstance(step, Scenery)]
        setting = [tag for _, tag in scenery]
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
        _, _, offset = place.partition("=")
        x, y = carrier.pose.spot(carrier.motif) + numbers(offset or "0,0")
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
    mood, *parts = re.findall(r"(?:\[[^]]*]|[^;])+", line)  # split at each ";" that is not in brackets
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
    text = (files(__package__) / "art" / "scenes" / f"{set_name}.txt").read_text(encoding="utf-8")
    return tuple(read_scene(line) for line in text.splitlines() if line and not line.startswith("#"))


def _poses(figure: Figure, rng: np.random.Generator) -> Iterator[Pose]:
    """The figure's pose or, for a flock, one for each member, the farthest first."""
    pose = figure.pose
    if figure.flock:
        count, dx, dy = figure.flock
        for n in range(int(count) - 1, 0, -1):
            far = n / (count - 1)
            side = 1 if n % 2 == 0 else -1
            aside = (side * rng.uniform(0.3, 0.9) * pose.size + 7 * np.sin(far * 6)) / np.hypot(dx, dy)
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
    backgrounds.sky(canvas, min(levels, default=HEIGHT))
    for step in scene.steps:
        if isinstance(step, Scenery):
            paint, _ = SCENERY[step.name]
            paint(canvas, *step.numbers)
        else:
            view = partial(paint_scene, step.view, rng) if step.view else None
            for pose in _poses(step, rng):
                draw_motif(canvas, step.motif, pose, view)
    return canvas.image


def paint_back(mood: Mood, emblem: str, width_px: int) -> Image.Image:
    """A gilt rosette between two emblems. The lower half is the upper half turned round."""
    canvas = Canvas(width_px, mood, np.random.default_rng(0))
    x, y = np.meshgrid(np.linspace(-1, 1, 60), np.linspace(-1.5, 1.5, 90))
    canvas.wash(0.95 - np.hypot(x, y) / 2, (mood.zenith, mood.sky))
    backgrounds.stars(canvas, HEIGHT / 2)
    gold = mix(PAINTS["gold"], PAINTS["lamp"], 0.5)
    canvas.glow(_CENTRE, 48, mood.horizon, 0.8)

    def wreath(count: int, radius: float, size: float, turn: float = 0) -> tuple[np.ndarray, ...]:
        angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
        return circle(count) * radius + _CENTRE, points(size), angles + turn

    rings = points([ring(circle(120) * radius + _CENTRE, 0.35) for radius in (26, 27.2, 37)])
    canvas.dabs(
        [
            (stamps(LEAF, *wreath(24, 8, 17)), mood.zenith, 0.55),
            (stamps(LEAF, *wreath(12, 5, 19)), gold, 0.95),
            (stamps(LEAF, *wreath(12, 8, 12)), mood.sky, 1),
            (stamps(DOT, *wreath(12, 14, 0.7)), gold, 1),
            (rings, gold, 0.9),
            (stamps(LEAF, *wreath(36, 32, 4.8, 0.9)), gold, 0.9),
            (stamps(LEAF, *wreath(36, 32, 4.8, 2.3)), mood.light, 0.7),
            (stamps(DOT, *wreath(72, 39, 0.35)), gold, 1),
            (stamps(DISC, _CENTRE[None], 7), gold, 1),
            (stamps(DISC, _CENTRE[None], 6.2), mood.zenith, 1),
            (stamps(SPARKLE, np.tile(_CENTRE, (2, 1)), (5.6, 3.6), (0, np.pi / 4)), mood.light, 1),
        ]
    )
    draw_motif(canvas, motifs()[emblem], Pose(50, 19, 21))
    for side in (19, 81):
        draw_motif(canvas, motifs()["star"], Pose(side, 24, 8))
    image = canvas.image
    half = image.height // 2
    image.paste(image.crop((0, 0, image.width, half)).rotate(180), (0, image.height - half))
    return image


def set_tags(name: str) -> list[tuple[str, ...]]:
    """What each card shows, most prominent first, in the order of the cards."""
    return [scene.tags for scene in scenes(name)]


def draw_card(name: str, number: int, width_px: int = WIDTH_PX) -> Image.Image:
    """Cards are numbered from 1."""
    rng = np.random.default_rng([SET_NAMES.index(name), number])
    return paint_scene(scenes(name)[number - 1], rng, width_px)


def draw_back(name: str, width_px: int = WIDTH_PX) -> Image.Image:
    mood, emblem = _BACKS[name]
    return paint_back(MOODS[mood], emblem, width_px)


def _write(folder: Path, width_px: int, card: tuple[str, int]) -> None:
    name, number = card
    if number == _BACK_NUMBER:
        draw_back(name, width_px).save(folder / name / "back.jpg", quality=_JPEG_QUALITY)
    else:
        draw_card(name, number, width_px).save(folder / name / f"{number:03}.jpg", quality=_JPEG_QUALITY)


def draw_sets(folder: Path, progress: Progress, width_px: int = WIDTH_PX) -> None:
    """Write a folder for each set, with `001.jpg` onwards and `back.jpg`."""
    cards = [(name, number) for name in SET_NAMES for number in range(len(scenes(name)) + 1)]
    for name in SET_NAMES:
        (folder / name).mkdir(parents=True)
    # Forking is unsafe here: the caller's progress bar runs a thread. Ctrl-C is for the parent to handle.
    # ProcessPoolExecutor would hang under Wine, on the empty messages with which it wakes itself.
    with multiprocessing.get_context("spawn").Pool(WORKERS, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        for done, _ in enumerate(pool.imap_unordered(partial(_write, folder, width_px), cards), 1):
            progress(done, len(cards))

"""Skies, and the weather in front of them."""

import numpy as np

from dixit_cards.demo.art.canvas import HEIGHT, WIDTH, Canvas, mottle
from dixit_cards.demo.art.colours import PAINTS, WHITE, mix
from dixit_cards.demo.art.outlines import DASH, DISC, DOT, LEAF, SPARKLE, Floats, circle, points, stamps, stroke

_X, _Y = np.meshgrid(np.linspace(0, WIDTH, 96), np.linspace(0, HEIGHT, 144))


def scatter(canvas: Canvas, count: int, top: float = 0, bottom: float = HEIGHT) -> Floats:
    return canvas.rng.uniform((-2, top), (WIDTH + 2, bottom), (count, 2))


def sky(canvas: Canvas, horizon: float) -> None:
    mood = canvas.mood
    glare = np.exp(-np.hypot(_X - canvas.sun.x, _Y - canvas.sun.y) / 34)
    if "underwater" in mood.words:
        glare = -0.4 * glare
    height = np.clip(_Y / horizon, 0, 1.1) ** 1.3
    wisps = mottle(canvas.rng, (144, 96), 5, 1.3)
    tones = 0.04 + 0.7 * height + 0.36 * glare + 0.03 * wisps + 0.07 * np.clip(wisps - 0.6, 0, 1)
    canvas.wash(tones, (mood.zenith, mood.sky, mood.horizon))


def stars(canvas: Canvas, bottom: float = 100) -> None:
    rng, light = canvas.rng, canvas.mood.light
    bright = scatter(canvas, 11, 0, bottom * 0.85)
    sizes = rng.uniform(0.7, 1.9, 11)
    canvas.dabs(
        [
            (stamps(DOT[::2], scatter(canvas, 220, 0, bottom), rng.uniform(0.02, 0.12, 220)), light, 0.55),
            (stamps(DOT, scatter(canvas, 50, 0, bottom * 0.9), rng.uniform(0.1, 0.26, 50)), light, 0.9),
            (stamps(SPARKLE, bright, sizes), PAINTS["pearl"], 1),
        ]
    )
    for place, size in zip(bright, sizes, strict=True):
        canvas.glow(place, size * 2.4, light, 0.45)


def swirls(canvas: Canvas) -> None:
    """Brush strokes that circle the sun or moon."""
    rng, mood, batches = canvas.rng, canvas.mood, []
    for colour, opacity in ((mood.zenith, 0.22), (mood.horizon, 0.25), (mood.light, 0.2)):
        radius, start = rng.uniform(10, 105, (130, 1)), rng.uniform(0, 2 * np.pi, (130, 1))
        along = np.r_[np.linspace(0, 1, 7), np.linspace(1, 0, 7)[1:-1]]
        swell = np.sin(along * np.pi) * np.r_[np.ones(7), -np.ones(5)] * rng.uniform(0.2, 0.65, (130, 1))
        marks = (radius + swell + along) * np.exp(1j * (start + along * rng.uniform(9, 24, (130, 1)) / radius))
        batches.append((np.stack([marks.real, marks.imag], axis=-1) + canvas.sun, colour, opacity))
    canvas.dabs(batches)


def rays(canvas: Canvas) -> None:
    """A sunburst."""
    wedge = points([(0, 0), (170, -13), (170, 13)])
    turns = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    canvas.dabs([(stamps(wedge, np.tile(canvas.sun, (20, 1)), 1, turns), canvas.mood.light, 0.13)])


def beams(canvas: Canvas) -> None:
    """Shafts of light from above."""
    angle = np.arctan2(_X - canvas.sun.x, _Y + 40)
    shafts = np.interp(angle, np.linspace(-1.2, 1.2, 46), canvas.rng.random(46) ** 2)
    canvas.veil(shafts * 0.5 * (1 - _Y / HEIGHT) ** 1.2, 0, HEIGHT, canvas.mood.light)


def aurora(canvas: Canvas, level: float = 55) -> None:
    green = mix(PAINTS["teal"], (120, 255, 180), 0.8)
    for colour, lift, opacity in ((PAINTS["pink"], 20, 0.5), (green, 0, 0.95)):
        hem = level - lift + 11 * np.sin(_X / 17 + canvas.rng.uniform(0, 6)) + (_X - 50) * 0.2
        pleats = 0.8 + 0.13 * mottle(canvas.rng, (144, 96), 0.3, 14)
        curtain = np.exp(np.minimum((_Y - hem) / 17, (hem - _Y) / 2)) * pleats
        canvas.veil(curtain[:96] * opacity, 0, 100, colour)


def rainbow(canvas: Canvas, x: float, y: float, radius: float) -> None:
    arc = circle(120)[52:]
    paints = ("red", "orange", "lamp", "lime", "blue", "violet")
    canvas.dabs(
        [
            (stroke(arc * (radius - 2.3 * n) + (x, y), [2.7])[None], mix(PAINTS[paint], WHITE, 0.2), 0.6)
            for n, paint in enumerate(paints)
        ]
    )


def _billows(canvas: Canvas, places: Floats, radii: Floats, depth: float, floor: float = 0) -> None:
    mood = canvas.mood
    puffs = list(stamps(DISC, places, radii))
    if floor:
        puffs.append(np.vstack([places, [(places[-1, 0], floor), (places[0, 0], floor)]]))
    if area := canvas.area(puffs):
        x, y = np.meshgrid(*(np.linspace(area.low[n], area.high[n], 56) / canvas.unit_px for n in (0, 1)))
        inside = radii - np.hypot(x[..., None] - places[:, 0], (y[..., None] - places[:, 1]).clip(None, 0))
        tones = 0.2 + 0.75 * np.exp(-inside.max(axis=-1).clip(0) / 7) - np.linspace(0, 0.2, 56)[:, None]
        canvas.shade(area, tones + 0.04 * mottle(canvas.rng, (56, 56), 2, 4))
        top = mix(mood.light, mood.horizon, 0.25 + mood.darkness * 0.8)
        under = mix(mix(mood.sky, mood.zenith, depth * 0.6), top, 0.2)
        canvas.paint(area, (under, mix(under, top, 0.62), top))


def clouds(canvas: Canvas, level: float, rows: float = 3) -> None:
    """A sea of cloud from `level` down."""
    rng = canvas.rng
    step = (HEIGHT - level) / rows
    for row in range(int(rows)):
        count = 15 - row * 3
        x = np.linspace(-6, WIDTH + 6, count) + rng.normal(0, 1.5, count)
        radii = rng.uniform(0.55, 1.0, count) * 112 / count
        y = level + step * row + radii * 0.7 + 4 * np.sin(x / 19 + rng.uniform(0, 6))
        _billows(canvas, np.column_stack([x, y]), radii, row / rows, level + step * (row + 1) + 18)


def wisps(canvas: Canvas, top: float = 10, bottom: float = 70) -> None:
    """A few long, thin clouds."""
    rng, mood = canvas.rng, canvas.mood
    colour = mix(mood.light, mood.horizon, 0.3 + mood.darkness)
    for n, y in enumerate(np.linspace(top, bottom, 4)):
        x, length = (15 if n % 2 else 85) + rng.normal(0, 14), rng.uniform(15, 27)
        along = np.linspace(-1, 1, 9)
        radii = length * 0.2 * (1.15 - np.abs(along)) * rng.uniform(0.6, 1.2, 9)
        puffs = stamps(DISC * (1.7, 1), np.column_stack([x + along * length * 0.8, y - radii * 0.45]), radii)
        puffs[..., 1] = np.minimum(puffs[..., 1], y)
        air = mix(mood.zenith, mood.sky, min(1, 0.4 + y / 60))
        canvas.fill(puffs, (mix(air, colour, 0.15), mix(air, colour, 0.85)), np.linspace(1, 0, 8)[:, None])


def mist(canvas: Canvas, level: float) -> None:
    band = np.sin(np.linspace(0, np.pi, 40))[:, None] ** 2
    thickness = band * (0.5 + 0.14 * mottle(canvas.rng, (40, 60), 3, 1.5))
    canvas.veil(thickness, level - 14, level + 14, canvas.mood.horizon)


def rain(canvas: Canvas, top: float = 0, left: float = -2, right: float = 102, bottom: float = 150) -> None:
    count = int((right - left) * (bottom - top) / 42)
    drops = canvas.rng.uniform((left, top), (right, bottom), (count, 2))
    marks = stamps(DASH * (1, 0.45), drops, canvas.rng.uniform(1.2, 3.4, count), 1.72)
    canvas.dabs([(marks, canvas.mood.light, 0.42)])


def snow(canvas: Canvas) -> None:
    rng = canvas.rng
    fine = stamps(DOT, scatter(canvas, 260), rng.uniform(0.08, 0.34, 260))
    near = stamps(DOT, scatter(canvas, 36), rng.uniform(0.4, 0.75, 36))
    canvas.dabs([(fine, WHITE, 0.85), (near, WHITE, 0.6)])


def fireflies(canvas: Canvas, top: float = 70, bottom: float = 145) -> None:
    places, sizes = scatter(canvas, 30, top, bottom), canvas.rng.uniform(0.15, 0.45, 30)
    for place, size in zip(places, sizes, strict=True):
        canvas.glow(place, size * 8, PAINTS["lamp"], 0.7)
    canvas.dabs([(stamps(DOT, places, sizes), PAINTS["pearl"], 1)])


def bubbles(canvas: Canvas) -> None:
    places, sizes = scatter(canvas, 46), 0.3 + canvas.rng.random(46) ** 3 * 1.9
    rim = stroke(circle(18)[[*range(18), 0]], [0.04, 0.16, 0.04])
    glints = stamps(DOT, places - sizes[:, None] * 0.38, sizes * 0.17)
    canvas.dabs([(stamps(rim, places, sizes), canvas.mood.light, 0.45), (glints, WHITE, 0.8)])


def _blown(canvas: Canvas, paints: tuple[str, ...], length: float) -> None:
    rng = canvas.rng
    leaves = [
        stamps(LEAF * (1, 1.4), scatter(canvas, 22), rng.uniform(0.4, 1, 22) * length, rng.normal(0.6, 0.8, 22))
        for _ in paints
    ]
    canvas.dabs([(marks, canvas.mood.lit(PAINTS[p]), 0.9) for marks, p in zip(leaves, paints, strict=True)])


def autumn(canvas: Canvas) -> None:
    _blown(canvas, ("red", "orange", "gold"), 3.4)


def petals(canvas: Canvas) -> None:
    _blown(canvas, ("pink", "white", "pink"), 2.2)

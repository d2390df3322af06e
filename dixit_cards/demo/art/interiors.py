"""Floors, walls and curtains."""

import numpy as np

from dixit_cards.demo.art.canvas import HEIGHT, WIDTH, Canvas, mottle
from dixit_cards.demo.art.colours import PAINTS, mix
from dixit_cards.demo.art.outlines import LEAF, points, rectangle, spline, stamps


def tiles(canvas: Canvas, level: float) -> None:
    """A chequered floor."""
    mood = canvas.mood
    pale = mix(mood.lit(PAINTS["cream"]), mood.sky, mood.darkness * 0.7)
    canvas.fill([rectangle(-1, level, 101, HEIGHT + 1)], mood.ramp(pale), np.linspace(0.7, 0.25, 8)[:, None])
    near = 1 / np.linspace(4.4, 0.9, 10)
    y = level + (near - near[0]) / (1 - near[0]) * (HEIGHT - level)
    squares = [
        [(50 + (column + dx) * 21 * near[row + dy], y[row + dy]) for dx, dy in ((0, 0), (1, 0), (1, 1), (0, 1))]
        for row in range(9)
        for column in range(-12, 12)
        if (row + column) % 2 == 1
    ]
    canvas.dabs([(points(squares), mix(mood.shadow, mood.water, 0.4), 0.66)])
    canvas.veil(np.linspace(0.6, 0, 16)[:, None], level, level + 14, mood.horizon)
    canvas.ground = level


def room(canvas: Canvas, level: float) -> None:
    """Wallpaper and floorboards."""
    mood = canvas.mood
    stripes = points([rectangle(x, 0, x + 6.2, level) for x in np.arange(-3, 102, 12.5)])
    sprigs = points([(x, y + x % 25 / 2) for x in np.arange(6.3, 100, 12.5) for y in np.arange(-6, level, 12.5)])
    leaves = [(stamps(LEAF, sprigs, 2.3, turn), mood.light, 0.2) for turn in (-0.6, -1.57, -2.54)]
    canvas.dabs([(stripes, mood.shadow, 0.1), *leaves])
    wood = mood.ramp(mix(mood.lit(PAINTS["wood"]), mood.shadow, mood.darkness * 0.6))
    tones = np.linspace(0.65, 0.2, 24)[:, None] + 0.06 * mottle(canvas.rng, (24, 60), 0.5, 12)
    canvas.fill([rectangle(-1, level, 101, HEIGHT + 1)], wood, tones)
    gaps = [[(50 + n * 8, level), (50 + n * 17, 151), (50.4 + n * 17, 151)] for n in range(-6, 7)]
    canvas.dabs([(points(gaps), wood.deep, 0.7)])
    canvas.fill([rectangle(-1, level - 4, 101, level)], wood, np.linspace(0.9, 0.1, 6)[:, None])
    canvas.ground = level


def curtains(canvas: Canvas) -> None:
    drape = points([(-2, -2), (34, -2), (27, 34), (13, 76), (5, 96), (10, 122), (12, 152), (-2, 152)])
    outline = spline(drape, [True, True, False, False, True, False, True, True], closed=True)
    y = np.linspace(-2, 152, 60)[:, None]
    across = np.linspace(0, 36, 70) / (np.interp(y, drape[1:7, 1], drape[1:7, 0]) + 2)
    folds = 0.36 + 0.2 * np.sin(across * 25) + 0.1 * across.clip(0, 1)
    ramp = canvas.mood.ramp(canvas.mood.lit(mix(PAINTS["red"], PAINTS["wine"], 0.4)))
    canvas.fill([outline], ramp, folds)
    canvas.fill([outline * (-1, 1) + (WIDTH, 0)], ramp, folds[:, ::-1])

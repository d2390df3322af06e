"""The back of a set's cards."""

import numpy as np
from PIL import Image

from dixit_cards.demo.art import skies
from dixit_cards.demo.art.canvas import HEIGHT, WIDTH, Canvas
from dixit_cards.demo.art.colours import PAINTS, Mood, mix
from dixit_cards.demo.art.figures import Pose, draw_motif
from dixit_cards.demo.art.motif import motifs
from dixit_cards.demo.art.outlines import DISC, DOT, LEAF, SPARKLE, circle, points, ring, stamps

_CENTRE = points((WIDTH / 2, HEIGHT / 2))


def paint_back(mood: Mood, emblem: str, width_px: int) -> Image.Image:
    """A gilt rosette between two emblems. The lower half is the upper half turned round."""
    canvas = Canvas(width_px, mood, np.random.default_rng(0))
    x, y = np.meshgrid(np.linspace(-1, 1, 60), np.linspace(-1.5, 1.5, 90))
    canvas.wash(0.95 - np.hypot(x, y) / 2, (mood.zenith, mood.sky))
    skies.stars(canvas, HEIGHT / 2)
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

"""A picture as block characters, for terminals without a picture protocol.

A character has one shape and two colours. Each gets the shape, and the colours that the terminal has, which differ
least from its part of the picture.
"""

from collections.abc import Iterator

import numpy as np
from PIL import Image
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

_SIDE = 8  # a character is sampled 8 x 8 times, since the finest shapes are eighths
_Y, _X = np.mgrid[:_SIDE, :_SIDE]
_UPPER, _LEFT = _Y < _SIDE // 2, _X < _SIDE // 2

# With their colours swapped, these give all solid shapes of Unicode's Block Elements.
_SHAPES = {
    "▀": _UPPER,
    "▌": _LEFT,
    "▘": _UPPER & _LEFT,
    "▝": _UPPER & ~_LEFT,
    "▖": ~_UPPER & _LEFT,
    "▗": ~_UPPER & ~_LEFT,
    "▚": _UPPER == _LEFT,
    **{sign: _SIDE - eighths <= _Y for sign, eighths in zip("▁▂▃▅▆▇", (1, 2, 3, 5, 6, 7), strict=True)},
    **{sign: eighths > _X for sign, eighths in zip("▏▎▍▋▊▉", (1, 2, 3, 5, 6, 7), strict=True)},
}
_HALVES = "▀▌"

# Of the 256 colours, the first 16 differ with the user's theme. Then come a cube of 6 x 6 x 6, and 24 greys.
_FIRST_FIXED_COLOUR = 16
_LEVELS = (0, 95, 135, 175, 215, 255)
_CUBE = [(red, green, blue) for red in _LEVELS for green in _LEVELS for blue in _LEVELS]
_PALETTE = np.array(_CUBE + [(grey, grey, grey) for grey in range(8, 239, 10)], np.float32)

# Differences are measured in JPEG's brightness and two colour axes. Colour is stressed, or soft tints would turn grey.
_COLOUR_STRESS = 1.5
_TO_AXES = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]], np.float32).T
_TO_AXES[:, 1:] *= _COLOUR_STRESS
_SHAPES_TRIED = 3  # with the palette's colours, of those that would be best with any colours


def _squared(colours: np.ndarray) -> np.ndarray:
    return np.asarray(np.square(colours @ _TO_AXES).sum(axis=-1))


def _nearest_in_palette(colours: np.ndarray) -> np.ndarray:
    # The squared distance, less a term that is the same for the whole palette.
    distances = colours.reshape(-1, 3) @ (-2 * _TO_AXES @ (_PALETTE @ _TO_AXES).T)
    distances += _squared(_PALETTE)
    return np.reshape(distances.argmin(axis=1), colours.shape[:-1])


def _fitted(cells: np.ndarray, signs: str, has_256: bool) -> Iterator[Segment]:
    """`cells` has the RGBA samples of each character. Transparent samples do not count."""
    inside = np.array([_SHAPES[sign].ravel() for sign in signs], np.float32)
    parts = np.stack([inside, 1 - inside], axis=1).reshape(-1, _SIDE * _SIDE)
    samples = cells.astype(np.float32)
    samples[..., 3] /= 255
    samples[..., :3] *= samples[..., 3:]
    sums = (parts @ samples).reshape(len(cells), len(signs), 2, 4)  # by cell, shape, and ink or ground
    areas = sums[..., 3]
    means = sums[..., :3] / np.maximum(areas, 1)[..., None]
    # The error is the same sum for every shape, less this gain.
    gains = (areas * _squared(means)).sum(axis=-1)
    each = np.arange(len(cells))
    if has_256:
        tried = each[:, None], np.argsort(-gains, axis=1, kind="stable")[:, :_SHAPES_TRIED]
        numbers = _nearest_in_palette(means[tried])
        losses = (areas[tried] * _squared(means[tried] - _PALETTE[numbers])).sum(axis=-1)
        best = (gains[tried] - losses).argmax(axis=1)
        shapes = tried[1][each, best]
        pairs = [[*map(Color.from_ansi, pair)] for pair in (numbers[each, best] + _FIRST_FIXED_COLOUR).tolist()]
    else:
        shapes = gains.argmax(axis=1)
        pairs = [[Color.from_rgb(*colour) for colour in pair] for pair in means[each, shapes].round().tolist()]
    for shape, (ink, ground) in zip(shapes, pairs, strict=True):
        yield Segment(signs[shape], Style.from_color(ink, ground))


def block_lines(image: Image.Image, columns: int, rows: int, has_256: bool, only_halves: bool) -> Iterator[Segment]:
    """The RGBA picture on so many characters. One that is mostly transparent is left empty."""
    samples = np.asarray(image.resize((columns * _SIDE, rows * _SIDE), Image.Resampling.BOX))
    cells = samples.reshape(rows, _SIDE, columns, _SIDE, 4).swapaxes(1, 2).reshape(rows, columns, -1, 4)
    is_drawn = cells[..., 3].mean(axis=-1) > 255 / 2
    fitted = _fitted(cells[is_drawn], _HALVES if only_halves else "".join(_SHAPES), has_256)
    for row in is_drawn:
        yield from (next(fitted) if drawn else Segment(" ") for drawn in row)
        yield Segment.line()

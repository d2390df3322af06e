"""Sheets of cards in rows and columns, with or without margins and gutters."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dixit_cards.intake.found import Found, Remark, Skipped, Why, Yielded
from dixit_cards.pictures.formats import PictureError

Box = tuple[int, int, int, int]
Spans = list[tuple[int, int]]
Shares = NDArray[np.float64]

_NOISE = 14  # levels by which a background may vary
_BLANK = 0.08  # the share of a line that may be dust or cut marks
_SOLID = 0.5
_OWN_BORDER = 0.06  # of a cell's width
_LEAST_CELL = 8


def _flat_line(image: Image.Image, boxes: Sequence[Box]) -> NDArray[np.int16] | None:
    line = np.concatenate([np.asarray(image.crop(box).convert("RGB")).reshape(-1, 3) for box in boxes])
    colour: NDArray[np.int16] = np.median(line, axis=0).astype(np.int16)
    return colour if (np.abs(line - colour).max(axis=1) <= 2 * _NOISE).mean() > 0.9 else None


def _background(image: Image.Image, columns: int, rows: int) -> NDArray[np.int16] | None:
    """The colour all round the sheet's edge or, on a sheet without margins, in its first gutter."""
    width, height = image.size
    edge = [(0, 0, width, 1), (0, height - 1, width, height), (0, 0, 1, height), (width - 1, 0, width, height)]
    x, y = width // columns, height // rows
    gutter = (x - 1, 0, x, height) if columns > 1 else (0, y - 1, width, y)
    colour = _flat_line(image, edge)
    return _flat_line(image, [gutter]) if colour is None else colour


def _ink(image: Image.Image, background: NDArray[np.int16], rows: tuple[int, int]) -> tuple[Shares, Shares]:
    """For each column of pixels and each row, how much of it is not background, as a share of the fullest."""
    across, down = np.zeros(image.width), np.zeros(image.height)
    for top in range(*rows, 256):
        band = np.asarray(image.crop((0, top, image.width, min(top + 256, rows[1]))).convert("RGB"))
        inked = np.abs(band - background).max(axis=2) > 2 * _NOISE
        across += inked.sum(axis=0)
        down[top : top + len(band)] = inked.sum(axis=1)
    return across / max(across.max(), 1), down / max(down.max(), 1)


def _spans(start: int, end: int, count: int, gutter: float) -> Spans:
    pitch = (end - start + gutter) / count
    return [(round(start + index * pitch), round(start + (index + 1) * pitch - gutter)) for index in range(count)]


def _misfit(inked: NDArray[np.bool_], spans: Spans, last: int) -> int | None:
    """How many lines are inked outside the cells or blank inside them; None if the cells cannot be these."""
    slack = 2 + (spans[0][1] - spans[0][0]) // 100
    if (overshoot := min(abs(end - last) for _, end in spans)) > slack:
        return None
    if any(inked[left[1] + slack : max(right[0] - slack, 0)].any() for left, right in pairwise(spans)):
        return None
    covered = np.zeros(len(inked), bool)
    for start, end in spans:
        covered[start:end] = True
    return int(3 * (inked & ~covered).sum() + (covered & ~inked)[:last].sum()) + overshoot


def _runs(inked: NDArray[np.bool_], shortest: int) -> Spans:
    """The stretches of ink, less a title or footer: a short one before or after all the long ones."""
    edges = np.flatnonzero(np.diff(inked, prepend=False, append=False)).reshape(-1, 2)
    long = np.flatnonzero(edges[:, 1] - edges[:, 0] >= shortest)
    return [(int(start), int(end)) for start, end in edges[long[0] : long[-1] + 1]] if len(long) else []


def _divide(ink: Shares, count: int, keeps_borders: bool) -> Spans | None:
    """None where there is a margin, but no grid fits what lies within it."""
    size, inked = len(ink), ink > _BLANK
    even, pitch = _spans(0, size, count, 0), size // count
    if not (runs := _runs(inked, pitch // 4)):
        return even
    start, last = runs[0][0], runs[-1][1]
    inked[:start] = inked[last:] = False
    if ink[start : start + 4 + pitch // 50].max() < _SOLID:
        return even  # no straight edge: this is art on a plain ground
    # The last rows may be empty. Then the far margin may equal the near one, or each run may be one cell.
    options = [
        (gutter, _spans(start, end, count, gutter))
        for end in (max(last, size - start), last)
        for gutter in range(pitch // 2 if count > 1 else 1)
    ]
    lengths = [end - begin for begin, end in runs]
    alike = 0.97 * max(lengths) < min(lengths)
    if alike and len(runs) > count > 1:
        return None
    if alike and pitch / 2 < max(lengths) <= pitch:
        options.insert(len(options) * (len(runs) == count), (runs[1][0] - runs[0][1] if len(runs) > 1 else 0, runs))
    fitting = [(misfit, *option) for option in options if (misfit := _misfit(inked, option[1], last)) is not None]
    if not fitting:
        return None if start > _OWN_BORDER * pitch else even
    _, gutter, spans = min(fitting, key=lambda option: option[0])
    if keeps_borders and 0 < start <= _OWN_BORDER * pitch:
        far = min(end - last for _, end in even if end >= last)
        all_round = (len(runs) == 1 and last <= pitch) or abs(gutter - start - far) <= 3 + pitch / 50
        if all_round and far <= _OWN_BORDER * pitch:
            return even
    return [span for span in spans if span[0] < last]


def find_cells(image: Image.Image, columns: int, rows: int) -> tuple[list[Box], bool]:
    """Left, top, right and bottom of each cell in reading order, and whether that is only a guess."""
    even = _spans(0, image.width, columns, 0), _spans(0, image.height, rows, 0)
    found: tuple[Spans | None, Spans | None] = even
    if (background := _background(image, columns, rows)) is not None:
        # A thin white or black band round every cell alike is the cards' own border.
        neutral = bool(background.min() > 230 or background.max() < 25)
        bands = _divide(_ink(image, background, (0, image.height))[1], rows, neutral)
        within = (bands[0][0], bands[-1][1]) if bands else (0, image.height)  # so that no title blurs the columns
        found = _divide(_ink(image, background, within)[0], columns, neutral), bands
    across, down = found[0] or even[0], found[1] or even[1]
    return [(left, top, right, bottom) for top, bottom in down for left, right in across], None in found


def _flat_colour(cell: Image.Image) -> NDArray[np.float64] | None:
    inset = min(cell.size) // 12
    box = (inset, inset, cell.width - inset, cell.height - inset)
    pixels = np.asarray(cell.resize((48, 48), Image.Resampling.BOX, box).convert("RGB")).reshape(-1, 3)
    return pixels.mean(axis=0) if np.ptp(pixels, axis=0).max() <= _NOISE else None


def _empty_cells(image: Image.Image, boxes: Sequence[Box]) -> set[Box]:
    """Flat cells in a grey, or in the colour of another flat cell or of the margin."""
    flats = {box: colour for box in boxes if (colour := _flat_colour(image.crop(box))) is not None}
    grounds = list(flats.values())
    if boxes[0][:2] != (0, 0):
        grounds.append(np.asarray(image.crop((0, 0, 1, 1)).convert("RGB"), float).ravel())
    palette = np.array(grounds)
    return {
        box
        for box, colour in flats.items()
        if np.ptp(colour) <= 2 * _NOISE or (np.abs(palette - colour).max(axis=1) <= 2).sum() > 1
    }


def cut_grid(name: str, image: Image.Image, lossy: bool, grid: tuple[int, int], count: int | None) -> Iterator[Yielded]:
    if min(image.width / grid[0], image.height / grid[1]) < _LEAST_CELL:
        raise PictureError(f"{image.width} x {image.height} pixels are too few for a grid of {grid[0]}x{grid[1]}")
    boxes, is_guess = find_cells(image, *grid)
    if is_guess:
        yield Remark(f"{name}: no {grid[0]}x{grid[1]} grid fits within its margins, so it was cut evenly. Try --scan.")
    empty = _empty_cells(image, boxes)
    for number, box in enumerate(boxes[:count], 1):
        if box in empty:
            yield Skipped(f"{name}#{number}", "an empty cell", Why.CLUTTER)
        else:
            yield Found(f"{name}#{number}", image.crop(box), lossy)

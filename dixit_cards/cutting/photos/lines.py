"""The straight lines near each side of a card: its edge, but also the table's grain, a shadow, or a frame in the art.

They are measured in a straightened strip, in which the side lies on top and a depth is a row.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from dixit_cards.cutting.photos import quads
from dixit_cards.cutting.photos.quads import Array, Quad
from dixit_cards.cutting.photos.shapes import TableColours, colour_length

# How the strip is sampled.
_CARD_ROWS = 320  # that a card's width takes, at most: a row is a quarter of a millimetre
_LEAST_REACH_ROWS = 10
_REACH = 0.11  # card widths to either side of the rough edge: the widest border. Further out, the table's grain shows
_END = 0.08  # of a side, left out at each end since corners may be round
_PIECES = 24  # of a side, in each of which the colours are averaged
_PIECES_PAST_END = 6  # further pieces at each end, of which the outer half lie past the card's corner
_COLUMNS_PER_PIECE = 8
_EACH_PIECE = np.arange(_PIECES)
_PLACES = (_EACH_PIECE + 0.5) / _PIECES - 0.5  # from the side's middle
_PAST_CORNERS = np.array([-6, -5, -4, _PIECES + 3, _PIECES + 4, _PIECES + 5])
_MARGIN_ROWS = 4  # that are looked at on either side of a line
_BESIDE = np.array([[-1], [0], [1]])  # added to rows, gives the rows above, those rows, and the rows below

# How lines are voted for. The figures were chosen by eye. Without near misses and the common direction, cards on
# hj3yoo's test1.jpg (see docs/measurements.md) move by 6%; without the search further out, one of 40 moves by 4%.
_MOST_SLANT = 0.05  # of a line against the rough edge, in card widths from end to end
_MOST_LINES = 7
_MOST_INNER_LINES = 5  # the rest are sought further out, or busy art would hide a faint edge
_NEAR_MISS = 0.6  # what a step counts for a line that passes one row beside it
_SAME_DIRECTION = 0.4  # what steps count more if they all lighten, or all darken
_COMMON_SLANT = 0.3  # what a line counts more if it is parallel to most others
_LEAST_SCORE = 0.3
_LEAST_CLARITY = 0.25
_HALF_SHOWN = 0.45

# In levels of 255. Chosen by eye, with white cards on a white table.
_LEAST_STEP = 4.0  # a smaller change of colour is noise
SURE_STEP = 10.0  # a larger one counts on any table
_TEXTURE_STEPS = 2.0  # between those two, a step must be so many times the usual one in the strip
_TEXTURE_PERCENTILE, _GRAIN_PERCENTILE = 30, 80  # of the steps in a strip: the usual one, and a strong one

# A line runs on if, at so many places past the corners, so much of its step is left. Chosen by eye, on checked cloth.
_RUNNING_PLACES, _RUNNING_STEP = 0.6, 0.5
_NEIGHBOUR_MARGIN = 0.03  # card widths round another card, where its own edge would pass for that

# What a shadow looks like. Chosen by eye.
_SHADOW_LIGHT = 0.42  # the least share of the table's light that a shadow leaves
_SHADOW_TINT = 0.25  # the change of hue that a shadow may bring, as a share of its darkening
_SHADOW_SHARE = 0.7  # of a line's pieces
_THIN_SHADOW = 0.016  # in card widths: a dark band that is thinner is no printed border
_AFTER_THIN_SHADOW = 0.3  # of its step, for the line that ends it
_SHARP = 0.6  # the share of a change that happens within two rows, at a printed edge


@dataclass(frozen=True)
class Line:
    depth: float  # at the side's middle
    slant: float = 0.0  # the change of depth from one end to the other
    clarity: float = 0.0  # the share of the side along which it shows
    step: float = 0.0  # its usual change of colour, in levels of 255
    foreign_inside: float = 0.0  # the share along which the colour inside it is not the table's
    foreign_outside: float = 0.0
    colour_inside: tuple[float, ...] = (0, 0, 0)
    colour_outside: tuple[float, ...] = (0, 0, 0)
    darkens: bool = False
    may_be_shadow: bool = False
    is_sharp: bool = True
    thin_shadow_ends_at: "Line | None" = None
    runs_on: bool = False  # past the card's corners, as the lines of a table do


@dataclass(frozen=True)
class Side:
    to_photo: Array  # from (place along the side, depth)
    lines: list[Line]  # from the outside in
    rough: Line
    card_rows: float  # the card's width in rows
    grain: float | None = None  # the strong steps of the bare table, if there is room to see them

    def ends(self, line: Line) -> Array:
        in_strip = np.array([(-0.5, line.depth - line.slant / 2), (0.5, line.depth + line.slant / 2)])
        return quads.mapped(in_strip, self.to_photo)


@dataclass(frozen=True)
class _Strip:
    """Each array has a row for each depth and a column for each piece."""

    colours: Array
    steps: Array  # the change of colour from the row above to the row below
    foreign: Array
    steps_past_corners: Array  # with a column for each piece there; NaN where a card lies
    least_step: float


def _runs_on(strip: _Strip, depth: float, slant: float, step: float) -> bool:
    places = (_PAST_CORNERS + 0.5) / _PIECES - 0.5
    rows = (np.floor(depth + slant * places).astype(int) + _BESIDE).clip(0, len(strip.steps) - 1)
    steps = strip.steps_past_corners[rows, np.arange(len(places))].max(axis=0)
    visible = steps[~np.isnan(steps)]
    return len(visible) >= 2 and bool((visible > _RUNNING_STEP * step).mean() > _RUNNING_PLACES)


def _fit(depths: Array, weights: Array) -> tuple[float, float]:
    """The depth and slant of a line, by least squares with less weight on the pieces that disagree."""
    used = weights
    for _ in range(3):
        mean_place, mean_depth = used @ _PLACES / used.sum(), used @ depths / used.sum()
        places = _PLACES - mean_place
        slant = (used * places) @ (depths - mean_depth) / ((used * places) @ places)
        depth = mean_depth - slant * mean_place
        used = weights / (1 + (2 * (depths - depth - slant * _PLACES)) ** 2)
    return float(depth), float(slant)


def _line_near(strip: _Strip, rows: Array, peaks: Array) -> Line:
    """`rows` has one row for each piece, and each may be one off."""
    nearby_peaks = peaks[rows + _BESIDE, _EACH_PIECE]
    has_peak = nearby_peaks.max(axis=0) > 0
    rows = np.where(has_peak, rows - 1 + nearby_peaks.argmax(axis=0), rows)
    above, step, below = strip.steps[rows + _BESIDE, _EACH_PIECE] + 1e-6
    shows = has_peak & (step > strip.least_step)
    exact_depths = rows + 0.5 + (below - above) / (above + step + below)  # the centre of gravity of three rows
    depth, slant = _fit(exact_depths, weights=nearby_peaks.max(axis=0) ** 2 + 1e-4)

    outside, inside = strip.colours[rows - 2, _EACH_PIECE] + 1, strip.colours[rows + 2, _EACH_PIECE] + 1
    light = (inside * outside).sum(axis=1) / (outside * outside).sum(axis=1)  # the share that is left inside
    tint = colour_length(inside - light[:, None] * outside)
    keeps_hue = tint < _LEAST_STEP + _SHADOW_TINT * colour_length(inside - outside)
    is_shade = keeps_hue & (light > _SHADOW_LIGHT) & (light < 1)
    # The change over six rows. The outer four stand in for them where another line follows closely.
    far_outside = strip.colours[rows - 3, _EACH_PIECE]
    over_six, over_four = (colour_length(far_outside - strip.colours[rows + inner, _EACH_PIECE]) for inner in (3, 1))
    wide_step = np.minimum(over_six, over_four * 6 / 4)
    usual_step = float(np.sort(step)[_PIECES // 2])
    return Line(
        depth,
        slant,
        clarity=float(shows.mean()),
        step=usual_step,
        foreign_inside=float(strip.foreign[rows + 2, _EACH_PIECE].mean()),
        foreign_outside=float(strip.foreign[rows - 3, _EACH_PIECE].mean()),
        colour_inside=tuple(np.median(inside, axis=0)),
        colour_outside=tuple(np.median(outside, axis=0)),
        darkens=bool((light < 1).mean() > _SHADOW_SHARE),
        runs_on=_runs_on(strip, depth, slant, usual_step),
        may_be_shadow=bool(is_shade.mean() > _SHADOW_SHARE),
        is_sharp=bool((step > _SHARP * wide_step).mean() > 0.5),
    )


def _preference_for_common_slant(scores: Array) -> Array:
    """A shadow and an edge run side by side. Without this, a line that crosses from one to the other often wins."""
    slants = np.arange(scores.shape[1])
    common = (np.diff(scores, axis=0) ** 2).sum(axis=0).argmax()
    return np.tile(1 + _COMMON_SLANT * np.exp(-(((slants - common) / 2) ** 2)), len(scores))


def _lines(strip: _Strip, first_row: int, most_slant: int) -> list[Line]:
    """Every step votes for the lines through it. The best line takes its steps away, and then the next is sought."""
    steps, last_row = strip.steps, len(strip.steps) - 1 - _MARGIN_ROWS
    is_peak = (steps >= np.roll(steps, 1, axis=0)) & (steps >= np.roll(steps, -1, axis=0))
    peaks = np.where(is_peak & (steps > strip.least_step / 2), np.log1p(steps / strip.least_step), 0)
    direction = np.sign(np.gradient(strip.colours.sum(axis=2), axis=0))
    peaks[:first_row] = 0
    slanted = np.rint(np.arange(-most_slant, most_slant + 1)[:, None] * _PLACES).astype(int)
    rows = (np.arange(first_row, last_row + 1)[:, None, None] + slanted).clip(_MARGIN_ROWS, last_row)
    rows = rows.reshape(-1, _PIECES)
    cells = rows * _PIECES + _EACH_PIECE
    lines: list[Line] = []
    preference = np.ones(len(rows))
    for count in range(_MOST_LINES):
        if count == _MOST_INNER_LINES:
            outermost = min((line.depth for line in lines if line.clarity > _HALF_SHOWN), default=last_row)
            peaks[round(outermost) + _MARGIN_ROWS :] = 0
        votes = peaks.copy()
        votes[1:-1] = np.maximum(peaks[1:-1], _NEAR_MISS * np.maximum(peaks[:-2], peaks[2:]))
        signed_votes = (votes * direction).take(cells)
        scores = np.abs(signed_votes).mean(axis=1) + _SAME_DIRECTION * np.abs(signed_votes.mean(axis=1))
        if scores.max() < _LEAST_SCORE:
            break
        if not lines:
            preference = _preference_for_common_slant(scores.reshape(-1, len(slanted)))
        best = rows[(scores * preference).argmax()]
        lines.append(_line_near(strip, best, peaks))
        peaks[best + _BESIDE, _EACH_PIECE] = 0
    return sorted((line for line in lines if line.clarity >= _LEAST_CLARITY), key=lambda line: line.depth)


def _with_thin_shadows(lines: list[Line], card_rows: float) -> list[Line]:
    """A line that darkens, with another right after it, is the start of a thin shadow."""
    marked: list[Line] = []
    for line in reversed(lines):
        # Next to an edge, JPEG smears the card's hue over a thin shadow. Only a stronger line after it tells then.
        least_step = _AFTER_THIN_SHADOW * line.step if line.may_be_shadow else line.step
        close = (other for other in marked if 1 < other.depth - line.depth < _THIN_SHADOW * card_rows)
        end = next((other for other in close if other.step > least_step and other.clarity > _HALF_SHOWN), None)
        if line.darkens and end:
            marked.insert(0, replace(line, may_be_shadow=True, is_sharp=False, thin_shadow_ends_at=end))
        else:
            marked.insert(0, line)
    return marked


def _rows_taken(strip_outline: Quad, to_photo: Array, others: Sequence[Quad]) -> float:
    """How deep other cards reach into a strip."""
    deepest = 0.0
    for other in others:
        shared, outline = cv2.intersectConvexConvex(strip_outline.astype(np.float32), other.astype(np.float32))
        if shared > 0:
            deepest = max(deepest, quads.mapped(outline.reshape(-1, 2), np.linalg.inv(to_photo))[:, 1].max())
    return deepest


def top_side(pixels: Array, card: Quad, others: Sequence[Quad], table: TableColours) -> Side:
    length, height = quads.width_and_height(card)
    card_width = min(length, height)
    card_rows = min(_CARD_ROWS, card_width)
    reach_rows = max(_LEAST_REACH_ROWS, round(_REACH * card_rows))
    reach = reach_rows / card_rows * card_width
    row_count, edge_row = 3 * reach_rows, 2 * reach_rows
    flat_outline = quads.rectangle(length * (1 - 2 * _END), 3 * reach) + np.array([_END * length, -2 * reach])
    outline = quads.mapped(flat_outline, quads.mapping_between(quads.rectangle(length, height), card))
    to_photo = quads.mapping_between(quads.rectangle(1, row_count) - (0.5, 0), outline)
    rough = Line(edge_row)
    if quads.sides_on_frame(card, pixels.shape)[0]:
        return Side(to_photo, [], rough, card_rows)

    all_pieces = _PIECES + 2 * _PIECES_PAST_END
    half_length = all_pieces / _PIECES / 2
    long_outline = quads.mapped(quads.rectangle(2 * half_length, row_count) - (half_length, 0), to_photo)
    samples_per_row = int(np.ceil(card_width / card_rows))
    fine = quads.straightened(pixels, long_outline, (all_pieces * _COLUMNS_PER_PIECE, row_count * samples_per_row))
    colours = cv2.resize(fine.astype(np.float32), (all_pieces, row_count), interpolation=cv2.INTER_AREA)
    steps = np.pad(colour_length(colours[2:] - colours[:-2]), ((1, 1), (0, 0)))

    to_cells = quads.mapping_between(long_outline, quads.rectangle(all_pieces, row_count))
    near = [other for other in others if quads.shared_area(other, long_outline) > 0]
    neighbours = [quads.mapped(quads.grown(other, _NEIGHBOUR_MARGIN), to_cells) for other in near]
    covered = quads.mask_of(neighbours, steps.shape)
    steps_past_corners = np.where(covered, np.nan, steps)[:, _PAST_CORNERS + _PIECES_PAST_END]
    colours, steps = (array[:, _PIECES_PAST_END:-_PIECES_PAST_END] for array in (colours, steps))

    # A neighbour owns the far half of the gap.
    taken = _rows_taken(outline, to_photo, near)
    first_row = int(np.clip((taken + edge_row) / 2 - 1, reach_rows, edge_row - 2))
    free_steps = steps[int(taken) : edge_row + _MARGIN_ROWS]
    usual_step = float(np.percentile(free_steps, _TEXTURE_PERCENTILE)) if taken < edge_row else 0
    least_step = float(np.clip(_TEXTURE_STEPS * usual_step, _LEAST_STEP, SURE_STEP))
    strip = _Strip(colours, steps, table.are_foreign_rgb(colours), steps_past_corners, least_step)
    lines = _with_thin_shadows(_lines(strip, first_row, round(_MOST_SLANT * card_rows)), card_rows)
    grain = None if taken else float(np.percentile(steps[1:reach_rows], _GRAIN_PERCENTILE))
    return Side(to_photo, lines, rough, card_rows, grain)

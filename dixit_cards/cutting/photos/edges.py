"""From the rough outlines of cards to their exact edges.

Several straight lines run near each side: the edge, but also the table's grain, a shadow, or a frame in the art. They
are measured in a straightened strip, in which the side lies on top and a depth is a row. Then one of them is picked.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np

from dixit_cards.cutting.photos import quads
from dixit_cards.cutting.photos.quads import Array, Plane, Quad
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

# How lines are voted for. The figures were chosen by eye. Without near misses or the common direction, a corner on
# hj3yoo's test1.jpg (see docs/measurements.md) moves by 6%.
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
_SURE_STEP = 10.0  # a larger one counts on any table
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


def _top_side(pixels: Array, card: Quad, others: Sequence[Quad], table: TableColours) -> Side:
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
    least_step = float(np.clip(_TEXTURE_STEPS * usual_step, _LEAST_STEP, _SURE_STEP))
    strip = _Strip(colours, steps, table.are_foreign_rgb(colours), steps_past_corners, least_step)
    lines = _with_thin_shadows(_lines(strip, first_row, round(_MOST_SLANT * card_rows)), card_rows)
    grain = None if taken else float(np.percentile(steps[1:reach_rows], _GRAIN_PERCENTILE))
    return Side(to_photo, lines, rough, card_rows, grain)


# Picking a line

# Shares of a side's length. Chosen by eye.
_CLEAR, _UNBROKEN = 0.6, 0.85  # along which a line shows
_LEAST_FOREIGN = 0.4  # along which the colour stops being the table's

# A table's grain and a shadow are no edges. Chosen by eye, on wood and on checked cloth.
_GRAINY_SIDES = 75  # a percentile over the sides of all cards; grain shows only on those that run along it
_OVER_GRAIN = 2.0  # a line so much stronger than the grain is not part of the table
_ABOVE_ANY_GRAIN = 55  # levels of 255. A pattern that is so strong is told by its running on past the card
_LEAST_AFTER_SHADOW = 0.5  # of a shadow's step, for an unbroken line

# In card widths beyond the rough outline. On wrongly cut real cards, one side gained 2.2% or more and another nothing.
_BAND, _NO_BAND = 0.02, 0.005

LEAST_FOR_COMMON_SIZE = 3  # cards; of two that disagree, either may be right

# What speaks for a line and against it, where a line that shows all along the side counts 1. The weights were
# chosen by eye. Without any one of the first four, a corner on a real photo moves by 2 to 5%.
_FIRST_CHOICE = 0.5
_SHADOW = -0.3
_RUNNING_ON = -0.6
_TABLE_ENDS_HERE = 0.3
_OFF_BY_TOLERANCE = -0.35
_MOST_ERROR = 2.5  # tolerances: beyond this the size favours no pair of lines over another
# What an error counts if it makes the card larger. A dark card merges with its shadow, above all at a soft edge.
_TOO_LARGE, _TOO_LARGE_IF_SOFT = 1.5, 2  # the test of dark cards on wood needs the second


def _merit(line: Line) -> float:
    merit = line.clarity + _RUNNING_ON * line.runs_on
    if line.may_be_shadow:
        return merit + _SHADOW
    return merit + _TABLE_ENDS_HERE * max(0, line.foreign_inside - line.foreign_outside)


def _can_end(shadow: Line, line: Line) -> bool:
    """If a line is too weak to be the edge after a shadow, then the shadow was none: it is a grey card's edge."""
    least_share = _LEAST_AFTER_SHADOW if line.clarity >= _UNBROKEN else 1
    return line.step >= least_share * shadow.step


def _first_choice(side: Side, opposite: Side, grain: float) -> Line:
    """Seen from outside, the card begins at the first clear line that is neither grain nor shadow."""
    least_step = min(_OVER_GRAIN * grain, _ABOVE_ANY_GRAIN)

    def stands_out(line: Line) -> bool:
        return line.step > least_step and (line.is_sharp or line.may_be_shadow)

    def clear_lines(one: Side) -> list[Line]:
        clear = (line for line in one.lines if line.clarity >= _CLEAR and not line.runs_on)
        return [line for line in clear if line.foreign_inside >= _LEAST_FOREIGN or stands_out(line)]

    # A shadow with a sharp edge falls one way. A grey band on opposite sides is the card's own border.
    facing = next((line for line in clear_lines(opposite) if line.is_sharp), None)
    has_grey_border = facing is not None and facing.may_be_shadow
    shadow = None
    for line in clear_lines(side):
        if shadow and not shadow.thin_shadow_ends_at and not _can_end(shadow, line):
            return shadow
        if not line.may_be_shadow or (has_grey_border and line.is_sharp):
            return line
        if line.thin_shadow_ends_at and not line.thin_shadow_ends_at.may_be_shadow:
            return line.thin_shadow_ends_at
        shadow = line
    return shadow or max(side.lines, key=_merit, default=side.rough)


def _ends_table(line: Line) -> bool:
    return line.clarity >= _UNBROKEN and line.foreign_inside - line.foreign_outside > _UNBROKEN


def _choices(sides: Sequence[Side], grain: float) -> list[Line]:
    choices = [_first_choice(side, sides[index - 2], grain) for index, side in enumerate(sides)]
    # A border in the table's colour goes all round a card. On one side alone, such a line lies on the table. So it
    # does on two, if the colour is the same before and after it, as with the halo that a camera's sharpening leaves.
    pale = [index for index, line in enumerate(choices) if sides[index].lines and line.foreign_inside < _LEAST_FOREIGN]
    changes = (
        colour_length(np.subtract(choices[index].colour_inside, choices[index].colour_outside)) for index in pale
    )
    if len(pale) == 1 or (len(pale) == 2 and max(changes) < _SURE_STEP):
        for index in pale:
            choices[index] = next(filter(_ends_table, sides[index].lines), choices[index])
    return choices


def _opposite(ends: Array, distance: float) -> Array:
    """The ends of the side that lies so far across from this one."""
    return np.asarray((ends + distance * quads.inwards(ends))[::-1])


@dataclass(frozen=True)
class CardEdges:
    sides: list[Side]  # top, right, bottom, left
    choices: list[Line]

    @property
    def is_lopsided(self) -> bool:
        pairs = zip(self.sides, self.choices, strict=True)
        gains = [(side.rough.depth - line.depth) / side.card_rows for side, line in pairs]
        return max(gains) > _BAND and min(gains) < _NO_BAND

    def with_border(self, border: "_Border") -> "CardEdges":
        pairs = [_outside_border(side, line, border) for side, line in zip(self.sides, self.choices, strict=True)]
        return CardEdges([side for side, _ in pairs], [line for _, line in pairs])

    def outline(self) -> Quad:
        """As far as the card alone tells."""
        return quads.between([side.ends(line) for side, line in zip(self.sides, self.choices, strict=True)])

    def outline_of_size(self, plane: Plane, tolerance: float) -> Quad:
        """With the lines that give it the size of the other cards, within about so many card widths."""
        width, height = quads.width_and_height(plane.on_table(self.outline()))
        true_width, true_height = plane.card_size if height > width else plane.card_size[::-1]
        top, bottom = self._opposite_sides(0, true_height, tolerance, plane)
        right, left = self._opposite_sides(1, true_width, tolerance, plane)
        return quads.between([top, right, bottom, left])

    def _options(self, index: int, plane: Plane) -> list[tuple[float, Array]]:
        """The merit of each line that may take the place of a side's first choice, and its ends on the table."""
        side, choice = self.sides[index], self.choices[index]
        lines = side.lines or [side.rough]
        if choice.step > _ABOVE_ANY_GRAIN and not choice.may_be_shadow and _ends_table(choice):
            lines = [choice]  # a wide lens makes the cards in the corners too large, which must not cost them a border
        return [
            (_merit(line) + (_FIRST_CHOICE if line.depth == choice.depth else 0), plane.on_table(side.ends(line)))
            for line in lines
        ]

    def _opposite_sides(self, index: int, distance: float, tolerance: float, plane: Plane) -> tuple[Array, Array]:
        """The ends of a side and of the opposite one, which should lie so far apart on the table."""
        near, far = self._options(index, plane), self._options(index + 2, plane)
        are_sharp = self.choices[index].is_sharp and self.choices[index + 2].is_sharp
        too_large = _TOO_LARGE if are_sharp else _TOO_LARGE_IF_SOFT
        pairs = []
        for (near_merit, near_ends), (far_merit, far_ends) in product(near, far):
            excess = ((far_ends - near_ends[0]) @ quads.inwards(near_ends) - distance) / plane.card_size[0]
            error = max(too_large * excess.max(), -excess.min()) / tolerance
            merit = near_merit + far_merit + _OFF_BY_TOLERANCE * min(error, _MOST_ERROR) ** 2
            pairs.append((merit, near_ends, far_ends))
        # Where one side does not show, the opposite one tells where it is.
        pairs += [(merit, ends, _opposite(ends, distance)) for merit, ends in near]
        pairs += [(merit, _opposite(ends, distance), ends) for merit, ends in far]
        _, near_ends, far_ends = max(pairs, key=lambda pair: pair[0])
        return plane.on_photo(near_ends), plane.on_photo(far_ends)


def trusted_size(cards: Sequence[CardEdges], plane: Plane) -> Array:
    """The cards' short and long side, from the opposite edges that are both sharp and cannot be shadows."""
    shorts: list[float] = []
    longs: list[float] = []
    for card in cards:
        width, height = quads.width_and_height(plane.on_table(card.outline()))
        top, right, bottom, left = (line.is_sharp and not line.may_be_shadow for line in card.choices)
        widths, heights = (shorts, longs) if height > width else (longs, shorts)
        if left and right:
            widths.append(width)
        if top and bottom:
            heights.append(height)
    return np.array(
        [
            np.median(lengths) if len(lengths) >= LEAST_FOR_COMMON_SIZE else usual
            for lengths, usual in zip((shorts, longs), plane.card_size, strict=True)
        ]
    )


def card_edges(pixels: Array, rough: Sequence[Quad], table: TableColours) -> list[CardEdges]:
    all_sides = []
    for card in rough:
        others = [other for other in rough if other is not card]
        all_sides.append([_top_side(pixels, np.roll(card, -index, axis=0), others, table) for index in range(4)])
    grains = [side.grain for sides in all_sides for side in sides if side.grain is not None]
    grain = float(np.percentile(grains, _GRAINY_SIDES)) if grains else 0.0
    cards = [CardEdges(sides, _choices(sides, grain)) for sides in all_sides]
    border = _common_border([side for sides in all_sides for side in sides])
    return [card.with_border(border) for card in cards] if border else cards


# Borders in the table's colour, such as black ones on a dark cloth.
#
# On any one side, the frame inside such a border looks more like the card's edge than the edge does. What tells them
# apart is that a further line runs at one distance outside the frame, on most sides of all the cards.

# From the photos of Magic cards on dark mats that docs/measurements.md names, whose borders are 0.05 wide.
_CLEAR_BORDER = 0.75  # the share of a side along which its edge must show
_FOREIGN = 0.5  # the share of a side along which the colour inside a frame is not the table's
_WIDTHS = (0.03, 0.1)  # of a border, in card widths. A thinner band may be a shadow
_WIDTH_TOLERANCE = 0.3  # as a share of the usual width, for perspective and print that is off centre
_LEAST_SHARE = 0.65  # of all sides must show the border, since a shadow lies along half of them
_LEAST_SIDES = 6  # more than one card has, since round that such lines may be its sleeve's
_OTHER_COLOUR = 60  # levels of 255 from the border's colour. Glare on a black border stayed under this


@dataclass(frozen=True)
class _Border:
    width: float  # in card widths
    colour: Array

    def ends_at(self, line: Line) -> bool:
        outside, inside = colour_length(np.array([line.colour_outside, line.colour_inside]) - self.colour)
        return bool(outside < _OTHER_COLOUR < inside - outside)


def _frame(side: Side) -> Line | None:
    return next((line for line in side.lines if line.foreign_inside > _FOREIGN), None)


def _outside_frame(side: Side, frame: Line | None, width: float | None = None) -> list[tuple[float, Line]]:
    """The lines that could be the outer edge of a border, the strongest first, each with the border's width."""
    if frame is None:
        return []
    least, most = (width * (1 - _WIDTH_TOLERANCE), width * (1 + _WIDTH_TOLERANCE)) if width else _WIDTHS
    clear = [line for line in side.lines if line.clarity >= _CLEAR_BORDER and not line.runs_on]
    clear.sort(key=lambda line: -line.step)
    with_widths = (((frame.depth - line.depth) / side.card_rows, line) for line in clear)
    return [(distance, line) for distance, line in with_widths if least < distance < most]


def _common_border(sides: Sequence[Side]) -> _Border | None:
    """`sides` are those of all the cards on a photo."""
    widths = [edges[0][0] for side in sides if (edges := _outside_frame(side, _frame(side)))]
    if not widths:
        return None
    width = float(np.median(widths))
    showing = [edges[0][1] for side in sides if (edges := _outside_frame(side, _frame(side), width))]
    if len(showing) < max(_LEAST_SIDES, _LEAST_SHARE * len(sides)):
        return None
    return _Border(width, np.median([line.colour_inside for line in showing], axis=0))


def _outside_border(side: Side, choice: Line, border: _Border) -> tuple[Side, Line]:
    """The side's lines and the choice among them, now that the cards are known to have this border."""
    frame = choice if border.ends_at(choice) else _frame(side)
    if frame is None:
        return side, choice
    width_rows = border.width * side.card_rows
    outer = [line for line in side.lines if line.depth < frame.depth - width_rows / 2]
    if edges := _outside_frame(side, frame, border.width):
        return replace(side, lines=outer), edges[0][1]
    unseen = Line(frame.depth - width_rows, frame.slant, clarity=_CLEAR_BORDER)
    if border.ends_at(frame):
        return replace(side, lines=[*outer, unseen]), unseen
    # Either the edge does not show here, or what seems a frame is the edge. The cards' common size will tell.
    return replace(side, lines=[*side.lines, unseen]), choice

"""From the rough outlines of cards to their exact edges.

First one of the lines near each side is picked. Then the four sides are corrected together.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, product

import cv2
import numpy as np

from dixit_cards.cutting.photos import quads
from dixit_cards.cutting.photos.lines import (
    LEAST_STEP,
    SHADOW_LIGHT,
    Line,
    Side,
    border_width,
    light_kept,
    outside_border,
    top_side,
)
from dixit_cards.cutting.photos.quads import Array, Plane, Quad
from dixit_cards.cutting.photos.shapes import TableColours, colour_length

_CLEAR = 0.6  # the share of a side along which a line must show
_LEAST_FOREIGN = 0.4  # the share of a side along which the colour must stop being the table's
_GRAIN_PERCENTILE = 75  # over the sides of all cards; grain shows only on those that run along it
_OVER_GRAIN = 2.0  # a line so much stronger than the grain is not part of the table

_ABOVE_ANY_GRAIN = 55  # levels of 255. A pattern that is so strong is told by its running on past the card
_LEAST_AFTER_SHADOW = 0.5  # of a shadow's step, for an unbroken line
_UNBROKEN = 0.85
_LEAST_TRUSTED = 3  # cards, to tell the size of all

# What speaks for a line and against it, where a line that shows all along the side counts 1.
_FIRST_CHOICE = 0.5
_SHARPNESS = 0.2
_SHADOW = -0.3
_RUNNING_ON = -0.6
_TABLE_ENDS_HERE = 0.3
_OFF_BY_TOLERANCE = -0.35
_MOST_ERROR = 2.5  # tolerances: beyond this the size favours no pair of lines over another
_FLAT_CARDS = 0.008  # a tolerance under this means that the cards agree too well for any to be bent
_TOO_LARGE = 1.5  # what an error counts if it makes the card larger


def _merit(line: Line) -> float:
    merit = line.clarity
    if line.is_sharp:
        merit += _SHARPNESS
    if line.may_be_shadow:
        merit += _SHADOW
    else:
        merit += _TABLE_ENDS_HERE * max(0, line.foreign_inside - line.foreign_outside)
    if line.runs_on:
        merit += _RUNNING_ON
    return merit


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
        if not shadow and line.foreign_outside > line.foreign_inside + _LEAST_FOREIGN:
            continue  # the far edge of something else
        if shadow and not shadow.thin_shadow_ends_at and not _can_end(shadow, line):
            return shadow
        if not line.may_be_shadow or (has_grey_border and line.is_sharp):
            return line
        if line.thin_shadow_ends_at and not line.thin_shadow_ends_at.may_be_shadow:
            return line.thin_shadow_ends_at
        shadow = line
    return shadow or max(side.lines, key=_merit, default=side.rough)


def _choices(sides: Sequence[Side], grain: float) -> list[Line]:
    choices = [_first_choice(side, sides[index - 2], grain) for index, side in enumerate(sides)]
    # A border in the table's colour goes all round a card. On one side alone, such a line lies on the table.
    pale = [index for index, line in enumerate(choices) if line.foreign_inside < _LEAST_FOREIGN]
    if len(pale) == 1:
        (index,) = pale
        ends_of_table = (line for line in sides[index].lines if line.foreign_inside - line.foreign_outside > _UNBROKEN)
        choices[index] = next((line for line in ends_of_table if line.clarity >= _UNBROKEN), choices[index])
    return choices


@dataclass(frozen=True)
class CardEdges:
    sides: list[Side]  # top, right, bottom, left
    choices: list[Line]

    def with_border(self, width: float) -> "CardEdges":
        pairs = [outside_border(side, line, width) for side, line in zip(self.sides, self.choices, strict=True)]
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
        """The merit of each line of a side, and its ends on the table.

        A soft shadow outside the card is none, unless it is strong: a black border in its own shadow begins softly.
        """
        side, choice = self.sides[index], self.choices[index]
        least_step = max(_ABOVE_ANY_GRAIN, _LEAST_AFTER_SHADOW * choice.step)
        return [
            (_merit(line) + (_FIRST_CHOICE if line.depth == choice.depth else 0), plane.on_table(side.ends(line)))
            for line in side.lines or [side.rough]
            if line.is_sharp or not line.may_be_shadow or line.depth >= choice.depth or line.step > least_step
        ]

    def _opposite_sides(self, index: int, distance: float, tolerance: float, plane: Plane) -> tuple[Array, Array]:
        """The ends of a side and of the opposite one, which should lie so far apart on the table."""
        near, far = self._options(index, plane), self._options(index + 2, plane)
        pairs = []
        for (near_merit, near_ends), (far_merit, far_ends) in product(near, far):
            excess = ((far_ends - near_ends[0]) @ quads.inwards(near_ends) - distance) / plane.card_size[0]
            # A dark card merges with its shadow, so too large is more often wrong than too small.
            error = max(_TOO_LARGE * excess.max(), -excess.min()) / tolerance
            pairs.append(
                (near_merit + far_merit + _OFF_BY_TOLERANCE * min(error, _MOST_ERROR) ** 2, near_ends, far_ends)
            )
        # Where one side does not show, the opposite one tells where it is. But a bent card looks smaller than the
        # others, so a side never moves out past an unbroken edge, where the table would be.
        near_choice, far_choice = self.choices[index], self.choices[index + 2]
        near_start, far_start = (plane.on_table(self.sides[at].ends(self.choices[at])) for at in (index, index + 2))
        is_small = ((far_start - near_start[0]) @ quads.inwards(near_start)).mean() < distance
        may_be_bent = is_small and tolerance > _FLAT_CARDS
        if not (may_be_bent and far_choice.clarity >= _UNBROKEN):
            pairs += [(merit, ends, (ends + distance * quads.inwards(ends))[::-1]) for merit, ends in near]
        if not (may_be_bent and near_choice.clarity >= _UNBROKEN):
            pairs += [(merit, (ends + distance * quads.inwards(ends))[::-1], ends) for merit, ends in far]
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
            np.median(lengths) if len(lengths) >= _LEAST_TRUSTED else usual
            for lengths, usual in zip((shorts, longs), plane.card_size, strict=True)
        ]
    )


def card_edges(pixels: Array, rough: Sequence[Quad], table: TableColours) -> list[CardEdges]:
    all_sides = []
    for card in rough:
        others = [other for other in rough if other is not card]
        all_sides.append([top_side(pixels, np.roll(card, -index, axis=0), others, table) for index in range(4)])
    grains = [side.grain for sides in all_sides for side in sides if side.grain is not None]
    grain = float(np.percentile(grains, _GRAIN_PERCENTILE)) if grains else 0.0
    cards = [CardEdges(sides, _choices(sides, grain)) for sides in all_sides]
    border = border_width([side for sides in all_sides for side in sides])
    return [card.with_border(border) for card in cards] if border else cards


# Correcting the sides together: cards are rectangles of one size, so each side helps to place the other three.
#
# Taken alone, a side is easily drawn along the card's shadow, or askew from its edge to the shadow's. Here a rectangle
# is moved over each card until its four sides together follow the most change of colour. Each side may then leave the
# rectangle again, as far as the photo shows the cards to be bent.
#
# All of this happens on the table as seen from straight above, and lengths are in card widths.

# A line near a side is a depth, inwards from the side's middle, and an angle in radians.
_Line = tuple[float, float]
_ROW = 0.001
_REACH_ROWS = 40
_DEPTHS = np.arange(-_REACH_ROWS, _REACH_ROWS + 1) * _ROW
_ANGLES = np.linspace(-0.02, 0.02, 41)
_ALL_LINES = (_DEPTHS[:, None], _ANGLES)
_MOST_GROWTH_ROWS = 8  # by which the cards' common width or height may be corrected
_STRIP_ROWS = 65  # to either side: the reach, and room for the angles and the steps

_SIDE_ENDS = ([0, 1], [1, 2], [2, 3], [3, 0])
_END = 0.07  # of a side, left out at each end since corners may be round
_PIECES, _COLUMNS_PER_PIECE = 24, 8
_PLACES = ((np.arange(_PIECES) + 0.5) / _PIECES - 0.5) * (1 - 2 * _END)  # in sides, from the middle
_STEP_ROWS = (3, 12)  # colours are compared a pixel to either side of a row, within these limits
_SHADE_WEIGHT = 0.2  # what a change of colour counts if a shadow could have made it
_FULL_STEP = 25  # levels of 255. A larger one counts no more, or a frame in the art would outweigh a faint edge

# What is added to a line's score, where an edge that shows all along counts 1.
_FIRST_OUTLINE, _FIRST_OUTLINE_SPREAD = 0.25, 0.004
_OFF_BY_USUAL_BEND = -0.05
_LEAST_BEND = 0.0005
_CURLED = 0.45  # opposite sides that would lose more of their scores stay where they were: their card is not flat


@dataclass(frozen=True)
class _Side:
    """One side of a rectangle that lies roughly on a card."""

    ends: Array
    card_width: float  # in the table's own units

    @property
    def length(self) -> float:
        return float(quads.lengths(self.ends[1] - self.ends[0])) / self.card_width

    def line_through(self, ends: Array) -> _Line:
        start, end = (ends - self.ends[0]) @ quads.inwards(self.ends) / self.card_width
        return (start + end) / 2, (end - start) / self.length

    def ends_of(self, depth: float, angle: float) -> Array:
        depths = depth + angle * self.length * np.array([[-0.5], [0.5]])
        return np.asarray(self.ends + depths * self.card_width * quads.inwards(self.ends))

    def distance(self, line: _Line, other: _Line | tuple[Array, Array]) -> Array:
        """At the worse end."""
        return np.asarray(np.abs(other[0] - line[0]) + np.abs(other[1] - line[1]) * self.length / 2)


@dataclass(frozen=True)
class _ScoredSide:
    side: _Side
    first_line: _Line
    first_score: float
    scores: Array  # with a row for each depth and a column for each angle


def _side_directions(card: Quad) -> Array:
    """The direction of the card's top as each of its four sides tells it, as complex numbers."""
    across, down = quads.sides(card).T
    quarter_turns_from_top = np.array([1, 1j, -1, -1j])
    return np.asarray((across + 1j * down) / quarter_turns_from_top)  # dividing turns each side back


def _rectangle_on(card: Quad, size: Array) -> Quad:
    directions = _side_directions(card)
    angle = np.angle(directions[0]) + np.median(np.angle(directions / directions[0]))
    return np.asarray(quads.turned(quads.rectangle(*size) - size / 2, angle) + card.mean(axis=0))


def _edge_strengths(pixels: Array, side: _Side, plane: Plane) -> Array:
    """How much each row of each piece of a strip along the side looks like a card's edge, up to 1."""
    row_count = 2 * _STRIP_ROWS + 1
    outer, inner = (side.ends_of(rows * _ROW, 0) for rows in (-row_count / 2, row_count / 2))
    shortening = np.array([[1 - _END, _END], [_END, 1 - _END]])
    outline = plane.on_photo(np.vstack([shortening @ outer, (shortening @ inner)[::-1]]))
    fine = quads.straightened(pixels, outline, (_PIECES * _COLUMNS_PER_PIECE, row_count))
    colours = cv2.resize(fine.astype(np.float32), (_PIECES, row_count), interpolation=cv2.INTER_AREA) + 1

    span = int(np.clip(round(row_count / quads.width_and_height(outline)[1]), *_STEP_ROWS))
    outside, inside = colours[: -2 * span], colours[2 * span :]
    light = light_kept(outside, inside).clip(SHADOW_LIGHT, 1)
    shade, rest = colour_length(outside) * (1 - light), colour_length(inside - light[..., None] * outside)
    strengths = np.log1p(np.hypot(rest, _SHADE_WEIGHT * shade) / LEAST_STEP).astype(np.float32)
    # Dividing by the peak nearby, unlike clipping, keeps the middle of a strong edge above its flanks.
    peaks = cv2.dilate(strengths, np.ones((2 * span + 1, 1), np.uint8))
    return np.pad(strengths / np.maximum(peaks, np.log1p(_FULL_STEP / LEAST_STEP)), ((span, span), (0, 0)))


def _mean_strengths(strengths: Array, side: _Side, depths: Array, angles: Array) -> Array:
    """With a row for each depth and a column for each angle."""
    rows = _STRIP_ROWS + (depths[:, None, None] + angles[:, None] * _PLACES * side.length) / _ROW
    rows = rows.reshape(-1, _PIECES).astype(np.float32)
    pieces = np.tile(np.arange(_PIECES, dtype=np.float32), (len(rows), 1))
    along_lines = cv2.remap(strengths.astype(np.float32), pieces, rows, cv2.INTER_LINEAR)
    return np.asarray(along_lines.mean(axis=1).reshape(len(depths), len(angles)))


def _scored(pixels: Array, side: _Side, first_ends: Array, plane: Plane) -> _ScoredSide:
    strengths = _edge_strengths(pixels, side, plane)
    first_depth, first_angle = first_line = side.line_through(first_ends)
    first_score = _mean_strengths(strengths, side, np.array([first_depth]), np.array([first_angle])).item()
    nearness = np.exp(-((side.distance(first_line, _ALL_LINES) / _FIRST_OUTLINE_SPREAD) ** 2))
    scores = _mean_strengths(strengths, side, _DEPTHS, _ANGLES) + _FIRST_OUTLINE * nearness
    return _ScoredSide(side, first_line, first_score + _FIRST_OUTLINE, scores)


def _scored_sides(pixels: Array, outline: Quad, plane: Plane) -> list[_ScoredSide]:
    """Clockwise, beginning with a short side, so that the same sides of all cards can be compared."""
    card = plane.on_table(outline)
    if quads.lies_sideways(card):
        card = np.roll(card, -1, axis=0)
    rectangle = _rectangle_on(card, plane.card_size)
    return [_scored(pixels, _Side(rectangle[ends], plane.card_size[0]), card[ends], plane) for ends in _SIDE_ENDS]


def _pair_scores(near: _ScoredSide, far: _ScoredSide, growth_rows: int) -> Array:
    """For each line of a side, its score with the opposite line, if the rectangle is so much larger between them."""
    mirrored = np.pad(far.scores[::-1], ((_MOST_GROWTH_ROWS, _MOST_GROWTH_ROWS), (0, 0)))
    return np.asarray(near.scores + mirrored[_MOST_GROWTH_ROWS + growth_rows :][: len(_DEPTHS)])


def _common_growth(cards: Sequence[Sequence[_ScoredSide]], index: int) -> int:
    """The correction of the distance between side `index` and its opposite that suits all cards best, in rows."""

    def total(growth_rows: int) -> float:
        return sum(float(_pair_scores(sides[index], sides[index + 2], growth_rows).max()) for sides in cards)

    return max(range(-_MOST_GROWTH_ROWS, _MOST_GROWTH_ROWS + 1), key=total)


def _best_rectangle(sides: Sequence[_ScoredSide], growths: Sequence[int]) -> list[_Line]:
    """The line of each of its sides."""
    pairs = [_pair_scores(sides[index], sides[index + 2], growth) for index, growth in enumerate(growths)]
    column = (pairs[0].max(axis=0) + pairs[1].max(axis=0)).argmax()
    near = [_DEPTHS[pair[:, column].argmax()] for pair in pairs]
    far = [-depth - growth * _ROW for depth, growth in zip(near, growths, strict=True)]
    return [(depth, _ANGLES[column]) for depth in near + far]


def _best_line(scored: _ScoredSide, on_rectangle: _Line, usual_bend: float) -> tuple[_Line, float]:
    """And how much less it scores than the side's first line."""
    scores = scored.scores + _OFF_BY_USUAL_BEND * scored.side.distance(on_rectangle, _ALL_LINES) / usual_bend
    row, column = np.unravel_index(scores.argmax(), scores.shape)
    return (_DEPTHS[row], _ANGLES[column]), scored.first_score - scored.scores[row, column]


def _best_outline(sides: Sequence[_ScoredSide], rectangle: Sequence[_Line], usual_bend: float) -> Quad:
    lines, losses = zip(*(_best_line(*pair, usual_bend) for pair in zip(sides, rectangle, strict=True)), strict=True)
    ends = []
    for index, scored in enumerate(sides):
        is_curled = losses[index] + losses[index - 2] > _CURLED
        ends.append(scored.side.ends_of(*(scored.first_line if is_curled else lines[index])))
    return quads.between(ends)


def settled(pixels: Array, outlines: Sequence[Quad], plane: Plane) -> list[Quad]:
    """The outlines of several cards of one size, corrected. One that is far from that size stays as it is."""
    result = list(outlines)
    numbers = [number for number, outline in enumerate(outlines) if plane.misfit(outline) < _REACH_ROWS * _ROW]
    if not numbers:
        return result
    cards = [_scored_sides(pixels, outlines[number], plane) for number in numbers]
    growths = [_common_growth(cards, index) for index in range(2)]
    rectangles = [_best_rectangle(sides, growths) for sides in cards]
    bends = [
        scored.side.distance(scored.first_line, line)
        for scored, line in zip(chain(*cards), chain(*rectangles), strict=True)
    ]
    usual_bend = max(_LEAST_BEND, float(np.median(bends)))
    for number, sides, rectangle in zip(numbers, cards, rectangles, strict=True):
        corners = plane.on_photo(_best_outline(sides, rectangle, usual_bend))
        was_turned = quads.lies_sideways(plane.on_table(outlines[number]))
        result[number] = np.roll(corners, 1, axis=0) if was_turned else corners
    return result

"""The last correction of the outlines: cards are rectangles of one size, so each side helps to place the other three.

Taken alone, a side is easily drawn along the card's shadow, or askew from its edge to the shadow's. Here a rectangle
is moved over each card until its four sides together follow the most change of colour. Each side may then leave the
rectangle again, as far as the photo shows the cards to be bent.

All of this happens on the table as seen from straight above, and lengths are in card widths.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np

from dixit_cards.intake.cutting.photos import quads
from dixit_cards.intake.cutting.photos.edges.lines import LEAST_STEP, SHADOW_LIGHT, light_kept
from dixit_cards.intake.cutting.photos.plane import Plane
from dixit_cards.intake.cutting.photos.quads import Array, Quad
from dixit_cards.intake.cutting.photos.shapes import colour_length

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


def _rectangle_on(card: Quad, size: Array) -> Quad:
    # Each side, turned back by its quarter turns, is a measure of the top's direction.
    directions = quads.sides(card) @ (1, 1j) / 1j ** np.arange(4)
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

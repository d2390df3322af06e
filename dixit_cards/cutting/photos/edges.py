"""From the rough outlines of cards to their exact edges: of the lines near each side, one is picked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from dixit_cards.cutting.photos import quads
from dixit_cards.cutting.photos.lines import SURE_STEP, Line, Side, top_side
from dixit_cards.cutting.photos.quads import Array, Plane, Quad
from dixit_cards.cutting.photos.shapes import TableColours, colour_length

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
    if len(pale) == 1 or (len(pale) == 2 and max(changes) < SURE_STEP):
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
        all_sides.append([top_side(pixels, np.roll(card, -index, axis=0), others, table) for index in range(4)])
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

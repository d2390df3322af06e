"""From the rough outlines of cards to their exact edges: which of the lines near each side is the edge."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from dixit_cards.intake.cutting.photos import quads
from dixit_cards.intake.cutting.photos.edges.borders import border_width, outside_border
from dixit_cards.intake.cutting.photos.edges.lines import Line, Side, top_side
from dixit_cards.intake.cutting.photos.plane import Plane
from dixit_cards.intake.cutting.photos.quads import Array, Quad
from dixit_cards.intake.cutting.photos.table import TableColours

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

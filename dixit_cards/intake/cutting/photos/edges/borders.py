"""Borders in the table's colour, such as black ones on a dark cloth.

On any one side, the frame inside such a border looks more like the card's edge than the edge does. What tells them
apart is that a further line runs at one distance outside the frame, on most sides of all the cards.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dixit_cards.intake.cutting.photos.edges.lines import Line, Side

_CLEAR = 0.75  # the share of a side along which a line must show
_FOREIGN = 0.5  # the share of a side along which the colour inside a frame is not the table's
_WIDTHS = (0.03, 0.1)  # of a border, in card widths. A thinner band may be a shadow
_WIDTH_TOLERANCE = 0.3  # as a share of the usual width, for perspective and print that is off centre
_LEAST_SHARE = 0.65  # of all sides must show the border, since a shadow lies along half of them
_LEAST_SIDES = 6  # round a single card, such lines may be its sleeve's, or agree by chance


def _frame(side: Side) -> Line | None:
    return next((line for line in side.lines if line.foreign_inside > _FOREIGN), None)


def _outside_frame(side: Side) -> list[tuple[float, Line]]:
    """The lines that could be the outer edge of a border, each with the border's width."""
    frame = _frame(side)
    if frame is None:
        return []
    clear = (line for line in side.lines if line.clarity >= _CLEAR and not line.runs_on)
    with_widths = (((frame.depth - line.depth) / side.card_rows, line) for line in clear)
    return [(width, line) for width, line in with_widths if _WIDTHS[0] < width < _WIDTHS[1]]


def _strongest(edges: Sequence[tuple[float, Line]]) -> tuple[float, Line]:
    return max(edges, key=lambda edge: edge[1].step)


def _fitting(side: Side, width: float) -> list[tuple[float, Line]]:
    return [edge for edge in _outside_frame(side) if abs(edge[0] - width) < _WIDTH_TOLERANCE * width]


def border_width(sides: Sequence[Side]) -> float | None:
    """In card widths, if the cards on a photo have such a border. `sides` are those of all of them."""
    widths = [_strongest(edges)[0] for edges in map(_outside_frame, sides) if edges]
    if not widths:
        return None
    usual = float(np.median(widths))
    showing = sum(1 for side in sides if _fitting(side, usual))
    return usual if showing >= max(_LEAST_SIDES, _LEAST_SHARE * len(sides)) else None


def outside_border(side: Side, choice: Line, width: float) -> tuple[Side, Line]:
    """The side's lines and the choice among them, now that the cards are known to have a border of this width."""
    frame = _frame(side)
    if frame is None:
        return side, choice
    width_rows = width * side.card_rows
    if edges := _fitting(side, width):
        outer = [line for line in side.lines if line.depth < frame.depth - width_rows / 2]
        return replace(side, lines=outer), _strongest(edges)[1]
    # Either the edge does not show here, or what seems a frame is the edge. The cards' common size will tell.
    unseen = Line(frame.depth - width_rows, frame.slant, clarity=_CLEAR)
    return replace(side, lines=sorted([*side.lines, unseen], key=lambda line: line.depth)), choice

"""The rules on paper: a leaflet of two columns, and a reminder that is as large as a card."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from dixit_cards.geometry import Rect
from dixit_cards.printing.back_art import GOLD, IVORY, NIGHT
from dixit_cards.printing.kit.art import BOARD, PANEL, ExampleRow, Group, Kit, draw_heading, draw_plate, rectangle
from dixit_cards.printing.kit.pen import Pen, wrapped
from dixit_cards.printing.pdf_page import width_mm

# Lengths here are in times the letters' size, so that a whole column can be scaled to fit.
_LINE, _PARAGRAPH_GAP, _HEADING = 1.28, 0.45, 3.3
_LARGEST_MM = 3.8
_MARGIN_MM = 6.5


class _Block(NamedTuple):
    """What stays together in a column. It draws from its top left corner."""

    height: float
    draw: Callable[[Pen], None]


def _paragraph(words: str, width: float, indent: float, lead: Callable[[Pen], None] | None = None) -> _Block:
    lines = wrapped(words, 1, width - indent)

    def draw(pen: Pen) -> None:
        if lead:
            lead(pen)
        for index, line in enumerate(lines):
            pen.text(line, indent, 1 + index * _LINE, 1, NIGHT)

    return _Block(len(lines) * _LINE + _PARAGRAPH_GAP, draw)


def _headed(kit: Kit, heading: str, width: float, first: _Block) -> _Block:
    def draw(pen: Pen) -> None:
        pen.text(heading, 0, 2.2, 1.35, kit.colour, bold=True)
        pen.line([(0, 2.8), (width, 2.8)], GOLD, 0.1)
        with pen.at(0, _HEADING):
            first.draw(pen)

    return _Block(_HEADING + first.height, draw)


def _sections(kit: Kit, sections: Mapping[str, Sequence[str]], width: float) -> Iterator[_Block]:
    def bullet(pen: Pen, step: int | None) -> None:
        if step:
            pen.disc(0.55, 0.64, 0.58, kit.colour)
            pen.centred(str(step), 0.55, 0.64, 0.8, IVORY)
        else:
            pen.sign("sparkle", 0.55, 0.66, 0.45, GOLD)

    for heading, sentences in sections.items():
        is_numbered = heading == kit.words.steps_heading
        first, *rest = (
            _paragraph(sentence, width, 1.7, partial(bullet, step=step if is_numbered else None))
            for step, sentence in enumerate(sentences, 1)
        )
        yield from (_headed(kit, heading, width, first), *rest)


def _example_row(row: ExampleRow, width: float) -> _Block:
    def lead(pen: Pen) -> None:
        pen.disc(0.75, 0.66, 0.78, row.player.colour)
        pen.sign(row.player.sign, 0.75, 0.66, 0.56, NIGHT)
        points = f"+{row.points}" if row.points else "0"
        pen.text(points, width - width_mm(points, 1.1), 1, 1.1, NIGHT, bold=True)

    return _paragraph(row.reasons, width - 2, 2.1, lead)


def _leaflet_blocks(kit: Kit, width: float) -> Iterator[_Block]:
    words = kit.words
    yield from _sections(kit, words.rules, width)
    yield _headed(kit, words.example_heading, width, _paragraph(words.example_opening, width, 0))
    yield from (_example_row(row, width) for row in words.example)
    yield from _sections(kit, words.advice, width)


def _flow(pen: Pen, blocks_for: Callable[[float], Iterator[_Block]], columns: Sequence[Rect]) -> None:
    """In the largest letters with which all fits."""
    size_mm = _LARGEST_MM
    while True:
        left, filled = list(blocks_for(columns[0].width / size_mm)), []
        for column in columns:
            fitting = sum(bottom * size_mm <= column.height for bottom in accumulate(one.height for one in left))
            filled.append(left[:fitting])
            left = left[fitting:]
        if not left:
            break
        size_mm *= 0.98
    for column, blocks in zip(columns, filled, strict=True):
        top = column.top
        for block in blocks:
            with pen.at(column.left, top, scale=size_mm):
                block.draw(pen)
            top += block.height * size_mm


def rules(kit: Kit) -> Iterator[Group]:
    pen = Pen()
    top = draw_heading(pen, kit)
    column = Rect(_MARGIN_MM, top + 3, PANEL.width - _MARGIN_MM / 2, BOARD.bottom - _MARGIN_MM / 2)
    _flow(pen, partial(_leaflet_blocks, kit), [column, column.moved(PANEL.width - _MARGIN_MM / 2, 0)])
    yield [rectangle("Leaflet", BOARD.size, pen)]

    pen, card = Pen(), Rect.at(0, 0, kit.card)
    band, margin_mm = card._replace(bottom=0.15 * card.height), min(card.size) / 16
    pen.panel(band, kit.colour)
    pen.sparkles(band, GOLD, step_mm=9)
    draw_plate(pen, kit, card.width / 2, band.height / 2, min(0.8 * card.width, 2.3 * band.height))
    _flow(pen, partial(_sections, kit, kit.words.reminder), [card.grown(-margin_mm)._replace(top=band.bottom)])
    yield [rectangle("Reminder", card.size, pen)]

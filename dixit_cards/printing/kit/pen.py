"""Drawing one piece of the kit, in millimetres from its top left corner. Also the signs that tell players apart."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from math import cos, pi, radians, sin, tau

from dixit_cards.geometry import Point, Rect
from dixit_cards.pictures.fit import Colour
from dixit_cards.pictures.pdf_writer import PdfImage
from dixit_cards.printing import pdf_page
from dixit_cards.printing.layout import LINE_MM
from dixit_cards.printing.pdf_page import op, rounded, width_mm
from dixit_cards.text import in_lines

WHITE, SKY = (255, 255, 255), (165, 200, 245)
CAPITAL = 0.72  # the height of a capital or a digit, in times the font's size

_CUT_GREY, _FOLD_DASHES = (120, 120, 120), "[1.6 1.2] 0 d"
_BOLD = 0.028  # the outline that makes letters bold, in times their size


def _curve(point: Callable[[float], Point], start: float = 0, end: float = tau) -> list[Point]:
    return [point(start + (end - start) * step / 60) for step in range(61)]


def _polar(radius: Callable[[float], float]) -> list[Point]:
    return _curve(lambda angle: (radius(angle) * sin(angle), -radius(angle) * cos(angle)))


def _spiked(spikes: int, inner: float) -> list[Point]:
    corners = enumerate([1, inner] * spikes)
    return [(radius * sin(step * pi / spikes), -radius * cos(step * pi / spikes)) for step, radius in corners]


def _mirrored(*right_half: Point) -> list[Point]:
    return [*right_half, *((-x, y) for x, y in reversed(right_half))]


def _heart(angle: float) -> Point:
    return 0.95 * sin(angle) ** 3, (5 * cos(2 * angle) + 2 * cos(3 * angle) + cos(4 * angle) - 13 * cos(angle) - 2) / 17


# Outlines within a radius of about 1. The players get them in this order, and the first differ most.
_OUTLINES = {
    "heart": _curve(_heart),
    "moon": _curve(lambda a: (0.15 + 0.95 * cos(a), 0.95 * sin(a)), 1, tau - 1)
    + _curve(lambda a: (0.55 + 0.81 * cos(a), 0.81 * sin(a)), tau - 1.43, 1.43),
    "sun": _spiked(12, 0.68),
    "tree": _mirrored((0, -1), (0.55, -0.2), (0.28, -0.2), (0.8, 0.6), (0.15, 0.6), (0.15, 1)),
    "crown": _mirrored((0, -0.8), (0.4, 0), (0.95, -0.55), (0.72, 0.7)),
    "diamond": _mirrored((0, -1), (0.7, 0), (0, 1)),
    "fish": _curve(lambda a: (cos(a) - 0.7 * sin(a) ** 2, 1.15 * cos(a) * sin(a))),
    "flower": _polar(lambda angle: 0.35 + 0.63 * abs(cos(2.5 * angle))),
    "bolt": [(0.35, -1), (-0.65, 0.2), (-0.08, 0.2), (-0.35, 1), (0.65, -0.25), (0.08, -0.25)],
    "house": _mirrored((0, -0.95), (0.95, 0), (0.65, 0), (0.65, 0.8), (0.2, 0.8), (0.2, 0.2)),
    "drop": _curve(lambda a: (0.85 * sin(a) * sin(a / 2), -0.95 * cos(a))),
    "star": _spiked(5, 0.42),
    "cross": _mirrored((0, -0.3), (0.55, -0.85), (0.85, -0.55), (0.3, 0), (0.85, 0.55), (0.55, 0.85), (0, 0.3)),
    "sparkle": _curve(lambda angle: (cos(angle) ** 3, sin(angle) ** 3)),
}
SIGNS = tuple(_OUTLINES)


def _path(points: Sequence[Point]) -> str:
    return " ".join(op("l" if index else "m", *point) for index, point in enumerate(points))


@cache
def _sign_path(name: str) -> str:
    return _path([(round(x, 3), round(y, 3)) for x, y in _OUTLINES[name]])


def _ink(colour: Colour) -> str:
    levels = [level / 255 for level in colour]
    return f"{op('rg', *levels)} {op('RG', *levels)}"


def wrapped(words: str, size_mm: float, room_mm: float) -> list[str]:
    def fits(line: str) -> bool:
        return line.rpartition(" ")[2] in ":;!?" or width_mm(line, size_mm) <= room_mm  # such a sign starts no line

    return in_lines((f" {word}" for word in words.split(" ")), fits)


class Pen:
    def __init__(self) -> None:
        self.operators: list[str] = []
        self.images: dict[str, PdfImage] = {}  # by the name that the operators use

    @contextmanager
    def at(self, x: float, y: float, degrees: float = 0, scale: float = 1) -> Iterator[None]:
        """Within the block, 0,0 is this point, and all is turned clockwise round it."""
        across, down = scale * cos(radians(degrees)), scale * sin(radians(degrees))
        self.operators.append(f"q {op('cm', across, down, -down, across, x, y)}")
        yield
        self.operators.append("Q")

    def panel(self, rect: Rect, colour: Colour, corner_mm: float = 0, line_mm: float = 0) -> None:
        """Filled, or else only a line of this width."""
        painting = f"{op('w', line_mm)} S" if line_mm else "f"
        self.operators.append(f"{_ink(colour)} {rounded(rect, corner_mm)} {painting}")

    def disc(self, x: float, y: float, radius: float, colour: Colour, line_mm: float = 0) -> None:
        self.panel(Rect(x, y, x, y).grown(radius), colour, radius, line_mm)

    def shape(self, points: Sequence[Point], colour: Colour) -> None:
        self.operators.append(f"{_ink(colour)} {_path(points)} f")

    def line(self, points: Sequence[Point], colour: Colour, line_mm: float) -> None:
        self.operators.append(f"q {_ink(colour)} 1 J 1 j {op('w', line_mm)} {_path(points)} S Q")

    def sign(self, name: str, x: float, y: float, radius: float, colour: Colour) -> None:
        with self.at(x, y, scale=radius):
            self.operators.append(f"{_ink(colour)} {_sign_path(name)} f")

    def picture(self, image: PdfImage, rect: Rect, corner_mm: float = 0) -> None:
        name = f"/Im{zlib.crc32(image.data)}"
        self.images[name] = image
        placing = op("cm", rect.width, 0, 0, -rect.height, rect.left, rect.bottom)
        self.operators.append(f"q {rounded(rect, corner_mm)} W n {placing} {name} Do Q")

    def text(self, words: str, x: float, baseline: float, size_mm: float, colour: Colour, bold: bool = False) -> None:
        ink = f"{_ink(colour)} 2 Tr 1 j {op('w', _BOLD * size_mm)}" if bold else _ink(colour)
        self.operators.append(f"q {pdf_page.text(words, x, baseline, size_mm, ink)} Q")

    def centred(self, words: str, x: float, y: float, size_mm: float, colour: Colour, room_mm: float = 1000) -> None:
        """Bold, with its middle at x,y. It shrinks to fit its room."""
        size_mm = min(size_mm, room_mm / max(1, width_mm(words, 1)))
        self.text(words, x - width_mm(words, size_mm) / 2, y + CAPITAL * size_mm / 2, size_mm, colour, bold=True)

    def numeral(self, number: int, x: float, y: float, size_mm: float, colour: Colour) -> None:
        """6 and 9 are underlined, since people sit all round the table."""
        self.centred(str(number), x, y, size_mm, colour)
        if number in (6, 9):
            under = y + 0.5 * size_mm
            self.line([(x - size_mm / 4, under), (x + size_mm / 4, under)], colour, size_mm / 14)

    def sparkles(self, rect: Rect, colour: Colour, step_mm: float = 13) -> None:
        """Scattered evenly but not in rows, by the multiples of two numbers that never fall into step."""
        inner = rect.grown(-2.5)
        for index in range(1, int(rect.width * rect.height / step_mm**2) + 1):
            across, down = index * 0.754878 % 1, index * 0.569840 % 1
            radius = (0.6, 1.5, 0.8, 1.1, 0.6)[index % 5]
            self.sign("sparkle", inner.left + across * inner.width, inner.top + down * inner.height, radius, colour)

    def cut(self, outline: Sequence[Point]) -> None:
        """A solid line, for scissors to follow."""
        self.operators.append(f"/Cut BMC {_ink(_CUT_GREY)} {op('w', LINE_MM)} {_path(outline)} s EMC")

    def fold(self, start: Point, end: Point, colour: Colour = _CUT_GREY) -> None:
        """A dashed line. Every fold leaves the print on the outside."""
        line = f"{_ink(colour)} {_FOLD_DASHES} {op('w', 1.5 * LINE_MM)} {_path([start, end])} S"
        self.operators.append(f"/Fold BMC q {line} Q EMC")

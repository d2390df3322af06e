"""The backs that the program draws, anew for each size: the plain one, and the user's words."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from PIL import Image, ImageDraw

from dixit_cards.cards import CARD_SIZE_MM
from dixit_cards.errors import UsageError
from dixit_cards.geometry import Size
from dixit_cards.pictures.decoding import encode
from dixit_cards.pictures.fit import CardSpec, Colour
from dixit_cards.proofs.fonts import draw_centred, lacks_shaping, text_width, undrawable, wrapped
from dixit_cards.text import listed, tidy

_PLAIN_MOST_PIXELS = 3000  # on the longer side
_PLAIN_PIXELS_PER_MM = 6
_LILAC, _VIOLET = (238, 233, 246), (150, 135, 195)
_LATTICE_MM, _LATTICE_LINE_MM = 10, 0.4
_LATTICE_LEAN = 1 / 3  # of the height: how far a line's ends lie from its middle


def plain_back(spec: CardSpec) -> bytes:
    """A pale lattice with its bleed: little ink, no way up, and no edge that shows a printer's miss."""
    per_mm = min(_PLAIN_PIXELS_PER_MM, _PLAIN_MOST_PIXELS / max(spec.size))
    width, height = map(round, spec.inked.size.scaled(per_mm))
    image = Image.new("RGB", (width, height), _LILAC)
    draw, step = ImageDraw.Draw(image), _LATTICE_MM * per_mm
    lines_each_way = int((width + height) / step) + 1
    for index in range(-lines_each_way, lines_each_way + 1):
        x = width / 2 + index * step
        for lean in (_LATTICE_LEAN * height, -_LATTICE_LEAN * height):
            draw.line((x - lean, 0, x + lean, height), _VIOLET, max(1, round(_LATTICE_LINE_MM * per_mm)))
    return encode(image, lossy=True)


# A back with the user's words on a medallion.
#
# The ground is pale, to save ink. It has no frame near the edge, which would show every miss of the printer.

MOST_CHARACTERS = 100

_MOST_PIXELS = 3000  # on the longer side

# The design is measured in units: millimetres on a Dixit card, and in proportion on any other.
_LETTERED_PIXELS_PER_MM = 12
_SMOOTHING = 2  # it is drawn this many times larger, and shrunk
IVORY, GOLD, NIGHT = (251, 246, 234), (208, 167, 84), (21, 30, 68)  # the kit has these too
_MIST, _DUSK, _NIGHT_GLOW = (203, 212, 228), (121, 142, 184), (46, 66, 124)
_PATTERN_STEP = 10
_MEDALLION = Size(27, 37)  # half of its width and height
_WORDS_OVAL = Size(22.5, 27)  # the words stay inside this, clear of the rings, the moon and the stars
_RAYS = 72
_LETTER_SIZES = [size / 4 for size in range(44, 9, -1)]  # from 11 units down to 2.5
_LINE_HEIGHT = 1.12
_BASELINE = 0.28  # of the letters' size, below the middle of their line
_MOST_LINES = 7
_CLAUSE_PREFERENCE = 0.75  # lines break at commas unless that makes the letters smaller than this share
_LINE_SHARES = (1, 0.9, 0.8, 0.7, 0.6, 0.55, 0.5, 0.45, 0.4, 0.35, 0.3, 0.25, 0.2)  # of the text: the lines tried
_MEASURED_PX = 100  # words are measured at this size


@dataclass(frozen=True)
class _Pen:
    """Draws in units from the middle of the card."""

    draw: ImageDraw.ImageDraw
    middle_x: float
    middle_y: float
    per_unit: float

    def at(self, x: float, y: float) -> tuple[float, float]:
        return self.middle_x + x * self.per_unit, self.middle_y + y * self.per_unit

    def oval(self, x: float, y: float, radii: Size, colour: Colour, line: float | None = None) -> None:
        """Filled, or else only a line of this width."""
        box = [self.at(x - radii.width, y - radii.height), self.at(x + radii.width, y + radii.height)]
        if line is None:
            self.draw.ellipse(box, colour)
        else:
            self.draw.ellipse(box, outline=colour, width=max(1, round(line * self.per_unit)))

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self.oval(x, y, Size(radius, radius), colour)

    def star(self, x: float, y: float, radius: float, colour: Colour) -> None:
        """Four points with hollow sides."""
        angles = (math.tau * step / 48 for step in range(48))
        outline = [self.at(x + radius * math.cos(angle) ** 3, y + radius * math.sin(angle) ** 3) for angle in angles]
        self.draw.polygon(outline, colour)


def mixed(one: Colour, other: Colour, share: float) -> Colour:
    """`share` is that of `other`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue


def _grown(radii: Size, by: float) -> Size:
    return Size(radii.width + by, radii.height + by)


def _on_oval(radii: Size, angle: float) -> tuple[float, float]:
    return radii.width * math.sin(angle), radii.height * math.cos(angle)


def _draw_pattern(pen: _Pen) -> None:
    """Interlocking rings, with a star in each."""
    columns, rows = (math.ceil(half / pen.per_unit / _PATTERN_STEP) + 1 for half in (pen.middle_x, pen.middle_y))
    ring = _PATTERN_STEP / math.sqrt(2)
    for row in range(-rows, rows + 1):
        for column in range(-columns, columns + 1):
            x, y = (column + 0.5) * _PATTERN_STEP, (row + 0.5) * _PATTERN_STEP
            pen.oval(x, y, Size(ring, ring), _MIST, line=0.28)
            pen.star(x, y, 1.7, _DUSK if (row + column) % 2 else GOLD)


def _draw_medallion(pen: _Pen) -> None:
    """A night sky in gold rings, with a halo of rays."""
    pen.oval(0, 0, _grown(_MEDALLION, 6.5), IVORY)
    pen.oval(0, 0, _grown(_MEDALLION, 6.5), _DUSK, line=0.3)
    for ray in range(_RAYS):
        angle, half_width = math.tau * ray / _RAYS, math.tau / _RAYS / 2
        tip = _on_oval(_grown(_MEDALLION, 3.2 if ray % 2 else 5.4), angle)
        feet = (_on_oval(_MEDALLION, angle + side) for side in (-half_width, half_width))
        pen.draw.polygon([pen.at(*point) for point in (tip, *feet)], GOLD)
    pen.oval(0, 0, _grown(_MEDALLION, 0.7), GOLD)
    for step in range(60):  # from the dark edge to the lighter middle
        share = step / 60
        pen.oval(0, 0, _MEDALLION.scaled(1 - share), mixed(NIGHT, _NIGHT_GLOW, share))
    pen.oval(0, 0, _grown(_MEDALLION, -1.6), GOLD, line=0.25)


def _draw_moon_and_stars(pen: _Pen, words_height: float) -> None:
    """Halfway between the words and the ring, above and below."""
    y = (words_height / 2 + _MEDALLION.height - 2) / 2
    outer = [(3.6 * math.sin(angle), 3.6 * math.cos(angle)) for angle in _arc(-1.95, 1.95)]
    inner = [(3.35 * math.sin(angle), 3.35 * math.cos(angle) - 1.35) for angle in _arc(1.56, -1.56)]
    pen.draw.polygon([pen.at(across, down - y - 0.8) for across, down in (*outer, *inner)], GOLD)
    pen.star(0, y, 2.8, GOLD)
    for side in (-1, 1):
        for level in (-y, y):
            pen.star(side * 7, level, 1.3, GOLD)
            pen.disc(side * 10.5, level, 0.3, GOLD)


def _arc(start: float, end: float) -> Iterator[float]:
    return (start + (end - start) * step / 40 for step in range(41))


def _width(line: str) -> float:
    """In times the letters' size."""
    return text_width(line, _MEASURED_PX) / _MEASURED_PX


def _largest_size(lines: Sequence[str]) -> float:
    """Of the letters, at which the corners of every line stay inside the oval. 0 if there is none."""
    widths = list(map(_width, lines))

    def fits(size: float) -> bool:
        for index, width in enumerate(widths):
            across = width * size / 2 / _WORDS_OVAL.width
            down = (abs(index - (len(lines) - 1) / 2) + 0.5) * _LINE_HEIGHT * size / _WORDS_OVAL.height
            if math.hypot(across, down) > 1:
                return False
        return True

    return next(filter(fits, _LETTER_SIZES), 0)


def _best_lines(paragraphs: Sequence[str]) -> list[str]:
    """The wrapping that allows the largest letters, and of equal ones that with the longest lines."""
    widest_px = max(text_width(paragraph, _MEASURED_PX) for paragraph in paragraphs)
    wrappings = (
        tuple(line for paragraph in paragraphs for line in wrapped(paragraph, _MEASURED_PX, share * widest_px))
        for share in _LINE_SHARES
    )
    return list(max((lines for lines in dict.fromkeys(wrappings) if len(lines) <= _MOST_LINES), key=_largest_size))


def _paragraphs(words: str) -> list[str]:
    r"""The user's own line breaks are kept, typed as they are or as \n."""
    paragraphs = [line for line in map(tidy, re.split(r"\n|\\n", words)) if line]
    if not paragraphs or len(paragraphs) > _MOST_LINES or sum(map(len, paragraphs)) > MOST_CHARACTERS:
        raise UsageError(f"--back-text takes 1 to {MOST_CHARACTERS} characters, on {_MOST_LINES} lines at most.")
    if lacks_shaping(words):
        raise UsageError(
            "--back-text: this script needs text shaping, which Pillow has only with the FriBiDi library. "
            "Give a picture with --back, or install FriBiDi: on Windows put fribidi.dll in a folder on the PATH, "
            "on a Mac run `brew install fribidi`, and on Debian or Ubuntu install libfribidi0."
        )
    if missing := undrawable(" ".join(paragraphs)):
        signs = listed((f"{sign} (U+{ord(sign):04X})" for sign in missing), "or", most=5)
        raise UsageError(
            f"--back-text: no font on this computer can draw {signs}. "
            "Leave that out, install a font that has it, or give a picture with --back."
        )
    return paragraphs


def _clauses(paragraph: str) -> list[str]:
    return re.split(r"(?<=[,:;]) ", paragraph)


def _lines_of(words: str) -> list[str]:
    if len(paragraphs := _paragraphs(words)) > 1:
        return paragraphs
    lines, clauses = _best_lines(paragraphs), _clauses(paragraphs[0])
    if 1 < len(clauses) <= _MOST_LINES:
        for choice in (clauses, _best_lines(clauses)):
            if _largest_size(choice) >= _CLAUSE_PREFERENCE * _largest_size(lines):
                return choice
    return lines


def typeset(words: str) -> tuple[list[str], float]:
    """The lines, and the size of their letters. It refuses words that no back can carry."""
    lines = _lines_of(words)
    if not (size := _largest_size(lines)):
        raise UsageError("--back-text has a word or a line that is too long for a card. Shorten it, or break it up.")
    return lines, size


def canvas_px(spec: CardSpec) -> tuple[int, int]:
    """The size at which a back with words is drawn, with its bleed."""
    per_mm = _SMOOTHING * min(_LETTERED_PIXELS_PER_MM, _MOST_PIXELS / max(spec.size))
    width, height = map(round, spec.inked.size.scaled(per_mm))
    return width, height


def _pen_on(image: Image.Image, spec: CardSpec) -> _Pen:
    mm_per_unit = min(spec.size.width / CARD_SIZE_MM.width, spec.size.height / CARD_SIZE_MM.height)
    per_mm = image.width / spec.inked.width
    return _Pen(ImageDraw.Draw(image, "RGBA"), image.width / 2, image.height / 2, mm_per_unit * per_mm)


def _draw_lines(pen: _Pen, lines: Sequence[str], size: float, middle_y: float) -> None:
    for index, line in enumerate(lines):
        x, baseline = pen.at(0, middle_y + ((index - (len(lines) - 1) / 2) * _LINE_HEIGHT + _BASELINE) * size)
        draw_centred(pen.draw, line, x, baseline, round(size * pen.per_unit), IVORY)


def lettered_back(words: str, spec: CardSpec) -> bytes:
    """A JPEG of the card with its bleed."""
    lines, size = typeset(words)
    image = Image.new("RGB", canvas_px(spec), IVORY)
    pen = _pen_on(image, spec)
    _draw_pattern(pen)
    _draw_medallion(pen)
    _draw_moon_and_stars(pen, len(lines) * _LINE_HEIGHT * size)
    _draw_lines(pen, lines, size, middle_y=0)
    return encode(image.reduce(_SMOOTHING), lossy=True)


# Words over a photo lie on a dark plate, so that they can be read on any, and low, where faces seldom are.

_PLATE = (*NIGHT, 205)  # the photo shows through a little
_PLATE_LETTER_SIZE, _PLATE_LINE, _PLATE_PADDING, _PLATE_FROM_EDGE = 6.5, 56, 3.5, 9  # in units


def lettered_photo(words: str, spec: CardSpec, photo: Image.Image) -> bytes:
    """As `lettered_back`. `photo` has the size of `canvas_px`, and is drawn on."""
    _, size = typeset(words)
    size, pen = min(size, _PLATE_LETTER_SIZE), _pen_on(photo, spec)
    line_px = _PLATE_LINE / size * _MEASURED_PX
    lines = [line for paragraph in _paragraphs(words) for line in wrapped(paragraph, _MEASURED_PX, line_px)]
    by_clause = [clause for paragraph in _paragraphs(words) for clause in _clauses(paragraph)]
    if len(by_clause) == len(lines) and max(map(_width, by_clause)) * size <= _PLATE_LINE:
        lines = by_clause
    half_width = max(map(_width, lines)) * size / 2 + 1.5 * _PLATE_PADDING
    half_height = len(lines) * _LINE_HEIGHT * size / 2 + _PLATE_PADDING
    cut_y = pen.middle_y / pen.per_unit * spec.size.height / spec.inked.height
    y = cut_y - _PLATE_FROM_EDGE - half_height
    box = [pen.at(-half_width, y - half_height), pen.at(half_width, y + half_height)]
    pen.draw.rounded_rectangle(box, _PLATE_PADDING * pen.per_unit, _PLATE, GOLD, max(1, round(0.3 * pen.per_unit)))
    _draw_lines(pen, lines, size, y)
    return encode(photo.reduce(_SMOOTHING), lossy=True)

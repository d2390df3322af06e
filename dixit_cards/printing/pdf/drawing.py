"""PDF operators that draw cards, marks and labels, in millimetres from the top left."""

from collections.abc import Iterable
from functools import lru_cache

from dixit_cards.decks import sheet_marks
from dixit_cards.geometry import Rect
from dixit_cards.pictures.orientation import ORIENTATIONS
from dixit_cards.printing.faces.face import Face
from dixit_cards.printing.layout.fitting import CardSpec, Patch
from dixit_cards.printing.layout.sheet import Slot
from dixit_cards.printing.pdf.writer import FONT, number
from dixit_cards.text import plain

_LINE_MM = 0.15
_TEXT_MM = 2.6
_SEAM_MM = 0.15  # reflections overlap by this much, so that no viewer shows a hairline between them
_CIRCLE = 0.5523  # where a Bezier curve's handles lie on a quarter circle


@lru_cache(maxsize=1024)  # sheet after sheet draws the same
def _op(operator: str, *values: float) -> str:
    return " ".join([*map(number, values), operator])


def _box(rect: Rect) -> str:
    return _op("re", rect.left, rect.top, rect.width, rect.height)


def _rounded(rect: Rect, radius: float) -> str:
    if not radius:
        return _box(rect)
    left, top, right, bottom = rect
    near = radius * (1 - _CIRCLE)
    return " ".join(
        [
            _op("m", right - radius, top),
            _op("c", right - near, top, right, top + near, right, top + radius),
            _op("l", right, bottom - radius),
            _op("c", right, bottom - near, right - near, bottom, right - radius, bottom),
            _op("l", left + radius, bottom),
            _op("c", left + near, bottom, left, bottom - near, left, bottom - radius),
            _op("l", left, top + radius),
            _op("c", left, top + near, left + near, top, left + radius, top),
            "h",
        ]
    )


def _turning(quarter_turns: int, rect: Rect) -> str:
    """Makes 0,0 the top left corner of something that lies in `rect`, turned clockwise."""
    return _op(
        "cm",
        *[
            (1, 0, 0, 1, rect.left, rect.top),
            (0, 1, -1, 0, rect.right, rect.top),
            (-1, 0, 0, -1, rect.right, rect.bottom),
            (0, -1, 1, 0, rect.left, rect.bottom),
        ][quarter_turns % 4],
    )


@lru_cache(maxsize=256)
def _placing(patch: Patch, mirrored: bool, quarter_turns: int, seam_mm: float) -> str:
    picture = patch.picture
    return " ".join(
        [
            f"{_box(patch.window.grown(seam_mm))} W n",
            _op("cm", picture.width, 0, 0, picture.height, picture.left, picture.top),
            _turning(quarter_turns, Rect(0, 0, 1, 1)),
            "-1 0 0 -1 1 1 cm" if mirrored else "1 0 0 -1 0 1 cm",  # an image's first row is at y = 1
        ]
    )


def _patch(patch: Patch, face: Face, image_name: str, seam_mm: float = 0) -> str:
    mirrored, quarter_turns = ORIENTATIONS[face.orientation]
    return f"q {_placing(patch, mirrored, quarter_turns + face.quarter_turns, seam_mm)} {image_name} Do Q"


def card(face: Face, image_name: str, slot: Slot, spec: CardSpec, mark: str) -> str:
    """`mark` is one of `sheet_marks`."""
    parts = [f"q {_turning(slot.quarter_turns, slot.cut)} {_rounded(spec.inked, spec.inked_corner_mm)} W n"]
    if face.padding:
        parts.append(f"{_op('rg', *(level / 255 for level in face.padding))} {_box(spec.inked)} f")
    parts += [_patch(patch, face, image_name, _SEAM_MM) for patch in face.fitting.reflections]
    parts.append(f"/{mark} << /{sheet_marks.ORIENTATION} {face.orientation} >> BDC")
    return "\n".join([*parts, _patch(face.fitting.art, face, image_name), "EMC Q"])


def lines(segments: Iterable[Rect]) -> str:
    path = " ".join(f"{_op('m', *segment[:2])} {_op('l', *segment[2:])}" for segment in segments)
    return f"q 0 G {_op('w', _LINE_MM)} {path} S Q" if path else ""


def _in_font(words: str) -> str:
    """The built-in font has Western letters only. Other scripts are spelt in those."""
    signs = []
    for sign in plain(words):
        if not sign.encode("cp1252", "ignore"):
            from anyascii import anyascii

            sign = anyascii(sign)
        signs.append(sign)
    return "".join(signs)


def _width_mm(words: str, size_mm: float) -> float:
    """No less than the real width in Helvetica."""
    middling = "abcdeghknopqrsuvxyz0123456789-()"
    return size_mm * sum(0.28 if sign in " .,:fijlt" else 0.56 if sign in middling else 1.02 for sign in words)


def text(words: str, x: float, baseline: float, size_mm: float = _TEXT_MM) -> str:
    encoded = _in_font(words).encode("cp1252").hex()
    return f"BT 0 g {FONT} {_op('Tf', size_mm)} {_op('Tm', 1, 0, 0, -1, x, baseline)} <{encoded}> Tj ET"


def label(band: Rect, name: str, sheet: str, hint: str) -> str:
    """The deck's name, the sheet's number and a scale bar, along a band. `hint` is added if there is room."""
    length, height = max(band.width, band.height), min(band.width, band.height)
    bar_mm = 50 if length >= 130 else 20 if length >= 75 else 10
    size_mm = _TEXT_MM if length >= 75 else 0.7 * _TEXT_MM
    caption, baseline, start = f"{bar_mm} mm", height - 0.9, length - bar_mm - 0.2
    caption_x = start - _width_mm(caption, size_mm) - 1
    name = _in_font(name)
    while len(name) > 4 and _width_mm(f"{name}, {sheet}", size_mm) > caption_x - 2:
        name = f"{name[:-2]}…"
    words = f"{name}, {sheet}"
    if _width_mm(f"{words}. {hint}", size_mm) < caption_x - 2:
        words = f"{words}. {hint}"
    ticks = (Rect(start + x, 0.6, start + x, baseline) for x in range(0, bar_mm + 1, 10))
    bar = lines([Rect(start, baseline, start + bar_mm, baseline), *ticks])
    writing = f"{text(words, 0, baseline, size_mm)} {text(caption, caption_x, baseline, size_mm)}"
    return f"q {_turning(int(band.height > band.width), band)} {writing} {bar} Q"

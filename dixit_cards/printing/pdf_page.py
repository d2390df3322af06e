"""PDF operators that draw cards, marks and labels, in millimetres from the top left."""

from collections.abc import Iterable
from functools import lru_cache

from anyascii import anyascii

from dixit_cards.geometry import Rect
from dixit_cards.pictures.fit import SEAM_MM, TAG_INSET_MM, TAG_TEXT_MM, CardSpec, Patch, id_tag, longest_tag_mm
from dixit_cards.pictures.orientation import ORIENTATIONS
from dixit_cards.pictures.pdf_writer import FONT, ORIENTATION_PROPERTY, number
from dixit_cards.pictures.rendering import Face
from dixit_cards.printing.layout import CASING_MM, LINE_MM, Flip, Slot
from dixit_cards.text import plain

DUPLEX = {Flip.NONE: "/Simplex", Flip.LONG_EDGE: "/DuplexFlipLongEdge", Flip.SHORT_EDGE: "/DuplexFlipShortEdge"}

_CIRCLE = 0.5523  # where a Bezier curve's handles lie on a quarter circle

# Helvetica's signs by their width, in thousandths of the font's size.
_SIGNS_BY_WIDTH = {
    191: "'", 222: "ijl", 260: "|", 278: " !,./:;I[\\]ft", 333: "()-`r{}", 355: '"', 389: "*", 469: "^",
    500: "Jcksvxyz", 556: "#$0123456789?L_abdeghnopqu", 584: "+<=>~", 611: "FTZ", 667: "&ABEKPSVXY",
    722: "CDHNRUw", 778: "GOQ", 833: "Mm", 889: "%", 944: "W", 1015: "@…—",
}  # fmt: skip
_WIDTHS = {sign: width / 1000 for width, signs in _SIGNS_BY_WIDTH.items() for sign in signs}

# A sheet's label, by the least length of its band: the scale bar's length and the letters' size.
_LABEL_SIZES_MM = ((130, 50, 2.6), (75, 20, 2.6), (0, 10, 1.82))
_LABEL_FOOT_MM = 0.9  # under the baseline
_TICK_TOP_MM, _TICK_STEP_MM = 0.6, 10
_BAR_END_MM, _WORD_GAP_MM = 0.2, 1  # left free after the bar, and before it and its caption
_SHORTEST_NAME = 4  # characters


@lru_cache(maxsize=1024)  # every sheet draws the same shapes
def op(operator: str, *values: float) -> str:
    return " ".join([*map(number, values), operator])


def _box(rect: Rect) -> str:
    return op("re", rect.left, rect.top, rect.width, rect.height)


def rounded(rect: Rect, radius: float) -> str:
    if not radius:
        return _box(rect)
    left, top, right, bottom = rect
    handle = radius * (1 - _CIRCLE)
    return " ".join(
        [
            op("m", right - radius, top),
            op("c", right - handle, top, right, top + handle, right, top + radius),
            op("l", right, bottom - radius),
            op("c", right, bottom - handle, right - handle, bottom, right - radius, bottom),
            op("l", left + radius, bottom),
            op("c", left + handle, bottom, left, bottom - handle, left, bottom - radius),
            op("l", left, top + radius),
            op("c", left, top + handle, left + handle, top, left + radius, top),
            "h",
        ]
    )


def turning(quarter_turns: int, rect: Rect) -> str:
    """Makes 0,0 the top left corner of something that lies in `rect`, turned clockwise."""
    matrices = {
        0: (1, 0, 0, 1, rect.left, rect.top),
        1: (0, 1, -1, 0, rect.right, rect.top),
        2: (-1, 0, 0, -1, rect.right, rect.bottom),
        3: (0, -1, 1, 0, rect.left, rect.bottom),
    }
    return op("cm", *matrices[quarter_turns % 4])


@lru_cache(maxsize=256)
def _placing(patch: Patch, mirrored: bool, quarter_turns: int, seam_mm: float) -> str:
    picture = patch.picture
    return " ".join(
        [
            f"{_box(patch.window.grown(seam_mm))} W n",
            op("cm", picture.width, 0, 0, picture.height, picture.left, picture.top),
            turning(quarter_turns, Rect(0, 0, 1, 1)),
            "-1 0 0 -1 1 1 cm" if mirrored else "1 0 0 -1 0 1 cm",  # an image's first row is at y = 1
        ]
    )


def card(face: Face, image_name: str, orientation: int, slot: Slot, mark: str) -> str:
    """`orientation` makes the image upright, and `mark` is `CARD_MARK` or `BACK_MARK`."""
    spec = face.spec
    mirrored, quarter_turns = ORIENTATIONS[orientation]

    def drawn(patch: Patch, seam_mm: float) -> str:
        return f"q {_placing(patch, mirrored, quarter_turns + face.quarter_turns, seam_mm)} {image_name} Do Q"

    parts = [f"q {turning(slot.quarter_turns, slot.cut)} {rounded(spec.inked, spec.inked_corner_mm)} W n"]
    if face.ground:
        parts.append(f"{op('rg', *(level / 255 for level in face.ground))} {_box(spec.inked)} f")
    parts += [drawn(patch, SEAM_MM) for patch in face.fitting.reflections]
    parts.append(f"/{mark} << /{ORIENTATION_PROPERTY} {orientation} >> BDC")
    return "\n".join([*parts, drawn(face.fitting.art, 0), "EMC Q"])


def _path(segments: Iterable[Rect]) -> str:
    return " ".join(f"{op('m', line.left, line.top)} {op('l', line.right, line.bottom)}" for line in segments)


def lines(segments: Iterable[Rect]) -> str:
    """Each runs from its left and top to its right and bottom."""
    path = _path(segments)
    return f"q 0 G {op('w', LINE_MM)} {path} S Q" if path else ""


def cut_marks(marks: Iterable[Rect]) -> str:
    path = _path(marks)
    return f"q 1 G {op('w', CASING_MM)} {path} S 0 G {op('w', LINE_MM)} {path} S Q" if path else ""


def _in_font(words: str) -> str:
    """The built-in font has Western letters only. Other scripts are spelt in those."""
    return "".join(sign if sign.encode("cp1252", "ignore") else anyascii(sign) for sign in plain(words))


def width_mm(words: str, size_mm: float) -> float:
    """A letter with an accent is as wide as the plain one."""
    plain_signs = "".join(sign if sign in _WIDTHS else anyascii(sign) for sign in _in_font(words))
    return size_mm * sum(_WIDTHS[sign] for sign in plain_signs)


def _fitted(name: str, ending: str, size_mm: float, room_mm: float) -> str:
    """The name and the ending, with the name cut short until both fit."""
    name = _in_font(name)
    while len(name) > _SHORTEST_NAME and width_mm(name + ending, size_mm) > room_mm:
        name = f"{name[:-2]}…"
    return name + ending


def text(words: str, x: float, baseline: float, size_mm: float, ink: str = "0 g") -> str:
    encoded = _in_font(words).encode("cp1252").hex()
    return f"BT {ink} {FONT} {op('Tf', size_mm)} {op('Tm', 1, 0, 0, -1, x, baseline)} <{encoded}> Tj ET"


def card_id(name: str, slot: Slot, spec: CardSpec) -> str:
    set_name, slash, digits = name.rpartition("/")
    words = _fitted(set_name, slash + digits, TAG_TEXT_MM, longest_tag_mm(spec))
    tag = id_tag(spec, width_mm(words, TAG_TEXT_MM))
    writing = text(words, tag.left + TAG_INSET_MM, tag.bottom - TAG_INSET_MM, TAG_TEXT_MM)
    return f"q {turning(slot.quarter_turns, slot.cut)} 1 g {rounded(tag, TAG_INSET_MM)} f {writing} Q"


def label(band: Rect, name: str, sheet: str, hint: str) -> str:
    """The deck's name, the sheet's number and a scale bar, along a band. `hint` is added if there is room."""
    length, height = max(band.size), min(band.size)
    bar_mm, size_mm = next((bar, size) for least, bar, size in _LABEL_SIZES_MM if length >= least)
    baseline, bar_start = height - _LABEL_FOOT_MM, length - bar_mm - _BAR_END_MM
    caption = f"{bar_mm} mm"
    caption_start = bar_start - width_mm(caption, size_mm) - _WORD_GAP_MM
    room_mm = caption_start - 2 * _WORD_GAP_MM
    words = _fitted(name, f", {sheet}", size_mm, room_mm)
    if width_mm(f"{words}. {hint}", size_mm) < room_mm:
        words = f"{words}. {hint}"
    tick_places = (bar_start + step for step in range(0, bar_mm + 1, _TICK_STEP_MM))
    ticks = (Rect(x, _TICK_TOP_MM, x, baseline) for x in tick_places)
    bar = lines([Rect(bar_start, baseline, bar_start + bar_mm, baseline), *ticks])
    writing = f"{text(words, 0, baseline, size_mm)} {text(caption, caption_start, baseline, size_mm)}"
    quarter_turns = 1 if band.height > band.width else 0
    return f"q {turning(quarter_turns, band)} {writing} {bar} Q"

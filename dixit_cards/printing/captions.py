"""A card's title as it is printed: on an ivory plate, in the middle of the foot of the safe zone."""

from collections.abc import Iterator, Sequence
from math import sqrt

from PIL import Image, ImageDraw, ImageFilter

from dixit_cards.cards import CARD_SIZE_MM, id_ranges
from dixit_cards.geometry import Rect
from dixit_cards.pictures.fit import id_tag
from dixit_cards.pictures.orientation import turned
from dixit_cards.pictures.rendering import Face
from dixit_cards.printing.back_art import IVORY
from dixit_cards.proofs.fonts import draw_centred, shortened, text_width, undrawable, wrapped
from dixit_cards.text import listed

_GOLD, _INK = (170, 136, 78), (52, 38, 28)
_LETTERS_MM = 4.6  # on a Dixit card
# The letters' size in times the usual, and the most lines that they may take. The first that fits is used.
_SIZES = ((1, 1), (0.9, 1), (0.9, 2), (0.8, 2), (0.7, 3), (0.6, 4), (0.5, 9))
_CLEARANCE_MM = 1.5  # round the plate, for its shadow
_SMOOTHING = 4  # the plate is drawn this many times larger, and shrunk

# In times the letters' size.
_LINE, _BASELINE = 1.15, 0.84
_PAD_X, _PAD_Y = 1.0, 0.42
_RULE_INSET, _RULE_WIDTH, _RADIUS = 0.17, 0.04, 0.35


def _room(face: Face) -> Rect:
    """Where the plate may lie. It keeps clear of the border, of round corners and of the id."""
    spec = face.spec
    room = spec.cut.grown(-max(spec.safe_mm, spec.border_mm, spec.corner_mm * (1 - sqrt(0.5))) - _CLEARANCE_MM)
    if spec.has_ids:
        room = room._replace(bottom=min(room.bottom, id_tag(spec, 0).top - _CLEARANCE_MM))
    return room


def _set_type(title: str, usual_px: float, room_px: float) -> tuple[int, list[str]]:
    """The size of the letters, and lines of about equal length."""
    for share, most_lines in _SIZES:
        size_px = max(1, round(share * usual_px))
        width_px = room_px - 2 * _PAD_X * size_px
        lines = wrapped(title, size_px, width_px)
        if len(lines) <= most_lines and all(text_width(line, size_px) <= width_px for line in lines):
            break
    narrower_px = width_px - size_px
    while len(lines) > 1 and narrower_px > 0 and len(even := wrapped(title, size_px, narrower_px)) == len(lines):
        lines, narrower_px = even, narrower_px - size_px
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [" ".join(lines[most_lines - 1 :])]
    return size_px, [shortened(line, size_px, width_px) for line in lines]


def _plate(lines: Sequence[str], size_px: int) -> Image.Image:
    width = round(max(text_width(line, size_px) for line in lines) + 2 * _PAD_X * size_px)
    height = round((len(lines) * _LINE + 2 * _PAD_Y) * size_px)
    large, em = Image.new("RGBA", (_SMOOTHING * width, _SMOOTHING * height), (*IVORY, 0)), _SMOOTHING * size_px
    draw, edge = ImageDraw.Draw(large), Rect(0, 0, large.width - 1, large.height - 1)
    draw.rounded_rectangle(edge, _RADIUS * em, IVORY)
    rule, rule_px = edge.grown(-_RULE_INSET * em), max(1, round(_RULE_WIDTH * em))
    draw.rounded_rectangle(rule, (_RADIUS - _RULE_INSET) * em, outline=_GOLD, width=rule_px)
    for place, line in enumerate(lines):
        draw_centred(draw, line, large.width / 2, (_PAD_Y + place * _LINE + _BASELINE) * em, em, _INK)
    return large.reduce(_SMOOTHING)


def draw_caption(image: Image.Image, drawn: Rect, face: Face) -> None:
    """`image` shows `drawn`. Under a picture that lies on its side, the caption does so too."""
    per_mm = image.width / drawn.width
    room = _room(face).mapped(drawn, Rect(0, 0, *image.size))
    usual_px = _LETTERS_MM * sqrt(min(face.spec.size) / min(CARD_SIZE_MM)) * per_mm
    size_px, lines = _set_type(face.caption, usual_px, room.height if face.is_turned else room.width)
    plate = turned(_plate(lines, size_px), face.quarter_turns)
    if face.is_turned:
        left, top = round(room.left), round((room.top + room.bottom - plate.height) / 2)
    else:
        left, top = round((room.left + room.right - plate.width) / 2), round(room.bottom - plate.height)
    # A faint shadow all round sets the plate off from a pale picture.
    halo = round(_CLEARANCE_MM * per_mm)
    shadow = Image.new("L", (plate.width + 2 * halo, plate.height + 2 * halo))
    shadow.paste(110, (halo, halo), plate)
    image.paste("black", (left - halo, top - halo), shadow.filter(ImageFilter.GaussianBlur(halo / 3)))
    image.paste(plate, (left, top), plate)


def caption_warnings(faces: Sequence[Face]) -> Iterator[str]:
    if not any(face.caption for face in faces):
        yield "None of these cards has a title, so none has a caption. `dixit tag SET CARD --title TEXT` gives one."
    if lacking := {face.card.id: signs for face in faces if (signs := undrawable(face.caption))}:
        signs_named = listed(dict.fromkeys(sign for signs in lacking.values() for sign in signs), most=5)
        yield f"No font on this computer can draw {signs_named}, so Latin letters stand in: {id_ranges(lacking)}."

"""The calibration sheet, and the offsets that people read from it and save."""

import io
from collections.abc import Iterator
from pathlib import Path

from dixit_cards.decks.changes import transaction
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Rect, Size
from dixit_cards.library.store import Library
from dixit_cards.pictures.pdf_writer import PdfFile
from dixit_cards.printing import pdf_page
from dixit_cards.printing.layout import LABEL_MM, MOST_OFFSET_MM, Flip, Offset, behind, parse_offset
from dixit_cards.storage import yamlfile

FORMAT = "dixit-printer/1"

_FLIPS = (Flip.LONG_EDGE, Flip.SHORT_EDGE)
_LEAST_PAPER_MM = 140
_ARM_MM = 32  # of the cross on the front
_SCALE_MM = 22  # from the middle to each scale
_TICKS_MM = ((2, 4), (1, 2.6), (0.5, 1.4))  # every so many millimetres, a tick of this length
_NUMBER_EVERY_MM = 4
_NUMBER_MM, _AXIS_NAME_MM, _SENTENCE_MM = 2.2, 4, 3.2  # the sizes of the letters
_MARGIN_MM, _FIRST_BASELINE_MM, _LINE_MM = 12, 16, 5
_LABEL_FROM_BOTTOM_MM = 20


def _settings_path(library: Library) -> Path:
    return library.root / "settings" / "printer.yaml"


def _key(flip: Flip) -> str:
    return flip.replace("-", "_")


def offset_for(library: Library, flip: Flip, typed: Offset | None) -> Offset:
    return saved_offsets(library).get(flip, Offset()) if typed is None else typed


def saved_offsets(library: Library) -> dict[Flip, Offset]:
    if not (path := _settings_path(library)).exists():
        return {}
    fields = yamlfile.load(path, FORMAT).fields(["format"], [_key(flip) for flip in _FLIPS])
    offsets = {}
    for flip in _FLIPS:
        if node := fields.get(_key(flip)):
            typed = ",".join(item.word() for item in node.items())
            try:
                offsets[flip] = parse_offset(typed, f'"{node.key}"')
            except DixitError as error:
                raise node.error(str(error)) from None
    return offsets


def save_offset(library: Library, flip: Flip, offset: Offset) -> Path:
    with transaction(library, f"calibrate --save {offset}") as change:
        offsets = {_key(key): yamlfile.Inline(value) for key, value in {**saved_offsets(library), flip: offset}.items()}
        path = _settings_path(library)
        change.write_file(path, yamlfile.dump({"format": FORMAT, **offsets}))
    return path


def _tick_length_mm(at_mm: float) -> float:
    return next(length for every_mm, length in _TICKS_MM if at_mm % every_mm == 0)


def _scales(x: float, y: float) -> Iterator[str]:
    """Rulers that the front's lines cross. Where a line falls is how far the backs must move to meet it."""
    top, left = y - _SCALE_MM, x - _SCALE_MM
    for halves in range(-2 * MOST_OFFSET_MM, 2 * MOST_OFFSET_MM + 1):
        at = halves / 2
        length = _tick_length_mm(at)
        yield pdf_page.lines([Rect(x + at, top - length, x + at, top), Rect(left - length, y + at, left, y + at)])
        if at % _NUMBER_EVERY_MM == 0:
            half_width = 1.4 if at < 0 else 0.6  # a minus sign makes the number wider
            yield pdf_page.text(f"{at:g}", x + at - half_width, top - 5, _NUMBER_MM)
            yield pdf_page.text(f"{at:g}", left - 7.5, y + at + 0.8, _NUMBER_MM)
    yield pdf_page.text("X", x - 1.2, top - 9, _AXIS_NAME_MM)
    yield pdf_page.text("Y", left - 13, y + 1.4, _AXIS_NAME_MM)


def _paragraph(sentences: list[str]) -> str:
    return "\n".join(
        pdf_page.text(sentence, _MARGIN_MM, _FIRST_BASELINE_MM + _LINE_MM * index, _SENTENCE_MM)
        for index, sentence in enumerate(sentences)
    )


def calibration_pdf(paper: Size, flip: Flip, offset: Offset) -> bytes:
    """The back is moved by `offset`. If that is the right offset, both lines cross their scales at 0."""
    if min(paper) < _LEAST_PAPER_MM:
        raise DixitError(f"the calibration sheet needs paper of {_LEAST_PAPER_MM} mm a side or more, not {paper}.")
    x, y = paper.width / 2, paper.height / 2
    cross = pdf_page.lines([Rect(x, y - _ARM_MM, x, y + _ARM_MM), Rect(x - _ARM_MM, y, x + _ARM_MM, y)])
    front = [
        f"Print this on both sides, flipped on the {flip.replace('-', ' ')}, at 100%.",
        "Measure the scale bar, then turn the sheet over.",
    ]
    band = Rect.at(_MARGIN_MM, paper.height - _LABEL_FROM_BOTTOM_MM, Size(paper.width - 2 * _MARGIN_MM, LABEL_MM))
    back = [
        "Hold the sheet to a light, with this side towards you and upright.",
        "Read where the lines of the other side cross the X and Y scales, in mm.",
        *([f"This side is already moved by {offset}, so add that to what you read."] if any(offset) else []),
        f"Then: dixit calibrate --backs {flip} --save X,Y",
    ]
    middle = behind(Rect(x, y, x, y), paper, flip).moved(*offset)
    label = pdf_page.label(band, "Calibration", "front", "Print at 100%.")
    buffer = io.BytesIO()
    pdf = PdfFile(buffer)
    pdf.add_page(paper, "\n".join([cross, _paragraph(front), label]), {})
    pdf.add_page(paper, "\n".join([*_scales(middle.left, middle.top), _paragraph(back)]), {})
    pdf.finish("Calibration", pdf_page.DUPLEX[flip])
    return buffer.getvalue()

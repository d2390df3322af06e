"""The photos with each card's answer written on it, in a colour for each box."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from pathlib import Path

from anyascii import anyascii
from PIL import Image, ImageDraw, ImageFont

from dixit_cards.errors import DixitError, UsageError
from dixit_cards.intake.cutting.photos import quads
from dixit_cards.intake.cutting.photos.quads import Quad
from dixit_cards.intake.marking import draw_outline, in_columns
from dixit_cards.intake.sorting.identifying import Answer, SortedPhoto, by_set
from dixit_cards.pictures.formats import SHEET_FORMATS
from dixit_cards.storage.files import atomic_writer, refuse_existing
from dixit_cards.text import plain

# Dark enough for white text. The first few differ for colour-blind eyes too.
_BOX_COLOURS = ("#0072b2", "#c85200", "#007f5f", "#a0287d", "#7a6000", "#4b3bb0", "#b3122b", "#00707f", "#5c3a21")
_UNKNOWN_COLOUR = "#202020"
# In card widths.
_LINE_WIDTH, _TEXT_SIZE, _LONGEST_TEXT = 0.03, 0.17, 0.9
_SMALLEST_TEXT_PX = 9


def check_sheet_path(path: Path, photos: Iterable[Path], overwrite: bool) -> None:
    if path.suffix.lower() not in SHEET_FORMATS:
        raise UsageError(f"--sheet {path}: the name must end in .png, .jpg or .pdf.")
    if path.exists() and any(path.resolve().is_relative_to(photo.resolve()) for photo in photos):
        raise DixitError(f"--sheet {path} is one of the photos. Pick another name, outside their folder.")
    refuse_existing(path, overwrite)


def _mark(draw: ImageDraw.ImageDraw, corners: Quad, label: str, colour: str) -> None:
    card_width = float(quads.short_and_long(corners).min())
    draw_outline(draw, [(x, y) for x, y in corners], colour, line_px=max(2, round(_LINE_WIDTH * card_width)))

    text = "\n".join(anyascii(plain(line)) for line in label.split("\n"))  # the font has no other letters
    size = max(_TEXT_SIZE * card_width, _SMALLEST_TEXT_PX)
    longest = max(ImageFont.load_default(size).getlength(line) for line in text.split("\n"))
    font = ImageFont.load_default(max(size * min(1, _LONGEST_TEXT * card_width / longest), _SMALLEST_TEXT_PX))
    x, y = corners.mean(axis=0)
    left, top, right, bottom = draw.multiline_textbbox((x, y), text, font, anchor="mm", align="center")
    padding = size / 4
    draw.rounded_rectangle((left - padding, top - padding, right + padding, bottom + padding), padding, colour)
    draw.multiline_text((x, y), text, "white", font, anchor="mm", align="center")


def _label(answer: Answer) -> str:
    if answer.card is None:
        return "unknown"
    other_sets = dict.fromkeys(card.set_name for card in answer.also if card.set_name != answer.card.set_name)
    return "\n".join([answer.card.set_name, str(answer.card.number), *(f"or {name}" for name in other_sets)])


def _marked(photo: SortedPhoto, colours: Mapping[str, str]) -> Image.Image:
    assert photo.small_copy
    image = photo.small_copy.copy()
    draw, scale = ImageDraw.Draw(image), max(image.size) / max(photo.size)
    for outline in photo.unclear:
        _mark(draw, outline * scale, "unclear", _UNKNOWN_COLOUR)
    for answer in photo.answers:
        colour = colours[answer.card.set_name] if answer.card else _UNKNOWN_COLOUR
        _mark(draw, answer.corners * scale, _label(answer), colour)
    return image


def write_sheet(path: Path, photos: Sequence[SortedPhoto]) -> None:
    """A PDF has a page for each photo. In a picture they lie side by side."""
    colours = dict(zip(by_set(photos), cycle(_BOX_COLOURS), strict=False))
    marked = [_marked(photo, colours) for photo in photos]
    file_format = SHEET_FORMATS[path.suffix.lower()]
    with atomic_writer(path) as file:
        if file_format == "PDF":
            marked[0].save(file, file_format, save_all=True, append_images=marked[1:], resolution=150, quality=85)
        else:
            sheet = in_columns(marked, math.ceil(math.sqrt(len(marked))))
            sheet.save(file, file_format, quality=85, compress_level=3)

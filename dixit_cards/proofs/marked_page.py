"""A page or photo under its name, with an outline and a label on each card: for `import` and `identify`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image, ImageDraw

from dixit_cards.proofs import BACKGROUND
from dixit_cards.proofs.fonts import draw_centred, draw_text, text_width
from dixit_cards.text import plain

_PAGE_PX = 1600  # the long side of a page, where there is room
_MOST_PIXELS = 30_000_000  # of all pages that are in memory together

# As shares of a page's long side.
_CAPTION_SHARE, _GAP_SHARE, _LINE_SHARE = 0.035, 0.02, 0.003
# As shares of an outline's shortest side.
_LABEL_SIZE_SHARE, _LABEL_WIDTH_SHARE = 0.2, 0.8

_SMALLEST_TEXT_PX, _LARGEST_LABEL_PX = 12, 60
_DESCENT = 0.2  # the part of a line of text that lies under its baseline
_VEIL = (255, 255, 255, 130)


@dataclass(frozen=True)
class Mark:
    corners: Sequence[tuple[float, float]]  # in order round the outline, in pixels of the image
    label: str  # may have several lines
    colour: str  # dark enough for white text
    is_veiled: bool = False


def page_side_px(pages_in_memory: int) -> int:
    """The long side at which to read each page. Many pages are drawn smaller, to bound the memory."""
    return min(_PAGE_PX, int(math.sqrt(_MOST_PIXELS / pages_in_memory)))


def marked_page(name: str, image: Image.Image, marks: Sequence[Mark]) -> Image.Image:
    """The marks are drawn on `image` itself, which is RGB."""
    draw = ImageDraw.Draw(image, "RGBA")
    for mark in marks:
        _draw_outline(draw, mark, line_px=max(2, round(_LINE_SHARE * max(image.size))))
    for mark in marks:  # last, so that no outline crosses a label
        _draw_label(draw, mark)
    return _under_caption(plain(name), image)


def _draw_outline(draw: ImageDraw.ImageDraw, mark: Mark, line_px: int) -> None:
    """With a white rim, so that it shows on any picture."""
    if mark.is_veiled:
        draw.polygon(mark.corners, fill=_VEIL)
    ring = [*mark.corners, *mark.corners[:2]]  # past the first corner again, so that it is joined like the others
    draw.line(ring, "white", line_px + 2, joint="curve")
    draw.line(ring, mark.colour, line_px, joint="curve")


def _label_size_px(lines: Sequence[str], corners: Sequence[tuple[float, float]]) -> int:
    shortest_side = min(map(math.dist, corners, (*corners[1:], corners[0])))
    width_per_px = max(text_width(line, _LARGEST_LABEL_PX) for line in lines) / _LARGEST_LABEL_PX
    largest_that_fits = _LABEL_WIDTH_SHARE * shortest_side / width_per_px
    size_px = min(_LABEL_SIZE_SHARE * shortest_side, largest_that_fits, _LARGEST_LABEL_PX)
    return max(round(size_px), _SMALLEST_TEXT_PX)


def _draw_label(draw: ImageDraw.ImageDraw, mark: Mark) -> None:
    lines = [plain(line) for line in mark.label.split("\n")]
    size_px = _label_size_px(lines, mark.corners)
    x, y = (sum(axis) / len(axis) for axis in zip(*mark.corners, strict=True))
    width, height = max(text_width(line, size_px) for line in lines), len(lines) * size_px
    left, top, padding = x - width / 2, y - height / 2, size_px / 5
    box = (left - padding, top - padding, left + width + padding, top + height + padding)
    draw.rounded_rectangle(box, padding, mark.colour)
    for number, line in enumerate(lines, 1):
        draw_centred(draw, line, x, top + (number - _DESCENT) * size_px, size_px, "white")


def _under_caption(caption: str, image: Image.Image) -> Image.Image:
    band_px = max(round(_CAPTION_SHARE * max(image.size)), 2 * _SMALLEST_TEXT_PX)
    gap_px, size_px = math.ceil(_GAP_SHARE * max(image.size)), band_px * 3 // 5
    page = Image.new("RGB", (image.width + 2 * gap_px, image.height + band_px + gap_px), BACKGROUND)
    page.paste(image, (gap_px, band_px))
    while len(caption) > 1 and text_width(caption, size_px) > image.width:
        caption = caption[1:]  # the end tells pages apart
    draw_text(ImageDraw.Draw(page), caption, gap_px, (band_px + size_px) / 2 - _DESCENT * size_px, size_px, "white")
    return page

"""A picture of an import before it is stored: each page or photo with its cuts, and what became of each."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from enum import Enum
from itertools import chain, groupby
from pathlib import Path
from typing import BinaryIO

from anyascii import anyascii
from PIL import Image, ImageDraw, ImageFont, ImageOps

from dixit_cards.cutting.found import Found, Kind, Outline, Page, Remark, Why, Yielded, back_label, outline_of
from dixit_cards.cutting.rects import POINTS_PER_INCH
from dixit_cards.errors import UsageError
from dixit_cards.geometry import Rect, Size
from dixit_cards.importer.sources import kind_of
from dixit_cards.pictures.colour import as_seen
from dixit_cards.pictures.decoding import opened
from dixit_cards.pictures.formats import SHEET_FORMATS, PictureError
from dixit_cards.proofs.marked_page import BACKGROUND, draw_outline, in_columns
from dixit_cards.storage.files import atomic_writer
from dixit_cards.text import listed, plain

_PAGE_PX = 1400  # the long side of a page, where there is room
_WHOLE_PICTURE_PX = 400  # enough where nothing was cut
_MOST_PIXELS = 20_000_000  # of one PNG or JPEG. Many pages are drawn smaller, to bound the memory
_PDF_DPI = 130
_CAPTION_SHARE = 0.035  # of a page's long side
_GAP_SHARE = 0.02
_LABEL_SHARE = 0.17  # of a cut's shortest side
_SMALLEST_TEXT_PX, _LARGEST_LABEL_PX = 10, 44
_VEIL = (255, 255, 255, 130)  # over what is not imported

Numbers = Sequence[tuple[str, int]]  # the name of each new card, and the number that it gets in the set


class Role(Enum):
    """The value is the colour. These three differ for colour-blind eyes too."""

    CARD = "#0072b2"
    BACK = "#7a1fa2"
    LEFT_OUT = "#d55e00"


@dataclass(frozen=True)
class Cut:
    """Where one found or skipped thing lay. It holds no pixels."""

    name: str
    role: Role
    page: Page
    outline: Outline | None  # None for the whole page
    copies: tuple[tuple[Page, Outline], ...] = ()
    label: str = "left out"  # what is written on it, unless it is imported


@dataclass(frozen=True)
class _Mark:
    outline: Outline | None
    label: str
    role: Role
    is_imported: bool


def check_preview_path(target: Path) -> None:
    if target.suffix.lower() not in SHEET_FORMATS:
        raise UsageError(f"--preview {target}: the name must end in {listed(['.png', '.jpg', '.pdf'], last='or')}.")


def cut_of(item: Yielded) -> Cut | None:
    """None for a remark, and for a skipped file that has no page to show."""
    if isinstance(item, Remark):
        return None
    if isinstance(item, Found):
        role = Role.BACK if item.is_back else Role.CARD
        if item.page:
            return Cut(item.name, role, item.page, item.outline, item.copies)
        if isinstance(item.content, Path):
            return Cut(item.name, role, Page(item.name, item.content, 0, Size(1, 1)), None)
        return None
    if item.page is None:
        return None
    if item.outline is None:
        return Cut(item.name, Role.LEFT_OUT, item.page, None, label="no card found")
    label = "blank" if item.why is Why.CLUTTER else "left out"
    return Cut(item.name, Role.LEFT_OUT, item.page, item.outline, item.copies, label)


def _marks_by_page(cuts: Sequence[Cut], numbers: Numbers | None) -> dict[Page, list[_Mark]]:
    marks: dict[Page, list[_Mark]] = {}
    cards = backs = 0
    waiting: dict[str, list[int]] = {}  # files from two folders may share a name
    for name, own_number in numbers or ():
        waiting.setdefault(name, []).append(own_number)
    for cut in cuts:
        role, label = cut.role, cut.label
        if role is Role.BACK:
            backs += 1
            label = back_label(backs)
        elif role is Role.CARD:
            cards += 1
            if numbers is None:
                label = str(cards)
            elif waiting.get(cut.name):
                number = waiting[cut.name].pop(0)
                label = str(number) if number == cards else f"{number} (#{cards})"
            else:
                role, label = Role.LEFT_OUT, "not added"
        marks.setdefault(cut.page, []).append(_Mark(cut.outline, label, role, role is not Role.LEFT_OUT))
        for page, outline in cut.copies:
            copy_label = f"copy of {label}" if role is Role.CARD else label
            marks.setdefault(page, []).append(_Mark(outline, copy_label, role, is_imported=role is Role.BACK))
    return marks


def _pages_in_order(pages: Iterable[Page]) -> list[Page]:
    by_file: dict[Path, list[Page]] = {}
    for page in pages:
        by_file.setdefault(page.path, []).append(page)
    return [page for own in by_file.values() for page in sorted(own, key=lambda page: page.index)]


def _pdf_images(path: Path, pages: Iterable[Page], side_px: int) -> Iterator[Image.Image]:
    from dixit_cards.cutting.pdf.document import open_pdf, page_rect, render

    with open_pdf(path) as document:
        for page in pages:
            pdf_page = document[page.index]
            yield render(pdf_page, page_rect(pdf_page), side_px / max(pdf_page.get_size()))
            pdf_page.close()


def _picture_images(path: Path, pages: Iterable[Page], side_px: int) -> Iterator[Image.Image]:
    with opened(path) as image:
        for page in pages:
            image.seek(page.index)
            image.draft(None, (side_px, side_px))
            yield ImageOps.contain(as_seen(image), (side_px, side_px)).convert("RGB")


def _page_images(pages: Sequence[Page], side_px: int) -> Iterator[tuple[Page, Image.Image]]:
    """One at a time, and each file is opened once. A picture that cannot be read is left out; import names it."""
    for path, group in groupby(pages, lambda page: page.path):
        own = list(group)
        read = _pdf_images if kind_of(path) is Kind.PDF else _picture_images
        try:
            yield from zip(own, read(path, own, side_px), strict=True)
        except PictureError:
            continue


def _draw_mark(draw: ImageDraw.ImageDraw, corners: Outline, mark: _Mark, line_px: int) -> None:
    if not mark.is_imported:
        draw.polygon(corners, fill=_VEIL)
    draw_outline(draw, corners, mark.role.value, line_px)


def _draw_label(draw: ImageDraw.ImageDraw, corners: Outline, mark: _Mark) -> None:
    shortest = min(map(math.dist, corners, (*corners[1:], corners[0])))
    font = ImageFont.load_default(min(max(_LABEL_SHARE * shortest, _SMALLEST_TEXT_PX), _LARGEST_LABEL_PX))
    xs, ys = zip(*corners, strict=True)
    middle = sum(xs) / len(xs), sum(ys) / len(ys)
    left, top, right, bottom = draw.textbbox(middle, mark.label, font, anchor="mm")
    padding = (bottom - top) / 3
    draw.rounded_rectangle((left - padding, top - padding, right + padding, bottom + padding), padding, mark.role.value)
    draw.text(middle, mark.label, "white", font, anchor="mm")


def _panel(page: Page, image: Image.Image, marks: Sequence[_Mark], side_px: int) -> Image.Image:
    """The marked page under its name."""
    draw, scale = ImageDraw.Draw(image, "RGBA"), image.width / page.size.width
    whole = outline_of(Rect(0, 0, image.width - 1, image.height - 1))
    outlines = [tuple((x * scale, y * scale) for x, y in mark.outline) if mark.outline else whole for mark in marks]
    for corners, mark in zip(outlines, marks, strict=True):
        _draw_mark(draw, corners, mark, line_px=max(2, side_px // 350))
    for corners, mark in zip(outlines, marks, strict=True):
        _draw_label(draw, corners, mark)

    caption_px, gap_px = max(round(_CAPTION_SHARE * side_px), _SMALLEST_TEXT_PX + 4), math.ceil(_GAP_SHARE * side_px)
    panel = Image.new("RGB", (image.width + 2 * gap_px, image.height + caption_px + gap_px), BACKGROUND)
    panel.paste(image, (gap_px, caption_px))
    font = ImageFont.load_default(max(caption_px / 2, _SMALLEST_TEXT_PX))
    caption = anyascii(plain(page.name))  # the font has no other letters
    while len(caption) > 1 and font.getlength(caption) > image.width:
        caption = caption[1:]  # the end tells pages apart
    ImageDraw.Draw(panel).text((gap_px, caption_px / 2), caption, "white", font, anchor="lm")
    return panel


def _as_one_picture(panels: Sequence[Image.Image]) -> Image.Image:
    width, height = max(panel.width for panel in panels), max(panel.height for panel in panels)
    return in_columns(panels, min(len(panels), math.ceil(math.sqrt(len(panels) * height / width))))


def _write_pdf(panels: Iterable[Image.Image], file: BinaryIO) -> None:
    """Only one page is held as pixels; the others are JPEGs by then."""
    import pypdfium2 as pdfium

    with closing(pdfium.PdfDocument.new()) as document:
        for panel in panels:
            panel.save(jpeg := io.BytesIO(), "JPEG", quality=80)
            jpeg.seek(0)
            width, height = (side * POINTS_PER_INCH / _PDF_DPI for side in panel.size)
            picture = pdfium.PdfImage.new(document)
            picture.load_jpeg(jpeg, inline=True)
            picture.set_matrix(pdfium.PdfMatrix().scale(width, height))
            with closing(document.new_page(width, height)) as page:
                page.insert_obj(picture)
                page.gen_content()
        document.save(file)


def write_preview(target: Path, cuts: Sequence[Cut], numbers: Numbers | None) -> list[Path]:
    """Draw every page that has a cut, and return the file, or nothing if there is no page to draw.

    Where a card's number differs from the count of the cuts, which --back-is takes, both are shown.
    Without `numbers`, only the count is. The files that the cuts came from must still exist.
    """
    check_preview_path(target)
    file_format = SHEET_FORMATS[target.suffix.lower()]
    marks = _marks_by_page(cuts, numbers)
    if not marks:
        return []
    side_px = _PAGE_PX if any(cut.outline or cut.role is Role.LEFT_OUT for cut in cuts) else _WHOLE_PICTURE_PX
    if file_format != "PDF":
        side_px = min(side_px, int(math.sqrt(_MOST_PIXELS / len(marks))))
    images = _page_images(_pages_in_order(marks), side_px)
    panels = (_panel(page, image, marks[page], side_px) for page, image in images)
    first = next(panels, None)
    if first is None:
        return []
    with atomic_writer(target) as file:
        if file_format == "PDF":
            _write_pdf(chain([first], panels), file)
        else:
            _as_one_picture([first, *panels]).save(file, file_format, quality=85, compress_level=3)
    return [target]

"""Opening a PDF, and rendering parts of its pages. Lengths are in points from the top left of the page as shown."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from dixit_cards import limits
from dixit_cards.geometry import Rect, Size
from dixit_cards.intake.cutting.rects import area
from dixit_cards.pictures.formats import PictureError

DAMAGED = "a damaged PDF"

_MOST_RENDERED_PIXELS = 40_000_000
_MOST_PAGES = 2 * limits.CARDS_PER_SET  # a front and a back for each card
# PDFium stretches a picture out to whole pixels. One that ends exactly at the edge would gain a pixel or not, as the
# rounding falls, so everything is drawn a trace inside the edge.
_NUDGE_PX = 0.004
_WHITE = (255, 255, 255, 255)


@contextmanager
def open_pdf(path: Path) -> Iterator[Any]:
    """Whatever goes wrong in reading the document is a PictureError."""
    try:
        with closing(pdfium.PdfDocument(path)) as document:
            if len(document) > _MOST_PAGES:
                raise PictureError(f"has more pages than a set has room for ({limits.CARDS_PER_SET:,} cards)")
            yield document
    except (pdfium.PdfiumError, UnicodeDecodeError) as error:  # the second comes from a name that is not text
        if getattr(error, "err_code", None) == raw.FPDF_ERR_PASSWORD:
            raise PictureError("a PDF with a password; save a copy without one") from None
        raise PictureError(DAMAGED) from None


def page_rect(page: Any) -> Rect:
    return Rect.at(0, 0, Size(*page.get_size()))


def to_shown(page: Any) -> Any:
    """The matrix from a page's own coordinates, where y runs up, to the page as it is shown."""
    left, bottom, right, top = page.get_bbox()
    by_rotation = {
        0: (1, 0, 0, -1, -left, top),
        90: (0, 1, 1, 0, -bottom, -left),
        180: (-1, 0, 0, 1, right, -bottom),
        270: (0, -1, -1, 0, top, right),
    }
    return pdfium.PdfMatrix(*by_rotation[page.get_rotation()])


def trimmed_rect(page: Any) -> Rect:
    """What is left of the page once it is cut at its TrimBox. Without one, that is all of it."""
    trim_box = page.get_trimbox(fallback_ok=False)
    if trim_box is None:
        return page_rect(page)
    trimmed = Rect(*to_shown(page).on_rect(*trim_box)).overlap(page_rect(page))
    return page_rect(page) if trimmed.is_empty else trimmed


def render(page: Any, rect: Rect, pixels_per_point: float) -> Image.Image:
    """The rectangle fills the pixels exactly, so one drawing gives the same pixels wherever it is on the page."""
    scale = min(pixels_per_point, math.sqrt(_MOST_RENDERED_PIXELS / area(rect)))
    width, height = max(1, round(rect.width * scale)), max(1, round(rect.height * scale))
    across, down = (width - 2 * _NUDGE_PX) / rect.width, (height - 2 * _NUDGE_PX) / rect.height
    with closing(pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRx)) as bitmap:
        bitmap.fill_rect(_WHITE, 0, 0, width, height)
        matrix = raw.FS_MATRIX(across, 0, 0, down, _NUDGE_PX - rect.left * across, _NUDGE_PX - rect.top * down)
        flags = raw.FPDF_RENDER_LIMITEDIMAGECACHE | raw.FPDF_ANNOT
        raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, raw.FS_RECTF(0, 0, width, height), flags)
        image: Image.Image = bitmap.to_pil().convert("RGB")
        return image

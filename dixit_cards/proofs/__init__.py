"""Pictures that people check by eye, and the one way in which their files are named and saved."""

import math
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

from PIL import Image

from dixit_cards.errors import UsageError
from dixit_cards.geometry import MM_PER_INCH, Size
from dixit_cards.pictures.decoding import as_jpeg
from dixit_cards.pictures.formats import PROOF_MARK, is_proof
from dixit_cards.pictures.pdf_writer import PdfFile, jpeg_image, number
from dixit_cards.storage.files import atomic_writer, refuse_existing
from dixit_cards.text import listed

BACKGROUND = "#3c4048"  # between pages that lie side by side

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".pdf": "PDF"}
_JPEG_QUALITY = 85
_PNG_STRATEGY = zlib.Z_RLE  # packs pictures as well as the default does, in 60% of the time


def check_proof_path(path: Path, flag: str, overwrite: bool) -> None:
    """Call this before the work starts. An earlier proof may always be replaced."""
    if path.suffix.lower() not in _FORMATS:
        raise UsageError(f"{flag} takes a file that ends in {listed(_FORMATS, 'or')}, not {path}.")
    refuse_existing(path, overwrite or is_proof(path))


def is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


def save_proof(path: Path, pages: Iterable[Image.Image], dpi: float = 150) -> None:
    """A PDF takes the pages one at a time, at `dpi`. In a picture they lie side by side."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_writer(path) as file:
        if is_pdf(path):
            _write_pdf(file, path.stem, pages, dpi)
        else:
            picture = _side_by_side(list(pages))
            picture.save(file, _FORMATS[path.suffix.lower()], quality=_JPEG_QUALITY, compress_type=_PNG_STRATEGY)
        file.write(PROOF_MARK)


def _write_pdf(file: BinaryIO, title: str, pages: Iterable[Image.Image], dpi: float) -> None:
    pdf = PdfFile(file)
    for page in pages:
        paper = Size(*page.size).scaled(MM_PER_INCH / dpi)
        width, height = map(number, paper)
        fill_the_page = f"{width} 0 0 -{height} 0 {height} cm /Picture Do"
        pdf.add_page(paper, fill_the_page, {"/Picture": pdf.add_image(jpeg_image(as_jpeg(page, _JPEG_QUALITY)))})
    pdf.finish(title)


def _side_by_side(pages: Sequence[Image.Image]) -> Image.Image:
    """In rows, so that the whole is about square."""
    if len(pages) == 1:
        return pages[0]
    width, height = max(page.width for page in pages), max(page.height for page in pages)
    columns = min(len(pages), math.ceil(math.sqrt(len(pages) * height / width)))
    picture = Image.new("RGB", (columns * width, math.ceil(len(pages) / columns) * height), BACKGROUND)
    for index, page in enumerate(pages):
        row, column = divmod(index, columns)
        picture.paste(page, (column * width, row * height))
    return picture

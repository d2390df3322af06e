"""Writing PDF files, one picture in memory at a time. Libraries such as pikepdf hold all until they save.

JPEG data and most PNG data go in as they are.
"""

import struct
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from dixit_cards.cards import Picture
from dixit_cards.geometry import POINTS_PER_MM, Size
from dixit_cards.pictures.decoding import as_jpeg, encode
from dixit_cards.pictures.metadata import JPEG_START, PNG_START, plain_frame, png_chunks
from dixit_cards.pictures.stored import held

FONT = "/Helvetica"

# Marked content, by which an exported PDF tells an import what each picture on it is.
CARD_MARK, BACK_MARK = "DixitCard", "DixitBack"
ORIENTATION_PROPERTY = "Orientation"  # of a mark: the EXIF orientation that makes the picture upright

_CATALOG, _PAGES = 1, 2  # the numbers of the two objects that are written last but named first


@dataclass(frozen=True)
class PdfImage:
    """Compressed pixels, and the dictionary entries that describe them."""

    entries: str
    data: bytes


def number(value: float) -> str:
    """
    >>> number(1 / 3), number(80.0), number(-0.0000001)
    ('0.33333', '80', '0')
    """
    return f"{value:z.5f}".rstrip("0").rstrip(".")


class PdfFile:
    """The file holds no date and nothing random, so the same pages give the same bytes."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offsets: dict[int, int] = {_CATALOG: 0, _PAGES: 0}
        self._pages: list[int] = []
        file.write(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")
        self._font = self._add(f"/Type /Font /Subtype /Type1 /BaseFont {FONT} /Encoding /WinAnsiEncoding")

    def _add(self, entries: str, data: bytes | None = None, reserved: int | None = None) -> int:
        reference = reserved or len(self._offsets) + 1
        self._offsets[reference] = self._file.tell()
        if data is None:
            self._file.write(f"{reference} 0 obj\n<< {entries} >>\nendobj\n".encode())
        else:
            head = f"{reference} 0 obj\n<< {entries} /Length {len(data)} >>\nstream\n"
            self._file.writelines([head.encode(), data, b"\nendstream\nendobj\n"])
        return reference

    def add_image(self, image: PdfImage) -> int:
        return self._add(f"/Type /XObject /Subtype /Image /BitsPerComponent 8 {image.entries}", image.data)

    def add_page(self, paper: Size, content: str, images: Mapping[str, int]) -> None:
        """`content` is in millimetres from the top left, and calls each image by its key in `images`."""
        width, height = (number(side * POINTS_PER_MM) for side in paper)
        content = f"{POINTS_PER_MM:.8f} 0 0 {-POINTS_PER_MM:.8f} 0 {height} cm\n{content}"
        stream = self._add("/Filter /FlateDecode", zlib.compress(f"q\n{content}\nQ".encode()))
        named = " ".join(f"{name} {reference} 0 R" for name, reference in images.items())
        resources = f"<< /Font << {FONT} {self._font} 0 R >> /XObject << {named} >> >>"
        page = f"/Type /Page /Parent {_PAGES} 0 R /MediaBox [0 0 {width} {height}] /Contents {stream} 0 R"
        self._pages.append(self._add(f"{page} /Resources {resources}"))

    def finish(self, title: str, duplex: str = "/Simplex") -> None:
        """`duplex` is what the print dialog proposes, by PDF's name for it."""
        kids = " ".join(f"{page} 0 R" for page in self._pages)
        self._add(f"/Type /Pages /Count {len(self._pages)} /Kids [{kids}]", reserved=_PAGES)
        preferences = f"<< /PrintScaling /None /PickTrayByPDFSize true /Duplex {duplex} >>"
        self._add(f"/Type /Catalog /Pages {_PAGES} 0 R /ViewerPreferences {preferences}", reserved=_CATALOG)
        info = self._add(f"/Title <feff{title.encode('utf-16-be', 'replace').hex()}> /Producer (dixit-cards)")
        start, size = self._file.tell(), len(self._offsets) + 1
        table = "".join(f"{self._offsets[reference]:010d} 00000 n \n" for reference in range(1, size))
        trailer = f"<< /Size {size} /Root {_CATALOG} 0 R /Info {info} 0 R >>"
        self._file.write(
            f"xref\n0 {size}\n0000000000 65535 f \n{table}trailer\n{trailer}\nstartxref\n{start}\n%%EOF\n".encode()
        )


_DRAFT_QUALITY = 60
_COLOUR_SPACES = {1: "/DeviceGray", 3: "/DeviceRGB"}  # by the number of channels
_PNG_CHANNELS = {0: 1, 2: 3}  # by PNG's colour type: grey and RGB
_PNG_HEADER_AT = 16
_WEBP_HEAD_BYTES = 4096  # the chunk that names a WebP's coding starts within these


class _PngHeader(NamedTuple):
    width: int
    height: int
    bits: int
    colour_type: int
    is_interlaced: bool

    @classmethod
    def of(cls, content: bytes) -> "_PngHeader":
        return cls(*struct.unpack_from(">IIBBxx?", content, _PNG_HEADER_AT))


def can_embed(content: bytes) -> bool:
    """PDF shares JPEG's coding, and PNG's compression and row filters, but knows no interlacing or alpha."""
    if not content.startswith(PNG_START):
        return content.startswith(JPEG_START)
    header = _PngHeader.of(content)
    return header.bits == 8 and header.colour_type in _PNG_CHANNELS and not header.is_interlaced


def jpeg_image(content: bytes) -> PdfImage:
    frame = plain_frame(content)
    assert frame  # import stores no other
    space = _COLOUR_SPACES[frame.channels]
    return PdfImage(f"/Width {frame.width} /Height {frame.height} /ColorSpace {space} /Filter /DCTDecode", content)


def _png(content: bytes) -> PdfImage:
    header = _PngHeader.of(content)
    channels = _PNG_CHANNELS[header.colour_type]
    entries = (
        f"/Width {header.width} /Height {header.height} /ColorSpace {_COLOUR_SPACES[channels]} /Filter /FlateDecode "
        f"/DecodeParms << /Predictor 15 /Colors {channels} /Columns {header.width} >>"
    )
    # A chunk has 8 bytes of length and type before its data, and 4 of checksum after it.
    return PdfImage(entries, b"".join(chunk[8:-4] for kind, chunk in png_chunks(content) if kind == b"IDAT"))


def pdf_image(path: Path) -> PdfImage:
    """A JPEG is embedded as it is stored, so its page has to turn it as its EXIF orientation asks."""
    content = path.read_bytes()
    if not can_embed(content):
        is_lossy_webp = not content.startswith(PNG_START) and b"VP8L" not in content[:_WEBP_HEAD_BYTES]
        with held(Picture(path)) as stored:
            width, height = map(round, stored.pixels)
            content = stored.kept("embedded", None, lambda: encode(stored.region(None, (width, height)), is_lossy_webp))
    return jpeg_image(content) if content.startswith(JPEG_START) else _png(content)


def draft_image(path: Path, width_px: float) -> PdfImage:
    """Upright, small, and never wider than it was."""
    with held(Picture(path)) as stored:
        width, height = (max(1, round(side)) for side in stored.pixels.scaled(min(1, width_px / stored.pixels.width)))
        return jpeg_image(as_jpeg(stored.region(None, (width, height)), _DRAFT_QUALITY))

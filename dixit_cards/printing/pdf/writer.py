"""A PDF writer that holds one picture in memory at a time. Libraries such as pikepdf hold all until they save."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import BinaryIO

from dixit_cards.geometry import MM_PER_INCH, Size
from dixit_cards.printing.layout.duplex import Flip

POINTS_PER_MM = 72 / MM_PER_INCH
FONT = "/Helvetica"

_CATALOG, _PAGES = 1, 2  # the numbers of the two objects that are written last but named first
_DUPLEX = {Flip.NONE: "/Simplex", Flip.LONG_EDGE: "/DuplexFlipLongEdge", Flip.SHORT_EDGE: "/DuplexFlipShortEdge"}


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

    def __init__(self, file: BinaryIO, paper: Size) -> None:
        self._file = file
        self._paper = paper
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

    def add_page(self, content: str, images: Mapping[str, int]) -> None:
        """`content` is in millimetres from the top left, and calls each image by its key in `images`."""
        width, height = (number(side * POINTS_PER_MM) for side in self._paper)
        content = f"{POINTS_PER_MM:.8f} 0 0 {-POINTS_PER_MM:.8f} 0 {height} cm\n{content}"
        stream = self._add("/Filter /FlateDecode", zlib.compress(f"q\n{content}\nQ".encode()))
        named = " ".join(f"{name} {reference} 0 R" for name, reference in images.items())
        resources = f"<< /Font << {FONT} {self._font} 0 R >> /XObject << {named} >> >>"
        page = f"/Type /Page /Parent {_PAGES} 0 R /MediaBox [0 0 {width} {height}] /Contents {stream} 0 R"
        self._pages.append(self._add(f"{page} /Resources {resources}"))

    def finish(self, title: str, flip: Flip) -> None:
        kids = " ".join(f"{page} 0 R" for page in self._pages)
        self._add(f"/Type /Pages /Count {len(self._pages)} /Kids [{kids}]", reserved=_PAGES)
        preferences = f"<< /PrintScaling /None /PickTrayByPDFSize true /Duplex {_DUPLEX[flip]} >>"
        self._add(f"/Type /Catalog /Pages {_PAGES} 0 R /ViewerPreferences {preferences}", reserved=_CATALOG)
        info = self._add(f"/Title <feff{title.encode('utf-16-be', 'replace').hex()}> /Producer (dixit-cards)")
        start, size = self._file.tell(), len(self._offsets) + 1
        table = "".join(f"{self._offsets[reference]:010d} 00000 n \n" for reference in range(1, size))
        trailer = f"<< /Size {size} /Root {_CATALOG} 0 R /Info {info} 0 R >>"
        self._file.write(
            f"xref\n0 {size}\n0000000000 65535 f \n{table}trailer\n{trailer}\nstartxref\n{start}\n%%EOF\n".encode()
        )

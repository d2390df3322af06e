"""Picture files as PDF images. JPEG data and most PNG data go in as they are."""

import io
import struct
from pathlib import Path
from typing import NamedTuple

from dixit_cards.cards import Picture
from dixit_cards.pictures.encoding import encode
from dixit_cards.pictures.metadata import JPEG_START, PNG_START, plain_frame, png_chunks
from dixit_cards.pictures.showing import picture_size, region_image
from dixit_cards.printing.pdf.writer import PdfImage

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


def _jpeg(content: bytes) -> PdfImage:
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
        width, height = map(round, picture_size(Picture(path)))
        content = encode(region_image(Picture(path), None, (width, height)), is_lossy_webp)
    return _jpeg(content) if content.startswith(JPEG_START) else _png(content)


def draft_image(path: Path, width_px: float) -> PdfImage:
    """Upright, small, and never wider than it was."""
    pixels = picture_size(Picture(path))
    width, height = (max(1, round(side)) for side in pixels.scaled(min(1, width_px / pixels.width)))
    region_image(Picture(path), None, (width, height)).save(buffer := io.BytesIO(), "JPEG", quality=_DRAFT_QUALITY)
    return _jpeg(buffer.getvalue())

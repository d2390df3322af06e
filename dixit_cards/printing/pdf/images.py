"""Stored pictures as PDF images. JPEG data and most PNG data go in as they are."""

import io
import struct

from PIL import Image

from dixit_cards.pictures.colour import as_seen
from dixit_cards.pictures.decoding import opened
from dixit_cards.pictures.encoding import encode
from dixit_cards.pictures.metadata import JPEG_START, PNG_START, plain_frame, png_chunks
from dixit_cards.printing.faces.face import Face
from dixit_cards.printing.pdf.writer import PdfImage

DRAFT_DPI = 90

_SPACES = {1: "/DeviceGray", 3: "/DeviceRGB"}
_PNG_CHANNELS = {0: 1, 2: 3}  # by colour type


def _jpeg(content: bytes) -> PdfImage:
    frame = plain_frame(content)
    assert frame  # import stores no other
    space = _SPACES[frame.channels]
    return PdfImage(f"/Width {frame.width} /Height {frame.height} /ColorSpace {space} /Filter /DCTDecode", content)


def _png(content: bytes) -> PdfImage | None:
    """PDF shares PNG's compression and row filters, but knows no interlacing or alpha."""
    width, height, bits, colour_type, _, _, interlaced = struct.unpack(">IIBBBBB", content[16:29])
    if bits != 8 or interlaced or colour_type not in _PNG_CHANNELS:
        return None
    channels = _PNG_CHANNELS[colour_type]
    entries = (
        f"/Width {width} /Height {height} /ColorSpace {_SPACES[channels]} /Filter /FlateDecode "
        f"/DecodeParms << /Predictor 15 /Colors {channels} /Columns {width} >>"
    )
    return PdfImage(entries, b"".join(chunk[8:-4] for kind, chunk in png_chunks(content) if kind == b"IDAT"))


def _draft(face: Face) -> bytes:
    """Smaller, but not turned, so that it is drawn as the full picture would be."""
    with opened(face.path) as image:
        share = min(1, DRAFT_DPI / face.fitting.dpi)
        size = (max(1, round(image.width * share)), max(1, round(image.height * share)))
        image.draft(None, size)
        small = image.convert("RGB").resize(size, Image.Resampling.LANCZOS)
    small.info = {}
    small.save(buffer := io.BytesIO(), "JPEG", quality=60)
    return buffer.getvalue()


def pdf_image(face: Face, draft: bool) -> PdfImage:
    content = _draft(face) if draft else face.path.read_bytes()
    if content.startswith(JPEG_START):
        return _jpeg(content)
    if content.startswith(PNG_START) and (direct := _png(content)):
        return direct
    with opened(content) as image:
        lossy = image.format == "WEBP" and b"VP8L" not in content[:4096]
        content = encode(as_seen(image), lossy)
    converted = _jpeg(content) if content.startswith(JPEG_START) else _png(content)
    assert converted
    return converted

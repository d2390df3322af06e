"""Taking camera, location and other notes out of a picture file, without touching its pixels."""

import re
import struct
from collections.abc import Iterator
from typing import NamedTuple

JPEG_START, PNG_START = b"\xff\xd8\xff", b"\x89PNG\r\n\x1a\n"

_START_OF_SCAN, _END = 0xDA, 0xD9
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd7\xff]")
_NOTES = {*range(0xE0, 0xF0), 0xFE}  # application segments and comments
_COLOUR_NOTES = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
_PLAIN_FRAMES = (0xC0, 0xC1, 0xC2)  # Huffman coding, baseline or progressive
_PNG_KEPT = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND", b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"pHYs")
_WEBP_KEPT = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ICCP")
_WEBP_NOTE_FLAGS = 0b1100


def _jpeg_segments(content: bytes) -> Iterator[tuple[int, int, int]]:
    """The marker, start and end of each segment of the first picture. A scan includes its data."""
    found = _MARKER.search(content, 2)
    while found and (marker := found[0][1]) != _END:
        start = found.start()
        end = start + 2 + int.from_bytes(content[start + 2 : start + 4], "big")
        found = _MARKER.search(content, end)
        if marker == _START_OF_SCAN:
            end = found.start() if found else len(content)
        yield marker, start, end


class JpegFrame(NamedTuple):
    height: int
    width: int
    channels: int


def plain_frame(content: bytes) -> JpegFrame | None:
    """None unless the JPEG is coded in a way that every PDF viewer and browser reads."""
    for marker, start, _ in _jpeg_segments(content):
        if marker in _PLAIN_FRAMES:
            return JpegFrame(*struct.unpack_from(">HHB", content, start + 5))
    return None


def clean_jpeg(content: bytes, orientation: int = 1) -> bytes:
    """The same picture with no note but this EXIF orientation."""
    kept = [
        (start, end)
        for marker, start, end in _jpeg_segments(content)
        if marker not in _NOTES or content.startswith(_COLOUR_NOTES, start + 4)
    ]
    if orientation == 1 and sum(end - start for start, end in kept) + 4 == len(content):
        return content
    parts = [content[start:end] for start, end in kept]
    if orientation != 1:
        exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x0112, 3, 1, orientation, 0, 0)
        parts.insert(parts[0].startswith(b"JFIF", 4), b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif)
    return b"".join([b"\xff\xd8", *parts, b"\xff\xd9"])


def png_chunks(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The type of each chunk, and the chunk whole: length, type, data and checksum."""
    start, kind = len(PNG_START), b""
    while start < len(content) and kind != b"IEND":
        kind, end = content[start + 4 : start + 8], start + 12 + int.from_bytes(content[start : start + 4], "big")
        yield kind, content[start:end]
        start = end


def _clean_webp(content: bytes) -> bytes:
    body, start = bytearray(b"WEBP"), 12
    while start < min(len(content), 8 + int.from_bytes(content[4:8], "little")):
        size = int.from_bytes(content[start + 4 : start + 8], "little")
        chunk = bytearray(content[start : start + 8 + size + size % 2])
        if chunk.startswith(b"VP8X"):
            chunk[8] &= ~_WEBP_NOTE_FLAGS
        if chunk.startswith(_WEBP_KEPT):
            body += chunk
        start += len(chunk)
    return b"RIFF" + struct.pack("<I", len(body)) + body


def strip_metadata(content: bytes) -> bytes:
    """A stored JPEG, PNG or WebP file, fit to be passed around."""
    if content.startswith(JPEG_START):
        return clean_jpeg(content)
    if content.startswith(PNG_START):
        return PNG_START + b"".join(chunk for kind, chunk in png_chunks(content) if kind in _PNG_KEPT)
    return _clean_webp(content)

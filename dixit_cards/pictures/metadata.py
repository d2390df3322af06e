"""Reading the structure of JPEG, PNG and WebP files, and stripping their metadata without touching the pixels."""

import io
import re
import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

JPEG_START, PNG_START = b"\xff\xd8\xff", b"\x89PNG\r\n\x1a\n"
EXIF_ORIENTATION_TAG = 0x0112

_START_OF_IMAGE, _START_OF_SCAN, _END_OF_IMAGE = 0xD8, 0xDA, 0xD9
_JFIF, _EXIF, _ICC, _ADOBE, _COMMENT = 0xE0, 0xE1, 0xE2, 0xEE, 0xFE
_METADATA_MARKERS = {*range(0xE0, 0xF0), _COMMENT}
_PLAIN_FRAMES = (0xC0, 0xC1, 0xC2)  # Huffman coding, baseline or progressive
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd7\xff]")  # not a stuffed byte, a restart or padding
_SEGMENT_HEAD_BYTES = 4  # the marker and the length
_JFIF_FIELDS_BYTES = 12  # the name, the version and the density. A thumbnail may follow.
_ADOBE_FIELDS_BYTES = 11  # the name, the version and the flags. The colour transform follows.
_ADOBE_RGB, _ADOBE_YCBCR = b"\0", b"\1"

_PNG_KEPT = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND", b"cICP", b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"pHYs")
_WEBP_KEPT = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ICCP")
_WEBP_EXIF_FLAG, _WEBP_XMP_FLAG = 0b1000, 0b0100


class _Segment(NamedTuple):
    marker: int
    whole: memoryview  # a scan includes its data

    @property
    def body(self) -> bytes:
        return bytes(self.whole[_SEGMENT_HEAD_BYTES:])

    def is_named(self, marker: int, name: bytes) -> bool:
        return self.marker == marker and self.body.startswith(name)


def _jpeg_segments(content: bytes, header_only: bool = False) -> Iterator[_Segment]:
    """The segments of the file's first picture."""
    found = _MARKER.search(content, 2)
    while found:
        start = found.start()
        marker = content[start + 1]
        if marker == _END_OF_IMAGE or (header_only and marker == _START_OF_SCAN):
            return
        end = start + 2 + int.from_bytes(content[start + 2 : start + 4], "big")
        found = _MARKER.search(content, end)
        if marker == _START_OF_SCAN:
            end = found.start() if found else len(content)
        yield _Segment(marker, memoryview(content)[start:end])


def _new_segment(marker: int, body: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body


class JpegFrame(NamedTuple):
    height: int
    width: int
    channels: int


def plain_frame(content: bytes) -> JpegFrame | None:
    """None unless the JPEG is coded in a way that every PDF viewer and browser reads."""
    for segment in _jpeg_segments(content, header_only=True):
        if segment.marker in _PLAIN_FRAMES:
            return JpegFrame(*struct.unpack_from(">xHHB", segment.body))
    return None


def has_jpeg_profile(content: bytes) -> bool:
    return any(segment.is_named(_ICC, b"ICC_PROFILE\0") for segment in _jpeg_segments(content, header_only=True))


def _adobe_segment(segments: list[_Segment], has_jfif: bool) -> bytes:
    """The segment that says whether the channels are RGB or YCbCr, or nothing where all readers agree without it.

    Browsers and Pillow go by JFIF first, then by Adobe's segment, then by the channels' names. PDF viewers each go
    by some of these, so it is written out for them.
    """
    frame = next((segment.body for segment in segments if segment.marker in _PLAIN_FRAMES), b"")
    channel_names = frame[6::3]
    old = next((segment.body for segment in segments if segment.is_named(_ADOBE, b"Adobe")), b"")
    transform = old[_ADOBE_FIELDS_BYTES : _ADOBE_FIELDS_BYTES + 1]
    if not transform and channel_names != b"RGB":
        return b""
    if has_jfif and len(channel_names) == 3:
        transform = _ADOBE_YCBCR
    fields = old[:_ADOBE_FIELDS_BYTES] if len(old) > _ADOBE_FIELDS_BYTES else b"Adobe\0\x64\0\0\0\0"
    return _new_segment(_ADOBE, fields + (transform or _ADOBE_RGB))


def _orientation_segment(orientation: int) -> bytes:
    tiff_header = b"MM\0*" + struct.pack(">I", 8)  # big-endian, with its directory at byte 8
    short_type = 3
    entry = struct.pack(">HHIH2x", EXIF_ORIENTATION_TAG, short_type, 1, orientation)
    directory = struct.pack(">H", 1) + entry + struct.pack(">I", 0)  # one entry, and no further directory
    return _new_segment(_EXIF, b"Exif\0\0" + tiff_header + directory)


def clean_jpeg(content: bytes, orientation: int = 1) -> bytes:
    """The same picture with no metadata but what its colours need, and this EXIF orientation."""
    segments = list(_jpeg_segments(content))
    jfif = next((segment.body for segment in segments if segment.is_named(_JFIF, b"JFIF\0")), None)
    parts: list[bytes | memoryview] = [bytes([0xFF, _START_OF_IMAGE])]
    if jfif:
        no_thumbnail = b"\0\0"
        parts.append(_new_segment(_JFIF, jfif[:_JFIF_FIELDS_BYTES] + no_thumbnail))
    if orientation != 1:
        parts.append(_orientation_segment(orientation))
    parts.append(_adobe_segment(segments, has_jfif=jfif is not None))
    for segment in segments:
        if segment.marker not in _METADATA_MARKERS or segment.is_named(_ICC, b"ICC_PROFILE\0"):
            parts.append(segment.whole)
    parts.append(bytes([0xFF, _END_OF_IMAGE]))
    return b"".join(parts)


class ChunkPlace(NamedTuple):
    """Where a PNG chunk lies in its file. It has a length, a type, data and a checksum."""

    kind: bytes
    start: int
    end: int

    def read_whole(self, file: BinaryIO) -> bytes:
        file.seek(self.start)
        return file.read(self.end - self.start)

    def read_data(self, file: BinaryIO) -> bytes:
        return self.read_whole(file)[8:-4]


def png_chunk_places(file: BinaryIO) -> Iterator[ChunkPlace]:
    start, kind, file_end = len(PNG_START), b"", file.seek(0, io.SEEK_END)
    while start < file_end and kind != b"IEND":
        file.seek(start)
        data_bytes, kind = int.from_bytes(file.read(4), "big"), file.read(4)
        end = min(start + 12 + data_bytes, file_end)
        yield ChunkPlace(kind, start, end)
        start = end


def png_chunks(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The type of each chunk, and the chunk whole."""
    return ((place.kind, content[place.start : place.end]) for place in png_chunk_places(io.BytesIO(content)))


def _clean_png(content: bytes) -> bytes:
    kept = [place for place in png_chunk_places(io.BytesIO(content)) if place.kind in _PNG_KEPT]
    if len(PNG_START) + sum(place.end - place.start for place in kept) == len(content):
        return content  # and no copy of it is made
    return b"".join([PNG_START, *(memoryview(content)[place.start : place.end] for place in kept)])


def _clean_webp(content: bytes) -> bytes:
    body, start = bytearray(b"WEBP"), 12
    file_end = min(len(content), 8 + int.from_bytes(content[4:8], "little"))
    while start < file_end:
        size = int.from_bytes(content[start + 4 : start + 8], "little")
        chunk = bytearray(content[start : start + 8 + size + size % 2])  # padded to an even length
        if chunk.startswith(b"VP8X"):
            chunk[8] &= ~(_WEBP_EXIF_FLAG | _WEBP_XMP_FLAG)
        if chunk.startswith(_WEBP_KEPT):
            body += chunk
        start += len(chunk)
    return b"RIFF" + struct.pack("<I", len(body)) + body


def strip_metadata(content: bytes) -> bytes:
    """A stored JPEG, PNG or WebP file with no camera data, location, comment or orientation."""
    if content.startswith(JPEG_START):
        return clean_jpeg(content)
    if content.startswith(PNG_START):
        return _clean_png(content)
    return _clean_webp(content)

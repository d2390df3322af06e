"""Colour tags, metadata and transparency: a card looks as its file does in a browser, wherever it is shown."""

import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageDraw, ImageStat

from dixit_cards.cards import Card, Picture
from dixit_cards.pictures.colour import PRIMARIES_BY_CODE, icc_profile, srgb_curve
from dixit_cards.pictures.decoding import is_ready
from dixit_cards.pictures.metadata import strip_metadata
from dixit_cards.pictures.rendering import card_image
from tests.support.samples import cards_of, difference, encoded, picture, seen, tool, write

pillow_heif.register_heif_opener()

# One colour in several spaces, by the formulas of their standards.
RED = (200, 40, 40)
RED_IN_P3 = (184, 57, 49)
RED_IN_BT2020 = (163, 68, 48)
RED_IN_LINEAR = (147, 5, 5)
RED_IN_GAMMA_18 = (188, 30, 30)
P3_CHROMATICITIES = (31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)
XMP = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:Description tiff:Orientation="6"/></x:xmpmeta>'


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_with(image, *chunks):
    content, after_header = encoded(image, "PNG"), 33
    return content[:after_header] + b"".join(chunks) + content[after_header:]


def segment(marker, body):
    return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body


def flat(colour, size=(40, 60)):
    return Image.new("L" if isinstance(colour, int) else "RGB", size, colour)


def gamma(exponent):
    return chunk(b"gAMA", struct.pack(">I", round(100_000 / exponent)))


def cicp(primaries, transfer, full_range=1):
    return chunk(b"cICP", bytes([primaries, transfer, 0, full_range]))


def chromaticities(numbers):
    return chunk(b"cHRM", struct.pack(">8I", *numbers))


def shown(path):
    return card_image(Card("a", Picture(Path(path))), (200, 300))


def mean(image):
    return ImageStat.Stat(image).mean


def imported(dixit, content):
    dixit("import", write("card.whatever", content))
    return Path(cards_of(dixit, "card")[0]["image"])


TAGGED_PNGS = {
    "linear": (RED_IN_LINEAR, [gamma(1)], RED),
    "old Macintosh": (RED_IN_GAMMA_18, [gamma(1.8)], RED),
    "linear grey": (55, [gamma(1)], (128, 128, 128)),
    "cHRM": (RED_IN_P3, [gamma(2.2), chromaticities(P3_CHROMATICITIES)], RED),
    "cICP P3": (RED_IN_P3, [cicp(12, 13)], RED),
    "cICP BT.2020": (RED_IN_BT2020, [cicp(9, 13)], RED),
    "cICP before gAMA": (RED_IN_P3, [cicp(12, 13), gamma(1)], RED),
    "video range": ((188, 50, 50), [cicp(1, 13, full_range=0)], RED),
    "PQ at a fifth of white": ((108, 108, 108), [cicp(9, 16)], (125, 125, 125)),
    "HLG at a quarter of white": ((128, 128, 128), [cicp(9, 18)], (137, 137, 137)),
}


@pytest.mark.parametrize(("levels", "chunks", "expected"), TAGGED_PNGS.values(), ids=TAGGED_PNGS)
def test_a_pngs_colour_tags_are_obeyed_also_where_an_earlier_release_stored_it(dixit, levels, chunks, expected):
    content = png_with(flat(levels), *chunks)
    assert mean(seen(imported(dixit, content))) == pytest.approx(expected, abs=3)
    assert mean(shown("card.whatever")) == pytest.approx(expected, abs=3)
    assert not is_ready(content)


@pytest.mark.parametrize(
    "chunks",
    [
        [gamma(2.2)],
        [gamma(2.2), chromaticities((31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000))],
        [chunk(b"sRGB", b"\0"), gamma(1)],
        [cicp(1, 13), gamma(1)],
        [chunk(b"gAMA", bytes(4)), chromaticities([0] * 8)],
    ],
    ids=["gamma 2.2", "sRGB's own numbers", "sRGB before gAMA", "cICP sRGB", "nonsense"],
)
def test_a_png_that_is_srgb_keeps_its_bytes(dixit, chunks):
    content = png_with(flat(RED), *chunks)
    assert imported(dixit, content).read_bytes() == content
    assert is_ready(content)


def test_the_nclx_box_of_a_heic_is_obeyed(dixit):
    tags = {"color_primaries": 12, "transfer_characteristics": 13, "matrix_coefficients": 6, "full_range_flag": 1}
    content = encoded(flat(RED_IN_P3), "HEIF", quality=95, save_nclx_profile=True, **tags)
    assert mean(seen(imported(dixit, content))) == pytest.approx(RED, abs=4)


def test_the_nclx_box_of_an_avif_is_obeyed(dixit):
    content = bytearray(encoded(flat(RED_IN_P3), "AVIF", quality=95))
    primaries = content.index(b"colrnclx") + 8
    content[primaries : primaries + 2] = b"\0\x0c"
    assert mean(seen(imported(dixit, bytes(content)))) == pytest.approx(RED, abs=4)


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "TIFF"])
def test_a_large_p3_photo_keeps_its_colour_space_and_shows_and_exports_in_srgb(dixit, file_format):
    profile = icc_profile(PRIMARIES_BY_CODE[12], srgb_curve)
    stored = imported(dixit, encoded(flat(RED_IN_P3, (1680, 2520)), file_format, icc_profile=profile))
    assert mean(seen(stored)) == pytest.approx(RED_IN_P3, abs=2)
    assert mean(shown(stored)) == pytest.approx(RED, abs=3)
    for number, flags in enumerate([[], ["--lossless"]]):
        dixit("export", "card", "--out", f"out{number}", "--paper", "80x120", "--margin", 0, *flags)
        assert mean(seen(next(Path(f"out{number}/cards").iterdir()))) == pytest.approx(RED, abs=3)
        assert middle_by_ghostscript(f"out{number}/sheets.pdf") == pytest.approx(RED, abs=4)


def middle_by_ghostscript(pdf):
    subprocess.run([tool("gs"), "-q", "-sDEVICE=png16m", "-r20", "-dLastPage=1", "-o", "page.png", pdf], check=True)
    page = seen("page.png")
    return page.getpixel((page.width // 2, page.height // 2))


def without_segment(content, marker):
    start = content.index(bytes([0xFF, marker]))
    return content[:start] + content[start + 2 + int.from_bytes(content[start + 2 : start + 4], "big") :]


def rgb_coded_with_no_adobe_segment():
    return without_segment(encoded(flat(RED), keep_rgb=True), 0xEE)


def jfif_with_an_adobe_segment_that_says_rgb():
    content = encoded(flat(RED))
    return content[:20] + segment(0xEE, b"Adobe\0\x64\0\0\0\0\0") + content[20:]


@pytest.mark.parametrize("make", [rgb_coded_with_no_adobe_segment, jfif_with_an_adobe_segment_that_says_rgb])
def test_ghostscript_agrees_with_pillow_about_a_jpegs_channels(dixit, make):
    assert mean(seen(imported(dixit, make()))) == pytest.approx(RED, abs=3)
    dixit("export", "card", "--out", "out", "--paper", "80x120", "--margin", 0)
    assert middle_by_ghostscript("out/sheets.pdf") == pytest.approx(RED, abs=4)


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
def test_an_orientation_in_xmp_alone_is_ignored(dixit, file_format):
    if file_format == "PNG":
        content = png_with(picture(1), chunk(b"iTXt", b"XML:com.adobe.xmp\0\0\0\0\0" + XMP))
    else:
        content = encoded(picture(1), file_format, xmp=XMP, tiffinfo={700: XMP})
    assert XMP in content
    assert difference(shown(imported(dixit, content)), picture(1)) < 4
    assert [(card["width"], card["height"]) for card in cards_of(dixit, "card")] == [picture(1).size]


@pytest.mark.parametrize(("kind", "head"), [(b"zTXt", b"workflow\0\0"), (b"iTXt", b"workflow\0\1\0\0\0")])
@pytest.mark.parametrize("is_last", [False, True])
def test_a_long_text_chunk_is_no_damage(dixit, kind, head, is_last):
    text, plain = chunk(kind, head + zlib.compress(b"x" * 20_000_000)), encoded(picture(1), "PNG")
    content = plain[:-12] + text + plain[-12:] if is_last else png_with(picture(1), text)
    assert difference(shown(imported(dixit, content)), picture(1)) < 1
    assert strip_metadata(content) == plain


@pytest.mark.parametrize(
    "note",
    [
        segment(0xFE, b"Adobe Firefly SECRET"),
        segment(0xFE, b"JFIF\0SECRET"),
        segment(0xED, b"Adobe_CM SECRET"),
        segment(0xEE, b"Adobe\0\x64\0\0\0\0\1SECRET"),
        segment(0xE0, b"JFIF\0\1\1\0\0\1\0\1\2\1SECRET"),
        segment(0xE1, b"ICC_PROFILE\0SECRET"),
    ],
    ids=["comment", "comment like JFIF", "APP13", "after Adobe's fields", "thumbnail", "like a profile"],
)
def test_no_note_in_a_jpeg_reaches_an_export(dixit, note):
    content = encoded(picture(1))
    imported(dixit, content[:2] + note + content[2:] + b"SECRET")
    for target in ("print", "shop", "tts"):
        dixit("export", "card", "--for", target, "--out", target)
        assert not [path for path in Path(target).rglob("*.*") if b"SECRET" in path.read_bytes()]
    assert difference(seen(next(Path("print/cards").iterdir())), picture(1)) < 2


def with_round_corners(image, radius, inset=0):
    alpha = Image.new("L", (4 * image.width, 4 * image.height))
    box = (4 * inset, 4 * inset, alpha.width - 1 - 4 * inset, alpha.height - 1 - 4 * inset)
    ImageDraw.Draw(alpha).rounded_rectangle(box, 4 * radius, fill=255)
    clear = Image.new("RGBA", image.size)  # black under the transparency, as most programs leave it
    clear.paste(image, mask=alpha.reduce(4))
    return clear


@pytest.mark.parametrize("file_format", ["PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize(("radius", "inset"), [(8, 0), (26, 0), (12, 2)])
def test_transparent_corners_are_filled_from_the_art(dixit, file_format, radius, inset):
    art = flat((20, 60, 140), (200, 300))
    art.paste(RED, (0, 150, 200, 300))
    stored = seen(imported(dixit, encoded(with_round_corners(art, radius, inset), file_format, lossless=True)))
    gaps = np.abs(np.asarray(stored).astype(int) - np.asarray(art))
    assert max(gaps[:100].max(), gaps[200:].max()) < 8


def test_a_cut_out_figure_and_a_hole_still_lie_on_white(dixit):
    holed = with_round_corners(flat(RED, (200, 300)), 12)
    holed.paste((0, 0, 0, 0), (80, 130, 120, 170))
    write("cards/1.png", encoded(holed, "PNG"))
    write("cards/2.png", encoded(with_round_corners(flat(RED, (200, 300)), 100), "PNG"))
    dixit("import", "cards")
    first, second = (seen(card["image"]) for card in cards_of(dixit, "cards"))
    assert first.getpixel((0, 0)) == pytest.approx(RED, abs=4)
    assert first.getpixel((100, 150)) == second.getpixel((0, 0)) == (255, 255, 255)

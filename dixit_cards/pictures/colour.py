"""Converting any picture to opaque sRGB or grey.

Files say in many ways what their colours mean. Each is turned into an ICC profile as the file is opened, so that one
converter serves all.
"""

import io
import math
import re
import struct
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, product
from typing import NamedTuple

from PIL import Image, ImageChops, ImageCms, ImageDraw

from dixit_cards.pictures.orientation import load_and_read_orientation, oriented

_PROBE_LEVELS = (10, 70, 140, 230)
_UNSEEN_LEVELS = 3  # of 255. A profile that changes no colour by more is sRGB in effect.


def _changes_colours(transform: ImageCms.ImageCmsTransform, mode: str) -> bool:
    colours = bytes(chain.from_iterable(product(_PROBE_LEVELS, repeat=3)))
    probe = Image.frombytes("RGB", (len(colours) // 3, 1), colours).convert(mode)
    return max(ImageChops.difference(transform.apply(probe), probe.convert("RGB")).tobytes()) > _UNSEEN_LEVELS


@lru_cache(maxsize=16)
def _transform_to_srgb(profile: bytes | None, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None where there is nothing to do: no profile, an unusable one, or one that is sRGB in effect."""
    if not profile and mode != "LAB":
        return None
    try:
        source = ImageCms.createProfile("LAB") if mode == "LAB" else io.BytesIO(profile or b"")
        intent, flags = ImageCms.Intent.RELATIVE_COLORIMETRIC, ImageCms.Flags.BLACKPOINTCOMPENSATION
        transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB", intent, flags)
    except (ImageCms.PyCMSError, OSError):
        return None
    if mode in ("RGB", "L") and not _changes_colours(transform, mode):
        return None
    return transform


def colour_mode(image: Image.Image) -> str:
    """The Pillow mode that holds the picture's colours, without its palette or transparency."""
    if image.mode in ("CMYK", "LAB"):
        return image.mode
    return "L" if image.mode in ("1", "L", "LA") else "RGB"


def transparency_of(image: Image.Image) -> Image.Image | None:
    """The picture's opacity as a grey picture, or None if all of it is opaque."""
    if not image.has_transparency_data:
        return None
    alpha = (image if image.mode in ("RGBA", "LA") else image.convert("RGBA")).getchannel("A")
    least, _ = alpha.getextrema()
    return None if least == 255 else alpha


def is_opaque_rgb_or_grey(image: Image.Image) -> bool:
    return image.mode in ("RGB", "L", "P", "RGBA", "LA") and transparency_of(image) is None


def is_srgb(image: Image.Image) -> bool:
    """Whether the colours of an RGB or grey picture are right for a program that knows nothing of profiles."""
    return _transform_to_srgb(image.info.get("icc_profile"), colour_mode(image)) is None


def in_srgb(pixels: Image.Image, profile: bytes | None) -> Image.Image:
    """Opaque pixels as RGB in sRGB, with none of their file's metadata."""
    if pixels.mode == "RGBA":
        pixels = pixels.convert("RGB")
    transform = _transform_to_srgb(profile, pixels.mode)
    converted = transform.apply(pixels) if transform else pixels.convert("RGB")
    converted.info = {}
    return converted


def _eight_bits(image: Image.Image) -> Image.Image:
    wide = image if image.mode == "F" else image.convert("I")
    white = 1 if image.mode == "F" else 65535
    return wide.point(lambda value: value * (255 / white) + 0.5).convert("L")


def as_seen(image: Image.Image, keep_transparency: bool = False) -> Image.Image:
    """Upright, opaque, and in sRGB or grey.

    `keep_transparency` is for a sheet of cards, whose cells each become opaque once they are cut out.
    """
    orientation, profile = load_and_read_orientation(image), image.info.get("icc_profile")
    if image.mode.startswith(("I", "F")):
        image = _eight_bits(image)
    alpha, mode = transparency_of(image), colour_mode(image)
    if image.mode != mode:
        image = image.convert(mode)
    if transform := _transform_to_srgb(profile, mode):
        image = transform.apply(image)
    elif mode == "CMYK":
        image = image.convert("RGB")
    if alpha and keep_transparency:
        image = Image.merge("RGBA", (*image.convert("RGB").split(), alpha))
    elif alpha:
        image = opaque(image, alpha)
    image = oriented(image, orientation)
    image.info = {}
    return image


# Transparency

# Of the shorter side. Transparency outside a rectangle with this inset and these corners is the card's outline.
_OUTLINE_INSET = 0.015
_OUTLINE_RADIUS = 0.15
_OPAQUE = 250  # of 255; some programs never quite reach that
_LEAST_SIDE_PX = 32


def _spread(image: Image.Image, known: Image.Image) -> Image.Image:
    """The picture with its `known` pixels spread over the others, by filling a copy of half the size first."""
    least, _ = known.getextrema()
    if least == 255 or image.size == (1, 1):
        return image
    weighted = image.copy()
    weighted.putalpha(known)
    half = weighted.reduce(2)  # a pixel counts by its opacity
    half_known = half.getchannel("A").point(lambda opacity: 255 if opacity else 0)
    filling = _spread(half.convert(image.mode), half_known).resize(image.size, Image.Resampling.BILINEAR)
    return Image.composite(image, filling, known)


def _outline_mask(size: tuple[int, int], fill: int | None) -> Image.Image:
    width, height = size
    inset, radius = round(_OUTLINE_INSET * min(size)), round(_OUTLINE_RADIUS * min(size))
    mask = Image.new("L", size)
    box = (inset, inset, width - 1 - inset, height - 1 - inset)
    ImageDraw.Draw(mask).rounded_rectangle(box, radius, fill=fill, outline=255)
    return mask


def opaque(image: Image.Image, alpha: Image.Image) -> Image.Image:
    """A card's round corners are filled from its art, and all else lies on white. `image` is RGB or grey."""
    on_white = Image.composite(image, Image.new(image.mode, image.size, "white"), alpha)
    clear = alpha.point(lambda opacity: 255 if opacity < _OPAQUE else 0)
    is_cut_out = ImageChops.darker(clear, _outline_mask(image.size, fill=None)).getbbox() is not None
    if is_cut_out or min(image.size) < _LEAST_SIDE_PX:
        return on_white
    outside_outline = ImageChops.subtract(clear, _outline_mask(image.size, fill=255))
    return _spread(on_white, ImageChops.invert(outside_outline))


# Colour spaces as ICC profiles
#
# The code numbers are those of ITU-T H.273, which PNG's cICP chunk and the nclx box of HEIC and AVIF share.

Chromaticity = tuple[float, float]
Curve = Callable[[float], float]
"""From a stored level to an amount of light, both from 0 to 1."""


class Primaries(NamedTuple):
    white: Chromaticity
    red: Chromaticity
    green: Chromaticity
    blue: Chromaticity


_D65 = (0.3127, 0.3290)
SRGB_PRIMARIES = Primaries(_D65, (0.640, 0.330), (0.300, 0.600), (0.150, 0.060))
_P3 = Primaries(_D65, (0.680, 0.320), (0.265, 0.690), (0.150, 0.060))
_NTSC = Primaries(_D65, (0.630, 0.340), (0.310, 0.595), (0.155, 0.070))
PRIMARIES_BY_CODE = {
    4: Primaries((0.310, 0.316), (0.670, 0.330), (0.210, 0.710), (0.140, 0.080)),  # NTSC of 1953
    5: SRGB_PRIMARIES._replace(green=(0.290, 0.600)),  # PAL
    6: _NTSC,
    7: _NTSC,
    9: Primaries(_D65, (0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),  # BT.2020
    11: _P3._replace(white=(0.314, 0.351)),  # cinema
    12: _P3,  # Display P3
}

_HDR_WHITE_NITS = 203  # of a white sheet of paper, by ITU-R BT.2408
_HIGHLIGHTS_FROM = 0.8  # of white. Brighter light in an HDR picture is squeezed into the rest.


def srgb_curve(level: float) -> float:
    return level / 12.92 if level <= 0.04045 else math.pow((level + 0.055) / 1.055, 2.4)


@lru_cache(maxsize=16)  # the same gamma gives the same function, so that `icc_profile` knows it again
def gamma_curve(gamma: float) -> Curve:
    return lambda level: math.pow(level, gamma)


def _with_soft_highlights(light: float) -> float:
    if light <= _HIGHLIGHTS_FROM:
        return light
    room = 1 - _HIGHLIGHTS_FROM
    return _HIGHLIGHTS_FROM + room * math.tanh((light - _HIGHLIGHTS_FROM) / room)


def _pq_curve(level: float) -> float:
    """The formula and its constants are those of ITU-R BT.2100."""
    power = math.pow(level, 1 / 78.84375)
    nits = 10_000 * math.pow(max(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power), 1 / 0.1593017578125)
    return _with_soft_highlights(nits / _HDR_WHITE_NITS)


def _hlg_curve(level: float) -> float:
    """The formula and its constants are those of ITU-R BT.2100, for a screen of 1,000 nits."""
    scene = level**2 / 3 if level <= 0.5 else (math.exp((level - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return _with_soft_highlights(1000 * math.pow(scene, 1.2) / _HDR_WHITE_NITS)


# Any other code is sRGB, or a video curve that browsers show as sRGB.
CURVES_BY_CODE: dict[int, Curve] = {
    4: gamma_curve(2.2),
    5: gamma_curve(2.8),
    8: gamma_curve(1.0),
    16: _pq_curve,
    17: gamma_curve(2.6),
    18: _hlg_curve,
}

_D50_XYZ = (0.9642, 1.0, 0.8249)  # the white of every ICC profile
_BRADFORD = ((0.8951, 0.2664, -0.1614), (-0.7502, 1.7135, 0.0367), (0.0389, -0.0685, 1.0296))
_HEADER_BYTES, _TABLE_ROW_BYTES = 128, 12
_LEVELS = 256
_VIDEO_BLACK, _VIDEO_WHITE = 16, 235


def _colorants(primaries: Primaries) -> list[list[float]]:
    """XYZ of full red, green and blue, adapted to D50. Raises ValueError if they make no colour space."""
    import numpy as np

    white, *corners = (np.array([x, y, 1 - x - y]) for x, y in primaries)
    _, white_y = primaries.white
    with np.errstate(all="ignore"):
        white = white / white_y
        to_xyz = np.transpose(corners) * np.linalg.solve(np.transpose(corners), white)
        cones = np.array(_BRADFORD)
        adaptation = np.linalg.inv(cones) @ np.diag(cones @ _D50_XYZ / (cones @ white)) @ cones
        return [[float(part) for part in column] for column in (adaptation @ to_xyz).T]


def _fixed_point(numbers: Iterable[float]) -> bytes:
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def _xyz_tag(xyz: Sequence[float]) -> bytes:
    return b"XYZ \0\0\0\0" + _fixed_point(xyz)


def _curve_tag(curve: Curve, is_video_range: bool) -> bytes:
    black, white = (_VIDEO_BLACK, _VIDEO_WHITE) if is_video_range else (0, _LEVELS - 1)
    levels = (min(max((level - black) / (white - black), 0), 1) for level in range(_LEVELS))
    return b"curv\0\0\0\0" + struct.pack(f">I{_LEVELS}H", _LEVELS, *(round(65535 * curve(one)) for one in levels))


@lru_cache(maxsize=16)
def icc_profile(primaries: Primaries | None, curve: Curve, is_video_range: bool = False) -> bytes | None:
    """A profile of version 2, for grey if there are no primaries. None if the numbers make no colour space."""
    curve_tag = _curve_tag(curve, is_video_range)
    tags = {b"wtpt": _xyz_tag(_D50_XYZ)}
    if primaries is None:
        tags[b"kTRC"] = curve_tag
    else:
        try:
            tags |= zip((b"rXYZ", b"gXYZ", b"bXYZ"), map(_xyz_tag, _colorants(primaries)), strict=True)
        except (ValueError, OverflowError, struct.error):
            return None
        tags |= dict.fromkeys((b"rTRC", b"gTRC", b"bTRC"), curve_tag)

    table, end = struct.pack(">I", len(tags)), _HEADER_BYTES + 4 + _TABLE_ROW_BYTES * len(tags)
    for name, content in tags.items():
        table += struct.pack(">4sII", name, end, len(content))
        end += len(content)
    version, space = b"\x02\x10\0\0", b"GRAY" if primaries is None else b"RGB "
    header = struct.pack(">I4x4s4s4s4s12x4s28x", end, version, b"mntr", space, b"XYZ ", b"acsp")
    header += _fixed_point(_D50_XYZ)
    return header.ljust(_HEADER_BYTES, b"\0") + table + b"".join(tags.values())


# The colour tags of PNG, HEIC and AVIF

# Programs write a gamma of about 2.2 when they mean sRGB. Outside the wider range, the number is damaged.
_SRGB_GAMMAS = (2.1, 2.3)
_SANE_GAMMAS = (0.1, 10)
_SAME_CHROMATICITY = 0.002

_NCLX_BOX = re.compile(rb"\0\0\0\x13colrnclx(.{4})", re.DOTALL)


def _profile(image: Image.Image, primaries: Primaries, curve: Curve, is_video_range: bool = False) -> bytes | None:
    """None for sRGB."""
    if primaries == SRGB_PRIMARIES and curve is srgb_curve and not is_video_range:
        return None
    is_grey = image.mode != "P" and Image.getmodebase(image.mode) == "L"
    return icc_profile(None if is_grey else primaries, curve, is_video_range)


def _from_codes(image: Image.Image, primaries: int, transfer: int, is_video_range: bool = False) -> bytes | None:
    curve = CURVES_BY_CODE.get(transfer, srgb_curve)
    return _profile(image, PRIMARIES_BY_CODE.get(primaries, SRGB_PRIMARIES), curve, is_video_range)


def _is_within(number: float, ends: tuple[float, float]) -> bool:
    least, most = ends
    return least <= number <= most


def _png_curve(image: Image.Image) -> Curve:
    gamma = 1 / image.info["gamma"] if image.info.get("gamma") else 0
    return gamma_curve(gamma) if _is_within(gamma, _SANE_GAMMAS) and not _is_within(gamma, _SRGB_GAMMAS) else srgb_curve


def _png_primaries(image: Image.Image) -> Primaries:
    numbers = image.info.get("chromaticity", ())
    srgb_numbers = [number for point in SRGB_PRIMARIES for number in point]
    if len(numbers) != len(srgb_numbers):
        return SRGB_PRIMARIES
    if all(abs(one - other) <= _SAME_CHROMATICITY for one, other in zip(numbers, srgb_numbers, strict=True)):
        return SRGB_PRIMARIES
    return Primaries(*zip(numbers[::2], numbers[1::2], strict=True))


def png_profile(image: Image.Image, cicp: bytes | None) -> bytes | None:
    """The chunks count in the order that the PNG standard gives: cICP, iCCP, sRGB, then gAMA with cHRM."""
    if cicp and len(cicp) == 4:
        primaries, transfer, _, is_full_range = cicp
        return _from_codes(image, primaries, transfer, is_video_range=not is_full_range)
    if image.info.get("icc_profile"):
        return bytes(image.info["icc_profile"])
    if "srgb" in image.info:
        return None
    return _profile(image, _png_primaries(image), _png_curve(image))


def heif_profile(image: Image.Image, file_start: bytes) -> bytes | None:
    """For HEIC and AVIF, where an ICC profile counts before the nclx box. Pillow does not report an AVIF's box."""
    if image.info.get("icc_profile"):
        return bytes(image.info["icc_profile"])
    if nclx := image.info.get("nclx_profile"):
        return _from_codes(image, nclx["color_primaries"], nclx["transfer_characteristics"])
    if image.format == "AVIF" and (box := _NCLX_BOX.search(file_start)):
        return _from_codes(image, *struct.unpack(">HH", box[1]))
    return None

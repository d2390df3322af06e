"""Colour spaces that a file names by numbers, written as ICC profiles so that one converter serves all.

The code numbers are those of ITU-T H.273, which PNG's cICP chunk and the nclx box of HEIC and AVIF share.
"""

import math
import struct
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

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
    header = struct.pack(">I4x4s4s4s4s12x4s28x", end, version, b"mntr", space, b"XYZ ", b"acsp") + _fixed_point(
        _D50_XYZ
    )
    return header.ljust(_HEADER_BYTES, b"\0") + table + b"".join(tags.values())

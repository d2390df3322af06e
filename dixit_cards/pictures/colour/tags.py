"""The ways in which a file says what its colours mean, each turned into an ICC profile."""

import re
import struct

from PIL import Image

from dixit_cards.pictures.colour.spaces import (
    CURVES_BY_CODE,
    PRIMARIES_BY_CODE,
    SRGB_PRIMARIES,
    Curve,
    Primaries,
    gamma_curve,
    icc_profile,
    srgb_curve,
)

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

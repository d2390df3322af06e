"""A picture made ready for one side of a card, and that side as pixels."""

import statistics
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image, ImageDraw

from dixit_cards.geometry import Size
from dixit_cards.pictures.decoding import opened, reduced
from dixit_cards.pictures.orientation import turned
from dixit_cards.pictures.quality import is_sideways
from dixit_cards.printing.layout.fitting import CardSpec, Fitting, Patch, fit_picture

Colour = tuple[int, int, int]

_SAMPLE_PX = (200, 300)
_EDGE_SHARE = 0.015
_BORDER_SPREAD = 32
_BORDER_SHARE = 0.4


@dataclass(frozen=True, eq=False)
class Face:
    name: str
    path: Path
    orientation: int  # that makes the file upright
    quarter_turns: int  # that then lay it the card's way
    fitting: Fitting
    padding: Colour | None


def _edge_pixels(image: Image.Image, sides: bool) -> list[bytes]:
    """The red, green and blue of a thin band down both sides, or along both ends."""
    image = image if sides else turned(image, 1)
    depth = max(1, round(_EDGE_SHARE * min(image.size)))
    band = b"".join(image.crop((x, 0, x + depth, image.height)).tobytes() for x in (0, image.width - depth))
    return [band[channel::3] for channel in range(3)]


def _sample(face: Face) -> Image.Image:
    with opened(face.path) as stored:
        sample = reduced(stored, min(_SAMPLE_PX))
    sample.thumbnail(_SAMPLE_PX, Image.Resampling.LANCZOS)
    return sample


def _padded(face: Face) -> Face:
    image = turned(_sample(face), face.quarter_turns)
    padded, touching = (_edge_pixels(image, sides) for sides in (face.fitting.padded_sides, face.fitting.padded_ends))
    red, green, blue = colour = [statistics.median_low(levels) for levels in padded]
    # A picture with a border all round is continued by that border, not by a mirror image of what it frames.
    has_border = all(
        sum(abs(one - level) <= _BORDER_SPREAD for one in levels) > _BORDER_SHARE * len(levels)
        for levels, level in zip(touching, colour, strict=True)
    )
    fitting = replace(face.fitting, reflections=()) if has_border else face.fitting
    return replace(face, fitting=fitting, padding=(red, green, blue))


def make_face(name: str, path: Path, orientation: int, pixels: Size, spec: CardSpec, has_rim: bool) -> Face:
    """`pixels` is the upright picture's size. The file is decoded only if it needs padding."""
    turn = is_sideways(pixels, spec.size)
    face = Face(
        name, path, orientation, int(turn), fit_picture(pixels.swapped if turn else pixels, spec, has_rim), None
    )
    return _padded(face) if face.fitting.is_padded else face


def _paste(canvas: Image.Image, image: Image.Image, patch: Patch, spec: CardSpec) -> None:
    inked, picture = spec.inked, patch.picture
    scales = canvas.width / inked.width, canvas.height / inked.height
    box = [round((patch.window[side] - inked[side % 2]) * scales[side % 2]) for side in range(4)]
    if box[0] >= box[2] or box[1] >= box[3]:
        return
    xs = sorted(min(max((x - picture.left) / picture.width, 0), 1) * image.width for x in patch.window[::2])
    ys = sorted(min(max((y - picture.top) / picture.height, 0), 1) * image.height for y in patch.window[1::2])
    part = image.resize((box[2] - box[0], box[3] - box[1]), Image.Resampling.LANCZOS, (xs[0], ys[0], xs[1], ys[1]))
    if picture.width < 0:
        part = part.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    if picture.height < 0:
        part = part.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    canvas.paste(part, (box[0], box[1]))


def render(face: Face, spec: CardSpec, size_px: tuple[int, int]) -> Image.Image:
    """The card with its bleed."""
    with opened(face.path) as stored:
        image = turned(reduced(stored, max(size_px)), face.quarter_turns)
    canvas = Image.new("RGB", size_px, face.padding or "white")
    for patch in (*face.fitting.reflections, face.fitting.art):
        _paste(canvas, image, patch, spec)
    if spec.corner_mm:
        mask = Image.new("L", (2 * size_px[0], 2 * size_px[1]), 255)
        radius = spec.inked_corner_mm * mask.width / spec.inked.width
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), radius, fill=0)
        canvas.paste("white", mask=mask.reduce(2))
    return canvas

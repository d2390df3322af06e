"""Drawing on pages and photos, for the preview of an import and the sheet of `identify`."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw

BACKGROUND = "#3c4048"


def draw_outline(draw: ImageDraw.ImageDraw, corners: Sequence[tuple[float, float]], colour: str, line_px: int) -> None:
    """With a white rim, so that it shows on any picture."""
    ring = [*corners, *corners[:2]]  # past the first corner again, so that it is joined like the others
    draw.line(ring, "white", line_px + 2, joint="curve")
    draw.line(ring, colour, line_px, joint="curve")


def in_columns(images: Sequence[Image.Image], columns: int) -> Image.Image:
    """One picture of them all, row by row."""
    width, height = max(image.width for image in images), max(image.height for image in images)
    picture = Image.new("RGB", (columns * width, math.ceil(len(images) / columns) * height), BACKGROUND)
    for index, image in enumerate(images):
        row, column = divmod(index, columns)
        picture.paste(image, (column * width, row * height))
    return picture

"""Whether a picture's outermost edge is something else than its art: a scan's rim, or round corners."""

import statistics

from PIL import Image, ImageChops

from dixit_cards.pictures import turned

_DEPTH = 0.025  # of the shorter side: where the art is looked at
# In levels of 255. A rim of a fifth of a millimetre lightens a thumbnail's outermost pixel by more.
_SIDE_STEP, _CORNER_STEP = 14, 30


def has_rim(thumbnail: Image.Image) -> bool:
    depth = max(1, round(_DEPTH * min(thumbnail.size)))
    odd_corners = 0
    for quarter_turns in range(4):
        image = turned(thumbnail, quarter_turns)
        outer, inner = (image.crop((0, y, image.width, y + 1)) for y in (0, depth))
        if statistics.median_low(ImageChops.difference(outer, inner).convert("L").tobytes()) > _SIDE_STEP:
            return True
        corner, inside = (image.crop((at, at, at + 1, at + 1)) for at in (0, depth))
        odd_corners += max(ImageChops.difference(corner, inside).tobytes()) > _CORNER_STEP
    return odd_corners > 1

"""Whether a picture's outermost edge is something else than its art: a scan's rim, or round corners."""

from itertools import product

from PIL import Image, ImageChops

_DEPTH = 0.025  # of the shorter side: where the art is looked at
# In levels of 255. A rim of a fifth of a millimetre lightens a thumbnail's outermost pixel by more.
_SIDE_STEP, _CORNER_STEP = 14, 30


def has_rim(thumbnail: Image.Image) -> bool:
    width, height = thumbnail.size
    depth = min(max(1, round(_DEPTH * min(width, height))), width - 1, height - 1)
    # The outermost line and the art's, on each side.
    xs, ys = ([(0, depth), (side - 1, side - 1 - depth)] for side in (width, height))

    def step(outer: tuple[int, int, int, int], inner: tuple[int, int, int, int]) -> int:
        """The median, in whichever colour differs most."""
        gaps = ImageChops.difference(thumbnail.crop(outer), thumbnail.crop(inner)).tobytes()
        return max(sorted(gaps[band::3])[len(gaps) // 6] for band in range(3))

    sides = [step((x, 0, x + 1, height), (art, 0, art + 1, height)) for x, art in xs]
    sides += [step((0, y, width, y + 1), (0, art, width, art + 1)) for y, art in ys]
    corners = (step((x, y, x + 1, y + 1), (u, v, u + 1, v + 1)) for (x, u), (y, v) in product(xs, ys))
    return max(sides) > _SIDE_STEP or sum(corner > _CORNER_STEP for corner in corners) > 1

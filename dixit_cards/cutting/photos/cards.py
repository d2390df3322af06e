"""The pictures of the cards that the finder proposes."""

from collections.abc import Iterator

import cv2
import numpy as np
from PIL import Image

from dixit_cards.cutting.cuts import Cut, Page
from dixit_cards.cutting.found import Found, Remark, Yielded
from dixit_cards.cutting.photos import quads
from dixit_cards.cutting.photos.finder import propose
from dixit_cards.cutting.photos.quads import Array
from dixit_cards.geometry import Size

_MIRROR_DEPTH = 0.25  # a full mirror image would reach the frame inside a border, and show it as a speck


def _fill_corners(card: Array, radius_pixels: int) -> None:
    """Continue the art outwards over each round corner."""
    y, x = np.indices((radius_pixels, radius_pixels), dtype=np.float32) + 0.5 - radius_pixels
    distance = np.hypot(x, y)
    scale = np.minimum(1, (radius_pixels - _MIRROR_DEPTH * (distance - radius_pixels)) / distance)
    from_x, from_y = (radius_pixels - 0.5 + offsets * scale for offsets in (x, y))
    for flipped in (card, card[::-1], card[:, ::-1], card[::-1, ::-1]):
        corner = flipped[:radius_pixels, :radius_pixels]
        corner[:] = cv2.remap(corner.copy(), from_x, from_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def straightened(image: Image.Image, cut: Cut) -> Image.Image:
    assert cut.shape
    corners = np.array(cut.on(Size(*image.size)))
    width = 2 * round(float(np.sqrt(quads.area(corners) / cut.shape)) / 2)
    size = (width, round(width * cut.shape))
    picture = quads.straightened(np.asarray(image.convert("RGB")), corners, size, cv2.INTER_CUBIC)
    if cut.radius:
        _fill_corners(picture, round(cut.radius / 100 * min(size)))
    return Image.fromarray(picture)


def cut_scan(name: str, image: Image.Image, lossy: bool) -> Iterator[Yielded]:
    proposal = propose(Page(name), image)
    yield from (Remark(". ".join([doubt.cause, *doubt.ways]) + ".") for doubt in proposal.doubts)
    yield from map(Remark, proposal.warnings)
    yield from proposal.skipped
    for number, cut in enumerate(proposal.pages[0].cuts, 1):
        yield Found(f"{name}#{number}", straightened(image, cut), lossy, outline=tuple(cut.on(Size(*image.size))))

"""From the faces and the interest in a picture to its automatic crop. Pure geometry, in pixels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dixit_cards.cards import CARD_SIZE_MM, Crop, CropKind
from dixit_cards.geometry import Rect, Size, bounds
from dixit_cards.pictures.crops.windows import crop_window, per_cent_of

# A face below either size is a passer-by's.
_LEAST_OF_LARGEST_FACE = 0.4
_LEAST_OF_PICTURE = 0.025  # of its shorter side

# Round a face, as shares of its width and height: room for ears, hair and a cut that is slightly off.
_BESIDE_FACE, _ABOVE_FACE, _BELOW_FACE = 0.25, 0.4, 0.15
_LEAST_ROOM = 0.1
_FACES_FROM_TOP = 0.38  # of the card, as in a portrait

_PLACES_TRIED = 101  # one at each per cent
_EDGE_DISCOUNT = 0.3  # people aim their cameras, so interest at the picture's edge counts this much less


def _main_faces(faces: Sequence[Rect], pixels: Size) -> list[Rect]:
    largest = max((face.height for face in faces), default=0)
    least = max(_LEAST_OF_LARGEST_FACE * largest, _LEAST_OF_PICTURE * min(pixels))
    picture = Rect.at(0, 0, pixels)
    return [face for face in faces if face.height >= least and not face.overlap(picture).is_empty]


def _head(face: Rect) -> Rect:
    beside = _BESIDE_FACE * face.width
    above, below = _ABOVE_FACE * face.height, _BELOW_FACE * face.height
    return Rect(face.left - beside, face.top - above, face.right + beside, face.bottom + below)


def _close_round(face: Rect) -> Rect:
    return face.grown(_LEAST_ROOM * face.width)


def _part_to_keep(faces: Sequence[Rect], pixels: Size, window: Rect) -> Rect:
    """The heads, if they fit the window. A tight fit is better than blurred bands, and a lost face is worst."""
    picture = Rect.at(0, 0, pixels)
    heads, bare_faces = bounds(map(_head, faces)).overlap(picture), bounds(map(_close_round, faces)).overlap(picture)
    for part in (heads, bare_faces):
        if part.width <= window.width and part.height <= window.height:
            return part
    if len(faces) > 1:
        return heads
    return bare_faces.grown(-min(bare_faces.width, bare_faces.height) / 3)  # a close-up: only its middle can stay


def _crop_on_faces(faces: Sequence[Rect], pixels: Size, window: Rect) -> Crop:
    keep = _part_to_keep(faces, pixels, window)
    focus_x = (keep.left + keep.right) / 2
    focus_y = min((keep.top + keep.bottom) / 2 + (0.5 - _FACES_FROM_TOP) * window.height, pixels.height)
    left, right = (per_cent_of(x, pixels.width) for x in (keep.left, keep.right))
    top, bottom = (per_cent_of(y, pixels.height) for y in (keep.top, keep.bottom))
    focus = per_cent_of(focus_x, pixels.width), per_cent_of(focus_y, pixels.height)
    return Crop(CropKind.AUTO, *focus, keep=Rect(left, top, right, bottom))


def _best_middle(interest: NDArray[np.float64], window_share: float) -> float:
    """Along one axis, in per cent: the middle of the window that has the most interest near its middle."""
    if not interest.any():
        return 50
    cells = (np.arange(len(interest)) + 0.5) / len(interest)
    middles = np.linspace(0, 1, _PLACES_TRIED)
    from_middle = (cells - middles[:, np.newaxis]) / (window_share / 2)  # from -1 to 1 inside the window
    scores = np.clip(1 - from_middle**2, 0, None) @ interest
    scores *= 1 - _EDGE_DISCOUNT * (2 * middles - 1) ** 2
    return per_cent_of(float(middles[scores.argmax()]), 1)


def automatic_crop(pixels: Size, faces: Sequence[Rect], interest: NDArray[np.float64]) -> Crop:
    """Every face that matters stays on the card. Where there is none, the most interesting part does."""
    window = crop_window(Crop(CropKind.AUTO), pixels, CARD_SIZE_MM)
    if main_faces := _main_faces(faces, pixels):
        return _crop_on_faces(main_faces, pixels, window)
    focus_x = _best_middle(interest.sum(axis=0), window.width / pixels.width)
    focus_y = _best_middle(interest.sum(axis=1), window.height / pixels.height)
    return Crop(CropKind.AUTO, focus_x, focus_y)

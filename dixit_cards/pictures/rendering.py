"""From a card to the pixels that it shows. Every sheet, screen and bot gets them here, so they all agree.

All that is returned is upright and in sRGB, whatever the stored file's orientation and colours are.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from PIL import Image, ImageFilter, ImageOps

from dixit_cards.cards import CARD_SIZE_MM, Card, Picture
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Rect, Size
from dixit_cards.pictures.crops import crop_window, without_bleed
from dixit_cards.pictures.decoding import decode_region, opened, upright_size
from dixit_cards.pictures.formats import PictureError
from dixit_cards.pictures.rims import Rim, measure_rim

# Continuing a picture beyond its edges: mirrored for bleed, and blurred where it does not fill the card.

_BLURRED_PX = 96  # the blur is made at this size, on the card's longer side, and then enlarged
_BLUR_RADIUS_PX = 4
_EDGE_SHARE = 0.12  # of the picture, which is drawn out over the gap. More would bring ghosts of faces.


def _extended_down(image: Image.Image, above: int, below: int, edge_px: int | None) -> Image.Image:
    """With rows added that mirror the picture's own. If `edge_px` is given, only so many are used, stretched."""
    extended = Image.new("RGB", (image.width, above + image.height + below))
    extended.paste(image, (0, above))
    if above:
        rows = min(edge_px or above, image.height)
        strip = image.crop((0, 0, image.width, rows))
        extended.paste(ImageOps.flip(strip).resize((image.width, above)), (0, 0))
    if below:
        rows = min(edge_px or below, image.height)
        strip = image.crop((0, image.height - rows, image.width, image.height))
        extended.paste(ImageOps.flip(strip).resize((image.width, below)), (0, above + image.height))
    return extended


def _extended(image: Image.Image, size: tuple[int, int], at: tuple[int, int], edge_px: int | None) -> Image.Image:
    (width, height), (left, top) = size, at
    if height > image.height:
        image = _extended_down(image, top, height - top - image.height, edge_px)
    if width > image.width:
        on_its_side = image.transpose(Image.Transpose.TRANSPOSE)
        on_its_side = _extended_down(on_its_side, left, width - left - image.width, edge_px)
        image = on_its_side.transpose(Image.Transpose.TRANSPOSE)
    return image


def mirrored_out(image: Image.Image, size: tuple[int, int], at: tuple[int, int]) -> Image.Image:
    """A picture of `size` that has `image` with its top left corner `at`, and mirror images round it."""
    return _extended(image, size, at, None)


def blurred_out(image: Image.Image, size: tuple[int, int], at: tuple[int, int]) -> Image.Image:
    """A picture of `size` that has `image` with its top left corner `at`, and its edges' colours round it."""
    if image.size == size:
        return image
    scale = _BLURRED_PX / max(size)

    def scaled(lengths: tuple[int, int], least: int) -> tuple[int, int]:
        across, down = lengths
        return max(least, int(across * scale)), max(least, int(down * scale))

    small = image.resize(scaled(image.size, 1), Image.Resampling.BOX)
    small_left, small_top = scaled(at, 0)
    width, height = scaled(size, 1)
    small_size = (max(width, small_left + small.width), max(height, small_top + small.height))
    background = _extended(small, small_size, (small_left, small_top), max(1, round(_EDGE_SHARE * min(small.size))))
    background = background.filter(ImageFilter.GaussianBlur(_BLUR_RADIUS_PX)).resize(size, Image.Resampling.BICUBIC)
    background.paste(image, at)
    return background


# Pictures and cards

_HAIR_PX = 0.01  # lengths closer than this are the same


@contextmanager
def _stored(picture: Picture) -> Iterator[Image.Image]:
    try:
        with opened(picture.path) as image:
            yield image
    except (PictureError, FileNotFoundError):
        raise DixitError(f"{picture.path} is missing or damaged. `dixit verify` lists such pictures.") from None


def _picture_of(card: Card) -> Picture:
    if card.picture is None:
        raise DixitError(f"{card.id} has no picture.")
    return card.picture


def picture_size(picture: Picture) -> Size:
    """The upright size in pixels, read from the file's header."""
    with _stored(picture) as image:
        return Size(*upright_size(image))


def region_image(picture: Picture, region: Rect | None, size_px: tuple[int, int]) -> Image.Image:
    """A part of the upright picture, in pixels, scaled to `size_px`. None stands for all of it."""
    with _stored(picture) as image:
        return decode_region(image, region or Rect.at(0, 0, Size(*upright_size(image))), size_px)


@lru_cache(maxsize=4096)
def rim_of(picture: Picture) -> Rim | None:
    """What a scanner left round the art, if anything. Only a picture that import marked is looked at."""
    if not picture.has_rim or picture.bleed_mm:
        return None
    with _stored(picture) as image:
        return measure_rim(image)


def art_of(picture: Picture, pixels: Size, card_mm: Size = CARD_SIZE_MM) -> Rect:
    """The part of a picture that a crop may show: not its bleed, and not a scan's rim."""
    rim = rim_of(picture)
    return rim.art if rim else without_bleed(pixels, card_mm, picture.bleed_mm)


def card_window(card: Card, card_mm: Size = CARD_SIZE_MM) -> Rect:
    """What lies inside the cut, in pixels of the upright picture. With no crop, all of it but its bleed."""
    picture = _picture_of(card)
    pixels = picture_size(picture)
    if card.crop is None:
        return without_bleed(pixels, card_mm, picture.bleed_mm)
    return crop_window(card.crop, pixels, card_mm, art_of(picture, pixels, card_mm))


def _box_in(part: Rect, whole: Rect, size_px: tuple[int, int]) -> tuple[tuple[int, int], tuple[int, int]]:
    """The top left corner and the size of `part`, on a picture of `whole` that has `size_px`."""
    width, height = size_px
    across, down = width / whole.width, height / whole.height
    left = min(round((part.left - whole.left) * across), width - 1)
    top = min(round((part.top - whole.top) * down), height - 1)
    right, bottom = round((part.right - whole.left) * across), round((part.bottom - whole.top) * down)
    return (left, top), (max(1, right - left), max(1, bottom - top))


def cropped_image(card: Card, card_mm: Size, size_px: tuple[int, int], bleed_mm: float = 0) -> Image.Image:
    """A card that has a crop, with `bleed_mm` on every side. `size_px` includes the bleed.

    The bleed is the real picture beyond the crop, and a mirror image where the picture ends.
    """
    picture = _picture_of(card)
    pixels = picture_size(picture)
    art, window = art_of(picture, pixels, card_mm), card_window(card, card_mm)
    inked = window.grown(bleed_mm * window.width / card_mm.width)

    sharp = inked  # what is not left to the blurred extension
    if window.width > art.width + _HAIR_PX:
        sharp = sharp._replace(left=art.left, right=art.right)
    if window.height > art.height + _HAIR_PX:
        sharp = sharp._replace(top=art.top, bottom=art.bottom)
    real = sharp.overlap(Rect.at(0, 0, pixels) if picture.bleed_mm else art)

    sharp_at, sharp_size = _box_in(sharp, inked, size_px)
    real_at, real_size = _box_in(real, sharp, sharp_size)
    image = mirrored_out(region_image(picture, real, real_size), sharp_size, real_at)
    return blurred_out(image, size_px, sharp_at)


def card_image(card: Card, within: tuple[int, int] | None = None, card_mm: Size = CARD_SIZE_MM) -> Image.Image:
    """The card as it looks once it is cut. It is shrunk to fit `within`, if that is given, and never enlarged.

    A card with a crop has the shape of `card_mm`. One without has its picture's shape.
    """
    window = card_window(card, card_mm)
    scale = 1.0
    if within:
        most_width, most_height = within
        scale = min(scale, most_width / window.width, most_height / window.height)
    size_px = (max(1, round(window.width * scale)), max(1, round(window.height * scale)))
    if card.crop:
        return cropped_image(card, card_mm, size_px)
    return region_image(_picture_of(card), window, size_px)

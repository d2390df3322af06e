"""Continuing a picture beyond its edges: mirrored for bleed, and blurred where it does not fill the card."""

from PIL import Image, ImageFilter, ImageOps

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

"""Making a picture opaque. A card's round corners are filled from its art, and all else lies on white."""

from PIL import Image, ImageChops, ImageDraw

# Of the shorter side. Transparency outside a rectangle with this inset and these corners is the card's outline.
_OUTLINE_INSET = 0.015
_OUTLINE_RADIUS = 0.15
_OPAQUE = 250  # of 255; some programs never quite reach that
_LEAST_SIDE_PX = 32


def _spread(image: Image.Image, known: Image.Image) -> Image.Image:
    """The picture with its `known` pixels spread over the others, by filling a copy of half the size first."""
    least, _ = known.getextrema()
    if least == 255 or image.size == (1, 1):
        return image
    weighted = image.copy()
    weighted.putalpha(known)
    half = weighted.reduce(2)  # a pixel counts by its opacity
    half_known = half.getchannel("A").point(lambda opacity: 255 if opacity else 0)
    filling = _spread(half.convert(image.mode), half_known).resize(image.size, Image.Resampling.BILINEAR)
    return Image.composite(image, filling, known)


def _outline_mask(size: tuple[int, int], fill: int | None) -> Image.Image:
    width, height = size
    inset, radius = round(_OUTLINE_INSET * min(size)), round(_OUTLINE_RADIUS * min(size))
    mask = Image.new("L", size)
    box = (inset, inset, width - 1 - inset, height - 1 - inset)
    ImageDraw.Draw(mask).rounded_rectangle(box, radius, fill=fill, outline=255)
    return mask


def opaque(image: Image.Image, alpha: Image.Image) -> Image.Image:
    """`image` is RGB or grey."""
    on_white = Image.composite(image, Image.new(image.mode, image.size, "white"), alpha)
    clear = alpha.point(lambda opacity: 255 if opacity < _OPAQUE else 0)
    is_cut_out = ImageChops.darker(clear, _outline_mask(image.size, fill=None)).getbbox() is not None
    if is_cut_out or min(image.size) < _LEAST_SIDE_PX:
        return on_white
    outside_outline = ImageChops.subtract(clear, _outline_mask(image.size, fill=255))
    return _spread(on_white, ImageChops.invert(outside_outline))

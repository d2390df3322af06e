"""A face as pixels, for shops, Tabletop Simulator and previews.

Every export loads this module and few draw anything, so Pillow's drawing and fonts are loaded where they are used.
"""

from PIL import Image

from dixit_cards.geometry import Rect, Size
from dixit_cards.pictures.orientation import turned
from dixit_cards.pictures.showing import cropped_image, region_image
from dixit_cards.printing.faces.face import Face, picture_region
from dixit_cards.printing.layout.fitting import CardSpec, Patch
from dixit_cards.printing.layout.tags import TAG_INSET_MM, TAG_TEXT_MM, id_tag, longest_tag_mm

_SMOOTHING = 2  # round corners are drawn this many times larger, and shrunk
_GARAMOND_GROWTH = 1.15  # its letters are smaller than those of the PDF's Helvetica at the same size


def _in_pixels(part: Rect, drawn: Rect, canvas: Image.Image) -> tuple[int, int, int, int]:
    """The box of a part of the card, on a canvas that shows `drawn`."""
    left, top, right, bottom = map(round, part.mapped(drawn, Rect.at(0, 0, Size(*canvas.size))))
    return left, top, right, bottom


def art_image(face: Face, size_px: tuple[int, int]) -> Image.Image:
    """What is seen through the window of the face's art, laid the card's way."""
    spec, art = face.spec, face.fitting.art
    if face.card.crop:
        return cropped_image(face.card, spec.inside_border.size, size_px, 0 if spec.border_mm else spec.bleed_mm)
    region = picture_region(art.window, art, face.pixels, face.is_turned)
    width, height = size_px
    upright_px = (height, width) if face.is_turned else size_px
    return turned(region_image(face.picture, region, upright_px), face.quarter_turns)


def _reflected(art_pixels: Image.Image, art: Patch, reflection: Patch, size_px: tuple[int, int]) -> Image.Image:
    whole = Rect.at(0, 0, Size(*art_pixels.size))
    source = reflection.window.mapped(reflection.picture, art.picture).mapped(art.window, whole)
    left, right = sorted(min(max(x, 0), whole.right) for x in (source.left, source.right))
    top, bottom = sorted(min(max(y, 0), whole.bottom) for y in (source.top, source.bottom))
    part = art_pixels.resize(size_px, Image.Resampling.LANCZOS, (left, top, right, bottom))
    if reflection.picture.width < 0:
        part = part.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    if reflection.picture.height < 0:
        part = part.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    return part


def render(face: Face, size_px: tuple[int, int]) -> Image.Image:
    """The face with its bleed and its border, and with square corners."""
    canvas = Image.new("RGB", size_px, face.ground or "white")
    left, top, right, bottom = _in_pixels(face.fitting.art.window, face.spec.inked, canvas)
    art_pixels = art_image(face, (max(1, right - left), max(1, bottom - top)))
    canvas.paste(art_pixels, (left, top))
    for reflection in face.fitting.reflections:
        left, top, right, bottom = _in_pixels(reflection.window, face.spec.inked, canvas)
        if right > left and bottom > top:
            part = _reflected(art_pixels, face.fitting.art, reflection, (right - left, bottom - top))
            canvas.paste(part, (left, top))
    return canvas


def cut_out(image: Image.Image, spec: CardSpec) -> Image.Image:
    """The cut card, from a picture of the card with its bleed."""
    return image.crop(spec.cut.mapped(spec.inked, Rect.at(0, 0, Size(*image.size))))


def round_corners(image: Image.Image, radius_px: float) -> None:
    """Paint white what round corners leave off."""
    from PIL import ImageDraw

    outside = Image.new("L", (_SMOOTHING * image.width, _SMOOTHING * image.height), 255)
    box = (0, 0, outside.width - 1, outside.height - 1)
    ImageDraw.Draw(outside).rounded_rectangle(box, _SMOOTHING * radius_px, fill=0)
    image.paste("white", mask=outside.reduce(_SMOOTHING))


def draw_id(image: Image.Image, card_id: str, spec: CardSpec) -> None:
    from PIL import ImageDraw

    from dixit_cards.printing.lettering import draw_centred, shortened_id, text_width

    per_mm = image.width / spec.inked.width
    size_px = max(1, round(_GARAMOND_GROWTH * TAG_TEXT_MM * per_mm))
    words = shortened_id(card_id, size_px, longest_tag_mm(spec) * per_mm)
    left, top, right, bottom = _in_pixels(id_tag(spec, text_width(words, size_px) / per_mm), spec.inked, image)
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((left, top, right, bottom), TAG_INSET_MM * per_mm, "white")
    draw_centred(draw, words, (left + right) / 2, bottom - TAG_INSET_MM * per_mm, size_px, "black")


def render_finished(face: Face, size_px: tuple[int, int], with_id: bool = False) -> Image.Image:
    """The face as it is printed."""
    image = render(face, size_px)
    if with_id:
        draw_id(image, face.card.id, face.spec)
    if face.spec.corner_mm:
        round_corners(image, face.spec.inked_corner_mm * image.width / face.spec.inked.width)
    return image

"""Each whole picture with the frame of what its card shows, under a grid from which to read `--focus`."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw

from dixit_cards.cards import Card, CropKind
from dixit_cards.geometry import Rect, Size
from dixit_cards.maintenance.crops import uncropped
from dixit_cards.pictures.fit import CardSpec
from dixit_cards.pictures.rendering import card_image, lay_face, whole_pixels
from dixit_cards.pictures.stored import held
from dixit_cards.proofs import is_pdf, save_proof
from dixit_cards.proofs.fonts import draw_text, text_width
from dixit_cards.proofs.marked_page import marked_page, page_side_px
from dixit_cards.workers import Progress, in_parallel

_LARGEST_PX = 900
_GRID_PER_CENT = range(10, 100, 10)
_FRAME_COLOUR = "#ffd23c"


def _draw_grid(image: Image.Image) -> None:
    """Each line is a dark one beside a light one, so that it shows on any picture."""
    draw, size_px = ImageDraw.Draw(image, "RGBA"), max(12, max(image.size) // 36)
    for per_cent in _GRID_PER_CENT:
        x, y = image.width * per_cent // 100, image.height * per_cent // 100
        for shift, colour in ((0, "#ffffff90"), (1, "#00000060")):
            draw.line((x + shift, 0, x + shift, image.height), colour)
            draw.line((0, y + shift, image.width, y + shift), colour)
        width = text_width(str(per_cent), size_px) + 4
        for left, top in ((x - width / 2, 0), (0, y - size_px / 2)):
            draw.rectangle((left, top, left + width, top + size_px), "#000000b0")
            draw_text(draw, str(per_cent), left + 2, top + 0.8 * size_px, size_px, "white")


def _as_flags(card: Card) -> str:
    if card.crop is None:
        return "no crop"
    if card.crop.kind is CropKind.WHOLE:
        return "--whole"
    return f"--focus {card.crop.focus_x:.0f},{card.crop.focus_y:.0f} --zoom {card.crop.zoom:g}"


def _framed(card: Card, spec: CardSpec, side_px: int) -> Image.Image:
    assert card.picture
    with held(card.picture) as stored:
        face = lay_face(stored, card, spec)
    size_px = whole_pixels(face.pixels.scaled(side_px / max(face.pixels)))
    picture = card_image(uncropped(card), size_px).resize(size_px)
    whole = Rect.at(0, 0, Size(*picture.size))
    left, top, right, bottom = map(round, face.view.mapped(Rect.at(0, 0, face.pixels), whole).overlap(whole))
    image = picture.point(lambda level: level * 0.55)
    image.paste(picture.crop((left, top, right, bottom)), (left, top))
    ImageDraw.Draw(image).rectangle((left, top, right, bottom), outline=_FRAME_COLOUR, width=max(2, side_px // 200))
    _draw_grid(image)
    return marked_page(f"{card.number}: {_as_flags(card)}", image, [])


def draw_frames(cards: Sequence[Card], spec: CardSpec, path: Path, progress: Progress) -> None:
    """The cards have pictures, and the path has been checked."""
    side_px = _LARGEST_PX if is_pdf(path) else min(_LARGEST_PX, page_side_px(len(cards)))
    save_proof(path, in_parallel(lambda card: _framed(card, spec, side_px), cards, progress, len(cards)))

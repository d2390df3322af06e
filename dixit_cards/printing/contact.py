"""A numbered contact sheet, from which people choose cards."""

import io
from collections.abc import Iterator, Sequence
from math import ceil, sqrt
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from dixit_cards.cards import Card
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import UsageError
from dixit_cards.pictures.showing import card_image
from dixit_cards.progress import Progress
from dixit_cards.storage.files import refuse_existing, write_atomic
from dixit_cards.text import listed
from dixit_cards.workers import in_parallel

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".pdf": "PDF"}
_CELL = (200, 300)
_SPACE, _CAPTION = 12, 30
_PER_PAGE = (7, 6)  # of a PDF
_FULL_SIZE_CARDS = 1200  # more are drawn smaller, to bound the memory


def _caption(card: Card, with_set: bool) -> str:
    from anyascii import anyascii

    return f"{anyascii(card.set_name)[:12]}/{card.number}" if with_set else str(card.number)


def _sheet(
    cards: Sequence[Card], tiles: Iterator[Image.Image], columns: int, cell: tuple[int, int], with_set: bool
) -> Image.Image:
    scale = cell[0] / _CELL[0]
    space, caption = round(_SPACE * scale), max(12, round(_CAPTION * scale))
    across, down = cell[0] + space, cell[1] + caption + space
    sheet = Image.new("RGB", (columns * across + space, ceil(len(cards) / columns) * down + space), "white")
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(round(caption * 0.75))
    for index, card in enumerate(cards):
        left, top = space + index % columns * across, space + index // columns * down
        sheet.paste(next(tiles), (left, top))
        draw.text((left + cell[0] // 2, top + cell[1] + caption // 2), _caption(card, with_set), "black", font, "mm")
    return sheet


def write_contact_sheet(deck: Deck, path: Path, overwrite: bool, progress: Progress) -> None:
    if (file_format := _FORMATS.get(path.suffix.lower())) is None:
        raise UsageError(f"--sheet takes a file that ends in {listed(_FORMATS, 'or')}, not {path}.")
    refuse_existing(path, overwrite)
    cards, scale = deck.cards, min(1, sqrt(_FULL_SIZE_CARDS / len(deck.cards)))
    cell = round(_CELL[0] * scale), round(_CELL[1] * scale)

    def tile(card: Card) -> Image.Image:
        if card.picture is None:
            return Image.new("RGB", cell, "gainsboro")
        return ImageOps.pad(card_image(card, cell), cell, color="whitesmoke")

    tiles = in_parallel(tile, cards, progress, len(cards))
    columns, each = ceil(sqrt(len(cards) * 1.7)), len(cards)
    if file_format == "PDF":
        columns, each = _PER_PAGE[0], _PER_PAGE[0] * _PER_PAGE[1]
    first, *others = (
        _sheet(cards[start : start + each], tiles, min(columns, len(cards)), cell, len(deck.sets) > 1)
        for start in range(0, len(cards), each)
    )
    pages = {"save_all": True, "append_images": others, "resolution": 190 * scale} if file_format == "PDF" else {}
    first.save(buffer := io.BytesIO(), file_format, quality=85, compress_level=3, **pages)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(path, buffer.getvalue())

"""Cards side by side, as large as the room allows, each over its captions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from typing import TYPE_CHECKING

from rich.text import Text

from dixit_cards.cards import Card
from dixit_cards.errors import DixitError
from dixit_cards.tables.terminal.graphics import Graphics
from dixit_cards.tables.wording import card_words
from dixit_cards.text import plain
from dixit_cards.workers import in_parallel

if TYPE_CHECKING:
    from PIL import Image

LEAST_ROWS = 4
_CARD_RATIO = 1.5
_BLANK = (70, 66, 90, 255)


@dataclass(frozen=True)
class Exhibit:
    card: Card
    number: int
    notes: tuple[Text, ...] = ()  # the first stands beside the number, and each other on a line of its own
    hints: bool = False  # name what a coarse picture shows

    @property
    def line(self) -> Text:
        """In words alone."""
        words = card_words(self.card)
        parts = [Text(plain(self.card.id)), *([Text(plain(f"({words})"), "dim")] if words else [])]
        return Text.assemble((f"{self.number:>3}  ", "bold"), Text("  ").join([*parts, *filter(None, self.notes)]))

    def captions(self, width: int) -> list[Text]:
        number = Text(f"{self.number} ", "bold")
        if self.notes and self.notes[0]:
            return [number + self.notes[0], *self.notes[1:]]
        name = self.card.tags[0] if self.card.tags and self.hints else ""
        if self.card.picture is None:
            set_name, _, own_number = self.card.id.rpartition("/")
            name = f"{set_name[: max(1, width - len(number) - len(own_number) - 1)]}/{own_number}"
        return [Text.assemble(number, (plain(name), "not bold")), *self.notes[1:]]


def arrange(count: int, width: int, height: int, caption_rows: int, cell_px: tuple[int, int]) -> tuple[int, int, int]:
    """Cards in a row, and the columns and rows of each.

    >>> arrange(12, 80, 19, 1, (1, 2))
    (6, 11, 8)
    """
    rows_per_column = _CARD_RATIO * cell_px[0] / cell_px[1]

    def sized(per_row: int) -> tuple[int, int, int]:
        rows = int(min(height // ceil(count / per_row) - caption_rows, (width // per_row - 1) * rows_per_column))
        return per_row, min(round(rows / rows_per_column), width // per_row - 1), rows

    return max((sized(ceil(count / lines)) for lines in range(1, count + 1)), key=lambda option: option[2])


@lru_cache(maxsize=64)
def _tile(card: Card, size: tuple[int, int]) -> "Image.Image":
    from PIL import Image, ImageOps

    from dixit_cards.pictures.showing import card_image

    try:
        if card.picture:
            return ImageOps.pad(card_image(card, size).convert("RGBA"), size, Image.Resampling.LANCZOS)
    except DixitError:
        pass  # it was whole at the deal; the game goes on without it
    return Image.new("RGBA", size, _BLANK)


def draw_gallery(graphics: Graphics, exhibits: Sequence[Exhibit], width: int, height: int) -> bool:
    """False, with nothing drawn, if the room is too small for pictures."""
    from PIL import Image

    cell_width, cell_height = cell_px = graphics.cell_px
    caption_rows = max(1, *(len(exhibit.notes) for exhibit in exhibits))
    per_row, columns, rows = arrange(len(exhibits), width, height, caption_rows, cell_px)
    if rows < LEAST_ROWS:
        return False
    size, pitch = (columns * cell_width, rows * cell_height), min(width // per_row, max(columns + 2, 16))
    tiles = list(in_parallel(lambda exhibit: _tile(exhibit.card, size), exhibits))
    for start in range(0, len(exhibits), per_row):
        row = exhibits[start : start + per_row]
        strip = Image.new("RGBA", (((len(row) - 1) * pitch + columns) * cell_width, size[1]))
        for index, tile in enumerate(tiles[start : start + per_row]):
            strip.paste(tile, (index * pitch * cell_width, 0))
        graphics.draw(strip)
        room = pitch - 1 if len(exhibits) > 1 else width
        captions = [exhibit.captions(room) for exhibit in row]
        for line in range(caption_rows):
            cells = [own[line].copy() if line < len(own) else Text() for own in captions]
            for cell in cells:
                cell.truncate(room, overflow="ellipsis", pad=True)
            graphics.console.print(Text(" ").join(cells), no_wrap=True)
    return True

"""Cards side by side, as large as the room allows, each over its captions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from dixit_cards.cards import CARD_SIZE_MM, Card
from dixit_cards.errors import DixitError
from dixit_cards.tables.language import ENGLISH, Language
from dixit_cards.tables.sentences.turn import card_word, card_words
from dixit_cards.tables.terminal.graphics import Graphics
from dixit_cards.text import plain
from dixit_cards.workers import in_parallel

if TYPE_CHECKING:
    from PIL import Image

_LEAST_ROWS = 4  # a smaller picture shows nothing
_GAP_COLUMNS = 2
_CAPTION_COLUMNS = 16  # small cards stand this far apart if there is room, so that their captions can be read
_BLANK = (70, 66, 90, 255)


@dataclass(frozen=True)
class Exhibit:
    card: Card
    number: int
    notes: tuple[Text, ...] = ()  # the first stands beside the number, and each other on a line of its own
    shows_tag: bool = False  # which helps to make out a coarse picture
    language: Language = ENGLISH

    @property
    def line(self) -> Text:
        """In words alone."""
        parts = [Text(plain(self.card.id))]
        if words := card_words(self.language, self.card):
            parts.append(Text(plain(f"({words})"), "dim"))
        parts += [note for note in self.notes if note]
        return Text.assemble((f"{self.number:>3}  ", "bold"), Text("  ").join(parts))

    def _label(self, width: int) -> str:
        if self.card.picture is None:
            # The set's name is cut short if need be, since the card's own number matters more.
            set_name, _, own_number = self.card.id.rpartition("/")
            return f"{set_name[: max(1, width - len(own_number) - 1)]}/{own_number}"
        if self.shows_tag and self.card.tags:
            return card_word(self.language, self.card.tags[0])
        return ""

    def captions(self, width: int) -> list[Text]:
        number = Text(f"{self.number} ", "bold")
        if self.notes and self.notes[0]:
            return [number + self.notes[0], *self.notes[1:]]
        return [Text.assemble(number, (plain(self._label(width - len(number))), "not bold")), *self.notes[1:]]


class GalleryShape(NamedTuple):
    """Columns and rows are those of the terminal."""

    per_line: int  # cards side by side
    card_columns: int
    card_rows: int
    pitch: int  # the columns from one card to the next

    @property
    def width(self) -> int:
        return self.per_line * self.pitch


def arrange(count: int, width: int, height: int, caption_rows: int, cell_px: tuple[int, int]) -> GalleryShape:
    """The one with the largest cards.

    >>> arrange(12, 80, 19, 1, (1, 2))
    GalleryShape(per_line=6, card_columns=11, card_rows=8, pitch=13)
    """
    cell_width, cell_height = cell_px
    rows_per_column = (CARD_SIZE_MM.height / cell_height) / (CARD_SIZE_MM.width / cell_width)

    def on_lines(lines: int) -> GalleryShape:
        per_line = ceil(count / lines)
        most_pitch = width // per_line
        most_rows = height // ceil(count / per_line) - caption_rows
        rows = int(min(most_rows, (most_pitch - 1) * rows_per_column))
        columns = min(round(rows / rows_per_column), most_pitch - 1)
        return GalleryShape(per_line, columns, rows, min(most_pitch, max(columns + _GAP_COLUMNS, _CAPTION_COLUMNS)))

    return max(map(on_lines, range(1, count + 1)), key=lambda arrangement: arrangement.card_rows)


def _caption_rows(exhibits: Sequence[Exhibit]) -> int:
    return max(1, *(len(exhibit.notes) for exhibit in exhibits))


def arrange_exhibits(graphics: Graphics, exhibits: Sequence[Exhibit], width: int, height: int) -> GalleryShape:
    return arrange(len(exhibits), width, height, _caption_rows(exhibits), graphics.cell_px)


@lru_cache(maxsize=64)
def _tile(card: Card, size_px: tuple[int, int]) -> "Image.Image":
    from PIL import Image, ImageOps

    from dixit_cards.pictures.showing import card_image

    try:
        if card.picture:
            return ImageOps.pad(card_image(card, size_px).convert("RGBA"), size_px, Image.Resampling.LANCZOS)
    except DixitError:
        pass  # it was whole at the deal; the game goes on without it
    return Image.new("RGBA", size_px, _BLANK)


def _print_captions(graphics: Graphics, exhibits: Sequence[Exhibit], columns: int, rows: int) -> None:
    captions = [exhibit.captions(columns) for exhibit in exhibits]
    for row in range(rows):
        cells = [own[row].copy() if row < len(own) else Text() for own in captions]
        for cell in cells:
            cell.truncate(columns, overflow="ellipsis", pad=True)
        graphics.console.print(Text(" ").join(cells), no_wrap=True)


def draw_gallery(graphics: Graphics, exhibits: Sequence[Exhibit], width: int, height: int) -> bool:
    """False, with nothing drawn, if the room is too small for pictures."""
    from PIL import Image

    arrangement = arrange_exhibits(graphics, exhibits, width, height)
    if arrangement.card_rows < _LEAST_ROWS:
        return False
    cell_width, cell_height = graphics.cell_px
    width_px, height_px = arrangement.card_columns * cell_width, arrangement.card_rows * cell_height
    pitch_px = arrangement.pitch * cell_width
    caption_columns = arrangement.pitch - 1 if len(exhibits) > 1 else width
    tiles = list(in_parallel(lambda exhibit: _tile(exhibit.card, (width_px, height_px)), exhibits))
    for start in range(0, len(exhibits), arrangement.per_line):
        line = slice(start, start + arrangement.per_line)
        strip = Image.new("RGBA", ((len(tiles[line]) - 1) * pitch_px + width_px, height_px))
        for index, tile in enumerate(tiles[line]):
            strip.paste(tile, (index * pitch_px, 0))
        graphics.draw(strip)
        _print_captions(graphics, exhibits[line], caption_columns, _caption_rows(exhibits))
    return True

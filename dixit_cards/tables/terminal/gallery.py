"""Cards in a terminal: side by side, as large as the room allows, each over its captions.

They are drawn by the terminal's own protocol where it has one, or else as coloured blocks. The picture libraries
load only when a picture is drawn, since `score` and `rules` use these screens too.
"""

import base64
import io
import logging
import os
import re
import struct
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from rich.console import Console
from rich.segment import Segment, Segments
from rich.text import Text

from dixit_cards.cards import CARD_SIZE_MM, Card
from dixit_cards.errors import DixitError
from dixit_cards.limits import MIB
from dixit_cards.tables.language import ENGLISH, Language
from dixit_cards.tables.sentences.turn import card_words
from dixit_cards.text import plain
from dixit_cards.workers import in_parallel

if TYPE_CHECKING:
    from PIL import Image

_LEAST_ROWS = 4  # a smaller picture shows nothing
_USUAL_ASPECT = CARD_SIZE_MM.width / CARD_SIZE_MM.height
_GAP_COLUMNS = 2
_CAPTION_COLUMNS = 16  # small cards stand this far apart if there is room, so that their captions can be read
_BLANK = (70, 66, 90, 255)

_USUAL_CELL_PX = (10, 20)
_BLOCK_CELL_PX = (8, 16)
_SIXEL_COLOURS = 128  # of the 256 allowed, which are slower to encode
_SIXEL_DEFINITION = re.compile(r"#(?P<register>\d+);2;\d+;\d+;\d+")
_KITTY_CHUNK = 4096
_ITERM_SEQUENCE_BYTES = MIB  # iTerm2 drops a longer escape sequence
_SAVE_CURSOR, _RESTORE_CURSOR = "\x1b7", "\x1b8"
_FORGET_KITTY_PICTURES = "\x1b_Ga=d,d=A,q=2\x1b\\"


class Protocol(StrEnum):
    AUTO = "auto"
    KITTY = "kitty"
    ITERM = "iterm"
    SIXEL = "sixel"
    BLOCKS = "blocks"
    TEXT = "text"


def _detected(console: Console) -> Protocol:
    environment = os.environ
    if console.no_color or console.color_system is None:
        return Protocol.TEXT
    if console.file is not sys.__stdout__ or environment.get("TERM", "").startswith(("tmux", "screen")):
        return Protocol.BLOCKS  # the library asks on standard output only, and a multiplexer hides the terminal
    if environment.get("TERM") in ("xterm-kitty", "xterm-ghostty"):
        return Protocol.KITTY
    if environment.get("TERM_PROGRAM") in ("iTerm.app", "WezTerm") or environment.get("LC_TERMINAL") == "iTerm2":
        return Protocol.ITERM
    from textual_image import renderable  # which asks the terminal what it can do

    known: dict[object, Protocol] = {renderable.SixelImage: Protocol.SIXEL, renderable.TGPImage: Protocol.KITTY}
    return known.get(renderable.Image, Protocol.BLOCKS)


def _is_classic_console() -> bool:
    """The fonts of Windows' own console window have no blocks but halves. Newer terminals name themselves."""
    return sys.platform == "win32" and os.environ.keys().isdisjoint({"WT_SESSION", "TERM_PROGRAM"})


def _sixel(console: Console, image: "Image.Image", columns: int, rows: int) -> Iterator[Segment]:
    """The library expects a colour to be selected by its definition. In xterm it is not, so each is selected again."""
    from textual_image.renderable import sixel

    for segment in console.render(sixel.Image(image, columns, rows, sixel.SixelOptions(_SIXEL_COLOURS))):
        yield segment._replace(text=_SIXEL_DEFINITION.sub(r"\g<0>#\g<register>", segment.text))


def _png(image: "Image.Image") -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def _placed(sequence: str, rows: int) -> str:
    """Terminals leave the cursor in different places after a picture, so it is saved, restored and moved down."""
    return _SAVE_CURSOR + sequence + _RESTORE_CURSOR + "\n" * rows


def _kitty(image: "Image.Image", columns: int, rows: int) -> str:
    """Placed directly. The library's way needs kitty 0.28, and older ones show it as rows of boxes."""
    data = base64.b64encode(_png(image)).decode()
    sequences = []
    for start in range(0, len(data), _KITTY_CHUNK):
        end = start + _KITTY_CHUNK
        placement = f"a=T,f=100,c={columns},r={rows},C=1," if start == 0 else ""
        more_follows = "1" if end < len(data) else "0"
        sequences.append(f"\x1b_G{placement}q=2,m={more_follows};{data[start:end]}\x1b\\")
    return _placed("".join(sequences), rows)


def _iterm(image: "Image.Image", columns: int, rows: int) -> str:
    """A picture that is too large for one sequence goes in bands of whole rows, which every version can show."""
    png = _png(image)
    settings = f"inline=1;size={len(png)};width={columns};height={rows};preserveAspectRatio=0"
    sequence = f"\x1b]1337;File={settings}:{base64.b64encode(png).decode()}\a"
    if len(sequence) < _ITERM_SEQUENCE_BYTES:
        return _placed(sequence, rows)
    if rows == 1:
        return _iterm(image.reduce(2), columns, rows)  # the terminal stretches it to its cells
    upper_rows = rows // 2
    cut_px = image.height * upper_rows // rows
    upper, lower = image.crop((0, 0, image.width, cut_px)), image.crop((0, cut_px, image.width, image.height))
    return _iterm(upper, columns, upper_rows) + _iterm(lower, columns, rows - upper_rows)


class Graphics:
    """Draws pictures on one terminal."""

    def __init__(self, console: Console, protocol: Protocol) -> None:
        logging.getLogger("textual_image").setLevel(logging.ERROR)  # it warns of terminals that do not answer
        self.console = console
        self.protocol = _detected(console) if protocol is Protocol.AUTO else protocol

    @property
    def cell_px(self) -> tuple[int, int]:
        """The width and height, in a picture's pixels, of one character's place."""
        if self.protocol is Protocol.BLOCKS:
            return _BLOCK_CELL_PX
        if sys.platform != "win32":
            import fcntl
            import termios

            with suppress(OSError):
                rows, columns, width, height = struct.unpack(
                    "4H", fcntl.ioctl(self.console.file, termios.TIOCGWINSZ, bytes(8))
                )
                if 0 < columns <= width and 0 < rows <= height:
                    return width // columns, height // rows
        return _USUAL_CELL_PX

    def draw(self, image: "Image.Image") -> None:
        """Draw an RGBA picture of whole cells, and leave the cursor under it."""
        columns, rows = (side // cell for side, cell in zip(image.size, self.cell_px, strict=True))
        if self.protocol is Protocol.BLOCKS:
            from dixit_cards.tables.terminal.blocks import block_lines

            has_256 = self.console.color_system == "256"
            self.console.print(Segments(block_lines(image, columns, rows, has_256, _is_classic_console())), end="")
        elif self.protocol is Protocol.SIXEL:
            self.console.print(Segments(_sixel(self.console, image, columns, rows)), end="")
        elif self.protocol is Protocol.KITTY:
            self.console.file.write(_kitty(image, columns, rows))
        else:
            self.console.file.write(_iterm(image, columns, rows))

    def forget(self) -> None:
        """Erasing text leaves kitty's pictures where they are."""
        if self.protocol is Protocol.KITTY:
            self.console.file.write(_FORGET_KITTY_PICTURES)


@dataclass(frozen=True)
class Exhibit:
    """A card as it is shown, with the number by which it is chosen."""

    card: Card
    number: int
    notes: tuple[Text, ...] = ()  # the first stands beside the number, and each other on a line of its own
    language: Language = ENGLISH

    @property
    def line(self) -> Text:
        """In words alone, where its picture cannot be shown."""
        parts = [Text(plain(self.card.id))]
        if words := card_words(self.language, self.card):
            parts.append(Text(plain(f"({words})"), "dim"))
        parts += [note for note in self.notes if note and note.plain != self.card.title]
        return Text.assemble((f"{self.number:>3}  ", "bold"), Text("  ").join(parts))

    def _label(self, width: int) -> str:
        if self.card.picture is None:
            # The set's name is cut short if need be, since the card's own number matters more.
            set_name, _, own_number = self.card.id.rpartition("/")
            return f"{set_name[: max(1, width - len(own_number) - 1)]}/{own_number}"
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


def arrange(
    count: int, width: int, height: int, caption_rows: int, cell_px: tuple[int, int], aspect: float
) -> GalleryShape:
    """The shape that gives the largest cards. `aspect` is a card's width over its height.

    >>> arrange(12, 80, 19, 1, (1, 2), 2 / 3)
    GalleryShape(per_line=6, card_columns=11, card_rows=8, pitch=13)
    """
    cell_width, cell_height = cell_px
    rows_per_column = cell_width / cell_height / aspect

    def on_lines(lines: int) -> GalleryShape:
        per_line = ceil(count / lines)
        most_pitch = width // per_line
        most_rows = height // ceil(count / per_line) - caption_rows
        rows = int(min(most_rows, (most_pitch - 1) * rows_per_column))
        columns = min(max(1, round(rows / rows_per_column)), most_pitch - 1)
        return GalleryShape(per_line, columns, rows, min(most_pitch, max(columns + _GAP_COLUMNS, _CAPTION_COLUMNS)))

    return max(map(on_lines, range(1, count + 1)), key=lambda arrangement: arrangement.card_rows)


def _caption_rows(exhibits: Sequence[Exhibit]) -> int:
    return max(1, *(len(exhibit.notes) for exhibit in exhibits))


def _aspect(card: Card) -> float:
    picture = card.picture
    return picture.width / picture.height if picture and picture.height and not card.crop else _USUAL_ASPECT


def arrange_exhibits(graphics: Graphics, exhibits: Sequence[Exhibit], width: int, height: int) -> GalleryShape:
    """Cards that are all narrower than usual, or all wider, get places of their own shape."""
    aspects = [_aspect(exhibit.card) for exhibit in exhibits]
    aspect = min(max(_USUAL_ASPECT, min(aspects)), max(aspects))
    return arrange(len(exhibits), width, height, _caption_rows(exhibits), graphics.cell_px, aspect)


@lru_cache(maxsize=64)
def _tile(card: Card, size_px: tuple[int, int]) -> "Image.Image":
    from PIL import Image, ImageOps

    from dixit_cards.pictures.rendering import card_image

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

"""Pictures in a terminal: by its own protocol where it has one, or else as coloured half blocks."""

import base64
import io
import logging
import os
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from typing import TYPE_CHECKING

from rich.color import Color
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

if TYPE_CHECKING:
    from PIL import Image

_USUAL_CELL_PX = (10, 20)
_SIXEL_COLOURS = 128  # of the 256 allowed, which are slower to encode
_KITTY_CHUNK = 4096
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


def _half_blocks(image: "Image.Image") -> Iterator[Segment]:
    data, stride = image.tobytes(), 4 * image.width

    def colour(at: int) -> Color | None:
        return Color.from_rgb(*data[at : at + 3]) if data[at + 3] else None

    for row in range(0, len(data), 2 * stride):
        for at in range(row, row + stride, 4):
            upper, lower = colour(at), colour(at + stride)
            yield (
                Segment("▀", Style.from_color(upper, lower))
                if upper
                else Segment("▄" if lower else " ", Style.from_color(lower))
            )
        yield Segment.line()


def _kitty(png: bytes, columns: int, rows: int) -> str:
    """Placed directly. The library's way needs kitty 0.28, and older ones show it as rows of boxes."""
    data = base64.b64encode(png).decode()
    return "".join(
        f"\x1b_G{f'a=T,f=100,c={columns},r={rows},C=1,' * (start == 0)}q=2,m={int(start + _KITTY_CHUNK < len(data))};"
        f"{data[start : start + _KITTY_CHUNK]}\x1b\\"
        for start in range(0, len(data), _KITTY_CHUNK)
    )


def _iterm(png: bytes, columns: int, rows: int) -> str:
    settings = f"inline=1;size={len(png)};width={columns};height={rows};preserveAspectRatio=0"
    return f"\x1b]1337;File={settings}:{base64.b64encode(png).decode()}\a"


class Graphics:
    def __init__(self, console: Console, protocol: Protocol) -> None:
        logging.getLogger("textual_image").setLevel(logging.ERROR)  # a terminal that keeps silent is no news
        self.console = console
        self.protocol = _detected(console) if protocol is Protocol.AUTO else protocol

    @property
    def cell_px(self) -> tuple[int, int]:
        """The pixels of a picture that one character's place shows."""
        if self.protocol is Protocol.BLOCKS:
            return 1, 2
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
            self.console.print(Segments(_half_blocks(image)), end="")
        elif self.protocol is Protocol.SIXEL:
            from textual_image.renderable import sixel

            self.console.print(sixel.Image(image, columns, rows, sixel.SixelOptions(_SIXEL_COLOURS)), end="")
        else:
            image.save(buffer := io.BytesIO(), "PNG", compress_level=1)
            sequence = (_kitty if self.protocol is Protocol.KITTY else _iterm)(buffer.getvalue(), columns, rows)
            self.console.file.write(f"\x1b7{sequence}\x1b8" + "\n" * rows)

    def forget(self) -> None:
        """Erasing text leaves kitty's pictures where they are."""
        if self.protocol is Protocol.KITTY:
            self.console.file.write(_FORGET_KITTY_PICTURES)

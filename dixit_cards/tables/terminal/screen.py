"""The keyboard and what stands before it: whole screens in a terminal, and plain lines in a pipe."""

import io
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from rich.console import Console
from rich.text import Text

from dixit_cards.tables.terminal.gallery import Exhibit, draw_gallery
from dixit_cards.tables.terminal.graphics import Graphics, Protocol
from dixit_cards.text import plain

_LONGEST_LINE = 20_000
_SECOND_ENTER_SECONDS = 0.25
_PROMPT_ROWS = 3  # two questions, and the line that Enter moves to
# Erasing from the top down never pushes lines into the scrollback, as clearing the screen can.
_ERASE = "\x1b[H\x1b[J"


class Leaving(Exception):
    """The people at the keyboard stop for now."""


def console_on(stream: TextIO) -> Console:
    is_terminal = stream.isatty()
    width = None if is_terminal else 100_000
    return Console(file=stream, force_terminal=is_terminal, width=width, markup=False, highlight=False, emoji=False)


class Lines:
    """One line after another. Nothing is hidden, so nobody is asked to look away."""

    hides = False

    def __init__(self, stream: TextIO) -> None:
        self.console = console_on(stream)
        if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.errors != "replace":
            sys.stdin.reconfigure(errors="replace")

    def show(self, head: Sequence[Text], exhibits: Sequence[Exhibit] = (), foot: Sequence[Text] = ()) -> None:
        self.say(Text(), *head, *(exhibit.line for exhibit in exhibits), *foot)

    def say(self, *lines: Text) -> None:
        self.console.print(Text("\n").join(lines))

    def ask(self, prompt: str) -> str:
        self.console.print(Text(plain(prompt), "bold"), end=" ")
        line = sys.stdin.readline(_LONGEST_LINE) if sys.stdin else ""
        rest = line
        while len(rest) == _LONGEST_LINE and not rest.endswith("\n"):
            rest = sys.stdin.readline(_LONGEST_LINE)
        if not line or not sys.stdin.isatty():
            self.console.print()
        if not line:
            raise Leaving
        return line.strip().lstrip("\ufeff")

    def pause(self, prompt: str) -> None:
        """Nothing is about to be erased, so there is nothing to wait for."""

    def blank(self) -> None:
        """Before a hand-over."""

    def rows_for(self, lines: Sequence[Text]) -> int:
        return sum(len(line.wrap(self.console, self.console.width)) or 1 for line in lines)

    @property
    def height(self) -> int:
        return sys.maxsize


class Screens(Lines):
    """Each showing replaces the last, on a screen that has no scrollback."""

    hides = True

    def __init__(self, stream: TextIO, protocol: Protocol) -> None:
        super().__init__(stream)
        self.graphics = Graphics(self.console, protocol)

    @property
    def height(self) -> int:
        return self.console.height - _PROMPT_ROWS

    def erase(self) -> None:
        self.graphics.forget()
        self.console.file.write(_ERASE)
        self.console.file.flush()

    def show(self, head: Sequence[Text], exhibits: Sequence[Exhibit] = (), foot: Sequence[Text] = ()) -> None:
        self.erase()
        self.say(*head)
        room = self.height - self.rows_for([*head, *foot])
        pictured = self.graphics.protocol is not Protocol.TEXT and any(exhibit.card.picture for exhibit in exhibits)
        if not (pictured and draw_gallery(self.graphics, exhibits, self.console.width, room)):
            for exhibit in exhibits:
                self.console.print(exhibit.line, no_wrap=True, overflow="ellipsis")
        if foot:
            self.say(*foot)

    def blank(self) -> None:
        """Drop what is typed meanwhile: a second Enter must not answer the hand-over and show the next hand."""
        self.erase()
        time.sleep(_SECOND_ENTER_SECONDS)
        if sys.platform == "win32":
            import msvcrt

            while msvcrt.kbhit():
                msvcrt.getwch()
        else:
            import termios

            termios.tcflush(sys.stdin, termios.TCIFLUSH)

    def pause(self, prompt: str) -> None:
        if self.ask(prompt).lower() in ("q", "quit"):
            raise Leaving


@contextmanager
def open_screen(stream: TextIO, protocol: Protocol) -> Iterator[Lines]:
    lines = Lines(stream)
    if not (stream.isatty() and sys.stdin.isatty()) or lines.console.is_dumb_terminal:
        yield lines
        return
    screens = Screens(stream, protocol)
    # Ctrl-Z and a polite kill act as Ctrl-C does, or they would leave a hand on the screen.
    stops = [getattr(signal, name) for name in ("SIGTERM", "SIGTSTP") if hasattr(signal, name)]
    handlers = {number: signal.signal(number, signal.default_int_handler) for number in stops}
    screens.console.set_alt_screen(True)
    try:
        yield screens
    finally:
        screens.erase()
        screens.console.set_alt_screen(False)
        for number, handler in handlers.items():
            signal.signal(number, handler)

"""Showing text and cards, and reading answers: whole screens in a terminal, and plain lines in a pipe."""

import io
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from rich.console import Console
from rich.control import Control
from rich.text import Text

from dixit_cards.errors import DixitError
from dixit_cards.tables.language import Language
from dixit_cards.tables.sentences.notices import error_text
from dixit_cards.tables.terminal.gallery import Exhibit, Graphics, Protocol, arrange_exhibits, draw_gallery
from dixit_cards.text import plain

QUIT_WORDS = ("q", "quit")
SEPARATOR = " · "  # between short labels, which get a line each in a narrow column

_LONGEST_LINE = 20_000  # the rest of a longer answer is dropped
_PIPE_COLUMNS = 100_000  # so that no line wraps
_SECOND_ENTER_SECONDS = 0.25
_PROMPT_ROWS = 2  # the question, and the line that Enter moves to
_WRAP_LOSS_COLUMNS = 12  # at the end of a line, where the next word did not fit
_SIDE_TEXT_COLUMNS = 32  # the least in which text beside the cards reads well
_SIDE_TEXT_GAIN = 1.15  # text moves beside the cards only if that makes them so much taller
# Erasing from the top down never pushes lines into the scrollback, as clearing the screen can.
_ERASE = "\x1b[H\x1b[J"


class Leaving(Exception):
    """The people at the keyboard stop for now."""


def console_on(stream: TextIO) -> Console:
    is_terminal = stream.isatty()
    width = None if is_terminal else _PIPE_COLUMNS
    return Console(file=stream, force_terminal=is_terminal, width=width, markup=False, highlight=False, emoji=False)


class Lines:
    """One line after another. Nothing is hidden, so nobody is asked to look away."""

    hides = False
    hint_if_coarse = ""  # shown once, with the first cards that are drawn in blocks

    def __init__(self, stream: TextIO, language: Language) -> None:
        self.language = language
        self.console = console_on(stream)
        if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.errors != "replace":
            sys.stdin.reconfigure(errors="replace")

    def show(
        self,
        head: Sequence[Text],
        exhibits: Sequence[Exhibit] = (),
        foot: Sequence[Text] = (),
        text_may_stand_beside: bool = False,
    ) -> None:
        self.say(Text(), *head, *(exhibit.line for exhibit in exhibits), *foot)

    def clipped(self, text: Text, rows: int = 1) -> Text:
        """Cut short where long text would push the cards off the screen."""
        return text

    def complain(self, fault: str | DixitError) -> None:
        sentence = fault if isinstance(fault, str) else error_text(self.language, fault)
        self.say(Text(plain(sentence), "red"))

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

    def __init__(self, stream: TextIO, language: Language, protocol: Protocol) -> None:
        super().__init__(stream, language)
        self.graphics = Graphics(self.console, protocol)

    @property
    def height(self) -> int:
        return self.console.height - _PROMPT_ROWS

    def erase(self) -> None:
        self.graphics.forget()
        self.console.file.write(_ERASE)
        self.console.file.flush()

    def clipped(self, text: Text, rows: int = 1) -> Text:
        text = text.copy()
        text.truncate(rows * self.console.width - (rows - 1) * _WRAP_LOSS_COLUMNS, overflow="ellipsis")
        return text

    def _show_with_text_beside(self, exhibits: Sequence[Exhibit], head: Sequence[Text], foot: Sequence[Text]) -> bool:
        """In a wide window, two lines of cards can take the whole height. False if that would gain little."""
        width, cards_width = self.console.width, self.console.width - _SIDE_TEXT_COLUMNS
        usual = arrange_exhibits(self.graphics, exhibits, width, self.height - self.rows_for([*head, *foot]))
        tall = arrange_exhibits(self.graphics, exhibits, cards_width, self.height)
        if tall.card_rows < _SIDE_TEXT_GAIN * usual.card_rows:
            return False
        text_column = tall.width + 1
        labels = [label for text in (*head, Text(), *foot) for label in text.split(SEPARATOR, allow_blank=True)]
        lines = [line for label in labels for line in label.wrap(self.console, width - text_column - 1)]
        if len(lines) > self.height or not draw_gallery(self.graphics, exhibits, cards_width, self.height):
            return False
        for row, line in enumerate(lines):
            self.console.control(Control.move_to(text_column, row))
            self.console.print(line, end="", no_wrap=True)
        self.console.control(Control.move_to(0, self.height))
        return True

    def show(
        self,
        head: Sequence[Text],
        exhibits: Sequence[Exhibit] = (),
        foot: Sequence[Text] = (),
        text_may_stand_beside: bool = False,
    ) -> None:
        self.erase()
        pictured = self.graphics.protocol is not Protocol.TEXT and any(exhibit.card.picture for exhibit in exhibits)
        if pictured and self.hint_if_coarse and self.graphics.protocol is Protocol.BLOCKS:
            foot, self.hint_if_coarse = [*foot, Text(self.hint_if_coarse, "dim")], ""
        if pictured and text_may_stand_beside and self._show_with_text_beside(exhibits, head, foot):
            return
        self.say(*head)
        room = self.height - self.rows_for([*head, *foot])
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
        if self.ask(prompt).lower() in QUIT_WORDS:
            raise Leaving


@contextmanager
def open_screen(stream: TextIO, language: Language, protocol: Protocol) -> Iterator[Lines]:
    lines = Lines(stream, language)
    if not (stream.isatty() and sys.stdin.isatty()) or lines.console.is_dumb_terminal:
        yield lines
        return
    screens = Screens(stream, language, protocol)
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

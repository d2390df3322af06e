"""Running the command line in a pseudo-terminal, and reading its screen."""

import os
import signal
import sys
import unicodedata

import pyte
import pytest
from PIL import Image

from tests.support.samples import DIXIT

pexpect = pytest.importorskip("pexpect")

# A question is the only bold text after which the cursor waits, one space on.
PROMPT = r"\x1b\[1m[^\r\n\x1b]{5,}[:?\]]\x1b\[0m $"


def _heed_ctrl_c():
    """Tests that a shell runs in the background would pass on that Ctrl-C is ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Terminal:
    """It keeps all that scrolls away, as a terminal without a second screen would."""

    def __init__(self, *arguments, answer=None, size=(80, 24), **environment):
        if sys.platform == "win32":
            pytest.skip("Windows has no pseudo-terminal that pexpect can drive")
        columns, rows = size
        self.screen, self.raw = pyte.HistoryScreen(columns, rows, history=1000), ""
        self.stream = pyte.Stream(self.screen)
        base = {key: value for key, value in os.environ.items() if "TERM" not in key}
        environment = {**base, "TERM": "tmux-256color", "COLORTERM": "truecolor", **environment}
        self.child = pexpect.spawn(
            DIXIT[0],
            [*DIXIT[1:], *map(str, arguments)],
            env=environment,
            encoding="utf-8",
            dimensions=(rows, columns),
            preexec_fn=_heed_ctrl_c,
        )
        self.child.delaybeforesend = None
        if answer:
            self.child.send(answer)  # ahead of the question, since the program waits only a tenth of a second for it
        self.read()

    def read(self):
        self.ended = self.child.expect([PROMPT, pexpect.EOF], timeout=60, searchwindowsize=300)
        self.last = self.child.before + ("" if self.ended else self.child.after)
        self.raw += self.last
        self.stream.feed(self.last)
        return self.text

    def type(self, line):
        self.child.sendline(line)
        return self.read()

    @property
    def text(self):
        return "\n".join(self.screen.display)

    @property
    def prompt(self):
        return self.screen.display[self.screen.cursor.y].strip()


def _ink_boxes(sign):
    """In a character of 8 x 16 pixels. They are read from the sign's name in Unicode."""
    name = unicodedata.name(sign)
    if name.startswith("QUADRANT"):
        corners = [(0 if "LEFT" in part else 4, 0 if "UPPER" in part else 8) for part in name.split(" AND ")]
        return [(x, y, x + 4, y + 8) for x, y in corners]
    side, *amount, _ = name.split()
    parts = {"ONE": 1, "THREE": 3, "FIVE": 5, "SEVEN": 7, "HALF": 1}[amount[0]]
    eighths = parts * {"EIGHTH": 1, "QUARTER": 2, "HALF": 4}[amount[-1].removesuffix("S")]
    boxes = {"UPPER": (0, 0, 8, 2 * eighths), "LOWER": (0, 16 - 2 * eighths, 8, 16), "LEFT": (0, 0, eighths, 16)}
    return [boxes[side]]


def painted(screen):
    """What the block characters on a screen look like."""
    image = Image.new("RGBA", (8 * screen.columns, 16 * screen.lines))
    for y, line in screen.buffer.items():
        for x, cell in line.items():
            if "▀" <= cell.data <= "▟":
                character = Image.new("RGBA", (8, 16), f"#{cell.bg}")
                for box in _ink_boxes(cell.data):
                    character.paste(f"#{cell.fg}", box)
                image.paste(character, (8 * x, 16 * y))
    return image.crop(image.getbbox()).convert("RGB")

"""Running the command line in a pseudo-terminal, and reading its screen."""

import os
import signal
import sys

import pyte
import pytest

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
            self.child.expect_exact("\x1b[c")
            self.child.send(answer)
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

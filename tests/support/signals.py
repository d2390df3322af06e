"""Pressing Ctrl-C in another process, on any system."""

import signal
import sys
from pathlib import Path

from tests.support.samples import DIXIT

# A shell's background job ignores Ctrl-C, and so would each process that its tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Windows sends Ctrl-C only to all the processes of a console. So there, the process raises it once a file in the
# test's home appears. In a virtual environment, the process that the test started is the parent of the real one.
_WATCHING = """
import contextlib, itertools, os, pathlib, signal, threading, time
from dixit_cards.cli import main
def watch():
    orders = [pathlib.Path.home() / f"interrupt-{pid}" for pid in (os.getpid(), os.getppid())]
    for order in itertools.cycle(orders):
        with contextlib.suppress(OSError):
            order.unlink()  # since a later process may get the same number
            break
        time.sleep(0.03)
    signal.raise_signal(signal.SIGINT)
threading.Thread(target=watch, daemon=True).start()
main()
"""
INTERRUPTIBLE = [sys.executable, "-c", _WATCHING] if sys.platform == "win32" else DIXIT


def interrupt(process):
    """The process must have been started with INTERRUPTIBLE."""
    if sys.platform == "win32":
        (Path.home() / f"interrupt-{process.pid}").touch()
    else:
        process.send_signal(signal.SIGINT)

"""Running the real command, and killing it for real."""

import signal
import subprocess
import sys

# The real command, killed for real just before its Nth step that changes what is where on the disk.
KILLED_AT_STEP = """
import os, signal, sys
from dixit_cards.cli import main
left = int(sys.argv[1])
def watch(event, arguments):
    global left
    if event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir") and (left := left - 1) == 0:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(watch)
main(sys.argv[2:])
"""


def killed_at(step, *arguments):
    done = subprocess.run([sys.executable, "-B", "-c", KILLED_AT_STEP, str(step), *arguments], capture_output=True)
    assert done.returncode in (0, -signal.SIGKILL), done.stderr
    return bool(done.returncode)

"""Running the real command, and killing it for real."""

import os
import signal
import subprocess
import sys
import traceback
import warnings

import pytest

# The real command, killed for real just before its Nth step that changes what is where on the disk.
KILLED_AT_STEP = """
import os, signal, sys
from dixit_cards.cli import main
left = int(sys.argv[1])
def watch(event, arguments):
    global left
    if event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir") and (left := left - 1) == 0:
        os.kill(os.getpid(), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
sys.addaudithook(watch)
main(sys.argv[2:])
"""


def killed_at(step, *arguments):
    done = subprocess.run([sys.executable, "-B", "-c", KILLED_AT_STEP, str(step), *arguments], capture_output=True)
    assert done.returncode in (0, signal.SIGTERM if os.name == "nt" else -signal.SIGKILL), done.stderr
    return bool(done.returncode)


def _changes_the_disk(event, arguments):
    if event == "open":
        return bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))
    return event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.truncate")


def fork_killed_at(step, function):
    """As `killed_at`, for a function in a forked process: far quicker, so every opening for writing counts too."""
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # about forking beside threads
        child = os.fork()
    if child:
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status != 0
    steps = []

    def watch(event, arguments):
        if _changes_the_disk(event, arguments):
            steps.append(event)
            if len(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.dont_write_bytecode = True
        sys.addaudithook(watch)
        function()
    except SystemExit as ended:
        os._exit(ended.code or 0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)

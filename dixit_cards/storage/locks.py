"""Keeping a file for one process during a whole sitting, such as a game.

The lock is on a hidden file beside it, because the file itself is replaced whenever it is written atomically.
The system frees the lock if the process is killed, and the next claim takes over the hidden file.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from dixit_cards.errors import DixitError


class InUseError(DixitError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is being played by another dixit. Stop that one first.")


def _lock_path(path: Path) -> Path:
    target = path.resolve()  # every link to the file leads to one lock
    return target.with_name(f".{target.name}.lock")


@contextmanager
def _claim_with_filelock(path: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(_lock_path(path), thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InUseError(path) from None
    try:
        yield
    finally:
        lock.release()


if sys.platform != "win32":
    import fcntl

    @contextmanager
    def _claim_with_flock(path: Path) -> Iterator[None]:
        lock_path = _lock_path(path)
        while True:
            with lock_path.open("ab") as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise InUseError(path) from None
                if os.fstat(lock.fileno()).st_nlink == 0:
                    continue  # the last holder removed this lock file just after it was opened here
                try:
                    yield
                finally:
                    with suppress(OSError):
                        lock_path.unlink()
                return


def claim(path: Path) -> AbstractContextManager[None]:
    """Hold `path`, which need not exist yet, or raise InUseError at once if another process does."""
    if sys.platform == "win32":
        return _claim_with_filelock(path)
    # Importing filelock takes as long as a whole game of bots, so it is kept for where flock is missing.
    return _claim_with_flock(path)

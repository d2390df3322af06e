"""Keeping a folder or a file for one process at a time.

Each lock is on a hidden file. The system frees it if the process is killed, and the next one takes that file over.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from dixit_cards.errors import DixitError


class InUseError(DixitError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is being played by another dixit. Stop that one first.")


@contextmanager
def _locked(lock_file: Path, path: Path, wait: bool) -> Iterator[None]:
    from filelock import FileLock, Timeout  # slow to load, and commands that only read need no lock

    lock = FileLock(lock_file, thread_local=False)
    try:
        lock.acquire(blocking=wait)
    except Timeout:
        raise InUseError(path) from None
    except OSError as error:
        error.filename = str(path)
        raise
    try:
        yield
    finally:
        # Leave no file behind. A waiting filelock notices that it is gone. On Windows, filelock removes it itself.
        with suppress(OSError):
            lock_file.unlink()
        lock.release()


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Wait until no other process holds the folder. It is made if need be, and removed again if it stays empty."""
    new_folders = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        with ExitStack() as held:
            while True:
                folder.mkdir(parents=True, exist_ok=True)
                with suppress(FileNotFoundError):  # the last holder has just removed the empty folder
                    held.enter_context(_locked(folder / ".dixit-lock", folder, wait=True))
                    break
            yield
    finally:
        with suppress(OSError):
            for path in new_folders:
                path.rmdir()


@contextmanager
def claim(path: Path) -> Iterator[None]:
    """Hold a file for a whole sitting, or raise InUseError at once if another process does. It need not exist yet."""
    target = path.resolve()  # every link to the file leads to one lock
    # The lock is beside the file, because the file itself is replaced whenever it is written atomically.
    with _locked(target.with_name(f".{target.name}.lock"), path, wait=False):
        yield

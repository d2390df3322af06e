"""The one cache: what is slow to work out again, with a file or folder for each key.

A key is text that names all that the result depends on, such as a picture's checksum, so no entry goes stale.
Any entry may be deleted or damaged, and the cache may be read-only. That costs only time.
"""

import atexit
import hashlib
import os
import shutil
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

from dixit_cards import PROGRAM, __version__
from dixit_cards.limits import GIB, MIB

MOST_BYTES = GIB  # past this, the entries that were used longest ago are deleted
_TRIM_EVERY_BYTES = 64 * MIB  # trimming looks at every entry, so it is not done after each one
_CHECKSUM_BYTES = 4

_bytes_until_trim = 0  # so each process trims when it first writes
_folders_in_use: set[Path] = set()  # this process still reads from them, so it never trims them


def cache_folder() -> Path:
    return platformdirs.user_cache_path(PROGRAM, appauthor=False)


def _path(kind: str, key: str) -> Path:
    return cache_folder().joinpath(kind, hashlib.sha256(key.encode(errors="backslashreplace")).hexdigest())


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)


def _mark_as_used(path: Path) -> None:
    with suppress(OSError):
        os.utime(path)


def read(kind: str, key: str) -> bytes | None:
    """None if the entry is missing or damaged. `kind` names a folder of the cache, such as "fingerprints"."""
    path = _path(kind, key)
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    if not content or checksum != _checksum(content):
        return None
    _mark_as_used(path)
    return content


def write(kind: str, key: str, content: bytes) -> None:
    """`content` is not empty. The write need not be atomic, since half an entry fails its checksum."""
    global _bytes_until_trim
    path = _path(kind, key)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_checksum(content) + content)
    _bytes_until_trim -= len(content)
    if _bytes_until_trim < 0:
        _bytes_until_trim = _TRIM_EVERY_BYTES
        _trim()


def kept(kind: str, key: str, make: Callable[[], bytes]) -> bytes:
    """What `make` gives. Each version of the program makes it once, since another may make it differently."""
    key = f"{__version__} {key}"
    if (content := read(kind, key)) is None:
        write(kind, key, content := make())
    return content


def folder(kind: str, key: str, make: Callable[[Path], object], is_whole: Callable[[Path], bool]) -> Path:
    """An entry of several files, which lasts as long as this process. `make` creates it at the path that it gets."""
    path = _path(kind, key)
    _folders_in_use.add(path)
    if not is_whole(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                make(draft := Path(scratch, path.name))
                if not is_whole(path):  # another process may have been quicker
                    shutil.rmtree(path, ignore_errors=True)
                    draft.rename(path)
        except OSError:
            path = Path(tempfile.mkdtemp(), path.name)
            atexit.register(shutil.rmtree, path.parent, ignore_errors=True)
            make(path)
        _trim()
    _mark_as_used(path)
    return path


def _listed(folder: Path | str) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        return list(entries)
    return []


def _bytes_in(entry: os.DirEntry[str]) -> int:
    return sum(map(_bytes_in, _listed(entry.path))) if entry.is_dir(follow_symlinks=False) else entry.stat().st_size


def _trim() -> None:
    entries = []
    for kind in _listed(cache_folder()):
        for entry in _listed(kind.path):
            with suppress(OSError):  # another process is trimming too
                entries.append((entry.stat().st_mtime_ns, _bytes_in(entry), entry.path))
    total_bytes = 0
    for _, size, name in sorted(entries, reverse=True):
        total_bytes += size
        if total_bytes > MOST_BYTES and (path := Path(name)) not in _folders_in_use:
            with suppress(OSError):
                if path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink()

"""Reading and writing files so that a crash or a full disk loses nothing."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import BinaryIO

import platformdirs

from dixit_cards import PROGRAM
from dixit_cards.errors import DixitError
from dixit_cards.limits import MIB
from dixit_cards.storage import cache

DRAFT_PATTERN = ".????????????.tmp"  # the file that `atomic_writer` leaves behind if it is killed

# In Windows' notation: nothing is inherited, and the system, administrators and the file's owner have full access.
_OWNER_ONLY = "D:P(A;;FA;;;SY)(A;;FA;;;BA)(A;;FA;;;S-1-3-4)"
_SDDL_REVISION = 1
_DACL_SECURITY_INFORMATION = 4
_DOS_END_OF_FILE = b"\x1a"
_TYPED_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def user_config() -> Path:
    """The folder for this program's settings."""
    return platformdirs.user_config_path(PROGRAM, appauthor=False)


def _create_private(path: Path) -> None:
    """An empty file that other users cannot read. Windows ignores the mode, and goes by a list of who has access."""
    path.touch(0o600, exist_ok=False)
    if sys.platform == "win32":
        import ctypes

        security, descriptor = ctypes.windll.advapi32, ctypes.c_void_p()
        parse = security.ConvertStringSecurityDescriptorToSecurityDescriptorW
        if not parse(_OWNER_ONLY, _SDDL_REVISION, ctypes.byref(descriptor), None):
            raise ctypes.WinError()
        # As with a mode, this does nothing on a disk that keeps no permissions.
        security.SetFileSecurityW(str(path), _DACL_SECURITY_INFORMATION, descriptor)
        ctypes.windll.kernel32.LocalFree(descriptor)


@contextmanager
def atomic_writer(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on disk."""
    target = path.resolve()  # write through a link, so that it stays one
    draft = target.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        if private:
            _create_private(draft)
        else:
            draft.touch(exist_ok=False)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def write_atomic(path: Path, content: bytes, private: bool = False) -> None:
    with atomic_writer(path, private) as file:
        file.write(content)


def write_new(path: Path, content: bytes) -> None:
    """Write a file of a staging folder, where nobody looks before it is moved."""
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def copy_durably(path: Path, copy: Path) -> None:
    """Copy a file, a link or a whole folder to a free path, and wait until it is on the disk."""
    if path.is_symlink():
        copy.symlink_to(path.readlink())
        return
    if path.is_dir():
        copy.mkdir()
        for child in path.iterdir():
            copy_durably(child, copy / child.name)
    else:
        with path.open("rb") as source, copy.open("xb") as file:
            shutil.copyfileobj(source, file)
            file.flush()
            os.fsync(file.fileno())
    with suppress(OSError):  # some disks keep no permissions
        shutil.copystat(path, copy)


def hide_from_git(folder: Path, pattern: str = "*") -> None:
    """A library may lie in any repository. What the folder's .gitignore says already stays."""
    path, line = folder / ".gitignore", pattern.encode()
    content = path.read_bytes() if path.exists() else b""
    if line not in content.splitlines():
        ends_a_line = content[-1:] in (b"", b"\n")
        with path.open("ab") as file:
            file.write(line + b"\n" if ends_a_line else b"\n" + line + b"\n")


def files_in(path: Path) -> list[Path]:
    """Every file under a folder, or the file itself."""
    return sorted(filter(Path.is_file, path.rglob("*") if path.is_dir() else [path]))


@contextmanager
def staging_folder(locked: Path) -> Iterator[Path]:
    """An empty folder on the same disk, from which finished work is moved into place. Hold the lock first."""
    staging = locked / ".dixit-staging"
    shutil.rmtree(staging, ignore_errors=True)  # left by a process that was killed
    staging.mkdir()
    try:
        yield staging
    except OSError as error:
        error.filename = error.filename or str(locked)
        raise
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def refuse_existing(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise DixitError(f"{path} is a folder. Name a file.")
    if path.exists() and not overwrite:
        raise DixitError(f"{path} exists already. Name another file, or add --force to replace it.")


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_limited(path: Path, most_bytes: int) -> bytes:
    if path.is_dir():
        raise DixitError(f"{path} is a folder. Name a file in it.")
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
    except FileNotFoundError:
        raise DixitError(f"{path}: no such file. Check the path.") from None
    if len(content) > most_bytes:
        raise DixitError(f"{path} is larger than the limit of {most_bytes // MIB} MiB. Is it the right file?")
    return content


def _encoding_of(content: bytes, path: Path, refused: tuple[str, ...]) -> bytes:
    import chardet

    ranked = chardet.detect_all(
        content,
        ignore_threshold=True,
        include_encodings=(*_TYPED_ENCODINGS, *refused),
        max_bytes=len(content) + 1,
        compat_names=False,
        no_match_encoding=None,
    )
    likeliest = [found["encoding"] for found in ranked if found["confidence"] >= ranked[0]["confidence"]]
    for encoding in likeliest:
        if encoding is None:
            raise DixitError(f"{path} is not a text file. Save it as plain text in UTF-8.")
        if encoding not in refused:
            return encoding.encode()
    raise DixitError(f"{path} is in an old encoding, so its letters could be misread. Save it again, in UTF-8.")


def decode_typed(content: bytes, path: Path, refused: tuple[str, ...] = ()) -> str:
    """Text as editors save it: UTF-8, UTF-16 or Windows-1252, with any line ending.

    It is an error if one of the `refused` encodings is likelier.
    """
    content = content.removesuffix(_DOS_END_OF_FILE)
    # chardet takes a tenth of a second to load its models, so it is asked only once about the same bytes.
    key = f"{refused} {hashlib.sha256(content).hexdigest()}"
    encoding = cache.kept("encodings", key, lambda: _encoding_of(content, path, refused))
    return content.decode(encoding.decode(), "replace").replace("\r\n", "\n").replace("\r", "\n")


def refuse_git_conflict(text: str, path: Path) -> None:
    if conflict := re.search("^<{7}( |$)", text, re.MULTILINE):
        line = text.count("\n", 0, conflict.start()) + 1
        raise DixitError(
            f"{path}:{line}: git has marked a conflict between two versions of this file. "
            "Keep the lines of one, and delete the lines that start with <<<<<<<, ======= and >>>>>>>."
        )


def inside(folder: Path, relative: str) -> Path | None:
    """The path that a stored file names, or None if it or a link on the way leads out of `folder`."""
    named = PurePosixPath(relative.replace("\\", "/"))
    may_name_a_drive = ":" in relative
    if not named.parts or named.is_absolute() or ".." in named.parts or may_name_a_drive or "\0" in relative:
        return None
    path = folder.joinpath(named)
    if len(named.parts) == 1 and not path.is_symlink():
        return path  # the usual case, which needs no slow look at the links on the way
    return path if Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)) else None

"""Zip and tar archives. Members are unpacked under random names, so that none can reach outside."""

import errno
import lzma
import os
import posixpath
import re
import shutil
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from dixit_cards import limits
from dixit_cards.cutting.found import Skipped, Why
from dixit_cards.errors import DixitError
from dixit_cards.text import fold, natural_key

# File names as other systems leave them: their encodings, their order and their clutter.

_SYSTEM_NAMES = ("__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "@eadir")
_BACK = re.compile("(card-?)?back")

# Windows names files in a zip by the code page of its language, and does not say which.
_NAME_ENCODINGS = ("ascii", "utf-8", "cp437", "cp850", "cp1252", "cp866", "cp932", "gb18030")


def decode_names(names: Sequence[str | bytes]) -> list[str]:
    r"""Those that are still bytes are taken to share one encoding. The more there are, the surer the guess.

    >>> decode_names([b"r\x88ve.jpg"]), decode_names([b"\xe9t\xe9.jpg"]), decode_names([b"\xaa\xae\xe2.jpg"])
    (['rêve.jpg'], ['été.jpg'], ['кот.jpg'])
    """
    if all(isinstance(name, str) for name in names):
        return list(map(str, names))
    import chardet  # slow to load

    sample = b"/".join(name for name in names if isinstance(name, bytes))
    found = chardet.detect(sample, include_encodings=_NAME_ENCODINGS, max_bytes=len(sample) + 1)
    encoding = found["encoding"] or "utf-8"  # chardet names none for control characters
    return [name.decode(encoding, "replace") if isinstance(name, bytes) else name for name in names]


def is_system_clutter(name: str) -> bool:
    parts = (part for part in name.split("/") if part not in (".", ".."))
    return any(part.startswith(".") or part.lower() in _SYSTEM_NAMES for part in parts)


def is_back(name: str) -> bool:
    return bool(_BACK.fullmatch(fold(PurePosixPath(name).stem)))


def path_order(name: str) -> list[object]:
    """Natural order, folder by folder. A file's ending counts last, so card.png comes before card 2.jpg."""
    path = PurePosixPath(name)
    return [natural_key(part) for part in (*path.parts[:-1], path.stem, path.suffix)]


# Zip and tar archives. Members are unpacked under random names, so that none can reach outside.

HEAD_BYTES = 512

_ZIP = re.compile(rb"PK(\x03\x04|\x05\x06)")
_TAR = re.compile(rb"\x1f\x8b|BZh[1-9]|\xfd7zXZ|.{257}ustar", re.DOTALL)
_BROKEN = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, ValueError, OSError)
_UTF8_FLAG, _PASSWORD_FLAG = 0x800, 0x1
_UNIX_MODE_SHIFT = 16  # a zip keeps a file's mode in the upper half of its attributes

Listing = list[tuple[str, Path] | Skipped]
"""The name and the file of everything in a folder or archive, or the reason why it is not read."""


@dataclass(frozen=True)
class _Member:
    raw_name: str | bytes  # bytes if the archive does not say its encoding
    size: int
    open: Callable[[], IO[bytes] | None] | None = None  # None for a link or a device
    same_as: "_Member | None" = None  # the member that a hard link repeats


def is_archive(head: bytes) -> bool:
    return bool(_ZIP.match(head) or _TAR.match(head))


def _is_fault_of_the_disk(error: Exception) -> bool:
    """A damaged archive can ask for a place before the start of its file, which the system calls invalid."""
    return isinstance(error, OSError) and error.errno not in (None, errno.EINVAL)


def _open_in_zip(archive: zipfile.ZipFile, info: zipfile.ZipInfo, shift: int) -> IO[bytes]:
    """If bytes are missing in the middle, the library looks for every member `shift` bytes from where it was.

    That is right for the members after the gap. Those before it are still in their old places.
    """
    try:
        return archive.open(info)
    except (zipfile.BadZipFile, OSError):
        if not shift:
            raise
    unshifted = zipfile.ZipInfo(info.orig_filename)
    for field in ("compress_type", "compress_size", "file_size", "flag_bits", "CRC"):
        setattr(unshifted, field, getattr(info, field))
    unshifted.header_offset = info.header_offset - shift
    return archive.open(unshifted)


def _zip_members(path: Path, archive: zipfile.ZipFile) -> Iterator[_Member]:
    shift = min((info.header_offset for info in archive.infolist()), default=0)  # the first member belongs at 0
    for info in archive.infolist():
        if info.flag_bits & _PASSWORD_FLAG:
            raise DixitError(f"{path} has a password. Unpack it yourself, and import the folder.")
        if info.filename.endswith(("/", "\\")):
            continue
        # Python reads a name of unknown encoding as code page 437, so encoding it again gives back its bytes.
        has_unicode_field = info.filename != info.orig_filename.replace(os.sep, "/")
        is_unicode = info.flag_bits & _UTF8_FLAG or has_unicode_field
        raw_name = info.filename if is_unicode else info.filename.encode("cp437")
        if stat.S_ISLNK(info.external_attr >> _UNIX_MODE_SHIFT):
            yield _Member(raw_name, info.file_size)
        else:
            yield _Member(raw_name, info.file_size, partial(_open_in_zip, archive, info, shift))


def _tar_members(archive: tarfile.TarFile) -> Iterator[_Member]:
    files: dict[str, _Member] = {}
    for info in archive:
        raw_name = info.name.encode("utf-8", "surrogateescape")
        if info.isreg():
            member = _Member(raw_name, info.size, partial(archive.extractfile, info))
            files[posixpath.normpath(info.name)] = member
            yield member
        elif info.islnk() and (target := files.get(posixpath.normpath(info.linkname))):
            yield _Member(raw_name, target.size, target.open, same_as=target)
        elif not info.isdir():
            yield _Member(raw_name, info.size)
    # The library takes a header that is cut short for the end. A true end is a block of zeros.
    archive.fileobj.seek(archive.offset)
    if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError


class Unpacker:
    """Unpacks the archives of one import, and holds them all to one limit."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.total_bytes = 0
        self._files: dict[_Member, Path] = {}

    def _within_limits(self, path: Path, members: Iterator[_Member]) -> list[_Member]:
        """The declared sizes can be trusted, since neither library reads more of a member than that."""
        kept: list[_Member] = []
        for member in members:
            kept.append(member)
            self.total_bytes += member.size
            if self.total_bytes > limits.ARCHIVE_BYTES:
                most = limits.ARCHIVE_BYTES // 2**30
                raise DixitError(f"{path} unpacks to more than the limit of {most} GiB. Import a part of it.")
            if len(kept) > limits.FILES_PER_SOURCE:
                raise DixitError(f"{path} holds more than the limit of {limits.FILES_PER_SOURCE:,} files.")
        return kept

    def _unpacked(self, name: str, member: _Member, wanted: Callable[[bytes], bool]) -> tuple[str, Path] | Skipped:
        if is_system_clutter(name):
            return Skipped(name, "a hidden or system file", Why.CLUTTER)
        if member.same_as in self._files:
            return name, self._files[member.same_as]
        try:
            source = member.open() if member.open else None
            if source is None:
                return Skipped(name, "a link or a device, which is not followed")
            handle, target = tempfile.mkstemp(dir=self.scratch)
            with source, os.fdopen(handle, "wb") as file:
                file.write(head := source.read(HEAD_BYTES))
                if wanted(head):
                    shutil.copyfileobj(source, file)
        except NotImplementedError:
            return Skipped(name, "packed in a way that is not supported; unpack the archive yourself", Why.BAD)
        except _BROKEN as error:
            if _is_fault_of_the_disk(error):
                raise
            return Skipped(name, "damaged in the archive", Why.BAD)
        self._files[member] = Path(target)
        return name, Path(target)

    def unpack(self, path: Path, wanted: Callable[[bytes], bool]) -> Listing:
        """Each member's name and file. Of one that is not `wanted`, only the head is unpacked."""
        with path.open("rb") as file:
            is_zip = _ZIP.match(file.read(4))
        try:
            with zipfile.ZipFile(path) if is_zip else tarfile.open(path, encoding="utf-8") as archive:
                listing = _zip_members(path, archive) if isinstance(archive, zipfile.ZipFile) else _tar_members(archive)
                members = self._within_limits(path, listing)
                names = (name.replace("\\", "/") for name in decode_names([one.raw_name for one in members]))
                return [
                    self._unpacked(name.removeprefix("./"), member, wanted)
                    for name, member in zip(names, members, strict=True)
                ]
        except (*_BROKEN, NotImplementedError) as error:
            if _is_fault_of_the_disk(error):
                raise
            return [Skipped("", "a damaged or unfinished archive", Why.BAD)]

"""Zip and tar archives. Members are unpacked under numbers, so no name or link of theirs is ever a path."""

import lzma
import os
import re
import shutil
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from dixit_cards import limits
from dixit_cards.errors import DixitError
from dixit_cards.intake.found import Skipped, Why
from dixit_cards.intake.sources.filenames import decode_names, is_system_clutter

HEAD_BYTES = 512

_ZIP = re.compile(rb"PK(\x03\x04|\x05\x06)")
_TAR = re.compile(rb"\x1f\x8b|BZh[1-9]|\xfd7zXZ|.{257}ustar", re.DOTALL)
_BROKEN = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, ValueError, OSError)
_UTF8_FLAG, _PASSWORD_FLAG = 0x800, 0x1


@dataclass(frozen=True)
class _Member:
    raw_name: bytes
    size: int
    open: Callable[[], IO[bytes] | None] | None  # None for a link or a device


def is_archive(head: bytes) -> bool:
    return bool(_ZIP.match(head) or _TAR.match(head))


def _zip_members(path: Path, archive: zipfile.ZipFile) -> Iterator[_Member]:
    for info in archive.infolist():
        if info.flag_bits & _PASSWORD_FLAG:
            raise DixitError(f"{path} has a password. Unpack it yourself, and import the folder.")
        if not info.filename.endswith(("/", "\\")):
            # Python reads a name without the flag as code page 437, which can be undone.
            is_known = info.flag_bits & _UTF8_FLAG or info.filename != info.orig_filename.replace(os.sep, "/")
            is_link = stat.S_ISLNK(info.external_attr >> 16)
            raw_name = info.filename.encode("utf-8" if is_known else "cp437")
            yield _Member(raw_name, info.file_size, None if is_link else partial(archive.open, info))


def _tar_members(archive: tarfile.TarFile) -> Iterator[_Member]:
    for info in archive:
        if not info.isdir():
            raw_name = info.name.encode("utf-8", "surrogateescape")
            yield _Member(raw_name, info.size, partial(archive.extractfile, info) if info.isreg() else None)
    # The library takes a header that is cut short for the end.
    archive.fileobj.seek(archive.offset)
    if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError


class Unpacker:
    """Unpacks the archives of one import, and holds them all to one limit."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.total_bytes = 0

    def _within_limits(self, path: Path, members: Iterator[_Member]) -> list[_Member]:
        """Both libraries read no more of a member than the size that it declares, so those sizes are enough."""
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
            if isinstance(error, OSError) and error.errno:
                raise  # the disk's fault, not the archive's
            return Skipped(name, "damaged in the archive", Why.BAD)
        return name, Path(target)

    def unpack(self, path: Path, wanted: Callable[[bytes], bool]) -> list[tuple[str, Path] | Skipped]:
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
            if isinstance(error, OSError) and error.errno:
                raise
            return [Skipped("", "a damaged or unfinished archive", Why.BAD)]

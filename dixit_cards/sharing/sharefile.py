"""The share file: a zip of a small library, and an index with the checksum of each of its files.

It comes from somebody else, so only files that the index names are unpacked, and each is checked.
"""

import errno
import hashlib
import json
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from dixit_cards import limits
from dixit_cards.decks import manifest
from dixit_cards.decks.deck import Deck
from dixit_cards.decks.manifest import read_manifest
from dixit_cards.decks.resolver import Resolver, resolve
from dixit_cards.errors import DixitError
from dixit_cards.library.location import RECIPE_SUFFIXES
from dixit_cards.library.setfile import pictures_of
from dixit_cards.library.store import Library, valid_name
from dixit_cards.pictures.formats import faulty_cards
from dixit_cards.storage import cache, jsonfile, yamlfile
from dixit_cards.storage.files import inside, sha256_of
from dixit_cards.storage.nodes import NewerFormatError
from dixit_cards.text import fold, quoted, shell_word

FORMAT = "dixit-share/2"
INDEX_NAME = "dixit-share.json"

BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, NotImplementedError, RuntimeError)
_FAULTS_OF_THE_FILE = (None, errno.EINVAL, errno.EEXIST)  # bad data, an offset before its start, a name twice
_CHUNK_BYTES = limits.MIB
_HEAD_BYTES = 128  # the index comes first, so its name stands here even in a file that is cut short

Folder = Path | zipfile.Path


@dataclass(frozen=True)
class Shared:
    """A share file, unpacked."""

    library: Library
    deck: Deck


def write_share_file(file: BinaryIO, name: str, checksums: dict[str, str], contents: Iterable[bytes]) -> None:
    """`contents` come in the order of `checksums`, whose keys are paths. The same input gives the same bytes."""
    index = json.dumps({"format": FORMAT, "name": name, "files": checksums}, indent=1)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_member(INDEX_NAME), index)
        for path, content in zip(checksums, contents, strict=True):
            archive.writestr(_member(path), content)


def _member(path: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(path)  # with no date
    member.external_attr = 0o644 << 16  # the permissions that it gets when it is unpacked by hand
    return member


def _top_in_zip(archive: zipfile.ZipFile) -> zipfile.Path | None:
    """Somebody may have unpacked the file and zipped its folder again."""
    for name in archive.namelist():
        if PurePosixPath(name).name == INDEX_NAME and name.count("/") <= 1:
            return zipfile.Path(archive, name.removesuffix(INDEX_NAME))
    return None


def is_share_file(source: Path) -> bool:
    """A folder counts too, since some browsers unpack what they download."""
    if source.is_dir():
        return (source / INDEX_NAME).is_file()
    with suppress(*BROKEN_ZIP, OSError), source.open("rb") as file:
        head = file.read(_HEAD_BYTES)
        if not head.startswith(b"PK"):
            return False
        return INDEX_NAME.encode() in head or _top_in_zip(zipfile.ZipFile(file)) is not None
    return False


def _size_of(member: Folder) -> int:
    """A zip yields no more of a member than the size that it declares."""
    return member.stat().st_size if isinstance(member, Path) else member.root.getinfo(member.at).file_size


def _copy(member: Folder, target: Path) -> str:
    """Returns the checksum."""
    checksum = hashlib.sha256()
    target.parent.mkdir(parents=True, exist_ok=True)
    with member.open("rb") as source, target.open("xb") as file:
        while chunk := source.read(_CHUNK_BYTES):
            checksum.update(chunk)
            file.write(chunk)
    return checksum.hexdigest()


def _check_path(top: Folder, path: str) -> None:
    """A share file holds recipes at its top, and files in the folders of sets and styles."""
    parts = path.split("/")
    is_recipe = len(parts) == 1 and path.endswith(".yaml")
    is_in_a_folder = len(parts) == 3 and parts[0] in ("sets", "styles")
    names = [part.removesuffix(".yaml") for part in parts]
    if not (is_recipe or is_in_a_folder) or any(valid_name(name) != name for name in names):
        raise DixitError(f"{quoted(path)} has no place in it.")
    if not (top / path).is_file() or (isinstance(top, Path) and inside(top, path) is None):
        raise DixitError(f"{quoted(path)} is missing.")


def _read_index(top: Folder, folder: Path) -> dict[str, str]:
    """The checksum of each file, once all are known to be there and within the limits."""
    if _size_of(top / INDEX_NAME) > limits.YAML_BYTES:
        raise DixitError(f"its index is larger than the limit of {limits.YAML_BYTES // limits.MIB} MiB.")
    _copy(top / INDEX_NAME, folder / INDEX_NAME)
    index = jsonfile.load(folder / INDEX_NAME, FORMAT)
    checksums = {path: node.text() for path, node in index.required("files").pairs().items()}
    if len(checksums) > limits.FILES_PER_SOURCE:
        raise DixitError(f"it holds more than the limit of {limits.FILES_PER_SOURCE:,} files.")
    for path in checksums:
        _check_path(top, path)
    sizes = [_size_of(top / path) for path in checksums]
    if sum(sizes) > limits.ARCHIVE_BYTES or max(sizes, default=0) > limits.PICTURE_BYTES:
        raise DixitError(
            f"it unpacks to more than the limit of {limits.ARCHIVE_BYTES // limits.GIB} GiB, "
            f"or of {limits.PICTURE_BYTES // limits.MIB} MiB for one file."
        )
    return checksums


def _unpack(top: Folder, folder: Path) -> Shared:
    checksums = _read_index(top, folder)
    for path, checksum in checksums.items():
        if _copy(top / path, folder / path) != checksum:
            raise DixitError(f"{quoted(path)} has changed since it was packed.")
    library = Library(folder)
    for entry in library.stored_sets():
        for picture in pictures_of(library.load_set(entry)):
            if checksums.get(picture.path.relative_to(folder).as_posix()) != picture.sha256:
                raise DixitError(f"the picture {quoted(picture.path.name)} of {entry.name} is missing or has changed.")
    return _read_unpacked(folder)


def _read_unpacked(folder: Path) -> Shared:
    library = Library(folder)
    name = jsonfile.load(folder / INDEX_NAME, FORMAT).required("name").text()
    if (entry := library.lookup(name)) is None:
        raise DixitError(f"it does not hold {quoted(name)}.")
    return Shared(library, Resolver(library).entry(entry))


def unpack(source: Path, folder: Path) -> Shared:
    """`folder` is new. After an error it holds a part of the files, and is the caller's to remove."""
    mend = "Ask for the file again."
    try:
        with ExitStack() as stack:
            top = source if source.is_dir() else _top_in_zip(stack.enter_context(zipfile.ZipFile(source)))
            if top is None:
                raise DixitError("it has no index.")
            return _unpack(top, folder)
    except NewerFormatError:
        raise DixitError(f"{source} was made by a newer release. Upgrade dixit-cards.") from None
    except DixitError as error:
        reason = str(error).replace(f"{folder}{os.sep}", "")
        raise DixitError(f"{source} cannot be used: {reason} {mend}") from None
    except (*BROKEN_ZIP, OSError) as error:
        if isinstance(error, OSError) and error.errno not in _FAULTS_OF_THE_FILE:
            raise  # the disk's fault
        raise DixitError(f"{source} is damaged or cut short. {mend}") from None


def _is_whole(folder: Path) -> bool:
    with suppress(DixitError, OSError):
        return not faulty_cards(_read_unpacked(folder).deck.cards)
    return False


def borrow(source: Path) -> Deck:
    """The deck of a share file, to check or play without importing it. Its pictures lie in the cache."""
    checksum = sha256_of(source / INDEX_NAME if source.is_dir() else source)
    folder = cache.folder("shared", checksum, partial(unpack, source), _is_whole)
    # Its recipe is not the user's to edit, so no advice may point to it.
    return replace(_read_unpacked(folder).deck, recipe_path=None, notes=(), is_sized=False)


# What can be checked and played: a manifest, a share file, a deck or a set.


def _manifest_path(library: Library, name: str) -> Path | None:
    """The manifest that a name stands for, itself or as its folder; None if it stands for something else."""
    path = Path(name)
    if path.suffix.lower() not in RECIPE_SUFFIXES:
        exported = path / manifest.FILE_NAME
        return exported if exported.is_file() and not library.lookup(name) else None
    if path.name == manifest.FILE_NAME:
        return path
    return path if path.is_file() and "cards" in map(fold, yamlfile.read(path).pairs()) else None


def _is_share_file(library: Library, name: str) -> bool:
    """A set or deck of that name comes first."""
    path = Path(name)
    if not path.exists() or path.suffix.lower() in RECIPE_SUFFIXES or library.lookup(name):
        return False
    if is_share_file(path):
        return True
    if path.suffix.lower() == ".zip":
        raise DixitError(f"{path} is not a share file. Make a set of its pictures: dixit import {shell_word(path)}")
    return False


def open_deck(library: Library, name: str) -> Deck:
    if _is_share_file(library, name):
        return borrow(Path(name))
    path = _manifest_path(library, name)
    return read_manifest(path) if path else resolve(library, name)

"""Changing several files so that all of the changes happen or none, even if the process is killed.

Each change is written to a journal before it is made, and no change deletes anything. If the journal does not end
in a commit, `settle` takes the changes back, the last one first.
"""

import errno
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from dixit_cards.errors import DixitError
from dixit_cards.storage import jsonfile
from dixit_cards.storage.files import DRAFT_PATTERN, copy_durably, sha256_of, write_atomic
from dixit_cards.storage.nodes import Node, check_format
from dixit_cards.text import quoted

FORMAT = "dixit-journal/1"
_FILE_NAME = "journal.jsonl"


def exists(path: Path) -> bool:
    """A link counts even if it leads nowhere."""
    return os.path.lexists(path)


def stored_path(root: Path, node: Node) -> Path:
    """A path that a stored file gives from `root`. It may lead through a link, as to sets on another disk."""
    path = root / node.text()
    try:
        os.fsencode(path)
    except UnicodeError:
        raise node.error(f"{quoted(ascii(node.text()))} cannot be a file's name. Remove this file's folder.") from None
    if root not in path.parents or ".." in path.relative_to(root).parts or "\0" in node.text():
        raise node.error(f"{quoted(node.text())} is outside {root}. Remove this file's folder.")
    return path


class Journal:
    """Changes files under `root`. The caller holds a lock, and calls `settle` afterwards whatever has happened."""

    def __init__(self, root: Path, folder: Path) -> None:
        self.root = root
        self.folder = folder  # exists from the first change until it is settled, and may hold other files meanwhile
        self.is_started = False

    def start(self) -> None:
        if not self.is_started:
            self.folder.mkdir(parents=True)
            self.is_started = True
            self._write([{"format": FORMAT}])

    def _write(self, entries: Iterable[dict[str, str]]) -> None:
        self.start()
        with (self.folder / _FILE_NAME).open("ab") as file:
            file.write("".join(f"{json.dumps(entry)}\n" for entry in entries).encode())
            file.flush()
            os.fsync(file.fileno())

    def _name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def move(self, moves: Sequence[tuple[Path, Path]]) -> None:
        """Move each file or folder to a path that is free."""
        self._write({"do": "move", "path": self._name(path), "to": self._name(target)} for path, target in moves)
        for path, target in moves:
            try:
                path.rename(target)
            except OSError as error:
                if error.errno != errno.EXDEV:
                    raise
                self._move_to_another_disk(path, target)

    def _move_to_another_disk(self, path: Path, target: Path) -> None:
        """Only a rename is safe from a kill. So a copy is renamed on one disk, and the original on the other."""
        copy = target.with_name(f".dixit-{os.urandom(6).hex()}")
        original = path.with_name(f".dixit-{os.urandom(6).hex()}")
        self._write({"do": "discard", "path": self._name(temporary)} for temporary in (copy, original))
        copy_durably(path, copy)
        self.move([(copy, target), (path, original)])

    def write(self, path: Path, content: bytes, backup: Path | None) -> None:
        """Write a file. If it exists already, what it holds is first copied to `backup`."""
        entry = {"do": "write", "path": self._name(path), "sha256": hashlib.sha256(content).hexdigest()}
        if backup:
            copy_durably(path.resolve(), backup)
            entry["backup"] = self._name(backup)
        self._write([entry])
        write_atomic(path, content)

    def commit(self) -> None:
        self._write([{"do": "commit"}])


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _take_back_write(root: Path, entry: Node) -> None:
    path = stored_path(root, entry.required("path"))
    for draft in path.parent.glob(DRAFT_PATTERN):
        draft.unlink()
    # With other content, the write never happened, or somebody has edited the file since the kill.
    if path.is_file() and sha256_of(path) == entry.required("sha256").text():
        if backup := entry.pairs().get("backup"):
            write_atomic(path, stored_path(root, backup).read_bytes())
        else:
            path.unlink()


def _take_back(root: Path, entry: Node) -> None:
    """This does no harm if the change was never made, or has been taken back already."""
    action = entry.required("do").choice(("move", "write", "discard"))
    path = stored_path(root, entry.required("path"))
    if action == "write":
        _take_back_write(root, entry)
    elif action == "discard":
        _delete(path)
    elif exists(target := stored_path(root, entry.required("to"))) and not exists(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        target.rename(path)


def _read(path: Path) -> list[tuple[int, Node]]:
    """Each entry, with the place in the file where it starts."""
    entries, start = [], 0
    whole_lines = path.read_bytes().split(b"\n")[:-1]  # a kill may have cut off the last
    for number, line in enumerate(whole_lines, 1):
        entry = jsonfile.parse(line.decode(errors="replace"), path, number)
        if entry is None:
            raise DixitError(
                f"{path}:{number} is damaged, so an interrupted change cannot be taken back. "
                f"Move {path.parent} out of the library, then run `dixit verify`."
            )
        if number == 1:
            check_format(entry.required("format").text(), FORMAT, entry.where)
        else:
            entries.append((start, entry))
        start += len(line) + 1
    return entries


def settle(root: Path, folder: Path) -> None:
    """Take back the changes of a journal that has no commit. Either way, delete its folder."""
    path = folder / _FILE_NAME
    entries = _read(path) if path.exists() else []
    actions = [entry.required("do").text() for _, entry in entries]
    if "commit" in actions:
        for action, (_, entry) in zip(actions, entries, strict=True):
            if action == "discard":
                _delete(stored_path(root, entry.required("path")))
    else:
        for start, entry in reversed(entries):
            _take_back(root, entry)
            os.truncate(path, start)  # after a second kill, go on from here
    path.unlink(missing_ok=True)
    _delete(folder)
    if folder.exists():  # it holds a file that is write-protected or in use, which must not stop the next change
        folder.rename(folder.with_name(f"undeletable-{os.urandom(6).hex()}"))

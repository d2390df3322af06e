"""Taking back the latest step of the library's history, without destroying what people did by hand since."""

import time
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from dixit_cards.errors import DixitError
from dixit_cards.library.history import Action, FileChange, Step, read_step, steps_in
from dixit_cards.library.transaction import Transaction
from dixit_cards.storage.files import copy_durably, files_in, sha256_of
from dixit_cards.storage.journal import exists
from dixit_cards.text import indented

_FILE_MANAGER_FILES = (".DS_Store", "Thumbs.db", "desktop.ini")  # they appear when a folder is merely looked at


@dataclass(frozen=True)
class LaterWork:
    """Something that was done by hand after a step, and that taking the step back would disturb."""

    path: Path
    what: str  # continues a sentence that starts with the path


def _edits_and_additions(change: FileChange) -> list[LaterWork]:
    found = []
    for file in files_in(change.path):
        if file.name in _FILE_MANAGER_FILES or file.name.startswith("._"):
            continue
        if file not in change.checksums:
            found.append(LaterWork(file, "has been added since"))
        elif sha256_of(file) != change.checksums[file]:
            found.append(LaterWork(file, "has been edited since"))
    return found


def _is_in_the_way(change: FileChange) -> bool:
    """Whether something else lies where the removed or renamed file is to return."""
    if not exists(change.path):
        return False
    # Where the disk ignores case, `mine` still exists after it was renamed to `Mine`.
    return not (change.new_path and change.new_path.exists() and change.path.samefile(change.new_path))


def _lost_place(change: FileChange, sets_folder: Path) -> Path | None:
    """The file or folder, if any, that has gone and without which the change cannot be taken back."""
    if change.new_path and not exists(change.new_path):
        return change.new_path
    is_part_of_a_set = sets_folder in change.path.parent.parents
    if is_part_of_a_set and change.action is not Action.ADDED and not change.path.parent.is_dir():
        return change.path.parent
    return None


class Undoing:
    """Takes one step back inside a transaction. With `force`, later work is copied aside instead of stopping it."""

    def __init__(self, transaction: Transaction, redo: bool, force: bool) -> None:
        library = transaction.library
        self._transaction, self._force = transaction, force
        self._command = "dixit undo --redo" if redo else "dixit undo"
        self._from, self._to = library.done_folder, library.undone_folder
        if redo:
            self._from, self._to = self._to, self._from
        steps = steps_in(self._from)
        if not steps:
            raise DixitError(f"there is nothing to {'redo' if redo else 'undo'} in {library.root.absolute()}.")
        self._folder = steps[0]
        self.step: Step = read_step(self._folder, library.root)
        self.rescued: list[Path] = []  # the copies of later work
        self._rescue_folder = _free_folder(library.root / "rescued")

    def run(self) -> None:
        self._transaction.description = self.step.description
        kept_in = self._transaction.take_step(self._folder, record_in=self._to)
        for change in reversed(self.step.changes):
            if lost := _lost_place(change, self._transaction.library.sets_folder):
                self._refuse_unless_forced([LaterWork(lost, "has been moved or deleted since")])
            else:
                self._take_back(change, kept_in / change.kept)

    def _take_back(self, change: FileChange, kept: Path) -> None:
        transaction = self._transaction
        if change.kept and not exists(kept):
            raise DixitError(
                f"the kept copy of {change.path} is missing, so nothing was changed. "
                f"To skip this step, delete {self._folder}."
            )
        if change.action in (Action.ADDED, Action.REPLACED):
            self._rescue(_edits_and_additions(change))
        elif _is_in_the_way(change):
            self._rescue([LaterWork(change.path, "has been made since, and is in the way")])
            transaction.remove(change.path)

        if change.action is Action.ADDED and exists(change.path):
            transaction.remove(change.path)
        elif change.action is Action.REPLACED:
            transaction.write_file(change.path, kept.read_bytes())
        elif change.action is Action.REMOVED:
            transaction.add([(kept, change.path)], known_checksums={})
        elif change.new_path:
            transaction.rename(change.new_path, change.path)

    def _refuse_unless_forced(self, later_work: list[LaterWork]) -> None:
        if later_work and not self._force:
            lines = indented((f"{work.path} {work.what}" for work in later_work), most=10)
            raise DixitError(
                f'nothing was changed, because files were changed by hand after "{self.step.description}".{lines}\n'
                f"`{self._command} --force` goes ahead, and first copies your files to {self._rescue_folder.parent}."
            )

    def _rescue(self, later_work: list[LaterWork]) -> None:
        self._refuse_unless_forced(later_work)
        for work in later_work:
            copy = self._rescue_folder / work.path.relative_to(self._transaction.library.root)
            if not exists(copy):
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy_durably(work.path.resolve() if work.path.exists() else work.path, copy)
                self.rescued.append(copy)


def _free_folder(parent: Path) -> Path:
    today = time.strftime("%Y-%m-%d")
    return next(folder for number in count(1) if not exists(folder := parent / f"{today}-{number}"))

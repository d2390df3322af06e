"""Taking back the latest step of the library's history.

An undo breaks no recipe, destroys nothing that people did by hand since, and tells what it restored.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from dixit_cards.cards import Card, CardSet, card_id, id_ranges
from dixit_cards.decks.changes import transaction
from dixit_cards.errors import DixitError
from dixit_cards.library.history import Action, FileChange, Step, read_step, step_folder, steps_in, wrong_path
from dixit_cards.library.location import RECIPE_SUFFIXES
from dixit_cards.library.setfile import pictures_of
from dixit_cards.library.store import Library
from dixit_cards.library.transaction import Transaction
from dixit_cards.storage.files import copy_durably, files_in, sha256_of
from dixit_cards.storage.journal import exists
from dixit_cards.text import counted, fold, indented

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


class _Reversal:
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
            kept = " `dixit undo --list` shows what earlier undos took out." if dropped_steps(library) else ""
            raise DixitError(f"there is nothing to {'redo' if redo else 'undo'} in {library.root.absolute()}.{kept}")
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

    def refuse_misplaced_pictures(self, sets: Sequence[CardSet]) -> None:
        """A picture that a set lacks now must not have been put somewhere else."""
        needed = {picture.path for card_set in sets for picture in pictures_of(card_set)}
        missing = {path.name for path in needed if not exists(path)}
        for change in self.step.removals:
            if change.path.name in missing and change.path not in needed and exists(change.path):
                raise wrong_path(self._folder, change.path)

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


@dataclass(frozen=True)
class Undone:
    step: Step
    restored: list[str]  # a sentence for each difference that it made
    rescued: list[Path]  # copies of what people had changed by hand
    steps_left: int


def history_of(library: Library) -> list[Step]:
    """The steps that can be taken back, the latest first."""
    return [read_step(folder, library.root) for folder in steps_in(library.done_folder)]


def dropped_steps(library: Library) -> dict[int, Step]:
    """The undos that cannot be redone any more, and whose removed files are kept. By number, the latest first."""
    steps = {}
    for folder in steps_in(library.dropped_folder):
        with suppress(DixitError):  # a damaged one must not hide the others
            steps[int(folder.name)] = read_step(folder, library.root)
    return steps


@dataclass(frozen=True)
class Recovered:
    step: Step
    put_back: list[Path]  # whole sets and recipes, which are in the library again
    rescued: list[Path]  # copies of the rest


def recover(library: Library, number: int | None) -> Recovered:
    """Get back what a dropped undo removed: by default the latest. Nothing that the library holds now is replaced."""
    with transaction(library) as change:
        steps = dropped_steps(library)
        number = max(steps, default=0) if number is None else number
        if number not in steps:
            raise DixitError(
                "no such files are kept. `dixit undo --list` shows those that are, "
                "and `dixit undo --redo` reverses an undo that no change has followed."
            )
        recovered = Recovered(steps[number], [], [])
        change.description = f"undo --recover {number}"
        rescue_folder = _free_folder(library.root / "rescued")
        for removal in recovered.step.removals:
            kept = step_folder(library.dropped_folder, number) / removal.kept
            is_whole = removal.path.parent in (library.root, library.sets_folder)
            if is_whole and not exists(removal.path) and _is_free(library, library.name_at(removal.path)):
                copy_durably(kept, change.staging / removal.kept)
                change.add([(change.staging / removal.kept, removal.path)], known_checksums={})
                recovered.put_back.append(removal.path)
            else:
                copy = rescue_folder / removal.path.relative_to(library.root)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy_durably(kept, copy)
                recovered.rescued.append(copy)
    return recovered


def _is_free(library: Library, name: str) -> bool:
    entry = library.lookup(name)
    return entry is None or entry.path is None


def _changed_paths(library: Library, step: Step) -> list[Path]:
    """The recipes, settings and folders of sets that a step changed in another way than by renaming them."""
    paths = (change.path for change in step.changes if not change.new_path)
    return list(dict.fromkeys(library.set_folder_of(path) or path for path in paths))


def _set_at(library: Library, path: Path) -> CardSet | None:
    """An official set is there even while nothing of it is stored."""
    if library.set_folder_of(path):
        with suppress(DixitError):
            entry = library.lookup(library.name_at(path))
            if entry and entry.path in (path, None):
                return library.load_set(entry)
    return None


def _card_difference(before: Card | None, after: Card | None) -> str | None:
    if before is None:
        return "Brought back"
    if after is None:
        return "Took out"
    if after.picture is None and before.picture is not None:
        return "Took the picture off"
    if before.picture != after.picture:
        return "Restored the picture of"
    if before.crop != after.crop:
        return "Restored the crop of"
    if before.tags != after.tags:
        return "Restored the tags of"
    if before.words != after.words:
        return "Restored the words of"
    return "Restored the details of" if before != after else None


def _set_differences(before: CardSet, after: CardSet) -> Iterator[str]:
    old, new = ({card.number: card for card in card_set.cards} for card_set in (before, after))
    ids_by_difference: dict[str, list[str]] = {}
    for number in sorted(old.keys() | new.keys()):
        if difference := _card_difference(old.get(number), new.get(number)):
            ids_by_difference.setdefault(difference, []).append(card_id(after.name, number))
    for difference, ids in ids_by_difference.items():
        yield f"{difference} {counted(len(ids), 'card')}: {id_ranges(ids)}."
    if before.back != after.back:
        yield f"Restored the back of {after.name}." if after.back else f"Took the back off {after.name}."


def _differences(library: Library, path: Path, existed: bool, set_before: CardSet | None) -> list[str]:
    set_after = _set_at(library, path)
    if set_before and set_after:
        return list(_set_differences(set_before, set_after))
    if library.set_folder_of(path):
        what = f"the set {library.name_at(path)}"
    elif path.parent == library.root and path.suffix.lower() in RECIPE_SUFFIXES:
        what = f"the recipe {path}"
    elif path.parent == library.styles_folder:
        what = f"the style of {library.name_at(path)}"
    else:
        what = str(path)
    if not path.exists():
        return [f"Removed {what}."] if existed else []
    if set_after:
        return [f"Brought back {what}, with {counted(len(set_after.cards), 'card')}."]
    return [f"Restored {what}." if existed else f"Brought back {what}."]


def _doubled_names(library: Library) -> set[str]:
    uses = Counter(fold(entry.name) for entry in (*library.stored_sets(), *library.decks()))
    return {name for name in uses if uses[name] > 1}


def undo(
    library: Library, redo: bool = False, force: bool = False, confirm: Callable[[Step], None] = lambda step: None
) -> Undone:
    """Take back the latest change, or with `redo` the latest undo. `confirm` may raise, to call it off."""
    with transaction(library, may_break_decks=force) as change:
        reversal = _Reversal(change, redo, force)
        confirm(reversal.step)
        step, paths = reversal.step, _changed_paths(library, reversal.step)
        before = {path: (path.exists(), _set_at(library, path)) for path in paths}
        doubled_before = _doubled_names(library)
        reversal.run()
        reversal.refuse_misplaced_pictures([one for path in paths if (one := _set_at(library, path))])
        if (doubled := _doubled_names(library) - doubled_before) and not force:
            raise DixitError(
                f"nothing was changed, since a set or deck named {min(doubled)} has been made since. "
                "Rename or remove that first, or add --force."
            )
        restored = [
            f"Renamed {library.name_at(one.new_path)} to {library.name_at(one.path)}."
            for one in step.changes
            if one.new_path and one.path.exists()
        ]
        for path in paths:
            restored += _differences(library, path, *before[path])
    return Undone(step, list(dict.fromkeys(restored)), reversal.rescued, len(steps_in(library.done_folder)))

"""The one way to change the library, so that locking, atomic writes and undo hold for every command."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from dixit_cards.cards import CardSet, card_id
from dixit_cards.errors import DixitError
from dixit_cards.library import history, setfile
from dixit_cards.library.catalogue import box_of, set_of_box
from dixit_cards.library.history import Action, DeckChange, FileChange, Step
from dixit_cards.library.setfile import pictures_of, plan_saving
from dixit_cards.library.store import SEATS_FILES, Entry, Library
from dixit_cards.storage.files import files_in, hide_from_git, sha256_of, staging_folder, write_new
from dixit_cards.storage.journal import Journal, exists, settle
from dixit_cards.text import listed


class Transaction:
    """Each method takes effect at once. If the transaction fails or is killed, all of them are taken back."""

    def __init__(self, library: Library, staging: Path, description: str) -> None:
        self.library = library
        self.staging = staging  # a folder for new pictures, which `save_set` moves into the set
        self.description = description  # the command, such as "import mine", for `undo` to show
        self.changes: list[FileChange] = []
        self.deck_changes: list[DeckChange] = []  # known once it has ended
        self.is_undo = False
        self._journal = Journal(library.root, library.journal_folder)
        self._step_folder = library.journal_folder / "step"
        self._stack = library.done_folder

    @property
    def renames(self) -> dict[str, str]:
        """From the old name of each set or deck that it renamed to the new one."""
        name_at = self.library.name_at
        return {name_at(one.path): name_at(one.new_path) for one in self.changes if one.new_path}

    def save_set(self, card_set: CardSet) -> None:
        """Store a set whose new pictures lie in `staging`. One that has not changed leaves no trace."""
        folder = self.library.folder_of_set(card_set.name)
        if folder is None:
            if (box := box_of(card_set)) is None or card_set != set_of_box(box):
                self._add_set(card_set)
            return
        stored = self.library.load_set(Entry(card_set.name, folder))
        saving = plan_saving(card_set, stored, self.staging, folder)
        if replace(saving.card_set, last_number=stored.last_number) == stored:  # see `_keep_undone_numbers`
            return
        checksums = {picture.path: picture.sha256 for picture in pictures_of(saving.card_set)}
        self.add(list(saving.moves.items()), checksums)
        self.write_file(folder / setfile.FILE_NAME, setfile.dump_set(folder, saving.card_set))
        self.remove(*saving.unused)

    def _add_set(self, card_set: CardSet) -> None:
        """The set is put together in `staging`, and appears by one rename."""
        folder = self.library.sets_folder / card_set.name
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise DixitError(f"{folder} is in the way: it has no {setfile.FILE_NAME}. Move it, or pick another name.")
        draft = self.staging / f"new-set-{len(self.changes)}"
        draft.mkdir()
        saving = plan_saving(card_set, None, self.staging, draft)
        for staged, path in saving.moves.items():
            staged.rename(path)
        write_new(draft / setfile.FILE_NAME, setfile.dump_set(draft, saving.card_set))
        if folder.exists():
            folder.rmdir()
        self.add([(draft, folder)], {folder / one.path.name: one.sha256 for one in pictures_of(saving.card_set)})

    def add(self, moves: Sequence[tuple[Path, Path]], known_checksums: Mapping[Path, str]) -> None:
        """Move files or folders to free paths in the library. A file with a known checksum is not read."""
        if not moves:
            return
        self._start()
        for parent in {path.parent for _, path in moves}:
            parent.mkdir(parents=True, exist_ok=True)
        self._journal.move(moves)
        for _, path in moves:
            checksums = {file: known_checksums.get(file) or sha256_of(file) for file in files_in(path)}
            self.changes.append(FileChange(Action.ADDED, path, checksums=checksums))

    def write_file(self, path: Path, content: bytes) -> None:
        """Write a small file, such as a recipe or settings."""
        if path.exists() and path.read_bytes() == content:
            return
        self._start()
        checksums = {path: hashlib.sha256(content).hexdigest()}
        if path.exists():
            backup = self._place_to_keep(path)
            self._journal.write(path, content, backup)
            self.changes.append(FileChange(Action.REPLACED, path, backup.name, checksums=checksums))
        else:
            path.parent.mkdir(exist_ok=True)
            self._journal.write(path, content, None)
            self.changes.append(FileChange(Action.ADDED, path, checksums=checksums))

    def remove(self, *paths: Path) -> None:
        """Remove recipes, pictures or the folders of sets. They are kept for `undo`."""
        moves = []
        for path in paths:
            self._start()
            kept = self._place_to_keep(path)
            moves.append((path, kept))
            self.changes.append(FileChange(Action.REMOVED, path, kept.name))
        if moves:
            self._journal.move(moves)

    def rename(self, path: Path, target: Path) -> None:
        if target.name == path.name and target.parent == path.parent:  # Windows compares paths without their case
            return
        if exists(target) and not target.samefile(path):
            raise DixitError(f"{target} is in the way. Move it, or pick another name.")
        self._start()
        self._journal.move([(path, target)])
        self.changes.append(FileChange(Action.RENAMED, path, new_path=target))

    def take_step(self, folder: Path, record_in: Path) -> Path:
        """For `undo`: take a step out of the history, and tell where its files lie until the transaction ends.

        This transaction's own step will go into the stack `record_in`.
        """
        self._start()
        self._stack, self.is_undo = record_in, True
        taken = self._journal.folder / "taken"
        self._journal.move([(folder, taken)])
        return taken

    def _place_to_keep(self, path: Path) -> Path:
        return self._step_folder / f"{len(self.changes) + 1}-{path.name}"

    def _start(self) -> None:
        """Nothing is written before the first change, so a command that changes nothing leaves no trace."""
        if self._journal.is_started:
            return
        self.library.history_folder.mkdir(exist_ok=True)
        hide_from_git(self.library.history_folder)  # pictures may be under copyright
        if any(self.library.games_folder.glob(SEATS_FILES)):  # an earlier release may have saved them
            hide_from_git(self.library.games_folder, SEATS_FILES)
        self._journal.start()
        self._step_folder.mkdir()

    def _default_description(self) -> str:
        names = (self.library.name_at(change.path) for change in self.changes)
        return f"a change to {listed(dict.fromkeys(names), most=3)}"

    def _record_step(self) -> None:
        time = datetime.now().astimezone().isoformat(timespec="seconds")
        step = Step(self.description or self._default_description(), time, tuple(self.changes))
        write_new(self._step_folder / history.FILE_NAME, history.dump_step(step, self.library.root))
        self._stack.mkdir(exist_ok=True)
        self._journal.move([(self._step_folder, history.next_step_folder(self._stack))])

    def _keep_undone_numbers(self) -> None:
        """An undo restores a set's file exactly, so until this change only the history knew of the numbers it freed."""
        new_paths = {change.path: change.new_path for change in self.changes if change.new_path}
        for old_path, versions in history.undone_sets(self.library.undone_folder, self.library.root).items():
            folder = new_paths.get(old_path, old_path)
            last_number = max((version.last_number for version in versions), default=0)
            with suppress(DixitError):  # the set is gone, or is damaged
                card_set = setfile.read_set(folder, folder.name)
                if card_set.last_number < last_number:
                    content = setfile.dump_set(folder, replace(card_set, last_number=last_number))
                    self.write_file(folder / setfile.FILE_NAME, content)

    def _end_redo(self) -> None:
        """A new change ends `undo --redo`. What the undos removed may be the only copy, so it is kept."""
        for folder in reversed(history.steps_in(self.library.undone_folder)):
            if _may_hold_files(folder, self.library.root):
                self.library.dropped_folder.mkdir(exist_ok=True)
                self._journal.move([(folder, history.next_step_folder(self.library.dropped_folder))])

    def _forget_old_steps(self) -> None:
        """They are moved into the journal's folder, which is deleted once the change is safe."""
        old = history.steps_past_the_limit(self.library.done_folder)
        if not self.is_undo:
            self._end_redo()
            old += history.steps_in(self.library.undone_folder)
            old += history.steps_past_the_limit(self.library.dropped_folder)
        if old:
            self._journal.move([(path, self._journal.folder / f"old-{index}") for index, path in enumerate(old)])

    def _commit(self) -> None:
        if self.changes:
            if not self.is_undo:
                self._keep_undone_numbers()
            self._record_step()
            self._forget_old_steps()
        if self._journal.is_started:
            self._journal.commit()


def with_undone_cards(library: Library, card_set: CardSet, may_return: bool) -> CardSet:
    """The set for an import to add to: the numbers of cards that `undo` took out are not free.

    With `may_return`, those cards count as removed, so that their files get their numbers back.
    """
    folder = library.folder_of_set(card_set.name)
    versions = history.undone_sets(library.undone_folder, library.root).get(folder, []) if folder else []
    undone = {}
    for card in (card for version in versions for card in version.cards):
        if may_return and folder and card.picture and card.number > card_set.last_number:
            picture = replace(card.picture, path=folder / card.picture.path.name)  # the set may have been renamed
            undone[card.number] = replace(
                card, id=card_id(card_set.name, card.number), picture=picture, is_edited=False
            )
    last_number = max(one.last_number for one in (card_set, *versions))
    return replace(card_set, last_number=last_number, removed=(*card_set.removed, *undone.values()))


def _may_hold_files(step_folder: Path, root: Path) -> bool:
    try:
        return bool(history.read_step(step_folder, root).removals)
    except DixitError:
        return True


def _staging_parent(library: Library) -> Path:
    """A folder on the disk that holds the sets, so that new pictures are moved there and not copied."""
    sets = library.sets_folder
    is_on_another_disk = sets.is_dir() and sets.stat().st_dev != library.root.stat().st_dev
    return sets if is_on_another_disk else library.root


def _remove_unused(folders: Sequence[Path]) -> None:
    """A first change that is refused leaves nothing behind."""
    for folder in folders:
        with suppress(OSError):
            if list(folder.iterdir()) == [folder / ".gitignore"]:
                (folder / ".gitignore").unlink()
            folder.rmdir()


@contextmanager
def started(library: Library, description: str) -> Iterator[Transaction]:
    """For `decks.changes.transaction`, which adds the check of the decks. Commands use that one."""
    with library.locked(), staging_folder(_staging_parent(library)) as staging:
        hide_from_git(staging)  # a kill leaves it behind until the next change
        change = Transaction(library, staging, description)
        new_folders = [folder for folder in (library.history_folder, library.sets_folder) if not exists(folder)]
        try:
            yield change
            change._commit()
        finally:
            settle(library.root, library.journal_folder)
            if not library.done_folder.exists() and not library.undone_folder.exists():
                _remove_unused(new_folders)

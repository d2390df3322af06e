"""The library folder: which sets and recipes it holds, what they may be called, and what a typed name means."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from dixit_cards import limits
from dixit_cards.cards import CardSet
from dixit_cards.errors import DixitError
from dixit_cards.library import setfile
from dixit_cards.library.catalogue import CATALOGUE, Box, box_of, find_box, set_of_box
from dixit_cards.library.history import DeckChange
from dixit_cards.library.location import RECIPE_SUFFIXES, nearby_hint
from dixit_cards.storage import yamlfile
from dixit_cards.storage.journal import settle
from dixit_cards.storage.locks import locked_folder
from dixit_cards.text import did_you_mean, fold, listed, quoted, shell_word, tidy

# Commas separate names in lists; the rest are paths, or are forbidden in a file name on Windows.
_FORBIDDEN = re.compile('[/\\\\:*?"<>|,\ufffd]')
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_MOST_BYTES = 200  # most disks allow 255 for a file name, with its ending
_STEM_CHARACTERS = 40

SEATS_FILES = "*.seats"  # beside the records of phone games. They hold tokens, so git must ignore them


def _fault(name: str) -> str | None:
    """Why a name cannot be used, if it cannot."""
    if "/" in name or "\\" in name:
        return "it holds a path"
    if sign := _FORBIDDEN.search(name):
        return f"it has the sign {sign[0]}"
    if not name:
        return "it is empty"
    if name[0] in ".-" or name[-1] == ".":
        return "it starts with a dot or dash, or ends with a dot"
    if len(name) > limits.NAME_CHARACTERS or len(name.encode()) > _MOST_BYTES:
        return f"it is longer than {limits.NAME_CHARACTERS} characters"
    if name.lower().endswith(RECIPE_SUFFIXES):
        return "it ends in .yaml or .yml, so it would be taken for a recipe's file"
    return "Windows does not allow it as a file name" if _DEVICES.fullmatch(name) else None


def valid_name(typed: str) -> str:
    """The name of a set or deck becomes a file name, on any system."""
    name = tidy(typed)
    if fault := _fault(name):
        raise DixitError(
            f"{quoted(typed)} cannot be a name: {fault}. Use letters, digits and dashes, as in family-night."
        )
    return name


def file_stem(text: str) -> str:
    """Any text as a part of a file's name."""
    return _FORBIDDEN.sub("-", tidy(text))[:_STEM_CHARACTERS].strip(". ") or "game"


def about_copy(copy: Path) -> str:
    start = f"{copy} looks like a sync service's copy of {setfile.FILE_NAME}"
    if not copy.with_name(setfile.FILE_NAME).exists():
        return f"{start}, which itself is missing. Give the copy that name."
    return f"{start}, and is not read. It may hold changes from another computer. Keep the right one under that name."


_locked_here: set[Path] = set()  # the libraries whose lock this process holds, and must not wait for


@dataclass(frozen=True)
class Entry:
    """Something that a name stands for."""

    name: str
    path: Path | None  # a recipe, a set's folder, or None for a catalogue set that is not stored
    is_deck: bool = False

    @property
    def kind(self) -> str:
        return "deck" if self.is_deck else "set"


def _visible(folder: Path) -> list[Path]:
    paths = folder.iterdir() if folder.is_dir() else ()
    return sorted((path for path in paths if not path.name.startswith(".")), key=lambda path: fold(path.name))


@dataclass(frozen=True)
class Library:
    """Reads the disk anew on every call, so it never goes stale."""

    root: Path
    # It is called after each change, with what that did to the decks.
    listener: Callable[[Sequence[DeckChange]], None] = field(default=lambda changes: None, compare=False)
    # Each set with the text that it was last made from. One change asks for a set five times, and parsing is slow.
    _parsed: dict[Entry, tuple[str, CardSet]] = field(default_factory=dict, init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        self.wait_for_change()

    def wait_for_change(self) -> None:
        """Nobody reads a change that is half made: wait for it, or take it back if it was killed."""
        if os.path.isdir(self.journal_folder) and self.root.resolve() not in _locked_here:  # noqa: PTH112 - never raises
            with self.locked():
                pass

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep out other processes that would change the library, and first clear up after one that was killed."""
        with locked_folder(self.root):
            if self.journal_folder.exists():
                settle(self.root, self.journal_folder)
            _locked_here.add(real_root := self.root.resolve())
            try:
                yield
            finally:
                _locked_here.discard(real_root)

    @property
    def history_folder(self) -> Path:
        return self.root / ".dixit-undo"

    @property
    def journal_folder(self) -> Path:
        return self.history_folder / "open"

    @property
    def done_folder(self) -> Path:
        return self.history_folder / "done"

    @property
    def undone_folder(self) -> Path:
        return self.history_folder / "undone"

    @property
    def dropped_folder(self) -> Path:
        return self.history_folder / "dropped"

    @property
    def sets_folder(self) -> Path:
        return self.root / "sets"

    @property
    def games_folder(self) -> Path:
        return self.root / "games"

    @property
    def styles_folder(self) -> Path:
        return self.root / "styles"

    def style_folder(self, name: str) -> Path:
        return self.styles_folder / name

    def set_folder_of(self, path: Path) -> Path | None:
        """The folder of the set that a path belongs to, if any."""
        return next((folder for folder in (path, *path.parents) if folder.parent == self.sets_folder), None)

    def holds_recipe(self, path: Path) -> bool:
        return path.parent.resolve() == self.root.resolve()

    def name_at(self, path: Path) -> str:
        """The name of the set, deck or settings that a path belongs to."""
        homes = (self.sets_folder, self.styles_folder)
        return tidy(next((one.name for one in (path, *path.parents) if one.parent in homes), path.stem))

    def stored_sets(self) -> list[Entry]:
        folders = _visible(self.sets_folder)
        return [Entry(tidy(path.name), path) for path in folders if (path / setfile.FILE_NAME).exists()]

    def readable_sets(self) -> Iterator[CardSet]:
        """A broken set must not hide the others. `verify` reports it."""
        for entry in self.stored_sets():
            with suppress(DixitError):
                yield self.load_set(entry)

    def folder_of_set(self, name: str) -> Path | None:
        """By its exact name. None if it is not stored."""
        return next((entry.path for entry in self.stored_sets() if entry.name == name), None)

    def set_file_copies(self) -> list[Path]:
        """Files such as `set (conflicted copy).yaml`, which sync services leave when two computers change a set."""
        return [
            copy
            for folder in _visible(self.sets_folder)
            for copy in sorted(folder.glob("set[ .(_-]*yaml"))
            if copy.name != setfile.FILE_NAME
        ]

    def decks(self) -> list[Entry]:
        paths = (path for path in _visible(self.root) if path.suffix.lower() in RECIPE_SUFFIXES)
        return [Entry(tidy(path.stem), path, is_deck=True) for path in paths if path.is_file()]

    def sets(self) -> list[Entry]:
        """The stored sets, then the rest of the catalogue."""
        stored = self.stored_sets()
        taken = {fold(entry.name) for entry in (*stored, *self.decks())}
        return [*stored, *(Entry(name, None) for name in CATALOGUE if name not in taken)]

    def lookup(self, name: str) -> Entry | None:
        """The set or deck with this name or title, whatever its case or accents."""
        box = find_box(name)
        return self._stored_entry(name) or (self.entry_of_box(box) if box else None)

    def has(self, name: str) -> bool:
        return self.lookup(name) is not None

    def entry_of_box(self, box: Box) -> Entry | None:
        """None if the box's name means a set or deck of the user's own."""
        entry = self._stored_entry(box.name)
        if entry is None:
            return Entry(box.name, None)
        is_own = entry.is_deck or (box.is_newcomer and box_of(self.load_set(entry)) != box)
        return None if is_own else entry

    def _stored_entry(self, name: str) -> Entry | None:
        """The boxes that are as old as libraries count as stored in each, so no recipe that names one changes."""
        stored = self.stored_sets()
        set_names = {fold(entry.name) for entry in stored}
        boxes = [box for box in CATALOGUE.values() if not box.is_newcomer]
        entries = [*stored, *(Entry(box.name, None) for box in boxes if box.name not in set_names), *self.decks()]
        found = [entry for entry in entries if entry.name == tidy(name)]
        if not found:
            found = [entry for entry in entries if fold(entry.name) == fold(name)]
        if not found and find_box(name) not in boxes:
            titled = {one.name for one in self.readable_sets() if one.title and fold(one.title) == fold(name)}
            found = [entry for entry in stored if entry.name in titled]
        if len(found) > 1:
            places = listed(str(entry.path or f"the catalogue's {entry.name}") for entry in found)
            raise DixitError(f"{quoted(name)} could be {places}. Rename one of them.")
        return found[0] if found else None

    def free_name(self, typed: str) -> str:
        """`typed` as the name of something new."""
        name = valid_name(typed)
        if entry := self.lookup(name):
            place = entry.path or "the catalogue"
            raise DixitError(f"{quoted(name)} is taken by the {entry.kind} {entry.name} ({place}). Pick another.")
        return name

    def find(self, name: str) -> Entry:
        if entry := self.lookup(name):
            return entry
        if box := find_box(name):
            raise DixitError(
                f"{box.title} cannot be used while {box.name} names a set or deck of your own. "
                f"Free the name with `dixit rename {box.name} NEW`."
            )
        for copy in self.set_file_copies():
            if fold(copy.parent.name) == fold(name):
                raise DixitError(about_copy(copy))
        if name.lower().endswith(".zip") and Path(name).is_file():
            raise DixitError(f"{name} is not in the library yet. First: dixit import {shell_word(name)}")
        near = did_you_mean(name, [entry.name for entry in (*self.sets(), *self.decks())])
        state = "" if self.root.is_dir() else ", which does not exist yet"
        raise DixitError(
            f"no set or deck named {quoted(name)}.{near} "
            f"The library is {self.root.absolute()}{state}; `dixit list` shows what it holds.{nearby_hint(self.root)}"
        )

    def load_set(self, entry: Entry) -> CardSet:
        if entry.is_deck:
            raise DixitError(f"{quoted(entry.name)} is a deck. Name one of its sets, or edit {entry.path}.")
        if entry.path is None:
            return set_of_box(CATALOGUE[entry.name])
        text, parsed = yamlfile.read_text(entry.path / setfile.FILE_NAME), self._parsed.get(entry)
        if parsed is None or parsed[0] != text:
            parsed = self._parsed[entry] = text, setfile.read_set(entry.path, entry.name, text=text)
        return parsed[1]

"""Where a set was imported from, and whether the files there have changed since.

A set's file may go into git, so it names a source by the way there from the library. Where that way would tell as much
as a whole path does, it holds only a key, and the path stays in the user's own settings.
"""

import hashlib
import json
import os
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from dixit_cards.cards import CardSet, Origin
from dixit_cards.cutting.found import Skipped, SourceFile, Why
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.importer.sources import card_sources, tables_among
from dixit_cards.library.store import Library
from dixit_cards.storage import jsonfile
from dixit_cards.storage.files import sha256_of, user_config, write_atomic
from dixit_cards.text import listed, shell_word, tidy
from dixit_cards.workers import in_parallel

FORMAT = "dixit-place/1"

_KEY_MARK = "place:"
_DIGITS = 16  # of a checksum: enough to notice a change


def _place_file(place: str) -> Path:
    return user_config() / "places" / f"{hashlib.sha256(place.encode()).hexdigest()[:_DIGITS]}.json"


def _is_near(source: Path, root: Path) -> bool:
    """Whether the way from the library passes neither the top of the disk nor the folder that holds the homes."""
    shared = next((folder for folder in (root, *root.parents) if source.is_relative_to(folder)), None)
    return shared is not None and shared != shared.parent and shared not in Path.home().resolve().parents


def _place(source: Path, library: Library) -> str:
    source, root = source.resolve(), library.root.resolve()
    if _is_near(source, root) and (way := Path(os.path.relpath(source, root)).as_posix()).isprintable():
        return way
    return _KEY_MARK + hashlib.sha256(os.fsencode(source)).hexdigest()[:_DIGITS]


def remember_places(sources: Sequence[Path], library: Library) -> None:
    for source in sources:
        if (place := _place(source, library)).startswith(_KEY_MARK):
            with suppress(OSError):  # then the next sync asks for the folder
                _place_file(place).parent.mkdir(parents=True, exist_ok=True)
                write_atomic(_place_file(place), json.dumps({"format": FORMAT, "path": str(source.resolve())}).encode())


def _path_of(place: str, library: Library) -> Path | None:
    if not place.startswith(_KEY_MARK):
        return Path(os.path.normpath(library.root.resolve() / place))
    file = _place_file(place)
    return Path(jsonfile.load(file, FORMAT).required("path").text()) if file.is_file() else None


def remembered_sources(card_set: CardSet, library: Library) -> list[Path]:
    paths = [_path_of(place, library) for place in card_set.origin.places] if card_set.origin else []
    mend = f"Name it once: dixit import FOLDER --name {shell_word(card_set.name)} --sync"
    if not paths or None in paths:
        raise UsageError(f"the folder that {card_set.name} came from is not known here. {mend}")
    if gone := [str(path) for path in paths if path and not path.exists()]:
        raise DixitError(f"{card_set.name} came from {listed(gone, most=3)}, which is no longer there. {mend}")
    return [path for path in paths if path]


def _checksums(files: Iterable[SourceFile | Skipped], known: Mapping[Path, str]) -> dict[str, str]:
    """By each file's name. One whose checksum is `known` is not read."""
    found = [file for file in files if isinstance(file, SourceFile)]
    checksums = in_parallel(lambda file: known.get(file.path) or sha256_of(file.path), found)
    return {tidy(file.name): checksum[:_DIGITS] for file, checksum in zip(found, checksums, strict=True)}


def _unread(files: Iterable[SourceFile | Skipped]) -> set[str]:
    return {tidy(file.name) for file in files if isinstance(file, Skipped) and file.why is not Why.CLUTTER}


def is_origin(sources: Sequence[Path], card_set: CardSet, library: Library) -> bool:
    return card_set.origin is not None and card_set.origin.places == tuple(_place(one, library) for one in sources)


def with_origin(
    card_set: CardSet,
    sources: Sequence[Path],
    library: Library,
    files: Sequence[SourceFile | Skipped],
    known: Mapping[Path, str],
    only: Collection[str] | None = None,
) -> CardSet:
    """The set once it has taken in these files, or `only` those of them that are named."""
    then = dict(card_set.origin.files) if card_set.origin else {}
    now = _checksums(files, known)
    if only is None:
        now |= {name: then[name] for name in _unread(files) & then.keys()}
    else:
        now = then | {name: checksum for name, checksum in now.items() if name in only}
    places = tuple(_place(source, library) for source in sources)
    table = card_set.origin.table if card_set.origin else ()
    return replace(card_set, origin=Origin(places, tuple(sorted(now.items())), table))


@dataclass(frozen=True)
class Unsynced:
    """A set whose source has moved on."""

    name: str
    new: list[str]
    changed: list[str]
    gone: list[str]

    @property
    def message(self) -> str:
        kinds = {"changed": self.changed, "new": self.new, "gone": self.gone}
        files = "; ".join(f"{kind}: {listed(names, most=3)}" for kind, names in kinds.items() if names)
        sync = f"dixit import --name {shell_word(self.name)} --sync"
        return f"The source of {self.name} has changed since its import ({files}). To take that in: {sync}"


def _compare(card_set: CardSet, library: Library) -> Unsynced:
    assert card_set.origin
    sources = remembered_sources(card_set, library)
    with tempfile.TemporaryDirectory() as scratch:
        files, _ = card_sources(sources, library.root, Path(scratch))
        then, now = dict(card_set.origin.files), _checksums(files, {})
    unread, changed_tables = _unread(files), []
    if tables := tables_among(sources, files)[0]:
        from dixit_cards.importer.table import with_tables  # few folders have a table

        try:
            changed_tables = list(tables) if with_tables(card_set, tables, now.keys() | unread, True).changes else []
        except DixitError:  # the sync will tell what is wrong with it
            changed_tables = list(tables)
    return Unsynced(
        card_set.name,
        new=[name for name in now if name not in then],
        changed=[name for name in now if name in then and now[name] != then[name]] + changed_tables,
        gone=[name for name in then if name not in now and name not in unread],
    )


def unsynced(set_names: Iterable[str], library: Library) -> Iterator[Unsynced]:
    """A source that is not there, such as a memory card, is no reason to worry anybody."""
    for name in set_names:
        with suppress(DixitError, OSError):
            card_set = library.load_set(library.find(name))
            found = _compare(card_set, library) if card_set.origin else None
            if found and (found.new or found.changed or found.gone):
                yield found

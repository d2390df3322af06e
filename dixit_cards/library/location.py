"""Which folder is the library, and why."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from pathlib import Path

from dixit_cards.errors import DixitError
from dixit_cards.library import setfile
from dixit_cards.storage import yamlfile
from dixit_cards.storage.files import user_config, write_atomic
from dixit_cards.text import shell_word

FORMAT = "dixit-config/1"
USUAL_FOLDER = Path("decks")
DEMO_FOLDER = Path("dixit-demo")
VARIABLE = "DIXIT_LIBRARY"
RECIPE_SUFFIXES = (".yaml", ".yml")

_MOST_ENTRIES = 200  # looked at in each folder while searching for a library nearby
_DEEPEST_INSIDE = 3  # the library, its sets folder, and a set's folder
_HEAD_BYTES = 4096
_RECIPE_LINE = re.compile(rb"dixit-deck/|^\W*sets\W? *:", re.IGNORECASE | re.MULTILINE)  # the format is optional
_OWN_FILES = (".dixit-undo", "settings/printer.yaml")
_GAME_HEAD = re.compile(rb"dixit-(game|score)/")


class ChosenBy(StrEnum):
    """In the order in which they are tried."""

    FLAG = "flag"
    VARIABLE = "variable"
    HERE = "here"
    REMEMBERED = "remembered"
    NEW = "new"


@dataclass(frozen=True)
class Location:
    root: Path
    reason: ChosenBy


def config_path() -> Path:
    return user_config() / "config.yaml"


def _expanded(typed: str | Path) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111 - Path.expanduser raises on an unknown user


def remembered() -> Path | None:
    if not (path := config_path()).is_file():
        return None
    try:
        fields = yamlfile.load(path, FORMAT).fields(optional=["format", "library"])
        if "library" not in fields or fields["library"].is_null:
            return None
        return path.parent / _expanded(fields["library"].text())
    except DixitError as error:
        raise DixitError(f"{error} Or choose the library again: dixit library PATH") from None


def _refuse_file(root: Path) -> None:
    if root.exists() and not root.is_dir():
        raise DixitError(f"the library {root} is a file. Name a folder.")


def remember(typed: Path) -> Path:
    """Make the folder if need be, and use it from now on wherever nothing else names a library."""
    root = Path(os.path.abspath(_expanded(typed)))  # noqa: PTH100 - a link stays a link
    _refuse_file(root)
    if not holds_library(root) and holds_library(root / USUAL_FOLDER):
        root = root / USUAL_FOLDER  # the user named the folder that they work in
    if not str(root).isprintable():
        raise DixitError(f"{root} has characters that cannot be saved. Rename the folder.")
    root.mkdir(parents=True, exist_ok=True)
    path = config_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(path, yamlfile.dump({"format": FORMAT, "library": str(root)}))
    return root


def forget() -> None:
    config_path().unlink(missing_ok=True)


def _first_choice(flag: Path | None) -> Location:
    if flag:
        return Location(_expanded(flag), ChosenBy.FLAG)
    if named := os.environ.get(VARIABLE):
        return Location(_expanded(named), ChosenBy.VARIABLE)
    if _is_library(USUAL_FOLDER):
        return Location(USUAL_FOLDER, ChosenBy.HERE)
    if root := remembered():
        return Location(root, ChosenBy.REMEMBERED)
    return Location(USUAL_FOLDER, ChosenBy.HERE if USUAL_FOLDER.is_dir() else ChosenBy.NEW)


def locate(flag: Path | None) -> Location:
    """`flag` is the value of --library."""
    location = _first_choice(flag)
    _refuse_file(location.root)
    sets = location.root / "sets"
    if sets.is_symlink() and not sets.exists():
        raise DixitError(f"{sets} is a link to {sets.readlink()}, which is not there. Connect its disk.")
    if location.reason is ChosenBy.REMEMBERED and not location.root.exists():
        # Making it anew would split the user's sets between two libraries.
        raise DixitError(
            f"the remembered library {location.root} is gone. Connect its disk, name its new place with "
            "`dixit library PATH`, or run `dixit library --forget`."
        )
    return location


def _entries(folder: Path) -> list[Path]:
    try:
        with os.scandir(folder) as entries:
            return sorted(Path(entry.path) for entry in islice(entries, _MOST_ENTRIES) if entry.name[0] != ".")
    except OSError:
        return []


def _head(path: Path) -> bytes:
    """The start of a file, without the zeros that UTF-16 puts between plain letters."""
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES).replace(b"\0", b"")


def _is_recipe(path: Path) -> bool:
    if path.suffix.lower() not in RECIPE_SUFFIXES or not path.is_file():
        return False
    return bool(_RECIPE_LINE.search(_head(path)))


def holds_library(folder: Path) -> bool:
    with suppress(OSError):
        has_set = any((one / setfile.FILE_NAME).is_file() for one in _entries(folder / "sets"))
        return has_set or any(map(_is_recipe, _entries(folder)))
    return False


def _is_library(folder: Path) -> bool:
    """Unlike `holds_library`, also if it has only games or a history, or if its sets are on a disk that is away."""
    with suppress(OSError):
        if holds_library(folder) or (folder / "sets").is_symlink():
            return True
        games = filter(Path.is_file, _entries(folder / "games"))
        return any((folder / name).exists() for name in _OWN_FILES) or any(map(_GAME_HEAD.search, map(_head, games)))
    return False


def _places_nearby() -> Iterator[Path]:
    """The likeliest first: this folder and those above it, then those below it, then those beside it."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        yield folder
        yield folder / USUAL_FOLDER
    with suppress(DixitError):
        if root := remembered():
            yield root
    for folder in (*_entries(here), *_entries(here.parent)):
        yield folder / USUAL_FOLDER
    yield _expanded("~") / USUAL_FOLDER


def library_nearby(root: Path) -> Path | None:
    """Another library than `root` that holds something."""
    return next((one for one in _places_nearby() if one.resolve() != root.resolve() and holds_library(one)), None)


def enclosing_library() -> Path | None:
    """The library that the current folder lies in, if any."""
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents)[:_DEEPEST_INSIDE] if holds_library(folder)), None)


def nearby_hint(root: Path) -> str:
    """A sentence to append to the message about an empty library, with its leading space. It may be empty."""
    if holds_library(root) or (found := library_nearby(root)) is None:
        return ""
    comes_before_remembered = _is_library(root) if root == USUAL_FOLDER else root.is_dir()
    if comes_before_remembered or os.environ.get(VARIABLE):
        return f" There is a library in {found}. To use it, add --library {shell_word(found)}"
    return f" There is a library in {found}. To use it from any folder: dixit library {shell_word(found)}"

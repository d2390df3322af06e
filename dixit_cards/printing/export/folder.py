"""The folder of an export. A list in it names what the last export wrote, and nothing else is ever replaced."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from dixit_cards.decks import manifest
from dixit_cards.errors import DixitError
from dixit_cards.storage import jsonfile
from dixit_cards.storage.files import inside, locked_folder, staging_folder, write_atomic
from dixit_cards.storage.nodes import NewerFormatError
from dixit_cards.text import listed

FORMAT = "dixit-export/1"
LIST_NAME = ".dixit-export.json"


def _written_before(out: Path) -> set[str]:
    path = out / LIST_NAME
    if not path.is_file():
        return set()
    try:
        return {name for name in jsonfile.load(path, FORMAT).required("files").texts() if inside(out, name)}
    except NewerFormatError:
        raise
    except DixitError:
        return set()  # the list is damaged, so nothing counts as ours, and nothing is replaced unasked


def _note(out: Path, names: set[str]) -> None:
    write_atomic(out / LIST_NAME, json.dumps({"format": FORMAT, "files": sorted(names)}, indent=1).encode())


def _refuse_foreign(out: Path, names: Sequence[str], before: set[str], overwrite: bool) -> None:
    for name in names:
        parent = (out / name).parent
        if (out / name).is_dir() or not inside(out, name) or (parent.exists() and not parent.is_dir()):
            raise DixitError(
                f"{out / name} cannot be written: a folder, file or link is in the way. Use another --out."
            )
    foreign = [name for name in names if name not in before and (out / name).exists()]
    if foreign and not overwrite:
        raise DixitError(
            f"{out} holds {listed(foreign, most=3)}, which no export wrote. Use another --out, or add --force."
        )


def _move_in(staging: Path, out: Path, overwrite: bool) -> None:
    names = sorted(path.relative_to(staging).as_posix() for path in staging.rglob("*") if path.is_file())
    before = _written_before(out)
    _refuse_foreign(out, names, before, overwrite)
    _note(out, before | set(names))  # first, so that an export that is killed leaves nothing unlisted
    for name in sorted(names, key=lambda name: name == manifest.FILE_NAME):
        (out / name).parent.mkdir(exist_ok=True)
        (staging / name).replace(out / name)
    # Where file names ignore case, an old name may be a new file's.
    twins = {name.casefold(): out / name for name in names}
    for name in before - set(names):
        with suppress(OSError):
            if not (name.casefold() in twins and (out / name).samefile(twins[name.casefold()])):
                (out / name).unlink()
                if "/" in name:
                    (out / name).parent.rmdir()
    _note(out, set(names))


@contextmanager
def export_folder(out: Path, overwrite: bool) -> Iterator[Path]:
    """A folder to write into. Its files take the place of the last export's only once all are written.

    They are not forced to disk first, which would take a third of the time: an export can always be made again.
    """
    if out.exists() and not out.is_dir():
        raise DixitError(f"--out {out} is a file. Name a folder.")
    with locked_folder(out), staging_folder(out) as staging:
        yield staging
        _move_in(staging, out, overwrite)

"""An export's folder: moving finished files in, beside those of other targets.

Only files that an export wrote are ever replaced, and the folder's manifest plays after every single step. Files are
not forced to disk first, which would take a third of the time: an export can always be made again.
"""

import shutil
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePosixPath

from dixit_cards.cards import Card, Picture
from dixit_cards.decks import manifest
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.printing.record import RECORD_NAME, Batch, FolderRecord, Made, dump_record
from dixit_cards.storage.files import inside, sha256_of, write_new
from dixit_cards.text import listed

SPARE_FOLDER = ".dixit-spare"


def _refuse_foreign(out: Path, names: Sequence[str], ours: Collection[str], overwrite: bool) -> None:
    present = {path.name.casefold() for path in out.iterdir()}
    names = [name for name in names if name.split("/")[0].casefold() in present]  # nothing is in the others' way
    for name in names:
        parent = (out / name).parent
        if (out / name).is_dir() or not inside(out, name) or (parent.exists() and not parent.is_dir()):
            raise DixitError(
                f"{out / name} cannot be written: a folder, file or link is in the way. Use another --out."
            )
    foreign = [name for name in names if name not in ours and (out / name).exists()]
    if foreign and not overwrite:
        raise DixitError(
            f"{out} holds {listed(foreign, most=3)}, which no export wrote there. Use another --out, or add --force."
        )


def _move(staged: Path, target: Path, held: Path | None = None) -> None:
    """`held` is the one of the two that another program may have open, unless that is `target`."""
    try:
        if not target.parent.is_dir():
            target.parent.mkdir()
        staged.replace(target)
    except OSError as error:
        raise DixitError(
            f"{held or target} cannot be replaced ({error.strerror}). If another program has it open, close it there. "
            "Then export again: until you do, the folder still plays, but its sheets may be out of date."
        ) from None


def _put_record(record: FolderRecord, staging: Path, out: Path) -> None:
    write_new(staging / RECORD_NAME, dump_record(record))
    _move(staging / RECORD_NAME, out / RECORD_NAME)


def _remove(out: Path, names: Iterable[str], kept: Collection[str]) -> set[str]:
    """Returns the names that could not be removed."""
    by_folded_name = {name.casefold(): out / name for name in kept}
    left = set()
    for name in names:
        path, twin = out / name, by_folded_name.get(name.casefold())
        try:
            # Where file names ignore case, an old name may be a new file's.
            if not (twin and twin.exists() and path.exists() and path.samefile(twin)):
                path.unlink(missing_ok=True)
        except OSError:
            left.add(name)
        if path.parent != out:
            with suppress(OSError):
                path.parent.rmdir()
    return left


def _stage_spares(deck: Deck, staging: Path, out: Path) -> tuple[Deck, dict[str, str]]:
    """Copy each picture that would take the name of a different one, under a name that nothing else can have.

    Returns the deck with those copies for its pictures, and the name of each copy by that of its picture.
    """
    spares: dict[str, str] = {}

    def with_spare(card: Card) -> Card:
        if card.picture is None:
            return card
        name = card.picture.path.relative_to(staging).as_posix()
        if not (out / name).is_file() or sha256_of(out / name) == card.picture.sha256:
            return card
        spares[name] = f"{SPARE_FOLDER}/{card.picture.sha256}{card.picture.path.suffix}"
        (staging / SPARE_FOLDER).mkdir(exist_ok=True)
        shutil.copyfile(card.picture.path, staging / spares[name])
        return replace(card, picture=replace(card.picture, path=staging / spares[name]))

    return replace(deck, cards=tuple(map(with_spare, deck.cards))), spares


def _numbered(name: str, number: int) -> str:
    """
    >>> _numbered("sheets.pdf", 2), _numbered("shop/back.jpg", 2)
    ('sheets-2.pdf', 'shop-2/back.jpg')
    """
    top, *rest = map(PurePosixPath, name.split("/"))
    return str(top.with_stem(f"{top.stem}-{number}").joinpath(*rest))


def _still_there(batches: Iterable[Batch], out: Path) -> list[Batch]:
    present = (replace(batch, files=[name for name in batch.files if (out / name).is_file()]) for batch in batches)
    return [batch for batch in present if batch.files]


def _set_aside(made: Made, out: Path) -> tuple[list[Batch], dict[str, str]]:
    """A target's batches once its latest has a number too, and the new name of each file of that one."""
    earlier = _still_there(made.earlier, out)
    if not (latest := _still_there([made.latest], out)):
        return earlier, {}
    tops = {name.split("/")[0] for name in latest[0].files}
    number = next(n for n in count(len(earlier) + 1) if not any((out / _numbered(top, n)).exists() for top in tops))
    new_names = {name: _numbered(name, number) for name in latest[0].files}
    return [*earlier, replace(latest[0], files=list(new_names.values()))], new_names


def move_in(
    staging: Path,
    out: Path,
    deck: Deck,
    back: Picture | None,
    before: FolderRecord,
    target: str,
    made: Made,
    overwrite: bool,
) -> tuple[Made, list[str]]:
    """Move every file of `staging` into `out`, with a manifest of `deck`, whose pictures lie in `staging`.

    If `made.latest` is a new reprint, the target's earlier files stay, under numbered names. Other targets' always do.
    Returns `made` as it is recorded, and the old files that should have gone, but could not be removed.
    """
    staged = (path.relative_to(staging).as_posix() for path in staging.rglob("*") if path.is_file())
    # The target's files come first: a viewer may hold one open, and then nothing has changed yet.
    names = sorted(staged, key=lambda name: ("/" in name, name))
    _refuse_foreign(out, [*names, manifest.FILE_NAME], before.files, overwrite)
    deck_of_spares, spares = _stage_spares(deck, staging, out)

    def put_manifest(content: bytes) -> None:
        (staging / manifest.FILE_NAME).write_bytes(content)
        _move(staging / manifest.FILE_NAME, out / manifest.FILE_NAME)

    meanwhile, new_names = dict(before.targets), dict[str, str]()
    if target in before.targets and made.latest.is_reprint and made.latest is not before.targets[target].latest:
        earlier, new_names = _set_aside(before.targets[target], out)
        meanwhile[target], made = replace(before.targets[target], earlier=earlier), replace(made, earlier=earlier)
    else:
        made = replace(made, earlier=_still_there(made.earlier, out))
    targets = {**{name: one for name, one in before.targets.items() if name != target}, target: made}

    # The record comes first, so that an export that is killed leaves no file unlisted.
    every_file = {*before.files, *names, manifest.FILE_NAME, *spares.values(), *new_names.values()}
    _put_record(replace(before, files=every_file, targets=meanwhile), staging, out)
    for name, new_name in new_names.items():
        _move(out / name, out / new_name, held=out / name)
    for name in [*names, *set(spares.values())]:
        if name not in spares:
            _move(staging / name, out / name)
    if spares:
        # The old manifest needs the pictures that are about to be replaced, so one that names the copies stands in.
        put_manifest(manifest.dump_manifest(deck_of_spares, staging))
        for name in spares:
            _move(staging / name, out / name)
    put_manifest(manifest.dump_manifest(deck, staging, back))
    kept = every_file & {*names, manifest.FILE_NAME, *(name for one in targets.values() for name in one.files)}
    left = _remove(out, every_file - kept, kept)
    _put_record(replace(before, files=kept | left, targets=targets), staging, out)
    return made, sorted(left)


def move_parcels_in(staging: Path, out: Path, before: FolderRecord, overwrite: bool) -> None:
    """Move in files that stand alone, such as a share file.

    People pass these around, so another's may have taken the place of ours. Only its checksum tells.
    """
    checksums = {path.name: sha256_of(path) for path in staging.iterdir()}
    present = [name for name in checksums if (out / name).is_file()]
    ours = [name for name in present if sha256_of(out / name) in (before.parcels.get(name), checksums[name])]
    _refuse_foreign(out, list(checksums), ours, overwrite)
    for name in checksums:
        _move(staging / name, out / name)
    _put_record(replace(before, parcels={**before.parcels, **checksums}), staging, out)

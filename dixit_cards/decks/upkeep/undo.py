"""`undo` as a whole: it breaks no recipe, and tells what it restored."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from dixit_cards.cards import Card, CardSet
from dixit_cards.decks.upkeep.changing import broken_decks
from dixit_cards.errors import DixitError
from dixit_cards.library.history import Step, read_step, steps_in
from dixit_cards.library.names import RECIPE_SUFFIXES
from dixit_cards.library.store import Library
from dixit_cards.library.transaction import transaction
from dixit_cards.library.undoing import Undoing
from dixit_cards.text import counted, fold, indented, ranges


@dataclass(frozen=True)
class Undone:
    step: Step
    restored: list[str]  # a sentence for each difference that it made
    rescued: list[Path]  # copies of what people had changed by hand
    steps_left: int


def history_of(library: Library) -> list[Step]:
    """The steps that can be taken back, the latest first."""
    with library.locked():
        return [read_step(folder, library.root) for folder in steps_in(library.done_folder)]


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
    return "Restored the details of" if before != after else None


def _set_differences(before: CardSet, after: CardSet) -> Iterator[str]:
    old, new = ({card.number: card for card in card_set.cards} for card_set in (before, after))
    numbers_by_difference: dict[str, list[int]] = {}
    for number in sorted(old.keys() | new.keys()):
        if difference := _card_difference(old.get(number), new.get(number)):
            numbers_by_difference.setdefault(difference, []).append(number)
    for difference, numbers in numbers_by_difference.items():
        yield f"{difference} {counted(len(numbers), 'card')}: {after.name}/{ranges(numbers)}."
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
    else:
        what = str(path)
    if not path.exists():
        return [f"Removed {what}."] if existed else []
    if set_after:
        return [f"Brought back {what}, with {counted(len(set_after.cards), 'card')}."]
    return [f"Restored {what}." if existed else f"Brought back {what}."]


def _troubles(library: Library) -> dict[str, str]:
    """Each name that cannot be used, with the reason."""
    entries = [*library.stored_sets(), *library.decks()]
    uses = Counter(fold(entry.name) for entry in entries)
    clashes = {f"name {name}": f"a set or deck named {name} has been made since." for name in uses if uses[name] > 1}
    return broken_decks(library) | clashes


def undo(library: Library, redo: bool = False, force: bool = False) -> Undone:
    """Take back the latest change, or with `redo` the latest undo."""
    with transaction(library) as change:
        undoing = Undoing(change, redo, force)
        step, paths = undoing.step, _changed_paths(library, undoing.step)
        before = {path: (path.exists(), _set_at(library, path)) for path in paths}
        # A recipe that the step itself changed returns as it was, even if it was broken then.
        excused = {*_troubles(library), *(library.name_at(one.path) for one in step.changes)}
        undoing.run()
        troubles = [reason for name, reason in _troubles(library).items() if name not in excused]
        if troubles and not force:
            raise DixitError(
                f'nothing was changed, since taking back "{step.description}" would break a deck. '
                f"Edit or remove that first, or add --force.{indented(dict.fromkeys(troubles))}"
            )
        restored = [
            f"Renamed {library.name_at(one.new_path)} to {library.name_at(one.path)}."
            for one in step.changes
            if one.new_path and one.path.exists()
        ]
        for path in paths:
            restored += _differences(library, path, *before[path])
    return Undone(step, restored, undoing.rescued, len(steps_in(library.done_folder)))

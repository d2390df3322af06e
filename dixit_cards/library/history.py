"""The steps that `undo` can take back, as they are stored in the library's hidden folder:

.dixit-undo/done/000017/     a step: `step.json`, and the files that it replaced or removed
.dixit-undo/undone/000001/   an undo, stored in the same way so that it can be taken back in turn
.dixit-undo/dropped/000001/  an undo that can no longer be taken back, kept for the files that it removed
.dixit-undo/open/            the journal of a change that is under way, or was killed
"""

import json
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from dixit_cards import limits
from dixit_cards.cards import Card, CardSet, id_ranges
from dixit_cards.errors import DixitError
from dixit_cards.library import setfile
from dixit_cards.storage import jsonfile
from dixit_cards.storage.journal import stored_path
from dixit_cards.storage.nodes import Node
from dixit_cards.text import counted, listed, shell_word, tidy

FORMAT = "dixit-undo/1"
FILE_NAME = "step.json"


class Action(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    REPLACED = "replaced"
    RENAMED = "renamed"


@dataclass(frozen=True)
class FileChange:
    """What a step did to one file or folder."""

    action: Action
    path: Path
    kept: str = ""  # the name, in the step's folder, of what was removed or replaced
    new_path: Path | None = None  # after a rename
    checksums: Mapping[Path, str] = field(default_factory=dict)  # of the files that it wrote, to notice later edits


@dataclass(frozen=True)
class Step:
    description: str  # such as "import mine"
    time: str  # ISO 8601
    changes: tuple[FileChange, ...]

    @property
    def removals(self) -> list[FileChange]:
        return [change for change in self.changes if change.action is Action.REMOVED]


@dataclass(frozen=True)
class DeckChange:
    """What a step does to a deck that was there before it."""

    deck: str
    joined: tuple[str, ...]  # ids of cards
    left: tuple[str, ...]
    recipe_updated: bool  # so that its words still mean what they did
    is_redrawn: bool = False  # cards took the place of others, as a side effect of a change to something else
    unnumbered: tuple[str, ...] = ()  # sets without pictures, of which it matters only how many cards are taken

    def _surplus(self, ids: Sequence[str], opposite: Sequence[str]) -> str:
        """Such as "mine/7 and 3 cards of quest"."""
        more = Counter(Card(one).set_name for one in ids) - Counter(Card(one).set_name for one in opposite)
        counts = [f"{counted(more[name], 'card')} of {name}" for name in self.unnumbered if more[name]]
        numbered = [one for one in ids if Card(one).set_name not in self.unnumbered]
        return listed([id_ranges(numbered), *counts] if numbered else counts)

    def __str__(self) -> str:
        """Empty if nothing changes that the deck's owner could see."""
        gains, losses = self._surplus(self.joined, self.left), self._surplus(self.left, self.joined)
        moves = [f"{verb} {cards}" for verb, cards in (("gains", gains), ("loses", losses)) if cards]
        lines = [f"The deck {self.deck} {', and '.join(moves)}."] if moves else []
        if self.recipe_updated:
            lines.insert(0, f"The recipe of {self.deck} follows the new names.")
        if self.is_redrawn and moves:
            lines.append(f"To keep it as it was, run `dixit undo`, then `{freeze_command(self.deck)}`, and try again.")
        return "\n".join(lines)


def freeze_command(deck_name: str) -> str:
    return f"dixit merge {shell_word(deck_name)} --name {shell_word(deck_name)} --freeze --force"


def dump_step(step: Step, root: Path) -> bytes:
    def name(path: Path) -> str:
        return path.relative_to(root).as_posix()

    def row(change: FileChange) -> dict[str, object]:
        fields = {
            "action": change.action,
            "path": name(change.path),
            "kept": change.kept,
            "new_path": change.new_path and name(change.new_path),
            "files": [{"path": name(path), "sha256": checksum} for path, checksum in change.checksums.items()],
        }
        return {key: value for key, value in fields.items() if value}

    document = {"format": FORMAT, "description": step.description, "time": step.time}
    return json.dumps({**document, "changes": list(map(row, step.changes))}).encode()


def wrong_path(folder: Path, path: Path) -> DixitError:
    return DixitError(
        f"{folder / FILE_NAME} is damaged: {path} is not the file that this step changed. Nothing was changed. "
        "Mend that path, or move the step's folder out of the library; it holds the files that were kept."
    )


def _read_change(node: Node, folder: Path, root: Path) -> FileChange:
    action = Action(node.required("action").choice(list(Action)))
    keeps_a_file = action in (Action.REMOVED, Action.REPLACED)
    files = node.pairs()["files"].items() if "files" in node.pairs() else []
    change = FileChange(
        action,
        stored_path(root, node.required("path")),
        kept=stored_path(folder, node.required("kept")).name if keeps_a_file else "",
        new_path=stored_path(root, node.required("new_path")) if action is Action.RENAMED else None,
        checksums={stored_path(root, file.required("path")): file.required("sha256").text() for file in files},
    )
    has_other_name = keeps_a_file and change.kept.partition("-")[2] != change.path.name
    if has_other_name or not all(file.is_relative_to(change.path) for file in change.checksums):
        raise wrong_path(folder, change.path)
    return change


def read_step(folder: Path, root: Path) -> Step:
    document = jsonfile.load(folder / FILE_NAME, FORMAT)
    changes = tuple(_read_change(node, folder, root) for node in document.required("changes").items())
    return Step(document.required("description").text(), document.required("time").text(), changes)


def steps_in(stack: Path) -> list[Path]:
    """The folders of the steps in a stack such as `done`, the latest first."""
    folders = stack.iterdir() if stack.is_dir() else ()
    return sorted((path for path in folders if path.name.isdecimal()), key=lambda path: int(path.name), reverse=True)


def step_folder(stack: Path, number: int) -> Path:
    return stack / f"{number:06d}"


def next_step_folder(stack: Path) -> Path:
    steps = steps_in(stack)
    return step_folder(stack, int(steps[0].name) + 1 if steps else 1)


def undone_sets(undone: Path, root: Path) -> dict[Path, list[CardSet]]:
    """For each set's folder, what the set was before each undo in the stack `undone`, the latest undo last."""
    found: dict[Path, list[CardSet]] = {}
    for folder in reversed(steps_in(undone)):
        with suppress(DixitError):  # `undo --redo` reports a damaged step
            for change in read_step(folder, root).changes:
                home = change.path.parent
                if change.action is Action.REPLACED and change.path.name == setfile.FILE_NAME:
                    found.setdefault(home, []).append(setfile.read_set(home, tidy(home.name), folder / change.kept))
                elif change.new_path and change.path in found:
                    found[change.new_path] = found.pop(change.path)
                elif change.action is Action.REMOVED:
                    found.pop(change.path, None)
    return found


def _bytes_in(folder: Path) -> int:
    return sum(Path(parent, name).lstat().st_size for parent, _, names in os.walk(folder) for name in names)


def steps_past_the_limit(stack: Path) -> list[Path]:
    """The oldest steps, which are to be forgotten. The latest one stays however large it is."""
    steps, total_bytes = steps_in(stack), 0
    for index, folder in enumerate(steps):
        total_bytes += _bytes_in(folder)
        if index > 0 and (index >= limits.UNDO_STEPS or total_bytes > limits.UNDO_BYTES):
            return steps[index:]
    return []

"""What every target is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dixit_cards.decks.deck import Deck
from dixit_cards.library.store import Library
from dixit_cards.printing.options import Options
from dixit_cards.progress import Progress


@dataclass(frozen=True)
class ExportRequest:
    library: Library
    deck: Deck
    options: Options  # only those that the target takes
    overwrite: bool  # --force
    progress: Progress


@dataclass(frozen=True)
class Result:
    lines: Sequence[str]  # for people: what was written, and what to do next
    files: Sequence[Path] = ()  # what the target made
    warnings: Sequence[str] = ()
    manifest: Path | None = None
    pages: int = 0
    printed: int = 0  # cards
    details: Mapping[str, object] = field(default_factory=dict)  # further keys for --json


@dataclass(frozen=True)
class Target:
    export: Callable[[ExportRequest, Path], Result]  # into this folder
    options: frozenset[str] = frozenset()  # the fields of `Options` that it takes. Any other gets a warning
    preview: Callable[[ExportRequest, Path], Result] | None = None  # for --preview without --out

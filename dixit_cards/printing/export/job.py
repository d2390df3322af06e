"""What an export target is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dixit_cards.geometry import Size
from dixit_cards.printing.faces.face import Face
from dixit_cards.printing.layout.duplex import Flip, Offset
from dixit_cards.printing.layout.fitting import CardSpec
from dixit_cards.progress import Progress


@dataclass(frozen=True)
class Options:
    target: str
    card: CardSpec
    paper: Size
    margin_mm: float
    gap_mm: float
    grid_only: bool
    flip: Flip
    offset: Offset
    split: bool  # fronts and backs go to a file each
    draft: bool
    dpi: int
    url: str | None  # where Tabletop Simulator will find the sheets
    back: str | None  # a file, a set's name, "own" or "plain"
    only: Sequence[str]


@dataclass(frozen=True)
class Piece:
    """One card to be made."""

    front: Face
    back: Face | None


@dataclass(frozen=True)
class Job:
    name: str
    pieces: Sequence[Piece]
    options: Options
    staging: Path  # where the target writes
    out: Path  # where its files will be
    progress: Progress

    @property
    def backs(self) -> list[Face]:
        return list(dict.fromkeys(piece.back for piece in self.pieces if piece.back))


@dataclass(frozen=True)
class Written:
    summary: str
    sheets: list[str] = field(default_factory=list)  # within the export's folder
    pages: int = 0
    next_step: str = ""
    warnings: list[str] = field(default_factory=list)


Target = Callable[[Job], Written]

"""What every target is given, what it gives back, and how one is chosen.

For a target that makes cards, the export makes the faces, and the target's `Maker` lays them out.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dixit_cards.cards import CARD_SIZE_MM
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import UsageError
from dixit_cards.geometry import Size
from dixit_cards.library.store import Library
from dixit_cards.pictures.fit import CardSpec, Fit
from dixit_cards.printing.faces import StagedFace
from dixit_cards.printing.style import Options
from dixit_cards.text import listed, quoted
from dixit_cards.workers import Progress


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


@dataclass(frozen=True)
class TargetRow:
    name: str  # as --for takes it
    target: Target
    purpose: str  # for the help
    chosen_by: str | None = None  # an option that asks for this target when --for is not given


def choose_target(rows: Sequence[TargetRow], typed: str | None, options: Options) -> TargetRow:
    """The first row is the default."""
    if typed is None:
        return next((row for row in rows if row.chosen_by in options.given()), rows[0])
    by_name = {row.name: row for row in rows}
    if typed not in by_name:
        raise UsageError(f"--for takes {listed(by_name, 'or')}, not {quoted(typed)}.")
    return by_name[typed]


# Targets that make cards

CARD_OPTIONS = frozenset(
    {
        *("only", "preview", "lossless"),
        *("card_size", "fit", "border_mm", "border_colour", "ids", "has_bleed_mm"),
        *("back", "back_text"),
    }
)
"""Taken by every target that makes cards."""

PAPER_OPTIONS = frozenset({"changed", "bleed_mm", "rim_mm", "corners_mm", "dpi"})
"""Taken by those whose cards are printed and cut."""

DEFAULT_BORDER_MM = 3  # for --border-colour alone

_WIDEST_BORDER = 1 / 4  # of the card's shorter side


@dataclass(frozen=True)
class CardToMake:
    """One card to be made."""

    front: StagedFace
    back: StagedFace | None


@dataclass(frozen=True)
class Job:
    name: str
    pieces: Sequence[CardToMake]
    spec: CardSpec
    with_ids: bool
    staging: Path  # where the target writes
    out: Path  # where its files will be
    progress: Progress

    @property
    def backs(self) -> list[StagedFace]:
        return list(dict.fromkeys(piece.back for piece in self.pieces if piece.back))


@dataclass(frozen=True)
class Written:
    summary: str
    files: Sequence[str]  # within the export's folder
    next_steps: Sequence[str]
    pages: int = 0
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Maker:
    """A target's reading of the options."""

    spec: CardSpec
    write: Callable[[Job], Written]
    has_backs: bool = True
    is_on_paper: bool = True  # so its cards count as printed, for a later --changed


def card_spec(options: Options, size: Size = CARD_SIZE_MM, bleed_mm: float = 0) -> CardSpec:
    """`size` and `bleed_mm` are the target's defaults."""
    size = options.card_size or size
    corner_mm, border_mm = options.corners_mm or 0, options.border_mm
    if border_mm is None:
        border_mm = DEFAULT_BORDER_MM if options.border_colour else 0
    limits = (("--corners", corner_mm, min(size) / 2), ("--border", border_mm, _WIDEST_BORDER * min(size)))
    for flag, length_mm, most_mm in limits:
        if length_mm > most_mm:
            raise UsageError(f"{flag} takes a length from 0 to {most_mm:g} mm on a card of {size}, not {length_mm:g}.")
    return CardSpec(
        size=size,
        fit=options.fit or Fit.AUTO,
        bleed_mm=bleed_mm if options.bleed_mm is None else options.bleed_mm,
        rim_mm=options.rim_mm,
        corner_mm=corner_mm,
        border_mm=border_mm,
        border_colour=options.border_colour or CardSpec.border_colour,
    )

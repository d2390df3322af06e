"""What an export can be made for. Each target takes a deck and writes files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dixit_cards.decks.deck import Deck
from dixit_cards.library.store import Library
from dixit_cards.pictures.fit import CardSpec
from dixit_cards.printing.faces import StagedFace
from dixit_cards.printing.style import LOOK_FIELDS, Options, card_spec
from dixit_cards.workers import Progress

CARD_OPTIONS = LOOK_FIELDS - {"backs", "corners_mm", "rim_mm"} | {"only", "preview", "lossless"}
"""Taken by every target that makes cards."""

PAPER_OPTIONS = CARD_OPTIONS | {"changed", "bleed_mm", "rim_mm", "corners_mm", "dpi"}
"""Taken by those whose cards are printed and cut."""


class Piece(NamedTuple):
    """One card to be made."""

    front: StagedFace
    back: StagedFace | None


@dataclass(frozen=True)
class Job:
    library: Library
    deck: Deck
    options: Options  # those that the target takes: the typed ones, over those of the folder and the deck's style
    spec: CardSpec
    staging: Path  # where the target writes. Whatever it puts there is its own
    out: Path  # where its files will be
    progress: Progress
    is_behind: bool  # the source of one of the deck's sets has changed since its import
    pieces: Sequence[Piece] = ()

    @property
    def backs(self) -> list[StagedFace]:
        return list(dict.fromkeys(piece.back for piece in self.pieces if piece.back))


@dataclass(frozen=True)
class Result:
    lines: Sequence[str] = ()  # for people: what was written, and what to do next
    files: Sequence[Path] = ()  # what the target made
    warnings: Sequence[str] = ()
    pages: int = 0
    details: Mapping[str, object] = field(default_factory=dict)  # further keys for --json


def _usual_spec(options: Options, typed: Options) -> CardSpec:
    return card_spec(options)


@dataclass(frozen=True)
class Target:
    name: str  # as --for takes it
    purpose: str  # for the help
    options: frozenset[str]  # the fields of `Options` that it takes. Any other that is typed gets a warning
    write: Callable[[Job], Result]
    # From all options and the typed ones. It refuses what cannot work, before any picture is read.
    card_spec: Callable[[Options, Options], CardSpec] = _usual_spec
    makes_cards: bool = True  # or else its job has no pieces, and its files stand alone, with no manifest
    chosen_by: str | None = None  # an option that asks for this target when --for is not given

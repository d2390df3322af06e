"""The options of an export, as the user gave them. Each target says which it takes, and fills in its own defaults."""

from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from pathlib import Path

from dixit_cards.geometry import Size
from dixit_cards.printing.layout.duplex import Flip, Offset
from dixit_cards.printing.layout.fitting import Colour, Fit


class Arrangement(StrEnum):
    TIGHT = "tight"
    GRID = "grid"


@dataclass(frozen=True)
class Options:
    """Each field is named after its flag, and is None or False if the flag was not given."""

    only: tuple[str, ...] | None = None
    changed: bool = False
    preview: Path | None = None

    card_size: Size | None = None
    fit: Fit | None = None
    border_mm: float | None = None
    border_colour: Colour | None = None
    corners_mm: float | None = None
    ids: bool = False

    backs: Flip | None = None
    back: str | None = None  # a file, a set's name, "own" or "plain"
    back_text: str | None = None
    split: bool = False
    offset: Offset | None = None

    bleed_mm: float | None = None
    has_bleed_mm: float | None = None
    rim_mm: float | None = None

    paper: Size | None = None
    margin_mm: float | None = None
    gap_mm: float | None = None
    layout: Arrangement | None = None

    dpi: int | None = None
    lossless: bool = False
    draft: bool = False

    shop: str | None = None
    url: str | None = None

    def given(self) -> list[str]:
        """The names of the fields that the user set."""
        return [field.name for field in fields(self) if getattr(self, field.name) is not field.default]

    def without(self, names: Collection[str]) -> "Options":
        return replace(self, **{name: getattr(Options, name) for name in names})


def flag_of(field_name: str) -> str:
    """
    >>> flag_of("has_bleed_mm")
    '--has-bleed'
    """
    return "--" + field_name.removesuffix("_mm").replace("_", "-")

"""The table of targets, and the one way to run them. A new target is a module in this package, and a row here."""

from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from dixit_cards.errors import DixitError, UsageError
from dixit_cards.library.store import Library
from dixit_cards.printing.style import Options, flag_of
from dixit_cards.printing.targets.target import ExportRequest, Result, Target
from dixit_cards.text import listed, quoted


@dataclass(frozen=True)
class TargetRow:
    module: str  # has a `Target` called TARGET, and is loaded only when it is asked for
    purpose: str  # for the help
    chosen_by: str | None = None  # an option that asks for this target when --for is not given


# By the name that --for takes. The first is the default.
TARGETS = {
    "print": TargetRow("printing.targets.sheets", "your printer"),
    "shop": TargetRow("printing.targets.shop", "a print shop", chosen_by="shop"),
    "tts": TargetRow("printing.targets.tts", "Tabletop Simulator"),
    "share": TargetRow("sharing.pack", "a friend's library"),
}


def choose_target(typed: str | None, options: Options, out: Path | None) -> str:
    if out is None and options.preview is None:
        raise UsageError("name the folder to write into, with --out DIR.")
    if typed is None:
        implied = (name for name, row in TARGETS.items() if row.chosen_by in options.given())
        return next(implied, next(iter(TARGETS)))
    if typed not in TARGETS:
        raise UsageError(f"--for takes {listed(TARGETS, 'or')}, not {quoted(typed)}.")
    return typed


def _refuse_unfit_folder(library: Library, out: Path) -> None:
    if out.resolve() == library.root.resolve() or out.resolve().is_relative_to(library.sets_folder.resolve()):
        raise DixitError(f"--out {out} is the library's own folder. Name another.")
    if out.exists() and not out.is_dir():
        raise DixitError(f"--out {out} is a file. Name a folder.")


def run_target(name: str, request: ExportRequest, out: Path | None) -> Result:
    """With no folder, only a preview is drawn."""
    target: Target = import_module(f"dixit_cards.{TARGETS[name].module}").TARGET
    idle = [option for option in request.options.given() if option not in target.options]
    request = replace(request, options=request.options.without(idle))
    if out is not None:
        _refuse_unfit_folder(request.library, out)
        result = target.export(request, out)
    elif target.preview and request.options.preview:
        result = target.preview(request, request.options.preview)
    else:
        raise UsageError(f"--for {name} has no preview. Name the folder to write into, with --out DIR.")
    about_idle = [f"{flag_of(option)} has no effect with --for {name}." for option in idle]
    return replace(result, warnings=[*about_idle, *request.deck.warnings, *result.warnings])

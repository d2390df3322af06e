from dataclasses import asdict
from typing import Annotated

import typer

from dixit_cards.cli.options import AsJson, library_of
from dixit_cards.cli.output import say_result, warn
from dixit_cards.importer.origin import unsynced
from dixit_cards.library.store import Library
from dixit_cards.maintenance.verify import Acceptance, Problem, accept_edits, verify
from dixit_cards.text import counted, indented, listed


def command(
    ctx: typer.Context,
    accept: Annotated[
        bool, typer.Option("--accept", help="Take each picture that you edited in the library as its card's picture.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Compares each picture with its checksum and resolves each recipe. Exits with 1 if anything is wrong.

    It also names each set whose folder has changed since its import.

    Examples:
      dixit verify
      dixit verify --accept
    """
    library = library_of(ctx)
    acceptance = accept_edits(library) if accept else Acceptance()
    for message in acceptance.unreadable:
        warn(message)
    problems = list(verify(library))
    behind = list(unsynced((entry.name for entry in library.stored_sets()), library))
    summary = [_summary(library, problems)] if problems or not behind else []
    lines = [*_accepted_lines(acceptance), *summary, *_advice(problems, accept), *(one.message for one in behind)]
    document = {"ok": not problems, "problems": list(map(asdict, problems)), "accepted": acceptance.accepted}
    document["unsynced"] = list(map(asdict, behind))
    say_result("\n".join(lines), document, as_json)
    if problems:
        raise typer.Exit(1)


def _accepted_lines(acceptance: Acceptance) -> list[str]:
    if not acceptance.accepted:
        return []
    lines = [f"Accepted {counted(len(acceptance.accepted), 'edited picture')}: {listed(acceptance.accepted, most=10)}."]
    for label, old_path in acceptance.converted.items():
        lines.append(f"  {label} was converted into a new file. `dixit undo` brings back {old_path} as you saved it.")
    return lines


def _summary(library: Library, problems: list[Problem]) -> str:
    held = f"{counted(len(library.stored_sets()), 'set')} and {counted(len(library.decks()), 'deck')}"
    if not problems:
        return f"All is well with {held}."
    return f"{counted(len(problems), 'problem')} in {held}:{indented(problem.message for problem in problems)}"


def _advice(problems: list[Problem], has_tried_accepting: bool) -> list[str]:
    lines = []
    can_accept = not has_tried_accepting and any(problem.is_edit for problem in problems)
    if can_accept:
        lines.append("If you edited those pictures, keep your edits with `dixit verify --accept`.")
    if any(problem.is_picture and not (can_accept and problem.is_edit) for problem in problems):
        first = "After that, a" if can_accept else "A"
        lines.append(f"{first} lost picture comes back from its original: `dixit import SOURCE --name SET --update`.")
    return lines

from typing import Annotated

import typer

from dixit_cards.cli.options import AsJson, library_of
from dixit_cards.cli.output import say, say_json, say_result, say_table
from dixit_cards.errors import UsageError
from dixit_cards.library.history import Step
from dixit_cards.maintenance.undo import history_of, undo
from dixit_cards.text import counted, indented


def command(
    ctx: typer.Context,
    only_list: Annotated[bool, typer.Option("--list", help="Only list the changes that can be taken back.")] = False,
    redo: Annotated[bool, typer.Option("--redo", help="Take back the last undo instead.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Go ahead over later edits by hand, and keep copies of them.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Run it again to go further back. It stops if a file has been edited by hand since.

    Examples:
      dixit undo
      dixit undo --list
      dixit undo --redo
    """
    library = library_of(ctx)
    if only_list and (redo or force):
        raise UsageError("--list changes nothing, so it takes neither --redo nor --force.")
    if only_list:
        _show_history(history_of(library), as_json)
        return
    undone = undo(library, redo, force)
    lines = [*undone.restored, *(f"Kept a copy of your own work: {path}" for path in undone.rescued)]
    text = f'{"Redid" if redo else "Undid"} "{undone.step.description}" ({_when(undone.step)}).{indented(lines)}'
    if not redo:
        text += f"\n{counted(undone.steps_left, 'earlier change')} left to undo. `dixit undo --redo` reverses this."
    document = {
        "description": undone.step.description,
        "time": undone.step.time,
        "restored": undone.restored,
        "rescued": undone.rescued,
        "steps_left": undone.steps_left,
    }
    say_result(text, document, as_json)


def _when(step: Step) -> str:
    day, _, time = step.time.partition("T")
    return f"{day} {time[: len('HH:MM')]}"


def _show_history(steps: list[Step], as_json: bool) -> None:
    if as_json:
        say_json({"steps": [{"description": step.description, "time": step.time} for step in steps]})
    elif steps:
        say_table(["when", "change, the latest first"], ((_when(step), step.description) for step in steps))
    else:
        say("There is nothing to undo.")

import re
from typing import Annotated

import typer

from dixit_cards.cli.options import AsJson, library_of
from dixit_cards.cli.output import say, say_json, say_result, say_table
from dixit_cards.errors import UsageError
from dixit_cards.library.history import Step
from dixit_cards.maintenance.undo import Recovered, dropped_steps, history_of, recover, undo
from dixit_cards.text import counted, indented


def command(
    ctx: typer.Context,
    only_list: Annotated[bool, typer.Option("--list", help="Only list the changes that can be taken back.")] = False,
    redo: Annotated[bool, typer.Option("--redo", help="Take back the last undo instead.")] = False,
    to_recover: Annotated[
        str | None,
        typer.Option("--recover", metavar="[N]", help="Get back what an earlier undo took out. --list tells N."),
    ] = None,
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
      dixit undo --recover
    """
    library = library_of(ctx)
    if only_list and (redo or force):
        raise UsageError("--list changes nothing, so it takes neither --redo nor --force.")
    if to_recover is not None:
        if only_list or redo or force or not re.fullmatch("[0-9]{0,9}", to_recover):
            raise UsageError("--recover takes a number from `dixit undo --list`, and no other flag.")
        _show_recovered(recover(library, int(to_recover) if to_recover else None), as_json)
        return
    if only_list:
        _show_history(history_of(library), dropped_steps(library), as_json)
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


def _show_history(steps: list[Step], dropped: dict[int, Step], as_json: bool) -> None:
    if as_json:
        kept = [{"number": number, **_fields(step)} for number, step in dropped.items()]
        say_json({"steps": list(map(_fields, steps)), "recoverable": kept})
        return
    if steps:
        say_table(["when", "change, the latest first"], ((_when(step), step.description) for step in steps))
    else:
        say("There is nothing to undo.")
    if dropped:
        say("\nWhat these undos took out is kept. `dixit undo --recover N` gets it back.")
        say_table(["N", "when", "undo of"], ((number, _when(one), one.description) for number, one in dropped.items()))


def _fields(step: Step) -> dict[str, str]:
    return {"description": step.description, "time": step.time}


def _show_recovered(recovered: Recovered, as_json: bool) -> None:
    lines = [f"Put back {path}." for path in recovered.put_back]
    lines += [f"Saved a copy as {path}" for path in recovered.rescued]
    text = f'Recovered what the undo of "{recovered.step.description}" took out.{indented(lines)}'
    if recovered.rescued:
        text += "\nTo add such pictures to a set: dixit import FOLDER --name SET --update"
    say_result(text, {**_fields(recovered.step), "put_back": recovered.put_back, "rescued": recovered.rescued}, as_json)

from dataclasses import asdict

import typer

from dixit_cards.cli.options import AsJson, library_of
from dixit_cards.cli.output import say_result
from dixit_cards.decks.upkeep import verify
from dixit_cards.text import counted, indented


def command(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Compares each picture with its checksum and resolves each recipe. Exits with 1 if anything is wrong.

    Examples:
      dixit verify
    """
    library = library_of(ctx)
    problems = list(verify(library))
    held = f"{counted(len(library.stored_sets()), 'set')} and {counted(len(library.decks()), 'deck')}"
    text = f"All is well with {held}."
    if problems:
        text = f"{counted(len(problems), 'problem')} in {held}:{indented(one.message for one in problems)}"
    if any(problem.is_picture for problem in problems):
        text += "\n`dixit import SOURCE --name SET --update` brings pictures back from their originals."
    say_result(text, {"ok": not problems, "problems": [asdict(problem) for problem in problems]}, as_json)
    if problems:
        raise typer.Exit(1)

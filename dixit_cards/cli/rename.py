from typing import Annotated

import typer

from dixit_cards.cli.options import AnyName, AsJson, library_of
from dixit_cards.cli.output import say_result
from dixit_cards.maintenance.edits import rename


def command(
    ctx: typer.Context,
    name: AnyName,
    new_name: Annotated[str, typer.Argument(metavar="NEW", help="The new name.")],
    as_json: AsJson = False,
) -> None:
    """The recipes that name it are updated. The cards of a set keep their numbers, and decks keep their cards.

    Examples:
      dixit rename homemade our-cards
    """
    entry, new = rename(library_of(ctx), name, new_name)
    say_result(f"Renamed the {entry.kind} {entry.name} to {new}.", {"kind": entry.kind, "name": new}, as_json)

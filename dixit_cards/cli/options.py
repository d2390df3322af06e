"""Options and arguments that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dixit_cards.errors import DixitError

if TYPE_CHECKING:
    from dixit_cards.library.store import Library

DEFAULT_LIBRARY = Path("decks")
LIBRARY_VARIABLE = "DIXIT_LIBRARY"


def library_of(ctx: typer.Context) -> "Library":
    from dixit_cards.library.store import Library

    typed = ctx.find_root().params.get("library") or os.environ.get(LIBRARY_VARIABLE) or DEFAULT_LIBRARY
    root = Path(os.path.expanduser(typed))  # noqa: PTH111 - Path.expanduser raises on an unknown user
    if root.exists() and not root.is_dir():
        raise DixitError(f"the library {root} is a file. Name a folder with --library.")
    return Library(root)


def complete_name(ctx: typer.Context, incomplete: str) -> list[str]:
    library = library_of(ctx)
    return [entry.name for entry in (*library.decks(), *library.sets()) if entry.name.startswith(incomplete)]


AsJson = Annotated[bool, typer.Option("--json", help="Print the result as one JSON document.")]
DeckName = Annotated[str, typer.Argument(metavar="DECK", help="A deck or a set.", autocompletion=complete_name)]

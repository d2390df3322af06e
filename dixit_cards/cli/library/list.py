from typing import Any

import typer

from dixit_cards.cli.options import AsJson, library_of
from dixit_cards.cli.output import say, say_json, say_table, warn
from dixit_cards.decks.resolving import Resolver
from dixit_cards.errors import DixitError
from dixit_cards.library.store import Entry


def command(ctx: typer.Context, as_json: AsJson = False) -> None:
    """`dixit catalog` lists the official sets, which need no import.

    Examples:
      dixit list
      dixit --library ~/cards list --json
    """
    library = library_of(ctx)
    resolver = Resolver(library)
    sets, decks = ([_row(resolver, entry) for entry in entries] for entries in (library.stored_sets(), library.decks()))
    if as_json:
        say_json({"library": library.root, "sets": sets, "decks": decks})
    elif sets or decks:
        rows = (
            (
                row["name"],
                row["kind"],
                row["cards"],
                row["pictures"],
                "broken" if row["error"] else ", ".join(row["sets"]),
            )
            for row in (*sets, *decks)
        )
        say_table(["name", "kind", "cards", "pictures", "made of"], rows, right=["cards", "pictures"])
    else:
        say(f"The library {library.root.absolute()} is empty. Start with `dixit import FOLDER` or `dixit catalog`.")


def _row(resolver: Resolver, entry: Entry) -> dict[str, Any]:
    row: dict[str, Any] = {
        "name": entry.name,
        "kind": entry.kind,
        "cards": None,
        "pictures": None,
        "sets": [],
        "error": None,
    }
    try:
        deck = resolver.entry(entry)
    except DixitError as error:
        warn(str(error))
        return {**row, "error": str(error)}
    return {
        **row,
        "cards": len(deck.cards),
        "pictures": sum(card.picture is not None for card in deck.cards),
        "sets": [card_set.name for card_set in deck.sets] if entry.is_deck else [],
    }

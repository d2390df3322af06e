import sys
from pathlib import Path
from typing import Annotated

import typer

from dixit_cards.cards import Card, CardSet
from dixit_cards.cli.options import AnyName, AsJson, library_of
from dixit_cards.cli.output import say_changed, say_result
from dixit_cards.errors import DixitError
from dixit_cards.maintenance.edits import change_cards, remove, without
from dixit_cards.text import counted, plain


def command(
    ctx: typer.Context,
    name: AnyName,
    cards: Annotated[
        list[str] | None,
        typer.Argument(metavar="CARDS", help="Numbers, ranges, tags or file names. Default: all of NAME."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    as_json: AsJson = False,
) -> None:
    """Refused where a recipe would break. The number of a removed card is never given again.
    `dixit undo` brings back what was removed.

    Examples:
      dixit remove scans 5 9 --yes
      dixit remove tonight --yes
    """

    def confirm(what: str) -> None:
        if yes:
            return
        if not sys.stdin.isatty():
            raise DixitError(f"this would remove {what}. Add --yes to go ahead; `dixit undo` can take it back.")
        typer.confirm(plain(f"Remove {what}?"), abort=True, err=True)

    def drop(card_set: CardSet, chosen: list[Card], _: Path) -> CardSet:
        changed = without(card_set, chosen)
        confirm(f"{counted(len(chosen), 'card')} of {card_set.name}")
        return changed

    if cards:
        removed = change_cards(library_of(ctx), name, cards, drop, f"remove {name} {' '.join(cards)}")
        say_changed("Removed", removed, as_json)
        return
    entry = remove(library_of(ctx), name, lambda entry: confirm(f"the {entry.kind} {entry.name}"))
    say_result(f"Removed the {entry.kind} {entry.name}.", {"kind": entry.kind, "name": entry.name}, as_json)

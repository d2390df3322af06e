from typing import Annotated

import typer

from dixit_cards.cli.options import AsJson, library_of
from dixit_cards.cli.output import say_result
from dixit_cards.maintenance.edits import declare
from dixit_cards.text import counted


def command(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(metavar="SET", help="The new set's name.")],
    cards: Annotated[int, typer.Option(metavar="N", min=1, help="How many cards it has.")],
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="What its box says.")] = None,
    as_json: AsJson = False,
) -> None:
    """For promo cards, or a box that the catalogue lacks. Pictures can be imported into it later.

    Examples:
      dixit declare promos --cards 12 --title "Promo cards"
    """
    card_set = declare(library_of(ctx), name, cards, title)
    text = f"Declared {card_set.name}: {counted(cards, 'card')} without pictures."
    say_result(text, {"set": card_set.name, "cards": cards}, as_json)

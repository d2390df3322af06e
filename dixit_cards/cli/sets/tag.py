from typing import Annotated

import typer

from dixit_cards.cli.options import AsJson, Cards, SetName, library_of
from dixit_cards.cli.output import say_changed
from dixit_cards.decks.upkeep import change_cards
from dixit_cards.errors import UsageError
from dixit_cards.library.editing import tagged, valid_tags


def command(
    ctx: typer.Context,
    name: SetName,
    cards: Cards,
    add: Annotated[list[str] | None, typer.Option(metavar="TAGS", help="Tags to put on, with commas.")] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="TAGS", help="Tags to take off.")] = None,
    as_json: AsJson = False,
) -> None:
    """Recipes include and exclude by tag, and bots play by tags. A set needs no pictures for this.

    Examples:
      dixit tag quest 3 17 40-42 --add scary
      dixit tag quest 17 --add spider,night --remove scary
    """
    new, old = valid_tags(add or ()), valid_tags(remove or ())
    if not new and not old:
        raise UsageError("name the tags with --add or --remove, as in --add scary.")
    changed = change_cards(library_of(ctx), name, cards, lambda card_set, chosen, _: tagged(card_set, chosen, new, old))
    say_changed("Changed the tags of", changed, as_json)

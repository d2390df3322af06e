from pathlib import Path
from typing import Annotated

import typer

from dixit_cards.cards import Card, CardSet
from dixit_cards.cli.options import AsJson, Cards, SetName, library_of
from dixit_cards.cli.output import say_changed
from dixit_cards.errors import UsageError
from dixit_cards.maintenance.edits import change_cards, rotated


def command(
    ctx: typer.Context,
    name: SetName,
    cards: Cards,
    by: Annotated[int, typer.Option(metavar="DEGREES", help="Clockwise: 90, 180, 270 or -90.")] = 90,
    as_json: AsJson = False,
) -> None:
    """No quality is lost, and your original files stay as they are.

    Examples:
      dixit rotate scans 3 7
      dixit rotate scans 10-14 --by 180
    """
    quarter_turns, rest = divmod(by, 90)
    if rest != 0 or quarter_turns % 4 == 0:
        raise UsageError(f"--by takes 90, 180, 270 or -90, not {by}.")

    def turn(card_set: CardSet, chosen: list[Card], staging: Path) -> CardSet:
        return rotated(card_set, chosen, quarter_turns, staging)

    turned = change_cards(library_of(ctx), name, cards, turn, f"rotate {name} {' '.join(cards)}")
    say_changed("Turned", turned, as_json)

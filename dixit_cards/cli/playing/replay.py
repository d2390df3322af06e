import sys
from pathlib import Path
from typing import Annotated

import typer

from dixit_cards.cli.options import AsJson
from dixit_cards.cli.output import warn
from dixit_cards.cli.playing.results import show_result
from dixit_cards.game.record import read_record
from dixit_cards.tables.terminal.playing import show_reveal
from dixit_cards.tables.terminal.scoreboard import Scoreboard
from dixit_cards.tables.terminal.screen import Lines


def command(
    path: Annotated[Path, typer.Argument(metavar="RECORD", help="A file that `dixit play` saved.")],
    as_json: AsJson = False,
) -> None:
    """Each move is checked against the rules again, and an illegal one is named by its line.

    Examples:
      dixit replay friday.jsonl
    """
    record = read_record(path)
    if record.torn_line:
        warn(f"{path}:{record.torn_line} was cut off in the writing, and is left out.")
    state, cards = record.state, {card.id: card for card in record.header.deck.cards}
    if not as_json:
        for past in state.history:
            show_reveal(Lines(sys.stdout), Scoreboard(state.rules, state.players), past.reveal, cards)
    show_result(state, as_json)

"""Showing the result of a game."""

import sys

from rich.text import Text

from dixit_cards.cli.output import say_json
from dixit_cards.game.results import state_document
from dixit_cards.game.state import State
from dixit_cards.tables.terminal.scoreboard import Scoreboard
from dixit_cards.tables.terminal.screen import Lines


def show_result(state: State, as_json: bool) -> None:
    if as_json:
        say_json(state_document(state))
    else:
        Lines(sys.stdout).say(Text(), *Scoreboard(state.rules, state.players).standing(state.scores, state.ended_by))

"""Showing the result of a game."""

import sys
from pathlib import Path

from rich.text import Text

from dixit_cards.cli.output import remark, say_json
from dixit_cards.game.scoresheet import ScoreSheet
from dixit_cards.game.state import State, state_document
from dixit_cards.tables.language import Language
from dixit_cards.tables.terminal.scoreboard import Scoreboard
from dixit_cards.tables.terminal.screen import Lines
from dixit_cards.text import shell_word


def show_result(language: Language, game: State | ScoreSheet, as_json: bool) -> None:
    if as_json:
        say_json(state_document(game) if isinstance(game, State) else game.document())
    else:
        board = Scoreboard(language, game.rules, game.players)
        Lines(sys.stdout, language).say(Text(), *board.standing(game.scores, game.ended_by))


def say_where_saved(language: Language, path: Path, command: str, is_over: bool) -> None:
    if is_over:
        remark(language.gettext("Saved in {path}.", path=path))
    else:
        resuming = f"dixit {command} --resume {shell_word(path)}"
        remark(language.gettext("Saved in {path}. Go on with: {command}", path=path, command=resuming))

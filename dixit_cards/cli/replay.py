import sys
from pathlib import Path
from typing import Annotated

import typer

from dixit_cards.cli.options import AsJson, Lang, language_of
from dixit_cards.cli.output import remark, say_json
from dixit_cards.game.record import read_record
from dixit_cards.game.state import state_document
from dixit_cards.tables.sentences.notices import errors_in, warning
from dixit_cards.tables.terminal.game import show_record, show_standing
from dixit_cards.tables.terminal.screen import Lines


def command(
    ctx: typer.Context,
    path: Annotated[Path, typer.Argument(metavar="RECORD", help="A file that `dixit play` saved.")],
    lang: Lang = None,
    as_json: AsJson = False,
) -> None:
    """Each move is checked against the rules again, and an illegal one is named by its line.

    Examples:
      dixit replay friday.jsonl
    """
    language = language_of(ctx, lang, as_json)
    with errors_in(language):
        record = read_record(path)
    if record.torn_line:
        where = f"{path}:{record.torn_line}"
        torn = language.gettext("{where} was cut off in the writing, and is left out.", where=where)
        remark(warning(language, torn))
    if as_json:
        say_json(state_document(record.state))
    else:
        screen = Lines(sys.stdout, language)
        show_record(screen, record)
        show_standing(screen, record.state)

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from dixit_cards.cli.options import (
    AsJson,
    Hand,
    Lang,
    Players,
    Reshuffle,
    RulesName,
    Target,
    Tells,
    chosen_rules,
    language_of,
    library_of,
)
from dixit_cards.cli.output import players_stream, remark, say_json
from dixit_cards.errors import UsageError
from dixit_cards.game.saved import is_record, latest_game, named_score_file
from dixit_cards.game.scoresheet import SCORE_FILES, ScoreBook, ScoreSheet, begin_book, read_scores, resume_book
from dixit_cards.tables.sentences.notices import errors_in, going_on_with, where_saved
from dixit_cards.tables.terminal.game import show_standing
from dixit_cards.tables.terminal.prompts import ask_people, people_named
from dixit_cards.tables.terminal.scorekeeper import keep_score, show_rounds
from dixit_cards.tables.terminal.screen import Lines
from dixit_cards.text import shell_word


def command(
    ctx: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="Rounds that you typed. Default: ask for them.")
    ] = None,
    players: Players = None,
    rules: RulesName = None,
    cards: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="The deck's size, so that the game can end with the pile.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Where to save. Default: in the library.")] = None,
    resume: Annotated[
        str | None, typer.Option(metavar="[FILE]", help="Go on with a game. Default: the latest unfinished one.")
    ] = None,
    target: Target = None,
    hand: Hand = None,
    reshuffle: Reshuffle = None,
    tells: Tells = None,
    lang: Lang = None,
    as_json: AsJson = False,
) -> None:
    """A vote names the player whose card was chosen. A mistake is named with its round and the rule that it breaks.

    Examples:
      dixit score --players Ana,Ben,Cléo,Dan --out saturday.yaml
      dixit score --resume
      dixit score friday.yaml
    """
    has_settings = any(value is not None for value in (out, players, rules, target, hand, reshuffle, tells, cards))
    if has_settings and (file or resume is not None):
        raise UsageError("a saved game names its own players and rules. Leave those flags out, or start a new game.")
    language = language_of(ctx, lang, as_json)
    screen = Lines(players_stream(as_json), language)
    library = library_of(ctx)

    with errors_in(language):
        if resume is not None:
            path = named_score_file(resume, file)
            if path is None:
                path = latest_game(library.games_folder, "score")
                remark(going_on_with(language, path))
            sheet = _keep(screen, resume_book(path, library.games_folder))
        elif file:
            sheet = _referee(screen, file, as_json)
        else:
            SCORE_FILES.refuse_existing(out)
            rule_set, house = chosen_rules(rules, target, hand, reshuffle, tells)
            names = people_named(players, language) if players else ask_people(screen, rule_set)
            sheet = _keep(screen, begin_book(ScoreSheet(rule_set.name, house, names, cards), out, library.games_folder))
    if as_json:
        say_json(sheet.document())
    else:
        show_standing(screen, sheet)


def _keep(screen: Lines, book: ScoreBook) -> ScoreSheet:
    with closing(book):
        keep_score(screen, book)
    remark(where_saved(screen.language, book.path, "score", is_over=book.sheet.ended_by is not None))
    return book.sheet


def _referee(screen: Lines, file: Path, as_json: bool) -> ScoreSheet:
    if is_record(file):
        raise UsageError(f"{file} is the record of a played game. See it with: dixit replay {shell_word(file)}")
    sheet = read_scores(file)
    if not as_json:
        show_rounds(screen, sheet)
    return sheet

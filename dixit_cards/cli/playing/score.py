import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from dixit_cards.cli.options import AsJson, Hand, Players, Reshuffle, RulesName, Target, chosen_rules, library_of
from dixit_cards.cli.output import remark, say_json
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.game.match import free_path
from dixit_cards.game.players import player_names, split_names
from dixit_cards.game.scoresheet.referee import ScoreSheet
from dixit_cards.game.scoresheet.scorefile import dump_scores, read_scores
from dixit_cards.rules.rulesets import count_fault
from dixit_cards.storage.files import write_atomic
from dixit_cards.tables.terminal.playing import ask_names
from dixit_cards.tables.terminal.scoreboard import Scoreboard
from dixit_cards.tables.terminal.scorekeeping import keep_score
from dixit_cards.tables.terminal.screen import Leaving, Lines
from dixit_cards.text import shell_word


def command(
    ctx: typer.Context,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Typed rounds. Default: ask for them.")] = None,
    go_on: Annotated[bool, typer.Option("--resume", help="Go on from FILE, by asking for more rounds.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Where to save. Default: in the library.")] = None,
    players: Players = None,
    rules: RulesName = None,
    target: Target = None,
    hand: Hand = None,
    reshuffle: Reshuffle = None,
    cards: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="The deck's size, to end with the pile.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """A vote names the player whose card was chosen. A breach is named with its round and its rule.

    Examples:
      dixit score friday.yaml
      dixit score --players Ana,Ben,Cléo,Dan --out saturday.yaml
    """
    if file and any(value is not None for value in (out, players, rules, target, hand, reshuffle, cards)):
        raise UsageError(f"{file} names its own players and rules. Edit it, or leave FILE out to start a new game.")
    if go_on and not file:
        raise UsageError("--resume needs the FILE to go on with.")
    screen = Lines(sys.stderr if as_json else sys.stdout)
    if file and file.suffix == ".jsonl":
        raise UsageError(f"{file} is the record of a played game. See it with: dixit replay {shell_word(file)}")
    if file:
        sheet = read_scores(file)
        if go_on and file.read_bytes() == dump_scores(sheet):
            out = file  # one that was typed or edited is left as it is, with its comments
    else:
        if out and out.exists():
            raise DixitError(f"{out} exists already. Name another, or go on: dixit score {shell_word(out)} --resume")
        rule_set, house = chosen_rules(rules, target, hand, reshuffle)
        names = player_names(split_names(players)) if players else ()
        try:
            while not players:
                names = ask_names(screen, "Who is playing? Names with commas, in seating order:")
                if not (fault := count_fault(rule_set, len(names))):
                    break
                screen.say(Text(fault))
        except Leaving:
            raise DixitError("nobody was named. Name a FILE, or the players with --players.") from None
        sheet = ScoreSheet(rule_set.name, house, names, cards)
    if go_on or not file:
        sheet = _ask_rounds(screen, sheet, out or free_path(library_of(ctx).games_folder, "score", ".yaml"))
    elif not as_json:
        _show_rounds(screen, sheet)
    if as_json:
        say_json(sheet.document())
    else:
        screen.say(Text(), *Scoreboard(sheet.rules, sheet.players).standing(sheet.scores, sheet.ended_by))


def _ask_rounds(screen: Lines, sheet: ScoreSheet, path: Path) -> ScoreSheet:
    def save(changed: ScoreSheet) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(path, dump_scores(changed))

    if not path.exists():
        save(sheet)
    sheet = keep_score(screen, sheet, save)
    remark(f"\nSaved in {path}." + ("" if sheet.ended_by else f" Go on with: dixit score {shell_word(path)} --resume"))
    return sheet


def _show_rounds(screen: Lines, sheet: ScoreSheet) -> None:
    board = Scoreboard(sheet.rules, sheet.players)
    for number, told in enumerate(sheet.rounds, 1):
        points = board.points(told.tally, told.votes, sheet.scores_after(number))
        screen.show([board.story(number, told.storyteller, told.clue or None)], (), points)

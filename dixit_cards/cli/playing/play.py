import sys
from contextlib import closing, nullcontext, redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from dixit_cards.cli.options import (
    AsJson,
    Hand,
    Players,
    Reshuffle,
    RulesName,
    Target,
    chosen_rules,
    complete_name,
    library_of,
)
from dixit_cards.cli.output import remark, warn
from dixit_cards.cli.playing.results import show_result
from dixit_cards.decks.opening import open_deck
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.game.match import Match, resume
from dixit_cards.game.pending import PendingGame
from dixit_cards.game.players import player_names, split_names
from dixit_cards.tables.phones.seating import load_seating, seats_path
from dixit_cards.tables.terminal.graphics import Protocol
from dixit_cards.tables.terminal.playing import ask_who_plays, play_at_keyboard
from dixit_cards.tables.terminal.screen import Leaving, Lines, open_screen
from dixit_cards.text import shell_word


def command(
    ctx: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(metavar="[MANIFEST|DECK]", help="What to play with.", autocompletion=complete_name),
    ] = None,
    players: Players = None,
    bots: Annotated[int | None, typer.Option(metavar="N", min=0, max=100, help="Seats for bots.")] = None,
    rules: RulesName = None,
    target: Target = None,
    hand: Hand = None,
    reshuffle: Reshuffle = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Fix the shuffles. Default: fresh ones.")] = None,
    log: Annotated[Path | None, typer.Option(metavar="FILE", help="The record. Default: in the library.")] = None,
    record: Annotated[Path | None, typer.Option("--resume", metavar="RECORD", help="Go on with a game.")] = None,
    pictures: Annotated[
        Protocol, typer.Option(envvar="DIXIT_PICTURES", help="How the terminal draws cards.")
    ] = Protocol.AUTO,
    phones: Annotated[
        bool | None, typer.Option("--phones/--no-phones", help="Serve the game to phones on your network.")
    ] = None,
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Where to listen. Default: your home network.")
    ] = None,
    port: Annotated[int | None, typer.Option(metavar="N", min=0, max=65535, help="The port; 0 takes any.")] = None,
    as_json: AsJson = False,
) -> None:
    """Without --players or --bots, it asks who is playing. Every move is saved as it is made.

    Examples:
      dixit play out/manifest.yaml --players Ana --bots 3
      dixit play family-night --phones
      dixit play family-night --bots 6 --rules party --seed 1 --log friday.jsonl
      dixit play --resume friday.jsonl
    """
    library = library_of(ctx)
    if record and any(value is not None for value in (players, bots, rules, target, hand, reshuffle, seed, log)):
        raise UsageError("--resume takes the players, the rules and the seed from the record. Leave those flags out.")
    if record and phones is None:
        phones = seats_path(record).exists()
    if not phones and (host or port is not None):
        raise UsageError("--host and --port say where phones find the game. Add --phones.")
    if phones and players:
        raise UsageError("with --phones, people give their names as they join. Leave --players out.")

    if name and name.endswith(".jsonl"):
        raise UsageError(f"{name} is a record. Go on with it: dixit play --resume {shell_word(name)}")

    game: Match | PendingGame
    if record:
        game = resume(record, open_deck(library, name) if name else None)
        game.bots = {seat.name for seat in load_seating(record, game.header).seats if seat.bot}
    elif name:
        game = PendingGame(library, open_deck(library, name), *chosen_rules(rules, target, hand, reshuffle), seed, log)
    else:
        raise UsageError("name a manifest or a deck to play with, or a record with --resume.")

    if phones:
        match = _host_phones(game, bots or 0, host, port, as_json)
    else:
        match = game if isinstance(game, Match) else _seated(game, players, bots, as_json)
        _play_here(match, pictures, as_json)
    if match is None:
        return
    show_result(match.state, as_json)
    how = "" if match.state.ended_by else f" Go on with: dixit play --resume {shell_word(match.path)}"
    remark(f"Saved in {match.path}.{how}")


def _host_phones(
    game: Match | PendingGame, bots: int, host: str | None, port: int | None, as_json: bool
) -> Match | None:
    try:
        from dixit_cards.cli.playing.hosting import host_phones
    except ModuleNotFoundError as error:
        mend = 'In the project\'s folder, run: pip install ".[phones]"'
        raise DixitError(f"--phones needs the extra dixit-cards[phones], and {error.name} is missing. {mend}") from None
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        return host_phones(game, bots, host, port)


def _seated(plan: PendingGame, players: str | None, bots: int | None, as_json: bool) -> Match:
    if players is not None or bots is not None:
        return plan.begin_with(player_names(split_names(players or "")), bots or 0)
    try:
        return plan.begin_with(*ask_who_plays(Lines(sys.stderr if as_json else sys.stdout), plan.rules))
    except Leaving:
        raise DixitError("nobody was named. Use --players Ana,Ben or --bots N.") from None


def _play_here(match: Match, pictures: Protocol, as_json: bool) -> None:
    for warning in match.warnings:
        warn(warning)
    stream = sys.stderr if as_json else sys.stdout
    has_people = set(match.header.players) - match.bots and not match.state.ended_by
    with closing(match), open_screen(stream, pictures) if has_people else nullcontext(Lines(stream)) as screen:
        play_at_keyboard(match, screen, reveals=bool(has_people) or not as_json)

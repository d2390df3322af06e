import sys
from contextlib import closing, redirect_stdout
from dataclasses import replace
from functools import partial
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
    SightModel,
    Target,
    Tells,
    chosen_rules,
    complete_name,
    language_of,
    library_with,
    stand_in_libraries,
)
from dixit_cards.cli.output import players_stream, progress_bar, remark, say, say_json
from dixit_cards.errors import UsageError
from dixit_cards.game.match import Game, Match, PendingGame, next_game
from dixit_cards.game.saved import is_record
from dixit_cards.game.state import split_names, state_document
from dixit_cards.sharing.sharefile import open_deck
from dixit_cards.sight.model import DOWNLOAD_SIZE
from dixit_cards.tables.language import Language
from dixit_cards.tables.phones.room import Room
from dixit_cards.tables.phones.saved import find_table
from dixit_cards.tables.phones.seats import Seating
from dixit_cards.tables.sentences.notices import errors_in, match_warnings, warning, where_saved
from dixit_cards.tables.sight import Sight
from dixit_cards.tables.terminal.gallery import Protocol
from dixit_cards.tables.terminal.game import play_at_keyboard, show_standing, wants_another_game
from dixit_cards.tables.terminal.prompts import ask_people_and_bots, people_named
from dixit_cards.tables.terminal.screen import Lines
from dixit_cards.text import shell_word

_BOTS_IN_BROWSER = 3  # the smallest table at which each player gives one card

_phone_option = partial(typer.Option, rich_help_panel="Phones")
_saving_option = partial(typer.Option, rich_help_panel="Saving")


def command(
    ctx: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(metavar="DECK", help="A deck, a set, an export or a share file.", autocompletion=complete_name),
    ] = None,
    players: Players = None,
    bots: Annotated[int | None, typer.Option(metavar="N", min=0, max=100, help="Seats for bots.")] = None,
    rules: RulesName = None,
    use_sight: Annotated[
        bool | None,
        typer.Option(
            "--sight/--no-sight",
            help=f"Let bots see the pictures. The first use downloads a model of {DOWNLOAD_SIZE}. "
            "After that it is the default in games with a person.",
        ),
    ] = None,
    sight_model: SightModel = None,
    lang: Lang = None,
    pictures: Annotated[
        Protocol, typer.Option(envvar="DIXIT_PICTURES", help="How the terminal draws cards.")
    ] = Protocol.AUTO,
    phones: Annotated[
        bool | None, _phone_option("--phones/--no-phones", help="Serve the game to phones on your network.")
    ] = None,
    browser: Annotated[
        bool, _phone_option("--browser", help="Play against bots in this computer's browser, with sharp pictures.")
    ] = False,
    host: Annotated[
        str | None, _phone_option(metavar="ADDRESS", help="Where to listen. Default: your home network.")
    ] = None,
    port: Annotated[int | None, _phone_option(metavar="N", min=0, max=65535, help="The port; 0 takes any.")] = None,
    to_resume: Annotated[
        str | None,
        _saving_option("--resume", metavar="[RECORD]", help="Go on with a game. Default: the latest unfinished one."),
    ] = None,
    log: Annotated[Path | None, _saving_option(metavar="FILE", help="The record. Default: in the library.")] = None,
    seed: Annotated[int | None, _saving_option(metavar="N", help="The same seed gives the same deal.")] = None,
    target: Target = None,
    hand: Hand = None,
    reshuffle: Reshuffle = None,
    tells: Tells = None,
    as_json: AsJson = False,
) -> None:
    """Without --players or --bots, it asks who is playing. Every move is saved as it is made.

    Examples:
      dixit play out/manifest.yaml --players Ana --bots 3
      dixit play family-night --browser
      dixit play family-night --phones
      dixit play family-night --bots 6 --rules party --seed 1 --log friday.jsonl
      dixit play --resume
    """
    language = language_of(ctx, lang, as_json)
    library = library_with(ctx, name)
    sight = Sight(use_sight, sight_model, remark, progress_bar, language)
    saved = None
    if to_resume is not None:
        if any(value is not None for value in (players, bots, rules, target, hand, reshuffle, tells, seed, log)):
            raise UsageError("--resume takes the players, the rules and the seed from the record. Leave those out.")
        saved = find_table([library, *stand_in_libraries(ctx)], to_resume, name, phones is False, remark, language)
        library, name = saved.library, saved.deck_name
        if saved.seating and phones is None and not browser:
            phones, browser = not saved.seating.is_alone, saved.seating.is_alone
    _check_usage(name, phones, browser, players, host, port)

    with errors_in(language):
        if saved:
            game, seating = saved.reopen()
        elif name:
            rule_set, house = chosen_rules(rules, target, hand, reshuffle, tells)
            game = PendingGame(library, open_deck(library, name), rule_set, house, seed, log)
            is_path = Path(name).exists() and not library.lookup(name)
            seating = Seating(deck=str(Path(name).resolve()) if is_path else name)
        else:
            raise UsageError("name a deck to play with, or go on with a game with --resume.")

        if phones or browser:
            room = Room(_with_sight(game, sight, has_people=True), seating, library)
            if browser and bots is None and not saved:
                bots = _BOTS_IN_BROWSER
            alone_as = (players or language.gettext("Player")) if browser else None
            if served := _serve(room, bots or 0, alone_as, host, port, language, as_json):
                _show_result(served, language, as_json)
        else:
            match = game if isinstance(game, Match) else _seated(game, players, bots, language, as_json)
            with closing(match):
                if sight.is_asked_for or (match.bots and not match.state.ended_by):
                    _with_sight(match, sight, has_people=bool(match.people))
                _play_here(match, pictures, language, as_json, is_first=True)
            while not as_json and wants_another_game(match, language):
                match = next_game(match, library).begin(match.state.players, sorted(match.bots))
                with closing(match):
                    _play_here(match, pictures, language, as_json, is_first=False)


def _check_usage(
    name: str | None, phones: bool | None, browser: bool, players: str | None, host: str | None, port: int | None
) -> None:
    names_several = len(split_names(players or "")) > 1 or (players or "").strip().isdecimal()
    if browser and (phones or host is not None or names_several):
        raise UsageError("--browser is for one person at this computer. For more, use --phones in its place.")
    if (host is not None or port is not None) and not (phones or browser):
        raise UsageError("--host and --port say where phones find the game. Add --phones.")
    if phones and players:
        raise UsageError("with --phones, people give their names as they join. Leave --players out.")
    if name and is_record(Path(name)):
        raise UsageError(f"{name} is a record. Go on with it: dixit play --resume {shell_word(name)}")


def _with_sight(game: Game, sight: Sight, has_people: bool) -> Game:
    if isinstance(game, PendingGame):
        return replace(game, perception=sight.perception(game.deck.cards, has_people))
    game.perception = sight.perception(list(game.cards.values()), has_people)
    return game


def _serve(
    room: Room, bots: int, alone_as: str | None, host: str | None, port: int | None, language: Language, as_json: bool
) -> Match | None:
    """Serve until Ctrl-C. Returns the evening's last game, or None if none began."""
    # The server's libraries are slow to load, and a game at the keyboard needs none of them.
    from dixit_cards.tables.phones.evening import open_evening
    from dixit_cards.web.server import Place

    with (
        redirect_stdout(players_stream(as_json)),
        open_evening(room, bots, Place(host, port), language, alone_as) as evening,
    ):
        evening.invite(say)
        return evening.run(remark)


def _seated(game: PendingGame, players: str | None, bots: int | None, language: Language, as_json: bool) -> Match:
    if players is None and bots is None:
        return game.begin_with(*ask_people_and_bots(Lines(players_stream(as_json), language), game.rules))
    return game.begin_with(people_named(players or "", language), bots or 0)


def _play_here(match: Match, pictures: Protocol, language: Language, as_json: bool, is_first: bool) -> None:
    for text in match_warnings(language, match):
        remark(warning(language, text))
    if as_json and not match.people:
        match.let_bots_finish()
    else:
        play_at_keyboard(match, players_stream(as_json), language, pictures, is_first)
    _show_result(match, language, as_json)


def _show_result(match: Match, language: Language, as_json: bool) -> None:
    if as_json:
        say_json(state_document(match.state))
    else:
        show_standing(Lines(sys.stdout, language), match.state)
    remark(where_saved(language, match.path, "play", is_over=match.state.ended_by is not None))

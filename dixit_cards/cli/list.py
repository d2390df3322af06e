from dataclasses import asdict, dataclass

import typer

from dixit_cards.cli.options import AsJson, library_of
from dixit_cards.cli.output import say, say_json, say_table, warn
from dixit_cards.decks.resolver import Resolver
from dixit_cards.errors import DixitError
from dixit_cards.game.saved import SavedGame, unfinished_games
from dixit_cards.library.location import nearby_hint
from dixit_cards.library.store import Entry

_GAMES_SHOWN = 5


@dataclass(frozen=True)
class _Row:
    name: str
    kind: str
    cards: int | None = None
    pictures: int | None = None
    sets: tuple[str, ...] = ()
    error: str | None = None


def command(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Also lists the games that are not finished. `dixit catalog` lists the official sets, which need no import.

    Examples:
      dixit list
      dixit --library ~/cards list --json
    """
    library = library_of(ctx)
    resolver = Resolver(library)
    sets = [_row(resolver, entry) for entry in library.stored_sets()]
    decks = [_row(resolver, entry) for entry in library.decks()]
    games = unfinished_games(library.games_folder)
    if as_json:
        say_json(
            {
                "library": library.root,
                "sets": [asdict(row) for row in sets],
                "decks": [asdict(row) for row in decks],
                "games": [_game_document(game) for game in games],
            }
        )
        return
    if sets or decks:
        _show_rows([*sets, *decks])
    elif games:
        say(f"The library {library.root.absolute()} has no sets or decks.{nearby_hint(library.root)}")
    else:
        say(
            f"The library {library.root.absolute()} is empty. "
            f"Start with `dixit import FOLDER` or `dixit catalog`.{nearby_hint(library.root)}"
        )
    if games:
        _show_games(games)


def _row(resolver: Resolver, entry: Entry) -> _Row:
    try:
        deck = resolver.entry(entry)
    except DixitError as error:
        warn(str(error))
        return _Row(entry.name, entry.kind, error=str(error))
    pictures = sum(card.picture is not None for card in deck.cards)
    sets = tuple(card_set.name for card_set in deck.sets) if entry.is_deck else ()
    return _Row(entry.name, entry.kind, len(deck.cards), pictures, sets)


def _show_rows(rows: list[_Row]) -> None:
    cells = []
    for row in rows:
        made_of = "broken" if row.error else ", ".join(row.sets)
        cells.append((row.name, row.kind, row.cards, row.pictures, made_of))
    say_table(["name", "kind", "cards", "pictures", "made of"], cells, right=["cards", "pictures"])


def _show_games(games: list[SavedGame]) -> None:
    cells = []
    for game in games[:_GAMES_SHOWN]:
        saved = f"{game.saved_at:%Y-%m-%d %H:%M}"
        cells.append((saved, game.deck or "(scores only)", ", ".join(game.players), game.round_number, game.path))
    say("\nUnfinished games:")
    say_table(["saved", "deck", "players", "round", "file"], cells, right=["round"])
    if len(games) > _GAMES_SHOWN:
        say(f"and {len(games) - _GAMES_SHOWN:,} older, which `dixit list --json` has too.")
    say(f"Go on with the latest: dixit {games[0].command} --resume")


def _game_document(game: SavedGame) -> dict[str, object]:
    return {
        "path": game.path,
        "command": game.command,
        "deck": game.deck,
        "rules": game.rules,
        "players": game.players,
        "round": game.round_number,
        "saved_at": game.saved_at.isoformat(timespec="seconds"),
    }

"""Options and arguments that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from dixit_cards.cli.output import deck_changes_told, players_stream, remark, warn
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.library.location import DEMO_FOLDER, USUAL_FOLDER, ChosenBy, enclosing_library, locate
from dixit_cards.library.store import Library
from dixit_cards.rules.rulesets import DEFAULT, HouseRules, RuleSet, find_rules
from dixit_cards.tables.language import ENGLISH, Language, locale_language, named_language
from dixit_cards.text import shell_word


def library_flag(ctx: typer.Context) -> Path | None:
    """The value of --library, from before or after the command."""
    return ctx.meta.get("library")


def language_of(ctx: typer.Context, lang: str | None, as_json: bool) -> Language:
    """The one that --lang names, after the command or before it. Else the locale's, or English in a pipe."""
    if typed := lang or ctx.find_root().params.get("lang"):
        return named_language(typed)
    return locale_language() if players_stream(as_json).isatty() else ENGLISH


def library_of(ctx: typer.Context) -> Library:
    location = locate(library_flag(ctx))
    if location.reason is ChosenBy.NEW and not ctx.resilient_parsing and (outer := enclosing_library()):
        warn(f"You are inside the library {outer}, but it is not in use. Choose it: dixit library {shell_word(outer)}")
    return Library(location.root, ctx.with_resource(deck_changes_told()))


def stand_in_libraries(ctx: typer.Context) -> list[Library]:
    """The demo's library in this folder, unless --library names another."""
    demo = Library(DEMO_FOLDER / USUAL_FOLDER)
    return [demo] if demo.root.is_dir() and not library_flag(ctx) else []


def library_with(ctx: typer.Context, name: str | None) -> Library:
    """For commands that change no set or deck: the demo's library in this folder stands in, if only it has the name."""
    library = library_of(ctx)
    for demo in stand_in_libraries(ctx):
        if name and demo.has(name) and not library.has(name) and not Path(name).exists():
            remark(f"Using the demo's library, {demo.root}.")
            return demo
    return library


def complete_name(ctx: typer.Context, incomplete: str) -> list[str]:
    try:
        library = library_of(ctx)
    except DixitError:
        return []  # the command itself will say what is wrong
    return [entry.name for entry in (*library.decks(), *library.sets()) if entry.name.startswith(incomplete)]


AsJson = Annotated[bool, typer.Option("--json", help="Print the result as one JSON document.")]
DeckName = Annotated[str, typer.Argument(metavar="DECK", help="A deck or a set.", autocompletion=complete_name)]
SetName = Annotated[str, typer.Argument(metavar="SET", help="A set.", autocompletion=complete_name)]
AnyName = Annotated[str, typer.Argument(metavar="NAME", help="A set or a deck.", autocompletion=complete_name)]
Cards = Annotated[
    list[str],
    typer.Argument(metavar="CARDS", help="Numbers, ranges, tags or file names, as in 3 17-20 spider fox.jpg; or all."),
]
Force = Annotated[bool, typer.Option("--force", help="Replace what is there already.")]
PagePort = Annotated[
    int | None, typer.Option(metavar="N", min=0, max=65535, help="The page's port. Default: any free one.")
]
NoOpen = Annotated[bool, typer.Option("--no-open", help="Print the page's address, and open no browser.")]

Lang = Annotated[
    str | None,
    typer.Option(
        metavar="CODE", help="The players' language, such as en, fr or nl. Default: your locale's; English in a pipe."
    ),
]
SightModel = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Read the model from this folder from now on, and download nothing."),
]
Players = Annotated[str | None, typer.Option(metavar="Ana,Ben,...", help="The people, in seating order; or how many.")]
RulesName = Annotated[
    str | None,
    typer.Option("--rules", metavar="NAME", help="harmonies (the default), classic, odyssey, party or team."),
]

_house_rule = partial(typer.Option, rich_help_panel="House rules")
Target = Annotated[int | None, _house_rule(metavar="N", help="The score that ends the game.")]
Hand = Annotated[int | None, _house_rule(metavar="N", help="The cards in a hand.")]
Reshuffle = Annotated[
    bool | None, _house_rule("--reshuffle/--no-reshuffle", help="Shuffle the discards in when the pile runs short.")
]
Tells = Annotated[int | None, _house_rule(metavar="N", help="Under party and team: how often each player tells.")]


@contextmanager
def as_usage() -> Iterator[None]:
    """An error inside this block is the command line's fault, and exits with 2."""
    try:
        yield
    except DixitError as error:
        raise UsageError(str(error)) from None


def chosen_rules(
    name: str | None, target: int | None, hand: int | None, reshuffle: bool | None, tells: int | None = None
) -> tuple[RuleSet, HouseRules]:
    with as_usage():
        rule_set = DEFAULT if name is None else find_rules(name)
        house = HouseRules(target, hand, reshuffle, tells)
        house.check(rule_set)
    return rule_set, house

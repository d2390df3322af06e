"""The command behind both `merge` and `replace`, which differ only in their setup."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from dixit_cards.cli.options import AsJson, Force, RulesName, as_usage, complete_name, library_of
from dixit_cards.cli.output import say, say_json, warn
from dixit_cards.decks.deck import steps_by_hand
from dixit_cards.decks.mixer import Mixed, Shaping, Table, mix
from dixit_cards.decks.recipe import Setup
from dixit_cards.errors import UsageError
from dixit_cards.rules.rulesets import DEFAULT, PileEnd, find_rules
from dixit_cards.tables.language import ENGLISH
from dixit_cards.tables.sentences.findings import finding_text
from dixit_cards.tables.sentences.notices import errors_in
from dixit_cards.text import counted, listed, shell_word

_CARDS = "ids, ranges, tags or file names, as in quest/1-40,77 or spider. May be repeated."
_which = partial(typer.Option, rich_help_panel="Which cards")
_draw = partial(typer.Option, rich_help_panel="Drawing at random")

Base = Annotated[
    str, typer.Argument(metavar="BASE", help="A base box supplies the pieces.", autocompletion=complete_name)
]
Sets = Annotated[
    list[str] | None, typer.Argument(metavar="SET", help="Sets or other decks.", autocompletion=complete_name)
]
Name = Annotated[
    str | None, typer.Option(metavar="DECK", help="The new deck's name. Default: one such as dixit-and-quest.")
]
PlayerCount = Annotated[
    int | None, typer.Option(metavar="N", help="Draw as many cards as N players need to finish 95% of their games.")
]
Freeze = Annotated[bool, typer.Option("--freeze", help="Write the chosen cards into the recipe, so they never change.")]
Include = Annotated[list[str] | None, _which(metavar="CARDS", help=f"Keep only these {_CARDS}")]
Exclude = Annotated[list[str] | None, _which(metavar="CARDS", help=f"Leave out these {_CARDS}")]
Without = Annotated[
    list[str] | None,
    _which(metavar="DECK", help="Leave out another deck's cards. May be repeated.", autocompletion=complete_name),
]
Sample = Annotated[list[str] | None, _draw(metavar="SET=N", help="Take N cards of one set. May be repeated.")]
DeckSize = Annotated[int | None, _draw(metavar="N", min=1, help="Draw N cards, evenly from all sets.")]
Seed = Annotated[int | None, _draw(metavar="N", help="The same seed gives the same draw. Default: a fresh one.")]


def _table(players: int | None, rules: str | None, size: int | None) -> Table | None:
    if players is None:
        if rules is not None:
            raise UsageError("--rules only tells how many cards to draw for --players. Add --players N.")
        return None
    if size is not None:
        raise UsageError("--players and --size both set the number of cards. Give one of them.")
    with as_usage():
        return Table(players, DEFAULT if rules is None else find_rules(rules))


def _show(mixed: Mixed, table: Table | None, as_json: bool) -> None:
    deck = mixed.deck
    warnings = [finding_text(ENGLISH, finding) for finding in mixed.findings]
    for warning in warnings:
        warn(warning)
    shares = {card_set.name: len(deck.cards_of(card_set)) for card_set in deck.sets}
    if as_json:
        document = {"deck": deck.name, "recipe": deck.recipe_path, "cards": len(deck.cards), "sets": shares}
        say_json({**document, "frozen": mixed.is_frozen, "warnings": warnings})
        return
    parts = listed(f"{count} of {set_name}" for set_name, count in shares.items())
    say(f"Saved {deck.recipe_path}: {counted(len(deck.cards), 'card')} ({parts}).")
    is_by_hand = bool(steps_by_hand(deck))
    if mixed.is_frozen and not is_by_hand:
        say("The recipe lists these very cards, so the deck will not change.")
    if table and table.rules.target and table.rules.pile_end is PileEnd.RESHUFFLE:
        say(f"The {table.rules.name} rules reshuffle, so these few cards will return often. --size N draws more.")
    if table or is_by_hand:
        say(f"Next, to see what to take from each box: dixit show {shell_word(deck.name)}")
    else:
        say(f"Next: dixit check {shell_word(deck.name)}")


def mixing_command(setup: Setup, help_text: str) -> Callable[..., None]:
    def command(
        ctx: typer.Context,
        base: Base,
        sets: Sets = None,
        name: Name = None,
        players: PlayerCount = None,
        rules: RulesName = None,
        freeze: Freeze = False,
        include: Include = None,
        exclude: Exclude = None,
        without: Without = None,
        sample: Sample = None,
        size: DeckSize = None,
        seed: Seed = None,
        force: Force = False,
        as_json: AsJson = False,
    ) -> None:
        if setup is Setup.REPLACE and not sets:
            raise UsageError(
                "name the sets whose cards replace the base's. "
                "To filter one box, use `dixit merge SET --name DECK --exclude CARDS`."
            )
        table = _table(players, rules, size)
        shaping = Shaping(include or (), exclude or (), sample or (), size, seed, without or (), table, freeze)
        with errors_in(ENGLISH):
            mixed = mix(library_of(ctx), setup, [base, *(sets or ())], name, shaping, force)
        _show(mixed, table, as_json)

    command.__doc__ = help_text
    return command


command = mixing_command(
    Setup.MERGE,
    """The base's cards and the sets' are shuffled together. Name only a base to filter one box.
    The recipe is a file that you can edit.

    Examples:
      dixit merge dixit harmonies
      dixit merge dixit quest mirrors --name tonight --players 6
      dixit merge dixit quest mirrors --name next-week --players 6 --without tonight --freeze
      dixit merge dixit --name kids --exclude scary
      dixit merge odyssey quest --name gentle --exclude quest/17,23 --sample odyssey=40
    """,
)

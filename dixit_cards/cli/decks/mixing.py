"""The command behind both `merge` and `replace`, which differ only in their setup."""

from collections.abc import Callable
from typing import Annotated

import typer

from dixit_cards.cli.options import AsJson, Force, complete_name, library_of
from dixit_cards.cli.output import say, say_json, warn
from dixit_cards.decks.mixing import Shaping, mix
from dixit_cards.decks.recipe import Setup
from dixit_cards.text import counted, listed, shell_word

_CARDS = "ids, ranges or tags, as in quest/1-40,77 or spider. May be repeated."


def mixing_command(setup: Setup, help_text: str) -> Callable[..., None]:
    def command(
        ctx: typer.Context,
        base: Annotated[str, typer.Argument(metavar="BASE", help="Supplies the pieces.", autocompletion=complete_name)],
        sets: Annotated[
            list[str], typer.Argument(metavar="SET...", help="Sets or other decks.", autocompletion=complete_name)
        ],
        name: Annotated[str, typer.Option(metavar="DECK", help="The new deck's name.")],
        include: Annotated[list[str] | None, typer.Option(metavar="CARDS", help=f"Keep only these {_CARDS}")] = None,
        exclude: Annotated[list[str] | None, typer.Option(metavar="CARDS", help=f"Leave out these {_CARDS}")] = None,
        sample: Annotated[
            list[str] | None, typer.Option(metavar="SET=N", help="Take N cards of one set. May be repeated.")
        ] = None,
        size: Annotated[int | None, typer.Option(metavar="N", min=1, help="Draw N cards evenly from all.")] = None,
        seed: Annotated[int | None, typer.Option(metavar="N", help="Fix the draw. Default: a fresh one.")] = None,
        force: Force = False,
        as_json: AsJson = False,
    ) -> None:
        shaping = Shaping(include or (), exclude or (), sample or (), size, seed)
        deck = mix(library_of(ctx), setup, [base, *sets], name, shaping, force)
        for warning in deck.warnings:
            warn(warning)
        shares = {card_set.name: len(deck.cards_of(card_set)) for card_set in deck.sets}
        if as_json:
            say_json({"deck": deck.name, "recipe": deck.recipe_path, "cards": len(deck.cards), "sets": shares})
            return
        parts = listed(f"{count} of {set_name}" for set_name, count in shares.items())
        say(f"Saved {deck.recipe_path}: {counted(len(deck.cards), 'card')} ({parts}).")
        say(f"Next: dixit check {shell_word(deck.name)}")

    command.__doc__ = help_text
    return command

from typing import Annotated

import typer

from dixit_cards.cards import Card
from dixit_cards.cli.options import AsJson, complete_name, library_of
from dixit_cards.cli.output import progress_bar, say, say_json, say_table, warn
from dixit_cards.decks.resolving import resolve
from dixit_cards.pictures.matching.likeness import alike_cards, fingerprints
from dixit_cards.text import counted


def command(
    ctx: typer.Context,
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Sets or decks. Default: every set.", autocompletion=complete_name),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Pairs the cards that show the same art, though resized or saved again. Nothing is changed.

    Examples:
      dixit dupes
      dixit dupes harmonies homemade
    """
    library = library_of(ctx)
    decks = [resolve(library, name) for name in names or [entry.name for entry in library.stored_sets()]]
    cards = list({card.id: card for deck in decks for card in deck.cards if card.picture}.values())
    with progress_bar("Comparing") as progress:
        prints = fingerprints(cards, progress)
    if len(prints) < len(cards):
        warn(f"{counted(len(cards) - len(prints), 'picture')} cannot be read. `dixit verify` lists them.")
    pairs = alike_cards(prints)
    if as_json:
        say_json({"cards": len(prints), "pairs": [{"cards": [a.id, b.id], "exact": _exact(a, b)} for a, b in pairs]})
    elif pairs:
        rows = ((a.id, a.source, b.id, b.source, "identical" if _exact(a, b) else "") for a, b in pairs)
        say_table(["card", "source", "looks like", "source", ""], rows)
    else:
        say(f"No look-alikes among {counted(len(prints), 'picture')}.")


def _exact(one: Card, other: Card) -> bool:
    return bool(one.picture and other.picture and one.picture.sha256 == other.picture.sha256)

from collections.abc import Sequence
from typing import Annotated

import typer

from dixit_cards.cards import Card
from dixit_cards.cli.options import AsJson, complete_name, library_of
from dixit_cards.cli.output import progress_bar, say, say_json, say_table, warn
from dixit_cards.decks.resolver import resolve
from dixit_cards.library.store import Library
from dixit_cards.pictures.fingerprints import Fingerprint, library_prints
from dixit_cards.pictures.matching import duplicates
from dixit_cards.text import counted


def command(
    ctx: typer.Context,
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME", help="Sets or decks. Default: every set.", autocompletion=complete_name),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Pairs the cards that show the same art, though resized, turned or photographed again. Nothing is changed.

    Examples:
      dixit dupes
      dixit dupes harmonies homemade
    """
    prints = prints_of(library_of(ctx), names)
    with progress_bar("Comparing") as progress:
        pairs = duplicates(prints, progress)
    if as_json:
        listed = [{"cards": [one.id, other.id], "exact": _have_one_file(one, other)} for one, other in pairs]
        say_json({"cards": len(prints), "pairs": listed})
    elif pairs:
        rows = (
            (one.id, one.source, other.id, other.source, "identical" if _have_one_file(one, other) else "")
            for one, other in pairs
        )
        say_table(["card", "source", "looks like", "source", ""], rows)
    else:
        say(f"No look-alikes among {counted(len(prints), 'picture')}.")


def prints_of(library: Library, names: Sequence[str] | None) -> dict[Card, list[Fingerprint]]:
    """Of the cards with pictures in these sets or decks, or else in every set. `identify` compares with them too."""
    decks = [resolve(library, name) for name in names or [entry.name for entry in library.stored_sets()]]
    cards = list({card.id: card for deck in decks for card in deck.cards if card.picture}.values())
    with progress_bar("Reading the library") as progress:
        prints = library_prints(cards, progress)
    if len(prints) < len(cards):
        warn(f"{counted(len(cards) - len(prints), 'picture')} cannot be read. `dixit verify` lists them.")
    return prints


def _have_one_file(one: Card, other: Card) -> bool:
    return bool(one.picture and other.picture and one.picture.sha256 == other.picture.sha256)

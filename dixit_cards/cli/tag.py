from collections import Counter
from typing import Annotated

import typer

from dixit_cards.cards import WORDS, id_ranges
from dixit_cards.cli.options import AnyName, AsJson, library_of
from dixit_cards.cli.output import say_result, warn
from dixit_cards.errors import UsageError
from dixit_cards.maintenance.edits import Tagging, tag, valid_tags
from dixit_cards.text import counted, listed, shell_word


def command(
    ctx: typer.Context,
    name: AnyName,
    cards: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="CARDS",
            help="Numbers, ranges, tags or file names, as in 3 17-20 spider fox.jpg; or all. Default for a deck: all.",
        ),
    ] = None,
    add: Annotated[list[str] | None, typer.Option(metavar="TAGS", help="Tags to put on, with commas.")] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="TAGS", help="Tags to take off.")] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help='Shown at the reveal. "" takes it off.')] = None,
    artist: Annotated[str | None, typer.Option(metavar="TEXT", help="Named in an export's credits.")] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="For yourself: it is never shared.")] = None,
    as_json: AsJson = False,
) -> None:
    """Recipes include and exclude by tag, and bots play by tags. A set needs no pictures for this.

    Examples:
      dixit tag quest 3 17 40-42 --add scary
      dixit tag quest 17 --add spider,night --remove scary
      dixit tag tonight all --add seen
      dixit tag gift 4 --title "Oma, 1974" --artist "Opa"
    """
    new, old = valid_tags(add or ()), valid_tags(remove or ())
    words = {key: text for key, text in zip(WORDS, (title, artist, note), strict=True) if text is not None}
    if not new and not old and not words:
        raise UsageError(
            "name the tags with --add or --remove, as in --add scary, or give --title, --artist or --note."
        )
    library = library_of(ctx)
    if not cards and not library.find(name).is_deck:
        raise UsageError("name the cards to tag, as in 3 17-20, or write all.")
    tagging = tag(library, name, cards or ["all"], new, old, words)
    if tagging.is_of_a_draw and new:
        warn(
            "tags go by number, and real cards have none unless you gave them some. To leave this deck's cards out "
            f"next time, run `dixit undo`, keep them as one pile, and use --without {shell_word(tagging.name)}."
        )
    changed = ["tags", *words] if new or old else list(words)
    say_result(_summary(tagging, changed), _document(tagging), as_json)


def _summary(tagging: Tagging, changed: list[str]) -> str:
    if tagging.is_deck:
        by_set = Counter(card.set_name for card in tagging.cards)
        which = listed(f"{count} of {name}" for name, count in by_set.items())
    else:
        which = id_ranges(card.id for card in tagging.cards)
    return f"Changed the {listed(changed)} of {counted(len(tagging.cards), 'card')}: {which}."


def _document(tagging: Tagging) -> dict[str, object]:
    return {
        "set": None if tagging.is_deck else tagging.name,
        "deck": tagging.name if tagging.is_deck else None,
        "cards": [card.id for card in tagging.cards],
        "changed_decks": tagging.changed_decks,
    }

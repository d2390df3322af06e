from collections import Counter
from typing import Annotated

import typer

from dixit_cards.cards import id_ranges
from dixit_cards.cli.options import AnyName, AsJson, library_of
from dixit_cards.cli.output import remark, say_result, warn
from dixit_cards.errors import UsageError
from dixit_cards.maintenance.edits import Tagging, freeze_command, tag, valid_tags
from dixit_cards.text import counted, listed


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
    as_json: AsJson = False,
) -> None:
    """Recipes include and exclude by tag, and bots play by tags. A set needs no pictures for this.

    Examples:
      dixit tag quest 3 17 40-42 --add scary
      dixit tag quest 17 --add spider,night --remove scary
      dixit tag tonight all --add seen
    """
    new, old = valid_tags(add or ()), valid_tags(remove or ())
    if not new and not old:
        raise UsageError("name the tags with --add or --remove, as in --add scary.")
    library = library_of(ctx)
    if not cards and not library.find(name).is_deck:
        raise UsageError("name the cards to tag, as in 3 17-20, or write all.")
    tagging = tag(library, name, cards or ["all"], new, old)
    say_result(_summary(tagging), _document(tagging), as_json)
    if tagging.changed_decks:
        remark(_how_to_keep(tagging.changed_decks[0]))


def warn_of_changed_decks(tagging: Tagging) -> None:
    """For other commands that tag cards."""
    if tagging.changed_decks:
        warn(f"{_changes(tagging)} {_how_to_keep(tagging.changed_decks[0])}")


def _changes(tagging: Tagging) -> str:
    return f"This changes the cards of {listed(tagging.changed_decks)}."


def _how_to_keep(deck_name: str) -> str:
    return f"To keep {deck_name} as it was, run `dixit undo`, then `{freeze_command(deck_name)}`, and tag again."


def _summary(tagging: Tagging) -> str:
    if tagging.is_deck:
        by_set = Counter(card.set_name for card in tagging.cards)
        which = listed(f"{count} of {name}" for name, count in by_set.items())
    else:
        which = id_ranges(card.id for card in tagging.cards)
    summary = f"Changed the tags of {counted(len(tagging.cards), 'card')}: {which}."
    return f"{summary}\n{_changes(tagging)}" if tagging.changed_decks else summary


def _document(tagging: Tagging) -> dict[str, object]:
    return {
        "set": None if tagging.is_deck else tagging.name,
        "deck": tagging.name if tagging.is_deck else None,
        "cards": [card.id for card in tagging.cards],
        "changed_decks": tagging.changed_decks,
    }

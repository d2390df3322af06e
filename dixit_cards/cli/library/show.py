from pathlib import Path
from typing import Annotated, Any

import typer

from dixit_cards.cards import Card, CardSet
from dixit_cards.cli.options import AnyName, AsJson, Force, library_of
from dixit_cards.cli.output import progress_bar, remark, say, say_json, say_table, warn
from dixit_cards.decks.deck import Deck
from dixit_cards.decks.resolving import resolve
from dixit_cards.library.catalogue import CATALOGUE
from dixit_cards.text import counted, ranges


def command(
    ctx: typer.Context,
    name: AnyName,
    each_card: Annotated[bool, typer.Option("--cards", help="List each card of a deck too.")] = False,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw a numbered contact sheet: .png, .jpg or .pdf.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """For a set, each card. For a deck, which cards to pull from which box.

    Examples:
      dixit show harmonies
      dixit show family-night --cards
      dixit show scans --sheet scans.png
    """
    deck = resolve(library_of(ctx), name)
    for warning in deck.warnings:
        warn(warning)
    if sheet:
        from dixit_cards.printing.contact import write_contact_sheet

        with progress_bar("Drawing") as progress:
            write_contact_sheet(deck, sheet, force, progress)
        (remark if as_json else say)(f"Drew {sheet}.")
    if as_json:
        say_json(_document(deck))
        return
    _summarise(deck)
    has_details = deck.recipe_path is None and any(card.picture or card.tags for card in deck.cards)
    if each_card or (has_details and not sheet):
        say()
        say_table(["card", "source", "pixels", "tags"], map(_row, deck.cards))


def _title(card_set: CardSet) -> str:
    return card_set.title or (CATALOGUE[card_set.name].title if card_set.name in CATALOGUE else card_set.name)


def _pull(deck: Deck, card_set: CardSet) -> str:
    taken = {card.number for card in deck.cards_of(card_set)}
    left = {card.number for card in card_set.cards} - taken
    if not left:
        return "all"
    return (
        f"all but {ranges(left)}"
        if len(left) < len(taken) and len(ranges(left)) <= len(ranges(taken))
        else ranges(taken)
    )


def _summarise(deck: Deck) -> None:
    pictured = sum(card.picture is not None for card in deck.cards)
    pictures = "no pictures" if not pictured else f"{pictured:,} with pictures"
    if deck.recipe_path is None:
        card_set = deck.sets[0]
        title = "" if _title(card_set) == deck.name else f" ({_title(card_set)})"
        back = ", and a back" if card_set.back else ""
        say(f"{deck.name}{title}: a set of {counted(len(deck.cards), 'card')}, {pictures}{back}.")
        return
    say(f"{deck.name}: a deck of {counted(len(deck.cards), 'card')}, {pictures}.")
    say(f"Recipe: {deck.recipe_path}")
    say(f"Pieces: from {deck.base}\n" if deck.base else "Pieces: from any base box\n")
    rows = ((one.name, _title(one), len(deck.cards_of(one)), _pull(deck, one)) for one in deck.sets)
    say_table(["set", "box", "cards", "pull"], rows, right=["cards"])


def _row(card: Card) -> list[str | None]:
    size = f"{card.picture.width} x {card.picture.height}" if card.picture else "no picture"
    return [card.id, card.source, size, ", ".join(card.tags)]


def _document(deck: Deck) -> dict[str, Any]:
    return {
        "name": deck.name,
        "kind": "deck" if deck.recipe_path else "set",
        "base": deck.base,
        "recipe": deck.recipe_path,
        "sets": [
            {
                "name": one.name,
                "title": _title(one),
                "numbers": [card.number for card in deck.cards_of(one)],
                "back": one.back and one.back.path,
            }
            for one in deck.sets
        ],
        "cards": [
            {
                "id": card.id,
                "source": card.source,
                "image": card.picture and card.picture.path,
                "sha256": card.picture and card.picture.sha256,
                "width": card.picture and card.picture.width,
                "height": card.picture and card.picture.height,
                "tags": card.tags,
            }
            for card in deck.cards
        ],
    }

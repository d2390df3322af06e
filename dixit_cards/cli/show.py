from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from dixit_cards.cards import WORDS, Card, CardSet
from dixit_cards.cli.options import AnyName, AsJson, Force, library_with
from dixit_cards.cli.output import progress_bar, remark, say, say_json, say_table, say_wrapped, warn
from dixit_cards.decks.deck import Deck, steps_by_hand, what_to_pull
from dixit_cards.decks.resolver import resolve
from dixit_cards.library.catalogue import title_of
from dixit_cards.library.selection import choose, source_path
from dixit_cards.library.setfile import crop_fields
from dixit_cards.tables.sentences.findings import deck_warnings
from dixit_cards.text import counted, shell_word


def command(
    ctx: typer.Context,
    name: AnyName,
    cards: Annotated[
        list[str] | None, typer.Argument(metavar="CARDS", help="Numbers, ranges, tags or file names. Default: all.")
    ] = None,
    each_card: Annotated[bool, typer.Option("--cards", help="List each card of a deck too.")] = False,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the cards, box by box: .png, .jpg or .pdf.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each card's words and tags, for a spreadsheet.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """For a set, each card. For a deck, which cards to pull from which box.

    Examples:
      dixit show harmonies
      dixit show family-night --cards
      dixit show scans --sheet scans.png
      dixit show scans 3 17-20 --sheet some.png
      dixit show prototype --csv cards.csv
    """
    deck = resolve(library_with(ctx, name), name)
    for warning in deck_warnings(deck):
        warn(warning)
    if cards:
        deck = replace(deck, cards=tuple(choose(cards, deck.sets, among=deck.cards)))
        deck = replace(deck, sets=tuple(filter(deck.cards_of, deck.sets)), chance_choices=())
    tell = remark if as_json else say  # standard output is for the JSON alone
    if csv:
        from dixit_cards.importer.table import write_table

        write_table(csv, deck.cards, force)
        tell(f"Wrote {csv}. Once it is edited: dixit import {shell_word(csv)} --name {shell_word(deck.name)} --update")
    if sheet:
        from dixit_cards.proofs.contact_sheet import write_contact_sheet

        with progress_bar("Drawing") as progress:
            write_contact_sheet(deck, sheet, force, progress)
        tell(f"Drew {sheet}.")
    if as_json:
        say_json(_document(deck))
        return
    if not cards:
        _summarise(deck)
    has_details = deck.recipe_path is None and any(
        card.picture or card.tags or any(card.words.values()) for card in deck.cards
    )
    if each_card or ((cards or has_details) and not sheet and not csv):
        if not cards:
            say()
        words = [key for key in WORDS if any(card.words[key] for card in deck.cards)]
        rows = ([*_row(card), *(card.words[key] for key in words)] for card in deck.cards)
        say_table(["card", "source", "pixels", "tags", *words], rows)


def _summarise(deck: Deck) -> None:
    pictured = sum(card.picture is not None for card in deck.cards)
    pictures = f"{pictured:,} with pictures" if pictured else "no pictures"
    if deck.recipe_path is None:
        (card_set,) = deck.sets
        title = "" if title_of(card_set) == deck.name else f" ({title_of(card_set)})"
        back = ", and a back" if card_set.back else ""
        say(f"{deck.name}{title}: a set of {counted(len(deck.cards), 'card')}, {pictures}{back}.")
        return
    say(f"{deck.name}: a deck of {counted(len(deck.cards), 'card')}, {pictures}.")
    say(f"Recipe: {deck.recipe_path}")
    kit = f"any base box, or the kit: dixit export {shell_word(deck.name)} --out kit --for kit --players N"
    say(f"Pieces: from {deck.base or kit}\n")
    rows = ((one.name, title_of(one), len(deck.cards_of(one)), what_to_pull(deck, one)) for one in deck.sets)
    say_table(["set", "box", "cards", "pull"], rows, right=["cards"])
    if steps := steps_by_hand(deck):
        say()
        for step in steps:
            say_wrapped(step)


def _row(card: Card) -> list[str]:
    size = f"{card.picture.width} x {card.picture.height}" if card.picture else "no picture"
    return [card.id, source_path(card), size, ", ".join(card.tags)]


def _set_document(deck: Deck, card_set: CardSet) -> dict[str, Any]:
    return {
        "name": card_set.name,
        "title": title_of(card_set),
        "numbers": [card.number for card in deck.cards_of(card_set)],
        "pull": what_to_pull(deck, card_set),
        "back": card_set.back.path if card_set.back else None,
    }


def _card_document(card: Card) -> dict[str, Any]:
    picture = card.picture
    return {
        "id": card.id,
        "source": card.source,
        "image": picture.path if picture else None,
        "sha256": picture.sha256 if picture else None,
        "width": picture.width if picture else None,
        "height": picture.height if picture else None,
        "bleed_mm": picture.bleed_mm if picture else None,
        "crop": crop_fields(card.crop) if card.crop else None,
        "tags": card.tags,
        **{key: text or None for key, text in card.words.items()},
    }


def _document(deck: Deck) -> dict[str, Any]:
    return {
        "name": deck.name,
        "kind": "deck" if deck.recipe_path else "set",
        "base": deck.base,
        "recipe": deck.recipe_path,
        "sets": [_set_document(deck, card_set) for card_set in deck.sets],
        "steps": steps_by_hand(deck),
        "cards": [_card_document(card) for card in deck.cards],
    }

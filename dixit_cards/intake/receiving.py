"""Importing a share file: its deck and all of its sets, or nothing."""

import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from dixit_cards.cards import Card, CardSet, Picture, card_id
from dixit_cards.decks.deck import Deck
from dixit_cards.decks.mixing import frozen_recipe
from dixit_cards.decks.recipe import dump_recipe, read_recipe
from dixit_cards.decks.resolving import Resolver
from dixit_cards.decks.sharing.homes import Home, Homes
from dixit_cards.decks.sharing.packing import sets_needed
from dixit_cards.decks.sharing.sharefile import Shared, unpack
from dixit_cards.errors import DixitError
from dixit_cards.intake.found import Found, Skipped
from dixit_cards.intake.preparing import prepare
from dixit_cards.library.names import valid_name
from dixit_cards.library.store import Entry, Library
from dixit_cards.library.transaction import Transaction, transaction
from dixit_cards.progress import Progress
from dixit_cards.text import fold, quoted, shell_word
from dixit_cards.workers import in_parallel


@dataclass(frozen=True)
class Received:
    deck: Deck  # with the names and ids that it has here
    homes: Mapping[str, Home]  # by each set's name in the share file
    is_new_deck: bool


def _clash(source: Path, name: str) -> DixitError:
    return DixitError(
        f"your library has something else named {quoted(name)}, so nothing was imported. "
        f"Store this one beside it: dixit import {shell_word(source)} --name NEW"
    )


def _find_homes(library: Library, shared: Shared, source: Path, new_name: str | None) -> dict[str, Home]:
    """With a new name for a deck, each set whose name is taken is called after that deck."""
    deck, found = shared.deck, {}
    homes = Homes(library, {card.id for card in deck.cards})
    for incoming in sets_needed(shared.library, deck):
        if new_name and deck.recipe_path is None:
            name, home = new_name, homes.named(incoming, new_name)
        else:
            name, home = incoming.name, homes.find(incoming)
            if home is None and new_name:
                name = valid_name(f"{new_name}-{incoming.name}")
                home = homes.named(incoming, name)
        if home is None:
            raise _clash(source, name)
        found[incoming.name] = home
    return found


def _deck_here(deck: Deck, homes: Mapping[str, Home], name: str) -> Deck:
    by_id = {card.id: card for home in homes.values() for card in home.card_set.cards}

    def here(card: Card) -> Card:
        home = homes[card.set_name]
        return by_id[card_id(home.card_set.name, home.numbers[card.number])]

    sets = {homes[one.name].card_set.name: homes[one.name].card_set for one in deck.sets}
    base = homes[deck.base].card_set.name if deck.base else None
    return Deck(name, tuple(dict.fromkeys(map(here, deck.cards))), tuple(sets.values()), base)


def _has_same_cards(one: Deck, other: Deck) -> bool:
    return {card.id for card in one.cards} == {card.id for card in other.cards}


def _work_out(library: Library, shared: Shared, source: Path, typed_name: str | None) -> Received:
    new_name = None if typed_name is None else valid_name(typed_name)
    homes = _find_homes(library, shared, source, new_name)
    if shared.deck.recipe_path is None:
        return Received(_deck_here(shared.deck, homes, homes[shared.deck.name].card_set.name), homes, False)
    deck = _deck_here(shared.deck, homes, new_name or shared.deck.name)
    holder = library.lookup(deck.name)
    if holder is None and not any(fold(deck.name) == fold(home.card_set.name) for home in homes.values()):
        return Received(deck, homes, is_new_deck=True)
    with suppress(DixitError):  # a broken recipe of that name is a clash too
        if holder and holder.is_deck and _has_same_cards(Resolver(library).entry(holder), deck):
            return Received(deck, homes, is_new_deck=False)
    raise _clash(source, deck.name)


def _checked(card_set: CardSet, source: Path, staging: Path, progress: Progress) -> CardSet:
    """The set with each picture from the share file decoded, and stored as any import would store it."""

    def checked(picture: Picture | None) -> Picture | None:
        if picture is None or not picture.path.is_relative_to(staging):
            return picture
        arrival = prepare(Found(picture.path.name, picture.path), staging, write=True, detailed=False)
        if isinstance(arrival, Skipped):
            raise DixitError(f"{source} cannot be used: {arrival.name} of {card_set.name} is {arrival.reason}.")
        return replace(arrival.picture, has_rim=picture.has_rim, bleed_mm=picture.bleed_mm)

    def checked_card(card: Card) -> Card:
        picture = checked(card.picture)
        if picture and card.picture and picture.sha256 != card.picture.sha256:
            return replace(card, picture=picture, original=card.picture.sha256)
        return replace(card, picture=picture)

    cards = in_parallel(checked_card, card_set.cards, progress, len(card_set.cards))
    return replace(card_set, cards=tuple(cards), back=checked(card_set.back))


def _save_recipe(change: Transaction, shared: Shared, deck: Deck) -> None:
    """The sender's own recipe where it gives the same cards here, or else one that lists them."""
    assert shared.deck.recipe_path
    path = change.library.root / f"{deck.name}.yaml"
    recipe, entry = read_recipe(shared.deck.recipe_path), Entry(deck.name, path, is_deck=True)
    try:
        here = Resolver(change.library).recipe(recipe, entry)
    except DixitError:
        here = None
    if here is None or not _has_same_cards(here, deck) or here.base != deck.base:
        recipe = frozen_recipe(deck)
    change.write_file(path, dump_recipe(recipe))


def receive(library: Library, source: Path, name: str | None, dry_run: bool, progress: Progress) -> Received:
    if dry_run:
        with tempfile.TemporaryDirectory() as scratch:
            return _work_out(library, unpack(source, Path(scratch) / "shared"), source, name)
    with transaction(library, f"import {source.name}") as change:
        shared = unpack(source, change.staging / "shared")
        received = _work_out(library, shared, source, name)
        for home in received.homes.values():
            entry = library.lookup(home.card_set.name)
            if entry is None or library.load_set(entry) != home.card_set:
                change.save_set(_checked(home.card_set, source, change.staging, progress))
        if received.is_new_deck:
            _save_recipe(change, shared, received.deck)
    return received

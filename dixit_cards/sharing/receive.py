"""Importing a share file: its deck and all of its sets, or nothing.

Each set first gets a home in the library, so that nothing which the library holds is doubled or replaced.
"""

import os
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from dixit_cards.cards import Card, CardSet, Picture, card_id
from dixit_cards.decks.changes import transaction
from dixit_cards.decks.deck import Deck
from dixit_cards.decks.mixer import frozen_recipe
from dixit_cards.decks.recipe import dump_recipe, read_recipe
from dixit_cards.decks.resolver import Resolver
from dixit_cards.errors import DixitError
from dixit_cards.library.catalogue import box_of
from dixit_cards.library.identity import CardIndex
from dixit_cards.library.store import Entry, Library, valid_name
from dixit_cards.library.transaction import Transaction
from dixit_cards.pictures.formats import PictureError
from dixit_cards.pictures.preparation import prepare
from dixit_cards.printing.style import Options
from dixit_cards.printing.stylefile import read_style, save_style
from dixit_cards.sharing.pack import sets_needed
from dixit_cards.sharing.sharefile import Shared, unpack
from dixit_cards.text import fold, quoted, shell_word
from dixit_cards.workers import Progress, in_parallel


@dataclass(frozen=True)
class Home:
    card_set: CardSet  # as it will be stored
    numbers: dict[int, int]  # of each card that the deck uses: its number in the share file, and its number here
    added: tuple[Card, ...] = ()  # the cards that bring something new
    differing: int = 0  # cards that the library has already, with other tags or another crop


def _renamed(card_set: CardSet, name: str) -> CardSet:
    if name == card_set.name:
        return card_set
    cards = tuple(replace(card, id=card_id(name, card.number)) for card in card_set.cards)
    return replace(card_set, name=name, cards=cards, box=None)


def _has_other_details(own: Card, incoming: Card) -> bool:
    has_other_crop = incoming.picture is not None and incoming.crop != own.crop
    return has_other_crop or not set(incoming.tags) <= set(own.tags)


class Homes:
    def __init__(self, library: Library, used_ids: Collection[str]) -> None:
        self._library, self._used_ids = library, used_ids

    def _used(self, incoming: CardSet) -> list[Card]:
        return [card for card in incoming.cards if card.id in self._used_ids]

    def _is_same_set(self, own: CardSet, incoming: CardSet) -> bool:
        """Whether two sets of one name are one set, of which each side may have only some pictures."""
        if box_of(own) != box_of(incoming):
            return False
        own_cards = {card.number: card for card in own.cards}
        pairs = [(own_cards.get(card.number), card) for card in self._used(incoming)]
        pictured = [(mine, theirs) for mine, theirs in pairs if mine and mine.picture and theirs.picture]
        if not all(CardIndex([mine]).showing(theirs.checksums) for mine, theirs in pictured):
            return False
        lacking = [theirs for mine, theirs in pairs if mine is None]
        if lacking:  # only cards that the sender added later can join
            return bool(pictured) and all(card.picture and card.number > own.last_number for card in lacking)
        if pictured or box_of(own):
            return True
        has_same_cards = own.title == incoming.title and set(own_cards) == {card.number for card in incoming.cards}
        return has_same_cards and (incoming.pictured > 0 or own.pictured == 0)

    def _filled(self, own: CardSet, incoming: CardSet) -> Home:
        """The library's set, with the pictures that it lacked."""
        cards, added = {card.number: card for card in own.cards}, []
        for card in self._used(incoming):
            mine = cards.get(card.number, Card(card_id(own.name, card.number)))
            if card.picture and mine.picture is None:
                cards[card.number] = replace(card, id=mine.id, tags=tuple(dict.fromkeys([*mine.tags, *card.tags])))
                added.append(cards[card.number])
        filled = replace(
            own,
            cards=tuple(cards[number] for number in sorted(cards)),
            last_number=max(own.last_number, *cards),
            back=own.back or incoming.back,
        )
        pairs = [(cards[card.number], card) for card in incoming.cards if card.number in cards]
        differing = sum(_has_other_details(mine, theirs) for mine, theirs in pairs)
        return Home(filled, self._same_numbers(incoming), tuple(added), differing)

    def _same_numbers(self, incoming: CardSet) -> dict[int, int]:
        return {card.number: card.number for card in self._used(incoming)}

    def _stored_sets(self) -> Iterator[CardSet]:
        for entry in self._library.stored_sets():
            with suppress(DixitError):  # a broken set is no home; `verify` reports it
                yield self._library.load_set(entry)

    def _under_another_name(self, incoming: CardSet) -> Home | None:
        """A set that has every one of the pictures, whatever its name and numbers."""
        used = self._used(incoming)
        if not used or not all(card.picture for card in used):
            return None
        for own in self._stored_sets():
            index = CardIndex(own.cards)
            numbers = {card.number: twins[0].number for card in used if (twins := index.showing(card.checksums))}
            if len(set(numbers.values())) == len(used):
                return Home(own, numbers)
        return None

    def _is_in_a_deck(self, name: str) -> bool:
        resolver = Resolver(self._library)
        for entry in self._library.decks():
            with suppress(DixitError):
                if any(card_set.name == name for card_set in resolver.entry(entry).sets):
                    return True
        return False

    def named(self, incoming: CardSet, name: str) -> Home | None:
        """Its home under this name. None if something else has the name."""
        entry = self._library.lookup(name)
        if entry and entry.is_deck:
            return None
        if entry is None or (entry.path is None and not self._is_in_a_deck(entry.name)):
            new = _renamed(incoming, entry.name if entry else name)
            if new.title and self._library.lookup(new.title) not in (None, entry):
                new = replace(new, title=None)  # a title finds a set as a name does, so it cannot be shared
            numbers = self._same_numbers(incoming)
            return Home(new, numbers, tuple(card for card in new.cards if card.number in numbers))
        own = self._library.load_set(entry)
        return self._filled(own, incoming) if self._is_same_set(own, incoming) else None

    def find(self, incoming: CardSet) -> Home | None:
        """Its home under its own name, or wherever the library has its pictures already."""
        own = self.named(incoming, incoming.name)
        entry = self._library.lookup(incoming.name)
        if own and entry and entry.path:
            return own
        return self._under_another_name(incoming) or own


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
    for incoming in (replace(one, former=(), removed=(), origin=None) for one in sets_needed(shared.library, deck)):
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
        try:
            arrival = prepare(picture.path.name, picture.path, staging)
        except PictureError as error:
            raise DixitError(f"{source} cannot be used: {picture.path.name} of {card_set.name} is {error}.") from None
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


def _style(shared: Shared, source: Path) -> Options:
    try:
        return replace(read_style(shared.library, shared.deck.name), paper=None)
    except DixitError as error:
        reason = str(error).replace(f"{shared.library.root}{os.sep}", "")
        raise DixitError(f"{source} cannot be used: {reason}") from None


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
        if not library.style_folder(received.deck.name).exists():
            save_style(change, received.deck.name, _style(shared, source))
    return received

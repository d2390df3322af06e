"""Importing a share file: its deck and all of its sets, or nothing.

Each set first gets a home in the library, so that nothing is doubled. Only a sync replaces or removes anything.
"""

import os
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from dixit_cards.cards import Card, CardSet, Picture, card_id, id_ranges
from dixit_cards.decks.changes import BrokenDeckError, foreseen, transaction
from dixit_cards.decks.deck import Deck
from dixit_cards.decks.mixer import frozen_recipe
from dixit_cards.decks.recipe import dump_recipe, read_recipe
from dixit_cards.decks.resolver import Resolver, deck_outcomes
from dixit_cards.errors import DixitError
from dixit_cards.importer.pipeline import Request
from dixit_cards.importer.report import Report, Summary, document_of, summary_of
from dixit_cards.importer.shared_set import Delivery, Home, held_numbers, taken_in
from dixit_cards.library.catalogue import box_of
from dixit_cards.library.history import DeckChange
from dixit_cards.library.store import Entry, Library, valid_name
from dixit_cards.library.transaction import Transaction
from dixit_cards.pictures.formats import PictureError
from dixit_cards.pictures.preparation import Arrival, prepare
from dixit_cards.printing.style import Options, read_style, save_style
from dixit_cards.sharing.pack import sets_needed
from dixit_cards.sharing.sharefile import unpack
from dixit_cards.text import counted, fold, quoted, shell_word
from dixit_cards.workers import Progress, in_parallel


@dataclass(frozen=True)
class _Received:
    deck: Deck  # with the names and ids that it has here
    homes: Mapping[str, Home]  # by each set's name in the share file
    has_new_recipe: bool
    spared: tuple[str, ...] = ()  # the ids of cards that the file no longer has, but another deck needs


def _is_same_set(own: CardSet, delivery: Delivery) -> bool:
    """Whether two sets of one name are one set, of which each side may have only some pictures."""
    incoming = delivery.card_set
    if box_of(own) != box_of(incoming):
        return False
    if any(card.sent and delivery.deck in card.sent.decks for card in own.cards if card.picture):
        return True
    pictured = {card.number for card in own.cards if card.picture}
    if in_both := [card for card in delivery.pictured if card.number in pictured]:
        same = sum(theirs == mine for theirs, mine in held_numbers(own.cards, in_both).items())
        return same > 0 if delivery.is_sync else same == len(in_both)
    numbers = {card.number for card in own.cards if card.sent or not card.picture or not own.origin}
    has_same_cards = own.title == incoming.title and all(card.number in numbers for card in delivery.used)
    is_as_long = own.last_number == incoming.last_number or any(card.sent for card in own.cards)
    return bool(box_of(own)) or (has_same_cards and is_as_long and (incoming.pictured > 0 or own.pictured == 0))


def _has_same_cards(one: Deck, other: Deck) -> bool:
    return {card.id for card in one.cards} == {card.id for card in other.cards}


def _is_other_version(held: Deck, deck: Deck) -> bool:
    """Any two decks may have a box in common, so only sets with pictures count, if there are any."""
    names = {one.name for one in held.sets if one.pictured} or {one.name for one in held.sets}
    return any(one.name in names for one in deck.sets)


def _deck_here(deck: Deck, homes: Mapping[str, Home], name: str) -> Deck:
    by_id = {card.id: card for home in homes.values() for card in home.card_set.cards}

    def here(card: Card) -> Card:
        home = homes[card.set_name]
        return by_id[card_id(home.card_set.name, home.numbers[card.number])]

    sets = {homes[one.name].card_set.name: homes[one.name].card_set for one in deck.sets}
    base = homes[deck.base].card_set.name if deck.base else None
    return Deck(name, tuple(dict.fromkeys(map(here, deck.cards))), tuple(sets.values()), base)


class _Import:
    def __init__(self, library: Library, request: Request, staging: Path, progress: Progress) -> None:
        self._library, self._request, self._staging, self._progress = library, request, staging, progress
        self._source = request.sources[0]
        self._new_name = None if request.name is None else valid_name(request.name)
        self._shared = unpack(self._source, staging / "shared")
        self._is_set = self._shared.deck.recipe_path is None
        self._name = self._new_name or self._shared.deck.name
        self._decks = [deck for deck in deck_outcomes(Resolver(library)).values() if isinstance(deck, Deck)]
        holder = library.lookup(self._name)
        self._held = next((deck for deck in self._decks if holder and deck.recipe_path == holder.path), None)

    def _prepare(self, set_name: str, pictures: Mapping[str, Picture]) -> dict[str, Arrival]:
        """Each picture is decoded, and stored as any import would store it."""

        def prepared(name: str) -> Arrival:
            path = pictures[name].path
            try:
                return prepare(name, path, self._staging, detailed=True)
            except PictureError as error:
                raise DixitError(f"{self._source} cannot be used: {path.name} of {set_name} is {error}.") from None

        return {one.name: one for one in in_parallel(prepared, pictures, self._progress, len(pictures))}

    def _sync_command(self) -> str:
        name = f" --name {shell_word(self._new_name)}" if self._new_name else ""
        return f"dixit import {shell_word(self._source)}{name} --sync"

    def _clash(self, name: str, what: str = "something else named") -> DixitError:
        newer = "" if self._request.sync else f"To take the file as its newer version: {self._sync_command()}\n"
        return DixitError(
            f"your library has {what} {quoted(name)}, so nothing was imported.\n{newer}"
            f"To store this one beside it: dixit import {shell_word(self._source)} --name NEW"
        )

    def _named(self, delivery: Delivery, name: str, spared: Collection[str]) -> Home | None:
        """Its home under this name. None if something else has the name."""
        incoming, entry = delivery.card_set, self._library.lookup(name)
        if entry and entry.is_deck:
            return None
        is_in_a_deck = entry and any(one.name == entry.name for deck in self._decks for one in deck.sets)
        if entry is None or (entry.path is None and not is_in_a_deck):
            name = entry.name if entry else name
            # A title finds a set as a name does, so two sets cannot have the same.
            title = incoming.title if incoming.title and self._library.lookup(incoming.title) in (None, entry) else None
            return taken_in(CardSet(name, (), 0, title, box=incoming.box if name == incoming.name else None), delivery)
        own = self._library.load_set(entry)
        if not _is_same_set(own, delivery):
            return None
        home = taken_in(own, delivery, spared)
        if delivery.is_sync or not (home.replaced or home.removed):
            return home
        if self._new_name is None:
            raise self._clash(name, "another version of")
        return None

    def _holding_all(self, delivery: Delivery) -> Home | None:
        """A set that has every one of the pictures, whatever its name and numbers."""
        if delivery.used and len(delivery.pictured) == len(delivery.used):
            for own in self._library.readable_sets():
                if len(numbers := held_numbers(own.cards, delivery.used)) == len(delivery.used):
                    return Home(own, numbers)
        return None

    def _earlier_home(self, delivery: Delivery, taken: Collection[str]) -> CardSet | None:
        """The set that has most of the pictures, among those that the deck has here. It may have been renamed."""
        candidates = self._held.sets if self._held else self._library.readable_sets()
        sets = [one for one in candidates if one.name not in taken]
        if self._held is None:
            sets = [one for one in sets if any(card.sent and delivery.deck in card.sent.decks for card in one.cards)]
        held = {one.name: len(held_numbers(one.cards, delivery.pictured)) for one in sets}
        related = (one for one in sets if held[one.name])
        return max(related, key=lambda one: (held[one.name], one.name == delivery.card_set.name), default=None)

    def _home(self, delivery: Delivery, taken: Collection[str], spared: Collection[str]) -> Home:
        """With a new name for a deck, each set whose name is taken is called after that deck."""
        name, new_name = delivery.card_set.name, self._new_name
        if delivery.is_sync and (self._held or not new_name) and (own := self._earlier_home(delivery, taken)):
            return taken_in(own, delivery, spared)
        entry = self._library.lookup(name)
        if new_name and self._is_set:
            name, home = new_name, self._named(delivery, new_name, spared)
        elif entry and entry.path:
            # A deck that is new under its --name stands beside the old one, and must not change that one's sets.
            is_beside = new_name and not (self._held and any(one.name == entry.name for one in self._held.sets))
            home = self._named(replace(delivery, is_sync=False) if is_beside else delivery, name, spared)
            home = home or self._holding_all(delivery)
        else:
            home = self._holding_all(delivery) or self._named(delivery, name, spared)
        if home is None and new_name and not self._is_set:
            name = valid_name(f"{new_name}-{name}")
            home = self._named(delivery, name, spared)
        if home is None:
            raise self._clash(name)
        return home

    def _received(self, spared: Collection[str]) -> _Received:
        sent, homes = self._shared.deck, dict[str, Home]()
        for incoming in sets_needed(self._shared.library, sent):
            preparing = partial(self._prepare, incoming.name)
            delivery = Delivery(
                incoming, sent.cards_of(incoming), sent.name, self._request.sync, preparing, self._staging
            )
            homes[incoming.name] = self._home(delivery, [home.card_set.name for home in homes.values()], spared)
        if self._is_set:
            return _Received(_deck_here(sent, homes, homes[sent.name].card_set.name), homes, has_new_recipe=False)
        deck, held = _deck_here(sent, homes, self._held.name if self._held else self._name), self._held
        is_name_of_a_set = any(fold(deck.name) == fold(home.card_set.name) for home in homes.values())
        if not (self._library.has(deck.name) or is_name_of_a_set):
            return _Received(deck, homes, has_new_recipe=True)
        if held and self._request.sync and _is_other_version(held, deck):
            return _Received(deck, homes, has_new_recipe=not _has_same_cards(held, deck) or held.base != deck.base)
        if held and _has_same_cards(held, deck):
            return _Received(deck, homes, has_new_recipe=False)
        raise self._clash(deck.name)

    def foresee(self, received: _Received) -> list[DeckChange]:
        sets = [home.card_set for home in received.homes.values()]
        return foreseen(
            self._library, sets, replace(received.deck, recipe_path=self._held.recipe_path) if self._held else None
        )

    def work_out(self) -> _Received:
        """If a recipe of the receiver's would break without a card, the cards of their decks stay."""
        received = self._received(spared=())
        if removed := {card.id for home in received.homes.values() for card in home.removed}:
            try:
                self.foresee(received)
            except BrokenDeckError:
                spared = removed & {card.id for deck in self._decks if deck is not self._held for card in deck.cards}
                return replace(self._received(spared), spared=tuple(sorted(spared)))
        return received

    def _style(self) -> Options:
        try:
            return replace(read_style(self._shared.library, self._shared.deck.name), paper=None)
        except DixitError as error:
            reason = str(error).replace(f"{self._shared.library.root}{os.sep}", "")
            raise DixitError(f"{self._source} cannot be used: {reason}") from None

    def _save_recipe(self, change: Transaction, deck: Deck) -> None:
        """The sender's own recipe where it gives the same cards here, or else one that lists them."""
        assert self._shared.deck.recipe_path
        path = (self._held and self._held.recipe_path) or self._library.root / f"{deck.name}.yaml"
        recipe, here = read_recipe(self._shared.deck.recipe_path), None
        with suppress(DixitError):
            here = Resolver(self._library).recipe(recipe, Entry(deck.name, path, is_deck=True))
        if here is None or not _has_same_cards(here, deck) or here.base != deck.base:
            recipe = frozen_recipe(deck)
        change.write_file(path, dump_recipe(recipe))

    def save(self, change: Transaction, received: _Received) -> None:
        library, deck = self._library, received.deck
        for home in received.homes.values():
            change.save_set(home.card_set)
        # Even a recipe that was right may draw other cards from sets that have changed.
        now = deck_outcomes(Resolver(library)).get(deck.name) if self._held and change.changes else deck
        if received.has_new_recipe or not (isinstance(now, Deck) and _has_same_cards(now, deck)):
            self._save_recipe(change, deck)
        if not library.style_folder(deck.name).exists():
            save_style(change, deck.name, self._style())

    def _warnings(self, received: _Received) -> Iterator[str]:
        name, is_sync = received.deck.name, self._request.sync
        for home in received.homes.values():
            if home.updated and not is_sync:
                yield (
                    f"The file has other tags, words or crops for {counted(len(home.updated), 'card')} of "
                    f"{home.card_set.name}. To take them, and keep your own changes: {self._sync_command()}"
                )
        if received.spared:
            yield f"No longer in the file, but kept for your other decks: {id_ranges(received.spared)}."
        own = replace(read_style(self._library, name), paper=None) if is_sync else Options()
        if own.given() and own != self._style():
            yield f"Your style stays. To take the file's: `dixit style {shell_word(name)} --reset`, and sync again."

    def report(self, received: _Received) -> Report:
        """As if the deck were one set."""
        homes = received.homes.values()
        removed = [card for home in homes for card in home.removed]
        in_doubt = [card for home in homes if home.is_all_new and len(home.replaced) > 1 for card in home.replaced]
        return Report(
            CardSet(received.deck.name, received.deck.cards, 0),
            added=[card for home in homes for card in home.added],
            replaced=[card for home in homes for card in home.replaced],
            removed=removed,
            updated=[card for home in homes for card in home.updated if self._request.sync],
            back="the file's" if self._request.sync and any(home.has_new_back for home in homes) else None,
            warnings=list(self._warnings(received)),
            lost=[*removed, *in_doubt],
            is_sync=self._request.sync,
            dry_run=self._request.dry_run,
        )


def _summary(received: _Received, report: Report, is_new: bool) -> Summary:
    deck, homes = received.deck, received.homes
    cards = f"{deck.name}: {counted(len(deck.cards), 'card')}"
    names = {name: home.card_set.name for name, home in homes.items()}
    document = {**document_of(report), "set": deck.sets[0].name, "deck": deck.name, "sets": names}
    document["updated_ids"] = [card.id for card in report.updated]
    if report.is_sync:
        summary = replace(summary_of(report), document=document)
        if not summary.rows and (received.has_new_recipe or report.back or is_new):
            summary.lines[0] = f"{'Would update' if report.dry_run else 'Updated'} {cards}."
        return summary
    columns = ["cards", "new pictures"]
    summary = Summary(document, warnings=list(report.warnings), headings=["set", *columns, ""], number_columns=columns)
    for name, home in homes.items():
        note = "" if name == home.card_set.name else f"called {name} in the file"
        summary.rows.append((home.card_set.name, len(home.numbers), len(home.added), note))
    if not (is_new or report.added):
        summary.lines = [f"You have this already, as {cards}."]
    elif report.dry_run:
        summary.lines = [f"Would import {cards}. Nothing was written."]
    else:
        summary.lines = [f"Imported {cards}.", f"Next: dixit check {shell_word(deck.name)}"]
    return summary


def receive(library: Library, request: Request, confirm: Callable[[Report], None], progress: Progress) -> Summary:
    """`confirm` is called before a sync loses most of the deck's pictures. It may raise, to call the sync off."""
    if request.dry_run:
        with tempfile.TemporaryDirectory() as scratch:
            work = _Import(library, request, Path(scratch), progress)
            received = work.work_out()
            library.listener(work.foresee(received))
            return _summary(received, work.report(received), is_new=not library.has(received.deck.name))
    with transaction(library, f"import {request.sources[0].name}{' --sync' if request.sync else ''}") as change:
        work = _Import(library, request, change.staging, progress)
        received = work.work_out()
        report, is_new = work.report(received), not library.has(received.deck.name)
        if report.loses_most:
            confirm(report)
        work.save(change, received)
    return _summary(received, report, is_new)

"""Looking after the library: every change here is refused if it would break a recipe."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dixit_cards import limits
from dixit_cards.cards import Card, CardSet, card_id, pictureless_set
from dixit_cards.decks.deck import deck_of_set
from dixit_cards.decks.recipe import read_recipe
from dixit_cards.decks.resolving import Resolver
from dixit_cards.errors import DixitError
from dixit_cards.library.catalogue import CATALOGUE, find_box
from dixit_cards.library.names import valid_name
from dixit_cards.library.selection import choose
from dixit_cards.library.store import Entry, Library
from dixit_cards.library.transaction import transaction
from dixit_cards.pictures.checking import faulty_cards, picture_fault
from dixit_cards.text import indented, listed, tidy

Edit = Callable[[CardSet, list[Card], Path], CardSet]
"""Given a set, the chosen cards and a folder for new pictures, returns the changed set."""


@dataclass(frozen=True)
class Problem:
    name: str
    message: str
    is_picture: bool = False


def broken_decks(library: Library, changed: CardSet | None = None) -> dict[str, str]:
    """The error of each recipe that has one, now or once a set is `changed`."""
    resolver = Resolver(library)
    if changed:
        resolver.assume(library.find(changed.name), deck_of_set(changed))
    errors = {}
    for entry in library.decks():
        try:
            resolver.entry(entry)
        except DixitError as error:
            errors[entry.name] = str(error)
    return errors


def newly_broken(library: Library, changed: CardSet) -> list[str]:
    before = broken_decks(library)
    return list(dict.fromkeys(error for name, error in broken_decks(library, changed).items() if name not in before))


def _refuse_breaking(library: Library, changed: CardSet) -> None:
    if errors := newly_broken(library, changed):
        raise DixitError(f"nothing was changed, since a recipe would break. Edit it first.{indented(errors)}")


def _refuse_if_named(library: Library, entry: Entry) -> None:
    users = []
    for deck in library.decks():
        try:
            if deck.path and deck != entry and entry in map(library.lookup, read_recipe(deck.path).names):
                users.append(str(deck.path))
        except DixitError:
            continue  # broken already, which `verify` reports
    if users:
        raise DixitError(f"{entry.name} is used by {listed(users)}, which would break. Edit or remove that first.")


def change_cards(library: Library, name: str, typed: Sequence[str], edit: Edit, description: str = "") -> list[Card]:
    """Change the cards of a set that `typed` selects, and return them as they were."""
    with transaction(library, description) as change:
        card_set = library.load_set(library.find(name))
        cards = choose(typed, [card_set])
        changed = edit(card_set, cards, change.staging)
        _refuse_breaking(library, changed)
        change.save_set(changed)
    return cards


def declare(library: Library, name: str, count: int, title: str | None) -> CardSet:
    if count > limits.CARDS_PER_SET:
        raise DixitError(f"more than the limit of {limits.CARDS_PER_SET:,} cards in one set. Declare several.")
    with transaction(library, f"declare {name}") as change:
        title = tidy(title or "") or None
        if title and (other := library.lookup(title)):
            raise DixitError(f"the title would also find {other.name}. Pick another.")
        card_set = pictureless_set(library.free_name(name), count, title)
        change.save_set(card_set)
    return card_set


def _stored(library: Library, name: str) -> tuple[Entry, Path]:
    entry = library.find(name)
    if entry.path is None:
        raise DixitError(f"{entry.name} is a set of the catalogue, and nothing of it is stored here.")
    return entry, entry.path


def remove(library: Library, name: str, confirm: Callable[[Entry], None]) -> Entry:
    """`confirm` may raise, to call it off."""
    with transaction(library) as change:
        entry, path = _stored(library, name)
        if entry.name in CATALOGUE and not entry.is_deck:
            _refuse_breaking(library, library.load_set(Entry(entry.name, None)))  # the catalogue's set remains
        else:
            _refuse_if_named(library, entry)
        confirm(entry)
        change.description = f"remove {entry.name}"
        change.remove(path)
    return entry


def rename(library: Library, name: str, typed: str) -> tuple[Entry, str]:
    with transaction(library) as change:
        entry, path = _stored(library, name)
        _refuse_if_named(library, entry)
        holder, box = library.lookup(typed), find_box(typed)
        if box and holder and holder.path is None and not entry.is_deck:
            new = box.name  # the pictures of an official set, imported under another name
            _refuse_breaking(library, _named(library.load_set(entry), new))
        else:
            new = valid_name(typed) if holder == entry else library.free_name(typed)
        target = path.with_name(new + path.suffix if entry.is_deck else new)
        change.description = f"rename {entry.name} {new}"
        change.rename(path, target)
    return entry, new


def _named(card_set: CardSet, name: str) -> CardSet:
    return replace(
        card_set, name=name, cards=tuple(replace(card, id=card_id(name, card.number)) for card in card_set.cards)
    )


def verify(library: Library) -> Iterator[Problem]:
    for entry in library.stored_sets():
        try:
            card_set = library.load_set(entry)
        except DixitError as error:
            yield Problem(entry.name, str(error))
            continue
        for card, fault in faulty_cards(card_set.cards).items():
            yield Problem(entry.name, f"{card.id}: {fault}", is_picture=True)
        if back_fault := picture_fault(card_set.back):
            yield Problem(entry.name, f"the back of {entry.name}: {back_fault}", is_picture=True)
    yield from (Problem(name, error) for name, error in broken_decks(library).items())

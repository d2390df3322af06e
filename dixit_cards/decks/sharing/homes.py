"""Where each set of a share file goes in a library. Nothing that the library holds is doubled or replaced."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from dixit_cards.cards import Card, CardSet, card_id
from dixit_cards.decks.resolving import Resolver
from dixit_cards.decks.sharing.packing import shared_checksum
from dixit_cards.errors import DixitError
from dixit_cards.library.catalogue import box_of
from dixit_cards.library.store import Library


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
        self._checksum = cache(shared_checksum)

    def _used(self, incoming: CardSet) -> list[Card]:
        return [card for card in incoming.cards if card.id in self._used_ids]

    def _same_picture(self, own: Card, incoming: Card) -> bool:
        """The library's picture may still have the metadata that a share file leaves out."""
        if own.picture is None or incoming.picture is None:
            return False
        if incoming.picture.sha256 in own.checksums:
            return True
        if (own.picture.width, own.picture.height) != (incoming.picture.width, incoming.picture.height):
            return False
        with suppress(DixitError, OSError):  # `verify` reports a lost picture
            return self._checksum(own.picture) == incoming.picture.sha256
        return False

    def _is_same_set(self, own: CardSet, incoming: CardSet) -> bool:
        """Whether two sets of one name are one set, of which each side may have only some pictures."""
        if box_of(own) != box_of(incoming):
            return False
        own_cards = {card.number: card for card in own.cards}
        pairs = [(own_cards.get(card.number), card) for card in self._used(incoming)]
        pictured = [(mine, theirs) for mine, theirs in pairs if mine and mine.picture and theirs.picture]
        if not all(self._same_picture(mine, theirs) for mine, theirs in pictured):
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
            numbers = {}
            for card in used:
                twin = next((mine for mine in own.cards if self._same_picture(mine, card)), None)
                if twin is None:
                    break
                numbers[card.number] = twin.number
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

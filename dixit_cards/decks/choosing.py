"""What the lines of a recipe do to its cards: filters, which keep some, and draws, which take some by chance."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest

from dixit_cards.cards import Card, CardSet
from dixit_cards.chance import shuffled
from dixit_cards.decks.deck import ChanceChoice, Deck
from dixit_cards.decks.recipe import Choice, Number, Part, Recipe
from dixit_cards.errors import DixitError
from dixit_cards.library.selection import select
from dixit_cards.library.selection.selectors import NumberRange
from dixit_cards.text import counted, fold, quoted


def at(where: str, message: str) -> str:
    """The message after the file and line, or the flag, that it is about."""
    return f"{where}: {message}" if where else message


@contextmanager
def errors_at(where: str) -> Iterator[None]:
    try:
        yield
    except DixitError as error:
        raise DixitError(at(where, str(error))) from None


def named_ids(choices: Iterable[Choice], sets: Sequence[CardSet]) -> set[str]:
    ids: set[str] = set()
    for choice in choices:
        with errors_at(choice.where):
            ids.update(card.id for card in select([choice.selector], sets))
    return ids


def _included_ids(choices: Sequence[Choice], cards: Sequence[Card], sets: Sequence[CardSet]) -> set[str]:
    present = {card.id for card in cards}
    included: set[str] = set()
    for choice in choices:
        ids = named_ids([choice], sets)
        if present.isdisjoint(ids):
            raise DixitError(at(choice.where, f"{choice.selector} is not among the cards here. Remove it."))
        included |= ids
    return included


def _listed_ids(choices: Sequence[Choice], source: Deck) -> set[str]:
    """The ids for the key `cards`. A missing card is an error, so that a frozen deck never shrinks unnoticed."""
    if source.recipe_path:
        raise DixitError(at(choices[0].where, f'"cards" is for a set, and {source.name} is a deck. Use "include".'))
    ids_by_number = {card.number: card.id for card in source.cards}
    ids = set()
    for choice in choices:
        numbers = choice.selector
        if not isinstance(numbers, NumberRange) or fold(numbers.set_name or source.name) != fold(source.name):
            message = f'"cards" takes numbers of {source.name}, not {quoted(str(numbers))}. Use "include" for that.'
            raise DixitError(at(choice.where, message))
        for number in range(numbers.first, numbers.last + 1):
            if number not in ids_by_number:
                message = f'{source.name} has no card {number}. Take that number out of "cards".'
                raise DixitError(at(choice.where, message))
            ids.add(ids_by_number[number])
    return ids


@dataclass(frozen=True)
class Filter:
    """The cards that one entry, or the top of a recipe, leaves out."""

    by_name: frozenset[str]  # the ids left out by `cards`, `include` and `exclude`
    other_decks: tuple[Deck, ...]  # named by `without`

    def kept(self, cards: Iterable[Card]) -> list[Card]:
        left_out = self.by_name | {card.id for deck in self.other_decks for card in deck.cards}
        return [card for card in cards if card.id not in left_out]


def recipe_filter(
    lines: Part | Recipe, cards: Sequence[Card], sets: Sequence[CardSet], without: Sequence[Deck]
) -> Filter:
    """`cards` are those that the lines choose from, and `sets` their whole sets."""
    left_out = named_ids(lines.exclude, sets)
    if lines.include:
        every_id = {card.id for card_set in sets for card in card_set.cards}
        left_out |= every_id - _included_ids(lines.include, cards, sets)
    return Filter(frozenset(left_out), tuple(without))


def part_filter(part: Part, source: Deck, without: Sequence[Deck]) -> Filter:
    left_out = recipe_filter(part, source.cards, source.sets, without).by_name
    if part.cards:
        left_out |= {card.id for card in source.cards} - _listed_ids(part.cards, source)
    return Filter(left_out, tuple(without))


def chance_choice(card_set: CardSet, sources: Sequence[Deck], filters: Sequence[Filter]) -> ChanceChoice | None:
    """None if the recipe, or a deck that it names, picks or drops particular cards of the set."""
    if any(card.id in one.by_name for one in filters for card in card_set.cards):
        return None
    not_in: list[str] = []
    for deck in sources:
        if deck.cards_of(card_set):
            if (choice := deck.chance_choice(card_set.name)) is None:
                return None
            not_in += choice.not_in
    for deck in (deck for one in filters for deck in one.other_decks):
        if deck.cards_of(card_set):
            if deck.chance_choice(card_set.name) is None:
                return None
            not_in.append(deck.name)
    return ChanceChoice(card_set.name, tuple(dict.fromkeys(not_in)))


def drawn(cards: Sequence[Card], wanted: Number, key: str, seed: int) -> list[Card]:
    """Some of the cards, in their order: as many from each set, as far as the smaller sets last.

    `key` is "sample" or "size". It is part of the shuffle, so changing it would change everybody's decks.
    """
    if wanted.value > len(cards):
        available = counted(len(cards), "card")
        raise DixitError(at(wanted.where, f"a {key} of {wanted.value} cannot be drawn from {available}. Lower it."))
    ids_by_set: dict[str, list[str]] = {}
    for card in cards:
        ids_by_set.setdefault(card.set_name, []).append(card.id)
    piles = [shuffled(ids, seed, key) for ids in ids_by_set.values()]
    one_from_each_in_turn = [card_id for turn in zip_longest(*piles) for card_id in turn if card_id is not None]
    chosen = set(one_from_each_in_turn[: wanted.value])
    return [card for card in cards if card.id in chosen]

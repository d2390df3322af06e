"""From a name or a recipe to the cards of a deck.

The lines of a recipe are filters, which keep some cards, and draws, which take some by chance.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from dixit_cards import limits
from dixit_cards.cards import Card, CardSet, card_id
from dixit_cards.chance import shuffled
from dixit_cards.decks.deck import ChanceChoice, Deck, deck_of_set
from dixit_cards.decks.recipe import Choice, Number, Part, Recipe, Setup, read_recipe
from dixit_cards.errors import DixitError
from dixit_cards.library.catalogue import BASE_BOXES, box_of
from dixit_cards.library.location import RECIPE_SUFFIXES
from dixit_cards.library.selection import NumberRange, select
from dixit_cards.library.store import Entry, Library
from dixit_cards.text import counted, fold, listed, quoted, tidy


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
    drawn: tuple[ChanceChoice, ...] = ()  # the sets of which `cards` holds a draw, and no choice of the user's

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
        is_drawn = part.by_chance and not left_out
        left_out |= {card.id for card in source.cards} - _listed_ids(part.cards, source)
        if is_drawn:
            return Filter(left_out, tuple(without), (ChanceChoice(source.name, part.apart_from),))
    return Filter(left_out, tuple(without))


def chance_choice(card_set: CardSet, sources: Sequence[Deck], filters: Sequence[Filter]) -> ChanceChoice | None:
    """None if the recipe, or a deck that it names, picks or drops particular cards of the set."""
    if any(card.id in one.by_name for one in filters if not one.drawn for card in card_set.cards):
        return None
    draws = (choice for one in filters for choice in one.drawn if choice.set_name == card_set.name)
    not_in = [name for choice in draws for name in choice.not_in]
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


def drawn(cards: Sequence[Card], wanted: Number, key: str, recipe: Recipe) -> list[Card]:
    """Some of the cards, in their order: as many from each set, as far as the smaller sets last.

    `key` is "sample" or "size". It is part of the shuffle, so changing it would change everybody's decks.
    """
    if wanted.value > len(cards):
        available = counted(len(cards), "card")
        raise DixitError(at(wanted.where, f"a {key} of {wanted.value} cannot be drawn from {available}. Lower it."))
    drawn_as = dict(recipe.drawn_as)
    cards_by_set: dict[str, dict[str, Card]] = {}
    for card in cards:
        drawn_id = card_id(drawn_as.get(card.set_name, card.set_name), card.number)
        cards_by_set.setdefault(card.set_name, {})[drawn_id] = card
    piles = [[own[one].id for one in shuffled(own, recipe.seed or 0, key)] for own in cards_by_set.values()]
    one_from_each_in_turn = [one for turn in zip_longest(*piles) for one in turn if one is not None]
    chosen = set(one_from_each_in_turn[: wanted.value])
    return [card for card in cards if card.id in chosen]


Trail = tuple[Entry, ...]
"""The decks that are being resolved, the outermost first. Meeting one of them again is a cycle."""


@dataclass(frozen=True)
class _Source:
    """A name in a recipe, with what it stands for."""

    part: Part
    deck: Deck

    @property
    def is_set(self) -> bool:
        return self.deck.recipe_path is None

    @property
    def is_official(self) -> bool:
        return self.is_set and box_of(self.deck.sets[0]) is not None


def _with_base(setup: Setup, base: _Source | None, sources: list[_Source]) -> list[_Source]:
    """`merge` adds the base's cards, unless an entry for the base says which of them to take."""
    if base is None:
        return sources
    own_entry = next((source for source in sources if source.deck is base.deck), None)
    if own_entry and setup is Setup.REPLACE:
        message = f"{base.deck.name} is the base, and replace leaves out the base's cards. Use merge to keep them."
        raise DixitError(at(own_entry.part.where, message))
    return [base, *sources] if setup is Setup.MERGE and own_entry is None else sources


def _with_pieces(deck: Deck, setup: Setup, base: _Source | None, sources: Sequence[_Source]) -> Deck:
    """The pieces come from the named base; failing that, from the source that has the most.

    A set of the user's own is taken to have pieces only under `replace`, where it is named for nothing else.
    """
    if setup is Setup.REPLACE and base and base.is_set and not base.is_official:
        return replace(deck, base=base.deck.name)

    def pieces(supplier: Deck) -> int:
        return (supplier.base_box.pieces or 0) if supplier.base_box else 0

    suppliers = [base.deck] if base and base.deck.base else [source.deck for source in sources if source.deck.base]
    if not suppliers:
        return deck
    supplier = max(suppliers, key=pieces)
    return replace(deck, base=supplier.base, base_box=supplier.base_box)


def _base_notes(base: _Source | None) -> Iterator[str]:
    if base and base.is_official and not base.deck.base:
        boxes = listed((box.name for box in BASE_BOXES), "or")
        yield at(base.part.where, f"{base.deck.name} has no pieces. A base box is {boxes}.")


def _overridden_exclusions(sources: Sequence[_Source], cards: Sequence[Card]) -> Iterator[str]:
    present = {card.id for card in cards}
    for source in sources:
        if returned := sorted(named_ids(source.part.exclude, source.deck.sets) & present):
            yield at(
                source.part.exclude[0].where,
                f"{listed(returned, most=3)} is excluded here, but another entry brings it in. "
                'An "exclude" outside "sets" holds for the whole deck.',
            )


class Resolver:
    """Resolves any number of decks, and reads each file once."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.texts: dict[Path, str] = {}  # stand in for what these recipes' files hold, to try a change
        self._done: dict[Entry, Deck] = {}

    def assume(self, entry: Entry, deck: Deck) -> None:
        """Resolve as if `entry` stood for `deck`, to try a change before it is made."""
        self._done[entry] = deck

    def entry(self, entry: Entry, trail: Trail = ()) -> Deck:
        if entry not in self._done:
            if entry.is_deck and entry.path:
                recipe = read_recipe(entry.path, self.library.has, self.texts.get(entry.path))
                self._done[entry] = self.recipe(recipe, entry, trail)
            else:
                self._done[entry] = deck_of_set(self.library.load_set(entry))
        return self._done[entry]

    def recipe(self, recipe: Recipe, own: Entry, trail: Trail = ()) -> Deck:
        return self._deck(recipe, own, (*trail, own))

    def recipe_to_freeze(self, recipe: Recipe, own: Entry) -> Deck:
        """As `recipe`, for one that is not saved as it is. It may name the deck that it is going to replace."""
        return self._deck(recipe, own, ())

    def _source(self, part: Part, trail: Trail) -> _Source:
        with errors_at(part.where):
            entry = self.library.find(part.name)
            if entry in trail:
                cycle = " -> ".join(step.name for step in (*trail[trail.index(entry) :], entry))
                raise DixitError(f"a deck cannot be made from itself, and this is a cycle: {cycle}. Remove one link.")
            if len(trail) > limits.DECK_NESTING:
                raise DixitError(f"decks are nested deeper than the limit of {limits.DECK_NESTING}.")
        return _Source(part, self.entry(entry, trail))

    def _left_out_decks(self, lines: Part | Recipe, trail: Trail) -> list[Deck]:
        return [self._source(part, trail).deck for part in lines.without]

    def _deck(self, recipe: Recipe, own: Entry, trail: Trail) -> Deck:
        base = self._source(recipe.base, trail) if recipe.base else None
        sources = _with_base(recipe.setup, base, [self._source(part, trail) for part in recipe.parts])
        decks = [source.deck for source in sources]
        sets = list({card_set.name: card_set for deck in decks for card_set in deck.sets}.values())
        offered = [card for deck in decks for card in deck.cards]
        if base and base.is_set and recipe.setup is Setup.REPLACE:  # another deck may bring the base's cards along
            offered = [card for card in offered if card.set_name != base.deck.name]

        whole_deck = recipe_filter(recipe, offered, sets, self._left_out_decks(recipe, trail))
        filters = [part_filter(one.part, one.deck, self._left_out_decks(one.part, trail)) for one in sources]
        cards, notes = _gathered(sources, filters, whole_deck.kept(offered), recipe)
        if not cards:
            raise DixitError(f"{own.path}: no card is left in {quoted(own.name)}. Leave out fewer, or add a set.")
        inherited = [note for deck in decks for note in deck.notes]
        notes = [*inherited, *_base_notes(base), *notes, *_overridden_exclusions(sources, cards)]
        if recipe.size:
            cards = drawn(cards, recipe.size, "size", recipe)

        used_names = {card.set_name for card in cards}
        used_sets = tuple(card_set for card_set in sets if card_set.name in used_names)
        choices = (chance_choice(one, decks, [whole_deck, *filters]) for one in used_sets if one.pictured == 0)
        deck = Deck(
            own.name,
            tuple(cards),
            used_sets,
            recipe_path=own.path,
            notes=tuple(dict.fromkeys(notes)),
            is_sized=recipe.size is not None,
            chance_choices=tuple(choice for choice in choices if choice),
        )
        return _with_pieces(deck, recipe.setup, base, sources)


def _gathered(
    sources: Sequence[_Source], filters: Sequence[Filter], allowed: Sequence[Card], recipe: Recipe
) -> tuple[list[Card], list[str]]:
    """The cards that the entries take in turn from those `allowed`, and a note for each entry that takes none."""
    available = {card.id for card in allowed}
    cards: list[Card] = []
    notes = []
    for source, own_filter in zip(sources, filters, strict=True):
        taken = [card for card in own_filter.kept(source.deck.cards) if card.id in available]
        if source.part.sample:
            taken = drawn(taken, source.part.sample, "sample", recipe)
        if not taken:
            notes.append(at(source.part.where, f"{source.deck.name} adds no card to the deck."))
        available -= {card.id for card in taken}
        cards += taken
    return cards, notes


def resolve(library: Library, name: str) -> Deck:
    """The deck for the name of a set or deck, or for the path of a recipe."""
    path = Path(name)
    if path.suffix.lower() not in RECIPE_SUFFIXES:
        entry = library.find(name)
    elif not path.exists() and path.name == name:
        entry = library.find(path.stem)
    else:
        entry = Entry(tidy(path.stem), path, is_deck=True)
    return Resolver(library).entry(entry)


def deck_outcomes(resolver: Resolver) -> dict[str, Deck | DixitError]:
    """What each recipe of the library resolves to, by its name."""
    outcomes: dict[str, Deck | DixitError] = {}
    for entry in resolver.library.decks():
        try:
            outcomes[entry.name] = resolver.entry(entry)
        except DixitError as error:
            outcomes[entry.name] = error
        except OSError as error:
            outcomes[entry.name] = DixitError(f"{error.filename}: {error.strerror}. Check its permissions.")
    return outcomes

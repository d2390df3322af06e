"""From a name or a recipe to the cards of a deck."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice, zip_longest
from pathlib import Path

from dixit_cards import limits
from dixit_cards.cards import Card, CardSet
from dixit_cards.chance import shuffled
from dixit_cards.decks.deck import Deck, deck_of_set
from dixit_cards.decks.recipe import Choice, Number, Part, Recipe, Setup, read_recipe
from dixit_cards.errors import DixitError
from dixit_cards.library.catalogue import BASE_BOXES, CATALOGUE
from dixit_cards.library.names import RECIPE_SUFFIXES
from dixit_cards.library.selection import select
from dixit_cards.library.store import Entry, Library
from dixit_cards.text import counted, listed, quoted, tidy


def _at(where: str, message: str) -> str:
    return f"{where}: {message}" if where else message


@contextmanager
def _located(where: str) -> Iterator[None]:
    try:
        yield
    except DixitError as error:
        raise DixitError(_at(where, str(error))) from None


def _named(choices: Iterable[Choice], sets: Sequence[CardSet]) -> set[str]:
    ids: set[str] = set()
    for choice in choices:
        with _located(choice.where):
            ids.update(card.id for card in select([choice.selector], sets))
    return ids


def _kept(cards: Sequence[Card], shape: Part | Recipe, sets: Sequence[CardSet]) -> list[Card]:
    included, excluded = _named(shape.include, sets), _named(shape.exclude, sets)
    present = {card.id for card in cards}
    for choice in shape.include:
        if present.isdisjoint(_named([choice], sets)):
            raise DixitError(_at(choice.where, f"{choice.selector} is not among the cards here. Remove it."))
    return [card for card in cards if (card.id in included or not shape.include) and card.id not in excluded]


def _drawn(cards: Sequence[Card], wanted: Number, key: str, seed: int) -> list[Card]:
    """Some of the cards, in their order: as many from each set, as far as the smaller sets last."""
    if wanted.value > len(cards):
        there = counted(len(cards), "card")
        raise DixitError(_at(wanted.where, f"a {key} of {wanted.value} cannot be drawn from {there}. Lower it."))
    by_set: dict[str, list[str]] = {}
    for card in cards:
        by_set.setdefault(card.set_name, []).append(card.id)
    in_turn = chain.from_iterable(zip_longest(*(shuffled(ids, seed, key) for ids in by_set.values())))
    chosen = set(islice(filter(None, in_turn), wanted.value))
    return [card for card in cards if card.id in chosen]


def _pieces(base: Deck | None, sources: Iterable[Deck]) -> str | None:
    """The named base; failing that, the base box with the most pieces among the sources."""
    if base and (base.base or (base.name not in CATALOGUE and base.recipe_path is None)):
        return base.base or base.name
    bases = [source.base for source in sources if source.base]
    return max(bases, key=lambda name: name in CATALOGUE and (CATALOGUE[name].pieces or 0), default=None)


def _idle_lines(parts: Sequence[tuple[Part, Deck]], cards: Sequence[Card]) -> Iterator[str]:
    present = {card.id for card in cards}
    for part, source in parts:
        if returned := sorted(_named(part.exclude, source.sets) & present):
            yield _at(
                part.exclude[0].where,
                f"{listed(returned, most=3)} is excluded here, but another entry brings it in. "
                'An "exclude" outside "sets" holds for the whole deck.',
            )


class Resolver:
    """Resolves any number of decks, and reads each file once."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._done: dict[Entry, Deck] = {}

    def assume(self, entry: Entry, deck: Deck) -> None:
        """Resolve as if `entry` stood for `deck`, to try a change before it is made."""
        self._done[entry] = deck

    def entry(self, entry: Entry, trail: tuple[Entry, ...] = ()) -> Deck:
        if entry not in self._done:
            if entry.is_deck and entry.path:
                self._done[entry] = self.recipe(read_recipe(entry.path), entry, trail)
            else:
                self._done[entry] = deck_of_set(self.library.load_set(entry))
        return self._done[entry]

    def _source(self, part: Part, trail: tuple[Entry, ...]) -> Deck:
        with _located(part.where):
            entry = self.library.find(part.name)
            if entry in trail:
                cycle = " -> ".join(step.name for step in (*trail[trail.index(entry) :], entry))
                raise DixitError(f"a deck cannot contain itself, and this is a cycle: {cycle}. Remove one link.")
            if len(trail) > limits.DECK_NESTING:
                raise DixitError(f"decks are nested deeper than the limit of {limits.DECK_NESTING}.")
        return self.entry(entry, trail)

    def recipe(self, recipe: Recipe, own: Entry, trail: tuple[Entry, ...] = ()) -> Deck:
        trail = (*trail, own)
        base = self._source(recipe.base, trail) if recipe.base else None
        parts = [(part, self._source(part, trail)) for part in recipe.parts]
        left_out: set[str] = set()
        notes: list[str] = []
        if base and recipe.base:
            # An entry for the base says which of its cards to merge.
            entry = next((part for part, source in parts if source is base), None)
            if recipe.setup is Setup.MERGE and entry is None:
                parts.insert(0, (recipe.base, base))
            elif recipe.setup is Setup.REPLACE and entry:
                message = f"{base.name} is the base, whose cards replace leaves out. Use merge to keep them."
                raise DixitError(_at(entry.where, message))
            elif recipe.setup is Setup.REPLACE and base.recipe_path is None:
                left_out = {card.id for card in base.cards}
            if base.name in CATALOGUE and not base.base:
                boxes = listed((box.name for box in BASE_BOXES), "or")
                notes.append(_at(recipe.base.where, f"{base.name} has no pieces. A base box is {boxes}."))

        sets = tuple({one.name: one for _, source in parts for one in source.sets}.values())
        offered = [card for _, source in parts for card in source.cards if card.id not in left_out]
        allowed = {card.id for card in _kept(offered, recipe, sets)}
        seed = recipe.seed or 0
        cards: list[Card] = []
        for part, source in parts:
            new = [card for card in _kept(source.cards, part, source.sets) if card.id in allowed]
            if part.sample:
                new = _drawn(new, part.sample, "sample", seed)
            if not new:
                notes.append(_at(part.where, f"{source.name} adds no card to the deck."))
            allowed -= {card.id for card in new}
            cards += new
        if not cards:
            raise DixitError(f"{own.path}: no card is left in {quoted(own.name)}. Exclude fewer, or add a set.")
        notes += _idle_lines(parts, cards)
        if recipe.size:
            cards = _drawn(cards, recipe.size, "size", seed)

        used = {card.set_name for card in cards}
        sources = [source for _, source in parts]
        inherited = (note for source in sources for note in source.notes)
        return Deck(
            own.name,
            tuple(cards),
            tuple(one for one in sets if one.name in used),
            _pieces(base, sources),
            own.path,
            tuple(dict.fromkeys([*inherited, *notes])),
            recipe.size is not None,
        )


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

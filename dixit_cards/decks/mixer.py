"""Making a recipe from what `merge` and `replace` are given."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dixit_cards.cards import CardSet
from dixit_cards.chance import fresh_seed
from dixit_cards.decks.changes import transaction
from dixit_cards.decks.check import (
    Finding,
    cards_for_a_game,
    deck_findings,
    draw_findings,
)
from dixit_cards.decks.deck import Deck, any_will_do
from dixit_cards.decks.recipe import Choice, Number, Part, Recipe, Setup, dump_recipe
from dixit_cards.decks.resolver import Resolver
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.library.selection import ranges_of, read_selectors
from dixit_cards.library.store import Entry, Library
from dixit_cards.limits import NAME_CHARACTERS
from dixit_cards.rules.legality import count_refusal
from dixit_cards.rules.refusals import refuse
from dixit_cards.rules.rulesets import RuleSet
from dixit_cards.text import listed, quoted

_SAMPLE = re.compile(r"(?:(?P<name>.+?) *[=:] *)?0*(?P<count>[1-9][0-9]{0,8})")
_SEED_DIGITS = 6


@dataclass(frozen=True)
class Table:
    """The game that a deck is to be large enough for."""

    players: int
    rules: RuleSet


@dataclass(frozen=True)
class Shaping:
    """The flags that shape a deck, as typed."""

    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    samples: Sequence[str] = ()
    size: int | None = None
    seed: int | None = None
    without: Sequence[str] = ()
    table: Table | None = None
    freeze: bool = False


@dataclass(frozen=True)
class Mixed:
    deck: Deck
    is_frozen: bool
    findings: list[Finding]


def frozen_recipe(deck: Deck) -> Recipe:
    """A recipe for exactly the deck's cards and pieces, whatever is tagged, added or redrawn later."""
    parts = []
    for card_set in deck.sets:
        numbers = ranges_of(deck.cards_of(card_set), names_sets=False)
        part = Part(card_set.name, cards=tuple(map(Choice, numbers)))
        if choice := any_will_do(deck, card_set):
            part = replace(part, by_chance=True, apart_from=choice.not_in)
        parts.append(part)
    has_cards_of_base = any(card_set.name == deck.base for card_set in deck.sets)
    setup = Setup.MERGE if has_cards_of_base else Setup.REPLACE
    return Recipe(tuple(parts), Part(deck.base) if deck.base else None, setup)


def _choices(typed: Sequence[str], flag: str, sets: Sequence[CardSet]) -> tuple[Choice, ...]:
    return tuple(Choice(selector, flag) for text in typed for selector in read_selectors([text], sets))


def _samples(library: Library, typed: Sequence[str], names: Sequence[str]) -> dict[str, Number]:
    """A bare number will do if there is only one set beside the base."""
    samples = {}
    for text in typed:
        found = _SAMPLE.fullmatch(text.strip())
        if not found or (not found["name"] and len(names) > 2):
            raise UsageError(f"--sample takes a set and a number, as in {names[-1]}=20, not {quoted(text)}.")
        name = library.find(found["name"]).name if found["name"] else names[-1]
        if name not in names or name in samples:
            raise UsageError(f"--sample {text}: name one of {listed(names, 'or')}, and each only once.")
        samples[name] = Number(int(found["count"]), "--sample")
    return samples


def _left_out(library: Library, typed: Sequence[str]) -> tuple[Part, ...]:
    names = []
    for text in typed:
        is_list = "," in text.strip(", ") and not library.has(text)
        names += [name for name in text.split(",") if name.strip()] if is_list else [text]
    return tuple(dict.fromkeys(Part(library.find(name).name, "--without") for name in names))


def _recipe(resolver: Resolver, setup: Setup, typed_names: Sequence[str], shaping: Shaping) -> Recipe:
    library = resolver.library
    entries = [library.find(name) for name in typed_names]
    sets = [card_set for entry in entries for card_set in resolver.entry(entry).sets]
    base, *others = (entry.name for entry in entries)
    samples = _samples(library, shaping.samples, [base, *others])
    # One box alone needs no base, and a merge has one only if its first name brings pieces.
    has_base = bool(others) and (setup is Setup.REPLACE or resolver.entry(entries[0]).base is not None)
    # The base needs an entry only to say which of its cards to take.
    names = others if has_base and base not in samples else [base, *others]
    return Recipe(
        tuple(Part(name, sample=samples.get(name)) for name in dict.fromkeys(names)),
        base=Part(base) if has_base else None,
        setup=setup,
        include=_choices(shaping.include, "--include", sets),
        exclude=_choices(shaping.exclude, "--exclude", sets),
        size=Number(shaping.size, "--size") if shaping.size else None,
        seed=shaping.seed,
        without=_left_out(library, shaping.without),
    )


def _seeded(recipe: Recipe) -> Recipe:
    return replace(recipe, seed=fresh_seed(_SEED_DIGITS)) if recipe.draws and recipe.seed is None else recipe


def _own_entry(library: Library, name: str, overwrite: bool) -> Entry:
    entry = library.lookup(name)
    if entry and entry.is_deck:
        if not overwrite:
            raise DixitError(f"the deck {entry.name} exists already ({entry.path}). Add --force, or another --name.")
        return entry
    name = library.free_name(name)
    return Entry(name, library.root / f"{name}.yaml", is_deck=True)


def _read_back(library: Library, own: Entry, expected: Deck) -> Deck:
    """A set that was copied in may have a name that a recipe cannot hold."""
    try:
        deck = Resolver(library).entry(own)
    except DixitError as error:
        raise DixitError(f"nothing was saved, since the recipe would not work once written. {error}") from None
    if set(deck.cards) != set(expected.cards):
        raise DixitError("nothing was saved, since the recipe would give other cards once written. Rename its sets.")
    return deck


def _usual_name(library: Library, setup: Setup, names: Sequence[str]) -> str:
    """It names the sets that give cards: dixit-and-quest, or dixit-mix for one."""
    givers = [library.find(name).name for name in (names if setup is Setup.MERGE else names[1:])]
    joined = "-and-".join(givers)
    return joined if len(givers) > 1 and len(joined) <= NAME_CHARACTERS else f"{givers[0]}-mix"


def mix(
    library: Library, setup: Setup, names: Sequence[str], name: str | None, shaping: Shaping, overwrite: bool
) -> Mixed:
    """Save the recipe of a deck whose base is the first of `names`, provided that it resolves."""
    if name is None:
        name = _usual_name(library, setup, names)
    table = shaping.table
    if table:
        refuse(count_refusal(table.rules, table.players))
    with transaction(library, f"{setup} --name {name}") as change:
        own, resolver = _own_entry(library, name, overwrite), Resolver(library)
        assert own.path
        is_replacing = own.path.exists()
        recipe = _seeded(_recipe(resolver, setup, names, shaping))
        # "Without the deck that this one replaces" cannot be written down in any other way.
        freeze = shaping.freeze or (is_replacing and Part(own.name) in recipe.without)
        resolve = resolver.recipe_to_freeze if freeze else resolver.recipe
        deck = resolve(recipe, own)
        if table and len(deck.cards) > (needed := cards_for_a_game(table.rules, table.players)):
            recipe = _seeded(replace(recipe, size=Number(needed, "--players")))
            deck = resolve(recipe, own)

        change.write_file(own.path, dump_recipe(frozen_recipe(deck) if freeze else recipe))
        findings = list(deck_findings(deck))
        if table:
            findings += draw_findings(library, deck, table.players, table.rules)
        return Mixed(_read_back(library, own, deck), freeze, findings)

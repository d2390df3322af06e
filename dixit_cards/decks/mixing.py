"""Making a recipe from what `merge` and `replace` are given."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dixit_cards.chance import fresh_seed
from dixit_cards.decks.deck import Deck
from dixit_cards.decks.recipe import Choice, Number, Part, Recipe, Setup, dump_recipe
from dixit_cards.decks.resolving import Resolver
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.library.selection import parse_selectors
from dixit_cards.library.store import Entry, Library
from dixit_cards.library.transaction import transaction
from dixit_cards.text import listed, quoted


@dataclass(frozen=True)
class Shaping:
    """The flags that shape a deck, as typed."""

    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    samples: Sequence[str] = ()
    size: int | None = None
    seed: int | None = None


def _choices(typed: Sequence[str], flag: str) -> tuple[Choice, ...]:
    return tuple(Choice(selector, flag) for text in typed for selector in parse_selectors(text))


def _samples(library: Library, typed: Sequence[str], names: Sequence[str]) -> dict[str, Number]:
    samples = {}
    for text in typed:
        found = re.fullmatch(r"(?:(.+?) *[=:] *)?0*([1-9][0-9]{0,8})", text.strip())
        if not found or (not found[1] and len(names) > 2):
            raise UsageError(f"--sample takes a set and a number, as in {names[-1]}=20, not {quoted(text)}.")
        name = library.find(found[1]).name if found[1] else names[-1]
        if name not in names or name in samples:
            raise UsageError(f"--sample {text}: name one of {listed(names, 'or')}, and each only once.")
        samples[name] = Number(int(found[2]), "--sample")
    return samples


def _recipe(library: Library, setup: Setup, names: Sequence[str], shaping: Shaping) -> Recipe:
    base, *others = names
    samples = _samples(library, shaping.samples, names)
    entries = dict.fromkeys([base, *others] if base in samples else others)
    recipe = Recipe(
        tuple(Part(name, sample=samples.get(name)) for name in entries),
        Part(base),
        setup,
        _choices(shaping.include, "--include"),
        _choices(shaping.exclude, "--exclude"),
        Number(shaping.size, "--size") if shaping.size else None,
        shaping.seed,
    )
    if shaping.seed is None and (samples or shaping.size):
        return replace(recipe, seed=fresh_seed(6))
    return recipe


def mix(library: Library, setup: Setup, names: Sequence[str], name: str, shaping: Shaping, overwrite: bool) -> Deck:
    """Save the recipe of a deck whose base is the first of `names`, provided that it resolves."""
    with transaction(library, f"{setup} --name {name}") as change:
        own = library.lookup(name)
        if own and own.is_deck and not overwrite:
            raise DixitError(f"the deck {own.name} exists already ({own.path}). Pick another name, or add --force.")
        if not (own and own.is_deck):
            name = library.free_name(name)
            own = Entry(name, library.root / f"{name}.yaml", is_deck=True)
        recipe = _recipe(library, setup, [library.find(typed).name for typed in names], shaping)
        deck = Resolver(library).recipe(recipe, own)
        assert own.path
        change.write_file(own.path, dump_recipe(recipe))
    return deck

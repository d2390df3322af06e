"""The recipe format: what a deck is made of, as people type it."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from dixit_cards.errors import DixitError
from dixit_cards.library.selection.selectors import NumberRange, Selector, Tag, parse_selectors
from dixit_cards.storage import yamlfile
from dixit_cards.storage.nodes import Node
from dixit_cards.storage.yamlfile import Inline

FORMAT = "dixit-deck/1"


class Setup(StrEnum):
    MERGE = "merge"
    REPLACE = "replace"


@dataclass(frozen=True)
class Number:
    """Like the other values of a recipe, it knows `where` it was typed: a file and line, or a flag."""

    value: int
    where: str = field(default="", compare=False)


@dataclass(frozen=True)
class Choice:
    selector: Selector
    where: str = field(default="", compare=False)


@dataclass(frozen=True)
class Part:
    """A set or another deck, and which of its cards."""

    name: str
    where: str = field(default="", compare=False)
    include: tuple[Choice, ...] = ()
    exclude: tuple[Choice, ...] = ()
    sample: Number | None = None


@dataclass(frozen=True)
class Recipe:
    parts: tuple[Part, ...]
    base: Part | None = None
    setup: Setup = Setup.MERGE
    include: tuple[Choice, ...] = ()
    exclude: tuple[Choice, ...] = ()
    size: Number | None = None
    seed: int | None = None

    @property
    def names(self) -> list[str]:
        """Every set and deck that the recipe names, as typed."""
        return [part.name for part in (self.base, *self.parts) if part]


def _read_choices(fields: dict[str, Node], key: str) -> tuple[Choice, ...]:
    if key not in fields:
        return ()
    if key == "include" and not fields[key].items():
        raise fields[key].error('"include" names no card. Name some, or remove the line to keep them all.')
    if fields[key].value == "":
        raise fields[key].error(f'"{key}" has no value. Remove the line, or name cards without a # before them.')
    choices: list[Choice] = []
    set_name = None
    for item in fields[key].items():
        if item.is_mapping:
            choices += [Choice(Tag(tag.word()), tag.where) for tag in item.fields(["tag"])["tag"].words()]
            continue
        typed = item.word()
        try:
            selectors = parse_selectors(typed, set_name)
        except DixitError as error:
            raise item.error(str(error)) from None
        set_name = next((one.set_name for one in reversed(selectors) if isinstance(one, NumberRange)), set_name)
        choices += [Choice(selector, item.where) for selector in selectors]
    return tuple(choices)


def _read_number(fields: dict[str, Node], key: str) -> Number | None:
    return Number(fields[key].integer(1), fields[key].where) if key in fields else None


def _read_part(node: Node) -> Part:
    if not node.is_mapping:
        return Part(node.word(), node.where)
    fields = node.fields(optional=["set", "deck", "include", "exclude", "sample"])
    names = [fields[key] for key in ("set", "deck") if key in fields]
    if len(names) != 1:
        raise node.error('each entry of "sets" names one set or deck. Start it with "- set: NAME".')
    return Part(
        names[0].word(),
        names[0].where,
        _read_choices(fields, "include"),
        _read_choices(fields, "exclude"),
        _read_number(fields, "sample"),
    )


def read_recipe(path: Path) -> Recipe:
    root = yamlfile.load(path, FORMAT)
    fields = root.fields(["sets"], ["format", "base", "setup", "include", "exclude", "size", "seed"])
    parts = tuple(_read_part(node) for node in fields["sets"].words())
    if not parts:
        raise fields["sets"].error('"sets" is empty. Name a set under it, as in "- harmonies".')
    base = fields.get("base")
    return Recipe(
        parts,
        Part(base.word(), base.where) if base else None,
        Setup(fields["setup"].choice(list(Setup))) if "setup" in fields else Setup.MERGE,
        _read_choices(fields, "include"),
        _read_choices(fields, "exclude"),
        _read_number(fields, "size"),
        fields["seed"].integer() if "seed" in fields else None,
    )


def _written(choices: tuple[Choice, ...]) -> Inline | None:
    words = [str(choice.selector) for choice in choices]
    return Inline(int(word) if word.isdecimal() else word for word in words) or None


def _given(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _written_part(part: Part) -> str | dict[str, Any]:
    shape = _given(
        include=_written(part.include), exclude=_written(part.exclude), sample=part.sample and part.sample.value
    )
    return {"set": part.name, **shape} if shape else part.name


def dump_recipe(recipe: Recipe) -> bytes:
    document = _given(
        format=FORMAT,
        base=recipe.base and recipe.base.name,
        setup=recipe.setup.value,
        sets=[_written_part(part) for part in recipe.parts],
        include=_written(recipe.include),
        exclude=_written(recipe.exclude),
        size=recipe.size and recipe.size.value,
        seed=recipe.seed,
    )
    return yamlfile.dump(document, for_editing=True)

"""The recipe format: what a deck is made of, as people type it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from dixit_cards.library.selection import FileName, NumberRange, Selector, Tag, last_set_name, parse_selectors
from dixit_cards.storage import yamlfile
from dixit_cards.storage.nodes import Node
from dixit_cards.storage.yamlfile import Inline, Row
from dixit_cards.text import quoted

FORMAT = "dixit-deck/3"

IsName = Callable[[str], bool]
"""Whether the library has a set or deck of this name."""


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
    node: Node | None = field(default=None, compare=False)  # if it was read from a file


@dataclass(frozen=True)
class Part:
    """A set or another deck, and which of its cards."""

    name: str
    where: str = field(default="", compare=False)
    include: tuple[Choice, ...] = ()
    exclude: tuple[Choice, ...] = ()
    sample: Number | None = None
    without: "tuple[Part, ...]" = ()
    cards: tuple[Choice, ...] = ()  # numbers only; unlike with `include`, every one of them must exist
    by_chance: bool = False  # `cards` were drawn, and not picked, so without pictures any others will do
    apart_from: tuple[str, ...] = ()  # the decks that this draw left out, as their piles were marked then
    node: Node | None = field(default=None, compare=False)  # of its name, if it was read from a file


@dataclass(frozen=True)
class Recipe:
    parts: tuple[Part, ...]
    base: Part | None = None
    setup: Setup = Setup.MERGE
    include: tuple[Choice, ...] = ()
    exclude: tuple[Choice, ...] = ()
    size: Number | None = None
    seed: int | None = None
    without: tuple[Part, ...] = ()
    drawn_as: tuple[tuple[str, str], ...] = ()  # each renamed set, with the name under which its cards are drawn

    @property
    def named_parts(self) -> list[Part]:
        """Every set and deck that the recipe names."""
        left_out = [*self.without, *(other for part in self.parts for other in part.without)]
        return [part for part in (self.base, *self.parts, *left_out) if part]

    @property
    def names(self) -> list[str]:
        return [part.name for part in self.named_parts]

    @property
    def draws(self) -> bool:
        return any([self.size, *(part.sample for part in self.parts)])


def _read_prefixed(item: Node) -> list[Choice]:
    """YAML reads `tag: spider` and `file: fox.jpg`, with a space after the colon, as a key and its value."""
    fields = item.fields(optional=["tag", "file"])
    if not fields:
        raise item.error("this names no card. Remove it.")
    tags = fields["tag"].words() if "tag" in fields else []
    files = fields["file"].items() if "file" in fields else []
    return [
        *(Choice(Tag(tag.word()), tag.where, tag) for tag in tags),
        *(Choice(FileName(file.word()), file.where, file) for file in files),
    ]


def _read_choices(fields: dict[str, Node], key: str) -> tuple[Choice, ...]:
    if key not in fields:
        return ()
    if key != "exclude" and not fields[key].items():
        raise fields[key].error(f'"{key}" names no card. Name some, or remove the line to keep them all.')
    if fields[key].value == "":
        raise fields[key].error(f'"{key}" has no value. Remove the line, or name cards without a # before them.')
    choices: list[Choice] = []
    set_name = None
    for item in fields[key].items():
        if item.is_mapping:
            choices += _read_prefixed(item)
            continue
        with item.blamed():
            selectors = parse_selectors(item.word(), set_name)
        set_name = last_set_name(selectors) or set_name
        choices += [Choice(selector, item.where, item) for selector in selectors]
    return tuple(choices)


def _read_number(fields: dict[str, Node], key: str) -> Number | None:
    return Number(fields[key].integer(1), fields[key].where) if key in fields else None


def _split_names(node: Node, is_name: IsName) -> list[Node]:
    """`a, b` is two names, unless it can only mean a set that was copied in with a comma in its name."""
    found = []
    for item in node.items():
        words = item.words()
        is_one_name = len(words) > 1 and not all(is_name(word.word()) for word in words) and is_name(item.word())
        found += [item] if is_one_name else words
    return found


def _read_name(node: Node, fields: dict[str, Node]) -> Node:
    names = [fields[key] for key in ("set", "deck") if key in fields]
    if len(names) != 1:
        raise node.error(f'each entry of {quoted(node.key)} names one set or deck. Start it with "- set: NAME".')
    return names[0]


def _read_without(fields: dict[str, Node], is_name: IsName) -> tuple[Part, ...]:
    if "without" not in fields:
        return ()
    if fields["without"].value == "":
        raise fields["without"].error('"without" has no value. Name a deck after it, or remove the line.')
    parts = []
    for node in _split_names(fields["without"], is_name):
        name = _read_name(node, node.fields(optional=["set", "deck"])) if node.is_mapping else node
        parts.append(Part(name.word(), name.where, node=name))
    return tuple(parts)


def _read_part(node: Node, is_name: IsName) -> Part:
    if not node.is_mapping:
        return Part(node.word(), node.where, node=node)
    fields = node.fields(
        optional=["set", "deck", "cards", "include", "exclude", "without", "sample", "by_chance", "apart_from"]
    )
    name = _read_name(node, fields)
    return Part(
        name.word(),
        name.where,
        include=_read_choices(fields, "include"),
        exclude=_read_choices(fields, "exclude"),
        sample=_read_number(fields, "sample"),
        without=_read_without(fields, is_name),
        cards=_read_choices(fields, "cards"),
        by_chance="by_chance" in fields and fields["by_chance"].boolean(),
        apart_from=fields["apart_from"].texts() if "apart_from" in fields else (),
        node=name,
    )


def read_recipe(path: Path, is_name: IsName = lambda name: False, text: str | None = None) -> Recipe:
    root = yamlfile.load(path, FORMAT, text)
    optional = ["format", "base", "setup", "include", "exclude", "without", "size", "seed", "drawn_as"]
    fields = root.fields(["sets"], optional)
    parts = tuple(_read_part(node, is_name) for node in _split_names(fields["sets"], is_name))
    if not parts:
        raise fields["sets"].error('"sets" is empty. Name a set under it, as in "- harmonies".')
    base = fields.get("base")
    drawn_as = fields["drawn_as"].pairs() if "drawn_as" in fields else {}
    return Recipe(
        parts,
        base=Part(base.word(), base.where, node=base) if base else None,
        setup=Setup(fields["setup"].choice(list(Setup))) if "setup" in fields else Setup.MERGE,
        include=_read_choices(fields, "include"),
        exclude=_read_choices(fields, "exclude"),
        size=_read_number(fields, "size"),
        seed=fields["seed"].integer() if "seed" in fields else None,
        without=_read_without(fields, is_name),
        drawn_as=tuple((name, former.word()) for name, former in drawn_as.items()),
    )


def _written_choices(choices: tuple[Choice, ...]) -> Inline | None:
    def written(selector: Selector) -> int | str:
        is_one_number = isinstance(selector, NumberRange) and str(selector).isdecimal()
        return int(str(selector)) if is_one_number else str(selector)

    return Inline(written(choice.selector) for choice in choices) if choices else None


def _without_none(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _written_part(part: Part) -> str | dict[str, Any]:
    details = _without_none(
        cards=_written_choices(part.cards),
        by_chance=part.by_chance or None,
        apart_from=Inline(part.apart_from) or None,
        include=_written_choices(part.include),
        exclude=_written_choices(part.exclude),
        without=Inline(map(_written_part, part.without)) or None,
        sample=part.sample.value if part.sample else None,
    )
    # After "set:", a comma belongs to the name.
    return {"set": part.name, **details} if details or "," in part.name else part.name


def dump_recipe(recipe: Recipe) -> bytes:
    document = _without_none(
        format=FORMAT,
        base=recipe.base.name if recipe.base else None,
        setup=recipe.setup.value if recipe.base else None,
        sets=[_written_part(part) for part in recipe.parts],
        include=_written_choices(recipe.include),
        exclude=_written_choices(recipe.exclude),
        without=Inline(map(_written_part, recipe.without)) or None,
        size=recipe.size.value if recipe.size else None,
        seed=recipe.seed,
        drawn_as=Row(recipe.drawn_as) or None,
    )
    return yamlfile.dump(document, for_editing=True)

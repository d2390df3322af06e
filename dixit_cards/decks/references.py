"""Changing a recipe's text: to follow a set, a deck or a card's source file that is renamed, or to leave cards out.

Only the words concerned are written anew, so the recipe keeps its comments and its layout.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from dixit_cards.cards import Card, CardSet, card_id
from dixit_cards.decks.recipe import FORMAT, Choice, Part, Recipe, Setup, read_recipe
from dixit_cards.decks.resolver import Resolver
from dixit_cards.errors import DixitError
from dixit_cards.library.selection import (
    FileName,
    NumberRange,
    Selector,
    Tag,
    Word,
    is_tag,
    parse_selectors,
    select,
    set_named,
    source_file,
    source_path,
)
from dixit_cards.storage import yamlfile
from dixit_cards.storage.nodes import Node
from dixit_cards.text import fold, ranges

Renames = Mapping[str, str]
"""From the old name of a set or deck to its new one."""

_FIRST_KEY = re.compile(r"^(?P<indent> *)(?P<sign>[^\s#%-])", re.MULTILINE)  # past comments and "---"
_DRAWN_AS_LINES = re.compile(r"^( *)drawn_as: *(\{.*\n?|\n(\1 +\S.*\n?)+)", re.MULTILINE)


@dataclass
class References:
    """What a recipe's words stood for before a change. Words that stood for nothing are not listed."""

    recipe: Recipe
    names: list[tuple[Part, str]] = field(default_factory=list)  # with the name of the set or deck that each found
    choices: list[tuple[Choice, Sequence[CardSet]]] = field(default_factory=list)  # with the sets that each looked in
    sets: list[CardSet] = field(default_factory=list)  # all that the recipe takes cards from


def references_of(path: Path, resolver: Resolver) -> References:
    library = resolver.library
    recipe = read_recipe(path, library.has)
    found = References(recipe)
    sets: dict[str, CardSet] = {}
    for part in recipe.named_parts:
        with suppress(DixitError):
            entry = library.find(part.name)
            found.names.append((part, entry.name))
            if part in recipe.parts or (part is recipe.base and recipe.setup is Setup.MERGE):
                own_sets = resolver.entry(entry).sets
                found.choices += [(choice, own_sets) for choice in (*part.cards, *part.include, *part.exclude)]
                sets |= {card_set.name: card_set for card_set in own_sets}
    found.sets = list(sets.values())
    found.choices += [(choice, found.sets) for choice in (*recipe.include, *recipe.exclude)]
    return found


def _ids(selector: Selector, sets: Sequence[CardSet]) -> set[str]:
    with suppress(DixitError):
        return {card.id for card in select([selector], sets)}
    return set()


def _spellings(ids: set[str], sets: Sequence[CardSet], needs_prefix: bool) -> Iterator[Selector]:
    """File names that may stand for these cards, the shortest first."""
    card = next(card for card_set in sets for card in card_set.cards if card.id in ids)
    for name in filter(None, (source_file(card), source_path(card))):
        for typed in (name, f"{card.set_name}/{name}"):
            with suppress(DixitError):
                if needs_prefix:
                    yield FileName(typed)
                elif parse_selectors(typed) == [Word(typed)]:
                    yield Word(typed)


def _in_renamed_set(selector: Word | FileName, sets: Sequence[CardSet], renames: Renames) -> Word | FileName:
    """`mine/fox.jpg` becomes `ours/fox.jpg`, unless `mine` is a folder that cards came from."""
    first, slash, rest = (selector.text if isinstance(selector, Word) else selector.name).partition("/")
    card_set = set_named(first, sets) if slash else None
    folders = {card.source_folder.partition("/")[0] for one in sets for card in one.cards}
    if card_set and card_set.name in renames and first not in folders:
        return type(selector)(f"{renames[card_set.name]}/{rest}")
    return selector


def _followed(choice: Choice, old: Sequence[CardSet], new: Sequence[CardSet], renames: Renames) -> list[Selector]:
    """What to write for `choice`, so that it means in the `new` sets what it meant in the `old` ones."""
    selector = choice.selector
    if isinstance(selector, NumberRange):
        card_set = set_named(selector.set_name, old) if selector.set_name else None
        if card_set and card_set.name in renames:
            return [replace(selector, set_name=renames[card_set.name])]
        return [selector]
    if isinstance(selector, Tag) or (isinstance(selector, Word) and is_tag(selector.text, old)):
        return [selector]

    selector = _in_renamed_set(selector, old, renames)

    def new_ids(ids: set[str]) -> set[str]:
        cards = (card for card_set in old for card in card_set.cards if card.id in ids)
        return {card_id(renames.get(card.set_name, card.set_name), card.number) for card in cards}

    meant, named_now = new_ids(_ids(choice.selector, old)), _ids(selector, new)
    remaining = meant & {card.id for card_set in new for card in card_set.cards}
    if remaining and not remaining <= named_now:
        is_file_key = choice.node is not None and choice.node.key.lower() == "file"
        fitting = (one for one in _spellings(remaining, new, is_file_key) if _ids(one, new) == remaining)
        if spelling := next(fitting, None):
            return [spelling]
        return parse_selectors(",".join(sorted(remaining)))
    other_cards = new_ids({card.id for card_set in old for card in card_set.cards})
    if meant and not remaining and named_now & other_cards:
        return parse_selectors(",".join(sorted(meant)))  # its card is gone, and another must not stand in for it
    return [selector]


def _typed(selector: Selector, node: Node) -> str:
    """After the key `file`, a file's name needs no prefix."""
    return selector.name if isinstance(selector, FileName) and node.key.lower() == "file" else str(selector)


def _words(references: References, resolver: Resolver, renames: Renames) -> Iterator[tuple[Node, str, bool]]:
    """Each word of the recipe: where it stands, what to write there, and whether that is new."""
    library = resolver.library
    names = {id(part): renames[name] for part, name in references.names if name in renames}
    for part in references.recipe.named_parts:
        assert part.node
        new_name = names.get(id(part))
        yield part.node, new_name or part.name, new_name is not None
    for choice, old in references.choices:
        assert choice.node
        selectors = [choice.selector]
        with suppress(DixitError):  # a set has gone, which the check of the decks reports
            new = [resolver.entry(library.find(renames.get(one.name, one.name))).sets[0] for one in old]
            selectors = _followed(choice, old, new, renames)
        for selector in selectors:
            yield choice.node, _typed(selector, choice.node), selector != choice.selector


def _drawn_as(references: References, renames: Renames) -> dict[str, str]:
    """A draw goes by the cards' ids, so a renamed set is still drawn under the name that it had."""
    names = dict(references.recipe.drawn_as)
    if references.recipe.draws:
        for old in renames.keys() & {card_set.name for card_set in references.sets}:
            names[renames[old]] = names.pop(old, old)
    return {name: former for name, former in names.items() if name != former}


def _with_key(text: str, key: str, value: object, comment: str = "") -> str:
    """The recipe with one more key at its top level."""
    line = yamlfile.dump({key: value}).decode().rstrip()
    comment = f"  # {comment}" if comment else ""
    first_key = _FIRST_KEY.search(text)
    assert first_key
    if first_key["sign"] == "{":
        return f"{text[: first_key.end()]}\n{line},{comment}\n{text[first_key.end() :]}"
    without_end_mark = re.sub(r"(?m)^(\.\.\.|---)\s*\Z", "", text).rstrip()
    return f"{without_end_mark}\n{first_key['indent']}{line}{comment}\n"


def _with_drawn_as(text: str, names: Mapping[str, str]) -> str:
    text = _DRAWN_AS_LINES.sub("", text)
    if not names:
        return text
    text = re.sub(r"dixit-deck/\d+", FORMAT, text)
    return _with_key(text, "drawn_as", yamlfile.Row(names), "keeps the draw as it was before a set was renamed")


def _with_excluded(text: str, path: Path, words: Sequence[str]) -> str:
    """The words go last, since a bare number belongs to the set that was named before it."""
    node = next((node for key, node in yamlfile.parse(text, path).pairs().items() if fold(key) == "exclude"), None)
    if node is None:
        return _with_key(text, "exclude", yamlfile.Inline(words))
    if not node.items():
        return _with_key(re.sub(r"(?m)^exclude: *\[ *\]", "", text), "exclude", yamlfile.Inline(words))
    if not isinstance(node.value, list):
        return yamlfile.with_values(text, {node.span: ", ".join([node.word(), *words])})
    last = node.value[-1]
    while not isinstance(last.value, str) and last.value:
        last = last.value[-1] if isinstance(last.value, list) else [*last.value.values()][-1]
    end, items = last.span[1], [yamlfile.written(word) for word in words]
    if dash := re.match(" *- +", text.split("\n")[node.value[-1].line - 1]):
        end = f"{text}\n".index("\n", end)
        return text[:end] + "".join(f"\n{dash[0]}{item}" for item in items) + text[end:]
    return ", ".join([text[:end], *items]) + text[end:]


def text_without(path: Path, cards: Sequence[Card]) -> str:
    """The recipe's text, with these cards added to the "exclude" that holds for the whole deck."""
    old, words = read_recipe(path), []
    for set_name in dict.fromkeys(card.set_name for card in cards):
        numbers = ranges(card.number for card in cards if card.set_name == set_name)
        words += [f"{set_name}/{run}" for run in numbers.split(", ")]
    with suppress(DixitError):
        text = _with_excluded(yamlfile.read_text(path), path, words)
        added = map(Choice, parse_selectors(",".join(words)))
        if read_recipe(path, text=text) == replace(old, exclude=(*old.exclude, *added)):
            return text
    raise DixitError(f'{path} cannot be changed safely. Add {", ".join(words)} to its "exclude" yourself.')


def followed_text(path: Path, references: References, resolver: Resolver, renames: Renames) -> str | None:
    """The text with which the recipe means what it did, in the library that `resolver` sees. None if it does so now."""
    words: dict[tuple[int, int], list[str]] = {}
    outdated = set()
    for node, word, is_new in _words(references, resolver, renames):
        words.setdefault(node.span, []).append(word)
        if is_new:
            outdated.add(node.span)
    drawn_as = _drawn_as(references, renames)
    has_same_draw = drawn_as == dict(references.recipe.drawn_as)
    if not outdated and has_same_draw:
        return None
    values = {span: ", ".join(dict.fromkeys(words[span])) for span in outdated}
    text = yamlfile.with_values(yamlfile.read_text(path), values)
    return text if has_same_draw else _with_drawn_as(text, drawn_as)

"""The transaction in which every command changes the library, and its one check of what that does to the decks.

Recipes follow what is renamed. A change that breaks a deck is refused. The library's listener is told which cards
join or leave each deck.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from dixit_cards.cards import Card, CardSet, card_id
from dixit_cards.decks.deck import Deck, any_will_do, deck_of_set
from dixit_cards.decks.recipe import FORMAT, Choice, Part, Recipe, Setup, read_recipe
from dixit_cards.decks.resolver import Resolver, deck_outcomes
from dixit_cards.errors import DixitError
from dixit_cards.library.catalogue import CATALOGUE, Box
from dixit_cards.library.history import Action, DeckChange, freeze_command
from dixit_cards.library.selection import (
    FileName,
    NumberRange,
    Selector,
    Tag,
    Word,
    id_and_source,
    is_tag,
    parse_selectors,
    ranges_of,
    select,
    set_named,
    source_file,
    source_path,
)
from dixit_cards.library.store import Entry, Library
from dixit_cards.library.transaction import Transaction, started
from dixit_cards.storage import yamlfile
from dixit_cards.storage.nodes import Node
from dixit_cards.text import fold, indented, listed

# Changing a recipe's text: to follow a set, a deck or a card's source file that is renamed, or to leave cards out.
#
# Only the words concerned are written anew, so the recipe keeps its comments and its layout.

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
    old, added = read_recipe(path), ranges_of(cards)
    words = list(map(str, added))
    with suppress(DixitError):
        text = _with_excluded(yamlfile.read_text(path), path, words)
        if read_recipe(path, text=text) == replace(old, exclude=(*old.exclude, *map(Choice, added))):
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


# The check, and the transaction


class BrokenDeckError(DixitError):
    """A change was refused, since a deck that works would no longer."""


class _Check:
    """Made before a change, to compare the decks with afterwards."""

    def __init__(self, library: Library) -> None:
        self._library, resolver = library, Resolver(library)
        self._before = {name: deck for name, deck in deck_outcomes(resolver).items() if isinstance(deck, Deck)}
        self._hidden_boxes = [name for name, box in CATALOGUE.items() if box.is_newcomer and _hides(library, box)]
        self._references: dict[str, References] = {}
        for entry in library.decks():
            with suppress(DixitError, OSError):  # `verify` reports a recipe that cannot be read
                assert entry.path
                self._references[entry.name] = references_of(entry.path, resolver)

    def run(
        self, after: Resolver, renames: Renames, written: Collection[Path], may_break: bool = False
    ) -> tuple[list[DeckChange], dict[Path, str]]:
        """What changes for each deck, and the new text of each recipe that has to follow.

        The recipes in `written` are the change's own work, and stand as they are.
        """
        old_names = {new: old for old, new in renames.items()}
        decks = [(entry, old_names.get(entry.name, entry.name)) for entry in self._library.decks()]
        for entry, old_name in decks:
            references = self._references.get(old_name)
            if entry.path is None or entry.path in written or references is None:
                continue
            if text := followed_text(entry.path, references, after, renames):
                after.texts[entry.path] = text

        outcomes, changes = deck_outcomes(after), []
        broken: dict[str, DixitError] = {}
        for entry, old_name in decks:
            old, new = self._before.get(old_name), outcomes[entry.name]
            if old and (error := self._taken_over(old_name, renames)):
                broken[old_name] = error
            elif old and isinstance(new, Deck):
                changes.append(_difference(old, new, renames, entry, entry.path in after.texts))
            elif old and isinstance(new, DixitError) and entry.path not in written:
                broken[old_name] = new
        if broken and not may_break:
            raise self._refusal(broken, after, renames)
        return [one for one in changes if one.joined or one.left or one.recipe_updated], after.texts

    def _taken_over(self, deck_name: str, renames: Renames) -> DixitError | None:
        """A set or deck of the user's own may have a box's name. Once it is gone, that name means the box."""
        for part, name in self._references[deck_name].names:
            if name in self._hidden_boxes and name not in renames and self._library.find(name).path is None:
                return DixitError(f"{part.where}: {name} would mean {CATALOGUE[name].title}, and no longer your own.")
        return None

    def _refusal(self, broken: dict[str, DixitError], after: Resolver, renames: Renames) -> BrokenDeckError:
        deck = self._before[next(iter(broken))]
        lost, has_lost_a_set = [], False
        for card_set in deck.sets:
            try:
                entry = self._library.find(renames.get(card_set.name, card_set.name))
                numbers = {card.number for card in after.entry(entry).cards}
                lost += [card for card in card_set.cards if card.number not in numbers]
            except DixitError:
                has_lost_a_set = True
        without = f" without {listed(map(id_and_source, lost), most=5)}" if lost else ""
        mend = "Edit or remove it first."
        if not has_lost_a_set and set(lost).isdisjoint(deck.cards):
            mend = f"Edit it first, or keep its cards as they are now: `{freeze_command(deck.name)}`."
        errors = indented(dict.fromkeys(map(str, broken.values())))
        return BrokenDeckError(f"nothing was changed, since a recipe would break{without}.{errors}\n{mend}")


def _hides(library: Library, box: Box) -> bool:
    with suppress(DixitError):
        return library.entry_of_box(box) is None
    return False


def _unnumbered(deck: Deck, other: Deck) -> Iterator[str]:
    """The sets without pictures of which any cards will do, or that join or leave as a whole box."""
    for card_set in deck.sets:
        is_whole_box = len(deck.cards_of(card_set)) == len(card_set.cards) and not other.cards_of(card_set)
        if any_will_do(deck, card_set) or (is_whole_box and not card_set.pictured):
            yield card_set.name


def _difference(old: Deck, new: Deck, renames: Renames, entry: Entry, recipe_updated: bool) -> DeckChange:
    old_ids = {card_id(renames.get(card.set_name, card.set_name), card.number) for card in old.cards}
    new_ids = {card.id for card in new.cards}
    joined, left = tuple(sorted(new_ids - old_ids)), tuple(sorted(old_ids - new_ids))
    unnumbered = [renames.get(name, name) for name in (*_unnumbered(old, new), *_unnumbered(new, old))]
    return DeckChange(entry.name, joined, left, recipe_updated, unnumbered=tuple(dict.fromkeys(unnumbered)))


def rewrite_recipe(change: Transaction, path: Path, text: str) -> None:
    """The file keeps its kind of line end."""
    line_end = "\r\n" if b"\r" in path.read_bytes() else "\n"
    change.write_file(path, text.replace("\n", line_end).encode())


def _settle_decks(change: Transaction, check: _Check, may_break: bool) -> list[DeckChange]:
    library = change.library
    written = {one.path for one in change.changes if one.action in (Action.ADDED, Action.REPLACED)}
    deck_changes, texts = check.run(Resolver(library), change.renames, written, may_break)
    for path, text in texts.items():
        rewrite_recipe(change, path, text)
    asked_for = {library.name_at(path) for path in written if path.parent == library.root}
    return [
        replace(one, is_redrawn=bool(one.joined and one.left) and one.deck not in asked_for and not change.is_undo)
        for one in deck_changes
    ]


@contextmanager
def transaction(library: Library, description: str = "", may_break_decks: bool = False) -> Iterator[Transaction]:
    """One step of the library's history. Other changes wait until it is done, so what is read inside it stays true.

    Afterwards, the transaction's `deck_changes` hold what the library's listener was told.
    """
    with started(library, description) as change:
        check = _Check(library)
        yield change
        if change.changes:
            change.deck_changes = _settle_decks(change, check, may_break_decks)
    library.listener(change.deck_changes)


def foreseen(library: Library, changed_sets: Sequence[CardSet], changed_deck: Deck | None = None) -> list[DeckChange]:
    """What saving these sets would do to the decks, with nothing written. It refuses as a transaction would."""
    after = Resolver(library)
    if changed_deck:
        after.assume(library.find(changed_deck.name), changed_deck)
    for card_set in changed_sets:
        if entry := library.lookup(card_set.name):
            after.assume(entry, deck_of_set(card_set))
    return _Check(library).run(after, renames={}, written=())[0]

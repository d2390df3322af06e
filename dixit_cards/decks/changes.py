"""The transaction in which every command changes the library, and its one check of what that does to the decks.

Recipes follow what is renamed. A change that breaks a deck is refused. The library's listener is told which cards
join or leave each deck.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from dixit_cards.cards import CardSet, card_id
from dixit_cards.decks.deck import Deck, any_will_do, deck_of_set
from dixit_cards.decks.references import References, Renames, followed_text, references_of
from dixit_cards.decks.resolver import Resolver, deck_outcomes
from dixit_cards.errors import DixitError
from dixit_cards.library.catalogue import CATALOGUE, Box
from dixit_cards.library.history import Action, DeckChange, freeze_command
from dixit_cards.library.selection import id_and_source
from dixit_cards.library.store import Entry, Library
from dixit_cards.library.transaction import Transaction, started
from dixit_cards.text import indented, listed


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

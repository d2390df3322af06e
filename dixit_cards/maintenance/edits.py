"""Looking after the library: every change here is refused if it would break a recipe."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dixit_cards import limits
from dixit_cards.cards import Card, CardSet, card_id, pictureless_set
from dixit_cards.decks.deck import Deck, deck_of_set
from dixit_cards.decks.recipe import read_recipe
from dixit_cards.decks.resolver import Resolver
from dixit_cards.errors import DixitError
from dixit_cards.library.catalogue import CATALOGUE, Box, box_of, find_box, set_of_box
from dixit_cards.library.edits import require_tags, tagged
from dixit_cards.library.selection import choose
from dixit_cards.library.store import Entry, Library, valid_name
from dixit_cards.library.transaction import transaction
from dixit_cards.text import fold, indented, listed, quoted, shell_word, tidy

Edit = Callable[[CardSet, list[Card], Path], CardSet]
"""Given a set, the chosen cards and a folder for new pictures, returns the changed set."""

Outcomes = dict[str, Deck | DixitError]
"""What each recipe of a library resolves to, by its name."""


def deck_outcomes(library: Library, changed: Sequence[CardSet] = ()) -> Outcomes:
    """As they are now, or as they would be once the `changed` sets were saved."""
    resolver = Resolver(library)
    for card_set in changed:
        resolver.assume(library.find(card_set.name), deck_of_set(card_set))
    outcomes: Outcomes = {}
    for entry in library.decks():
        try:
            outcomes[entry.name] = resolver.entry(entry)
        except DixitError as error:
            outcomes[entry.name] = error
    return outcomes


def new_errors(before: Outcomes, after: Outcomes) -> list[str]:
    """The errors of the decks that worked before, each once."""
    worked = [name for name, outcome in before.items() if isinstance(outcome, Deck)]
    return list(dict.fromkeys(str(after[name]) for name in worked if isinstance(after.get(name), DixitError)))


def changed_decks(before: Outcomes, after: Outcomes) -> list[str]:
    """The names of the decks that hold other cards than before."""
    names = []
    for name, old in before.items():
        new = after.get(name)
        if isinstance(old, Deck) and isinstance(new, Deck) and _ids(old) != _ids(new):
            names.append(name)
    return names


def _ids(deck: Deck) -> set[str]:
    return {card.id for card in deck.cards}


def broken_decks(library: Library) -> dict[str, str]:
    """The error of each recipe that has one."""
    return {name: str(outcome) for name, outcome in deck_outcomes(library).items() if isinstance(outcome, DixitError)}


def newly_broken(library: Library, changed: CardSet) -> list[str]:
    return new_errors(deck_outcomes(library), deck_outcomes(library, [changed]))


def _refuse_breaking(library: Library, changed: CardSet) -> None:
    if errors := newly_broken(library, changed):
        raise DixitError(f"nothing was changed, since a recipe would break. Edit it first.{indented(errors)}")


def _recipes_that_name(library: Library, entry: Entry) -> list[str]:
    paths = []
    for deck in library.decks():
        try:
            if deck.path and deck != entry and entry in map(library.lookup, read_recipe(deck.path, library.has).names):
                paths.append(str(deck.path))
        except DixitError:
            continue  # broken already, which `verify` reports
    return paths


def _refuse_if_named(library: Library, entry: Entry) -> None:
    if paths := _recipes_that_name(library, entry):
        raise DixitError(f"{entry.name} is used by {listed(paths)}, which would break. Edit or remove that first.")


def _holder_of(library: Library, name: str) -> Entry | None:
    """What keeps a name from being given to something new. A later box does only once it is in use."""
    entry = library.lookup(name)
    if entry and entry.is_unused_later_box and not _recipes_that_name(library, entry):
        return None
    return entry


def free_name(library: Library, typed: str) -> str:
    """`typed` as the name of something new."""
    name = valid_name(typed)
    if entry := _holder_of(library, name):
        place = entry.path or "the catalogue"
        raise DixitError(f"{quoted(name)} is taken by the {entry.kind} {entry.name} ({place}). Pick another.")
    return name


def change_cards(library: Library, name: str, typed: Sequence[str], edit: Edit, description: str = "") -> list[Card]:
    """Change the cards of a set that `typed` selects, and return them as they were."""
    with transaction(library, description) as change:
        card_set = library.load_set(library.find(name))
        cards = choose(typed, [card_set])
        changed = edit(card_set, cards, change.staging)
        if changed != card_set:
            _refuse_breaking(library, changed)
            change.save_set(changed)
    return cards


def declare(library: Library, name: str, count: int, title: str | None) -> CardSet:
    if count > limits.CARDS_PER_SET:
        raise DixitError(f"more than the limit of {limits.CARDS_PER_SET:,} cards in one set. Declare several.")
    with transaction(library, f"declare {name}") as change:
        title = tidy(title or "") or None
        if title and (other := _holder_of(library, title)):
            raise DixitError(f"the title {quoted(title)} already means the {other.kind} {other.name}. Pick another.")
        card_set = pictureless_set(free_name(library, name), count, title)
        change.save_set(card_set)
    return card_set


def _stored(library: Library, name: str) -> tuple[Entry, Path]:
    entry = library.find(name)
    if entry.path is None:
        raise DixitError(f"{entry.name} is a set of the catalogue, and nothing of it is stored here.")
    return entry, entry.path


def _stored_box(library: Library, entry: Entry) -> Box | None:
    """The official box whose pictures or tags are stored as `entry`."""
    box = None if entry.is_deck else CATALOGUE.get(entry.name)
    if box is None or box.is_name_reserved:
        return box
    try:
        return box_of(library.load_set(entry))
    except DixitError:
        return None  # a damaged set can still be removed


def remove(library: Library, name: str, confirm: Callable[[Entry], None]) -> Entry:
    """`confirm` may raise, to call it off."""
    with transaction(library) as change:
        entry, path = _stored(library, name)
        if box := _stored_box(library, entry):
            _refuse_breaking(library, set_of_box(box))  # the catalogue's set remains
        else:
            _refuse_if_named(library, entry)
        confirm(entry)
        change.description = f"remove {entry.name}"
        change.remove(path)
    return entry


def _box_to_become(library: Library, entry: Entry, typed: str) -> Box | None:
    """The box whose pictures a set turns out to hold. The bare name of a later box is a name like any other."""
    box = None if entry.is_deck else find_box(typed)
    if box is None or (not box.is_name_reserved and fold(typed) == box.name):
        return None
    holder = library.lookup(box.name)
    is_vacant = holder is not None and holder.path is None
    return box if is_vacant or (holder == entry and not box.is_name_reserved) else None


def _renamed(card_set: CardSet, name: str) -> CardSet:
    cards = tuple(replace(card, id=card_id(name, card.number)) for card in card_set.cards)
    return replace(card_set, name=name, cards=cards)


def rename(library: Library, name: str, typed: str) -> tuple[Entry, str]:
    with transaction(library) as change:
        entry, path = _stored(library, name)
        box = _box_to_become(library, entry, typed)
        if box is None or box.name != entry.name:
            _refuse_if_named(library, entry)
        if box:
            new_name = box.name
            _refuse_breaking(library, _renamed(library.load_set(entry), new_name))
        else:
            new_name = valid_name(typed) if library.lookup(typed) == entry else free_name(library, typed)
        change.description = f"rename {entry.name} {new_name}"
        if box and not box.is_name_reserved:
            change.save_set(replace(library.load_set(entry), box=box.name))
        change.rename(path, path.with_name(f"{new_name}{path.suffix}" if entry.is_deck else new_name))
    return entry, new_name


# Tagging the cards of a set or a deck, and finding which decks that changes.


@dataclass(frozen=True)
class Tagging:
    name: str  # of the set or deck
    is_deck: bool
    cards: list[Card]
    changed_decks: list[str]  # those that hold other cards now, since their recipes go by these tags


def freeze_command(deck_name: str) -> str:
    return f"dixit merge {shell_word(deck_name)} --name {shell_word(deck_name)} --freeze --force"


def _refuse_new_errors(before: Outcomes, after: Outcomes) -> None:
    if errors := new_errors(before, after):
        broken = next(name for name in before if new_errors({name: before[name]}, after))
        raise DixitError(
            f"nothing was changed, since a recipe would break.{indented(errors)}\n"
            f"Edit it first, or keep its cards as they are now: `{freeze_command(broken)}`."
        )


def tag(library: Library, name: str, typed: Sequence[str], add: Sequence[str], drop: Sequence[str] = ()) -> Tagging:
    """Tags belong to cards, so tagging a deck changes each set that it takes cards from."""
    with transaction(library) as change:
        entry = library.find(name)
        deck = Resolver(library).entry(entry)
        cards = choose(typed, deck.sets, among=deck.cards)
        require_tags(cards, drop)
        results = ((card_set, tagged(card_set, cards, add, drop)) for card_set in deck.sets)
        changed_sets = [new for old, new in results if new != old]
        before, after = deck_outcomes(library), deck_outcomes(library, changed_sets)
        _refuse_new_errors(before, after)
        flags = [f"{flag} {','.join(tags)}" for flag, tags in (("--add", add), ("--remove", drop)) if tags]
        change.description = " ".join(["tag", entry.name, *flags])
        for card_set in changed_sets:
            change.save_set(card_set)
    return Tagging(entry.name, entry.is_deck, cards, changed_decks(before, after))

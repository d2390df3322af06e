"""Declaring, changing, tagging, renaming and removing.

The functions that take a set only return the changed set. Those that take the library save it, in one step.
"""

import hashlib
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dixit_cards import limits
from dixit_cards.cards import Card, CardSet, Picture, pictureless_set
from dixit_cards.decks.changes import transaction
from dixit_cards.decks.deck import any_will_do
from dixit_cards.decks.resolver import Resolver
from dixit_cards.errors import DixitError
from dixit_cards.library.catalogue import Box, find_box
from dixit_cards.library.selection import Word, choose, parse_selectors
from dixit_cards.library.store import Entry, Library, valid_name
from dixit_cards.pictures.crops import turned_crop
from dixit_cards.pictures.formats import PictureError, require_pictures, suffix_of
from dixit_cards.storage.files import write_new
from dixit_cards.text import did_you_mean, fold, listed, quoted, tidy

Edit = Callable[[CardSet, list[Card], Path], CardSet]
"""Given a set, the chosen cards and a folder for new pictures, returns the changed set."""


def _changed(card_set: CardSet, cards: Collection[Card], change: Callable[[Card], Card]) -> CardSet:
    ids = {card.id for card in cards}
    return replace(card_set, cards=tuple(change(card) if card.id in ids else card for card in card_set.cards))


def valid_tags(typed: Sequence[str]) -> list[str]:
    tags = [tag for text in typed for tag in map(tidy, text.split(",")) if tag]
    for tag in tags:
        if not any(map(str.isalpha, tag)) or "/" in tag or parse_selectors(tag) != [Word(tag)]:
            raise DixitError(f"{quoted(tag)} cannot be a tag: it would be read as a card's number or file. Use a word.")
    return tags


def require_tags(cards: Collection[Card], tags: Sequence[str]) -> None:
    """Taking off a tag that none of the cards has is most likely a typing mistake."""
    held = {tag for card in cards for tag in card.tags}
    if absent := [tag for tag in tags if fold(tag) not in map(fold, held)]:
        raise DixitError(f"none of these cards has the tag {quoted(absent[0])}.{did_you_mean(absent[0], held)}")


def distinct_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """Each in its first spelling."""
    firsts: dict[str, str] = {}
    for tag in tags:
        firsts.setdefault(fold(tag), tag)
    return tuple(firsts.values())


def tagged(card_set: CardSet, cards: Collection[Card], add: Sequence[str], drop: Sequence[str] = ()) -> CardSet:
    def change(card: Card) -> Card:
        return replace(card, tags=distinct_tags(tag for tag in (*card.tags, *add) if fold(tag) not in map(fold, drop)))

    return _changed(card_set, cards, change)


def valid_word(key: str, typed: str) -> str:
    """A title, artist or note as it is stored. Only a note keeps its lines."""
    most = limits.NOTE_CHARACTERS if key == "note" else limits.TITLE_CHARACTERS
    if len(typed) > most:
        raise DixitError(f"the {key} {quoted(typed, 30)} is over the limit of {most:,} characters. Shorten it.")
    return "\n".join(map(tidy, typed.splitlines())).strip() if key == "note" else tidy(typed)


def with_words(card_set: CardSet, cards: Collection[Card], words: Mapping[str, str]) -> CardSet:
    """`words` holds any of `cards.WORDS`. An empty text takes that word off; one that is not named stays."""
    valid: dict[str, Any] = {key: valid_word(key, typed) for key, typed in words.items()}
    return _changed(card_set, cards, lambda card: replace(card, **valid))


def without(card_set: CardSet, cards: Collection[Card]) -> CardSet:
    if len(set(cards)) == len(card_set.cards):
        raise DixitError(f"that is every card of {card_set.name}. To remove the set, name no cards.")
    return card_set.without(cards)


def turned_picture(picture: Picture, quarter_turns: int, staging: Path) -> Picture:
    """A copy in `staging`, turned clockwise."""
    from dixit_cards.pictures.decoding import turned_file  # loads Pillow, which most edits do not need

    try:
        content = turned_file(picture.path.read_bytes(), quarter_turns)
    except PictureError as error:
        raise DixitError(f"{picture.path} is {error}. `dixit verify` lists such pictures.") from None
    path = staging / f"{os.urandom(8).hex()}{suffix_of(content)}"
    write_new(path, content)
    turned = replace(picture, path=path, sha256=hashlib.sha256(content).hexdigest())
    is_on_its_side = quarter_turns % 2 == 1
    return replace(turned, width=picture.height, height=picture.width) if is_on_its_side else turned


def rotated(card_set: CardSet, cards: Collection[Card], quarter_turns: int, staging: Path) -> CardSet:
    if without_picture := [card.id for card in cards if card.picture is None]:
        raise DixitError(f"there is no picture to turn on {listed(without_picture, most=3)}. Import one first.")
    require_pictures(
        card_set.name,
        list(cards),
        "Nothing was turned. `dixit verify --accept` takes your edits, and `dixit verify` tells how to mend the rest.",
    )

    def change(card: Card) -> Card:
        assert card.picture
        return replace(
            card,
            picture=turned_picture(card.picture, quarter_turns, staging),
            original=card.checksums[0],
            quarter_turns=(card.quarter_turns + quarter_turns) % 4,
            crop=turned_crop(card.crop, quarter_turns),
        )

    return _changed(card_set, cards, change)


def change_cards(library: Library, name: str, typed: Sequence[str], edit: Edit, description: str = "") -> list[Card]:
    """Change the cards of a set that `typed` selects, and return them as they were."""
    with transaction(library, description) as change:
        card_set = library.load_set(library.find(name))
        cards = choose(typed, [card_set])
        change.save_set(edit(card_set, cards, change.staging))
    return cards


def declare(library: Library, name: str, count: int, title: str | None) -> CardSet:
    if count > limits.CARDS_PER_SET:
        raise DixitError(f"more than the limit of {limits.CARDS_PER_SET:,} cards in one set. Declare several.")
    with transaction(library, f"declare {name}") as change:
        title = tidy(title or "") or None
        if title and (other := library.lookup(title)):
            raise DixitError(f"the title {quoted(title)} already means the {other.kind} {other.name}. Pick another.")
        card_set = pictureless_set(library.free_name(name), count, title)
        change.save_set(card_set)
    return card_set


def _stored(library: Library, name: str) -> tuple[Entry, Path]:
    entry = library.find(name)
    if entry.path is None:
        raise DixitError(f"{entry.name} is a set of the catalogue, and nothing of it is stored here.")
    return entry, entry.path


def remove(library: Library, name: str, confirm: Callable[[Entry], None]) -> Entry:
    """`confirm` may raise, to call it off."""
    with transaction(library) as change:
        entry, path = _stored(library, name)
        confirm(entry)
        change.description = f"remove {entry.name}"
        change.remove(*filter(Path.exists, (path, library.style_folder(entry.name))))
    return entry


def _box_to_become(library: Library, entry: Entry, typed: str) -> Box | None:
    """The box whose pictures a set turns out to hold. Respelling the set's own name does not make it one."""
    box = find_box(typed)
    if box is None or entry.is_deck or fold(typed) == fold(entry.name):
        return None
    holder = library.lookup(box.name)
    return box if holder in (entry, Entry(box.name, None)) else None


def rename(library: Library, name: str, typed: str) -> tuple[Entry, str]:
    with transaction(library) as change:
        entry, path = _stored(library, name)
        box = _box_to_become(library, entry, typed)
        if box:
            new_name = box.name
        else:
            new_name = valid_name(typed) if library.lookup(typed) == entry else library.free_name(typed)
        change.description = f"rename {entry.name} {new_name}"
        if box and box.is_newcomer:
            change.save_set(replace(library.load_set(entry), box=box.name))
        change.rename(path, path.with_name(f"{new_name}{path.suffix}" if entry.is_deck else new_name))
        style, new_style = library.style_folder(entry.name), library.style_folder(new_name)
        if style.exists():
            if new_style.exists() and not new_style.samefile(style):
                change.remove(new_style)
            change.rename(style, new_style)
    return entry, new_name


@dataclass(frozen=True)
class Tagging:
    name: str  # of the set or deck
    is_deck: bool
    cards: list[Card]
    changed_decks: list[str]  # those that hold other cards now, since their recipes go by these tags
    is_of_a_draw: bool  # a whole deck in which any cards will do, so the numbers that were changed are nobody's choice


def tag(
    library: Library,
    name: str,
    typed: Sequence[str],
    add: Sequence[str],
    drop: Sequence[str] = (),
    words: Mapping[str, str] | None = None,
) -> Tagging:
    """Tags and words belong to cards, so tagging a deck changes each set that it takes cards from."""
    with transaction(library) as change:
        entry = library.find(name)
        deck = Resolver(library).entry(entry)
        cards = choose(typed, deck.sets, among=deck.cards)
        require_tags(cards, drop)
        flags = [f"{flag} {','.join(tags)}" for flag, tags in (("--add", add), ("--remove", drop)) if tags]
        change.description = " ".join(["tag", entry.name, *flags, *(f"--{key}" for key in words or ())])
        for card_set in deck.sets:
            change.save_set(with_words(tagged(card_set, cards, add, drop), cards, words or {}))
    changed_decks = [one.deck for one in change.deck_changes if one.joined or one.left]
    is_of_a_draw = len(cards) == len(deck.cards) and any(any_will_do(deck, card_set) for card_set in deck.sets)
    return Tagging(entry.name, entry.is_deck, cards, changed_decks, is_of_a_draw)

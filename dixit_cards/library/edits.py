"""Changes to the cards of a set. Each function returns the changed set, which is then saved in one step."""

import hashlib
import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from dixit_cards.cards import Card, CardSet, Picture
from dixit_cards.errors import DixitError
from dixit_cards.library.selection import Word, parse_selectors
from dixit_cards.pictures.formats import PictureError, require_pictures, suffix_of
from dixit_cards.storage.files import write_new
from dixit_cards.text import did_you_mean, fold, listed, quoted, tidy


def _changed(card_set: CardSet, cards: Collection[Card], change: Callable[[Card], Card]) -> CardSet:
    chosen = set(cards)
    return replace(card_set, cards=tuple(change(card) if card in chosen else card for card in card_set.cards))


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


def tagged(card_set: CardSet, cards: Collection[Card], add: Sequence[str], drop: Sequence[str] = ()) -> CardSet:
    """A tag that a card has in another spelling is not added again."""

    def change(card: Card) -> Card:
        tags: dict[str, str] = {}
        for tag in (*card.tags, *add):
            tags.setdefault(fold(tag), tag)
        return replace(card, tags=tuple(tag for key, tag in tags.items() if key not in map(fold, drop)))

    return _changed(card_set, cards, change)


def former_pictures(card_set: CardSet, losing: Collection[Card]) -> tuple[tuple[int, str], ...]:
    """The set's `former` once these cards lose their pictures. It keeps an update from bringing those back."""
    lost = ((card.number, checksum) for card in losing for checksum in card.checksums)
    return tuple(dict.fromkeys([*card_set.former, *lost]))


def without(card_set: CardSet, cards: Collection[Card]) -> CardSet:
    gone = set(cards)
    if len(gone) == len(card_set.cards):
        raise DixitError(f"that is every card of {card_set.name}. To remove the set, name no cards.")
    kept = tuple(card for card in card_set.cards if card not in gone)
    return replace(card_set, cards=kept, former=former_pictures(card_set, cards))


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
    from dixit_cards.pictures.crops import turned_crop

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

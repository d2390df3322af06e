"""Finding the pictures of a resumed game again, after a set was renamed or an export was moved.

A picture is known by its checksum. A card's id proves nothing, since other art may have taken its name.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from dixit_cards.cards import Card
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.library.identity import CardIndex
from dixit_cards.library.store import Library
from dixit_cards.pictures.formats import faulty_cards, picture_fault


@dataclass
class FoundPictures:
    cards: dict[str, Card]  # by id, each with the picture to show
    doubtful: list[str] = field(default_factory=list)  # shown from a file that may have been changed since
    lost: list[str] = field(default_factory=list)  # shown without a picture


def _library_cards(library: Library) -> Iterator[Card]:
    for entry in library.stored_sets():
        with suppress(DixitError):  # a broken set must not hide the others
            yield from library.load_set(entry).cards


def _intact(cards: Iterable[Card]) -> Card | None:
    return next((card for card in cards if not picture_fault(card.picture)), None)


def _with_file(card: Card, found: Card) -> Card:
    """The same pixels in another place, so the recorded crop still holds."""
    assert card.picture and found.picture
    return replace(card, picture=replace(card.picture, path=found.picture.path, sha256=found.picture.sha256))


def _as_shown_by(card: Card, found: Card) -> Card:
    """Other pixels, which need their own crop."""
    return replace(card, picture=found.picture, crop=found.crop)


class _Search:
    def __init__(self, library: Library, named: Deck | None) -> None:
        self.named = {card.id: card for card in named.cards if card.picture} if named else {}
        in_library = [card for card in _library_cards(library) if card.picture]
        self.exported = set(self.named.values()) - set(in_library)  # in a manifest or a share file
        self.index = CardIndex([*self.named.values(), *in_library])

    def same_picture(self, card: Card) -> Card | None:
        """The very file, or its copy in an export, or the file from which the game's export was made."""
        assert card.picture
        if found := _intact(self.index.with_picture(card.picture.sha256)):
            return _with_file(card, found)
        found = _intact(one for one in self.index.showing([card.picture.sha256]) if one in self.exported)
        if not found and card.original:
            found = _intact(self.index.with_picture(card.original))
        return _as_shown_by(card, found) if found else None

    def related_picture(self, card: Card, shared_checksums: set[str]) -> Card | None:
        """One made from the same original, by turning or retouching; or a namesake with the same colours."""
        if found := _intact(self.index.showing([one for one in card.checksums if one not in shared_checksums])):
            return _as_shown_by(card, found)
        namesake = self.named.get(card.id)
        if namesake and card.looks and namesake.looks == card.looks and not picture_fault(namesake.picture):
            return _as_shown_by(card, namesake)
        return None


def find_pictures(recorded: Sequence[Card], library: Library, named: Deck | None) -> FoundPictures:
    """Look where the record says, then in the deck that the user named, then in all sets of the library."""
    result = FoundPictures({card.id: card for card in recorded})
    if named:
        # A card that had no picture has none to be confused with.
        for card in named.cards:
            if card.id in result.cards and result.cards[card.id].picture is None and not picture_fault(card.picture):
                result.cards[card.id] = _as_shown_by(result.cards[card.id], card)
    missing = faulty_cards(recorded)
    if not missing:
        return result
    search = _Search(library, named)
    uses = Counter(checksum for card in recorded for checksum in card.checksums)
    shared_checksums = {checksum for checksum, count in uses.items() if count > 1}  # as by cards cut from one sheet
    for card in missing:
        if found := search.same_picture(card):
            result.cards[card.id] = found
        elif found := search.related_picture(card, shared_checksums):
            result.cards[card.id] = found
            result.doubtful.append(card.id)
        else:
            result.cards[card.id] = replace(card, picture=None, crop=None)
            result.lost.append(card.id)
    return result

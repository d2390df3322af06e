"""Finding what is wrong in the library, and taking pictures that were edited there as the cards' own."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from dixit_cards.cards import Card, CardSet, Picture
from dixit_cards.decks.changes import transaction
from dixit_cards.decks.resolver import Resolver, deck_outcomes
from dixit_cards.errors import DixitError
from dixit_cards.library.store import Library, about_copy
from dixit_cards.library.transaction import Transaction
from dixit_cards.pictures.formats import PictureError, faulty_cards, picture_fault

if TYPE_CHECKING:
    from dixit_cards.pictures.preparation import Arrival


@dataclass(frozen=True)
class Problem:
    name: str  # of the set or deck
    message: str
    is_picture: bool = False
    is_edit: bool = False  # the picture's file is there, but has changed


@dataclass
class Acceptance:
    accepted: list[str] = field(default_factory=list)  # ids of cards, and "SET/back"
    converted: dict[str, Path] = field(default_factory=dict)  # those of them that have a new file, with the old one
    unreadable: list[str] = field(default_factory=list)  # a message for each changed file that is no picture


def _picture_problem(card_set: CardSet, what: str, picture: Picture | None, fault: str) -> Problem:
    is_edit = picture is not None and picture.path.is_file()
    return Problem(card_set.name, f"{what}: {fault}", is_picture=True, is_edit=is_edit)


def verify(library: Library) -> Iterator[Problem]:
    for entry in library.stored_sets():
        try:
            card_set = library.load_set(entry)
        except DixitError as error:
            yield Problem(entry.name, str(error))
            continue
        for card, fault in faulty_cards(card_set.cards).items():
            yield _picture_problem(card_set, card.id, card.picture, fault)
        if back_fault := picture_fault(card_set.back):
            yield _picture_problem(card_set, f"the back of {entry.name}", card_set.back, back_fault)
    yield from (Problem(library.name_at(copy), about_copy(copy)) for copy in library.set_file_copies())
    for name, outcome in deck_outcomes(Resolver(library)).items():
        if isinstance(outcome, DixitError):
            yield Problem(name, str(outcome))


class _Accepter:
    def __init__(self, change: Transaction) -> None:
        self._change = change
        self.result = Acceptance()

    def _edit_of(self, label: str, old: Picture) -> "Arrival | None":
        """The edited file as an import would store it. None if it is lost, or is no picture."""
        from dixit_cards.pictures.preparation import prepare  # loads Pillow, which only --accept needs

        if not old.path.is_file():
            return None
        try:
            edit = prepare(old.path.name, old.path, self._change.staging)
        except PictureError as error:
            self.result.unreadable.append(f"{old.path} cannot be accepted: it is {error}.")
            return None
        picture = replace(edit.picture, bleed_mm=old.bleed_mm)
        self.result.accepted.append(label)
        if picture.path.suffix == old.path.suffix and edit.original == picture.sha256:
            # It stays where the user's editor has it open, and loses only its metadata.
            self._change.write_file(old.path, picture.path.read_bytes())
            picture = replace(picture, path=old.path)
        else:
            self.result.converted[label] = old.path
        return replace(edit, picture=picture)

    def _card(self, card: Card) -> Card:
        edit = self._edit_of(card.id, card.picture) if card.picture else None
        if edit is None:
            return card
        # Its original stays the same, so a sync of the unchanged source leaves the edit alone.
        return replace(card, picture=edit.picture, looks=edit.looks, original=card.checksums[0], is_edited=True)

    def with_edits(self, card_set: CardSet) -> CardSet:
        faulty = faulty_cards(card_set.cards)
        cards = tuple(self._card(card) if card in faulty else card for card in card_set.cards)
        back = card_set.back
        if back and picture_fault(back) and (edit := self._edit_of(f"{card_set.name}/back", back)):
            back = edit.picture
        return replace(card_set, cards=cards, back=back)


def accept_edits(library: Library) -> Acceptance:
    with transaction(library, "verify --accept") as change:
        accepter = _Accepter(change)
        for card_set in library.readable_sets():
            change.save_set(accepter.with_edits(card_set))
    return accepter.result

"""--sync: the set is made to match its folder. A file is known first by its bytes, and then by its name."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from dixit_cards.cards import Card, CardSet
from dixit_cards.cutting.found import Skipped, Why
from dixit_cards.importer.update import (
    Numbers,
    Placement,
    SetChange,
    colour_distance,
    restored,
    with_original,
    with_source,
)
from dixit_cards.library.selection import source_path
from dixit_cards.pictures.fingerprints import fingerprint_of
from dixit_cards.pictures.formats import SUFFIXES
from dixit_cards.pictures.preparation import Arrival
from dixit_cards.text import listed, tidy

_CLEARLY_NEARER = 0.7  # unrelated art is about as far from a picture whichever way it lies


@dataclass(frozen=True)
class KnownFile:
    """A source file whose checksum is that of an intact card. It was not decoded."""

    name: str
    original: str


Incoming = Arrival | KnownFile


def _checksums(file: Incoming) -> tuple[str, ...]:
    return (file.original, file.picture.sha256) if isinstance(file, Arrival) else (file.original,)


def _without_ending(name: str) -> str:
    """So that a card keeps its id when it is saved in another format, or with other capitals."""
    lower = tidy(name).casefold()
    return next((lower.removesuffix(suffix) for suffix in SUFFIXES if lower.endswith(suffix)), lower)


def _file_name(name: str) -> str:
    return PurePosixPath(_without_ending(name)).name


def _same_place(one: str, other: str) -> bool:
    """Whether two paths can name one file, seen from folders of which one lies inside the other."""
    pairs = zip(*(reversed(PurePosixPath(_without_ending(path)).parts) for path in (one, other)), strict=False)
    return all(part == other_part for part, other_part in pairs)


class _Pairing:
    """Pairs files with cards, one rule after another. Each rule sees only what the earlier ones left."""

    def __init__(self, cards: Sequence[Card], files: Sequence[Incoming]) -> None:
        self.cards = {card.number: card for card in cards if card.picture}
        self.files = list(files)

    def _take(
        self,
        card_keys: Callable[[Card], Collection[Hashable]],
        file_keys: Callable[[Incoming], Collection[Hashable]],
        also: Callable[[Card, Incoming], bool] = lambda card, file: True,
    ) -> list[tuple[Card, Incoming]]:
        """Pair each file with the first card that shares a key with it."""
        by_key: dict[Hashable, list[Card]] = {}
        for card in self.cards.values():
            for key in card_keys(card):
                by_key.setdefault(key, []).append(card)
        pairs, left = [], []
        for file in self.files:
            sharing = (card for key in file_keys(file) for card in by_key.get(key, ()))
            if found := next((card for card in sharing if card.number in self.cards and also(card, file)), None):
                pairs.append((self.cards.pop(found.number), file))
            else:
                left.append(file)
        self.files = left
        return pairs

    def by_bytes(self) -> list[tuple[Card, Incoming]]:
        """Of two files with a card's bytes, the one with its name comes first."""

        def checksums(card: Card) -> tuple[str, ...]:
            return card.checksums

        named = self._take(checksums, _checksums, lambda card, file: source_path(card) == tidy(file.name))
        return named + self._take(checksums, _checksums)

    def by_name(self) -> list[tuple[Card, Incoming]]:
        """The very same path comes first."""
        exact = self._take(lambda card: [source_path(card)], lambda file: [tidy(file.name)])
        return exact + self._take(
            lambda card: [_file_name(card.source)] if card.source else [],
            lambda file: [_file_name(file.name)],
            lambda card, file: _same_place(source_path(card), file.name),
        )

    def drop_duplicates(self, paired: Sequence[tuple[Card, Incoming]]) -> list[Skipped]:
        """Leave out each file that repeats a paired card or an earlier file."""
        seen = {checksum: file.name for card, file in paired for checksum in (*card.checksums, *_checksums(file))}
        skipped, left = [], []
        for file in self.files:
            if twin := next((seen[checksum] for checksum in _checksums(file) if checksum in seen), None):
                skipped.append(Skipped(file.name, f"an exact duplicate of {twin}"))
            else:
                seen |= dict.fromkeys(_checksums(file), file.name)
                left.append(file)
        self.files = left
        return skipped


def _turns_for(card: Card, arrival: Arrival) -> int:
    """How to turn the new picture of a card that was turned by hand."""
    assert card.picture
    was_wide, is_wide = (picture.width > picture.height for picture in (card.picture, arrival.picture))
    if card.quarter_turns % 2 == 1:
        return card.quarter_turns if was_wide != is_wide else 0
    # Its shape cannot tell whether the new file is upside down too, but a retouched picture still resembles the old.
    old = fingerprint_of(card)
    if old is None:
        return card.quarter_turns
    as_it_lies, when_turned = (colour_distance(old, arrival.fingerprint, turns) for turns in (0, card.quarter_turns))
    return card.quarter_turns if when_turned < _CLEARLY_NEARER * as_it_lies else 0


def _came_from(card: Card, unread: Collection[str]) -> bool:
    """Whether its file, or the PDF or sheet that it was cut from, is there but was not read."""
    path = source_path(card)
    return any(_same_place(name, own) for name in unread for own in (path, path.rpartition("#")[0]) if own and name)


def _keep_unchanged(change: SetChange, pairs: Sequence[tuple[Card, Incoming]], faulty: Collection[Card]) -> None:
    edited = []
    for card, file in pairs:
        assert card.picture
        if card in faulty and card.picture.path.is_file():
            edited.append(card.id)
        elif card in faulty and isinstance(file, Arrival):
            change.placements[card.number] = restored(card, file)
            continue
        change.skipped.append(Skipped(file.name, f"already in the set as {card.id}", Why.KNOWN))
        card = with_source(card, file.name)
        change.relabelled.append(card if file.original in card.checksums else with_original(card, file.original))
    if edited:
        change.warnings.append(
            f"Edited inside the library, and left as they are: {listed(edited, most=5)}. "
            "`dixit verify --accept` keeps the edits, and --update in place of --sync brings back the originals."
        )


def _replace_changed(change: SetChange, pairs: Sequence[tuple[Card, Incoming]]) -> None:
    unturned = []
    for card, file in pairs:
        assert isinstance(file, Arrival)  # every known file is paired by now, or is a duplicate
        turns = _turns_for(card, file) if card.quarter_turns else 0
        change.placements[card.number] = Placement(file, replaces=True, quarter_turns=turns)
        if turns != card.quarter_turns:
            unturned.append(card.id)
    if unturned:
        change.warnings.append(f"No longer turned, but shown as their new files lie: {listed(unturned, most=5)}.")


def _add_new(change: SetChange, card_set: CardSet, pairing: _Pairing) -> None:
    """A file that was in the set before gets its number back, unless another file has that number now."""
    former = {checksum: number for number, checksum in card_set.former}
    taken = {card.number for card in card_set.cards} - set(pairing.cards)
    numbers, returned = Numbers(card_set), []
    for file in pairing.files:
        assert isinstance(file, Arrival)
        own = next((former[checksum] for checksum in _checksums(file) if checksum in former), None)
        number = numbers.take() if own is None or own in taken else own
        taken.add(number)
        replaces = pairing.cards.pop(number, None) is not None
        change.placements[number] = Placement(file, replaces)
        if number == own and not replaces:
            returned.append(file.name)
    if returned:
        change.warnings.append(
            f"Removed before, and back under their old numbers but without tags or crops: {listed(returned, most=5)}. "
            "To keep a card out, take its file out of the folder."
        )


def sync(card_set: CardSet, files: Sequence[Incoming], faulty: Collection[Card], unread: Collection[str]) -> SetChange:
    """`faulty` cards have lost or changed pictures. A card is kept if its file is among the `unread`."""
    change, pairing = SetChange(), _Pairing(card_set.cards, files)
    unchanged = pairing.by_bytes()
    _keep_unchanged(change, unchanged, faulty)
    change.skipped += pairing.drop_duplicates(unchanged)
    _replace_changed(change, pairing.by_name())
    _add_new(change, card_set, pairing)
    change.removed = [card for card in pairing.cards.values() if not _came_from(card, unread)]
    if not unchanged and card_set.pictured > 1:
        change.warnings.append(f"No picture of {card_set.name} is in this source. Is it the right one?")
    return change

"""--sync: the set is made to match its folder. `sync` lists the rules that pair files with cards, in their order."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TypeVar

from dixit_cards.cards import Card, CardSet
from dixit_cards.cutting.found import Skipped, Why
from dixit_cards.importer.update import Numbers, Placement, SetChange, restored, with_original, with_source
from dixit_cards.library.identity import CardIndex, KnownArt, is_mostly_as_it_was, is_saved_again
from dixit_cards.library.selection import source_path
from dixit_cards.pictures.formats import SUFFIXES
from dixit_cards.pictures.preparation import Arrival
from dixit_cards.text import listed, tidy

_EDITED = (
    "Edited inside the library, and left as they are: {}. "
    "`dixit verify --accept` keeps the edits, and --update in place of --sync brings back the originals."
)
_RESAVED = "Saved again, but left with the edits that you accepted: {}. To take a file instead: --update --as CARD"
_UNTURNED = "No longer turned, but shown as their new files lie: {}."
_RETURNED = "Removed before, and back again: {}. To keep a card out, take its file out of the folder."


@dataclass(frozen=True)
class KnownFile:
    """A source file whose checksum is that of an intact card. It was not decoded."""

    name: str
    original: str

    @property
    def checksums(self) -> tuple[str, ...]:
        return (self.original,)


Incoming = Arrival | KnownFile
_File = TypeVar("_File", bound=Incoming)


def _plain_path(name: str) -> PurePosixPath:
    """Without its ending, so that a card keeps its id when it is saved in another format, or with other capitals."""
    lower = tidy(name).casefold()
    return PurePosixPath(next((lower.removesuffix(suffix) for suffix in SUFFIXES if lower.endswith(suffix)), lower))


def _same_place(one: str, other: str) -> bool:
    """Whether two paths can name one file, seen from folders of which one lies inside the other."""
    pairs = zip(*(reversed(_plain_path(path).parts) for path in (one, other)), strict=False)
    return bool(one and other) and all(part == other_part for part, other_part in pairs)


def _by_name(cards: Iterable[Card]) -> Callable[[Incoming], list[Card]]:
    """Finds the cards whose file had a file's name."""
    named = defaultdict(list)
    for card in cards:
        named[_plain_path(source_path(card)).name].append(card)
    return lambda file: [
        card for card in named[_plain_path(file.name).name] if _same_place(source_path(card), file.name)
    ]


def _came_from(card: Card, unread: Collection[str]) -> bool:
    """Whether its file, its folder, or the PDF or sheet that it was cut from, is there but was not read."""
    path = source_path(card)
    return any(
        _same_place(name, path) or _same_place(name, path.rpartition("#")[0]) or path.startswith(f"{tidy(name)}/")
        for name in unread
    )


def _old_copies(cards: Sequence[Card], files: Sequence[Incoming], index: CardIndex) -> dict[str, Card]:
    """The files that hold a card's old picture beside its redrawn file, as `fox 2.jpg` beside `fox.jpg`.

    Sync services and people leave such copies, and each names them in its own way.
    """
    redrawn = {tidy(file.name) for file in files if not index.showing(file.checksums)}
    paths = set(map(source_path, cards))
    copies = {}
    for file in (file for file in files if tidy(file.name) not in paths):
        now = [card for card in index.showing(file.checksums) if source_path(card) in redrawn]
        once = [card for card in index.once_showing(file.checksums) if card in cards]
        for card in (*now, *once):
            start, own, rest = str(_plain_path(file.name)).partition(str(_plain_path(source_path(card))))
            is_beside_it = any(tidy(other.name) == source_path(card) for other in files)
            if own and rest and not start and not rest[0].isalnum() and is_beside_it:
                copies[file.name] = card
    return copies


def _take(
    free: dict[int, Card], files: list[_File], rule: Callable[[_File], Iterable[Card]]
) -> list[tuple[Card, _File]]:
    """Pair each file with the first free card that the rule gives, and take both out. Its very name comes first."""
    pairs, waiting = [], [(file, list(rule(file))) for file in files]
    for needs_name in (True, False):
        left = []
        for file, found in waiting:
            fitting = (card for card in found if not needs_name or source_path(card) == tidy(file.name))
            if card := next((card for card in fitting if card.number in free), None):
                pairs.append((free.pop(card.number), file))
            else:
                left.append((file, found))
        waiting = left
    files[:] = [file for file, _ in waiting]
    return pairs


def _distinct(files: Sequence[Incoming], paired: Sequence[tuple[Card, Incoming]], change: SetChange) -> list[Arrival]:
    """The files that repeat neither a paired card nor an earlier file."""
    seen = {checksum: file.name for card, file in paired for checksum in (*card.checksums, *file.checksums)}
    distinct = []
    for file in files:
        if twin := next((seen[checksum] for checksum in file.checksums if checksum in seen), None):
            change.skipped.append(Skipped(file.name, f"an exact duplicate of {twin}"))
        else:
            assert isinstance(file, Arrival)  # a known file is paired by now, or is a duplicate
            seen |= dict.fromkeys(file.checksums, file.name)
            distinct.append(file)
    return distinct


def _keep(change: SetChange, card: Card, file: Incoming, faulty: Collection[Card]) -> None:
    assert card.picture
    if card in faulty and not card.picture.path.is_file() and isinstance(file, Arrival):
        change.placements[card.number] = restored(card, file)
        return
    change.skipped.append(Skipped(file.name, f"already in the set as {card.id}", Why.KNOWN))
    card = with_source(card, file.name)
    change.relabelled.append(card if set(file.checksums) & set(card.checksums) else with_original(card, file.original))


def _warn(change: SetChange, warning: str, cards: Sequence[Card]) -> None:
    if cards:
        change.warnings.append(warning.format(listed((card.id for card in cards), most=5)))


def sync(card_set: CardSet, files: Sequence[Incoming], faulty: Collection[Card], unread: Collection[str]) -> SetChange:
    """`faulty` cards have lost or changed pictures. A card is kept if its file is among the `unread`."""
    cards, gone = [card for card in card_set.cards if card.picture], set(card_set.removed)
    index, art = CardIndex(cards, [card_set]), KnownArt(cards)
    named, once_named = _by_name(cards), _by_name(reversed(card_set.removed))
    copies, names = _old_copies(cards, files, index), {tidy(file.name) for file in files}
    change = SetChange(skipped=[Skipped(name, f"an old copy of {card.source}") for name, card in copies.items()])
    free, files = {card.number: card for card in (*cards, *gone)}, [file for file in files if file.name not in copies]

    def unpaired() -> list[Card]:
        return [card for card in cards if card.number in free]

    def saved_again(file: Arrival) -> list[Card]:
        return [card for card in named(file) if card.is_edited and is_saved_again(card, file.fingerprint)]

    def back_with_changes(file: Arrival) -> list[Card]:
        return [card for card in once_named(file) if is_mostly_as_it_was(card, file.fingerprint)]

    unchanged = _take(free, files, lambda file: index.showing(file.checksums))
    new = _distinct(files, unchanged, change)
    for card in unpaired():
        if source_path(card) not in names and _came_from(card, unread):
            del free[card.number]
    returned = _take(free, new, lambda file: [card for card in index.once_showing(file.checksums) if card in gone])
    resaved = _take(free, new, saved_again)
    art.prints(unpaired() if new else [])  # all at once, on every core
    changed = _take(free, new, lambda file: [card for card in named(file) if art.resembles(card, file.fingerprint)])
    changed += _take(free, new, lambda file: art.retouched(file.fingerprint, unpaired()))
    redrawn = _take(free, new, named)
    changed += _take(free, new, lambda file: index.once_showing(file.checksums))
    changed += _take(free, new, lambda file: art.rescanned(file.fingerprint)) if unpaired() else []
    returned += _take(free, new, back_with_changes)

    for card, kept in (*unchanged, *resaved):
        _keep(change, card, kept, faulty)
    placed, numbers = change.placements, Numbers(card_set)
    for card, file in (*changed, *redrawn):
        turns = art.turns_for(card, file.picture, file.fingerprint)
        placed[card.number] = Placement(file, replaces=True, quarter_turns=turns)
    placed |= {card.number: restored(card, file, has_returned=True) for card, file in returned}
    placed |= {numbers.take(): Placement(file) for file in new}
    change.removed, change.redrawn = unpaired(), [card for card, _ in redrawn]

    unturned = [card for card, _ in (*changed, *redrawn) if placed[card.number].quarter_turns != card.quarter_turns]
    _warn(change, _EDITED, [card for card, _ in unchanged if card in faulty and card.number not in placed])
    _warn(change, _RESAVED, [card for card, _ in resaved if card.number not in placed])
    _warn(change, _UNTURNED, unturned)
    _warn(change, _RETURNED, [card for card, _ in returned])
    return change

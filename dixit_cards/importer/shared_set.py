"""One set of a share file, taken into a set of the library. Its pictures go through the `sync` that a folder gets.

Each card remembers how it was sent. What differs from that is the receiver's own work, and stays.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from dixit_cards.cards import PUBLIC_WORDS, Card, CardSet, Picture, Sent, card_id
from dixit_cards.importer.sync import Incoming, KnownFile, sync
from dixit_cards.importer.update import Placement, SetChange, applied
from dixit_cards.library.identity import CardIndex
from dixit_cards.maintenance.edits import turned_picture
from dixit_cards.pictures.crops import turned_crop
from dixit_cards.pictures.preparation import Arrival


@dataclass(frozen=True)
class Delivery:
    """What a share file brings of one set."""

    card_set: CardSet
    used: Sequence[Card]  # the cards of the deck. The others are withheld
    deck: str  # its name in the file
    is_sync: bool
    prepare: Callable[[Mapping[str, Picture]], dict[str, Arrival]]  # checks and stages pictures, by any names
    staging: Path

    @property
    def pictured(self) -> list[Card]:
        return [card for card in self.used if card.picture]


@dataclass(frozen=True)
class Home:
    """The set in which a delivery ends up."""

    card_set: CardSet  # as it will be stored
    numbers: dict[int, int]  # of each card that the deck uses: its number in the share file, and its number here
    added: list[Card] = field(default_factory=list)
    replaced: list[Card] = field(default_factory=list)
    removed: list[Card] = field(default_factory=list)
    updated: list[Card] = field(default_factory=list)  # the file has other tags, words or crops. Only a sync takes them
    has_new_back: bool = False
    is_all_new: bool = False  # the file has no picture in common with the set, so it may be somebody else's


def _file_name(card: Card) -> str:
    """For `sync`, a card's file is called after its number at the sender's, which outlasts the name of its source."""
    return str(card.sent.card.number if card.sent else card.number)


def _followed(own: CardSet, delivery: Delivery) -> list[Card]:
    """The cards that a file may replace or remove, as `sync` is to see them. All others are the receiver's own."""
    sources = {card.number: card.source for card in delivery.pictured}
    # The sender's own set remembers no delivery, nor does one that an earlier release received.
    goes_by_source = own.origin is not None or not any(card.sent for card in own.cards)

    def is_followed(card: Card) -> bool:
        if card.sent and card.sent.checksum:
            return delivery.deck in card.sent.decks or card.sent.card.number in sources
        return goes_by_source and card.source is not None and sources.get(card.number) == card.source

    return [
        replace(card, source=_file_name(card), source_folder="", original=card.sent.checksum if card.sent else "")
        for card in (*own.cards, *own.removed)
        if card.picture and is_followed(card)
    ]


def _has_own_crop(card: Card) -> bool:
    return card.crop != turned_crop(card.sent.card.crop if card.sent else None, card.quarter_turns)


def held_numbers(cards: Sequence[Card], sent: Sequence[Card]) -> dict[int, int]:
    """For each sent card whose picture is among `cards`, the number of the card that has it."""
    index, held = CardIndex(cards), dict[int, int]()
    for theirs in sent:
        free = [card.number for card in index.showing(theirs.checksums) if card.number not in held]
        if free:
            held[theirs.number if theirs.number in free else free[0]] = theirs.number
    return {theirs: mine for mine, theirs in held.items()}


def _place_pictures(own: CardSet, delivery: Delivery) -> tuple[SetChange, dict[int, int], set[int]]:
    """The change, the number here of each picture in the file, and the numbers of the cards that follow the file."""
    cards, removed = ({card.number: card for card in some} for some in (own.cards, own.removed))
    followed = {card.number: card for card in _followed(own, delivery)}
    # A whole picture gives way to a part of it only in a sync, and not if the receiver made or cropped it.
    follows_file = set(followed) if delivery.is_sync and own.origin is None else set()
    kept = (card for number, card in cards.items() if number not in follows_file or _has_own_crop(card))
    numbers = held_numbers([followed.get(card.number, card) for card in kept], delivery.pictured)
    for number in numbers.values():
        followed.pop(number, None)

    present = tuple(card for card in followed.values() if card.number in cards)
    lost = {card for card in present if card.picture and not card.picture.path.is_file()}
    intact = CardIndex(card for card in present if card not in lost)
    rest = {str(card.number): card.picture for card in delivery.used if card.picture and card.number not in numbers}
    arrivals = delivery.prepare({name: one for name, one in rest.items() if not intact.showing([one.sha256])})
    files: list[Incoming] = [arrivals.get(name) or KnownFile(name, one.sha256) for name, one in rest.items()]
    gone = tuple(card for card in followed.values() if card.number in removed)
    synced = sync(replace(own, cards=present, removed=gone), files, lost, unread=())

    placements = {number: one for number, one in synced.placements.items() if number in followed}
    numbers |= {int(one.arrival.name): number for number, one in placements.items()}
    numbers |= {int(card.source): card.number for card in synced.relabelled if card.source}
    # A new picture has the number that it has in the file, unless the receiver has given that to a card of their own.
    new = [name for name in rest if int(name) not in numbers]
    arrivals |= delivery.prepare({name: rest[name] for name in new if name not in arrivals})
    slots = [*(card for card in own.cards if card.picture is None), *(card for card in own.removed if card.sent)]
    waiting = {_file_name(card): card.number for card in slots if card.number not in placements}
    unused = count(max(own.last_number, delivery.card_set.last_number) + 1)
    for name in new:
        is_taken = int(name) in cards or int(name) in removed
        numbers[int(name)] = waiting.get(name) or (next(unused) if is_taken else int(name))
        placements[numbers[int(name)]] = Placement(arrivals[name])
    change = SetChange(placements, removed=[cards[card.number] for card in synced.removed])
    return change, numbers, {*follows_file, *followed, *placements}


def _with_details(mine: Card, theirs: Card, has_their_picture: bool) -> Card:
    """With the file's tags, words and crop, wherever the receiver has not changed them since the last file."""
    last = mine.sent.card if mine.sent else Card(theirs.id)
    kept = (tag for tag in mine.tags if tag in theirs.tags or tag not in last.tags)
    tags = tuple(dict.fromkeys([*kept, *(tag for tag in theirs.tags if tag not in last.tags)]))
    words = {key: (theirs if mine.words[key] == last.words[key] else mine).words[key] for key in PUBLIC_WORDS}
    takes_crop = has_their_picture and not _has_own_crop(mine)
    crop = turned_crop(theirs.crop, mine.quarter_turns) if takes_crop else mine.crop
    return replace(mine, tags=tags, crop=crop, title=words["title"], artist=words["artist"])


def _remembering(mine: Card, theirs: Card, deck: str) -> Card:
    details = Card(theirs.id, tags=theirs.tags, crop=theirs.crop, title=theirs.title, artist=theirs.artist)
    decks = tuple(dict.fromkeys([*(mine.sent.decks if mine.sent else ()), deck]))
    return replace(mine, sent=Sent(details, theirs.picture.sha256 if theirs.picture else "", decks))


def _with_slots(own: CardSet, delivery: Delivery, numbers: Mapping[int, int]) -> list[Card]:
    """The cards of the set, and one without a picture for each further number that the file has."""
    cards, used = {card.number: card for card in own.cards}, {card.number for card in delivery.used}
    removed, withholds = {card.number for card in own.removed}, bool(delivery.pictured)
    for number in (card.number for card in delivery.card_set.cards if card.number not in numbers):
        if number in used or (number not in removed and own.origin is None):
            card = cards.setdefault(number, Card(card_id(own.name, number)))
            if withholds and number not in used and card.picture is None and card.sent is None:
                cards[number] = replace(card, sent=Sent(Card(card_id(delivery.card_set.name, number))))
    return list(cards.values())


def _with_back(own: CardSet, delivery: Delivery) -> CardSet:
    back = delivery.card_set.back
    may_replace = delivery.is_sync and own.origin is None
    if back is None or (own.back and (own.back.sha256 == back.sha256 or not may_replace)):
        return own
    picture = delivery.prepare({"back": back})["back"].picture
    return replace(own, back=replace(picture, has_rim=back.has_rim, bleed_mm=back.bleed_mm))


def taken_in(own: CardSet, delivery: Delivery, spared: Collection[str] = ()) -> Home:
    """The cards whose ids are `spared` stay in the set, even if the file no longer has them."""
    change, numbers, followed = _place_pictures(own, delivery)
    cards = {card.number: card for card in _with_slots(own, delivery, numbers)}
    dropped, change.removed = change.removed, []
    for card in (card for card in dropped if card.sent):
        assert card.sent
        other_decks = tuple(deck for deck in card.sent.decks if deck != delivery.deck)
        if other_decks or card.id in spared:
            cards[card.number] = replace(card, sent=replace(card.sent, decks=other_decks or card.sent.decks))
        else:
            change.removed.append(card)
    last_number = max(own.last_number, delivery.card_set.last_number, *change.placements)
    after = applied(replace(own, cards=tuple(cards.values()), last_number=last_number), change)

    cards, known, updated = {card.number: card for card in after.cards}, {card.number for card in own.cards}, []
    for theirs in delivery.used:
        number = numbers.setdefault(theirs.number, theirs.number)
        mine, placed = cards[number], change.placements.get(number)
        if mine.picture and theirs.picture and (placed or mine.picture.sha256 == theirs.picture.sha256):
            picture = replace(mine.picture, has_rim=theirs.picture.has_rim, bleed_mm=theirs.picture.bleed_mm)
            mine = replace(mine, picture=picture)
        if placed and mine.picture:
            picture = (
                turned_picture(mine.picture, turns, delivery.staging)
                if (turns := placed.quarter_turns)
                else mine.picture
            )
            mine = replace(mine, picture=picture, source=theirs.source, original=theirs.original or mine.original)
        has_their_picture = number in followed or bool(theirs.picture and theirs.picture.sha256 in mine.checksums)
        merged = _with_details(mine, theirs, has_their_picture)
        is_new = placed is not None or number not in known
        if not is_new and merged != cards[number]:
            updated.append(merged)
        if is_new or delivery.is_sync:
            has_details = theirs != Card(theirs.id)
            is_remembered = number in followed or (theirs.picture is None and (has_details or mine.sent))
            cards[number] = _remembering(merged, theirs, delivery.deck) if is_remembered else merged
        elif mine.sent and delivery.deck not in mine.sent.decks:
            cards[number] = replace(mine, sent=replace(mine.sent, decks=(*mine.sent.decks, delivery.deck)))
    after = _with_back(replace(after, cards=tuple(cards.values())), delivery)
    placed_cards = {cards[number]: one for number, one in sorted(change.placements.items())}
    return Home(
        after,
        numbers,
        added=[card for card, one in placed_cards.items() if not one.replaces],
        replaced=[card for card, one in placed_cards.items() if one.replaces],
        removed=change.removed,
        updated=updated,
        has_new_back=after.back != own.back,
        is_all_new=not held_numbers(own.cards, delivery.pictured),
    )

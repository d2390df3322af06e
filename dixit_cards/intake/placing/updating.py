"""Deciding what each arriving picture is to a set: a new card, a better scan, or nothing new."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from dixit_cards.cards import Card, CardSet, Picture, card_id
from dixit_cards.errors import DixitError
from dixit_cards.intake.found import Skipped, Why
from dixit_cards.intake.preparing import Arrival
from dixit_cards.library.catalogue import CARDS_PER_BOX, CATALOGUE
from dixit_cards.library.editing import former_pictures
from dixit_cards.pictures.matching.likeness import Fingerprint


@dataclass(frozen=True)
class Placement:
    number: int
    arrival: Arrival
    replaces: bool = False
    quarter_turns: int = 0  # that make it lie as the picture that it replaces


@dataclass
class Plan:
    placements: dict[int, Placement] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)


def _pixels(picture: Picture) -> int:
    return picture.width * picture.height


def _is_better(arrival: Arrival, card: Card, turns: int, rival: Placement | None) -> bool:
    """More pixels; or the card's own file scanned again at the same size, and not squeezed harder."""
    old = rival.arrival.picture if rival else card.picture
    assert old
    if _pixels(arrival.picture) > _pixels(old):
        return True
    again = not (rival or turns) and card.source == arrival.source and _pixels(arrival.picture) >= 0.95 * _pixels(old)
    return again and arrival.file_bytes >= 0.8 * old.path.stat().st_size


def plan_one(card_set: CardSet, arrivals: Sequence[Arrival], number: int) -> Plan:
    """The user says which card the picture is: any that the set has or had, or that its box has."""
    if number > (most := max(card_set.last_number, CARDS_PER_BOX * (card_set.name in CATALOGUE))):
        raise DixitError(f"{card_set.name} has no card {number}; its last is {most}. Leave --as out to add a card.")
    if len(arrivals) != 1:
        raise DixitError(f"--as gives one card a picture, but {len(arrivals)} were found. Name one file.")
    replaces = any(card.number == number and card.picture for card in card_set.cards)
    return Plan({number: Placement(number, arrivals[0], replaces)})


def _matcher(known: Mapping[Card, Fingerprint]) -> Callable[[Fingerprint], tuple[Card, int] | None]:
    if not known:
        return lambda _: None
    from dixit_cards.pictures.matching.rescans import KnownCards

    return KnownCards(known).match


def plan(card_set: CardSet, arrivals: Sequence[Arrival], known: Mapping[Card, Fingerprint]) -> Plan:
    """`known` holds the cards whose pictures are intact. New pictures go to cards that have none, then to new ids."""
    result, matching = Plan(), _matcher(known)
    held = {card.picture.sha256: card for card in card_set.cards if card.picture}
    former = {digest: number for number, digest in card_set.former}
    seen: dict[str, str] = {}
    vacant = [card.number for card in reversed(card_set.cards) if card.picture is None]
    last_number = card_set.last_number
    for arrival in arrivals:
        digest = arrival.picture.sha256
        if digest in seen:
            result.skipped.append(Skipped(arrival.name, f"an exact duplicate of {seen[digest]}"))
            continue
        seen[digest] = arrival.name
        if (same := held.get(digest)) and same in known:
            result.skipped.append(Skipped(arrival.name, f"already in the set as {same.id}", Why.KNOWN))
        elif same:  # its file was lost or changed
            result.placements[same.number] = Placement(same.number, arrival, replaces=True)
        elif digest in former:
            result.skipped.append(Skipped(arrival.name, f"removed or replaced; --as {former[digest]} brings it back"))
        elif match := matching(arrival.fingerprint):
            card, turns = match
            if _is_better(arrival, card, turns, result.placements.get(card.number)):
                result.placements[card.number] = Placement(card.number, arrival, True, turns)
            else:
                reason = f"no better than the picture of {card.id}; --as {card.number} takes it anyway"
                result.skipped.append(Skipped(arrival.name, reason))
        else:
            number = vacant.pop() if vacant else (last_number := last_number + 1)
            result.placements[number] = Placement(number, arrival)
    return result


def applied(card_set: CardSet, placements: Mapping[int, Placement]) -> CardSet:
    cards = {card.number: card for card in card_set.cards}
    last_number = max([card_set.last_number, *placements])
    for number in (*placements, *range(card_set.last_number + 1, last_number)):
        cards.setdefault(number, Card(card_id(card_set.name, number)))
    former = former_pictures(card_set, [cards[number] for number in placements])
    for number, placement in placements.items():
        arrival = placement.arrival
        cards[number] = replace(cards[number], picture=arrival.picture, source=arrival.source, looks=arrival.looks)
    return replace(card_set, cards=tuple(cards[n] for n in sorted(cards)), last_number=last_number, former=former)

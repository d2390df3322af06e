"""Deciding what each arriving picture is to a set: a new card, a better scan, or nothing new."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from dixit_cards.errors import DixitError
from dixit_cards.intake.found import Skipped, Why
from dixit_cards.intake.likeness import SURE_PEAK, Fingerprint
from dixit_cards.intake.preparing import Arrival
from dixit_cards.library.cards import Card, CardSet, Picture
from dixit_cards.text import ranges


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


def _known_card(arrival: Arrival, known: Mapping[Card, Fingerprint]) -> tuple[Card, int] | None:
    """The card that shows this art, and the turns that the picture needs. A wrong match would move an id."""
    ways = [arrival.fingerprint.turned(turns) for turns in range(4)]
    alike = [
        (card.source != arrival.source, way.difference(fingerprint), card.number, turns, card)
        for card, fingerprint in known.items()
        for turns, way in enumerate(ways)
        if way.looks_like(fingerprint, SURE_PEAK)
    ]
    if alike:
        *_, turns, card = min(alike)
        return card, turns
    namesakes = ((card, turns) for card in known if card.source == arrival.source for turns in range(4))
    return next(((card, turns) for card, turns in namesakes if ways[turns].may_be_rescan_of(known[card])), None)


def plan_one(card_set: CardSet, arrivals: Sequence[Arrival], number: int) -> Plan:
    """The user says which card the picture is."""
    card = next((card for card in card_set.cards if card.number == number), None)
    if card is None:
        numbers = ranges(card.number for card in card_set.cards)
        raise DixitError(f"{card_set.name} has no card {number}. Its numbers are {numbers}.")
    if len(arrivals) != 1:
        raise DixitError(f"--as gives one card a picture, but {len(arrivals)} were found. Name one file.")
    return Plan({number: Placement(number, arrivals[0], replaces=card.picture is not None)})


def plan(card_set: CardSet, arrivals: Sequence[Arrival], known: Mapping[Card, Fingerprint]) -> Plan:
    """`known` holds the cards whose pictures are intact. New pictures go to cards that have none, then to new ids."""
    result = Plan()
    pictured = [(card, card.picture) for card in card_set.cards if card.picture]
    held = {picture.sha256: card for card, picture in pictured}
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
        elif known and (match := _known_card(arrival, known)):
            card, turns = match
            rival = result.placements[card.number].arrival.picture if card.number in result.placements else card.picture
            assert rival
            retouched = card.source == arrival.source and not turns and card.number not in result.placements
            if _pixels(arrival.picture) > _pixels(rival) or (retouched and _pixels(arrival.picture) == _pixels(rival)):
                result.placements[card.number] = Placement(card.number, arrival, True, turns)
            else:
                result.skipped.append(Skipped(arrival.name, f"looks like {card.id}, and has no more pixels"))
        else:
            number = vacant.pop() if vacant else (last_number := last_number + 1)
            result.placements[number] = Placement(number, arrival)
    return result


def applied(card_set: CardSet, placements: Mapping[int, Placement]) -> CardSet:
    cards = {card.number: card for card in card_set.cards}
    for number, placement in placements.items():
        arrival = placement.arrival
        card = cards.get(number) or Card(card_set.name, number)
        cards[number] = replace(card, picture=arrival.picture, source=arrival.source, looks=arrival.looks)
    return replace(card_set, cards=tuple(cards.values()), last_number=max([card_set.last_number, *cards]))

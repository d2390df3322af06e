"""Every way in which a seat changes hands: what players do with their own, and what the host does with any."""

from dixit_cards.game.state import Handover, bot_names, player_name
from dixit_cards.tables.language import translatable
from dixit_cards.tables.phones.room import Room
from dixit_cards.tables.phones.seats import Seat
from dixit_cards.tables.phones.sentences import TABLE_IS_FULL, RoomRefusal
from dixit_cards.tables.players import COLOURS
from dixit_cards.text import caseless, quoted, tidy
from dixit_cards.web import same_secret

_SHORTEST_NONCE = 16
_NOT_WITH_THIS_SEAT = translatable("That cannot be done with this seat.")


def is_full(room: Room) -> bool:
    """The bots do not count, since they give way to people."""
    people = [seat for seat in room.seating.everybody if not seat.is_spare_bot]
    return len(people) >= room.most_players


def _refuse_if_full(room: Room) -> None:
    if is_full(room):
        raise RoomRefusal(TABLE_IS_FULL, rules=room.rules.name, most=room.most_players)


def _named(seats: list[Seat], name: str) -> Seat:
    for seat in seats:
        if seat.name == name:
            return seat
    raise RoomRefusal(translatable("{name} has no seat."), name=quoted(name))


def _new_name(room: Room, typed: str, token: str | None) -> str:
    return player_name(typed, [seat.name for seat in room.seating.everybody if seat.token != token])


def _new_colour(room: Room, wanted: object) -> str:
    choices = room.seating.colours_on_offer or list(COLOURS)
    return wanted if isinstance(wanted, str) and wanted in choices else choices[0]


def place_of(room: Room, token: str | None) -> Seat | None:
    """A phone's seat, its place among the latecomers, or its claim."""
    return next((seat for seat in (*room.seating.everybody, *room.claims) if same_secret(token, seat.token)), None)


def join(room: Room, typed: str, colour: object, nonce: str) -> str:
    """Returns the seat's token. It follows from the phone's nonce, so a join that is sent twice makes one seat.

    A player's name claims their seat. During a game, a new name waits as a latecomer.
    """
    if len(nonce) < _SHORTEST_NONCE:
        raise RoomRefusal(translatable("Reload the page, and join again."))
    seating = room.seating
    token = seating.signed("seat", nonce)
    if place_of(room, token):
        return token
    people = {caseless(seat.name): seat for seat in seating.everybody if not seat.is_spare_bot}
    namesake = people.get(caseless(tidy(typed)))
    if namesake and namesake.is_open:
        namesake.token = token
    elif namesake:
        others = [claim for claim in room.claims if claim.name != namesake.name]
        room.claims = [*others, Seat(namesake.name, namesake.colour, token)]
    else:
        _refuse_if_full(room)
        newcomer = Seat(_new_name(room, typed, token), _new_colour(room, colour), token)
        if room.match:
            seating.latecomers.append(newcomer)
        else:
            seating.add_person(newcomer, room.most_players)
    room.seats_changed()
    return token


def edit(room: Room, own: Seat, typed: str, colour: object) -> None:
    """Mend one's name and colour, at any time."""
    if own in room.claims:
        raise RoomRefusal(_NOT_WITH_THIS_SEAT)
    name = _new_name(room, typed, own.token)
    if room.match and own in room.seats and name != own.name:
        room.match.rename(own.name, name)
    own.name = name
    if isinstance(colour, str) and colour in room.seating.colours_on_offer:
        if own in room.seats:
            room.seating.give_colour(own, colour)
        else:
            own.colour = colour
    room.seats_changed()


def leave(room: Room, own: Seat) -> None:
    """Leave the lobby or the latecomers, or drop a claim."""
    if own in room.seats:
        room.lobby()
    for places in (room.seats, room.seating.latecomers, room.claims):
        if own in places:
            places.remove(own)
    room.seats_changed()


def grant_claim(room: Room, name: str) -> None:
    """Move a seat to the phone that claims it. The phone that had it can claim it in turn."""
    claim, seat = _named(room.claims, name), _named(room.seating.everybody, name)
    room.claims.remove(claim)
    seat.token, seat.bot = claim.token, False
    room.seats_changed()


def refuse_claim(room: Room, name: str) -> None:
    leave(room, _named(room.claims, name))


def seat_latecomer(room: Room, name: str, seat_name: str, is_sure: bool = False) -> None:
    """A person's seat is given away only if the host `is_sure`."""
    latecomer, seat = _named(room.seating.latecomers, name), _named(room.seats, seat_name)
    if not (seat.is_spare_bot or is_sure):
        raise RoomRefusal(_NOT_WITH_THIS_SEAT)
    room.running().play(Handover(seat.name, latecomer.name))
    room.seating.hand_over(seat, latecomer)
    room.seats_changed()


def add_bot(room: Room) -> None:
    room.lobby()
    if len(room.seats) >= room.most_players:
        raise RoomRefusal(TABLE_IS_FULL, rules=room.rules.name, most=room.most_players)
    room.seating.add_bot(bot_names(1, [seat.name for seat in room.seats])[0])
    room.seats_changed()


def remove(room: Room, name: str) -> None:
    leave(room, _named(room.seating.everybody, name))


def move_up(room: Room, name: str) -> None:
    room.lobby()
    place = room.seats.index(_named(room.seats, name))
    room.seats.insert(max(0, place - 1), room.seats.pop(place))
    room.seats_changed()


def hand_to_bot(room: Room, name: str) -> None:
    room.running()
    seat = _named(room.seats, name)
    if seat.is_open:
        seat.token = room.seating.signed("absent", name)  # no phone has it, but the seat stays a person's
    seat.bot = True
    room.seats_changed()


def hand_to_person(room: Room, name: str) -> None:
    seat = _named(room.seats, name)
    if seat.token is None:
        raise RoomRefusal(_NOT_WITH_THIS_SEAT)
    seat.bot = False
    room.seats_changed()

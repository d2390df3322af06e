"""Every way in which a seat changes hands: what players do with their own, and what the host does with any."""

from dataclasses import replace

from dixit_cards.game.state import bot_names, player_name
from dixit_cards.tables.language import translatable
from dixit_cards.tables.phones.room import Room
from dixit_cards.tables.phones.seats import Seat
from dixit_cards.tables.phones.sentences import TABLE_IS_FULL, RoomRefusal
from dixit_cards.tables.players import COLOURS
from dixit_cards.text import caseless, quoted

_SHORTEST_NONCE = 16
_NOT_WITH_THIS_SEAT = translatable("That cannot be done with this seat.")


def is_full(room: Room) -> bool:
    """The bots do not count, since they give way to people."""
    people = [seat for seat in room.seating.everybody if seat.token or not seat.bot]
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
    """A name stays reserved for its player while their seat can still be given back."""
    formers = [seat.former for seat in room.seats if seat.former]
    return player_name(typed, [seat.name for seat in (*room.seating.everybody, *formers) if seat.token != token])


def _new_colour(room: Room, wanted: object) -> str:
    choices = room.seating.colours_on_offer or list(COLOURS)
    return wanted if isinstance(wanted, str) and wanted in choices else choices[0]


def join(room: Room, typed: str, colour: object, nonce: str, may_wait: bool) -> str:
    """Returns the seat's token. It follows from the phone's nonce, so a join that is sent twice makes one seat.

    The name of an open seat takes that seat. During a game, a new name waits as a latecomer if it `may_wait`.
    """
    if len(nonce) < _SHORTEST_NONCE:
        raise RoomRefusal(translatable("Reload the page, and join again."))
    seating = room.seating
    token = seating.signed("seat", nonce)
    if seating.seat_of(token):
        return token
    open_seat = next((seat for seat in room.seats if seat.open and caseless(seat.name) == caseless(typed)), None)
    if open_seat:
        _occupy(room, open_seat, replace(open_seat, token=token))
    elif seating.latecomer_of(token):
        return token
    elif room.match and not may_wait:
        raise RoomRefusal(translatable("The game has begun. The host can free a seat for you."))
    else:
        _refuse_if_full(room)
        newcomer = Seat(_new_name(room, typed, token), _new_colour(room, colour), token)
        if room.match:
            seating.latecomers.append(newcomer)
        else:
            seating.add_person(newcomer, room.most_players)
    room.seats_changed()
    return token


def _rename(room: Room, seat: Seat, name: str) -> None:
    if name != seat.name:
        room.running().rename(seat.name, name)
        seat.name = name


def _occupy(room: Room, seat: Seat, person: Seat) -> None:
    """Put a person in a seat of the running game, with its hand and its score."""
    before = replace(seat, former=None)
    _rename(room, seat, person.name)
    if not (seat.open and seat.former):
        seat.former = before
    seat.token, seat.bot, seat.open = person.token, False, False
    room.seating.give_colour(seat, person.colour)
    room.seating.latecomers = [other for other in room.seating.latecomers if other.token != person.token]


def _restore(room: Room, seat: Seat) -> None:
    """Make a seat what it was before it was freed or taken. Who took it under their own name is a latecomer again."""
    former, holder = seat.former, replace(seat, bot=False, former=None)
    if former is None:
        raise RoomRefusal(_NOT_WITH_THIS_SEAT)
    _rename(room, seat, former.name)
    seating = room.seating
    sits_elsewhere = former.token != seat.token and seating.seat_of(former.token) is not None
    seat.token = None if sits_elsewhere else former.token
    seat.bot, seat.open, seat.former = former.bot, former.open or sits_elsewhere, None
    if all(other.colour != former.colour for other in room.seats):
        seat.colour = former.colour
    seating.latecomers = [other for other in seating.latecomers if other.token != seat.token]
    if holder.token and holder.name != former.name:
        seating.latecomers.append(holder)


def edit(room: Room, own: Seat, typed: str, colour: object) -> None:
    """Mend one's name and colour, in the lobby or as a latecomer."""
    if own in room.seats:
        room.lobby()
    own.name = _new_name(room, typed, own.token)
    if isinstance(colour, str) and colour in room.seating.colours_on_offer:
        if own in room.seats:
            room.seating.give_colour(own, colour)
        else:
            own.colour = colour
    room.seats_changed()


def leave(room: Room, own: Seat) -> None:
    """Leave the lobby or the latecomers, or give back a seat that one took during the game."""
    if own in room.seating.latecomers:
        room.seating.latecomers.remove(own)
    elif room.match is None:
        room.seats.remove(own)
    elif own.former and own.former.token and own.former.name == own.name:
        own.token, own.open = None, True  # its player may have a new phone, so it stays free for them
    else:
        _restore(room, own)
    room.seats_changed()


def take_freed_seat(room: Room, latecomer: Seat, name: str) -> None:
    """A latecomer takes, under their own name, a bot's seat that the host has freed."""
    if not _named(room.seats, name).open:
        raise RoomRefusal(_NOT_WITH_THIS_SEAT)
    seat_latecomer(room, latecomer.name, name)


def seat_latecomer(room: Room, name: str, bot_name: str) -> None:
    latecomer, seat = _named(room.seating.latecomers, name), _named(room.seats, bot_name)
    if not seat.bot or room.is_over:
        raise RoomRefusal(_NOT_WITH_THIS_SEAT)
    _occupy(room, seat, latecomer)
    room.seats_changed()


def add_bot(room: Room) -> None:
    room.lobby()
    if len(room.seats) >= room.most_players:
        raise RoomRefusal(TABLE_IS_FULL, rules=room.rules.name, most=room.most_players)
    room.seating.add_bot(bot_names(1, [seat.name for seat in room.seats])[0])
    room.seats_changed()


def remove(room: Room, name: str) -> None:
    seat = _named(room.seating.everybody, name)
    if seat in room.seats:
        room.lobby()
    leave(room, seat)


def move_up(room: Room, name: str) -> None:
    room.lobby()
    place = room.seats.index(_named(room.seats, name))
    room.seats.insert(max(0, place - 1), room.seats.pop(place))
    room.seats_changed()


def hand_to_bot(room: Room, name: str) -> None:
    _named(room.seats, name).bot = True
    room.seats_changed()


def hand_to_person(room: Room, name: str) -> None:
    seat = _named(room.seats, name)
    if seat.token is None:
        raise RoomRefusal(_NOT_WITH_THIS_SEAT)
    seat.bot = False
    room.seats_changed()


def free(room: Room, name: str) -> None:
    """Cut a seat off from its phone, so that another can take it."""
    room.running()
    seat = _named(room.seats, name)
    if not seat.open:
        seat.former = replace(seat, former=None)
        seat.token, seat.open = None, True
    room.seats_changed()


def give_back(room: Room, name: str) -> None:
    _restore(room, _named(room.seats, name))
    room.seats_changed()

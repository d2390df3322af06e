"""However seats change hands, each has one name and one phone, and the game can be resumed."""

import tempfile
from contextlib import closing, suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from dixit_cards.errors import DixitError
from dixit_cards.game.match import PendingGame, resume
from dixit_cards.library.store import Library
from dixit_cards.rules.rulesets import CLASSIC, HouseRules
from dixit_cards.sharing.sharefile import open_deck
from dixit_cards.tables.phones import host
from dixit_cards.tables.phones.room import Room
from dixit_cards.tables.phones.seats import Seating, load_seating

PHONES = ("a" * 16, "b" * 16, "c" * 16, "d" * 16)
NAMES = ("Ana", "Ben", "Cy", "Dan", "Bot 1")
HOST_ACTIONS = {"grant": host.grant_claim, "refuse": host.refuse_claim, "to a bot": host.hand_to_bot}

steps = st.tuples(
    st.sampled_from(["join", "join", "leave", "edit", "seat", "seat", *HOST_ACTIONS]),
    st.sampled_from(PHONES),
    st.sampled_from(NAMES),
    st.integers(0, 2),
)


def game_of_ana_ben_and_a_bot(folder):
    library = Library(folder)
    room = Room(
        PendingGame(library, open_deck(library, "dixit"), CLASSIC, HouseRules(), seed=1),
        Seating(host="127.0.0.1", port=0),
        library,
    )
    for name, nonce in zip(NAMES[:2], PHONES, strict=False):
        host.join(room, name, None, nonce)
    room.start()
    host.join(room, "Cy", None, PHONES[2])
    return room


def take_step(room, action, nonce, name, place):
    token, seat_name = room.seating.signed("seat", nonce), room.seats[place].name
    own = host.place_of(room, token)
    if action == "join":
        host.join(room, name, None, nonce)
    elif action == "leave" and own:
        host.leave(room, own)
    elif action == "edit" and own:
        host.edit(room, own, name, None)
    elif action == "seat" and room.seating.latecomers:
        host.seat_latecomer(room, room.seating.latecomers[0].name, seat_name, is_sure=True)
    elif action in HOST_ACTIONS:
        HOST_ACTIONS[action](room, seat_name)


@given(st.lists(steps, min_size=8, max_size=25))
def test_no_order_of_changes_gives_a_phone_two_seats_or_parts_the_seats_from_the_record(steps):
    room = game_of_ana_ben_and_a_bot(Path(tempfile.mkdtemp(dir=".")))
    with closing(room.match) as match:
        for step in steps:
            with suppress(DixitError):
                take_step(room, *step)
            everybody = room.seating.everybody
            tokens = [seat.token for seat in (*everybody, *room.claims) if seat.token]
            assert len(set(tokens)) == len(tokens)
            assert len({seat.name for seat in everybody}) == len(everybody)
            assert len({seat.colour for seat in room.seats}) == len(room.seats)
            assert all(seat.token or seat.bot for seat in room.seats)
    with closing(resume(match.path, room.library)) as resumed:
        assert load_seating(resumed) == room.seating

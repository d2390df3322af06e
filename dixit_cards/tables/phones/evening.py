"""An evening on phones, from opening the table to Ctrl-C: its address, its server and bots, and the host's shell."""

import asyncio
import ipaddress
import os
import secrets
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from dataclasses import dataclass
from itertools import zip_longest

import segno
from rich.console import Console

from dixit_cards.errors import DixitError
from dixit_cards.game.match import Match
from dixit_cards.game.state import Phase, player_name
from dixit_cards.tables.language import Language
from dixit_cards.tables.phones import host
from dixit_cards.tables.phones.room import Room
from dixit_cards.tables.phones.routes import Complain, Polls, make_app, thumbnail
from dixit_cards.tables.phones.seats import Seat, Seating, seats_path
from dixit_cards.tables.phones.sentences import refusal_text
from dixit_cards.tables.phones.snapshots import reasons_to_wait
from dixit_cards.tables.sentences import notices, points
from dixit_cards.web.server import LOOPBACK, Place, Server, is_own_address, listen, origin_of, place_of, run_loop

_BOT_PAUSE_SECONDS = 0.3  # long enough to see a step of the round before the next
_TELEVISION_REVEAL_SECONDS = 8  # a new clue ends the reveal on the television, so a bot waits this long to tell
_PRESENCE_CHECK_SECONDS = 0.5
_FAREWELL_SECONDS = 0.4  # for every page to hear that the game is stopped
_KEYBOARD_BYTES = 1024


def _listen_again(seating: Seating, port: int | None) -> list[socket.socket]:
    """Listen wherever phones may have joined this game, or else where it is possible."""
    if port is not None:
        return [listen(Place(seating.host, port))]
    listeners = []
    for known_port in (seating.port, seating.spare_port):
        if known_port:
            with suppress(DixitError):
                listeners.append(listen(Place(seating.host, known_port)))
    if listeners:
        return listeners
    still_own = seating.host if is_own_address(seating.host) else None
    return [listen(Place(still_own, None))]


def listen_for_phones(seating: Seating, wanted: Place) -> list[socket.socket]:
    """Listen, and note the place in `seating`. The first socket is the one whose address is shown.

    A resumed game that has to use another port keeps the phones' own, and notes the other as a spare.
    Only another --host moves it for good.
    """
    if not seating.port or wanted.host not in (None, seating.host):
        port = seating.port if wanted.port is None else wanted.port
        listener = listen(Place(wanted.host or seating.host, port))
        place = place_of(listener)
        seating.host, seating.port, seating.spare_port = place.host, place.port, None
        return [listener]
    listeners = _listen_again(seating, wanted.port)
    place = place_of(listeners[0])
    if place.host == seating.host and place.port != seating.port:
        seating.spare_port = place.port
    return listeners


def _who_can_reach(language: Language, listener: socket.socket) -> str:
    address = ipaddress.ip_address(listener.getsockname()[0])
    if address.is_loopback:
        return language.gettext(
            "Only this computer can reach the game. For phones, join their Wi-Fi, or name its address with --host."
        )
    if address.is_unspecified or address.is_global:
        return language.gettext(
            "Anybody who can reach this computer, even from the internet, can reach the game. Joining needs the code."
        )
    return language.gettext(
        "Devices on the same network as {host} can reach the game. Joining needs the code in the address.", host=address
    )


class _Bots:
    """Plays the bots' seats. They think in a thread, so that the pages are served meanwhile."""

    def __init__(self, room: Room, complain: Complain) -> None:
        self.room, self.complain = room, complain

    async def _let_the_reveal_be_seen(self) -> None:
        state = self.room.running().state
        if state.phase is Phase.TELL and state.history:
            until = time.monotonic() + _TELEVISION_REVEAL_SECONDS
            while self.room.presence.has_television and time.monotonic() < until:
                await asyncio.sleep(_BOT_PAUSE_SECONDS)

    async def _move(self, name: str) -> None:
        match = self.room.running()
        before = match.state
        # The thread gets a copy, which other players' moves do not change under it.
        move = await asyncio.to_thread(copy(match).bot_move, name)
        # People's phones have fetched their cards already. A picture that came later would betray a bot's card.
        with suppress(DixitError):
            for card_id in move.cards:
                await asyncio.to_thread(thumbnail, match.cards[card_id], "small")
        # While it thought, a person may have taken the seat and played on.
        is_same_step = (match.state.round_number, match.state.phase) == (before.round_number, before.phase)
        if self.room.match is match and is_same_step and name in self.room.waiting_bots():
            match.play(move)
            self.room.changed()

    async def _move_all(self) -> None:
        if self.room.waiting_bots():
            await self._let_the_reveal_be_seen()
        for name in self.room.waiting_bots():
            if name in self.room.waiting_bots():
                await self._move(name)

    async def keep_moving(self) -> None:
        has_complained = False
        while True:
            await asyncio.sleep(_BOT_PAUSE_SECONDS)
            try:
                await self._move_all()
                has_complained = False
            except (OSError, DixitError) as error:
                if not has_complained:
                    self.complain(error)
                has_complained = True


class GameServer(Server):
    """While it serves, the bots move and silent pages are marked as away."""

    def __init__(self, room: Room, join_address: str, complain: Complain) -> None:
        self.room, self.polls, self.bots = room, Polls(room), _Bots(room, complain)
        super().__init__(make_app(room, self.polls, join_address, complain))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.room.is_stopped = True
        self.room.changed()
        await asyncio.sleep(_FAREWELL_SECONDS)
        self.polls.close()
        await super().shutdown(sockets)

    async def _watch_presence(self) -> None:
        while True:
            await asyncio.sleep(_PRESENCE_CHECK_SECONDS)
            if self.room.presence.forget_the_silent():
                self.room.changed()

    async def serve_game(self, listeners: list[socket.socket]) -> None:
        tasks = [asyncio.create_task(self.bots.keep_moving()), asyncio.create_task(self._watch_presence())]
        try:
            await self.serve(listeners)
        finally:
            for task in tasks:
                task.cancel()


class _Shell:
    """Tells the host the news, and lets Enter do the next thing that the evening needs."""

    def __init__(self, evening: "Evening", remark: Callable[[str], None], has_keyboard: bool) -> None:
        self.room, self.language, self.host_address = evening.room, evening.language, evening.host_address
        self.remark, self.has_keyboard = remark, has_keyboard
        self._has_shown_host_code = False
        self._told: list[str] = []
        self._asked: list[str] = []

    def _lobby_news(self) -> Iterator[str]:
        language = self.language
        if self.room.seating.is_alone:
            return
        if self.has_keyboard:
            yield language.gettext("Once all have joined, start from the host's page, or press Enter here.")
        else:
            yield language.gettext("Once all have joined, start from the host's page.")
        for seat in self.room.seats:
            yield language.gettext("{name} has joined.", name=seat.name)

    def _game_news(self, match: Match) -> Iterator[str]:
        language, view = self.language, match.view(None)
        for warning in notices.match_warnings(language, match):
            yield notices.warning(language, warning)
        yield language.gettext("The game is on, and is saved in {path}. Ctrl-C stops it.", path=match.path)
        yield from notices.sight_hint(language, match)
        for latecomer in self.room.seating.latecomers:
            yield language.gettext("{name} would like to play.", name=latecomer.name)
        if self.has_keyboard and self._bot_seat_for_latecomer():
            yield language.gettext("Press Enter to give the latecomer a bot's seat.")
        if view.ended_by:
            yield points.result(language, view.rules, view.scores, view.ended_by)
            if self.has_keyboard:
                yield language.gettext("Play again from the host's page, or press Enter here. Ctrl-C closes the table.")
            else:
                yield language.gettext("Play again from the host's page. Ctrl-C closes the table.")

    def _news_of_phones(self) -> Iterator[str]:
        language = self.language
        for claim in self.room.claims:
            yield language.gettext("{name} asks for their seat back, on another phone.", name=claim.name)
        if self.has_keyboard and self.room.claims:
            yield language.gettext("Press Enter to give it back to {name}.", name=self.room.claims[0].name)
        if self.has_keyboard and self.room.host_is_missed:
            yield language.gettext("The host's page is not open. For a code that opens it, type h and press Enter.")

    def _show_host_code(self) -> None:
        self._has_shown_host_code = True
        show_qr_code(self.host_address)
        self.remark(self.language.gettext("This code is for the host alone: {address}", address=self.host_address))

    def tell_news(self) -> None:
        # The host whose phone has died is likely the one who asks for a seat. Unasked, the code is shown only once,
        # and never in the lobby, where guests would scan it.
        if self.room.match and self.room.claims and self.room.host_is_missed and not self._has_shown_host_code:
            self._show_host_code()
        news = [*(self._game_news(self.room.match) if self.room.match else self._lobby_news()), *self._news_of_phones()]
        for line in news:
            if line not in self._told:
                self.remark(line)
        self._told = news

    def complain(self, error: OSError | DixitError) -> None:
        if isinstance(error, DixitError):
            self.remark(self.language.gettext("Error: {message}", message=refusal_text(self.language, error)))
        else:
            self.remark(self.language.gettext("The game cannot be saved, and waits: {reason}.", reason=error.strerror))

    def _bot_seat_for_latecomer(self) -> str | None:
        if not self.room.seating.latecomers or self.room.is_over:
            return None
        return next((seat.name for seat in self.room.seating.spare_bots), None)

    def _start(self) -> None:
        reasons = reasons_to_wait(self.room, self.language)
        if reasons and reasons != self._asked:
            for reason in reasons:
                self.remark(reason)
            self.remark(self.language.gettext("Press Enter again to start anyway."))
            self._asked = reasons
        else:
            self._asked = []
            self.room.start()

    def press_enter(self, typed: bytes) -> None:
        try:
            if typed.strip().lower() == b"h":
                self._show_host_code()
            elif self.room.claims:
                host.grant_claim(self.room, self.room.claims[0].name)
            elif self.room.match is None:
                self._start()
            elif self.room.is_over:
                self.room.play_again()
            elif bot := self._bot_seat_for_latecomer():
                host.seat_latecomer(self.room, self.room.seating.latecomers[0].name, bot)
        except (DixitError, OSError) as error:
            self.complain(error)

    def read_keyboard(self, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(OSError, RuntimeError):  # the terminal or the loop has closed
            while typed := os.read(sys.stdin.fileno(), _KEYBOARD_BYTES):
                loop.call_soon_threadsafe(self.press_enter, typed)


@dataclass(frozen=True)
class Evening:
    room: Room
    listeners: list[socket.socket]
    language: Language  # of the shell

    @property
    def address(self) -> str:
        return f"{origin_of(self.listeners[0])}/{self.room.seating.code}/"

    @property
    def host_address(self) -> str:
        seating = self.room.seating
        address = f"{self.address}#host={seating.host_token}"
        if not seating.is_alone:
            return address
        return f"{address}&seat={next(seat.token for seat in seating.seats if seat.token)}"

    def invite(self, say: Callable[[str], None]) -> None:
        if self.room.seating.is_alone:
            say(self.language.gettext("The game opens in your browser: {address}", address=self.host_address))
            # In a thread, since a browser that runs in the terminal returns only once it is closed.
            threading.Thread(target=webbrowser.open, args=(self.host_address,), daemon=True).start()
            return
        show_qr_code(self.address)
        for line in self._invitation():
            say(line)

    def _invitation(self) -> list[str]:
        """The three addresses, who can reach them, and a warning if the phones are looking elsewhere."""
        language, seating = self.language, self.room.seating
        television = f"{self.address}tv"
        lines = [
            language.gettext("Players:     {address}", address=self.address),
            language.gettext("Television:  {address}", address=television),
            language.gettext("Host (you):  {address}", address=self.host_address),
        ]
        if place_of(self.listeners[0]) != Place(seating.host, seating.port):
            warning = language.gettext(
                "The phones are looking for the game at {host}:{port}. Resume once that is free, and they come back. "
                "To play on here, let each player scan the new code and give their name.",
                host=seating.host,
                port=seating.port,
            )
            lines.append(notices.warning(language, warning))
        return [*lines, _who_can_reach(language, self.listeners[0])]

    async def _serve(self, shell: _Shell) -> None:
        if shell.has_keyboard:
            threading.Thread(target=shell.read_keyboard, args=(asyncio.get_running_loop(),), daemon=True).start()
        await GameServer(self.room, self.address, shell.complain).serve_game(self.listeners)

    def run(self, remark: Callable[[str], None]) -> Match | None:
        """Serve until Ctrl-C. Returns the last game, or None if none began."""
        shell = _Shell(self, remark, has_keyboard=sys.stdin.isatty())
        self.room.listeners.append(shell.tell_news)
        shell.tell_news()
        with suppress(KeyboardInterrupt):
            run_loop(self._serve(shell))
        return self.room.last_match


def _seat_alone(room: Room, name: str) -> None:
    """A game that is resumed keeps its player."""
    people = [seat for seat in room.seating.everybody if not seat.is_spare_bot]
    if len(people) > 1 or (room.match and not people):
        raise DixitError(f"--browser is for one person, and this game has {len(people)}. Leave it out.")
    if not people:
        room.seats.insert(0, Seat(player_name(name), room.seating.free_colours[0], secrets.token_hex()))
    elif people[0].is_open:
        people[0].token = secrets.token_hex()
    room.seating.is_alone = True


@contextmanager
def open_evening(
    room: Room, bots: int, wanted: Place, language: Language, alone_as: str | None = None
) -> Iterator[Evening]:
    """With `alone_as`, somebody of that name plays in this computer's browser."""
    with ExitStack() as stack:
        stack.callback(_close, room)
        if alone_as is None and room.seating.is_alone:  # the game moves to phones
            room.seating.is_alone, room.seating.host, room.seating.port = False, None, None
        if alone_as is not None:
            _seat_alone(room, alone_as)
            wanted = Place(LOOPBACK, wanted.port)
        listeners = [stack.enter_context(listener) for listener in listen_for_phones(room.seating, wanted)]
        for _ in range(bots):
            host.add_bot(room)
        if alone_as is not None:
            room.start()
        room.seats_changed()
        yield Evening(room, listeners, language)


def _close(room: Room) -> None:
    if room.last_match:
        room.last_match.close()
    elif room.seating.lobby and (room.seating.is_alone or not any(seat.token for seat in room.seats)):
        seats_path(room.record_path).unlink(missing_ok=True)  # nobody came, so there is nothing to resume


# One character draws two squares of the code: whether the upper and the lower one have ink.
_BLOCKS = {(False, False): " ", (False, True): "▄", (True, False): "▀", (True, True): "█"}


def show_qr_code(address: str) -> None:
    """Dark on light whatever the terminal's colours, since not every camera reads the reverse."""
    console = Console(highlight=False)
    # Without colours, the terminal is taken to write light on dark, so the ink goes on the light squares.
    ink_is_dark = console.color_system is not None and not console.no_color
    squares = segno.make(address, error="L", micro=False).matrix_iter(border=2)
    rows = [[bool(is_dark) == ink_is_dark for is_dark in row] for row in squares]
    margin = rows[0]
    for upper, lower in zip_longest(rows[::2], rows[1::2], fillvalue=margin):
        console.print("".join(_BLOCKS[pair] for pair in zip(upper, lower, strict=True)), style="#000000 on #ffffff")

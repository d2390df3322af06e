"""An evening on phones, from opening the table to Ctrl-C, and what the host's shell is told meanwhile."""

import asyncio
import os
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from dixit_cards.errors import DixitError
from dixit_cards.game.match import Match, PendingGame
from dixit_cards.library.store import Library
from dixit_cards.tables.language import Language
from dixit_cards.tables.phones import host
from dixit_cards.tables.phones.room import Room
from dixit_cards.tables.phones.seats import Seating, load_seating
from dixit_cards.tables.phones.sentences import refusal_text
from dixit_cards.tables.phones.snapshots import reasons_to_wait
from dixit_cards.tables.sentences import notices, points
from dixit_cards.web import network
from dixit_cards.web.server import Server

_KEYBOARD_BYTES = 1024


class _Shell:
    """Tells the host the news, and lets Enter do the next thing that the evening needs."""

    def __init__(self, room: Room, language: Language, remark: Callable[[str], None], has_keyboard: bool) -> None:
        self.room, self.language, self.remark, self.has_keyboard = room, language, remark, has_keyboard
        self._told: list[str] = []
        self._asked: list[str] = []

    def _lobby_news(self) -> Iterator[str]:
        language = self.language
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

    def tell_news(self) -> None:
        news = list(self._game_news(self.room.match) if self.room.match else self._lobby_news())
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
        return next((seat.name for seat in self.room.seats if seat.bot and seat.token is None), None)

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

    def press_enter(self) -> None:
        try:
            if self.room.match is None:
                self._start()
            elif self.room.is_over:
                self.room.play_again()
            elif bot := self._bot_seat_for_latecomer():
                host.seat_latecomer(self.room, self.room.seating.latecomers[0].name, bot)
        except (DixitError, OSError) as error:
            self.complain(error)

    def read_keyboard(self, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(OSError, RuntimeError):  # the terminal or the loop has closed
            while os.read(sys.stdin.fileno(), _KEYBOARD_BYTES):
                loop.call_soon_threadsafe(self.press_enter)


@dataclass(frozen=True)
class Evening:
    room: Room
    listeners: list[socket.socket]
    language: Language  # of the shell

    @property
    def address(self) -> str:
        return f"{network.origin_of(self.listeners[0])}/{self.room.seating.code}/"

    def invitation(self) -> list[str]:
        """The three addresses, who can reach them, and a warning if the phones are looking elsewhere."""
        language, seating = self.language, self.room.seating
        television, hosts_page = f"{self.address}tv", f"{self.address}#host={seating.host_token}"
        lines = [
            language.gettext("Players:     {address}", address=self.address),
            language.gettext("Television:  {address}", address=television),
            language.gettext("Host (you):  {address}", address=hosts_page),
        ]
        if network.place_of(self.listeners[0]) != network.Place(seating.host, seating.port):
            warning = language.gettext(
                "The phones are looking for the game at {host}:{port}. Resume once that is free, and they come back. "
                "To play on here, free each seat and let its player scan the new code.",
                host=seating.host,
                port=seating.port,
            )
            lines.append(notices.warning(language, warning))
        return [*lines, network.who_can_reach(language, self.listeners[0])]

    async def _serve(self, shell: _Shell) -> None:
        if shell.has_keyboard:
            threading.Thread(target=shell.read_keyboard, args=(asyncio.get_running_loop(),), daemon=True).start()
        await Server(self.room, self.address, shell.complain).serve_game(self.listeners)

    def run(self, remark: Callable[[str], None]) -> Match | None:
        """Serve until Ctrl-C. Returns the last game, or None if none began."""
        shell = _Shell(self.room, self.language, remark, has_keyboard=sys.stdin.isatty())
        self.room.listeners.append(shell.tell_news)
        shell.tell_news()
        with suppress(KeyboardInterrupt):
            asyncio.run(self._serve(shell))
        return self.room.last_match


@contextmanager
def open_evening(
    game: Match | PendingGame, library: Library, bots: int, wanted: network.Place, language: Language
) -> Iterator[Evening]:
    seating = load_seating(game.path, game.header) if isinstance(game, Match) else Seating()
    room = Room(game, seating, library)
    for _ in range(bots):
        host.add_bot(room)
    with ExitStack() as stack:
        listeners = [stack.enter_context(listener) for listener in network.listen_for_phones(room.seating, wanted)]
        room.seats_changed()
        try:
            yield Evening(room, listeners, language)
        finally:
            if room.match:
                room.match.close()

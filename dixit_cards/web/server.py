"""Running the server and the bots until the host stops them."""

import asyncio
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from types import FrameType

import uvicorn

from dixit_cards import limits
from dixit_cards.errors import DixitError
from dixit_cards.game.state import Phase
from dixit_cards.tables.phones.room import Room
from dixit_cards.tables.phones.routes import Streams, make_app, thumbnail

_BOT_PAUSE_SECONDS = 0.3  # long enough to see a step of the round before the next
_TELEVISION_REVEAL_SECONDS = 8  # a new clue ends the reveal on the television, so a bot waits this long to tell
_PRESENCE_CHECK_SECONDS = 0.5
_FAREWELL_SECONDS = 0.4  # for every page to hear that the game is stopped
_SHUTDOWN_SECONDS = 2


class _Bots:
    """Plays the bots' seats. They think in a thread, so that the pages are served meanwhile."""

    def __init__(self, room: Room, complain: Callable[[OSError | DixitError], None]) -> None:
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


class Server(uvicorn.Server):
    def __init__(self, room: Room, join_address: str, complain: Callable[[OSError | DixitError], None]) -> None:
        self.room, self.streams, self.bots = room, Streams(room), _Bots(room, complain)
        config = uvicorn.Config(
            make_app(room, self.streams, join_address),
            log_level="critical",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=limits.CONNECTIONS,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        super().__init__(config)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Stop. Unlike uvicorn, do not raise the signal again: the command still has to print the scores."""
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.room.is_stopped = True
        self.room.changed()
        await asyncio.sleep(_FAREWELL_SECONDS)
        self.streams.close()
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

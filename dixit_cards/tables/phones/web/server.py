"""Running the server and the bots until the host stops them."""

import asyncio
import socket
from collections.abc import Callable
from types import FrameType

import uvicorn

from dixit_cards import limits
from dixit_cards.tables.phones.room import Room
from dixit_cards.tables.phones.web.routes import make_app
from dixit_cards.tables.phones.web.streams import Streams

_BOT_SECONDS = 0.3  # long enough to see a step of the round before the next


class Server(uvicorn.Server):
    def __init__(self, room: Room, join_address: str, complain: Callable[[OSError], None]) -> None:
        self.room, self.streams, self.complain = room, Streams(room), complain
        config = uvicorn.Config(
            make_app(room, self.streams, join_address),
            log_level="critical",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=limits.CONNECTIONS,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Stop, and unlike uvicorn do not raise the signal again: the command has a last word to say."""
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.streams.close()
        await super().shutdown(sockets)

    async def _keep_bots_moving(self) -> None:
        failing = False
        while True:
            await asyncio.sleep(_BOT_SECONDS)
            try:
                if self.room.waiting_bots():
                    self.room.move_bots()
                failing = False
            except OSError as error:
                if not failing:
                    self.complain(error)
                failing = True

    async def serve_game(self, listener: socket.socket) -> None:
        bots = asyncio.create_task(self._keep_bots_moving())
        try:
            await self.serve([listener])
        finally:
            bots.cancel()

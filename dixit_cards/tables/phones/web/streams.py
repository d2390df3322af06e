"""Server-sent events. Each open page gets its whole snapshot whenever that changes."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field

from dixit_cards import limits
from dixit_cards.tables.phones.messages import snapshot
from dixit_cards.tables.phones.room import Room

HEARTBEAT_SECONDS = 4  # a page that hears nothing for much longer connects again


@dataclass(eq=False)
class _Stream:
    token: str | None
    is_host: bool
    wake: asyncio.Event = field(default_factory=asyncio.Event)


class Streams:
    def __init__(self, room: Room) -> None:
        self.room = room
        self._open: list[_Stream] = []
        room.listeners.append(self._wake_all)

    def _wake_all(self) -> None:
        for stream in self._open:
            stream.wake.set()

    def _drop(self, stream: _Stream) -> None:
        if stream in self._open:
            self._open.remove(stream)
            stream.wake.set()
            self._wake_all()

    def close(self) -> None:
        for stream in list(self._open):
            self._drop(stream)

    def _admit(self, stream: _Stream) -> None:
        """The oldest gives way, since it is most likely that of a phone that went to sleep."""
        peers = [other for other in self._open if (other.token, other.is_host) == (stream.token, stream.is_host)]
        if len(peers) >= (limits.STREAMS_PER_SEAT if stream.token or stream.is_host else limits.ONLOOKER_STREAMS):
            self._drop(peers[0])
        self._open.append(stream)
        self._wake_all()

    def _message(self, stream: _Stream) -> str:
        tokens = {other.token for other in self._open}
        online = [seat.name for seat in self.room.seats if seat.token and seat.token in tokens]
        return json.dumps(snapshot(self.room, self.room.seat_of(stream.token), stream.is_host, online))

    async def events(self, token: str | None, is_host: bool) -> AsyncIterator[str]:
        self._admit(stream := _Stream(token if self.room.seat_of(token) else None, is_host))
        sent = ""
        try:
            while stream in self._open:
                stream.wake.clear()
                message = self._message(stream)
                yield f"data: {message}\n\n" if message != sent else ":\n\n"
                sent = message
                with suppress(TimeoutError):
                    await asyncio.wait_for(stream.wake.wait(), HEARTBEAT_SECONDS)
        finally:
            self._drop(stream)

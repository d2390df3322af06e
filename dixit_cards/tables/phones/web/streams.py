"""Getting news to the pages. Each is sent its whole snapshot whenever that changes.

The page asks, waits for a change, and asks again. Every answer is then a complete response, which no browser holds
back as Safari can hold back a piece of a stream, and a page that stops asking is known to be away.
The same snapshots can also be had as one stream of server-sent events.
"""

import asyncio
import hashlib
import json
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from dixit_cards import limits
from dixit_cards.tables.language import Language
from dixit_cards.tables.phones.messages import snapshot
from dixit_cards.tables.phones.presence import Visitor
from dixit_cards.tables.phones.room import Room

WAIT_SECONDS = 6  # then the page is told that nothing is new; link.js gives up on a request after longer than this
_HEARTBEAT_SECONDS = 4
_FOLLOW_UP_SECONDS = 0.1  # a heartbeat this soon after an event pushes it through a browser that held it back
_VERSION_LENGTH = 16


class CrowdedOut(Exception):
    """A newer page has taken this one's place."""


@dataclass(frozen=True)
class News:
    snapshot: str  # as JSON
    version: str


@dataclass(eq=False)
class _Listener:
    visitor: Visitor
    wake: asyncio.Event = field(default_factory=asyncio.Event)


class Streams:
    def __init__(self, room: Room) -> None:
        self.room = room
        self._listeners: list[_Listener] = []
        self._current: dict[tuple[Visitor, str], News] = {}  # by page and language, since a page asks again at once
        room.listeners.append(self._room_changed)

    def _room_changed(self) -> None:
        self._current.clear()
        for listener in self._listeners:
            listener.wake.set()

    def _drop(self, listener: _Listener) -> None:
        if listener in self._listeners:
            self._listeners.remove(listener)
            listener.wake.set()

    def close(self) -> None:
        for listener in list(self._listeners):
            self._drop(listener)

    def _make_room_for(self, visitor: Visitor) -> None:
        """The oldest gives way, since it is most likely that of a phone that went to sleep."""
        peers = [
            other
            for other in self._listeners
            if other.visitor.token == visitor.token and other.visitor.is_host == visitor.is_host
        ]
        most = limits.STREAMS_PER_SEAT if visitor.token or visitor.is_host else limits.ONLOOKER_STREAMS
        if len(peers) >= most:
            self._drop(peers[0])

    @contextmanager
    def _listening(self, visitor: Visitor) -> Iterator[_Listener]:
        self._make_room_for(visitor)
        listener = _Listener(visitor)
        self._listeners.append(listener)
        if self.room.presence.arrive(visitor):
            self.room.changed()
        hung_up = True
        try:
            yield listener
            hung_up = False
        finally:
            self._drop(listener)
            self.room.presence.depart(visitor, hung_up)

    def _news(self, listener: _Listener, language: Language) -> News:
        listener.wake.clear()
        key = (listener.visitor, language.code)
        if key not in self._current:
            text = json.dumps(snapshot(self.room, listener.visitor, language))
            self._current[key] = News(text, hashlib.sha256(text.encode()).hexdigest()[:_VERSION_LENGTH])
        return self._current[key]

    async def next_news(self, visitor: Visitor, language: Language, known_version: str) -> News | None:
        """The snapshot, as soon as it differs from the one that the page has. None if it stays the same."""
        with self._listening(visitor) as listener, suppress(TimeoutError):
            async with asyncio.timeout(WAIT_SECONDS):
                while (news := self._news(listener, language)).version == known_version:
                    await listener.wake.wait()
                    if listener not in self._listeners:
                        raise CrowdedOut
                return news
        return None

    async def events(self, visitor: Visitor, language: Language) -> AsyncIterator[str]:
        sent_version = ""
        with self._listening(visitor) as listener:
            while listener in self._listeners:
                news = self._news(listener, language)
                if news.version == sent_version:
                    yield ":\n\n"
                    pause: float = _HEARTBEAT_SECONDS
                else:
                    yield f"data: {news.snapshot}\n\n"
                    sent_version, pause = news.version, _FOLLOW_UP_SECONDS
                with suppress(TimeoutError):
                    await asyncio.wait_for(listener.wake.wait(), pause)

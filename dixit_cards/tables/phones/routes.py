"""What a page may ask of a game, and how it is answered. Every address lies under the game's code."""

import asyncio
import hashlib
import io
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import segno
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from dixit_cards import limits
from dixit_cards.cards import Card
from dixit_cards.errors import DixitError
from dixit_cards.game.match import UnplayableError
from dixit_cards.pictures.decoding import jpeg_within
from dixit_cards.pictures.rendering import card_image
from dixit_cards.rules.refusals import Refusal
from dixit_cards.rules.rulesets import HouseRules, find_rules
from dixit_cards.tables.language import Language, best_language
from dixit_cards.tables.phones import host, snapshots
from dixit_cards.tables.phones.room import Room, Visitor
from dixit_cards.tables.phones.sentences import RoomRefusal, page_words, refusal_text
from dixit_cards.tables.sentences.findings import advice_on_a_page
from dixit_cards.web import same_secret
from dixit_cards.web.guard import Guard, error_page
from dixit_cards.web.server import PageFiles, json_body, text_field

WAIT_SECONDS = 6  # then the page is told that nothing is new; link.js gives up on a request after longer than this
_VERSION_LENGTH = 16
_LONGEST_BROWSER_ID = 64
_STATIC = Path(__file__).parent / "static"
_CACHED_FOR_A_DAY = {"cache-control": "private, max-age=86400, immutable"}

Complain = Callable[[OSError | DixitError], None]  # tells the shell

_ROOM_ACTIONS = {"start": Room.start, "again": Room.play_again, "end": Room.end_game, "add": host.add_bot}
_SEAT_ACTIONS = {
    "remove": host.remove,
    "up": host.move_up,
    "bot": host.hand_to_bot,
    "person": host.hand_to_person,
    "grant": host.grant_claim,
    "refuse": host.refuse_claim,
}


@dataclass(frozen=True)
class SizeLimit:
    pixels: tuple[int, int]
    file_bytes: int


# Seven small pictures, the largest usual hand, stay under 600 KB.
SIZES = {"small": SizeLimit((480, 720), 80_000), "large": SizeLimit((900, 1350), 300_000)}

_JPEG_QUALITIES = (82, 70, 55, 35, 15)  # tried in turn, until the file is small enough


@lru_cache(maxsize=512)
def thumbnail(card: Card, size: str) -> bytes:
    """A card's picture, made small for phones. It is encoded anew, so no metadata goes with it."""
    limit = SIZES[size]
    return jpeg_within(card_image(card, limit.pixels), limit.file_bytes, _JPEG_QUALITIES, optimize=True)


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


class Polls:
    """The pages that wait for news. Each is sent its whole snapshot whenever that changes.

    A page asks, waits for a change, and asks again. Every answer is then a complete response, which no browser holds
    back as Safari can hold back a piece of a stream, and a page that stops asking is known to be away.
    """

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
        most = limits.POLLS_PER_SEAT if visitor.token or visitor.is_host else limits.ONLOOKER_POLLS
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
            text = json.dumps(snapshots.snapshot(self.room, listener.visitor, language))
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


def _language_of(request: Request) -> Language:
    """The language that the player picked on the page, or else the browser's. Browsers list the favourite first."""
    accepted = [entry.partition(";")[0].strip() for entry in request.headers.get("accept-language", "").split(",")]
    wanted = [request.headers.get("x-language", ""), *accepted]
    return best_language([code for code in wanted if code])


def _wants_a_page(request: Request) -> bool:
    route = request.scope["path"].strip("/").partition("/")[2]
    return request.method == "GET" and (route in ("", "tv") or "text/html" in request.headers.get("accept", ""))


def _refusal(request: Request, status: int, message: str) -> Response:
    """A page for a person who opened the address, and JSON for a script."""
    if not _wants_a_page(request):
        return JSONResponse({"error": message}, status)
    return error_page(status, message, _language_of(request).code)


def _no_game_here(request: Request) -> Response:
    return _refusal(request, 404, _language_of(request).gettext("No game is at this address. Scan the code again."))


def _too_many_requests(request: Request) -> Response:
    return _refusal(request, 429, _language_of(request).gettext("Too many requests. Wait a moment."))


def _house_rules(body: dict[str, Any]) -> HouseRules:
    kinds = {"target": int, "hand": int, "tells": int, "reshuffle": bool}
    given = {key: body[key] for key in kinds if body.get(key) is not None}
    if any(type(value) is not kinds[key] for key, value in given.items()):
        raise HTTPException(400, '"target", "hand" and "tells" are whole numbers, and "reshuffle" is true or false.')
    return HouseRules(**given)


async def _hung_up(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


class _Routes:
    def __init__(self, room: Room, polls: Polls, join_address: str, complain: Complain) -> None:
        self.room, self.polls, self.join_address, self.complain = room, polls, join_address, complain

    async def refused(self, request: Request, error: Exception) -> Response:
        language = _language_of(request)
        if isinstance(error, HTTPException):
            if error.status_code == 404:
                return _no_game_here(request)
            return _refusal(request, error.status_code, error.detail)
        if isinstance(error, OSError):
            message = language.gettext(
                "The host's computer could not save that: {reason}. Try again.", reason=error.strerror
            )
            return _refusal(request, 507, message)
        if isinstance(error, UnplayableError):
            return _refusal(request, 409, " ".join(advice_on_a_page(language, error.verdict)))
        if isinstance(error, RoomRefusal | Refusal):
            return _refusal(request, 409, refusal_text(language, error))
        assert isinstance(error, DixitError)
        self.complain(error)  # it may name files and commands, which are of use only in the shell
        return _refusal(request, 409, language.gettext("That did not work. The computer that runs the game says why."))

    def _visitor(self, request: Request) -> Visitor:
        seating, headers = self.room.seating, request.headers
        token = headers.get("x-seat-token")
        return Visitor(
            token=token if host.place_of(self.room, token) else None,
            is_host=same_secret(headers.get("x-host-token"), seating.host_token),
            is_television="x-television" in headers,
            browser_id=headers.get("x-browser-id", "")[:_LONGEST_BROWSER_ID],
        )

    async def qr_code(self, request: Request) -> Response:
        buffer = io.BytesIO()
        segno.make(self.join_address, micro=False).save(buffer, "svg", light="white", omitsize=True)
        return Response(buffer.getvalue(), media_type="image/svg+xml")

    async def too_old(self, request: Request) -> Response:
        language = _language_of(request)
        message = language.gettext(
            "This browser is too old for the game, which needs Chrome 76, Safari 15 or later. "
            "Open {address} in a newer one.",
            address=self.join_address,
        )
        return error_page(200, message, language.code)

    async def picture(self, request: Request) -> Response:
        card_id, size = self.room.card_ids.get(request.path_params["handle"]), request.path_params["size"]
        if self.room.match is None or card_id is None or size not in SIZES:
            raise HTTPException(404)
        try:
            content = await run_in_threadpool(thumbnail, self.room.match.cards[card_id], size)
        except DixitError:  # its message would show the host's folders to a guest
            raise HTTPException(404) from None
        return Response(content, headers=_CACHED_FOR_A_DAY, media_type="image/jpeg")

    async def state(self, request: Request) -> Response:
        known_version = request.query_params.get("after", "")
        waiting = asyncio.create_task(
            self.polls.next_news(self._visitor(request), _language_of(request), known_version)
        )
        watching = asyncio.create_task(_hung_up(request))
        try:
            await asyncio.wait([waiting, watching], return_when=asyncio.FIRST_COMPLETED)
            news = waiting.result() if waiting.done() else None
        except CrowdedOut:
            return _too_many_requests(request)
        finally:
            waiting.cancel()
            watching.cancel()
        if news is None:
            return Response(status_code=204)
        return Response(news.snapshot, headers={"x-version": news.version}, media_type="application/json")

    async def words(self, request: Request) -> Response:
        return JSONResponse(page_words(_language_of(request)))

    async def rules(self, request: Request) -> Response:
        return JSONResponse(snapshots.rules_in_play(self.room, _language_of(request)))

    async def rounds(self, request: Request) -> Response:
        return JSONResponse(snapshots.look_back(self.room, _language_of(request)))

    async def join(self, request: Request) -> Response:
        body = await json_body(request)
        name, nonce = text_field(body, "name"), text_field(body, "nonce")
        token = host.join(self.room, name, body.get("colour"), nonce)
        return JSONResponse({"token": token})

    async def move(self, request: Request) -> Response:
        body = await json_body(request)
        seat = self.room.seating.seat_of(request.headers.get("x-seat-token"))
        if seat is None:
            raise HTTPException(403, _language_of(request).gettext("You have no seat in this game."))
        self.room.play(seat, body)
        return JSONResponse({})

    async def seat(self, request: Request) -> Response:
        """What a player does with their own seat."""
        body = await json_body(request)
        own = host.place_of(self.room, request.headers.get("x-seat-token"))
        if own is None:
            raise HTTPException(403, _language_of(request).gettext("You have no seat in this game."))
        match text_field(body, "action"):
            case "edit":
                host.edit(self.room, own, text_field(body, "name"), body.get("colour"))
            case "leave":
                host.leave(self.room, own)
            case "play" if own not in self.room.claims:
                host.hand_to_person(self.room, own.name)
            case _:
                raise HTTPException(400, '"action" is edit, leave or play.')
        return JSONResponse({})

    async def host(self, request: Request) -> Response:
        if not self._visitor(request).is_host:
            raise HTTPException(403, _language_of(request).gettext("Only the host can do that."))
        body = await json_body(request)
        action = text_field(body, "action")
        if action in _ROOM_ACTIONS:
            _ROOM_ACTIONS[action](self.room)
        elif action in _SEAT_ACTIONS:
            _SEAT_ACTIONS[action](self.room, text_field(body, "name"))
        elif action == "seat":
            host.seat_latecomer(self.room, text_field(body, "name"), text_field(body, "seat"), body.get("sure") is True)
        elif action == "rules":
            self.room.change_rules(find_rules(text_field(body, "rules")), _house_rules(body))
        else:
            raise HTTPException(409, "The host has no such action.")
        return JSONResponse({})


def make_app(room: Room, polls: Polls, join_address: str, complain: Complain) -> ASGIApp:
    answers = _Routes(room, polls, join_address, complain)
    files = PageFiles(_STATIC)
    routes = [
        Route("/", files.answer),
        Route("/tv", files.answer),
        Route("/static/{name:path}", files.answer),
        Route("/too-old", answers.too_old),
        Route("/qr.svg", answers.qr_code),
        Route("/pictures/{handle}/{size}", answers.picture),
        Route("/state", answers.state),
        Route("/words", answers.words),
        Route("/rules", answers.rules),
        Route("/rounds", answers.rounds),
        Route("/join", answers.join, methods=["POST"]),
        Route("/move", answers.move, methods=["POST"]),
        Route("/seat", answers.seat, methods=["POST"]),
        Route("/host", answers.host, methods=["POST"]),
    ]
    handlers: dict[Any, Any] = dict.fromkeys((HTTPException, DixitError, OSError), answers.refused)
    code = room.seating.code
    app = Starlette(routes=[Mount(f"/{code}", routes=routes)], exception_handlers=handlers)
    return Guard(app, code, wrong_code=_no_game_here, too_many_requests=_too_many_requests)

"""The addresses of a game, all under its code."""

import asyncio
import io
import json
from pathlib import Path
from typing import Any

import segno
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from dixit_cards import limits
from dixit_cards.errors import DixitError
from dixit_cards.rules.rulesets import HouseRules, find_rules
from dixit_cards.tables.phones import joining, messages, rounds
from dixit_cards.tables.phones.presence import Visitor
from dixit_cards.tables.phones.room import Room
from dixit_cards.tables.phones.seating import same_secret
from dixit_cards.tables.phones.sentences import page_words, refusal_text
from dixit_cards.tables.phones.web.guard import Guard, language_of, no_game_here, refusal, too_many_requests
from dixit_cards.tables.phones.web.streams import CrowdedOut, Streams
from dixit_cards.tables.phones.web.thumbnails import SIZES, thumbnail

_STATIC = Path(__file__).parent.parent / "static"
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_CACHED_FOR_A_DAY = {"cache-control": "private, max-age=86400, immutable"}
_LONGEST_BROWSER_ID = 64

_ROOM_ACTIONS = {"start": Room.start, "again": Room.play_again, "add": joining.add_bot}
_SEAT_ACTIONS = {
    "remove": joining.remove,
    "up": joining.move_up,
    "bot": joining.hand_to_bot,
    "person": joining.hand_to_person,
    "free": joining.free,
    "restore": joining.give_back,
}


async def _body(request: Request) -> dict[str, Any]:
    content = b""
    try:
        async with asyncio.timeout(limits.REQUEST_SECONDS):
            async for chunk in request.stream():
                content += chunk
                if len(content) > limits.REQUEST_BYTES:
                    raise HTTPException(413, f"A request has {limits.REQUEST_BYTES:,} bytes at most.")
        document = json.loads(content)
    except (ValueError, RecursionError, TimeoutError, ClientDisconnect):
        document = None
    if not isinstance(document, dict):
        raise HTTPException(400, "A request is one JSON object.")
    return document


def _text(body: dict[str, Any], key: str) -> str:
    value = body.get(key)
    if not isinstance(value, str):
        raise HTTPException(400, f'"{key}" must be text.')
    return value


def _house_rules(body: dict[str, Any]) -> HouseRules:
    kinds = {"target": int, "hand": int, "tells": int, "reshuffle": bool}
    given = {key: body[key] for key in kinds if body.get(key) is not None}
    if any(type(value) is not kinds[key] for key, value in given.items()):
        raise HTTPException(400, '"target", "hand" and "tells" are whole numbers, and "reshuffle" is true or false.')
    return HouseRules(**given)


async def _hung_up(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _refused(request: Request, error: Exception) -> Response:
    language = language_of(request)
    if isinstance(error, HTTPException):
        if error.status_code == 404:
            return no_game_here(request)
        return refusal(request, error.status_code, error.detail)
    if isinstance(error, DixitError):
        return refusal(request, 409, refusal_text(language, error))
    assert isinstance(error, OSError)
    message = language.gettext("The host's computer could not save that: {reason}. Try again.", reason=error.strerror)
    return refusal(request, 507, message)


class _Routes:
    def __init__(self, room: Room, streams: Streams, join_address: str) -> None:
        self.room, self.streams, self.join_address = room, streams, join_address
        files = (path for path in _STATIC.rglob("*") if path.suffix in _MEDIA_TYPES)
        self.static = {path.relative_to(_STATIC).as_posix(): path.read_bytes() for path in files}

    def _visitor(self, request: Request) -> Visitor:
        seating, headers = self.room.seating, request.headers
        token = headers.get("x-seat-token")
        # A phone whose seat was freed keeps its token, since the host may give the seat back.
        formers = [seat.former for seat in seating.seats if seat.former]
        is_known = any(same_secret(token, seat.token) for seat in (*seating.everybody, *formers))
        return Visitor(
            token=token if is_known else None,
            is_host=same_secret(headers.get("x-host-token"), seating.host_token),
            is_television="x-television" in headers,
            browser_id=headers.get("x-browser-id", "")[:_LONGEST_BROWSER_ID],
        )

    async def file(self, request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in self.static:
            raise HTTPException(404)
        return Response(self.static[name], media_type=_MEDIA_TYPES[Path(name).suffix])

    async def qr_code(self, request: Request) -> Response:
        buffer = io.BytesIO()
        segno.make(self.join_address, micro=False).save(buffer, "svg", light="white", omitsize=True)
        return Response(buffer.getvalue(), media_type=_MEDIA_TYPES[".svg"])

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
            self.streams.next_news(self._visitor(request), language_of(request), known_version)
        )
        watching = asyncio.create_task(_hung_up(request))
        try:
            await asyncio.wait([waiting, watching], return_when=asyncio.FIRST_COMPLETED)
            news = waiting.result() if waiting.done() else None
        except CrowdedOut:
            return too_many_requests(request)
        finally:
            waiting.cancel()
            watching.cancel()
        if news is None:
            return Response(status_code=204)
        return Response(news.snapshot, headers={"x-version": news.version}, media_type="application/json")

    async def events(self, request: Request) -> Response:
        events = self.streams.events(self._visitor(request), language_of(request))
        return StreamingResponse(events, media_type="text/event-stream")

    async def words(self, request: Request) -> Response:
        return JSONResponse(page_words(language_of(request)))

    async def rules(self, request: Request) -> Response:
        return JSONResponse(messages.rules_in_play(self.room, language_of(request)))

    async def rounds(self, request: Request) -> Response:
        return JSONResponse(rounds.look_back(self.room, language_of(request)))

    async def join(self, request: Request) -> Response:
        body = await _body(request)
        name, nonce = _text(body, "name"), _text(body, "nonce")
        token = joining.join(self.room, name, body.get("colour"), nonce, may_wait=body.get("wait") is True)
        return JSONResponse({"token": token})

    async def move(self, request: Request) -> Response:
        body = await _body(request)
        seat = self.room.seating.seat_of(request.headers.get("x-seat-token"))
        if seat is None:
            raise HTTPException(403, language_of(request).gettext("You have no seat in this game."))
        self.room.play(seat, body)
        return JSONResponse({})

    async def seat(self, request: Request) -> Response:
        """What a player does with their own seat."""
        body = await _body(request)
        token = request.headers.get("x-seat-token")
        own = self.room.seating.seat_of(token) or self.room.seating.latecomer_of(token)
        if own is None:
            raise HTTPException(403, language_of(request).gettext("You have no seat in this game."))
        match _text(body, "action"):
            case "edit":
                joining.edit(self.room, own, _text(body, "name"), body.get("colour"))
            case "leave":
                joining.leave(self.room, own)
            case "take":
                joining.take_freed_seat(self.room, own, _text(body, "seat"))
            case _:
                raise HTTPException(400, '"action" is edit, leave or take.')
        return JSONResponse({})

    async def host(self, request: Request) -> Response:
        if not self._visitor(request).is_host:
            raise HTTPException(403, language_of(request).gettext("Only the host can do that."))
        body = await _body(request)
        action = _text(body, "action")
        if action in _ROOM_ACTIONS:
            _ROOM_ACTIONS[action](self.room)
        elif action in _SEAT_ACTIONS:
            _SEAT_ACTIONS[action](self.room, _text(body, "name"))
        elif action == "seat":
            joining.seat_latecomer(self.room, _text(body, "name"), _text(body, "seat"))
        elif action == "rules":
            self.room.change_rules(find_rules(_text(body, "rules")), _house_rules(body))
        else:
            raise HTTPException(409, "The host has no such action.")
        return JSONResponse({})


def make_app(room: Room, streams: Streams, join_address: str) -> ASGIApp:
    answers = _Routes(room, streams, join_address)
    routes = [
        Route("/", answers.file),
        Route("/tv", answers.file),
        Route("/static/{name:path}", answers.file),
        Route("/qr.svg", answers.qr_code),
        Route("/pictures/{handle}/{size}", answers.picture),
        Route("/state", answers.state),
        Route("/events", answers.events),
        Route("/words", answers.words),
        Route("/rules", answers.rules),
        Route("/rounds", answers.rounds),
        Route("/join", answers.join, methods=["POST"]),
        Route("/move", answers.move, methods=["POST"]),
        Route("/seat", answers.seat, methods=["POST"]),
        Route("/host", answers.host, methods=["POST"]),
    ]
    handlers: dict[Any, Any] = dict.fromkeys((HTTPException, DixitError, OSError), _refused)
    code = room.seating.code
    return Guard(Starlette(routes=[Mount(f"/{code}", routes=routes)], exception_handlers=handlers), code)

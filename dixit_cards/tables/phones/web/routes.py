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
from dixit_cards.tables.phones.room import Room
from dixit_cards.tables.phones.seating import same_secret
from dixit_cards.tables.phones.web.guard import Guard, refusal
from dixit_cards.tables.phones.web.streams import Streams
from dixit_cards.tables.phones.web.thumbnails import SIZES, thumbnail
from dixit_cards.text import plain

_STATIC = Path(__file__).parent.parent / "static"
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_KEEP = {"cache-control": "private, max-age=86400, immutable"}


async def _body(request: Request) -> dict[str, Any]:
    content = b""
    try:
        async with asyncio.timeout(limits.REQUEST_SECONDS):
            async for chunk in request.stream():
                if len(content := content + chunk) > limits.REQUEST_BYTES:
                    raise HTTPException(413, f"A request has {limits.REQUEST_BYTES:,} bytes at most.")
        document = json.loads(content)
    except (ValueError, RecursionError, TimeoutError, ClientDisconnect):
        document = None
    if not isinstance(document, dict):
        raise HTTPException(400, "A request is one JSON object.")
    return document


def _text(document: dict[str, Any], key: str) -> str:
    if not isinstance(value := document.get(key), str):
        raise HTTPException(400, f'"{key}" must be text.')
    return value


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    if isinstance(error, OSError):
        return refusal(507, f"The host's computer could not save that: {error.strerror}. Try again.")
    return refusal(409, plain(str(error)))


class _Routes:
    def __init__(self, room: Room, streams: Streams, join_address: str) -> None:
        self.room, self.streams, self.join_address = room, streams, join_address
        self.static = {path.relative_to(_STATIC).as_posix(): path.read_bytes() for path in _STATIC.rglob("*.*")}

    def _is_host(self, request: Request) -> bool:
        return same_secret(request.headers.get("x-host-token"), self.room.seating.host_token)

    async def file(self, request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in self.static:
            raise HTTPException(404)
        return Response(self.static[name], media_type=_TYPES[name.rpartition(".")[2]])

    async def qr_code(self, request: Request) -> Response:
        segno.make(self.join_address, micro=False).save(buffer := io.BytesIO(), "svg", light="white", omitsize=True)
        return Response(buffer.getvalue(), media_type=_TYPES["svg"])

    async def picture(self, request: Request) -> Response:
        card_id, size = self.room.card_ids.get(request.path_params["handle"]), request.path_params["size"]
        card = self.room.match.cards[card_id] if self.room.match and card_id else None
        if card is None or size not in SIZES:
            raise HTTPException(404)
        try:
            return Response(await run_in_threadpool(thumbnail, card, size), headers=_KEEP, media_type="image/jpeg")
        except DixitError:  # whose message would tell the host's folders
            raise HTTPException(404) from None

    async def events(self, request: Request) -> Response:
        events = self.streams.events(request.headers.get("x-seat-token"), self._is_host(request))
        return StreamingResponse(events, media_type="text/event-stream")

    async def join(self, request: Request) -> Response:
        body = await _body(request)
        return JSONResponse({"token": self.room.join(_text(body, "name"), body.get("colour"), _text(body, "nonce"))})

    async def move(self, request: Request) -> Response:
        body = await _body(request)
        if (seat := self.room.seat_of(request.headers.get("x-seat-token"))) is None:
            raise HTTPException(403, "You have no seat in this game.")
        self.room.play(seat, body)
        return JSONResponse({})

    async def host(self, request: Request) -> Response:
        if not self._is_host(request):
            raise HTTPException(403, "Only the host can do that.")
        body = await _body(request)
        if (action := _text(body, "action")) == "start":
            self.room.start()
        elif action == "add":
            self.room.add_bot()
        else:
            self.room.reassign(action, _text(body, "name"))
        return JSONResponse({})


def make_app(room: Room, streams: Streams, join_address: str) -> ASGIApp:
    own = _Routes(room, streams, join_address)
    routes = [
        Route("/", own.file),
        Route("/tv", own.file),
        Route("/static/{name:path}", own.file),
        Route("/qr.svg", own.qr_code),
        Route("/pictures/{handle}/{size}", own.picture),
        Route("/events", own.events),
        Route("/join", own.join, methods=["POST"]),
        Route("/move", own.move, methods=["POST"]),
        Route("/host", own.host, methods=["POST"]),
    ]
    handlers: dict[Any, Any] = dict.fromkeys((HTTPException, DixitError, OSError), _refused)
    code = room.seating.code
    return Guard(Starlette(routes=[Mount(f"/{code}", routes=routes)], exception_handlers=handlers), code)

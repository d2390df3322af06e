"""Serving one of the editor's pages to this computer alone, since it can change the library."""

import secrets
import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.types import Receive, Scope, Send

from dixit_cards import limits
from dixit_cards.errors import DixitError
from dixit_cards.web.guard import Guard, RateLimit, error_page
from dixit_cards.web.server import LOOPBACK, PageFiles, Place, Server, listen, origin_of, run_loop

_KEPT_BY_BROWSER = {"cache-control": "private, max-age=86400, immutable"}
_TOO_OLD = "This browser is too old for the page, which needs Chrome 76, Safari 15 or later."


def picture_response(jpeg: bytes, may_be_kept: bool = True) -> Response:
    """The browser may keep a picture whose address names its content."""
    return Response(jpeg, 200, _KEPT_BY_BROWSER if may_be_kept else None, "image/jpeg")


def _refusal(request: Request, status: int, message: str) -> Response:
    """A page for a person who opened the address, and JSON for a script."""
    if "text/html" in request.headers.get("accept", ""):
        return error_page(status, message, "en")
    return JSONResponse({"error": message}, status)


def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _refusal(request, error.status_code, error.detail)
    if isinstance(error, OSError):
        return _refusal(request, 507, f"{error.filename or 'a file'}: {error.strerror or error}.")
    return _refusal(request, 409, str(error))


def _is_from_our_page(request: Request) -> bool:
    """Another site shows in Origin, or in Host if it has pointed a name of its own at this computer."""
    host = request.headers.get("host", "")
    own_origin = f"http://{host}"
    return host.partition(":")[0] in (LOOPBACK, "localhost") and request.headers.get("origin", own_origin) == own_origin


class Site:
    """A page in static/, with the routes that it calls. A route refuses by raising `DixitError`."""

    def __init__(self, page: str, routes: Sequence[Route], at_end: Callable[[], None] = lambda: None) -> None:
        self._at_end = at_end
        self.code = secrets.token_urlsafe(16)
        files = PageFiles(Path(__file__).parent / "static")

        async def front(request: Request) -> Response:
            request.path_params["name"] = page
            return await files.answer(request)

        own_routes = [
            Route("/", front),
            # As on disk, so that the type checker can follow a script's imports.
            Route("/editor/static/{name:path}", files.answer),
            Route("/web/static/{name:path}", files.answer),
            Route("/too-old", lambda request: error_page(200, _TOO_OLD, "en")),
        ]
        handlers: dict[Any, Any] = dict.fromkeys((HTTPException, DixitError, OSError), _refused)
        self._guard = Guard(
            Starlette(routes=[Mount(f"/{self.code}", routes=[*own_routes, *routes])], exception_handlers=handlers),
            self.code,
            wrong_code=lambda request: _refusal(request, 404, "Open the address that the command printed."),
            too_many_requests=lambda request: _refusal(request, 429, "Too many requests. Wait a moment."),
        )
        # A page may ask for every picture of a set at once.
        self._guard.requests = RateLimit(limits.CARDS_PER_SET, limits.CARDS_PER_SET)
        self._server = Server(self)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        answer = self._guard if _is_from_our_page(request) else _refusal(request, 403, "Only the page itself may ask.")
        await answer(scope, receive, send)

    def serve(self, port: int | None, opens_browser: bool, tell: Callable[[str], None]) -> None:
        """Serve until Ctrl-C or `stop`. `tell` is given the address."""
        with listen(Place(LOOPBACK, port or 0)) as listener, suppress(KeyboardInterrupt):
            address = f"{origin_of(listener)}/{self.code}/"
            tell(address)
            if opens_browser:  # in a thread, since a browser that runs in the terminal returns only once it is closed
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            run_loop(self._server.serve([listener]))
            self._at_end()

    def stop(self) -> None:
        """From any thread. Requests that are under way are still answered."""
        self._server.should_exit = True

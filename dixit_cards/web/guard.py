"""The checks before every route: the rate limits and the secret code. It also adds the security headers."""

import base64
import hashlib
import html
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dixit_cards import limits
from dixit_cards.web import same_secret

# A wrong address gets a page with its style inside, since the style sheets are served only under the code.
_ERROR_STYLE = (
    "body{margin:0;padding:30vh 1.5rem 0;background:#171433;color:#f6cf73;text-align:center}"
    "h1{max-width:24em;margin:auto;font:italic 1.6rem/1.3 Georgia,serif}"
)
_ERROR_PAGE = (
    '<!doctype html><html lang="{language}"><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    "<title>Dixit</title><style>{style}</style><h1>{message}</h1></html>"
)
_ERROR_STYLE_HASH = base64.b64encode(hashlib.sha256(_ERROR_STYLE.encode()).digest()).decode()
_POLICY = (
    f"default-src 'none'; script-src 'self'; style-src 'self' 'sha256-{_ERROR_STYLE_HASH}'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    b"content-security-policy": _POLICY.encode(),
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"no-referrer",
    b"cache-control": b"no-store",
}
_MOST_ADDRESSES = 4096

Answer = Callable[[Request], Response]


def error_page(status: int, message: str, language_code: str) -> Response:
    page = _ERROR_PAGE.format(language=language_code, style=_ERROR_STYLE, message=html.escape(message))
    return HTMLResponse(page, status)


@dataclass
class _Bucket:
    requests_left: float
    filled_at: float


@dataclass
class RateLimit:
    """A token bucket for each address."""

    per_second: float
    burst: int
    _buckets: dict[str, _Bucket] = field(default_factory=dict)

    def _bucket(self, address: str) -> _Bucket:
        now = time.monotonic()
        bucket = self._buckets.pop(address, _Bucket(self.burst, now))
        bucket.requests_left = min(self.burst, bucket.requests_left + (now - bucket.filled_at) * self.per_second)
        bucket.filled_at = now
        self._buckets[address] = bucket  # put back last, so that the first is the one that was silent longest
        if len(self._buckets) > _MOST_ADDRESSES:
            del self._buckets[next(iter(self._buckets))]
        return bucket

    def is_used_up(self, address: str) -> bool:
        return self._bucket(address).requests_left < 1

    def count(self, address: str) -> None:
        self._bucket(address).requests_left -= 1


class Guard:
    """Lets through only requests whose path begins with `/code`. The app words the two refusals itself."""

    def __init__(self, app: ASGIApp, code: str, *, wrong_code: Answer, too_many_requests: Answer) -> None:
        self.app, self.code = app, code
        self.wrong_code, self.too_many_requests = wrong_code, too_many_requests
        self.requests = RateLimit(limits.REQUESTS_PER_SECOND, limits.REQUEST_BURST)
        self.wrong_codes = RateLimit(limits.WRONG_CODES_PER_SECOND, limits.WRONG_CODE_BURST)

    def _refusal(self, request: Request) -> Response | None:
        address = request.client.host if request.client else ""
        # An address that has guessed too often is refused with the right code too, so that it learns nothing.
        if self.requests.is_used_up(address) or self.wrong_codes.is_used_up(address):
            return self.too_many_requests(request)
        self.requests.count(address)
        given_code = request.scope["path"].lstrip("/").partition("/")[0]
        if not same_secret(given_code, self.code):
            self.wrong_codes.count(address)
            return self.wrong_code(request)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = _HEADERS | dict(message.get("headers", ()))  # a route's own header wins
                message["headers"] = list(headers.items())
            await send(message)

        answer = self._refusal(Request(scope)) or self.app
        await answer(scope, receive, send_with_headers)

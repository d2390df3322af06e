"""What stands before every route: the rate limits, the game's code and the security headers."""

import time
from dataclasses import dataclass, field

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dixit_cards import limits
from dixit_cards.tables.phones.seating import same_secret

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    b"content-security-policy": _POLICY.encode(),
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"no-referrer",
    b"cache-control": b"no-store",
}
_MOST_ADDRESSES = 4096


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status)


@dataclass
class RateLimit:
    per_second: float
    burst: int
    _left: dict[str, tuple[float, float]] = field(default_factory=dict)

    def allows(self, address: str, cost: int = 1) -> bool:
        now = time.monotonic()
        left, then = self._left.pop(address, (self.burst, now))
        left = min(self.burst, left + (now - then) * self.per_second)
        self._left[address] = (left - cost if left >= 1 else left, now)
        if len(self._left) > _MOST_ADDRESSES:
            del self._left[next(iter(self._left))]
        return left >= 1


class Guard:
    def __init__(self, app: ASGIApp, code: str) -> None:
        self.app, self.code = app, code
        self.requests = RateLimit(limits.REQUESTS_PER_SECOND, limits.REQUEST_BURST)
        self.wrong_codes = RateLimit(limits.WRONG_CODES_PER_SECOND, limits.WRONG_CODE_BURST)

    def _answerer(self, scope: Scope) -> ASGIApp:
        address = scope["client"][0] if scope.get("client") else ""
        is_right = same_secret(scope["path"].lstrip("/").partition("/")[0], self.code)
        if not self.requests.allows(address) or not self.wrong_codes.allows(address, cost=not is_right):
            return refusal(429, "Too many requests. Wait a moment.")
        return self.app if is_right else refusal(404, "No game is at this address. Scan the code again.")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = list({**_HEADERS, **dict(message.get("headers", ()))}.items())
            await send(message)

        await self._answerer(scope)(scope, receive, send_guarded)

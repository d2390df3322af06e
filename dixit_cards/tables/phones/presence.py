"""Which pages are there. A page shows that it is alive by asking for news again and again."""

import time
from collections import Counter
from dataclasses import dataclass

GRACE_SECONDS = 10  # for a page to ask again after an answer
RELOAD_SECONDS = 2  # for a page that hung up to come back, so that a reload is not shown as leaving


@dataclass(frozen=True)
class Visitor:
    """One open page."""

    token: str | None = None  # of its seat, if it has had one
    is_host: bool = False
    is_television: bool = False
    browser_id: str = ""  # made up by the browser, to tell those without a seat apart


class Presence:
    def __init__(self) -> None:
        self._waiting: Counter[Visitor] = Counter()
        self._expected_until: dict[Visitor, float] = {}

    @property
    def visitors(self) -> set[Visitor]:
        return {*self._waiting, *self._expected_until}

    def arrive(self, visitor: Visitor) -> bool:
        """A page waits for news. Returns whether it was away until now."""
        was_away = visitor not in self.visitors
        self._waiting[visitor] += 1
        return was_away

    def depart(self, visitor: Visitor, hung_up: bool) -> None:
        self._waiting -= Counter([visitor])
        self._expected_until[visitor] = time.monotonic() + (RELOAD_SECONDS if hung_up else GRACE_SECONDS)

    def forget_the_silent(self) -> bool:
        """Returns whether anybody is now away who was not before."""
        before, now = self.visitors, time.monotonic()
        self._expected_until = {visitor: until for visitor, until in self._expected_until.items() if until > now}
        return self.visitors != before

    def is_online(self, token: str | None) -> bool:
        return token is not None and any(visitor.token == token for visitor in self.visitors)

    @property
    def has_television(self) -> bool:
        return any(visitor.is_television for visitor in self.visitors)

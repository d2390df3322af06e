"""Twelve phones on loopback: how soon a move reaches them all, and what a hand weighs."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.material import demo_folder
from benchmarks.measuring import Figure
from tests.support.hosting import Host, Phone, play_one_move

# All twelve phones share one address here, and without a pause they would pass its limit on requests.
PAUSE_SECONDS = 0.12
DELAY_GOAL_MS = 100
HAND_GOAL_KB = 600


def _hand_bytes(host: Host, phone: Phone) -> int:
    return sum(len(host.client.get(f"pictures/{card['handle']}/small").content) for card in phone.game()["hand"])


def _last_heard_at(phone: Phone) -> float:
    heard_at, _ = phone.heard[-1]
    return heard_at


def run(work: Path) -> Iterator[Figure]:
    host = Host(demo_folder(work) / "out" / "manifest.yaml", "--seed", 1, folder=work)
    try:
        phones = [Phone(host, name) for name in "ABCDEFGHIJKL"]
        host.order("start").raise_for_status()
        heaviest_bytes = max(_hand_bytes(host, phone) for phone in phones)
        delays_ms = []
        while sent_at := play_one_move(phones):
            delays_ms.append(1000 * (max(map(_last_heard_at, phones)) - sent_at))
            time.sleep(PAUSE_SECONDS)
    finally:
        host.stop()
    slow_ms = statistics.quantiles(delays_ms, n=20)[-1]
    detail = f"{len(delays_ms)} moves"
    yield Figure("a move reaches all 12 seats, 95th percentile, ms", slow_ms, DELAY_GOAL_MS, detail=detail)
    yield Figure("the heaviest of 12 hands, KB", heaviest_bytes / 1000, HAND_GOAL_KB)

"""Twelve phones on loopback: how soon a move reaches them all, and what a hand weighs."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.material import demo_folder
from benchmarks.measuring import Figure
from tests.support.hosting import Host, Phone, play_one_move


def run(work: Path) -> Iterator[Figure]:
    host = Host(demo_folder(work) / "out" / "manifest.yaml", "--seed", 1, folder=work)
    try:
        phones = [Phone(host, name) for name in "ABCDEFGHIJKL"]
        host.order("start").raise_for_status()
        weights = [
            sum(len(host.client.get(f"pictures/{card['handle']}/small").content) for card in phone.game()["hand"])
            for phone in phones
        ]
        delays = []
        while sent := play_one_move(phones):
            delays.append(1000 * (max(phone.heard[-1][0] for phone in phones) - sent))
    finally:
        host.stop()
    slow = statistics.quantiles(delays, n=20)[-1]
    yield Figure("a move reaches all 12 seats, 95th percentile, ms", slow, 100, detail=f"{len(delays)} moves")
    yield Figure("the heaviest of 12 hands, KB", max(weights) / 1000, 600)

"""A game of bots against Python's bare start, and drawing a hand."""

import io
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console

from benchmarks.material import demo_folder
from benchmarks.measuring import BARE_START, DIXIT, Figure, side_by_side, time_ratio
from dixit_cards.decks.manifest import read_manifest
from dixit_cards.tables.terminal.gallery import Exhibit, draw_gallery
from dixit_cards.tables.terminal.graphics import Graphics, Protocol


def _milliseconds_a_hand(manifest: Path, protocol: Protocol, columns: int, rows: int) -> float:
    """The median of hands that were never drawn before, from the files to the escape codes."""
    cards, times = read_manifest(manifest).cards, []
    for start in range(0, 90, 6):
        console = Console(file=io.StringIO(), force_terminal=True, color_system="truecolor", width=columns, height=rows)
        exhibits = [Exhibit(card, number) for number, card in enumerate(cards[start : start + 6], 1)]
        began = time.perf_counter()
        draw_gallery(Graphics(console, protocol), exhibits, columns, rows - 7)
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times)


def run(work: Path) -> Iterator[Figure]:
    manifest = demo_folder(work) / "out" / "manifest.yaml"
    costs = side_by_side(
        {"bare": BARE_START, "game": [*DIXIT, "play", manifest, "--bots", "6", "--seed", "1"]}, work, 15
    )
    yield time_ratio("a game of six bots / bare start", costs["game"], costs["bare"], 6)
    for protocol in (Protocol.BLOCKS, Protocol.KITTY, Protocol.ITERM, Protocol.SIXEL):
        yield Figure(
            f"drawing a hand at 80 x 24, {protocol}, ms", _milliseconds_a_hand(manifest, protocol, 80, 24), 100
        )

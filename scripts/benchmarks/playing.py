"""A game of bots and a list of saved games, against Python's bare start; and drawing a hand."""

import io
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from rich.console import Console

from benchmarks.material import demo_folder
from benchmarks.measuring import BARE_START, DIXIT, Figure, run_once, side_by_side, time_ratio
from dixit_cards.decks.manifest import read_manifest
from dixit_cards.tables.terminal.gallery import Exhibit, Graphics, Protocol, draw_gallery


def _milliseconds_a_hand(
    manifest: Path, protocol: Protocol, colours: Literal["256", "truecolor"] = "truecolor"
) -> float:
    """The median of hands that were never drawn before, from the files to the escape codes."""
    columns, rows = 80, 24
    cards, times = read_manifest(manifest).cards, []
    for start in range(0, 90, 6):
        console = Console(file=io.StringIO(), force_terminal=True, color_system=colours, width=columns, height=rows)
        exhibits = [Exhibit(card, number) for number, card in enumerate(cards[start : start + 6], 1)]
        began = time.perf_counter()
        draw_gallery(Graphics(console, protocol), exhibits, columns, rows - 7)
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times)


def _library_with_saved_games(work: Path, manifest: Path) -> Path:
    """Of every ten records, one is unfinished and one is from the first release."""
    library, record = work / "many-games", work / "one-game.jsonl"
    run_once([*DIXIT, "play", manifest, "--bots", "6", "--seed", "1", "--log", record], work)
    finished = record.read_text()
    unfinished = "".join(finished.splitlines(keepends=True)[:20])
    first_release = finished.replace("dixit-game/3", "dixit-game/1")
    (library / "games").mkdir(parents=True)
    for number, content in enumerate(([unfinished, first_release] + [finished] * 8) * 30):
        (library / "games" / f"{number}.jsonl").write_text(content)
    return library


def run(work: Path) -> Iterator[Figure]:
    manifest = demo_folder(work) / "out" / "manifest.yaml"
    costs = side_by_side(
        {"bare": BARE_START, "game": [*DIXIT, "play", manifest, "--bots", "6", "--seed", "1"]}, work, 15
    )
    yield time_ratio("a game of six bots / bare start", costs["game"], costs["bare"], 6)
    listing = [*DIXIT, "--library", _library_with_saved_games(work, manifest), "list"]
    costs = side_by_side({"bare": BARE_START, "list": listing}, work, 15)
    yield time_ratio("list, 300 saved games / bare start", costs["list"], costs["bare"], 5)
    for protocol in (Protocol.BLOCKS, Protocol.KITTY, Protocol.ITERM, Protocol.SIXEL):
        yield Figure(f"drawing a hand at 80 x 24, {protocol}, ms", _milliseconds_a_hand(manifest, protocol), 100)
    yield Figure("the same in blocks of 256 colours, ms", _milliseconds_a_hand(manifest, Protocol.BLOCKS, "256"), 100)

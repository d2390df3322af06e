"""`list` and `check` in a library with many saved games, against Python starting with Typer and PyYAML."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import BARE_START, DIXIT, Figure, run_once, side_by_side, time_ratio

GAMES = 300
UNFINISHED = 50
LINES_OF_AN_UNFINISHED_GAME = 20


def run(work: Path) -> Iterator[Figure]:
    library, record = work / "many-games", work / "one-game.jsonl"
    dixit = [*DIXIT, "--library", library]
    run_once([*dixit, "merge", "dixit", "quest", "mirrors", "--name", "tonight", "--players", "6"], work)
    run_once([*dixit, "play", "tonight", "--bots", "6", "--seed", "1", "--log", record], work)
    lines = record.read_bytes().splitlines(keepends=True)
    (library / "games").mkdir(exist_ok=True)
    for number in range(GAMES):
        kept = lines[:LINES_OF_AN_UNFINISHED_GAME] if number < UNFINISHED else lines
        (library / "games" / f"{number}.jsonl").write_bytes(b"".join(kept))
    commands = {
        f"list, {GAMES} saved games": [*dixit, "list"],
        f"check --players 6, {GAMES} saved games": [*dixit, "check", "tonight", "--players", "6"],
    }
    costs = side_by_side({"bare": BARE_START, **commands}, work, runs=15)
    for what in commands:
        yield time_ratio(f"{what} / bare start", costs[what], costs["bare"], 5)

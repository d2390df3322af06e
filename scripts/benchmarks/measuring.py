"""Timing whole processes side by side, and reporting each figure against its goal."""

import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

DIXIT = [sys.executable, "-m", "dixit_cards"]
BARE_START = [sys.executable, "-c", "import typer, yaml"]

# A child's peak memory starts from its parent's, so a small process does the starting.
_STARTER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mib: float


@dataclass(frozen=True)
class Figure:
    """One line of the report. It meets its goal when it lies between `least` and `most`."""

    what: str
    value: float
    most: float | None = None
    least: float | None = None
    detail: str = ""

    @property
    def met(self) -> bool:
        return (self.most is None or self.value <= self.most) and (self.least is None or self.value >= self.least)


def empty_cache(folder: Path) -> None:
    shutil.rmtree(folder / "cache", ignore_errors=True)


def run_once(command: Command, folder: Path) -> Cost:
    """It runs in `folder`, and has its cache there."""
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache")}
    starter = [sys.executable, "-S", "-c", _STARTER, *map(str, command)]
    done = subprocess.run(starter, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return Cost(*map(float, done.stdout.split()))


def side_by_side(
    commands: Mapping[str, Command], folder: Path, runs: int = 7, before: Callable[[str], None] | None = None
) -> dict[str, Cost]:
    """The median cost of each command. They take turns, after one turn to warm up; `before` is not timed."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(runs + 1):
        for name, command in commands.items():
            if before:
                before(name)
            costs[name].append(run_once(command, folder))
    return {
        name: Cost(
            statistics.median(cost.seconds for cost in found[1:]),
            statistics.median(cost.peak_mib for cost in found[1:]),
        )
        for name, found in costs.items()
    }


def time_ratio(what: str, ours: Cost, peer: Cost, most: float | None) -> Figure:
    return Figure(what, ours.seconds / peer.seconds, most, detail=f"{ours.seconds:.2f} s / {peer.seconds:.2f} s")

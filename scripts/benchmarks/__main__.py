"""Measure speed and memory against peers in the same run. Exits with 1 if a goal is missed."""

import argparse
import compileall
import os
import pkgutil
import platform
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import dixit_cards

_NOT_TOPICS = ("__main__", "material", "measuring")
TOPICS = [
    module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name not in _NOT_TOPICS
]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(TOPICS)}; default: all")
    parser.add_argument("--cards", type=Path, help="for quality and painted: a folder of cards; default: the demo's")
    arguments = parser.parse_args()
    topics = arguments.topics or TOPICS
    if unknown := set(topics) - set(TOPICS):
        parser.error(f"no topic named {unknown.pop()}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, {platform.system()}, Python {platform.python_version()}")
    # As pip does for the peers. With PYTHONDONTWRITEBYTECODE set, every run would compile the project anew.
    compileall.compile_dir(Path(dixit_cards.__file__).parent, quiet=1)
    missed = False
    with tempfile.TemporaryDirectory() as work:
        for topic in topics:
            print(f"\n{topic}")
            own = {"cards": arguments.cards} if topic in ("quality", "painted") else {}
            for figure in import_module(f"benchmarks.{topic}").run(Path(work), **own):
                goal = f"<= {figure.most}" if figure.most is not None else f">= {figure.least}" if figure.least else ""
                verdict = "" if not goal else "ok" if figure.met else "MISSED"
                print(f"  {figure.what:<58} {figure.value:8.2f} {goal:<8} {verdict:<6} {figure.detail}", flush=True)
                missed |= not figure.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

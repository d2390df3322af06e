"""The virtual environment behind the scripts beside this file. It is made on first use, and kept up to date."""

import compileall
import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

_LEAST_PYTHON = (3, 11)
# What is lost without each extra. Some have no build for the newest Python, or for every kind of computer.
_COSTS = {
    "scan": "cards cannot be cut from photos and scans (import --scan, identify)",
    "crop": "automatic crops do not look for faces",
    "sight": "bots and `dixit find` go by tags, and do not see the pictures",
    "dev": "ruff, mypy or the benchmarks' peers are missing",
}
FEATURES = ("scan", "crop", "sight")


def _make_environment():
    try:
        if not PYTHON.exists() or subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
            venv.create(FOLDER, clear=True, symlinks=os.name != "nt", with_pip=True)
    except (subprocess.CalledProcessError, OSError):
        sys.exit("Python could not make a virtual environment. On Debian or Ubuntu, install python3-venv.")


def _pip_fault(extras):
    """What pip said, if it could not install the project with these extras."""
    project = f".[{','.join(extras)}]" if extras else "."
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--prefer-binary"]
    done = subprocess.run(
        [*pip, "--editable", project], cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
    )
    return f"{done.stdout}{done.stderr}" if done.returncode else None


def _install(needed, optional):
    # An editable install holds the project's path, so a moved project needs a new one.
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamps = {name: FOLDER / f"tried-{name}" for name in ("base", *needed, *optional)}
    new = [name for name, stamp in stamps.items() if not stamp.exists() or stamp.read_text() != wanted]
    if PYTHON.exists() and not new:
        return
    print(f"Setting up {FOLDER}. This takes a minute, once.", file=sys.stderr)
    _make_environment()
    fault = _pip_fault([*needed, *optional])
    if fault and optional:
        fault = _pip_fault(needed)
        if not fault:
            _install_one_by_one(optional, stamps)
    if fault:
        sys.exit(
            f"{fault}The libraries could not be installed. Check the connection. "
            "If pip found no version of a library for this Python, try an older Python."
        )
    compileall.compile_dir(ROOT / "dixit_cards", quiet=2)  # pip does not, for an editable install
    for stamp in stamps.values():
        stamp.write_text(wanted)


def _install_one_by_one(extras, stamps):
    for extra in extras:
        if fault := _pip_fault([extra]):
            log = FOLDER / f"{extra}.log"
            log.write_text(fault, "utf-8")
            print(
                f'The extra "{extra}" could not be installed, so {_COSTS[extra]}. All else works.\n'
                f"  The reason is in {log}. To try again, delete {stamps[extra]}.",
                file=sys.stderr,
            )


def run(*arguments, needed=(), optional=(), folder=None):
    """Become the environment's Python, with these arguments. An optional extra that cannot be had is left out."""
    if sys.version_info < _LEAST_PYTHON:
        sys.exit(
            f"dixit-cards needs Python {'.'.join(map(str, _LEAST_PYTHON))} or later, not {sys.version.split()[0]}."
        )
    _install(needed, optional)
    os.chdir(folder or ".")
    command = [str(PYTHON), *arguments]
    if os.name == "nt":
        # Ctrl-C reaches both processes. This one must wait on, while the other saves its game and ends.
        signal.signal(signal.SIGINT, lambda number, frame: None)
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)

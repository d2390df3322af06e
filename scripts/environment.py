"""The virtual environment behind the scripts beside this file. It is made on first use, and kept up to date."""

import compileall
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

_LEAST_PYTHON = (3, 11)


def _install(extra):
    # An editable install holds the project's path, so a moved project needs a new one.
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = FOLDER / f"installed-{extra}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up {FOLDER}. This takes a minute, once.", file=sys.stderr)
    try:
        if not PYTHON.exists() or subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
            venv.create(FOLDER, clear=True, symlinks=os.name != "nt", with_pip=True)
    except (subprocess.CalledProcessError, OSError):
        sys.exit("Python could not make a virtual environment. On Debian or Ubuntu, install python3-venv.")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".[{extra}]"]
    done = subprocess.run(pip, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        sys.exit(
            f"{done.stdout}{done.stderr}The libraries could not be installed. Check the connection, and try again."
        )
    compileall.compile_dir(ROOT / "dixit_cards", quiet=2)  # pip does not, for an editable install
    stamp.write_text(wanted)


def run(extra, *arguments, folder=None):
    """Become the environment's Python, with these arguments."""
    if sys.version_info < _LEAST_PYTHON:
        sys.exit(
            f"dixit-cards needs Python {'.'.join(map(str, _LEAST_PYTHON))} or later, not {sys.version.split()[0]}."
        )
    _install(extra)
    os.chdir(folder or ".")
    command = [str(PYTHON), *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)

"""scripts/dixit with the real pip, offline, on a small project whose extra `sight` cannot be installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.docs import ROOT
from tests.support.samples import write

PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = r"""
import os, zipfile

def build_editable(folder, config_settings=None, metadata_directory=None):
    extras = "".join(f"Provides-Extra: {extra}\n" for extra in ("scan", "crop", "sight"))
    needs = 'Requires-Dist: absent; extra == "sight"\n'
    with zipfile.ZipFile(f"{folder}/small-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("small.pth", os.getcwd())
        wheel.writestr("small-1.dist-info/METADATA", f"Metadata-Version: 2.1\nName: small\nVersion: 1\n{extras}{needs}")
        wheel.writestr("small-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("small-1.dist-info/RECORD", "")
    return "small-1-py3-none-any.whl"
"""


@pytest.mark.slow
def test_the_demo_needs_no_extra_and_one_that_cannot_be_installed_is_named_once():
    shutil.copytree(ROOT / "scripts", "scripts")
    write("pyproject.toml", PYPROJECT)
    write("backend.py", BACKEND)
    write("dixit_cards/__main__.py", "import sys; print('ran', *sys.argv[1:])")

    def remarks_of(command):
        script = [sys.executable, Path("scripts/dixit").absolute(), command]
        done = subprocess.run(script, env={**os.environ, "PIP_NO_INDEX": "1"}, capture_output=True, text=True)
        assert done.stdout == f"ran {command}\n", done.stderr
        return done.stderr

    assert "extra" not in remarks_of("demo").replace(str(Path.cwd()), "")
    remarks = remarks_of("list")
    assert '"sight" could not be installed, so bots' in remarks and '"scan"' not in remarks
    assert remarks_of("list") == ""

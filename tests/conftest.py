"""The fixtures that all tests share. `isolation.py` gives each test an empty folder and an empty home."""

import io
import json
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from dixit_cards.cli import main
from tests.support.samples import picture_folder

collect_ignore = ["stored"]
pytest.register_assert_rewrite("tests.support")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def dixit(capsys, monkeypatch):
    """Run the command line in this process and check its exit status: `dixit("list", status=0).out`."""

    def run(*arguments, status=0, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        result = Result(ended.value.code or 0, *capsys.readouterr())
        assert status in (None, result.status), f"exit {result.status}\n{result.out}\n{result.err}"
        return result

    return run


@pytest.fixture
def mine(dixit):
    """The set `mine`, imported from mine/1.jpg to mine/4.jpg."""
    dixit("import", picture_folder("mine", 4))


@pytest.fixture
def other_disk():
    memory = Path("/dev/shm")
    if not os.access(memory, os.W_OK) or memory.stat().st_dev == Path().stat().st_dev:
        pytest.skip("there is no second disk to write to")
    with tempfile.TemporaryDirectory(dir=memory) as folder:
        yield Path(folder)

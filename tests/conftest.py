"""Each test runs in an empty folder of its own, whose library is ./decks."""

import io
import json
import sys
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from dixit_cards.cli import main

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


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("DIXIT_LIBRARY", "NO_COLOR", "FORCE_COLOR", "COLUMNS", "LINES", "DIXIT_PICTURES"):
        monkeypatch.delenv(name, raising=False)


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

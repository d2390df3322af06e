"""Each test runs in an empty folder of its own, whose library is ./decks."""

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

MODELS = os.environ.get("HF_HOME") or str(
    Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "huggingface"
)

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
def empty_folder(tmp_path, tmp_path_factory, monkeypatch):
    """No test sees the settings, the caches or the language of whoever runs it. Only the model is shared."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_HOME", MODELS)
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    monkeypatch.setenv("LANG", "C.UTF-8")
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    for name in ("DIXIT_LIBRARY", "NO_COLOR", "FORCE_COLOR", "COLUMNS", "LINES", "DIXIT_PICTURES", "DIXIT_SIGHT_MODEL"):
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

"""The fixtures that all tests share. `isolation.py` gives each test an empty folder and an empty home."""

import io
import json
import os
import random
import sys
import tempfile
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from dixit_cards import chance
from dixit_cards.cli import main
from tests.support.samples import picture_folder

collect_ignore = ["stored"] if find_spec("onnxruntime") else ["stored", "sight"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.register_profile("quick", settings.get_profile("seeded"), max_examples=10)
# Hypothesis also draws the numbers and texts that it finds in our loaded modules. Which are loaded depends on the tests
# that ran before in the same process, so a seeded test would get other examples from run to run. No setting stops that.
providers._get_local_constants = lambda: providers._local_constants

SLOW_FIXTURES = {"browser", "model"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out slow tests, and run one case of each other test")
    parser.addoption("--per-file", type=int, metavar="N", help="with --quick, run only the first N tests of each file")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes over 3 s, or uses the browser or the model")
    settings.load_profile("quick" if config.getoption("quick") else "seeded")


@pytest.hookimpl(tryfirst=True)  # before -m reads the markers
def pytest_collection_modifyitems(config, items):
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker("slow")
    if config.getoption("quick"):
        quick = quick_tests(items, config.getoption("per_file"))
        config.hook.pytest_deselected(items=list(set(items) - set(quick)))
        items[:] = quick


def quick_tests(items, per_file):
    first_cases = defaultdict(dict)
    for item in items:
        if not item.get_closest_marker("slow"):
            first_cases[item.path].setdefault(item.nodeid.partition("[")[0], item)
    return [item for in_file in first_cases.values() for item in list(in_file.values())[:per_file]]


@pytest.fixture(autouse=True)
def same_seeds(monkeypatch):
    """A draw or game without --seed still gets a fresh one each time, but every run of a test gets the same ones."""
    monkeypatch.setattr(chance, "os", SimpleNamespace(urandom=random.Random(0).randbytes))


@pytest.fixture(autouse=True)
def symlinks(monkeypatch):
    """A test that makes a symbolic link is skipped where there are none."""
    if not can_make_symlinks():
        reason = "no symbolic links: Wine makes none, and Windows only in developer mode"
        monkeypatch.setattr(Path, "symlink_to", lambda *arguments, **options: pytest.skip(reason))


@cache
def can_make_symlinks():
    with tempfile.TemporaryDirectory() as folder, suppress(OSError):
        Path(folder, "link").symlink_to("target")
        return Path(folder, "link").is_symlink()
    return False


class WindowsText(str):
    """On Windows, paths are printed with backslashes. Tests write them with slashes, and either compares equal."""

    def __eq__(self, other):
        return isinstance(other, str) and self.replace("\\", "/") == other.replace("\\", "/")

    def __ne__(self, other):
        return not self == other

    def __hash__(self):
        return hash(self.replace("\\", "/"))

    def __contains__(self, part):
        return part.replace("\\", "/") in self.replace("\\", "/")


def comparable(value):
    if isinstance(value, list):
        return [comparable(item) for item in value]
    if isinstance(value, dict):
        return {key: comparable(item) for key, item in value.items()}
    is_windows_path = sys.platform == "win32" and isinstance(value, str) and "\\" in value
    return WindowsText(value) if is_windows_path else value


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return comparable(json.loads(self.out))


@pytest.fixture
def dixit(capsys, monkeypatch):
    """Run the command line in this process and check its exit status: `dixit("list", status=0).out`."""

    def run(*arguments, status=0, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        result = Result(ended.value.code or 0, *map(comparable, capsys.readouterr()))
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

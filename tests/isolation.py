"""A pytest plugin that keeps every test away from the library, settings, cache and language of whoever runs it.

It works through the environment, so it holds for the processes that tests start too. Only the model is shared.
"""

import os
import tempfile
from pathlib import Path

import pytest

_MODELS = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "huggingface")
_LANGUAGE_CHOICES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES")
_TERMINAL_CHOICES = ("NO_COLOR", "FORCE_COLOR", "COLUMNS", "LINES")
_DIXIT_CHOICES = ("DIXIT_LIBRARY", "DIXIT_PICTURES", "DIXIT_SIGHT_MODEL")


def move_home(monkeypatch, home):
    """From now on the user's home, with their settings and cache, is this folder."""
    folders = {
        "HOME": home,
        "USERPROFILE": home,
        "XDG_CONFIG_HOME": home / "config",
        "XDG_CACHE_HOME": home / "cache",
        # Windows is asked for its folders by a system call, which only this variable of platformdirs overrides.
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": home / "cache",
    }
    for name, folder in folders.items():
        monkeypatch.setenv(name, str(folder))


def pytest_configure(config):
    """For all that runs outside a test: imports, and the fixtures of a module or session."""
    monkeypatch, home = pytest.MonkeyPatch(), tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    config.add_cleanup(home.cleanup)
    config.add_cleanup(monkeypatch.undo)
    move_home(monkeypatch, Path(home.name))
    monkeypatch.setenv("HF_HOME", str(_MODELS))
    monkeypatch.setenv("LANG", "C.UTF-8")
    for name in (*_LANGUAGE_CHOICES, *_TERMINAL_CHOICES, *_DIXIT_CHOICES):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, tmp_path_factory, monkeypatch):
    """Each test runs in an empty folder of its own, whose library is ./decks, and has an empty home."""
    monkeypatch.chdir(tmp_path)
    move_home(monkeypatch, tmp_path_factory.mktemp("home"))

"""No test can reach the library, settings or cache of whoever runs it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from dixit_cards.storage.cache import cache_folder
from dixit_cards.storage.files import user_config
from tests.support.docs import ROOT

A_CARELESS_TEST = """
import pytest
from dixit_cards.cli import main
from dixit_cards.library.location import remembered

assert remembered() is None

def test_it():
    for command in ("undo", "declare stray --cards 3", "library --forget"):
        with pytest.raises(SystemExit):
            main(command.split())
"""


def test_home_settings_and_cache_lie_in_the_tests_own_folders(tmp_path_factory):
    for folder in (Path.home(), user_config(), cache_folder()):
        assert folder.is_relative_to(tmp_path_factory.getbasetemp())


@pytest.mark.parametrize("variable", [False, True])
def test_a_test_run_leaves_the_users_library_alone(dixit, variable):
    library = Path("precious").absolute()
    dixit("library", library)
    dixit("declare", "promos", "--cards", 3)
    Path("test_careless.py").write_text(A_CARELESS_TEST)
    environment = {**os.environ, "DIXIT_LIBRARY": str(library)} if variable else None
    options = ["-c", ROOT / "pyproject.toml", "--rootdir=.", "--confcutdir=."]
    command = [sys.executable, "-m", "pytest", *options, "test_careless.py"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert [row["name"] for row in dixit("list", "--json").json["sets"]] == ["promos"]

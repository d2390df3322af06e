"""The real model and a small box of the demo's cards. No test downloads the model."""

import os
import subprocess
from pathlib import Path

import pytest

from dixit_cards.demo.scenes import draw_card
from dixit_cards.errors import DixitError
from dixit_cards.sight.model import model_folder
from dixit_cards.storage.files import user_config
from tests.isolation import move_home
from tests.support.samples import DIXIT

BOX_CARDS = 30


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def model(shared_cache, monkeypatch):
    """The model's folder. Tests that use it share one cache, so that each picture is looked at once."""
    move_home(monkeypatch, shared_cache)
    for settings in user_config().glob("*.yaml"):
        settings.unlink()  # they share no choice, such as that bots see
    try:
        return model_folder()
    except DixitError as error:
        if os.environ.get("DIXIT_REQUIRE_TOOLS"):
            pytest.fail(str(error))
        pytest.skip(f"{error} `dixit play DECK --sight` gets it.")


@pytest.fixture(scope="session")
def drawn_box(tmp_path_factory):
    folder = tmp_path_factory.mktemp("art") / "reverie"
    folder.mkdir()
    for number in range(1, BOX_CARDS + 1):
        draw_card("reverie", number, 240).save(folder / f"{number}.jpg", quality=90)
    return folder


@pytest.fixture
def reverie(dixit, drawn_box):
    """The first cards of the demo as the set reverie, without tags."""
    dixit("import", drawn_box)


@pytest.fixture
def elsewhere():
    """Run the command line in a process with an empty model cache. The hub's library reads its settings only once."""

    def run(*arguments, hub=None, program=DIXIT):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment["HF_HOME"] = str(Path("hub").absolute())
        environment |= {"HF_ENDPOINT": hub, "no_proxy": "127.0.0.1"} if hub else {"HF_HUB_OFFLINE": "1"}
        command = [*program, *map(str, arguments)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
        return done

    return run

"""Getting the model, from a stand-in for the hub on this computer, and going on without it."""

import json
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from dixit_cards.sight.model import MODEL_NAME, REVISION, TOKENIZER, WEIGHTS
from dixit_cards.storage.files import sha256_of
from tests.support.samples import picture_folder, write

pytest.importorskip("huggingface_hub")

PLAY = ["play", "mine", "--bots", 4, "--seed", 1, "--json"]


@pytest.fixture(autouse=True)
def mine(dixit):
    dixit("import", picture_folder("mine", 24, (40, 60)))


@pytest.fixture
def hub():
    """It serves the files in `hub.files` by name, and lists each request in `hub.asked`."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.asked.append(self.path)
            path = server.files.get(self.path.removeprefix(f"/{MODEL_NAME}/resolve/{REVISION}/"))
            self.send_response(200 if path else 403)
            self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", f'"{Path(self.path).stem}"')
            self.send_header("Content-Length", str(path.stat().st_size if path else 0))
            self.end_headers()
            return path

        def do_GET(self):
            if path := self.do_HEAD():
                with path.open("rb") as file:
                    shutil.copyfileobj(file, self.wfile)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
    shutil.rmtree("hub", ignore_errors=True)


def test_nothing_is_downloaded_unasked(hub, elsewhere):
    done = elsewhere("find", "mine", "fox", hub=hub.url)
    assert "--sight" in done.stderr and "1.5 GB" in done.stderr and "tags only" in done.stderr
    elsewhere("play", "mine", "--players", "Ana", "--bots", 3, hub=hub.url)
    assert hub.asked == []


def test_a_damaged_download_is_refused_and_the_next_one_mends_it_for_good(hub, elsewhere, model, dixit):
    dixit("import", picture_folder("few", 2, (40, 60)))
    find = ["find", "few", "circles", "--json"]
    hub.files = {TOKENIZER.name: write("noise", bytes(TOKENIZER.size)), WEIGHTS.name: model / WEIGHTS.name}
    done = elsewhere(*find, "--sight", hub=hub.url)
    assert done.stderr.index("1.5 GB") < done.stderr.index("arrived damaged")
    assert "interrupted, it starts again" in done.stderr
    assert json.loads(done.stdout)["sight"] is False

    hub.files[TOKENIZER.name] = model / TOKENIZER.name
    assert json.loads(elsewhere(*find, "--sight", hub=hub.url).stdout)["sight"] is True
    assert all(REVISION in path for path in hub.asked)
    hub.asked.clear()
    assert json.loads(elsewhere(*find, "--sight", hub=hub.url).stdout)["sight"] is True
    assert hub.asked == []


def test_when_the_download_fails_the_game_goes_on_with_todays_bots(hub, elsewhere, dixit):
    done = elsewhere(*PLAY, "--sight", hub=hub.url)
    assert "could not be downloaded" in done.stderr and "--sight-model" in done.stderr
    assert json.loads(done.stdout) == dixit(*PLAY).json


def test_a_missing_extra_is_named(elsewhere):
    without = "import sys; sys.modules['onnxruntime'] = None; from dixit_cards.cli import main; main(sys.argv[1:])"
    done = elsewhere(*PLAY, "--sight", program=[sys.executable, "-c", without])
    assert "-m pip install huggingface-hub onnx onnxruntime" in done.stderr


def test_a_named_folder_is_used_and_remembered(elsewhere, model, dixit):
    dixit("import", picture_folder("few", 2, (40, 60)))
    assert json.loads(elsewhere("find", "few", "circles", "--sight-model", model, "--json").stdout)["sight"] is True
    assert json.loads(elsewhere("find", "few", "circles", "--json").stdout)["sight"] is True


@pytest.mark.parametrize(
    ("file", "message"),
    [("elsewhere/x", "not a folder"), ("model/x", "has no tokenizer.model"), ("model/tokenizer.model", "damaged")],
)
def test_a_wrong_folder_is_explained(dixit, file, message):
    write(file, "something else")
    assert message in dixit(*PLAY, "--sight", "--sight-model", "model").err


def test_a_forbidden_download_is_not_announced_and_is_explained_in_the_players_language(elsewhere):
    said = elsewhere(*PLAY, "--sight", "--lang", "nl").stderr
    assert "HF_HUB_OFFLINE verbiedt" in said and "In dit spel gaan de bots" in said and "1.5 GB" not in said


def test_find_says_that_it_tagged_nothing(dixit):
    assert "Nothing was tagged." in dixit("find", "mine", "zeppelin", "--no-sight", "--tag", "sky").out


def test_a_damaged_file_is_replaced_in_a_cache_without_links_as_on_windows(hub, elsewhere):
    whole = write("whole", "a small model")
    hub.files = {TOKENIZER.name: whole}
    cached = write(f"hub/hub/models--{MODEL_NAME.replace('/', '--')}/snapshots/{REVISION}/{TOKENIZER.name}", "damaged")
    small = f"model.ModelFile({TOKENIZER.name!r}, {whole.stat().st_size}, {sha256_of(whole)!r})"
    no_links = "import os; os.environ['HF_HUB_DISABLE_SYMLINKS'] = '1'"  # Wine claims to make links, and makes none
    download = f"{no_links}; from dixit_cards.sight import model; model._FILES = [{small}]; model.download()"
    elsewhere(program=[sys.executable, "-c", download], hub=hub.url)
    assert cached.read_bytes() == whole.read_bytes()

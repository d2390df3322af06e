import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
from PIL import Image

from tests.support.kills import killed_at
from tests.support.samples import DIXIT, cards_of, picture, picture_folder, snapshot, write

resource = pytest.importorskip("resource")


def limited(kind, most, *arguments):
    def limit():
        resource.setrlimit(kind, (most, most))

    # Under a limit on size, older Pythons leave a module's bytecode cut short, which breaks every later process.
    command = [sys.executable, "-B", *DIXIT[1:], *arguments]
    return subprocess.run(command, preexec_fn=limit, capture_output=True, text=True)


def digests(dixit):
    dixit("verify")
    return [card["sha256"] for card in cards_of(dixit, "mine")] if dixit("list", "--json").json["sets"] else None


@pytest.mark.parametrize("is_update", [False, True])
def test_a_kill_at_any_step_leaves_the_old_library_or_the_new(dixit, is_update):
    picture_folder("mine", 2)
    Path("decks").mkdir()
    arguments = ["import", "mine", *["--update"] * is_update]
    if is_update:
        dixit("import", "mine")
        picture("mine/1", (400, 600)).save("mine/1.jpg")
        picture("new").save("mine/3.jpg")
    shutil.copytree("decks", "old")
    old = digests(dixit)
    dixit(*arguments)
    new, outcomes = digests(dixit), []
    for step in count(1):
        shutil.rmtree("decks")
        shutil.copytree("old", "decks")
        if not killed_at(step, *arguments):
            break
        outcomes.append(digests(dixit))
        dixit("import", "mine", *["--update"] * bool(outcomes[-1]))
        assert digests(dixit) == new
        assert len(snapshot("decks")) == len(new) + 1  # and nothing is left lying about
    assert set(map(str, outcomes)) == {str(old), str(new)}


def test_a_write_that_finds_no_room_leaves_the_old_library(dixit):
    dixit("import", picture_folder("mine", 2))
    before = snapshot("decks")
    picture("new", (900, 1350)).save("mine/3.jpg")
    done = limited(resource.RLIMIT_FSIZE, 4000, "import", "mine", "--update")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert snapshot("decks") == before


def test_imports_at_the_same_time_all_arrive(dixit):
    dixit("import", picture_folder("mine", 1))
    commands = [[*DIXIT, "import", picture_folder(name, 15), "--name", "mine", "--update"] for name in "abc"]
    running = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for command in commands]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert len(set(digests(dixit))) == 46


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_the_limits_hold_under_one_gibibyte():
    Image.new("1", (17_000, 16_000)).save("past.png")
    Image.new("L", (12_000, 18_000), 90).save("within.jpg")
    write("decks/long.yaml", "sets:\n" + "- a\n" * 4_000_000)

    def capped(*arguments):
        return limited(resource.RLIMIT_AS, 2**30, "--library", "capped", *arguments)

    assert "limit of 250 megapixels" in capped("import", "past.png").stderr
    assert "Imported 1 card" in capped("import", "within.jpg").stdout
    assert "limit of 1,000,000 values" in capped("show", "decks/long.yaml").stderr

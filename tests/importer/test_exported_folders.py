import shutil
from pathlib import Path

import pytest

from tests.support.samples import cards_of, difference, picture, picture_folder, seen, write


@pytest.fixture(autouse=True)
def mine(dixit):
    dixit("import", picture_folder("mine", 3))
    dixit("tag", "mine", 2, "--add", "moon,old harbour")


@pytest.mark.parametrize("source", ["out", "out/cards", "out.zip"])
@pytest.mark.parametrize("target", ["print", "shop", "tts"])
def test_an_exports_folder_gives_its_cards_once_with_their_tags(dixit, source, target):
    dixit("export", "mine", "--out", "out", "--for", target)
    shutil.make_archive("out", "zip", ".", "out")
    result = dixit("import", source, "--name", "again")
    assert [card["tags"] for card in cards_of(dixit, "again")] == [[], ["moon", "old harbour"], []]
    assert "sheets.pdf: " not in result.err


def test_a_picture_that_was_put_beside_the_exports_cards_is_taken_too(dixit):
    dixit("export", "mine", "--out", "out")
    picture("extra").save("out/cards/extra.jpg")
    picture("more").save("out/more.jpg")
    assert dixit("import", "out", "--json").json["added"] == 5


def test_another_programs_manifest_is_passed_over(dixit):
    write(Path("mine/manifest.yaml"), "apiVersion: [1")
    assert dixit("import", "mine", "--name", "again", "--json").json["added"] == 3


@pytest.mark.parametrize("flags", [["--backs", "long-edge"], ["--for", "shop"]])
def test_the_back_travels_with_the_folder(dixit, flags):
    picture("back").save("reverse.png")
    dixit("export", "mine", "--out", "out", "--back", "reverse.png", *flags)
    assert dixit("import", "out", "--json").json["added"] == 3
    back = seen(dixit("show", "out", "--json").json["sets"][0]["back"])
    assert difference(back, picture("back")) < 2

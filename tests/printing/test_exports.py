import json
import os
import shutil
from itertools import count
from pathlib import Path

import pytest
import yaml
from PIL import Image, ImageOps

from dixit_cards.cli import main
from dixit_cards.decks.manifest import read_manifest
from dixit_cards.pictures.formats import faulty_cards
from dixit_cards.storage.files import sha256_of
from tests.support.kills import fork_killed_at
from tests.support.samples import difference, encoded, picture, picture_folder, seen, snapshot, write


@pytest.fixture
def mine(dixit):
    dixit("import", picture_folder("mine", 3))


def test_an_export_plays_after_it_is_moved_and_the_library_is_gone(dixit):
    dixit("import", picture_folder("mine", 30))
    dixit("export", "mine", "--out", "out")
    shutil.rmtree("decks")
    Path("out").rename("moved")
    assert dixit("play", "moved/manifest.yaml", "--bots", 4, "--json").json["ended_by"] == "pile"


def test_the_same_deck_and_options_give_the_same_bytes(dixit, mine):
    for out in ("a", "b"):
        dixit("export", "mine", "--out", out, "--bleed", 2, "--backs", "long-edge")
    assert snapshot("a") == snapshot("b")


def test_exporting_again_leaves_no_stale_card_and_touches_nothing_else(dixit, mine):
    dixit("export", "mine", "--out", "out")
    write("out/cards/holiday.jpg", "mine")
    dixit("remove", "mine", 2, "--yes")
    dixit("export", "mine", "--out", "out", "--backs", "long-edge", "--split")
    assert sorted(snapshot("out")) == [
        ".dixit-export.json",
        "backs.pdf",
        "cards/holiday.jpg",
        "cards/mine-001.jpg",
        "cards/mine-003.jpg",
        "fronts.pdf",
        "manifest.yaml",
    ]


def test_a_file_that_no_export_wrote_is_replaced_only_when_asked(dixit, mine):
    write("out/sheets.pdf", "my thesis")
    assert "--force" in dixit("export", "mine", "--out", "out", status=1).err
    assert snapshot("out") == {"sheets.pdf": b"my thesis"}
    dixit("export", "mine", "--out", "out", "--force")


def test_a_doctored_list_cannot_delete_outside_the_folder(dixit, mine):
    write("out/.dixit-export.json", json.dumps({"format": "dixit-export/1", "files": ["../mine/1.jpg"]}))
    dixit("export", "mine", "--out", "out")
    assert Path("mine/1.jpg").exists()


def test_a_failed_export_leaves_the_last_one_whole(dixit, mine):
    dixit("export", "mine", "--out", "out")
    before = snapshot("out")
    write("decks/sets/mine/002.jpg", "changed")
    assert "mine/002" in dixit("export", "mine", "--out", "out", "--paper", "a3", status=1).err
    assert snapshot("out") == before


def plays(folder):
    return faulty_cards(read_manifest(Path(folder, "manifest.yaml")).cards) == {}


@pytest.fixture
def old_and_new(dixit, mine):
    """Two exports, between which one card was turned, one removed and one added."""
    dixit("export", "mine", "--out", "old")
    dixit("rotate", "mine", 1)
    dixit("remove", "mine", 2, "--yes")
    dixit("import", write("more/4.jpg", encoded(picture(4))), "--name", "mine", "--update")
    dixit("export", "mine", "--out", "new")


def test_after_a_kill_at_any_step_the_manifest_plays_and_the_next_export_cleans_up(dixit, old_and_new):
    arguments = ["export", "mine", "--out", "out"]
    for step in count(1):
        shutil.rmtree("out", ignore_errors=True)
        shutil.copytree("old", "out")
        if not fork_killed_at(step, lambda: main(arguments)):
            break
        assert plays("out"), step
        fork_killed_at(step, lambda: main(arguments))  # and again, over what the first kill left
        assert plays("out"), step
        dixit(*arguments)
        assert snapshot("out") == snapshot("new"), step
    assert step > 20


@pytest.mark.parametrize("held", ["sheets.pdf", "mine-001.jpg", "manifest.yaml"])
def test_a_file_that_cannot_be_replaced_is_named_and_the_manifest_plays(dixit, old_and_new, monkeypatch, held):
    def replace_as_windows_does(staged, target):
        if Path(target).name == held:
            raise PermissionError(13, "Access is denied", str(staged))
        return os.replace(staged, target)  # noqa: PTH105 - Path.replace is the function that this stands in for

    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", replace_as_windows_does)
        error = dixit("export", "mine", "--out", "old", status=1).err
    assert f"{held} cannot be replaced" in error and "staging" not in error
    assert plays("old")
    assert dixit("export", "mine", "--out", "old", "--changed", "--json").json["printed_ids"] == [
        "mine/001",
        "mine/004",
    ]


def test_the_manifest_keeps_tags_and_tells_where_a_changed_picture_came_from(dixit, mine):
    dixit("tag", "mine", 1, "--add", "fox")
    dixit("export", "mine", "--out", "out")
    assert "dixit-manifest/3" in Path("out/manifest.yaml").read_text()
    dixit("export", "mine", "--out", "out", "--border", 3)
    card = read_manifest(Path("out/manifest.yaml")).cards[0]
    assert card.tags == ("fox",) and card.original == sha256_of(Path("mine/1.jpg")) != card.picture.sha256
    assert "dixit-manifest/3" in Path("out/manifest.yaml").read_text()


@pytest.mark.parametrize("out", ["decks", "decks/sets/mine", "mine/1.jpg"])
def test_the_library_or_a_file_is_no_folder_for_an_export(dixit, mine, out):
    before = snapshot(".")
    assert f"--out {out} is" in dixit("export", "mine", "--out", out, status=1).err
    assert snapshot(".") == before


def test_cards_without_pictures_are_in_the_manifest_with_a_word(dixit, mine):
    dixit("merge", "dixit", "mine", "--name", "deck")
    assert "not printed: 84 cards (dixit/1-84)" in dixit("export", "deck", "--out", "out").err
    assert len(yaml.safe_load(Path("out/manifest.yaml").read_text())["cards"]) == 87
    assert dixit("export", "dixit", "--out", "out", "--json").json["sheets"] == []


@pytest.mark.parametrize("flags", [[], ["--draft"], ["--for", "shop"], ["--for", "tts"]])
def test_location_data_reaches_no_export(dixit, flags):
    exif = Image.Exif()
    exif[0x0112] = 6
    upright = Image.Exif()
    exif[0x8825] = upright[0x8825] = {0x12: "MY-HOME"}
    notes = {"xmp": b"<gps>MY-HOME</gps>", "comment": "MY-HOME"}
    write("phone/1.jpg", encoded(picture(1).rotate(90, expand=True), exif=exif, **notes) + b"trailer MY-HOME")
    write("phone/2.png", encoded(picture(2), "PNG", exif=upright))
    write("phone/3.webp", encoded(picture(3), "WEBP", exif=upright, xmp=notes["xmp"]))
    write("phone/back.jpg", encoded(picture(4), exif=upright, progressive=True))
    assert all(b"MY-HOME" in content for content in snapshot("phone").values())
    dixit("import", "phone")
    dixit("export", "phone", "--out", "out", "--backs", "long-edge", *flags)
    assert not [name for name, content in snapshot("out").items() if b"MY-HOME" in content]
    for number, path in enumerate(sorted(Path("out/cards").iterdir()), 1):
        assert difference(seen(path), picture(number)) < 3
    assert "Too few cards" in dixit("play", "out", "--bots", 3, status=1).err  # so the checksums were right


def test_a_shop_gets_a_file_for_each_card_and_back_with_bleed(dixit, mine):
    dixit("export", "mine", "--out", "out", "--for", "shop", "--dpi", 254)
    assert sorted(snapshot("out/shop")) == ["back.jpg", "mine-001.jpg", "mine-002.jpg", "mine-003.jpg"]
    with Image.open("out/shop/mine-002.jpg") as card:
        assert (card.size, card.info["dpi"]) == ((860, 1260), (254, 254))
        assert difference(ImageOps.crop(card, 30), picture("mine/2")) < 2
        assert difference(ImageOps.mirror(card.crop((0, 30, 30, 1230))), card.crop((30, 30, 60, 1230))) < 3


def test_tabletop_simulator_gets_sheets_within_its_limits(dixit):
    dixit("import", picture_folder("mine", 71, (100, 150)))
    dixit("export", "mine", "--out", "out", "--for", "tts", "--url", "https://example.org/cards/")
    (deck,) = json.loads(Path("out/tts/deck.json").read_text())["ObjectStates"]
    first, second = (100 * int(sheet_id) for sheet_id in deck["CustomDeck"])
    assert deck["DeckIDs"] == [*range(first, first + 70), second]
    assert deck["DeckIDs"] == [card["CardID"] for card in deck["ContainedObjects"]]
    for card_id, number in ((first, 1), (first + 69, 70), (second, 71)):
        sheet = deck["CustomDeck"][str(card_id // 100)]
        image = seen(sheet["FaceURL"].replace("https://example.org/cards", "out/tts"))
        assert sheet["BackIsHidden"] and 2 <= sheet["NumWidth"] <= 10 and 2 <= sheet["NumHeight"] <= 7
        assert max(image.size) <= 4096
        width, height = image.width // sheet["NumWidth"], image.height // sheet["NumHeight"]
        row, column = divmod(card_id % 100, sheet["NumWidth"])
        cell = image.crop((column * width, row * height, (column + 1) * width, (row + 1) * height))
        assert difference(cell, picture(f"mine/{number}", (100, 150))) < 4


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.replace("cards/mine-001.jpg", "../mine/1.jpg"), "outside the manifest's folder"),
        (lambda text: text.replace("manifest/3", "manifest/9"), "newer format"),
        (lambda text: text.replace("mine/002", "mine/001"), "listed twice"),
        (lambda text: text.replace("mine-001", "gone"), "gone.jpg is missing"),
        (lambda text: text.replace("mine-001", "mine-002"), "mine-002.jpg has changed"),
        (lambda text: text[:-20], "manifest.yaml:7"),
    ],
)
def test_a_broken_manifest_is_reported_before_the_deal(dixit, mine, damage, message):
    dixit("export", "mine", "--out", "out")
    write("out/manifest.yaml", damage(Path("out/manifest.yaml").read_text()))
    assert message in dixit("play", "out/manifest.yaml", "--bots", 3, status=1).err
    assert not Path("decks/games").exists()


def test_an_old_file_that_cannot_be_removed_is_named_and_goes_the_next_time(dixit, mine):
    dixit("export", "mine", "--out", "out")
    Path("out/sheets.pdf").unlink()
    Path("out/sheets.pdf").mkdir()  # which cannot be unlinked, like an open file on Windows
    assert "could not be removed: out/sheets.pdf" in dixit("export", "mine", "--out", "out", "--split").err
    Path("out/sheets.pdf").rmdir()
    write("out/sheets.pdf", "closed now")
    dixit("export", "mine", "--out", "out", "--split")
    assert not Path("out/sheets.pdf").exists()

import json
import shutil
from itertools import count
from pathlib import Path

import pytest
import yaml
from PIL import Image, ImageOps

from tests.support.kills import killed_at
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


def test_a_killed_export_leaves_whole_files_and_the_next_one_cleans_up(dixit, mine):
    dixit("export", "mine", "--out", "old")
    dixit("remove", "mine", 2, 3, "--yes")
    dixit("export", "mine", "--out", "new")
    old, new = snapshot("old"), snapshot("new")
    for step in count(1, 2):
        shutil.copytree("old", "out", dirs_exist_ok=True)
        if not killed_at(step, "export", "mine", "--out", "out"):
            break
        assert all(content in (old[name], new.get(name)) for name, content in snapshot("out").items() if name[0] != ".")
        dixit("export", "mine", "--out", "out")
        assert snapshot("out") == new
    assert step > 5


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
        (lambda text: text.replace("manifest/1", "manifest/9"), "newer format"),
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

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageOps

from tests.support.lookalikes import in_other_light, mirrored, recoloured, with_another_thing
from tests.support.samples import cards_of, encoded, picture, picture_folder, seen, snapshot, write
from tests.support.tabletop import Scene, photograph

EVENING = Scene("wood", (1400, 1050), tilt_degrees=20, any_turn=True, glare=0.35, tint=(1, 0.88, 0.7), gamma=1.15)


@pytest.fixture(autouse=True)
def boxes(dixit):
    for name in ("quest", "homemade"):
        dixit("import", picture_folder(name, 6))


def photo_of(art, name="table.jpg", scene=EVENING):
    return write(name, photograph(art, scene)[0].fp.getvalue())


def ids(dixit, *arguments):
    return [card["id"] for card in dixit("identify", *arguments, "--json").json["cards"]]


def test_cards_at_any_turn_and_in_other_light_are_named_in_reading_order(dixit):
    names = ["quest/3", "homemade/1", "stranger", "quest/1", "homemade/6", "quest/2"]
    before = snapshot("decks")
    report = dixit("identify", photo_of(list(map(picture, names))), "--json").json
    assert [(card["id"], card["source"]) for card in report["cards"]] == [
        ("quest/003", "table.jpg#1"),
        ("homemade/001", "table.jpg#2"),
        (None, "table.jpg#3"),
        ("quest/001", "table.jpg#4"),
        ("homemade/006", "table.jpg#5"),
        ("quest/002", "table.jpg#6"),
    ]
    assert report["sets"]["homemade"] == ["homemade/001", "homemade/006"]
    assert snapshot("decks") == before


def test_the_answers_are_grouped_by_box(dixit):
    photo = photo_of([picture("quest/3"), picture("stranger"), picture("homemade/1"), picture("quest/1")])
    lines = [" ".join(line.split()) for line in dixit("identify", photo).out.splitlines()]
    assert lines[:5] == [
        "homemade: 1 card",
        "table.jpg#3 homemade/001",
        "quest: 2 cards",
        "table.jpg#1 quest/003",
        "table.jpg#4 quest/001",
    ]
    assert lines[5].startswith("Unknown: 1 card") and lines[6] == "table.jpg#2"


def test_cards_that_touch_get_the_doubt_that_stops_an_import(dixit):
    photo = Image.new("RGB", (1400, 1100), "black")
    for index in range(8):
        card = picture(f"quest/{index}", (240, 360))
        photo.paste(card, (200 + 240 * (index % 4), 200 + 360 * (index // 4)))
    photo.save("table.png")
    told = dixit("import", "table.png", "--scan", status=1).err
    warnings = dixit("identify", "table.png", "--json").json["warnings"]
    assert "touch" in warnings[0] and "--sheet FILE" in warnings[0]
    assert warnings[0].partition(". --sheet")[0] in told


def test_a_look_alike_of_a_known_card_is_unknown(dixit):
    known = picture("quest/1")
    assert ids(dixit, photo_of([with_another_thing(known, 1), recoloured(known), mirrored(known)])) == [None] * 3


def test_two_look_alikes_in_the_library_are_told_apart(dixit):
    twin = with_another_thing(picture("quest/1"), 1)
    dixit("import", write("twin.png", encoded(twin, "PNG")))
    assert ids(dixit, photo_of([twin, picture("quest/1")])) == ["twin/001", "quest/001"]


def test_art_that_two_boxes_have_names_both_unless_the_deck_decides(dixit):
    dixit("import", "quest/2.jpg", "--name", "reprints")
    photo = photo_of([picture("quest/2")])
    assert "quest/002 or reprints/001" in dixit("identify", photo).out
    assert ids(dixit, photo, "--deck", "reprints") == ["reprints/001"]


def test_a_print_of_a_crop_is_known_also_after_the_crop_changed(dixit):
    dixit("import", write("wide.png", encoded(picture("wide", (900, 450)), "PNG")))
    photo = photo_of([picture("wide", (900, 450)).crop((0, 0, 300, 450))], scene=Scene(size=(1000, 750)))
    dixit("crop", "wide", 1, "--focus", "100,50")
    assert ids(dixit, photo) == [None]
    dixit("crop", "wide", 1, "--focus", "0,50")
    assert ids(dixit, photo) == ["wide/001"]


def test_a_tall_picture_that_was_printed_whole_is_known(dixit):
    tall = picture("tall", (210, 360))
    dixit("import", write("tall.png", encoded(in_other_light(tall, 1), "PNG")))
    assert ids(dixit, photo_of([ImageOps.pad(tall, (240, 360), color="white")])) == ["tall/001"]


def test_the_sheet_marks_each_box_in_a_colour_of_its_own(dixit):
    photo = photo_of([picture("quest/1"), picture("homemade/1"), picture("quest/2")])
    cards = dixit("identify", photo, "--sheet", "answers.png", "--json").json["cards"]
    sheet, (width, height) = seen("answers.png"), seen(photo).size
    left = (sheet.width - width) / 2
    top = sheet.height - height - left  # under the photo's name
    corners = (card["corners"][0] for card in cards)
    first, second, third = (sheet.getpixel((round(left + x), round(top + y))) for x, y in corners)
    assert first == third != second
    dixit("identify", photo, "--sheet", "answers.png")  # our own drawing is replaced
    dixit("identify", photo, photo_of([picture("quest/4")], "more.jpg"), "--sheet", "answers.pdf")
    assert b"/Count 2" in Path("answers.pdf").read_bytes()


def test_the_sheet_never_replaces_a_photo(dixit):
    before = photo_of([picture("quest/1")]).read_bytes()
    assert "is one of the photos" in dixit("identify", "table.jpg", "--sheet", "table.jpg", "--force", status=1).err
    assert Path("table.jpg").read_bytes() == before


def test_a_damaged_cache_changes_no_answer(dixit):
    photo = photo_of([picture("quest/1")])
    assert ids(dixit, photo) == ["quest/001"]
    entries = list(Path(os.environ["XDG_CACHE_HOME"]).rglob("fingerprints/*"))
    assert entries
    for cache in entries:
        content = cache.read_bytes()
        cache.write_bytes(content[:100] + bytes(len(content) - 150))
    assert ids(dixit, photo) == ["quest/001"]


def test_a_second_run_reads_no_picture_of_the_library(dixit):
    photo = photo_of([picture("quest/1")])
    dixit("identify", photo)
    stored = Path(cards_of(dixit, "quest")[0]["image"])
    status = stored.stat()
    stored.write_bytes(bytes(status.st_size))
    os.utime(stored, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert ids(dixit, photo) == ["quest/001"]


def test_what_cannot_be_identified_gets_one_clear_message(dixit):
    Image.new("RGB", (800, 600), "tan").save("empty.jpg")
    assert "no card found on empty.jpg" in dixit("identify", "empty.jpg", status=1).err
    assert "empty.jpg: no card found" in dixit("identify", "empty.jpg", photo_of([picture("quest/1")])).err
    assert "cut.jpg: damaged" in dixit("identify", write("cut.jpg", encoded(picture(1))[:900]), status=1).err
    assert "no photo there" in dixit("identify", write("notes/a.txt", "hello").parent, status=1).err
    assert "mirrors has no pictures" in dixit("identify", "table.jpg", "--deck", "mirrors", status=1).err


def test_without_opencv_only_the_photos_are_out_of_reach():
    def run(*arguments):
        program = "import sys; sys.modules['cv2'] = None; from dixit_cards.cli import main; main(sys.argv[1:])"
        return subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=False)

    write("again.png", encoded(in_other_light(picture("quest/1", (400, 600)), 1), "PNG"))
    assert "Replaced" in run("import", "again.png", "--name", "quest", "--update").stdout
    assert "No look-alikes" in run("dupes").stdout
    assert run("identify", "--help").returncode == 0
    assert "needs OpenCV" in run("identify", "again.png").stderr

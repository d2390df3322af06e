import hashlib
import json
import shutil
import zipfile
from itertools import count
from pathlib import Path

import pytest
from PIL import Image

from tests.support.docs import ROOT, run_page
from tests.support.kills import killed_at
from tests.support.samples import difference, encoded, picture, picture_folder, seen, snapshot, write
from tests.support.sources import as_a_camera_stores, zipped

FILE = "out/gift.zip"
SMALL = (40, 60)


@pytest.fixture(autouse=True)
def gift(dixit):
    """24 of 30 cards of the sender's own, and 10 of a box that has no pictures."""
    picture_folder("art/SECRET-FOLDER", 29, SMALL)
    exif = Image.Exif()
    exif[0x010F] = "SECRET-CAMERA"
    picture("located", SMALL).save("art/SECRET-FOLDER/0.jpg", exif=exif)
    write("art/SECRET-FOLDER/1.jpg", as_a_camera_stores(picture("turned", SMALL), 6))
    picture("back", SMALL).save("art/back.png")
    dixit("import", "art", "--name", "mine")
    dixit("tag", "mine", "25-30", "--add", "scary")
    dixit("tag", "mine", 2, "--add", "moon")
    dixit("crop", "mine", 3, "--focus", "20,70", "--zoom", 2)
    dixit("merge", "dixit", "mine", "--name", "gift", "--exclude", "scary", "--sample", "dixit=10")
    dixit("export", "gift", "--out", "out", "--for", "share", "--originals")


def friend(dixit, *arguments, **options):
    return dixit(*arguments, "--library", "friend", **options)


def ids(dixit, name, library="friend"):
    return [card["id"] for card in dixit("show", name, "--json", "--library", library).json["cards"]]


def members(path=FILE):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repacked(changes, keep_index_true=False):
    files = {name: content for name, content in {**members(), **changes}.items() if content is not None}
    if keep_index_true:
        index = json.loads(files.pop("dixit-share.json"))
        index["files"] = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
        files["dixit-share.json"] = json.dumps(index)
    return write("changed.zip", zipped(files))


def test_a_friend_gets_the_same_deck_with_its_tags_crops_back_and_recipe(dixit):
    assert friend(dixit, "import", FILE, "--json").json["added"] == 24
    sent, got = (dixit("show", "gift", "--json", "--library", library).json for library in ("decks", "friend"))
    for one, other in zip(sent["cards"], got["cards"], strict=True):
        assert (one["id"], one["tags"], one["source"]) == (other["id"], other["tags"], other["source"])
        assert not one["image"] or seen(one["image"]).tobytes() == seen(other["image"]).tobytes()
    assert got["base"] == "dixit"
    assert difference(seen(got["sets"][1]["back"]), picture("back", SMALL)) < 1
    assert Path("friend/gift.yaml").read_bytes() == Path("decks/gift.yaml").read_bytes().replace(
        b"scary", b"mine/25-30"
    )
    assert "zoom: 2" in Path("friend/sets/mine/set.yaml").read_text()
    friend(dixit, "verify")


def test_the_file_holds_only_the_decks_pictures_and_nothing_private(dixit):
    first = Path(FILE).read_bytes()
    assert sum(name.endswith(".jpg") for name in members()) == 24
    assert b"SECRET" not in first and str(Path.cwd()).encode() not in first
    dixit("export", "gift", "--out", "out", "--for", "share", "--originals")
    assert sorted(snapshot("out")) == [".dixit-export.json", "gift.zip"] and Path(FILE).read_bytes() == first


def test_another_zip_of_that_name_is_not_replaced_unasked(dixit):
    write(FILE, zipped({"notes.txt": "mine"}))
    assert "--force" in dixit("export", "gift", "--out", "out", "--for", "share", status=1).err


def test_only_our_own_share_file_is_replaced_unasked(dixit):
    friend(dixit, "import", FILE)
    friend(dixit, "export", "gift", "--out", "theirs", "--for", "share", "--border", 2)
    dixit("export", "gift", "--out", "out", "--for", "share", "--ids")
    theirs = Path("theirs/gift.zip").read_bytes()
    for folder in ("out", "downloads"):
        write(f"{folder}/gift.zip", theirs)
        assert "--force" in dixit("export", "gift", "--out", folder, "--for", "share", status=1).err
        assert Path(folder, "gift.zip").read_bytes() == theirs


def test_the_file_is_checked_and_played_without_an_import(dixit):
    assert friend(dixit, "check", FILE, "--players", 3, "--json").json["cards"] == 34
    game = friend(dixit, "play", FILE, "--bots", 4, "--log", "game.jsonl", "--json").json
    assert game["ended_by"] and not Path("friend").exists()


@pytest.mark.parametrize("library", ["friend", "decks"])
def test_what_is_there_already_is_not_doubled(dixit, library):
    friend(dixit, "import", FILE)
    before = snapshot(library)
    assert "You have this already" in dixit("import", FILE, "--library", library).out
    assert snapshot(library) == before


def test_the_same_pictures_under_another_name_and_other_numbers_are_used(dixit):
    picture("first", SMALL).save("art/0.jpg")
    friend(dixit, "import", "art", "--name", "holiday")
    assert friend(dixit, "import", FILE, "--json").json["sets"]["mine"] == "holiday"
    assert ids(dixit, "gift")[10:] == [f"holiday/{number:03}" for number in range(2, 26)]
    assert not Path("friend/sets/mine").exists()


def test_a_second_file_fills_in_the_pictures_that_the_first_left_out(dixit):
    dixit("merge", "dixit", "mine", "--name", "night", "--include", "scary")
    dixit("export", "night", "--out", "out", "--for", "share")
    friend(dixit, "import", FILE)
    assert friend(dixit, "import", "out/night.zip", "--json").json["added"] == 6
    assert [(one["name"], one["pictures"]) for one in friend(dixit, "list", "--json").json["sets"]] == [("mine", 30)]


def test_the_friends_own_tags_do_not_change_which_cards_the_deck_has(dixit):
    friend(dixit, "tag", "dixit", "1-80", "--add", "scary")
    friend(dixit, "import", FILE)
    assert ids(dixit, "gift") == ids(dixit, "gift", "decks")


def test_a_deck_of_decks_travels_as_its_cards(dixit):
    dixit("merge", "quest", "gift", "--name", "big", "--size", 40)
    dixit("export", "big", "--out", "out", "--for", "share")
    friend(dixit, "import", "out/big.zip")
    assert sorted(ids(dixit, "big")) == sorted(ids(dixit, "big", "decks"))


@pytest.mark.parametrize("taken", ["mine", "gift"])
def test_a_clash_of_names_changes_nothing_and_has_a_way_out(dixit, taken):
    friend(dixit, "import", picture_folder("other", 30, SMALL), "--name", taken)
    before = snapshot("friend")
    assert "--name NEW" in friend(dixit, "import", FILE, status=1).err
    assert snapshot("friend") == before
    friend(dixit, "import", FILE, "--name", "anas")
    assert before.items() <= snapshot("friend").items()
    assert ids(dixit, "anas")[-1] == ("anas-mine/024" if taken == "mine" else "mine/024")
    assert "You have this already" in friend(dixit, "import", FILE, "--name", "anas").out


def test_a_set_is_shared_too_and_can_take_another_name(dixit):
    dixit("export", "mine", "--out", "out", "--for", "share")
    friend(dixit, "import", "out/mine.zip", "--dry-run")
    assert not Path("friend").exists()
    friend(dixit, "import", "out/mine.zip", "--name", "anas")
    assert ids(dixit, "anas") == [f"anas/{number:03}" for number in range(1, 31)]


def test_the_file_may_be_unpacked_or_zipped_again(dixit):
    shutil.unpack_archive(FILE, "gift")
    shutil.make_archive("again", "zip", ".", "gift")
    assert friend(dixit, "import", "gift", "--json").json["added"] == 24
    assert "You have this already" in friend(dixit, "import", "again.zip").out


def with_a_picture_that_is_none():
    old, new = (hashlib.sha256(content).hexdigest() for content in (members()["sets/mine/005.jpg"], b"words"))
    listing = members()["sets/mine/set.yaml"].replace(old.encode(), new.encode())
    return repacked({"sets/mine/005.jpg": b"words", "sets/mine/set.yaml": listing}, keep_index_true=True)


@pytest.mark.parametrize(
    ("damaged", "message"),
    [
        (lambda: write("changed.zip", Path(FILE).read_bytes()[:9000]), "cut short"),
        (lambda: write("changed.zip", Path(FILE).read_bytes()[:9000] + Path(FILE).read_bytes()[9500:]), "cut short"),
        (lambda: repacked({"sets/mine/005.jpg": encoded(picture(1))}), "has changed"),
        (lambda: repacked({"sets/mine/005.jpg": None}), "is missing"),
        (lambda: repacked({"sets/mine/005.jpg": None}, keep_index_true=True), "is missing"),
        (lambda: repacked({"sets/../../escape.jpg": b"x"}, keep_index_true=True), "no place"),
        (lambda: repacked({"dixit-share.json": '{"format": "dixit-share/9"}'}), "newer release"),
        (lambda: repacked({"gift.yaml": b"sets: nothing"}, keep_index_true=True), "gift.yaml:1"),
        (with_a_picture_that_is_none, "not a picture"),
    ],
)
def test_a_damaged_file_stores_nothing(dixit, damaged, message):
    error = friend(dixit, "import", damaged(), status=1).err
    assert message in error and "changed.zip" in error
    assert snapshot("friend") == {}


def test_a_kill_leaves_all_of_the_file_or_none_and_one_undo_takes_it_back(dixit):
    outcomes = set()
    for step in count(1, 11):
        shutil.rmtree("friend", ignore_errors=True)
        was_killed = killed_at(step, "--library", "friend", "import", FILE)
        held = friend(dixit, "list", "--json").json
        outcomes.add((len(held["sets"]), len(held["decks"])))
        if not was_killed:
            break
    assert outcomes == {(0, 0), (1, 1)}
    friend(dixit, "undo")
    assert snapshot("friend") == {}


def test_a_file_of_the_first_version_opens(dixit):
    friend(dixit, "import", ROOT / "tests/stored/2/shared/mixed.zip")
    assert len(ids(dixit, "mixed")) == 28
    assert friend(dixit, "show", "mine", "--json").json["cards"][0]["tags"] == ["moon"]


def test_the_page_on_sharing_runs(dixit):
    dixit("rename", "gift", "friday")
    run_page(dixit, "sharing.md")


def test_the_catalogues_box_is_not_taken_for_a_friends_own_set_of_that_name(dixit):
    dixit("merge", "disney", "mine", "--name", "films")
    dixit("export", "films", "--out", "out", "--for", "share")
    rows = "".join(f"- number: {number}\n" for number in range(1, 85))
    write("friend/sets/disney/set.yaml", f"format: dixit-set/1\ncards:\n{rows}")
    assert '"disney"' in friend(dixit, "import", "out/films.zip", status=1).err


def test_newer_tags_and_crops_are_named_and_not_forced_on_the_friend(dixit):
    assert friend(dixit, "import", FILE).err == ""
    dixit("crop", "mine", 5, "--zoom", 2)
    dixit("tag", "mine", 6, "--add", "sea")
    dixit("export", "gift", "--out", "out", "--for", "share", "--originals")
    before = snapshot("friend")
    assert "other tags, words or crops for 2 cards of mine" in friend(dixit, "import", FILE).err
    assert snapshot("friend") == before


def test_a_command_that_needs_the_import_says_so(dixit):
    assert f"dixit import {FILE}" in friend(dixit, "show", FILE, status=1).err

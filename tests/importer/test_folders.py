import os
from pathlib import Path

import pytest

from tests.support.samples import assert_shows, cards_of, encoded, picture, picture_folder, snapshot, write


def sources(dixit, name):
    return [card["source"] for card in cards_of(dixit, name)]


def test_cards_come_in_natural_order_with_their_own_bytes(dixit):
    before = snapshot(picture_folder("scans", 11))
    assert dixit("import", "scans", "--json").json["added"] == 11
    cards = cards_of(dixit, "scans")
    assert [(card["id"], card["source"]) for card in cards] == [(f"scans/{n:03}", f"{n}.jpg") for n in range(1, 12)]
    assert [Path(card["image"]).read_bytes() for card in cards] == [before[card["source"]] for card in cards]
    assert snapshot("scans") == before


def test_a_shells_order_is_mended_and_a_persons_order_is_kept(dixit):
    picture_folder("scans", 10)
    dixit("import", "scans/1.jpg", "scans/10.jpg", "scans/2.jpg", "--name", "glob")
    dixit("import", "scans/3.jpg", "scans/1.jpg", "--name", "typed")
    assert sources(dixit, "glob") == ["1.jpg", "2.jpg", "10.jpg"]
    assert sources(dixit, "typed") == ["3.jpg", "1.jpg"]


def test_nested_folders_with_clutter_and_a_back(dixit):
    for name in ("b/10.JPG", "b/2.jpeg", "a/Été 猫.png", "Back.jpg", "__MACOSX/a/._x.jpg", "._y.jpg", "no-ending"):
        write(f"box/{name}", encoded(picture(name)))
    for name in (".DS_Store", "Thumbs.db", "readme.txt"):
        write(f"box/{name}", "words")
    result = dixit("import", "box", "--json")
    assert sources(dixit, "box") == ["Été 猫.png", "2.jpeg", "10.JPG", "no-ending"]
    assert result.json["back"] == "Back.jpg"
    assert len(result.json["skipped"]) == 5
    assert result.err.startswith("Passed over 5 ")


@pytest.mark.skipif(os.name != "posix" or os.uname().sysname != "Linux", reason="others refuse such names")
def test_a_name_in_a_windows_encoding_is_read(dixit):
    write(os.fsdecode(b"box/\xe9t\xe9.jpg"), encoded(picture(1)))
    dixit("import", "box")
    assert sources(dixit, "box") == ["été.jpg"]


def test_damaged_pictures_are_all_named_and_nothing_is_written(dixit):
    picture_folder("scans", 2)
    write("scans/cut.jpg", encoded(picture(5))[:-900])
    write("scans/cut.png", encoded(picture(6), "PNG")[:-900])
    write("scans/empty.png", b"")
    write("scans/words.jpg", "no picture")
    error = dixit("import", "scans", status=1).err
    assert all(name in error for name in ("cut.jpg", "cut.png", "empty.png", "words.jpg", "--skip-bad"))
    assert not Path("decks").exists()
    report = dixit("import", "scans", "--skip-bad", "--json").json
    assert (report["added"], len(report["skipped"])) == (2, 4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["scan"], 'Did you mean "scans"?'),
        (["empty"], "no cards in empty"),
        (["notes.txt"], "is not a picture"),
        (["scans"], "--update"),
        (["scans", "--name", "a/b"], "holds a path"),
        (["scans", "--name", "deck"], "is taken"),
        (["scans", "--name", "scanz", "--update"], 'Did you mean "scans"?'),
        (["scans", "--name", "new", "--back", "notes.txt"], "not a picture"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_the_library_alone(dixit, arguments, message):
    dixit("import", picture_folder("scans", 2))
    Path("empty").mkdir()
    write("notes.txt", "words")
    write("decks/deck.yaml", "sets: quest")
    before = snapshot("decks")
    error = dixit("import", *arguments, status=1).err
    assert message in error and error.count("Error:") == 1
    assert snapshot("decks") == before


def test_a_dry_run_tells_all_that_matters_and_writes_nothing(dixit):
    picture_folder("scans", 3, (600, 900))
    write("scans/4.jpg", Path("scans/1.jpg").read_bytes())
    picture("scans/2", (600, 900)).resize((300, 450)).save("scans/5.jpg", quality=60)
    picture("square", (900, 900)).save("scans/6.jpg")
    told = dixit("import", "scans", "--name", "Dixit Harmonies", "--dry-run").err
    assert "5 cards; Harmonies has 84" in told
    assert "4.jpg: an exact duplicate of 1.jpg" in told
    assert "harmonies/002 (2.jpg) ~ harmonies/004 (5.jpg)" in told
    assert "Too few pixels to print well: 1 picture (harmonies/4), down to 95 dpi" in told
    assert "2:3: 1 picture (harmonies/5)" in told
    assert not Path("decks").exists()


def test_a_link_out_of_the_folder_is_not_followed(dixit):
    picture_folder("scans", 1)
    picture_folder("private", 1)
    Path("scans/link.jpg").symlink_to("../private/1.jpg")
    Path("scans/loop").symlink_to(".")
    assert len(dixit("import", "scans", "--json").json["skipped"]) == 2
    assert_shows(dixit, "scans", [picture("scans/1")])


def test_the_library_is_not_imported_into_itself(dixit):
    dixit("import", picture_folder("scans", 2))
    assert dixit("import", ".", "--name", "all", "--json").json["skipped"] == [
        {"source": "decks", "reason": "the library itself"}
    ]


@pytest.mark.slow
def test_too_many_cards_are_refused_before_any_is_decoded(dixit):
    for number in range(10_002):
        write(f"many/{number}.jpg", b"\xff\xd8\xff")
    assert "limit of 10,000 cards" in dixit("import", "many", status=1).err


def test_dupes_pairs_resized_copies_across_sets_and_nothing_else(dixit):
    dixit("import", picture_folder("big", 30, (350, 600)))
    for number in (3, 17):
        write(f"small/{number}.jpg", encoded(picture(f"big/{number}", (350, 600)).reduce(2), quality=60))
    dixit("import", "small")
    pairs = dixit("dupes", "--json").json["pairs"]
    assert [pair["cards"] for pair in pairs] == [["big/003", "small/001"], ["big/017", "small/002"]]
    assert dixit("dupes", "big", "--json").json["pairs"] == []


def test_the_warning_about_shapes_names_the_crop_that_ends_it(dixit):
    picture_folder("photos", 2, (1200, 900))
    assert "dixit crop photos" in dixit("import", "photos", "--dry-run").err
    assert dixit("import", "photos", "--dry-run", "--crop").err == ""
    assert "2:3" not in dixit("import", "photos", "--crop").err
    assert Path("decks/sets/photos/set.yaml").read_text().count("crop") == 2


def test_a_set_remembers_its_bleed_for_the_pictures_that_join_it(dixit):
    picture_folder("art", 1, (1000, 1400))
    assert dixit("import", "art", "--has-bleed", "1cm").err == ""
    picture("more", (1000, 1400)).save("art/2.jpg")
    dixit("import", "art", "--sync")
    assert Path("decks/sets/art/set.yaml").read_text().count("bleed: 10") == 2

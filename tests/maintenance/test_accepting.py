"""A picture that is retouched inside the library."""

from pathlib import Path

import pytest

from tests.support.samples import cards_of, difference, encoded, picture, seen, snapshot, write

FILE = Path("decks/sets/mine/002.jpg")
RETOUCHED = picture("retouched", (220, 330))


def test_verify_advises_to_accept_an_edit_and_to_import_only_what_is_lost(dixit, mine):
    RETOUCHED.save(FILE)
    advice = dixit("verify", status=1).out
    assert "dixit verify --accept" in advice and "--update" not in advice
    FILE.unlink()
    advice = dixit("verify", status=1).out
    assert "--accept" not in advice and "--update" in advice


@pytest.mark.parametrize(
    ("content", "file_name"),
    [
        (encoded(RETOUCHED), "002.jpg"),
        (encoded(RETOUCHED.convert("CMYK")), "002-2.jpg"),
        (encoded(RETOUCHED, "PNG"), "002.png"),
        (encoded(RETOUCHED, "TIFF"), "002.png"),
    ],
    ids=["plain", "cmyk", "png", "tiff"],
)
def test_an_edit_becomes_the_cards_picture_and_undo_returns_the_edit(dixit, mine, content, file_name):
    dixit("tag", "mine", 2, "--add", "moon")
    write(FILE, content)
    edited = snapshot("decks")
    assert dixit("verify", "--accept", "--json").json["accepted"] == ["mine/002"]
    card = cards_of(dixit, "mine")[1]
    assert (Path(card["image"]).name, card["width"], card["source"], card["tags"]) == (
        file_name,
        220,
        "2.jpg",
        ["moon"],
    )
    assert difference(seen(card["image"]), RETOUCHED) < 6
    dixit("export", "mine", "--out", "out")
    dixit("undo")
    assert snapshot("decks") == edited


@pytest.mark.parametrize("flag", ["--update", "--sync"])
def test_importing_the_unchanged_source_again_leaves_an_accepted_edit(dixit, mine, flag):
    dixit("rotate", "mine", 2)
    for seed in ("once", "twice"):
        picture(seed).save(cards_of(dixit, "mine")[1]["image"])
        dixit("verify", "--accept")
    accepted = cards_of(dixit, "mine")
    dixit("import", "mine", flag)
    assert cards_of(dixit, "mine") == accepted


def test_an_edited_back_is_accepted_too(dixit, mine):
    picture("back").save("back.jpg")
    dixit("import", "mine", "--update", "--back", "back.jpg")
    RETOUCHED.save("decks/sets/mine/back.jpg")
    assert "the back of mine" in dixit("verify", status=1).out
    assert dixit("verify", "--accept", "--json").json["accepted"] == ["mine/back"]


def test_a_damaged_file_is_not_accepted_but_the_edits_beside_it_are(dixit, mine):
    RETOUCHED.save(FILE)
    write("decks/sets/mine/003.jpg", encoded(RETOUCHED)[:900])
    result = dixit("verify", "--accept", "--json", status=1)
    assert result.json["accepted"] == ["mine/002"] and len(result.json["problems"]) == 1
    assert "003.jpg cannot be accepted" in result.err


def test_accepting_nothing_is_no_step(dixit, mine):
    dixit("verify", "--accept")
    assert len(dixit("undo", "--list", "--json").json["steps"]) == 1


def test_rotate_refuses_a_changed_file(dixit, mine):
    RETOUCHED.convert("CMYK").save(FILE)
    before = snapshot("decks")
    assert "dixit verify --accept" in dixit("rotate", "mine", "1-2", status=1).err
    assert snapshot("decks") == before
    dixit("rotate", "mine", 1)

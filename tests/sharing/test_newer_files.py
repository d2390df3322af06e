import shutil
from pathlib import Path

import pytest

from dixit_cards.decks.resolver import resolve
from dixit_cards.library.store import Library
from dixit_cards.pictures.rendering import card_image
from tests.support.docs import ROOT
from tests.support.samples import difference, picture, picture_folder, snapshot, write

FILE = "out/gift.zip"
SMALL = (40, 60)


def send(dixit, *flags, name="gift"):
    dixit("export", name, "--out", "out", "--for", "share", *flags)


def friend(dixit, *arguments, **options):
    return dixit(*arguments, "--library", "friend", **options)


def cards(name="mine", library="friend"):
    return {card.number: card for card in resolve(Library(Path(library)), name).cards}


def stored():
    return {name: content for name, content in snapshot("friend").items() if ".dixit-undo" not in str(name)}


def assert_same_deck(name="gift", but=()):
    theirs = [card_image(card) for card in cards(name).values()]
    own = [card_image(card) for card in cards("gift", "decks").values()]
    assert len(own) == len(theirs)
    for index, image in enumerate(own):
        assert index + 1 in but or any(other.size == image.size and difference(image, other) < 2 for other in theirs)


@pytest.fixture(autouse=True)
def gift(dixit):
    """Cards 1 to 6 of 8, which the friend has imported."""
    picture_folder("art", 8, SMALL)
    dixit("import", "art", "--name", "mine")
    dixit("tag", "mine", "7-8", "--add", "private")
    dixit("tag", "mine", "1-2", "--add", "moon", "--title", "Moon", "--artist", "Ana", "--note", "SECRET")
    dixit("tag", "mine", 7, "--title", "SECRET", "--artist", "SECRET")
    write("decks/gift.yaml", "sets: mine\nexclude: private")
    send(dixit)
    friend(dixit, "import", FILE)


def next_version(dixit, *flags):
    """Card 2 is redrawn, 3 is gone and 9 is new."""
    picture("redrawn", SMALL).save("art/2.jpg")
    picture("new", SMALL).save("art/new.jpg")
    dixit("import", "art", "--name", "mine", "--sync")
    dixit("remove", "mine", 3, "--yes")
    send(dixit, *flags)


def test_titles_and_artists_of_the_decks_cards_travel_and_notes_do_not():
    assert b"SECRET" not in Path(FILE).read_bytes()
    assert cards()[1].words == {"title": "Moon", "artist": "Ana", "note": ""}


def test_a_sync_matches_the_file_with_a_table_a_dry_run_and_undo(dixit):
    next_version(dixit)
    before = stored()
    assert f"dixit import {Path(FILE)} --sync" in friend(dixit, "import", FILE, status=1).err
    rows = [line.split() for line in friend(dixit, "import", FILE, "--sync", "--dry-run").out.splitlines()]
    for row in ("mine/009 added new.jpg", "mine/002 replaced 2.jpg", "mine/003 removed 3.jpg"):
        assert row.split() in rows
    assert stored() == before
    result = friend(dixit, "import", FILE, "--sync", "--json").json
    assert [result[f"{key}_ids"] for key in ("added", "replaced", "removed")] == [[f"mine/00{n}"] for n in (9, 2, 3)]
    assert list(cards("gift")) == [1, 2, 4, 5, 6, 9]
    assert_same_deck()
    friend(dixit, "verify")
    after = snapshot("friend")
    assert "matches its source already" in friend(dixit, "import", FILE, "--sync").out
    assert snapshot("friend") == after
    friend(dixit, "undo")
    assert stored() == before


def test_the_receivers_own_tags_words_and_crops_survive_and_the_rest_follows(dixit):
    friend(dixit, "tag", "mine", 2, "--add", "best", "--title", "Ours", "--note", "Keep")
    friend(dixit, "crop", "mine", "2,4", "--zoom", 3)
    dixit("tag", "mine", "1-2", "--remove", "moon", "--add", "sun", "--title", "Sun", "--artist", "Bo")
    dixit("crop", "mine", "4-5", "--zoom", 2)
    next_version(dixit, "--originals")
    assert "mine/005" in friend(dixit, "import", FILE, "--sync", "--json").json["updated_ids"]
    got = cards()
    assert (got[1].tags, got[1].title) == (("sun",), "Sun")
    assert (got[2].tags, got[2].words) == (("best", "sun"), {"title": "Ours", "artist": "Bo", "note": "Keep"})
    assert [got[number].crop.zoom for number in (2, 4, 5)] == [3, 3, 2]


def test_a_new_crop_arrives_as_a_new_picture_and_a_turn_stays(dixit):
    friend(dixit, "rotate", "mine", 1, "--by", 180)
    turned = cards()[1].picture
    picture("finer").save("finer.png")
    dixit("import", "finer.png", "--name", "mine", "--update", "--as", 5)
    for zoom in (2, 5):
        dixit("crop", "mine", 5, "--zoom", zoom)
        send(dixit)
        assert friend(dixit, "import", FILE, "--sync", "--json").json["replaced_ids"] == ["mine/005"]
        assert_same_deck(but=[1])
    assert cards()[1].picture == turned


def test_a_whole_picture_gives_way_to_its_part_unless_the_receiver_has_cropped_it(dixit):
    friend(dixit, "crop", "mine", 1, "--zoom", 3)
    before = cards()[1]
    dixit("crop", "mine", "--zoom", 2)
    send(dixit)
    assert friend(dixit, "import", FILE, "--sync", "--json").json["replaced"] == 5
    assert "matches its source already" in friend(dixit, "import", FILE, "--sync").out
    assert (cards()[1].picture, cards()[1].crop) == (before.picture, before.crop)
    assert (cards()[2].picture.width, cards()[2].crop.zoom) == (20, 1)


def test_the_receivers_card_takes_no_withheld_slot_and_survives_a_card_of_its_number(dixit):
    picture("own", SMALL).save("new.jpg")
    assert friend(dixit, "import", "new.jpg", "--name", "mine", "--update", "--json").json["added_ids"] == ["mine/009"]
    own = cards()[9]
    dixit("tag", "mine", 7, "--remove", "private")
    next_version(dixit)
    assert friend(dixit, "import", FILE, "--sync", "--json").json["added_ids"] == ["mine/007", "mine/010"]
    assert_same_deck()
    picture("newer", SMALL).save("art/new.jpg")
    dixit("import", "art/new.jpg", "--name", "mine", "--update", "--as", 9)
    send(dixit)
    assert friend(dixit, "import", FILE, "--sync", "--json").json["replaced_ids"] == ["mine/010"]
    assert cards()[9] == own


def test_a_card_that_leaves_the_deck_and_returns_has_the_receivers_tags_again(dixit):
    friend(dixit, "tag", "mine", 4, "--add", "best")
    for flag, key in (("--add", "removed_ids"), ("--remove", "added_ids")):
        dixit("tag", "mine", 4, flag, "private")
        send(dixit)
        assert friend(dixit, "import", FILE, "--sync", "--json").json[key] == ["mine/004"]
    assert cards("gift")[4].tags == ("best",)


@pytest.mark.parametrize(
    ("lines", "numbers"), [("sets: gift", [1, 2, 4, 5, 6, 9]), ("sets: [{set: mine, cards: 2-3}]", [2, 3])]
)
def test_the_receivers_mixed_decks_survive(dixit, lines, numbers):
    write("friend/ours.yaml", lines)
    next_version(dixit)
    assert ("kept for your other decks: mine/3" in friend(dixit, "import", FILE, "--sync").err) == (3 in numbers)
    assert [number for number, card in cards("ours").items() if card.picture] == numbers
    assert_same_deck()


def test_a_sync_leaves_the_cards_that_another_file_brought(dixit):
    write("decks/night.yaml", "sets: mine\ninclude: [3, 7]")
    send(dixit, name="night")
    friend(dixit, "import", "out/night.zip")
    write("decks/night.yaml", "sets: mine")
    next_version(dixit)
    assert friend(dixit, "import", FILE, "--sync", "--json").json["removed_ids"] == []
    assert [number for number, card in cards("night").items() if card.picture] == [3, 7]


def test_a_sync_finds_a_set_that_was_renamed_or_stored_beside_another(dixit):
    friend(dixit, "rename", "mine", "hers")
    dixit("import", picture_folder("other", 8, SMALL), "--name", "mine", "--library", "third")
    dixit("import", FILE, "--name", "anas", "--library", "third")
    next_version(dixit)
    assert friend(dixit, "import", FILE, "--sync", "--json").json["added_ids"] == ["hers/009"]
    before = snapshot("third/sets/mine")
    result = dixit("import", FILE, "--name", "anas", "--sync", "--json", "--library", "third").json
    assert result["added_ids"] == ["anas-mine/009"] and snapshot("third/sets/mine") == before


def test_a_sync_does_not_take_over_something_else_of_that_name(dixit):
    dixit("import", picture_folder("other", 8, SMALL), "--name", "mine", "--library", "third")
    before = snapshot("third")
    assert "--name NEW" in dixit("import", FILE, "--sync", "--library", "third", status=1).err
    assert snapshot("third") == before


def test_a_strangers_file_with_the_same_names_needs_a_yes(dixit):
    dixit("import", picture_folder("other", 6, SMALL), "--name", "mine", "--library", "third")
    write("third/gift.yaml", "sets: mine")
    send(dixit, "--library", "third")
    assert "--yes" in friend(dixit, "import", FILE, "--sync", status=1).err


def test_the_sender_keeps_the_whole_photo_when_the_file_comes_back(dixit):
    dixit("crop", "mine", 5, "--zoom", 2)
    send(dixit)
    friend(dixit, "import", FILE, "--sync")
    friend(dixit, "export", "gift", "--out", "back", "--for", "share")
    before = snapshot("decks")
    dixit("import", "back/gift.zip", "--sync")
    assert snapshot("decks") == before


def test_a_shared_set_is_synced_too_with_its_back(dixit):
    send(dixit, name="mine")
    dixit("import", "out/mine.zip", "--library", "third")
    picture("back", SMALL).save("art/back.png")
    next_version(dixit)
    send(dixit, name="mine")
    assert "--sync" in dixit("import", "out/mine.zip", "--library", "third", status=1).err
    dixit("import", "out/mine.zip", "--sync", "--library", "third")
    assert list(cards("mine", "third")) == [1, 2, 4, 5, 6, 7, 8, 9] and Path("third/sets/mine/back.png").exists()


def test_a_set_that_an_earlier_release_received_is_synced(dixit):
    listing = Path("friend/sets/mine/set.yaml")
    rows = listing.read_text(encoding="utf-8").splitlines()
    write(listing, "\n".join(row.partition(", sent:")[0] + "}" if ", sent:" in row else row for row in rows))
    assert not any(card.sent for card in cards().values())
    next_version(dixit)
    assert friend(dixit, "import", FILE, "--sync", "--json").json["replaced_ids"] == ["mine/002"]
    assert_same_deck()


def test_a_stored_set_remembers_what_was_sent():
    got = cards(library=ROOT / "tests/stored/3/received")
    assert (got[1].sent.card.title, got[1].title, got[1].sent.decks) == ("Moon", "Ours", ("gift",))
    assert got[2].is_withheld


@pytest.mark.parametrize("is_unpacked", [False, True])
def test_a_folder_of_share_files_is_not_read_as_loose_pictures(dixit, is_unpacked):
    Path("inbox").mkdir()
    shutil.unpack_archive(FILE, "inbox/gift") if is_unpacked else shutil.copy(FILE, "inbox")
    error = dixit("import", "inbox", "--library", "third", status=1).err
    assert "share files" in error and "gift" in error and snapshot("third") == {}

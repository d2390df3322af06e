"""A card's title, artist and note."""

import shutil
import zipfile
from pathlib import Path

import pytest

from dixit_cards.decks.manifest import read_manifest
from dixit_cards.game.record import read_record
from tests.support.samples import cards_of, encoded, picture, picture_folder, snapshot, write

OMA = ("Oma, 1974", "Zoë", "too dark\nask Ben")


def words_of(dixit, name, number):
    card = cards_of(dixit, name)[number - 1]
    return card["title"], card["artist"], card["note"]


@pytest.fixture
def art(dixit):
    dixit("import", picture_folder("art", 4, (40, 60)))
    told = dixit("tag", "art", 2, "--title", OMA[0], "--artist", OMA[1], "--note", OMA[2]).out
    assert "Changed the title, artist and note of 1 card: art/2." in told


def test_each_word_is_set_and_taken_off_by_itself(dixit, art):
    assert (words_of(dixit, "art", 1), words_of(dixit, "art", 2)) == ((None, None, None), OMA)
    dixit("tag", "art", 2, "--title", "null", "--note", "")
    assert words_of(dixit, "art", 2) == ("null", "Zoë", None)
    assert "Restored the words of 1 card" in dixit("undo").out
    assert words_of(dixit, "art", 2) == OMA
    assert "limit of 200" in dixit("tag", "art", 2, "--title", "x" * 201, status=1).err


def test_words_survive_a_sync_an_update_and_a_card_that_leaves_and_returns(dixit, art):
    write("art/2.jpg", encoded(picture("redrawn", (40, 60))))
    dixit("import", "art", "--sync")
    Path("art/2.jpg").rename("away.jpg")
    dixit("import", "art", "--sync")
    Path("away.jpg").rename("art/2.jpg")
    dixit("import", "art", "--sync")
    dixit("import", write("new.jpg", encoded(picture("new", (40, 60)))), "--name", "art", "--update", "--as", 2)
    assert words_of(dixit, "art", 2) == OMA


def test_titles_and_artists_travel_and_notes_stay_at_home(dixit, art):
    dixit("export", "art", "--out", "out")
    dixit("import", "out", "--name", "again")
    assert words_of(dixit, "again", 2) == (*OMA[:2], None)
    dixit("merge", "art", "quest", "--name", "mix")
    dixit("play", "mix", "--bots", 4, "--log", "game.jsonl")
    record = Path("game.jsonl").read_bytes()
    assert b"Oma, 1974" in record
    assert not any(b"too dark" in content for content in (record, *snapshot("out").values()))


@pytest.mark.parametrize("flags", [[], ["--originals"]])
def test_a_share_file_holds_no_note_not_even_of_the_folders_table(dixit, art, flags):
    write("art/cards.csv", b"file,note\n1.jpg,too dark as well\n")
    dixit("import", "art", "--sync")
    dixit("export", "art", "--for", "share", "--out", "out", *flags)
    with zipfile.ZipFile("out/art.zip") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert b"Oma, 1974" in content and b"too dark" not in content


def test_version_3_of_a_set_a_manifest_and_a_record(dixit):
    shutil.copytree(Path(__file__).parents[1] / "stored/3/words", ".", dirs_exist_ok=True)
    assert words_of(dixit, "art", 2) == OMA
    for deck in (read_manifest(Path("manifest.yaml")), read_record(Path("game.jsonl")).header.deck):
        assert [(card.title, card.artist) for card in deck.cards if card.title] == [OMA[:2]]


def test_find_searches_titles_but_not_notes(dixit, art):
    for search, ids in (("oma", ["art/002"]), ("1974", ["art/002"]), ("ask Ben", [])):
        assert [card["id"] for card in dixit("find", "art", search, "--no-sight", "--json").json["cards"]] == ids

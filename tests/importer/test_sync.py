import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.samples import (
    assert_shows,
    cards_of,
    difference,
    encoded,
    picture,
    picture_folder,
    seen,
    snapshot,
    write,
)


@pytest.fixture
def art(dixit):
    dixit("import", picture_folder("art", 6, (40, 60)))


def draw(name, seed, size=(40, 60)):
    write(name, encoded(picture(seed, size), "PNG" if name.endswith("png") else "JPEG", quality=90))


def sync(dixit, *flags, source="art"):
    """The numbers that were added, replaced and removed."""
    report = dixit("import", source, "--name", "art", "--sync", "--json", *flags).json
    return [[int(card[-3:]) for card in report[f"{what}_ids"]] for what in ("added", "replaced", "removed")]


def sources(dixit):
    return {int(card["id"][-3:]): card["source"] for card in cards_of(dixit, "art")}


def test_a_round_of_changes_gives_the_folders_cards_and_keeps_ids_and_tags(dixit, art):
    dixit("tag", "art", 2, "--add", "moon")
    draw("art/2.jpg", "redrawn")
    draw("art/0.jpg", "new")
    Path("art/3.jpg").rename("art/whale.jpg")
    Path("art/5.jpg").unlink()
    before = snapshot("decks")
    assert sync(dixit, "--dry-run") == [[7], [2], [5]]
    assert snapshot("decks") == before
    told = dixit("import", "art", "--sync").out
    assert "art now has 6 cards: 1 added, 1 replaced, 1 renamed, 1 removed." in told and "whale.jpg" in told
    assert sources(dixit) == {1: "1.jpg", 2: "2.jpg", 3: "whale.jpg", 4: "4.jpg", 6: "6.jpg", 7: "0.jpg"}
    assert cards_of(dixit, "art")[1]["tags"] == ["moon"]
    assert_shows(
        dixit, "art", [picture(seed, (40, 60)) for seed in ("art/1", "redrawn", "art/3", "art/4", "art/6", "new")]
    )
    before = snapshot("decks")
    assert "matches its source already" in dixit("import", "art", "--sync").out
    assert snapshot("decks") == before


def test_bytes_count_before_names(dixit, art):
    Path("art/1.jpg").rename("art/2.tmp")
    Path("art/2.jpg").rename("art/1.jpg")
    Path("art/2.tmp").rename("art/2.jpg")
    Path("art/3.jpg").rename("art/old.jpg")
    draw("art/3.jpg", "new")
    shutil.copy("art/4.jpg", "art/0 copy.jpg")
    assert sync(dixit) == [[7], [], []]
    assert sources(dixit) == {1: "2.jpg", 2: "1.jpg", 3: "old.jpg", 4: "4.jpg", 5: "5.jpg", 6: "6.jpg", 7: "3.jpg"}


def test_a_file_saved_in_another_format_keeps_its_card(dixit, art):
    Path("art/2.jpg").unlink()
    draw("art/2.png", "redrawn")
    assert sync(dixit) == [[], [2], []]


def test_files_of_one_name_in_two_folders_are_two_cards(dixit):
    for folder in ("animals", "plants", "stones"):
        draw(f"art/{folder}/1.jpg", folder)
    assert sync(dixit) == [[1, 2, 3], [], []]
    shutil.rmtree("art/animals")
    draw("art/plants/1.jpg", "redrawn")
    draw("art/birds/1.jpg", "birds")
    assert sync(dixit) == [[4], [2], [1]]


def test_a_file_that_comes_back_gets_its_number_back(dixit, art):
    shutil.move("art/2.jpg", "kept.jpg")
    assert sync(dixit) == [[], [], [2]]
    shutil.move("kept.jpg", "art/again.jpg")
    assert sync(dixit) == [[2], [], []]


def test_a_removal_that_breaks_a_recipe_is_refused_by_name(dixit, art):
    write("decks/best.yaml", "sets: art\ninclude: [2, 3]")
    Path("art/2.jpg").unlink()
    before = snapshot("decks")
    error = dixit("import", "art", "--sync", status=1).err
    assert "best.yaml" in error and "art/002 (2.jpg)" in error
    assert snapshot("decks") == before


@pytest.mark.parametrize("wrong", ["empty", "other art", "nearly empty"])
def test_a_wrong_folder_does_not_empty_the_set_unasked(dixit, art, wrong):
    Path("wrong").mkdir()
    if wrong == "other art":
        for number in range(10):
            draw(f"wrong/holiday-{number}.jpg", number)
    if wrong == "nearly empty":
        shutil.copy("art/1.jpg", "wrong")
    before = snapshot("decks")
    error = dixit("import", "wrong", "--name", "art", "--sync", status=1).err
    assert snapshot("decks") == before
    if wrong != "empty":
        assert "--yes" in error
        assert len(sync(dixit, "--yes", source="wrong")[2]) >= 5


def test_a_damaged_file_that_is_skipped_keeps_its_card(dixit, art):
    write("art/2.jpg", Path("art/2.jpg").read_bytes()[:300])
    dixit("import", "art", "--sync", status=1)
    assert sync(dixit, "--skip-bad") == [[], [], []]


def test_a_turned_card_stays_turned_until_its_file_is(dixit, art):
    dixit("rotate", "art", 1, "--by", 180)
    assert sync(dixit) == [[], [], []]
    picture("art/1", (400, 600)).resize((80, 120)).save("art/1.jpg")
    draw("art/7.jpg", "wide", (60, 40))
    sync(dixit)
    dixit("rotate", "art", 7)
    draw("art/7.jpg", "wide again", (60, 40))
    assert sync(dixit) == [[], [7], []]
    assert cards_of(dixit, "art")[6]["width"] == 40
    draw("art/7.jpg", "upright at last")
    sync(dixit)
    assert cards_of(dixit, "art")[6]["width"] == 40


def test_a_lost_picture_is_restored_as_it_was_turned(dixit, art):
    dixit("rotate", "art", 5)
    turned = cards_of(dixit, "art")[4]
    Path(turned["image"]).unlink()
    assert sync(dixit) == [[], [5], []]
    assert cards_of(dixit, "art")[4]["sha256"] == turned["sha256"]


def test_the_back_stays_the_back_under_any_name(dixit):
    picture_folder("art", 3, (40, 60))
    assert dixit("import", "art", "--back", "art/3.jpg", "--json").json["added"] == 2
    assert sync(dixit) == [[], [], []]


COUNTING_DECODES = """
import atexit, sys
from PIL import Image
from dixit_cards.cli import main
opened = []
real_open = Image.open
Image.open = lambda *arguments, **options: opened.append(1) or real_open(*arguments, **options)
atexit.register(lambda: print("opened", len(opened)))
main(sys.argv[1:])
"""


def test_no_unchanged_picture_is_decoded_even_if_it_was_converted_or_turned(dixit):
    picture_folder("art", 3, (40, 60))
    picture("print").convert("CMYK").save("art/4.jpg")
    picture("bitmap").save("art/5.bmp")
    dixit("import", "art")
    dixit("rotate", "art", "1,4")
    command = [sys.executable, "-c", COUNTING_DECODES, "import", "art", "--sync"]
    assert subprocess.run(command, capture_output=True, text=True).stdout.endswith("opened 0\n")
    draw("art/2.jpg", "redrawn")
    assert not subprocess.run(command, capture_output=True, text=True).stdout.endswith("opened 0\n")


FOLDERS = st.dictionaries(st.sampled_from("abcde"), st.integers(0, 7), min_size=1)


@settings(max_examples=25)
@given(st.lists(FOLDERS, min_size=2, max_size=3))
def test_after_any_changes_the_set_is_the_folder_and_kept_bytes_keep_their_id(dixit, folders):
    shutil.rmtree("decks", ignore_errors=True)
    ids = {}
    for folder in folders:
        shutil.rmtree("art", ignore_errors=True)
        for name, seed in folder.items():
            draw(f"art/{name}.jpg", seed)
        sync(dixit, "--yes")
        cards = cards_of(dixit, "art")
        now = {Path(card["image"]).read_bytes(): card["id"] for card in cards}
        assert len(cards) == len(now) and set(now) == set(snapshot("art").values())
        assert all(now[content] == card_id for content, card_id in ids.items() if content in now)
        ids = now


def test_a_sync_is_undone_whole(dixit, art):
    before = snapshot("decks")
    draw("art/2.jpg", "redrawn")
    draw("art/9.jpg", "new")
    Path("art/5.jpg").unlink()
    sync(dixit)
    assert "import art --sync" in dixit("undo").out
    assert snapshot("decks") == before


def test_a_retouched_file_of_an_upside_down_card_is_turned_too_and_other_art_is_not(dixit, art):
    dixit("rotate", "art", "1-2", "--by", 180)
    retouched = picture("art/1", (40, 60))
    retouched.paste("white", (2, 2, 14, 14))
    retouched.save("art/1.jpg", quality=90)
    draw("art/2.jpg", "redrawn")
    assert "No longer turned, but shown as their new files lie: art/002." in dixit("import", "art", "--sync").err
    first, second = (seen(card["image"]) for card in cards_of(dixit, "art")[:2])
    assert difference(first, retouched.rotate(180)) < 6 and difference(second, picture("redrawn", (40, 60))) < 6


def test_an_edit_inside_the_library_outlasts_a_sync_of_its_unchanged_file(dixit, art):
    edited = write(cards_of(dixit, "art")[1]["image"], content := encoded(picture("retouched", (40, 60))))
    assert "verify --accept" in dixit("import", "art", "--sync").err
    assert edited.read_bytes() == content


def test_a_removed_card_whose_file_brings_it_back_is_named(dixit, art):
    dixit("remove", "art", 3, "--yes")
    assert "back again: art/003" in dixit("import", "art", "--sync").err


def test_a_deck_whose_draw_changes_is_named(dixit, art):
    dixit("merge", "art", "--name", "few", "--size", 5, "--seed", 1)
    dixit("merge", "art", "--name", "whole")
    for number in range(7, 20):
        draw(f"art/{number}.jpg", number)
    warned = dixit("import", "art", "--sync").err
    assert "The deck few gains" in warned and "The deck whole gains" in warned


def test_an_export_inside_the_folder_is_no_source(dixit, art):
    dixit("export", "art", "--out", "art/print")
    draw("art/2.jpg", "redrawn")
    Path("art/3.jpg").unlink()
    assert sync(dixit) == [[], [2], [3]]

from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageEnhance

from tests.support.samples import assert_shows, cards_of, encoded, picture, picture_folder, snapshot, write
from tests.support.sources import zipped

LARGE = (600, 900)


@pytest.fixture(autouse=True)
def mine(dixit):
    dixit("import", picture_folder("mine", 3))


def update(dixit, *arguments):
    report = dixit("import", *arguments, "--name", "mine", "--update", "--json").json
    return report["added_ids"], report["replaced_ids"]


def test_the_same_folder_again_changes_nothing(dixit):
    before = snapshot("decks")
    assert update(dixit, "mine") == ([], [])
    assert snapshot("decks") == before


def test_a_new_picture_gets_a_new_id_even_if_it_sorts_first(dixit):
    picture("new").save("mine/0.jpg")
    assert update(dixit, "mine") == (["mine/004"], [])


def test_other_art_under_a_known_name_does_not_take_the_id(dixit):
    picture("other", LARGE).save("mine/2.jpg")
    assert update(dixit, "mine") == (["mine/004"], [])


def test_a_better_scan_takes_the_cards_place_and_keeps_its_tags(dixit):
    dixit("tag", "mine", 2, "--add", "moon")
    assert update(dixit, write("better.png", encoded(picture("mine/2", LARGE), "PNG"))) == ([], ["mine/002"])
    assert update(dixit, "mine") == ([], [])  # the old scan does not come back
    card = cards_of(dixit, "mine")[1]
    assert (card["width"], card["tags"]) == (600, ["moon"])
    assert len(snapshot("decks")) == 4


def test_a_rescan_may_differ_a_little_in_light_and_crop(dixit):
    ImageEnhance.Brightness(picture("mine/2", LARGE).crop((6, 4, 598, 896))).enhance(0.95).save("mine/scan.jpg")
    assert update(dixit, "mine") == ([], ["mine/002"])


def test_a_better_scan_of_a_turned_card_is_turned_too(dixit):
    dixit("rotate", "mine", 1, "--by", 180)
    picture("mine/1", LARGE).save("mine/1.jpg")
    assert update(dixit, "mine") == ([], ["mine/001"])
    assert_shows(dixit, "mine", [picture("mine/1").rotate(180), picture("mine/2"), picture("mine/3")])


def test_people_can_say_which_card_a_picture_is(dixit):
    assert update(dixit, write("photo.jpg", encoded(picture("other"))), "--as", 3) == ([], ["mine/003"])


def test_a_back_can_be_added_later(dixit):
    update(dixit, "--back", write("reverse.jpg", encoded(picture("back"))))
    assert dixit("show", "mine", "--json").json["sets"][0]["back"].endswith("back.jpg")


def test_pictures_fill_a_declared_set_in_order(dixit):
    dixit("declare", "promos", "--cards", 4)
    dixit("tag", "promos", 2, "--add", "scary")
    dixit("import", "mine", "--name", "promos")
    cards = cards_of(dixit, "promos")
    assert [card["source"] for card in cards] == ["1.jpg", "2.jpg", "3.jpg", None]
    assert cards[1]["tags"] == ["scary"]


def test_an_official_set_keeps_its_other_cards_for_a_recipe_or_an_update(dixit):
    write("decks/deck.yaml", "sets: quest\nexclude: 80")
    assert "The other 81 stay" in dixit("import", "mine", "--name", "quest").err
    dixit("import", "mine", "--name", "mirrors", "--update")
    dixit("import", "mine", "--name", "origins")
    assert [len(cards_of(dixit, name)) for name in ("deck", "mirrors", "origins")] == [83, 84, 3]
    dixit("import", picture_folder("more", 1), "--name", "origins", "--update", "--as", 17)
    assert cards_of(dixit, "origins")[16]["source"] == "1.jpg"


def test_a_removed_card_comes_back_only_when_asked(dixit):
    dixit("remove", "mine", 2, "--yes")
    assert update(dixit, "mine") == ([], [])
    assert update(dixit, "mine/2.jpg", "--as", 2) == (["mine/002"], [])
    assert [card["source"] for card in cards_of(dixit, "mine")] == ["1.jpg", "2.jpg", "3.jpg"]


def test_the_same_file_retouched_is_taken_but_not_one_that_is_squeezed(dixit):
    picture("mine/1").save("mine/1.jpg", quality=20)
    ImageEnhance.Brightness(picture("mine/2")).enhance(1.05).save("mine/2.jpg", quality=90)
    assert update(dixit, "mine") == ([], ["mine/002"])


def test_a_file_that_somebody_put_into_the_sets_folder_is_left_alone(dixit):
    dropped = write("decks/sets/mine/004.jpg", content := encoded(picture("dropped")))
    assert update(dixit, picture_folder("more", 1)) == (["mine/004"], [])
    dixit("remove", "mine", 4, "--yes")
    assert dropped.read_bytes() == content


def test_a_card_that_differs_by_one_word_is_a_new_card(dixit):
    for word, scale in (("fox", 1), ("moon", 2)):
        card = Image.new("RGB", (400 * scale, 600 * scale), "white")
        ImageDraw.Draw(card).text((150 * scale, 450 * scale), word, "black", font_size=18 * scale)
        added, replaced = update(dixit, write("card.png", encoded(card, "PNG")))
        assert (len(added), replaced) == (1, [])


def test_new_art_under_a_known_name_points_to_sync(dixit):
    picture("other").save("mine/2.jpg")
    assert "--sync" in dixit("import", "mine", "--update").err
    picture("more").save("mine/9.jpg")
    assert "--sync" not in dixit("import", "mine", "--update").err


def test_a_turned_card_that_was_removed_stays_out(dixit):
    dixit("rotate", "mine", 2)
    dixit("remove", "mine", 2, "--yes")
    assert update(dixit, "mine") == ([], [])


def test_a_turned_card_whose_file_is_lost_is_restored_turned(dixit):
    dixit("rotate", "mine", 2, "--by", 180)
    Path(cards_of(dixit, "mine")[1]["image"]).unlink()
    told = dixit("import", "mine", "--update").out
    assert "Replaced 1 picture in mine (mine/2)" in told and "Imported" not in told
    assert_shows(dixit, "mine", [picture("mine/1"), picture("mine/2").rotate(180), picture("mine/3")])


def test_an_edit_inside_the_library_is_not_replaced_without_a_word(dixit):
    picture("retouched").save(cards_of(dixit, "mine")[1]["image"])
    assert "verify --accept" in dixit("import", "mine", "--update").err


def test_a_back_among_the_sources_is_no_card_in_an_archive_either(dixit):
    write("box.zip", zipped(snapshot("mine")))
    assert dixit("import", "box.zip", "--back", "mine/2.jpg", "--json").json["added"] == 2


def test_the_card_for_a_picture_can_be_named_by_its_source_file(dixit):
    assert update(dixit, write("photo.jpg", encoded(picture("other"))), "--as", "2.jpg") == ([], ["mine/002"])


def test_the_same_file_made_smaller_is_no_better_however_many_bytes_it_has(dixit):
    picture("mine/1").resize((160, 240), Image.Resampling.LANCZOS).save("mine/1.jpg", quality=100, subsampling=0)
    assert update(dixit, "mine") == ([], [])


def test_a_picture_cannot_be_given_to_a_card_past_the_last(dixit):
    assert "its last is 3" in dixit("import", "mine/1.jpg", "--name", "mine", "--update", "--as", 4, status=1).err


def test_look_alikes_are_named_only_when_one_of_them_is_new(dixit):
    picture_folder("twins", 1)
    picture("twins/1").save("twins/2.png")
    assert "Look-alikes" in dixit("import", "twins").err
    assert "Look-alikes" not in dixit("import", "mine/1.jpg", "--name", "twins", "--update").err

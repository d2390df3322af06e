"""A card stays itself, whatever ordinary thing happens to its file."""

import shutil
from pathlib import Path

import pytest
from PIL import ExifTags, Image, ImageDraw, ImageEnhance, PngImagePlugin

from tests.importer.test_sync import draw, sources, sync
from tests.support.samples import cards_of, difference, encoded, picture, picture_folder, seen, snapshot, write

SIZE = (80, 120)


@pytest.fixture(autouse=True)
def art(dixit):
    dixit("import", picture_folder("art", 6, SIZE))
    dixit("tag", "art", 3, "--add", "scary")


def third(dixit):
    return next(card for card in cards_of(dixit, "art") if card["id"] == "art/003")


def retouched(seed, box=(10, 10, 40, 45)):
    image = picture(seed, SIZE)
    image.paste("white", box)
    return image


def accept_a_retouch(dixit):
    retouched("art/3").save(third(dixit)["image"], comment="Made with an editor")
    path = third(dixit)["image"]
    dixit("verify", "--accept")
    assert third(dixit)["image"] == path
    return Path(path).read_bytes()


def camera_data():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 1
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.ExposureTime] = 0.02
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSAreaInformation] = b"my garden"
    return exif


@pytest.mark.parametrize("way", ["sync", "remove", "update"])
def test_a_returning_card_is_as_it_was(dixit, way):
    dixit("rotate", "art", 3, "--by", 180)
    dixit("crop", "art", 3, "--zoom", 2, "--has-bleed", 3)
    dixit("merge", "art", "--name", "kids", "--exclude", "scary")
    before = third(dixit)
    if way == "sync":
        shutil.move("art/3.jpg", "3.jpg")
        assert sync(dixit) == [[], [], [3]]
        shutil.move("3.jpg", "art/3.jpg")
    else:
        dixit("remove", "art", 3, "--yes")
    if way == "update":
        dixit("import", "art/3.jpg", "--name", "art", "--update", "--as", 3)
    else:
        assert sync(dixit) == [[3], [], []]
    card = third(dixit)
    assert card == {**before, "image": card["image"]} and (card["tags"], card["crop"]["zoom"]) == (["scary"], 2)
    assert "bleed: 3" in Path("decks/sets/art/set.yaml").read_text()
    assert difference(seen(card["image"]), picture("art/3", SIZE).rotate(180)) < 6
    assert [card["id"][-1] for card in cards_of(dixit, "kids")] == list("12456")


def test_a_card_returns_with_its_accepted_retouch(dixit):
    content = accept_a_retouch(dixit)
    shutil.move("art/3.jpg", "3.jpg")
    sync(dixit)
    shutil.move("3.jpg", "art/3.jpg")
    assert sync(dixit) == [[3], [], []]
    assert Path(third(dixit)["image"]).read_bytes() == content
    dixit("verify")


@pytest.mark.parametrize(("image", "number"), [(retouched("art/3"), 3), (picture("other", SIZE), 7)])
def test_a_removed_cards_name_brings_it_back_only_with_its_art(dixit, image, number):
    Path("art/3.jpg").unlink()
    sync(dixit)
    image.save("art/3.jpg")
    assert sync(dixit) == [[number], [], []]


@pytest.mark.parametrize(
    "image",
    [
        retouched("art/3"),
        ImageEnhance.Brightness(retouched("art/3")).enhance(0.8),
        picture("art/3", SIZE).crop((3, 4, 78, 117)),
    ],
    ids=["painted over", "and darker", "cut"],
)
def test_a_retouched_and_renamed_file_is_the_same_card(dixit, image):
    Path("art/3.jpg").unlink()
    Path("art/5.jpg").unlink()
    image.save("art/3_v2.jpg", quality=90)
    draw("art/5_v2.jpg", "other art")
    assert sync(dixit) == [[7], [3], [5]]
    assert (third(dixit)["source"], third(dixit)["tags"]) == ("3_v2.jpg", ["scary"])


def test_files_that_are_saved_anew_under_each_others_names_keep_their_cards(dixit):
    for number in range(1, 7):
        picture(f"art/{number}", SIZE).save(f"art/{number % 6 + 1}.jpg", quality=80)
    assert sync(dixit) == [[], [1, 2, 3, 4, 5, 6], []]
    assert third(dixit)["source"] == "4.jpg"


def test_a_shared_background_does_not_make_one_card_of_two(dixit):
    def word_card(word):
        card = picture("background", (160, 240))
        ImageDraw.Draw(card).text((20, 190), word, "black", font_size=30)
        write(f"words/{word}.png", encoded(card, "PNG"))

    for word in ("apple", "moon", "river", "stone"):
        word_card(word)
    dixit("import", "words")
    Path("words/moon.png").unlink()
    word_card("cloud")
    report = dixit("import", "words", "--sync", "--json").json
    assert (report["added_ids"], report["removed_ids"]) == (["words/005"], ["words/002"])


@pytest.mark.parametrize(
    "copy", ["3 (Ana's conflicted copy 2026-03-01)", "3.sync-conflict-20260301-120000-ABCDEFG", "3-DESKTOP-4F2K", "3 2"]
)
def test_a_conflicted_copy_of_the_old_picture_is_no_card(dixit, copy):
    shutil.copy("art/3.jpg", f"art/{copy}.jpg")
    draw("art/3.jpg", "redrawn")
    assert sync(dixit) == [[], [3], []]
    assert sync(dixit) == [[], [], []]
    assert (third(dixit)["source"], third(dixit)["tags"]) == ("3.jpg", ["scary"])


def test_a_card_stays_while_its_file_is_only_in_icloud(dixit):
    shutil.move("art/3.jpg", "3.jpg")
    write("art/.3.jpg.icloud", b"bplist00")
    assert "All is well" in dixit("verify").out
    assert sync(dixit) == [[], [], []]
    shutil.move("3.jpg", "art/3.jpg")
    Path("art/.3.jpg.icloud").unlink()
    assert "All is well" in dixit("verify").out


def test_a_wrong_folder_with_the_same_names_asks_first(dixit):
    before = snapshot("decks")
    shutil.copy("art/1.jpg", picture_folder("other", 6, SIZE))
    assert "--yes" in dixit("import", "other", "--name", "art", "--sync", status=1).err
    assert snapshot("decks") == before
    assert sync(dixit, "--yes", source="other") == [[], [2, 3, 4, 5, 6], []]


def test_the_sets_own_folder_asks_only_when_no_picture_is_left(dixit):
    for number in range(2, 7):
        draw(f"art/{number}.jpg", number)
    assert sync(dixit) == [[], [2, 3, 4, 5, 6], []]
    shutil.rmtree("art")
    picture_folder("other", 6, SIZE).rename("art")
    assert "--yes" in dixit("import", "art", "--sync", status=1).err


@pytest.mark.parametrize("sheet", ["art/p.png", "art/p.jpg"])
def test_a_contact_sheet_is_never_a_card(dixit, sheet):
    dixit("show", "art", "--sheet", sheet)
    assert "All is well" in dixit("verify").out
    assert sync(dixit) == [[], [], []]


def test_an_accepted_retouch_outlasts_its_file_being_saved_again_but_not_being_redrawn(dixit):
    content = accept_a_retouch(dixit)
    seen("art/3.jpg").save("art/3.jpg", quality=93)
    assert dixit("import", "art", "--update", "--json").json["replaced"] == 0
    assert sync(dixit) == [[], [], []]
    assert Path(third(dixit)["image"]).read_bytes() == content
    retouched("art/3", (40, 80, 70, 110)).save("art/3.jpg")
    report = dixit("import", "art", "--sync", "--json").json
    assert report["replaced_ids"] == ["art/003"] and "no longer in use" in report["warnings"][0]


@pytest.mark.parametrize("sign", ["camera data", "light"])
def test_a_larger_photo_does_not_replace_a_scan_unless_as_says_so(dixit, sign):
    photo = picture("art/3", (400, 600))
    if sign == "light":
        ImageEnhance.Brightness(photo).enhance(0.75).save("photo.jpg")
    else:
        photo.save("photo.jpg", exif=camera_data())
    assert "--as 3" in dixit("import", "photo.jpg", "--name", "art", "--update").err
    assert third(dixit)["width"] == 80
    dixit("import", "photo.jpg", "--name", "art", "--update", "--as", 3)
    assert third(dixit)["width"] == 400


@pytest.mark.parametrize("ending", ["jpg", "png", "webp"])
def test_location_data_is_dropped_and_every_pixel_is_kept(dixit, ending):
    exif, notes = camera_data(), PngImagePlugin.PngInfo()
    exif[ExifTags.Base.Orientation] = 6 if ending == "jpg" else 1
    notes.add_text("Comment", "my garden")
    picture("photo", SIZE).save(photo := Path(f"art/7.{ending}"), exif=exif, pnginfo=notes, xmp=b"my garden")
    assert sync(dixit) == [[7], [], []]
    assert b"my garden" in photo.read_bytes()
    assert not any(b"my garden" in content for content in snapshot("decks").values())
    assert seen(cards_of(dixit, "art")[6]["image"]).tobytes() == seen(photo).tobytes()
    write(photo, photo.read_bytes() + b"other notes")
    assert sync(dixit) == [[], [], []]


def test_raw_files_are_passed_over_by_name(dixit):
    for name in ("art/7.NEF", "art/8.dng", "art/1.cr2"):
        write(name, encoded(picture(name, (16, 12)), "TIFF"))
    assert "7.NEF: a camera's RAW file" in dixit("import", "art", "--sync").err
    assert len(sources(dixit)) == 6

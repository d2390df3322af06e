"""Somebody is cropped out of a photo. They are pure magenta, so that any trace of them can be found."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pikepdf
import pytest
from PIL import Image

from dixit_cards.decks.resolver import resolve
from dixit_cards.game.record import read_record
from dixit_cards.library.store import Library
from dixit_cards.pictures.rendering import card_image
from dixit_cards.sharing.sharefile import open_deck
from dixit_cards.tables.phones import routes
from tests.support.samples import difference, picture, picture_folder, seen, snapshot, write

FILE = "out/mine.zip"


def photo(seed, size=(300, 150)):
    """The person stands in the first tenth of the longer side. Nothing else in it has any blue."""
    red, green, _ = picture(seed, size).split()
    image = Image.merge("RGB", (red, green, Image.new("L", size)))
    image.paste("magenta", (0, 0, *((size[0] // 10, size[1]) if size[0] > size[1] else (size[0], size[1] // 10))))
    return image


def has_person(image):
    red, green, blue = np.moveaxis(np.asarray(image.convert("RGB")), 2, 0)
    return bool(((red > 220) & (green < 40) & (blue > 220)).any())


def pictures_in(files):
    for name, content in files.items():
        if name.endswith((".jpg", ".png")):
            yield name, Image.open(io.BytesIO(content))
        elif name.endswith(".zip"):
            yield from pictures_in(members(io.BytesIO(content)))
        elif name.endswith(".pdf"):
            with pikepdf.open(io.BytesIO(content)) as pdf:
                streams = (one for one in pdf.objects if isinstance(one, pikepdf.Stream))
                yield from ((name, pikepdf.PdfImage(one).as_pil_image()) for one in streams if "/Width" in one)


def members(file=FILE):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def leaks(folder="out"):
    pictures = list(pictures_in({str(name): content for name, content in snapshot(folder).items()}))
    assert pictures
    return [name for name, image in pictures if has_person(image)]


def share(dixit, *flags, name="mine"):
    return dixit("export", name, "--out", "out", "--for", "share", *flags)


def cards(library):
    return resolve(Library(Path(library)), "mine").cards


@pytest.fixture
def photos(dixit):
    Path("art").mkdir()
    photo(1).save("art/1.png")
    photo(2).save("art/2.jpg", quality=95)
    photo(3, (100, 400)).save("art/3.jpg", quality=95)
    dixit("import", "art", "--name", "mine")


@pytest.fixture
def cropped(dixit, photos):
    dixit("crop", "mine", "--focus", "50,50")


@pytest.mark.parametrize("target", ["share", "print", "shop", "tts"])
@pytest.mark.parametrize("flags", [[], ["--border", 3], ["--bleed", 3]])
@pytest.mark.parametrize("way", ["crop", "fill"])
def test_no_target_holds_what_the_cards_hide(dixit, photos, target, flags, way):
    if way == "crop":
        dixit("crop", "mine", "--focus", "50,50")
    dixit("style", "mine", "--card-size", "mini", *flags, *(["--fit", "fill"] if way == "fill" else []))
    dixit("export", "mine", "--out", "out", "--for", target)
    assert leaks() == []


def test_the_part_that_is_sent_keeps_every_pixel_and_makes_the_same_card(dixit, cropped):
    result = share(dixit)
    assert "only what the cards show" in result.out and "3 pictures. --originals" in result.out
    dixit("import", FILE, "--library", "friend")
    assert seen(cards("friend")[0].picture.path).tobytes() == photo(1).crop((100, 0, 200, 150)).tobytes()
    assert seen(cards("friend")[1].picture.path).tobytes() == seen("art/2.jpg").crop((100, 0, 200, 150)).tobytes()
    for own, theirs in zip(cards("decks"), cards("friend"), strict=True):
        assert card_image(own).size == card_image(theirs).size
        assert difference(card_image(own), card_image(theirs)) < 1.5
    assert "You have this already" in dixit("import", FILE).out


def test_a_picture_that_is_shown_whole_travels_untouched(dixit, photos):
    dixit("crop", "mine", 2, "--whole")
    share(dixit)
    assert members()["sets/mine/002.jpg"] == Path("decks/sets/mine/002.jpg").read_bytes()
    assert members()["sets/mine/003.jpg"] == Path("decks/sets/mine/003.jpg").read_bytes()


def test_originals_sends_whole_pictures_with_their_crops(dixit, cropped):
    assert "the whole pictures" in share(dixit, "--originals").out
    assert len(leaks()) == 3
    dixit("import", FILE, "--library", "friend")
    assert [card.crop for card in cards("friend")] == [card.crop for card in cards("decks")]
    assert share(dixit, "--json").json["originals"] is False  # the folder does not remember the flag
    assert leaks() == []


@pytest.mark.parametrize("flags", [["--fit", "fill"], ["--back-text", "Oma"]])
def test_the_back_of_a_style_is_cut_too(dixit, cropped, flags):
    photo(4, (100, 400)).save("back.png")
    dixit("style", "mine", "--back", "back.png", *flags)
    share(dixit)
    assert leaks() == [] and any(name.startswith("styles/mine/back") for name in members())
    share(dixit, "--originals")
    assert any(name.startswith("styles/") for name in leaks())


@pytest.mark.parametrize("is_styled", [False, True])
def test_an_exports_copy_of_the_back_is_cut_and_reprints_still_match_it(dixit, cropped, is_styled):
    photo(4, (100, 400)).save("back.png")
    flags = ["--back", "back.png", "--fit", "fill"]
    if is_styled:
        dixit("style", "mine", *flags)
    dixit("export", "mine", "--out", "out", *([] if is_styled else flags))
    assert leaks() == [] and list(Path("out/.dixit-style").iterdir())
    for zoom in (2, 3):
        dixit("crop", "mine", 1, "--zoom", zoom)
        assert dixit("export", "mine", "--out", "out", "--changed", "--json").json["printed_ids"] == ["mine/001"]
    assert "another style" not in dixit("export", "mine", "--out", "out", "--for", "tts").err
    assert leaks() == []


def test_the_back_of_a_set_is_cut_too(dixit, cropped):
    photo(4, (600, 150)).save("back.png")
    dixit("import", "--name", "mine", "--update", "--back", "back.png")
    share(dixit)
    assert Image.open(io.BytesIO(members()["sets/mine/back.png"])).size == (100, 150)


@pytest.mark.parametrize(
    "lines",
    [
        "exclude: SECRET-tag",
        "exclude: [{file: SECRET-file.jpg}]",
        "without: SECRET-deck",
        "exclude: 5  # SECRET",
        "exclude: 5\nsize: 3\nseed: 7",
        "exclude: 5\nsize: 3\nseed: 7\ndrawn_as: {mine: SECRET-name}",
    ],
)
@pytest.mark.parametrize("flags", [[], ["--originals"]])
def test_of_other_cards_a_share_file_holds_only_the_numbers(dixit, lines, flags):
    picture_folder("SECRET-folder", 4, (40, 60))
    for name in ("SECRET-file", "SECRET-gone"):
        picture(name, (40, 60)).save(f"SECRET-folder/{name}.jpg")
    dixit("import", "SECRET-folder", "--name", "mine")
    dixit("remove", "mine", 6, "--yes")
    dixit("tag", "mine", 5, "--add", "SECRET-tag")
    write("decks/SECRET-deck.yaml", "sets: mine\ninclude: 5")
    write("decks/gift.yaml", f"sets: mine\n{lines}")
    share(dixit, *flags, name="gift")
    assert b"secret" not in Path("out/gift.zip").read_bytes().lower()
    assert b"- {number: 5}\n" in members("out/gift.zip")["sets/mine/set.yaml"]
    dixit("import", "out/gift.zip", "--library", "friend")
    own, theirs = (resolve(Library(Path(library)), "gift").cards for library in ("decks", "friend"))
    assert [card.id for card in own] == [card.id for card in theirs]
    is_listed = "without" in lines or "drawn_as" in lines
    assert ("cards:" if is_listed else "exclude: [mine/5]") in Path("friend/gift.yaml").read_text(encoding="utf-8")


def test_records_and_phones_show_only_the_cards(dixit, cropped):
    dixit("merge", "dixit", "mine", "--name", "gift", "--sample", "dixit=30")
    dixit("play", "gift", "--bots", 3, "--log", "game.jsonl", "--json")
    header = json.loads(Path("game.jsonl").read_bytes().splitlines()[0])
    assert len(json.dumps(header["faces"])) < 2000  # it names pictures, and holds none
    for deck in (open_deck(Library(Path("decks")), "mine"), read_record(Path("game.jsonl")).header.deck):
        sent = [routes.thumbnail(card, size) for card in deck.cards if card.picture for size in routes.SIZES]
        assert sent and not any(has_person(Image.open(io.BytesIO(content))) for content in sent)

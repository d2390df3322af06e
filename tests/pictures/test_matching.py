from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from dixit_cards.cards import Card
from dixit_cards.pictures.fingerprints import Fingerprint
from dixit_cards.pictures.matching import KnownCards
from tests.support.lookalikes import in_other_light, mirrored, recoloured, with_another_thing
from tests.support.samples import assert_shows, cards_of, encoded, picture, picture_folder, write
from tests.support.tabletop import Scene, photograph


def pairs(dixit):
    return [(*pair["cards"], pair["exact"]) for pair in dixit("dupes", "--json").json["pairs"]]


def import_as(dixit, name, pictures):
    for number, image in enumerate(pictures, 1):
        write(f"{name}/{number}.png", encoded(image, "PNG"))
    dixit("import", name)


def test_art_is_found_in_any_light_with_the_turn_that_stands_it_up():
    """The goal is 98%, and none named wrongly. Seed 6121 is one of the few that stay unknown."""
    seeds = range(6100, 6150)
    known = KnownCards({Card(str(seed)): [Fingerprint.of(picture(seed), detailed=True)] for seed in seeds})
    named = set()
    for seed in seeds:
        new = in_other_light(picture(seed), seed).rotate(90 * (seed % 4), expand=True)
        for match in known.best_matches(Fingerprint.of(new, detailed=True)):
            assert (match.card.id, match.quarter_turns) == (str(seed), seed % 4)
            named.add(seed)
    assert named >= set(seeds) - {6121}


def test_dupes_pairs_photographed_cards_with_their_originals(dixit):
    dixit("import", picture_folder("mine", 8))
    photo, _ = photograph([picture(f"mine/{n}") for n in range(1, 9)], Scene(glare=0.3, tint=(1, 0.9, 0.75)))
    dixit("import", write("photo.jpg", photo.fp.getvalue()), "--scan")
    assert pairs(dixit) == [(f"mine/00{n}", f"photo/00{n}", False) for n in range(1, 9)]


def test_dupes_pairs_no_look_alikes(dixit):
    card = picture(1)
    import_as(dixit, "mine", [card, with_another_thing(card, 1), recoloured(card), mirrored(card)])
    assert pairs(dixit) == []


def test_dupes_tells_one_file_from_a_copy(dixit):
    for name, size in (("a", (200, 300)), ("b", (200, 300)), ("c", (400, 600))):
        import_as(dixit, name, [picture(1, size)])
    assert pairs(dixit) == [("a/001", "b/001", True), ("a/001", "c/001", False), ("b/001", "c/001", False)]


def test_dupes_says_that_a_picture_is_lost_though_it_was_read_before(dixit):
    import_as(dixit, "mine", [picture(1), picture(2)])
    assert dixit("dupes").err == ""
    Path(cards_of(dixit, "mine")[0]["image"]).unlink()
    assert "1 picture cannot be read" in dixit("dupes").err


def test_dupes_in_an_empty_library_finds_nothing(dixit):
    assert pairs(dixit) == []


@pytest.mark.parametrize("degrees", [90, 270])
def test_a_better_photo_that_lies_sideways_replaces_its_card_upright(dixit, degrees):
    import_as(dixit, "mine", [picture(1)])
    better = write("better.png", encoded(picture(1, (400, 600)).rotate(degrees, expand=True), "PNG"))
    assert dixit("import", better, "--name", "mine", "--update", "--json").json["replaced_ids"] == ["mine/001"]
    assert_shows(dixit, "mine", [picture(1)])


def test_photos_of_known_cards_add_only_the_new_one(dixit):
    dixit("import", picture_folder("mine", 5, (600, 900)))
    photo, _ = photograph([picture(f"mine/{n}") for n in range(1, 7)], Scene(glare=0.3, tint=(1, 0.9, 0.75)))
    report = dixit("import", write("photo.jpg", photo.fp.getvalue()), "--scan", "--name", "mine", "--update", "--json")
    assert (report.json["added_ids"], report.json["replaced_ids"]) == (["mine/006"], [])


@pytest.mark.parametrize(("one", "other"), [("17", "18"), ("Draw 2 cards", "Draw 3 cards")])
def test_cards_that_differ_only_in_a_number_keep_their_own_ids(dixit, one, other):
    def card(text, scale):
        image = Image.new("RGB", (400 * scale, 600 * scale), "ivory")
        image.paste(picture(1, (360 * scale, 360 * scale)), (20 * scale, 20 * scale))
        ImageDraw.Draw(image).text((200 * scale, 480 * scale), text, "black", anchor="mm", font_size=40 * scale)
        return image

    import_as(dixit, "mine", [card(one, 1)])
    new = write("new.png", encoded(card(other, 2), "PNG"))
    assert dixit("import", new, "--name", "mine", "--update", "--json").json["added_ids"] == ["mine/002"]


def test_broad_glare_over_half_a_card_does_not_hide_it():
    card = picture(1)
    washed = card.copy()
    washed.paste("white", mask=Image.radial_gradient("L").resize(card.size).point(lambda level: max(0, 170 - level)))
    known = KnownCards({Card("mine/001"): [Fingerprint.of(card, detailed=True)]})
    assert [match.card.id for match in known.matches(Fingerprint.of(washed, detailed=True))] == ["mine/001"]


def test_a_copy_with_a_small_spot_is_no_look_alike(dixit):
    spotted = picture(1)
    spotted.paste("white", (90, 140, 110, 160))
    write("mine/1.png", encoded(picture(1), "PNG"))
    write("mine/2.png", encoded(spotted, "PNG"))
    assert "Look-alikes" not in dixit("import", "mine").err


def test_a_card_that_is_on_two_photos_is_reported(dixit):
    for seed, numbers in enumerate([(1, 2), (2, 3)]):
        photo, _ = photograph([picture(n) for n in numbers], Scene(size=(1000, 750), gamma=1 + seed / 4), seed)
        write(f"box/{seed}.jpg", encoded(photo))
    assert "box/002 (0.jpg#2) ~ box/003 (1.jpg#1)" in dixit("import", "box", "--scan").err


def test_cards_with_one_layout_and_other_small_words_are_no_look_alikes(dixit):
    for number in (2, 3):
        card = Image.new("RGB", (750, 1050), "ivory")
        ImageDraw.Draw(card).text((100, 800), f"Draw {number} cards", "black", font_size=32)
        write(f"mine/{number}.png", encoded(card, "PNG"))
    write("mine/copy.jpg", encoded(card.resize((900, 1260))))
    assert "kept: mine/002 (3.png) ~ mine/003 (copy.jpg)." in dixit("import", "mine").err


def test_thin_lines_in_another_colour_are_other_art(dixit):
    cards = [Image.new("RGB", (260, 390), "#e4e4e0") for _ in range(3)]
    for card, colour in zip(cards, ("#209050", "#602090", "#d04020"), strict=True):
        for y in (120, 270):
            ImageDraw.Draw(card).regular_polygon((130, y, 60), 6, outline=colour, width=3)
    import_as(dixit, "mine", cards)
    assert pairs(dixit) == []

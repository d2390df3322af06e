"""Print shops, Tabletop Simulator, and what all targets share."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from dixit_cards.printing.targets.shop import PRESETS, split_order
from tests.support.paper import box_of, hue, marked_card, marked_set
from tests.support.samples import difference, seen, snapshot


@pytest.mark.parametrize(
    ("shop", "pixels", "bleed_px", "order"),
    [
        ("tgc-tarot", (900, 1500), 37.5, 'The Game Crafter, order "Tarot Deck" (2.75 x 4.75 in'),
        ("tgc-jumbo", (1125, 1725), 37.5, 'The Game Crafter, order "Jumbo Deck" (3.5 x 5.5 in'),
        ("mpc-tarot", (897, 1497), 36, 'MakePlayingCards, order "Blank Tarot Cards" (2.75 x 4.75 in'),
        ("MPC Jumbo", (1122, 1572), 36, 'MakePlayingCards, order "Blank Jumbo Cards" (3.5 x 5 in'),
    ],
)
def test_a_preset_gives_the_shops_own_size_and_tells_what_to_order(dixit, shop, pixels, bleed_px, order):
    marked_set(dixit, "mine", [1])
    framed = ["--fit", "fill", "--border", "0.1in"]  # 30 pixels, which show where the cut is
    assert order in dixit("export", "mine", "--out", "out", "--for", "shop", "--shop", shop, *framed).out
    for path in ("out/shop/mine-001.jpg", "out/shop/back.jpg"):
        with Image.open(path) as image:
            assert (image.size, image.mode, image.info["dpi"]) == (pixels, "RGB", (300, 300))
    inset = bleed_px + 30
    expected = (inset, inset, pixels[0] - inset, pixels[1] - inset)
    assert box_of(seen("out/shop/mine-001.jpg"), hue(1)) == pytest.approx(expected, abs=0.6)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--shop", "tgc-tarrot"], 'Did you mean "tgc-tarot"'),
        (["--shop", "tgc-tarot", "--bleed", 2], "Leave out --bleed"),
        (["--shop", "tgc-tarot", "--card-size", "dixit"], "Leave out --card-size"),
        (["--shop", "tgc-tarot", "--corners", 3], "Leave out --corners"),
        (["--for", "fax"], "--for takes print, shop"),
    ],
)
def test_what_a_shop_would_not_take_is_wrong_usage(dixit, flags, message):
    assert message in dixit("export", "dixit", "--out", "out", *flags, status=2).err


def test_an_option_of_another_target_gets_a_warning_and_has_no_effect(dixit):
    marked_set(dixit, "mine", [1])
    dixit("export", "mine", "--out", "out", "--for", "tts")
    before = snapshot("out")
    error = dixit("export", "mine", "--out", "out", "--for", "tts", "--bleed", 3, "--margin", 0, "--changed").err
    assert all(f"{flag} has no effect with --for tts" in error for flag in ("--bleed", "--margin", "--changed"))
    assert snapshot("out") == before


def virtual_deck(dixit, name, out, *flags):
    sheets = dixit("export", name, "--out", out, "--for", "tts", "--json", *flags).json["sheets"]
    (deck,) = json.loads(Path(out, "tts/deck.json").read_text())["ObjectStates"]
    assert [Path(sheet["FaceURL"]).name for sheet in deck["CustomDeck"].values()] == [Path(one).name for one in sheets]
    assert all(Path(one).is_file() for one in sheets)
    return deck


def test_a_new_picture_gets_a_new_address_and_two_decks_share_no_id(dixit):
    marked_set(dixit, "one", [1, 2])
    marked_set(dixit, "two", [3, 4])
    one, two = virtual_deck(dixit, "one", "out"), virtual_deck(dixit, "two", "other")
    assert not set(one["DeckIDs"]) & set(two["DeckIDs"]) and max(one["DeckIDs"]) < 2**31
    old = set(snapshot("out/tts"))
    assert virtual_deck(dixit, "one", "out") == one
    dixit("rotate", "one", 1)
    assert not set(virtual_deck(dixit, "one", "out")["DeckIDs"]) & set(one["DeckIDs"])
    assert [name[:7] for name in set(snapshot("out/tts")) ^ old] == ["sheet-1", "sheet-1"]
    for path in Path("out/tts").glob("*.jpg"):
        assert path.stem.endswith(hashlib.sha256(path.read_bytes()).hexdigest()[:12])


def test_each_set_can_keep_its_own_back_on_the_virtual_table(dixit):
    marked_set(dixit, "one", [1], back=10)
    marked_set(dixit, "two", [2], back=11)
    dixit("merge", "one", "two", "--name", "both")
    sheets = virtual_deck(dixit, "both", "out", "--back", "own")["CustomDeck"].values()
    for sheet, colour in zip(sheets, (10, 11), strict=True):
        assert difference(seen(f"out/tts/{Path(sheet['BackURL']).name}"), marked_card(hue(colour))) < 2


def test_an_order_past_the_shops_limit_is_split_evenly(dixit, monkeypatch):
    assert [PRESETS[name].most_cards for name in ("mpc-jumbo", "mpc-tarot")] == [105, 160]
    assert [[len(deck) for deck in split_order(range(cards), 105)] for cards in (105, 168, 211)] == [
        [105],
        [84, 84],
        [70, 70, 71],
    ]
    monkeypatch.setitem(PRESETS, "mpc-jumbo", replace(PRESETS["mpc-jumbo"], most_cards=2))
    marked_set(dixit, "mine", [1, 2, 3])
    said = dixit("export", "mine", "--shop", "mpc-jumbo").out
    assert "as 2 decks, since one holds at most 2:\n  1 card: mine/1\n  2 cards: mine/2-3" in said


def test_a_target_that_is_added_leaves_the_others_and_matches_them(dixit):
    marked_set(dixit, "p", [1])
    dixit("export", "p", "--out", "gift", "--border", 3, "--back-text", "Smiths")
    sheets = Path("gift/sheets.pdf").read_bytes()
    shop = ["--for", "shop", "--shop", "mpc-jumbo"]
    dixit("export", "p", "--out", "typed", *shop, "--border", 3, "--back-text", "Smiths")
    for flags in (shop, ["--for", "tts"], ["--for", "share"], shop):
        dixit("export", "p", "--out", "gift", *flags)
        assert snapshot("gift/shop") == snapshot("typed/shop")
    assert Path("gift/sheets.pdf").read_bytes() == sheets
    assert Path("gift/tts/deck.json").exists() and Path("gift/p.zip").exists()
    assert "in another style" in dixit("export", "p", "--out", "gift", "--border", 1).err
    assert snapshot("gift/shop") == snapshot("typed/shop")


def test_another_deck_does_not_take_the_look_of_the_folder(dixit):
    marked_set(dixit, "one", [1])
    marked_set(dixit, "two", [2])
    dixit("export", "one", "--out", "out", "--border", 3)
    dixit("export", "two", "--out", "out", "--for", "tts")
    assert seen("out/cards/two-001.png") == marked_card(hue(2))


def test_the_default_folder_is_named_after_the_deck_and_a_card_can_have_a_papers_size(dixit):
    marked_set(dixit, "mine", [1])
    assert "1 card of 105 x 148 mm" in dixit("export", "mine", "--card-size", "A6").out
    assert Path("mine-export/sheets.pdf").exists()
    assert "1 card of 148 x 210 mm" in dixit("export", "mine", "--card-size", "a5").out

import io
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image

from dixit_cards.editor import deck as shown_deck
from dixit_cards.editor.routes import DeckEditor
from tests.support.samples import cards_of, difference, picture, picture_folder, seen, snapshot, write
from tests.support.sites import served


class Tab:
    """Asks as the page does: each change names what it last saw of its cards."""

    def __init__(self, client):
        self.client = client
        self.look()

    def look(self):
        self.deck = self.client.get("deck").json()
        return self.deck

    def card(self, card_id):
        return next(card for card in self.deck["cards"] if card["id"] == card_id)

    def change(self, action, value, *ids, status=200):
        cards = {one: self.card(one) for one in ids}
        answer = self.client.post("change", json={"action": action, "value": value, "cards": cards})
        assert answer.status_code == status, answer.text
        self.deck = answer.json().get("deck", self.deck)
        return answer.json()

    def take_back(self, action="undo", status=200):
        return self.change(action, self.deck[action]["step"], status=status)

    def picture(self, card_id, size):
        return Image.open(io.BytesIO(self.client.get("picture", params={"card": card_id, "size": size}).content))


@contextmanager
def editing(name):
    with served(DeckEditor(Path("decks"), name, lambda line: None).site()) as client:
        yield Tab(client)


@pytest.fixture(autouse=True)
def wide(dixit, monkeypatch):
    monkeypatch.setattr(shown_deck, "_PICTURES_FIRST_SECONDS", 3600)
    dixit("import", picture_folder("wide", 3, (400, 300)))


def set_files():
    return {name: content for name, content in snapshot("decks").items() if name.startswith("sets/")}


@pytest.mark.parametrize(
    ("action", "value", "command"),
    [
        ("crop", "30.00%,40.00% 1.50", "crop wide 2 --focus 30,40 --zoom 1.5"),
        ("crop", "whole", "crop wide 2 --whole"),
        ("crop", "auto", "crop wide 2"),
        ("turn", "left", "rotate wide 2 --by -90"),
        ("tag", "dark, sea", "tag wide 2 --add dark,sea"),
        ("title", " <b>Fox</b> ", "tag wide 2 --title <b>Fox</b>"),
        ("remove", "", "remove wide 2 --yes"),
    ],
)
def test_a_change_stores_what_its_command_does_and_is_one_step(dixit, action, value, command):
    before = set_files()
    with editing("wide") as tab:
        tab.change(action, value, "wide/002")
    by_page = set_files()
    dixit("undo")
    assert set_files() == before != by_page
    dixit(*command.split())
    assert set_files() == by_page


def test_a_card_looks_as_the_export_prints_it_and_its_frame_is_the_crops(dixit):
    dixit("style", "wide", "--border", 8, "--border-colour", "navy", "--card-size", "60x90")
    dixit("crop", "wide", "--focus", "100,0", "--zoom", 2)
    dixit("export", "wide", "--out", "out")
    with editing("wide") as tab:
        assert difference(tab.picture("wide/001", "small"), seen(min(Path("out").glob("*/**/*001*")))) < 3
        assert difference(tab.picture("wide/001", "whole"), seen("wide/1.jpg")) < 3
        frame = tab.client.get("frame?card=wide/001").json()
    widest = 300 * 44 / 74 / 400  # the border leaves 44 x 74 mm
    assert frame["widest"] == pytest.approx([widest, 1])
    assert frame["view"] == pytest.approx([1 - widest / 2, 0, 1, 0.5])
    assert frame["room"] == pytest.approx([0, 0, 1, 1])


def test_each_problem_is_named_until_it_is_mended(dixit, monkeypatch):
    monkeypatch.setattr(shown_deck, "_PICTURES_FIRST_SECONDS", 0)
    picture("wide/1", (400, 300)).resize((800, 600)).save("again.jpg")
    dixit("import", "again.jpg", "--name", "other")
    dixit("merge", "wide", "other", "--name", "both")
    with editing("both") as tab:
        while tab.look()["isComparing"]:
            time.sleep(0.05)
        assert tab.card("wide/001")["problems"] == {
            "bars": "has bars",
            "few pixels": "only 95 dpi",
            "on its side": "on its side",
            "look-alike": "looks like other/001",
        }
        tab.change("crop", "50%,50% 1", "wide/002")
        assert tab.card("wide/002")["problems"] == {"few pixels": "only 64 dpi"}
        for turned in ("wide/003", "other/001"):
            tab.change("turn", "right", turned)
            while tab.look()["isComparing"]:
                time.sleep(0.05)
            assert [card["id"] for card in tab.deck["cards"] if "look-alike" in card["problems"]] == [
                "wide/001",
                "other/001",
            ]


def test_the_search_for_look_alikes_ends_with_the_page():
    before = set(threading.enumerate())
    with editing("wide") as tab:
        assert tab.deck["isComparing"]
    assert not [thread for thread in set(threading.enumerate()) - before if "_compare" in thread.name]


def test_a_change_in_the_shell_appears_and_is_not_overwritten(dixit):
    with editing("wide") as tab:
        assert tab.client.get("deck", params={"after": tab.deck["version"]}).json() == {}
        dixit("crop", "wide", 1, "--whole")
        dixit("tag", "wide", 1, "--title", "Theirs")
        before = set_files()
        assert "changed elsewhere" in tab.change("crop", "auto", "wide/001", status=409)["error"]
        assert '"Theirs"' in tab.change("title", "Mine", "wide/001", status=409)["error"]
        tab.change("remove", "", "wide/001", "wide/002", status=409)
        assert set_files() == before
        assert tab.client.get("deck", params={"after": tab.deck["version"]}).json()["cards"][0]["title"] == "Theirs"
        tab.change("artist", "Ana", "wide/001")  # nobody else touched that
    card = cards_of(dixit, "wide")[0]
    assert (card["title"], card["artist"], card["crop"]["kind"]) == ("Theirs", "Ana", "whole")


def test_undo_and_redo_reach_only_the_pages_own_changes(dixit):
    with editing("wide") as tab:
        assert "made elsewhere" in tab.take_back(status=409)["error"]  # the import
        tab.change("tag", "dark", "wide/001")
        tab.take_back()
        assert tab.card("wide/001")["tags"] == []
        tab.take_back("redo")
        dixit("tag", "wide", 2, "--add", "sea")
        tab.take_back(status=409)
        dixit("undo")
        tab.take_back()
    assert [card["tags"] for card in cards_of(dixit, "wide")] == [[], [], []]


def test_cards_of_two_sets_change_in_one_step_and_the_decks_are_told(dixit, mine):
    dixit("merge", "wide", "mine", "--name", "both")
    dixit("tag", "mine", 4, "--add", "scary")
    dixit("merge", "wide", "mine", "--name", "kids", "--exclude", "scary")
    with editing("both") as tab:
        assert tab.change("tag", "scary", "wide/001", "mine/002")["remarks"] == [
            "The deck kids loses mine/2 and wide/1."
        ]
        assert tab.take_back()["remarks"] == ["The deck kids gains mine/2 and wide/1."]


def test_a_refusal_is_the_commands_own_and_changes_nothing(dixit):
    dixit("merge", "wide", "--name", "frozen", "--freeze")
    before = set_files()
    with editing("wide") as tab:
        for action, value, command in [("remove", "", "remove wide 1 --yes"), ("tag", "7", "tag wide 1 --add 7")]:
            reason = tab.change(action, value, "wide/001", status=409)["error"]
            assert reason in dixit(*command.split(), status=None).err
        tab.change("leave-out", "", "wide/001", status=409)
        tab.change("crop", "200%,0% 1", "wide/001", status=409)
        tab.change("turn", "up", "wide/001", status=409)
        tab.change("burn", "", "wide/001", status=400)
        tab.change("remove", "", status=400)
    assert set_files() == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "exclude: [mine/2-3, wide/1]\n"),
        ("exclude: []\n", "exclude: [mine/2-3, wide/1]\n"),
        ("exclude: [mine/4]  # dull\n", "exclude: [mine/4, mine/2-3, wide/1]  # dull\n"),
        ("exclude: mine/4\n", 'exclude: "mine/4, mine/2-3, wide/1"\n'),
        ("exclude:\n  - file: 4.jpg  # dull\n", "exclude:\n  - file: 4.jpg  # dull\n  - mine/2-3\n  - wide/1\n"),
    ],
)
def test_leaving_out_keeps_the_rest_of_the_recipe_as_typed(dixit, mine, before, after):
    start = "# Für Oma\nsets: [mine, wide]\n"
    recipe = write("decks/gift.yaml", (start + before).replace("\n", "\r\n"))
    sets = set_files()
    with editing("gift") as tab:
        tab.change("leave-out", "", "mine/002", "mine/003", "wide/001")
        assert (
            "no card is left"
            in tab.change("leave-out", "", *(one["id"] for one in tab.deck["cards"]), status=409)["error"]
        )
    assert recipe.read_bytes() == (start + after).replace("\n", "\r\n").encode()
    assert set_files() == sets


def test_a_broken_recipe_or_picture_is_told_and_the_page_goes_on(dixit):
    recipe = write("decks/gift.yaml", "sets: [wide]\n")
    with editing("gift") as tab:
        write(recipe, "sets: [wdie, dixit]\n")
        assert "gift.yaml:1" in tab.look()["error"]
        Path(cards_of(dixit, "wide")[0]["image"]).unlink()
        write(recipe, "sets: [wide, dixit]\n")
        tab.look()
        assert tab.card("wide/001")["problems"] == {"no picture": "picture is missing"}
        assert tab.card("dixit/001")["problems"] == {"no picture": "no picture"}
        assert "dixit verify" in tab.client.get("frame?card=wide/001").json()["error"]


def test_an_unknown_deck_is_refused_before_anything_is_served(dixit):
    assert 'Did you mean "wide"?' in dixit("edit", "wdie", "--no-open", status=1).err


def test_show_takes_cards(dixit):
    assert [card["id"] for card in dixit("show", "wide", 1, "3.jpg", "--json").json["cards"]] == [
        "wide/001",
        "wide/003",
    ]
    assert [line.split()[0] for line in dixit("show", "wide", "2-3").out.splitlines()] == [
        "card",
        "wide/002",
        "wide/003",
    ]
    dixit("show", "wide", 9, status=1)


@pytest.mark.parametrize(("flags", "bright_side"), [((), "right"), (("--focus", "0,50"), "left")])
def test_a_crops_preview_shades_what_the_frame_leaves_out_and_stores_nothing(dixit, flags, bright_side):
    Image.new("RGB", (400, 300), "white").save("white.png")
    dixit("import", "white.png", "--name", "white")
    dixit("crop", "white", "--focus", "100,50")
    before = set_files()
    dixit("crop", "white", 1, *flags, "--preview", "frame.png")
    page = seen("frame.png").convert("L")
    levels = {
        side: page.getpixel((page.width * at // 100, page.height * 47 // 100))
        for side, at in [("left", 26), ("right", 74)]
    }
    assert levels.pop(bright_side) == 255
    assert levels.popitem()[1] < 160
    assert set_files() == before

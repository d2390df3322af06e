import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from dixit_cards.cutting.cuts import WHOLE_PAGE, Cut
from dixit_cards.editor.corrections import Draft, Grid, with_corner
from dixit_cards.editor.review import Review
from dixit_cards.geometry import Size
from dixit_cards.importer.pipeline import Request, propose_for_review
from dixit_cards.library.location import locate
from dixit_cards.library.store import Library
from tests.support.pdfs import make_pdf, page_of
from tests.support.samples import DIXIT, assert_shows, cards_of, picture, picture_folder, snapshot
from tests.support.sites import served

CARDS = [picture(number, (80, 120)) for number in range(12)]


def sheet(name, cards):
    """Two by two cards from (10%, 10%) to (90%, 90%), with gaps of half a card."""
    page = Image.new("RGB", (250, 375), "white")
    for at, card in enumerate(cards):
        page.paste(card, (25 + 120 * (at % 2), 38 + 180 * (at // 2)))
    Path(name).parent.mkdir(exist_ok=True)
    page.save(name)
    return name


class Tab:
    """Does what the page does."""

    def __init__(self, client):
        self.client, self.state = client, client.get("state").json()

    def post(self, route, **body):
        return self.client.post(route, json={"revision": self.state["revision"], "page": 0, **body})

    def do(self, what, **body):
        self.state = self.post("change", do=what, **body).raise_for_status().json()

    def labels(self):
        while self.state["waiting"]:
            self.state = self.post("cut").json()
        return [[cut["label"] for cut in page["cuts"]] for page in self.state["pages"]]

    def lay_grid(self):
        self.do("grid", columns=2, rows=2, gaps=[50, 50])
        self.do("frame", corner=0, to=[10, 10.1], level=True)
        self.do("frame", corner=2, to=[90, 90.1], level=True)


@pytest.fixture
def review(tmp_path_factory):
    @contextmanager
    def opened(*sources, **flags):
        library = Library(locate(None).root)
        request, scratch = Request(list(map(Path, sources)), name="new", **flags), tmp_path_factory.mktemp("scratch")
        with served(Review(library, request, propose_for_review(library, request, scratch), scratch).site) as client:
            yield Tab(client)

    return opened


def test_a_grid_is_laid_once_and_copied_to_the_odd_pages(dixit, review):
    for number in range(3):
        sheet(f"sheets/{number}.png", CARDS[4 * number : 4 * number + 4])
    with review("sheets") as tab:
        tab.lay_grid()
        tab.do("copy", which="odd")
        assert tab.labels() == [["1", "2", "3", "4"], ["5"], ["6", "7", "8", "9"]]
        tab.do("take", page=1, taken=False)
        tab.do("delete", cuts=[1])
        tab.do("turn", cuts=[0])
        tab.do("back", page=2, cut=3)
        assert tab.labels() == [["1", "2", "3"], ["left out"], ["4", "5", "6", "back"]]
        assert tab.post("import").json() == {"message": "new now has 6 cards."}
    expected = [CARDS[0].rotate(-90, expand=True), *CARDS[2:4], *CARDS[8:11]]
    assert_shows(dixit, "new", expected)
    dixit("import", "--name", "new", "--sync")  # the set remembers the corrections
    assert_shows(dixit, "new", expected)


def test_a_picture_that_import_takes_once_gets_one_number(dixit, review):
    with review(sheet("sheet.png", [CARDS[0], CARDS[1], CARDS[0], CARDS[1]])) as tab:
        tab.lay_grid()
        tab.do("back", cut=2)
        tab.do("back", cut=3)
        assert tab.labels() == [["1", "a copy", "back"]]
        tab.do("spare", spare=0)
        assert (tab.labels(), tab.state["summary"]) == ([["1", "a copy", "a copy", "back"]], "1 card and a back")
        tab.post("import").raise_for_status()
    assert_shows(dixit, "new", CARDS[:1])


def test_a_file_that_was_left_out_stays_out_until_a_later_review_takes_it_in(dixit, review):
    (picture_folder("few", 2) / "3.jpg").write_bytes(Path("few/1.jpg").read_bytes())
    with review("few") as tab:
        tab.do("take", page=1, taken=False)
        tab.do("take", page=2, taken=False)
        tab.post("import").raise_for_status()
    dixit("import", "--name", "new", "--sync")
    assert [card["source"] for card in cards_of(dixit, "new")] == ["1.jpg"]
    with review(sync=True) as tab:
        tab.do("spare", page=1, spare=0)
        tab.post("import").raise_for_status()
    assert [card["source"] for card in cards_of(dixit, "new")] == ["1.jpg", "2.jpg"]


def doubtful_pdf():
    """Its third page has a card of another size."""
    images = {key: picture(key) for key in "abcdefghi"}
    return make_pdf([page_of("abcd"), page_of("efgh"), "q 260 0 0 260 50 400 cm /i Do Q"], images)


def test_the_finders_warnings_are_shown(review):
    make_pdf([page_of("abc"), page_of("XY X")], {key: picture(key) for key in "abcXY"})
    with review("cards.pdf") as tab:
        assert all("2 different backs" in page["warnings"][0] for page in tab.state["pages"])


def test_the_doubtful_page_comes_first_and_the_refusal_names_the_review(dixit, review):
    assert "--review" in dixit("import", doubtful_pdf(), status=1).err
    with review("cards.pdf") as tab:
        assert tab.state["order"] == [2, 0, 1]
        assert [bool(page["doubts"]) for page in tab.state["pages"]] == [False, False, True]
        assert tab.client.get("page/2/small").headers["content-type"] == "image/jpeg"
        tab.do("back", cut=0)
        tab.do("take", which="odd", taken=False)
        assert tab.labels() == [["back", "left out", "left out", "left out"], ["1", "2", "3", "4"], ["left out"]]
        tab.post("import").raise_for_status()
    assert_shows(dixit, "new", [picture(key) for key in "efgh"])


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"do": "corner", "cut": 0, "corner": 0, "to": [99, 99], "level": False}, 409),
        ({"do": "add", "from": [5, 5], "to": [5.1, 5.1]}, 409),
        ({"do": "grid", "columns": 0, "rows": 2, "gaps": [0, 0]}, 409),
        ({"do": "grid", "columns": 2, "rows": 2, "gaps": [-5, 0]}, 409),
        ({"do": "delete", "cuts": [0], "revision": -1}, 409),  # from a tab that is behind
        ({"do": "back", "cut": 7}, 400),
        ({"do": "dance"}, 400),
    ],
)
def test_a_change_that_is_refused_changes_nothing(review, change, status):
    with review(sheet("sheet.png", CARDS[:4])) as tab:
        assert tab.post("change", **change).status_code == status
        assert Tab(tab.client).state["pages"] == tab.state["pages"]


def test_a_refused_import_keeps_the_work(dixit, review):
    (picture_folder("few", 2) / "3.jpg").write_bytes(Path("few/1.jpg").read_bytes()[:900])
    with review("few") as tab:
        tab.do("turn", cuts=[0])
        assert "3.jpg" in tab.post("import").json()["error"]
        tab.do("take", page=2, taken=False)
        tab.post("import").raise_for_status()
    assert [card["width"] for card in cards_of(dixit, "new")] == [300, 200]


def test_it_asks_before_a_changed_source_is_cut_or_a_sync_loses_most(dixit, review):
    dixit("import", picture_folder("few", 4), "--name", "new")
    with review("few", sync=True) as tab:
        for page in range(3):
            tab.do("take", page=page, taken=False)
        os.utime("few/4.jpg", (1e9, 1e9))
        first = tab.post("import").json()["question"]
        second = tab.post("import", agreed=[first]).json()["question"]
        assert "4.jpg" in first and "remove 3 cards" in second and len(cards_of(dixit, "new")) == 4
        tab.post("import", agreed=[first, second]).raise_for_status()
    assert len(cards_of(dixit, "new")) == 1


def test_what_no_cut_can_mend_is_refused_before_the_page_opens(dixit, mine):
    assert "exists already" in dixit("import", "mine", "--review", "--no-open", status=1).err
    assert "Leave out" in dixit("import", "mine", "--review", "--dry-run", status=2).err


@given(st.integers(2, 9), st.integers(2, 9), st.integers(0, 60), st.integers(0, 60), st.integers(0, 20))
def test_the_end_of_the_first_card_gives_the_gaps_in_any_perspective(columns, rows, across, down, slant):
    grid = Grid(Cut(((10 + slant, 5), (90, 5 + slant), (95, 95), (5, 90))), columns, rows, (across, down))
    cells = grid.cells()
    assert (cells[0].corners[0], cells[-1].corners[2]) == (grid.frame.corners[0], (95, 95))
    gaps = Grid(grid.frame, columns, rows).with_first_card_to(cells[0].corners[2]).gaps
    assert gaps == pytest.approx((across, down), abs=0.02)


def test_a_small_correction_keeps_the_shape_that_the_finder_gave():
    found = Cut(((10, 10), (50, 11), (50, 50), (10, 50)), shape=1.4)

    def shape_with(corner):
        cut = with_corner(found, 2, corner, keeps_level=False)
        return Draft("a.jpg", cuts=(found,)).with_cut(0, cut, [found], Size(900, 900)).cuts[0].shape

    assert (shape_with((51, 52)), shape_with((60, 60))) == (1.4, None)
    assert with_corner(WHOLE_PAGE.turned(1), 0, (20, 70), keeps_level=True).quarter_turns == 1


@contextmanager
def command(*arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*DIXIT, "import", *arguments, "--review", "--no-open"], **pipes) as process:
        try:
            yield process, re.search(r"http\S+", process.stderr.readline())[0]
        finally:
            process.kill()


def test_cancel_stores_nothing(mine):
    library = locate(None).root
    before = snapshot(library)
    with command(sheet("sheet.png", CARDS[:4])) as (process, address):
        httpx.post(f"{address}cancel", json={}, trust_env=False)
        assert "nothing was imported" in process.communicate(timeout=60)[1] and process.returncode == 1
    assert snapshot(library) == before


@pytest.mark.slow
def test_a_terminal_is_offered_the_review(dixit):
    from tests.support.terminal import pexpect

    child = pexpect.spawn(DIXIT[0], [*DIXIT[1:], "import", doubtful_pdf(), "--no-open"], encoding="utf-8", timeout=60)
    child.expect("differ in size.*in your browser now")
    child.sendline("")
    child.expect(r"(http://\S+/)\s")
    httpx.post(f"{child.match[1]}import", json={"revision": 0}, trust_env=False, timeout=60)
    child.expect("Imported 9 cards")
    child.close()


@pytest.mark.slow
def test_a_sheet_is_cut_with_mouse_keys_and_a_finger_and_outlasts_a_reload(dixit):
    from tests.support.browser import Screens, button, chromium, expect

    with command(sheet("a&amp;b.png", CARDS[:4]), "--name", "new") as (process, address), chromium() as browser:
        screens = Screens(browser)
        page = screens.open(address, (1366, 768))
        expect(page.locator("#name")).to_have_text("a&amp;b.png")
        button(page, "Grid").click()
        page.get_by_label("Columns").fill("2")
        page.get_by_label("Rows").fill("2")
        expect(page.locator("#cards img")).to_have_count(4)
        for handle, (x, y) in {"Top left": (10, 10), "Bottom right": (90, 90), "End of": (42, 42)}.items():
            box = page.locator("#picture").bounding_box()
            button(page, handle).hover()
            page.mouse.down()
            page.mouse.move(box["x"] + box["width"] * x / 100, box["y"] + box["height"] * y / 100, steps=2)
            expect(page.locator("#magnifier")).to_be_visible()
            with page.expect_response("**/change"):
                page.mouse.up()
        page.locator("#cards button").first.tap()
        page.keyboard.press("b")
        expect(page.locator("#cards .back")).to_have_count(1)
        page.locator("#cards button").last.tap()
        page.keyboard.press("b")
        button(page, "A: the earlier back").tap()
        expect(page.locator("#summary")).to_have_text("3 cards and a back")
        page.reload()
        button(page, "Import").click()
        expect(page.locator("h1")).to_have_text("new now has 3 cards.")
        assert "Imported 3 cards" in process.communicate(timeout=60)[0] and screens.faults == []
    assert_shows(dixit, "new", CARDS[:3])

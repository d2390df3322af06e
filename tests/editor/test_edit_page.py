"""What only a browser can show: dragging, keys, and text that stays text."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from dixit_cards.editor.routes import DeckEditor
from tests.support.browser import Screens, button, chromium
from tests.support.samples import cards_of, picture_folder
from tests.support.sites import served


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, dixit):
    dixit("import", picture_folder("wide", 4, (600, 300)), "--name", "wide")
    dixit("crop", "wide", "--focus", "50,50")
    screens = Screens(browser)
    with served(DeckEditor(Path("decks"), "wide", lambda line: None).site()) as client:
        yield screens.open(str(client.base_url), (1280, 720))
        screens.close()
    assert screens.faults == []


def drag(page, target, right_share):
    """By a share of the picture's width."""
    target.hover()
    box, width = target.bounding_box(), page.locator("#whole").bounding_box()["width"]
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + right_share * width, box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()


def saved(page, description):
    expect(page.get_by_role("status")).to_contain_text(description)


def test_dragging_twice_and_zooming_on_the_way_to_the_next_card_saves_all(page, dixit):
    button(page, "Card 1").click()
    drag(page, page.locator("#frame"), -0.1)
    drag(page, page.locator("#frame"), -0.1)
    page.keyboard.press("+")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("w")
    saved(page, "crop wide/2")
    first, second, *_ = (card["crop"] for card in cards_of(dixit, "wide"))
    assert (first["focus"], first["zoom"], second["kind"]) == (pytest.approx([30, 50], abs=0.5), 1.1, "whole")


def test_titles_are_typed_card_after_card_and_stay_text(page, dixit):
    button(page, "Card 1").click()
    page.get_by_label("Title").click()
    page.keyboard.type("<img src=x>\nwarn\n")
    saved(page, "wide/2 --title")
    button(page, "‹ All cards").click()
    expect(page.locator("#grid li").first).to_contain_text("1 <img src=x>")
    assert [card["title"] for card in cards_of(dixit, "wide")] == ["<img src=x>", "warn", None, None]


def test_a_title_from_the_shell_is_overwritten_only_once_the_user_was_told(page, dixit):
    button(page, "Card 1").click()
    page.get_by_label("Title").fill("Mine")
    dixit("tag", "wide", 1, "--title", "Theirs", "--artist", "Ana")
    expect(page.get_by_label("Artist")).to_have_value("Ana")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Theirs")
    expect(page.get_by_label("Title")).to_have_value("Mine")
    assert cards_of(dixit, "wide")[0]["title"] == "Theirs"
    page.keyboard.press("Enter")
    saved(page, "wide/1 --title")
    assert cards_of(dixit, "wide")[0]["title"] == "Mine"


def test_several_cards_are_tagged_filtered_removed_and_brought_back(page, dixit):
    button(page, "Select 2").tap()
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.type("tscary\n")
    page.get_by_label("Tag", exact=True).select_option("scary")
    expect(page.locator("#grid li")).to_have_count(2)
    button(page, "Remove").tap()
    expect(page.locator("#grid li")).to_have_count(0)
    assert [card["id"] for card in cards_of(dixit, "wide")] == ["wide/001", "wide/004"]
    page.keyboard.press("Control+z")
    expect(page.locator("#grid li")).to_have_count(2)

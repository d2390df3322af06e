import json
import re
import signal
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.samples import tool

LOG = ["--log", "game.jsonl", "--seed", 1]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
MARKUP = "<img src=x onerror=alert(1)>"

expect.set_options(timeout=20_000)


@pytest.fixture
def visit():
    """Opens an address on a phone of its own. A script error or a breach of the page's policy fails the test."""
    program, faults = tool("chromium", "chromium-browser", "google-chrome"), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)

        def open_page(address, width=360, height=740):
            size = {"width": width, "height": height}
            page = browser.new_context(viewport=size, has_touch=True, reduced_motion="reduce").new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("dialog", lambda dialog: faults.append(dialog.message))
            page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
            page.goto(address)
            return page

        yield open_page
        browser.close()
    assert not faults


def button(page, name):
    return page.get_by_role("button", name=re.compile(f"^{name}"))


def joined(page, name):
    page.get_by_label("Your name").fill(name)
    button(page, "Join").click()
    expect(page.get_by_text("You are in")).to_be_visible()
    return page


def choose(page, count=1, action="Choose this card"):
    expect(page.locator("form.bar")).to_be_visible()
    for _ in range(count):
        page.locator(".card:not(.own):not(.chosen)").first.tap()
        button(page, action).tap()


def confirm(page, name):
    button(page, name).click()
    expect(button(page, name)).to_have_count(0)


def moves():
    return [json.loads(line) for line in Path("game.jsonl").read_text().splitlines()[1:]]


def fits_its_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_whole_game_through_a_double_tap_a_reload_going_offline_and_a_restart(dixit, mine, hosting, visit):
    dixit("replace", "dixit", "mine", "--name", "short", "--size", 23)  # two rounds, and then the cards run out
    host = hosting("short", *LOG)
    ana, ben, cleo = (joined(visit(host.address), name) for name in ("Ana", MARKUP, "Cléo"))
    television = visit(f"{host.address}tv", 1280, 720)
    expect(button(ana, "Start")).to_have_count(0)
    button(visit(host.host_address), "Start").click()

    choose(ana)
    ana.get_by_label("Your clue").fill(MARKUP)
    button(ana, "Tell").dblclick()
    expect(television.get_by_role("heading")).to_have_text(MARKUP)
    expect(television.locator("#waiting")).to_contain_text("Cléo")
    expect(television.locator(".card")).to_have_count(0)

    cleo.context.set_offline(True)
    choose(ben, 2)
    button(ben, "Give").dblclick()
    expect(ben.locator("#waiting")).to_have_text("Waiting for Cléo to give a card.")
    ben.reload()
    expect(ben.locator(".card")).to_have_count(4)
    choose(cleo, 2)
    button(cleo, "Give").click()
    expect(cleo.get_by_role("alert")).to_contain_text("onnection")
    cleo.context.set_offline(False)
    confirm(cleo, "Give")

    expect(ben.locator(".card.own")).to_have_count(2)
    ben.locator(".card.own").first.tap()
    expect(button(ben, "Yours: no vote")).to_be_disabled()
    button(ben, "Close").tap()
    choose(ben)
    confirm(ben, "Vote")
    ben.context.set_offline(True)  # asleep through the reveal
    choose(cleo)
    host.stop(signal.SIGKILL)
    hosting("--resume", "game.jsonl")
    expect(cleo.get_by_role("alert", include_hidden=True)).to_be_empty()
    confirm(cleo, "Vote")
    expect(television.locator(".told")).to_contain_text("Told by Ana")
    expect(television.locator("#waiting")).to_have_text(f"Waiting for {MARKUP} to tell.")
    ben.context.set_offline(False)
    for page in (ana, ben, cleo):
        expect(page.locator(".verdict")).to_contain_text("You score")
        assert fits_its_width(page)
        confirm(page, "Continue")

    choose(ben)
    confirm(ben, "Tell")
    for count, step in ((2, "Give"), (1, "Vote")):
        for page in (cleo, ana):
            expect(button(page, step)).to_be_visible()
            choose(page, count)
            confirm(page, step)
    confirm(ana, "Continue")
    expect(ana.locator(".ending")).to_contain_text("the cards ran out")
    scores = dixit("replay", "game.jsonl", "--json").json["scores"]
    assert ana.locator(".track b").all_inner_texts() == [str(score) for score in sorted(scores.values(), reverse=True)]
    assert [move["move"] for move in moves()] == ["tell", "give", "give", "vote", "vote"] * 2


def test_a_party_round_of_twelve_fits_a_television_and_a_bot_can_take_a_seat(mine, hosting, visit):
    host = hosting("mine", "--rules", "party", "--bots", 10, *LOG)
    ana, ben = joined(visit(host.host_address), "Ana"), joined(visit(host.address), "B" * 40)
    television = visit(f"{host.address}tv", 1280, 720)
    button(ana, "Start").click()
    expect(button(ana, "Tell")).to_be_visible()
    expect(ana.locator(".card")).to_have_count(0)
    confirm(ana, "Tell")
    ben.close()
    ana.get_by_text("Host's controls").click()
    button(ana, f"Hand to a bot: {'B' * 40}").dblclick(delay=80)
    expect(button(ana, "Hand back")).to_be_enabled()
    choose(ana)
    confirm(ana, "Give")
    expect(button(ana, "Vote")).to_be_visible()
    choose(ana)
    expect(button(ana, "Vote")).to_be_disabled()
    choose(ana, action="Mark it red")
    assert fits_its_width(ana)
    confirm(ana, "Vote")
    expect(television.locator(".reveal .red")).to_have_count(1)
    for part in (".reveal .card", ".owner", ".track li", ".verdict"):
        boxes = [element.bounding_box() for element in television.locator(part).all()]
        assert min(box["y"] for box in boxes) >= 0 and max(box["y"] + box["height"] for box in boxes) <= 720, part


def test_a_move_can_be_made_by_keyboard_and_every_control_has_a_name(mine, hosting, visit):
    host = hosting("mine", *LOG)
    page = visit(host.address)
    expect(page.get_by_role("heading")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.type("Ana\n")
    expect(page.get_by_text("You are in")).to_be_visible()
    host.order("start")
    expect(page.get_by_role("status")).to_contain_text("You tell")
    assert not [
        line for line in page.locator("body").aria_snapshot().splitlines() if line.strip() in ("- button", "- img")
    ]
    for key in ("Tab", "Tab", "Enter", "Enter", *["Tab"] * 5):
        page.keyboard.press(key)
    expect(button(page, "Tell: card 2")).to_be_enabled()
    page.keyboard.type("by keyboard\n")
    expect(page.get_by_role("heading")).to_have_text("by keyboard")

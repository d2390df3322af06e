"""No timing of a double tap makes a move or skips a reveal.

The page's clock is moved on between the two taps, so the gaps are exact however slow the machine is.
"""

import pytest
from playwright.sync_api import expect

from tests.support.browser import ON_ITS_SIDE, PHONE, button, choose, join
from tests.support.hosting import LOG, play_one_move, recorded_moves, started

GAPS_MS = (0, 150, 500, 2_000, 60_000)


def spots_on(control):
    """The middle and the four corners of a button."""
    expect(control).to_be_enabled()
    box = control.bounding_box()
    shares = ((0.5, 0.5), (0.1, 0.1), (0.9, 0.1), (0.1, 0.9), (0.9, 0.9))
    return [(box["x"] + across * box["width"], box["y"] + down * box["height"]) for across, down in shares]


def tap_again(page, spot, gap_ms):
    page.clock.fast_forward(gap_ms)
    page.touchscreen.tap(*spot)


def close_the_viewer(page):
    page.keyboard.press("Escape")


def count_moves_sent(page):
    page.evaluate("""() => {
        const original = fetch;
        window.movesSent = 0;
        window.fetch = (route, options) => {
            if (route === "move") movesSent += 1;
            return original(route, options);
        };
    }""")
    return lambda: page.evaluate("movesSent")


@pytest.mark.parametrize("size", [PHONE, ON_ITS_SIDE])
def test_a_second_tap_after_choose_vote_or_continue_does_nothing_that_counts(mine, hosting, visit, size):
    host = hosting("mine", *LOG)
    phones = started(host, 4)
    play_one_move(phones)
    page = visit(host.address, size, seat=phones[1], fake_clock=True)
    moves_sent = count_moves_sent(page)

    for attempt, gap_ms in enumerate(GAPS_MS):
        page.locator(".card").nth(attempt).tap()
        spot = spots_on(button(page, "Choose this card"))[attempt]
        page.touchscreen.tap(*spot)
        expect(button(page, f"Give: card {attempt + 1}")).to_be_enabled()
        tap_again(page, spot, gap_ms)
        close_the_viewer(page)
    assert moves_sent() == 0

    for _ in range(3):
        play_one_move(phones)
    for voter in phones[2:]:
        voter.game(lambda game: game["phase"] == "vote")
        voter.send(voter.first_move())
    expect(page.locator(".task")).to_contain_text("Which card")
    choose(page)
    spots = spots_on(button(page, "Vote"))
    page.touchscreen.tap(*spots[0])  # the last vote, which brings the reveal
    expect(page.locator(".reveal")).to_be_visible()
    for spot, gap_ms in zip(spots, GAPS_MS, strict=True):
        tap_again(page, spot, gap_ms)
        assert page.locator(".reveal").is_visible()

    # This seat tells next. With a card chosen and a clue typed, Tell is ready behind the reveal.
    button(page, "Continue").tap()
    choose(page)
    page.get_by_label("Your clue").fill("not yet")
    for attempt, gap_ms in enumerate(GAPS_MS):
        button(page, "Last reveal").tap()
        spot = spots_on(button(page, "Continue"))[attempt]
        page.touchscreen.tap(*spot)
        expect(button(page, "Tell")).to_be_enabled()
        tap_again(page, spot, gap_ms)
        expect(page.get_by_role("checkbox")).not_to_be_checked()
    assert moves_sent() == 1
    assert recorded_moves()[-1]["move"] == "vote"


def test_a_clue_is_never_empty_by_accident(mine, hosting, visit):
    host = hosting("mine", *LOG)
    page = visit(host.address, seat=started(host, 4)[0])
    choose(page)
    page.get_by_label("Your clue").fill("  ")
    page.keyboard.press("Enter")
    expect(button(page, "Tell")).to_be_disabled()
    assert recorded_moves() == []


def test_a_button_that_slides_under_the_finger_asks_for_another_tap(mine, hosting, visit):
    host = hosting("mine", "--bots", 3)
    page = join(visit(host.host_address, fake_clock=True), "Ana")
    button(page, "Host").tap()
    button(page, "Remove: Bot 1").scroll_into_view_if_needed()
    spot = spots_on(button(page, "Remove: Bot 1"))[0]
    page.touchscreen.tap(*spot)
    expect(button(page, "Remove: Bot 1")).to_have_count(0)
    tap_again(page, spot, 500)
    expect(page.get_by_role("alert")).to_have_text("Tap again to confirm: Remove: Bot 2")
    assert [seat["name"] for seat in host.state()["seats"]] == ["Ana", "Bot 2", "Bot 3"]

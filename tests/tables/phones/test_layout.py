"""Nothing overlaps or overflows, with the longest names and clues, in the wordiest language."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import ON_ITS_SIDE, PHONE, TELEVISION, button, layout_faults
from tests.support.hosting import LOG, Phone, moment, play_one_move, started

CLUE_OF_85 = "What my grandmother said on the night when the lighthouse keeper did not come home at"
LONGEST_CLUE = ("all work and no play " * 50)[:1000]
UNBROKEN_CLUE = "W" * 300
CUTS_BETWEEN_LINES = """element => {
    const range = document.createRange();
    range.selectNodeContents(element);
    const edge = element.getBoundingClientRect().bottom;
    return [...range.getClientRects()].every(({ top, bottom }) => bottom <= edge + 1 || top >= edge - 1);
}"""


def long_names(count):
    """Half of them differ only in their last letter."""
    return [
        f"Maximiliana Wolkenstein-Habsburg the {letter}" if place % 2 else f"{letter}ilhelmina van der Westhuizen"
        for place, letter in enumerate("ABCDEFGHIJKL"[:count])
    ]


def resize(page, size):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))


def assert_fits_either_way_up(page):
    for size in (ON_ITS_SIDE, PHONE):
        resize(page, size)
        assert layout_faults(page) == [], size


def font_px(locator):
    return locator.first.evaluate("element => parseFloat(getComputedStyle(element).fontSize)")


def vote_in_a_crowd(phones):
    """Everybody casts all their votes on the first cards, which is the most that a caption has to hold."""
    while not (now := phones[0].game())["last"]:
        voter = next(phone for phone in phones if phone.name == now["awaited"][0])
        game = voter.game(lambda game, now=now: moment(game) == moment(now))
        choices = [card["handle"] for card in game["table"] if card["choosable"]]
        play_one_move(phones, cards=choices[: game["move"]["most"]])


@pytest.mark.parametrize(
    ("rules", "players", "clue", "locale"),
    [
        pytest.param("classic", 3, LONGEST_CLUE, "fr", id="3"),
        pytest.param("harmonies", 5, UNBROKEN_CLUE, "nl", id="5"),
        pytest.param("party", 8, CLUE_OF_85, "nl", id="8"),
        pytest.param("team", 10, LONGEST_CLUE, "fr", id="10"),
        pytest.param("odyssey", 12, CLUE_OF_85, "fr", id="12"),
    ],
)
def test_every_screen_of_a_game_fits(mine, hosting, visit, rules, players, clue, locale):
    host = hosting("mine", "--rules", rules, "--target", 1, *LOG)
    phones = [Phone(host, name) for name in long_names(players)]
    page = visit(host.host_address, seat=phones[-1], locale=locale)
    television = visit(f"{host.address}tv", TELEVISION, locale=locale)

    def assert_both_fit(on_phone, on_television):
        expect(page.locator(on_phone).first).to_be_visible()
        assert_fits_either_way_up(page)
        expect(television.locator(on_television).first).to_be_visible()
        assert layout_faults(television) == []

    assert_both_fit("#seats li", "#seats li")
    host.order("start")
    play_one_move(phones, clue=clue)
    assert_both_fit("#bar .task", ".story .clue")
    page.locator(".card").first.tap()
    assert_fits_either_way_up(page)
    page.keyboard.press("Escape")
    page.locator("[data-key=host]").tap()
    assert_fits_either_way_up(page)
    page.keyboard.press("Escape")

    while phones[0].game()["phase"] == "give":
        play_one_move(phones)
    assert_both_fit(".own, .marks span", ".card")
    vote_in_a_crowd(phones)
    assert_both_fit(".reveal", ".reveal")
    expect(page.locator(".yours")).to_be_in_viewport(ratio=1)
    assert len(set(television.locator("#side .track .chip").all_inner_texts())) == players
    assert font_px(television.locator(".voters .chip")) >= 24
    if clue == CLUE_OF_85:
        assert font_px(television.get_by_role("heading")) >= 48

    page.locator("#bar .main").tap()
    expect(page.locator("#past-rounds li")).to_be_attached()
    assert_fits_either_way_up(page)


def test_the_check_of_the_layout_sees_an_overlap_and_a_cut(hosting, visit):
    page = visit(hosting("dixit").address)
    button(page, "Join").evaluate("button => Object.assign(button.style, { marginTop: '-3rem', width: '30rem' })")
    faults = "\n".join(layout_faults(page))
    assert "overlaps" in faults and "too wide" in faults


def test_no_frame_of_the_reveal_widens_the_page_or_hides_continue(mine, hosting, visit):
    host = hosting("mine", *LOG)
    phones = started(host, 6)
    while not phones[0].game()["last"]:
        play_one_move(phones)
    page = visit(host.address, seat=phones[0], motion="no-preference")
    expect(page.locator(".reveal")).to_be_visible()
    button(page, "Continue").tap()
    widths = page.evaluate("""() => {
        document.querySelector("[data-key=lastReveal]").click();
        const animations = document.getAnimations();
        return Array.from({ length: 30 }, (_, step) => {
            for (const animation of animations) animation.currentTime = step * 100;
            return Math.max(document.documentElement.scrollWidth, document.getElementById("stage").scrollWidth);
        });
    }""")
    assert set(widths) == {360}
    expect(button(page, "Continue")).to_be_in_viewport(ratio=1)


def test_on_its_side_a_phone_keeps_its_height_enlarges_a_card_and_avoids_the_notch(mine, hosting, visit):
    host = hosting("mine", *LOG)
    page = visit(host.address, ON_ITS_SIDE, seat=started(host, 4)[0])
    page.context.new_cdp_session(page).send(
        "Emulation.setSafeAreaInsetsOverride", {"insets": {"left": 44, "right": 44}}
    )
    small = page.locator(".card").first.bounding_box()
    assert page.locator("#stage").bounding_box()["height"] > 0.75 * 360
    for control in page.get_by_role("button").all():
        box = control.bounding_box()
        assert box["x"] >= 44 and box["x"] + box["width"] <= 640 - 44
    page.locator(".card").first.tap()
    assert page.locator("#viewer .face").bounding_box()["height"] > 1.5 * small["height"]


def test_a_phone_points_to_the_cards_under_its_bar(mine, hosting, visit):
    host = hosting("mine", "--rules", "odyssey", *LOG)
    phones = started(host, 12)
    while phones[0].game()["phase"] != "vote":
        play_one_move(phones)
    page = visit(host.address, (360, 560), seat=phones[1])
    expect(page.locator("body")).to_have_attribute("data-more", "More cards below")
    page.locator(".card").last.scroll_into_view_if_needed()
    expect(page.locator("body[data-more]")).to_have_count(0)


def test_the_television_lays_out_a_reveal_of_twelve_few_times_and_not_again_for_other_news(mine, hosting, visit):
    host = hosting("mine", "--rules", "odyssey", *LOG)
    phones = started(host, 12)
    television = visit(f"{host.address}tv", TELEVISION)
    while (game := phones[0].game())["phase"] != "vote" or len(game["awaited"]) > 1:
        play_one_move(phones, clue=CLUE_OF_85)
    expect(television.locator("#side .thinking")).to_have_count(1)
    assert television.locator(".card").first.bounding_box()["height"] > 0.3 * TELEVISION[1]
    session = television.context.new_cdp_session(television)
    session.send("Performance.enable")

    def layouts():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "LayoutCount")

    before = layouts()
    play_one_move(phones)
    expect(television.locator(".reveal")).to_be_visible()
    after_reveal = layouts()
    assert television.locator(".card").first.bounding_box()["height"] > 0.25 * TELEVISION[1]
    for phone in reversed(phones):
        host.order("bot", phone.name)
    expect(television.locator("#waiting")).to_contain_text("Paused")
    assert after_reveal - before <= 40
    assert layouts() - after_reveal <= 15  # one for each piece of news


def test_a_browser_that_is_too_old_is_told_so_in_its_language(hosting, visit):
    host = hosting("dixit")
    page = visit(host.address, locale="nl")
    page.add_init_script("delete Promise.allSettled")
    page.goto(f"{host.address}tv", wait_until="commit")
    expect(page.get_by_role("heading")).to_contain_text("Deze browser is te oud")
    expect(page.get_by_role("heading")).to_contain_text(host.address)


def test_large_text_on_a_small_phone_leaves_room_for_the_cards(mine, hosting, visit):
    host = hosting("mine", *LOG)
    page = visit(host.host_address, (320, 568), seat=started(host, 5)[0], locale="fr")
    page.evaluate("document.documentElement.style.fontSize = '150%'")
    expect(page.locator(".card").first).to_be_in_viewport(ratio=1)
    expect(page.locator("#bar .main")).to_be_in_viewport(ratio=1)
    assert layout_faults(page) == []


def test_a_cut_japanese_clue_shows_only_whole_lines(mine, hosting, visit):
    host = hosting("mine", *LOG)
    phones = started(host, 4)
    play_one_move(phones, clue="月の光に照らされた静かな森の奥で" * 8)
    page = visit(host.address, seat=phones[1])
    page.locator(".card").first.tap()
    for size in (PHONE, ON_ITS_SIDE):
        resize(page, size)
        for selector in (".shortened", ".reminder", "#viewer .clue"):
            assert page.locator(selector).evaluate(CUTS_BETWEEN_LINES), (size, selector)

"""Playing in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import TELEVISION, button, choose, confirm, join
from tests.support.hosting import LOG, Phone, play_one_move, recorded_moves, started

MARKUP = "<img src=x onerror=alert(1)>"


def tell(page, clue):
    choose(page)
    page.get_by_label("Your clue").fill(clue)
    confirm(page, "Tell")


def play_until(phones, holds):
    while not holds(phones[0].game()):
        play_one_move(phones)


def test_a_whole_game_through_a_reload_going_offline_and_a_restart(dixit, mine, hosting, visit):
    dixit("replace", "dixit", "mine", "--name", "short", "--size", 23)  # two rounds, and then the cards run out
    host = hosting("short", *LOG)
    ana, ben, cleo = (join(visit(host.address), name) for name in ("Ana", MARKUP, "Cléo"))
    television = visit(f"{host.address}tv", TELEVISION)
    expect(button(ana, "Start")).to_have_count(0)
    host.order("start")

    expect(ana.locator("#bar")).to_contain_text("Some should find it, but not all.")
    expect(ana.locator("#toolbar")).to_contain_text("Target: 30 points")
    expect(ana.locator("#toolbar")).to_contain_text("5 cards left")
    tell(ana, MARKUP)
    expect(television.get_by_role("heading")).to_have_text(MARKUP)
    expect(television.locator("#waiting")).to_contain_text("Cléo")
    expect(television.locator(".card")).to_have_count(0)

    choose(cleo, 2)
    cleo.context.set_offline(True)
    choose(ben, 2)
    confirm(ben, "Give")
    expect(ben.locator("#waiting")).to_have_text("Waiting for Cléo.")
    ben.reload()
    expect(ben.locator(".card")).to_have_count(4)
    button(cleo, "Give").tap()
    expect(cleo.locator("#bar")).to_contain_text("your move has not counted yet")
    cleo.context.set_offline(False)
    confirm(cleo, "Give")

    expect(ben.locator(".card.own")).to_have_count(2)
    ben.locator(".card.own").first.tap()
    expect(ben.locator("#viewer")).to_contain_text(MARKUP)
    expect(button(ben, "You cannot vote")).to_be_disabled()
    button(ben, "Close").tap()
    choose(ben)
    confirm(ben, "Vote")
    ben.context.set_offline(True)  # asleep through the reveal
    choose(cleo)
    host.kill()
    expect(cleo.get_by_role("alert")).not_to_be_empty()
    hosting("--resume", "game.jsonl")
    expect(cleo.get_by_role("alert", include_hidden=True)).to_be_empty()
    confirm(cleo, "Vote")
    expect(television.locator(".told")).to_contain_text("Told by Ana")
    ben.context.set_offline(False)
    for page in (ana, ben, cleo):
        expect(page.locator("#bar")).to_contain_text("You score")
        confirm(page, "Continue")

    expect(ana.locator("#toolbar")).to_contain_text("This is the last round.")
    tell(ben, "the second clue")
    expect(television.get_by_role("heading")).to_have_text("the second clue")
    for count, step in ((2, "Give"), (1, "Vote")):
        for page in (cleo, ana):
            expect(page.locator(".task")).to_contain_text("Give" if step == "Give" else "Which card")
            choose(page, count)
            confirm(page, step)
    confirm(ana, "Continue")
    expect(ana.locator(".ending")).to_contain_text("The cards ran out")
    expect(ana.locator("#past-rounds .clue")).to_have_text([MARKUP, "the second clue"])
    ana.locator("#past-rounds summary").first.tap()
    expect(ana.locator("#past-rounds .card")).to_have_count(5)
    scores = dixit("replay", "game.jsonl", "--json").json["scores"]
    assert ana.locator(".track b").all_inner_texts() == [str(score) for score in sorted(scores.values(), reverse=True)]
    assert [move["move"] for move in recorded_moves()] == ["tell", "give", "give", "vote", "vote"] * 2


def test_a_party_storyteller_sees_their_vote_and_red_mark_and_why_they_score_nothing(mine, hosting, visit):
    host = hosting("mine", "--rules", "party", *LOG)
    phones = started(host, 6)
    page = visit(host.address, seat=phones[0])
    expect(button(page, "Tell")).to_be_disabled()
    expect(page.locator(".card")).to_have_count(0)
    page.get_by_label("Your clue").fill("a draft")
    page.get_by_role("checkbox", name="I say it aloud").tap()
    expect(page.get_by_label("Your clue")).to_have_value("")
    confirm(page, "Tell")
    assert recorded_moves()[0]["clue"] == ""
    phones[0].game(lambda game: game["phase"] == "give")
    expect(page.locator(".purpose")).to_contain_text("Your hand passes on.")
    play_until(phones, lambda game: game["phase"] == "vote")

    expect(page.locator(".purpose")).to_contain_text("the secret red mark")
    choose(page)
    expect(button(page, "Tap a card to mark it red")).to_be_disabled()
    expect(page.locator(".purpose")).to_contain_text("secret trap")
    page.locator(".card.chosen").tap()
    expect(page.locator("#viewer .main")).to_have_text(["Mark it red"])
    button(page, "Next card").tap()
    expect(page.locator("#viewer .actions button")).to_have_text(["Mark it red"])
    button(page, "Previous card").tap()
    button(page, "Mark it red").tap()
    confirm(page, "Vote")
    expect(page.locator(".marks span")).to_contain_text(["Your vote", "Red card"])
    phones[0].game(lambda game: "A" not in game["awaited"])
    play_until(phones, lambda game: game["last"])
    expect(page.locator(".yours")).to_contain_text("You score 0 points.")
    expect(page.locator(".yours")).to_contain_text("It was the red card")

    confirm(page, "Continue")
    button(page, "Last reveal").tap()
    expect(page.locator(".reveal .red")).to_have_count(1)
    button(page, "Rules").tap()
    expect(page.get_by_role("dialog")).to_contain_text("marks one card red")


def test_a_reload_keeps_the_chosen_card_and_the_typed_clue(mine, hosting, visit):
    host = hosting("mine", *LOG)
    page = visit(host.address, seat=started(host, 4)[0])
    page.locator(".card").nth(2).tap()
    button(page, "Choose this card").tap()
    page.get_by_label("Your clue").fill("half a thought")
    page.reload()
    expect(page.get_by_label("Your clue")).to_have_value("half a thought")
    expect(button(page, "Tell: card 3")).to_be_enabled()


def test_back_closes_the_top_dialog_and_stays_in_the_game(mine, hosting, visit):
    host = hosting("mine", *LOG)
    page = visit(host.host_address, seat=started(host, 4)[0])
    for _ in range(2):
        page.locator(".card").first.tap()
        button(page, "Close").tap()
    button(page, "Host").tap()
    button(page, "End the game").tap()
    for still_open in (["sheet"], []):
        page.evaluate("history.back()")
        expect(page.locator(".dialog[open]")).to_have_count(len(still_open))
        assert page.locator(".dialog[open]").evaluate_all("all => all.map(one => one.id)") == still_open
    expect(page.locator(".card")).to_have_count(6)
    assert page.url == host.address and page.evaluate("history.state") is None


def test_a_move_whose_reply_is_lost_is_not_reported_as_failed_but_a_lost_move_is(mine, hosting, visit):
    host = hosting("mine", *LOG)
    page = visit(host.address, seat=started(host, 4)[0])
    choose(page)
    page.get_by_label("Your clue").fill("into the void")
    page.route("**/move", lambda route: route.abort(), times=1)
    button(page, "Tell").tap()
    expect(page.get_by_role("alert")).to_have_text("Your move did not arrive. Send it again.")
    assert recorded_moves() == []

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.evaluate("""() => {
        const notice = document.getElementById("notice");
        notice.textContent = "";
        window.notices = [];
        new MutationObserver(() => notices.push(notice.textContent)).observe(notice, { childList: true });
    }""")
    page.route("**/move", lose_the_reply)
    with page.expect_response("**/state?after="):  # the page asks whether the move counted
        button(page, "Tell").tap()
    expect(page.get_by_role("heading")).to_have_text("into the void")
    assert not any(page.evaluate("notices"))
    assert len(recorded_moves()) == 1


def test_a_move_can_be_made_by_keyboard_and_every_control_has_a_name(mine, hosting, visit):
    host = hosting("mine", *LOG)
    page = visit(host.address)
    expect(page.get_by_role("heading")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.type("Ana\n")
    expect(page.get_by_text("You are in")).to_be_visible()
    host.order("start")
    expect(page.get_by_role("status")).to_contain_text("You tell")
    lines = [line.strip() for line in page.locator("body").aria_snapshot().splitlines()]
    assert not {"- button", "- img", "- checkbox", "- textbox"} & set(lines)
    for key in ("Tab", "Tab", "Enter", "Enter", *["Tab"] * 6):
        page.keyboard.press(key)
    page.keyboard.type("by keyboard")
    expect(button(page, "Tell: card 2")).to_be_enabled()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading")).to_have_text("by keyboard")


def test_the_lobby_mends_a_name_changes_the_rules_and_asks_before_an_early_start(mine, hosting, visit):
    host = hosting("mine", *LOG)
    ana, hosts_page, slow = join(visit(host.address), "Anna"), visit(host.host_address), visit(host.address)
    button(ana, "Change name or colour").tap()
    ana.get_by_label("Your name").fill("Ana")
    ana.get_by_role("radio", name="pink").tap()
    confirm(ana, "Save")
    assert [(seat["name"], seat["colour"]) for seat in host.state()["seats"]] == [("Ana", "pink")]

    button(hosts_page, "Host").tap()
    hosts_page.get_by_label("Rule set").select_option("odyssey")
    expect(ana.locator("#stage")).to_contain_text("odyssey rules")
    button(hosts_page, "Close").tap()

    expect(slow.get_by_label("Your name")).to_be_visible()
    host.order("add")
    expect(hosts_page.get_by_role("radio", name="indigo")).to_be_disabled()  # so it has the newest snapshot
    button(hosts_page, "Start").tap()
    question = hosts_page.get_by_role("alertdialog")
    expect(question).to_contain_text("1 phone is still joining.")
    expect(question).to_contain_text("You have no seat yourself")
    assert host.state()["game"] is None
    button(hosts_page, "Start anyway").tap()
    expect(slow.get_by_role("heading")).to_have_text("The game has begun")


def test_a_full_table_says_so_before_the_form_until_somebody_leaves(mine, hosting, visit):
    host = hosting("mine", "--rules", "classic")
    for name in "CDEFGHI":
        Phone(host, name)
    ana, ben = join(visit(host.address), "Ana"), visit(host.address)
    expect(ben.get_by_role("heading")).to_have_text("The table is full")
    expect(ben.get_by_label("Your name")).to_have_count(0)
    confirm(ana, "Leave")
    expect(ben.get_by_label("Your name")).to_be_visible()


def test_a_latecomer_is_shown_to_the_host_and_gets_a_bots_seat_and_the_host_plays_again(mine, hosting, visit):
    host = hosting("mine", "--bots", 1, "--target", 1, *LOG)
    phones = started(host, 2)
    hosts_page, television = visit(host.host_address, seat=phones[0]), visit(f"{host.address}tv", TELEVISION)
    expect(television.get_by_role("img", name="QR code")).to_be_visible()
    dan = join(visit(host.address), "Dan")
    expect(dan.get_by_text("You have a seat in the next game.")).to_be_visible()
    expect(hosts_page.locator("#arrivals")).to_contain_text("Dan would like to play.")
    confirm(hosts_page, "Seat in place of Bot 1")
    expect(dan.locator(".card")).to_have_count(6)

    host.order("bot", "Dan")
    for phone, phase in ((phones[0], "tell"), (phones[1], "give"), (phones[1], "vote")):
        phone.game(lambda game, phase=phase: game["phase"] == phase)
        phone.send(phone.first_move()).raise_for_status()
    confirm(hosts_page, "Continue")
    confirm(hosts_page, "Play again")
    expect(television.locator("#seats .chip")).to_have_text(["A", "B", "Dan"])
    expect(dan.get_by_role("heading", level=1)).to_have_text("You are in")
    confirm(hosts_page, "Start")
    expect(hosts_page.locator(".task")).to_contain_text("You tell")


def test_the_host_gives_a_seat_back_is_asked_before_giving_one_away_and_ends_the_game(mine, hosting, visit):
    host = hosting("mine", *LOG)
    phones = started(host, 3)
    hosts_page, new_phone = visit(host.host_address, seat=phones[0]), join(visit(host.address), "b")
    expect(new_phone.get_by_role("heading")).to_have_text("The host is asked")
    expect(hosts_page.locator("#arrivals")).to_contain_text("B asks for their seat back")
    confirm(hosts_page, "Give the seat back")
    expect(new_phone.locator(".card")).to_have_count(6)

    host.order("bot", "C")
    Phone(host, "Dan")
    hosts_page.get_by_role("heading").tap()  # or the next tap, on the spot of the last, is taken for a double one
    button(hosts_page, "Seat in place of C").tap()
    question = hosts_page.get_by_role("alertdialog")
    expect(question).to_contain_text("Give Dan the cards and the score of C?")
    assert host.state()["seats"][2]["name"] == "C"
    button(question, "Seat in place of C").tap()
    phones[2].wait(lambda state: state["latecomer"] == "C")

    button(hosts_page, "Host").tap()
    button(hosts_page, "End the game").tap()
    button(question, "End the game").tap()
    expect(new_phone.locator(".last-game")).to_contain_text("The host ended the game.")


def test_a_name_that_is_being_typed_outlasts_the_start_and_the_next_phase(mine, hosting, visit):
    host = hosting("mine", *LOG)
    phones = [Phone(host, name) for name in "ABC"]
    page, newcomer = visit(host.address, seat=phones[1]), visit(host.address)
    button(page, "Change name or colour").tap()
    for typist in (page, newcomer):
        typist.get_by_label("Your name").fill("Be")
    host.order("start")
    play_one_move(phones)
    expect(page.locator(".task")).to_contain_text("Give")
    expect(newcomer.get_by_role("heading")).to_have_text("The game has begun")
    for typist in (page, newcomer):
        typist.keyboard.type("n")
        expect(typist.get_by_label("Your name")).to_have_value("Ben")
    confirm(page, "Save")
    expect(page.locator("#players .you")).to_contain_text("Ben")


def test_a_move_that_a_partner_or_a_bot_made_first_is_said_not_to_have_counted(mine, hosting, visit):
    host = hosting("mine", "--rules", "team", *LOG)
    phones = started(host, 6)
    play_one_move(phones)
    page = visit(host.address, seat=phones[1])
    choose(page)

    def let_the_partner_be_first(route):
        phones[4].send(phones[4].first_move()).raise_for_status()
        route.continue_()

    page.route("**/move", let_the_partner_be_first, times=1)
    button(page, "Give").tap()
    expect(page.get_by_role("alert")).to_contain_text("Your move did not count. One of each pair")

    play_until(phones, lambda game: game["phase"] == "vote")
    expect(page.locator(".task")).to_contain_text("Which card")
    choose(page)
    page.context.set_offline(True)
    button(page, "Vote").tap()
    expect(page.locator("#bar")).to_contain_text("your move has not counted yet")
    host.order("bot", "B")
    phones[0].game(lambda game: "B" not in game["awaited"])
    page.context.set_offline(False)
    expect(page.get_by_role("alert")).to_contain_text("Your move did not count.")


def test_a_stopped_game_says_so_and_comes_back_and_an_old_address_gets_a_page(mine, hosting, visit):
    host = hosting("mine", *LOG)
    page = visit(host.address, seat=started(host, 3)[0])
    choose(page)
    old_address = visit(f"http://127.0.0.1:{host.port}/oldcode23456/")
    expect(old_address.get_by_role("heading")).to_have_text("No game is at this address. Scan the code again.")
    host.stop()
    expect(page.get_by_role("heading")).to_have_text("The host has stopped the game")
    hosting("--resume", "game.jsonl")
    expect(page.locator(".card.chosen")).to_have_count(1)


@pytest.mark.parametrize(("locale", "heading"), [("fr-BE", "Rejoins la partie"), ("de-DE", "Join the game")])
def test_a_phone_follows_its_browsers_language_and_can_switch(mine, hosting, visit, locale, heading):
    host = hosting("mine", *LOG)
    page = visit(host.address, locale=locale)
    expect(page.get_by_role("heading")).to_have_text(heading)
    page.locator("#name").fill("Ana")
    page.get_by_role("combobox").select_option(label="Nederlands")
    expect(page.get_by_label("Je naam")).to_have_value("Ana")
    confirm(page, "Meedoen")
    host.order("start")
    page.reload()
    expect(page.get_by_label("Je hint")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", "nl")


def test_a_person_at_a_table_of_twelve_can_have_a_bots_colour(hosting, visit):
    host = hosting("odyssey", "--bots", 12)
    page = visit(host.address)
    page.get_by_label("indigo").tap()
    join(page, "Ana")
    seats = host.state()["seats"]
    assert (seats[0]["name"], seats[0]["colour"]) == ("Ana", "indigo")
    assert len({seat["colour"] for seat in seats}) == len(seats) == 12


def test_a_team_player_sees_their_partner_the_revealed_round_and_the_result_in_the_next_lobby(mine, hosting, visit):
    host = hosting("mine", "--rules", "team", *LOG)
    assert host.state()["settings"]["target"]["value"] is None
    phones = started(host, 6)
    play_until(phones, lambda game: game["last"])
    page = visit(host.address, seat=phones[0])
    expect(page.locator(".progress")).to_contain_text("Your partner: D")
    expect(page.locator(".progress")).to_contain_text("Round 1 of 6")
    expect(page.locator(".told .card")).to_be_in_viewport(ratio=1)
    expect(page.locator(".totals b")).to_have_text([str(row["score"]) for row in phones[0].game()["scores"]])
    expect(page.locator(".totals")).to_be_in_viewport(ratio=1)
    confirm(page, "Continue")
    expect(page.locator(".progress")).to_contain_text("Round 2 of 6")
    play_until(phones, lambda game: game["result"])
    result = phones[0].game()["result"]
    host.order("again").raise_for_status()
    expect(page.locator(".last-game")).to_contain_text(result)

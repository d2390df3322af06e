"""An evening survives its hiccups: a dead server, a dead phone, a wrong start, a wrong name."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.support.hosting import (
    LOG,
    PATIENCE_SECONDS,
    Phone,
    finish,
    play_one_move,
    recorded_moves,
    reserved_port,
    started,
    wait_for_file,
)
from tests.support.signals import INTERRUPTIBLE, interrupt

STORED = Path(__file__).parents[2] / "stored"


def seats(host, *keys):
    return [tuple(seat[key] for key in ("name", *keys)) for seat in host.state()["seats"]]


def join_and_go(host, name):
    """Somebody who is away from the start."""
    return host.client.post("join", json={"name": name, "nonce": name * 16}).json()["token"]


def other_phone(host, name):
    return Phone(host, name, nonce=f"another phone of {name}")


@pytest.mark.parametrize(("saving", "resuming"), [([], []), (LOG, []), (LOG, ["game.jsonl"])])
def test_a_first_lobby_comes_back_with_its_address_seats_and_rules(dixit, hosting, saving, resuming):
    dixit("play", "dixit", "--players", "Older", "--bots", 2)
    host = hosting("dixit", "--bots", 1, *saving)
    ana = Phone(host, "Ana")
    host.order("rules", rules="odyssey", target=12)
    host.kill()
    again = hosting("--resume", *resuming)
    assert again.host_address == host.host_address
    state = again.state(**ana.headers)
    assert (state["you"], state["rules"], state["settings"]["target"]["value"]) == ("Ana", "odyssey", 12)
    again.order("start").raise_for_status()
    assert Path("game.jsonl").exists() == bool(saving)
    assert not list(Path().rglob("*.lobby.seats"))


def test_the_end_screen_the_next_lobby_and_the_next_game_come_back(dixit, hosting):
    dixit("play", "dixit", "--players", "Older", "--bots", 2)
    host = hosting("dixit", "--target", 1, *LOG)
    phones = started(host, 3)
    finish(phones)
    host.kill()
    at_the_end = hosting("--resume")
    assert at_the_end.host_address == host.host_address
    result = at_the_end.state()["game"]["result"]
    at_the_end.order("again")
    join_and_go(at_the_end, "Dan")
    at_the_end.kill()

    in_the_lobby = hosting("--resume")
    assert (in_the_lobby.state()["game"], in_the_lobby.state()["lastGame"]["result"]) == (None, result)
    in_the_lobby.order("start")
    in_the_lobby.kill()

    second = hosting("--resume", "game.jsonl")
    assert second.host_address == host.host_address
    state = second.state(**phones[1].headers)
    assert (state["you"], state["game"]["result"], len(state["seats"])) == ("B", None, 4)


def test_a_game_that_was_played_after_the_evening_is_the_one_to_resume(dixit, hosting):
    host = hosting("dixit")
    Phone(host, "Ana")
    host.kill()
    dixit("play", "dixit", "--players", "Later", "--bots", 2)
    assert dixit("play", "--resume", "--json").json["players"][0] == "Later"


def test_in_the_next_game_a_person_who_is_there_plays_and_one_who_left_can_join_again(hosting):
    host = hosting("dixit", "--target", 1, *LOG)
    ana, _ = Phone(host, "Ana"), Phone(host, "Ben")
    join_and_go(host, "Cy")
    assert host.state()["reasonsToWait"] == ["Cy is away."]
    assert host.state(**{"x-language": "nl"})["reasonsToWait"] == ["Cy is afwezig."]
    host.order("start")
    for name in ("Ben", "Cy"):
        host.order("bot", name)
    ana.send(ana.first_move())
    ana.game(lambda game: game["result"])
    host.order("again")
    assert seats(host, "bot", "person") == [("Ana", False, True), ("Ben", False, True), ("Bot 1", True, False)]
    assert Phone(host, "Cy").wait(lambda state: state["you"])["you"] == "Cy"


def test_a_person_takes_their_seat_back_from_a_bot(hosting):
    host = hosting("dixit", *LOG)
    ben = started(host, 3)[1]
    host.order("bot", "B")
    ben.change_seat("play").raise_for_status()
    assert not host.state()["seats"][1]["bot"]


@pytest.mark.parametrize("has_begun", [False, True])
def test_a_players_name_on_a_new_phone_asks_the_host_for_the_seat(hosting, has_begun):
    host = hosting("dixit", "--rules", "classic", *LOG)
    phones = [Phone(host, name) for name in "ABCDEFGH"]  # a full table
    if has_begun:
        host.order("start")
    stranger = other_phone(host, "a")
    waiting = host.state(**stranger.headers)
    assert (waiting["you"], waiting["claim"], waiting["claims"]) == (None, "A", ["A"])
    assert not has_begun or waiting["game"]["hand"] == []
    assert stranger.change_seat("play").status_code == 400
    assert stranger.change_seat("edit", name="Z").status_code == 409
    host.order("refuse", "A").raise_for_status()
    assert host.state(**stranger.headers)["claim"] is None

    new = other_phone(host, " B ")
    host.order("grant", "B").raise_for_status()
    assert [host.state(**phone.headers)["you"] for phone in (new, phones[1])] == ["B", None]


def test_a_host_whose_phone_died_is_shown_a_code_in_the_shell_and_not_on_any_page(hosting):
    host = hosting("dixit", "--lang", "en", *LOG)
    started(host, 3)
    new = other_phone(host, "A")
    host.said = ""
    host.read_until("This code is for the host alone")
    assert "█" in host.said and host.host_address in host.said
    assert host.token not in json.dumps(new.wait(lambda state: state["hostIsAway"]))


def test_the_host_ends_a_game_which_nobody_wins_and_is_back_in_the_lobby(dixit, hosting):
    host = hosting("dixit")
    phones = started(host, 3)
    play_one_move(phones)
    host.order("end").raise_for_status()
    state = host.state(**phones[0].headers)
    assert (state["game"], state["you"], state["lastGame"]["result"]) == (None, "A", "The host ended the game.")
    (record,) = Path("decks/games").glob("*.jsonl")
    game = dixit("replay", record, "--json").json
    assert (game["ended_by"], game["winners"]) == ("host", [])
    assert record.name not in dixit("list").out


def test_a_persons_seat_goes_to_a_latecomer_only_when_the_host_is_sure_and_her_past_stays_hers(dixit, hosting):
    host = hosting("dixit", *LOG)
    phones = started(host, 3)
    while phones[0].game()["round"] < 2:
        play_one_move(phones)
    play_one_move(phones)
    dan, before = Phone(host, "Dan"), Path("game.jsonl").read_bytes()
    host.order("bot", "B")
    assert host.order("seat", "Dan", seat="B").status_code == 409
    host.order("seat", "Dan", seat="B", sure=True).raise_for_status()
    assert Path("game.jsonl").read_bytes().startswith(before)
    assert host.state(**phones[1].headers)["latecomer"] == "B"
    assert dan.game(lambda game: game["hand"])["last"]["yours"] is None

    phones[1] = dan
    phones[0].wait(lambda state: state["seats"][1]["name"] == "Dan")
    while phones[0].game()["round"] < 3:
        play_one_move(phones)
    dan.change_seat("edit", name="Daniel").raise_for_status()
    first, second = dixit("replay", "game.jsonl", "--json").json["rounds"]
    assert (list(first["points"]), list(second["points"])) == (["A", "B", "C"], ["A", "Daniel", "C"])
    assert "Daniel" in dixit("replay", "game.jsonl").out
    assert dixit("stats", "dixit", "game.jsonl", "--json").json["games"] == 1


def test_a_mistyped_name_is_mended_during_the_game_even_through_a_kill(hosting):
    host = hosting("dixit", *LOG)
    phones = started(host, 3)
    play_one_move(phones)
    before = Path("game.jsonl.seats").read_bytes()
    assert phones[0].change_seat("edit", name="b").status_code == 409
    phones[0].change_seat("edit", name="Ana").raise_for_status()
    assert recorded_moves()[0]["player"] == "Ana"
    host.kill()
    Path("game.jsonl.seats").write_bytes(before)
    assert hosting("--resume", "game.jsonl").state(**phones[0].headers)["you"] == "Ana"


def test_under_team_a_person_with_a_bot_partner_is_told_who_must_give(hosting):
    host = hosting("dixit", "--rules", "team", "--bots", 3, *LOG)
    ana, ben, cy = started(host, 3)
    ana.send(ana.first_move())
    assert ana.game(lambda game: game["clue"])["move"] is None
    # In round 1 it is the turn of the second of each pair, who are the bots.
    assert all(phone.game(lambda game: game["phase"] == "vote") for phone in (ben, cy))
    assert not any(state["game"]["move"] for _, state in cy.heard if state["game"] and state["game"]["phase"] == "give")
    for phone in (ben, cy):
        phone.send(phone.first_move())
    ben.game(lambda game: game["round"] == 2)
    ben.send(ben.first_move())
    game = cy.game(lambda game: game["round"] == 2 and game["clue"] and game["mayMove"] == ["C", "A"])
    assert game["move"]["task"] == "You give the card this round, and your partner Bot 3 votes."
    assert game["status"] == "It is your move."
    assert ben.game(lambda game: game["mayMove"] == ["C", "A"])["status"] == "Waiting for C and A."


@pytest.mark.parametrize("language", ["en", "fr", "nl"])
def test_no_phone_is_shown_a_flag_or_a_command(dixit, mine, hosting, language):
    dixit("replace", "dixit", "mine", "--name", "short", "--size", 23)
    host = hosting("short", *LOG)
    Phone(host, "Ana")
    said = host.state(**{"x-language": language})["advice"]
    assert len(said) == 3
    headers = {"x-host-token": host.token, "x-language": language}
    Path("game.jsonl").touch()
    said.append(host.client.post("host", json={"action": "start"}, headers=headers).json()["error"])
    host.read_until("game.jsonl exists already")
    for _ in range(5):
        host.order("add")
    said.append(host.client.post("host", json={"action": "start"}, headers=headers).json()["error"])
    assert "23" in said[-1]
    assert not [text for text in said if "--" in text or "dixit " in text]


def test_a_seat_that_version_2_freed_is_open_to_its_player(hosting):
    shutil.copytree(STORED / "2" / "phones", ".", dirs_exist_ok=True)
    stored = json.loads(Path("evening.jsonl.seats").read_text())
    ana = stored["seats"][0]
    ana |= {"former": dict(ana), "token": None, "open": True, "bot": True}
    Path("evening.jsonl.seats").write_text(json.dumps(stored))
    host = hosting("--resume", "evening.jsonl")
    assert len(Phone(host, "Ana").game()["hand"]) == 6


def test_a_stored_lobby_of_version_3_follows_a_game_with_a_handover_that_the_host_ended(dixit, hosting):
    shutil.copytree(STORED / "3" / "phones", ".", dirs_exist_ok=True)
    game = dixit("replay", "evening.jsonl", "--json").json
    assert (game["players"], game["ended_by"]) == (["Dan", "Bot 1", "Bot 2"], "host")
    state = hosting("--resume", "evening.jsonl").state(**{"x-seat-token": "example-seat"})
    assert (state["you"], state["game"], state["rules"]) == ("Ana", None, "odyssey")


def test_the_browser_opens_on_loopback_at_a_game_that_has_begun_and_the_next_has_no_lobby():
    script = Path("browser.py").resolve()
    script.write_text(
        "import sys, pathlib\npathlib.Path('part').write_text(sys.argv[1])\npathlib.Path('part').replace('opened')"
    )
    environment = {**os.environ, "BROWSER": f'"{Path(sys.executable).as_posix()}" "{script.as_posix()}" %s'}

    def play(*arguments):
        command = [*INTERRUPTIBLE, "play", *arguments, "--no-sight"]
        process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL)
        try:
            address, _, fragment = wait_for_file("opened").read_text().partition("#")
            Path("opened").unlink()
            tokens = {f"x-{key}-token": token for key, token in httpx.QueryParams(fragment).items()}
            with httpx.Client(base_url=address, headers=tokens, trust_env=False, timeout=PATIENCE_SECONDS) as page:
                first = page.get("state").json()
                page.post("host", json={"action": "end"})
                return address, first, page.get("state").json()
        finally:
            interrupt(process)
            process.wait(PATIENCE_SECONDS)

    address, first, second = play("dixit", "--browser", "--players", "Ana", "--port", str(reserved_port()))
    assert address.startswith("http://127.0.0.1:")
    assert [seat["name"] for seat in first["seats"]] == ["Ana", "Bot 1", "Bot 2", "Bot 3"]
    assert first["you"] == "Ana" and first["game"]["move"] and second["game"]["id"] != first["game"]["id"]
    resumed_at, resumed, _ = play("--resume")
    assert (resumed_at, resumed["you"], resumed["game"]["id"]) == (address, "Ana", second["game"]["id"])


@pytest.mark.parametrize("more", [["--phones"], ["--host", "127.0.0.1"], ["--players", "Ana,Ben"]])
def test_the_browser_is_for_one_person_at_this_computer(dixit, more):
    assert "--browser is for one person" in dixit("play", "dixit", "--browser", *more, status=2).err

"""The evening around the games: the lobby, latecomers, playing again, and who is there."""

import asyncio
import os
import pty
import re
import shutil
import socket
import threading
from pathlib import Path

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dixit_cards
from dixit_cards.game.match import Match, resume
from dixit_cards.library.store import Library
from dixit_cards.tables.language import ENGLISH
from dixit_cards.tables.phones.evening import GameServer, listen_for_phones, open_evening
from dixit_cards.tables.phones.room import Room
from dixit_cards.tables.phones.seats import Seating, load_seating
from dixit_cards.tables.phones.sentences import page_words
from dixit_cards.tables.players import short_names
from dixit_cards.web.server import Place
from tests.support.docs import commands
from tests.support.hosting import (
    LOG,
    PATIENCE_SECONDS,
    Phone,
    finish,
    play_one_move,
    recorded_moves,
    reserved_port,
    started,
)

STORED = Path(__file__).parents[2] / "stored" / "2" / "phones"


def names(host, key="seats"):
    return [seat["name"] for seat in host.state()[key]]


def join_error(host, name, **details):
    return host.client.post("join", json={"name": name, "nonce": "x" * 16, **details}).json()["error"]


def test_the_lobby_keeps_names_apart_and_its_order_and_size(hosting):
    host = hosting("dixit", "--rules", "classic")
    ana, ben = Phone(host, "Ana"), Phone(host, "Ben")
    assert "Two players" in ben.change_seat("edit", name="ana").json()["error"]
    ben.change_seat("edit", name="BEN", colour="red")  # Ana has red
    host.order("up", "BEN")
    assert [(seat["name"], seat["colour"]) for seat in host.state()["seats"]] == [("BEN", "blue"), ("Ana", "red")]
    for _ in range(6):
        host.order("add").raise_for_status()
    assert host.order("add").status_code == 409
    for name in "CDEFGH":
        Phone(host, name)
    assert names(host) == ["BEN", "Ana", *"CDEFGH"]  # the bots gave way
    assert "The table is full" in join_error(host, "Cy")
    ana.change_seat("leave")
    assert host.state()["full"] is None and "Ana" not in names(host)


def test_the_rules_change_only_in_the_lobby_and_only_to_ones_that_can_be_played(hosting):
    host = hosting("odyssey", "--bots", 8, *LOG)
    Phone(host, "Ana")
    assert "8 players at most" in host.order("rules", rules="classic").json()["error"]
    for wrong, status in (({"target": 0}, 409), ({"target": "9"}, 400), ({"hand": True}, 400), ({"rules": "x"}, 409)):
        assert host.order("rules", **{"rules": "odyssey", **wrong}).status_code == status
    host.order("rules", rules="party", tells=2).raise_for_status()
    host.order("start").raise_for_status()
    assert "Round 1 of 18" in host.state()["game"]["progress"]
    assert host.order("rules", rules="odyssey").status_code == 409


def test_playing_again_keeps_the_seats_and_makes_a_new_deal_and_record(hosting):
    host = hosting("dixit", "--target", 1, *LOG)
    phones = started(host, 3)
    first_move, first_game = phones[0].first_move(), phones[0].game()
    assert host.order("again").status_code == 409
    late = Phone(host, "Dan")
    finish(phones)
    finished = Path("game.jsonl").read_bytes()
    assert [host.order("again").status_code for _ in range(2)] == [200, 200]
    assert late.wait(lambda state: state["you"] == "Dan")["game"] is None
    host.order("start")

    second_game = phones[0].game(lambda game: game["id"] != first_game["id"])
    assert second_game["hand"] != first_game["hand"]
    held_up = {**first_move, "cards": [second_game["hand"][0]["handle"]]}
    assert phones[0].send(held_up).json() == {"error": "That round is over."}
    assert host.stop() == 0
    assert Path("game.jsonl").read_bytes() == finished
    assert names(hosting("--resume", "game-2.jsonl")) == ["A", "B", "C", "Dan"]


def test_a_bot_gives_way_to_a_latecomer_in_the_next_game_of_a_full_table(hosting):
    host = hosting("dixit", "--rules", "classic", "--bots", 7, "--target", 1, *LOG)
    (ana,) = started(host, 1)
    Phone(host, "Dan")
    ana.send(ana.first_move())
    ana.game(lambda game: game["result"])
    host.order("again")
    assert names(host) == ["A", "Dan", *(f"Bot {number}" for number in range(1, 7))]


def test_a_latecomer_sees_no_hand_until_the_host_gives_them_a_seat(dixit, hosting):
    host = hosting("dixit", "--bots", 2, *LOG)
    started(host, 2)
    assert "Two players" in join_error(host, "bot 1")
    dan = Phone(host, "Dan", colour="pink")
    assert dan.game()["hand"] == []
    assert host.order("seat", "Dan", seat="B").status_code == 409

    host.order("seat", "Dan", seat="Bot 2").raise_for_status()
    assert len(dan.game(lambda game: game["hand"])["hand"]) == 6
    assert dan.change_seat("leave").status_code == 409
    host.kill()
    assert dixit("replay", "game.jsonl", "--json").json["players"] == ["A", "B", "Bot 1", "Dan"]
    seat = hosting("--resume", "game.jsonl").state()["seats"][3]
    assert (seat["name"], seat["colour"], seat["bot"]) == ("Dan", "pink", False)


def test_a_kill_between_the_record_and_the_seats_file_loses_no_seat(hosting):
    host = hosting("dixit", "--bots", 1, *LOG)
    started(host, 2)
    dan = Phone(host, "Dan")
    before = Path("game.jsonl.seats").read_bytes()
    host.order("seat", "Dan", seat="Bot 1")
    host.kill()
    Path("game.jsonl.seats").write_bytes(before)
    assert hosting("--resume", "game.jsonl").state(**dan.headers)["you"] == "Dan"


def test_the_seats_of_another_game_are_refused(dixit):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    seats = Path("evening.jsonl.seats")
    seats.write_text(seats.read_text().replace('"Ana"', '"Zoe"'))
    assert "belongs to another game" in dixit("play", "--resume", "evening.jsonl", "--no-phones", status=1).err


def test_stored_seats_of_version_2_open_with_their_latecomer(hosting):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    host = hosting("--resume", "evening.jsonl")
    assert host.state(**{"x-seat-token": "example-latecomer"})["latecomer"] == "Eve"
    assert host.state(**{"x-seat-token": "example-second-seat"})["you"] == "Dan"
    assert (names(host), names(host, "latecomers")) == (["Ana", "Dan", "Bot 2"], ["Eve"])


def test_a_resume_on_another_port_keeps_the_phones_own_and_later_serves_both(hosting):
    host = hosting("dixit", *LOG)
    ana = started(host, 3)[0]
    host.stop()
    with socket.create_server(("127.0.0.1", host.port)):
        elsewhere = hosting("--resume", "game.jsonl", "--port", reserved_port())
        assert f"looking for the game at 127.0.0.1:{host.port}" in elsewhere.said
        elsewhere.stop()
        still_elsewhere = hosting("--resume", "game.jsonl")
        assert still_elsewhere.address == elsewhere.address
        still_elsewhere.stop()
    assert hosting("--resume", "game.jsonl").address == host.address
    assert host.state(**ana.headers)["you"] == elsewhere.state(**ana.headers)["you"] == "A"


def test_a_phone_that_falls_silent_is_marked_away_and_one_that_keeps_asking_is_not(hosting):
    host = hosting("dixit")
    ana = Phone(host, "Ana")
    token = host.client.post("join", json={"name": "Ben", "nonce": "b" * 16}).json()["token"]

    def online(state):
        return [seat["online"] for seat in state["seats"]]

    # Ben's connection is never closed.
    with host.new_client() as ben:
        ben.get("state", headers={"x-seat-token": token})
        ana.wait(lambda state: online(state) == [True, True])
        ana.wait(lambda state: online(state) == [True, False])
    assert all(online(state)[0] for _, state in ana.heard)


def test_points_and_their_reasons_are_those_of_the_round(hosting):
    host = hosting("dixit", *LOG)
    phones = started(host, 4)
    while phones[0].game()["round"] < 3:
        play_one_move(phones)
    first, second = host.client.get("rounds").json()
    assert any(row["score"] for row in first["points"])
    for before, row, phone in zip(first["points"], second["points"], phones, strict=True):
        assert row["gain"] == row["score"] - before["score"]
        assert phone.game()["last"]["yours"]["gain"].startswith(f"You score {row['gain']} point")


def test_either_partner_is_waited_for_under_team(hosting):
    host = hosting("dixit", "--rules", "team", *LOG)
    phones = started(host, 6)
    play_one_move(phones)
    game = phones[0].game()
    assert sorted(game["mayMove"]) == list("BCDEF")
    assert "B or E" in game["status"]


def test_a_bot_that_guessed_says_so_and_the_host_hears_of_sight_once(hosting):
    host = hosting("dixit", *LOG)
    (ana,) = started(host, 1)
    ana.send({**ana.first_move(), "clue": "xqzzy"})
    assert "guessed" in ana.game(lambda game: game["last"])["last"]["guesses"][0]
    ana.game(lambda game: game["move"])
    host.stop()
    assert host.said.count("--sight") == 1


def test_pages_are_served_while_a_bot_thinks_and_a_seat_taken_meanwhile_gets_no_move(monkeypatch):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    is_thinking, may_finish, think = threading.Event(), threading.Event(), Match.bot_move

    def think_slowly(match, player):
        is_thinking.set()
        may_finish.wait(PATIENCE_SECONDS)
        return think(match, player)

    monkeypatch.setattr(Match, "bot_move", think_slowly)
    library = Library(Path("decks"))
    match = resume(Path("evening.jsonl"), library)
    with open_evening(Room(match, load_seating(match), library), 0, Place("127.0.0.1", 0), ENGLISH) as evening:
        server = GameServer(evening.room, evening.address, complain=pytest.fail)
        thread = threading.Thread(target=lambda: asyncio.run(server.serve_game(evening.listeners)))
        thread.start()
        try:
            with httpx.Client(
                base_url=evening.address, trust_env=False, headers={"x-host-token": "example-host"}
            ) as web:
                web.post("host", json={"action": "bot", "name": "Ana"}, timeout=PATIENCE_SECONDS)
                assert is_thinking.wait(PATIENCE_SECONDS)
                web.post("host", json={"action": "person", "name": "Ana"}, timeout=PATIENCE_SECONDS / 2)
        finally:
            may_finish.set()
            server.should_exit = True
            thread.join()
    assert recorded_moves("evening.jsonl") == []


def test_enter_in_the_shell_asks_first_then_starts_and_seats_a_latecomer(hosting):
    typing_end, reading_end = pty.openpty()
    host = hosting("dixit", "--lang", "en", *LOG, keyboard=reading_end)
    ana = Phone(host, "Ana")
    host.client.get("state", headers={"x-browser-id": "still typing a name"})
    os.write(typing_end, b"\n")
    host.read_until("Press Enter again")
    assert "1 phone is still joining." in host.said and host.state()["game"] is None
    os.write(typing_end, b"\n")
    ana.game()
    dan = Phone(host, "Dan")
    host.read_until("Press Enter to give the latecomer")
    os.write(typing_end, b"\n")
    dan.wait(lambda state: state["you"] == "Dan")
    new_phone = Phone(host, "Ana", nonce="another phone of Ana's")
    host.read_until("Press Enter to give it back to Ana")
    os.write(typing_end, b"\n")
    new_phone.wait(lambda state: state["you"] == "Ana")
    os.write(typing_end, b"h\n")
    host.read_until("This code is for the host alone")
    host.stop()
    for end in (typing_end, reading_end):
        os.close(end)


def test_each_phone_reads_the_same_game_and_its_refusals_in_its_own_language(hosting):
    host = hosting("dixit", *LOG)
    ana, ben = Phone(host, "Ana", language="fr-BE,fr;q=0.9"), Phone(host, "Ben", language="de,nl;q=0.8,en;q=0.5")
    host.order("start")
    assert "indice" in ana.game()["move"]["task"]
    assert "verteller" in ben.send(ana.first_move()).json()["error"]
    assert ana.send({**ana.first_move(), "round": 9}).json() == {"error": "Cette manche est terminée."}


def test_the_scripts_and_the_server_agree_on_the_sentences():
    scripts = "".join(path.read_text("utf-8") for path in Path(dixit_cards.__file__).parent.rglob("*.js"))
    known = set(page_words(ENGLISH)["sentences"])
    assert set(re.findall(r'\b(?:say|sentence)\("(\w+)"', scripts)) <= known
    assert known <= set(re.findall(r'"(\w+)"', scripts))


def test_a_wrong_address_gets_a_page_and_a_script_gets_json(hosting):
    host = hosting("dixit")
    for path in ("/", "/oldcode23456/", "/oldcode23456/tv"):
        response = host.client.get(f"http://127.0.0.1:{host.port}{path}")
        assert response.status_code == 404 and "<h1>No game is at this address" in response.text
    assert "error" in host.client.get(f"http://127.0.0.1:{host.port}/oldcode23456/state").json()


def test_the_commands_of_the_manual_open_a_table(dixit, mine, hosting):
    dixit("replace", "dixit", "mine", "--name", "friday")
    assert commands("phones.md")
    for _, *arguments in commands("phones.md"):
        assert hosting(*arguments).state()["deck"] == "friday"  # the fixture's --host and --port come last, and win


@given(st.lists(st.text("ab ", min_size=1, max_size=40).map(str.strip).filter(bool), max_size=12, unique=True))
def test_short_names_stay_different(names):
    assert len(set(short_names(names).values())) == len(names)


def test_names_that_differ_late_keep_their_difference():
    short = short_names(["Alexandra Montgomery A", "Alexandra Montgomery B", "Alexandrina"])
    assert list(short.values()) == ["Alex…A", "Alex…B", "Alexandrina"]


def test_a_response_is_sent_without_waiting_for_an_acknowledgement():
    (listener,) = listen_for_phones(Seating(), Place("127.0.0.1", 0))
    with listener, socket.create_connection(listener.getsockname()), listener.accept()[0] as connection:
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)

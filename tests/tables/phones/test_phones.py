import io
import json
import re
import time
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from dixit_cards.tables.phones.evening import show_qr_code
from dixit_cards.tables.phones.seats import Seating
from tests.support.hosting import LOG, Phone, finish, play_one_move, recorded_moves, started
from tests.support.samples import difference, is_private, seen


def code_rows(text):
    return [line for line in text.splitlines() if line.startswith("█")]


def handles_of_cards(card_ids):
    seating = Seating(key=json.loads(Path("game.jsonl.seats").read_text())["key"])
    return {seating.signed("card", card_id) for card_id in card_ids}


@pytest.mark.parametrize(
    ("rules", "count", "ended_by"),
    [
        ("harmonies", 12, "pile"),
        ("classic", 3, "points"),
        ("odyssey", 7, "points"),
        ("party", 6, "points"),
        ("team", 6, "storytellers"),
    ],
)
def test_a_whole_game_in_which_no_message_gives_a_secret_away(dixit, mine, hosting, rules, count, ended_by):
    host = hosting("mine", "--rules", rules, *LOG, *(["--target", 12] if ended_by == "points" else []))
    phones = [*started(host, count), Phone(host)]
    finish(phones)
    assert host.stop() == 0
    game = dixit("replay", "game.jsonl", "--json").json
    assert game["ended_by"] == ended_by
    assert {row["name"]: row["score"] for row in phones[0].game()["scores"]} == game["scores"]
    for phone in phones:
        for state in (state for _, state in phone.heard if state["game"] and not state["game"]["result"]):
            now, truth = {**state["game"], "last": None}, game["rounds"][state["game"]["round"] - 1]
            table = truth["table"] if now["phase"] == "vote" else []
            known = truth["hands"].get(phone.name, []) + table
            assert set(re.findall(r"\b[0-9a-f]{32}\b", json.dumps({**state, "game": now}))) <= handles_of_cards(known)
            assert not re.search("owner|voters|mine/|token|seed", json.dumps({**state, "game": now}))
            assert (state["game"]["last"] or {"round": 0})["round"] == now["round"] - 1


def test_the_look_back_holds_only_rounds_that_were_revealed(hosting):
    host = hosting("dixit", *LOG)
    phones = started(host, 4)
    while phones[0].game()["phase"] != "vote":
        play_one_move(phones)
    assert host.client.get("rounds").json() == []


def test_the_shell_shows_the_code_of_its_address(hosting, capsys):
    host = hosting("dixit")
    show_qr_code(host.address)
    assert code_rows(host.said) == code_rows(capsys.readouterr().out) != []
    assert "Only this computer" in host.said


def test_a_camera_reads_the_code(capsys):
    address = "http://192.168.1.23:8484/k3mqtw7ypxea/"  # a fixed one, since OpenCV fails on a few codes in a thousand
    show_qr_code(address)
    halves = [[sign in half for sign in row] for row in code_rows(capsys.readouterr().out) for half in ("█▀", "█▄")]
    image = np.pad(np.kron(np.array(halves, np.uint8) * 255, np.ones((8, 8), np.uint8)), 32, constant_values=255)
    assert cv2.QRCodeDetector().detectAndDecode(image)[0] == address


def test_a_join_or_move_that_is_sent_twice_counts_once(hosting):
    host = hosting("dixit", *LOG)
    assert Phone(host, "A").token == Phone(host, "A").token
    phones = started(host, 4)
    play_one_move(phones)
    first = phones[1].first_move()
    other = {**first, "cards": [phones[1].game()["hand"][1]["handle"]]}
    assert [phones[1].send(move).status_code for move in (first, first, other)] == [200, 200, 409]
    assert [move["player"] for move in recorded_moves()] == ["A", "B"]


def test_a_move_that_is_held_up_does_not_count_in_a_later_round(hosting):
    host = hosting("dixit", *LOG)
    phones = started(host, 4)
    play_one_move(phones)
    late = {**phones[2].first_move(), "cards": [phones[2].game()["hand"][3]["handle"]]}
    for _ in range(7):
        play_one_move(phones)
    assert phones[2].game()["phase"] == "give"
    assert phones[2].send(late).json() == {"error": "That round is over."}


def test_a_move_must_name_its_game(hosting):
    ana = started(hosting("dixit", *LOG), 3)[0]
    move = ana.first_move()
    del move["game"]
    assert ana.send(move).status_code == 409
    assert recorded_moves() == []


def test_only_the_code_a_seats_token_and_the_hosts_token_open_their_doors(hosting):
    host = hosting("dixit", *LOG)
    ana, ben = Phone(host, "Ana"), Phone(host, "Ben")
    assert host.client.get(host.address[:-2] + "0/").status_code == 404  # no code has a zero
    for action in ("start", "add", "bot", "grant", "end"):
        as_a_player = {"x-host-token": ana.token, **ana.headers}
        assert host.client.post("host", json={"action": action, "name": "Ben"}, headers=as_a_player).status_code == 403
    host.order("start")
    move = {**ana.first_move(), "player": "Ana"}
    assert host.client.post("move", json=move).status_code == 403
    assert "Ana is the storyteller" in ben.send(move).json()["error"]
    assert Phone(host, "Ana", nonce="x" * 16).send(move).status_code == 403
    assert recorded_moves() == []
    assert is_private("game.jsonl.seats")
    assert ana.token not in Path("game.jsonl").read_text()


def test_only_the_decks_pictures_are_served_and_they_are_small(dixit, hosting):
    Path("grain").mkdir()
    for number in range(18):
        noise = np.random.default_rng(number).integers(0, 256, (720, 480, 3), np.uint8)
        Image.fromarray(noise).save(f"grain/{number}.jpg", comment="MY-HOME")
    dixit("import", "grain")
    host = hosting("grain", *LOG)
    hand = [host.client.get(f"pictures/{card['handle']}/small").content for card in started(host, 3)[0].game()["hand"]]
    assert sum(map(len, hand)) < 600_000 and b"MY-HOME" not in b"".join(hand)
    assert min(difference(seen(io.BytesIO(hand[0])), seen(path)) for path in Path("grain").iterdir()) < 2
    for path in ("pictures/grain-001/small", "pictures/..%2Fgame.jsonl/small", "static/..%2Froutes.py", "game.jsonl"):
        assert host.client.get(path).status_code == 404


def test_bad_requests_are_refused_and_the_game_goes_on(hosting):
    host = hosting("dixit", *LOG)
    ana = started(host, 3)[0]
    move = ana.first_move()
    for content, status in ((b"x" * 20_000, 413), (b"[" * 9_000, 400), (b"[]", 400), (b"\xff", 400), (b"{}", 409)):
        assert host.client.post("move", content=content, headers=ana.headers).status_code == status
    for odd in ({"cards": [[]]}, {"cards": "x"}, {"clue": 5}, {"clue": "x" * 1001}, {"move": {}}):
        assert ana.send({**move, **odd}).status_code == 409
    assert ana.send(move).status_code == 200
    assert "default-src 'none'" in host.client.get("").headers["content-security-policy"]
    guesses = (host.client.get(f"{host.address[:-2]}0{number}/").status_code for number in range(100))
    assert next(guesses) == 404 and 429 in guesses


def test_the_host_hands_a_seat_to_a_bot_and_back(hosting):
    host = hosting("dixit", *LOG)
    ben = started(host, 3)[1]
    host.order("bot", "A")
    ben.game(lambda game: game["phase"] == "give")
    host.order("person", "A")
    assert [seat["bot"] for seat in host.state()["seats"]] == [False] * 3


def test_a_killed_game_comes_back_at_its_address_with_its_seats(hosting):
    host = hosting("dixit", *LOG)
    phones = started(host, 3)
    play_one_move(phones)
    move = phones[1].first_move()
    host.kill()
    assert hosting("--resume", "game.jsonl").host_address == host.host_address
    assert phones[1].send(move).status_code == 200
    assert len(recorded_moves()) == 2


def test_a_game_moves_from_the_keyboard_to_phones(dixit, hosting):
    dixit("play", "dixit", "--players", "Ana", "--bots", 2, *LOG)
    host = hosting("--resume", "game.jsonl", "--phones", "--host", "127.0.0.1", "--port", 0)
    assert len(Phone(host, "Ana").game()["hand"]) == 6


def test_a_port_in_use_gets_one_message(dixit, hosting):
    port = re.search(r":(\d+)/", hosting("dixit").address)[1]
    assert "is in use" in dixit("play", "dixit", "--phones", "--host", "127.0.0.1", "--port", port, status=1).err


def test_a_game_of_only_bots_waits_and_the_keyboard_takes_over_the_seats_as_they_are(dixit, hosting):
    host = hosting("dixit", *LOG)
    started(host, 1)
    host.order("bot", "A")
    assert "Paused" in host.state()["game"]["status"]
    time.sleep(1)  # several of the bots' turns, in which nothing may happen
    assert recorded_moves() == []
    Phone(host, "Ben")
    host.order("seat", "Ben", seat="Bot 1")
    host.stop()
    assert "Ben: Give" in dixit("play", "--resume", "game.jsonl", "--no-phones").out
    assert [move["player"] for move in recorded_moves()] == ["Bot 1", "A", "Bot 2"]

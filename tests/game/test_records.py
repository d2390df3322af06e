import json
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from tests.support.samples import DIXIT, picture_folder, write

BOTS = ["play", "odyssey", "--bots", 6, "--seed", 1]
PERSON = ["play", "odyssey", "--players", "Ana", "--bots", 3, "--seed", 1, "--log", "game.jsonl"]
ANY_MOVE = "1\n2\n"  # one of the two is always a legal answer


def lines(path="game.jsonl"):
    return Path(path).read_text().splitlines()


@pytest.mark.parametrize(
    ("rules", "ended_by"),
    [
        ("harmonies", "pile"),
        ("classic", "pile"),
        ("odyssey", "points"),
        ("party", "storytellers"),
        ("team", "storytellers"),
    ],
)
def test_a_seed_gives_one_game_and_its_record_replays_to_it(dixit, rules, ended_by):
    game = dixit(*BOTS, "--rules", rules, "--json").json
    (record,) = Path("decks/games").iterdir()
    assert game == dixit("replay", record, "--json").json == dixit(*BOTS, "--rules", rules, "--json").json
    assert game["ended_by"] == ended_by
    assert game["scores"] == {name: sum(one["points"][name] for one in game["rounds"]) for name in game["players"]}
    assert game["winners"] == [name for name, score in game["scores"].items() if score == max(game["scores"].values())]
    assert ("red" in game["rounds"][0]) == (rules == "party")


def test_house_rules_are_played_and_kept(dixit):
    game = dixit(*BOTS, "--target", 50, "--hand", 4, "--reshuffle", "--log", "game.jsonl", "--json").json
    assert max(game["scores"].values()) >= 50 and len(game["rounds"][-1]["hands"]["Bot 1"]) == 4
    assert dixit("replay", "game.jsonl", "--json").json == game


def test_a_game_on_screens_needs_no_pieces(dixit):
    played = dixit("play", "dixit", "--bots", 9, "--json")
    assert len(played.json["players"]) == 9 and "pieces" not in played.err


def test_the_checks_warnings_come_first_and_its_errors_stop_the_game(dixit):
    assert "only 7%" in dixit(*BOTS).err
    assert "Too few cards" in dixit("play", "dixit", "--bots", 9, "--hand", 10, status=1).err
    assert "--bots" in dixit("play", "dixit", "--players", "Ana,Ben", status=1).err
    assert "Two players are called" in dixit("play", "dixit", "--players", "Ana,Ben, ANA", status=1).err


def test_a_record_cut_at_any_byte_goes_on_to_the_same_end(dixit):
    game = dixit(*BOTS, "--target", 5, "--log", "game.jsonl", "--json").json
    whole = Path("game.jsonl").read_bytes()
    header = whole.index(b"\n")
    for cut in [*range(header, header + 150, 7), whole.index(b"\n", header + 1), len(whole) - 2, len(whole)]:
        write("cut.jsonl", whole[:cut])
        assert dixit("play", "--resume", "cut.jsonl", "--json").json == game
        assert Path("cut.jsonl").read_bytes() == whole


def test_no_acknowledged_move_is_lost_to_a_kill(dixit):
    command = [*DIXIT, *map(str, PERSON)]
    for clue in ("first", "second"):
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as game:
            while "You tell" not in (line := game.stdout.readline()):
                assert line
                if line.startswith(("Ana: ", "Nobody may")):
                    print("2" if line.startswith("Nobody") else "1", file=game.stdin, flush=True)
            assert "being played by another" in dixit("play", "--resume", "game.jsonl", status=1).err
            print(f"1 {clue}", file=game.stdin, flush=True)
            while f"“{clue}”" not in (line := game.stdout.readline()):
                assert line
            game.kill()
        command = [*DIXIT, "play", "--resume", "game.jsonl"]
    end = dixit("play", "--resume", "game.jsonl", "--json", typed=ANY_MOVE * 200).json
    assert [one["clue"] for one in end["rounds"][:5:4]] == ["first", "second"]
    assert end["ended_by"]


def test_a_game_of_bots_killed_midway_goes_on_to_the_same_end(dixit):
    long_game = [*map(str, BOTS), "--rules", "odyssey", "--target", "200", "--json"]
    with subprocess.Popen([*DIXIT, *long_game, "--log", "game.jsonl"], stdout=subprocess.PIPE) as game:
        while not Path("game.jsonl").exists() or len(lines()) < 30:
            assert game.poll() is None
            time.sleep(0.002)
        game.kill()
    assert dixit("play", "--resume", "game.jsonl", "--json").json == dixit(*long_game).json


def test_the_end_of_input_saves_and_says_how_to_go_on(dixit):
    result = dixit(*PERSON, "--json", typed="2\nhomesick\n")
    assert (result.json["ended_by"], result.json["winners"], len(result.json["rounds"])) == (None, [], 1)
    assert "dixit play --resume game.jsonl" in result.err
    assert "exists already" in dixit(*PERSON, status=1).err


@pytest.mark.parametrize(
    ("number", "change", "message"),
    [
        (8, lambda line: json.dumps({**json.loads(line), "player": "Bot 1"}), "The storyteller does not vote"),
        (3, lambda line: json.dumps({**json.loads(line), "cards": ["dixit/001"]}), "that they hold"),
        (4, lambda line: line[:9], "damaged"),
        (4, lambda line: '{"move": "cheat"}', '"move" is tell, give, vote, handover or stop'),
        (1, lambda line: line.replace("game/3", "game/4"), "newer format"),
        (1, lambda line: line.replace('"seed": 1', '"seed": []'), '"seed"'),
        (1, lambda line: "players: [Ana]", "not a game record"),
    ],
)
def test_replay_names_the_line_of_a_fault(dixit, number, change, message):
    dixit(*BOTS, "--log", "game.jsonl")
    content = lines()
    content[number - 1] = change(content[number - 1])
    write("game.jsonl", "\n".join(content))
    for command in (["replay"], ["play", "--resume"]):
        error = dixit(*command, "game.jsonl", status=1).err
        assert f"game.jsonl:{number}: " in error and message in error
    assert lines() == content


def test_a_game_goes_on_without_its_pictures_or_with_them_in_a_new_place(dixit):
    dixit("import", picture_folder("mine", 30))
    dixit("export", "mine", "--out", "out")
    dixit("play", "out", *PERSON[2:])
    shutil.move("out", "moved")
    shutil.rmtree("decks/sets")
    assert "missing or changed: 30 cards" in dixit("play", "--resume", "game.jsonl").err
    assert "missing" not in dixit("play", "moved", "--resume", "game.jsonl").err

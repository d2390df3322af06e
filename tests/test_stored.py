"""What a release wrote must open whole in every later one."""

import shutil
from pathlib import Path

import pytest

from tests.support.hosting import Host
from tests.support.samples import cards_of

STORED = Path(__file__).parent / "stored"


@pytest.fixture(autouse=True)
def version_1(empty_folder):
    shutil.copytree(STORED / "1", ".", dirs_exist_ok=True)


def test_a_set_and_a_recipe(dixit):
    dixit("verify")
    assert [(card["id"], card["source"], card["tags"]) for card in cards_of(dixit, "mine")] == [
        ("mine/001", "1.jpg", ["moon"]),
        ("mine/002", "2.jpg", []),
    ]
    assert {one["name"]: one["numbers"] for one in dixit("show", "mixed", "--json").json["sets"]} == {
        "odyssey": [2, 3, 7, 8, 11, 12, 15, 31, 42, 43, 57, 59, 62, 67, 76, 77],
        "mine": [1, 2],
        "quest": [5, 9, 11, 16, 30, 31, 37, 64, 72, 78],
    }


def test_a_manifest_its_folders_list_and_the_printers_settings(dixit):
    assert dixit("play", "out/manifest.yaml", "--bots", 4, "--json").json["ended_by"] == "pile"
    assert "moved by 1.5,-0.5 mm" in dixit("export", "mixed", "--out", "out", "--backs", "long-edge").out


@pytest.mark.parametrize(
    ("record", "scores", "last_table"),
    [
        ("odyssey.jsonl", [16, 10, 7], "quest/011 odyssey/042 odyssey/077 odyssey/008 odyssey/007"),
        ("party.jsonl", [11, 14, 6, 8, 7, 5], "quest/078 odyssey/003 odyssey/067 odyssey/043 odyssey/007 quest/031"),
    ],
)
def test_a_record_replays_through_its_deal_reshuffles_and_tables(dixit, record, scores, last_table):
    game = dixit("replay", record, "--json").json
    assert (list(game["scores"].values()), game["rounds"][-1]["table"]) == (scores, last_table.split())


def test_a_score_file(dixit):
    assert dixit("score", "score.yaml", "--json").json["scores"] == {"Ana": 3, "Ben": 4, "Cléo": 0}


def test_the_seats_of_a_phone_game():
    host = Host("--resume", "phones.jsonl")
    try:
        state = host.client.get("state", headers={"x-seat-token": "example-seat"}).json()
    finally:
        host.stop()
    assert (state["you"], len(state["game"]["hand"])) == ("Ana", 6)

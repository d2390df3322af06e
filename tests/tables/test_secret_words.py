"""No player sees a card's words or tags before the reveal, unless its picture cannot be shown."""

import json
import re

import pytest

from tests.support.hosting import Host, play_one_move, started
from tests.support.samples import picture_folder
from tests.support.terminal import Terminal

WORDS = ("Omatitle", "Opaartist", "Homenote", "zebratag")


@pytest.fixture(autouse=True)
def gift(dixit):
    dixit("import", picture_folder("gift", 30, (40, 60)))
    dixit("tag", "gift", "all", "--title", WORDS[0], "--artist", WORDS[1], "--note", WORDS[2], "--add", WORDS[3])


def among(text):
    return [word for word in WORDS if word in text]


@pytest.mark.slow
def test_a_terminal_with_pictures_shows_titles_at_the_reveal_only():
    play = ["play", "gift", "--players", "Ana", "--bots", "3", "--seed", "1", "--no-sight", "--pictures", "blocks"]
    terminal = Terminal(*play, size=(120, 40))
    for line in ("v 1", ""):
        terminal.type(line)
    assert re.search("[▀-▟]", terminal.raw) and among(terminal.raw) == []
    terminal.type("1 a clue")
    assert among(terminal.raw) == ["Omatitle"]


def test_a_terminal_without_pictures_describes_the_cards(dixit):
    shown = dixit("play", "gift", "--players", "Ana", "--bots", 3, "--no-sight", typed="q\n", status=None).out
    assert among(shown) == ["Omatitle", "zebratag"]


def test_phones_get_titles_and_tags_with_the_reveal_only():
    host = Host("gift")
    try:
        phones = started(host, 4)
        while not phones[0].game()["last"]:
            play_one_move(phones)
    finally:
        host.stop()
    states = [state for _, state in phones[0].heard if state["game"]]
    assert among(json.dumps([{**state, "game": {**state["game"], "last": None}} for state in states])) == []
    assert among(json.dumps(states[-1])) == ["Omatitle", "zebratag"]

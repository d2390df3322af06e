"""Each guide's commands run in order, and print the lines that the guide shows."""

import os
import re
import shlex

import pytest

from tests.support import guides
from tests.support.docs import blocks

pytestmark = pytest.mark.slow

ANY_MOVES = "1\n2\n" * 200  # one of the two is always a legal answer


def steps(page):
    """Each command, with the lines that are shown under it."""
    for block in blocks(page, "console"):
        for step in block.split("$ dixit ")[1:]:
            command, *shown = step.splitlines()
            yield shlex.split(command), shown


def wording(line):
    """Figures of games and photos depend on chance and on the libraries' versions, so only their places count."""
    return re.sub(r"\d+", "0", " ".join(line.split()))


def follow(dixit, page, between=lambda arguments: None):
    games = 0
    for arguments, shown in steps(page):
        if arguments[0] == "play":
            games += 1
            arguments += ["--seed", games]
        result = dixit(*arguments, typed=ANY_MOVES)
        same = wording if arguments[0] in ("stats", "identify") else str.strip
        printed = [same(line) for line in (result.out + result.err).replace(os.sep, "/").splitlines()]
        assert [line for line in shown if same(line) not in printed] == [], result.out + result.err
        between(arguments)


def test_a_gift_deck(dixit):
    guides.family_photos()
    follow(dixit, "gift-deck.md")
    assert dixit("import", "gift/smiths.zip", "--library", "friend", "--json").json["added"] == 24


def test_a_prototype(dixit):
    def redraw_after_the_first_playtest(arguments):
        if "playtest.jpg" in arguments:
            guides.second_drawings()

    guides.first_drawings()
    follow(dixit, "prototype.md", redraw_after_the_first_playtest)


def test_your_own_box(dixit):
    guides.photos_of_a_box()
    guides.photo_after_the_game()
    follow(dixit, "own-box.md")
    named = [card["id"] for card in dixit("identify", "table.jpg", "--json").json["cards"] if card["id"]]
    assert named == [f"harmonies/{number:03}" for number in (3, 21, 30, 48, 66)]

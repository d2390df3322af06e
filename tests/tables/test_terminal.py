import base64
import io
import json
import os
import random
import re
import signal
from pathlib import Path

import pyte
import pytest
from PIL import Image
from rich.console import Console

from dixit_cards.cards import Card, Picture
from dixit_cards.tables.terminal.gallery import Exhibit, Graphics, Protocol, arrange_exhibits
from tests.support.hosting import wait_for_file
from tests.support.samples import cards_of, difference, seen
from tests.support.terminal import Terminal, painted, pexpect

PLAY = ["play", "mine", "--seed", 1, "--log", "game.jsonl"]
BLOCK = "[▀-▟]"


def play_on(terminal, each_screen=lambda: None):
    while not terminal.ended:
        each_screen()
        free = [number for number in "1234" if not re.search(rf"\b{number} your", terminal.text)]
        two = "Your cards" in terminal.prompt
        terminal.type("" if terminal.prompt.startswith("Enter") else "1 2" if two else free[0])


@pytest.mark.parametrize(
    ("rules", "people", "bots"),
    [
        ("harmonies", "Ana,Ben,Cy", 0),
        ("classic", "Ana", 3),
        ("odyssey", "Ana", 11),
        ("party", "Ana", 5),
        ("team", "Ana,Ben", 4),
    ],
)
def test_a_whole_game_fits_80_by_24_and_nothing_scrolls(dixit, mine, rules, people, bots):
    terminal = Terminal(*PLAY, "--rules", rules, "--players", people, "--bots", bots, "--target", 7)

    def check():
        assert not terminal.screen.history.top
        assert re.search(BLOCK, terminal.text) or not terminal.prompt.startswith(("Your card", "Your vote"))

    play_on(terminal, check)
    game = dixit("replay", "game.jsonl", "--json").json
    assert game["ended_by"] == "points"
    assert f"with {max(game['scores'].values())} points" in " ".join(terminal.text.split())


def test_no_hand_or_vote_is_left_for_the_next_player(mine):
    terminal, hand_overs = Terminal(*PLAY, "--players", "Ana,Ben,Cy,Dan", "--target", 1), []

    def check():
        if "Pass the keyboard" in terminal.text:
            lines = [line.strip() for line in terminal.screen.display if line.strip()]
            assert len(lines) == 3 and not terminal.screen.history.top
            hand_overs.append(lines[1][-4:-1])

    play_on(terminal, check)
    assert hand_overs == ["Ana", "Ben", " Cy", "Dan", "Ben", " Cy"]
    first_block = re.search(BLOCK, terminal.raw).start()
    assert terminal.raw.index("\x1b[?1049h") < first_block < terminal.raw.rindex("\x1b[?1049l")


def test_it_asks_who_is_playing_refuses_an_own_card_and_explains_the_points(mine):
    terminal = Terminal(*PLAY)
    terminal.type("Ana, Ben")
    assert "There is no card 9" in [terminal.type(line) for line in ("", "", "9")][-1]
    for line in ("1 homesick", "", "1"):
        terminal.type(line)
    own = re.search(r"(\d) yours", terminal.text)[1]
    assert "Nobody may vote for their own card." in terminal.type(own)
    reveal = terminal.type("1" if own != "1" else "2")
    assert (
        "★ Ana" in reveal
        and re.search(r"Ben .* (Voted for .*'s card|Found the card|Everybody found)", reveal)
        and re.search("found it.*: ", reveal)
    )


def test_ctrl_c_saves_leaves_no_hand_behind_and_says_how_to_go_on(mine):
    terminal = Terminal(*PLAY, "--players", "Ana", "--bots", 3)
    terminal.type("1 homesick")
    terminal.child.sendintr()
    assert "--resume game.jsonl" in terminal.read() and not re.search(BLOCK, terminal.text)
    assert "Round 2" in Terminal("play", "--resume", "game.jsonl").text


def first_card(dixit):
    dixit(*PLAY[:-1], "peek.jsonl", "--players", "Ana", "--bots", 3, typed="1 x\n")
    card_id = json.loads(Path("peek.jsonl").read_text().splitlines()[1])["cards"][0]
    return seen(next(card["image"] for card in cards_of(dixit, "mine") if card["id"] == card_id))


def test_an_enlarged_card_in_blocks_is_its_picture(dixit, mine):
    terminal = Terminal(*PLAY, "--players", "Ana", "--bots", 3)
    terminal.type("v 1")
    drawn = painted(terminal.screen)
    assert drawn.height >= 18 * 16 and difference(drawn, first_card(dixit)) < 12


def in_blocks(image, colours="truecolor"):
    console = Console(file=io.StringIO(), force_terminal=True, color_system=colours, legacy_windows=False)
    Graphics(console, Protocol.BLOCKS).draw(image.convert("RGBA"))
    screen = pyte.Screen(80, 24)
    pyte.Stream(screen).feed(console.file.getvalue().replace("\n", "\r\n"))
    return screen


@pytest.mark.parametrize("colours", ["truecolor", "256"])
def test_blocks_show_an_edge_at_any_eighth_and_any_quarter_of_a_character(colours, monkeypatch):
    monkeypatch.setenv("WT_SESSION", "1")
    boxes = [(0, 0, n, 16) for n in range(8)] + [(0, 0, 8, 2 * n) for n in range(8)]
    boxes += [(x, y, x + 4, y + 8) for x in (0, 4) for y in (0, 8)]
    for box in boxes:
        image = Image.new("RGB", (8, 16), (0, 95, 175))
        image.paste((255, 215, 0), box)
        assert painted(in_blocks(image, colours)).tobytes() == image.tobytes()


@pytest.mark.parametrize(("colour", "shown"), [((40, 70, 110), "5f5f87"), ((128, 130, 127), "808080")])
def test_of_256_colours_a_tint_keeps_its_hue_and_a_grey_stays_grey(colour, shown):
    assert in_blocks(Image.new("RGB", (8, 16), colour), "256").buffer[0][0].bg == shown


def test_a_terminal_that_draws_blocks_names_the_browser_once(mine):
    terminal = Terminal(*PLAY, "--players", "Ana", "--bots", 3, "--target", 4)
    play_on(terminal)
    assert terminal.raw.count("dixit play --browser") == 1
    assert "--browser" not in Terminal("play", "mine", "--players", "Ana", "--bots", 3, TERM="xterm-kitty").raw


@pytest.mark.parametrize(
    ("environment", "pattern"),
    [
        ({"TERM": "xterm-kitty"}, r"\x1b_G[^;\x1b]*m=[01];([^\x1b]*)"),
        ({"TERM_PROGRAM": "iTerm.app"}, r"\x1b]1337;File=[^:]*:([^\a]*)"),
    ],
)
def test_kitty_and_iterm_are_sent_the_real_picture(dixit, mine, environment, pattern):
    terminal = Terminal(*PLAY, "--players", "Ana", "--bots", 3, **{"TERM": "xterm-256color", **environment})
    terminal.type("v1")
    sent = Image.open(io.BytesIO(base64.b64decode("".join(re.findall(pattern, terminal.last)))))
    assert sent.height > 300 and difference(sent.crop(sent.getbbox()), first_card(dixit)) < 6


def test_a_terminal_that_says_it_speaks_sixel_gets_it(mine):
    terminal = Terminal(*PLAY, "--players", "Ana", "--bots", 3, TERM="xterm-256color", answer="\x1b[?62;4c")
    assert re.search(r"\x1bP[\d;]*q", terminal.last) and not re.search(BLOCK, terminal.last)
    defined_and_selected = re.findall(r"#(\d+);2;\d+;\d+;\d+(?:#(\d+))?", terminal.last)
    assert defined_and_selected and all(defined == selected for defined, selected in defined_and_selected)


def test_no_color_holds(mine):
    terminal = Terminal(*PLAY, "--players", "Ana", "--bots", 3, NO_COLOR="1")
    assert "mine/0" in terminal.text and not re.search(r"\x1b\[[\d;]*[34]8;", terminal.raw)


def test_a_card_opens_in_the_systems_viewer(dixit, mine, tmp_path):
    for name in ("xdg-open", "open"):
        (viewer := tmp_path / name).write_text('#!/bin/sh\ncp "$1" opened.tmp && mv opened.tmp opened\n')
        viewer.chmod(0o755)
    Terminal(*PLAY, "--players", "Ana", "--bots", 3, PATH=f"{tmp_path}:{os.environ['PATH']}").type("o 1")
    assert difference(first_card(dixit), seen(wait_for_file("opened"))) == 0


def test_names_and_clues_stay_text_and_a_pipe_gets_no_escape_codes(dixit):
    clue = "[bold red]:smile: \x1b[2J\u202e 夢"
    result = dixit(
        "play", "dixit", "--players", "[/b]\x1b]0;x", "--bots", 3, "--log", "game.jsonl", typed=f"1\n{clue}\n"
    )
    for text in (result.out, dixit("replay", "game.jsonl").out):
        assert "[/b]�]0;x tells: “[bold red]:smile: �[2J� 夢”" in text and "dixit/0" in text
        assert "\x1b" not in text
    assert dixit("replay", "game.jsonl", "--json").json["rounds"][0]["clue"] == clue


def test_a_second_enter_does_not_answer_the_hand_over(mine):
    terminal = Terminal(*PLAY, "--players", "Ana,Ben,Cy,Dan", "--target", 1)
    terminal.type("")
    assert "Pass the keyboard to Ben" in terminal.type("1 homesick\n")
    assert terminal.child.expect([BLOCK, pexpect.TIMEOUT], timeout=0.5) == 1


@pytest.mark.parametrize("stop", ["SIGTERM", "SIGTSTP"])
def test_other_ways_to_stop_leave_no_hand_behind(mine, stop):
    terminal = Terminal(*PLAY, "--players", "Ana", "--bots", 3)
    terminal.child.kill(signal.Signals[stop])
    assert "--resume game.jsonl" in terminal.read() and not re.search(BLOCK, terminal.text)


def test_keys_work_at_the_clue_too_and_a_storyteller_can_go_back(dixit):
    play = ["play", "dixit", "--players", "Ana", "--bots", 3, "--json"]
    assert dixit(*play, typed="1\nq\n").json["rounds"] == []
    result = dixit(*play, typed="2 5\n1\nv 2\nb\n3\nhomesick\n")
    (told,) = result.json["rounds"]
    assert (told["clue"], told["played"]["Ana"]) == ("homesick", told["hands"]["Ana"][2:3])
    assert "Play 1 card." in result.err


def test_pairs_are_named_and_a_partner_can_be_left_to_give(dixit):
    play = ["play", "dixit", "--rules", "team", "--players", "A,B,C,D,E,F", "--log", "game.jsonl"]
    told = dixit(*play, typed="1 x\n1\np\n1\n").out
    assert "The pairs: A + D, B + E and C + F." in told and "You or your partner B gives a card" in told
    assert [json.loads(line)["player"] for line in Path("game.jsonl").read_text().splitlines()[1:]] == ["A", "D", "B"]


def test_a_hand_takes_the_height_of_a_wide_window_with_the_text_beside_it(mine):
    terminal = Terminal(*PLAY, "--players", "Ana", "--bots", 3, size=(110, 34))
    picture_rows = [line for line in terminal.screen.display if re.search(BLOCK, line)]
    assert len(picture_rows) == 30 and {len(run) for run in re.findall(f"{BLOCK}+", terminal.text)} == {20}
    beside = " ".join(" ".join(line[66:] for line in terminal.screen.display).split())
    assert "Round 1. Ana tells" in beside and "Some should find it, but not all." in beside
    assert "Target: 30 points 54 cards left" in beside
    terminal.type("9")
    assert "There is no card 9" in terminal.text and not terminal.screen.history.top


def test_the_rules_in_play_are_one_key_away_and_fit_the_screen(mine):
    for language in ("en", "fr"):
        terminal = Terminal(*PLAY[:4], "--players", "Ana", "--bots", 7, "--rules", "odyssey", "--lang", language)
        assert "30" in terminal.type("r") and " 7 " in terminal.text and not terminal.screen.history.top


def test_no_iterm_sequence_is_longer_than_a_mebibyte_and_the_bands_make_up_the_picture():
    noise = Image.frombytes("RGBA", (1500, 620), random.Random(1).randbytes(4 * 1500 * 620))
    console = Console(file=io.StringIO(), force_terminal=True)
    Graphics(console, Protocol.ITERM).draw(noise)
    written = console.file.getvalue()
    bands = list(re.finditer(r"\x1b]1337;File=[^:]*height=(\d+)[^:]*:([^\a]*)\a", written))
    assert max(len(band[0]) for band in bands) < 1024 * 1024
    assert sum(int(band[1]) for band in bands) == written.count("\n") == 31
    assert b"".join(Image.open(io.BytesIO(base64.b64decode(band[2]))).tobytes() for band in bands) == noise.tobytes()


def test_the_end_offers_another_game_for_the_same_seats_with_a_record_of_its_own(dixit, mine):
    terminal = Terminal(*PLAY, "--players", "Ana", "--bots", 3, "--target", 1)
    terminal.type("1 homesick")
    assert " points" in terminal.type("")
    assert terminal.prompt.startswith("Another game?")
    assert "Round 1" in terminal.type("y")
    terminal.type("1 again")
    terminal.type("")
    terminal.type("")
    assert terminal.ended and terminal.raw.count("--browser") == 1
    first, second = (dixit("replay", name, "--json").json for name in ("game.jsonl", "game-2.jsonl"))
    assert second["players"] == first["players"] and second["ended_by"] == "points"
    assert second["rounds"][0]["hands"] != first["rounds"][0]["hands"]


@pytest.mark.parametrize(("size", "columns_and_rows"), [((400, 600), (28, 21)), ((350, 600), (28, 24))])
def test_narrow_cards_get_the_room_that_they_leave(size, columns_and_rows):
    exhibits = [Exhibit(Card("a/1", Picture(Path("a.jpg"), "", *size)), 1)] * 4
    shape = arrange_exhibits(Graphics(Console(), Protocol.BLOCKS), exhibits, 120, 30)
    assert (shape.card_columns, shape.card_rows) == columns_and_rows

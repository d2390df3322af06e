import subprocess
import unicodedata
from pathlib import Path

import pytest
import yaml

from tests.support.samples import DIXIT, write

GAME = """\
rules: harmonies
players: [Ana, Ben, Cléo, Dan]
rounds:
  - storyteller: Ana
    clue: homesick
    votes: {Ben: Ana, Cléo: Ben, Dan: Ben}
"""
SCORES = {"Ana": 3, "Ben": 5, "Cléo": 0, "Dan": 0}


@pytest.mark.parametrize(
    "typed",
    [
        GAME,
        GAME.replace("Cléo: Ben", "CLÉO : ben"),
        GAME.replace("Cléo: Ben", unicodedata.normalize("NFD", "Cléo: Ben")),
        GAME.replace("Cléo: Ben", "cleo: [Ben]"),
        GAME.replace("[Ana, Ben, Cléo, Dan]", "Ana,Ben ,  Cléo, Dan"),
        GAME.replace("{Ben: Ana, Cléo: Ben, Dan: Ben}", "\n      - Ben: Ana\n      - Cléo: Ben\n      - Dan: Ben"),
        GAME.replace("\n", "\r\n").encode("utf-16"),
        GAME.encode("cp1252"),
    ],
)
def test_typed_rounds_are_scored(dixit, typed):
    game = dixit("score", write("game.yaml", typed), "--json").json
    assert (game["scores"], game["ended_by"], game["winners"]) == (SCORES, None, [])
    assert game["rounds"][0]["votes"] == {"Ben": ["Ana"], "Cléo": ["Ben"], "Dan": ["Ben"]}


def test_a_player_called_no_and_a_clue_like_a_time_stay_text(dixit):
    game = dixit("score", write("game.yaml", GAME.replace("Dan", "No").replace("homesick", "1:30")), "--json").json
    assert (game["players"][3], game["rounds"][0]["clue"]) == ("No", "1:30")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (GAME.replace("Dan: Ben", "Dan: Dan"), ":6: round 1: Dan votes for Dan. Nobody may vote for their own card."),
        (GAME.replace(", Dan: Ben", ""), ":6: round 1: A vote is missing: Dan must vote."),
        (GAME.replace("{", "{Ana: Ben, "), ":6: round 1: Ana votes for Ben. The storyteller does not vote."),
        (GAME.replace("{", "{Dan: Ana, "), ":6: round 1: Dan votes twice."),
        (GAME.replace("{", "{dan: Ana, "), ":6: round 1: Dan votes twice."),
        (GAME.replace("Dan: Ben", "Dan: Benn"), ':6: round 1: "Benn" is not playing. Did you mean "Ben"?'),
        (GAME.replace("Dan: Ben", "Dan: [Ana, Ben]"), "Vote for one card."),
        (GAME.replace("teller: Ana", "teller: Dan"), ":4: round 1: Dan tells out of turn"),
        (f"{GAME}    red: Ben\n", "round 1: Only party rules have a red card."),
        (f"target: 5\n{GAME}  - storyteller: Ben\n", ":8: round 2: The game ended with round 1"),
        (f"cards: 24\n{GAME}  - storyteller: Ben\n", "The cards ran out"),
        (GAME.replace("harmonies", "party"), ":2: The party rules take 6 to 12 players"),
    ],
)
def test_a_breach_is_named_with_its_round_and_rule(dixit, typed, message):
    assert message in dixit("score", write("game.yaml", typed), status=1).err


@pytest.mark.parametrize(
    ("rules", "players"), [("harmonies", 3), ("classic", 5), ("odyssey", 8), ("party", 6), ("team", 8)]
)
def test_the_referee_scores_a_played_game_as_the_runner_did(dixit, rules, players):
    played = dixit("play", "odyssey", "--bots", players, "--rules", rules, "--seed", 2, "--json").json
    rounds = []
    for one in played["rounds"]:
        owner = {card: player for player, cards in one["played"].items() for card in cards}
        votes = {voter: [owner[card] for card in cards] for voter, cards in one["votes"].items()}
        rounds.append({"votes": votes, **({"red": owner[one["red"]]} if "red" in one else {})})
    write("game.yaml", yaml.dump({"rules": rules, "players": played["players"], "cards": 84, "rounds": rounds}))
    scored = dixit("score", "game.yaml", "--json").json
    assert [scored[key] for key in ("scores", "winners", "ended_by")] == [
        played[key] for key in ("scores", "winners", "ended_by")
    ]


def test_without_a_file_it_asks_allows_an_undo_and_saves_the_same_format(dixit):
    wrong, right = "oops\nana\nana\nana\n", "homesick\nben\na\nb\nB\n"
    result = dixit(
        "score", "--out", "game.yaml", "--json", typed=f"Ana, Ben, Cléo, Dan\n{wrong}undo\n{right}half\nben\n"
    )
    assert "Nobody may vote for their own card" in result.err and "--resume" in result.err
    assert (
        result.json
        == dixit("score", "game.yaml", "--json").json
        == dixit("score", write("typed.yaml", GAME), "--json").json
    )
    dixit("score", "game.yaml", "--resume", typed="\nben\nben\nben\nq\n")
    assert dixit("score", "game.yaml", "--json").json["scores"] == {"Ana": 5, "Ben": 5, "Cléo": 2, "Dan": 2}


def test_a_team_round_asks_who_voted(dixit):
    typed = "\nB\nA\nF\nD\n"
    game = dixit("score", "--rules", "team", "--players", "A,B,C,D,E,F", "--json", typed=typed).json
    assert game["scores"] == {"A": 4, "B": 3, "C": 0, "D": 4, "E": 3, "F": 0}


def test_going_on_leaves_a_typed_file_as_it_is(dixit):
    typed = write("game.yaml", f"# our evening\n{GAME}")
    dixit("score", typed, "--resume", typed="\nben\nben\nben\n")
    (saved,) = Path("decks/games").iterdir()
    assert typed.read_text("utf-8").startswith("# our evening")
    assert len(dixit("score", saved, "--json").json["rounds"]) == 2


def test_the_start_of_a_name_is_enough_unless_it_fits_two(dixit):
    result = dixit("score", "--players", "Anna,Anne,Quentin", "--json", typed="\nq\nann\nanna\n")
    assert "Anna or Anne?" in result.err
    assert result.json["rounds"][0]["votes"] == {"Anne": ["Quentin"], "Quentin": ["Anna"]}


def test_a_pairs_card_may_be_named_by_either_partner(dixit):
    # The pairs are A+D, B+E and C+F. E gave a card and B voted.
    team = "rules: team\nplayers: [A, B, C, D, E, F]\nrounds:\n  - votes: {B: A, C: %s}\n"
    by_giver, by_voter = (dixit("score", write("game.yaml", team % name)).out for name in "EB")
    assert by_giver == by_voter and "Voted for E's card." in by_voter


def test_a_party_game_is_saved_with_its_red_card_and_its_tells(dixit):
    party = ["--rules", "party", "--players", "A,B,C,D,E,F", "--tells", 2, "--out", "game.yaml"]
    one_round = "\nA\nA\nA\nC\nC\nF\nC\n"
    assert dixit("score", *party, "--json", typed=one_round * 6).json["ended_by"] is None
    end = dixit("score", "--resume", "game.yaml", typed=one_round * 6).out
    assert end.count("This is the last round.") == 1 and "Everybody has told 2 times." in end
    game = dixit("score", "game.yaml", "--json").json
    assert (game["ended_by"], len(game["rounds"]), game["rounds"][0]["red"]) == ("storytellers", 12, "C")


def test_tells_in_a_file_of_other_rules_is_refused_with_its_line(dixit):
    assert (
        "game.yaml:1: only the party and team" in dixit("score", write("game.yaml", f"tells: 2\n{GAME}"), status=1).err
    )


def test_the_final_standing_has_the_best_first(dixit):
    assert [line.split()[0] for line in dixit("score", write("game.yaml", GAME)).out.splitlines()[-5:-3]] == [
        "Ben",
        "Ana",
    ]


def waiting_for_a_clue(*arguments):
    process = subprocess.Popen(
        [*DIXIT, "score", *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    )
    while "tells" not in (line := process.stdout.readline()):
        assert line
    return process


def test_a_second_scorekeeper_is_refused_even_after_a_save_but_not_after_a_kill(dixit):
    dixit("score", "--players", "Ana,Ben,Cy", "--out", "game.yaml")
    with waiting_for_a_clue("game.yaml", "--resume") as first:
        print("\nAna\nBen", file=first.stdin, flush=True)
        while "Round 2" not in (line := first.stdout.readline()):
            assert line
        assert "another dixit" in dixit("score", Path("game.yaml").absolute(), "--resume", status=1).err
        assert len(dixit("score", "game.yaml", "--json").json["rounds"]) == 1
        first.kill()
    assert len(dixit("score", "game.yaml", "--resume", "--json", typed="\nBen\nBen\n").json["rounds"]) == 2
    assert [path.name for path in Path().iterdir()] == ["game.yaml"]


def test_an_edit_made_during_the_game_is_not_overwritten(dixit):
    with waiting_for_a_clue("--players", "Ana,Ben,Cy", "--out", "game.yaml") as game:
        write("game.yaml", "# my note\n" + Path("game.yaml").read_text())
        game.communicate("\nAna\nBen\n")
    (saved,) = Path("decks/games").iterdir()
    assert Path("game.yaml").read_text().startswith("# my note")
    assert len(dixit("score", saved, "--json").json["rounds"]) == 1

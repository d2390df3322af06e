"""What a newcomer is told: the reasons for points, the rules, and how far the end is."""

import pytest

from dixit_cards.rules.ending import Ending
from dixit_cards.rules.rulesets import HARMONIES, ODYSSEY, PARTY, TEAM
from dixit_cards.rules.scoring import score_round
from dixit_cards.tables.language import ENGLISH
from dixit_cards.tables.sentences.points import reasons, result
from dixit_cards.tables.terminal.scoreboard import Scoreboard

ANY_MOVE = "1\n2\n"


def why(rules, players, player, red=None, to_player=False, **votes):
    """Each player is a letter, the first tells, and a vote is the letters of the cards' owners."""
    return " ".join(reasons(ENGLISH, score_round(rules, players, players[0], votes, red), player, to_player))


def test_a_voter_is_told_their_vote_and_what_their_decoy_earned():
    votes = {"B": "C", "C": "B", "D": "A"}
    assert why(HARMONIES, "ABCD", "B", to_player=True, **votes) == (
        "You voted for C's card. One player voted for your card: +1."
    )
    assert why(HARMONIES, "ABCD", "D", **votes) == "Found the card: +3."


def test_a_capped_bonus_and_a_single_vote_are_explained():
    assert why(ODYSSEY, "ABCDEFG", "B", B="A", C="AB", D="B", E="B", F="B", G="C") == (
        "Found the card: +3. Needed only one vote: +1. Their card got 4 votes: +3. That is the most that counts."
    )


def test_a_party_player_is_shown_their_vote_the_red_card_and_their_own_mark():
    votes = {"A": "A", "B": "A", "C": "A", "D": "C", "E": "C", "F": "B", "red": "C", "to_player": True}
    assert why(PARTY, "ABCDEF", "D", **votes) == "You voted for C's card. It was the red card: no points."
    assert why(PARTY, "ABCDEF", "F", **votes) == "You voted for B's card. Nobody else chose it: no points."
    assert why(PARTY, "ABCDEF", "A", **votes) == (
        "You voted for your own card. 3 players chose it: +3. You marked C's card red."
    )


def test_a_giver_who_had_no_vote_did_not_miss_the_card_and_is_told_why_they_scored_nothing():
    # The pairs are A+D, B+E and C+F.
    assert why(TEAM, "ABCDEF", "C", to_player=True, B="A", F="D") == (
        "You gave a card, and had no vote. Nobody voted for your card. F did not find the storyteller's card."
    )
    assert why(TEAM, "ABCDEF", "D", to_player=True, B="A", F="A").endswith("A's clue scored nothing.")
    assert why(TEAM, "ABCDEF", "E", B="A", F="D") == "Gave a card, and had no vote. B scored for the pair: +3."


@pytest.mark.parametrize(
    ("arguments", "said", "not_said"),
    [
        (["harmonies"], "with no cap", "two different cards"),
        (["odyssey"], "3 a round at most", "no cap"),
        (["classic"], "when the last card is drawn", "shuffled in"),
        (["party"], "marks one card red", "decoy"),
        (["team", "--tells", 3], "each player has told 3 times", "reaches"),
        (["team", "--target", 20], "ends sooner if somebody reaches 20", "card red"),
    ],
)
def test_the_explanation_follows_the_rule_set(dixit, arguments, said, not_said):
    text = dixit("rules", *arguments).out
    assert said in text and not_said not in text


def test_tells_lengthens_party_and_team_and_is_refused_by_the_others(dixit):
    for rules in ("party", "team"):
        game = dixit("play", "odyssey", "--bots", 6, "--rules", rules, "--tells", 2, "--seed", 1, "--json").json
        assert [one["storyteller"] for one in game["rounds"]] == game["players"] * 2
    assert "party and team" in dixit("play", "dixit", "--bots", 4, "--tells", 2, status=2).err
    assert "from 1 to 20" in dixit("rules", "party", "--tells", 0, status=2).err
    assert [one["tells"] for one in dixit("rules", "--tells", 2, "--json").json["rules"]] == [None, None, None, 2, 2]


def test_the_cards_left_are_shown_and_only_the_last_round_is_announced(dixit):
    dixit("declare", "small", "--cards", 30)
    text = dixit("play", "small", "--players", "Ana", "--bots", 3, "--seed", 1, typed=ANY_MOVE * 9).out
    first, _, second = text.partition("Round 2.")
    assert "6 cards left" in first and "last round" not in first
    assert "This is the last round. · Target: 30 points · 2 cards left" in second
    assert "Votes for your card score." in second


def test_bots_say_that_they_guessed_and_sight_is_named_once(dixit):
    play = ["play", "odyssey", "--players", "Ana", "--bots", 3, "--seed", 1, "--no-sight"]
    text = dixit(*play, typed="1 xqzzy\n2 xqzzy\n" + ANY_MOVE * 100).out
    assert "Bot 1, Bot 2 and Bot 3 did not understand the clue, and guessed." in text
    assert text.count("guessed") > 1 and text.count("--sight") == 1
    assert "guessed" not in dixit("play", "odyssey", "--bots", 4, "--seed", 1).out


def test_one_pair_wins_and_two_pairs_share_the_win():
    def won(*scores):
        return result(ENGLISH, TEAM, dict(zip("ABCDEF", scores * 2, strict=True)), Ending.PILE)

    assert won(3, 9, 5).startswith("The pair B and E wins with 9 points.")
    assert "share the win" in won(9, 9, 5)


def test_the_standings_keep_apart_names_that_differ_late():
    scores = {"Marie-Christine Dupont": 3, "Marie-Christine Devos": 2, "Al": 1}
    rows = Scoreboard(ENGLISH, HARMONIES, list(scores)).standing(scores, None)[:3]
    assert [row.plain.split()[0] for row in rows] == ["Mari…Dupont", "Mari…Devos", "Al"]
    assert len({row.cell_len for row in rows}) == 1


def test_sight_is_not_advised_in_a_game_in_which_it_failed(dixit):
    play = ["play", "odyssey", "--players", "Ana", "--bots", 3, "--seed", 1, "--sight"]
    done = dixit(*play, typed="1 xqzzy\n2 xqzzy\n" + ANY_MOVE * 100)
    assert "no pictures" in done.err and "guessed" in done.out and "--sight" not in done.out

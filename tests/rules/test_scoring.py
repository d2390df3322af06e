from dixit_cards.rules.rulesets import CLASSIC, HARMONIES, ODYSSEY, PARTY, TEAM
from dixit_cards.rules.scoring import score_round


def score(rules, players, red=None, **votes):
    """Each player is a letter, the first tells, and a vote is the letters of the cards' owners."""
    return score_round(rules, players, players[0], votes, red).points


def test_everybody_finding_it_gives_the_storyteller_nothing():
    assert score(HARMONIES, "ABCD", B="A", C="A", D="A") == {"A": 0, "B": 2, "C": 2, "D": 2}


def test_bonus_counts_when_nobody_finds_the_card():
    assert score(HARMONIES, "ABCD", B="C", C="B", D="B") == {"A": 0, "B": 4, "C": 3, "D": 2}


def test_the_storyteller_gets_three_however_many_find_it():
    assert score(HARMONIES, "ABCDE", B="A", C="A", D="A", E="B") == {"A": 3, "B": 4, "C": 3, "D": 3, "E": 0}


def test_only_odyssey_caps_the_bonus():
    votes = {"B": "A", "C": "B", "D": "B", "E": "B", "F": "B"}
    assert [score(rules, "ABCDEF", **votes)["B"] for rules in (HARMONIES, CLASSIC, ODYSSEY)] == [7, 7, 6]


def test_from_seven_odyssey_rewards_a_single_vote_beyond_the_cap():
    points = score(ODYSSEY, "ABCDEFG", B="A", C="AB", D="BC", E="B", F="B", G="B")
    assert points == {"A": 3, "B": 3 + 1 + 3, "C": 3 + 1, "D": 0, "E": 0, "F": 0, "G": 0}


def test_a_single_vote_counts_also_when_everybody_finds_it():
    points = score(ODYSSEY, "ABCDEFG", B="A", C="AB", D="A", E="A", F="A", G="A")
    assert points == {"A": 0, "B": 2 + 1 + 1, "C": 2, "D": 3, "E": 3, "F": 3, "G": 3}


def test_party_scores_the_crowd_but_not_a_lone_vote_or_the_red_card():
    points = score(PARTY, "ABCDEF", red="C", A="A", B="A", C="A", D="C", E="C", F="F")
    assert points == {"A": 3, "B": 3, "C": 3, "D": 0, "E": 0, "F": 0}


def test_party_scores_five_at_most():
    assert set(score(PARTY, "ABCDEFG", red="B", **dict.fromkeys("ABCDEFG", "A")).values()) == {5}


def test_votes_on_the_partners_decoy_go_to_the_storytellers_pair():
    # The pairs are A+D, B+E and C+F.
    assert score(TEAM, "ABCDEF", B="A", F="D") == {"A": 4, "D": 4, "B": 3, "E": 3, "C": 0, "F": 0}


def test_a_pairs_bonus_is_capped():
    points = score(TEAM, "ABCDEFGHIJKL", B="G", C="G", D="G", E="G", F="G")
    assert (points["A"], points["G"], points["B"], points["H"]) == (3, 3, 2, 2)

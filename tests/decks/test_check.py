import random

import pytest

from dixit_cards.rules.odds import FIND_CHANCE
from tests.support.samples import picture_folder, write

# Players 3 to 12, under harmonies.
ROUNDS = {84: [14, 16, 11, 9, 7, 5, 4, 3, 2, 2], 168: [31, 37, 28, 23, 19, 16, 13, 11, 10, 9]}
CARDS_FOR_95 = [88, 72, 90, 108, 126, 144, 162, 180, 198, 204]


def findings(dixit, *arguments, status=0):
    document = dixit("check", *arguments, "--json", status=status).json
    assert document["ok"] == (status == 0)
    return {one["code"]: one["level"] for one in document["findings"]}


@pytest.mark.parametrize(("setup", "cards"), [("replace", 84), ("merge", 168)])
def test_the_table_matches_the_reference_values(dixit, setup, cards):
    dixit(setup, "odyssey", "harmonies", "--name", "deck")
    counts = dixit("check", "deck", "--json").json["counts"]
    assert [row["players"] for row in counts] == list(range(3, 13))
    assert [row["rounds"] for row in counts] == ROUNDS[cards]
    assert [row["cards_for_95"] for row in counts] == CARDS_FOR_95


def rounds_to_thirty(players, chance):
    """One game of the documented model under the harmonies rules, played vote by vote with none of the product."""
    scores, round_number = [0] * players, 0
    while max(scores) < 30:
        round_number += 1
        storyteller = round_number % players
        voters = [seat for seat in range(players) if seat != storyteller]
        finders = [voter for voter in voters if chance.random() < 0.48]
        for voter in voters:
            if voter not in finders:
                scores[chance.choice([other for other in voters if other != voter])] += 1
        if len(finders) in (0, len(voters)):
            for voter in voters:
                scores[voter] += 2
        else:
            for seat in (storyteller, *finders):
                scores[seat] += 3
    return round_number


@pytest.mark.parametrize(("boxes", "players"), [(1, 3), (1, 4), (1, 5), (1, 6), (2, 9), (2, 10), (2, 11), (2, 12)])
def test_the_chance_agrees_with_an_independent_simulation(dixit, boxes, players):
    write("decks/deck.yaml", "sets: [quest, mirrors]" if boxes == 2 else "sets: quest")
    verdict = dixit("check", "deck", "--players", players, "--json").json
    chance = random.Random(players)
    lengths = [rounds_to_thirty(players, chance) for _ in range(2500)]
    finished = sum(length <= verdict["rounds"] for length in lengths) / len(lengths)
    assert verdict["chance"] == pytest.approx(finished, abs=0.035)


def test_advice_names_the_cards_to_add_a_set_that_has_them_and_the_rules_that_reshuffle(dixit):
    dixit("declare", "few", "--cards", 10)
    dixit("declare", "plenty", "--cards", 30)
    text = " ".join(dixit("check", "harmonies", "--players", 6).out.split())
    assert "lasts 9 rounds and only 7% of such games reach 30 points. Add 24 cards: plenty in your" in text
    assert "--rules odyssey" in text


def test_small_sets_are_suggested_together(dixit):
    dixit("declare", "one", "--cards", 14)
    dixit("declare", "two", "--cards", 12)
    assert "one and two in your library would do together" in " ".join(
        dixit("check", "quest", "--players", 6).out.split()
    )


@pytest.mark.parametrize(("cards", "status"), [(35, 1), (36, 0)])
def test_the_deal_needs_six_each(dixit, cards, status):
    dixit("declare", "small", "--cards", cards)
    assert ("deal" in findings(dixit, "small", "--players", 6, status=status)) == bool(status)


def test_the_base_box_limits_the_players(dixit):
    dixit("merge", "dixit", "quest", "mirrors", "--name", "deck")
    assert findings(dixit, "deck", "--players", 6) == {}
    assert findings(dixit, "deck", "--players", 7) == {"older_pieces": "warning"}
    assert findings(dixit, "deck", "--players", 9, status=1) == {"pieces": "error"}


def test_a_base_of_ones_own_has_no_limit_of_pieces(dixit):
    dixit("declare", "mine", "--cards", 10)
    dixit("replace", "mine", "quest", "mirrors", "journey", "--name", "deck")
    assert findings(dixit, "deck", "--players", 12) == {}


@pytest.mark.parametrize("first", ["mine", "mirrors"])
def test_the_first_set_of_a_merge_is_not_said_to_supply_pieces(dixit, first):
    dixit("declare", "mine", "--cards", 84)
    assert dixit("merge", first, "quest", "--name", "deck").err == ""
    assert findings(dixit, "deck", "--players", 4) == {"no_base": "note"}
    assert dixit("show", "deck", "--json").json["base"] is None
    dixit("merge", first, "dixit", "--name", "boxed")
    write("decks/older.yaml", f"base: {first}\nsets: dixit")
    assert [dixit("show", name, "--json").json["base"] for name in ("boxed", "older")] == ["dixit", "dixit"]


def test_an_expansion_alone_is_playable_with_a_note_even_when_strict(dixit):
    assert findings(dixit, "harmonies", "--players", 4, "--strict") == {"no_base": "note"}


def test_strict_fails_on_a_warning(dixit):
    assert findings(dixit, "odyssey", "--players", 8, "--strict", status=1)["not_all_tell"] == "warning"


@pytest.mark.parametrize(
    ("rules", "players"), [("harmonies", 2), ("classic", 9), ("party", 5), ("team", 7), ("odyssey", 13)]
)
def test_a_count_outside_the_rule_set_is_refused(dixit, rules, players):
    assert findings(dixit, "odyssey", "--players", players, "--rules", rules, status=1) == {"players": "error"}


@pytest.mark.parametrize(
    ("rules", "players", "rounds"),
    [("classic", 4, 15), ("classic", 3, 13), ("odyssey", 12, None), ("party", 6, None), ("team", 8, None)],
)
def test_rounds_under_the_other_rule_sets(dixit, rules, players, rounds):
    assert dixit("check", "odyssey", "--players", players, "--rules", rules, "--json").json["rounds"] == rounds


def test_the_same_picture_in_two_sets_is_reported(dixit):
    dixit("import", picture_folder("one", 3))
    dixit("import", "one/2.jpg", "--name", "two")
    write("decks/both.yaml", "sets: [one, two, quest]")
    assert "one/002 = two/001" in dixit("check", "both", "--players", 4).out


def test_a_misspelt_rule_set_is_wrong_usage(dixit):
    assert 'Did you mean "odyssey"?' in dixit("check", "dixit", "--rules", "odysey", status=2).err


def test_rules_are_explained_from_their_data(dixit):
    assert "3 a round at most" in dixit("rules", "odyssey").out
    assert "somebody reaches 20" in dixit("rules", "classic", "--target", 20).out
    assert [row["hand"] for row in dixit("rules", "--json").json["rules"]] == [6, 6, 6, 5, 4]


def test_a_deck_of_a_fixed_size_is_told_to_raise_it(dixit):
    dixit("merge", "dixit", "quest", "--name", "deck", "--size", 60)
    assert "raise the size in its recipe to 108" in " ".join(dixit("check", "deck", "--players", 6).out.split())


@pytest.mark.parametrize(("cards", "warns"), [(65, True), (66, False)])
def test_as_many_rounds_as_players_let_everybody_tell(dixit, cards, warns):
    dixit("declare", "small", "--cards", cards)
    assert ("not_all_tell" in findings(dixit, "small", "--players", 6)) == warns


def test_advice_counts_only_the_cards_that_the_deck_does_not_use(dixit):
    dixit("declare", "mine", "--cards", 30)
    write("decks/deck.yaml", "sets: [{set: mine, include: 1-20}, {set: quest, include: 1-64}]")
    assert "Add 24 cards: one more box" in " ".join(dixit("check", "deck", "--players", 6).out.split())
    assert "Add 6 cards: the rest of mine" in " ".join(dixit("check", "deck", "--players", 5).out.split())


def test_a_pile_must_last_all_the_tells_of_a_party_game_that_does_not_reshuffle(dixit):
    party = ["odyssey", "--players", 6, "--rules", "party", "--no-reshuffle"]
    assert findings(dixit, *party) == {}
    assert findings(dixit, *party, "--tells", 2) == {"not_all_tell": "warning"}


def message(dixit, code, *arguments):
    found = dixit("check", *arguments, "--json", status=None).json["findings"]
    return next(one["message"] for one in found if one["code"] == code)


@pytest.mark.parametrize(
    ("code", "deck", "players"), [("pieces", "dixit", 9), ("older_pieces", "dixit", 7), ("no_base", "quest", 4)]
)
def test_too_few_pieces_names_the_kit_and_no_box_to_buy(dixit, code, deck, players):
    advice = message(dixit, code, deck, "--players", players)
    command = f"  dixit export {deck} --out kit --for kit --players {players}"
    assert advice.endswith(command) and "Odyssey" not in advice
    assert command in dixit("check", deck, "--players", players, status=None).out.splitlines()
    assert message(dixit, code, deck, "--players", players, "--rules", "odyssey").endswith("--rules odyssey")


def test_a_game_on_screens_needs_no_pieces(dixit):
    result = dixit("play", "dixit", "--bots", 9, "--json")
    assert result.json["ended_by"] and "pieces" not in result.err


@pytest.mark.parametrize(("cards", "players"), [(52, 4), (84, 6), (72, 12)])
def test_a_small_deck_is_told_the_highest_target_that_95_per_cent_of_games_reach(dixit, cards, players):
    dixit("declare", "small", "--cards", cards)
    table = ["small", "--players", players]
    target = dixit("check", *table, "--json").json["target_for_95"]
    chances = [dixit("check", *table, "--target", one, "--json").json["chance"] for one in (target, target + 1)]
    assert chances[0] >= 0.95 > chances[1]
    assert f"--target {target}." in message(dixit, "short_pile", *table)


@pytest.mark.parametrize(
    ("flags", "target"), [("4", 30), ("4 --reshuffle", 30), ("6 --rules party", None), ("2", None)]
)
def test_the_target_for_95_is_at_most_the_rules_own(dixit, flags, target):
    assert dixit("check", "dixit", "--players", *flags.split(), "--json", status=None).json["target_for_95"] == target


def test_how_chances_are_simulated_is_said_in_the_help_and_not_at_each_check(dixit):
    assert f"{FIND_CHANCE:.0%}" in dixit("check", "--help").out
    assert "simulated" not in dixit("check", "dixit", "--players", 4).out + dixit("check", "dixit").out


def test_the_table_of_every_count_names_the_kit_for_no_particular_count(dixit):
    assert "--for kit --players N\n" in dixit("check", "quest").out

"""What a newcomer types before reading anything."""

import re
import shutil

from tests.support.samples import picture_folder, snapshot


def test_a_number_of_players_is_a_number_of_people(dixit):
    game = dixit("play", "dixit", "--players", 6, "--json").json
    assert game["players"] == [f"Player {seat}" for seat in range(1, 7)]
    assert len(dixit("score", "--players", 4, "--json").json["players"]) == 4
    assert "not 2" in dixit("play", "dixit", "--players", 2, status=1).err


def test_the_demos_cards_are_found_by_name_until_the_user_has_that_name(dixit):
    dixit("import", picture_folder("scans", 30), "--name", "dreams", "--library", "dixit-demo/decks")
    shutil.rmtree("scans")
    played = dixit("play", "dreams", "--bots", 4, "--target", 3, "--json")
    assert played.json["winners"] and "the demo's library" in played.err
    assert len(dixit("stats", "dreams", "--json").json["cards"]) == 30

    assert dixit("export", "dreams", "--json").json["printed"] == len(dixit("show", "dreams", "--json").json["cards"])

    before = snapshot("dixit-demo")
    dixit("remove", "dreams", status=1)
    dixit("declare", "dreams", "--cards", 40)
    assert len(dixit("stats", "dreams", "--json").json["cards"]) == 40
    assert snapshot("dixit-demo") == before


def test_the_help_begins_with_the_main_job_and_answers_to_help(dixit):
    told = dixit("help").out
    assert told == dixit("--help").out
    listed = re.findall(r"^  ([a-z]+)  ", told, re.MULTILINE)
    assert listed[:5] == ["import", "merge", "check", "export", "play"]
    assert dixit("help", "check").out == dixit("check", "--help").out


def test_the_main_job_needs_no_flag_and_takes_everyday_words(dixit):
    dixit("import", picture_folder("mine", 6))
    assert dixit("mix", "dixit", "Dixit Quest", "--json").json["deck"] == "dixit-and-quest"
    assert "--force" in dixit("merge", "dixit", "quest", status=1).err
    assert dixit("replace", "dixit", "mine", "--json").json["deck"] == "mine-mix"
    assert dixit("print", "mine-mix", "--json").json["printed"] == 6

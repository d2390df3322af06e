import json
import shutil
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from dixit_cards.game.match import PendingGame
from dixit_cards.game.record import read_record
from dixit_cards.game.state import Tell
from dixit_cards.game.statistics import count_game
from dixit_cards.game.turns import awaited
from dixit_cards.library.store import Library
from dixit_cards.rules.rulesets import RULE_SETS, HouseRules
from dixit_cards.sharing.sharefile import open_deck
from tests.support.docs import ROOT, run_page
from tests.support.samples import difference, picture, picture_folder, write

FIGURES = ("dealt", "told", "given", "votes")


@pytest.fixture(autouse=True)
def prototype(dixit):
    dixit("import", picture_folder("prototype", 40, (40, 60)))


def play(deck="prototype", by_person=lambda player, round_number: player == "Ana", moves=999, seed=1, **how):
    """A game of Ana and bots. The moves for which `by_person` holds are recorded as a person's."""
    library = Library(Path("decks"))
    rules = RULE_SETS[how.get("rules", "harmonies")]
    pending = PendingGame(library, open_deck(library, deck), rules, HouseRules(), seed, how.get("log"))
    with closing(pending.begin_with(["Ana"], how.get("bots", 3))) as match:
        for _ in range(moves):
            if waiting := awaited(match.state):
                move = match.bot_move(waiting[0])
                if by_person(move.player, match.state.round_number):
                    move = replace(move, by_bot=False)
                    if isinstance(move, Tell):
                        move = replace(move, clue=f"[red]clue {match.state.round_number}")
                match.play(move)
    return match


def totals(result):
    return {figure: sum(card[figure] for card in result["cards"]) for figure in FIGURES}


def by_number(dixit, name, *flags):
    cards = dixit("stats", name, *flags, "--json").json["cards"]
    return {int(card["id"].rpartition("/")[2]): [card[figure] for figure in FIGURES] for card in cards}


def test_a_persons_moves_are_counted_and_the_bots_only_when_asked(dixit):
    # 40 cards last four players five rounds. Ana tells in the first and the last, and draws after four of them.
    match = play()
    people = dixit("stats", "prototype", "--json").json
    assert people["games"] == 1
    assert totals(people) == {"dealt": 10, "told": 2, "given": 3, "votes": 3}
    everybody = dixit("stats", "prototype", "--with-bots", "--json").json
    assert totals(everybody) == {"dealt": 40, "told": 5, "given": 15, "votes": 15}

    lines = [json.loads(line) for line in match.path.read_text().splitlines()[1:]]
    for kind, figure in [("tell", "told"), ("give", "given"), ("vote", "votes")]:
        own = Counter(line["cards"][0] for line in lines if line["move"] == kind and line["player"] == "Ana")
        assert {card["id"]: card[figure] for card in people["cards"] if card[figure]} == own
    assert {card["id"]: card["clues"] for card in people["cards"]}[lines[0]["cards"][0]] == ["[red]clue 1"]


def test_cards_that_were_held_longest_and_never_played_come_first(dixit):
    kept = play().state.hand("Ana")
    cards = dixit("stats", "prototype", "--json").json["cards"]
    assert {card["id"] for card in cards[:5]} == set(kept)
    waits = [card["passed_over"] for card in cards[:5]]
    assert waits == sorted(waits, reverse=True) and waits[0] > waits[-1]
    assert [card["dealt"] for card in cards] == [1] * 10 + [0] * 30
    out = dixit("stats", "prototype").out
    assert f"never played, the most often passed over first: {cards[0]['id']}" in out
    assert '"[red]clue 1"' in out
    assert "prove little" in out


def test_the_sheet_draws_the_cards_in_that_order_and_replaces_no_file_unasked(dixit):
    play()
    first = dixit("stats", "prototype", "--sheet", "sheet.png", "--json").json["cards"][0]["id"]
    with Image.open("sheet.png") as sheet:
        corner = sheet.convert("RGB").crop((12, 70, 212, 370))
    closest = min(range(1, 41), key=lambda number: difference(corner, picture(f"prototype/{number}", (40, 60))))
    assert f"prototype/{closest:03d}" == first
    dixit("stats", "prototype", "--sheet", "sheet.png")  # our own drawing is replaced


def test_when_a_seat_changes_hands_each_move_goes_by_who_made_it(dixit):
    play(by_person=lambda player, round_number: player == ("Ana" if round_number <= 2 else "Bot 1"))
    # Ana held 6 cards and drew 1. Her successor took over a hand of 6, drew 2, and was never the storyteller.
    assert totals(dixit("stats", "prototype", "--json").json) == {"dealt": 15, "told": 1, "given": 4, "votes": 4}


def test_an_unfinished_game_counts_as_far_as_it_got(dixit):
    play(moves=2)
    play(moves=0)
    result = dixit("stats", "prototype", "--json").json
    assert (result["games"], totals(result)) == (1, {"dealt": 6, "told": 1, "given": 0, "votes": 0})


def test_games_of_bots_alone_are_named_but_not_counted(dixit):
    assert "No saved game" in dixit("stats", "prototype").out
    dixit("play", "prototype", "--bots", 4)
    result = dixit("stats", "prototype", "--json")
    assert result.json["games"] == 0
    assert "--with-bots" in result.err
    assert dixit("stats", "prototype", "--with-bots", "--json").json["games"] == 1


@pytest.mark.parametrize("source", ["prototype", "out/manifest.yaml"])
def test_figures_follow_a_card_through_turns_crops_and_a_rename(dixit, source):
    dixit("rotate", "prototype", "1-30")
    dixit("crop", "prototype", "10-40", "--focus", "40,40", "--zoom", "1.5")
    dixit("export", "prototype", "--out", "out")
    play(source)
    before = by_number(dixit, "prototype", "--with-bots")
    assert all(dealt == 1 for dealt, *_ in before.values())
    dixit("rotate", "prototype", "all")
    dixit("rename", "prototype", "final")
    assert by_number(dixit, "final", "--with-bots") == before
    assert by_number(dixit, "out", "--with-bots") == before
    assert not any(card["redrawn"] for card in dixit("stats", "final", "--with-bots", "--json").json["cards"])


def test_other_art_under_an_old_name_starts_from_nothing(dixit):
    play()
    dixit("rename", "prototype", "final")
    dixit("import", picture_folder("other", 40, (40, 60)), "--name", "prototype")
    assert dixit("stats", "prototype", "--with-bots", "--json").json["games"] == 0


def test_a_redrawn_card_keeps_its_figures_and_is_named_and_a_new_one_has_none(dixit):
    play()
    before = by_number(dixit, "prototype", "--with-bots")
    picture("redrawn", (40, 60)).save("prototype/7.jpg")
    picture("new", (40, 60)).save("prototype/41.jpg")
    Path("prototype/8.jpg").unlink()
    dixit("import", "prototype", "--name", "prototype", "--sync")
    del before[8]
    assert by_number(dixit, "prototype", "--with-bots") == before | {41: [0, 0, 0, 0]}
    assert "earlier picture of prototype/007." in dixit("stats", "prototype", "--with-bots").out


def test_a_set_gets_the_figures_of_a_mixed_deck_and_cards_without_pictures_go_by_id(dixit):
    dixit("merge", "dixit", "prototype", "--name", "mixed")
    play("mixed")
    mixed = totals(dixit("stats", "mixed", "--json").json)
    own, box = (totals(dixit("stats", name, "--json").json) for name in ("prototype", "dixit"))
    assert own["dealt"] > 0 and box["dealt"] > 0
    assert {figure: own[figure] + box[figure] for figure in FIGURES} == mixed


def test_damaged_and_foreign_files_are_left_out_and_the_rest_counts(dixit):
    record = play().path
    header, *moves = record.read_text().splitlines(keepends=True)
    games = record.parent
    write(games / "empty.jsonl", "")
    write(games / "binary.jsonl", bytes(range(256)))
    write(games / "foreign.jsonl", '{"level": "info"}\n')
    write(games / "newer.jsonl", '{"format": "dixit-game/99"}\n')
    write(games / "illegal.jsonl", header + moves[1])
    write(games / "holed.jsonl", header + "???\n" + moves[0])
    write(games / "notes.txt", "bring crisps")
    write(games / f"._{record.name}", b"\0\5")
    (games / "folder.jsonl").mkdir()
    (games / "link.jsonl").symlink_to(record.name)
    result = dixit("stats", "prototype", "--json")
    assert (result.json["games"], totals(result.json)["told"]) == (1, 2)
    assert "Left out 6 files" in result.err
    assert "illegal.jsonl:2" in result.err


def test_named_records_count_instead_of_the_librarys(dixit):
    play()
    play(log=Path("elsewhere/one.jsonl"), moves=2)
    result = dixit("stats", "prototype", "elsewhere", "elsewhere/one.jsonl", "--json").json
    assert (result["games"], totals(result)["told"]) == (1, 1)
    assert "no such record" in dixit("stats", "prototype", "gone.jsonl", status=1).err


def test_records_of_the_first_release_count(dixit):
    shutil.copytree(ROOT / "tests" / "stored" / "1", "stored")
    (record, *_), (manifest, *_) = sorted(Path("stored").rglob("*.jsonl")), Path("stored").rglob("manifest.yaml")
    result = dixit("stats", manifest, record, "--with-bots", "--json").json
    assert result["games"] == 1
    assert totals(result)["told"] == record.read_text().count('"move": "tell"')


@settings(max_examples=12)
@given(st.sampled_from(["odyssey", "party", "team"]), st.integers(0, 999), st.integers(1, 200))
def test_under_any_rules_each_dealt_card_was_played_or_is_still_held(rules, seed, moves):
    record = read_record(play(rules=rules, bots=5, seed=seed, moves=moves).path)
    held = {card for player in record.state.players for card in record.state.hand(player)}
    figures = count_game(record, with_bots=True)
    assert held <= figures.keys()
    assert all(own.dealt == own.played + (1 if card in held else 0) for card, own in figures.items())


def test_the_page_on_playtests_runs(dixit):
    play()
    play(log=Path("friday.jsonl"))
    run_page(dixit, "playtests.md")


def test_a_copy_of_a_record_counts_once_even_if_it_stops_earlier(dixit):
    play()
    once = by_number(dixit, "prototype")
    (record,) = Path("decks/games").glob("*.jsonl")
    shutil.copy(record, "decks/games/copy.jsonl")
    write("decks/games/0 earlier.jsonl", b"".join(record.read_bytes().splitlines(keepends=True)[:9]))
    assert by_number(dixit, "prototype") == once
    assert dixit("stats", "prototype", "--json").json["games"] == 1

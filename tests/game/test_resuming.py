import json
import os
import shutil
from pathlib import Path

import pytest
from PIL import Image

from dixit_cards.game.match import next_game, resume
from dixit_cards.game.record import read_record
from dixit_cards.game.saved import unfinished_games
from dixit_cards.game.state import Handover, Move
from dixit_cards.library.store import Library
from dixit_cards.pictures.rendering import card_image
from dixit_cards.rules.refusals import Refusal
from dixit_cards.sharing.sharefile import open_deck
from dixit_cards.storage import locks
from dixit_cards.storage.cache import cache_folder
from tests.support.samples import difference, picture, picture_folder, write

STORED = Path(__file__).parents[1] / "stored"
LIBRARY = Library(Path("decks"))
ANA = ["--players", "Ana", "--bots", 3, "--seed", 1]
LOGGED = [*ANA, "--log", "game.jsonl"]
ANY_MOVE = "1\n2\n"  # one of the two is always a legal answer


def resumed(deck=None, record="game.jsonl"):
    match = resume(Path(record), LIBRARY, open_deck(LIBRARY, deck) if deck else None)
    match.close()
    return match


def shows(match, card_id, image):
    return difference(card_image(match.cards[card_id]), image) < 6


@pytest.fixture
def photos(dixit):
    """A set `t` whose files carry a camera's metadata, which an import takes out."""
    Path("t").mkdir()
    exif = Image.Exif()
    exif[0x010F] = "A camera maker"
    for number in range(1, 25):
        picture(f"t/{number}").save(f"t/{number}.jpg", exif=exif, quality=90)
    dixit("import", "t")


def test_pictures_are_found_after_a_rename_though_other_art_took_the_name(dixit, photos):
    dixit("play", "t", *LOGGED)
    dixit("rename", "t", "u")
    dixit("import", picture_folder("other", 24), "--name", "t")
    for deck in ([], ["u"], ["t"]):
        assert "Warning" not in dixit("play", *deck, "--resume", "game.jsonl").err
        assert shows(resumed(*deck), "t/005", picture("t/5"))


def test_other_art_under_the_same_id_is_not_shown(dixit, photos):
    dixit("play", "t", *LOGGED)
    shutil.rmtree("decks/sets/t")
    dixit("import", picture_folder("other", 24), "--name", "t")
    assert "missing or changed: 24 cards" in dixit("play", "t", "--resume", "game.jsonl").err
    assert not any(card.picture for card in resumed("t").cards.values())


@pytest.mark.parametrize(("target", "deck"), [("print", "out"), ("share", "out/t.zip")])
def test_a_game_from_the_library_goes_on_with_an_export(dixit, photos, target, deck):
    dixit("play", "t", *LOGGED)
    dixit("export", "t", "--out", "out", "--for", target)
    shutil.rmtree("decks/sets")
    assert "Warning" not in dixit("play", deck, "--resume", "game.jsonl").err
    assert shows(resumed(deck), "t/005", picture("t/5"))


@pytest.mark.parametrize("names_originals", [True, False])
def test_a_game_from_an_export_goes_on_with_the_renamed_set(dixit, photos, names_originals):
    dixit("export", "t", "--out", "out")
    dixit("play", "out", *LOGGED)
    if not names_originals:  # as in the first version
        write("game.jsonl", Path("game.jsonl").read_text().replace('"original"', '"unknown"'))
    shutil.rmtree("out")
    dixit("rename", "t", "u")
    assert "Warning" not in dixit("play", "--resume", "game.jsonl").err
    assert shows(resumed(), "t/005", picture("t/5"))


def test_a_card_that_was_turned_meanwhile_is_shown_with_a_warning(dixit, photos):
    dixit("play", "t", *LOGGED)
    dixit("rotate", "t", 5, "--by", 180)
    assert "1 card is shown from another picture file" in dixit("play", "--resume", "game.jsonl").err
    assert shows(resumed(), "t/005", picture("t/5").rotate(180))


def test_a_record_keeps_the_crops_of_the_deal(dixit, photos):
    dixit("crop", "t", 5, "--focus", "0,0", "--zoom", 2)
    dixit("play", "t", *LOGGED)
    dixit("crop", "t", 5, "--reset")
    dixit("rename", "t", "u")
    assert shows(resumed("u"), "t/005", picture("t/5").crop((0, 0, 100, 150)))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-8-sig", "cp1252"])
def test_a_record_that_an_editor_saved_again_opens_and_goes_on(dixit, encoding):
    dixit("play", "dixit", *LOGGED, typed="1 rêve\n")
    before = dixit("replay", "game.jsonl", "--json").json
    edited = Path("game.jsonl").read_text().replace("\\u00ea", "ê").replace("\n", "\r\n")
    write("game.jsonl", edited.encode(encoding))
    assert dixit("replay", "game.jsonl", "--json").json == before
    end = dixit("play", "--resume", "game.jsonl", "--json", typed=ANY_MOVE * 200).json
    assert end == dixit("replay", "game.jsonl", "--json").json
    assert end["ended_by"] and end["rounds"][0]["clue"] == "rêve"


def test_zeros_left_by_a_power_cut_cost_only_the_last_move(dixit):
    dixit("play", "dixit", *LOGGED, typed="1 x\n")
    write("game.jsonl", Path("game.jsonl").read_bytes() + bytes(100))
    result = dixit("play", "--resume", "game.jsonl", "--json")
    assert "cut off" in result.err and len(result.json["rounds"]) == 1


def test_a_first_version_record_goes_on_and_then_says_who_moved(dixit):
    shutil.copytree(STORED / "1", ".", dirs_exist_ok=True)
    Path("phones.jsonl.seats").unlink()
    untouched = Path("phones.jsonl").read_bytes()
    dixit("play", "--resume", "phones.jsonl")
    assert Path("phones.jsonl").read_bytes() == untouched
    end = dixit("play", "--resume", "phones.jsonl", "--json", typed="1\n2\n3\n1 2\n" * 100).json
    assert end["ended_by"] and end == dixit("replay", "phones.jsonl", "--json").json
    assert {(move.player, move.by_bot) for move in read_record(Path("phones.jsonl")).moves} == {
        ("Ana", False),
        ("Bot 1", True),
        ("Bot 2", True),
    }


def test_the_frozen_examples_of_the_second_version_open_whole(dixit):
    shutil.copytree(STORED / "2" / "games", ".", dirs_exist_ok=True)
    game = dixit("replay", "team.jsonl", "--json").json
    assert (len(game["rounds"]), game["ended_by"], game["scores"]["Ana"]) == (12, "storytellers", 22)
    match = resumed(record="team.jsonl")
    crop = match.cards["mine/001"].crop
    assert (crop.focus_x, crop.focus_y, crop.zoom) == (25, 75, 2) and match.cards["mine/001"].picture
    moves = read_record(Path("team.jsonl")).moves
    assert {move.player for move in moves if move.by_bot} == set(game["players"]) - {"Ana"}
    sheet = dixit("score", "party.yaml", "--json").json
    assert (len(sheet["rounds"]), sheet["ended_by"], sheet["scores"]["A"]) == (6, None, 18)


def test_a_person_who_takes_a_bots_seat_keeps_its_hand_and_score_under_their_own_name(dixit):
    dixit("play", "dixit", *LOGGED, typed="1 x\n")
    match = resume(Path("game.jsonl"), LIBRARY)
    before = match.view("Bot 2")
    with pytest.raises(Refusal):
        match.play(Handover("Bot 2", "ANA"))
    match.play(Handover("Bot 2", "Zoë"))
    match.close()
    after = resumed()
    assert (after.view("Zoë").hand, after.state.scores["Zoë"]) == (before.hand, before.scores["Bot 2"])
    assert after.people == ["Ana", "Zoë"]
    dixit("play", "--resume", "game.jsonl", typed=ANY_MOVE * 200)
    moves = [move for move in read_record(Path("game.jsonl")).moves if isinstance(move, Move)]
    assert [move.by_bot for move in moves if move.player == "Bot 2"] == [True] * 3
    assert {move.by_bot for move in moves if move.player == "Zoë"} == {False}


def test_the_next_game_has_the_same_rules_a_new_deal_and_the_next_record(dixit):
    dixit("play", "dixit", *LOGGED, "--target", 9)
    first = last = resumed()
    for name in ("game-2.jsonl", "game-3.jsonl"):
        last = next_game(last, LIBRARY).begin_with(["Ana"], 3)
        last.close()
        assert last.path == Path(name) and last.state.rules.target == 9 and last.state.dealt != first.state.dealt


@pytest.mark.parametrize("form", [["--resume", "FILE"], ["FILE", "--resume"], ["--resume=FILE"], ["--resume"]])
def test_play_and_score_take_every_way_of_writing_resume(dixit, form):
    dixit("play", "dixit", *ANA, typed="1 played\n")
    dixit("score", "--players", "Ana,Ben,Cy", typed="scored\nAna\nBen\n")
    for command, suffix, clue in (("play", "jsonl", "played"), ("score", "yaml", "scored")):
        (path,) = LIBRARY.games_folder.glob(f"*.{suffix}")
        arguments = [word.replace("FILE", str(path)) for word in form]
        assert dixit(command, *arguments, "--json").json["rounds"][0]["clue"] == clue


def test_a_bare_resume_takes_the_later_of_the_users_game_and_the_demos(dixit):
    demo = ["--library", "dixit-demo/decks"]
    dixit(*demo, "play", "dixit", "--players", "Demo", "--bots", 3)
    assert dixit("play", "--resume", "--json").json["players"][0] == "Demo"
    dixit("play", "dixit", *ANA)
    (own,), (demos,) = (folder.glob("*.jsonl") for folder in (Path("decks/games"), Path("dixit-demo/decks/games")))
    for earlier, later, player in ((demos, own, "Ana"), (own, demos, "Demo")):
        for seconds, record in enumerate((earlier, later), 1_700_000_000):
            os.utime(record, (seconds, seconds))
        assert dixit("play", "--resume", "--json").json["players"][0] == player
    assert dixit("--library", "decks", "play", "--resume", "--json").json["players"][0] == "Ana"


def test_bots_avoid_the_clues_that_a_stored_record_has_heard(dixit):
    shutil.copy(STORED / "3" / "games" / "heard.jsonl", ".")
    heard = json.loads(Path("heard.jsonl").read_text().splitlines()[0])["heard"]
    game = dixit("play", "--resume", "heard.jsonl", "--json").json
    assert read_record(Path("heard.jsonl")).header.heard == tuple(heard) != ()
    assert game["ended_by"] and {one["clue"] for one in game["rounds"]}.isdisjoint(heard)


def test_each_command_sends_the_others_file_to_it(dixit):
    dixit("play", "dixit", *LOGGED)
    dixit("score", "--players", "Ana,Ben,Cy", "--out", "game.yaml")
    assert "dixit score --resume game.yaml" in dixit("play", "game.yaml", "--resume", status=2).err
    assert "dixit play --resume game.jsonl" in dixit("score", "--resume", "game.jsonl", status=2).err
    assert "no unfinished game" in dixit("play", "--resume", status=1).err


def test_unfinished_games_are_listed_latest_first_whatever_their_format(dixit):
    games = LIBRARY.games_folder
    dixit("play", "dixit", "--bots", 4, "--log", games / "over.jsonl")
    dixit("play", "quest", *ANA, "--log", games / "begun.jsonl", typed='1 ", "ends": "points"}\n')
    dixit("score", "--players", "A,B,C", "--out", games / "table.yaml")
    for name in ("phones.jsonl", "party.jsonl"):
        shutil.copy(STORED / "1" / name, games)
    write(games / "over-utf16.jsonl", (games / "over.jsonl").read_text().encode("utf-16"))
    write(games / "damaged.jsonl", b"\xff\x00 noise")
    for seconds, name in enumerate(("phones.jsonl", "table.yaml", "begun.jsonl"), 1_700_000_000):
        os.utime(games / name, (seconds, seconds))
    listed = unfinished_games(games)
    assert [(game.path.name, game.command, game.deck, game.round_number) for game in listed] == [
        ("begun.jsonl", "play", "quest", 2),
        ("table.yaml", "score", None, 1),
        ("phones.jsonl", "play", "mixed", 1),
    ]
    assert unfinished_games(games) == listed  # now from the cache
    assert "begun.jsonl" in dixit("play", "--resume").err
    entries = list(cache_folder().rglob("games/*"))
    assert entries
    for entry in entries:
        write(entry, json.dumps({"summaries": [1]}))
    assert unfinished_games(games) == listed
    write(games / "table.yaml", "target: 1\nplayers: [A, B, C]\nrounds:\n- votes: {B: A, C: A}\n")
    assert [game.path.name for game in unfinished_games(games)] == ["begun.jsonl", "phones.jsonl"]


def test_a_file_is_claimed_by_one_at_a_time():
    claim = locks.claim
    with claim(Path("game.jsonl")), claim(Path("other.jsonl")):  # noqa: SIM117 - the first must be held already
        with pytest.raises(locks.InUseError), claim(Path("game.jsonl").absolute()):
            pass
    with claim(Path("game.jsonl")):
        pass

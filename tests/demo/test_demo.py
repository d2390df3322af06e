from pathlib import Path

from dixit_cards.decks.manifest import read_manifest
from tests.support.bots import bot_shares
from tests.support.samples import snapshot, write


def test_the_demo_does_the_main_job_twice_in_its_own_folder_with_a_deck_that_bots_play_well(dixit, monkeypatch):
    monkeypatch.setenv("DIXIT_LIBRARY", str(Path("elsewhere").absolute()))
    told = dixit("demo", "--width", 100).out
    first = snapshot("dixit-demo")
    notes = write("dixit-demo/notes.txt", "mine")
    report = dixit("demo", "--width", 100, "--json").json
    assert snapshot("dixit-demo") == {**first, notes.name: b"mine"}
    assert [path.name for path in Path().iterdir()] == ["dixit-demo"]
    assert all(f"$ dixit {command} " in told for command in ("import", "merge", "check", "export", "play"))
    assert dixit("--library", report["library"], "dupes", "--json").json == {"cards": 168, "pairs": []}

    cards = read_manifest(Path(report["manifest"])).cards
    assert len({card.tags for card in cards}) == 168 and min(len(card.tags) for card in cards) >= 3
    first_card = next(card for card in cards if card.id == "reverie/001")
    assert {"whale", "town"} <= set(first_card.tags)
    finds, scores = bot_shares({card.id: card for card in cards}, games=30)
    assert 0.4 <= finds <= 0.55 and scores >= 0.5


def test_the_demo_keeps_out_of_a_folder_that_is_not_its_own(dixit):
    write("work/decks/sets/reverie/set.yaml", "mine")
    assert "not by the demo" in dixit("demo", "--out", "work", status=1).err
    assert list(snapshot("work")) == ["decks/sets/reverie/set.yaml"]

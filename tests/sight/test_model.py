"""The model itself, and the cache of what it has seen."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from dixit_cards.cards import Card, Crop, CropKind, Picture
from dixit_cards.sight.meaning import VECTORS_PATH
from dixit_cards.sight.model import Settings, read_settings, settings_path
from dixit_cards.sight.network import TextEncoder, unit
from dixit_cards.sight.words import phrases
from dixit_cards.storage.cache import cache_folder
from tests.support.docs import ROOT
from tests.support.kills import killed_at
from tests.support.samples import picture, picture_folder

looking = pytest.importorskip("dixit_cards.sight.vectors")

STORED = ROOT / "tests" / "stored" / "2" / "sight"


def card_of(name, size=(400, 600)):
    picture(name, size).save(f"{name}.png")
    return Card(name, Picture(Path(f"{name}.png")))


def look_counting(cards, model):
    """The vectors, and how many cards were new."""
    totals = [0]
    return looking.look_at(cards, model, lambda done, total: totals.append(total)), totals[-1]


def test_vectors_agree_with_those_of_transformers(model):
    # What transformers 5.27 makes of these pictures and texts, in thousandths. `scripts/bench sight` compares live.
    rows = map(json.loads, Path(__file__).with_name("transformers.jsonl").read_text().splitlines())
    text_encoder = TextEncoder(model)
    expected, pictures, texts = {}, [], {}
    for row in rows:
        expected[row.get("picture") or row["text"]] = unit(np.array(row["vector"]))
        if "picture" in row:
            pictures.append(card_of(row["picture"]))
        else:
            texts[row["text"]] = text_encoder.encode(row["text"])
    ours = looking.look_at(pictures, model) | texts
    assert ours.keys() == expected.keys()
    assert min(ours[name] @ expected[name] for name in expected) > 0.995
    assert ours["one"] @ expected["two"] < 0.99


def test_the_shipped_vectors_belong_to_the_repertoire(model):
    encoder, vectors = TextEncoder(model), np.load(VECTORS_PATH)
    assert len(vectors) == len(set(phrases())) > 300
    for phrase, vector in list(zip(phrases(), vectors, strict=True))[::25]:
        assert encoder.encode(phrase) @ vector > 0.999, f"{phrase}: run scripts/encode_repertoire.py"


def test_a_card_is_looked_at_again_only_when_what_it_shows_has_changed(model):
    card, retouched = card_of("kept"), card_of("retouched")
    first, new = look_counting([card, retouched], model)
    assert new == 2
    copy = Card("copy", Picture(Path(shutil.copy("kept.png", "copy.png"))))
    second, new = look_counting([copy], model)
    assert new == 0 and (second["copy"] == first["kept"]).all()

    picture("other art", (400, 600)).save("retouched.png")
    cropped = replace(card, crop=Crop(CropKind.FOCUS, 20, 20, zoom=3))
    third, new = look_counting([cropped, retouched], model)
    assert new == 2
    assert third["kept"] @ first["kept"] < 0.99 and third["retouched"] @ first["retouched"] < 0.99


def test_a_damaged_cache_is_made_again(model):
    cards = [card_of(name) for name in ("cut", "zeroed", "emptied")]
    before = set((cache_folder() / "sight").glob("*"))
    first = looking.look_at(cards, model)
    cut, zeroed, emptied = set((cache_folder() / "sight").glob("*")) - before
    cut.write_bytes(cut.read_bytes()[:-8])
    zeroed.write_bytes(zeroed.read_bytes()[:-2000] + bytes(2000))
    emptied.write_bytes(b"")
    second, new = look_counting(cards, model)
    assert new == 3
    assert all((first[card.id] == second[card.id]).all() for card in cards)


def test_a_kill_keeps_the_cards_that_were_done(model, dixit):
    dixit("import", picture_folder("killed", 12, (40, 60)))
    assert killed_at(8, "find", "killed", "circles")
    cards = [Card(path.name, Picture(path)) for path in Path("decks/sets/killed").glob("*.jpg")]
    vectors, new = look_counting(cards, model)
    assert len(vectors) == 12
    assert 0 < new < 12


def test_the_stored_files_of_version_1_open():
    settings_path().parent.mkdir(parents=True)
    shutil.copy(STORED / "sight.yaml", settings_path())
    assert read_settings() == Settings(bots_see=True, model_folder=settings_path().parent / "models" / "siglip2")

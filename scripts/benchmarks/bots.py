"""How well the bots play."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.material import demo_folder
from benchmarks.measuring import Figure
from dixit_cards.decks.manifest import read_manifest
from tests.support.bots import bot_shares


def run(work: Path) -> Iterator[Figure]:
    cards = read_manifest(demo_folder(work) / "out" / "manifest.yaml").cards
    finds, scores = bot_shares({card.id: card for card in cards}, 200)
    yield Figure("five bots, demo deck: a voter finds the card", finds, least=0.5, detail="chance is 0.25")
    yield Figure("five bots, demo deck: the storyteller scores", scores, least=0.5)
    finds, scores = bot_shares({card.id: replace(card, tags=()) for card in cards}, 200)
    yield Figure("without its tags: a voter finds the card", finds)
    yield Figure("without its tags: the storyteller scores", scores)

"""How well bots follow clues that they did not write, and how they play each other.

To measure with other pictures and clues, given as a table with the columns `file` and `clue`:

    PYTHONPATH=.:scripts .venv/bin/python -m benchmarks.bots PICTURES CLUES.tsv
"""

import csv
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.material import demo_folder
from benchmarks.measuring import DIXIT, Figure, run_once
from benchmarks.sight import model_with_own_cache, skipped
from dixit_cards.cards import Card
from dixit_cards.decks.resolver import resolve
from dixit_cards.errors import DixitError
from dixit_cards.game.bots.perception import Perception
from dixit_cards.game.bots.sight import SightPerception
from dixit_cards.game.bots.words import BY_WORDS
from dixit_cards.library.store import Library
from dixit_cards.sight.meaning import open_meanings
from tests.support.bots import Clue, bot_shares, clue_shares, demo_clues

_DEALS_PER_CLUE = 10
_GAMES = 50
_LEAST_VOTES = {"en": 0.5, "fr": 0.35, "nl": 0.35}
_LEAST_SCORING = 0.5


def _by_id(cards: Sequence[Card]) -> dict[str, Card]:
    return {card.id: card for card in cards}


def _rows(what: str, shares: tuple[float, float], least_votes: float | None = None) -> Iterator[Figure]:
    votes, scoring = shares
    yield Figure(f"{what}: votes for the card", votes, least=least_votes, detail="chance is 0.25")
    yield Figure(f"{what}: the storyteller scores", scoring, least=_LEAST_SCORING if least_votes else None)


def _free_clues(cards: Sequence[Card], language: str, perception: Perception) -> tuple[float, float]:
    return clue_shares(_by_id(cards), demo_clues(language), _DEALS_PER_CLUE, perception)


def run(work: Path) -> Iterator[Figure]:
    tagged = resolve(Library(demo_folder(work) / "decks"), "reverie").cards
    untagged = [replace(card, tags=()) for card in tagged]
    yield from _rows("by words, free clues, en", _free_clues(untagged, "en", BY_WORDS))
    yield from _rows("by words, free clues, en, tagged", _free_clues(tagged, "en", BY_WORDS))
    yield from _rows("by words, bots alone, tagged", bot_shares(_by_id(tagged), _GAMES), least_votes=0.5)
    try:
        with model_with_own_cache(work) as model:
            sight = SightPerception(open_meanings(untagged, model))
            sight_and_tags = SightPerception(open_meanings(tagged, model))
    except DixitError as error:
        yield skipped("with sight", error)
        return
    for language, least in _LEAST_VOTES.items():
        yield from _rows(f"sight, free clues, {language}", _free_clues(untagged, language, sight), least)
    yield from _rows("sight, free clues, en, tagged", _free_clues(tagged, "en", sight_and_tags))
    yield from _rows("sight, bots alone", bot_shares(_by_id(untagged), _GAMES, sight))
    yield from _rows("sight, bots alone, tagged", bot_shares(_by_id(tagged), _GAMES, sight_and_tags))


def other_clues(pictures: Path, table: Path, work: Path) -> Iterator[Figure]:
    run_once([*DIXIT, "--library", work / "decks", "import", pictures.absolute(), "--name", "other"], work)
    cards = resolve(Library(work / "decks"), "other").cards
    ids = {card.source: card.id for card in cards}
    rows = csv.DictReader(table.read_text("utf-8").splitlines(), delimiter="\t")
    clues = [Clue(ids[row["file"]], row["clue"]) for row in rows]
    with model_with_own_cache(work) as model:
        sight = SightPerception(open_meanings(cards, model))
    yield from _rows("by words", clue_shares(_by_id(cards), clues, _DEALS_PER_CLUE))
    yield from _rows("sight", clue_shares(_by_id(cards), clues, _DEALS_PER_CLUE, sight))


if __name__ == "__main__":
    pictures_folder, clues_table = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        for figure in other_clues(pictures_folder, clues_table, Path(folder)):
            print(f"{figure.what:<40} {figure.value:.2f}")

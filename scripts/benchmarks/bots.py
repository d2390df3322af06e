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
from dixit_cards.decks.deck import Deck
from dixit_cards.decks.resolver import resolve
from dixit_cards.errors import DixitError
from dixit_cards.game.bots.perception import Perception
from dixit_cards.game.bots.sight import SightPerception
from dixit_cards.game.bots.words import BY_WORDS, WordPerception
from dixit_cards.library.store import Library
from dixit_cards.sight.meaning import open_meanings
from dixit_cards.tables.sight import translations_of
from tests.support.bots import Clue, bot_shares, clue_shares, demo_clues, heard_in_fifth_game, misplaced

_DEALS_PER_CLUE = 10
_GAMES = 50
_CHANCE = 0.25
_LEAST_VOTES = {"en": 0.5, "fr": 0.35, "nl": 0.35}
_LEAST_SCORING = 0.5
_MOST_FOR_CONTROL = 0.3  # chance, and three standard errors
_AS_PEOPLE = (0.4, 0.55)  # people find the card in 40 to 51% of their votes
_MOST_HEARD = 0.2


def _by_id(deck: Deck) -> dict[str, Card]:
    return {card.id: card for card in deck.cards}


def _rows(what: str, shares: tuple[float, float], least: float | None, most: float | None = None) -> Iterator[Figure]:
    votes, scoring = shares
    yield Figure(f"{what}: votes for the card", votes, least=least, most=most, detail=f"chance is {_CHANCE}")
    yield Figure(f"{what}: the storyteller scores", scoring, least=_LEAST_SCORING if least else None)


def _told(
    what: str, deck: Deck, clues: Sequence[Clue], perception: Perception, least: float | None = None
) -> Iterator[Figure]:
    """With the control, which shows up a bot that wins by voting against the likely decoys."""
    yield from _rows(what, clue_shares(_by_id(deck), clues, _DEALS_PER_CLUE, perception), least)
    control, _ = clue_shares(_by_id(deck), misplaced(clues), _DEALS_PER_CLUE, perception)
    yield Figure(f"{what}: votes, with another card's clue", control, most=_MOST_FOR_CONTROL)


def _alone(what: str, library: Library, deck: Deck, perception: Perception) -> Iterator[Figure]:
    yield from _rows(what, bot_shares(_by_id(deck), _GAMES, perception), *_AS_PEOPLE)
    heard = heard_in_fifth_game(library, deck, perception)
    yield Figure(f"{what}: clues heard before, fifth game", heard, most=_MOST_HEARD)


def run(work: Path) -> Iterator[Figure]:
    tagged = resolve(Library(demo_folder(work) / "decks"), "reverie")
    untagged = replace(tagged, cards=tuple(replace(card, tags=()) for card in tagged.cards))
    library = Library(work / "bots")
    by_words = WordPerception(translations=translations_of)
    yield from _told("by words, en", untagged, demo_clues("en"), by_words)
    yield from _told("by words, en, tagged", tagged, demo_clues("en"), by_words)
    yield from _alone("by words, bots alone", library, untagged, BY_WORDS)
    yield from _alone("by words, bots alone, tagged", library, tagged, BY_WORDS)
    try:
        with model_with_own_cache(work) as model:
            sight = SightPerception(open_meanings(untagged.cards, model))
            sight_and_tags = SightPerception(open_meanings(tagged.cards, model))
    except DixitError as error:
        yield skipped("with sight", error)
        return
    for language, least in _LEAST_VOTES.items():
        yield from _told(f"sight, {language}", untagged, demo_clues(language), sight, least)
    yield from _told("sight, en, tagged", tagged, demo_clues("en"), sight_and_tags)
    yield from _alone("sight, bots alone", library, untagged, sight)
    yield from _alone("sight, bots alone, tagged", library, tagged, sight_and_tags)


def other_clues(pictures: Path, table: Path, work: Path) -> Iterator[Figure]:
    run_once([*DIXIT, "--library", work / "decks", "import", pictures.absolute(), "--name", "other"], work)
    library = Library(work / "decks")
    deck = resolve(library, "other")
    ids = {card.source: card.id for card in deck.cards}
    rows = csv.DictReader(table.read_text("utf-8").splitlines(), delimiter="\t")
    clues = [Clue(ids[row["file"]], row["clue"]) for row in rows]
    with model_with_own_cache(work) as model:
        sight = SightPerception(open_meanings(deck.cards, model))
    yield from _told("by words", deck, clues, BY_WORDS)
    yield from _alone("by words, bots alone", library, deck, BY_WORDS)
    yield from _told("sight", deck, clues, sight, _CHANCE)
    yield from _alone("sight, bots alone", library, deck, sight)


if __name__ == "__main__":
    pictures_folder, clues_table = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        for figure in other_clues(pictures_folder, clues_table, Path(folder)):
            print(f"{figure.what:<52} {figure.value:.2f}")

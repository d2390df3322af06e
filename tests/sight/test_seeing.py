"""Bots with sight."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from dixit_cards.decks.deck import Deck
from dixit_cards.decks.resolver import resolve
from dixit_cards.game.bots.perception import Luck
from dixit_cards.game.bots.sight import SightPerception
from dixit_cards.library.store import Library
from dixit_cards.rules.rulesets import RULE_SETS
from dixit_cards.sight.meaning import open_meanings
from dixit_cards.sight.words import phrases
from tests.support.bots import Clue, bot_game, bot_shares, clue_shares, demo_clues, heard_in_fifth_game, misplaced


@pytest.fixture
def seeing(dixit, model, reverie):
    """The cards by id, and the perception of them."""
    dixit("tag", "reverie", 11, "--add", "Grandma")
    cards = resolve(Library(Path("decks")), "reverie").cards
    return {card.id: card for card in cards}, SightPerception(open_meanings(cards, model))


def test_bots_follow_a_persons_free_clue_but_not_all_of_them(seeing):
    cards, sight = seeing
    for language, least in [("en", 0.5), ("fr", 0.35), ("nl", 0.35)]:
        clues = [clue for clue in demo_clues(language) if clue.card_id in cards]
        finds, scores = clue_shares(cards, clues, 4, sight)
        assert finds >= least and scores >= 0.5, language
        assert clue_shares(cards, misplaced(clues), 2, sight)[0] < 0.3, language
    assert clue_shares(cards, [Clue("reverie/011", "with Grandma")], 20, sight)[0] > 0.7


def test_each_bot_has_a_taste_of_its_own_that_it_keeps(seeing):
    cards, sight = seeing

    def fits(luck):
        return tuple(sight.fits("far away", list(cards.values()), luck))

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(fits, [Luck(1, number, "vote") for number in range(8)]))) == 1
    assert len({fits(Luck(bot, 1, "vote")) for bot in range(4)}) == 4


def test_bots_tell_from_the_repertoire_so_that_some_find_the_card_and_never_repeat_a_clue(seeing):
    cards, sight = seeing
    clues = [reveal.clue for reveal in bot_game(cards, 1, sight, RULE_SETS["odyssey"], "ABCD")]
    assert len(clues) == len(set(clues)) > 10
    assert set(clues) <= set(phrases())
    finds, scores = bot_shares(cards, 60, sight)
    assert 0.4 <= finds <= 0.55 and scores > 0.5
    assert heard_in_fifth_game(Library(Path("decks")), Deck("reverie", tuple(cards.values())), sight) < 0.2

    luck, (last, *used) = Luck(1, 1, "tell"), phrases()
    assert sight.clue_without_card(luck, [clue.upper() for clue in used]) == last
    assert sight.story(list(cards.values())[:6], cards.values(), luck, phrases()).clue in phrases()


def test_sight_becomes_the_default_only_in_games_with_a_person(dixit, model, reverie):
    def told_to_ana(*flags):
        return dixit("play", "reverie", "--players", "Ana", "--bots", 3, "--seed", 1, *flags, typed="1\nxqzzy\n").out

    def game_of_bots(*flags):
        return dixit("play", "reverie", "--bots", 4, "--seed", 1, "--json", *flags).json

    before, by_words = told_to_ana(), game_of_bots()
    assert "guessed" in before and before.count("--sight") == 1
    assert game_of_bots("--sight") != by_words
    assert "guessed" not in told_to_ana()
    assert "guessed" in told_to_ana("--no-sight")
    assert game_of_bots() == by_words


def test_a_record_replays_and_resumes_without_the_model(dixit, model, reverie, elsewhere):
    result = dixit("play", "reverie", "--bots", 4, "--seed", 1, "--sight", "--log", "game.jsonl", "--json").json
    assert json.loads(elsewhere("replay", "game.jsonl", "--json").stdout)["scores"] == result["scores"]
    Path("half.jsonl").write_text("".join(Path("game.jsonl").read_text().splitlines(keepends=True)[:4]))
    assert "win" in elsewhere("play", "--resume", "half.jsonl").stdout

import hashlib
from collections import Counter
from contextlib import closing
from dataclasses import replace
from itertools import product

import pytest
from PIL import Image

from dixit_cards.cards import Card
from dixit_cards.chance import draw
from dixit_cards.decks.deck import Deck
from dixit_cards.demo.scenes import SET_NAMES, set_tags
from dixit_cards.game.bots.perception import Luck
from dixit_cards.game.bots.strategy import bot_move, only_guesses
from dixit_cards.game.bots.words import BY_WORDS, THEMES, WordPerception, sayings
from dixit_cards.game.engine import apply, start
from dixit_cards.game.match import PendingGame
from dixit_cards.game.record import read_record
from dixit_cards.game.state import Give, Tell
from dixit_cards.game.turns import awaited
from dixit_cards.game.view import view
from dixit_cards.library.store import Library
from dixit_cards.pictures.looks import describe
from dixit_cards.rules.rulesets import HARMONIES, RULE_SETS, HouseRules
from dixit_cards.sight.words import phrases
from dixit_cards.tables.sight import translations_of
from tests.support.bots import bot_game, bot_shares, heard_in_fifth_game
from tests.support.catalogues import translatable_clues
from tests.support.samples import picture

HAND = [
    {"tags": ("fox", "snow")},
    {"tags": ("butterfly",)},
    {"tags": ("hot air balloon",)},
    {"looks": ("purple", "dark")},
    {"tags": ("château", "鯨")},
    {"tags": ("sea", "wolf", "goose")},
]


@pytest.mark.parametrize(
    ("clue", "place"),
    [
        ("fox", 0),
        ("Where do FOXES sleep?", 0),
        ("butterflies in my stomach", 1),
        ("two hot-air balloons", 2),
        ("all the purples", 3),
        ("a violet evening", 3),
        ("les chateaus", 4),
        ("大きな鯨の夢", 4),
        ("the ocean's voice", 5),
        ("wolves", 5),
        ("wild geese", 5),
        ("a lonely anchor", 5),
    ],
)
def test_a_bot_gives_the_card_that_a_persons_clue_names(clue, place):
    state = start(HARMONIES, "ABCD", [f"c/{number}" for number in range(24)], 1)
    cards = {card: Card(card, **shows) for card, shows in zip(state.hand("B"), HAND, strict=True)}
    state = apply(state, Tell("A", state.hand("A")[:1], clue))
    given = Counter(bot_move(view(state, "B"), cards, luck).cards for luck in range(100))
    assert given.most_common(1)[0][0] == (state.hand("B")[place],)


def ballot(clue, tags, rules=HARMONIES, players="ABCDE", voter="B"):
    """A voter's view and the cards, with these tags on the first cards that the voter may choose."""
    state = start(rules, players, [f"c/{number}" for number in range(84)], 1)
    state = apply(state, Tell("A", state.hand("A")[: view(state, "A").cards_to_play], clue))
    while not state.table:
        giver = awaited(state)[0]
        state = apply(state, Give(giver, state.hand(giver)[:1]))
    seat = view(state, voter)
    cards = {card: Card(card) for card in state.table}
    cards |= {card: Card(card, tags=own) for card, own in zip(seat.choices, tags, strict=False)}
    return seat, cards


def votes_with_much_luck(seat, cards):
    return [bot_move(seat, cards, luck) for luck in range(200)]


def test_bots_mostly_vote_for_the_best_fit_but_not_always():
    seat, cards = ballot("fox", [("fox",), ("snow", "tree", "moon", "fox")])
    votes = Counter(vote.cards[0] for vote in votes_with_much_luck(seat, cards))
    assert votes[seat.choices[0]] > 140
    assert votes[seat.choices[1]] > 15


def test_a_bot_casts_a_second_vote_only_when_two_cards_fit():
    seat, cards = ballot("fox", [("fox",), ("fox",)], RULE_SETS["odyssey"], "ABCDEFG")
    assert sum(set(vote.cards) == set(seat.choices[:2]) for vote in votes_with_much_luck(seat, cards)) > 170
    seat, cards = ballot("fox", [("fox",)], RULE_SETS["odyssey"], "ABCDEFG")
    assert sum(vote.cards == seat.choices[:1] for vote in votes_with_much_luck(seat, cards)) > 170


def test_a_party_storyteller_marks_the_strongest_rival_of_its_own_vote_red():
    seat, cards = ballot("fox", [("fox",), ("fox",)], RULE_SETS["party"], "ABCDEF", voter="A")
    votes = votes_with_much_luck(seat, cards)
    assert all(vote.red not in vote.cards for vote in votes)
    assert sum(vote.red in seat.choices[:2] for vote in votes) > 170


@pytest.mark.parametrize(("clue", "guesses"), [("foxes", False), ("xqzzy", True), ("homesick", True), ("", True)])
def test_a_bot_knows_when_it_only_guesses(clue, guesses):
    assert only_guesses(*ballot(clue, [("fox",)])) is guesses


@pytest.mark.parametrize(
    ("clue", "word"),
    [
        ("jaune", "yellow"),
        ("Geel!", "yellow"),
        ("de gele bomen", "tree"),
        ("twee katten", "cat"),
        ("l'oeuf", "egg"),
        ("des chateaux", "castle"),
        ("une nuit verte", "green"),
        ("un bonhomme de neige", "snowman"),
        ("un conte de fées", "dragon"),
    ],
)
def test_bots_by_words_understand_french_and_dutch(clue, word):
    cards = [Card("c/1", tags=(word,)), Card("c/2", tags=("clock",), looks=("pink",))]
    meant, other = WordPerception(translations=translations_of).fits(clue, cards, Luck(1, 1, "vote"))
    assert meant >= 0.75 and other == 0


def test_bots_understand_every_word_as_a_table_shows_it():
    perception = WordPerception(translations=translations_of)
    for word in set(translatable_clues()) - set(phrases()) - set(sayings()):
        for said in translations_of(word):
            assert perception.understands(said, [Card("c/1", tags=(word,))]), said


@pytest.mark.slow
def test_bots_understand_every_saying_in_every_language():
    perception = WordPerception(translations=translations_of)
    for saying, looks in sayings().items():
        for said in {saying, *translations_of(saying)}:
            assert perception.fits(said, [Card("c/1", looks=looks)], Luck(1, 1, "vote"))[0] >= 1, said


def test_a_saying_fits_best_where_its_colour_is_the_main_one_and_its_moods_hold():
    all_looks = ["yellow grey warm cheerful", "grey yellow warm cheerful", "yellow pale", "blue cold"]
    cards = [Card("c/1", looks=tuple(looks.split())) for looks in all_looks]
    suited, other_main_colour, other_mood, unlike = BY_WORDS.fits("lemonade", cards, Luck(1, 1, "vote"))
    assert suited > other_main_colour > other_mood > unlike == 0


def test_sayings_name_only_looks_that_import_computes_and_every_colour_has_some():
    swatches = (Image.new("RGB", (2, 3), colour) for colour in product(range(0, 256, 32), repeat=3))
    described = [describe(image) for image in (*swatches, Image.linear_gradient("L"))]
    assert {look for looks in sayings().values() for look in looks} <= {look for looks in described for look in looks}
    assert {looks[0] for looks in sayings().values()} == {looks[0] for looks in described}


def untagged_deck():
    """Each card is a band of one colour over a wider one of another."""
    cards = []
    for number in range(84):
        above, below = (tuple(draw(number, band, part) % 256 for part in "rgb") for band in range(2))
        image = Image.new("RGB", (12, 18), below)
        image.paste(above, (0, 0, 12, 6))
        cards.append(Card(f"c/{number}", looks=describe(image)))
    return Deck("untagged", tuple(cards))


def test_on_cards_without_tags_bots_tell_sayings_that_suit_the_card():
    cards = {card.id: card for card in untagged_deck().cards}
    for reveal in bot_game(cards, 1):
        looks, card = sayings()[reveal.clue], cards[reveal.story_card]
        assert looks[0] == card.looks[0] and set(looks) <= set(card.looks)


def tagged_deck():
    tags = set_tags("reverie")
    return Deck("tagged", tuple(Card(f"c/{number}", tags=tuple(own)) for number, own in enumerate(tags)))


@pytest.mark.parametrize("deck", [tagged_deck, untagged_deck])
def test_bots_find_each_others_cards_about_as_often_as_people_do(deck):
    assert 0.4 <= bot_shares({card.id: card for card in deck().cards}, games=15)[0] <= 0.55


def test_bots_do_not_give_the_best_decoy_so_surely_that_it_always_beats_the_storytellers_card():
    state = start(HARMONIES, "ABCD", [f"c/{number}" for number in range(24)], 1)
    cards = {card: Card(card, tags=("snow", "tree", "fox")) for card in state.hand("B")}
    cards[best] = Card(best := state.hand("B")[0], tags=("fox",))
    state = apply(state, Tell("A", state.hand("A")[:1], "fox"))
    assert 25 < sum(bot_move(view(state, "B"), cards, luck).cards == (best,) for luck in range(100)) < 60


@pytest.mark.parametrize("deck", [tagged_deck, untagged_deck])
def test_bots_avoid_the_clues_of_the_games_before(tmp_path, deck):
    assert heard_in_fifth_game(Library(tmp_path), deck()) < 0.2


def test_what_bots_heard_is_in_the_record_but_leaves_out_seeded_games_and_the_tags_of_other_decks(tmp_path):
    def played(deck, seed=None):
        with closing(PendingGame(Library(tmp_path), deck, HARMONIES, HouseRules(), seed).begin_with([], 5)) as match:
            match.let_bots_finish()
        return read_record(match.path)

    first, again = played(tagged_deck(), 1), played(tagged_deck(), 1)
    assert first.moves == again.moves
    (Library(tmp_path).games_folder / "damaged.jsonl").write_bytes(b"{")
    unseeded = played(tagged_deck())
    assert unseeded.header.heard == tuple(past.reveal.clue for past in again.state.history)
    assert played(tagged_deck()).header.heard[: len(unseeded.header.heard)] == unseeded.header.heard
    played(Deck("family", tuple(Card(f"f/{number}", tags=("Grandma",)) for number in range(84))))
    assert "Grandma" not in played(tagged_deck()).header.heard


def test_a_storyteller_prefers_a_word_that_fits_one_other_card_to_one_that_fits_none_or_all():
    state = start(HARMONIES, "ABCD", [f"c/{number}" for number in range(24)], 1)
    words = ["pair", "pair", "one", "two", "three", "four"]
    cards = {card: Card(card, tags=("all",)) for card in state.hand("B")}
    cards |= {card: Card(card, tags=(word, "all")) for card, word in zip(state.hand("A"), words, strict=True)}
    assert {bot_move(view(state, "A"), cards, luck).clue for luck in range(50)} == {"pair"}


def test_games_of_bots_go_move_for_move_alike_on_every_machine():
    things = [word for members in THEMES.values() for word in members]
    colours = ["red", "blue", "dark", "warm", "pale"]
    tagged = [
        Card(f"c/{number}", tags=tuple(things[number::53]), looks=tuple(colours[number % 5 :][:2]))
        for number in range(84)
    ]
    digest = hashlib.sha256()
    for deck in (tagged, [replace(card, tags=()) for card in tagged], [Card(card.id) for card in tagged]):
        for rules, players in [("harmonies", "ABC"), ("odyssey", "ABCDEFG"), ("party", "ABCDEF"), ("team", "ABCDEF")]:
            for reveal in bot_game({card.id: card for card in deck}, 1, rules=RULE_SETS[rules], players=players):
                digest.update(repr((reveal.clue, reveal.played, reveal.votes, reveal.red)).encode())
    assert digest.hexdigest()[:16] == "a7aef0a8272c13a4"


def test_every_word_that_the_project_puts_on_a_card_is_offered_for_translation():
    looks = {word for seed in range(60) for word in describe(picture(seed, (40, 60)))}
    tags = {tag for name in SET_NAMES for card_tags in set_tags(name) for tag in card_tags}
    clues = translatable_clues()
    assert looks | tags <= set(clues)
    assert len(set(clues)) == len(clues)

import pytest

from dixit_cards.cards import Card
from dixit_cards.game.bots.strategy import bot_move
from dixit_cards.game.engine import apply, start
from dixit_cards.game.moves import Tell
from dixit_cards.game.view import view
from dixit_cards.rules.rulesets import HARMONIES

HAND = [
    {"tags": ("fox", "snow")},
    {"tags": ("butterfly",)},
    {"tags": ("hot air balloon",)},
    {"looks": ("purple", "dark")},
    {"tags": ("château", "鯨")},
    {"tags": ("sea", "wolf")},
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
        ("a lonely anchor", 5),
    ],
)
def test_a_bot_gives_the_card_that_a_persons_clue_names(clue, place):
    state = start(HARMONIES, "ABCD", [f"c/{number}" for number in range(24)], 1)
    cards = {card: Card(card, **shows) for card, shows in zip(state.hand("B"), HAND, strict=True)}
    state = apply(state, Tell("A", state.hand("A")[:1], clue))
    assert bot_move(view(state, "B"), cards, luck=1).cards == (state.hand("B")[place],)

"""What every table says about a game, and the players' colours."""

from collections.abc import Mapping, Sequence

from dixit_cards.cards import Card
from dixit_cards.game.state import Phase
from dixit_cards.game.view import View
from dixit_cards.rules.ending import Ending, leaders, why_ended
from dixit_cards.rules.rulesets import RuleSet
from dixit_cards.rules.scoring import Tally, side
from dixit_cards.text import listed

COLOURS = {
    "red": "#f2645a",
    "blue": "#4da3ff",
    "yellow": "#e8c21a",
    "green": "#4cc36b",
    "purple": "#b184f5",
    "orange": "#f5923e",
    "turquoise": "#2cc8c0",
    "pink": "#f78ac0",
    "lime": "#a4cf3a",
    "brown": "#c0916b",
    "grey": "#a3a9b5",
    "indigo": "#8590fa",
}

SPOKEN = "(spoken or mimed)"
RED_TASK = "Mark one card red. A vote on it scores nothing."


def card_words(card: Card) -> str:
    return ", ".join((*card.tags[:4], *card.looks)[:4])


def task(view: View) -> str:
    """What a seat that may move is asked to do."""
    if view.phase is Phase.TELL:
        blind = "You tell. Give a clue before you see your hand."
        return "You tell. Choose a card, then give a clue." if view.cards_to_play else blind
    if view.partner_may_give:
        return f"You or your partner {view.partner} gives a card, and the other votes."
    if view.phase is Phase.GIVE and view.partner:
        return f"Your partner {view.partner} tells. Add a decoy."
    if view.phase is Phase.GIVE:
        return f"Give the {'two cards that fit' if view.cards_to_play == 2 else 'card that fits'} the clue best."
    if view.own and set(view.own) <= set(view.choices):
        return "Vote for the card that most will choose."
    return f"Which card is {view.storyteller}'s?{' Vote for one, or for two.' if view.cards_to_play == 2 else ''}"


def own_mark(view: View) -> str:
    return "Your pair's" if view.partner and view.partner != view.storyteller != view.player else "Yours"


def pairs(rules: RuleSet, players: Sequence[str]) -> list[str]:
    """The sentence that names them, if the rules have pairs."""
    sides = [
        " + ".join(one) for one in dict.fromkeys(side(rules, players, player) for player in players) if len(one) > 1
    ]
    return [f"The pairs: {listed(sides)}."] if sides else []


def reasons(rules: RuleSet, players: Sequence[str], tally: Tally, player: str) -> str:
    """Why a player got the points of a round."""
    pair = side(rules, players, player)
    awards = [award for award in tally.awards if award.player in pair]
    words = (
        f"{award.player}: " * (award.player != player) + award.reason + f" +{award.points}" * bool(award.points)
        for award in awards
    )
    return "; ".join(words) or "missed it"


def result(rules: RuleSet, scores: Mapping[str, int], ended_by: Ending) -> str:
    winners = leaders(scores)
    won = f"{winners[0]} wins" if len(winners) == 1 else f"{listed(winners)} share the win"
    return f"{won} with {scores[winners[0]]} points: {why_ended(rules, ended_by)}."

"""The tables' sentences in English, for the phones until they choose a language."""

from collections.abc import Mapping, Sequence

from dixit_cards.cards import Card
from dixit_cards.game.view import View
from dixit_cards.rules.ending import Ending
from dixit_cards.rules.rulesets import RuleSet
from dixit_cards.rules.scoring import Tally
from dixit_cards.tables.colours import COLOURS as COLOURS
from dixit_cards.tables.language import ENGLISH
from dixit_cards.tables.sentences import points, turn

SPOKEN = "(spoken or mimed)"
RED_TASK = turn.red_task(ENGLISH)


def card_words(card: Card) -> str:
    return turn.card_words(ENGLISH, card)


def task(view: View) -> str:
    return turn.task(ENGLISH, view)


def own_mark(view: View) -> str:
    return turn.own_mark(ENGLISH, view)


def pairs(rules: RuleSet, players: Sequence[str]) -> list[str]:
    return turn.pairs(ENGLISH, rules, players)


def reasons(rules: RuleSet, players: Sequence[str], tally: Tally, player: str) -> str:
    return " ".join(points.reasons(ENGLISH, tally, player))


def result(rules: RuleSet, scores: Mapping[str, int], ended_by: Ending) -> str:
    return points.result(ENGLISH, rules, scores, ended_by)

"""Asking who plays, when the command line does not say."""

from collections.abc import Iterator
from contextlib import contextmanager

from dixit_cards.errors import DixitError
from dixit_cards.game.players import player_names, split_names
from dixit_cards.rules.legality import count_refusal
from dixit_cards.rules.refusals import Refusal, refuse
from dixit_cards.rules.rulesets import RuleSet
from dixit_cards.tables.terminal.screen import Leaving, Lines

_GOOD_TABLE = 4  # bots are offered up to this many players, since a game of three plays less well
_MOST_DIGITS = 3


@contextmanager
def _somebody_must_answer(message: str) -> Iterator[None]:
    try:
        yield
    except Leaving:
        raise DixitError(message) from None


def _ask_names(screen: Lines) -> tuple[str, ...]:
    prompt = screen.language.gettext("Who is playing? Names with commas, in seating order:")
    return player_names(split_names(screen.ask(prompt)))


def _usual_bots(rules: RuleSet, people: int) -> int:
    """No bots are offered if the people are enough on their own."""
    if people in rules.player_counts:
        return 0
    larger_tables = (count for count in rules.player_counts if count >= max(people, _GOOD_TABLE))
    return next(larger_tables, people) - people


def _ask_bots(screen: Lines, usual: int) -> int:
    while True:
        typed = screen.ask(screen.language.gettext("How many bots? [{usual}]", usual=usual)) or str(usual)
        if typed.isdecimal() and len(typed) <= _MOST_DIGITS:
            return int(typed)
        screen.complain(screen.language.gettext("Type the bots as a number."))


def ask_people_and_bots(screen: Lines, rules: RuleSet) -> tuple[tuple[str, ...], int]:
    with _somebody_must_answer(screen.language.gettext("nobody was named. Use --players Ana,Ben or --bots N.")):
        while True:
            try:
                people = _ask_names(screen)
                bots = _ask_bots(screen, _usual_bots(rules, len(people)))
                refuse(count_refusal(rules, len(people) + bots))
                return people, bots
            except Refusal as refusal:
                screen.complain(refusal)


def ask_people(screen: Lines, rules: RuleSet) -> tuple[str, ...]:
    with _somebody_must_answer(
        screen.language.gettext("nobody was named. Name a FILE, or the players with --players.")
    ):
        while True:
            try:
                people = _ask_names(screen)
                refuse(count_refusal(rules, len(people)))
                return people
            except Refusal as refusal:
                screen.complain(refusal)

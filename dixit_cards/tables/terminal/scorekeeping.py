"""Keeping the score of a game with physical cards, by asking round by round."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from rich.text import Text

from dixit_cards.errors import DixitError
from dixit_cards.game.engine import clue_fault
from dixit_cards.game.players import find_player, split_names
from dixit_cards.game.scoresheet.referee import ScoreSheet
from dixit_cards.rules.rulesets import Style
from dixit_cards.tables.terminal.scoreboard import Scoreboard
from dixit_cards.tables.terminal.screen import Leaving, Lines
from dixit_cards.text import fold, listed, plain


class _Undo(Exception):
    pass


def _ask(screen: Lines, prompt: str, players: Sequence[str]) -> str:
    typed = screen.ask(prompt)
    if not any(fold(player).startswith(fold(typed)) for player in players):
        if typed.lower() == "undo":
            raise _Undo
        if typed.lower() in ("q", "quit"):
            raise Leaving
    return typed


def _named(typed: str, players: Sequence[str]) -> str:
    """The start of a name is enough."""
    begun = [player for player in players if fold(player).startswith(fold(typed))]
    if len(begun) > 1 and fold(typed) not in map(fold, begun):
        raise DixitError(f"{listed(begun, 'or')}? Type more of the name.")
    return begun[0] if len(begun) == 1 else find_player(typed, players)


def _ask_players(
    screen: Lines, sheet: ScoreSheet, prompt: str, check: Callable[[tuple[str, ...]], None]
) -> tuple[str, ...]:
    while True:
        try:
            names = tuple(_named(part, sheet.players) for part in split_names(_ask(screen, prompt, sheet.players)))
            check(names)
            return names
        except DixitError as error:
            screen.say(Text(plain(str(error)), "red"))


def _ask_one_of(screen: Lines, sheet: ScoreSheet, prompt: str, allowed: Sequence[str]) -> str:
    def check(names: tuple[str, ...]) -> None:
        if len(names) != 1 or names[0] not in allowed:
            raise DixitError(f"Name one of {listed(allowed, 'or')}.")

    return _ask_players(screen, sheet, prompt, check)[0]


def _ask_votes(screen: Lines, sheet: ScoreSheet, clue: str) -> ScoreSheet:
    votes = {}
    two = " One name, or two with a comma:" * (sheet.rules.most_votes(len(sheet.players)) > 1)
    for members in sheet.voting_sides:
        voter = members[0]
        if len(members) > 1:
            voter = _ask_one_of(screen, sheet, f"Who voted, {listed(members, 'or')}?", members)
        votes[voter] = _ask_players(
            screen, sheet, f"Whose card did {voter} choose?{two}", partial(sheet.check_vote, voter)
        )
    is_party = sheet.rules.style is Style.PARTY
    red = _ask_one_of(screen, sheet, "Whose card was marked red?", sheet.players) if is_party else None
    return sheet.with_round(clue, votes, red)


def _next_sheet(screen: Lines, sheet: ScoreSheet, board: Scoreboard) -> ScoreSheet:
    """The sheet with one round more or, after an undo, one fewer; unchanged if a round is begun again."""
    try:
        if sheet.ended_by:
            _ask(screen, "That ends the game. Enter finishes, undo takes the round back:", sheet.players)
            raise Leaving
        screen.say(Text(), board.story(len(sheet.rounds) + 1, sheet.storyteller, None))
        while fault := clue_fault(clue := _ask(screen, "The clue (or only Enter):", sheet.players)):
            screen.say(Text(fault, "red"))
    except _Undo:
        screen.say(Text(f"Round {len(sheet.rounds)} is taken back." if sheet.rounds else "There is nothing to undo."))
        return replace(sheet, rounds=sheet.rounds[:-1])
    try:
        sheet = _ask_votes(screen, sheet, clue)
    except _Undo:
        return sheet
    screen.say(*board.points(sheet.rounds[-1].tally, sheet.rounds[-1].votes, sheet.scores))
    return sheet


def keep_score(screen: Lines, sheet: ScoreSheet, save: Callable[[ScoreSheet], None]) -> ScoreSheet:
    board = Scoreboard(sheet.rules, sheet.players)
    screen.say(Text("The start of a name is enough. At any question, undo goes back and quit stops.", "dim"))
    with suppress(Leaving, KeyboardInterrupt):
        while True:
            after = _next_sheet(screen, sheet, board)
            if after != sheet:
                save(sheet := after)
    return sheet

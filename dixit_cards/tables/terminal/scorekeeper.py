"""Keeping the score of a game with physical cards, by asking round by round."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from rich.text import Text

from dixit_cards.errors import DixitError
from dixit_cards.game.scoresheet import ScoreBook, ScoreSheet
from dixit_cards.game.state import find_player, split_names
from dixit_cards.rules.legality import clue_refusal
from dixit_cards.tables.sentences import turn
from dixit_cards.tables.terminal.scoreboard import Scoreboard
from dixit_cards.tables.terminal.screen import QUIT_WORDS, Leaving, Lines
from dixit_cards.text import fold


class _Undo(Exception):
    pass


class _Scorekeeper:
    """Asks for the round that comes after those on the sheet."""

    def __init__(self, screen: Lines, sheet: ScoreSheet) -> None:
        self.screen = screen
        self.language = screen.language
        self.sheet = sheet
        self.board = Scoreboard(screen.language, sheet.rules, sheet.players)

    def _players_starting_with(self, typed: str) -> list[str]:
        return [player for player in self.sheet.players if fold(player).startswith(fold(typed))]

    def _ask(self, prompt: str) -> str:
        typed = self.screen.ask(prompt)
        if not self._players_starting_with(typed):
            # Translators: a word to type. The English one works too.
            if fold(typed) in ("undo", fold(self.language.gettext("undo"))):
                raise _Undo
            # Translators: a word to type. The English one works too.
            if fold(typed) in (*QUIT_WORDS, fold(self.language.gettext("quit"))):
                raise Leaving
        return typed

    def _player_named(self, typed: str) -> str:
        """The start of a name is enough."""
        candidates = self._players_starting_with(typed)
        if len(candidates) == 1:
            return candidates[0]
        if candidates and fold(typed) not in map(fold, candidates):
            names = self.language.either(candidates)
            raise DixitError(self.language.gettext("{names}? Type more of the name.", names=names))
        return find_player(typed, self.sheet.players)

    def _ask_players(self, prompt: str, check: Callable[[tuple[str, ...]], None]) -> tuple[str, ...]:
        while True:
            try:
                names = tuple(map(self._player_named, split_names(self._ask(prompt))))
                check(names)
                return names
            except DixitError as error:
                self.screen.complain(error)

    def _ask_one_of(self, prompt: str, allowed: Sequence[str]) -> str:
        def check(names: tuple[str, ...]) -> None:
            if len(names) != 1 or names[0] not in allowed:
                raise DixitError(self.language.gettext("Name one of {names}.", names=self.language.either(allowed)))

        return self._ask_players(prompt, check)[0]

    def _ask_voter(self, side: Sequence[str]) -> str:
        if len(side) == 1:
            return side[0]
        return self._ask_one_of(self.language.gettext("Who voted, {names}?", names=self.language.either(side)), side)

    def _ask_vote(self, voter: str) -> tuple[str, ...]:
        prompt = self.language.gettext("Whose card did {voter} choose?", voter=voter)
        if self.sheet.rules.most_votes(len(self.sheet.players)) > 1:
            prompt += " " + self.language.gettext("One name, or two with a comma:")
        return self._ask_players(prompt, partial(self.sheet.check_vote, voter))

    def _ask_votes(self, clue: str) -> ScoreSheet:
        votes = {}
        for side in self.sheet.voting_sides:
            voter = self._ask_voter(side)
            votes[voter] = self._ask_vote(voter)
        red = None
        if self.sheet.rules.has_red_mark:
            red = self._ask_one_of(self.language.gettext("Whose card was marked red?"), self.sheet.players)
        return self.sheet.with_round(clue, votes, red)

    def _ask_clue(self) -> str:
        self.screen.say(Text(), self.board.heading(len(self.sheet.rounds) + 1, self.sheet.storyteller))
        if self.sheet.next_round_is_last:
            self.screen.say(Text(turn.last_round_notice(self.language), "bold yellow"))
        while True:
            clue = self._ask(self.language.gettext("The clue (or only Enter):"))
            refusal = clue_refusal(clue)
            if refusal is None:
                return clue
            self.screen.complain(refusal)

    def _take_back(self) -> ScoreSheet:
        if self.sheet.rounds:
            self.screen.say(Text(self.language.gettext("Round {number} is taken back.", number=len(self.sheet.rounds))))
        else:
            self.screen.say(Text(self.language.gettext("There is nothing to undo.")))
        return self.sheet.without_last_round()

    def next_sheet(self) -> ScoreSheet:
        """The sheet with one round more or, after an undo, one fewer; unchanged if a round is begun again."""
        try:
            if self.sheet.ended_by:
                self._ask(self.language.gettext("That ends the game. Enter finishes, undo takes the round back:"))
                raise Leaving
            clue = self._ask_clue()
        except _Undo:
            return self._take_back()
        try:
            after = self._ask_votes(clue)
        except _Undo:
            return self.sheet
        self.screen.say(*self.board.points(after.rounds[-1].tally, after.scores, self.screen.console.width))
        return after


def keep_score(screen: Lines, book: ScoreBook) -> None:
    """Until the game ends or the scorekeeper leaves. Each round is saved."""
    how = screen.language.gettext("The start of a name is enough. At any question, undo goes back and quit stops.")
    screen.say(Text(how, "dim"))
    with suppress(Leaving, KeyboardInterrupt):
        while True:
            after = _Scorekeeper(screen, book.sheet).next_sheet()
            if after != book.sheet:
                book.save(after)


def show_rounds(screen: Lines, sheet: ScoreSheet) -> None:
    board = Scoreboard(screen.language, sheet.rules, sheet.players)
    for number, told in enumerate(sheet.rounds, 1):
        rows = board.points(told.tally, sheet.scores_after(number), screen.console.width)
        screen.show([board.heading(number, told.storyteller, told.clue or None)], (), rows)

"""A whole game at the keyboard: whose turn it is, the hand-overs and the reveals."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from rich.text import Text

from dixit_cards.cards import Card
from dixit_cards.errors import DixitError
from dixit_cards.game.match import Match
from dixit_cards.game.moves import IllegalMove
from dixit_cards.game.players import player_names, split_names
from dixit_cards.game.state import Reveal
from dixit_cards.rules.rulesets import RuleSet, Style, count_fault
from dixit_cards.tables.terminal.asking import PassedToPartner, Questioner, clipped
from dixit_cards.tables.terminal.gallery import Exhibit
from dixit_cards.tables.terminal.scoreboard import Scoreboard
from dixit_cards.tables.terminal.screen import Leaving, Lines
from dixit_cards.tables.wording import pairs
from dixit_cards.text import plain

_ROOMY_GALLERY_ROWS = 11
_FULL_TABLE = 4


def ask_names(screen: Lines, prompt: str) -> tuple[str, ...]:
    while True:
        try:
            return player_names(split_names(screen.ask(prompt)))
        except DixitError as error:
            screen.say(Text(plain(str(error))))


def ask_who_plays(screen: Lines, rules: RuleSet) -> tuple[tuple[str, ...], int]:
    """The people, and the number of bots."""
    while True:
        people = ask_names(screen, "Who is playing? Names with commas, in seating order:")
        enough = (count for count in rules.player_counts if count >= len(people))
        usual = next((count for count in enough if count == len(people) or count >= _FULL_TABLE), 0) - len(people)
        typed = screen.ask(f"How many bots? [{max(usual, 0)}]") or str(max(usual, 0))
        is_number = typed.isdecimal() and len(typed) < 4
        fault = count_fault(rules, len(people) + int(typed)) if is_number else "Type the bots as a number."
        if not fault:
            return people, int(typed)
        screen.say(Text(fault))


def _exhibits(board: Scoreboard, reveal: Reveal, cards: Mapping[str, Card]) -> list[Exhibit]:
    exhibits = []
    for number, card in enumerate(reveal.table, 1):
        owner, voters = reveal.owner(card), reveal.voters(card)
        told = owner == reveal.storyteller and board.rules.style is not Style.PARTY
        sign = Text("RED ", "bold red") if card == reveal.red else Text("★ " if told else "")
        chosen = Text.assemble("← ", board.names(voters)) if voters else Text()
        exhibits.append(Exhibit(cards[card], number, (sign + board.name(owner), chosen)))
    return exhibits


def show_reveal(screen: Lines, board: Scoreboard, reveal: Reveal, cards: Mapping[str, Card]) -> None:
    head = [clipped(screen, board.story(reveal.number, reveal.storyteller, reveal.clue))]
    exhibits, points = _exhibits(board, reveal, cards), board.revealed(reveal)
    room = screen.height - screen.rows_for([*head, *points])
    if room >= max(_ROOMY_GALLERY_ROWS, len(exhibits)):
        screen.show(head, exhibits, points)
    else:
        screen.show(head, exhibits, points[:1])
        while points:
            screen.pause("Enter shows the points:")
            fitting = (n for n in range(len(points), 1, -1) if screen.rows_for([*head, *points[:n]]) <= screen.height)
            count = next(fitting, 1)
            screen.show(head, (), points[:count])
            points = points[count:]
    screen.pause("Enter goes on:")


class _Table:
    def __init__(self, match: Match, screen: Lines) -> None:
        self.match, self.screen = match, screen
        self.board = Scoreboard(match.state.rules, match.header.players)
        self.people = [player for player in match.header.players if player not in match.bots]
        self.at_keyboard: str | None = None

    def _hand_over(self, player: str) -> None:
        if self.screen.hides and len(self.people) > 1 and self.at_keyboard != player:
            self.screen.blank()
            view = self.match.view(None)
            story = clipped(self.screen, self.board.story(view.round_number, view.storyteller, view.clue), 2)
            self.screen.show([story, Text(), Text.assemble("Pass the keyboard to ", self.board.name(player), ".")])
            self.screen.pause("Enter, once nobody else is looking:")
        self.at_keyboard = player

    def _move(self, player: str) -> None:
        if player not in self.people:
            self.match.play_for(player)
            return
        self._hand_over(player)
        seat = Questioner(self.screen, self.match.view(player), self.match.cards)
        while True:
            try:
                self.match.play(seat.move())
                return
            except IllegalMove as error:
                seat.complaint = str(error)
            except PassedToPartner:
                assert seat.view.partner
                self._move(seat.view.partner)
                return

    def _next(self, awaited: Sequence[str]) -> str:
        """Whoever has the keyboard goes first, which saves a hand-over."""
        bots = [player for player in awaited if player not in self.people]
        return next(iter(bots), self.at_keyboard if self.at_keyboard in awaited and self.at_keyboard else awaited[0])

    def run(self, reveals: bool) -> None:
        while (before := self.match.view(None)).awaited:
            self._move(self._next(before.awaited))
            if reveals and (last := self.match.view(None).last) and last is not before.last:
                self.at_keyboard = None  # everybody looks at a reveal
                show_reveal(self.screen, self.board, last, self.match.cards)


def play_at_keyboard(match: Match, screen: Lines, reveals: bool = True) -> None:
    """Until the game ends or the people leave."""
    with suppress(Leaving, KeyboardInterrupt):
        # The warnings were printed, but a whole screen covers them.
        notices = [f"Warning: {warning}" for warning in match.warnings if screen.hides]
        if notices := notices + pairs(match.state.rules, match.header.players) * reveals:
            screen.show([Text(plain(notice)) for notice in notices])
            screen.pause("Enter starts the game, q leaves:")
        _Table(match, screen).run(reveals)

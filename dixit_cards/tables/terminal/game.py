"""A whole game at the keyboard: whose turn it is, the hand-overs and the reveals."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from typing import TextIO

from rich.text import Text

from dixit_cards.cards import Card
from dixit_cards.game.match import Match
from dixit_cards.game.record import Record
from dixit_cards.game.scoresheet import ScoreSheet
from dixit_cards.game.state import Reveal, State
from dixit_cards.rules.refusals import Refusal
from dixit_cards.tables.language import Language
from dixit_cards.tables.sentences import notices, points, turn
from dixit_cards.tables.sentences.notices import refusal_text
from dixit_cards.tables.terminal.gallery import Exhibit, Protocol
from dixit_cards.tables.terminal.prompts import PassedToPartner, Questioner
from dixit_cards.tables.terminal.scoreboard import Scoreboard, styled
from dixit_cards.tables.terminal.screen import Leaving, Lines, open_screen
from dixit_cards.text import plain

_LEAST_GALLERY_ROWS = 11  # with less room than this, the cards and the points get a screen each


def _exhibits(board: Scoreboard, reveal: Reveal, cards: Mapping[str, Card]) -> list[Exhibit]:
    exhibits = []
    for number, card in enumerate(reveal.table, 1):
        owner = board.name(reveal.owner(card))
        if card == reveal.red:
            owner = Text.assemble((board.language.gettext("RED"), "bold red"), " ", owner)
        elif card == reveal.story_card:
            owner = Text.assemble("★ ", owner)
        voters = reveal.voters(card)
        chosen_by = Text.assemble("← ", board.names(voters)) if voters else Text()
        title = [Text(cards[card].title, "italic")] if cards[card].title else []
        exhibits.append(Exhibit(cards[card], number, (owner, chosen_by, *title), board.language))
    return exhibits


def _show_in_pages(screen: Lines, head: Text, rows: Sequence[Text]) -> None:
    while rows:
        screen.pause(screen.language.gettext("Enter shows the points:"))
        count = len(rows)
        while count > 1 and screen.rows_for([head, *rows[:count]]) > screen.height:
            count -= 1
        screen.show([head], (), rows[:count])
        rows = rows[count:]


def show_reveal(
    screen: Lines, board: Scoreboard, reveal: Reveal, cards: Mapping[str, Card], remarks: Sequence[str] = ()
) -> None:
    board = replace(board, players=list(reveal.scores))  # a seat may have changed hands since
    head = screen.clipped(board.story(reveal))
    exhibits = _exhibits(board, reveal, cards)
    rows = board.points(reveal.tally, reveal.scores, screen.console.width)
    verdict = rows[0]
    rows += [Text(plain(remark), "dim") for remark in remarks]
    room = screen.height - screen.rows_for([head, *rows])
    if room >= max(_LEAST_GALLERY_ROWS, len(exhibits)):
        screen.show([head], exhibits, rows)
    else:
        screen.show([head], exhibits, [verdict])
        _show_in_pages(screen, head, rows)
    screen.pause(screen.language.gettext("Enter goes on:"))


def show_standing(screen: Lines, game: State | ScoreSheet) -> None:
    board = Scoreboard(screen.language, game.rules, game.players)
    screen.say(Text(), *board.standing(game.scores, game.ended_by))


def show_record(screen: Lines, record: Record) -> None:
    board = Scoreboard(screen.language, record.state.rules, record.state.players)
    cards = {card.id: card for card in record.header.deck.cards}
    for past in record.state.history:
        show_reveal(screen, board, past.reveal, cards)


class _Table:
    def __init__(self, match: Match, screen: Lines) -> None:
        self.match = match
        self.screen = screen
        self.language = screen.language
        self.people = match.people
        only_person = self.people[0] if len(self.people) == 1 else None
        self.board = Scoreboard(screen.language, match.state.rules, match.state.players, reader=only_person)
        self.at_keyboard: str | None = None

    def introduce(self) -> None:
        lines = turn.pairs(self.language, self.match.state.rules, self.match.state.players)
        if self.screen.hides:  # the warnings were printed, but the game's screen covers them
            warnings = notices.match_warnings(self.language, self.match)
            lines = [notices.warning(self.language, warning) for warning in warnings] + lines
        if lines:
            self.screen.show([Text(plain(line)) for line in lines])
            self.screen.pause(self.language.gettext("Enter starts the game, q leaves:"))

    def _hand_over(self, player: str) -> None:
        if self.screen.hides and len(self.people) > 1 and self.at_keyboard != player:
            self.screen.blank()
            story = self.screen.clipped(self.board.story(self.match.view(None)), rows=2)
            request = styled(self.language.gettext("Pass the keyboard to {player}."), player=self.board.name(player))
            self.screen.show([story, Text(), request])
            self.screen.pause(self.language.gettext("Enter, once nobody else is looking:"))
        self.at_keyboard = player

    def _move(self, player: str) -> None:
        if player not in self.people:
            self.match.play_for(player)
            return
        self._hand_over(player)
        questioner = Questioner(self.screen, self.match.view(player), self.match.cards)
        while True:
            try:
                self.match.play(questioner.move())
                return
            except Refusal as refusal:
                questioner.complaint = refusal_text(self.language, refusal)
            except PassedToPartner:
                assert questioner.view.partner
                self._move(questioner.view.partner)
                return

    def _next_to_move(self, awaited: Sequence[str]) -> str:
        """Bots first; then whoever has the keyboard, which saves a hand-over."""
        for player in awaited:
            if player not in self.people:
                return player
        if self.at_keyboard and self.at_keyboard in awaited:
            return self.at_keyboard
        return awaited[0]

    def _reveal(self, reveal: Reveal) -> None:
        self.at_keyboard = None  # everybody looks at a reveal
        remarks = points.guesses(self.language, reveal) + notices.sight_hint(self.language, self.match)
        show_reveal(self.screen, self.board, reveal, self.match.cards, remarks)

    def run(self) -> None:
        view = self.match.view(None)
        while view.awaited:
            last_reveal = view.last
            self._move(self._next_to_move(view.awaited))
            view = self.match.view(None)
            if view.last and view.last is not last_reveal:
                self._reveal(view.last)


def play_at_keyboard(match: Match, stream: TextIO, language: Language, pictures: Protocol, is_first: bool) -> None:
    """Until the game ends or the people leave. Bots on their own need no whole screens and no pauses."""
    opened: AbstractContextManager[Lines] = nullcontext(Lines(stream, language))
    if match.people and not match.state.ended_by:
        opened = open_screen(stream, language, pictures)
    with opened as screen, suppress(Leaving, KeyboardInterrupt):
        if is_first:
            sharper = "dixit play --browser DECK"
            screen.hint_if_coarse = language.gettext("For sharp pictures: {command}", command=sharper)
        table = _Table(match, screen)
        table.introduce()
        table.run()


def wants_another_game(match: Match, language: Language) -> bool:
    """Asked only of people who have finished a game at a terminal. Enter says no, since it ends each reveal too."""
    if not (match.people and match.state.ended_by and sys.stdout.isatty() and sys.stdin.isatty()):
        return False
    with suppress(Leaving, KeyboardInterrupt):
        answer = Lines(sys.stdout, language).ask(language.gettext("Another game? y deals again, Enter leaves:"))
        return answer.lower() in ("y", "yes")
    return False

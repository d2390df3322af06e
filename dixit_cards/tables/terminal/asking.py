"""Getting one move from the person in a seat."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import typer
from rich.text import Text

from dixit_cards.cards import Card
from dixit_cards.game.moves import Give, Move, Tell, Vote
from dixit_cards.game.state import Cards, Phase
from dixit_cards.game.view import View
from dixit_cards.tables import wording
from dixit_cards.tables.terminal.gallery import Exhibit
from dixit_cards.tables.terminal.scoreboard import Scoreboard
from dixit_cards.tables.terminal.screen import Leaving, Lines
from dixit_cards.text import plain, quoted

_CLUE_PROMPT = "Your clue (or only Enter, and say or mime it):"
_LOOK = re.compile(r"(v|view|o|open) *(\d{1,3})")
_NUMBERS = re.compile(r"\d{1,3}([ ,;]+\d{1,3})*")


class PassedToPartner(Exception):
    """The other of the pair is to give the card."""


def clipped(screen: Lines, text: Text, rows: int = 1) -> Text:
    text = text.copy()
    if screen.hides:
        text.truncate(rows * screen.console.width - 12 * (rows - 1), overflow="ellipsis")
    return text


@dataclass
class Questioner:
    screen: Lines
    view: View
    cards: Mapping[str, Card]
    complaint: str = ""
    is_shown: bool = False

    @property
    def _board(self) -> Scoreboard:
        return Scoreboard(self.view.rules, self.view.players)

    @property
    def _shown(self) -> Cards:
        return self.view.table if self.view.phase is Phase.VOTE else self.view.hand

    @property
    def _story(self) -> Text:
        return self._board.story(self.view.round_number, self.view.storyteller, self.view.clue)

    def _exhibits(self) -> list[Exhibit]:
        own = (Text(wording.own_mark(self.view).lower(), "reverse"),)
        hints = self.view.phase is not Phase.VOTE  # a bot's clue is often its card's first tag
        return [
            Exhibit(self.cards[card], number, own if card in self.view.own else (), hints)
            for number, card in enumerate(self._shown, 1)
        ]

    def _show(self, task: str) -> None:
        assert self.view.player
        keys = (
            "v N enlarge · o N open · c whole clue · q save and quit"
            + " · p partner gives" * self.view.partner_may_give
        )
        head = [clipped(self.screen, self._story, 2), clipped(self.screen, self._board.totals(self.view.scores), 2)]
        asked = Text.assemble(self._board.name(self.view.player), ": ", plain(task))
        if not self.screen.hides and self.is_shown:
            self.screen.say(Text(plain(self.complaint)) if self.complaint else asked)
        else:
            last = Text(plain(self.complaint), "bold red") if self.complaint else Text(keys, "dim")
            self.screen.show(head, self._exhibits(), [clipped(self.screen, asked, 2), clipped(self.screen, last)])
        self.complaint, self.is_shown = "", True

    def _numbered(self, numbers: Sequence[int]) -> Cards | None:
        if wrong := [number for number in numbers if not 1 <= number <= len(self._shown)]:
            self.complaint = f"There is no card {wrong[0]} here. Type a number from 1 to {len(self._shown)}."
            return None
        return tuple(self._shown[number - 1] for number in numbers)

    def _look(self, how: str, number: int) -> None:
        if not self._numbered([number]):
            return
        exhibit = self._exhibits()[number - 1]
        if how.startswith("v"):
            self.screen.show([clipped(self.screen, self._story)], [exhibit])
            self.screen.pause("Enter goes back:")
        elif exhibit.card.picture is None:
            self.complaint = f"{exhibit.card.id} has no picture."
        elif typer.launch(str(exhibit.card.picture.path.absolute())):
            self.complaint = f"No viewer opened. The picture is {exhibit.card.picture.path}"

    def _answer(self, task: str, prompt: str) -> str:
        """What is typed, once it is none of the keys that work at every question."""
        while True:
            self._show(task)
            typed = self.screen.ask(prompt)
            word = unicodedata.normalize("NFKC", typed).lower()
            if word in ("q", "quit"):
                raise Leaving
            if word == "p" and self.view.partner_may_give:
                raise PassedToPartner
            if word == "c":
                self.screen.show([self._story])
                self.screen.pause("Enter goes back:")
            elif look := _LOOK.fullmatch(word):
                self._look(look[1], int(look[2]))
            else:
                return typed

    def _cards(self, typed: str) -> Cards | None:
        if _NUMBERS.fullmatch(word := unicodedata.normalize("NFKC", typed)):
            return self._numbered([int(number) for number in re.findall(r"\d+", word)])
        self.complaint = f"{quoted(typed, 20)} is no card. Type a number from 1 to {len(self._shown)}."
        return None

    def _choose(self, task: str, prompt: str) -> Cards:
        while not (cards := self._cards(self._answer(task, prompt))):
            pass
        return cards

    def _tell(self, player: str, task: str) -> Tell:
        if not self.view.cards_to_play:
            return Tell(player, (), self._answer(task, _CLUE_PROMPT))
        while True:
            typed = self._answer(task, "Your card:")
            number, _, clue = (typed, "", "") if _NUMBERS.fullmatch(typed) else typed.partition(" ")
            if not (cards := self._cards(number)):
                continue
            if clue or len(cards) > 1:  # too many are for the engine to refuse
                return Tell(player, cards, clue.strip())
            if (clue := self._answer(f"You tell with card {number}; b goes back.", _CLUE_PROMPT)).lower() != "b":
                return Tell(player, cards, clue)

    def move(self) -> Move:
        view, task = self.view, wording.task(self.view)
        assert view.player
        if view.phase is Phase.TELL:
            return self._tell(view.player, task)
        if view.phase is Phase.GIVE:
            prompt = "Your cards, as in 2 5:" if view.cards_to_play > 1 else "Your card:"
            return Give(view.player, self._choose(task, prompt))
        cards = self._choose(task, "Your vote:")
        red: Cards = ()
        while view.marks_red and len(red) != 1:
            red = self._choose(wording.RED_TASK, "The red card:")
        return Vote(view.player, cards, red[0] if red else None)

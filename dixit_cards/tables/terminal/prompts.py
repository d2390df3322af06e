"""The questions at the keyboard: a seat's move, and who plays if the command line does not say."""

import os
import re
import sys
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

import typer
from rich.text import Text

from dixit_cards.cards import Card
from dixit_cards.errors import DixitError
from dixit_cards.game.state import Cards, Give, Move, Phase, Tell, Vote, player_names, split_names
from dixit_cards.game.view import View
from dixit_cards.pictures.formats import SUFFIXES
from dixit_cards.rules.legality import count_refusal
from dixit_cards.rules.refusals import Refusal, refuse
from dixit_cards.rules.rulesets import RuleSet
from dixit_cards.tables.language import Language
from dixit_cards.tables.sentences import rulebook, turn
from dixit_cards.tables.terminal.gallery import Exhibit
from dixit_cards.tables.terminal.scoreboard import Scoreboard, styled
from dixit_cards.tables.terminal.screen import QUIT_WORDS, SEPARATOR, Leaving, Lines
from dixit_cards.text import plain, quoted

_LOOK = re.compile(r"(?P<how>v|view|o|open) *(?P<number>\d{1,3})")
_NUMBERS = re.compile(r"\d{1,3}([ ,;]+\d{1,3})*")
_QUOTED_CHARACTERS = 20
_GOOD_TABLE = 4  # bots are offered up to this many players, since a game of three plays less well
_MOST_DIGITS = 3


def _open_in_viewer(path: Path) -> bool:
    if path.suffix.lower() not in SUFFIXES:
        return False  # a manifest can name any file, and to open a program is to run it
    if sys.platform == "win32":  # there Typer runs `start`, which is a word of cmd.exe and no program
        try:
            os.startfile(path)
        except OSError:
            return False
        return True
    return typer.launch(str(path)) == 0


class PassedToPartner(Exception):
    """The other of the pair is to give the card."""


class Questioner:
    """Gets one move from the person in a seat."""

    def __init__(self, screen: Lines, view: View, cards: Mapping[str, Card]) -> None:
        assert view.player
        self.screen = screen
        self.language = screen.language
        self.view = view
        self.player = view.player
        self.cards = cards
        self.complaint = ""  # about the last answer, shown with the next question
        self._board = Scoreboard(screen.language, view.rules, view.players)
        self._offered = view.table if view.phase is Phase.VOTE else view.hand
        self._voted: Cards = ()  # chosen already, while the red mark is asked for
        self._cards_are_shown = False

    def _exhibits(self) -> list[Exhibit]:
        exhibits = []
        for number, card in enumerate(self._offered, 1):
            notes: tuple[Text, ...] = ()
            if card in self._voted:
                notes = (Text(self.language.gettext("your vote"), "reverse"),)
            elif card in self.view.own:
                notes = (Text(turn.own_mark(self.language, self.view).lower(), "reverse"),)
            exhibits.append(Exhibit(self.cards[card], number, notes, self.language))
        return exhibits

    def _keys(self) -> Text:
        keys = self.language.gettext("v N enlarge · o N open · c clue · r rules · q save and quit")
        if self.view.partner_may_give:
            keys += SEPARATOR + self.language.gettext("p partner gives")
        return Text(keys, "dim")

    def _show(self, task: str) -> None:
        screen = self.screen
        asked = styled(
            self.language.gettext("{player}: {task}"), player=self._board.name(self.player), task=plain(task)
        )
        complaint = Text(plain(self.complaint), "bold red")
        if self._cards_are_shown and not screen.hides:
            screen.say(complaint or asked)
        else:
            head = [
                screen.clipped(self._board.story(self.view), rows=2),
                screen.clipped(self._board.totals(self.view.scores), rows=2),
                screen.clipped(self._board.progress(self.view)),
            ]
            foot = [screen.clipped(asked, rows=3), screen.clipped(complaint or self._keys(), rows=2)]
            screen.show(head, self._exhibits(), foot, text_may_stand_beside=True)
        self.complaint = ""
        self._cards_are_shown = True

    def _numbered(self, numbers: Sequence[int]) -> Cards | None:
        last = len(self._offered)
        for number in numbers:
            if not 1 <= number <= last:
                self.complaint = self.language.gettext(
                    "There is no card {number} here. Type a number from 1 to {last}.", number=number, last=last
                )
                return None
        return tuple(self._offered[number - 1] for number in numbers)

    def _show_aside(self, lines: Sequence[Text], exhibits: Sequence[Exhibit] = ()) -> None:
        self.screen.show(lines, exhibits)
        self.screen.pause(self.language.gettext("Enter goes back:"))

    def _show_rules(self) -> None:
        lines = []
        for heading, sentences in rulebook.explain(self.language, self.view.rules).items():
            lines += [Text(heading, "bold"), Text(" ".join(sentences)), Text()]
        self._show_aside(lines)

    def _look(self, how: str, number: int) -> None:
        if not self._numbered([number]):
            return
        exhibit = self._exhibits()[number - 1]
        picture = exhibit.card.picture
        if how.startswith("v"):
            self._show_aside([self.screen.clipped(self._board.story(self.view))], [exhibit])
        elif picture is None:
            self.complaint = self.language.gettext("{card} has no picture.", card=exhibit.card.id)
        elif not _open_in_viewer(picture.path.absolute()):
            self.complaint = self.language.gettext("No viewer opened. The picture is {path}", path=picture.path)

    def _answer(self, task: str, prompt: str) -> str:
        """What is typed, once it is none of the keys that work at every question."""
        while True:
            self._show(task)
            typed = self.screen.ask(prompt)
            word = unicodedata.normalize("NFKC", typed).lower()
            if word in QUIT_WORDS:
                raise Leaving
            if word == "p" and self.view.partner_may_give:
                raise PassedToPartner
            if word == "c":
                self._show_aside([self._board.story(self.view)])
            elif word == "r":
                self._show_rules()
            elif look := _LOOK.fullmatch(word):
                self._look(look["how"], int(look["number"]))
            else:
                return typed

    def _cards(self, typed: str) -> Cards | None:
        word = unicodedata.normalize("NFKC", typed)
        if _NUMBERS.fullmatch(word):
            return self._numbered([int(number) for number in re.findall(r"\d+", word)])
        self.complaint = self.language.gettext(
            "{typed} is not a card. Type a number from 1 to {last}.",
            typed=quoted(typed, _QUOTED_CHARACTERS),
            last=len(self._offered),
        )
        return None

    def _choose(self, task: str, prompt: str) -> Cards:
        while True:
            if cards := self._cards(self._answer(task, prompt)):
                return cards

    def _tell(self, task: str) -> Tell:
        clue_prompt = self.language.gettext("Your clue (or only Enter, and say or mime it):")
        if self.view.cards_to_play == 0:
            return Tell(self.player, (), self._answer(task, clue_prompt))
        while True:
            typed = self._answer(task, self.language.gettext("Your card:"))
            number, clue = typed, ""
            if not _NUMBERS.fullmatch(typed):
                number, _, clue = typed.partition(" ")  # as in "3 homesick"
            cards = self._cards(number)
            if not cards:
                continue
            if clue or len(cards) > 1:  # too many cards are for the engine to refuse
                return Tell(self.player, cards, clue.strip())
            chosen = self.language.gettext("You tell with card {number}; b goes back.", number=number)
            clue = self._answer(f"{chosen} {turn.purpose(self.language, self.view)}", clue_prompt)
            if clue.lower() != "b":
                return Tell(self.player, cards, clue)

    def _give(self, task: str) -> Give:
        if self.view.cards_to_play > 1:
            return Give(self.player, self._choose(task, self.language.gettext("Your cards, as in 2 5:")))
        return Give(self.player, self._choose(task, self.language.gettext("Your card:")))

    def _vote(self, task: str) -> Vote:
        self._voted = ()
        cards = self._choose(task, self.language.gettext("Your vote:"))
        if not self.view.marks_red:
            return Vote(self.player, cards)
        self._voted = cards
        red: Cards = ()
        while len(red) != 1:
            red = self._choose(turn.red_task(self.language), self.language.gettext("The red card:"))
        return Vote(self.player, cards, red[0])

    def move(self) -> Move:
        task = f"{turn.task(self.language, self.view)} {turn.purpose(self.language, self.view)}"
        if self.view.phase is Phase.TELL:
            return self._tell(task)
        if self.view.phase is Phase.GIVE:
            return self._give(task)
        return self._vote(task)


def people_named(typed: str, language: Language) -> tuple[str, ...]:
    """Names with commas between them, or a number of people."""
    if re.fullmatch(r"[0-9]{1,2}", typed.strip()):
        player = language.gettext("Player")
        return tuple(f"{player} {seat}" for seat in range(1, int(typed) + 1))
    return player_names(split_names(typed))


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


def _ask_table(screen: Lines, rules: RuleSet, offers_bots: bool, if_unanswered: str) -> tuple[tuple[str, ...], int]:
    prompt = screen.language.gettext("Who is playing? Names with commas, in seating order:")
    while True:
        try:
            people = people_named(screen.ask(prompt), screen.language)
            bots = _ask_bots(screen, _usual_bots(rules, len(people))) if offers_bots else 0
            refuse(count_refusal(rules, len(people) + bots))
            return people, bots
        except Refusal as refusal:
            screen.complain(refusal)
        except Leaving:
            raise DixitError(if_unanswered) from None


def ask_people_and_bots(screen: Lines, rules: RuleSet) -> tuple[tuple[str, ...], int]:
    advice = screen.language.gettext("nobody was named. Use --players Ana,Ben or --bots N.")
    return _ask_table(screen, rules, offers_bots=True, if_unanswered=advice)


def ask_people(screen: Lines, rules: RuleSet) -> tuple[str, ...]:
    advice = screen.language.gettext("nobody was named. Name a FILE, or the players with --players.")
    people, _ = _ask_table(screen, rules, offers_bots=False, if_unanswered=advice)
    return people

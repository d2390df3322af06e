"""Names in their colours, the points of a round, and the score track."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import Formatter

from rich.cells import cell_len
from rich.text import Text

from dixit_cards.game.state import Reveal
from dixit_cards.game.view import View
from dixit_cards.rules.ending import Ending
from dixit_cards.rules.rulesets import RuleSet
from dixit_cards.rules.scoring import Tally
from dixit_cards.tables.language import Language
from dixit_cards.tables.players import COLOURS, short_names
from dixit_cards.tables.sentences import points, turn
from dixit_cards.tables.terminal.screen import SEPARATOR
from dixit_cards.text import in_lines, plain

_TRACK_CELLS = 10
_LONGEST_NAME = 14  # characters


def styled(sentence: str, **values: Text | str) -> Text:
    """A sentence whose placeholders are filled with text that keeps its colours."""
    text = Text()
    for literal, name, _, _ in Formatter().parse(sentence):
        text.append(literal)
        text.append(values.get(name or "", ""))
    return text


@dataclass(frozen=True)
class Scoreboard:
    language: Language
    rules: RuleSet
    players: Sequence[str]
    reader: str | None = None  # the only person who looks at it, who is then addressed as "you"

    def _colour(self, player: str) -> str:
        return list(COLOURS.values())[self.players.index(player)]

    def name(self, player: str) -> Text:
        return Text.assemble((plain(player), f"bold {self._colour(player)}"))

    def names(self, players: Sequence[str]) -> Text:
        return Text(", ").join(map(self.name, players))

    def heading(self, number: int, storyteller: str, clue: str | None = None) -> Text:
        """`clue` is None until it is given, and empty if it is spoken."""
        if clue is None:
            sentence = self.language.gettext("Round {number}. {storyteller} tells")
        elif clue:
            sentence = self.language.gettext("Round {number}. {storyteller} tells: “{clue}”")
        else:
            sentence = self.language.gettext("Round {number}. {storyteller} tells (spoken or mimed)")
        bold_clue = Text(plain(clue or ""), "bold")
        return styled(sentence, number=str(number), storyteller=self.name(storyteller), clue=bold_clue)

    def story(self, told: View | Reveal) -> Text:
        number = told.round_number if isinstance(told, View) else told.number
        clue = turn.clue_text(self.language, told) if told.clue else told.clue
        return self.heading(number, told.storyteller, clue)

    def totals(self, scores: Mapping[str, int]) -> Text:
        return Text("  ").join(Text.assemble(self.name(player), f" {score}") for player, score in scores.items())

    def progress(self, view: View) -> Text:
        labels = [Text(label, "dim") for label in turn.progress(self.language, view)]
        if notice := turn.last_round(self.language, view):
            labels.insert(0, Text(notice, "bold yellow"))
        return Text(SEPARATOR, "dim").join(labels)

    def _track(self, player: str, scores: Mapping[str, int]) -> Text:
        short = short_names(self.players, _LONGEST_NAME)
        name = Text.assemble((plain(short[player]), f"bold {self._colour(player)}"))
        name.align("left", max(cell_len(plain(form)) for form in short.values()))
        goal = max(self.rules.target or 1, *scores.values())
        whole_cells, half_cells = divmod(2 * _TRACK_CELLS * scores[player] // goal, 2)
        behind = "━" * whole_cells + "╸" * half_cells
        ahead = "·" * (_TRACK_CELLS - len(behind))
        return Text.assemble(name, " ", (behind, self._colour(player)), (ahead, "dim"), f"{scores[player]:>3}")

    def points(self, tally: Tally, scores: Mapping[str, int], width: int) -> list[Text]:
        """The verdict, then each player's track, gain and reasons. Reasons that wrap stay in their column."""
        rows = [Text(points.verdict(self.language, tally), "bold")]
        for player in self.players:
            gain = f"{tally.points[player]:+d}" if tally.points[player] else ""
            row = Text.assemble(self._track(player, scores), (f"{gain:>4}  ", "bold"))
            indent = row.cell_len
            reasons = points.reasons(self.language, tally, player, to_player=player == self.reader)
            rows.append(row.append(f"\n{' ' * indent}".join(_lines_of(reasons, width - indent))))
        return rows

    def standing(self, scores: Mapping[str, int], ended_by: Ending | None) -> list[Text]:
        rows = [self._track(player, scores) for player in sorted(scores, key=lambda player: -scores[player])]
        if ended_by:
            outcome = points.result(self.language, self.rules, scores, ended_by)
        else:
            outcome = self.language.gettext("The game is not over.")
        return [*rows, Text(plain(outcome), "bold")]


def _lines_of(sentences: Sequence[str], width: int) -> list[str]:
    """As many whole sentences on each line as fit."""
    return in_lines((f" {plain(sentence)}" for sentence in sentences), lambda line: cell_len(line) <= width)

"""Names in their colours, the points of a round, and the score track."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text

from dixit_cards.game.state import Reveal
from dixit_cards.rules.ending import Ending
from dixit_cards.rules.rulesets import RuleSet
from dixit_cards.rules.scoring import VERDICTS, Tally
from dixit_cards.tables import wording
from dixit_cards.text import plain

_TRACK_CELLS = 10
_NAME_CELLS = 14


@dataclass(frozen=True)
class Scoreboard:
    rules: RuleSet
    players: Sequence[str]

    def _colour(self, player: str) -> str:
        return list(wording.COLOURS.values())[self.players.index(player)]

    def name(self, player: str) -> Text:
        return Text.assemble((plain(player), f"bold {self._colour(player)}"))

    def names(self, players: Sequence[str]) -> Text:
        return Text(", ").join(map(self.name, players))

    def story(self, number: int, storyteller: str, clue: str | None) -> Text:
        said = "" if clue is None else f": “{plain(clue)}”" if clue else f" {wording.SPOKEN}"
        return Text.assemble(f"Round {number}. ", self.name(storyteller), " tells", (said, "bold"))

    def totals(self, scores: Mapping[str, int]) -> Text:
        return Text("  ").join(Text.assemble(self.name(player), f" {score}") for player, score in scores.items())

    def _row(self, player: str, scores: Mapping[str, int]) -> Text:
        name = self.name(player)
        name.truncate(
            min(_NAME_CELLS, max(cell_len(plain(one)) for one in self.players)), overflow="ellipsis", pad=True
        )
        goal = max(self.rules.target or 1, *scores.values())
        halves = 2 * _TRACK_CELLS * scores[player] // goal
        run = "━" * (halves // 2) + "╸" * (halves % 2)
        return Text.assemble(
            name, " ", (run, self._colour(player)), ("·" * (_TRACK_CELLS - len(run)), "dim"), f"{scores[player]:>3}"
        )

    def points(self, tally: Tally, votes: Mapping[str, Sequence[str]], scores: Mapping[str, int]) -> list[Text]:
        """`votes` names the players whose cards were chosen."""
        rows = [Text(VERDICTS[tally.outcome], "bold")]
        for player in self.players:
            chose = Text.assemble("chose ", self.names(votes[player]), "'s: ") if player in votes else ""
            gain = f"{tally.points[player]:+d}" if tally.points[player] else ""
            why = wording.reasons(self.rules, self.players, tally, player)
            rows.append(Text.assemble(self._row(player, scores), (f"{gain:>4}  ", "bold"), chose, why))
        return rows

    def revealed(self, reveal: Reveal) -> list[Text]:
        votes = {voter: [reveal.owner(card) for card in cards] for voter, cards in reveal.votes.items()}
        return self.points(reveal.tally, votes, reveal.scores)

    def standing(self, scores: Mapping[str, int], ended_by: Ending | None) -> list[Text]:
        rows = [self._row(player, scores) for player in sorted(scores, key=lambda player: -scores[player])]
        outcome = wording.result(self.rules, scores, ended_by) if ended_by else "The game is not over."
        return [*rows, Text(plain(outcome), "bold")]

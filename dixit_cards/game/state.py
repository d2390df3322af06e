"""Everything about a game at one moment, secrets included."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from dixit_cards.rules.ending import Ending
from dixit_cards.rules.rulesets import RuleSet
from dixit_cards.rules.scoring import Tally

Cards = tuple[str, ...]
CardsByPlayer = Mapping[str, Cards]


class Phase(StrEnum):
    TELL = "tell"
    GIVE = "give"
    VOTE = "vote"
    OVER = "over"


@dataclass(frozen=True)
class Reveal:
    """A scored round, as the whole table saw it."""

    number: int
    storyteller: str
    clue: str
    clue_by_bot: bool
    story_card: str | None  # None under rules without one
    table: Cards
    played: CardsByPlayer
    votes: CardsByPlayer
    red: str | None
    guessers: tuple[str, ...]  # the bots that did not understand the clue
    tally: Tally
    scores: Mapping[str, int]  # after it

    def owner(self, card: str) -> str:
        return owner_of(self.played, card)

    def voters(self, card: str) -> list[str]:
        return [voter for voter, cards in self.votes.items() if card in cards]


@dataclass(frozen=True)
class Round:
    hands: CardsByPlayer  # before any card was played
    reveal: Reveal


@dataclass(frozen=True)
class State:
    rules: RuleSet
    players: tuple[str, ...]
    seed: int
    dealt: CardsByPlayer  # the hands as the round began
    pile: Cards
    scores: Mapping[str, int]
    discards: Cards = ()
    history: tuple[Round, ...] = ()
    ended_by: Ending | None = None
    clue: str | None = None  # None until it is given
    clue_by_bot: bool = False
    played: CardsByPlayer = field(default_factory=dict)
    table: Cards = ()  # the played cards, shuffled, once all are in
    votes: CardsByPlayer = field(default_factory=dict)
    red: str | None = None
    guessers: tuple[str, ...] = ()

    @property
    def card_count(self) -> int:
        return sum(map(len, self.dealt.values())) + len(self.pile) + len(self.discards)

    @property
    def round_number(self) -> int:
        return len(self.history) + 1

    @property
    def storyteller(self) -> str:
        return self.players[len(self.history) % len(self.players)]

    @property
    def phase(self) -> Phase:
        if self.ended_by:
            return Phase.OVER
        if self.clue is None:
            return Phase.TELL
        return Phase.VOTE if self.table else Phase.GIVE

    def hand(self, player: str) -> Cards:
        return tuple(card for card in self.dealt[player] if card not in self.played.get(player, ()))


def owner_of(played: CardsByPlayer, card: str) -> str:
    return next(player for player, cards in played.items() if card in cards)

"""What a bot makes of cards and clues. `words` reads tags and colour words; `sight` looks at the pictures."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from dixit_cards.cards import Card
from dixit_cards.chance import fraction


@dataclass(frozen=True)
class Luck:
    """All the chance in one move of one bot."""

    bot: int  # the same for this bot in the whole game
    round_number: int
    phase: str

    def toss(self, *about: str) -> float:
        """A number from 0 to 1. Asking about the same thing gives the same number."""
        return fraction(self.bot, self.round_number, self.phase, *about)


@dataclass(frozen=True)
class Story:
    card: Card
    clue: str


class Perception(Protocol):
    """Every method gives the same answer to the same question, and may be called from any thread."""

    @property
    def advises_sight(self) -> bool:
        """Whether players are told of --sight when a bot does not understand their clue."""

    @property
    def doubt_about_bots(self) -> float:
        """How far chance moves a vote on a bot's clue, on the scale of a fit.

        Bots think alike, so with their usual doubt they would find each other's cards far more often than people can.
        """

    def fits(self, clue: str, cards: Sequence[Card], luck: Luck) -> list[float]:
        """How well the clue fits each card, to this bot's taste: 0 for not at all, about 1 for plainly."""

    def understands(self, clue: str, cards: Sequence[Card]) -> bool:
        """Whether the clue says anything about these cards. It is quick to answer."""

    def story(self, hand: Sequence[Card], deck: Collection[Card], luck: Luck, used_clues: Collection[str]) -> Story:
        """A card of the hand, and a clue by which some players should find it, but not all."""

    def clue_without_card(self, luck: Luck, used_clues: Collection[str]) -> str:
        """A clue for a storyteller who may not look at their hand."""

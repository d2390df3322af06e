"""A game that waits only for its players."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from dixit_cards.chance import fresh_seed
from dixit_cards.decks.check import Level, Verdict, check_deck
from dixit_cards.decks.deck import Deck
from dixit_cards.decks.opening import spare_cards
from dixit_cards.errors import DixitError
from dixit_cards.game.match import Match, begin, refuse_existing_record
from dixit_cards.game.players import bot_names
from dixit_cards.game.record import Header
from dixit_cards.library.store import Library
from dixit_cards.pictures.checking import require_pictures
from dixit_cards.rules.rulesets import HouseRules, RuleSet

_SEED_DIGITS = 15  # too many to guess from one's own hand, and exact in any reader of JSON


@dataclass(frozen=True)
class PendingGame:
    library: Library
    deck: Deck
    rule_set: RuleSet
    house: HouseRules
    seed: int | None = None
    log: Path | None = None

    def __post_init__(self) -> None:
        """What would stop the game is said before anybody is asked for a name."""
        refuse_existing_record(self.log)
        require_pictures(
            self.deck.name, self.deck.cards, "Export the deck again, or run `dixit verify` if it is in the library."
        )

    @property
    def rules(self) -> RuleSet:
        return self.house.applied_to(self.rule_set)

    def verdict(self, players: int) -> Verdict:
        return check_deck(self.deck, players, self.rules, partial(spare_cards, self.library, self.deck))

    def begin(self, players: Sequence[str], bots: Sequence[str]) -> Match:
        """Check the deck, deal, and start the record. `bots` are among the `players`."""
        verdict = self.verdict(len(players))
        if not verdict.passes():
            few = " Fill seats with --bots N." if len(players) < self.rules.player_counts[0] else ""
            raise DixitError(" ".join(verdict.messages(Level.ERROR)) + few)
        seed = fresh_seed(_SEED_DIGITS) if self.seed is None else self.seed
        header = Header(self.rule_set.name, self.house, tuple(players), tuple(bots), seed, self.deck)
        match = begin(header, self.log, self.library.games_folder)
        match.warnings += verdict.messages(Level.WARNING)
        return match

    def begin_with(self, people: Sequence[str], bots: int) -> Match:
        names = bot_names(bots, people)
        return self.begin([*people, *names], names)

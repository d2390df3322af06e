"""A game that waits only for its players."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from dixit_cards.chance import draw, fresh_seed
from dixit_cards.decks.check import Level, Verdict, check_deck
from dixit_cards.decks.deck import Deck
from dixit_cards.decks.opening import spare_cards
from dixit_cards.errors import DixitError
from dixit_cards.game.bots.perception import Perception
from dixit_cards.game.bots.words import BY_WORDS
from dixit_cards.game.match import Match, Notices, begin, numbered_path, refuse_existing_record
from dixit_cards.game.players import bot_names
from dixit_cards.game.record import Header
from dixit_cards.library.store import Library
from dixit_cards.pictures.checking import require_pictures
from dixit_cards.rules.rulesets import RULE_SETS, HouseRules, RuleSet

_SEED_DIGITS = 15  # too many to guess from one's own hand, and exact in any reader of JSON


class UnplayableError(DixitError):
    """The deck fails the check for so many players."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(" ".join(verdict.messages(Level.ERROR)))
        self.verdict = verdict


@dataclass(frozen=True)
class PendingGame:
    library: Library
    deck: Deck
    rule_set: RuleSet
    house: HouseRules
    seed: int | None = None
    log: Path | None = None
    perception: Perception = BY_WORDS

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

    def require_playable(self, players: int) -> Verdict:
        verdict = self.verdict(players)
        if not verdict.passes():
            raise UnplayableError(verdict)
        return verdict

    def begin(self, players: Sequence[str], bots: Sequence[str]) -> Match:
        """Check the deck, deal, and start the record. `bots` are among the `players`."""
        verdict = self.require_playable(len(players))
        seed = fresh_seed(_SEED_DIGITS) if self.seed is None else self.seed
        header = Header(self.rule_set.name, self.house, tuple(players), tuple(bots), seed, self.deck)
        match = begin(header, self.log, self.library.games_folder)
        match.perception = self.perception
        match.notices = Notices(verdict)
        return match

    def begin_with(self, people: Sequence[str], bots: int) -> Match:
        names = bot_names(bots, people)
        return self.begin([*people, *names], names)


def _next_log(record: Path, library: Library) -> Path | None:
    """After friday.jsonl comes friday-2.jsonl, and then friday-3.jsonl. The library names its own records."""
    if record.parent.resolve() == library.games_folder.resolve():
        return None
    first_stem = re.sub(r"-\d+$", "", record.stem)
    is_in_series = record.with_stem(first_stem).exists() if first_stem else False
    return numbered_path(record.parent, first_stem if is_in_series else record.stem, record.suffix)


def next_game(match: Match, library: Library) -> PendingGame:
    """The same deck and rules, with a new deal and a new record."""
    return PendingGame(
        library=library,
        deck=replace(match.header.deck, cards=tuple(match.cards.values())),
        rule_set=RULE_SETS[match.header.rules],
        house=match.header.house,
        seed=draw(match.header.seed, "next game") % 10**_SEED_DIGITS,
        log=_next_log(match.path, library),
        perception=match.perception,
    )

"""The five rule sets: one row of data each."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from dixit_cards.errors import DixitError
from dixit_cards.text import did_you_mean, fold, listed, quoted


class Style(Enum):
    BASIC = auto()
    PARTY = auto()
    TEAM = auto()


class PileEnd(Enum):
    SHORT_REFILL = auto()  # the game ends when the pile cannot refill every hand
    LAST_CARD = auto()  # the game ends when the last card is drawn
    RESHUFFLE = auto()


@dataclass(frozen=True)
class RuleSet:
    name: str
    player_counts: range
    hand: int
    hand_for_three: int
    pile_end: PileEnd
    target: int | None  # None: the game ends when each player has told once
    style: Style = Style.BASIC
    bonus_cap: int | None = None
    two_votes_from: int | None = None  # the number of players from which a voter may cast two

    def hand_size(self, players: int) -> int:
        return self.hand_for_three if players == 3 else self.hand

    def decoys_each(self, players: int) -> int:
        return 2 if players == 3 else 1

    def most_votes(self, players: int) -> int:
        return 2 if self.two_votes_from and players >= self.two_votes_from else 1

    def cards_per_round(self, players: int) -> int:
        if self.style is Style.TEAM:
            return players // 2 + 1
        return 1 + (players - 1) * self.decoys_each(players)

    @property
    def player_range(self) -> str:
        counts = self.player_counts
        return f"{counts[0]} to {counts[-1]}" if counts.step == 1 else listed(map(str, counts), "or")


HARMONIES = RuleSet("harmonies", range(3, 13), hand=6, hand_for_three=6, pile_end=PileEnd.SHORT_REFILL, target=30)
CLASSIC = replace(HARMONIES, name="classic", player_counts=range(3, 9), hand_for_three=7, pile_end=PileEnd.LAST_CARD)
ODYSSEY = replace(
    HARMONIES, name="odyssey", hand_for_three=7, pile_end=PileEnd.RESHUFFLE, bonus_cap=3, two_votes_from=7
)
PARTY = RuleSet("party", range(6, 13), 5, 5, PileEnd.RESHUFFLE, target=None, style=Style.PARTY, bonus_cap=0)
TEAM = RuleSet("team", range(6, 13, 2), 4, 4, PileEnd.RESHUFFLE, target=None, style=Style.TEAM, bonus_cap=3)

RULE_SETS = {rules.name: rules for rules in (HARMONIES, CLASSIC, ODYSSEY, PARTY, TEAM)}
DEFAULT = HARMONIES

HOUSE_TARGETS = range(1, 201)
HOUSE_HANDS = range(2, 13)


def find_rules(name: str) -> RuleSet:
    if fold(name) not in RULE_SETS:
        mend = did_you_mean(name, RULE_SETS) or f" There are {listed(RULE_SETS)}."
        raise DixitError(f"no rule set named {quoted(name)}.{mend}")
    return RULE_SETS[fold(name)]


@dataclass(frozen=True)
class HouseRules:
    """Changes to a rule set. None leaves a rule as it is."""

    target: int | None = None
    hand: int | None = None
    reshuffle: bool | None = None

    def __post_init__(self) -> None:
        for what, value, allowed in (("target", self.target, HOUSE_TARGETS), ("hand", self.hand, HOUSE_HANDS)):
            if value is not None and value not in allowed:
                raise DixitError(f"the {what} must be from {allowed[0]} to {allowed[-1]}, not {value}.")

    def applied_to(self, rules: RuleSet) -> RuleSet:
        if self.target:
            rules = replace(rules, target=self.target)
        if self.hand:
            rules = replace(rules, hand=self.hand, hand_for_three=self.hand)
        if self.reshuffle is not None and self.reshuffle != (rules.pile_end is PileEnd.RESHUFFLE):
            rules = replace(rules, pile_end=PileEnd.RESHUFFLE if self.reshuffle else PileEnd.SHORT_REFILL)
        return rules


def count_fault(rules: RuleSet, players: int) -> str | None:
    if players in rules.player_counts:
        return None
    others = [other.name for other in RULE_SETS.values() if players in other.player_counts]
    mend = f" Try --rules {others[0]}." if others else ""
    return f"The {rules.name} rules take {rules.player_range} players, not {players}.{mend}"

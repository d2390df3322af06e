"""The five rule sets: one row of data each. House rules change a row for one game."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from dixit_cards.errors import DixitError
from dixit_cards.text import did_you_mean, fold, listed, quoted


class PileEnd(Enum):
    """What happens when the pile runs short."""

    SHORT_REFILL = auto()  # the game ends when the pile cannot refill every hand
    LAST_CARD = auto()  # the game ends when the last card is drawn
    RESHUFFLE = auto()  # the discards are shuffled in


class Scoring(Enum):
    """What earns points. scoring.py has a function for each."""

    STORY = auto()  # finding the storyteller's card
    CROWD = auto()  # voting for the card that others vote for


@dataclass(frozen=True, kw_only=True)
class RuleSet:
    name: str
    player_counts: range
    hand: int
    hand_for_three: int
    pile_end: PileEnd
    target: int | None = None  # the score that ends the game
    tells: int | None = None  # the game ends when each player has told so often
    scoring: Scoring = Scoring.STORY
    bonus_cap: int | None = None  # the most points that decoys earn in a round
    two_votes_from: int | None = None  # the number of players from which a voter may cast two
    # Without a story card, the clue comes before any card is seen, and everybody gives and votes, for any card.
    has_story_card: bool = True
    has_red_mark: bool = False  # the storyteller marks one card, and votes for it score nothing
    passes_hands: bool = False  # after each round, to the next seat
    has_pairs: bool = False  # partners share a score; one gives a card and the other votes

    def hand_size(self, players: int) -> int:
        return self.hand_for_three if players == 3 else self.hand

    def decoys_each(self, players: int) -> int:
        return 2 if players == 3 else 1

    def most_votes(self, players: int) -> int:
        return 2 if self.two_votes_from and players >= self.two_votes_from else 1

    def cards_per_round(self, players: int) -> int:
        """The storyteller's card, and the decoys."""
        givers = players // 2 if self.has_pairs else players - 1
        return 1 + givers * self.decoys_each(players)

    def side(self, players: Sequence[str], player: str) -> tuple[str, ...]:
        """Those who share the player's score, in seating order: the player, and any partner, who sits opposite."""
        if not self.has_pairs:
            return (player,)
        half = len(players) // 2
        seat = players.index(player) % half
        return players[seat], players[seat + half]

    def partner(self, players: Sequence[str], player: str) -> str | None:
        return next((member for member in self.side(players, player) if member != player), None)

    def sides(self, players: Sequence[str]) -> list[tuple[str, ...]]:
        return list(dict.fromkeys(self.side(players, player) for player in players))

    def plays_like(self, other: "RuleSet") -> bool:
        """Whether the same people tell, give and vote in a round of both."""
        return self.has_story_card == other.has_story_card and self.has_pairs == other.has_pairs


HARMONIES = RuleSet(
    name="harmonies", player_counts=range(3, 13), hand=6, hand_for_three=6, pile_end=PileEnd.SHORT_REFILL, target=30
)
CLASSIC = replace(HARMONIES, name="classic", player_counts=range(3, 9), hand_for_three=7, pile_end=PileEnd.LAST_CARD)
ODYSSEY = replace(
    HARMONIES, name="odyssey", hand_for_three=7, pile_end=PileEnd.RESHUFFLE, bonus_cap=3, two_votes_from=7
)
PARTY = RuleSet(
    name="party",
    player_counts=range(6, 13),
    hand=5,
    hand_for_three=5,
    pile_end=PileEnd.RESHUFFLE,
    tells=1,
    scoring=Scoring.CROWD,
    bonus_cap=0,
    has_story_card=False,
    has_red_mark=True,
    passes_hands=True,
)
TEAM = RuleSet(
    name="team",
    player_counts=range(6, 13, 2),
    hand=4,
    hand_for_three=4,
    pile_end=PileEnd.RESHUFFLE,
    tells=1,
    bonus_cap=3,
    has_pairs=True,
)

RULE_SETS = {rules.name: rules for rules in (HARMONIES, CLASSIC, ODYSSEY, PARTY, TEAM)}
DEFAULT = HARMONIES

HOUSE_TARGETS = range(1, 201)
HOUSE_HANDS = range(2, 13)
HOUSE_TELLS = range(1, 21)


def find_rules(name: str) -> RuleSet:
    if fold(name) not in RULE_SETS:
        mend = did_you_mean(name, RULE_SETS) or f" There are {listed(RULE_SETS)}."
        raise DixitError(f"no rule set named {quoted(name)}.{mend}")
    return RULE_SETS[fold(name)]


def rule_sets_for(players: int) -> list[RuleSet]:
    return [rules for rules in RULE_SETS.values() if players in rules.player_counts]


def _require_within(what: str, value: int | None, allowed: range) -> None:
    if value is not None and value not in allowed:
        raise DixitError(f"{what} must be from {allowed[0]} to {allowed[-1]}, not {value}.")


@dataclass(frozen=True)
class HouseRules:
    """Changes to a rule set. None leaves a rule as it is."""

    target: int | None = None
    hand: int | None = None
    reshuffle: bool | None = None
    tells: int | None = None

    def __post_init__(self) -> None:
        _require_within("the target", self.target, HOUSE_TARGETS)
        _require_within("the hand", self.hand, HOUSE_HANDS)
        _require_within("the number of tells", self.tells, HOUSE_TELLS)

    def check(self, rules: RuleSet) -> None:
        """Refuse a change that would do nothing to this rule set."""
        if self.tells and not rules.tells:
            counting = listed(other.name for other in RULE_SETS.values() if other.tells)
            raise DixitError(
                f"only the {counting} rules count how often each player tells. "
                f"For a longer {rules.name} game, raise the target."
            )

    def applied_to(self, rules: RuleSet) -> RuleSet:
        if self.target:
            rules = replace(rules, target=self.target)
        if self.hand:
            rules = replace(rules, hand=self.hand, hand_for_three=self.hand)
        if self.tells and rules.tells:
            rules = replace(rules, tells=self.tells)
        if self.reshuffle:
            rules = replace(rules, pile_end=PileEnd.RESHUFFLE)
        elif self.reshuffle is False and rules.pile_end is PileEnd.RESHUFFLE:
            rules = replace(rules, pile_end=PileEnd.SHORT_REFILL)
        return rules

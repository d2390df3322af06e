"""Why a move, a name or a game is refused: a code with parameters. The tables turn each into a sentence."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum, auto

from dixit_cards.errors import DixitError


class Breach(StrEnum):
    """The comments name the parameters."""

    # Starting a game
    PLAYER_COUNT = auto()  # rules, players
    TOO_FEW_CARDS = auto()  # hand, players, needed, cards
    LISTED_TWICE = auto()
    # Names
    NAME_EMPTY = auto()
    NAME_TOO_LONG = auto()  # typed, most
    NAME_TAKEN = auto()  # typed
    NAME_UNKNOWN = auto()  # typed, players
    # Turns
    NOT_A_MOVE = auto()
    NO_CLUE_YET = auto()
    TIME_TO_GIVE = auto()
    TIME_TO_VOTE = auto()
    GAME_OVER = auto()
    NOT_THE_STORYTELLER = auto()  # storyteller
    # Telling and giving
    CLUE_TOO_LONG = auto()  # most
    CLUE_BEFORE_CARDS = auto()
    ONE_CARD = auto()
    TWO_CARDS = auto()
    SAME_CARD_TWICE = auto()
    CARD_NOT_HELD = auto()
    STORYTELLER_GIVES = auto()
    GIVES_TWICE = auto()
    ONE_OF_A_PAIR = auto()
    # Voting
    STORYTELLER_VOTES = auto()
    PARTNER_VOTES = auto()
    VOTES_TWICE = auto()
    CARD_NOT_ON_TABLE = auto()
    ONE_VOTE = auto()
    ONE_OR_TWO_VOTES = auto()
    OWN_CARD = auto()
    PAIRS_CARD = auto()
    SAME_VOTE_TWICE = auto()
    RED_MARK = auto()
    # Rounds of a game with physical cards
    ILLEGAL_VOTE = auto()  # voter, owners, and the refusal that is its cause
    REPEATED_VOTER = auto()  # voter
    MISSING_VOTE = auto()  # voters
    BOTH_VOTE = auto()  # voters
    MISSING_RED = auto()
    NO_RED_IN_THESE_RULES = auto()
    WRONG_STORYTELLER = auto()  # named, storyteller
    ROUND_AFTER_THE_END = auto()  # rounds, rules, ended_by


class Refusal(DixitError):
    def __init__(self, breach: Breach, **parameters: object) -> None:
        super().__init__(breach)
        self.breach = breach
        self.parameters = parameters
        self.where: str | None = None  # the file and line that hold the breach
        self.round_number: int | None = None

    def __str__(self) -> str:
        code = f"against the rules ({self.breach})"
        return f"{self.where}: {code}" if self.where else code


def refuse(refusal: Refusal | None) -> None:
    if refusal:
        raise refusal


@contextmanager
def refusals_at(where: str, round_number: int | None = None) -> Iterator[None]:
    """Refusals within name this place in a file."""
    try:
        yield
    except Refusal as refusal:
        refusal.where, refusal.round_number = where, round_number
        raise

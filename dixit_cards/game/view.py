"""All that one seat may know. Terminal, phones and bots see a game only through this."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from dixit_cards.game.state import Cards, Phase, Reveal, State
from dixit_cards.game.turns import awaited, awaited_sides, cards_to_play, giving_side, marks_red, may_move
from dixit_cards.rules.capacity import most_rounds
from dixit_cards.rules.ending import Ending
from dixit_cards.rules.legality import barred_owners
from dixit_cards.rules.rulesets import RuleSet


class Task(Enum):
    """What a seat is asked to do."""

    TELL = auto()
    TELL_UNSEEN = auto()  # before looking at the hand
    GIVE = auto()
    GIVE_TWO = auto()
    GIVE_FOR_PAIR = auto()  # or leave it to the partner, and vote instead
    GIVE_AS_PARTNER = auto()  # of the storyteller
    GIVE_TO_CROWD = auto()  # where there is no story card to hide
    FIND = auto()
    FIND_WITH_TWO_VOTES = auto()
    VOTE_WITH_CROWD = auto()


@dataclass(frozen=True)
class View:
    rules: RuleSet
    players: tuple[str, ...]
    round_number: int
    phase: Phase
    storyteller: str
    clue: str | None
    clue_by_bot: bool
    table: Cards
    awaited: tuple[str, ...]  # who is asked for each move that is due
    awaited_sides: tuple[tuple[str, ...], ...]  # who may make each of them: under team rules, either partner
    scores: Mapping[str, int]
    reveals: tuple[Reveal, ...]
    ended_by: Ending | None
    cards_to_play: int  # for a vote, at most
    cards_left: int  # in the pile
    most_rounds: int | None  # None if only the target ends the game

    player: str | None = None  # None for an onlooker
    partner: str | None = None
    hand: Cards = ()
    own: Cards = ()  # played this round, by this seat or for its pair
    voted: Cards = ()
    red: str | None = None  # the card that this seat marked
    task: Task | None = None  # None while the seat waits
    choices: Cards = ()  # the cards that the move may name
    marks_red: bool = False

    @property
    def last(self) -> Reveal | None:
        return self.reveals[-1] if self.reveals else None

    @property
    def may_move(self) -> bool:
        return self.task is not None

    @property
    def least_cards(self) -> int:
        return 1 if self.phase is Phase.VOTE else self.cards_to_play

    @property
    def partner_may_give(self) -> bool:
        """In this seat's place."""
        return self.task is Task.GIVE_FOR_PAIR

    @property
    def rounds_left(self) -> int | None:
        """At most, and with this one."""
        if self.ended_by:
            return 0
        return None if self.most_rounds is None else self.most_rounds - len(self.reveals)

    @property
    def is_last_round(self) -> bool:
        """Whatever is scored in it."""
        return self.rounds_left == 1


def _giving_task(state: State, player: str) -> Task:
    if not state.rules.has_story_card:
        return Task.GIVE_TO_CROWD
    partner = state.rules.partner(state.players, player)
    if partner == state.storyteller:
        return Task.GIVE_AS_PARTNER
    if partner:
        return Task.GIVE_FOR_PAIR
    return Task.GIVE if cards_to_play(state) == 1 else Task.GIVE_TWO


def _task(state: State, player: str) -> Task | None:
    if not may_move(state, player):
        return None
    if state.phase is Phase.TELL:
        return Task.TELL if state.rules.has_story_card else Task.TELL_UNSEEN
    if state.phase is Phase.GIVE:
        return _giving_task(state, player)
    if not state.rules.has_story_card:
        return Task.VOTE_WITH_CROWD
    return Task.FIND if cards_to_play(state) == 1 else Task.FIND_WITH_TWO_VOTES


def _cards_played_by(state: State, players: tuple[str, ...]) -> Cards:
    return tuple(card for player in players for card in state.played.get(player, ()))


def _onlookers_view(state: State) -> View:
    return View(
        rules=state.rules,
        players=state.players,
        round_number=state.round_number,
        phase=state.phase,
        storyteller=state.storyteller,
        clue=state.clue,
        clue_by_bot=state.clue_by_bot,
        table=state.table,
        awaited=awaited(state),
        awaited_sides=awaited_sides(state),
        scores=state.scores,
        reveals=tuple(past.reveal for past in state.history),
        ended_by=state.ended_by,
        cards_to_play=cards_to_play(state),
        cards_left=len(state.pile),
        most_rounds=most_rounds(state.rules, len(state.players), state.card_count),
    )


def view(state: State, player: str | None) -> View:
    if player is None:
        return _onlookers_view(state)
    task = _task(state, player)
    hand = () if task is Task.TELL_UNSEEN else state.hand(player)
    choices = hand
    if state.phase is Phase.VOTE:
        barred = _cards_played_by(state, barred_owners(state.rules, state.players, player))
        choices = tuple(card for card in state.table if card not in barred)
    return replace(
        _onlookers_view(state),
        player=player,
        partner=state.rules.partner(state.players, player),
        hand=hand,
        own=_cards_played_by(state, giving_side(state, player)),  # a voter must know their pair's card, to avoid it
        voted=state.votes.get(player, ()),
        red=state.red if player == state.storyteller else None,
        task=task,
        choices=choices if task else (),
        marks_red=marks_red(state, player),
    )
